/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/types/mlattr-memref-type.h>

G_BEGIN_DECLS

/**
 * MlattrView:
 *
 * A #GBytes seen through an element type, a shape, strides and an offset.
 */
#define MLATTR_TYPE_VIEW (mlattr_view_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrView, mlattr_view, MLATTR, VIEW, GObject)

MLATTR_AVAILABLE_IN_ALL
MlattrView *mlattr_view_new (GBytes *bytes, MlattrMemRefType *type, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrView *mlattr_view_new_contiguous (GBytes *bytes,
                                        MlattrType *element_type,
                                        const gint64 *shape,
                                        gsize rank,
                                        GError **error);

MLATTR_AVAILABLE_IN_ALL
GBytes *mlattr_view_get_bytes (MlattrView *self);
MLATTR_AVAILABLE_IN_ALL
MlattrType *mlattr_view_get_element_type (MlattrView *self);
MLATTR_AVAILABLE_IN_ALL
const gint64 *mlattr_view_get_shape (MlattrView *self, gsize *rank);
MLATTR_AVAILABLE_IN_ALL
const gint64 *mlattr_view_get_strides (MlattrView *self, gsize *rank);
MLATTR_AVAILABLE_IN_ALL
gint64 mlattr_view_get_offset (MlattrView *self);
MLATTR_AVAILABLE_IN_ALL
gint64 mlattr_view_get_n_elements (MlattrView *self);
MLATTR_AVAILABLE_IN_ALL
MlattrMemRefType *mlattr_view_get_memref_type (MlattrView *self);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_view_is_contiguous (MlattrView *self);

MLATTR_AVAILABLE_IN_ALL
MlattrView *mlattr_view_subview (MlattrView *self,
                                 const gint64 *offsets,
                                 gsize n_offsets,
                                 const gint64 *sizes,
                                 gsize n_sizes,
                                 const gint64 *strides,
                                 gsize n_strides,
                                 GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrView *mlattr_view_drop_dimensions (MlattrView *self,
                                         const gint64 *dropped,
                                         gsize n_dropped,
                                         GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrView *
mlattr_view_transpose (MlattrView *self, const gint64 *permutation, gsize rank, GError **error);

G_END_DECLS
