/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-layout-attrs.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_0_2
MlattrAffineExpr *mlattr_affine_expr_combine (MlattrAffineExpr *self,
                                              MlattrAffineKind kind,
                                              MlattrAffineExpr *other,
                                              GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrAffineExpr *
mlattr_affine_expr_compose (MlattrAffineExpr *self, MlattrAffineMapAttr *map, GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrAffineExpr *mlattr_affine_expr_shift (MlattrAffineExpr *self,
                                            MlattrAffineKind kind,
                                            guint start,
                                            guint end,
                                            guint distance,
                                            GError **error);

MLATTR_AVAILABLE_IN_0_2
MlattrAffineMapAttr *
mlattr_affine_map_attr_new_minor_identity (guint n_dimensions, guint n_results, GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrAffineMapAttr *
mlattr_affine_map_attr_new_permutation (const gint64 *positions, gsize n_positions, GError **error);
MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_affine_map_attr_is_permutation (MlattrAffineMapAttr *self);
MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_affine_map_attr_is_projected_permutation (MlattrAffineMapAttr *self);
MLATTR_AVAILABLE_IN_0_2
MlattrAffineMapAttr *mlattr_affine_map_attr_get_submap (MlattrAffineMapAttr *self,
                                                        const gint64 *positions,
                                                        gsize n_positions,
                                                        GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrAffineMapAttr *mlattr_affine_map_attr_replace (MlattrAffineMapAttr *self,
                                                     MlattrAffineExpr *old,
                                                     MlattrAffineExpr *replacement,
                                                     guint n_dimensions,
                                                     guint n_symbols,
                                                     GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrAffineMapAttr *mlattr_affine_map_attr_compose (MlattrAffineMapAttr *self,
                                                     MlattrAffineMapAttr *inner,
                                                     GError **error);
MLATTR_AVAILABLE_IN_0_2
GPtrArray *mlattr_affine_map_attr_compress_unused_symbols (MlattrAffineMapAttr **maps,
                                                           gsize n_maps,
                                                           GError **error);

MLATTR_AVAILABLE_IN_0_2
MlattrIntegerSetAttr *
mlattr_integer_set_attr_new_empty (guint n_dimensions, guint n_symbols, GError **error);
MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_integer_set_attr_is_canonical_empty (MlattrIntegerSetAttr *self);
MLATTR_AVAILABLE_IN_0_2
MlattrIntegerSetAttr *mlattr_integer_set_attr_substitute (MlattrIntegerSetAttr *self,
                                                          MlattrAffineExpr **dimensions,
                                                          gsize n_dimensions,
                                                          MlattrAffineExpr **symbols,
                                                          gsize n_symbols,
                                                          guint n_new_dimensions,
                                                          guint n_new_symbols,
                                                          GError **error);

G_END_DECLS
