/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

static MlattrView *
view_of (const char *text)
{
  g_autoptr (MlattrElementsAttr) value = parse_attribute (text);

  return mlattr_elements_attr_get_view (value, NULL);
}

/* Takes @view. */
static void
assert_view (MlattrView *view, const char *expected)
{
  g_assert_nonnull (view);
  assert_new (mlattr_dense_elements_attr_new_from_view (view, NULL, NULL), expected);
  g_object_unref (view);
}

static void
test_windows (void)
{
  g_autoptr (MlattrView) view = view_of ("dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi24>");
  g_autoptr (MlattrView) row =
      mlattr_view_subview (view, LIST (1, 2), LIST (1, 2), LIST (1, -2), NULL);

  g_assert_true (mlattr_view_get_bytes (row) == mlattr_view_get_bytes (view));
  assert_text (mlattr_view_get_memref_type (row), "memref<1x2xi24, strided<[3, -2], offset: 5>>");
  assert_view (mlattr_view_drop_dimensions (row, LIST (0), NULL), "dense<[6, 4]> : tensor<2xi24>");
  assert_view (mlattr_view_transpose (view, LIST (1, 0), NULL),
               "dense<[[1, 4], [2, 5], [3, 6]]> : tensor<3x2xi24>");
  assert_view (mlattr_view_copy (row, NULL), "dense<[[6, 4]]> : tensor<1x2xi24>");
  g_assert_cmpint (mlattr_view_get_int64 (row, 1, NULL), ==, 4);
  g_assert_cmpfloat (mlattr_view_get_double (row, 0, NULL), ==, 6);
  assert_refused (mlattr_view_transpose (view, LIST (1, 1), &error), "permutation");
  assert_refused (mlattr_view_get_element (row, 2, &error), "out of range");
}

static void
test_over_bytes (void)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static ("\0\1\2\3\4\5", 6);
  g_autoptr (MlattrMemRefType) inside = parse_type ("memref<3xi8, strided<[2], offset: 1>>"),
                               after = parse_type ("memref<3xi8, strided<[2], offset: 2>>"),
                               before = parse_type ("memref<2xi8, strided<[-1]>>");

  assert_view (mlattr_view_new (bytes, inside, NULL), "dense<[1, 3, 5]> : tensor<3xi8>");
  assert_refused (mlattr_view_new (bytes, after, &error), "6");
  assert_refused (mlattr_view_new (bytes, before, &error), "6");
}

static void
test_convert (void)
{
  g_autoptr (MlattrView) view = view_of ("dense<[1.0, 300.0, 0.5]> : tensor<3xf32>"),
                         whole = view_of ("dense<[-1, 7]> : tensor<2xi4>");
  g_autoptr (MlattrType) bf16 = parse_type ("bf16"), i32 = parse_type ("i32"),
                         f4 = parse_type ("f4E2M1FN"), ui8 = parse_type ("ui8");

  assert_view (mlattr_view_convert (view, bf16, NULL),
               "dense<[1.000000e+00, 3.000000e+02, 5.000000e-01]> : tensor<3xbf16>");
  assert_view (mlattr_view_convert (whole, i32, NULL), "dense<[-1, 7]> : tensor<2xi32>");
  assert_refused (mlattr_view_convert (view, i32, &error), "element 2");
  assert_refused (mlattr_view_convert (view, f4, &error), "element 1");
  assert_refused (mlattr_view_convert (whole, ui8, &error), "-1");
}

static void
test_splat (void)
{
  g_autoptr (MlattrView) view = view_of ("dense<9> : tensor<100000x100000xi8>");
  gsize size;
  g_autofree guint8 *range =
      mlattr_view_copy_range (view, G_GUINT64_CONSTANT (9999999998), 2, &size, NULL);

  assert_text (mlattr_view_get_memref_type (view), "memref<100000x100000xi8, strided<[0, 0]>>");
  g_assert_cmpmem (range, size, "\x09\x09", 2);
  assert_refused (mlattr_view_copy_range (view, G_GUINT64_CONSTANT (9999999999), 2, &size, &error),
                  "10000000000");
}

static void
test_too_few_bytes (void)
{
  g_autoptr (MlattrMemRefType) type = parse_type ("memref<2x2xi16>");
  g_autoptr (GBytes) bytes = g_bytes_new_static ("1234567", 7);

  assert_refused (mlattr_view_new (bytes, type, &error), "to 8, outside the 7 given");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/views/windows", test_windows);
  g_test_add_func ("/views/over-bytes", test_over_bytes);
  g_test_add_func ("/views/convert", test_convert);
  g_test_add_func ("/views/splat", test_splat);
  g_test_add_func ("/views/too-few-bytes", test_too_few_bytes);
  return g_test_run ();
}
