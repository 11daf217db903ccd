/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/attributes/mlattr-dense-array-attr.h>

#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-dense-array-attr
 * @title: MlattrDenseArrayAttr
 * @short_description: A flat list of numbers
 *
 * A dense array, such as `array<i64: 1, 2>`, has no shape and is never a splat. Operations use them
 * for lists of sizes and indices.
 */

static MlattrDenseArrayAttr *
empty_new (void)
{
  g_autoptr (GBytes) empty = g_bytes_new (NULL, 0);

  return mlattr_dense_array_attr_new (mlattr_type_peek_i64 (), empty, NULL);
}

MLATTR_DEFINE_IMMUTABLE (MlattrDenseArrayAttr,
                         mlattr_dense_array_attr,
                         MLATTR_TYPE_ATTRIBUTE,
                         DENSE_ARRAY_ATTR,
                         empty_new ())

gboolean
mlattr_get_dense_array_encoding (MlattrType *element_type, MlattrEncoding *encoding, GError **error)
{
  if (!MLATTR_IS_INTEGER_TYPE (element_type) && !MLATTR_IS_FLOAT_TYPE (element_type))
    return mlattr_refuse (
        element_type,
        "cannot be the element of a dense array: it is neither an integer nor a float type", error);

  return mlattr_type_get_encoding (element_type, encoding, error)
         && (encoding->width == 1 || encoding->width % 8 == 0
             || mlattr_refuse (element_type,
                               "cannot be the element of a dense array: its width is neither 1 nor "
                               "a multiple of 8",
                               error));
}

/**
 * mlattr_dense_array_attr_new:
 * @element_type: an integer or float type whose width is 1 or a multiple of 8
 * @data: the elements; they are not copied
 * @error: return location for a #GError
 *
 * Creates a dense array.
 *
 * Returns: (transfer full): the attribute, or %NULL if the type is unsuitable or @data ends within
 *   an element
 */
MlattrDenseArrayAttr *
mlattr_dense_array_attr_new (MlattrType *element_type, GBytes *data, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (element_type), NULL);
  g_return_val_if_fail (data != NULL, NULL);

  MlattrEncoding encoding;

  if (!mlattr_get_dense_array_encoding (element_type, &encoding, error))
    return NULL;
  if (g_bytes_get_size (data) % mlattr_encoding_get_size (&encoding) != 0)
    return mlattr_fail_null (error, INVALID,
                             "%zu bytes are not a whole number of %zu-byte elements",
                             g_bytes_get_size (data), mlattr_encoding_get_size (&encoding));

  g_autoptr (GBytes) bytes = mlattr_clear_spare_bits (data, &encoding, error);
  MlattrFields fields = { MLATTR_PARTS (element_type), .bytes = bytes };
  return bytes != NULL ? mlattr_immutable_new (MLATTR_TYPE_DENSE_ARRAY_ATTR, &fields, error) : NULL;
}

/**
 * mlattr_dense_array_attr_get_element_type:
 * @self: a #MlattrDenseArrayAttr
 *
 * Gets the type of the elements.
 *
 * Returns: (transfer none): the type
 */
MlattrType *
mlattr_dense_array_attr_get_element_type (MlattrDenseArrayAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_DENSE_ARRAY_ATTR (self), NULL);

  return mlattr_part (self, 0);
}

/**
 * mlattr_dense_array_attr_get_n_elements:
 * @self: a #MlattrDenseArrayAttr
 *
 * Counts the elements.
 *
 * Returns: the count
 */
gint64
mlattr_dense_array_attr_get_n_elements (MlattrDenseArrayAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_DENSE_ARRAY_ATTR (self), 0);

  return g_bytes_get_size (mlattr_fields (self)->bytes)
         / mlattr_type_get_element_size (mlattr_part (self, 0));
}

/**
 * mlattr_dense_array_attr_get_raw_data:
 * @self: a #MlattrDenseArrayAttr
 *
 * Gets the bytes of the elements.
 *
 * Returns: (transfer none): the data
 */
GBytes *
mlattr_dense_array_attr_get_raw_data (MlattrDenseArrayAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_DENSE_ARRAY_ATTR (self), NULL);

  return mlattr_fields (self)->bytes;
}

/**
 * mlattr_dense_array_attr_get_view:
 * @self: a #MlattrDenseArrayAttr
 * @error: return location for a #GError
 *
 * Gets a view of rank 1 on the elements, without a copy.
 *
 * Returns: (transfer full): the view
 */
MlattrView *
mlattr_dense_array_attr_get_view (MlattrDenseArrayAttr *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DENSE_ARRAY_ATTR (self), NULL);

  gint64 length = mlattr_dense_array_attr_get_n_elements (self);

  return mlattr_view_wrap (mlattr_fields (self)->bytes, mlattr_part (self, 0), &length, 1, NULL,
                           error);
}
