/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "numeric-helpers.h"

#include <mlattr/numeric/mlattr-integer-private.h>

static void
assert_last_to_fit (mpz_t value, long step, const MlattrEncoding *encoding)
{
  g_autofree guint8 *bits = g_malloc (mlattr_encoding_get_size (encoding));
  mpz_t other;

  g_assert_true (mlattr_integer_fits (value, encoding));
  mlattr_integer_store (value, encoding, bits);
  mpz_init (other);
  mlattr_integer_load (other, encoding, bits);
  g_assert_cmpint (mpz_cmp (other, value), ==, 0);

  mpz_set_si (other, step);
  mpz_add (other, other, value);
  g_assert_false (mlattr_integer_fits (other, encoding));
  mpz_clear (other);
}

static void
test_limits (void)
{
  const guint widths[] = { 0, 1, 2, 7, 8, 33, 63, 64, 65, 128, 4096, MLATTR_MAX_INTEGER_WIDTH };
  mpz_t value;

  mpz_init (value);
  for (gsize i = 0; i < G_N_ELEMENTS (widths); i++)
    {
      mpz_set_ui (value, 0);
      assert_last_to_fit (value, -1, &UNSIGNED (widths[i]));
      mpz_setbit (value, widths[i]);
      mpz_sub_ui (value, value, 1);
      assert_last_to_fit (value, 1, &UNSIGNED (widths[i]));
      mpz_fdiv_q_2exp (value, value, 1);
      assert_last_to_fit (value, 1, &SIGNED (widths[i]));
      if (widths[i] > 0)
        mpz_com (value, value);
      assert_last_to_fit (value, -1, &SIGNED (widths[i]));
    }
  mpz_clear (value);
}

static void
test_spare_bits (void)
{
  const guint8 dirty[] = { 0xFE, 0xAF };
  guint8 stored[2];
  mpz_t value;

  g_assert_cmpint (mlattr_integer_load_word (&SIGNED (12), dirty), ==, -2);
  g_assert_cmpint (mlattr_integer_load_word (&UNSIGNED (12), dirty), ==, 0xFFE);
  g_assert_cmpint (mlattr_integer_load_word (&SIGNED (13), dirty), ==, 0xFFE);

  mpz_init (value);
  mlattr_integer_load (value, &SIGNED (12), dirty);
  g_assert_cmpint (mpz_get_si (value), ==, -2);
  mlattr_integer_store (value, &SIGNED (12), stored);
  g_assert_cmpmem (stored, 2, "\xFE\x0F", 2);
  mpz_clear (value);
}

static void
test_to_and_from_floats (void)
{
  guint8 wide[32] = { [25] = 1 }, back[32];
  guint64 word = G_MAXUINT64;
  guint8 extended[10];
  double value;

  g_assert_true (convert (UNSIGNED (256), wide, FLOAT (F64), &value, 1));
  g_assert_cmpfloat (value, ==, 0x1p200);
  g_assert_true (convert (FLOAT (F64), &value, SIGNED (256), back, 1));
  g_assert_cmpmem (back, sizeof back, wide, sizeof wide);
  g_assert_false (convert (FLOAT (F64), &value, SIGNED (201), back, 1));

  /* Just above a tie, by a bit far beyond any significand. */
  wide[18] = 0x08;
  wide[0] = 1;
  g_assert_false (convert (UNSIGNED (256), wide, FLOAT (F128), back, 1));
  mlattr_approximate (&UNSIGNED (256), wide, &value, 1);
  g_assert_cmpfloat (value, ==, 0x1.0000000000001p200);

  g_assert_false (convert (UNSIGNED (64), &word, FLOAT (F64), &value, 1));
  g_assert_true (convert (UNSIGNED (64), &word, FLOAT (F80), extended, 1));
  g_assert_cmpmem (extended, 10, "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x3E\x40", 10);
  g_assert_true (convert (FLOAT (F64), &(double){ -0x1p63 }, SIGNED (64), &word, 1));
  g_assert_cmpint (word, ==, G_MININT64);
  g_assert_false (convert (FLOAT (F64), &(double){ 0x1p63 }, SIGNED (64), &word, 1));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/integers/limits", test_limits);
  g_test_add_func ("/integers/spare-bits", test_spare_bits);
  g_test_add_func ("/integers/to-and-from-floats", test_to_and_from_floats);
  return g_test_run ();
}
