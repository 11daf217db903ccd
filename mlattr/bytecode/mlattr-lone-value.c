/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-bytecode.h>

#include <mlattr/bytecode/mlattr-tree-reader-private.h>
#include <mlattr/ir/mlattr-builder.h>
#include <mlattr/ir/mlattr-entries-private.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/mlattr-immutable-private.h>

/* Bytecode holds operations, so a lone value travels as the attribute of an empty module. */
#define CONTAINER_ATTR "mlattr.value"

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
  g_auto (MlattrEntries) entries = mlattr_entries_new ();

  mlattr_entries_take (&entries, CONTAINER_ATTR, g_object_ref (self));
  return mlattr_entries_apply (&entries, module, error)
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

  g_auto (MlattrDecoder) decoder;
  mlattr_decoder_init (&decoder, &container);

  g_autoptr (MlattrOperation) module = mlattr_read_operations (&decoder, error);
  if (module == NULL)
    return NULL;

  MlattrAttribute *value = mlattr_operation_get_attribute (module, CONTAINER_ATTR);
  return value != NULL
             ? g_object_ref (value)
             : mlattr_fail_null (
                 error, NOT_FOUND,
                 "the bytecode is not that of a lone value: its module has no " CONTAINER_ATTR);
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

  g_autoptr (MlattrTypeAttr) container_attr = mlattr_type_attr_new (self, error);

  return container_attr != NULL
             ? mlattr_attribute_to_bytecode (MLATTR_ATTRIBUTE (container_attr), error)
             : NULL;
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

  g_autoptr (MlattrAttribute) container_attr = mlattr_attribute_from_bytecode (bytes, error);

  return container_attr != NULL
                 && (MLATTR_IS_TYPE_ATTR (container_attr)
                     || mlattr_refuse (container_attr, "is not a type", error))
             ? g_object_ref (mlattr_type_attr_get_value (MLATTR_TYPE_ATTR (container_attr)))
             : NULL;
}
