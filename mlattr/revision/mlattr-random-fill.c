/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/revision/mlattr-random-fill-private.h>

#include <mlattr/analysis/mlattr-statistics.h>
#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/base/mlattr-parallel-private.h>
#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/values/mlattr-view-data.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-quantized-type-private.h>

#include <math.h>

#define BLOCK_LENGTH 1024
#define GRAIN (256 * BLOCK_LENGTH)

/* The bounds keep this many bits, so that they tell little of the weights. */
#define BOUND_PRECISION 4

/* Every integer up to here is a double. */
#define MAX_EXACT 0x1p53

/* Other data passes for a fill with a chance of about twice the tolerance for each sample. */
#define MIN_SAMPLES 8
#define MAX_SAMPLES 16
#define TOLERANCE 0.05

/* A mask hides an element by adding this number to it, as BERT does, or a lower one. */
#define MASK_LIMIT (-1e4)

static double
truncate_bound (double bound)
{
  int exponent;
  double fraction = frexp (bound, &exponent);

  return ldexp (trunc (ldexp (fraction, BOUND_PRECISION)), exponent - BOUND_PRECISION);
}

/* An even spread over the mean ± √3 deviations has the same variance, so that a deep model neither
 * overflows nor fades. Bounds only move towards zero, which keeps their sign and their format. */
static void
fit_floats (MlattrRandomFill *self, MlattrStatistics *statistics)
{
  double mean = mlattr_statistics_get_mean (statistics);
  double half_width = sqrt (3) * mlattr_statistics_get_standard_deviation (statistics);

  self->low = truncate_bound (fmax (mlattr_statistics_get_minimum (statistics), mean - half_width));
  self->high =
      truncate_bound (fmin (mlattr_statistics_get_maximum (statistics), mean + half_width));
  if (self->low < self->high)
    return;

  if (self->high > 0)
    self->low = self->high * 0.875;
  else
    self->high = self->low * 0.875;
}

/* Returns @encoding with the sign of the quantized type. Files keep `u8` values in `i8` tensors,
 * where a range around 128 would wrap around. */
static MlattrEncoding
correct_sign (const MlattrRandomFill *self, MlattrEncoding encoding)
{
  if (self->quantization == NULL || encoding.kind == MLATTR_NUMBER_FLOAT)
    return encoding;

  gboolean is_signed = mlattr_quantized_type_get_parts (self->quantization).storage.is_signed;
  encoding.kind = is_signed ? MLATTR_NUMBER_SIGNED : MLATTR_NUMBER_UNSIGNED;
  return encoding;
}

static MlattrStatistics *
summarize (const MlattrRandomFill *self,
           MlattrView *view,
           GCancellable *cancellable,
           GError **error)
{
  MlattrEncoding encoding = correct_sign (self, view->encoding);

  if (encoding.kind == view->encoding.kind)
    return mlattr_view_get_statistics (view, 0, cancellable, error);

  g_autoptr (MlattrIntegerType) type = mlattr_integer_type_new (
      encoding.width,
      encoding.kind == MLATTR_NUMBER_SIGNED ? MLATTR_SIGNEDNESS_SIGNED : MLATTR_SIGNEDNESS_UNSIGNED,
      NULL);
  g_autoptr (GBytes) bytes = mlattr_view_to_bytes (view, error);
  if (bytes == NULL)
    return NULL;

  g_autoptr (MlattrView) corrected =
      mlattr_view_wrap (bytes, MLATTR_TYPE (type), view->shape, view->rank, NULL, error);
  return corrected != NULL ? mlattr_view_get_statistics (corrected, 0, cancellable, error) : NULL;
}

gboolean
mlattr_random_fill_fit (MlattrRandomFill *self,
                        MlattrShapedType *type,
                        MlattrView *old,
                        GCancellable *cancellable,
                        GError **error)
{
  MlattrEncoding encoding;

  if (!mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (type), &encoding, error))
    return FALSE;

  /* Without old values, the range is one that is safe for a variance or an index. */
  gboolean is_float = encoding.kind == MLATTR_NUMBER_FLOAT;
  self->low = is_float ? 1.0 / 64 : 0;
  self->high = is_float ? 1.0 / 16 : 1;
  if (old == NULL)
    return TRUE;

  g_autoptr (MlattrStatistics) statistics = summarize (self, old, cancellable, error);
  if (statistics == NULL)
    return FALSE;
  if (mlattr_statistics_get_n_finite (statistics) == 0)
    return TRUE;

  /* The statistics of complex numbers are those of their magnitudes. */
  if (encoding.is_complex)
    {
      self->high = truncate_bound (mlattr_statistics_get_mean (statistics) / 2);
      self->high = is_float ? self->high : floor (self->high);
      self->low = encoding.kind == MLATTR_NUMBER_UNSIGNED ? 0 : -self->high;
    }
  else if (is_float)
    fit_floats (self, statistics);
  else
    {
      self->low = CLAMP (mlattr_statistics_get_minimum (statistics), -MAX_EXACT, MAX_EXACT);
      self->high = CLAMP (mlattr_statistics_get_maximum (statistics), -MAX_EXACT, MAX_EXACT);
    }
  return TRUE;
}

/* This is the finalizer of SplitMix64, by Steele, Lea and Flood. */
static guint64
scramble (guint64 x)
{
  x = (x ^ (x >> 30)) * G_GUINT64_CONSTANT (0xBF58476D1CE4E5B9);
  x = (x ^ (x >> 27)) * G_GUINT64_CONSTANT (0x94D049BB133111EB);
  return x ^ (x >> 31);
}

