/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/attributes/mlattr-dense-attrs.h>

#include <mlattr/base/mlattr-checked-private.h>
#include <mlattr/base/mlattr-permissions-private.h>
#include <mlattr/values/attributes/mlattr-attributes-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-dense-attrs
 * @title: Dense constants
 * @short_description: Tensors of numbers and strings, inline or as resources
 *
 * Tensor data is row-major and little-endian. Each element takes mlattr_type_get_element_size()
 * bytes, so an `i1` or `i4` takes one, and bits above its width are ignored. A splat stores one
 * element.
 *
 * A resource keeps its data apart from the attribute, under a key, and a file may declare one
 * without its data. The length of a resource's blob tells its form: all elements as above; or else
 * elements of 2 or 4 bits that are packed from the low bits up; or else one element for all.
 */

static gpointer
default_strings_new (void)
{
  g_autoptr (MlattrType) element_type = g_object_new (MLATTR_TYPE_OPAQUE_TYPE, NULL);
  g_autoptr (MlattrShapedType) type = mlattr_tensor_of (NULL, 0, element_type, NULL);
  g_autoptr (MlattrStringAttr) empty = mlattr_string_attr_new ("");

  return mlattr_dense_string_elements_attr_new (type, &empty, 1, NULL);
}

static gpointer
default_resource_new (void)
{
  g_autoptr (MlattrStringAttr) key = mlattr_string_attr_new (MLATTR_ELIDED_KEY);

  return mlattr_dense_resource_elements_attr_new (mlattr_type_peek_scalar_tensor (), key, NULL, 0,
                                                  NULL);
}

MLATTR_DEFINE_IMMUTABLE (MlattrDenseElementsAttr,
                         mlattr_dense_elements_attr,
                         MLATTR_TYPE_ELEMENTS_ATTR,
                         DENSE_ELEMENTS_ATTR,
                         mlattr_dense_elements_attr_new_zeros (mlattr_type_peek_scalar_tensor (),
                                                               NULL))

MLATTR_DEFINE_IMMUTABLE (MlattrDenseStringElementsAttr,
                         mlattr_dense_string_elements_attr,
                         MLATTR_TYPE_ELEMENTS_ATTR,
                         DENSE_STRING_ELEMENTS_ATTR,
                         default_strings_new ())

MLATTR_DEFINE_IMMUTABLE (MlattrDenseResourceElementsAttr,
                         mlattr_dense_resource_elements_attr,
                         MLATTR_TYPE_ELEMENTS_ATTR,
                         DENSE_RESOURCE_ELEMENTS_ATTR,
                         default_resource_new ())

gboolean
mlattr_check_size_is (MlattrShapedType *type, guint64 size, guint64 expected, GError **error)
{
  if (size == expected)
    return TRUE;

  g_autofree char *text = mlattr_describe (type);
  return mlattr_fail (error, INVALID,
                      "%s takes %" G_GUINT64_FORMAT " bytes, but the data has %" G_GUINT64_FORMAT,
                      text, expected, size);
}

gboolean
mlattr_check_data_size (MlattrShapedType *type, guint64 size, GError **error)
{
  guint64 expected;

  if (!mlattr_shaped_type_get_data_size (type, &expected, error))
    return FALSE;
  return mlattr_check_size_is (type, size, expected, error);
}

/**
 * mlattr_dense_elements_attr_new:
 * @type: a shaped type of numbers with a static shape
 * @data: all elements, or one for a splat
 * @error: return location for a #GError
 *
 * Creates a constant, such as `dense<[1, 2]> : tensor<2xi32>`. If all elements are equal it becomes
 * a splat. Otherwise @data is kept as it is, without a copy, unless spare bits are set.
 *
 * Returns: (transfer full): the attribute, or %NULL if @type is unsuitable or @data is of another
 *   length
 */
MlattrDenseElementsAttr *
mlattr_dense_elements_attr_new (MlattrShapedType *type, GBytes *data, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_SHAPED_TYPE (type), NULL);
  g_return_val_if_fail (data != NULL, NULL);

  MlattrEncoding encoding;
  gsize size = g_bytes_get_size (data);

  if (mlattr_shaped_type_get_n_elements (type, error) < 0
      || !mlattr_check_number_type (mlattr_shaped_type_get_element_type (type), error)
      || !mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (type), &encoding, error))
    return NULL;

  gsize element_size = mlattr_encoding_get_size (&encoding);
  if (size != element_size && !mlattr_check_data_size (type, size, error))
    return NULL;

  g_autoptr (GBytes) bytes = mlattr_clear_spare_bits (data, &encoding, error);
  if (bytes == NULL)
    return NULL;

  const guint8 *first = g_bytes_get_data (bytes, NULL);
  gboolean is_uniform =
      size > element_size && memcmp (first, first + element_size, size - element_size) == 0;
  g_autoptr (GBytes) kept = is_uniform ? g_bytes_new (first, element_size) : g_bytes_ref (bytes);

  return mlattr_immutable_new (MLATTR_TYPE_DENSE_ELEMENTS_ATTR,
                               &(MlattrFields){ MLATTR_PARTS (type), .bytes = kept }, error);
}

