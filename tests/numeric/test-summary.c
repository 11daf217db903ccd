/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "numeric-helpers.h"

#include <mlattr/numeric/mlattr-summary-private.h>

#define assert_close(actual, expected, tolerance)                                                  \
  g_assert_cmpfloat (fabs ((actual) / (expected) -1), <=, tolerance)

static MlattrSummary
summarize (MlattrEncoding encoding, gconstpointer data, gsize count)
{
  MlattrSummary summary = { 0 };

  mlattr_summary_add (&summary, &encoding, data, count);
  return summary;
}

static void
test_encodings_agree (void)
{
  const double values[] = { -3, -1, -1, -1, 0, 0, 2, 4 };
  const MlattrEncoding encodings[] = { SIGNED (4),  SIGNED (64), SIGNED (100), FLOAT (F4E2M1FN),
                                       FLOAT (F16), FLOAT (F32), FLOAT (F64),  FLOAT (F80) };
  guint8 data[1 + 16 * G_N_ELEMENTS (values)];

  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      g_assert_true (convert (FLOAT (F64), values, encodings[i], data + 1, G_N_ELEMENTS (values)));

      MlattrSummary summary = summarize (encodings[i], data + 1, G_N_ELEMENTS (values));

      g_assert_cmpuint (summary.n_finite, ==, 8);
      g_assert_cmpuint (summary.n_zeros, ==, 2);
      g_assert_cmpfloat (summary.minimum, ==, -3);
      g_assert_cmpfloat (summary.maximum, ==, 4);
      g_assert_cmpfloat (summary.mean, ==, 0);
      g_assert_cmpfloat (summary.deviation, ==, 2);
    }
  g_assert_cmpfloat (summarize (complex_of (FLOAT (F32)), (float[]){ 3, -4 }, 1).mean, ==, 5);
  g_assert_cmpuint (summarize (SIGNED (0), NULL, 7).n_zeros, ==, 7);
  g_assert_cmpuint (summarize (FLOAT (F32), NULL, 0).n_finite, ==, 0);
}

static void
test_special_values (void)
{
  const float values[] = { NAN, 1, INFINITY, -0.0f, -INFINITY, 5, NAN, NAN, 2 };
  MlattrSummary summary = summarize (FLOAT (F32), values, G_N_ELEMENTS (values));

  g_assert_cmpuint (summary.n_nans, ==, 3);
  g_assert_cmpuint (summary.n_infinities, ==, 2);
  g_assert_cmpuint (summary.n_finite, ==, 4);
  g_assert_cmpuint (summary.n_zeros, ==, 1);
  g_assert_cmpfloat (summary.maximum, ==, 5);
  g_assert_cmpfloat (summary.mean, ==, 2);

  const MlattrUint128 beyond_double[] = { 1, (MlattrUint128) 0x7FFE << 112 };

  summary = summarize (FLOAT (F128), beyond_double, 2);
  g_assert_cmpuint (summary.n_finite, ==, 2);
  g_assert_cmpuint (summary.n_zeros, ==, 0);
}

/* Half of the values lie a step above the centre and half below: in turns, or one half first. */
static void
assert_two_points (MlattrEncoding encoding, double centre, double step)
{
  const gsize count = 1200002;
  gsize size = mlattr_encoding_get_size (&encoding);
  g_autofree guint8 *data = g_malloc (count * size);
  guint8 points[2 * sizeof (double)];

  g_assert_true (
      convert (FLOAT (F64), (double[]){ centre - step, centre + step }, encoding, points, 2));
  for (int is_sorted = 0; is_sorted < 2; is_sorted++)
    {
      for (gsize i = 0; i < count; i++)
        memcpy (data + i * size, points + (is_sorted ? i >= count / 2 : i % 2) * size, size);

      MlattrSummary summary = summarize (encoding, data, count);

      g_assert_cmpuint (summary.n_finite, ==, count);
      assert_close (summary.mean, centre, 1e-13);
      assert_close (summary.deviation, step, 1e-6);
    }
}

static void
test_no_cancellation (void)
{
  assert_two_points (FLOAT (F64), 1e6, 1e-3);
  assert_two_points (FLOAT (F32), 1e6, 0.0625);
}

static void
test_no_overflow (void)
{
  assert_two_points (FLOAT (F64), 2e307, 1.5e308);
  assert_two_points (FLOAT (F64), 3e-308, 1e-308);
  assert_two_points (FLOAT (F32), 0x1p125, 0x1p127);
}

static void
test_constant (void)
{
  double values[5000];

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    values[i] = 0.1;

  MlattrSummary summary = summarize (FLOAT (F64), values, G_N_ELEMENTS (values));

  g_assert_cmpfloat (summary.mean, ==, 0.1);
  g_assert_cmpfloat (summary.deviation, ==, 0);
}

static void
test_against_two_passes (void)
{
  const gsize count = 1500007;
  g_autoptr (GRand) generator = g_rand_new_with_seed (SEED);
  g_autofree float *values = g_new (float, count);
  long double sum = 0, squares = 0;

  for (gsize i = 0; i < count; i++)
    sum += values[i] = i == 0 ? 1e4 : g_rand_double_range (generator, -1, 2);
  for (gsize i = 0; i < count; i++)
    squares += (values[i] - sum / count) * (values[i] - sum / count);

  MlattrSummary summary = summarize (FLOAT (F32), values, count);

  assert_close (summary.mean, (double) (sum / count), 1e-11);
  assert_close (summary.deviation, sqrt (squares / count), 1e-11);
}

static void
test_repeated_merge (void)
{
  MlattrSummary summary = summarize (FLOAT (F32), (float[]){ 10, NAN }, 2);
  MlattrSummary zero = summarize (FLOAT (F32), (float[]){ 0 }, 1);

  mlattr_summary_merge (&summary, &zero, 0);
  g_assert_cmpfloat (summary.minimum, ==, 10);

  mlattr_summary_merge (&summary, &zero, G_GUINT64_CONSTANT (999999999999));
  g_assert_cmpuint (summary.n_zeros, ==, G_GUINT64_CONSTANT (999999999999));
  g_assert_cmpuint (summary.n_nans, ==, 1);
  g_assert_cmpfloat (summary.minimum, ==, 0);
  assert_close (summary.mean, 1e-11, 1e-14);
  assert_close (summary.deviation, 1e-5, 1e-11);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/summary/encodings-agree", test_encodings_agree);
  g_test_add_func ("/summary/special-values", test_special_values);
  g_test_add_func ("/summary/no-cancellation", test_no_cancellation);
  g_test_add_func ("/summary/no-overflow", test_no_overflow);
  g_test_add_func ("/summary/constant", test_constant);
  g_test_add_func ("/summary/against-two-passes", test_against_two_passes);
  g_test_add_func ("/summary/repeated-merge", test_repeated_merge);
  return g_test_run ();
}
