/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/analysis/mlattr-distribution.h>

#include <mlattr/analysis/mlattr-histogram-private.h>
#include <mlattr/analysis/mlattr-numbers-private.h>

#include <math.h>

/**
 * SECTION:mlattr-distribution
 * @title: MlattrDistribution
 * @short_description: A range and a histogram that outliers do not spoil
 *
 * A scale from the minimum to the maximum squeezes all other elements into one color or one bar as
 * soon as one is far off. The range of a distribution runs from the 0.1st to the 99.9th percentile
 * instead, and the elements beyond it are *clipped*.
 *
 * - A small constant loses up to eight elements at each end, and never more than a sixteenth.
 * - An end moves out to the minimum or maximum if that is within half the range's width, so data
 *   without outliers is not clipped at all.
 * - Zeros are left out of the percentiles, so that a pruned weight is scaled by what remains of it.
 *   The range then reaches to zero, unless zeros are as rare as outliers.
 * - A range that holds both signs is centered on zero.
 *
 * The percentiles of more than 65536 elements come from a sample of that size, which is the same
 * each time. All counts are exact. A complex number counts by its magnitude.
 */

#define SAMPLE_SIZE 65536

struct _MlattrDistribution
{
  GObject parent_instance;

  MlattrNumbers numbers;
  guint64 n_elements;
  MlattrStatistics *statistics;
  MlattrHistogram histogram;
};

struct _MlattrDistributionClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrDistribution, mlattr_distribution, G_TYPE_OBJECT)

static void
mlattr_distribution_finalize (GObject *object)
{
  MlattrDistribution *self = MLATTR_DISTRIBUTION (object);

  mlattr_numbers_clear (&self->numbers);
  g_clear_object (&self->statistics);
  g_free (self->histogram.bins);
  G_OBJECT_CLASS (mlattr_distribution_parent_class)->finalize (object);
}

static void
mlattr_distribution_class_init (MlattrDistributionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_distribution_finalize;
}

/* A distribution that a script makes without a constructor has no elements. */
static void
mlattr_distribution_init (MlattrDistribution *self)
{
  self->statistics = g_object_new (MLATTR_TYPE_STATISTICS, NULL);
}

static int
compare_doubles (gconstpointer a, gconstpointer b)
{
  double x = *(const double *) a, y = *(const double *) b;

  return (x > y) - (x < y);
}

/* Samples the elements, and gives the finite ones other than zero, sorted. One element is picked at
 * random from each of many equal ranges, since even steps could land in the same few columns. */
static GArray *
take_sample (const MlattrNumbers *numbers)
{
  guint64 n_stored = numbers->view->n_elements;
  guint size = MIN (n_stored, SAMPLE_SIZE);
  GArray *sample = g_array_sized_new (FALSE, FALSE, sizeof (double), size);
  g_autoptr (GRand) rand = g_rand_new_with_seed (0);

  for (guint i = 0; i < size; i++)
    {
      guint64 start = (unsigned __int128) n_stored * i / size;
      guint64 end = (unsigned __int128) n_stored * (i + 1) / size;
      double value = mlattr_numbers_get (numbers, start + g_rand_int (rand) % (end - start));

      if (isfinite (value) && value != 0)
        g_array_append_val (sample, value);
    }
  g_array_sort (sample, compare_doubles);
  return sample;
}

/* Tells how many of @count numbers may be outliers at each end. */
static guint64
count_tail (guint64 count)
{
  return MAX (count / 1000, MIN (count / 16, 8));
}

static void
center_on_zero (MlattrHistogram *range)
{
  if (range->low < 0 && range->high > 0)
    {
      range->high = MAX (-range->low, range->high);
      range->low = -range->high;
    }
}

/* Narrows a range that runs from the minimum to the maximum. */
static void
clip_range (MlattrDistribution *self)
{
  g_autoptr (GArray) sample = take_sample (&self->numbers);
  guint64 tail = count_tail (sample->len);

  if (tail == 0)
    return;

  MlattrHistogram clipped = {
    .low = g_array_index (sample, double, tail),
    .high = g_array_index (sample, double, sample->len - 1 - tail),
  };
  if (mlattr_statistics_get_n_zeros (self->statistics)
      > count_tail (mlattr_statistics_get_n_finite (self->statistics)))
    {
      clipped.low = MIN (clipped.low, 0);
      clipped.high = MAX (clipped.high, 0);
    }
  if (clipped.low == clipped.high)
    return;

  center_on_zero (&clipped);
  double margin = clipped.high / 2 - clipped.low / 2;
  gboolean clips_low = self->histogram.low < clipped.low - margin;
  gboolean clips_high = self->histogram.high > clipped.high + margin;

  /* Around zero, the two ends move together. */
  if (clipped.low == -clipped.high)
    clips_low = clips_high = clips_low || clips_high;
  if (clips_low)
    self->histogram.low = clipped.low;
  if (clips_high)
    self->histogram.high = clipped.high;
}

