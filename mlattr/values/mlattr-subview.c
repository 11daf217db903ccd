/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/mlattr-subview.h>

#include <mlattr/base/mlattr-checked-private.h>
#include <mlattr/values/mlattr-layout.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-subview
 * @title: Subviews
 * @short_description: The type of a slice of a memref
 *
 * A subview takes, in each dimension, `size` elements from `offset` on, `stride` apart. Any of the
 * three may be %MLATTR_DYNAMIC. For example `memref<10x10xi32>` with offsets [1, 1], sizes [3, 3]
 * and strides [1, 1] gives `memref<3x3xi32, strided<[10, 1], offset: 11>>`.
 *
 * The rules are those of MLIR 22's verifier, except that an empty slice may start at the end of its
 * dimension, and that a negative stride is checked against the bounds too.
 *
 * |[<!-- language="C" -->
 * const gint64 offsets[] = { 1, 1 }, sizes[] = { 3, 3 }, strides[] = { 1, 1 };
 * g_autoptr (MlattrType) source = mlattr_type_parse ("memref<10x10xi32>", NULL);
 * g_autoptr (MlattrMemRefType) part = mlattr_memref_type_subview (
 *     MLATTR_MEMREF_TYPE (source), offsets, 2, sizes, 2, strides, 2, error);
 * if (part == NULL)
 *   return FALSE;
 *
 * g_autofree char *text = mlattr_type_to_string (MLATTR_TYPE (part));
 * g_print ("%s\n", text); // prints memref<3x3xi32, strided<[10, 1], offset: 11>>
 * ]|
 */

static gboolean
check_slice (gsize dimension,
             gint64 length,
             gint64 offset,
             gint64 size,
             gint64 stride,
             GError **error)
{
  gint64 last = MLATTR_DYNAMIC;

  if ((offset < 0 && offset != MLATTR_DYNAMIC) || (size < 0 && size != MLATTR_DYNAMIC))
    return mlattr_fail (error, OUT_OF_RANGE, "the offset or size in dimension %zu is negative",
                        dimension);
  if (length != MLATTR_DYNAMIC && offset > length - (size != 0))
    return mlattr_fail (error, OUT_OF_RANGE,
                        "offset %" G_GINT64_FORMAT
                        " is out of bounds for dimension %zu of size %" G_GINT64_FORMAT,
                        offset, dimension, length);

  if (size > 0 && offset != MLATTR_DYNAMIC
      && (!mlattr_extent_multiply (size - 1, stride, &last, error)
          || !mlattr_extent_add (offset, last, &last, error)))
    return FALSE;
  if (last != MLATTR_DYNAMIC && (last < 0 || (length != MLATTR_DYNAMIC && last >= length)))
    return mlattr_fail (error, OUT_OF_RANGE,
                        "the slice of dimension %zu runs out of bounds, to index %" G_GINT64_FORMAT,
                        dimension, last);
  return TRUE;
}

MlattrMemRefType *
mlattr_memref_type_with_strides (MlattrMemRefType *self,
                                 const gint64 *shape,
                                 const gint64 *strides,
                                 gsize rank,
                                 gint64 offset,
                                 GError **error)
{
  g_autoptr (MlattrStridedLayoutAttr) layout =
      mlattr_strided_layout_attr_new (offset, strides, rank, error);

  if (layout == NULL)
    return NULL;
  return mlattr_memref_type_new (
      shape, rank, mlattr_shaped_type_get_element_type (MLATTR_SHAPED_TYPE (self)),
      MLATTR_ATTRIBUTE (layout), mlattr_memref_type_get_memory_space (self), error);
}

/**
 * mlattr_memref_type_subview:
 * @self: a #MlattrMemRefType
 * @offsets: (array length=n_offsets) (nullable): the first index in each dimension
 * @n_offsets: the length of @offsets
 * @sizes: (array length=n_sizes) (nullable): how many elements to take in each
 * @n_sizes: the length of @sizes
 * @strides: (array length=n_strides) (nullable): the step in each
 * @n_strides: the length of @strides
 * @error: return location for a #GError
 *
 * Infers the type of a subview.
 *
 * Returns: (transfer full): the type, or %NULL if the slice is out of bounds or @self has no
 *   strides
 */
