/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/types/mlattr-scalar-types.h>

G_BEGIN_DECLS

/**
 * MlattrGranularity:
 * @MLATTR_GRANULARITY_TENSOR: one scale for all elements
 * @MLATTR_GRANULARITY_AXIS: a scale for each index along one axis
 * @MLATTR_GRANULARITY_BLOCK: a scale for each block of elements; MLIR's "sub-channel"
 *
 * Which elements of a quantized tensor share a scale and a zero point.
 *
 * Since: 0.2
 */
typedef enum
{
  MLATTR_GRANULARITY_TENSOR,
  MLATTR_GRANULARITY_AXIS,
  MLATTR_GRANULARITY_BLOCK,
} MlattrGranularity;

/**
 * MlattrQuantizedType:
 *
 * An integer that stands for a real number, such as `!quant.uniform<u8:f32, 0.5:128>`.
 *
 * Since: 0.2
 */
#define MLATTR_TYPE_QUANTIZED_TYPE (mlattr_quantized_type_get_type ())
MLATTR_AVAILABLE_IN_0_2
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrQuantizedType,
                                mlattr_quantized_type,
                                MLATTR,
                                QUANTIZED_TYPE,
                                MlattrType)

MLATTR_AVAILABLE_IN_0_2
MlattrQuantizedType *mlattr_quantized_type_new (MlattrType *storage_type,
                                                MlattrType *expressed_type,
                                                double scale,
                                                gint64 zero_point,
                                                GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrQuantizedType *mlattr_quantized_type_new_per_axis (MlattrType *storage_type,
                                                         MlattrType *expressed_type,
                                                         gint64 axis,
                                                         const double *scales,
                                                         gsize n_scales,
                                                         const gint64 *zero_points,
                                                         gsize n_zero_points,
                                                         GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrQuantizedType *mlattr_quantized_type_new_per_block (MlattrType *storage_type,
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
                                                          GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrQuantizedType *mlattr_quantized_type_with_range (MlattrQuantizedType *self,
                                                       gint64 storage_min,
                                                       gint64 storage_max,
                                                       GError **error);

MLATTR_AVAILABLE_IN_0_2
MlattrGranularity mlattr_quantized_type_get_granularity (MlattrQuantizedType *self);
MLATTR_AVAILABLE_IN_0_2
MlattrType *mlattr_quantized_type_get_storage_type (MlattrQuantizedType *self);
MLATTR_AVAILABLE_IN_0_2
MlattrFloatType *mlattr_quantized_type_get_expressed_type (MlattrQuantizedType *self);
MLATTR_AVAILABLE_IN_0_2
gint64 mlattr_quantized_type_get_storage_min (MlattrQuantizedType *self);
MLATTR_AVAILABLE_IN_0_2
gint64 mlattr_quantized_type_get_storage_max (MlattrQuantizedType *self);
MLATTR_AVAILABLE_IN_0_2
const gint64 *mlattr_quantized_type_get_axes (MlattrQuantizedType *self, gsize *n_axes);
MLATTR_AVAILABLE_IN_0_2
const gint64 *mlattr_quantized_type_get_block_sizes (MlattrQuantizedType *self, gsize *n_axes);
MLATTR_AVAILABLE_IN_0_2
const gint64 *mlattr_quantized_type_get_scale_shape (MlattrQuantizedType *self, gsize *rank);
MLATTR_AVAILABLE_IN_0_2
const double *mlattr_quantized_type_get_scales (MlattrQuantizedType *self, gsize *n_scales);
MLATTR_AVAILABLE_IN_0_2
const gint64 *mlattr_quantized_type_get_zero_points (MlattrQuantizedType *self,
                                                     gsize *n_zero_points);

G_END_DECLS
