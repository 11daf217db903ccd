/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

static void
test_strides (void)
{
  static const char *const cases[][2] = {
    { "memref<2x?x7xf32>", "strided<[?, 7, 1]>" },
    { "memref<f32>", "strided<[]>" },
    { "memref<4x6xi8, affine_map<(i, j) -> (5 + j * 4 + i)>>", "strided<[1, 4], offset: 5>" },
    { "memref<4xi8, affine_map<(i)[s, t] -> (i * s + t)>>", "strided<[?], offset: ?>" },
    { "memref<4xi8, affine_map<(i) -> (9 - i * 2)>>", "strided<[-2], offset: 9>" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (MlattrMemRefType) type = parse_type (cases[i][0]);
      assert_new (mlattr_memref_type_get_strided_layout (type, NULL), cases[i][1]);
    }
}

static void
test_no_strides (void)
{
  g_autoptr (MlattrMemRefType) tiled = parse_type ("memref<8xf32, affine_map<(i) -> (i mod 3)>>"),
                               huge = parse_type ("memref<3x8589934592x8589934592xi8>");

  assert_refused (mlattr_memref_type_get_strided_layout (tiled, &error), "strides");
  assert_refused (mlattr_memref_type_get_strided_layout (huge, &error), "overflow");
}

static void
test_map_and_extent (void)
{
  g_autoptr (MlattrMemRefType) dynamic = parse_type ("memref<2x3xf32, strided<[?, 2], offset: ?>>"),
                               reversed = parse_type ("memref<3xi16, strided<[-2], offset: 5>>");
  gint64 start, end;

  assert_new (mlattr_memref_type_get_affine_map (dynamic, NULL),
              "affine_map<(d0, d1)[s0, s1] -> (d0 * s1 + s0 + d1 * 2)>");
  g_assert_true (mlattr_memref_type_get_byte_extent (reversed, &start, &end, NULL));
  g_assert_cmpint (start, ==, 2);
  g_assert_cmpint (end, ==, 12);
  g_assert_false (mlattr_memref_type_is_contiguous (reversed));
}

static void
test_subview (void)
{
  g_autoptr (MlattrMemRefType) type = parse_type ("memref<10x10xi32>"),
                               unknown = parse_type ("memref<?x?xi32, 2>");

  assert_new (mlattr_memref_type_subview (type, LIST (1, 1), LIST (3, 3), LIST (1, 1), NULL),
              "memref<3x3xi32, strided<[10, 1], offset: 11>>");
  assert_new (mlattr_memref_type_subview (type, LIST (9, 10), LIST (4, 0), LIST (-3, 0), NULL),
              "memref<4x0xi32, strided<[-30, 0], offset: 100>>");
  assert_new (mlattr_memref_type_subview (unknown, LIST (0, 4), LIST (MLATTR_DYNAMIC, 2),
                                          LIST (2, MLATTR_DYNAMIC), NULL),
              "memref<?x2xi32, strided<[?, ?], offset: 4>, 2>");
  assert_new (mlattr_memref_type_subview_reduced (type, LIST (0, 7), LIST (10, 1), LIST (1, 1),
                                                  LIST (1), NULL),
              "memref<10xi32, strided<[10], offset: 7>>");
  assert_refused (mlattr_memref_type_subview (type, LIST (1, 1), LIST (3, 3), LIST (1, -1), &error),
                  "dimension 1");
  assert_refused (mlattr_memref_type_subview (type, LIST (1), LIST (3), LIST (1), &error), "2");
  assert_refused (mlattr_memref_type_subview_reduced (type, LIST (0, 0), LIST (2, 1), LIST (1, 1),
                                                      LIST (0), &error),
                  "dimension 0");
}

static void
test_verify_subview (void)
{
  g_autoptr (MlattrMemRefType) type = parse_type ("memref<8x9xf32>"),
                               right = parse_type ("memref<4xf32, strided<[18], offset: 3>>"),
                               plain = parse_type ("memref<4x1xf32>");

  g_assert_true (
      mlattr_memref_type_verify_subview (type, LIST (0, 3), LIST (4, 1), LIST (2, 1), right, NULL));
  assert_refused (mlattr_memref_type_verify_subview (type, LIST (0, 3), LIST (4, 1), LIST (2, 1),
                                                     plain, &error),
                  "strided<[18, 1], offset: 3>");
  assert_refused (mlattr_memref_type_verify_subview (type, LIST (0, 4), LIST (4, 1), LIST (2, 1),
                                                     right, &error),
                  "offset: 4");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/layout/strides", test_strides);
  g_test_add_func ("/layout/no-strides", test_no_strides);
  g_test_add_func ("/layout/map-and-extent", test_map_and_extent);
  g_test_add_func ("/layout/subview", test_subview);
  g_test_add_func ("/layout/verify-subview", test_verify_subview);
  return g_test_run ();
}
