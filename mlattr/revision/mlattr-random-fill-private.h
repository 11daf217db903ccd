/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view.h>
#include <mlattr/values/types/mlattr-quantized-type.h>

/* A random fill stands in for a weight. Its values are spread evenly over a range, and are
 * generated again from these fields whenever they are needed. */
typedef struct
{
  double low;
  double high;
  guint64 stream; /* differs between weights */
  guint64 seed;
  MlattrQuantizedType *quantization; /* the source's, or NULL */
} MlattrRandomFill;

/* Sets the range from @old, which is NULL if there is no data. Fails unless @type has numbers. */
gboolean mlattr_random_fill_fit (MlattrRandomFill *self,
                                 MlattrShapedType *type,
                                 MlattrView *old,
                                 GCancellable *cancellable,
                                 GError **error);

MlattrView *
mlattr_random_fill_generate (const MlattrRandomFill *self, MlattrShapedType *type, GError **error);

/* Tells whether the first elements of @view are those of the fill, for some seed. */
gboolean mlattr_random_fill_matches (const MlattrRandomFill *self, MlattrView *view);

/* Tells whether @view is an attention mask. That has either floats that are 0 or at most -10⁴ and
 * not all 0, or booleans that are the same along each diagonal. */
gboolean mlattr_view_is_mask (MlattrView *view);
