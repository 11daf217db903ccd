/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-cut.h>

#include <mlattr/base/mlattr-path-private.h>
#include <mlattr/base/mlattr-path.h>
#include <mlattr/document/mlattr-document-io.h>
#include <mlattr/ir/mlattr-handle-private.h>
#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/transform/mlattr-cut-private.h>
#include <mlattr/transform/mlattr-distinct-private.h>
#include <mlattr/transform/mlattr-notation-private.h>
#include <mlattr/transform/mlattr-selector-private.h>
#include <mlattr/transform/mlattr-signatures-private.h>

/* A part is the cut of one operation. The time to save it grows with the size of the model that it
 * is cut from. So if there are many parts, the model is first cut down to groups of them, and each
 * group is cut again. */
#define MAX_DIRECT_PARTS 16
#define N_GROUPS 8

#define MAX_OPERATOR_IN_NAME 100

typedef struct
{
  guint step;
  guint operation; /* in the whole model */
  guint number;    /* from mlattr_number_distinct_operations() */
} Part;

typedef struct
{
  MlattrDocument *document;
  const MlattrProgram *program; /* the whole model */
  MlattrCutFlags flags;
  GFile *folder;
  GCancellable *cancellable;
  GPtrArray *filenames;
  GPtrArray *refusals; /* for each distinct operation that has no part yet: why, or NULL */
  guint8 *has_part;
} Job;

static gboolean
plan_step (MlattrCutter *cutter, guint step, MlattrCutPlan *plan, GError **error)
{
  g_autoptr (GArray) selected = g_array_new (FALSE, FALSE, sizeof (guint));

  g_array_append_val (selected, mlattr_cutter_get_step (cutter, step)->operation);
  return mlattr_cutter_plan (cutter, &(MlattrCut){ .selected = selected }, plan, error);
}

static MlattrOperation *
cut_copy (Job *self, const MlattrCutter *cutter, const MlattrCutPlan *plan, GError **error)
{
  g_autoptr (MlattrProgram) copy = mlattr_program_copy ((MlattrProgram *) cutter->program);

  copy->allows_leftovers = (self->flags & MLATTR_CUT_ALLOW_LEFTOVERS) != 0;
  if (!mlattr_cutter_apply (cutter, plan, copy, error))
    return NULL;
  return mlattr_program_dup_root (copy);
}

