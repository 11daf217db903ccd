/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/types/mlattr-memref-type.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_ALL
MlattrMemRefType *mlattr_memref_type_subview (MlattrMemRefType *self,
                                              const gint64 *offsets,
                                              gsize n_offsets,
                                              const gint64 *sizes,
                                              gsize n_sizes,
                                              const gint64 *strides,
                                              gsize n_strides,
                                              GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrMemRefType *mlattr_memref_type_subview_reduced (MlattrMemRefType *self,
                                                      const gint64 *offsets,
                                                      gsize n_offsets,
                                                      const gint64 *sizes,
                                                      gsize n_sizes,
                                                      const gint64 *strides,
                                                      gsize n_strides,
                                                      const gint64 *dropped,
                                                      gsize n_dropped,
                                                      GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_memref_type_verify_subview (MlattrMemRefType *self,
                                            const gint64 *offsets,
                                            gsize n_offsets,
                                            const gint64 *sizes,
                                            gsize n_sizes,
                                            const gint64 *strides,
                                            gsize n_strides,
                                            MlattrMemRefType *result,
                                            GError **error);

G_END_DECLS
