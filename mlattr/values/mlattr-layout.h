/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-layout-attrs.h>
#include <mlattr/values/types/mlattr-memref-type.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_ALL
MlattrStridedLayoutAttr *mlattr_memref_type_get_strided_layout (MlattrMemRefType *self,
                                                                GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrAffineMapAttr *mlattr_memref_type_get_affine_map (MlattrMemRefType *self, GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_memref_type_is_contiguous (MlattrMemRefType *self);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_memref_type_get_byte_extent (MlattrMemRefType *self,
                                             gint64 *start,
                                             gint64 *end,
                                             GError **error);

G_END_DECLS
