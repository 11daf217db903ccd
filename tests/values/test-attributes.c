/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

#include <math.h>

static void
test_numbers (void)
{
  g_autoptr (MlattrType) i8 = parse_type ("i8"), i128 = parse_type ("i128"),
                         f16 = parse_type ("f16");
  g_autoptr (MlattrIntegerAttr) wide =
      mlattr_integer_attr_new_from_decimal (i128, "-18446744073709551617", NULL);
  g_autoptr (MlattrFloatAttr) tie = mlattr_float_attr_new (f16, 2049, NULL);

  assert_new (mlattr_integer_attr_new (i8, 255, NULL), "-1 : i8");
  assert_refused (mlattr_integer_attr_new (i8, 256, &error), "256");
  assert_text (wide, "-18446744073709551617 : i128");
  assert_refused (mlattr_integer_attr_get_value (wide, &error), "64");
  assert_refused (mlattr_integer_attr_new_from_decimal (i128, "1x", &error), "1x");
  g_assert_cmpfloat (mlattr_float_attr_get_value (tie, NULL), ==, 2048);
  assert_refused (mlattr_float_attr_new (f16, 1e5, &error), "f16");
  assert_new (mlattr_float_attr_new_from_bits (f16, (guint8[]){ 0x01, 0x7E }, 2, NULL),
              "0x7E01 : f16");
}

static void
test_containers (void)
{
  g_autoptr (MlattrStringAttr) a = mlattr_string_attr_new ("a"), b = mlattr_string_attr_new ("b c");
  g_autoptr (MlattrAttribute) one = parse_attribute ("1"), unit = parse_attribute ("unit");
  MlattrAttribute *values[] = { one, unit };
  g_autoptr (MlattrDictionaryAttr) dictionary =
      mlattr_dictionary_attr_new ((MlattrStringAttr *[]){ b, a }, 2, values, 2, NULL);
  g_autoptr (MlattrArrayAttr) array = mlattr_array_attr_new (values, 2, NULL);

  assert_text (dictionary, "{a, \"b c\" = 1 : i64}");
  g_assert_true (mlattr_dictionary_attr_lookup (dictionary, "b c") == one);
  g_assert_null (mlattr_dictionary_attr_lookup (dictionary, "b"));
  assert_refused (mlattr_dictionary_attr_new ((MlattrStringAttr *[]){ a, a }, 2, values, 2, &error),
                  "\"a\"");
  assert_text (mlattr_array_attr_get_element (array, 1, NULL), "unit");
  assert_refused (mlattr_array_attr_get_element (array, 2, &error), "out of range");
  assert_new (mlattr_symbol_ref_attr_new ((MlattrStringAttr *[]){ a, b }, 2, NULL), "@a::@\"b c\"");
}

static void
test_dense (void)
{
  static const gint16 numbers[] = { 1, -2, 3, 4 }, sevens[] = { 7, 7, 7, 7 };
  g_autoptr (MlattrShapedType) type = parse_type ("tensor<2x2xi16>");
  g_autoptr (GBytes) data = g_bytes_new_static (numbers, sizeof numbers),
                     equal = g_bytes_new_static (sevens, sizeof sevens),
                     cut = g_bytes_new_static (numbers, 6);
  g_autoptr (MlattrDenseElementsAttr) dense = mlattr_dense_elements_attr_new (type, data, NULL),
                                      splat = mlattr_dense_elements_attr_new (type, equal, NULL);

  g_assert_true (g_bytes_get_data (mlattr_dense_elements_attr_get_raw_data (dense), NULL)
                 == numbers);
  assert_new (mlattr_elements_attr_get_element (MLATTR_ELEMENTS_ATTR (dense), 1, NULL), "-2 : i16");
  assert_refused (mlattr_elements_attr_get_element (MLATTR_ELEMENTS_ATTR (dense), 4, &error),
                  "out of range");
  g_assert_true (mlattr_elements_attr_is_splat (MLATTR_ELEMENTS_ATTR (splat)));
  g_assert_cmpuint (g_bytes_get_size (mlattr_dense_elements_attr_get_raw_data (splat)), ==, 2);
  assert_refused (mlattr_dense_elements_attr_new (type, cut, &error),
                  "takes 8 bytes, but the data has 6");
}

static void
test_huge_constants_stay_small (void)
{
  g_autoptr (MlattrElementsAttr) splat =
      parse_attribute ("dense<2.0> : tensor<1000000000x1000000000xf32>");
  g_autoptr (MlattrElementsAttr) sparse =
      parse_attribute ("sparse<[[5, 0]], [-4.0]> : tensor<1000000000x1000000000xf32>");
  g_autoptr (MlattrStatistics) of_splat =
                                   mlattr_elements_attr_get_statistics (splat, 3, NULL, NULL),
                               of_sparse =
                                   mlattr_elements_attr_get_statistics (sparse, 3, NULL, NULL);
  g_autoptr (MlattrView) view = mlattr_elements_attr_get_view (splat, NULL);

  assert_new (mlattr_elements_attr_get_element (sparse, G_GUINT64_CONSTANT (5000000000), NULL),
              "-4.000000e+00 : f32");
  g_assert_cmpfloat (mlattr_statistics_get_mean (of_splat), ==, 2);
  g_assert_cmpuint (mlattr_statistics_get_n_zeros (of_sparse), ==,
                    G_GUINT64_CONSTANT (999999999999999999));
  g_assert_cmpfloat (mlattr_statistics_get_minimum (of_sparse), ==, -4);
  assert_refused (mlattr_view_to_bytes (view, &error), "memory");
  assert_refused (mlattr_elements_attr_get_view (sparse, &error), "memory");
}