/* Returns a number in [0, 1). The seed only adds the same @shift to every number of a stream,
 * modulo 1. That is how a fill can be recognized without knowing its seed. */
static double
draw (guint64 stream, guint64 shift, guint64 index)
{
  guint64 bits = scramble (stream + index * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15)) + shift;

  return (gint64) (bits >> 11) / MAX_EXACT;
}

typedef struct
{
  const MlattrRandomFill *fill;
  MlattrEncoding part; /* of an element */
  guint8 *data;
} Job;

static gsize
generate_range (gsize first, gsize count, gpointer data)
{
  static const MlattrEncoding f64 = { .kind = MLATTR_NUMBER_FLOAT,
                                      .format = MLATTR_FLOAT_FORMAT_F64,
                                      .width = 64 };
  Job *job = data;
  double low = job->fill->low, high = job->fill->high, block[BLOCK_LENGTH];
  guint64 stream = scramble (job->fill->stream + 1), shift = scramble (job->fill->seed ^ stream);
  gsize size = mlattr_encoding_get_size (&job->part);

  for (gsize done = 0, length; done < count; done += length)
    {
      length = MIN (count - done, BLOCK_LENGTH);
      for (gsize i = 0; i < length; i++)
        {
          double share = draw (stream, shift, first + done + i);

          if (job->part.kind == MLATTR_NUMBER_FLOAT)
            block[i] = low * (1 - share) + high * share;
          else
            block[i] = MIN (low + floor (share * (high - low + 1)), high);
        }
      if (!mlattr_convert (&f64, (const guint8 *) block, &job->part,
                           job->data + (first + done) * size, length, &(gsize){ 0 }, NULL))
        return done;
    }
  return count;
}

MlattrView *
mlattr_random_fill_generate (const MlattrRandomFill *self, MlattrShapedType *type, GError **error)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  gint64 count = mlattr_shaped_type_get_n_elements (type, error);
  Job job = { .fill = self };

  if (count < 0 || !mlattr_type_get_encoding (element_type, &job.part, error))
    return NULL;

  g_autoptr (GBytes) bytes =
      mlattr_bytes_allocate (count, mlattr_encoding_get_size (&job.part), &job.data, error);
  if (bytes == NULL)
    return NULL;

  gsize n_parts = job.part.is_complex ? 2 * count : count, rank;
  job.part = correct_sign (self, job.part);
  job.part.is_complex = FALSE;
  if (mlattr_parallel_try (n_parts, GRAIN, generate_range, &job) < n_parts)
    return mlattr_fail_null (error, INEXACT, "its element type cannot hold random values");

  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);
  return mlattr_view_wrap (bytes, element_type, shape, rank, NULL, error);
}

gboolean
mlattr_random_fill_matches (const MlattrRandomFill *self, MlattrView *view)
{
  gsize count = MIN (view->n_elements, MAX_SAMPLES);
  guint64 stream = scramble (self->stream + 1);
  double samples[MAX_SAMPLES], first_shift = 0;
  double width = self->high - self->low + (view->encoding.kind != MLATTR_NUMBER_FLOAT);

  if (count < MIN_SAMPLES || width <= 0)
    return FALSE;

  g_autofree guint8 *scratch = g_malloc (count * view->element_size);
  MlattrEncoding encoding = correct_sign (self, view->encoding);
  mlattr_approximate (&encoding, mlattr_view_peek (view, 0, count, scratch), samples, count);
  for (gsize i = 0; i < count; i++)
    {
      double shift = (samples[i] - self->low) / width - draw (stream, 0, i);

      if (i == 0)
        first_shift = shift;
      if (!(fabs (remainder (shift - first_shift, 1)) < TOLERANCE))
        return FALSE;
    }
  return TRUE;
}

/* Booleans may be learned too, but only a causal mask or a window is the same along each
 * diagonal. */
static gboolean
has_constant_diagonals (MlattrView *view)
{
  if (view->rank < 2 || view->shape[view->rank - 2] < 2 || view->shape[view->rank - 1] < 2)
    return FALSE;

  guint64 n_rows = view->shape[view->rank - 2], n_columns = view->shape[view->rank - 1];
  for (guint64 i = 0; i < view->n_elements; i++)
    if (i % n_columns > 0 && i / n_columns % n_rows > 0
        && mlattr_view_get_double (view, i, NULL)
               != mlattr_view_get_double (view, i - n_columns - 1, NULL))
      return FALSE;
  return TRUE;
}

gboolean
mlattr_view_is_mask (MlattrView *view)
{
  g_autofree guint8 *scratch = g_malloc (BLOCK_LENGTH * view->element_size);
  double block[BLOCK_LENGTH];
  gboolean hides = FALSE;

  if (view->encoding.kind != MLATTR_NUMBER_FLOAT)
    return view->encoding.width == 1 && has_constant_diagonals (view);

  for (guint64 done = 0, length; done < (guint64) view->n_elements; done += length)
    {
      length = MIN (view->n_elements - done, BLOCK_LENGTH);
      mlattr_approximate (&view->encoding, mlattr_view_peek (view, done, length, scratch), block,
                          length);
      for (gsize i = 0; i < length; i++)
        {
          if (block[i] != 0 && !(block[i] <= MASK_LIMIT))
            return FALSE;
          hides |= block[i] != 0;
        }
    }
  return hides;
}
