/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/analysis/mlattr-histogram-private.h>

#include <mlattr/analysis/mlattr-numbers-private.h>

#include <math.h>

#define MAX_BINS 65536

gboolean
mlattr_check_n_bins (guint n_bins, GError **error)
{
  if (n_bins > MAX_BINS)
    return mlattr_fail (error, LIMIT, "%u bins pass the limit of %d", n_bins, MAX_BINS);
  return TRUE;
}

static inline void
count (MlattrHistogram *self, double value, guint64 times)
{
  if (!isfinite (value))
    return;

  if (value < self->low)
    self->n_below += times;
  else if (value > self->high)
    self->n_above += times;
  else if (self->n_bins > 0)
    {
      /* The numbers are halved, because the span of doubles may exceed the largest one. */
      double span = self->high / 2 - self->low / 2;
      double place = span > 0 ? (value / 2 - self->low / 2) / span : 0.5;

      self->bins[MIN ((guint) (place * self->n_bins), self->n_bins - 1)] += times;
    }
}

gboolean
mlattr_histogram_fill (MlattrHistogram *self,
                       guint n_bins,
                       MlattrView *view,
                       guint64 times,
                       guint64 n_more_zeros,
                       GCancellable *cancellable,
                       GError **error)
{
  g_auto (MlattrRuns) runs;
  double values[MLATTR_NUMBERS_RUN];

  self->n_bins = n_bins;
  self->bins = g_new0 (guint64, n_bins);
  count (self, 0.0, n_more_zeros);

  mlattr_runs_init (&runs, view, MLATTR_NUMBERS_RUN);
  while (mlattr_runs_next (&runs))
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;

      mlattr_load_doubles (&view->encoding, runs.data, runs.count, values);
      for (gsize i = 0; i < runs.count; i++)
        count (self, values[i], times);
    }
  return TRUE;
}
