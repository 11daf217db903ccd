/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-verify-private.h>

#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/ir/mlattr-table-private.h>

/* A frame describes one of the regions around the operation that is being checked. */
typedef struct
{
  guint block;
  guint first_visible; /* the depth of the outermost region whose values can be used here */
  guint n_moved;       /* how many of the operations around the region an edit has placed */
} Frame;

typedef struct
{
  const MlattrProgram *program;
  gboolean is_for_another_file;
  GArray *frames;
  guint *depths;      /* for each region: 1 + its position in `frames` while it is open, or 0 */
  guint8 *is_defined; /* for each value: the walk has passed its definition */

  /* This caches the last search of dominates(): `reached` has the blocks that can be reached from
   * the entry of their region without passing through `avoided`. */
  guint avoided;
  GHashTable *reached;
} Verifier;

static void
verifier_clear (Verifier *self)
{
  g_array_unref (self->frames);
  g_free (self->depths);
  g_free (self->is_defined);
  g_hash_table_unref (self->reached);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Verifier, verifier_clear)

static Frame *
get_frame (Verifier *self, guint depth)
{
  return &g_array_index (self->frames, Frame, depth);
}

static gboolean
is_touched (const MlattrOperationData *operation)
{
  return operation->is_moved || operation->is_changed || operation->has_new_operand;
}

static gboolean
refuse (const MlattrProgram *program, guint operation, const char *reason, GError **error)
{
  (void) mlattr_fail (error, INVALID, "%s", reason);
  return mlattr_program_prefix_error (program, operation, error);
}

/* Uses */

static gboolean
dominates (Verifier *self, guint block, guint other)
{
  const MlattrProgram *program = self->program;
  guint region = mlattr_program_get_block (program, block)->region;
  guint entry = mlattr_program_get_region (program, region)->first_block;

  if (block == entry)
    return TRUE;

  if (self->avoided != block)
    {
      g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (guint));

      self->avoided = block;
      g_hash_table_remove_all (self->reached);
      g_array_append_val (pending, entry);
      for (guint i = 0; i < pending->len; i++)
        {
          guint each = g_array_index (pending, guint, i);
          guint last = mlattr_program_get_block (program, each)->last_operation;

          if (each == block || !g_hash_table_add (self->reached, GUINT_TO_POINTER (each))
              || last == MLATTR_NO_INDEX)
            continue;
          for (guint j = 0; j < mlattr_program_get_operation (program, last)->n_successors; j++)
            g_array_append_val (pending,
                                (guint){ mlattr_program_get_successor (program, last, j) });
        }
    }
  return !g_hash_table_contains (self->reached, GUINT_TO_POINTER (other));
}

/* Gives 1 + the depth of the open region that a block is in, or 0. */
static guint
find_depth (Verifier *self, guint block)
{
  guint region =
      block != MLATTR_NO_INDEX ? mlattr_program_get_block (self->program, block)->region : block;

  return region != MLATTR_NO_INDEX ? self->depths[region] : 0;
}

static gboolean
check_operand (Verifier *self, guint operation, guint value, GError **error)
{
  const MlattrProgram *program = self->program;
  const MlattrValueData *data = mlattr_program_get_value (program, value);
  guint block = mlattr_program_get_defining_block (program, value);
  guint depth = data->is_erased ? 0 : find_depth (self, block);

  if (depth == 0)
    {
      /* The file itself may use a name that it never defines. */
      if (!self->is_for_another_file && data->operation == MLATTR_NO_INDEX
          && data->block == MLATTR_NO_INDEX
          && !mlattr_program_get_operation (program, operation)->has_new_operand)
        return TRUE;

      if (program->file != NULL && !data->is_erased && data->operation != MLATTR_NO_INDEX
          && block == MLATTR_NO_INDEX)
        return refuse (
            program, data->operation,
            "its result is used, but it is in no block: move it beside another operation", error);

      (void) mlattr_fail (error, UNSUPPORTED, "it uses a value that no region around it defines");
      return mlattr_program_refuse_to_write (program, operation, error);
    }

  const Frame *definition_frame = get_frame (self, depth - 1),
              *use_frame = get_frame (self, self->frames->len - 1);
  const MlattrOperationData *user = mlattr_program_get_operation (program, operation);
  gboolean is_definition_moved =
      data->operation != MLATTR_NO_INDEX
      && mlattr_program_get_operation (program, data->operation)->is_moved;
  if (!user->is_moved && !user->has_new_operand && !is_definition_moved
      && use_frame->n_moved == definition_frame->n_moved)
    return TRUE;

  if (depth - 1 < use_frame->first_visible)
    return refuse (program, operation,
                   "it uses a value from outside a function, or another operation that is isolated",
                   error);
  if (definition_frame->block == block ? !self->is_defined[value]
                                       : !dominates (self, block, definition_frame->block))
    return refuse (program, operation, "it uses a value whose definition does not precede it",
                   error);
  return TRUE;
}

