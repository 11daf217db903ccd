/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-exact-private.h>
#include <mlattr/numeric/mlattr-kernels-private.h>
#include <mlattr/numeric/mlattr-native-private.h>
#include <mlattr/numeric/mlattr-words-private.h>

#include <math.h>

static const MlattrNarrowFormat *
get_narrow_format (MlattrFloatFormat format)
{
  static MlattrNarrowFormat formats[MLATTR_N_FLOAT_FORMATS];
  static gsize is_ready[MLATTR_N_FLOAT_FORMATS];
  MlattrNarrowFormat *self = &formats[format];

  if (g_once_init_enter (&is_ready[format]))
    {
      const MlattrFloatInfo *info = &mlattr_float_infos[format];
      MlattrReal real = mlattr_real_get_largest (format);
      double largest;

      mlattr_real_to_double (&real, &largest);
      *self = mlattr_narrow_format_make (info->width, info->fraction_bits, info->bias, largest,
                                         info->specials != MLATTR_SPECIALS_NEGATIVE_ZERO);
      for (guint i = 0; info->width <= 8 && i < G_N_ELEMENTS (self->widened); i++)
        {
          real = mlattr_real_load (format, &(guint8){ i });
          mlattr_real_store (&real, MLATTR_FLOAT_FORMAT_F32, (guint8 *) &self->widened[i]);
        }
      g_once_init_leave (&is_ready[format], TRUE);
    }
  return self;
}

gboolean
mlattr_encoding_fits_f32 (const MlattrEncoding *self)
{
  return self->width <= (self->kind == MLATTR_NUMBER_FLOAT ? 32 : FLT_MANT_DIG);
}

const MlattrAnyFloat *
mlattr_native_load_floats (const MlattrEncoding *from,
                           const guint8 *source,
                           MlattrAnyFloat *buffer,
                           gsize count)
{
  const MlattrKernels *kernels = mlattr_kernels_get ();

  if (from->kind != MLATTR_NUMBER_FLOAT)
    {
      gint64 words[MLATTR_BLOCK_LENGTH];

      mlattr_words_load (from, source, words, count);
      for (gsize i = 0; i < count; i++)
        buffer[i] = words[i];
    }
  else if (from->format == MLATTR_FLOAT_FORMAT_F32)
    return (const MlattrAnyFloat *) source;
  else if (from->format == MLATTR_FLOAT_FORMAT_F16)
    kernels->widen_f16 (source, buffer, count);
  else if (from->format == MLATTR_FLOAT_FORMAT_BF16)
    kernels->widen_bf16 (source, buffer, count);
  else if (from->format == MLATTR_FLOAT_FORMAT_TF32)
    for (gsize i = 0; i < count; i++, source += 3)
      ((MlattrAnyUint32 *) buffer)[i] = (guint32) (source[0] | source[1] << 8 | source[2] << 16)
                                        << 13;
  else if (mlattr_float_infos[from->format].is_unsigned) /* needs the lookup table */
    mlattr_kernels_scalar.widen_bytes (get_narrow_format (from->format), source, buffer, count);
  else
    kernels->widen_bytes (get_narrow_format (from->format), source, buffer, count);
  return buffer;
}

/* Returns whether the doubles are sure to be exact. */
static gboolean
load_integers_as_doubles (const MlattrEncoding *from,
                          const guint8 *source,
                          double *target,
                          gsize count)
{
  const guint64 limit = G_GUINT64_CONSTANT (1) << DBL_MANT_DIG;
  gint64 words[MLATTR_BLOCK_LENGTH];
  guint64 seen = 0;

  mlattr_words_load (from, source, words, count);
  if (from->kind == MLATTR_NUMBER_SIGNED)
    for (gsize i = 0; i < count; i++)
      {
        target[i] = words[i];
        seen |= words[i] ^ (words[i] >> 63);
      }
  else
    for (gsize i = 0; i < count; i++)
      {
        target[i] = (guint64) words[i];
        seen |= words[i];
      }
  return seen < limit;
}

