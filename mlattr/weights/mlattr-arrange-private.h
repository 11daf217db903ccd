/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view-private.h>

/* This is an order of axes, as numpy.transpose() takes it. A length of 0 means that none was
 * given. */
typedef struct
{
  gint64 axes[MLATTR_MAX_RANK];
  gsize length;
} MlattrPermutation;

/* Tells whether the shapes are equal, apart from sizes of 1. */
gboolean mlattr_shapes_agree (const gint64 *a, gsize a_rank, const gint64 *b, gsize b_rank);

/* Tells whether the shapes have the same sizes in another order. A reshape from one to the other is
 * then likely a forgotten transposition. */
gboolean mlattr_shapes_are_reordered (const gint64 *a, gsize a_rank, const gint64 *b, gsize b_rank);

/* Permutes the view for a constant of @shape. A permutation with the view's rank applies to the
 * view itself. Otherwise the view is first given the shape that the permutation turns into
 * @shape. */
MlattrView *mlattr_view_permute_for (MlattrView *self,
                                     const MlattrPermutation *permutation,
                                     const gint64 *shape,
                                     gsize rank,
                                     GError **error);

/* Does mlattr_view_permute_for(), and then gives the result the shape of @type, which may take a
 * copy. */
MlattrView *mlattr_view_arrange (MlattrView *self,
                                 const MlattrPermutation *permutation,
                                 MlattrShapedType *type,
                                 GError **error);
