/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/types/mlattr-quantized-type-private.h>

/**
 * SECTION:mlattr-quantized-type
 * @title: MlattrQuantizedType
 * @short_description: Integers that stand for real numbers
 *
 * These are the uniform types of the `quant` dialect. A stored integer `q` stands for
 * `(q - zero_point) * scale`. A tensor has one scale and zero point, or one for each index along an
 * axis, or one for each block. mlattr_view_dequantize() and mlattr_view_quantize() convert between
 * the integers and the real values. A type that is not by block may store 8-bit or 4-bit floats
 * in place of integers.
 *
 * A `quant` type that breaks the rules of the constructors here is read as a #MlattrOpaqueType, as
 * are `!quant.any` and `!quant.calibrated`.
 */

static gpointer
default_new (void)
{
  g_autoptr (MlattrIntegerType) i8 = mlattr_integer_type_new (8, MLATTR_SIGNEDNESS_SIGNLESS, NULL);

  return mlattr_quantized_type_new (MLATTR_TYPE (i8), mlattr_type_peek_f32 (), 1.0, 0, NULL);
}

MLATTR_DEFINE_IMMUTABLE (MlattrQuantizedType,
                         mlattr_quantized_type,
                         MLATTR_TYPE_TYPE,
                         QUANTIZED_TYPE,
                         default_new ())

/* Adds the arguments that all constructors share to @parts, and makes the type. */
static MlattrQuantizedType *
quantized_type_new (MlattrQuantization *parts,
                    MlattrType *storage_type,
                    gsize n_zero_points,
                    GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (storage_type), NULL);
  g_return_val_if_fail (MLATTR_IS_TYPE (parts->expressed_type), NULL);

  g_autofree gint64 *zeros = NULL;
  gboolean is_unsigned = MLATTR_IS_INTEGER_TYPE (storage_type)
                         && mlattr_integer_type_get_signedness (MLATTR_INTEGER_TYPE (storage_type))
                                == MLATTR_SIGNEDNESS_UNSIGNED;

  if (!mlattr_quantized_storage_init_from_type (&parts->storage, storage_type, !is_unsigned, error))
    return NULL;

  /* Here `ui8` is the only way to ask for the usual `u8`. */
  parts->storage.is_signless = !parts->storage.is_float;

  if (n_zero_points == 0)
    parts->zero_points = zeros = g_new0 (gint64, parts->n_scales);
  else if (n_zero_points != parts->n_scales)
    return mlattr_fail_null (error, INVALID, "got %zu zero points for %zu scales", n_zero_points,
                             parts->n_scales);
  return mlattr_quantized_type_new_full (parts, error);
}

/**
 * mlattr_quantized_type_new:
 * @storage_type: an integer type of 1 to 32 bits, of which a signless one counts as signed; or
 *   `f8E4M3FN`, `f8E5M2` or `f4E2M1FN`
 * @expressed_type: the float type that the program computes with
 * @scale: a positive number within the range of @expressed_type
 * @zero_point: the integer that stands for zero
 * @error: return location for a #GError
 *
 * Creates a type with one scale, such as `!quant.uniform<u8:f32, 0.5:128>`.
 *
 * Returns: (transfer full): the type, or %NULL if an argument is unsuitable
 *
 * Since: 0.2
 */
MlattrQuantizedType *
mlattr_quantized_type_new (MlattrType *storage_type,
                           MlattrType *expressed_type,
                           double scale,
                           gint64 zero_point,
                           GError **error)
{
  MlattrQuantization parts = {
    .granularity = MLATTR_GRANULARITY_TENSOR,
    .expressed_type = expressed_type,
    .scales = &scale,
    .zero_points = &zero_point,
    .n_scales = 1,
  };

  return quantized_type_new (&parts, storage_type, 1, error);
}

/**
 * mlattr_quantized_type_new_per_axis:
 * @storage_type: as for mlattr_quantized_type_new()
 * @expressed_type: a float type
 * @axis: the dimension along which the scale changes
 * @scales: (array length=n_scales) (nullable): one for each index along @axis
 * @n_scales: the length of @scales
 * @zero_points: (array length=n_zero_points) (nullable): one for each scale, or none for zeros
 * @n_zero_points: the length of @zero_points
 * @error: return location for a #GError
 *
 * Creates a type such as `!quant.uniform<i8:f32:1, {0.5:1, 2.0}>`.
 *
 * Returns: (transfer full): the type, or %NULL if an argument is unsuitable
 *
 * Since: 0.2
 */
MlattrQuantizedType *
mlattr_quantized_type_new_per_axis (MlattrType *storage_type,
                                    MlattrType *expressed_type,
                                    gint64 axis,
                                    const double *scales,
                                    gsize n_scales,
                                    const gint64 *zero_points,
                                    gsize n_zero_points,
                                    GError **error)
{
  MlattrQuantization parts = {
    .granularity = MLATTR_GRANULARITY_AXIS,
    .expressed_type = expressed_type,
    .axes = &axis,
    .scales = scales,
    .zero_points = zero_points,
    .n_scales = n_scales,
  };

  return quantized_type_new (&parts, storage_type, n_zero_points, error);
}