static void
test_sparse (void)
{
  g_autoptr (MlattrElementsAttr) dense =
      parse_attribute ("dense<[[0.0, -0.0], [0.0, 3.0]]> : tensor<2x2xf32>");
  g_autoptr (MlattrView) view = mlattr_elements_attr_get_view (dense, NULL);
  g_autoptr (MlattrSparseElementsAttr) sparse =
      mlattr_sparse_elements_attr_new_from_view (view, NULL, NULL);
  g_autoptr (MlattrDenseElementsAttr) again = mlattr_sparse_elements_attr_to_dense (sparse, NULL);

  assert_text (sparse, "sparse<[[0, 1], [1, 1]], [-0.000000e+00, 3.000000e+00]> : tensor<2x2xf32>");
  g_assert_true (mlattr_immutable_equal (MLATTR_IMMUTABLE (again), MLATTR_IMMUTABLE (dense)));
}

static void
test_statistics (void)
{
  g_autoptr (MlattrElementsAttr) value =
      parse_attribute ("dense<[2.0, 4.0, 0.0, 0x7FC00000, 0xFF800000, 10.0]> : tensor<6xf32>");
  g_autoptr (MlattrStatistics) statistics =
      mlattr_elements_attr_get_statistics (value, 2, NULL, NULL);
  gsize n_bins;
  const guint64 *counts = mlattr_statistics_get_histogram (statistics, &n_bins);

  g_assert_cmpfloat (mlattr_statistics_get_maximum (statistics), ==, 10);
  g_assert_cmpfloat (mlattr_statistics_get_mean (statistics), ==, 4);
  g_assert_cmpfloat_with_epsilon (mlattr_statistics_get_standard_deviation (statistics), sqrt (14),
                                  1e-12);
  g_assert_cmpuint (mlattr_statistics_get_n_finite (statistics), ==, 4);
  g_assert_cmpuint (mlattr_statistics_get_n_nans (statistics), ==, 1);
  g_assert_cmpuint (mlattr_statistics_get_n_infinities (statistics), ==, 1);
  g_assert_true (n_bins == 2 && counts[0] == 3 && counts[1] == 1);
}

static void
assert_difference (const char *a, const char *b, guint64 expected_count, double expected_error)
{
  g_autoptr (MlattrElementsAttr) first = parse_attribute (a), second = parse_attribute (b);
  guint64 count;
  double largest;

  g_assert_true (mlattr_elements_attr_compare (first, second, &count, &largest, NULL, NULL));
  g_assert_cmpuint (count, ==, expected_count);
  g_assert_true (largest == expected_error || (isnan (largest) && isnan (expected_error)));
}

static void
test_compare (void)
{
  assert_difference ("dense<[0.0, 0x7E00, 0x7C00]> : tensor<3xf16>",
                     "dense<[-0.0, 0x7E00, 0x7C00]> : tensor<3xf16>", 1, 0);
  assert_difference ("dense<[0, 5]> : tensor<2xi8>", "sparse<[[1]], [5]> : tensor<2xi8>", 0, 0);
  assert_difference ("dense<9007199254740993> : tensor<9xi64>",
                     "dense<9007199254740992> : tensor<9xi64>", 9, 1);
  assert_difference ("dense<(3.0, 4.0)> : tensor<complex<f16>>",
                     "dense<(0.0, 0.0)> : tensor<complex<f16>>", 1, 5);
  assert_difference ("dense<[0x7E00, 1.0]> : tensor<2xf16>", "dense<[1.0, 9.0]> : tensor<2xf16>", 2,
                     NAN);
  assert_difference ("dense<[\"a\", \"b\"]> : tensor<2x!x.s>", "dense<\"a\"> : tensor<2x!x.s>", 1,
                     NAN);
  assert_difference ("sparse<[[1], [7]], [5, 2]> : tensor<1000000000000000xi8>",
                     "sparse<[[7], [9]], [2, -6]> : tensor<1000000000000000xi8>", 2, 6);
  assert_difference ("sparse<[[1], [7]], [5, 0]> : tensor<1000000000000000xi8>",
                     "dense<0> : tensor<1000000000000000xi8>", 1, 5);
  assert_difference ("dense<5> : tensor<1000000000000000xi8>",
                     "sparse<[[1], [7]], [5, -1]> : tensor<1000000000000000xi8>", 999999999999999,
                     6);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/attributes/numbers", test_numbers);
  g_test_add_func ("/attributes/containers", test_containers);
  g_test_add_func ("/attributes/dense", test_dense);
  g_test_add_func ("/attributes/huge-constants-stay-small", test_huge_constants_stay_small);
  g_test_add_func ("/attributes/sparse", test_sparse);
  g_test_add_func ("/attributes/statistics", test_statistics);
  g_test_add_func ("/attributes/compare", test_compare);
  return g_test_run ();
}
