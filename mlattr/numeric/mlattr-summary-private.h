/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-encoding-private.h>

/* A summary holds running statistics, and starts zeroed. Complex numbers count by their
 * magnitude. */
typedef struct
{
  guint64 n_finite; /* zeros among them */
  guint64 n_zeros;
  guint64 n_nans;
  guint64 n_infinities;

  /* These describe the finite values, if there are any. */
  double minimum;
  double maximum;
  double mean;
  double deviation; /* of the population */
} MlattrSummary;

void mlattr_summary_add (MlattrSummary *self,
                         const MlattrEncoding *encoding,
                         const guint8 *data,
                         gsize count);

/* Adds all that @other has seen, @times over. */
void mlattr_summary_merge (MlattrSummary *self, const MlattrSummary *other, guint64 times);
