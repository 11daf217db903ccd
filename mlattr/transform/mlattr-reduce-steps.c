/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-reduce-steps-private.h>

#include <mlattr/edit/mlattr-batch-private.h>
#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/transform/mlattr-cut-private.h>
#include <mlattr/transform/mlattr-signatures-private.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>

/* Leftovers are allowed, since they only make a candidate larger. */
MlattrOperation *
mlattr_reduce_finish (MlattrProgram *program)
{
  program->drops_all_unused = program->allows_leftovers = TRUE;
  return mlattr_program_dup_root (program);
}

/* Weights */

static void
list_weights (MlattrDocument *document, const MlattrProgram *program, GArray *items)
{
  g_autoptr (MlattrBatch) batch = mlattr_batch_new (document);

  for (guint i = 0; i < mlattr_document_get_n_constants (document); i++)
    {
      MlattrStorage storage = mlattr_batch_get_storage (batch, i);

      if (storage != MLATTR_STORAGE_NO_DATA && storage != MLATTR_STORAGE_PARAMETER
          && mlattr_batch_is_weight (batch, i))
        g_array_append_val (items, i);
    }
}

/* A weight that cannot be a splat stays. */
static MlattrOperation *
remove_weights (MlattrDocument *base,
                MlattrProgram *program,
                const GArray *removed,
                const GArray *kept)
{
  g_autoptr (MlattrDocument) document = mlattr_document_copy (base, NULL);

  if (document == NULL)
    return NULL;

  g_autoptr (MlattrBatch) batch = mlattr_batch_new (document);
  for (guint i = 0; i < removed->len; i++)
    {
      MlattrEdit edit = { .index = g_array_index (removed, guint, i), .is_for_all_users = TRUE };

      mlattr_batch_add_strip (batch, edit, TRUE, NULL);
    }
  batch->cleanup |= MLATTR_CLEANUP_UNUSED_BLOBS;
  return mlattr_batch_commit (batch, NULL) ? mlattr_document_get_root (document, NULL) : NULL;
}

const MlattrReduceStep mlattr_reduce_weights = { list_weights, remove_weights };

/* Symbols */

static gboolean
is_in_module (const MlattrProgram *program, guint operation)
{
  return operation != program->root
         && g_str_has_suffix (
             mlattr_program_get_name (program, mlattr_program_get_parent (program, operation)),
             ".module");
}

/* Lists the functions, or else the other symbols, that nothing refers to. Recursion does not count,
 * and neither does an operation that only annotates a function, such as `onnx.EntryPoint`. */
static void
list_unreferenced (const MlattrProgram *program, gboolean wants_functions, GArray *items)
{
  g_autoptr (GHashTable) referenced = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GArray) symbols = g_array_new (FALSE, FALSE, sizeof (guint));

  for (MlattrWalk walk = mlattr_walk_new (program, program->root);
       mlattr_walk_next_operation (&walk);)
    {
      const MlattrOperationData *data = mlattr_program_get_operation (program, walk.operation);
      gboolean is_member = is_in_module (program, walk.operation);

      if (is_member && data->symbol != NULL
          && mlattr_program_is_defined_function (program, walk.operation) == wants_functions)
        g_array_append_val (symbols, walk.operation);
      if (is_member && wants_functions && data->symbol == NULL && data->n_results == 0)
        continue;

      mlattr_program_list_symbol_uses (program, walk.operation, names);
      while (names->len > 0)
        {
          g_autofree char *name = g_ptr_array_steal_index_fast (names, 0);
          guint around = mlattr_program_get_enclosing_symbol (program, walk.operation);

          if (around == MLATTR_NO_INDEX || !mlattr_program_is_defined_function (program, around)
              || !g_str_equal (name, mlattr_program_get_operation (program, around)->symbol))
            g_hash_table_add (referenced, g_steal_pointer (&name));
        }
    }

  for (guint i = 0; i < symbols->len; i++)
    if (!g_hash_table_contains (
            referenced,
            mlattr_program_get_operation (program, g_array_index (symbols, guint, i))->symbol))
      g_array_append_val (items, g_array_index (symbols, guint, i));
}

guint
mlattr_reduce_find_entry (const MlattrProgram *program)
{
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (guint));

  list_unreferenced (program, TRUE, functions);
  return functions->len == 1 ? g_array_index (functions, guint, 0) : MLATTR_NO_INDEX;
}

static void
list_globals (MlattrDocument *document, const MlattrProgram *program, GArray *items)
{
  list_unreferenced (program, FALSE, items);
}

