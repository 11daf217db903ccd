/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/types/mlattr-tensor-types.h>

#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-tensor-types
 * @title: Tensor and vector types
 * @short_description: Shaped types of values
 *
 * A tensor holds numbers, vectors or a dialect's own types. A vector holds integers, indices,
 * floats or a dialect's own types, and its sizes are static and positive.
 */

enum
{
  ELEMENT_TYPE,
  ENCODING
};

MLATTR_DEFINE_IMMUTABLE (
    MlattrRankedTensorType,
    mlattr_ranked_tensor_type,
    MLATTR_TYPE_SHAPED_TYPE,
    RANKED_TENSOR_TYPE,
    mlattr_ranked_tensor_type_new (NULL, 0, mlattr_type_peek_f32 (), NULL, NULL))

MLATTR_DEFINE_IMMUTABLE (MlattrUnrankedTensorType,
                         mlattr_unranked_tensor_type,
                         MLATTR_TYPE_SHAPED_TYPE,
                         UNRANKED_TENSOR_TYPE,
                         mlattr_unranked_tensor_type_new (mlattr_type_peek_f32 (), NULL))

MLATTR_DEFINE_IMMUTABLE (MlattrVectorType,
                         mlattr_vector_type,
                         MLATTR_TYPE_SHAPED_TYPE,
                         VECTOR_TYPE,
                         mlattr_vector_type_new (NULL, 0, mlattr_type_peek_f32 (), NULL, 0, NULL))

static gboolean
check_tensor_element (MlattrType *type, GError **error)
{
  return mlattr_type_is_number (type) || MLATTR_IS_VECTOR_TYPE (type)
         || mlattr_type_is_of_a_dialect (type)
         || mlattr_refuse (type,
                           "cannot be the element of a tensor: expected an integer, index, float, "
                           "complex, vector or dialect type",
                           error);
}

static gboolean
check_vector_element (MlattrType *type, GError **error)
{
  return (mlattr_type_is_number (type) && !MLATTR_IS_COMPLEX_TYPE (type))
         || mlattr_type_is_of_a_dialect (type)
         || mlattr_refuse (
             type,
             "cannot be the element of a vector: expected an integer, index, float or dialect type",
             error);
}

/**
 * mlattr_ranked_tensor_type_new:
 * @shape: (array length=rank) (nullable): the sizes, each at least 0 or %MLATTR_DYNAMIC
 * @rank: the length of @shape
 * @element_type: the type of the elements
 * @encoding: (nullable): any attribute, as in `tensor<2xf32, "packed">`
 * @error: return location for a #GError
 *
 * Creates a tensor type, such as `tensor<2x?xf32>`.
 *
 * Returns: (transfer full): the type, or %NULL if the shape or the element type is unsuitable
 */
MlattrRankedTensorType *
mlattr_ranked_tensor_type_new (const gint64 *shape,
                               gsize rank,
                               MlattrType *element_type,
                               MlattrAttribute *encoding,
                               GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (element_type), NULL);

  if (!mlattr_check_shape (shape, rank, error) || !check_tensor_element (element_type, error))
    return NULL;

  MlattrFields fields = { MLATTR_PARTS (element_type, encoding), .numbers = shape,
                          .n_numbers = rank };
  return mlattr_immutable_new_cached (MLATTR_TYPE_RANKED_TENSOR_TYPE, &fields, error);
}

/**
 * mlattr_ranked_tensor_type_get_encoding:
 * @self: a #MlattrRankedTensorType
 *
 * Gets the encoding.
 *
 * Returns: (transfer none) (nullable): the attribute, if there is one
 */
MlattrAttribute *
mlattr_ranked_tensor_type_get_encoding (MlattrRankedTensorType *self)
{
  g_return_val_if_fail (MLATTR_IS_RANKED_TENSOR_TYPE (self), NULL);

  return mlattr_part (self, ENCODING);
}

/**
 * mlattr_unranked_tensor_type_new:
 * @element_type: the type of the elements
 * @error: return location for a #GError
 *
 * Creates a tensor type of unknown rank, such as `tensor<*xf32>`.
 *
 * Returns: (transfer full): the type, or %NULL if @element_type is unsuitable
 */
