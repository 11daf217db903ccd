/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view-quantize.h>

/* Whether elements of @element_type can hold the stored integers of @type. */
gboolean mlattr_quantized_type_check_carrier (MlattrQuantizedType *type,
                                              MlattrType *element_type,
                                              GError **error);

/* What dequantizing gives: f32 or f64. */
MlattrType *mlattr_quantized_type_peek_real_type (MlattrQuantizedType *type);

/* mlattr_view_quantize() with the bits of the integers put in elements of @element_type. */
MlattrView *mlattr_view_quantize_into (MlattrView *self,
                                       MlattrQuantizedType *type,
                                       MlattrType *element_type,
                                       guint64 *n_clamped,
                                       GError **error);
