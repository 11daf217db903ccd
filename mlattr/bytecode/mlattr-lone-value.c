/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-bytecode.h>

#include <mlattr/bytecode/program/mlattr-bytecode-file-private.h>
#include <mlattr/ir/mlattr-builder.h>
#include <mlattr/ir/mlattr-operation-edit.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/ir/mlattr-verify-private.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/mlattr-immutable-private.h>

/* Bytecode holds operations, so a lone value travels as the attribute of an empty module. */
#define VALUE_NAME "mlattr.value"

/**
 * mlattr_attribute_to_bytecode:
 * @self: a #MlattrAttribute
 * @error: return location for a #GError
 *
 * Encodes an attribute as a bytecode file: an empty module that has it as `mlattr.value`.
 *
 * Returns: (transfer full): the bytes
 */
GBytes *
mlattr_attribute_to_bytecode (MlattrAttribute *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ATTRIBUTE (self), NULL);

  g_autoptr (MlattrBuilder) builder = mlattr_builder_new (NULL, NULL);
  MlattrOperation *module = mlattr_builder_get_module (builder);

  return mlattr_operation_set_attribute (module, VALUE_NAME, self, error)
             ? mlattr_operation_to_bytecode (module, MLATTR_BYTECODE_VERSION, error)
             : NULL;
}

/**
 * mlattr_attribute_from_bytecode:
 * @bytes: what mlattr_attribute_to_bytecode() gave
 * @error: return location for a #GError
 *
 * Decodes an attribute. Tensor data stays in @bytes.
 *
 * Returns: (transfer full): the attribute
 */
MlattrAttribute *
mlattr_attribute_from_bytecode (GBytes *bytes, GError **error)
{
  g_return_val_if_fail (bytes != NULL, NULL);

  g_auto (MlattrContainer) container = { 0 };
  if (!mlattr_container_open (&container, bytes, NULL, error))
    return NULL;

  g_autoptr (MlattrProgram) program = mlattr_read_bytecode_program (&container, NULL, NULL, NULL);
  MlattrAttribute *properties;
  MlattrDictionaryAttr *attributes;
  if (!mlattr_program_check_file (program, error)
      || !mlattr_program_read_attributes (program, program->root, &properties, &attributes, error))
    return NULL;

  MlattrAttribute *value = mlattr_find_attribute (properties, attributes, VALUE_NAME);
  return value != NULL
             ? g_object_ref (value)
             : mlattr_fail_null (
                 error, NOT_FOUND,
                 "the bytecode is not that of a lone value: its module has no " VALUE_NAME);
}

/**
 * mlattr_type_to_bytecode:
 * @self: a #MlattrType
 * @error: return location for a #GError
 *
 * Encodes a type, as mlattr_attribute_to_bytecode() does an attribute.
 *
 * Returns: (transfer full): the bytes
 */
GBytes *
mlattr_type_to_bytecode (MlattrType *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (self), NULL);

  g_autoptr (MlattrTypeAttr) wrapper = mlattr_type_attr_new (self, error);

  return wrapper != NULL ? mlattr_attribute_to_bytecode (MLATTR_ATTRIBUTE (wrapper), error) : NULL;
}

/**
 * mlattr_type_from_bytecode:
 * @bytes: what mlattr_type_to_bytecode() gave
 * @error: return location for a #GError
 *
 * Decodes a type.
 *
 * Returns: (transfer full): the type
 */
MlattrType *
mlattr_type_from_bytecode (GBytes *bytes, GError **error)
{
  g_return_val_if_fail (bytes != NULL, NULL);

  g_autoptr (MlattrAttribute) wrapper = mlattr_attribute_from_bytecode (bytes, error);

  return wrapper != NULL
                 && (MLATTR_IS_TYPE_ATTR (wrapper)
                     || mlattr_refuse (wrapper, "is not a type", error))
             ? g_object_ref (mlattr_type_attr_get_value (MLATTR_TYPE_ATTR (wrapper)))
             : NULL;
}
