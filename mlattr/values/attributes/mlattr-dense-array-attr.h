/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view.h>

G_BEGIN_DECLS

/**
 * MlattrDenseArrayAttr:
 *
 * A flat list of numbers, such as `array<i64: 1, 2>`.
 */
#define MLATTR_TYPE_DENSE_ARRAY_ATTR (mlattr_dense_array_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrDenseArrayAttr,
                                mlattr_dense_array_attr,
                                MLATTR,
                                DENSE_ARRAY_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrDenseArrayAttr *
mlattr_dense_array_attr_new (MlattrType *element_type, GBytes *data, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrType *mlattr_dense_array_attr_get_element_type (MlattrDenseArrayAttr *self);
MLATTR_AVAILABLE_IN_ALL
gint64 mlattr_dense_array_attr_get_n_elements (MlattrDenseArrayAttr *self);
MLATTR_AVAILABLE_IN_ALL
GBytes *mlattr_dense_array_attr_get_raw_data (MlattrDenseArrayAttr *self);
MLATTR_AVAILABLE_IN_ALL
MlattrView *mlattr_dense_array_attr_get_view (MlattrDenseArrayAttr *self, GError **error);

G_END_DECLS
