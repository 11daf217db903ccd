/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view-quantize.h>

/* Gives the type of dequantized values: f32 or f64. */
MlattrType *mlattr_quantized_type_peek_real_type (MlattrQuantizedType *type);

/* This is like mlattr_view_quantize(), but stores the bits of the integers as @element_type. */
MlattrView *mlattr_view_quantize_into (MlattrView *self,
                                       MlattrQuantizedType *type,
                                       MlattrType *element_type,
                                       guint64 *n_clamped,
                                       GError **error);
