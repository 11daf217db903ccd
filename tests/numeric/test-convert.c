/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "numeric-helpers.h"

#include <mlattr/numeric/mlattr-exact-private.h>

#define N_SAMPLES 150
#define MAX_SIZE 32

static GArray *
list_encodings (void)
{
  const guint widths[] = { 0, 1, 4, 8, 16, 24, 25, 32, 53, 64, 65, 128 };
  const MlattrEncoding parts[] = { FLOAT (F16),       FLOAT (F32), FLOAT (F64),  FLOAT (F80),
                                   FLOAT (F8E8M0FNU), SIGNED (8),  UNSIGNED (64) };
  GArray *encodings = g_array_new (FALSE, FALSE, sizeof (MlattrEncoding));

  for (guint i = 0; i < MLATTR_N_FLOAT_FORMATS; i++)
    g_array_append_vals (encodings, (MlattrEncoding[]){ mlattr_encoding_for_float (i) }, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (widths); i++)
    g_array_append_vals (encodings, (MlattrEncoding[]){ SIGNED (widths[i]), UNSIGNED (widths[i]) },
                         2);
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    g_array_append_vals (encodings, (MlattrEncoding[]){ complex_of (parts[i]) }, 1);
  return encodings;
}

/* Random bits seldom fit anything narrower, so most samples are near a power of two instead. */
static void
make_sample (GRand *generator, const MlattrEncoding *encoding, guint8 *sample)
{
  const double specials[] = { NAN, INFINITY, -INFINITY, -0.0 };
  double value = ldexp (g_rand_boolean (generator) ? 1 : -1,
                        g_rand_int_range (generator, -2, g_rand_boolean (generator) ? 9 : 66));

  value += g_rand_int_range (generator, -1, 2);
  if (g_rand_int_range (generator, 0, 16) == 0)
    value = specials[g_rand_int_range (generator, 0, G_N_ELEMENTS (specials))];
  if (g_rand_int_range (generator, 0, 3) == 0
      || !convert (FLOAT (F64), &value, *encoding, sample, 1))
    fill_randomly (generator, sample, mlattr_encoding_get_size (encoding));
}

static void
assert_pair_follows_rules (const MlattrEncoding *from,
                           const guint8 *samples,
                           const MlattrEncoding *to)
{
  gsize from_size = mlattr_encoding_get_size (from), to_size = mlattr_encoding_get_size (to);
  guint8 accepted[1 + N_SAMPLES * MAX_SIZE], actual[1 + N_SAMPLES * MAX_SIZE];
  guint8 expected[N_SAMPLES * MAX_SIZE];
  gsize count = 0;

  for (gsize i = 0; i < N_SAMPLES; i++)
    {
      const guint8 *sample = samples + i * from_size;
      gboolean fits = mlattr_convert_element (from, sample, to, expected + count * to_size, NULL);

      g_assert_cmpint (convert (*from, sample, *to, actual, 1), ==, fits);
      if (fits)
        memcpy (accepted + 1 + count++ * from_size, sample, from_size);
    }

  g_assert_true (convert (*from, accepted + 1, *to, actual + 1, count));
  g_assert_cmpmem (actual + 1, count * to_size, expected, count * to_size);
}

static void
test_all_pairs_follow_rules (void)
{
  g_autoptr (GRand) generator = g_rand_new_with_seed (SEED);
  g_autoptr (GArray) encodings = list_encodings ();
  guint8 samples[N_SAMPLES * MAX_SIZE];

  for (guint i = 0; i < encodings->len; i++)
    {
      const MlattrEncoding *from = &g_array_index (encodings, MlattrEncoding, i);

      for (gsize k = 0; k < N_SAMPLES; k++)
        make_sample (generator, from, samples + k * mlattr_encoding_get_size (from));
      for (guint k = 0; k < encodings->len; k++)
        if (!mlattr_encoding_has_same_parts (from, &g_array_index (encodings, MlattrEncoding, k)))
          assert_pair_follows_rules (from, samples, &g_array_index (encodings, MlattrEncoding, k));
    }
}

static void
assert_refused (MlattrEncoding from, gconstpointer source, MlattrEncoding to, const char *message)
{
  g_autoptr (GError) error = NULL;
  guint8 target[MAX_SIZE];

  g_assert_false (mlattr_convert (&from, source, &to, target, 1, NULL, &error));
  g_assert_error (error, MLATTR_DATA_ERROR, MLATTR_DATA_ERROR_INEXACT);
  g_assert_cmpstr (error->message, ==, message);
}