/**
 * mlattr_quantized_type_new_per_block:
 * @storage_type: as for mlattr_quantized_type_new()
 * @expressed_type: a float type
 * @axes: (array length=n_axes) (nullable): the dimensions that are cut into blocks
 * @n_axes: the length of @axes
 * @block_sizes: (array length=n_block_sizes) (nullable): the size of a block along each of @axes
 * @n_block_sizes: the length of @block_sizes
 * @scale_shape: (array length=rank) (nullable): the number of blocks along each dimension of the
 *   tensor
 * @rank: the length of @scale_shape
 * @scales: (array length=n_scales) (nullable): one for each block, in row-major order
 * @n_scales: the length of @scales
 * @zero_points: (array length=n_zero_points) (nullable): one for each scale, or none for zeros
 * @n_zero_points: the length of @zero_points
 * @error: return location for a #GError
 *
 * Creates a type such as `!quant.uniform<i4:f32:{0:1, 1:32}, {{2.0:1}, {3.0}}>`. As in MLIR, the
 * scales are rounded to @expressed_type, and the zero points must fit @storage_type.
 *
 * Returns: (transfer full): the type, or %NULL if an argument is unsuitable
 *
 * Since: 0.2
 */
MlattrQuantizedType *
mlattr_quantized_type_new_per_block (MlattrType *storage_type,
                                     MlattrType *expressed_type,
                                     const gint64 *axes,
                                     gsize n_axes,
                                     const gint64 *block_sizes,
                                     gsize n_block_sizes,
                                     const gint64 *scale_shape,
                                     gsize rank,
                                     const double *scales,
                                     gsize n_scales,
                                     const gint64 *zero_points,
                                     gsize n_zero_points,
                                     GError **error)
{
  MlattrQuantization parts = {
    .granularity = MLATTR_GRANULARITY_BLOCK,
    .expressed_type = expressed_type,
    .axes = axes,
    .block_sizes = block_sizes,
    .n_axes = n_axes,
    .scale_shape = scale_shape,
    .rank = rank,
    .scales = scales,
    .zero_points = zero_points,
    .n_scales = n_scales,
  };

  if (n_block_sizes != n_axes)
    return mlattr_fail_null (error, INVALID, "got %zu block sizes for %zu axes", n_block_sizes,
                             n_axes);
  return quantized_type_new (&parts, storage_type, n_zero_points, error);
}

/**
 * mlattr_quantized_type_with_range:
 * @self: a #MlattrQuantizedType
 * @storage_min: the lowest stored integer
 * @storage_max: the highest
 * @error: return location for a #GError
 *
 * Creates the same type with another range of integers, as in `i8<-127:127>`.
 *
 * Returns: (transfer full): the type, or %NULL unless the range has two or more integers of the
 *   storage type
 *
 * Since: 0.2
 */
MlattrQuantizedType *
mlattr_quantized_type_with_range (MlattrQuantizedType *self,
                                  gint64 storage_min,
                                  gint64 storage_max,
                                  GError **error)
{
  g_return_val_if_fail (MLATTR_IS_QUANTIZED_TYPE (self), NULL);

  MlattrQuantization parts = mlattr_quantized_type_get_parts (self);

  parts.storage.min = storage_min;
  parts.storage.max = storage_max;
  return mlattr_quantized_type_new_full (&parts, error);
}

/**
 * mlattr_quantized_type_get_granularity:
 * @self: a #MlattrQuantizedType
 *
 * Tells which elements share a scale.
 *
 * Returns: the granularity
 *
 * Since: 0.2
 */
MlattrGranularity
mlattr_quantized_type_get_granularity (MlattrQuantizedType *self)
{
  g_return_val_if_fail (MLATTR_IS_QUANTIZED_TYPE (self), MLATTR_GRANULARITY_TENSOR);

  return mlattr_quantized_type_get_parts (self).granularity;
}

/**
 * mlattr_quantized_type_get_storage_type:
 * @self: a #MlattrQuantizedType
 *
 * Gets the type of the stored numbers: `i8` for signed integers, `ui8` for what the text calls `u8`
 * or `ui8`, or a float type.
 *
 * Returns: (transfer none): the type
 *
 * Since: 0.2
 */
MlattrType *
mlattr_quantized_type_get_storage_type (MlattrQuantizedType *self)
{
  g_return_val_if_fail (MLATTR_IS_QUANTIZED_TYPE (self), NULL);

  return mlattr_type_get_stored_type (MLATTR_TYPE (self));
}

/**
 * mlattr_quantized_type_get_expressed_type:
 * @self: a #MlattrQuantizedType
 *
 * Gets the float type that the integers stand for.
 *
 * Returns: (transfer none): the type
 *
 * Since: 0.2
 */
