/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/types/mlattr-shaped-type.h>

#include <mlattr/values/types/mlattr-tensor-types.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-shaped-type
 * @title: MlattrShapedType
 * @short_description: The base of tensor, vector and memref types
 *
 * A shaped type has an element type and, unless it is unranked, a list of sizes. A size of
 * %MLATTR_DYNAMIC is not known, and prints as `?`.
 */

/* In every subclass the first part is the element type, and the numbers start with the shape. */
MLATTR_DEFINE_ABSTRACT_IMMUTABLE (MlattrShapedType,
                                  mlattr_shaped_type,
                                  MLATTR_TYPE_TYPE,
                                  UNRANKED_TENSOR_TYPE,
                                  mlattr_unranked_tensor_type_new (mlattr_type_peek_f32 (), NULL))

/* These skip the check of the class, which the public getters have made already. */
static gboolean
has_rank (MlattrShapedType *self)
{
  return mlattr_kind (self) != MLATTR_KIND_UNRANKED_TENSOR_TYPE
         && mlattr_kind (self) != MLATTR_KIND_UNRANKED_MEMREF_TYPE;
}

static gsize
get_rank (MlattrShapedType *self)
{
  return mlattr_fields (self)->n_numbers / (mlattr_kind (self) == MLATTR_KIND_VECTOR_TYPE ? 2 : 1);
}

static gboolean
has_static_shape (MlattrShapedType *self)
{
  for (gsize i = 0; i < get_rank (self); i++)
    if (mlattr_number (self, i) == MLATTR_DYNAMIC)
      return FALSE;
  return has_rank (self);
}

gboolean
mlattr_check_rank (guint64 rank, GError **error)
{
  if (rank > MLATTR_MAX_RANK)
    return mlattr_fail (error, LIMIT, "the rank passes the limit of %d dimensions",
                        MLATTR_MAX_RANK);
  return TRUE;
}

gboolean
mlattr_check_shape (const gint64 *shape, gsize rank, GError **error)
{
  if (!mlattr_check_rank (rank, error))
    return FALSE;

  for (gsize i = 0; i < rank; i++)
    if (shape[i] < 0 && shape[i] != MLATTR_DYNAMIC)
      return mlattr_fail (error, INVALID, "dimension %zu has the negative size %" G_GINT64_FORMAT,
                          i, shape[i]);
  return TRUE;
}

gboolean
mlattr_shape_equal (const gint64 *a, gsize a_rank, const gint64 *b, gsize b_rank)
{
  return a_rank == b_rank && (a_rank == 0 || memcmp (a, b, a_rank * sizeof *a) == 0);
}

/**
 * mlattr_shaped_type_get_element_type:
 * @self: a #MlattrShapedType
 *
 * Gets the type of the elements.
 *
 * Returns: (transfer none): the type
 */
MlattrType *
mlattr_shaped_type_get_element_type (MlattrShapedType *self)
{
  g_return_val_if_fail (MLATTR_IS_SHAPED_TYPE (self), NULL);

  return mlattr_part (self, 0);
}

/**
 * mlattr_shaped_type_has_rank:
 * @self: a #MlattrShapedType
 *
 * Tells `tensor<2x?xf32>` from `tensor<*xf32>`.
 *
 * Returns: whether the number of dimensions is known
 */
gboolean
mlattr_shaped_type_has_rank (MlattrShapedType *self)
{
  g_return_val_if_fail (MLATTR_IS_SHAPED_TYPE (self), FALSE);

  return has_rank (self);
}

/**
 * mlattr_shaped_type_get_rank:
 * @self: a #MlattrShapedType
 *
 * Counts the dimensions.
 *
 * Returns: the rank, or 0 for an unranked type
 */
gsize
mlattr_shaped_type_get_rank (MlattrShapedType *self)
{
  g_return_val_if_fail (MLATTR_IS_SHAPED_TYPE (self), 0);

  return get_rank (self);
}

/**
 * mlattr_shaped_type_get_shape:
 * @self: a #MlattrShapedType
 * @rank: (out): the length of the result
 *
 * Gets the size of each dimension. An unranked type gives none.
 *
 * Returns: (array length=rank) (transfer none): the sizes
 */
const gint64 *
mlattr_shaped_type_get_shape (MlattrShapedType *self, gsize *rank)
{
  g_return_val_if_fail (MLATTR_IS_SHAPED_TYPE (self), NULL);

  *rank = get_rank (self);
  return mlattr_fields (self)->numbers;
}

/**
 * mlattr_shaped_type_has_static_shape:
 * @self: a #MlattrShapedType
 *
 * Tells whether the rank and every size are known.
 *
 * Returns: whether the shape is static
 */
gboolean
mlattr_shaped_type_has_static_shape (MlattrShapedType *self)
{
  g_return_val_if_fail (MLATTR_IS_SHAPED_TYPE (self), FALSE);

  return has_static_shape (self);
}

static gboolean
fail_to_count (MlattrShapedType *self, const char *unit, GError **error)
{
  g_autofree char *text = mlattr_describe (self);

  return mlattr_fail (error, LIMIT, "the number of %s in %s overflows 64 bits", unit, text);
}

/**
 * mlattr_shaped_type_get_n_elements:
 * @self: a #MlattrShapedType
 * @error: return location for a #GError
 *
 * Counts the elements.
 *
 * Returns: the count, or -1 if the shape is not static or the count overflows
 */
gint64
mlattr_shaped_type_get_n_elements (MlattrShapedType *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_SHAPED_TYPE (self), 0);

  gsize rank = get_rank (self);
  const gint64 *shape = mlattr_fields (self)->numbers;
  gboolean overflowed = FALSE;
  gint64 count = 1;

  if (!has_static_shape (self))
    {
      mlattr_refuse (self, "does not have a static shape", error);
      return -1;
    }

  for (gsize i = 0; i < rank; i++)
    {
      if (shape[i] == 0)
        return 0;
      overflowed |= __builtin_mul_overflow (count, shape[i], &count);
    }
  if (!overflowed)
    return count;

  fail_to_count (self, "elements", error);
  return -1;
}

gboolean
mlattr_shaped_type_get_data_size (MlattrShapedType *type, guint64 *size, GError **error)
{
  MlattrEncoding encoding;
  gint64 count = mlattr_shaped_type_get_n_elements (type, error);

  if (count < 0 || !mlattr_type_get_encoding (mlattr_part (type, 0), &encoding, error))
    return FALSE;
  return g_uint64_checked_mul (size, count, mlattr_encoding_get_size (&encoding))
         || fail_to_count (type, "bytes", error);
}
