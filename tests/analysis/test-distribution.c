/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

#include <math.h>

#define COUNT 10000
#define N_BINS 4

static double data[20 * COUNT];

static MlattrDistribution *
distribute (gint64 count, gboolean clip, gboolean is_sparse)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, count * sizeof *data);
  g_autoptr (MlattrType) f64 = parse_type ("f64");
  g_autoptr (MlattrView) view = mlattr_view_new_contiguous (bytes, f64, &count, 1, NULL);
  g_autoptr (MlattrElementsAttr) value =
      is_sparse ? (gpointer) mlattr_sparse_elements_attr_new_from_view (view, NULL, NULL)
                : (gpointer) mlattr_dense_elements_attr_new_from_view (view, NULL, NULL);

  return mlattr_distribution_new (value, clip, N_BINS, NULL, NULL);
}

static MlattrDistribution *
distribute_text (const char *text)
{
  g_autoptr (MlattrElementsAttr) value = parse_attribute (text);

  return mlattr_distribution_new (value, TRUE, N_BINS, NULL, NULL);
}

/* @expected is `low..high: below [bins] above`. */
static void
assert_spread (MlattrDistribution *taken, const char *expected)
{
  g_autoptr (MlattrDistribution) self = taken;
  gsize n_bins;
  const guint64 *bins = mlattr_distribution_get_histogram (self, &n_bins);
  g_autofree char *found = g_strdup_printf (
      "%g..%g: %g [%g %g %g %g] %g", mlattr_distribution_get_low (self),
      mlattr_distribution_get_high (self), (double) mlattr_distribution_get_n_below (self),
      (double) bins[0], (double) bins[1], (double) bins[2], (double) bins[3],
      (double) mlattr_distribution_get_n_above (self));

  g_assert_cmpuint (n_bins, ==, N_BINS);
  g_assert_cmpstr (found, ==, expected);
}

static void
count_from (double first, gsize count)
{
  for (gsize i = 0; i < count; i++)
    data[i] = first + i;
}

static void
test_one_side (void)
{
  count_from (1000, COUNT);
  assert_spread (distribute (COUNT, TRUE, FALSE), "1000..10999: 0 [2500 2500 2500 2500] 0");

  /* The ten largest go with the outlier, and the other end stays. */
  data[COUNT - 1] = 1e30;
  assert_spread (distribute (COUNT, TRUE, FALSE), "1000..10989: 0 [2498 2497 2497 2498] 10");
  assert_spread (distribute (COUNT, FALSE, FALSE), "1000..1e+30: 0 [9999 0 0 1] 0");

  assert_spread (distribute_text ("dense<[0, 3, 255]> : tensor<3xui8>"), "0..255: 0 [2 0 0 1] 0");
  assert_spread (distribute_text ("dense<[-8, -4]> : tensor<2xi8>"), "-8..-4: 0 [1 0 0 1] 0");
}

static void
test_two_sides (void)
{
  assert_spread (distribute_text ("dense<[-1, 3, 8]> : tensor<3xi8>"), "-8..8: 0 [0 1 1 1] 0");

  /* Of 32, two at each end may be outliers. */
  count_from (-15.5, 32);
  data[0] = -1e9;
  data[31] = 20;
  assert_spread (distribute (32, TRUE, FALSE), "-13.5..13.5: 2 [7 7 7 7] 2");
}

static void
test_zeros (void)
{
  /* Pruned: the few that remain set the scale. */
  memset (data, 0, sizeof data);
  count_from (101, 8);
  for (int is_sparse = 0; is_sparse < 2; is_sparse++)
    assert_spread (distribute (COUNT, TRUE, is_sparse), "0..108: 0 [9992 0 0 8] 0");

  count_from (101, 100);
  data[99] = 1e9;
  assert_spread (distribute (COUNT, TRUE, FALSE), "0..194: 0 [9900 0 45 49] 6");

  /* One zero among large numbers is an outlier. */
  count_from (1e6, 1000);
  data[0] = 0;
  assert_spread (distribute (1000, TRUE, FALSE), "1.00001e+06..1.001e+06: 9 [248 247 248 248] 0");
}