/**
 * mlattr_dense_elements_attr_new_splat:
 * @type: a shaped type of numbers with a static shape
 * @element: an integer or float attribute, which is converted to the element type, or for a complex
 *   type an array of two
 * @error: return location for a #GError
 *
 * Creates a constant whose elements are all the same.
 *
 * Returns: (transfer full): the attribute, or %NULL if the value would change
 */
MlattrDenseElementsAttr *
mlattr_dense_elements_attr_new_splat (MlattrShapedType *type,
                                      MlattrAttribute *element,
                                      GError **error)
{
  g_return_val_if_fail (MLATTR_IS_SHAPED_TYPE (type), NULL);
  g_return_val_if_fail (MLATTR_IS_ATTRIBUTE (element), NULL);

  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  guint8 bits[MLATTR_MAX_ELEMENT_SIZE];

  if (!mlattr_element_from_attribute (element_type, element, bits, error))
    return NULL;

  g_autoptr (GBytes) data = g_bytes_new (bits, mlattr_type_get_element_size (element_type));
  return mlattr_dense_elements_attr_new (type, data, error);
}

MlattrDenseElementsAttr *
mlattr_dense_elements_attr_new_zeros (MlattrShapedType *type, GError **error)
{
  gsize size = mlattr_type_get_element_size (mlattr_shaped_type_get_element_type (type));
  g_autoptr (GBytes) data = g_bytes_new_take (g_malloc0 (size), size);

  return mlattr_dense_elements_attr_new (type, data, error);
}

MlattrShapedType *
mlattr_view_choose_type (MlattrView *self, MlattrShapedType *type, GError **error)
{
  if (type == NULL)
    return mlattr_tensor_of (self->shape, self->rank, mlattr_view_get_element_type (self), error);

  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);
  if (mlattr_shaped_type_has_rank (type)
      && mlattr_shape_equal (shape, rank, self->shape, self->rank))
    return g_object_ref (type);

  g_autoptr (MlattrShapedType) given = mlattr_view_choose_type (self, NULL, NULL);
  g_autofree char *given_text = mlattr_describe (given), *text = mlattr_describe (type);
  return mlattr_fail_null (error, INVALID, "the shape of %s is not that of %s", given_text, text);
}

/**
 * mlattr_dense_elements_attr_new_from_view:
 * @view: the elements
 * @type: (nullable): a type of the view's shape, to whose element type they are converted; by
 *   default a tensor like the view
 * @error: return location for a #GError
 *
 * Creates a constant from the elements of a view. A contiguous view that needs no conversion shares
 * its buffer.
 *
 * Returns: (transfer full): the attribute, or %NULL if the shapes differ or a value would change
 */
MlattrDenseElementsAttr *
mlattr_dense_elements_attr_new_from_view (MlattrView *view, MlattrShapedType *type, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (view), NULL);

  g_autoptr (MlattrShapedType) chosen = mlattr_view_choose_type (view, type, error);
  g_autoptr (MlattrView) converted =
      chosen != NULL
          ? mlattr_view_convert (view, mlattr_shaped_type_get_element_type (chosen), error)
          : NULL;
  guint64 times;

  if (converted == NULL)
    return NULL;

  g_autoptr (MlattrView) once = mlattr_view_drop_repeats (converted, &times);
  g_autoptr (GBytes) data = mlattr_view_to_bytes (once->n_elements == 1 ? once : converted, error);
  if (data == NULL)
    return NULL;

  MlattrDenseElementsAttr *self = mlattr_dense_elements_attr_new (chosen, data, error);
  mlattr_object_inherit_read_permissions (self, view);
  return self;
}

/**
 * mlattr_dense_elements_attr_get_raw_data:
 * @self: a #MlattrDenseElementsAttr
 *
 * Gets the stored bytes: all elements, or one if the constant is a splat.
 *
 * Returns: (transfer none): the data
 */
GBytes *
mlattr_dense_elements_attr_get_raw_data (MlattrDenseElementsAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_DENSE_ELEMENTS_ATTR (self), NULL);

  return mlattr_fields (self)->bytes;
}

/**
 * mlattr_dense_string_elements_attr_new:
 * @type: a static shaped type whose elements are not numbers
 * @strings: (array length=n_strings) (nullable): all elements, or one for a splat
 * @n_strings: the length of @strings
 * @error: return location for a #GError
 *
 * Creates a constant of strings, such as `dense<["a", "b"]> : tensor<2x!tf_type.string>`. If all
 * are equal it becomes a splat.
 *
 * Returns: (transfer full): the attribute, or %NULL if @type is unsuitable or the count is wrong
 */
