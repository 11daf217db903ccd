/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/analysis/mlattr-difference.h>

typedef struct
{
  /* If either tolerance is above zero, elements agree where |a - b| ≤ absolute + relative × |b|,
   * and where both are NaN. Otherwise their bits must be equal. */
  double relative_tolerance;
  double absolute_tolerance;

  guint64 count;         /* of the elements that do not agree */
  guint64 n_tolerated;   /* of those that agree though their bits differ */
  double largest;        /* distance between elements that do not agree */
  double sum_of_squares; /* of all distances, tolerated or not */
} MlattrDifference;

/* Adds to @self what differs between two constants, whose types must be equal. */
gboolean mlattr_difference_measure (MlattrDifference *self,
                                    MlattrElementsAttr *a,
                                    MlattrElementsAttr *b,
                                    GCancellable *cancellable,
                                    GError **error);

/* Gives the Euclidean norm of the distances divided by the norm of @a, or NaN for strings. @a must
 * be the constant that mlattr_difference_measure() got as its @a. */
double mlattr_difference_get_relative_error (const MlattrDifference *self, MlattrElementsAttr *a);