/**
 * mlattr_distribution_new:
 * @value: a constant
 * @clip: whether to leave outliers out of the range; otherwise it holds every finite element
 * @n_bins: the bins of the histogram, at most 65536
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Finds how the elements of a constant are distributed. Splats and sparse constants are never
 * expanded.
 *
 * Returns: (transfer full): the distribution, or %NULL for strings, for a resource without data,
 *   and if cancelled
 *
 * Since: 0.2
 */
MlattrDistribution *
mlattr_distribution_new (MlattrElementsAttr *value,
                         gboolean clip,
                         guint n_bins,
                         GCancellable *cancellable,
                         GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (value), NULL);

  g_autoptr (MlattrDistribution) self = g_object_new (MLATTR_TYPE_DISTRIBUTION, NULL);
  MlattrNumbers *numbers = &self->numbers;

  if (!mlattr_check_n_bins (n_bins, error) || !mlattr_numbers_init (numbers, value, error))
    return NULL;

  g_object_unref (self->statistics);
  self->statistics = mlattr_elements_attr_get_statistics (value, 0, cancellable, error);
  if (self->statistics == NULL)
    return NULL;

  self->n_elements = mlattr_elements_attr_get_n_elements (value);
  if (mlattr_statistics_get_n_finite (self->statistics) > 0)
    {
      self->histogram.low = mlattr_statistics_get_minimum (self->statistics);
      self->histogram.high = mlattr_statistics_get_maximum (self->statistics);
    }
  if (clip)
    clip_range (self);
  center_on_zero (&self->histogram);

  if (!mlattr_histogram_fill (&self->histogram, n_bins, numbers->view, numbers->times,
                              numbers->n_more_zeros, cancellable, error))
    return NULL;
  return g_steal_pointer (&self);
}

/**
 * mlattr_distribution_get_statistics:
 * @self: a #MlattrDistribution
 *
 * Gets the statistics of all elements, clipped or not. They have no histogram.
 *
 * Returns: (transfer none): the statistics
 *
 * Since: 0.2
 */
MlattrStatistics *
mlattr_distribution_get_statistics (MlattrDistribution *self)
{
  g_return_val_if_fail (MLATTR_IS_DISTRIBUTION (self), NULL);

  return self->statistics;
}

/**
 * mlattr_distribution_get_low:
 * @self: a #MlattrDistribution
 *
 * Gets the lower end of the range.
 *
 * Returns: the end; 0 if no element is finite
 *
 * Since: 0.2
 */
double
mlattr_distribution_get_low (MlattrDistribution *self)
{
  g_return_val_if_fail (MLATTR_IS_DISTRIBUTION (self), 0);

  return self->histogram.low;
}

/**
 * mlattr_distribution_get_high:
 * @self: a #MlattrDistribution
 *
 * Gets the upper end of the range. It equals the lower one only if all finite elements are equal.
 *
 * Returns: the end; 0 if no element is finite
 *
 * Since: 0.2
 */
double
mlattr_distribution_get_high (MlattrDistribution *self)
{
  g_return_val_if_fail (MLATTR_IS_DISTRIBUTION (self), 0);

  return self->histogram.high;
}

/**
 * mlattr_distribution_get_n_below:
 * @self: a #MlattrDistribution
 *
 * Counts the finite elements below the range.
 *
 * Returns: the count
 *
 * Since: 0.2
 */
guint64
mlattr_distribution_get_n_below (MlattrDistribution *self)
{
  g_return_val_if_fail (MLATTR_IS_DISTRIBUTION (self), 0);

  return self->histogram.n_below;
}

/**
 * mlattr_distribution_get_n_above:
 * @self: a #MlattrDistribution
 *
 * Counts the finite elements above the range.
 *
 * Returns: the count
 *
 * Since: 0.2
 */
guint64
mlattr_distribution_get_n_above (MlattrDistribution *self)
{
  g_return_val_if_fail (MLATTR_IS_DISTRIBUTION (self), 0);

  return self->histogram.n_above;
}

