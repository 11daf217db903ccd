/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/analysis/mlattr-statistics.h>

#include <mlattr/analysis/mlattr-histogram-private.h>
#include <mlattr/numeric/mlattr-summary-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-view-private.h>

#include <math.h>

/**
 * SECTION:mlattr-statistics
 * @title: MlattrStatistics
 * @short_description: A summary of tensor data
 *
 * The minimum, maximum, mean, standard deviation and histogram are over the finite elements, and
 * are NaN or empty if there are none. They are computed in double precision. A complex number
 * counts by its magnitude.
 *
 * Splats and sparse constants are never expanded, so their shape does not affect the time.
 */

/* A run of this size is worth several threads, and short enough for a prompt cancellation. */
#define SUMMARY_RUN_SIZE ((gsize) 64 << 20)

struct _MlattrStatistics
{
  GObject parent_instance;

  MlattrSummary summary;
  MlattrHistogram histogram;
};

struct _MlattrStatisticsClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrStatistics, mlattr_statistics, G_TYPE_OBJECT)

static void
mlattr_statistics_finalize (GObject *object)
{
  g_free (MLATTR_STATISTICS (object)->histogram.bins);
  G_OBJECT_CLASS (mlattr_statistics_parent_class)->finalize (object);
}

static void
mlattr_statistics_class_init (MlattrStatisticsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_statistics_finalize;
}

static void
mlattr_statistics_init (MlattrStatistics *self)
{
}

/* Summarizes the elements of a view and @n_more_zeros besides. */
static MlattrStatistics *
summarize (MlattrView *view,
           guint64 n_more_zeros,
           guint n_bins,
           GCancellable *cancellable,
           GError **error)
{
  g_autoptr (MlattrStatistics) self = g_object_new (MLATTR_TYPE_STATISTICS, NULL);
  guint64 times;
  g_autoptr (MlattrView) once = mlattr_view_drop_repeats (view, &times);
  MlattrSummary summary = { 0 };
  g_auto (MlattrRuns) runs;

  mlattr_runs_init (&runs, once,
                    (once->is_contiguous ? SUMMARY_RUN_SIZE : MLATTR_SINK_CHUNK)
                        / once->element_size);
  if (!mlattr_check_n_bins (n_bins, error))
    return NULL;

  while (mlattr_runs_next (&runs))
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      mlattr_summary_add (&summary, &once->encoding, runs.data, runs.count);
    }
  mlattr_summary_merge (&self->summary, &summary, times);
  if (n_more_zeros > 0)
    mlattr_summary_merge (&self->summary, &(MlattrSummary){ .n_finite = 1, .n_zeros = 1 },
                          n_more_zeros);
  if (n_bins == 0)
    return g_steal_pointer (&self);

  self->histogram.low = self->summary.minimum;
  self->histogram.high = self->summary.maximum;
  if (!mlattr_histogram_fill (&self->histogram, n_bins, once, times, n_more_zeros, cancellable,
                              error))
    return NULL;
  return g_steal_pointer (&self);
}

/**
 * mlattr_view_get_statistics:
 * @self: a #MlattrView
 * @n_bins: the bins of the histogram, at most 65536; 0 for none, which saves a second pass
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Summarizes the elements of a view.
 *
 * Returns: (transfer full): the statistics, or %NULL if cancelled
 */
MlattrStatistics *
mlattr_view_get_statistics (MlattrView *self,
                            guint n_bins,
                            GCancellable *cancellable,
                            GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);

  return summarize (self, 0, n_bins, cancellable, error);
}

/**
 * mlattr_elements_attr_get_statistics:
 * @self: a #MlattrElementsAttr
 * @n_bins: as for mlattr_view_get_statistics()
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Summarizes the elements of a constant.
 *
 * Returns: (transfer full): the statistics, or %NULL for strings, for a resource without data, and
 *   if cancelled
 */
MlattrStatistics *
mlattr_elements_attr_get_statistics (MlattrElementsAttr *self,
                                     guint n_bins,
                                     GCancellable *cancellable,
                                     GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (self), NULL);

  g_autoptr (MlattrView) view = MLATTR_IS_SPARSE_ELEMENTS_ATTR (self)
                                    ? mlattr_sparse_elements_attr_get_visible_values (
                                        MLATTR_SPARSE_ELEMENTS_ATTR (self), NULL, error)
                                    : mlattr_elements_attr_get_view (self, error);

  return view != NULL
             ? summarize (view, mlattr_elements_attr_get_n_elements (self) - view->n_elements,
                          n_bins, cancellable, error)
             : NULL;
}

