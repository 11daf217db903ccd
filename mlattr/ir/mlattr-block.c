/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-handle-private.h>

#include <mlattr/ir/mlattr-program-edit-private.h>

/**
 * SECTION:mlattr-block
 * @title: Regions, blocks and values
 * @short_description: What an operation contains
 *
 * A region belongs to an operation and holds blocks. A block holds operations, and may take
 * arguments. An SSA value is a block's argument or an operation's result.
 */

/**
 * mlattr_region_add_block:
 * @self: a #MlattrRegion
 * @error: return location for a #GError
 *
 * Adds an empty block. The first is the region's entry.
 *
 * Returns: (transfer none): the block, or %NULL if the region is frozen
 */
MlattrBlock *
mlattr_region_add_block (MlattrRegion *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_REGION (self), NULL);

  MlattrHandle *handle = mlattr_handle_resolve (self);
  MlattrProgram *program = handle->program;
  guint operation = mlattr_program_get_region (program, handle->id)->operation;

  if (!mlattr_handle_check_editable (self, error)
      || (operation != MLATTR_NO_INDEX && !mlattr_program_begin_change (program, operation, error)))
    return NULL;

  guint block = mlattr_program_add_block (program);
  mlattr_program_link_block (program, handle->id, block);

  /* A new block in a function of a file must get a terminator. One that a script is building need
   * not, since the script may print it unfinished. */
  mlattr_program_get_block (program, block)->needs_terminator =
      operation != MLATTR_NO_INDEX && mlattr_program_is_from_file (program, operation)
      && mlattr_program_has_trait (program, operation, MLATTR_TRAIT_FUNCTION);
  return mlattr_program_get_handle (program, MLATTR_PART_BLOCK, block);
}

/**
 * mlattr_region_get_blocks:
 * @self: a #MlattrRegion
 * @n_blocks: (out): the length of the result
 *
 * Gets the blocks.
 *
 * Returns: (array length=n_blocks) (transfer none): the blocks
 */
MlattrBlock **
mlattr_region_get_blocks (MlattrRegion *self, gsize *n_blocks)
{
  g_return_val_if_fail (MLATTR_IS_REGION (self), NULL);

  return mlattr_handle_get_list (self, MLATTR_LIST_BLOCKS, n_blocks);
}

/**
 * mlattr_region_get_n_blocks:
 * @self: a #MlattrRegion
 *
 * Counts the blocks, which in a binding is quicker than getting them.
 *
 * Returns: the count
 *
 * Since: 0.3
 */
guint
mlattr_region_get_n_blocks (MlattrRegion *self)
{
  g_return_val_if_fail (MLATTR_IS_REGION (self), 0);

  gsize n_blocks;

  mlattr_region_get_blocks (self, &n_blocks);
  return n_blocks;
}

/**
 * mlattr_region_get_operation:
 * @self: a #MlattrRegion
 *
 * Gets the operation that the region belongs to.
 *
 * Returns: (transfer none) (nullable): the operation, if there is one
 */
MlattrOperation *
mlattr_region_get_operation (MlattrRegion *self)
{
  g_return_val_if_fail (MLATTR_IS_REGION (self), NULL);

  MlattrHandle *handle = mlattr_handle_resolve (self);

  return mlattr_program_get_handle (
      handle->program, MLATTR_PART_OPERATION,
      mlattr_program_get_region (handle->program, handle->id)->operation);
}

/**
 * mlattr_block_add_argument:
 * @self: a #MlattrBlock
 * @type: its type
 * @location: (nullable): where it came from
 * @error: return location for a #GError
 *
 * Adds an argument at the end. If the block is the entry of a function whose type matched it, that
 * type and the attributes of the arguments follow.
 *
 * Returns: (transfer none): the argument, or %NULL if the block is frozen or is in custom
 *   syntax that mlattr does not know
 */
MlattrSsaValue *
mlattr_block_add_argument (MlattrBlock *self,
                           MlattrType *type,
                           MlattrLocation *location,
                           GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BLOCK (self), NULL);
  g_return_val_if_fail (MLATTR_IS_TYPE (type), NULL);

  MlattrHandle *handle = mlattr_handle_resolve (self);
  MlattrNewArgument argument = { .type = type, .location = location };

  if (!mlattr_handle_check_editable (self, error)
      || !mlattr_program_change_arguments (handle->program, handle->id, NULL, &argument, 1, error))
    return NULL;
  return mlattr_program_get_handle (handle->program, MLATTR_PART_VALUE,
                                    handle->program->values->len - 1);
}

