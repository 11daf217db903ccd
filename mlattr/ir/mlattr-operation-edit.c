/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-operation-edit.h>

#include <mlattr/ir/mlattr-handle-private.h>
#include <mlattr/ir/mlattr-program-edit-private.h>

/**
 * SECTION:mlattr-operation-edit
 * @title: Editing operations
 * @short_description: Change a copy of a model's program
 *
 * Clone the root of a document, edit the clone, and save it with mlattr_operation_save(). The file
 * keeps its format, and every byte that no edit touched. What only an erased operation used is left
 * out.
 *
 * An edit that fails changes nothing. Between edits the program may be invalid; a save refuses one in
 * which a use comes before its definition, a block has lost its terminator, or a symbol is gone that
 * is still named. mlattr does not know the rules of each dialect.
 *
 * |[<!-- language="C" -->
 * g_autoptr (MlattrOperation) module = mlattr_operation_parse (
 *     "func.func @f(%x: f32) -> f32 {"
 *     "  %y = \"x.identity\"(%x) : (f32) -> f32"
 *     "  return %y : f32"
 *     "}", error);
 * if (module == NULL)
 *   return FALSE;
 *
 * g_autoptr (GPtrArray) all = mlattr_operation_walk (module);
 * MlattrOperation *identity = all->pdata[2];
 * gsize count;
 * MlattrSsaValue *operand = mlattr_operation_get_operands (identity, &count)[0];
 * MlattrSsaValue *result = mlattr_operation_get_results (identity, &count)[0];
 *
 * if (!mlattr_ssa_value_replace_all_uses_with (result, operand, error)
 *     || !mlattr_operation_erase (identity, error))
 *   return FALSE;
 * ]|
 */

static const MlattrOperationData *
get_data (MlattrHandle *operation)
{
  return mlattr_program_get_operation (operation->program, operation->id);
}

static gboolean
move_beside (MlattrOperation *self, MlattrOperation *other, gboolean is_after, GError **error)
{
  MlattrHandle *moved = mlattr_handle_resolve (self), *anchor = mlattr_handle_resolve (other);

  if (!mlattr_handle_join (self, other, error))
    return FALSE;
  if (get_data (anchor)->block == MLATTR_NO_INDEX)
    return mlattr_fail (error, INVALID, "the other operation is in no block");
  return mlattr_program_move (moved->program, moved->id, get_data (anchor)->block,
                              is_after ? get_data (anchor)->next : anchor->id, error);
}

/**
 * mlattr_operation_clone:
 * @self: a #MlattrOperation
 * @error: return location for a #GError
 *
 * Copies the root of a document, or another outermost operation, with all in it. The copy can be
 * edited. No tensor data is copied.
 *
 * Returns: (transfer full): the copy, or %NULL for an operation inside another
 *
 * Since: 0.3
 */
MlattrOperation *
mlattr_operation_clone (MlattrOperation *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  MlattrHandle *handle = mlattr_handle_resolve (self);
  MlattrProgram *program = handle->program;

  if (!mlattr_handle_check_not_erased (self, error))
    return NULL;
  if (get_data (handle)->block != MLATTR_NO_INDEX
      || (program->file != NULL && handle->id != program->root))
    return mlattr_fail_null (error, UNSUPPORTED,
                             "only a root can be cloned; create an operation anew to repeat it");

  g_autoptr (MlattrProgram) copy = mlattr_program_copy (program);
  return g_object_ref (mlattr_program_get_handle (copy, MLATTR_PART_OPERATION, handle->id));
}

/**
 * mlattr_operation_erase:
 * @self: a #MlattrOperation
 * @error: return location for a #GError
 *
 * Erases the operation and all in it. Their handles stay safe to hold, and edits of them fail.
 *
 * Returns: whether it was erased; %FALSE while one of its results has a use
 *
 * Since: 0.3
 */
gboolean
mlattr_operation_erase (MlattrOperation *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);

  MlattrHandle *handle = mlattr_handle_resolve (self);

  return mlattr_handle_check_editable (self, error)
         && mlattr_program_erase (handle->program, handle->id, error);
}