MlattrFloatType *
mlattr_quantized_type_get_expressed_type (MlattrQuantizedType *self)
{
  g_return_val_if_fail (MLATTR_IS_QUANTIZED_TYPE (self), NULL);

  return MLATTR_FLOAT_TYPE (mlattr_quantized_type_get_parts (self).expressed_type);
}

/**
 * mlattr_quantized_type_get_storage_min:
 * @self: a #MlattrQuantizedType
 *
 * Gets the lowest integer that may be stored.
 *
 * Returns: the integer
 *
 * Since: 0.2
 */
gint64
mlattr_quantized_type_get_storage_min (MlattrQuantizedType *self)
{
  g_return_val_if_fail (MLATTR_IS_QUANTIZED_TYPE (self), 0);

  return mlattr_quantized_type_get_parts (self).storage.min;
}

/**
 * mlattr_quantized_type_get_storage_max:
 * @self: a #MlattrQuantizedType
 *
 * Gets the highest integer that may be stored.
 *
 * Returns: the integer
 *
 * Since: 0.2
 */
gint64
mlattr_quantized_type_get_storage_max (MlattrQuantizedType *self)
{
  g_return_val_if_fail (MLATTR_IS_QUANTIZED_TYPE (self), 0);

  return mlattr_quantized_type_get_parts (self).storage.max;
}

/**
 * mlattr_quantized_type_get_axes:
 * @self: a #MlattrQuantizedType
 * @n_axes: (out): the length of the result
 *
 * Gets the dimensions along which the scale changes: none per tensor, and one per axis.
 *
 * Returns: (array length=n_axes) (transfer none): the dimensions
 *
 * Since: 0.2
 */
const gint64 *
mlattr_quantized_type_get_axes (MlattrQuantizedType *self, gsize *n_axes)
{
  g_return_val_if_fail (MLATTR_IS_QUANTIZED_TYPE (self), NULL);

  MlattrQuantization parts = mlattr_quantized_type_get_parts (self);

  *n_axes = parts.n_axes;
  return parts.axes;
}

/**
 * mlattr_quantized_type_get_block_sizes:
 * @self: a #MlattrQuantizedType
 * @n_axes: (out): the length of the result
 *
 * Gets how many indices in a row share a scale, along each of the axes. Per axis, that is 1.
 *
 * Returns: (array length=n_axes) (transfer none): the sizes
 *
 * Since: 0.2
 */
const gint64 *
mlattr_quantized_type_get_block_sizes (MlattrQuantizedType *self, gsize *n_axes)
{
  g_return_val_if_fail (MLATTR_IS_QUANTIZED_TYPE (self), NULL);

  MlattrQuantization parts = mlattr_quantized_type_get_parts (self);

  *n_axes = parts.n_axes;
  return parts.block_sizes;
}

/**
 * mlattr_quantized_type_get_scale_shape:
 * @self: a #MlattrQuantizedType
 * @rank: (out): the length of the result
 *
 * Gets the shape of the scales and zero points. Its rank is 0 per tensor, 1 per axis, and that of
 * the tensor per block.
 *
 * Returns: (array length=rank) (transfer none): the sizes
 *
 * Since: 0.2
 */
const gint64 *
mlattr_quantized_type_get_scale_shape (MlattrQuantizedType *self, gsize *rank)
{
  g_return_val_if_fail (MLATTR_IS_QUANTIZED_TYPE (self), NULL);

  MlattrQuantization parts = mlattr_quantized_type_get_parts (self);

  *rank = parts.rank;
  return parts.scale_shape;
}

/**
 * mlattr_quantized_type_get_scales:
 * @self: a #MlattrQuantizedType
 * @n_scales: (out): the length of the result
 *
 * Gets the scales, in row-major order.
 *
 * Returns: (array length=n_scales) (transfer none): one or more scales
 *
 * Since: 0.2
 */
const double *
mlattr_quantized_type_get_scales (MlattrQuantizedType *self, gsize *n_scales)
{
  g_return_val_if_fail (MLATTR_IS_QUANTIZED_TYPE (self), NULL);

  MlattrQuantization parts = mlattr_quantized_type_get_parts (self);

  *n_scales = parts.n_scales;
  return parts.scales;
}

/**
 * mlattr_quantized_type_get_zero_points:
 * @self: a #MlattrQuantizedType
 * @n_zero_points: (out): the length of the result
 *
 * Gets the integers that stand for zero.
 *
 * Returns: (array length=n_zero_points) (transfer none): one for each scale
 *
 * Since: 0.2
 */
const gint64 *
mlattr_quantized_type_get_zero_points (MlattrQuantizedType *self, gsize *n_zero_points)
{
  g_return_val_if_fail (MLATTR_IS_QUANTIZED_TYPE (self), NULL);

  MlattrQuantization parts = mlattr_quantized_type_get_parts (self);

  *n_zero_points = parts.n_scales;
  return parts.zero_points;
}