/* If there is only one function, it is not listed until the other steps have emptied it. */
static void
list_functions (MlattrDocument *document, const MlattrProgram *program, GArray *items)
{
  guint n_functions = 0, n_operations = 0;

  for (MlattrWalk walk = mlattr_walk_new (program, program->root);
       mlattr_walk_next_operation (&walk);)
    if (mlattr_program_is_defined_function (program, walk.operation))
      {
        n_functions++;
        n_operations +=
            mlattr_program_get_block (program, mlattr_program_get_body (program, walk.operation))
                ->n_operations;
      }
  if (n_functions > 1 || n_operations <= 1)
    list_unreferenced (program, TRUE, items);
}

static MlattrProgram *
copy_without (MlattrProgram *base, const GArray *removed)
{
  MlattrProgram *program = mlattr_program_copy (base);

  /* A module is listed before the symbols in it, so erasing goes backward. */
  for (guint i = removed->len; i-- > 0;)
    mlattr_program_erase (program, g_array_index (removed, guint, i), NULL);
  return program;
}

static MlattrOperation *
remove_globals (MlattrDocument *document,
                MlattrProgram *base,
                const GArray *removed,
                const GArray *kept)
{
  g_autoptr (MlattrProgram) program = copy_without (base, removed);

  return mlattr_reduce_finish (program);
}

/* A function that loses its last caller becomes public, since a compiler would otherwise skip
 * it. */
static MlattrOperation *
remove_functions (MlattrDocument *document,
                  MlattrProgram *base,
                  const GArray *removed,
                  const GArray *kept)
{
  g_autoptr (MlattrProgram) program = copy_without (base, removed);
  g_autoptr (MlattrStringAttr) public = mlattr_string_attr_new ("public");
  g_autoptr (GArray) unreferenced = g_array_new (FALSE, FALSE, sizeof (guint));

  list_unreferenced (program, TRUE, unreferenced);
  for (guint i = 0, j = 0; i < unreferenced->len; i++)
    {
      guint function = g_array_index (unreferenced, guint, i);

      if (j < kept->len && g_array_index (kept, guint, j) == function)
        j++;
      else if (!mlattr_program_is_public_function (program, function))
        mlattr_program_set_attribute (program, function, "sym_visibility", public, NULL);
    }
  return mlattr_reduce_finish (program);
}

const MlattrReduceStep mlattr_reduce_globals = { list_globals, remove_globals };
const MlattrReduceStep mlattr_reduce_functions = { list_functions, remove_functions,
                                                   .repeats = TRUE };

/* Cuts */

/* Tells whether a cut keeps an operation anyway for the sake of its users. Such an operation is not
 * listed: selected without its users it would become a result, and few compilers can return a list
 * or a shape. */
static gboolean
is_kept_for_users (MlattrCutter *cutter, const MlattrCutStep *step)
{
  const MlattrProgram *program = cutter->program;
  const MlattrOperationData *data = mlattr_program_get_operation (program, step->operation);
  gboolean is_used = FALSE;

  for (guint value = data->first_result; value - data->first_result < data->n_results; value++)
    {
      if (step->is_variable
          && mlattr_effects_classify (&cutter->effects, value) == MLATTR_VALUE_DATA)
        return FALSE;
      MLATTR_FOR_EACH_USE (use, program, value)
        is_used |=
            cutter->positions[mlattr_program_get_use (program, use)->operation] != MLATTR_NO_INDEX;
    }
  return is_used;
}

static void
list_selectable (const MlattrProgram *program, guint entry, GArray *items)
{
  g_auto (MlattrCutter) cutter = { 0 };

  if (entry != MLATTR_NO_INDEX && mlattr_cutter_init (&cutter, program, entry, NULL))
    for (guint i = 0; i < cutter.steps->len; i++)
      if (!is_kept_for_users (&cutter, mlattr_cutter_get_step (&cutter, i)))
        g_array_append_val (items, mlattr_cutter_get_step (&cutter, i)->operation);
}

static gboolean
cut_to (MlattrProgram *program, guint entry, const GArray *selected)
{
  return mlattr_program_cut (program, entry,
                             &(MlattrCut){ .selected = selected, .ignores_effects = TRUE }, NULL);
}

gboolean
mlattr_reduce_cut_to_all (MlattrProgram *program, guint entry)
{
  g_autoptr (GArray) selected = g_array_new (FALSE, FALSE, sizeof (guint));

  list_selectable (program, entry, selected);
  return selected->len == 0 || cut_to (program, entry, selected);
}

