/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-handle-private.h>

#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/ir/mlattr-verify-private.h>

/**
 * SECTION:mlattr-operation
 * @title: MlattrOperation
 * @short_description: A node in a program
 *
 * An operation of any dialect has a name, a location, attributes, operands, results, successors and
 * regions. A region is a list of blocks, and a block is a list of operations.
 *
 * Operations, regions, blocks and values are handles on one program. There is one handle for each, and
 * a reference to any of them keeps the whole program alive.
 *
 * The program of mlattr_document_get_root() is frozen, and any thread may read it. Any other can be
 * [edited][mlattr-Editing-operations], and belongs to one thread.
 *
 * |[<!-- language="C" -->
 * g_autoptr (MlattrOperation) module = mlattr_operation_parse ("func.func private @f()", error);
 * if (module == NULL)
 *   return FALSE;
 *
 * g_autoptr (GPtrArray) all = mlattr_operation_walk (module);
 * for (guint i = 0; i < all->len; i++)
 *   g_print ("%s\n", mlattr_operation_get_name (all->pdata[i]));
 * // prints builtin.module
 * // prints func.func
 * ]|
 */

static const MlattrOperationData *
get_data (MlattrOperation *self)
{
  MlattrHandle *handle = mlattr_handle_resolve (self);

  return mlattr_program_get_operation (handle->program, handle->id);
}

static MlattrProgram *
get_program (MlattrOperation *self)
{
  return mlattr_handle_resolve (self)->program;
}

static guint
get_id (gpointer self)
{
  return mlattr_handle_resolve (self)->id;
}

/**
 * mlattr_operation_new:
 * @name: the full name, such as `arith.addf`
 * @operands: (array length=n_operands) (nullable): the values that it uses
 * @n_operands: the length of @operands
 * @result_types: (array length=n_results) (nullable): the type of each result
 * @n_results: the length of @result_types
 * @attributes: (nullable): its attributes, inherent ones too
 * @location: (nullable): where it came from
 * @error: return location for a #GError
 *
 * Creates an operation that is in no block yet. Place it with mlattr_block_append() or
 * mlattr_operation_move_before(). mlattr does not know the rules of dialects, so it does not check
 * that this one is valid.
 *
 * Returns: (transfer full): the operation, or %NULL if @name is empty or an operand is frozen
 */
MlattrOperation *
mlattr_operation_new (const char *name,
                      MlattrSsaValue **operands,
                      gsize n_operands,
                      MlattrType **result_types,
                      gsize n_results,
                      MlattrDictionaryAttr *attributes,
                      MlattrLocation *location,
                      GError **error)
{
  g_return_val_if_fail (name != NULL, NULL);

  g_autoptr (MlattrStringAttr) name_attr = mlattr_string_attr_new (name);

  if (!mlattr_check_instances (operands, n_operands, MLATTR_TYPE_SSA_VALUE, error)
      || !mlattr_check_instances (result_types, n_results, MLATTR_TYPE_TYPE, error)
      || !mlattr_check_operation_name (name_attr, error))
    return NULL;
  for (gsize i = 0; i < n_operands; i++)
    if (!mlattr_handle_join (operands[0], operands[i], error))
      return NULL;

  g_autoptr (MlattrProgram) program =
      n_operands > 0 ? g_object_ref (mlattr_handle_resolve (operands[0])->program)
                     : mlattr_program_new ();
  g_autofree guint *values = g_new (guint, n_operands);
  for (gsize i = 0; i < n_operands; i++)
    values[i] = get_id (operands[i]);

  guint id = mlattr_program_create_operation (program, name, values, n_operands, result_types,
                                              n_results, attributes, location);
  return g_object_ref (mlattr_program_get_handle (program, MLATTR_PART_OPERATION, id));
}

/**
 * mlattr_operation_set_properties:
 * @self: a #MlattrOperation
 * @properties: (nullable): usually a dictionary of the inherent attributes
 * @error: return location for a #GError
 *
 * Sets what the generic form shows in `<…>`.
 *
 * Returns: whether they were set; %FALSE if the operation is frozen or opaque
 */
gboolean
mlattr_operation_set_properties (MlattrOperation *self, MlattrAttribute *properties, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);

  MlattrAttribute *old;
  MlattrDictionaryAttr *attributes;

  if (!mlattr_handle_check_editable (self, error)
      || !mlattr_program_check_readable (get_program (self), get_id (self), error)
      || !mlattr_program_read_attributes (get_program (self), get_id (self), &old, &attributes,
                                          error))
    return FALSE;

  mlattr_program_set_attributes (get_program (self), get_id (self), properties, attributes);
  return TRUE;
}

