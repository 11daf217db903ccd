/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-reduce-steps-private.h>

#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/ir/mlattr-roles-private.h>
#include <mlattr/transform/mlattr-facts-private.h>

/* These steps erase operations where they are: in a callee, in a region or in one of several
 * blocks. No cut can do that, and unlike a cut they need not keep what the program computes. */

static gboolean
is_among (const MlattrProgram *program, guint operation, const char *const *names)
{
  return g_strv_contains (names, mlattr_program_get_name (program, operation));
}

/* The regions of these operations may use any outer value, and their contents are also valid
 * outside them. */
static gboolean
is_control_flow (const MlattrProgram *program, guint operation)
{
  static const char *const names[] = {
    "scf.execute_region",
    "scf.for",
    "scf.if",
    "scf.index_switch",
    "scf.while",
    "stablehlo.case",
    "stablehlo.if",
    "stablehlo.while",
    "torch.prim.If",
    "vhlo.case_v1",
    "vhlo.if_v1",
    "vhlo.while_v1",
    NULL,
  };

  return is_among (program, operation, names);
}

/* The body of a named linalg operation is implied by its name, so it must not be edited. */
static gboolean
has_fixed_body (const MlattrProgram *program, guint operation)
{
  static const char *const with_free_body[] = { "linalg.generic", "linalg.map", "linalg.reduce",
                                                NULL };

  return g_str_has_prefix (mlattr_program_get_name (program, operation), "linalg.")
         && !is_among (program, operation, with_free_body);
}

/* A terminator of an unknown dialect can only be recognized by its position. */
static gboolean
may_end_block (const MlattrProgram *program, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

  return mlattr_program_is_terminator (program, operation)
         || (data->next == MLATTR_NO_INDEX && data->n_results == 0
             && !mlattr_program_is_named (program, mlattr_program_get_parent (program, operation),
                                          "builtin.module"));
}

static void
list_operations (MlattrDocument *document, const MlattrProgram *program, GArray *items)
{
  for (MlattrWalk walk = mlattr_walk_new (program, program->root);
       mlattr_walk_next_operation (&walk);)
    {
      if (walk.depth > 0 && mlattr_program_get_operation (program, walk.operation)->symbol == NULL
          && !may_end_block (program, walk.operation))
        g_array_append_val (items, walk.operation);
      if (has_fixed_body (program, walk.operation))
        mlattr_walk_skip (&walk);
    }
}

static gboolean
is_used (const MlattrProgram *program, guint value)
{
  return mlattr_program_get_value (program, value)->first_use != MLATTR_NO_INDEX;
}

static gboolean
has_used_result (const MlattrProgram *program, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

  for (guint i = 0; i < data->n_results; i++)
    if (is_used (program, data->first_result + i))
      return TRUE;
  return FALSE;
}

/* Values that are there already */

static gboolean
has_type (const MlattrProgram *program, guint value, MlattrType *type)
{
  MlattrType *own = mlattr_program_read_type (program, value, NULL);

  return own != NULL && mlattr_equal (own, type);
}

/* Returns an existing value of the same type as @result, or MLATTR_NO_INDEX. An operand is
 * preferred, since its definition then stays in use. */
static guint
find_substitute (const MlattrProgram *program, guint operation, guint result)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);
  MlattrType *type = mlattr_program_read_type (program, result, NULL);

  if (type == NULL)
    return MLATTR_NO_INDEX;

  for (guint i = 0; i < data->n_operands; i++)
    if (has_type (program, mlattr_program_get_operand (program, operation, i), type))
      return mlattr_program_get_operand (program, operation, i);
  if (data->n_operands == 0)
    return MLATTR_NO_INDEX;

  MLATTR_FOR_EACH_ARGUMENT (argument, program, data->block)
    if (has_type (program, argument, type))
      return argument;
  return MLATTR_NO_INDEX;
}

static void
reuse_values (MlattrProgram *program, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);
  guint end = data->first_result + data->n_results;

  for (guint result = data->first_result; result < end; result++)
    if (is_used (program, result)
        && find_substitute (program, operation, result) == MLATTR_NO_INDEX)
      return;
  for (guint result = data->first_result; result < end; result++)
    if (is_used (program, result))
      mlattr_program_replace_uses (program, result, find_substitute (program, operation, result),
                                   MLATTR_NO_INDEX, NULL);
}

/* Users are erased before definitions, so that most results need no substitute. */
static MlattrOperation *
remove_by_reuse (MlattrDocument *document,
                 MlattrProgram *base,
                 const GArray *removed,
                 const GArray *kept)
{
  g_autoptr (MlattrProgram) program = mlattr_program_copy (base);

  for (guint i = removed->len; i-- > 0;)
    {
      guint operation = g_array_index (removed, guint, i);

      reuse_values (program, operation);
      if (!has_used_result (program, operation))
        mlattr_program_erase_unchecked (program, operation);
    }
  return mlattr_reduce_finish (program);
}

const MlattrReduceStep mlattr_reduce_by_reuse = { list_operations, remove_by_reuse };

/* New arguments */

static gboolean
sees_arguments (const MlattrProgram *program, guint operation, guint entry)
{
  guint parent = mlattr_program_get_parent (program, operation);

  while (parent != MLATTR_NO_INDEX && is_control_flow (program, parent))
    parent = mlattr_program_get_parent (program, parent);
  return parent == entry;
}

