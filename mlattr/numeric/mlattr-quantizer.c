/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-quantizer-private.h>

#include <mlattr/base/mlattr-parallel-private.h>
#include <mlattr/numeric/mlattr-bulk-private.h>
#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/numeric/mlattr-kernels-private.h>
#include <mlattr/numeric/mlattr-native-private.h>
#include <mlattr/numeric/mlattr-words-private.h>

#include <float.h>
#include <math.h>
#include <stdatomic.h>

/* The work goes in chunks. For each, the scales and zero points are first spread out, one for each
 * element, so that one loop serves every way of cutting a tensor into blocks. */
#define CHUNK_LENGTH 1024

/* Spreading writes this many bytes at a time, and so may overshoot. */
#define SPREAD_SIZE 64

/* Up to this zero point, f32 holds the difference between a byte and the zero point exactly. */
#define MAX_SMALL_ZERO_POINT (1 << 22)

typedef struct
{
  guint64 size;
  guint64 block_size;
  gsize stride; /* from one block's scale to the next */
} Axis;

struct _MlattrQuantizer
{
  MlattrQuantizerSetup setup;

  /* The axes are the dimensions that have several blocks, innermost first. If there is no such
   * dimension, one axis spans the whole tensor. */
  Axis axes[MLATTR_MAX_RANK];
  gsize n_axes;

  /* If the kernels are used, the two tables hold floats. Otherwise they hold doubles. */
  gboolean uses_kernels;
  MlattrByteRange range;
  gpointer scales;
  gpointer zero_points;
};

static void
find_axes (MlattrQuantizer *self, const MlattrQuantizerSetup *setup)
{
  guint64 n_inside = 1; /* elements of the dimensions since the last that has several blocks */
  gsize stride = 1;

  for (gsize i = setup->rank; i-- > 0;)
    {
      guint64 size = setup->shape[i], block_size = setup->block_sizes[i];

      if (block_size >= size)
        {
          n_inside *= size;
          continue;
        }

      self->axes[self->n_axes++] =
          (Axis){ .size = size * n_inside, .block_size = block_size * n_inside, .stride = stride };
      stride *= (size - 1) / block_size + 1;
      n_inside = 1;
    }
  if (self->n_axes == 0)
    self->axes[self->n_axes++] = (Axis){ .size = n_inside, .block_size = n_inside };
}

static gboolean
suits_kernels (const MlattrQuantizerSetup *setup)
{
  if (setup->is_double || setup->stored.width > 8 || setup->stored.kind == MLATTR_NUMBER_FLOAT)
    return FALSE;

  for (gsize i = 0; i < setup->n_scales; i++)
    if (setup->zero_points[i] < -MAX_SMALL_ZERO_POINT
        || setup->zero_points[i] > MAX_SMALL_ZERO_POINT)
      return FALSE;
  return TRUE;
}

static void
make_float_tables (MlattrQuantizer *self, const MlattrQuantizerSetup *setup)
{
  int sign_bit = setup->stored.kind == MLATTR_NUMBER_SIGNED ? 1 << (setup->stored.width - 1) : 0;
  float *scales = self->scales = g_new (float, setup->n_scales);
  float *zero_points = self->zero_points = g_new (float, setup->n_scales);

  self->range = (MlattrByteRange){ .sign_bit = sign_bit,
                                   .min = setup->min + sign_bit,
                                   .max = setup->max + sign_bit };
  for (gsize i = 0; i < setup->n_scales; i++)
    {
      scales[i] = setup->scales[i];
      zero_points[i] = setup->zero_points[i] + sign_bit;
    }
}

static void
make_double_tables (MlattrQuantizer *self, const MlattrQuantizerSetup *setup)
{
  double *scales = self->scales = g_new (double, setup->n_scales);
  double *zero_points = self->zero_points = g_new (double, setup->n_scales);

  for (gsize i = 0; i < setup->n_scales; i++)
    {
      scales[i] = setup->is_double ? setup->scales[i] : (float) setup->scales[i];
      zero_points[i] = setup->zero_points[i];
    }
}

MlattrQuantizer *
mlattr_quantizer_new (const MlattrQuantizerSetup *setup)
{
  MlattrQuantizer *self = g_new0 (MlattrQuantizer, 1);

  self->setup = *setup;
  self->uses_kernels = suits_kernels (setup);
  find_axes (self, setup);
  if (self->uses_kernels)
    make_float_tables (self, setup);
  else
    make_double_tables (self, setup);
  return self;
}

void
mlattr_quantizer_free (MlattrQuantizer *self)
{
  g_free (self->scales);
  g_free (self->zero_points);
  g_free (self);
}

/* Gives the index of the first scale of the row that holds an element. */
static gsize
find_row_scales (const MlattrQuantizer *self, guint64 index)
{
  gsize position = 0;

  for (gsize i = 1; i < self->n_axes; i++)
    {
      const Axis *axis = &self->axes[i];

      index /= self->axes[i - 1].size;
      position += index % axis->size / axis->block_size * axis->stride;
    }
  return position;
}

