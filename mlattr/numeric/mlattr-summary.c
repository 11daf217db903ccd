/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-parallel-private.h>
#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/numeric/mlattr-exact-private.h>
#include <mlattr/numeric/mlattr-kernels-private.h>
#include <mlattr/numeric/mlattr-native-private.h>
#include <mlattr/numeric/mlattr-summary-private.h>

#include <math.h>

/* Ranges have a fixed length and are merged in order, so threads do not affect the result. */
#define RANGE_LENGTH (256 * MLATTR_BLOCK_LENGTH)

typedef struct
{
  const MlattrEncoding *encoding;
  const guint8 *data;
  MlattrSummary *ranges;
} Job;

/* Gives a power of two that brings the values near 1, where their squares neither overflow nor
 * vanish. */
static double
choose_scale (const MlattrSummary *self)
{
  int exponent;

  frexp (MAX (fabs (self->minimum), fabs (self->maximum)), &exponent);
  return ldexp (1, -CLAMP (exponent, DBL_MIN_EXP, -DBL_MIN_EXP));
}

/* Sets the mean and the deviation. @sum adds up the differences of the scaled values from @origin,
 * and @sum_of_squares their squares. */
static void
set_moments (MlattrSummary *self, double origin, double sum, double sum_of_squares, double scale)
{
  double offset = sum / self->n_finite;
  double variance = sum_of_squares / self->n_finite - offset * offset;

  self->mean = CLAMP ((origin + offset) / scale, self->minimum, self->maximum);
  self->deviation = MIN (sqrt (MAX (variance, 0)) / scale, DBL_MAX);
}

void
mlattr_summary_merge (MlattrSummary *self, const MlattrSummary *other, guint64 times)
{
  MlattrSummary a = *self, b = *other;

  self->n_finite += b.n_finite * times;
  self->n_zeros += b.n_zeros * times;
  self->n_nans += b.n_nans * times;
  self->n_infinities += b.n_infinities * times;
  if (b.n_finite == 0 || times == 0)
    return;

  if (a.n_finite == 0)
    {
      self->minimum = b.minimum;
      self->maximum = b.maximum;
      self->mean = b.mean;
      self->deviation = b.deviation;
      return;
    }

  self->minimum = MIN (a.minimum, b.minimum);
  self->maximum = MAX (a.maximum, b.maximum);

  /* Measuring from the mean of the larger side keeps the subtraction of squares harmless. */
  b.n_finite *= times;
  const MlattrSummary *major = a.n_finite >= b.n_finite ? &a : &b;
  const MlattrSummary *minor = a.n_finite >= b.n_finite ? &b : &a;
  double scale = choose_scale (self);
  double gap = minor->mean * scale - major->mean * scale;
  double major_spread = major->deviation * scale;
  double minor_spread = minor->deviation * scale;

  set_moments (self, major->mean * scale, minor->n_finite * gap,
               major->n_finite * major_spread * major_spread
                   + minor->n_finite * (minor_spread * minor_spread + gap * gap),
               scale);
}

/* Overwrites @values. */
static MlattrSummary
summarize_doubles (double *values, gsize count)
{
  MlattrSummary self = { .minimum = INFINITY, .maximum = -INFINITY };
  double origin = 0, sum = 0, sum_of_squares = 0;

  for (gsize i = 0; i < count; i++)
    {
      double value = values[i];

      if (G_LIKELY (isfinite (value)))
        {
          values[self.n_finite++] = value;
          self.n_zeros += value == 0;
          self.minimum = MIN (self.minimum, value);
          self.maximum = MAX (self.maximum, value);
        }
      else if (isnan (value))
        self.n_nans++;
      else
        self.n_infinities++;
    }
  if (self.n_finite == 0)
    return self;

  double scale = choose_scale (&self);

  for (gsize i = 0; i < self.n_finite; i++)
    origin += values[i] * scale;
  origin = CLAMP (origin / self.n_finite, self.minimum * scale, self.maximum * scale);

  for (gsize i = 0; i < self.n_finite; i++)
    {
      double difference = values[i] * scale - origin;

      sum += difference;
      sum_of_squares += difference * difference;
    }
  set_moments (&self, origin, sum, sum_of_squares, scale);
  return self;
}

