/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/analysis/mlattr-statistics.h>
#include <mlattr/document/mlattr-constant.h>
#include <mlattr/values/types/mlattr-quantized-type.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_0_3
MlattrType *mlattr_constant_get_quant_type (MlattrConstant *self);
MLATTR_AVAILABLE_IN_0_2
MlattrQuantizedType *mlattr_constant_get_quantization (MlattrConstant *self);

MLATTR_AVAILABLE_IN_0_2
MlattrView *mlattr_constant_dequantize (MlattrConstant *self, GError **error);

MLATTR_AVAILABLE_IN_0_2
MlattrStatistics *mlattr_constant_get_statistics (MlattrConstant *self,
                                                  guint n_bins,
                                                  GCancellable *cancellable,
                                                  GError **error);

G_END_DECLS