MlattrMemRefType *
mlattr_memref_type_subview (MlattrMemRefType *self,
                            const gint64 *offsets,
                            gsize n_offsets,
                            const gint64 *sizes,
                            gsize n_sizes,
                            const gint64 *strides,
                            gsize n_strides,
                            GError **error)
{
  g_return_val_if_fail (MLATTR_IS_MEMREF_TYPE (self), NULL);

  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (MLATTR_SHAPED_TYPE (self), &rank);

  if (n_offsets != rank || n_sizes != rank || n_strides != rank)
    return mlattr_fail_null (error, INVALID,
                             "got %zu offsets, %zu sizes and %zu strides for %zu dimensions",
                             n_offsets, n_sizes, n_strides, rank);

  g_autoptr (MlattrStridedLayoutAttr) source = mlattr_memref_type_get_strided_layout (self, error);
  if (source == NULL)
    return NULL;

  const gint64 *source_strides = mlattr_strided_layout_attr_get_strides (source, &rank);
  gint64 offset = mlattr_strided_layout_attr_get_offset (source);
  gint64 result_strides[MLATTR_MAX_RANK], shift;

  for (gsize i = 0; i < rank; i++)
    if (!check_slice (i, shape[i], offsets[i], sizes[i], strides[i], error)
        || !mlattr_extent_multiply (offsets[i], source_strides[i], &shift, error)
        || !mlattr_extent_add (offset, shift, &offset, error)
        || !mlattr_extent_multiply (strides[i], source_strides[i], &result_strides[i], error))
      return NULL;

  return mlattr_memref_type_with_strides (self, sizes, result_strides, rank, offset, error);
}

MlattrMemRefType *
mlattr_memref_type_drop_dimensions (MlattrMemRefType *self,
                                    const gint64 *dropped,
                                    gsize n_dropped,
                                    GError **error)
{
  g_autoptr (MlattrStridedLayoutAttr) layout = mlattr_memref_type_get_strided_layout (self, error);
  gboolean is_dropped[MLATTR_MAX_RANK] = { FALSE };
  gint64 kept_shape[MLATTR_MAX_RANK], kept_strides[MLATTR_MAX_RANK];
  gsize rank, n_kept = 0;

  if (layout == NULL)
    return NULL;

  const gint64 *shape = mlattr_shaped_type_get_shape (MLATTR_SHAPED_TYPE (self), &rank);
  const gint64 *strides = mlattr_strided_layout_attr_get_strides (layout, &rank);

  for (gsize i = 0; i < n_dropped; i++)
    {
      if ((guint64) dropped[i] >= rank)
        return mlattr_fail_null (error, OUT_OF_RANGE,
                                 "there is no dimension %" G_GINT64_FORMAT " among %zu", dropped[i],
                                 rank);
      if (is_dropped[dropped[i]] || shape[dropped[i]] != 1)
        return mlattr_fail_null (
            error, INVALID, "dimension %" G_GINT64_FORMAT " cannot be dropped: %s", dropped[i],
            is_dropped[dropped[i]] ? "it is named twice" : "its size is not 1");
      is_dropped[dropped[i]] = TRUE;
    }

  for (gsize i = 0; i < rank; i++)
    if (!is_dropped[i])
      {
        kept_shape[n_kept] = shape[i];
        kept_strides[n_kept++] = strides[i];
      }
  return mlattr_memref_type_with_strides (self, kept_shape, kept_strides, n_kept,
                                          mlattr_strided_layout_attr_get_offset (layout), error);
}

/**
 * mlattr_memref_type_subview_reduced:
 * @self: a #MlattrMemRefType
 * @offsets: (array length=n_offsets) (nullable): the first index in each dimension
 * @n_offsets: the length of @offsets
 * @sizes: (array length=n_sizes) (nullable): how many elements to take in each
 * @n_sizes: the length of @sizes
 * @strides: (array length=n_strides) (nullable): the step in each
 * @n_strides: the length of @strides
 * @dropped: (array length=n_dropped) (nullable): the positions of the dimensions to drop
 * @n_dropped: the length of @dropped
 * @error: return location for a #GError
 *
 * Infers the type of a subview that drops dimensions of size 1.
 *
 * Returns: (transfer full): the type, or %NULL if the slice is invalid or a dropped size is not 1
 */
MlattrMemRefType *
mlattr_memref_type_subview_reduced (MlattrMemRefType *self,
                                    const gint64 *offsets,
                                    gsize n_offsets,
                                    const gint64 *sizes,
                                    gsize n_sizes,
                                    const gint64 *strides,
                                    gsize n_strides,
                                    const gint64 *dropped,
                                    gsize n_dropped,
                                    GError **error)
{
  g_return_val_if_fail (MLATTR_IS_MEMREF_TYPE (self), NULL);

  g_autoptr (MlattrMemRefType) full = mlattr_memref_type_subview (
      self, offsets, n_offsets, sizes, n_sizes, strides, n_strides, error);

  return full != NULL ? mlattr_memref_type_drop_dimensions (full, dropped, n_dropped, error) : NULL;
}

static gboolean
is_reduction_of (MlattrMemRefType *reduced, MlattrMemRefType *full)
{
  gsize rank, reduced_rank, matched = 0;
  const gint64 *shape = mlattr_shaped_type_get_shape (MLATTR_SHAPED_TYPE (full), &rank);
  const gint64 *reduced_shape =
      mlattr_shaped_type_get_shape (MLATTR_SHAPED_TYPE (reduced), &reduced_rank);

  for (gsize i = 0; i < rank; i++)
    if (matched < reduced_rank && shape[i] == reduced_shape[matched])
      matched++;
    else if (shape[i] != 1)
      return FALSE;
  return matched == reduced_rank;
}

