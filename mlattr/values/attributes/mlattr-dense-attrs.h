/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-elements-attr.h>
#include <mlattr/values/attributes/mlattr-string-attrs.h>

G_BEGIN_DECLS

/**
 * MlattrDenseElementsAttr:
 *
 * A tensor of numbers, such as `dense<[1, 2]> : tensor<2xi8>`.
 */
#define MLATTR_TYPE_DENSE_ELEMENTS_ATTR (mlattr_dense_elements_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrDenseElementsAttr,
                                mlattr_dense_elements_attr,
                                MLATTR,
                                DENSE_ELEMENTS_ATTR,
                                MlattrElementsAttr)

MLATTR_AVAILABLE_IN_ALL
MlattrDenseElementsAttr *
mlattr_dense_elements_attr_new (MlattrShapedType *type, GBytes *data, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrDenseElementsAttr *mlattr_dense_elements_attr_new_splat (MlattrShapedType *type,
                                                               MlattrAttribute *element,
                                                               GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrDenseElementsAttr *
mlattr_dense_elements_attr_new_from_view (MlattrView *view, MlattrShapedType *type, GError **error);
MLATTR_AVAILABLE_IN_ALL
GBytes *mlattr_dense_elements_attr_get_raw_data (MlattrDenseElementsAttr *self);

/**
 * MlattrDenseStringElementsAttr:
 *
 * A tensor of strings, such as `dense<["a", "b"]> : tensor<2x!tf.string>`.
 */
#define MLATTR_TYPE_DENSE_STRING_ELEMENTS_ATTR (mlattr_dense_string_elements_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrDenseStringElementsAttr,
                                mlattr_dense_string_elements_attr,
                                MLATTR,
                                DENSE_STRING_ELEMENTS_ATTR,
                                MlattrElementsAttr)

MLATTR_AVAILABLE_IN_ALL
MlattrDenseStringElementsAttr *mlattr_dense_string_elements_attr_new (MlattrShapedType *type,
                                                                      MlattrStringAttr **strings,
                                                                      gsize n_strings,
                                                                      GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrStringAttr **
mlattr_dense_string_elements_attr_get_strings (MlattrDenseStringElementsAttr *self,
                                               gsize *n_strings);

/**
 * MlattrDenseResourceElementsAttr:
 *
 * A tensor whose data is kept under a key: `dense_resource<key> : tensor<2xi8>`.
 */
#define MLATTR_TYPE_DENSE_RESOURCE_ELEMENTS_ATTR (mlattr_dense_resource_elements_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrDenseResourceElementsAttr,
                                mlattr_dense_resource_elements_attr,
                                MLATTR,
                                DENSE_RESOURCE_ELEMENTS_ATTR,
                                MlattrElementsAttr)

MLATTR_AVAILABLE_IN_ALL
MlattrDenseResourceElementsAttr *mlattr_dense_resource_elements_attr_new (MlattrShapedType *type,
                                                                          MlattrStringAttr *key,
                                                                          GBytes *data,
                                                                          guint alignment,
                                                                          GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrStringAttr *
mlattr_dense_resource_elements_attr_get_key (MlattrDenseResourceElementsAttr *self);
MLATTR_AVAILABLE_IN_ALL
GBytes *mlattr_dense_resource_elements_attr_get_raw_data (MlattrDenseResourceElementsAttr *self);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_dense_resource_elements_attr_get_alignment (MlattrDenseResourceElementsAttr *self);

G_END_DECLS