MLATTR_ALWAYS_INLINE void
repeat (const guint8 *item, guint8 *target, gsize count, gsize size)
{
  guint8 pattern[SPREAD_SIZE];

#pragma GCC unroll 16
  for (gsize i = 0; i < SPREAD_SIZE; i += size)
    memcpy (pattern + i, item, size);
  for (gsize i = 0; i < count * size; i += SPREAD_SIZE)
    memcpy (target + i, pattern, SPREAD_SIZE);
}

/* Gives each of @count elements its entry of @table, whose entries have @size bytes. */
MLATTR_ALWAYS_INLINE void
spread (const MlattrQuantizer *self,
        const guint8 *table,
        guint64 first,
        gsize count,
        guint8 *target,
        gsize size)
{
  const Axis *row = &self->axes[0];

  for (gsize done = 0; done < count;)
    {
      guint64 column = (first + done) % row->size;
      gsize end = done + MIN (row->size - column, count - done);
      const guint8 *item =
          table + (find_row_scales (self, first + done) + column / row->block_size) * size;

      if (row->block_size == 1)
        {
          memcpy (target + done * size, item, (end - done) * size);
          done = end;
        }
      for (guint64 left = row->block_size - column % row->block_size; done < end;
           left = row->block_size)
        {
          gsize length = MIN (left, end - done);

          repeat (item, target + done * size, length, size);
          item += size;
          done += length;
        }
    }
}

typedef union
{
  float floats[CHUNK_LENGTH + SPREAD_SIZE / sizeof (float)];
  double doubles[CHUNK_LENGTH + SPREAD_SIZE / sizeof (double)];
} Spread;

typedef struct
{
  Spread scales;
  Spread zero_points;
  gboolean is_reusable; /* there is one scale, and it is spread already */
} Chunk;

static void
spread_table (const MlattrQuantizer *self,
              gconstpointer table,
              guint64 first,
              gsize count,
              Spread *target)
{
  if (self->uses_kernels)
    spread (self, table, first, count, (guint8 *) target, sizeof (float));
  else
    spread (self, table, first, count, (guint8 *) target, sizeof (double));
}

static void
prepare_chunk (const MlattrQuantizer *self, guint64 first, gsize count, Chunk *chunk)
{
  if (chunk->is_reusable)
    return;

  spread_table (self, self->scales, first, count, &chunk->scales);
  spread_table (self, self->zero_points, first, count, &chunk->zero_points);
  chunk->is_reusable = self->setup.n_scales == 1;
}

typedef struct
{
  const MlattrQuantizer *quantizer;
  guint64 first;
  const MlattrEncoding *from;
  const guint8 *source;
  guint8 *target;
  _Atomic guint64 n_clamped;
} Job;

static void
dequantize_chunk (const MlattrQuantizer *self,
                  const Chunk *chunk,
                  const guint8 *stored,
                  guint8 *reals,
                  gsize count)
{
  const double *scales = chunk->scales.doubles, *zero_points = chunk->zero_points.doubles;
  double integers[CHUNK_LENGTH];

  if (self->uses_kernels)
    {
      mlattr_kernels_get ()->dequantize (&self->range, chunk->scales.floats,
                                         chunk->zero_points.floats, stored,
                                         (MlattrAnyFloat *) reals, count);
      return;
    }

  mlattr_native_load_doubles (&self->setup.stored, stored, integers, count);
  if (self->setup.is_double)
    for (gsize i = 0; i < count; i++)
      ((MlattrAnyDouble *) reals)[i] = (integers[i] - zero_points[i]) * scales[i];
  else
    for (gsize i = 0; i < count; i++)
      ((MlattrAnyFloat *) reals)[i] = (float) (integers[i] - zero_points[i]) * (float) scales[i];
}

static void
dequantize_range (gsize first, gsize count, gpointer user_data)
{
  const Job *job = user_data;
  const MlattrQuantizer *self = job->quantizer;
  gsize stored_size = mlattr_encoding_get_size (&self->setup.stored);
  gsize real_size = self->setup.is_double ? sizeof (double) : sizeof (float);
  Chunk chunk;

  chunk.is_reusable = FALSE;
  for (gsize i = first; i < first + count; i += CHUNK_LENGTH)
    {
      gsize length = MIN (first + count - i, CHUNK_LENGTH);

      prepare_chunk (self, job->first + i, length, &chunk);
      dequantize_chunk (self, &chunk, job->source + i * stored_size, job->target + i * real_size,
                        length);
    }
}

void
mlattr_quantizer_dequantize (const MlattrQuantizer *self,
                             guint64 first,
                             gsize count,
                             const guint8 *stored,
                             guint8 *reals)
{
  Job job = { .quantizer = self, .first = first, .source = stored, .target = reals };

  mlattr_parallel_for (count, MLATTR_BULK_GRAIN / sizeof (float), dequantize_range, &job);
}