/**
 * mlattr_block_append:
 * @self: a #MlattrBlock
 * @operation: an operation that is in no block yet
 * @error: return location for a #GError
 *
 * Adds an operation at the end.
 *
 * Returns: whether it was added; %FALSE if either is frozen, or if the operation has a place
 *   already or contains the block
 */
gboolean
mlattr_block_append (MlattrBlock *self, MlattrOperation *operation, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BLOCK (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_OPERATION (operation), FALSE);

  MlattrHandle *handle = mlattr_handle_resolve (self);
  MlattrHandle *added = mlattr_handle_resolve (operation);

  if (!mlattr_handle_join (self, operation, error))
    return FALSE;
  if (mlattr_program_get_operation (added->program, added->id)->block != MLATTR_NO_INDEX)
    return mlattr_fail (error, INVALID, "the operation is in a block already");
  return mlattr_program_move (handle->program, added->id, handle->id, MLATTR_NO_INDEX, error);
}

/**
 * mlattr_block_get_arguments:
 * @self: a #MlattrBlock
 * @n_arguments: (out): the length of the result
 *
 * Gets the arguments.
 *
 * Returns: (array length=n_arguments) (transfer none): the arguments
 */
MlattrSsaValue **
mlattr_block_get_arguments (MlattrBlock *self, gsize *n_arguments)
{
  g_return_val_if_fail (MLATTR_IS_BLOCK (self), NULL);

  return mlattr_handle_get_list (self, MLATTR_LIST_ARGUMENTS, n_arguments);
}

/**
 * mlattr_block_get_operations:
 * @self: a #MlattrBlock
 * @n_operations: (out): the length of the result
 *
 * Gets the operations.
 *
 * Returns: (array length=n_operations) (transfer none): the operations
 */
MlattrOperation **
mlattr_block_get_operations (MlattrBlock *self, gsize *n_operations)
{
  g_return_val_if_fail (MLATTR_IS_BLOCK (self), NULL);

  return mlattr_handle_get_list (self, MLATTR_LIST_OPERATIONS, n_operations);
}

/**
 * mlattr_block_get_region:
 * @self: a #MlattrBlock
 *
 * Gets the region that the block is in.
 *
 * Returns: (transfer none) (nullable): the region, if there is one
 */
MlattrRegion *
mlattr_block_get_region (MlattrBlock *self)
{
  g_return_val_if_fail (MLATTR_IS_BLOCK (self), NULL);

  MlattrHandle *handle = mlattr_handle_resolve (self);
  guint region = mlattr_program_get_block (handle->program, handle->id)->region;

  return mlattr_program_get_handle (handle->program, MLATTR_PART_REGION, region);
}

/**
 * mlattr_block_get_n_edits:
 * @self: a #MlattrBlock
 *
 * Gets a number that changes whenever the block's arguments or operations do, so that a caller knows
 * when its copy of either list is out of date.
 *
 * Returns: the number
 *
 * Since: 0.3
 */
guint
mlattr_block_get_n_edits (MlattrBlock *self)
{
  g_return_val_if_fail (MLATTR_IS_BLOCK (self), 0);

  MlattrHandle *handle = mlattr_handle_resolve (self);

  return mlattr_program_get_block (handle->program, handle->id)->n_edits;
}

/**
 * mlattr_ssa_value_read_type:
 * @self: a #MlattrSsaValue
 * @error: return location for a #GError
 *
 * Gets the type, or says why it is not known. Custom syntax that mlattr does not know may leave it
 * unsettled.
 *
 * Returns: (transfer none): the type
 *
 * Since: 0.3
 */
MlattrType *
mlattr_ssa_value_read_type (MlattrSsaValue *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (self), NULL);

  MlattrHandle *handle = mlattr_handle_resolve (self);

  if (!mlattr_handle_check_not_erased (self, error))
    return NULL;
  return mlattr_program_read_type (handle->program, handle->id, error);
}

/**
 * mlattr_ssa_value_get_value_type:
 * @self: a #MlattrSsaValue
 *
 * Gets the type.
 *
 * Returns: (transfer none) (nullable): the type, or %NULL where mlattr_ssa_value_read_type() fails
 */
MlattrType *
mlattr_ssa_value_get_value_type (MlattrSsaValue *self)
{
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (self), NULL);

  return mlattr_ssa_value_read_type (self, NULL);
}

/**
 * mlattr_ssa_value_get_location:
 * @self: a #MlattrSsaValue
 *
 * Gets the location of an argument, or that of a result's operation.
 *
 * Returns: (transfer none): the location, which may be `unknown`
 */
