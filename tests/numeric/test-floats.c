/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "numeric-helpers.h"

/* From IEEE 754, the OCP's 8-bit and microscaling specifications, and ONNX's float8 types. */
static const struct
{
  const char *name;
  double smallest;
  double largest;
  guint n_nans;
  guint n_infinities;
} narrow_formats[] = {
  { "f16", 0x1p-24, 65504, 2046, 2 },         { "bf16", 0x1p-133, 0x1.FEp127, 254, 2 },
  { "tf32", 0x1p-136, 0x1.FFCp127, 2046, 2 }, { "f8E5M2", 0x1p-16, 57344, 6, 2 },
  { "f8E4M3", 0x1p-9, 240, 14, 2 },           { "f8E3M4", 0x1p-6, 15.5, 30, 2 },
  { "f8E4M3FN", 0x1p-9, 448, 2, 0 },          { "f8E5M2FNUZ", 0x1p-17, 57344, 1, 0 },
  { "f8E4M3FNUZ", 0x1p-10, 240, 1, 0 },       { "f8E4M3B11FNUZ", 0x1p-13, 30, 1, 0 },
  { "f8E8M0FNU", 0x1p-127, 0x1p127, 1, 0 },   { "f6E2M3FN", 0.125, 7.5, 0, 0 },
  { "f6E3M2FN", 0.0625, 28, 0, 0 },           { "f4E2M1FN", 0.5, 6, 0, 0 },
  { "f8E5M3FNU", 0x1p-17, 114688, 1, 0 },
};

static MlattrEncoding
get_narrow_encoding (gsize index)
{
  const char *name = narrow_formats[index].name;
  MlattrFloatFormat format;

  g_assert_true (mlattr_float_format_from_name (name, strlen (name), &format));
  return mlattr_encoding_for_float (format);
}

static double
widen (MlattrEncoding from, guint32 bits)
{
  double value;

  g_assert_true (convert (from, &bits, FLOAT (F64), &value, 1));
  return value;
}

/* Gives -1 for a refusal. */
static gint64
narrow (MlattrEncoding to, double value)
{
  guint32 bits = 0;

  return convert (FLOAT (F64), &value, to, &bits, 1) ? (gint64) bits : -1;
}

static void
test_names (void)
{
  MlattrFloatFormat format;

  g_assert_true (mlattr_float_format_from_name ("f8E4M3FN", 6, &format));
  g_assert_cmpstr (mlattr_float_format_get_name (format), ==, "f8E4M3");
  g_assert_false (mlattr_float_format_from_name ("f8", 2, &format));
  g_assert_false (mlattr_float_format_from_name ("f320", 4, &format));
}

static void
test_ranges (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (narrow_formats); i++)
    {
      MlattrEncoding encoding = get_narrow_encoding (i);
      double smallest = INFINITY, largest = 0;
      guint n_nans = 0, n_infinities = 0;

      for (guint32 bits = 0; bits < 1u << encoding.width; bits++)
        {
          double value = widen (encoding, bits);

          n_nans += isnan (value) != 0;
          n_infinities += isinf (value) != 0;
          if (isfinite (value) && value > 0)
            {
              smallest = MIN (smallest, value);
              largest = MAX (largest, value);
            }
        }
      g_assert_cmpfloat (smallest, ==, narrow_formats[i].smallest);
      g_assert_cmpfloat (largest, ==, narrow_formats[i].largest);
      g_assert_cmpuint (n_nans, ==, narrow_formats[i].n_nans);
      g_assert_cmpuint (n_infinities, ==, narrow_formats[i].n_infinities);
    }
}

/* The doubles beside a tie would land on it if they went through f32. */
static void
test_ties (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (narrow_formats); i++)
    {
      MlattrEncoding encoding = get_narrow_encoding (i);
      gboolean ties_go_up = encoding.format == MLATTR_FLOAT_FORMAT_F8E8M0FNU;
      double largest = narrow_formats[i].largest;
      guint32 bits = 0;

      for (; widen (encoding, bits) < largest; bits++)
        {
          double tie = (widen (encoding, bits) + widen (encoding, bits + 1)) / 2;

          g_assert_cmpint (narrow (encoding, nextafter (tie, 0)), ==, bits);
          g_assert_cmpint (narrow (encoding, tie), ==, bits + (ties_go_up || bits % 2));
          g_assert_cmpint (narrow (encoding, nextafter (tie, INFINITY)), ==, bits + 1);
        }

      double half_step = ties_go_up ? largest / 2 : (largest - widen (encoding, bits - 1)) / 2;

      g_assert_cmpint (narrow (encoding, nextafter (largest + half_step, 0)), ==, bits);
      g_assert_cmpint (narrow (encoding, nextafter (largest + half_step, INFINITY)), ==, -1);
    }
}

