/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/mlattr.h>

#include <math.h>

#define LIST(type, ...) (type[]){ __VA_ARGS__ }, sizeof ((type[]){ __VA_ARGS__ }) / sizeof (type)
#define AXES(...) LIST (gint64, __VA_ARGS__)

static MlattrElementsAttr *
parse (const char *text)
{
  g_autoptr (GError) error = NULL;
  MlattrAttribute *value = mlattr_attribute_parse (text, &error);

  g_assert_no_error (error);
  return MLATTR_ELEMENTS_ATTR (value);
}

static MlattrOverview *
overview_of (const char *text, const gint64 *axes, gsize n_axes, guint64 through, guint max_side)
{
  g_autoptr (MlattrElementsAttr) value = parse (text);
  g_autoptr (GError) error = NULL;
  MlattrOverview *overview =
      mlattr_elements_attr_get_overview (value, axes, n_axes, through, max_side, NULL, &error);

  g_assert_no_error (error);
  return overview;
}

/* @expected has `value@index` for each cell, and a bar between rows. */
static void
assert_cells (MlattrOverview *taken, const char *type, const char *expected)
{
  g_autoptr (MlattrOverview) overview = taken;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *type_text =
      mlattr_type_to_string (MLATTR_TYPE (mlattr_overview_get_memref_type (overview)));
  guint n_columns = mlattr_overview_get_n_columns (overview);
  gsize n_cells;
  const double *values = mlattr_overview_get_values (overview, &n_cells);
  const gint64 *indices = mlattr_overview_get_indices (overview, &n_cells);

  for (gsize i = 0; i < n_cells; i++)
    g_string_append_printf (text, "%s%g@%" G_GINT64_FORMAT,
                            i % n_columns > 0 ? " " : (i > 0 ? " | " : ""), values[i], indices[i]);
  g_assert_cmpstr (text->str, ==, expected);
  g_assert_cmpstr (type_text, ==, type);
  g_assert_cmpuint (n_cells, ==, n_columns * mlattr_overview_get_n_rows (overview));
}

static void
test_slices (void)
{
  const char *cube = "dense<[[[0, 1, 2], [3, 4, 5]], [[6, 7, 8], [9, 10, 11]]]> : tensor<2x2x3xi8>";

  assert_cells (overview_of (cube, AXES (1, 2), 10, 8),
                "memref<2x3xi8, strided<[3, 1], offset: 6>>", "6@6 7@7 8@8 | 9@9 10@10 11@11");
  assert_cells (overview_of (cube, AXES (2, 0), 3, 8), "memref<3x2xi8, strided<[1, 6], offset: 3>>",
                "3@3 9@9 | 4@4 10@10 | 5@5 11@11");
  assert_cells (overview_of (cube, AXES (0), 11, 8), "memref<2xi8, strided<[6], offset: 5>>",
                "5@5 11@11");
}

static void
test_peaks (void)
{
  const char *row =
      "dense<[1.0, -2.0, 3.0, -3.0, 9.0, 0xFC00, 0x7C00, 0x7E00, 0x7E00, 0x7E00, 0.0]>"
      " : tensor<11xf16>";
  g_autoptr (MlattrOverview) overview = overview_of (row, AXES (0), 0, 6);
  guint64 height, width;

  mlattr_overview_get_block_size (overview, &height, &width);
  g_assert_cmpuint (height, ==, 1);
  g_assert_cmpuint (width, ==, 2);
  assert_cells (g_steal_pointer (&overview), "memref<11xf16, strided<[1]>>",
                "-2@1 3@2 -inf@5 nan@7 nan@8 0@10");
}

