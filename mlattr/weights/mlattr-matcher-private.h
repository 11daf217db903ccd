/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/weights/mlattr-arrange-private.h>
#include <mlattr/weights/mlattr-weights-private.h>

/* Finds tensors by their values. Those with the wanted number of elements are read once for each
 * element type that is asked for, and only those with the same hash are compared. */
typedef struct _MlattrMatcher MlattrMatcher;

typedef struct
{
  const char *key; /* NULL if no tensor has these values */
  MlattrPermutation permutation;

  /* If either is set, the values do not settle it. */
  const char *other_key;
  gboolean is_symmetric; /* several permutations fit */
} MlattrMatch;

MlattrMatcher *mlattr_matcher_new (MlattrWeights *weights);
void mlattr_matcher_free (MlattrMatcher *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrMatcher, mlattr_matcher_free)

/* Looks for a tensor that mlattr_view_arrange() and a conversion turn into @wanted, bit for bit. If
 * that of @own_key fits, no other counts. @own_key may be NULL. */
MlattrMatch mlattr_matcher_find (MlattrMatcher *self, MlattrView *wanted, const char *own_key);