MlattrDenseStringElementsAttr *
mlattr_dense_string_elements_attr_new (MlattrShapedType *type,
                                       MlattrStringAttr **strings,
                                       gsize n_strings,
                                       GError **error)
{
  g_return_val_if_fail (MLATTR_IS_SHAPED_TYPE (type), NULL);

  gint64 count = mlattr_shaped_type_get_n_elements (type, error);
  gsize n_equal = 0;

  if (count < 0 || !mlattr_check_plain_strings (strings, n_strings, TRUE, error))
    return NULL;
  if (mlattr_type_is_number (mlattr_shaped_type_get_element_type (type)))
    {
      mlattr_refuse (type, "holds numbers, not strings", error);
      return NULL;
    }
  if (n_strings != 1 && n_strings != (guint64) count)
    return mlattr_fail_null (error, INVALID, "got %zu strings for %" G_GINT64_FORMAT " elements",
                             n_strings, count);

  while (n_equal < n_strings && mlattr_equal (strings[0], strings[n_equal]))
    n_equal++;
  if (n_equal == n_strings)
    n_strings = MIN (n_strings, 1);

  g_autofree gpointer *parts = mlattr_join_parts (&type, 1, strings, n_strings);
  MlattrFields fields = { .parts = parts, .n_parts = 1 + n_strings };
  return mlattr_immutable_new (MLATTR_TYPE_DENSE_STRING_ELEMENTS_ATTR, &fields, error);
}

/**
 * mlattr_dense_string_elements_attr_get_strings:
 * @self: a #MlattrDenseStringElementsAttr
 * @n_strings: (out): the length of the result
 *
 * Gets the stored strings: all elements, or one if the constant is a splat.
 *
 * Returns: (array length=n_strings) (transfer none): the strings
 */
MlattrStringAttr **
mlattr_dense_string_elements_attr_get_strings (MlattrDenseStringElementsAttr *self,
                                               gsize *n_strings)
{
  g_return_val_if_fail (MLATTR_IS_DENSE_STRING_ELEMENTS_ATTR (self), NULL);

  *n_strings = mlattr_fields (self)->n_parts - 1;
  return (MlattrStringAttr **) mlattr_fields (self)->parts + 1;
}

/* The alignment is enough for any element, and no more than MLIR reads reliably from bytecode. */
guint
mlattr_choose_resource_alignment (MlattrShapedType *type)
{
  gsize size = mlattr_type_get_element_size (mlattr_shaped_type_get_element_type (type));

  return CLAMP (size & -size, 8, 16);
}

/**
 * mlattr_dense_resource_elements_attr_new:
 * @type: a shaped type
 * @key: the name of the blob
 * @data: (nullable): the blob, which is not copied; %NULL for a resource without data
 * @alignment: the power of two that readers should align the data to, or 0 to suit the elements
 * @error: return location for a #GError
 *
 * Creates a constant such as `dense_resource<weights> : tensor<2xf32>`. Its text holds only the
 * key; a whole file holds the data too.
 *
 * Returns: (transfer full): the attribute, or %NULL if @data is of the wrong length or @alignment
 *   is invalid
 */
MlattrDenseResourceElementsAttr *
mlattr_dense_resource_elements_attr_new (MlattrShapedType *type,
                                         MlattrStringAttr *key,
                                         GBytes *data,
                                         guint alignment,
                                         GError **error)
{
  g_return_val_if_fail (MLATTR_IS_SHAPED_TYPE (type), NULL);
  g_return_val_if_fail (MLATTR_IS_STRING_ATTR (key), NULL);

  if (!mlattr_check_plain_strings (&key, 1, FALSE, error)
      || (data != NULL && !mlattr_check_resource_size (type, g_bytes_get_size (data), error))
      || (alignment != 0 && !mlattr_check_alignment (alignment, error)))
    return NULL;

  if (data == NULL || alignment == 0)
    alignment = mlattr_choose_resource_alignment (type);

  MlattrFields fields = { MLATTR_PARTS (type, key), MLATTR_NUMBERS (alignment), .bytes = data };
  return mlattr_immutable_new (MLATTR_TYPE_DENSE_RESOURCE_ELEMENTS_ATTR, &fields, error);
}

/**
 * mlattr_dense_resource_elements_attr_get_key:
 * @self: a #MlattrDenseResourceElementsAttr
 *
 * Gets the name of the blob.
 *
 * Returns: (transfer none): the key
 */
MlattrStringAttr *
mlattr_dense_resource_elements_attr_get_key (MlattrDenseResourceElementsAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (self), NULL);

  return mlattr_part (self, 1);
}

/**
 * mlattr_dense_resource_elements_attr_get_raw_data:
 * @self: a #MlattrDenseResourceElementsAttr
 *
 * Gets the bytes of the blob, which may be packed or a splat. For the elements, use
 * mlattr_elements_attr_get_view().
 *
 * Returns: (transfer none) (nullable): the data, if there is any
 */
GBytes *
mlattr_dense_resource_elements_attr_get_raw_data (MlattrDenseResourceElementsAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (self), NULL);

  return mlattr_fields (self)->bytes;
}

/**
 * mlattr_dense_resource_elements_attr_get_alignment:
 * @self: a #MlattrDenseResourceElementsAttr
 *
 * Gets the alignment that the blob asks of readers. The data in memory need not have it.
 *
 * Returns: a power of two
 */
guint
mlattr_dense_resource_elements_attr_get_alignment (MlattrDenseResourceElementsAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (self), 0);

  return mlattr_number (self, 0);
}