/* Control flow */

/* Tells whether a value has @type. A type that cannot be read passes, since an edit that needed it
 * would have failed. */
static gboolean
has_type (const MlattrProgram *program, guint value, MlattrType *type)
{
  MlattrType *own = mlattr_program_read_type (program, value, NULL);

  return own == NULL || type == NULL || mlattr_equal (own, type);
}

static gboolean
passes_arguments (const MlattrProgram *program, guint branch)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, branch);
  guint next = data->n_successors - 1;

  for (guint i = 0; i < data->n_successors; i++)
    MLATTR_FOR_EACH_ARGUMENT (argument, program, mlattr_program_get_successor (program, branch, i))
      if (next >= data->n_operands
          || !has_type (program, mlattr_program_get_operand (program, branch, next++),
                        mlattr_program_read_type (program, argument, NULL)))
        return FALSE;
  return next == data->n_operands;
}

/* Tells whether an operation's operands can match the arguments of its successor @block. Only the
 * known branches can be checked. Any other operation is sure to be wrong only if the block got new
 * arguments and no edit touched the operation. */
static gboolean
fits_successor (const MlattrProgram *program, guint operation, guint block)
{
  gboolean is_new = is_touched (mlattr_program_get_operation (program, operation));
  gboolean has_new_arguments = mlattr_program_get_block (program, block)->has_new_arguments;

  if (program->file != NULL && mlattr_program_has_trait (program, operation, MLATTR_TRAIT_BRANCH))
    return !(is_new || has_new_arguments) || passes_arguments (program, operation);
  return is_new || !has_new_arguments || !mlattr_program_is_from_file (program, operation);
}

static gboolean
check_successors (Verifier *self, guint operation, GError **error)
{
  const MlattrProgram *program = self->program;
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

  for (guint i = 0; i < data->n_successors; i++)
    {
      guint block = mlattr_program_get_successor (program, operation, i);
      const char *reason = NULL;

      if (self->frames->len == 0 || find_depth (self, block) != self->frames->len)
        reason = "its successors are outside the region that it is in";
      else if (mlattr_program_get_block (program, block)->position == 0)
        reason = "it branches to the entry of its region";
      else if (!fits_successor (program, operation, block))
        reason = "its operands do not match the arguments of the block that it branches to";

      if (reason != NULL && (self->is_for_another_file || program->is_edited))
        return refuse (program, operation, reason, error);
    }
  return TRUE;
}

static gboolean
operands_match (const MlattrProgram *program, guint operation, MlattrType **types, gsize n_types)
{
  gboolean do_match = mlattr_program_get_operation (program, operation)->n_operands == n_types;

  for (guint i = 0; do_match && i < n_types; i++)
    do_match = has_type (program, mlattr_program_get_operand (program, operation, i), types[i]);
  return do_match;
}

static gboolean
check_terminator (const MlattrProgram *program, guint operation, GError **error)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);
  guint parent = mlattr_program_get_parent (program, operation);
  gsize n_results;

  if (data->next != MLATTR_NO_INDEX
      && (data->is_moved || mlattr_program_get_operation (program, data->next)->is_moved))
    return refuse (program, operation, "it must be the last operation of its block", error);
  if (parent == MLATTR_NO_INDEX
      || !mlattr_program_has_trait (program, operation, MLATTR_TRAIT_RETURN)
      || (!is_touched (data) && !mlattr_program_get_operation (program, parent)->is_changed))
    return TRUE;

  MlattrFunctionType *type = mlattr_program_get_function_type (program, parent);
  if (type == NULL)
    return TRUE;

  MlattrType **results = mlattr_function_type_get_results (type, &n_results);
  return operands_match (program, operation, results, n_results)
         || refuse (program, operation, "its operands do not match the results of its function",
                    error);
}

