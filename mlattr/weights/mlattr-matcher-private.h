/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/weights/mlattr-arrange-private.h>
#include <mlattr/weights/mlattr-weights-private.h>

/* A matcher finds tensors by their values. It hashes those with the wanted number of elements, once
 * for each element type that is asked for, and compares only those with the wanted hash. */
typedef struct _MlattrMatcher MlattrMatcher;

typedef struct
{
  const char *key; /* NULL if no tensor has these values */
  MlattrPermutation permutation;

  /* If either of these is set, the match is ambiguous. */
  const char *other_key;
  gboolean is_symmetric; /* several permutations fit */
} MlattrMatch;

MlattrMatcher *mlattr_matcher_new (MlattrWeights *weights);
void mlattr_matcher_free (MlattrMatcher *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrMatcher, mlattr_matcher_free)

/* Looks for a tensor that mlattr_view_arrange() and a conversion turn into @wanted, bit for bit. If
 * the tensor @own_key fits, no other is tried. @own_key may be NULL. */
MlattrMatch mlattr_matcher_find (MlattrMatcher *self, MlattrView *wanted, const char *own_key);
