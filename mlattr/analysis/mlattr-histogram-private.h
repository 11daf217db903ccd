/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view.h>

/* A histogram counts finite numbers in bins of equal width. If `low` equals `high`, the numbers in
 * that range go in the middle bin. */
typedef struct
{
  double low;
  double high;
  guint64 *bins;
  guint n_bins;
  guint64 n_below;
  guint64 n_above;
} MlattrHistogram;

gboolean mlattr_check_n_bins (guint n_bins, GError **error);

/* Counts each element of @view @times over, and @n_more_zeros besides. The caller sets the ends
 * first, and frees the bins. */
gboolean mlattr_histogram_fill (MlattrHistogram *self,
                                guint n_bins,
                                MlattrView *view,
                                guint64 times,
                                guint64 n_more_zeros,
                                GCancellable *cancellable,
                                GError **error);