void
mlattr_native_load_doubles (const MlattrEncoding *from,
                            const guint8 *source,
                            double *target,
                            gsize count)
{
  if (from->width > 64)
    for (gsize i = 0; i < count; i++)
      {
        MlattrReal real =
            mlattr_load_part (from, source + i * mlattr_encoding_get_part_size (from));

        mlattr_real_to_double (&real, &target[i]);
      }
  else if (from->kind != MLATTR_NUMBER_FLOAT)
    load_integers_as_doubles (from, source, target, count);
  else if (from->format == MLATTR_FLOAT_FORMAT_F64)
    memcpy (target, source, count * sizeof (double));
  else
    {
      float buffer[MLATTR_BLOCK_LENGTH];
      const MlattrAnyFloat *floats = mlattr_native_load_floats (from, source, buffer, count);

      for (gsize i = 0; i < count; i++)
        target[i] = floats[i];
    }
}

/* Rounds doubles to f32. An inexact result is the neighbour whose last bit is set. That never makes
 * a tie, so rounding it again, to a shorter format, is as good as rounding once. */
static void
round_to_odd (const MlattrAnyDouble *source, float *target, gsize count)
{
  for (gsize i = 0; i < count; i++)
    {
      float nearest = source[i];
      guint32 truncated = mlattr_float_to_bits (nearest) - (fabs (nearest) > fabs (source[i]));

      target[i] = mlattr_float_from_bits (truncated | (nearest != source[i]));
    }
}

/* NaNs and values at the edge of the range are rare, and left to the exact rules. */
static gboolean
convert_outliers (const MlattrEncoding *from,
                  const guint8 *source,
                  const MlattrEncoding *to,
                  guint8 *target,
                  const MlattrAnyFloat *floats,
                  float largest,
                  gsize count)
{
  gsize from_size = mlattr_encoding_get_part_size (from);
  gsize to_size = mlattr_encoding_get_part_size (to);

  for (gsize i = 0; i < count; i++)
    if (!(fabsf (floats[i]) <= largest)
        && !mlattr_convert_part (from, source + i * from_size, to, target + i * to_size, NULL))
      return FALSE;
  return TRUE;
}

static gboolean
convert_to_f32 (const MlattrEncoding *from,
                const guint8 *source,
                const MlattrEncoding *to,
                guint8 *target,
                gsize count)
{
  MlattrAnyFloat *floats = (MlattrAnyFloat *) target;
  gboolean is_finite = TRUE;

  if (mlattr_encoding_fits_f32 (from))
    {
      mlattr_native_load_floats (from, source, floats, count);
      return TRUE;
    }

  for (gsize i = 0; i < count; i++)
    {
      floats[i] = ((const MlattrAnyDouble *) source)[i];
      is_finite &= isfinite (floats[i]) != 0;
    }
  return is_finite || convert_outliers (from, source, to, target, floats, FLT_MAX, count);
}

static gboolean
convert_to_f64 (const MlattrEncoding *from,
                const guint8 *source,
                const MlattrEncoding *to,
                guint8 *target,
                gsize count)
{
  float buffer[MLATTR_BLOCK_LENGTH];
  const MlattrAnyFloat *floats = mlattr_native_load_floats (from, source, buffer, count);
  gboolean has_nan = FALSE;

  for (gsize i = 0; i < count; i++)
    {
      has_nan |= isnan (floats[i]) != 0;
      ((MlattrAnyDouble *) target)[i] = floats[i];
    }
  return !has_nan || convert_outliers (from, source, to, target, floats, INFINITY, count);
}

