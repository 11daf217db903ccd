/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-arrange-private.h>

static gsize
squeeze (const gint64 *shape, gsize rank, gint64 *sizes)
{
  gsize count = 0;

  for (gsize i = 0; i < rank; i++)
    if (shape[i] != 1)
      sizes[count++] = shape[i];
  return count;
}

gboolean
mlattr_shapes_agree (const gint64 *a, gsize a_rank, const gint64 *b, gsize b_rank)
{
  gint64 x[MLATTR_MAX_RANK], y[MLATTR_MAX_RANK];
  gsize n_x = squeeze (a, a_rank, x), n_y = squeeze (b, b_rank, y);

  return mlattr_shape_equal (x, n_x, y, n_y);
}

static int
compare_sizes (const void *a, const void *b)
{
  gint64 x = *(const gint64 *) a, y = *(const gint64 *) b;

  return (x > y) - (x < y);
}

gboolean
mlattr_shapes_are_reordered (const gint64 *a, gsize a_rank, const gint64 *b, gsize b_rank)
{
  gint64 x[MLATTR_MAX_RANK], y[MLATTR_MAX_RANK];
  gsize n_x = squeeze (a, a_rank, x), n_y = squeeze (b, b_rank, y);

  if (mlattr_shape_equal (x, n_x, y, n_y))
    return FALSE;

  qsort (x, n_x, sizeof *x, compare_sizes);
  qsort (y, n_y, sizeof *y, compare_sizes);
  return mlattr_shape_equal (x, n_x, y, n_y);
}

static MlattrView *
reshape (MlattrView *self, const gint64 *shape, gsize rank, GError **error)
{
  if (mlattr_shape_equal (self->shape, self->rank, shape, rank))
    return g_object_ref (self);

  g_autoptr (GBytes) bytes = mlattr_view_to_bytes (self, error);
  if (bytes == NULL)
    return NULL;
  return mlattr_view_new_contiguous (bytes, mlattr_view_get_element_type (self), shape, rank,
                                     error);
}

MlattrView *
mlattr_view_permute_for (MlattrView *self,
                         const MlattrPermutation *permutation,
                         const gint64 *shape,
                         gsize rank,
                         GError **error)
{
  gint64 before[MLATTR_MAX_RANK];

  if (permutation->length == 0)
    return g_object_ref (self);
  if (permutation->length == self->rank)
    return mlattr_view_transpose (self, permutation->axes, self->rank, error);
  if (permutation->length != rank)
    return mlattr_fail_null (error, INVALID,
                             "the permutation has %zu axes, but the tensor has %zu and the "
                             "constant %zu",
                             permutation->length, self->rank, rank);

  for (gsize i = 0; i < rank; i++)
    before[permutation->axes[i]] = shape[i];

  g_autoptr (MlattrView) reshaped = reshape (self, before, rank, error);
  if (reshaped == NULL)
    return NULL;
  return mlattr_view_transpose (reshaped, permutation->axes, rank, error);
}

static gboolean
is_explicit_identity (const MlattrPermutation *permutation)
{
  for (gsize i = 0; i < permutation->length; i++)
    if (permutation->axes[i] != (gint64) i)
      return FALSE;
  return permutation->length > 0;
}

MlattrView *
mlattr_view_arrange (MlattrView *self,
                     const MlattrPermutation *permutation,
                     MlattrShapedType *type,
                     GError **error)
{
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);

  /* A view of the wrong size is left for the caller to refuse, in a message with both shapes. */
  if (mlattr_shaped_type_get_n_elements (type, NULL) != (gint64) self->n_elements)
    return g_object_ref (self);

  g_autoptr (MlattrView) permuted = mlattr_view_permute_for (self, permutation, shape, rank, error);
  if (permuted == NULL)
    return NULL;
  if (is_explicit_identity (permutation)
      || !mlattr_shapes_are_reordered (permuted->shape, permuted->rank, shape, rank))
    return reshape (permuted, shape, rank, error);

  g_autoptr (MlattrShapedType) given = mlattr_view_choose_type (permuted, NULL, NULL);
  g_autofree char *given_text = mlattr_describe (given), *text = mlattr_describe (type);
  return mlattr_fail_null (error, INVALID,
                           "%s has the axes of %s in another order: give the right "
                           "\"permutation\" in the map",
                           given_text, text);
}