static void
test_refusals (void)
{
  assert_refused (SIGNED (32), &(gint32){ 128 }, SIGNED (8), "128 is out of range");
  assert_refused (SIGNED (8), &(gint8){ -1 }, UNSIGNED (64), "-1 is out of range");
  assert_refused (UNSIGNED (64), &(guint64){ G_MAXUINT64 }, SIGNED (64),
                  "18446744073709551615 is out of range");
  assert_refused (SIGNED (32), &(gint32){ 16777217 }, FLOAT (F32),
                  "16777217 cannot be held exactly");
  assert_refused (FLOAT (F32), &(float){ 0.1f }, SIGNED (32), "0.1 is not a whole number");
  assert_refused (FLOAT (F32), &(float){ NAN }, SIGNED (32), "NaN is not a whole number");
  assert_refused (FLOAT (F32), &(float){ 65520 }, FLOAT (F16), "65520 is out of range");
  assert_refused (FLOAT (F64), &(double){ 1e39 }, FLOAT (F32), "1e+39 is out of range");
  assert_refused (FLOAT (F32), &(float){ -INFINITY }, FLOAT (F8E4M3FN),
                  "-infinity does not exist in the format");
  assert_refused (FLOAT (F32), &(float){ NAN }, FLOAT (F4E2M1FN),
                  "NaN does not exist in the format");
  assert_refused (FLOAT (F32), &(float){ 0 }, FLOAT (F8E8M0FNU), "0 is not positive");
  assert_refused (complex_of (FLOAT (F32)), (float[]){ 1, 2.5 }, FLOAT (F32),
                  "the imaginary part 2.5 is not zero");
  assert_refused (complex_of (FLOAT (F32)), (float[]){ 1, 2.5 }, complex_of (SIGNED (8)),
                  "the imaginary part 2.5 is not a whole number");
}

static void
test_complex (void)
{
  const float pairs[] = { 3, 0, -4, 0 };
  float widened[4];
  gint8 reals[2];
  double magnitude;

  g_assert_true (
      convert (complex_of (FLOAT (F32)), (float[]){ 3, 0, -4, -0.0f }, SIGNED (8), reals, 2));
  g_assert_true (convert (SIGNED (8), reals, complex_of (FLOAT (F32)), widened, 2));
  g_assert_cmpmem (widened, sizeof widened, pairs, sizeof pairs);

  mlattr_approximate ((MlattrEncoding[]){ complex_of (SIGNED (8)) }, (const guint8 *) reals,
                      &magnitude, 1);
  g_assert_cmpfloat (magnitude, ==, 5);
}

static void
test_same_encoding_is_copied (void)
{
  const guint8 unnormal[10] = { 1, [8] = 0xFF, 0x3F };
  guint8 copy[10];

  g_assert_true (convert (FLOAT (F80), unnormal, FLOAT (F80), copy, 1));
  g_assert_cmpmem (copy, sizeof copy, unnormal, sizeof unnormal);
  g_assert_true (convert (FLOAT (F80), NULL, FLOAT (F80), NULL, 0));
}

static void
test_first_failure_among_threads (void)
{
  const gsize count = 3000001, first_bad = 1048570;
  g_autofree gint16 *source = g_new (gint16, count);
  g_autofree gint8 *target = g_new (gint8, count);
  g_autoptr (GError) error = NULL;
  gsize index;

  for (gsize i = 0; i < count; i++)
    source[i] = i % 251 - 125;
  g_assert_true (convert (SIGNED (16), source, SIGNED (8), target, count));
  for (gsize i = 0; i < count; i++)
    g_assert_true (target[i] == source[i]);

  for (gsize i = first_bad; i < count; i += 10)
    source[i] = i == first_bad ? 300 : 400;
  g_assert_false (mlattr_convert (&SIGNED (16), (guint8 *) source, &SIGNED (8), (guint8 *) target,
                                  count, &index, &error));
  g_assert_cmpuint (index, ==, first_bad);
  g_assert_cmpstr (error->message, ==, "300 is out of range");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/convert/all-pairs-follow-rules", test_all_pairs_follow_rules);
  g_test_add_func ("/convert/refusals", test_refusals);
  g_test_add_func ("/convert/complex", test_complex);
  g_test_add_func ("/convert/same-encoding-is-copied", test_same_encoding_is_copied);
  g_test_add_func ("/convert/first-failure-among-threads", test_first_failure_among_threads);
  return g_test_run ();
}