static gboolean
convert_to_narrow (const MlattrEncoding *from,
                   const guint8 *source,
                   const MlattrEncoding *to,
                   guint8 *target,
                   gsize count)
{
  const MlattrKernels *kernels = mlattr_kernels_get ();
  const MlattrNarrowFormat *format = get_narrow_format (to->format);
  float buffer[MLATTR_BLOCK_LENGTH];
  const MlattrAnyFloat *floats = buffer;
  gboolean in_range;

  if (mlattr_encoding_fits_f32 (from))
    floats = mlattr_native_load_floats (from, source, buffer, count);
  else
    round_to_odd ((const MlattrAnyDouble *) source, buffer, count);

  if (to->format == MLATTR_FLOAT_FORMAT_F16)
    in_range = kernels->narrow_f16 (format, floats, target, count);
  else if (to->format == MLATTR_FLOAT_FORMAT_BF16)
    in_range = kernels->narrow_bf16 (format, floats, target, count);
  else
    in_range = kernels->narrow (format, floats, target, count);

  return in_range
         || convert_outliers (from, source, to, target, floats,
                              mlattr_float_from_bits (format->largest), count);
}

/* Converts to floats. @from must be f64 or fit f32. */
static gboolean
round_to_floats (const MlattrEncoding *from,
                 const guint8 *source,
                 const MlattrEncoding *to,
                 guint8 *target,
                 gsize count)
{
  if (to->format == MLATTR_FLOAT_FORMAT_F32)
    return convert_to_f32 (from, source, to, target, count);
  if (to->format == MLATTR_FLOAT_FORMAT_F64)
    return convert_to_f64 (from, source, to, target, count);
  return !mlattr_float_infos[to->format].is_unsigned
         && convert_to_narrow (from, source, to, target, count);
}

static gboolean
convert_integers_to_floats (const MlattrEncoding *from,
                            const guint8 *source,
                            const MlattrEncoding *to,
                            guint8 *target,
                            gsize count)
{
  const MlattrEncoding f64 = mlattr_encoding_for_float (MLATTR_FLOAT_FORMAT_F64);
  double values[MLATTR_BLOCK_LENGTH];
  double stored[MLATTR_BLOCK_LENGTH];

  if (to->width >= 32 && mlattr_encoding_fits_f32 (from))
    return round_to_floats (from, source, to, target, count);

  if (!load_integers_as_doubles (from, source, values, count))
    return FALSE;
  if (to->format == MLATTR_FLOAT_FORMAT_F64)
    {
      memcpy (target, values, count * sizeof (double));
      return TRUE;
    }

  if (!round_to_floats (&f64, (const guint8 *) values, to, target, count))
    return FALSE;
  mlattr_native_load_doubles (to, target, stored, count);
  return memcmp (values, stored, count * sizeof (double)) == 0;
}

static gboolean
convert_floats_to_integers (const MlattrEncoding *from,
                            const guint8 *source,
                            const MlattrEncoding *to,
                            guint8 *target,
                            gsize count)
{
  double values[MLATTR_BLOCK_LENGTH];
  gint64 words[MLATTR_BLOCK_LENGTH];

  mlattr_native_load_doubles (from, source, values, count);
  for (gsize i = 0; i < count; i++)
    {
      if (!(fabs (values[i]) < 0x1p63))
        return FALSE;
      words[i] = values[i];
      if ((double) words[i] != values[i])
        return FALSE;
    }
  return mlattr_words_store (MLATTR_NUMBER_SIGNED, words, to, target, count);
}

gboolean
mlattr_native_convert (const MlattrEncoding *from,
                       const guint8 *source,
                       const MlattrEncoding *to,
                       guint8 *target,
                       gsize count)
{
  if (mlattr_encoding_has_same_parts (from, to))
    {
      memcpy (target, source, count * mlattr_encoding_get_part_size (from));
      return TRUE;
    }

  if (from->width > 64 || to->width > 64)
    return FALSE;

  if (from->kind == MLATTR_NUMBER_FLOAT)
    return to->kind == MLATTR_NUMBER_FLOAT
               ? round_to_floats (from, source, to, target, count)
               : convert_floats_to_integers (from, source, to, target, count);
  if (to->kind == MLATTR_NUMBER_FLOAT)
    return convert_integers_to_floats (from, source, to, target, count);

  gint64 words[MLATTR_BLOCK_LENGTH];

  mlattr_words_load (from, source, words, count);
  return mlattr_words_store (from->kind, words, to, target, count);
}
