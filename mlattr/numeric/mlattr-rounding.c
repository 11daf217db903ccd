/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-rounding-private.h>

#include <mlattr/numeric/mlattr-convert-private.h>

#include <float.h>
#include <math.h>
#include <string.h>

/* A whole number up to this is taken for a count, and is not rounded. */
#define MAX_COUNT (1 << 18)

/* A size is a small count, or a very small one times a power of two, as 3072 is. For a size n, 1/n,
 * √n and 1/√n are not rounded. Sizes must be few, or learned numbers would often match by
 * chance. */
#define MAX_SMALL_SIZE 1024
#define MAX_ODD_FACTOR 64

/* These numbers and their inverses, times any power of two, are not rounded. */
static const double named_numbers[] = {
  1,
  3,
  G_PI,
  G_E,
  G_LN2,
  G_LN10,
  G_PI / 180,
  1.7724538509055160, /* √π */
  2.5066282746310005, /* √2π */
  1.8378770664093453, /* ln 2π */
  0.044715,           /* GELU has this and the next two. */
  0.035677408136300125,
  1.702,
  1.6732632423543772, /* SELU has this and the next two. */
  1.0507009873554805,
  1.7580993408473766,

  /* These end the ranges of float and integer formats. */
  1 - 0x1p-7,
  1 - 0x1p-8,
  1 - 0x1p-11,
  1 - 0x1p-15,
  1 - 0x1p-16,
  1 - 0x1p-24,
};

/* Exporters widen floats, so no more than the bits of an f32 are compared. */
static gboolean
is_same (double a, double b, MlattrFloatFormat format)
{
  int precision = MIN (mlattr_float_infos[format].fraction_bits + 1, FLT_MANT_DIG), exponent;

  frexp (a, &exponent);
  return rint (ldexp (a, precision - exponent)) == rint (ldexp (b, precision - exponent));
}

static gboolean
has_same_digits (double a, double b, MlattrFloatFormat format)
{
  return is_same (frexp (a, &(int){ 0 }), frexp (b, &(int){ 0 }), format);
}

static gboolean
is_size (double whole)
{
  if (whole < 1 || whole > MAX_COUNT)
    return FALSE;
  return whole <= MAX_SMALL_SIZE || (guint) whole >> __builtin_ctz (whole) < MAX_ODD_FACTOR;
}

static gboolean
is_plain (double x, MlattrFloatFormat format)
{
  double inverse = rint (1 / x), square = rint (x * x), inverse_square = rint (1 / (x * x));

  if ((x <= MAX_COUNT && x == rint (x)) || (is_size (inverse) && is_same (x, 1 / inverse, format))
      || (is_size (square) && is_same (x, sqrt (square), format))
      || (is_size (inverse_square) && is_same (x, 1 / sqrt (inverse_square), format)))
    return TRUE;

  for (gsize i = 0; i < G_N_ELEMENTS (named_numbers); i++)
    if (has_same_digits (x, named_numbers[i], format)
        || has_same_digits (x, 1 / named_numbers[i], format))
      return TRUE;
  return FALSE;
}

double
mlattr_round_learned (double number, MlattrFloatFormat format)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (!isnormal (number) || is_plain (fabs (number), format))
    return number;

  double rounded = g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%.2e", number), NULL);
  return isinf (rounded) || is_same (number, rounded, format) ? number : rounded;
}

gboolean
mlattr_round_learned_floats (MlattrFloatFormat format, guint8 *data, gsize count)
{
  MlattrEncoding encoding = mlattr_encoding_for_float (format);
  MlattrEncoding f64 = mlattr_encoding_for_float (MLATTR_FLOAT_FORMAT_F64);
  gsize size = mlattr_encoding_get_size (&encoding);
  gboolean has_changed = FALSE;

  for (; count > 0; count--, data += size)
    {
      guint8 bits[16];
      double number;

      mlattr_approximate (&encoding, data, &number, 1);

      double rounded = mlattr_round_learned (number, format);
      if (isnan (number) || rounded == number
          || !mlattr_convert (&f64, (guint8 *) &rounded, &encoding, bits, 1, &(gsize){ 0 }, NULL))
        continue;

      has_changed |= memcmp (data, bits, size) != 0;
      memcpy (data, bits, size);
    }
  return has_changed;
}
