/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-attribute.h>
#include <mlattr/values/types/mlattr-shaped-type.h>

G_BEGIN_DECLS

/**
 * MlattrRankedTensorType:
 *
 * A tensor with a shape, such as `tensor<2x?xf32>`.
 */
#define MLATTR_TYPE_RANKED_TENSOR_TYPE (mlattr_ranked_tensor_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrRankedTensorType,
                                mlattr_ranked_tensor_type,
                                MLATTR,
                                RANKED_TENSOR_TYPE,
                                MlattrShapedType)

MLATTR_AVAILABLE_IN_ALL
MlattrRankedTensorType *mlattr_ranked_tensor_type_new (const gint64 *shape,
                                                       gsize rank,
                                                       MlattrType *element_type,
                                                       MlattrAttribute *encoding,
                                                       GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrAttribute *mlattr_ranked_tensor_type_get_encoding (MlattrRankedTensorType *self);

/**
 * MlattrUnrankedTensorType:
 *
 * A tensor of unknown rank, such as `tensor<*xf32>`.
 */
#define MLATTR_TYPE_UNRANKED_TENSOR_TYPE (mlattr_unranked_tensor_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrUnrankedTensorType,
                                mlattr_unranked_tensor_type,
                                MLATTR,
                                UNRANKED_TENSOR_TYPE,
                                MlattrShapedType)

MLATTR_AVAILABLE_IN_ALL
MlattrUnrankedTensorType *mlattr_unranked_tensor_type_new (MlattrType *element_type,
                                                           GError **error);

/**
 * MlattrVectorType:
 *
 * A vector, such as `vector<2x[4]xf32>`, whose bracketed dimensions are scalable.
 */
#define MLATTR_TYPE_VECTOR_TYPE (mlattr_vector_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrVectorType,
                                mlattr_vector_type,
                                MLATTR,
                                VECTOR_TYPE,
                                MlattrShapedType)

MLATTR_AVAILABLE_IN_ALL
MlattrVectorType *mlattr_vector_type_new (const gint64 *shape,
                                          gsize rank,
                                          MlattrType *element_type,
                                          const gboolean *scalable,
                                          gsize n_scalable,
                                          GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_vector_type_is_scalable (MlattrVectorType *self);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_vector_type_is_dimension_scalable (MlattrVectorType *self, guint64 dimension);
MLATTR_AVAILABLE_IN_0_3
gboolean *mlattr_vector_type_get_scalable_dimensions (MlattrVectorType *self, gsize *rank);

G_END_DECLS