/**
 * mlattr_statistics_get_n_finite:
 * @self: a #MlattrStatistics
 *
 * Counts the elements that are neither NaN nor infinite.
 *
 * Returns: the count
 */
guint64
mlattr_statistics_get_n_finite (MlattrStatistics *self)
{
  g_return_val_if_fail (MLATTR_IS_STATISTICS (self), 0);

  return self->summary.n_finite;
}

/**
 * mlattr_statistics_get_n_zeros:
 * @self: a #MlattrStatistics
 *
 * Counts the zeros of either sign.
 *
 * Returns: the count
 */
guint64
mlattr_statistics_get_n_zeros (MlattrStatistics *self)
{
  g_return_val_if_fail (MLATTR_IS_STATISTICS (self), 0);

  return self->summary.n_zeros;
}

/**
 * mlattr_statistics_get_n_nans:
 * @self: a #MlattrStatistics
 *
 * Counts the NaNs.
 *
 * Returns: the count
 */
guint64
mlattr_statistics_get_n_nans (MlattrStatistics *self)
{
  g_return_val_if_fail (MLATTR_IS_STATISTICS (self), 0);

  return self->summary.n_nans;
}

/**
 * mlattr_statistics_get_n_infinities:
 * @self: a #MlattrStatistics
 *
 * Counts the infinities of either sign.
 *
 * Returns: the count
 */
guint64
mlattr_statistics_get_n_infinities (MlattrStatistics *self)
{
  g_return_val_if_fail (MLATTR_IS_STATISTICS (self), 0);

  return self->summary.n_infinities;
}

/**
 * mlattr_statistics_get_minimum:
 * @self: a #MlattrStatistics
 *
 * Gets the lowest finite element.
 *
 * Returns: the value, or NaN
 */
double
mlattr_statistics_get_minimum (MlattrStatistics *self)
{
  g_return_val_if_fail (MLATTR_IS_STATISTICS (self), 0);

  return self->summary.n_finite > 0 ? self->summary.minimum : NAN;
}

/**
 * mlattr_statistics_get_maximum:
 * @self: a #MlattrStatistics
 *
 * Gets the highest finite element.
 *
 * Returns: the value, or NaN
 */
double
mlattr_statistics_get_maximum (MlattrStatistics *self)
{
  g_return_val_if_fail (MLATTR_IS_STATISTICS (self), 0);

  return self->summary.n_finite > 0 ? self->summary.maximum : NAN;
}

/**
 * mlattr_statistics_get_mean:
 * @self: a #MlattrStatistics
 *
 * Gets the mean of the finite elements.
 *
 * Returns: the value, or NaN
 */
double
mlattr_statistics_get_mean (MlattrStatistics *self)
{
  g_return_val_if_fail (MLATTR_IS_STATISTICS (self), 0);

  return self->summary.n_finite > 0 ? self->summary.mean : NAN;
}

/**
 * mlattr_statistics_get_standard_deviation:
 * @self: a #MlattrStatistics
 *
 * Gets the standard deviation of the finite elements, as of a whole population.
 *
 * Returns: the value, or NaN
 */
double
mlattr_statistics_get_standard_deviation (MlattrStatistics *self)
{
  g_return_val_if_fail (MLATTR_IS_STATISTICS (self), 0);

  return self->summary.n_finite > 0 ? self->summary.deviation : NAN;
}

/**
 * mlattr_statistics_get_histogram:
 * @self: a #MlattrStatistics
 * @n_bins: (out): the length of the result
 *
 * Gets the counts in bins of equal width from the minimum to the maximum. If those are equal, all
 * elements are in the middle bin.
 *
 * Returns: (array length=n_bins) (transfer none): the counts
 */
const guint64 *
mlattr_statistics_get_histogram (MlattrStatistics *self, gsize *n_bins)
{
  g_return_val_if_fail (MLATTR_IS_STATISTICS (self), NULL);

  *n_bins = self->histogram.n_bins;
  return self->histogram.bins;
}