/* Fails unless all values are finite. One pass is precise enough: with one of the values as the
 * origin, cancellation costs at most 11 of the 29 bits that a double has beyond an f32. */
static gboolean
summarize_floats (MlattrSummary *self, const MlattrAnyFloat *values, gsize count)
{
  MlattrMoments moments = { .minimum = INFINITY, .maximum = -INFINITY };

  mlattr_kernels_get ()->add_moments (&moments, values[0], values, count);
  if (!isfinite (moments.sum))
    return FALSE;

  *self = (MlattrSummary){ count, moments.n_zeros, .minimum = moments.minimum,
                           .maximum = moments.maximum };
  set_moments (self, values[0], moments.sum, moments.sum_of_squares, 1);
  return TRUE;
}

/* A number beyond a double's range must not be counted as an infinity, nor a tiny one as zero. */
static double
keep_in_range (const MlattrEncoding *encoding, const guint8 *element, double nearest)
{
  gboolean is_zero = TRUE;

  for (int i = 0; i < (encoding->is_complex ? 2 : 1); i++)
    {
      MlattrReal part =
          mlattr_load_part (encoding, element + i * mlattr_encoding_get_part_size (encoding));

      if (part.kind != MLATTR_REAL_FINITE)
        return nearest;
      is_zero &= mlattr_real_is_zero (&part);
    }
  return is_zero ? nearest : copysign (nearest == 0 ? DBL_TRUE_MIN : DBL_MAX, nearest);
}

static MlattrSummary
summarize_block (const MlattrEncoding *encoding, const guint8 *data, gsize count)
{
  float floats[MLATTR_BLOCK_LENGTH];
  double values[MLATTR_BLOCK_LENGTH];
  MlattrSummary self;

  if (!encoding->is_complex && mlattr_encoding_fits_f32 (encoding)
      && summarize_floats (&self, mlattr_native_load_floats (encoding, data, floats, count), count))
    return self;

  mlattr_approximate (encoding, data, values, count);
  if (mlattr_encoding_get_size (encoding) > sizeof (double))
    for (gsize i = 0; i < count; i++)
      if (values[i] == 0 || isinf (values[i]))
        values[i] =
            keep_in_range (encoding, data + i * mlattr_encoding_get_size (encoding), values[i]);
  return summarize_doubles (values, count);
}

static void
summarize_range (gsize first, gsize count, gpointer user_data)
{
  const Job *job = user_data;
  gsize size = mlattr_encoding_get_size (job->encoding);
  MlattrSummary range = { 0 };

  for (gsize done = 0; done < count; done += MLATTR_BLOCK_LENGTH)
    {
      MlattrSummary block = summarize_block (job->encoding, job->data + (first + done) * size,
                                             MIN (count - done, MLATTR_BLOCK_LENGTH));

      mlattr_summary_merge (&range, &block, 1);
    }
  job->ranges[first / RANGE_LENGTH] = range;
}

void
mlattr_summary_add (MlattrSummary *self,
                    const MlattrEncoding *encoding,
                    const guint8 *data,
                    gsize count)
{
  if (encoding->width == 0)
    {
      mlattr_summary_merge (self, &(MlattrSummary){ .n_finite = 1, .n_zeros = 1 }, count);
      return;
    }

  gsize n_ranges = (count + RANGE_LENGTH - 1) / RANGE_LENGTH;
  g_autofree MlattrSummary *ranges = g_new (MlattrSummary, n_ranges);

  mlattr_parallel_for (count, RANGE_LENGTH, summarize_range, &(Job){ encoding, data, ranges });
  for (gsize i = 0; i < n_ranges; i++)
    mlattr_summary_merge (self, &ranges[i], 1);
}
