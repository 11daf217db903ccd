/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/mlattr-layout.h>

#include <mlattr/base/mlattr-checked-private.h>
#include <mlattr/values/affine/mlattr-linear-form-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-layout
 * @title: Layouts
 * @short_description: Where the elements of a memref lie
 *
 * The element at index (i, j, …) lies at `offset + i * strides[0] + j * strides[1] + …`, counted in
 * elements. These functions work that out for any layout that has strides, as MLIR does. Overflow
 * is an error, never a wrapped or a dynamic value.
 */

/* As in MLIR, the strides outside an empty dimension are unknown. */
static gboolean
get_row_major_strides (const gint64 *shape, gsize rank, gint64 *strides, GError **error)
{
  for (gsize i = rank; i-- > 0;)
    {
      strides[i] = 1;
      if (i + 1 < rank
          && !mlattr_extent_multiply (strides[i + 1],
                                      shape[i + 1] != 0 ? shape[i + 1] : MLATTR_DYNAMIC,
                                      &strides[i], error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
get_mapped_strides (MlattrAttribute *layout,
                    gsize rank,
                    gint64 *strides,
                    gint64 *offset,
                    GError **error)
{
  MlattrAffineExpr **results = NULL;
  gsize n_results = 0;

  if (MLATTR_IS_AFFINE_MAP_ATTR (layout))
    results = mlattr_affine_map_attr_get_results (MLATTR_AFFINE_MAP_ATTR (layout), &n_results);
  if (n_results != 1)
    return mlattr_refuse (layout, "is not an affine map with one result", error);
  return mlattr_affine_expr_get_strides (results[0], rank, strides, offset, error);
}

/**
 * mlattr_memref_type_get_strided_layout:
 * @self: a #MlattrMemRefType
 * @error: return location for a #GError
 *
 * Gets the strides and the offset, whether the layout is the identity, strided or an affine map.
 *
 * Returns: (transfer full): the layout, or %NULL if it has no strides that fit 64 bits
 */
MlattrStridedLayoutAttr *
mlattr_memref_type_get_strided_layout (MlattrMemRefType *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_MEMREF_TYPE (self), NULL);

  MlattrAttribute *layout = mlattr_memref_type_get_layout (self);
  gint64 strides[MLATTR_MAX_RANK], offset = 0;
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (MLATTR_SHAPED_TYPE (self), &rank);

  if (MLATTR_IS_STRIDED_LAYOUT_ATTR (layout))
    return g_object_ref (MLATTR_STRIDED_LAYOUT_ATTR (layout));

  if (layout == NULL ? get_row_major_strides (shape, rank, strides, error)
                     : get_mapped_strides (layout, rank, strides, &offset, error))
    return mlattr_strided_layout_attr_new (offset, strides, rank, error);

  g_prefix_error (error, "the layout has no strides: ");
  return NULL;
}

/* Takes both operands. If one is NULL, the result is the other. */
static MlattrAffineExpr *
combine (MlattrAffineKind kind, MlattrAffineExpr *left, MlattrAffineExpr *right)
{
  if (left == NULL || right == NULL)
    return left != NULL ? left : right;

  MlattrAffineExpr *result = mlattr_affine_expr_new_binary (kind, left, right, NULL);
  g_object_unref (left);
  g_object_unref (right);
  return result;
}

/* The terms stand in the order that MLIR's folding gives them. */
static MlattrAffineMapAttr *
strides_to_map (MlattrStridedLayoutAttr *layout, GError **error)
{
  gsize rank;
  const gint64 *strides = mlattr_strided_layout_attr_get_strides (layout, &rank);
  gint64 offset = mlattr_strided_layout_attr_get_offset (layout);
  guint n_symbols = 0;
  MlattrAffineExpr *symbolic_offset =
      offset == MLATTR_DYNAMIC ? mlattr_affine_expr_new_symbol (n_symbols++) : NULL;
  g_autoptr (MlattrAffineExpr) sum = NULL;

  for (gsize i = 0; i < rank; i++)
    {
      if (strides[i] == 0)
        continue;

      MlattrAffineExpr *stride = NULL;
      if (strides[i] == MLATTR_DYNAMIC)
        stride = mlattr_affine_expr_new_symbol (n_symbols++);
      else if (strides[i] != 1)
        stride = mlattr_affine_expr_new_constant (strides[i], NULL);

      sum =
          combine (MLATTR_AFFINE_KIND_ADD, sum,
                   combine (MLATTR_AFFINE_KIND_MUL, mlattr_affine_expr_new_dimension (i), stride));
      sum = combine (MLATTR_AFFINE_KIND_ADD, sum, g_steal_pointer (&symbolic_offset));
    }

  sum = combine (MLATTR_AFFINE_KIND_ADD, sum, symbolic_offset);
  if (offset != MLATTR_DYNAMIC && (offset != 0 || sum == NULL))
    sum = combine (MLATTR_AFFINE_KIND_ADD, sum, mlattr_affine_expr_new_constant (offset, NULL));
  return mlattr_affine_map_attr_new (rank, n_symbols, &sum, 1, error);
}

/**
 * mlattr_memref_type_get_affine_map:
 * @self: a #MlattrMemRefType
 * @error: return location for a #GError
 *
 * Gets the layout as an affine map. A dynamic offset and dynamic strides become symbols, in that
 * order.
 *
 * Returns: (transfer full): the map, or %NULL if the layout is a dialect's own
 */
MlattrAffineMapAttr *
mlattr_memref_type_get_affine_map (MlattrMemRefType *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_MEMREF_TYPE (self), NULL);

  MlattrAttribute *layout = mlattr_memref_type_get_layout (self);

  if (layout == NULL)
    return mlattr_affine_map_attr_new_identity (
        mlattr_shaped_type_get_rank (MLATTR_SHAPED_TYPE (self)), error);
  if (MLATTR_IS_AFFINE_MAP_ATTR (layout))
    return g_object_ref (MLATTR_AFFINE_MAP_ATTR (layout));

  g_autoptr (MlattrStridedLayoutAttr) strided = mlattr_memref_type_get_strided_layout (self, error);
  return strided != NULL ? strides_to_map (strided, error) : NULL;
}

/**
 * mlattr_memref_type_is_contiguous:
 * @self: a #MlattrMemRefType
 *
 * Tells whether the elements follow each other in row-major order without gaps, from any offset.
 * The stride of a dimension of size 1 does not matter.
 *
 * Returns: whether that is known to be so
 */
gboolean
mlattr_memref_type_is_contiguous (MlattrMemRefType *self)
{
  g_return_val_if_fail (MLATTR_IS_MEMREF_TYPE (self), FALSE);

  if (mlattr_memref_type_get_layout (self) == NULL
      || mlattr_shaped_type_get_n_elements (MLATTR_SHAPED_TYPE (self), NULL) == 0)
    return TRUE;

  g_autoptr (MlattrStridedLayoutAttr) layout = mlattr_memref_type_get_strided_layout (self, NULL);
  if (layout == NULL)
    return FALSE;

  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (MLATTR_SHAPED_TYPE (self), &rank);
  const gint64 *strides = mlattr_strided_layout_attr_get_strides (layout, &rank);
  gint64 expected = 1;

  for (gsize i = rank; i-- > 0;)
    if ((shape[i] != 1 && (expected == MLATTR_DYNAMIC || strides[i] != expected))
        || !mlattr_extent_multiply (expected, shape[i], &expected, NULL))
      return FALSE;
  return TRUE;
}

/**
 * mlattr_memref_type_get_byte_extent:
 * @self: a #MlattrMemRefType
 * @start: (out): the first byte, or %MLATTR_DYNAMIC
 * @end: (out): one past the last byte, or %MLATTR_DYNAMIC
 * @error: return location for a #GError
 *
 * Gets the range of bytes that the elements touch, counted from the base of the buffer. Elements
 * are as large as mlattr_type_get_element_size() says. Without elements, both ends are 0.
 *
 * Returns: whether the layout has strides and the elements are numbers
 */
gboolean
mlattr_memref_type_get_byte_extent (MlattrMemRefType *self,
                                    gint64 *start,
                                    gint64 *end,
                                    GError **error)
{
  g_return_val_if_fail (MLATTR_IS_MEMREF_TYPE (self), FALSE);

  g_autoptr (MlattrStridedLayoutAttr) layout = mlattr_memref_type_get_strided_layout (self, error);
  MlattrEncoding encoding;
  gsize rank;

  *start = *end = 0;
  if (layout == NULL
      || !mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (MLATTR_SHAPED_TYPE (self)),
                                    &encoding, error))
    return FALSE;

  const gint64 *shape = mlattr_shaped_type_get_shape (MLATTR_SHAPED_TYPE (self), &rank);
  const gint64 *strides = mlattr_strided_layout_attr_get_strides (layout, &rank);
  gint64 low = mlattr_strided_layout_attr_get_offset (layout), high = low;

  for (gsize i = 0; i < rank; i++)
    if (shape[i] == 0)
      return TRUE;

  for (gsize i = 0; i < rank; i++)
    {
      gint64 reach;

      /* A dynamic stride may have either sign, so it moves both ends. */
      if (!mlattr_extent_multiply (shape[i] == MLATTR_DYNAMIC ? shape[i] : shape[i] - 1, strides[i],
                                   &reach, error)
          || (strides[i] < 0 && !mlattr_extent_add (low, reach, &low, error))
          || ((strides[i] > 0 || strides[i] == MLATTR_DYNAMIC)
              && !mlattr_extent_add (high, reach, &high, error)))
        return FALSE;
    }

  gint64 size = mlattr_encoding_get_size (&encoding);
  return mlattr_extent_multiply (low, size, start, error)
         && mlattr_extent_add (high, 1, &high, error)
         && mlattr_extent_multiply (high, size, end, error);
}
