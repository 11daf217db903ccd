/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view.h>
#include <mlattr/values/types/mlattr-quantized-type.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_0_2
MlattrView *mlattr_view_dequantize (MlattrView *self, MlattrQuantizedType *type, GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrView *mlattr_view_quantize (MlattrView *self,
                                  MlattrQuantizedType *type,
                                  guint64 *n_clamped,
                                  GError **error);

G_END_DECLS