static char *
make_filename (const MlattrProgram *program, guint operation)
{
  g_autofree char *name =
      g_strndup (mlattr_program_get_operator (program, operation), MAX_OPERATOR_IN_NAME);

  g_strcanon (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._", '_');
  return g_strdup_printf ("op%u-%s.%s", operation, name,
                          program->file->klass->is_text ? "mlir" : "mlirbc");
}

static void
note_refusal (Job *self, Part part, const GError *refusal)
{
  if (self->refusals->pdata[part.number] == NULL)
    self->refusals->pdata[part.number] =
        g_strdup_printf ("left out op%u: %s", part.operation, refusal->message);
}

static gboolean
is_refusal (const GError *error)
{
  return g_error_matches (error, MLATTR_DATA_ERROR, MLATTR_DATA_ERROR_UNSUPPORTED);
}

static gboolean
write_part (Job *self, MlattrCutter *cutter, guint step, const char *filename, GError **error)
{
  g_autoptr (GFile) file = g_file_get_child (self->folder, filename);
  g_auto (MlattrCutPlan) plan = mlattr_cut_plan_new ();
  g_autoptr (MlattrOperation) root =
      plan_step (cutter, step, &plan, error) ? cut_copy (self, cutter, &plan, error) : NULL;
  const char *const *inputs = mlattr_object_get_input_files (self->document);

  return root != NULL
         && (inputs == NULL || g_file_peek_path (file) == NULL
             || mlattr_check_output (g_file_peek_path (file), inputs, error))
         && mlattr_operation_save (root, file, mlattr_operation_choose_format (root, NULL),
                                   self->cancellable, error);
}

static gboolean
save_part (Job *self, MlattrCutter *cutter, Part part, GError **error)
{
  g_autofree char *filename = make_filename (self->program, part.operation);
  g_autoptr (GError) failure = NULL;

  if (write_part (self, cutter, part.step, filename, &failure))
    g_ptr_array_add (self->filenames, g_steal_pointer (&filename));
  else if (is_refusal (failure))
    note_refusal (self, part, failure);
  else
    return mlattr_pass_error (g_steal_pointer (&failure), error);
  return TRUE;
}

/* Returns a model with everything that these parts need, and changes their step numbers to those in
 * that model. */
static MlattrDocument *
cut_group (Job *self, MlattrCutter *cutter, Part *parts, guint n_parts, GError **error)
{
  g_autofree guint *new_steps = g_new0 (guint, cutter->steps->len);
  g_auto (MlattrCutPlan) all = mlattr_cut_plan_new ();

  for (guint i = 0; i < n_parts; i++)
    {
      g_auto (MlattrCutPlan) plan = mlattr_cut_plan_new ();

      if (!plan_step (cutter, parts[i].step, &plan, error))
        return NULL;
      g_array_append_vals (all.kept, plan.kept->data, plan.kept->len);
      g_array_append_vals (all.arguments, plan.arguments->data, plan.arguments->len);
    }

  for (guint i = 0; i < all.kept->len; i++)
    new_steps[g_array_index (all.kept, guint, i)] = 1;
  for (guint i = 1; i < cutter->steps->len; i++)
    new_steps[i] += new_steps[i - 1];
  for (guint i = 0; i < n_parts; i++)
    parts[i].step = new_steps[parts[i].step] - 1;

  g_autoptr (MlattrOperation) root = cut_copy (self, cutter, &all, error);
  return root != NULL ? mlattr_document_new_from_operation (root, error) : NULL;
}

static gboolean
save_parts (Job *self, MlattrCutter *cutter, const Part *parts, guint n_parts, GError **error);

static gboolean
save_group (Job *self, MlattrCutter *outer, const Part *parts, guint n_parts, GError **error)
{
  const char *name = mlattr_program_get_operation (outer->program, outer->function)->symbol;
  g_autofree Part *in_group = g_memdup2 (parts, n_parts * sizeof *parts);
  g_autoptr (GError) failure = NULL;
  g_autoptr (MlattrDocument) group = cut_group (self, outer, in_group, n_parts, &failure);

  /* A single part may be the reason for a refusal, so smaller groups are tried. */
  if (is_refusal (failure))
    return save_parts (self, outer, parts, n_parts / 2, error)
           && save_parts (self, outer, parts + n_parts / 2, n_parts - n_parts / 2, error);
  if (group == NULL)
    return mlattr_pass_error (g_steal_pointer (&failure), error);

  g_autoptr (MlattrOperation) root = mlattr_document_get_root (group, error);
  if (root == NULL)
    return FALSE;

  MlattrProgram *program = mlattr_handle_resolve (root)->program;
  g_autoptr (GArray) function = mlattr_select_operations (program, NULL, name, error);
  g_auto (MlattrCutter) cutter = { NULL };
  return function != NULL
         && mlattr_cutter_init (&cutter, program, g_array_index (function, guint, 0), error)
         && save_parts (self, &cutter, in_group, n_parts, error);
}

static gboolean
save_parts (Job *self, MlattrCutter *cutter, const Part *parts, guint n_parts, GError **error)
{
  guint size = n_parts > MAX_DIRECT_PARTS ? MAX (n_parts / N_GROUPS + 1, MAX_DIRECT_PARTS) : 1;

  for (guint i = 0; i < n_parts; i += size)
    if (size == 1 ? !save_part (self, cutter, parts[i], error)
                  : !save_group (self, cutter, parts + i, MIN (size, n_parts - i), error))
      return FALSE;
  return TRUE;
}

/* Saves a part for each of a function's operations whose number, from
 * mlattr_number_distinct_operations(), has none yet. If an operation is refused, the next one with
 * the same number is tried. */
static gboolean
cut_function (Job *self, const guint *operations, const guint *numbers, guint count, GError **error)
{
  guint first = 0;

  while (first < count && self->has_part[numbers[first]])
    first++;
  if (first == count)
    return TRUE;

  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Part));
  g_autoptr (GError) refusal_of_all = NULL;
  g_auto (MlattrCutter) cutter;
  gboolean can_cut = mlattr_cutter_init (&cutter, self->program,
                                         mlattr_program_get_parent (self->program, operations[0]),
                                         &refusal_of_all);
  for (guint i = first; i < count; i++)
    {
      if (self->has_part[numbers[i]])
        continue;

      g_auto (MlattrCutPlan) plan = mlattr_cut_plan_new ();
      g_autoptr (GError) refusal = NULL;
      Part part = { can_cut ? cutter.positions[operations[i]] : 0, operations[i], numbers[i] };
      if (can_cut && plan_step (&cutter, part.step, &plan, &refusal))
        {
          g_array_append_val (parts, part);
          g_clear_pointer (&self->refusals->pdata[part.number], g_free);
          self->has_part[part.number] = TRUE;
        }
      else
        note_refusal (self, part, refusal ?: refusal_of_all);
    }
  return save_parts (self, &cutter, (Part *) parts->data, parts->len, error);
}

