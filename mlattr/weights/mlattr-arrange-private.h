/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view-private.h>

/* An order of axes, as numpy.transpose() takes it. Of length 0, none was asked for. */
typedef struct
{
  gint64 axes[MLATTR_MAX_RANK];
  gsize length;
} MlattrPermutation;

/* Whether the shapes are equal but for sizes of 1. */
gboolean mlattr_shapes_agree (const gint64 *a, gsize a_rank, const gint64 *b, gsize b_rank);

/* Whether they have the same sizes in another order. A reshape from one to the other is more likely
 * a transposition that was forgotten. */
gboolean mlattr_shapes_are_reordered (const gint64 *a, gsize a_rank, const gint64 *b, gsize b_rank);

/* Puts the elements in the order that a tensor of @shape has them in, without a copy. If the
 * permutation has the view's rank it applies to the view; otherwise the view is first given the
 * shape that the permutation turns into @shape. */
MlattrView *mlattr_view_permute_for (MlattrView *self,
                                     const MlattrPermutation *permutation,
                                     const gint64 *shape,
                                     gsize rank,
                                     GError **error);

/* The same, and then gives the result that shape, which may take a copy. */
MlattrView *mlattr_view_arrange (MlattrView *self,
                                 const MlattrPermutation *permutation,
                                 MlattrShapedType *type,
                                 GError **error);
