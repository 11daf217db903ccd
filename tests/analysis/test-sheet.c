/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

#include <math.h>

static MlattrSheet *
lay_out (const char *shape)
{
  g_autofree char *text = g_strdup_printf ("dense<0> : tensor<%si8>", shape);
  g_autoptr (MlattrElementsAttr) value = parse_attribute (text);

  return mlattr_sheet_new (value, NULL);
}

static void
assert_indices (MlattrSheet *taken, const char *expected)
{
  g_autoptr (MlattrSheet) sheet = taken;
  g_autoptr (GString) text = g_string_new (NULL);

  for (gint64 row = 0; row < mlattr_sheet_get_n_rows (sheet); row++)
    {
      g_string_append (text, "|");
      for (gint64 column = 0; column < mlattr_sheet_get_n_columns (sheet); column++)
        g_string_append_printf (text, " %d", (int) mlattr_sheet_get_index (sheet, row, column));
    }
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_places (void)
{
  g_autoptr (MlattrElementsAttr) cube = parse_attribute ("dense<0> : tensor<2x2x3xi8>");
  g_autoptr (MlattrSheet) side_by_side = lay_out ("3x2x2x");

  assert_indices (mlattr_sheet_stack (side_by_side), "| 0 1| 2 3| 4 5| 6 7| 8 9| 10 11");
  assert_indices (lay_out (""), "| 0");
  assert_indices (lay_out ("1x3x1x"), "| 0 1 2");
  assert_indices (lay_out ("10x"), "| 0 1 2 3 4 5 6 7| 8 9 -1 -1 -1 -1 -1 -1");
  assert_indices (lay_out ("2x3x1x1x"), "| 0 1 2| 3 4 5");
  assert_indices (lay_out ("2x2x2x2x"), "| 0 1 4 5| 2 3 6 7| 8 9 12 13| 10 11 14 15");
  assert_indices (lay_out ("3x2x2x"), "| 0 1 4 5| 2 3 6 7| 8 9 -1 -1| 10 11 -1 -1");
  assert_indices (mlattr_sheet_new_slice (cube, 2, 0, 10, NULL), "| 3 9| 4 10| 5 11");
  assert_indices (mlattr_sheet_new_tiled (cube, 0, 2, NULL), "| 0 1 2| 6 7 8| 3 4 5| 9 10 11");
}

static void
test_choice (void)
{
  static const char *const cases[][2] = {
    { "64x32x3x3x", "axes 2 3, 2048 tiles, 192x96" },
    { "3x3x32x64x", "axes 0 1, 2048 tiles, 96x192" },
    { "64x3x3x32x", "axes 1 2, 2048 tiles, 192x96" },
    { "64x3x3x3x", "axes 2 3, 192 tiles, 48x36" },
    { "3x3x3x64x", "axes 0 1, 192 tiles, 9x192" },
    { "16x16x5x5x", "axes 2 3, 256 tiles, 80x80" },
    { "32x1x3x3x", "axes 2 3, 32 tiles, 24x12" },
    { "30522x384x", "axes 0 1, 1 tiles, 30522x384" },
    { "12x64x64x", "axes 1 2, 12 tiles, 192x256" },
    { "512x", "axes 0 0, 1 tiles, 16x32" },
    { "9223372036854775807x", "axes 0 0, 1 tiles, 2147483648x4294967296" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (MlattrSheet) sheet = lay_out (cases[i][0]);
      guint64 row_axis, column_axis;

      gboolean has_axes = mlattr_sheet_get_axes (sheet, &row_axis, &column_axis);
      g_autofree char *found = g_strdup_printf (
          "axes %d %d, %d tiles, %" G_GINT64_FORMAT "x%" G_GINT64_FORMAT, (int) row_axis,
          (int) column_axis, (int) mlattr_sheet_get_n_tiles (sheet),
          mlattr_sheet_get_n_rows (sheet), mlattr_sheet_get_n_columns (sheet));
      g_assert_cmpstr (found, ==, cases[i][1]);
      g_assert_true (has_axes == (row_axis != column_axis));
    }
}

static void
test_refusals (void)
{
  g_autoptr (MlattrElementsAttr) matrix = parse_attribute ("dense<0> : tensor<5000x2xi8>");
  g_autoptr (MlattrElementsAttr) empty = parse_attribute ("dense<> : tensor<0x2x2xi8>");
  g_autoptr (MlattrSheet) sheet = mlattr_sheet_new (matrix, NULL);

  assert_refused (mlattr_sheet_new (empty, &error), "elements");
  assert_refused (mlattr_sheet_new_tiled (matrix, 1, 1, &error), "differ");
  assert_refused (mlattr_sheet_new_tiled (matrix, 2, 1, &error), "dimensions");
  assert_refused (mlattr_sheet_new_slice (matrix, 0, 1, 10000, &error), "elements");
  assert_refused (mlattr_sheet_get_overview (sheet, 0, 2, 1, 1, 1, NULL, NULL, &error), "columns");
  assert_refused (mlattr_sheet_get_overview (sheet, 0, 0, 1, 1, 0, NULL, NULL, &error), "empty");
  assert_refused (mlattr_sheet_get_overview (sheet, 0, 0, 5000, 2, 1, NULL, NULL, &error), "4096");
}

/* The index of the peak of a block, by a plain loop. */
static gint64
find_peak (MlattrSheet *sheet, const float *data, int top, int left, int height, int width)
{
  gint64 peak = -1;

  for (int i = 0; i < height * width; i++)
    {
      gint64 index = mlattr_sheet_get_index (sheet, top + i / width, left + i % width);

      if (index >= 0 && (peak < 0 || fabsf (data[index]) > fabsf (data[peak])))
        peak = index;
    }
  return peak;
}

static void
check_sheet (MlattrSheet *sheet, const float *data, gint64 count, gboolean is_whole, GRand *rand)
{
  int n_rows = mlattr_sheet_get_n_rows (sheet), n_columns = mlattr_sheet_get_n_columns (sheet);
  gint64 n_found = 0, n_shown = 0, row, column;

  for (int i = 0; i < n_rows * n_columns; i++)
    n_shown += mlattr_sheet_get_index (sheet, i / n_columns, i % n_columns) >= 0;
  for (gint64 index = 0; index < count; index++)
    n_found += mlattr_sheet_locate (sheet, index, &row, &column);
  g_assert_cmpint (n_found, ==, n_shown);
  g_assert_true (!is_whole || n_shown == count);

  int top = g_rand_int_range (rand, 0, n_rows), left = g_rand_int_range (rand, 0, n_columns);
  int height = g_rand_int_range (rand, 1, n_rows - top + 1), width = n_columns - left;
  int block = g_rand_int_range (rand, 1, 5), across = (width + block - 1) / block;
  g_autoptr (MlattrOverview) overview =
      mlattr_sheet_get_overview (sheet, top, left, height, G_MAXUINT64, block, NULL, NULL, NULL);
  gsize n_cells;
  const double *values = mlattr_overview_get_values (overview, &n_cells);
  const gint64 *indices = mlattr_overview_get_indices (overview, &n_cells);

  g_assert_cmpuint (n_cells, ==, (height + block - 1) / block * across);
  for (int cell = 0; cell < (int) n_cells; cell++)
    {
      int y = cell / across * block, x = cell % across * block;
      gint64 peak = find_peak (sheet, data, top + y, left + x, MIN (block, height - y), block);

      g_assert_cmpint (indices[cell], ==, peak);
      g_assert_cmpfloat (values[cell], ==, peak >= 0 ? data[peak] : 0);
    }
}

static void
test_against_a_loop (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (MlattrType) f32 = parse_type ("f32");
  static float data[7 * 7 * 7 * 7 * 7];

  /* No two magnitudes are equal. */
  for (gsize i = 0; i < G_N_ELEMENTS (data); i++)
    data[i] = (i * 7919 % 16811 + 1.0f) * (i % 3 ? 1 : -1);

  for (int round = 0; round < 400; round++)
    {
      gint64 shape[5], count = 1;
      int rank = round % 5 + 1;

      for (int i = 0; i < rank; i++)
        count *= shape[i] = g_rand_int_range (rand, 1, rank == 1 ? 200 : 8);

      g_autoptr (GBytes) bytes = g_bytes_new_static (data, count * sizeof (float));
      g_autoptr (MlattrView) view = mlattr_view_new_contiguous (bytes, f32, shape, rank, NULL);
      g_autoptr (MlattrElementsAttr) value =
          round % 2 ? (gpointer) mlattr_dense_elements_attr_new_from_view (view, NULL, NULL)
                    : (gpointer) mlattr_sparse_elements_attr_new_from_view (view, NULL, NULL);
      g_autoptr (MlattrSheet) usual = mlattr_sheet_new (value, NULL);

      check_sheet (usual, data, count, TRUE, rand);
      if (rank == 1)
        continue;

      int down = g_rand_int_range (rand, 0, rank);
      int across = (down + g_rand_int_range (rand, 1, rank)) % rank;
      g_autoptr (MlattrSheet) tiled = mlattr_sheet_new_tiled (value, down, across, NULL);
      g_autoptr (MlattrSheet) slice =
          mlattr_sheet_new_slice (value, down, across, g_rand_int_range (rand, 0, count), NULL);

      check_sheet (tiled, data, count, TRUE, rand);
      check_sheet (slice, data, count, FALSE, rand);
    }
}

static void
test_typical_values (void)
{
  /* The range is -3 to 3, so -3 is ordinary, 50 and -70 are far off, and 8 is only clipped. */
  g_autoptr (MlattrElementsAttr) value = parse_attribute (
      "dense<[[0., 1., 1., 50., 2., 0x7C00, 0., 0.], [-3., 8., -70., 1., 0x7E00, 1., 0., 0.]]>"
      " : tensor<2x8xf16>");
  g_autoptr (MlattrElementsAttr) usual = parse_attribute ("dense<[-3, 3]> : tensor<2xi8>");
  g_autoptr (MlattrDistribution) range = mlattr_distribution_new (usual, TRUE, 0, NULL, NULL);
  g_autoptr (MlattrSheet) sheet = mlattr_sheet_new (value, NULL);
  g_autoptr (MlattrOverview) overview =
      mlattr_sheet_get_overview (sheet, 0, 0, 2, 8, 2, range, NULL, NULL);
  gint64 expected[] = { 1, 10, 12, 6 };
  gsize n_cells;
  const gint64 *indices = mlattr_overview_get_indices (overview, &n_cells);

  g_assert_cmpmem (indices, n_cells * sizeof *indices, expected, sizeof expected);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sheet/places", test_places);
  g_test_add_func ("/sheet/choice", test_choice);
  g_test_add_func ("/sheet/refusals", test_refusals);
  g_test_add_func ("/sheet/against-a-loop", test_against_a_loop);
  g_test_add_func ("/sheet/typical-values", test_typical_values);
  return g_test_run ();
}