static void
test_widening_is_reversible (void)
{
  const MlattrEncoding wide[] = { FLOAT (F32), FLOAT (F64), FLOAT (F80), FLOAT (F128) };

  for (gsize i = 0; i < G_N_ELEMENTS (narrow_formats); i++)
    {
      MlattrEncoding encoding = get_narrow_encoding (i);
      gsize size = mlattr_encoding_get_size (&encoding);
      gsize count = 1 << encoding.width;
      g_autofree guint8 *patterns = g_malloc (count * size);
      g_autofree guint8 *widened = g_malloc (count * 16);

      for (guint32 bits = 0; bits < count; bits++)
        memcpy (patterns + bits * size, &bits, size);

      for (gsize k = 0; k < G_N_ELEMENTS (wide); k++)
        {
          g_autofree guint8 *narrowed = g_malloc0 (count * size);

          g_assert_true (convert (encoding, patterns, wide[k], widened, count));
          g_assert_true (convert (wide[k], widened, encoding, narrowed, count));
          g_assert_cmpmem (narrowed, count * size, patterns, count * size);
        }
    }
}

static void
test_special_values (void)
{
  guint32 signalling = 0xFF800001;
  guint64 widened;
  guint16 half;

  g_assert_true (convert (FLOAT (F32), &signalling, FLOAT (F64), &widened, 1));
  g_assert_cmphex (widened, ==, 0xFFF0000020000000);
  g_assert_true (convert (FLOAT (F64), &widened, FLOAT (F32), &signalling, 1));
  g_assert_cmphex (signalling, ==, 0xFF800001);
  g_assert_true (convert (FLOAT (F32), &signalling, FLOAT (F16), &half, 1));
  g_assert_cmphex (half, ==, 0xFE00);

  g_assert_cmpint (narrow (FLOAT (F16), -1e-300), ==, 0x8000);
  g_assert_cmpint (narrow (FLOAT (F8E4M3FNUZ), -1e-300), ==, 0);
  g_assert_cmpint (narrow (FLOAT (F8E4M3FNUZ), NAN), ==, 0x80);
  g_assert_cmpint (narrow (FLOAT (F8E4M3FN), 464), ==, 0x7E);
  g_assert_cmpint (narrow (FLOAT (F8E8M0FNU), 1e-50), ==, -1);
  g_assert_cmpint (narrow (FLOAT (F8E5M3FNU), -0.0), ==, 0);
  g_assert_cmpint (narrow (FLOAT (F8E5M3FNU), -1), ==, -1);
  g_assert_cmpfloat (widen (FLOAT (F4E2M1FN), 0xF3), ==, 1.5);
}

/* Narrows random values with exponents that reach past both ends of the narrow type's range. */
#define ASSERT_NARROWS_LIKE_COMPILER(Wide, wide, Narrow, narrow, min_exponent, max_exponent)       \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autoptr (GRand) generator = g_rand_new_with_seed (SEED);                                     \
    for (int i = 0; i < 50000; i++)                                                                \
      {                                                                                            \
        Wide value = 0, widened = 0;                                                               \
        Narrow actual;                                                                             \
        for (int k = g_rand_int_range (generator, 1, 12); k > 0; k--)                              \
          value += (Wide) ldexp (g_rand_int_range (generator, -1, 2),                              \
                                 -g_rand_int_range (generator, 0, 70));                            \
        value *= (Wide) ldexpl (1, g_rand_int_range (generator, min_exponent, max_exponent));      \
        Narrow expected = value;                                                                   \
        gboolean fits = convert (wide, &value, narrow, &actual, 1);                                \
        g_assert_cmpint (fits, ==, expected - expected == 0);                                      \
        if (!fits)                                                                                 \
          continue;                                                                                \
        g_assert_cmpmem (&actual, narrow.width / 8, &expected, narrow.width / 8);                  \
        g_assert_true (convert (narrow, &actual, wide, &widened, 1));                              \
        g_assert_true (widened == (Wide) expected);                                                \
      }                                                                                            \
  }                                                                                                \
  G_STMT_END

static void
test_against_compiler (void)
{
  ASSERT_NARROWS_LIKE_COMPILER (double, FLOAT (F64), float, FLOAT (F32), -160, 160);
#ifdef __FLT16_MAX__
  ASSERT_NARROWS_LIKE_COMPILER (float, FLOAT (F32), _Float16, FLOAT (F16), -25, 40);
  ASSERT_NARROWS_LIKE_COMPILER (double, FLOAT (F64), _Float16, FLOAT (F16), -25, 40);
#endif
#if LDBL_MANT_DIG == 64
  ASSERT_NARROWS_LIKE_COMPILER (long double, FLOAT (F80), double, FLOAT (F64), -1100, 1100);
  ASSERT_NARROWS_LIKE_COMPILER (__float128, FLOAT (F128), float, FLOAT (F32), -160, 160);
  ASSERT_NARROWS_LIKE_COMPILER (__float128, FLOAT (F128), long double, FLOAT (F80), -16445, -16300);
  ASSERT_NARROWS_LIKE_COMPILER (__float128, FLOAT (F128), long double, FLOAT (F80), -100, 16380);
#endif
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/floats/names", test_names);
  g_test_add_func ("/floats/ranges", test_ranges);
  g_test_add_func ("/floats/ties", test_ties);
  g_test_add_func ("/floats/widening-is-reversible", test_widening_is_reversible);
  g_test_add_func ("/floats/special-values", test_special_values);
  g_test_add_func ("/floats/against-compiler", test_against_compiler);
  return g_test_run ();
}