/**
 * mlattr_operation_add_successor:
 * @self: a #MlattrOperation
 * @successor: a block of the region that the operation is in
 * @error: return location for a #GError
 *
 * Adds a block that control may pass to. The operation need not be in a block yet.
 *
 * Returns: whether it was added
 */
gboolean
mlattr_operation_add_successor (MlattrOperation *self, MlattrBlock *successor, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_BLOCK (successor), FALSE);

  if (!mlattr_handle_join (self, successor, error))
    return FALSE;

  MlattrProgram *program = get_program (self);
  guint block = get_data (self)->block;
  guint region = mlattr_program_get_block (program, get_id (successor))->region;
  if (region == MLATTR_NO_INDEX
      || (block != MLATTR_NO_INDEX && mlattr_program_get_block (program, block)->region != region))
    return mlattr_fail (error, INVALID,
                        "a successor must be a block of the region that the operation is in");
  if (!mlattr_program_begin_change (program, get_id (self), error))
    return FALSE;

  mlattr_program_add_successor (program, get_id (self), get_id (successor));
  return TRUE;
}

/**
 * mlattr_operation_add_region:
 * @self: a #MlattrOperation
 * @error: return location for a #GError
 *
 * Adds an empty region.
 *
 * Returns: (transfer none): the region, or %NULL if the operation is frozen
 */
MlattrRegion *
mlattr_operation_add_region (MlattrOperation *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  MlattrProgram *program = get_program (self);

  if (!mlattr_handle_check_editable (self, error)
      || !mlattr_program_begin_change (program, get_id (self), error))
    return NULL;
  return mlattr_program_get_handle (program, MLATTR_PART_REGION,
                                    mlattr_program_add_region (program, get_id (self)));
}

/**
 * mlattr_operation_get_name:
 * @self: a #MlattrOperation
 *
 * Gets the full name, such as `arith.constant`.
 *
 * Returns: the name
 */
const char *
mlattr_operation_get_name (MlattrOperation *self)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return mlattr_program_get_name (get_program (self), get_id (self));
}

/**
 * mlattr_operation_get_operator:
 * @self: a #MlattrOperation
 *
 * Gives the name that says what the operation computes: `onnx.MatMul` for
 * `torch.operator "onnx.MatMul"`, and for any other the same as mlattr_operation_get_name().
 *
 * Returns: (transfer none): the name
 *
 * Since: 0.3
 */
const char *
mlattr_operation_get_operator (MlattrOperation *self)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return mlattr_program_get_operator (get_program (self), get_id (self));
}

/**
 * mlattr_operation_get_location:
 * @self: a #MlattrOperation
 *
 * Gets the location.
 *
 * Returns: (transfer none): the location, which may be `unknown`
 */
MlattrLocation *
mlattr_operation_get_location (MlattrOperation *self)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return mlattr_program_read_location (get_program (self), get_data (self)->location);
}

/**
 * mlattr_operation_get_attributes:
 * @self: a #MlattrOperation
 * @error: return location for a #GError
 *
 * Gets all attributes: the properties, if they are a dictionary, and the others.
 *
 * Returns: (transfer full): the attributes; or %NULL if a name is among both, or if they cannot
 *   all be read, as in custom syntax that mlattr does not know or properties that it has no layout for
 */
MlattrDictionaryAttr *
mlattr_operation_get_attributes (MlattrOperation *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  if (!mlattr_handle_check_not_erased (self, error))
    return NULL;
  return mlattr_program_dup_attributes (get_program (self), get_id (self), error);
}

/**
 * mlattr_operation_get_attribute:
 * @self: a #MlattrOperation
 * @name: its name
 *
 * Finds an attribute, among the properties too.
 *
 * Returns: (transfer none) (nullable): the attribute, if there is one that can be read
 */
MlattrAttribute *
mlattr_operation_get_attribute (MlattrOperation *self, const char *name)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  return mlattr_program_find_attribute (get_program (self), get_id (self), name);
}

/**
 * mlattr_operation_get_properties:
 * @self: a #MlattrOperation
 *
 * Gets what the generic form shows in `<…>`. Properties in bytecode whose layout mlattr does not
 * know are an encoded #MlattrOpaqueAttr.
 *
 * Returns: (transfer none) (nullable): the properties, if there are any
 */
MlattrAttribute *
mlattr_operation_get_properties (MlattrOperation *self)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return mlattr_program_read (get_program (self), get_data (self)->properties,
                              MLATTR_TYPE_ATTRIBUTE, NULL);
}