static gboolean
check_block (const MlattrProgram *program, guint block, GError **error)
{
  const MlattrBlockData *data = mlattr_program_get_block (program, block);
  guint parent = mlattr_program_get_block_parent (program, block);
  const MlattrOperationData *owner = mlattr_program_get_operation (program, parent);
  gsize n_inputs, position = 0;

  if (data->needs_terminator
      && (data->n_operations == 0 || !mlattr_program_is_terminator (program, data->last_operation)))
    return refuse (program, parent, "one of its blocks has lost its terminator", error);
  if (data->has_new_arguments && mlattr_program_is_named (program, parent, "builtin.module")
      && data->n_arguments > 0)
    return refuse (program, parent, "its body cannot have arguments", error);
  if (owner->is_changed && mlattr_program_is_named (program, parent, "builtin.module")
      && data->position > 0)
    return refuse (program, parent, "its body cannot have a second block", error);
  if (!owner->is_changed || data->position > 0)
    return TRUE;

  MlattrFunctionType *type = mlattr_program_get_function_type (program, parent);
  if (type == NULL)
    return TRUE;

  MlattrType **inputs = mlattr_function_type_get_inputs (type, &n_inputs);
  gboolean do_match = n_inputs == data->n_arguments;
  MLATTR_FOR_EACH_ARGUMENT (argument, program, block)
    do_match = do_match && has_type (program, argument, inputs[position++]);
  return do_match || refuse (program, parent, "its arguments do not match its type", error);
}

/* In the dialects that mlattr knows, regions and their arguments mirror operands and results, whose
 * number no edit changes. Only a function's type can follow its arguments. */
static gboolean
check_regions (const MlattrProgram *program, guint operation, GError **error)
{
  if (!mlattr_program_is_from_file (program, operation))
    return TRUE;

  MLATTR_FOR_EACH_REGION (region, program, operation)
    {
      guint entry = mlattr_program_get_region (program, region)->first_block;
      gboolean is_new = region >= program->file->n_regions;
      gboolean has_new_arguments =
          entry < program->file->n_blocks
          && mlattr_program_get_block (program, entry)->has_new_arguments
          && mlattr_program_find_attribute (program, operation, "function_type") == NULL;

      if ((is_new || has_new_arguments)
          && mlattr_table_classify_dialect_of (mlattr_program_get_name (program, operation))
                 != MLATTR_DIALECT_UNKNOWN)
        return refuse (program, operation,
                       "its regions and their arguments are fixed: create a new operation", error);
    }
  return TRUE;
}

static gboolean
check_operation (Verifier *self, guint operation, GError **error)
{
  const MlattrProgram *program = self->program;
  guint parent = mlattr_program_get_parent (program, operation);

  for (guint i = 0; i < mlattr_program_get_operation (program, operation)->n_operands; i++)
    if (!check_operand (self, operation, mlattr_program_get_operand (program, operation, i), error))
      return FALSE;
  if (!mlattr_program_verify_attributes (program, operation, error)
      || !check_regions (program, operation, error))
    return FALSE;
  if (mlattr_program_get_operation (program, operation)->is_moved
      && mlattr_program_is_named (program, operation, "func.func") && parent != MLATTR_NO_INDEX
      && mlattr_program_has_trait (program, parent, MLATTR_TRAIT_FUNCTION))
    return refuse (program, operation, "it cannot be inside another function", error);
  return !mlattr_program_is_terminator (program, operation)
         || (check_successors (self, operation, error)
             && check_terminator (program, operation, error));
}

static void
open_region (Verifier *self, const MlattrWalk *walk)
{
  const MlattrOperationData *owner = mlattr_program_get_operation (self->program, walk->operation);
  Frame frame = self->frames->len > 0 ? *get_frame (self, self->frames->len - 1) : (Frame){ 0 };

  frame.n_moved += owner->is_moved;
  if (owner->is_isolated)
    frame.first_visible = self->frames->len;
  self->depths[walk->region] = g_array_append_val (self->frames, frame)->len;
}

