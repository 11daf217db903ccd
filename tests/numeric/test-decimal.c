/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "numeric-helpers.h"

#include <mlattr/numeric/mlattr-decimal-private.h>

#include <stdlib.h>

#define FORMAT(name) MLATTR_FLOAT_FORMAT_##name

/* The copy has no NUL, so that a sanitizer notices any reading past the end. */
static gssize
try_parse (MlattrFloatFormat format, const char *text, gpointer bits, GError **error)
{
  g_autofree char *copy = g_memdup2 (text, MAX (strlen (text), 1));
  const char *rest = mlattr_float_parse (format, copy, copy + strlen (text), bits, error);

  return rest != NULL ? rest - copy : -1;
}

static MlattrUint128
parse (MlattrFloatFormat format, const char *text)
{
  MlattrUint128 bits = 0;

  g_assert_cmpint (try_parse (format, text, &bits, NULL), ==, strlen (text));
  return bits;
}

static char *
print (MlattrFloatFormat format, MlattrUint128 bits)
{
  char text[MLATTR_FLOAT_TEXT_SIZE];

  return g_strndup (text, mlattr_float_print (format, (const guint8 *) &bits, text));
}

static void
assert_respelled (MlattrFloatFormat format, const char *text, const char *expected)
{
  g_autofree char *actual = print (format, parse (format, text));

  g_assert_cmpstr (actual, ==, expected);
}

/* The expected texts are mlir-opt-22's. */
static void
test_spellings (void)
{
  assert_respelled (FORMAT (F32), "-0.", "-0.000000e+00");
  assert_respelled (FORMAT (F32), "0.1", "1.000000e-01");
  assert_respelled (FORMAT (F32), "0.7", "0.699999988");
  assert_respelled (FORMAT (F32), "0.0009", "8.99999984E-4");
  assert_respelled (FORMAT (F32), "0.001234567891", "0.00123456784");
  assert_respelled (FORMAT (F32), "211.53566", "211.53566");
  assert_respelled (FORMAT (F32), "4.9979177e9", "4.9979177E+9");
  assert_respelled (FORMAT (F32), "1234567.", "0x4996B438");
  assert_respelled (FORMAT (F16), "0.0009765625", "9.765620e-04");
  assert_respelled (FORMAT (F8E8M0FNU), "3.0", "4.000000e+00");
  assert_respelled (FORMAT (F8E5M2FNUZ), "-0.0", "0.000000e+00");
  assert_respelled (FORMAT (F80), "0.5", "5.000000e-01");
  assert_respelled (FORMAT (F80), "0.1", "0.100000000000000005551");
  assert_respelled (FORMAT (F80), "1.0e-320", "9.99988867182683005413E-321");
  assert_respelled (FORMAT (F128), "0.1", "0.100000000000000005551115123125782702");
}

static void
test_beyond_double (void)
{
  assert_respelled (FORMAT (F80), "1.0e+400", "0x452FDA763FC8CB9FF9E6");
  assert_respelled (FORMAT (F80), "0.100000000000000000", "0x3FFBCCCCCCCCCCCCCCCD");
  assert_respelled (FORMAT (F80), "0.10000000000000000", "0.100000000000000005551");
  assert_respelled (FORMAT (F128), "6.5e-4966", "0x1");
  assert_respelled (FORMAT (F128), "-1.0e-4970", "-0.000000e+00");
}

static void
test_extent_of_literal (void)
{
  const struct
  {
    const char *text;
    gssize length;
  } cases[] = {
    { "", -1 },
    { "-", -1 },
    { "2", -1 },
    { "1e3", -1 },
    { ".5", -1 },
    { "+1.0", -1 },
    { "0x1.0", -1 },
    { "2.", 2 },
    { "2.e", 2 },
    { "2.5e+", 3 },
    { "2.5E-3,", 6 },
    { "1.5.5", 3 },
    { "1.1234567:89", 9 },
    { "1.12345678/9", 10 },
    { "1.12\xB3"
      "456789",
      4 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      float value;

      g_assert_cmpint (try_parse (FORMAT (F32), cases[i].text, &value, &error), ==,
                       cases[i].length);
      g_assert_no_error (error);
    }
}

static void
assert_out_of_range (MlattrFloatFormat format, const char *text)
{
  g_autoptr (GError) error = NULL;
  MlattrUint128 bits;

  g_assert_cmpint (try_parse (format, text, &bits, &error), ==, -1);
  g_assert_error (error, MLATTR_DATA_ERROR, MLATTR_DATA_ERROR_INEXACT);
  g_assert_nonnull (strstr (error->message, mlattr_float_format_get_name (format)));
  g_assert_cmpuint (strlen (error->message), <, 200);
}

static void
test_range (void)
{
  g_assert_cmphex (parse (FORMAT (F32), "3.4028235e38"), ==, 0x7F7FFFFF);
  assert_out_of_range (FORMAT (F32), "3.4028236e38");
  assert_out_of_range (FORMAT (F16), "-65520.");
  assert_out_of_range (FORMAT (F64), "1.8e308");
  assert_out_of_range (FORMAT (F128), "1.2e4932");
  assert_out_of_range (FORMAT (F4E2M1FN), "7.0");
  assert_out_of_range (FORMAT (F8E8M0FNU), "0.0");
  assert_out_of_range (FORMAT (F8E8M0FNU), "-4.0");
}

static void
test_huge_literals (void)
{
  g_autofree char *zeros = g_strnfill (1000000, '0');
  g_autofree char *tie = g_strconcat ("9007199254740993.", zeros, NULL);
  g_autofree char *above_tie = g_strconcat (tie, "1", NULL);
  g_autofree char *far_right = g_strconcat ("0.", zeros, "25e1000001", NULL);
  g_autofree char *far_left = g_strconcat ("25", zeros, ".e-1000001", NULL);
  g_autofree char *enormous = g_strconcat ("1", zeros, ".", NULL);
  const MlattrFloatFormat formats[] = { FORMAT (F16), FORMAT (F32), FORMAT (F64), FORMAT (F128) };

  g_assert_cmphex (parse (FORMAT (F64), tie), ==, 0x4340000000000000);
  g_assert_cmphex (parse (FORMAT (F64), above_tie), ==, 0x4340000000000001);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      assert_respelled (formats[i], far_right, "2.500000e+00");
      assert_respelled (formats[i], far_left, "2.500000e+00");
      assert_respelled (formats[i], "1.0e-99999999999999999999999", "0.000000e+00");
      assert_respelled (formats[i], "0.0e999999999", "0.000000e+00");
      assert_out_of_range (formats[i], "1.0e99999999999999999999999");
      assert_out_of_range (formats[i], enormous);
    }
}