/* An operation may need its shapes and axes to be constant. */
static gboolean
can_be_argument (const MlattrProgram *program, guint value)
{
  MlattrValueKind kind = mlattr_classify_type (mlattr_program_read_type (program, value, NULL));

  MLATTR_FOR_EACH_USE (use, program, value)
    {
      guint user = mlattr_program_get_use (program, use)->operation;
      guint index = use - mlattr_program_get_operation (program, user)->first_operand;

      if (mlattr_program_get_operand_role (program, user, index) == MLATTR_ROLE_STRUCTURE)
        return FALSE;
    }
  return kind == MLATTR_VALUE_DATA || kind == MLATTR_VALUE_BUFFER;
}

static gboolean
results_can_be_arguments (const MlattrProgram *program, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

  for (guint i = 0; i < data->n_results; i++)
    if (is_used (program, data->first_result + i)
        && !can_be_argument (program, data->first_result + i))
      return FALSE;
  return TRUE;
}

/* Erases an operation and appends its results to @values. The caller must replace their uses. */
static void
erase_operation (MlattrProgram *program, guint operation, GArray *values)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

  for (guint i = 0; i < data->n_results; i++)
    g_array_append_val (values, (guint){ data->first_result + i });
  mlattr_program_erase_unchecked (program, operation);
}

/* Replaces each of @values that is still used by a new argument of the entry function, and returns
 * the root. */
static MlattrOperation *
finish_with_arguments (MlattrProgram *program, guint entry, const GArray *values)
{
  g_autoptr (GArray) added = g_array_new (FALSE, FALSE, sizeof (MlattrNewArgument));
  guint next = program->values->len;

  for (guint i = 0; i < values->len; i++)
    {
      guint value = g_array_index (values, guint, i);
      MlattrNewArgument argument = { mlattr_program_read_type (program, value, NULL) };

      if (!is_used (program, value))
        continue;
      if (argument.type == NULL)
        return NULL;
      g_array_append_val (added, argument);
    }
  if (added->len > 0
      && (!mlattr_program_drop_signature_attributes (program, entry, NULL)
          || !mlattr_program_change_arguments (program, mlattr_program_get_body (program, entry),
                                               NULL, (gpointer) added->data, added->len, NULL)))
    return NULL;

  for (guint i = 0; i < values->len; i++)
    if (is_used (program, g_array_index (values, guint, i)))
      mlattr_program_replace_uses (program, g_array_index (values, guint, i), next++,
                                   MLATTR_NO_INDEX, NULL);
  return mlattr_reduce_cut_to_all (program, entry) ? mlattr_reduce_finish (program) : NULL;
}

static void
list_in_entry (MlattrDocument *document, const MlattrProgram *program, GArray *items)
{
  guint entry = mlattr_reduce_find_entry (program);

  if (entry != MLATTR_NO_INDEX)
    for (MlattrWalk walk = mlattr_walk_new (program, entry); mlattr_walk_next_operation (&walk);)
      if (sees_arguments (program, walk.operation, entry)
          && !may_end_block (program, walk.operation))
        g_array_append_val (items, walk.operation);
}

static MlattrOperation *
remove_by_arguments (MlattrDocument *document,
                     MlattrProgram *base,
                     const GArray *removed,
                     const GArray *kept)
{
  g_autoptr (MlattrProgram) program = mlattr_program_copy (base);
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = removed->len; i-- > 0;)
    if (results_can_be_arguments (program, g_array_index (removed, guint, i)))
      erase_operation (program, g_array_index (removed, guint, i), values);
  return finish_with_arguments (program, mlattr_reduce_find_entry (base), values);
}

const MlattrReduceStep mlattr_reduce_by_arguments = { list_in_entry, remove_by_arguments };

/* Regions */

static gboolean
has_single_blocks (const MlattrProgram *program, guint operation)
{
  MLATTR_FOR_EACH_REGION (region, program, operation)
    if (mlattr_program_get_region (program, region)->n_blocks > 1)
      return FALSE;
  return TRUE;
}

static void
list_control_flow (MlattrDocument *document, const MlattrProgram *program, GArray *items)
{
  guint entry = mlattr_reduce_find_entry (program);

  if (entry != MLATTR_NO_INDEX)
    MLATTR_FOR_EACH_OPERATION (operation, program, mlattr_program_get_body (program, entry))
      if (is_control_flow (program, operation) && has_single_blocks (program, operation))
        g_array_append_val (items, operation);
}

/* Moves all but the terminator before the block's parent, and appends its arguments to @values. */
static void
move_out (MlattrProgram *program, guint block, GArray *values)
{
  guint parent = mlattr_program_get_block_parent (program, block);
  guint first;

  MLATTR_FOR_EACH_ARGUMENT (argument, program, block)
    g_array_append_val (values, argument);
  while ((first = mlattr_program_get_block (program, block)->first_operation) != MLATTR_NO_INDEX
         && !mlattr_program_is_terminator (program, first))
    mlattr_program_move (program, first, mlattr_program_get_operation (program, parent)->block,
                         parent, NULL);
}

static MlattrOperation *
remove_control_flow (MlattrDocument *document,
                     MlattrProgram *base,
                     const GArray *removed,
                     const GArray *kept)
{
  g_autoptr (MlattrProgram) program = mlattr_program_copy (base);
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < removed->len; i++)
    {
      MLATTR_FOR_EACH_REGION (region, program, g_array_index (removed, guint, i))
        MLATTR_FOR_EACH_BLOCK (block, program, region)
          move_out (program, block, values);
      erase_operation (program, g_array_index (removed, guint, i), values);
    }
  return finish_with_arguments (program, mlattr_reduce_find_entry (base), values);
}

const MlattrReduceStep mlattr_reduce_regions = { list_control_flow, remove_control_flow };