static gboolean
check_visit (Verifier *self, const MlattrWalk *walk, GError **error)
{
  const MlattrOperationData *operation =
      mlattr_program_get_operation (self->program, walk->operation);

  switch (walk->visit)
    {
    case MLATTR_VISIT_START:
    case MLATTR_VISIT_OPERATION:
      return check_operation (self, walk->operation, error);
    case MLATTR_VISIT_REGION:
      open_region (self, walk);
      break;
    case MLATTR_VISIT_BLOCK:
      get_frame (self, self->frames->len - 1)->block = walk->block;
      MLATTR_FOR_EACH_ARGUMENT (argument, self->program, walk->block)
        self->is_defined[argument] = TRUE;
      return check_block (self->program, walk->block, error);
    case MLATTR_VISIT_REGION_END:
      self->depths[walk->region] = 0;
      g_array_set_size (self->frames, self->frames->len - 1);
      break;
    case MLATTR_VISIT_OPERATION_END:
      for (guint i = 0; i < operation->n_results; i++)
        self->is_defined[operation->first_result + i] = TRUE;
      break;
    }
  return TRUE;
}

/* Symbols */

static gboolean
check_call (const MlattrProgram *program, guint call, guint function, GError **error)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, call);
  gsize n_inputs, n_results;

  if (!is_touched (data) && !mlattr_program_get_operation (program, function)->is_changed)
    return TRUE;

  MlattrFunctionType *type = mlattr_program_get_function_type (program, function);
  if (type == NULL)
    return TRUE;

  MlattrType **inputs = mlattr_function_type_get_inputs (type, &n_inputs);
  MlattrType **results = mlattr_function_type_get_results (type, &n_results);
  gboolean do_match =
      operands_match (program, call, inputs, n_inputs) && data->n_results == n_results;
  for (guint i = 0; do_match && i < n_results; i++)
    do_match = has_type (program, data->first_result + i, results[i]);
  return do_match
         || refuse (program, call, "it does not match the type of the function that it calls",
                    error);
}

static gboolean
refuse_symbol (const MlattrProgram *program,
               guint operation,
               const char *problem,
               const char *symbol,
               GError **error)
{
  g_autofree char *quoted = mlattr_quote (symbol, -1);
  g_autofree char *reason = g_strconcat (problem, " ", quoted, NULL);

  return refuse (program, operation, reason, error);
}

/* Maps each symbol to 1 + its operation, or to 0 if several tables have it. */
static gboolean
list_symbols (const MlattrProgram *program, guint root, GHashTable *symbols, GError **error)
{
  for (MlattrWalk walk = mlattr_walk_new (program, root); mlattr_walk_next (&walk);)
    {
      if (walk.visit != MLATTR_VISIT_BLOCK)
        continue;

      g_autoptr (GHashTable) siblings = NULL;
      MLATTR_FOR_EACH_OPERATION (operation, program, walk.block)
        {
          const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

          if (data->symbol == NULL)
            continue;
          if (siblings == NULL)
            siblings = g_hash_table_new (g_str_hash, g_str_equal);

          guint duplicate = GPOINTER_TO_UINT (g_hash_table_lookup (siblings, data->symbol)) - 1;
          if (duplicate != MLATTR_NO_INDEX
              && (is_touched (data)
                  || is_touched (mlattr_program_get_operation (program, duplicate)))
              && !mlattr_program_are_in_different_chunks (program, operation, duplicate)
              && mlattr_program_is_named (program, walk.operation, "builtin.module"))
            return refuse_symbol (program, operation, "its module has another symbol", data->symbol,
                                  error);

          g_hash_table_insert (siblings, (gpointer) data->symbol, GUINT_TO_POINTER (operation + 1));
          g_hash_table_insert (symbols, (gpointer) data->symbol,
                               g_hash_table_contains (symbols, data->symbol)
                                   ? NULL
                                   : GUINT_TO_POINTER (operation + 1));
        }
    }
  return TRUE;
}