/**
 * mlattr_operation_move_before:
 * @self: a #MlattrOperation
 * @other: an operation that is in a block
 * @error: return location for a #GError
 *
 * Puts the operation right before @other. It may be in no block yet.
 *
 * Returns: whether it was moved
 *
 * Since: 0.3
 */
gboolean
mlattr_operation_move_before (MlattrOperation *self, MlattrOperation *other, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_OPERATION (other), FALSE);

  return move_beside (self, other, FALSE, error);
}

/**
 * mlattr_operation_move_after:
 * @self: a #MlattrOperation
 * @other: an operation that is in a block
 * @error: return location for a #GError
 *
 * Puts the operation right after @other. It may be in no block yet.
 *
 * Returns: whether it was moved
 *
 * Since: 0.3
 */
gboolean
mlattr_operation_move_after (MlattrOperation *self, MlattrOperation *other, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_OPERATION (other), FALSE);

  return move_beside (self, other, TRUE, error);
}

/**
 * mlattr_operation_set_operand:
 * @self: a #MlattrOperation
 * @index: which operand, from 0
 * @value: a value of the type that the operand has
 * @error: return location for a #GError
 *
 * Gives the operation another value as one of its operands.
 *
 * Returns: whether it was set
 *
 * Since: 0.3
 */
gboolean
mlattr_operation_set_operand (MlattrOperation *self,
                              guint64 index,
                              MlattrSsaValue *value,
                              GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (value), FALSE);

  MlattrHandle *handle = mlattr_handle_resolve (self);

  return mlattr_handle_join (self, value, error)
         && mlattr_check_index (index, get_data (handle)->n_operands, "operands", error)
         && mlattr_program_set_use (handle->program, get_data (handle)->first_operand + index,
                                    mlattr_handle_resolve (value)->id, error);
}

/**
 * mlattr_operation_set_attribute:
 * @self: a #MlattrOperation
 * @name: its name
 * @value: its value
 * @error: return location for a #GError
 *
 * Adds or replaces an attribute, among the properties if it is one.
 *
 * Returns: whether it was set; %FALSE if the attributes cannot all be read
 *
 * Since: 0.3
 */
gboolean
mlattr_operation_set_attribute (MlattrOperation *self,
                                const char *name,
                                MlattrAttribute *value,
                                GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);
  g_return_val_if_fail (MLATTR_IS_ATTRIBUTE (value), FALSE);

  MlattrHandle *handle = mlattr_handle_resolve (self);

  return mlattr_handle_check_editable (self, error)
         && mlattr_program_set_attribute (handle->program, handle->id, name, value, error);
}

/**
 * mlattr_operation_remove_attribute:
 * @self: a #MlattrOperation
 * @name: its name
 * @error: return location for a #GError
 *
 * Removes an attribute, among the properties too.
 *
 * Returns: whether it was removed; %FALSE if the operation has none of that name
 *
 * Since: 0.3
 */
gboolean
mlattr_operation_remove_attribute (MlattrOperation *self, const char *name, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);

  MlattrHandle *handle = mlattr_handle_resolve (self);

  return mlattr_handle_check_editable (self, error)
         && mlattr_program_set_attribute (handle->program, handle->id, name, NULL, error);
}

/**
 * mlattr_operation_allow_leftovers:
 * @self: a #MlattrOperation
 * @error: return location for a #GError
 *
 * Lets a save keep a tensor, or a name in a location, that only erased operations are known to have
 * used. Without this, a save of bytecode fails if an opaque operation that stays may refer to one.
 *
 * Returns: whether it is allowed now; %FALSE if the operation is frozen
 *
 * Since: 0.3
 */
gboolean
mlattr_operation_allow_leftovers (MlattrOperation *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);

  MlattrHandle *handle = mlattr_handle_resolve (self);

  if (!mlattr_handle_check_editable (self, error))
    return FALSE;

  handle->program->allows_leftovers = TRUE;
  return TRUE;
}

/**
 * mlattr_block_erase_argument:
 * @self: a #MlattrBlock
 * @index: which argument, from 0
 * @error: return location for a #GError
 *
 * Erases an argument. A function's type and the attributes of its arguments follow.
 *
 * Returns: whether it was erased; %FALSE while it has a use
 *
 * Since: 0.3
 */