static void
test_no_spread (void)
{
  assert_spread (distribute_text ("dense<7> : tensor<1000000x1000000xi8>"),
                 "7..7: 0 [0 0 1e+12 0] 0");
  assert_spread (distribute_text ("dense<[0x7E00, 0x7C00]> : tensor<2xf16>"),
                 "0..0: 0 [0 0 0 0] 0");
  assert_spread (distribute_text ("dense<> : tensor<0xf32>"), "0..0: 0 [0 0 0 0] 0");
  assert_spread (distribute_text ("dense<[-1.0e308, 1.0e308]> : tensor<2xf64>"),
                 "-1e+308..1e+308: 0 [1 0 0 1] 0");

  for (int i = 0; i < 100; i++)
    data[i] = i == 50 ? 9 : 1;
  assert_spread (distribute (100, TRUE, FALSE), "1..9: 0 [99 0 0 1] 0");
}

static void
test_sample (void)
{
  count_from (1, G_N_ELEMENTS (data));
  data[0] = 1e30;

  g_autoptr (MlattrDistribution) self = distribute (G_N_ELEMENTS (data), TRUE, FALSE);
  g_assert_cmpfloat_with_epsilon (mlattr_distribution_get_high (self), 199800, 10);
  g_assert_cmpuint (mlattr_distribution_get_n_above (self), ==,
                    200001 - mlattr_distribution_get_high (self));
}

static void
assert_next (MlattrDistribution *self, guint64 start, gint64 expected)
{
  g_assert_cmpint (mlattr_distribution_find_unusual (self, start, NULL, NULL), ==, expected);
}

static void
test_find_unusual (void)
{
  for (int is_sparse = 0; is_sparse < 2; is_sparse++)
    {
      for (int i = 0; i < COUNT; i++)
        data[i] = 1000 + i % 2;

      g_autoptr (MlattrDistribution) plain = distribute (COUNT, TRUE, is_sparse);
      assert_refused (mlattr_distribution_find_unusual (plain, 0, NULL, &error) >= 0, "no element");

      data[5] = 1e9;
      data[7000] = 0;
      g_autoptr (MlattrDistribution) clipped = distribute (COUNT, TRUE, is_sparse);
      g_assert_cmpuint (mlattr_distribution_get_n_unusual (clipped), ==, 2);
      assert_next (clipped, 5, 5);
      assert_next (clipped, 6, 7000);
      assert_next (clipped, 7001, 5);

      data[10] = -INFINITY;
      data[COUNT - 1] = NAN;
      data[3000] = NAN;
      g_autoptr (MlattrDistribution) broken = distribute (COUNT, TRUE, is_sparse);
      g_assert_cmpuint (mlattr_distribution_get_n_unusual (broken), ==, 3);
      assert_next (broken, 0, 10);
      assert_next (broken, 11, 3000);
      assert_next (broken, 3001, COUNT - 1);
      assert_next (broken, COUNT, 10);
    }

  g_autoptr (MlattrDistribution) splat = distribute_text ("dense<0x7E00> : tensor<99999999xf16>");
  assert_next (splat, 12345678, 12345678);
}

static void
test_refusals (void)
{
  g_autoptr (MlattrElementsAttr) words = parse_attribute ("dense<\"a\"> : tensor<2x!tf.string>");
  g_autoptr (MlattrElementsAttr) pair = parse_attribute ("dense<[1., 0x7E00]> : tensor<2xf16>");
  g_autoptr (MlattrDistribution) self = mlattr_distribution_new (pair, TRUE, 0, NULL, NULL);
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();

  g_cancellable_cancel (cancelled);
  assert_refused (mlattr_distribution_new (words, TRUE, 1, NULL, &error), "tf.string");
  assert_refused (mlattr_distribution_new (pair, TRUE, 65537, NULL, &error), "bins");
  assert_refused (mlattr_distribution_new (pair, TRUE, 1, cancelled, &error), "cancelled");
  assert_refused (mlattr_distribution_find_unusual (self, 0, cancelled, &error) >= 0, "cancelled");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/distribution/one-side", test_one_side);
  g_test_add_func ("/distribution/two-sides", test_two_sides);
  g_test_add_func ("/distribution/zeros", test_zeros);
  g_test_add_func ("/distribution/no-spread", test_no_spread);
  g_test_add_func ("/distribution/sample", test_sample);
  g_test_add_func ("/distribution/find-unusual", test_find_unusual);
  g_test_add_func ("/distribution/refusals", test_refusals);
  return g_test_run ();
}