/**
 * mlattr_distribution_get_histogram:
 * @self: a #MlattrDistribution
 * @n_bins: (out): the length of the result
 *
 * Gets the counts in bins of equal width over the range. Clipped elements are in none.
 *
 * Returns: (array length=n_bins) (transfer none): the counts
 *
 * Since: 0.2
 */
const guint64 *
mlattr_distribution_get_histogram (MlattrDistribution *self, gsize *n_bins)
{
  g_return_val_if_fail (MLATTR_IS_DISTRIBUTION (self), NULL);

  *n_bins = self->histogram.n_bins;
  return self->histogram.bins;
}

static guint64
count_not_finite (MlattrDistribution *self)
{
  return self->n_elements - mlattr_statistics_get_n_finite (self->statistics);
}

/**
 * mlattr_distribution_get_n_unusual:
 * @self: a #MlattrDistribution
 *
 * Counts the *unusual* elements: the NaNs and infinities, or the clipped ones if all are finite.
 *
 * Returns: the count
 *
 * Since: 0.2
 */
guint64
mlattr_distribution_get_n_unusual (MlattrDistribution *self)
{
  g_return_val_if_fail (MLATTR_IS_DISTRIBUTION (self), 0);

  if (count_not_finite (self) > 0)
    return count_not_finite (self);
  return self->histogram.n_below + self->histogram.n_above;
}

/* A search goes once around the constant, for an element outside two bounds. */
typedef struct
{
  const MlattrNumbers *numbers;
  guint64 n_elements;
  guint64 start;
  double low;
  double high;
} Search;

static inline gboolean
is_sought (const Search *search, double value)
{
  return !(value >= search->low && value <= search->high);
}

/* These two return how many elements after the start the match is. */
static guint64
search_dense (const Search *search, GCancellable *cancellable)
{
  double values[MLATTR_NUMBERS_RUN];
  guint64 done = 0;

  while (done < search->n_elements && !g_cancellable_is_cancelled (cancellable))
    {
      guint64 first = (search->start + done) % search->n_elements;
      gsize count = MIN (MLATTR_NUMBERS_RUN, search->n_elements - first);

      mlattr_numbers_read (search->numbers, first, 1, count, values);
      for (gsize i = 0; i < count; i++)
        if (is_sought (search, values[i]))
          return done + i;
      done += count;
    }
  return done;
}

static guint64
search_sparse (const Search *search)
{
  GArray *indices = search->numbers->indices;
  g_autofree gboolean *is_stored = g_new0 (gboolean, indices->len + 1);
  guint64 nearest = search->n_elements;

  for (guint entry = 0; entry < indices->len; entry++)
    {
      guint64 index = g_array_index (indices, gint64, entry);
      guint64 distance = (index + search->n_elements - search->start) % search->n_elements;

      if (distance < indices->len)
        is_stored[distance] = TRUE;
      if (distance < nearest && is_sought (search, mlattr_numbers_get (search->numbers, entry)))
        nearest = distance;
    }

  guint64 first_gap = 0;
  while (is_stored[first_gap])
    first_gap++;
  return is_sought (search, 0.0) ? MIN (nearest, first_gap) : nearest;
}

/**
 * mlattr_distribution_find_unusual:
 * @self: a #MlattrDistribution
 * @start: the row-major index of the first element to try
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Finds the next of the elements that mlattr_distribution_get_n_unusual() counts. Past the end, the
 * search goes on from the beginning.
 *
 * Returns: its row-major index, or -1 if there is none or the call is cancelled
 *
 * Since: 0.2
 */
gint64
mlattr_distribution_find_unusual (MlattrDistribution *self,
                                  guint64 start,
                                  GCancellable *cancellable,
                                  GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DISTRIBUTION (self), -1);

  if (mlattr_distribution_get_n_unusual (self) == 0)
    {
      (void) mlattr_fail (error, NOT_FOUND, "no element is a NaN, infinite or clipped");
      return -1;
    }

  gboolean is_all_finite = count_not_finite (self) == 0;
  Search search = {
    .numbers = &self->numbers,
    .n_elements = self->n_elements,
    .start = start % self->n_elements,
    .low = is_all_finite ? self->histogram.low : -DBL_MAX,
    .high = is_all_finite ? self->histogram.high : DBL_MAX,
  };
  guint64 distance = 0; /* In a splat, the first element matches. */

  if (self->numbers.indices != NULL)
    distance = search_sparse (&search);
  else if (self->numbers.times == 1)
    distance = search_dense (&search, cancellable);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return -1;
  return (search.start + distance) % self->n_elements;
}