MlattrLocation *
mlattr_ssa_value_get_location (MlattrSsaValue *self)
{
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (self), NULL);

  MlattrHandle *handle = mlattr_handle_resolve (self);
  const MlattrValueData *value = mlattr_program_get_value (handle->program, handle->id);

  if (value->operation == MLATTR_NO_INDEX)
    return mlattr_program_read_location (handle->program, value->location);
  return mlattr_program_read_location (
      handle->program, mlattr_program_get_operation (handle->program, value->operation)->location);
}

/**
 * mlattr_ssa_value_get_operation:
 * @self: a #MlattrSsaValue
 *
 * Gets the operation that defines the value.
 *
 * Returns: (transfer none) (nullable): the operation, if the value is a result
 */
MlattrOperation *
mlattr_ssa_value_get_operation (MlattrSsaValue *self)
{
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (self), NULL);

  MlattrHandle *handle = mlattr_handle_resolve (self);
  const MlattrValueData *value = mlattr_program_get_value (handle->program, handle->id);

  return mlattr_program_get_handle (handle->program, MLATTR_PART_OPERATION, value->operation);
}

/**
 * mlattr_ssa_value_get_block:
 * @self: a #MlattrSsaValue
 *
 * Gets the block that takes the value as an argument, or that its operation is in.
 *
 * Returns: (transfer none) (nullable): the block, if there is one
 */
MlattrBlock *
mlattr_ssa_value_get_block (MlattrSsaValue *self)
{
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (self), NULL);

  MlattrHandle *handle = mlattr_handle_resolve (self);
  guint block = mlattr_program_get_defining_block (handle->program, handle->id);

  return mlattr_program_get_handle (handle->program, MLATTR_PART_BLOCK, block);
}

G_DEFINE_BOXED_TYPE (MlattrOpOperand,
                     mlattr_op_operand,
                     mlattr_op_operand_copy,
                     mlattr_op_operand_free)

/**
 * mlattr_op_operand_copy:
 * @self: a #MlattrOpOperand
 *
 * Copies a use.
 *
 * Returns: (transfer full): the copy
 *
 * Since: 0.3
 */
MlattrOpOperand *
mlattr_op_operand_copy (const MlattrOpOperand *self)
{
  g_return_val_if_fail (self != NULL, NULL);

  MlattrOpOperand *copy = g_memdup2 (self, sizeof *self);
  if (copy->owner != NULL)
    g_object_ref (copy->owner);
  return copy;
}

/**
 * mlattr_op_operand_free:
 * @self: (transfer full): a #MlattrOpOperand
 *
 * Frees a use.
 *
 * Since: 0.3
 */
void
mlattr_op_operand_free (MlattrOpOperand *self)
{
  g_return_if_fail (self != NULL);

  g_clear_object (&self->owner);
  g_free (self);
}

static int
compare_uses (gconstpointer a, gconstpointer b)
{
  const MlattrOpOperand *x = *(const MlattrOpOperand *const *) a,
                        *y = *(const MlattrOpOperand *const *) b;
  guint first = mlattr_handle_resolve (x->owner)->id, second = mlattr_handle_resolve (y->owner)->id;

  if (first != second)
    return first < second ? -1 : 1;
  return x->operand_number < y->operand_number ? -1 : 1;
}

/**
 * mlattr_ssa_value_get_uses:
 * @self: a #MlattrSsaValue
 *
 * Lists the operands that are this value. Those of the file's operations come first, in its order.
 *
 * Returns: (element-type MlattrOpOperand) (transfer container): the uses
 *
 * Since: 0.3
 */
GPtrArray *
mlattr_ssa_value_get_uses (MlattrSsaValue *self)
{
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (self), NULL);

  MlattrHandle *handle = mlattr_handle_resolve (self);
  MlattrProgram *program = handle->program;
  GPtrArray *uses = g_ptr_array_new_with_free_func ((GDestroyNotify) mlattr_op_operand_free);

  MLATTR_FOR_EACH_USE (use, program, handle->id)
    {
      guint user = mlattr_program_get_use (program, use)->operation;
      MlattrOpOperand operand = {
        .owner = mlattr_program_get_handle (program, MLATTR_PART_OPERATION, user),
        .operand_number = use - mlattr_program_get_operation (program, user)->first_operand,
      };

      g_ptr_array_add (uses, mlattr_op_operand_copy (&operand));
    }
  g_ptr_array_sort (uses, compare_uses);
  return uses;
}