static gboolean
check_symbols (const MlattrProgram *program, guint root, GError **error)
{
  g_autoptr (GHashTable) symbols = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) named = g_ptr_array_new_with_free_func (g_free);

  if (!list_symbols (program, root, symbols, error))
    return FALSE;

  for (MlattrWalk walk = mlattr_walk_new (program, root); mlattr_walk_next_operation (&walk);)
    {
      const MlattrOperationData *data = mlattr_program_get_operation (program, walk.operation);
      gboolean is_call = mlattr_program_has_trait (program, walk.operation, MLATTR_TRAIT_CALL);

      if (!program->has_lost_symbol && !(is_call && is_touched (data)))
        continue;

      g_ptr_array_set_size (named, 0);
      mlattr_program_list_symbol_uses (program, walk.operation, named);
      for (guint i = 0; i < named->len; i++)
        {
          gpointer found;

          if (g_hash_table_lookup_extended (symbols, named->pdata[i], NULL, &found))
            {
              if (is_call && found != NULL
                  && !check_call (program, walk.operation, GPOINTER_TO_UINT (found) - 1, error))
                return FALSE;
            }
          else if ((is_call && is_touched (data))
                   || g_hash_table_contains (program->file->symbols, named->pdata[i]))
            return refuse_symbol (program, walk.operation, "no operation defines its symbol",
                                  named->pdata[i], error);
        }
    }
  return TRUE;
}

gboolean
mlattr_program_check_file (const MlattrProgram *self, GError **error)
{
  if (self->file->error != NULL)
    return mlattr_pass_error (g_error_copy (self->file->error), error);
  return self->file->klass->check_valid == NULL || self->file->klass->check_valid (self, error);
}

gboolean
mlattr_program_verify (const MlattrProgram *self,
                       guint root,
                       gboolean is_for_another_file,
                       GError **error)
{
  g_auto (Verifier) verifier = {
    .program = self,
    .is_for_another_file = is_for_another_file,
    .frames = g_array_new (FALSE, FALSE, sizeof (Frame)),
    .depths = g_new0 (guint, self->regions->len),
    .is_defined = g_malloc0 (self->values->len),
    .avoided = MLATTR_NO_INDEX,
    .reached = g_hash_table_new (NULL, NULL),
  };

  if (!self->is_edited && !is_for_another_file)
    return TRUE;
  if (is_for_another_file && root == self->root && !mlattr_program_check_file (self, error))
    return FALSE;

  for (MlattrWalk walk = mlattr_walk_new (self, root); mlattr_walk_next (&walk);)
    if (!check_visit (&verifier, &walk, error))
      return FALSE;

  /* Only a whole model has all the symbols that it names. */
  return !self->is_edited || root != self->root || check_symbols (self, root, error);
}

/* Portability */

gboolean
mlattr_program_check_root_portable (const MlattrProgram *self, guint operation, GError **error)
{
  switch (mlattr_program_get_operation (self, operation)->root_portability)
    {
    case MLATTR_ROOT_HAS_CHUNKS:
      return mlattr_fail (error, UNSUPPORTED,
                          "its file has several chunks, which would become one module; split it at "
                          "the '// -----' lines");
    case MLATTR_ROOT_HAS_FOREIGN_RESOURCES:
      return mlattr_fail (error, UNSUPPORTED,
                          "its file holds resources of a dialect or tool other than builtin");
    case MLATTR_ROOT_IS_PORTABLE:
      break;
    }
  return TRUE;
}

gboolean
mlattr_program_check_portable (const MlattrProgram *self, guint operation, GError **error)
{
  if (!mlattr_program_check_root_portable (self, operation, error))
    return FALSE;
  if (!mlattr_program_is_from_file (self, operation))
    return TRUE;

  const MlattrProgramFileClass *klass = self->file->klass;
  return klass->check_readable (self, operation, error)
         && (klass->check_portable == NULL || klass->check_portable (self, operation, error));
}

gboolean
mlattr_program_refuse_to_write (const MlattrProgram *self, guint operation, GError **error)
{
  g_prefix_error (error, "cannot be written faithfully: ");
  return mlattr_program_prefix_error (self, operation, error);
}

gpointer
mlattr_check_not_encoded (gpointer value, GError **error)
{
  if (value != NULL && mlattr_fields (value)->is_encoded)
    return mlattr_fail_null (error, UNSUPPORTED, MLATTR_ENCODED_VALUES);
  return value;
}
