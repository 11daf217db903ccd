/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

static MlattrElementsAttr *
subtract (const char *left, const char *right, GError **error)
{
  g_autoptr (MlattrElementsAttr) a = parse_attribute (left), b = parse_attribute (right);

  return mlattr_elements_attr_subtract (a, b, NULL, error);
}

static void
test_values (void)
{
  static const char *const cases[][3] = {
    { "dense<[1, 200]> : tensor<2xui8>", "dense<[3, 100]> : tensor<2xui8>",
      "dense<[-2., 100.]> : tensor<2xf64>" },
    { "dense<[0x7E00, 0x7C00, 0x7C00, 1.5]> : tensor<4xf16>",
      "dense<[0x7FC00000, 0x7F800000, 1., 1.]> : tensor<4xf32>",
      "dense<[0., 0., 0x7FF0000000000000, 0.5]> : tensor<4xf64>" },
    { "dense<[9223372036854775806, 5]> : tensor<2xi64>",
      "dense<[9223372036854775807, 1]> : tensor<2xi64>", "dense<[-1., 4.]> : tensor<2xf64>" },
    { "dense<[(1., 2.), (0., 0.)]> : tensor<2xcomplex<f32>>",
      "dense<(1., 5.)> : tensor<2xcomplex<f32>>",
      "dense<[(0., -3.), (-1., -5.)]> : tensor<2xcomplex<f64>>" },
    { "sparse<[[1]], [7]> : tensor<3xi8>", "dense<1> : tensor<3xi8>",
      "dense<[-1., 6., -1.]> : tensor<3xf64>" },
    { "dense<3> : tensor<1000000x1000000xi8>", "dense<1> : tensor<1000000x1000000xi8>",
      "dense<2.> : tensor<1000000x1000000xf64>" },
    { "dense<> : tensor<0xi8>", "dense<> : tensor<0xi8>", "dense<> : tensor<0xf64>" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (MlattrAttribute) expected = parse_attribute (cases[i][2]);
      g_autofree char *text = mlattr_attribute_to_string (expected);

      assert_new (subtract (cases[i][0], cases[i][1], NULL), text);
    }
}

static void
test_many_runs (void)
{
  g_autoptr (MlattrElementsAttr) difference =
      subtract ("sparse<[[4999]], [7]> : tensor<5000xi8>", "dense<1> : tensor<5000xi8>", NULL);
  g_autoptr (MlattrView) view = mlattr_elements_attr_get_view (difference, NULL);

  for (int i = 0; i < 5000; i++)
    g_assert_cmpfloat (mlattr_view_get_double (view, i, NULL), ==, i < 4999 ? -1 : 6);
}

static void
test_refusals (void)
{
  const char *matrix = "dense<1> : tensor<2x3xi8>";

  assert_refused (subtract (matrix, "dense<1> : tensor<3x2xi8>", &error), "shape");
  assert_refused (subtract (matrix, "dense<(1, 1)> : tensor<2x3xcomplex<i8>>", &error), "complex");
  assert_refused (subtract (matrix, "dense_resource<a> : tensor<2x3xi8>", &error), "no data");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/subtract/values", test_values);
  g_test_add_func ("/subtract/many-runs", test_many_runs);
  g_test_add_func ("/subtract/refusals", test_refusals);
  return g_test_run ();
}