static char *
make_literal (GRand *generator, int n_digits, int max_exponent)
{
  GString *text = g_string_new (NULL);

  for (int i = 0; i < n_digits; i++)
    g_string_append_c (text, g_rand_int_range (generator, i == 0 ? '1' : '0', '9' + 1));
  g_string_insert_c (text, g_rand_int_range (generator, 1, n_digits + 1), '.');
  g_string_append_printf (text, "e%d",
                          g_rand_int_range (generator, -max_exponent, max_exponent) - n_digits);
  return g_string_free (text, FALSE);
}

static void
assert_read_like_strtod (const char *text)
{
  double nearest = g_ascii_strtod (text, NULL);
  float rounded = nearest;

  g_assert_cmpmem ((MlattrUint128[]){ parse (FORMAT (F64), text) }, sizeof nearest, &nearest,
                   sizeof nearest);
  if (isfinite (rounded))
    g_assert_cmpmem ((MlattrUint128[]){ parse (FORMAT (F32), text) }, sizeof rounded, &rounded,
                     sizeof rounded);
}

static void
test_against_strtod (void)
{
  g_autoptr (GRand) generator = g_rand_new_with_seed (SEED);

  for (int i = 0; i < 100000; i++)
    {
      g_autofree char *text = make_literal (generator, 1 + i % 23, i % 10 == 0 ? 305 : 35);
      float below = g_rand_double_range (generator, -10, 10);
      double tie = ((double) below + nextafterf (below, INFINITY)) / 2;
      g_autofree char *near_tie = g_strdup_printf ("%.*e", 14 + i % 5, tie);
      g_autofree char *padded =
          g_strdup_printf ("%0*.*f", i % 31, 12 + i % 17, ldexp (tie, -(i % 41)));

      assert_read_like_strtod (text);
      assert_read_like_strtod (padded);
      assert_read_like_strtod (near_tie);
    }
}

static void
test_against_strtold (void)
{
  MlattrFloatFormat format = LDBL_MANT_DIG == 64 ? FORMAT (F80) : FORMAT (F128);
  gsize size = mlattr_float_format_get_width (format) / 8;
  g_autoptr (GRand) generator = g_rand_new_with_seed (SEED);

  if (LDBL_MANT_DIG != 64 && LDBL_MANT_DIG != 113)
    {
      g_test_skip ("long double is neither f80 nor f128");
      return;
    }

  for (int i = 0; i < 5000; i++)
    {
      g_autofree char *text = make_literal (generator, 18 + i % 40, i % 2 ? 4930 : 30);
      long double expected = strtold (text, NULL);

      g_assert_cmpmem ((MlattrUint128[]){ parse (format, text) }, size, &expected, size);
    }
}

static void
test_printed_text_reads_back (void)
{
  g_autoptr (GRand) generator = g_rand_new_with_seed (SEED);

  for (MlattrFloatFormat format = 0; format < MLATTR_N_FLOAT_FORMATS; format++)
    {
      MlattrEncoding encoding = mlattr_encoding_for_float (format);

      for (guint i = 0; i<1u << MIN (encoding.width, 16); i += encoding.width> 64 ? 8 : 1)
        {
          MlattrUint128 bits = i;
          double value = ldexp (g_rand_double (generator), g_rand_int_range (generator, -99, 99));

          if (encoding.width > 16 && i % 3 == 0)
            {
              fill_randomly (generator, &bits, sizeof bits);
              bits >>= 128 - encoding.width;
            }
          else if (encoding.width > 16)
            g_assert_true (convert (FLOAT (F64), &value, encoding, &bits, 1));

          g_autofree char *text = print (format, bits);
          MlattrUint128 read = 0;

          if (g_str_has_prefix (text, "0x"))
            for (const char *digit = text + 2; *digit != '\0'; digit++)
              read = read << 4 | g_ascii_xdigit_value (*digit);
          else
            read = parse (format, text);
          g_assert_cmpmem (&read, sizeof read, &bits, sizeof bits);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/decimal/spellings", test_spellings);
  g_test_add_func ("/decimal/beyond-double", test_beyond_double);
  g_test_add_func ("/decimal/extent-of-literal", test_extent_of_literal);
  g_test_add_func ("/decimal/range", test_range);
  g_test_add_func ("/decimal/huge-literals", test_huge_literals);
  g_test_add_func ("/decimal/against-strtod", test_against_strtod);
  g_test_add_func ("/decimal/against-strtold", test_against_strtold);
  g_test_add_func ("/decimal/printed-text-reads-back", test_printed_text_reads_back);
  return g_test_run ();
}