gboolean
mlattr_block_erase_argument (MlattrBlock *self, guint64 index, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BLOCK (self), FALSE);

  MlattrHandle *handle = mlattr_handle_resolve (self);
  guint n_arguments = mlattr_program_get_block (handle->program, handle->id)->n_arguments;

  if (!mlattr_handle_check_editable (self, error)
      || !mlattr_check_index (index, n_arguments, "arguments", error))
    return FALSE;

  g_autofree guint8 *is_erased = g_malloc0 (n_arguments);
  is_erased[index] = TRUE;
  return mlattr_program_change_arguments (handle->program, handle->id, is_erased, NULL, 0, error);
}

/**
 * mlattr_ssa_value_replace_all_uses_with:
 * @self: a #MlattrSsaValue
 * @value: a value of the same type
 * @error: return location for a #GError
 *
 * Makes every operation that uses this value use @value.
 *
 * Returns: whether they were replaced
 *
 * Since: 0.3
 */
gboolean
mlattr_ssa_value_replace_all_uses_with (MlattrSsaValue *self, MlattrSsaValue *value, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (value), FALSE);

  MlattrHandle *handle = mlattr_handle_resolve (self);

  return mlattr_handle_join (self, value, error)
         && mlattr_program_replace_uses (handle->program, handle->id,
                                         mlattr_handle_resolve (value)->id, MLATTR_NO_INDEX, error);
}

/**
 * mlattr_ssa_value_replace_all_uses_except:
 * @self: a #MlattrSsaValue
 * @value: a value of the same type
 * @exception: an operation whose uses stay, usually the one that defines @value
 * @error: return location for a #GError
 *
 * Makes every other operation that uses this value use @value.
 *
 * Returns: whether they were replaced
 *
 * Since: 0.3
 */
gboolean
mlattr_ssa_value_replace_all_uses_except (MlattrSsaValue *self,
                                          MlattrSsaValue *value,
                                          MlattrOperation *exception,
                                          GError **error)
{
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (value), FALSE);
  g_return_val_if_fail (MLATTR_IS_OPERATION (exception), FALSE);

  MlattrHandle *handle = mlattr_handle_resolve (self);

  return mlattr_handle_join (self, value, error) && mlattr_handle_join (self, exception, error)
         && mlattr_program_replace_uses (handle->program, handle->id,
                                         mlattr_handle_resolve (value)->id,
                                         mlattr_handle_resolve (exception)->id, error);
}

/**
 * mlattr_operation_is_erased:
 * @self: a #MlattrOperation
 *
 * Tells whether the operation was erased, by itself or with an operation around it.
 *
 * Returns: whether it was erased
 *
 * Since: 0.3
 */
gboolean
mlattr_operation_is_erased (MlattrOperation *self)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);

  return mlattr_handle_is_erased (self);
}

/**
 * mlattr_region_is_erased:
 * @self: a #MlattrRegion
 *
 * Tells whether the region was erased with an operation around it.
 *
 * Returns: whether it was erased
 *
 * Since: 0.3
 */
gboolean
mlattr_region_is_erased (MlattrRegion *self)
{
  g_return_val_if_fail (MLATTR_IS_REGION (self), FALSE);

  return mlattr_handle_is_erased (self);
}

/**
 * mlattr_block_is_erased:
 * @self: a #MlattrBlock
 *
 * Tells whether the block was erased with an operation around it.
 *
 * Returns: whether it was erased
 *
 * Since: 0.3
 */
gboolean
mlattr_block_is_erased (MlattrBlock *self)
{
  g_return_val_if_fail (MLATTR_IS_BLOCK (self), FALSE);

  return mlattr_handle_is_erased (self);
}

/**
 * mlattr_ssa_value_is_erased:
 * @self: a #MlattrSsaValue
 *
 * Tells whether the value was erased, by itself or with an operation around it.
 *
 * Returns: whether it was erased
 *
 * Since: 0.3
 */
gboolean
mlattr_ssa_value_is_erased (MlattrSsaValue *self)
{
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (self), FALSE);

  return mlattr_handle_is_erased (self);
}
