/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-cut.h>

#include <mlattr/document/mlattr-document-io.h>
#include <mlattr/ir/mlattr-handle-private.h>
#include <mlattr/transform/mlattr-cut-private.h>
#include <mlattr/transform/mlattr-selector-private.h>

/**
 * SECTION:mlattr-cut
 * @title: Cutting
 * @short_description: A part of a model as a model of its own
 *
 * A cut keeps some operations of one function, in any dialect and in the file's own format. A
 * selector is `op12`, a range `op12..op40`, an SSA name such as `%37` in text, or a glob that matches
 * an operation's name or location.
 */

static gboolean
select_any (const MlattrProgram *program,
            const char *const *selectors,
            const char *function,
            GArray **ids,
            GError **error)
{
  return selectors == NULL || *selectors == NULL
         || (*ids = mlattr_select_operations (program, selectors, function, error)) != NULL;
}

static void
add_functions (const MlattrProgram *program, const GArray *ids, guint8 *is_seen, GArray *functions)
{
  for (guint i = 0; ids != NULL && i < ids->len; i++)
    {
      guint function = mlattr_get_enclosing_function (program, g_array_index (ids, guint, i));

      if (function != MLATTR_NO_INDEX && !is_seen[function])
        {
          is_seen[function] = TRUE;
          g_array_append_val (functions, function);
        }
    }
}

static char *
quote_symbol (const MlattrProgram *program, const GArray *functions, guint index)
{
  return mlattr_quote (
      mlattr_program_get_operation (program, g_array_index (functions, guint, index))->symbol ?: "",
      -1);
}

/* A glob for a layer also matches in the private functions that the layer calls, so among several
 * functions the public one is meant. */
static guint
choose_function (const MlattrProgram *program,
                 const MlattrCut *cut,
                 const GArray *all,
                 GError **error)
{
  g_autofree guint8 *is_seen = g_malloc0 (program->operations->len);
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) public = g_array_new (FALSE, FALSE, sizeof (guint));

  add_functions (program, cut->selected, is_seen, functions);
  add_functions (program, cut->from, is_seen, functions);
  add_functions (program, cut->to, is_seen, functions);
  add_functions (program, all, is_seen, functions);
  for (guint i = 0; i < functions->len; i++)
    if (mlattr_program_is_public_function (program, g_array_index (functions, guint, i)))
      g_array_append_val (public, g_array_index (functions, guint, i));

  const GArray *choices = public->len > 0 ? public : functions;
  if (choices->len == 1)
    return g_array_index (choices, guint, 0);

  if (choices->len == 0)
    (void) mlattr_fail (error, NOT_FOUND, "there is nothing to cut: %s",
                        all != NULL ? "no function has a body"
                                    : "no selected operation is in a function");
  else
    {
      g_autofree char *first = quote_symbol (program, choices, 0);
      g_autofree char *second = quote_symbol (program, choices, 1);

      (void) mlattr_fail (error, INVALID,
                          "a cut is of one function, and both %s and %s match; choose with "
                          "--function, or select by number",
                          first, second);
    }
  return MLATTR_NO_INDEX;
}

/**
 * mlattr_document_cut_root:
 * @self: a #MlattrDocument
 * @selectors: (array zero-terminated=1) (nullable): the operations to keep
 * @starts: (array zero-terminated=1) (nullable): those whose results become arguments
 * @ends: (array zero-terminated=1) (nullable): those whose results are returned
 * @function: (nullable): the name of the function that the selectors are for
 * @error: return location for a #GError
 *
 * Like mlattr_document_cut(), but copies no data. mlattr_operation_save() streams the result.
 *
 * Returns: (transfer full): an edited clone of the root
 *
 * Since: 0.3
 */
MlattrOperation *
mlattr_document_cut_root (MlattrDocument *self,
                          const char *const *selectors,
                          const char *const *starts,
                          const char *const *ends,
                          const char *function,
                          GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  g_autoptr (MlattrOperation) root = mlattr_document_get_root (self, error);
  if (root == NULL)
    return NULL;

  MlattrProgram *program = mlattr_handle_resolve (root)->program;
  g_autoptr (GArray) selected = NULL, from = NULL, to = NULL, all = NULL;
  if (!select_any (program, selectors, function, &selected, error)
      || !select_any (program, starts, function, &from, error)
      || !select_any (program, ends, function, &to, error)
      || (selected == NULL && from == NULL && to == NULL
          && (all = mlattr_select_operations (program, NULL, function, error)) == NULL))
    return NULL;

  MlattrCut cut = { selected, from, to };
  guint chosen = choose_function (program, &cut, all, error);
  if (chosen == MLATTR_NO_INDEX)
    return NULL;

  g_autoptr (MlattrProgram) copy = mlattr_program_copy (program);
  if (!mlattr_program_cut (copy, chosen, &cut, error))
    return NULL;
  return g_object_ref (mlattr_program_get_handle (copy, MLATTR_PART_OPERATION, copy->root));
}

/**
 * mlattr_document_cut:
 * @self: a #MlattrDocument
 * @selectors: (array zero-terminated=1) (nullable): the operations to keep
 * @starts: (array zero-terminated=1) (nullable): those whose results become arguments
 * @ends: (array zero-terminated=1) (nullable): those whose results are returned
 * @function: (nullable): the name of the function that the selectors are for
 * @error: return location for a #GError
 *
 * Keeps the selected operations, or all that @ends need, back to the arguments or to the results of
 * @starts. With only @starts, the cut goes on to the function's results. With no selector at all, it
 * keeps the whole function.
 *
 * They become one public function, under the name of the one that they were in. Its arguments are
 * the old ones that are still used, and then the values from outside. A value that depends on no
 * argument comes along instead, and so does one that is neither a tensor nor of a builtin type. Its
 * results are those of @ends, or else each selected result that no kept operation uses. Callees and
 * globals that it names come along, and all else goes.
 *
 * Returns: (transfer full): a new document, or %NULL if a selector matches nothing, or if a type or
 *   a side effect leaves doubt
 *
 * Since: 0.3
 */
MlattrDocument *
mlattr_document_cut (MlattrDocument *self,
                     const char *const *selectors,
                     const char *const *starts,
                     const char *const *ends,
                     const char *function,
                     GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  g_autoptr (MlattrOperation) root =
      mlattr_document_cut_root (self, selectors, starts, ends, function, error);
  return root != NULL ? mlattr_document_new_from_operation (root, error) : NULL;
}