static gsize
count_equal (const gint64 *numbers, gsize n_numbers, gint64 wanted)
{
  gsize count = 0;

  for (gsize i = 0; i < n_numbers; i++)
    count += numbers[i] == wanted;
  return count;
}

/* Sizes alone do not tell which dimensions of size 1 were dropped. Like MLIR, this drops the first
 * ones whose stride occurs more often here than in the declared type. */
static gboolean
strides_match (MlattrMemRefType *full, MlattrStridedLayoutAttr *declared)
{
  gsize rank, declared_rank, n_kept = 0;
  const gint64 *shape = mlattr_shaped_type_get_shape (MLATTR_SHAPED_TYPE (full), &rank);
  const gint64 *strides = mlattr_strided_layout_attr_get_strides (
      MLATTR_STRIDED_LAYOUT_ATTR (mlattr_memref_type_get_layout (full)), &rank);
  const gint64 *declared_strides =
      mlattr_strided_layout_attr_get_strides (declared, &declared_rank);
  gboolean drops_all = count_equal (shape, rank, 1) + declared_rank == rank;
  gint64 kept[MLATTR_MAX_RANK];

  for (gsize i = 0; i < rank; i++)
    {
      gsize left =
          count_equal (kept, n_kept, strides[i]) + count_equal (strides + i, rank - i, strides[i]);

      if (shape[i] != 1
          || (!drops_all && left <= count_equal (declared_strides, declared_rank, strides[i])))
        kept[n_kept++] = strides[i];
    }
  return mlattr_shape_equal (kept, n_kept, declared_strides, declared_rank);
}

static const char *
find_mismatch (MlattrMemRefType *expected, MlattrMemRefType *result)
{
  g_autoptr (MlattrStridedLayoutAttr) layout = mlattr_memref_type_get_strided_layout (result, NULL);
  MlattrStridedLayoutAttr *expected_layout =
      MLATTR_STRIDED_LAYOUT_ATTR (mlattr_memref_type_get_layout (expected));

  if (!is_reduction_of (result, expected))
    return "sizes";
  if (!mlattr_equal (mlattr_shaped_type_get_element_type (MLATTR_SHAPED_TYPE (expected)),
                     mlattr_shaped_type_get_element_type (MLATTR_SHAPED_TYPE (result))))
    return "element type";
  if (!mlattr_equal (mlattr_memref_type_get_memory_space (expected),
                     mlattr_memref_type_get_memory_space (result)))
    return "memory space";
  if (layout == NULL || !strides_match (expected, layout))
    return "strides";
  if (mlattr_strided_layout_attr_get_offset (layout)
      != mlattr_strided_layout_attr_get_offset (expected_layout))
    return "offset";
  return NULL;
}

/**
 * mlattr_memref_type_verify_subview:
 * @self: a #MlattrMemRefType
 * @offsets: (array length=n_offsets) (nullable): the first index in each dimension
 * @n_offsets: the length of @offsets
 * @sizes: (array length=n_sizes) (nullable): how many elements to take in each
 * @n_sizes: the length of @sizes
 * @strides: (array length=n_strides) (nullable): the step in each
 * @n_strides: the length of @strides
 * @result: the declared type
 * @error: return location for a #GError
 *
 * Checks the declared type of a subview: its sizes, element type, memory space, strides and offset.
 * It may leave out dimensions of size 1. The error says which type was expected.
 *
 * Returns: whether the slice is valid and has that type
 */
gboolean
mlattr_memref_type_verify_subview (MlattrMemRefType *self,
                                   const gint64 *offsets,
                                   gsize n_offsets,
                                   const gint64 *sizes,
                                   gsize n_sizes,
                                   const gint64 *strides,
                                   gsize n_strides,
                                   MlattrMemRefType *result,
                                   GError **error)
{
  g_return_val_if_fail (MLATTR_IS_MEMREF_TYPE (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_MEMREF_TYPE (result), FALSE);

  g_autoptr (MlattrMemRefType) expected = mlattr_memref_type_subview (
      self, offsets, n_offsets, sizes, n_sizes, strides, n_strides, error);
  if (expected == NULL)
    return FALSE;

  const char *mismatch = find_mismatch (expected, result);
  if (mismatch == NULL)
    return TRUE;

  g_autofree char *result_text = mlattr_describe (result),
                  *expected_text = mlattr_describe (expected);
  return mlattr_fail (error, INVALID,
                      "%s has the wrong %s: expected %s, or that without dimensions of size 1",
                      result_text, mismatch, expected_text);
}