static void
test_wide_numbers (void)
{
  assert_cells (
      overview_of ("dense<[(3.0, -4.0), (0.0, 1.0)]> : tensor<2xcomplex<f32>>", AXES (0), 0, 2),
      "memref<2xcomplex<f32>, strided<[1]>>", "5@0 1@1");
  assert_cells (overview_of ("dense<[0xFFFE0000000000000000000000000000, "
                             "0x7FFF0000000000000000000000000000]> : tensor<2xf128>",
                             AXES (0), 0, 2),
                "memref<2xf128, strided<[1]>>", "-1.79769e+308@0 inf@1");
}

/* Neither of these would fit in memory. */
static void
test_nothing_is_expanded (void)
{
  const char *type = "memref<1000000x1000000xf32, strided<[1000000, 1]>>";

  assert_cells (overview_of ("dense<2.5> : tensor<1000000x1000000xf32>", AXES (0, 1), 0, 2), type,
                "2.5@0 2.5@500000 | 2.5@500000000000 2.5@500000500000");

  /* Of a repeated index, the first value counts. */
  assert_cells (
      overview_of ("sparse<[[999999, 7], [0, 999999], [0, 999999]], [0x7FC00000, 1.0, 8.0]>"
                   " : tensor<1000000x1000000xf32>",
                   AXES (0, 1), 0, 2),
      type, "0@0 1@999999 | nan@999999000007 0@500000500000");
}

/* Every pair of axes, dense and sparse, against a plain loop. Rows straddle the library's runs. */
static void
test_against_a_loop (void)
{
  enum
  {
    COUNT = 67 * 5 * 131,
    THROUGH = 40 * 655 + 3 * 131 + 77,
    SIDE = 16
  };
  static const gint64 shape[] = { 67, 5, 131 }, strides[] = { 655, 131, 1 };
  static float data[COUNT];
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int i = 0; i < COUNT; i++)
    data[i] = g_rand_boolean (rand) ? 0 : g_rand_int_range (rand, -20, 21);
  data[THROUGH] = NAN;

  g_autoptr (GBytes) bytes = g_bytes_new_static (data, sizeof data);
  g_autoptr (MlattrType) f32 = mlattr_type_parse ("f32", NULL);
  g_autoptr (MlattrView) view = mlattr_view_new_contiguous (bytes, f32, shape, 3, NULL);
  gpointer forms[] = { mlattr_dense_elements_attr_new_from_view (view, NULL, NULL),
                       mlattr_sparse_elements_attr_new_from_view (view, NULL, NULL) };

  for (int n = 0; n < 2 * 3 * 2; n++)
    {
      gint64 down = n / 2 % 3, across = (down + 1 + n % 2) % 3, fixed = 3 - down - across;
      gint64 height = (shape[down] + SIDE - 1) / SIDE, width = (shape[across] + SIDE - 1) / SIDE;
      gint64 n_columns = (shape[across] + width - 1) / width, peaks[SIDE * SIDE];
      g_autoptr (MlattrOverview) overview = mlattr_elements_attr_get_overview (
          forms[n / 6], AXES (down, across), THROUGH, SIDE, NULL, NULL);
      gsize n_cells;
      const double *values = mlattr_overview_get_values (overview, &n_cells);
      const gint64 *indices = mlattr_overview_get_indices (overview, &n_cells);

      memset (peaks, -1, sizeof peaks);
      for (gint64 i = 0; i < COUNT; i++)
        {
          gint64 at[] = { i / 655, i / 131 % 5, i % 131 };
          gint64 *peak = &peaks[at[down] / height * n_columns + at[across] / width];

          if (at[fixed] == THROUGH / strides[fixed] % shape[fixed]
              && (*peak < 0 || isnan (data[i]) || fabsf (data[i]) > fabsf (data[*peak])))
            *peak = i;
        }

      g_assert_cmpuint (n_cells, ==, (shape[down] + height - 1) / height * n_columns);
      g_assert_cmpmem (indices, n_cells * sizeof *indices, peaks, n_cells * sizeof *peaks);
      for (gsize i = 0; i < n_cells; i++)
        g_assert_true (peaks[i] == THROUGH ? isnan (values[i]) : values[i] == data[peaks[i]]);
    }

  for (int i = 0; i < 2; i++)
    {
      g_assert_cmpint (mlattr_elements_attr_find_peak (forms[i], NULL, NULL), ==, THROUGH);
      g_object_unref (forms[i]);
    }
}