static void
list_for_cut (MlattrDocument *document, const MlattrProgram *program, GArray *items)
{
  list_selectable (program, mlattr_reduce_find_entry (program), items);
}

static MlattrOperation *
remove_by_cut (MlattrDocument *document,
               MlattrProgram *base,
               const GArray *removed,
               const GArray *kept)
{
  g_autoptr (MlattrProgram) program = mlattr_program_copy (base);

  if (kept->len == 0 || !cut_to (program, mlattr_reduce_find_entry (base), kept))
    return NULL;
  return mlattr_reduce_finish (program);
}

const MlattrReduceStep mlattr_reduce_by_cut = { list_for_cut, remove_by_cut };

/* The signature */

static void
list_entry (MlattrDocument *document, const MlattrProgram *program, GArray *items)
{
  guint entry = mlattr_reduce_find_entry (program);

  if (entry != MLATTR_NO_INDEX)
    g_array_append_val (items, entry);
}

static MlattrOperation *
remove_passed_values (MlattrDocument *document,
                      MlattrProgram *base,
                      const GArray *removed,
                      const GArray *kept)
{
  g_autoptr (MlattrProgram) program = mlattr_program_copy (base);

  if (!mlattr_reduce_cut_to_all (program, g_array_index (removed, guint, 0)))
    return NULL;
  return mlattr_reduce_finish (program);
}

const MlattrReduceStep mlattr_reduce_passed_values = { list_entry, remove_passed_values };

static void
list_arguments (MlattrDocument *document, const MlattrProgram *program, GArray *items)
{
  guint entry = mlattr_reduce_find_entry (program), position = 0;

  if (entry != MLATTR_NO_INDEX)
    MLATTR_FOR_EACH_ARGUMENT (argument, program, mlattr_program_get_body (program, entry))
      {
        if (mlattr_program_get_value (program, argument)->first_use == MLATTR_NO_INDEX)
          g_array_append_val (items, position);
        position++;
      }
}

static MlattrOperation *
remove_arguments (MlattrDocument *document,
                  MlattrProgram *base,
                  const GArray *removed,
                  const GArray *kept)
{
  g_autoptr (MlattrProgram) program = mlattr_program_copy (base);
  guint entry = mlattr_reduce_find_entry (base), body = mlattr_program_get_body (base, entry);
  g_autofree guint8 *is_erased = g_malloc0 (mlattr_program_get_block (base, body)->n_arguments);

  for (guint i = 0; i < removed->len; i++)
    is_erased[g_array_index (removed, guint, i)] = TRUE;
  if (!mlattr_program_drop_signature_attributes (program, entry, NULL)
      || !mlattr_program_change_arguments (program, body, is_erased, NULL, 0, NULL))
    return NULL;
  return mlattr_reduce_finish (program);
}

const MlattrReduceStep mlattr_reduce_arguments = { list_arguments, remove_arguments };

/* Returns the entry function's return operation, or MLATTR_NO_INDEX unless the function is one
 * block that ends in a return. */
static guint
find_return (const MlattrProgram *program)
{
  guint entry = mlattr_reduce_find_entry (program);

  if (entry == MLATTR_NO_INDEX)
    return entry;

  const MlattrBlockData *body =
      mlattr_program_get_block (program, mlattr_program_get_body (program, entry));
  return body->next == MLATTR_NO_INDEX && body->n_operations > 0
                 && mlattr_program_has_trait (program, body->last_operation, MLATTR_TRAIT_RETURN)
             ? body->last_operation
             : MLATTR_NO_INDEX;
}

static void
list_results (MlattrDocument *document, const MlattrProgram *program, GArray *items)
{
  guint last = find_return (program);

  if (last != MLATTR_NO_INDEX)
    for (guint i = 0; i < mlattr_program_get_operation (program, last)->n_operands; i++)
      g_array_append_val (items, (guint){ mlattr_program_get_operand (program, last, i) });
}

static MlattrOperation *
remove_results (MlattrDocument *document,
                MlattrProgram *base,
                const GArray *removed,
                const GArray *kept)
{
  g_autoptr (MlattrProgram) program = mlattr_program_copy (base);
  guint last = find_return (base);

  if (kept->len == 0
      || !mlattr_program_drop_signature_attributes (program, mlattr_program_get_parent (base, last),
                                                    NULL)
      || !mlattr_program_set_returned (program, last, (const guint *) kept->data, kept->len, NULL))
    return NULL;
  return mlattr_reduce_finish (program);
}

const MlattrReduceStep mlattr_reduce_results = { list_results, remove_results };