/* Returns the selected operations that compute something directly in a function. The functions of
 * an executable are passed over, since they come along with the operations that launch them. */
static GArray *
list_operations (const MlattrProgram *program,
                 const char *const *selectors,
                 const char *function,
                 GError **error)
{
  g_autoptr (GArray) ids = mlattr_select_operations (program, selectors, function, error);
  g_autofree MlattrNotation *notation = mlattr_find_notation (program);
  guint n_listed = 0;

  if (ids == NULL)
    return NULL;

  for (guint i = 0; i < ids->len; i++)
    {
      guint id = g_array_index (ids, guint, i), parent = mlattr_program_get_parent (program, id);

      if (parent != MLATTR_NO_INDEX
          && mlattr_program_has_trait (program, parent, MLATTR_TRAIT_FUNCTION)
          && mlattr_check_only_in_modules (program, parent, NULL)
          && notation[id].kind == MLATTR_NOTATION_NONE
          && !mlattr_program_is_terminator (program, id))
        g_array_index (ids, guint, n_listed++) = id;
    }
  if (n_listed == 0)
    return mlattr_fail_null (error, NOT_FOUND,
                             "there is nothing to cut: no selected operation computes something in "
                             "the body of a function");
  return g_array_set_size (g_steal_pointer (&ids), n_listed);
}

static gboolean
make_folder (GFile *folder, GCancellable *cancellable, GError **error)
{
  return g_file_query_file_type (folder, G_FILE_QUERY_INFO_NONE, cancellable)
             == G_FILE_TYPE_DIRECTORY
         || g_file_make_directory (folder, cancellable, error);
}

/**
 * mlattr_document_cut_each:
 * @self: a #MlattrDocument
 * @selectors: (array zero-terminated=1) (nullable): the operations to consider; without any, all
 * @function: (nullable): the name of the only function to consider
 * @flags: how to cut
 * @folder: where to write; it is made if it is missing
 * @refusals: (out) (optional) (array zero-terminated=1) (transfer full): a message for each distinct
 *   operation that cannot be cut
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Saves a cut of each distinct operation in the body of a function, under a name such as
 * `op12-onnx.MatMul.mlir`. Operations are distinct if their names, attributes, types or regions
 * differ. What only spells a constant, a list or a cast gets no file.
 *
 * Returns: (transfer full) (array zero-terminated=1): the names of the files
 *
 * Since: 0.3
 */
char **
mlattr_document_cut_each (MlattrDocument *self,
                          const char *const *selectors,
                          const char *function,
                          MlattrCutFlags flags,
                          GFile *folder,
                          char ***refusals,
                          GCancellable *cancellable,
                          GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);
  g_return_val_if_fail (G_IS_FILE (folder), NULL);

  g_autoptr (MlattrOperation) root = mlattr_document_get_root (self, error);
  const MlattrProgram *program = root != NULL ? mlattr_handle_resolve (root)->program : NULL;
  g_autoptr (GArray) operations = NULL;
  if (program == NULL || !mlattr_program_check_undamaged (program, error)
      || (operations = list_operations (program, selectors, function, error)) == NULL
      || !make_folder (folder, cancellable, error))
    return NULL;

  const guint *ids = (const guint *) operations->data;
  g_autofree guint *numbers = mlattr_number_distinct_operations (program, operations);
  g_autofree guint8 *has_part = g_malloc0 (operations->len);
  g_autoptr (GPtrArray) filenames = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) reasons = g_ptr_array_new_with_free_func (g_free);
  Job job = { self, program, flags, folder, cancellable, filenames, reasons, has_part };

  g_ptr_array_set_size (reasons, operations->len);
  for (guint first = 0, end = 0; first < operations->len; first = end)
    {
      while (end < operations->len
             && mlattr_program_get_parent (program, ids[end])
                    == mlattr_program_get_parent (program, ids[first]))
        end++;
      if (!cut_function (&job, ids + first, numbers + first, end - first, error))
        return NULL;
    }

  g_autoptr (GStrvBuilder) messages = g_strv_builder_new ();
  for (guint i = 0; i < reasons->len; i++)
    if (reasons->pdata[i] != NULL)
      g_strv_builder_add (messages, reasons->pdata[i]);
  if (refusals != NULL)
    *refusals = g_strv_builder_end (messages);
  g_ptr_array_add (filenames, NULL);
  return (char **) g_ptr_array_free (g_steal_pointer (&filenames), FALSE);
}