static gboolean
quantize_to_bytes (const MlattrQuantizer *self,
                   const Chunk *chunk,
                   const MlattrEncoding *from,
                   const guint8 *reals,
                   guint8 *stored,
                   gsize count,
                   gsize *n_clamped)
{
  float buffer[CHUNK_LENGTH];
  const MlattrAnyFloat *floats = buffer;

  if (mlattr_encoding_fits_f32 (from))
    floats = mlattr_native_load_floats (from, reals, buffer, count);
  else
    {
      double doubles[CHUNK_LENGTH];

      mlattr_native_load_doubles (from, reals, doubles, count);
      for (gsize i = 0; i < count; i++)
        buffer[i] = doubles[i];
    }
  return mlattr_kernels_get ()->quantize (&self->range, chunk->scales.floats,
                                          chunk->zero_points.floats, floats, stored, count,
                                          n_clamped);
}

static gboolean
quantize_to_words (const MlattrQuantizer *self,
                   const Chunk *chunk,
                   const MlattrEncoding *from,
                   const guint8 *reals,
                   guint8 *stored,
                   gsize count,
                   gsize *n_clamped)
{
  const double min = self->setup.min, max = self->setup.max;
  double doubles[CHUNK_LENGTH];
  gint64 words[CHUNK_LENGTH];

  mlattr_native_load_doubles (from, reals, doubles, count);
  for (gsize i = 0; i < count; i++)
    {
      double value = rint (doubles[i] / chunk->scales.doubles[i]) + chunk->zero_points.doubles[i];

      if (isnan (value))
        return FALSE;
      *n_clamped += value < min || value > max;
      words[i] = CLAMP (value, min, max);
    }
  mlattr_words_store (MLATTR_NUMBER_SIGNED, words, &self->setup.stored, stored, count);
  return TRUE;
}

static gboolean
quantize_to_floats (const MlattrQuantizer *self,
                    const Chunk *chunk,
                    const MlattrEncoding *from,
                    const guint8 *reals,
                    guint8 *stored,
                    gsize count,
                    gsize *n_clamped)
{
  const MlattrEncoding f64 = mlattr_encoding_for_float (MLATTR_FLOAT_FORMAT_F64);
  const double min = self->setup.min, max = self->setup.max;
  double doubles[CHUNK_LENGTH];

  mlattr_native_load_doubles (from, reals, doubles, count);
  for (gsize i = 0; i < count; i++)
    {
      double value = doubles[i] / chunk->scales.doubles[i];

      /* Adding a zero point of 0 would lose the sign of -0. */
      if (chunk->zero_points.doubles[i] != 0)
        value += chunk->zero_points.doubles[i];
      if (isnan (value))
        return FALSE;

      /* The real value of a bound was itself rounded, so quantizing it must not count as
       * clamping. */
      doubles[i] = CLAMP (value, min, max);
      *n_clamped += fabs (value - doubles[i]) > fabs (doubles[i]) * FLT_EPSILON;
    }
  return mlattr_convert (&f64, (const guint8 *) doubles, &self->setup.stored, stored, count, NULL,
                         NULL);
}

static gsize
quantize_range (gsize first, gsize count, gpointer user_data)
{
  Job *job = user_data;
  const MlattrQuantizer *self = job->quantizer;
  gsize n_clamped = 0;
  Chunk chunk;

  chunk.is_reusable = FALSE;
  for (gsize i = first; i < first + count; i += CHUNK_LENGTH)
    {
      const guint8 *reals = job->source + i * mlattr_encoding_get_size (job->from);
      guint8 *stored = job->target + i * mlattr_encoding_get_size (&self->setup.stored);
      gsize length = MIN (first + count - i, CHUNK_LENGTH);
      gboolean ok;

      prepare_chunk (self, job->first + i, length, &chunk);
      if (self->uses_kernels)
        ok = quantize_to_bytes (self, &chunk, job->from, reals, stored, length, &n_clamped);
      else if (self->setup.stored.kind == MLATTR_NUMBER_FLOAT)
        ok = quantize_to_floats (self, &chunk, job->from, reals, stored, length, &n_clamped);
      else
        ok = quantize_to_words (self, &chunk, job->from, reals, stored, length, &n_clamped);
      if (!ok)
        return i - first;
    }
  job->n_clamped += n_clamped;
  return count;
}

gboolean
mlattr_quantizer_quantize (const MlattrQuantizer *self,
                           guint64 first,
                           gsize count,
                           const MlattrEncoding *from,
                           const guint8 *reals,
                           guint8 *stored,
                           guint64 *n_clamped)
{
  Job job = { .quantizer = self, .first = first, .from = from, .source = reals, .target = stored };
  gsize done =
      mlattr_parallel_try (count, MLATTR_BULK_GRAIN / sizeof (float), quantize_range, &job);

  *n_clamped += job.n_clamped;
  return done == count;
}
