/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/types/mlattr-type.h>

G_BEGIN_DECLS

/**
 * MlattrShapedType:
 *
 * Any tensor, vector or memref type. The class is abstract.
 */
#define MLATTR_TYPE_SHAPED_TYPE (mlattr_shaped_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrShapedType,
                                mlattr_shaped_type,
                                MLATTR,
                                SHAPED_TYPE,
                                MlattrType)

MLATTR_AVAILABLE_IN_ALL
MlattrType *mlattr_shaped_type_get_element_type (MlattrShapedType *self);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_shaped_type_has_rank (MlattrShapedType *self);
MLATTR_AVAILABLE_IN_ALL
gsize mlattr_shaped_type_get_rank (MlattrShapedType *self);
MLATTR_AVAILABLE_IN_ALL
const gint64 *mlattr_shaped_type_get_shape (MlattrShapedType *self, gsize *rank);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_shaped_type_has_static_shape (MlattrShapedType *self);
MLATTR_AVAILABLE_IN_ALL
gint64 mlattr_shaped_type_get_n_elements (MlattrShapedType *self, GError **error);

G_END_DECLS
