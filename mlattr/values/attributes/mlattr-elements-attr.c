/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/attributes/mlattr-elements-attr.h>

#include <mlattr/base/mlattr-permissions-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-elements-attr
 * @title: MlattrElementsAttr
 * @short_description: The base of tensor constants
 *
 * A tensor constant is dense, a list of strings, a resource or sparse. What they share is here: a
 * shaped type, elements, and a #MlattrView of their data.
 *
 * |[<!-- language="C" -->
 * g_autoptr (MlattrAttribute) tensor =
 *     mlattr_attribute_parse ("sparse<[[2]], [1.5]> : tensor<4xf16>", error);
 * if (tensor == NULL)
 *   return FALSE;
 *
 * g_autoptr (MlattrView) view =
 *     mlattr_elements_attr_get_view (MLATTR_ELEMENTS_ATTR (tensor), error);
 * if (view == NULL)
 *   return FALSE;
 *
 * g_print ("%g\n", mlattr_view_get_double (view, 2, NULL)); // prints 1.5
 * ]|
 */

/* In every subclass the first part is the type. */
MLATTR_DEFINE_ABSTRACT_IMMUTABLE (
    MlattrElementsAttr,
    mlattr_elements_attr,
    MLATTR_TYPE_ATTRIBUTE,
    DENSE_ELEMENTS_ATTR,
    mlattr_dense_elements_attr_new_zeros (mlattr_type_peek_scalar_tensor (), NULL))

/**
 * mlattr_elements_attr_get_shaped_type:
 * @self: a #MlattrElementsAttr
 *
 * Gets the type of the whole constant.
 *
 * Returns: (transfer none): the type
 */
MlattrShapedType *
mlattr_elements_attr_get_shaped_type (MlattrElementsAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (self), NULL);

  return mlattr_part (self, 0);
}

/**
 * mlattr_elements_attr_get_n_elements:
 * @self: a #MlattrElementsAttr
 *
 * Counts all elements, also those that are not stored.
 *
 * Returns: the count, or -1 for a resource without data whose shape is not static
 */
gint64
mlattr_elements_attr_get_n_elements (MlattrElementsAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (self), 0);

  return mlattr_shaped_type_get_n_elements (mlattr_part (self, 0), NULL);
}

/**
 * mlattr_elements_attr_is_splat:
 * @self: a #MlattrElementsAttr
 *
 * Tells whether one stored element stands for all. Dense constants whose elements have equal bits
 * always are splats, a resource is one if its blob holds one of several elements, and sparse
 * constants never are.
 *
 * Returns: whether it is a splat
 */
gboolean
mlattr_elements_attr_is_splat (MlattrElementsAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (self), FALSE);

  if (mlattr_kind (self) == MLATTR_KIND_DENSE_STRING_ELEMENTS_ATTR)
    return mlattr_fields (self)->n_parts == 2;
  if (MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (self) && mlattr_fields (self)->bytes != NULL)
    return mlattr_resource_data_classify (mlattr_part (self, 0),
                                          g_bytes_get_size (mlattr_fields (self)->bytes))
           == MLATTR_RESOURCE_SPLAT;

  return mlattr_kind (self) == MLATTR_KIND_DENSE_ELEMENTS_ATTR
         && g_bytes_get_size (mlattr_fields (self)->bytes)
                == mlattr_type_get_element_size (
                    mlattr_shaped_type_get_element_type (mlattr_part (self, 0)));
}

static MlattrView *
make_view (MlattrElementsAttr *self, GError **error)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (mlattr_part (self, 0));
  GBytes *bytes = mlattr_fields (self)->bytes;
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (mlattr_part (self, 0), &rank);

  if (MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (self) && bytes == NULL)
    {
      g_autofree char *text = mlattr_describe (self);
      return mlattr_fail_null (error, NO_DATA, "%s has no data", text);
    }
  if (MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (self))
    return mlattr_resource_data_get_view (mlattr_part (self, 0), bytes, error);
  if (!mlattr_check_number_type (element_type, error))
    return NULL;

  if (MLATTR_IS_SPARSE_ELEMENTS_ATTR (self))
    return mlattr_sparse_elements_attr_expand (MLATTR_SPARSE_ELEMENTS_ATTR (self), error);
  if (mlattr_elements_attr_is_splat (self))
    return mlattr_view_wrap_splat (bytes, mlattr_part (self, 0), error);
  return mlattr_view_wrap (bytes, element_type, shape, rank, NULL, error);
}

/**
 * mlattr_elements_attr_get_view:
 * @self: a #MlattrElementsAttr
 * @error: return location for a #GError
 *
 * Gets a view of the elements. Only a sparse constant and a packed resource are expanded for it.
 * A resource of quantized elements gives its stored integers.
 *
 * Returns: (transfer full): the view, or %NULL for strings, for a resource without data, and if the
 *   expansion does not fit in memory
 */
MlattrView *
mlattr_elements_attr_get_view (MlattrElementsAttr *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (self), NULL);

  MlattrView *view = make_view (self, error);

  mlattr_object_inherit_read_permissions (view, self);
  return view;
}

/**
 * mlattr_elements_attr_get_element:
 * @self: a #MlattrElementsAttr
 * @index: its position in row-major order
 * @error: return location for a #GError
 *
 * Gets one element, without expanding anything. To read many, use a view.
 *
 * Returns: (transfer full): a #MlattrStringAttr or what mlattr_view_get_element() gives; %NULL if
 *   @index is out of range or there is no data
 */
MlattrAttribute *
mlattr_elements_attr_get_element (MlattrElementsAttr *self, guint64 index, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (self), NULL);

  if (!mlattr_check_index (index, mlattr_elements_attr_get_n_elements (self), "elements", error))
    return NULL;

  if (MLATTR_IS_DENSE_STRING_ELEMENTS_ATTR (self))
    return g_object_ref (
        mlattr_part (self, 1 + (mlattr_elements_attr_is_splat (self) ? 0 : index)));
  if (MLATTR_IS_SPARSE_ELEMENTS_ATTR (self))
    return mlattr_sparse_elements_attr_get_element (MLATTR_SPARSE_ELEMENTS_ATTR (self), index,
                                                    error);
  if (MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (self) && mlattr_fields (self)->bytes != NULL)
    return mlattr_resource_data_get_element (mlattr_part (self, 0), mlattr_fields (self)->bytes,
                                             index, error);

  g_autoptr (MlattrView) view = mlattr_elements_attr_get_view (self, error);
  return view != NULL ? mlattr_view_get_element (view, index, error) : NULL;
}
