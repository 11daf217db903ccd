/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-dense-attrs.h>

G_BEGIN_DECLS

/**
 * MlattrSparseElementsAttr:
 *
 * A tensor that is zero but for some elements: `sparse<[[1]], [5]> : tensor<4xi8>`.
 */
#define MLATTR_TYPE_SPARSE_ELEMENTS_ATTR (mlattr_sparse_elements_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrSparseElementsAttr,
                                mlattr_sparse_elements_attr,
                                MLATTR,
                                SPARSE_ELEMENTS_ATTR,
                                MlattrElementsAttr)

MLATTR_AVAILABLE_IN_ALL
MlattrSparseElementsAttr *mlattr_sparse_elements_attr_new (MlattrShapedType *type,
                                                           MlattrDenseElementsAttr *indices,
                                                           MlattrElementsAttr *values,
                                                           GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrSparseElementsAttr *mlattr_sparse_elements_attr_new_from_view (MlattrView *view,
                                                                     MlattrShapedType *type,
                                                                     GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrDenseElementsAttr *mlattr_sparse_elements_attr_get_indices (MlattrSparseElementsAttr *self);
MLATTR_AVAILABLE_IN_ALL
MlattrElementsAttr *mlattr_sparse_elements_attr_get_values (MlattrSparseElementsAttr *self);
MLATTR_AVAILABLE_IN_ALL
MlattrDenseElementsAttr *mlattr_sparse_elements_attr_to_dense (MlattrSparseElementsAttr *self,
                                                               GError **error);

G_END_DECLS
