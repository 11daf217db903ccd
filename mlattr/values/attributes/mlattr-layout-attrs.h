/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/affine/mlattr-affine-expr.h>
#include <mlattr/values/attributes/mlattr-attribute.h>

G_BEGIN_DECLS

/**
 * MlattrStridedLayoutAttr:
 *
 * The strides and offset of a memref, such as `strided<[10, 1], offset: 11>`.
 */
#define MLATTR_TYPE_STRIDED_LAYOUT_ATTR (mlattr_strided_layout_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrStridedLayoutAttr,
                                mlattr_strided_layout_attr,
                                MLATTR,
                                STRIDED_LAYOUT_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrStridedLayoutAttr *
mlattr_strided_layout_attr_new (gint64 offset, const gint64 *strides, gsize rank, GError **error);
MLATTR_AVAILABLE_IN_ALL
gint64 mlattr_strided_layout_attr_get_offset (MlattrStridedLayoutAttr *self);
MLATTR_AVAILABLE_IN_ALL
const gint64 *mlattr_strided_layout_attr_get_strides (MlattrStridedLayoutAttr *self, gsize *rank);

/**
 * MlattrAffineMapAttr:
 *
 * A map between indices, such as `affine_map<(d0, d1) -> (d1, d0)>`.
 */
#define MLATTR_TYPE_AFFINE_MAP_ATTR (mlattr_affine_map_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrAffineMapAttr,
                                mlattr_affine_map_attr,
                                MLATTR,
                                AFFINE_MAP_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrAffineMapAttr *mlattr_affine_map_attr_new (guint n_dimensions,
                                                 guint n_symbols,
                                                 MlattrAffineExpr **results,
                                                 gsize n_results,
                                                 GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrAffineMapAttr *mlattr_affine_map_attr_new_identity (guint n_dimensions, GError **error);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_affine_map_attr_get_n_dimensions (MlattrAffineMapAttr *self);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_affine_map_attr_get_n_symbols (MlattrAffineMapAttr *self);
MLATTR_AVAILABLE_IN_ALL
MlattrAffineExpr **mlattr_affine_map_attr_get_results (MlattrAffineMapAttr *self, gsize *n_results);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_affine_map_attr_is_identity (MlattrAffineMapAttr *self);

/**
 * MlattrIntegerSetAttr:
 *
 * The points that meet some constraints, such as `affine_set<(d0) : (d0 >= 0)>`.
 */
#define MLATTR_TYPE_INTEGER_SET_ATTR (mlattr_integer_set_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrIntegerSetAttr,
                                mlattr_integer_set_attr,
                                MLATTR,
                                INTEGER_SET_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrIntegerSetAttr *mlattr_integer_set_attr_new (guint n_dimensions,
                                                   guint n_symbols,
                                                   MlattrAffineExpr **constraints,
                                                   gsize n_constraints,
                                                   const gboolean *equalities,
                                                   gsize n_equalities,
                                                   GError **error);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_integer_set_attr_get_n_dimensions (MlattrIntegerSetAttr *self);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_integer_set_attr_get_n_symbols (MlattrIntegerSetAttr *self);
MLATTR_AVAILABLE_IN_ALL
MlattrAffineExpr **mlattr_integer_set_attr_get_constraints (MlattrIntegerSetAttr *self,
                                                            gsize *n_constraints);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_integer_set_attr_is_equality (MlattrIntegerSetAttr *self, guint64 index);

G_END_DECLS