static void
test_find_peak (void)
{
  static const struct
  {
    const char *text;
    gint64 index;
  } cases[] = {
    { "dense<[[1, 7], [-7, 2]]> : tensor<2x2xi4>", 1 },
    { "dense<3> : tensor<i32>", 0 },
    { "sparse<[[9, 9], [2, 2]], [4, -4]> : tensor<10x100000000000xi32>", 200000000002 },
    { "dense<> : tensor<0xf32>", -1 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (MlattrElementsAttr) value = parse (cases[i].text);
      g_autoptr (GError) error = NULL;

      g_assert_cmpint (mlattr_elements_attr_find_peak (value, NULL, &error), ==, cases[i].index);
      g_assert_true ((error != NULL) == (cases[i].index < 0));
    }
}

static void
assert_refused (const char *text,
                const gint64 *axes,
                gsize n_axes,
                guint64 through,
                guint max_side,
                MlattrDataError code)
{
  g_autoptr (MlattrElementsAttr) value = parse (text);
  g_autoptr (GError) error = NULL;

  g_assert_null (
      mlattr_elements_attr_get_overview (value, axes, n_axes, through, max_side, NULL, &error));
  g_assert_error (error, MLATTR_DATA_ERROR, (int) code);
}

static void
test_refusals (void)
{
  const char *matrix = "dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>";

  assert_refused (matrix, NULL, 0, 0, 8, MLATTR_DATA_ERROR_INVALID);
  assert_refused (matrix, AXES (1, 1), 0, 8, MLATTR_DATA_ERROR_INVALID);
  assert_refused (matrix, AXES (0, 2), 0, 8, MLATTR_DATA_ERROR_OUT_OF_RANGE);
  assert_refused (matrix, AXES (-1), 0, 8, MLATTR_DATA_ERROR_OUT_OF_RANGE);
  assert_refused (matrix, AXES (0, 1), 4, 8, MLATTR_DATA_ERROR_OUT_OF_RANGE);
  assert_refused (matrix, AXES (0, 1), 0, 0, MLATTR_DATA_ERROR_LIMIT);
  assert_refused (matrix, AXES (0, 1), 0, 4097, MLATTR_DATA_ERROR_LIMIT);
  assert_refused ("dense<> : tensor<0x2xi32>", AXES (0, 1), 0, 8, MLATTR_DATA_ERROR_OUT_OF_RANGE);
  assert_refused ("dense_resource<gone> : tensor<2xf32>", AXES (0), 0, 8,
                  MLATTR_DATA_ERROR_NO_DATA);
}

static void
test_cancel (void)
{
  const char *texts[] = { "dense<[1, 2]> : tensor<2xi32>", "sparse<[[1]], [2]> : tensor<2xi32>" };
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_cancellable_cancel (cancellable);
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (MlattrElementsAttr) value = parse (texts[i]);
      g_autoptr (GError) error = NULL;

      g_assert_null (
          mlattr_elements_attr_get_overview (value, AXES (0), 0, 8, cancellable, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/overview/slices", test_slices);
  g_test_add_func ("/overview/peaks", test_peaks);
  g_test_add_func ("/overview/wide-numbers", test_wide_numbers);
  g_test_add_func ("/overview/nothing-is-expanded", test_nothing_is_expanded);
  g_test_add_func ("/overview/against-a-loop", test_against_a_loop);
  g_test_add_func ("/overview/find-peak", test_find_peak);
  g_test_add_func ("/overview/refusals", test_refusals);
  g_test_add_func ("/overview/cancel", test_cancel);
  return g_test_run ();
}
