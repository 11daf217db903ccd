/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/mlattr.h>

static void
test_spellings (void)
{
  static const char *const cases[][2] = {
    { "0.1 : f32", "0.1" },
    { "0.1 : bf16", "0.1" },
    { "0.30000000000000004 : f64", "0.30000000000000004" },
    { "0.123456 : f32", "0.123456" },
    { "0.1234567 : f32", "0.1234567" },
    { "1500.0 : f32", "1500" },
    { "1.0e20 : f32", "1e+20" },
    { "-0.0 : f16", "-0" },
    { "0xFFC00001 : f32", "nan" },
    { "0xFF800000 : f32", "-inf" },
    { "0x3FFF0000000000000000000000000001 : f128", "0x3FFF0000000000000000000000000001 : f128" },
    { "18446744073709551615 : ui64", "18446744073709551615" },
    { "true", "true" },
    { "[1.5 : f32, -2.0 : f32]", "1.5-2j" },
    { "[1 : i8, 2 : i8]", "1+2j" },
    { "\"a\\0Ab\"", "\"a\\0Ab\"" },
    { "[]", "[]" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (MlattrAttribute) element = mlattr_attribute_parse (cases[i][0], NULL);
      g_autofree char *text = mlattr_format_element (element);

      g_assert_cmpstr (text, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/element-text/spellings", test_spellings);
  return g_test_run ();
}