static gboolean
is_encoded (MlattrOperation *self, guint entry, GType class)
{
  gpointer value = mlattr_program_read (get_program (self), entry, class, NULL);

  return value != NULL && mlattr_fields (value)->is_encoded;
}

/**
 * mlattr_operation_is_opaque:
 * @self: a #MlattrOperation
 *
 * Tells whether part of the operation itself could not be read for certain: its custom syntax,
 * its properties, or an attribute or type in a dialect's own encoding. The rest is readable. It is
 * saved in its own file's format, and cannot be written in another.
 *
 * Returns: whether it is opaque
 */
gboolean
mlattr_operation_is_opaque (MlattrOperation *self)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);

  MlattrProgram *program = get_program (self);
  const MlattrOperationData *data = get_data (self);

  if (!mlattr_program_check_portable (program, get_id (self), NULL))
    return TRUE;
  if (program->file != NULL && program->file->klass->is_text)
    return FALSE;

  gboolean is_opaque = is_encoded (self, data->properties, MLATTR_TYPE_ATTRIBUTE)
                       || is_encoded (self, data->attributes, MLATTR_TYPE_DICTIONARY_ATTR)
                       || is_encoded (self, data->location, MLATTR_TYPE_LOCATION);
  for (guint i = 0; i < data->n_results; i++)
    is_opaque |= is_encoded (self, mlattr_program_get_value (program, data->first_result + i)->type,
                             MLATTR_TYPE_TYPE);
  return is_opaque;
}

/**
 * mlattr_operation_get_operands:
 * @self: a #MlattrOperation
 * @n_operands: (out): the length of the result
 *
 * Gets the values that the operation uses.
 *
 * Returns: (array length=n_operands) (transfer none): the operands
 */
MlattrSsaValue **
mlattr_operation_get_operands (MlattrOperation *self, gsize *n_operands)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return mlattr_handle_get_list (self, MLATTR_LIST_OPERANDS, n_operands);
}

/**
 * mlattr_operation_get_results:
 * @self: a #MlattrOperation
 * @n_results: (out): the length of the result
 *
 * Gets the values that the operation defines.
 *
 * Returns: (array length=n_results) (transfer none): the results
 */
MlattrSsaValue **
mlattr_operation_get_results (MlattrOperation *self, gsize *n_results)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return mlattr_handle_get_list (self, MLATTR_LIST_RESULTS, n_results);
}

/**
 * mlattr_operation_get_successors:
 * @self: a #MlattrOperation
 * @n_successors: (out): the length of the result
 *
 * Gets the blocks that control may pass to.
 *
 * Returns: (array length=n_successors) (transfer none): the successors
 */
MlattrBlock **
mlattr_operation_get_successors (MlattrOperation *self, gsize *n_successors)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return mlattr_handle_get_list (self, MLATTR_LIST_SUCCESSORS, n_successors);
}

/**
 * mlattr_operation_get_regions:
 * @self: a #MlattrOperation
 * @n_regions: (out): the length of the result
 *
 * Gets the regions.
 *
 * Returns: (array length=n_regions) (transfer none): the regions
 */
MlattrRegion **
mlattr_operation_get_regions (MlattrOperation *self, gsize *n_regions)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return mlattr_handle_get_list (self, MLATTR_LIST_REGIONS, n_regions);
}

/**
 * mlattr_operation_get_block:
 * @self: a #MlattrOperation
 *
 * Gets the block that the operation is in.
 *
 * Returns: (transfer none) (nullable): the block, if there is one
 */
MlattrBlock *
mlattr_operation_get_block (MlattrOperation *self)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  if (get_data (self)->is_erased)
    return NULL;
  return mlattr_program_get_handle (get_program (self), MLATTR_PART_BLOCK, get_data (self)->block);
}

/**
 * mlattr_operation_walk:
 * @self: a #MlattrOperation
 *
 * Lists this operation and all inside it, in the order of their text. An erased one lists
 * nothing.
 *
 * Returns: (element-type MlattrOperation) (transfer container): the operations
 */
GPtrArray *
mlattr_operation_walk (MlattrOperation *self)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  GPtrArray *operations = g_ptr_array_new_with_free_func (g_object_unref);
  MlattrProgram *program = get_program (self);
  MlattrWalk walk = mlattr_walk_new (program, get_id (self));

  while (!get_data (self)->is_erased && mlattr_walk_next_operation (&walk))
    g_ptr_array_add (operations, g_object_ref (mlattr_program_get_handle (
                                     program, MLATTR_PART_OPERATION, walk.operation)));
  return operations;
}
