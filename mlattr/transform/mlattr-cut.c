/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-cut.h>

#include <mlattr/document/mlattr-document-io.h>
#include <mlattr/ir/mlattr-handle-private.h>
#include <mlattr/transform/mlattr-cut-private.h>
#include <mlattr/transform/mlattr-selector-private.h>
#include <mlattr/transform/mlattr-signatures-private.h>

/**
 * SECTION:mlattr-cut
 * @title: Cutting
 * @short_description: A part of a model as a model of its own
 *
 * A cut keeps some operations of one function, in any dialect and in the file's own format. A
 * selector is `op12`, a range `op12..op40`, an SSA name such as `%37` in text, or a glob that matches
 * an operation's name or location.
 */

/* The lists of selectors are in the order of the arrays of a MlattrCut: selected, from, to. */
#define N_LISTS 3

static void
unref_array_if_set (gpointer array)
{
  if (array != NULL)
    g_array_unref (array);
}

/* Returns an array of ids for each list of selectors, or NULL for one that is empty. */
static GPtrArray *
select_lists (const MlattrProgram *program,
              const char *const *const *lists,
              const char *function,
              GError **error)
{
  g_autoptr (GPtrArray) arrays = g_ptr_array_new_with_free_func (unref_array_if_set);

  g_ptr_array_set_size (arrays, N_LISTS);
  for (guint i = 0; i < N_LISTS; i++)
    if (lists[i] != NULL && *lists[i] != NULL
        && (arrays->pdata[i] = mlattr_select_operations (program, lists[i], function, error))
               == NULL)
      return NULL;
  return g_steal_pointer (&arrays);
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
                 const char *const *const *lists,
                 const char *name,
                 GError **error)
{
  g_autoptr (GPtrArray) arrays = select_lists (program, lists, name, error);

  if (arrays == NULL)
    return MLATTR_NO_INDEX;

  gboolean has_selectors = arrays->pdata[0] || arrays->pdata[1] || arrays->pdata[2];
  if (!has_selectors
      && (arrays->pdata[0] = mlattr_select_operations (program, NULL, name, error)) == NULL)
    return MLATTR_NO_INDEX;

  g_autofree guint8 *is_seen = g_malloc0 (program->operations->len);
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) public = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < N_LISTS; i++)
    add_functions (program, arrays->pdata[i], is_seen, functions);
  for (guint i = 0; i < functions->len; i++)
    if (mlattr_program_is_public_function (program, g_array_index (functions, guint, i)))
      g_array_append_val (public, g_array_index (functions, guint, i));

  const GArray *choices = public->len > 0 ? public : functions;
  if (choices->len == 1)
    return g_array_index (choices, guint, 0);

  if (choices->len == 0)
    (void) mlattr_fail (error, NOT_FOUND, "there is nothing to cut: %s",
                        has_selectors ? "no selected operation is in a function"
                                      : "no function has a body");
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
 * @flags: how to cut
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
                          MlattrCutFlags flags,
                          GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  g_autoptr (MlattrOperation) root = mlattr_document_get_root (self, error);
  if (root == NULL)
    return NULL;

  MlattrProgram *program = mlattr_handle_resolve (root)->program;
  const char *const *lists[N_LISTS] = { selectors, starts, ends };
  if (!mlattr_program_check_undamaged (program, error))
    return NULL;

  guint chosen = choose_function (program, lists, function, error);
  if (chosen == MLATTR_NO_INDEX)
    return NULL;

  /* A selector that matches only outside that function must not go unnoticed. */
  g_autoptr (GPtrArray) arrays =
      select_lists (program, lists, mlattr_program_get_operation (program, chosen)->symbol, error);
  if (arrays == NULL)
    return NULL;

  MlattrCut cut = { arrays->pdata[0], arrays->pdata[1], arrays->pdata[2] };
  g_autoptr (MlattrProgram) copy = mlattr_program_copy (program);
  copy->allows_leftovers = (flags & MLATTR_CUT_ALLOW_LEFTOVERS) != 0;
  if (!mlattr_program_cut (copy, chosen, &cut, error))
    return NULL;
  return mlattr_program_dup_root (copy);
}

/**
 * mlattr_document_cut:
 * @self: a #MlattrDocument
 * @selectors: (array zero-terminated=1) (nullable): the operations to keep
 * @starts: (array zero-terminated=1) (nullable): those whose results become arguments
 * @ends: (array zero-terminated=1) (nullable): those whose results are returned
 * @function: (nullable): the name of the function that the selectors are for
 * @flags: how to cut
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
                     MlattrCutFlags flags,
                     GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  g_autoptr (MlattrOperation) root =
      mlattr_document_cut_root (self, selectors, starts, ends, function, flags, error);
  return root != NULL ? mlattr_document_new_from_operation (root, error) : NULL;
}