MlattrUnrankedTensorType *
mlattr_unranked_tensor_type_new (MlattrType *element_type, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (element_type), NULL);

  if (!check_tensor_element (element_type, error))
    return NULL;

  return mlattr_immutable_new_cached (MLATTR_TYPE_UNRANKED_TENSOR_TYPE,
                                      &(MlattrFields){ MLATTR_PARTS (element_type) }, error);
}

/**
 * mlattr_vector_type_new:
 * @shape: (array length=rank) (nullable): the sizes, each at least 1
 * @rank: the length of @shape
 * @element_type: the type of the elements
 * @scalable: (array length=n_scalable) (nullable): for each dimension whether it is scalable; empty
 *   if none is
 * @n_scalable: the length of @scalable
 * @error: return location for a #GError
 *
 * Creates a vector type, such as `vector<2x[4]xf32>`.
 *
 * Returns: (transfer full): the type, or %NULL if the shape or the element type is unsuitable
 */
MlattrVectorType *
mlattr_vector_type_new (const gint64 *shape,
                        gsize rank,
                        MlattrType *element_type,
                        const gboolean *scalable,
                        gsize n_scalable,
                        GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (element_type), NULL);

  gint64 numbers[2 * MLATTR_MAX_RANK];

  if (!mlattr_check_shape (shape, rank, error) || !check_vector_element (element_type, error))
    return NULL;
  if (n_scalable != 0 && n_scalable != rank)
    return mlattr_fail_null (error, INVALID, "got %zu scalable flags for %zu dimensions",
                             n_scalable, rank);

  for (gsize i = 0; i < rank; i++)
    {
      if (shape[i] <= 0)
        return mlattr_fail_null (error, INVALID,
                                 "dimension %zu of a vector must have a static, positive size", i);
      numbers[i] = shape[i];
      numbers[rank + i] = n_scalable != 0 && scalable[i];
    }

  MlattrFields fields = { MLATTR_PARTS (element_type), .numbers = numbers, .n_numbers = 2 * rank };
  return mlattr_immutable_new_cached (MLATTR_TYPE_VECTOR_TYPE, &fields, error);
}

/**
 * mlattr_vector_type_is_scalable:
 * @self: a #MlattrVectorType
 *
 * Tells whether any dimension is scalable.
 *
 * Returns: whether one is
 */
gboolean
mlattr_vector_type_is_scalable (MlattrVectorType *self)
{
  g_return_val_if_fail (MLATTR_IS_VECTOR_TYPE (self), FALSE);

  for (gsize i = 0; i < mlattr_shaped_type_get_rank (MLATTR_SHAPED_TYPE (self)); i++)
    if (mlattr_vector_type_is_dimension_scalable (self, i))
      return TRUE;
  return FALSE;
}

/**
 * mlattr_vector_type_is_dimension_scalable:
 * @self: a #MlattrVectorType
 * @dimension: a position, from 0
 *
 * Tells whether a dimension is scalable, as `[4]` is.
 *
 * Returns: whether the vector has such a dimension and it is scalable
 */
gboolean
mlattr_vector_type_is_dimension_scalable (MlattrVectorType *self, guint64 dimension)
{
  g_return_val_if_fail (MLATTR_IS_VECTOR_TYPE (self), FALSE);

  gsize rank = mlattr_shaped_type_get_rank (MLATTR_SHAPED_TYPE (self));

  return dimension < rank && mlattr_number (self, rank + dimension);
}

/**
 * mlattr_vector_type_get_scalable_dimensions:
 * @self: a #MlattrVectorType
 * @rank: (out): the length of the result
 *
 * Tells of each dimension whether it is scalable, as mlattr_vector_type_new() takes that.
 *
 * Returns: (array length=rank) (transfer full): a flag for each dimension
 *
 * Since: 0.3
 */
gboolean *
mlattr_vector_type_get_scalable_dimensions (MlattrVectorType *self, gsize *rank)
{
  g_return_val_if_fail (MLATTR_IS_VECTOR_TYPE (self), NULL);

  *rank = mlattr_shaped_type_get_rank (MLATTR_SHAPED_TYPE (self));

  gboolean *scalable = g_new (gboolean, *rank);
  for (gsize i = 0; i < *rank; i++)
    scalable[i] = mlattr_number (self, *rank + i) != 0;
  return scalable;
}
