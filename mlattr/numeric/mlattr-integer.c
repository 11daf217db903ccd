/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-integer-private.h>

#include <string.h>

void
mlattr_integer_load (mpz_t value, const MlattrEncoding *encoding, const guint8 *bits)
{
  mpz_import (value, mlattr_encoding_get_part_size (encoding), -1, 1, 0, 0, bits);

  /* Dividing by 2^width and rounding up leaves the negative number with the same low bits. */
  if (encoding->kind == MLATTR_NUMBER_SIGNED && encoding->width > 0
      && mpz_tstbit (value, encoding->width - 1))
    mpz_cdiv_r_2exp (value, value, encoding->width);
  else
    mpz_fdiv_r_2exp (value, value, encoding->width);
}

void
mlattr_integer_store (const mpz_t value, const MlattrEncoding *encoding, guint8 *bits)
{
  mpz_t low;

  if (encoding->width == 0)
    return;

  mpz_init (low);
  mpz_fdiv_r_2exp (low, value, encoding->width);
  memset (bits, 0, mlattr_encoding_get_part_size (encoding));
  mpz_export (bits, NULL, -1, 1, 0, 0, low);
  mpz_clear (low);
}

gboolean
mlattr_integer_fits (const mpz_t value, const MlattrEncoding *encoding)
{
  gsize length = mpz_sizeinbase (value, 2);

  if (mpz_sgn (value) == 0)
    return TRUE;
  if (encoding->kind != MLATTR_NUMBER_SIGNED)
    return mpz_sgn (value) > 0 && length <= encoding->width;

  /* Only a negative power of two needs no further bit for its sign. */
  if (mpz_sgn (value) < 0 && mpz_scan1 (value, 0) == length - 1)
    return length <= encoding->width;
  return length < encoding->width;
}

guint64
mlattr_integer_load_word (const MlattrEncoding *encoding, const guint8 *bits)
{
  guint spare = 64 - encoding->width;
  guint64 word = 0;

  if (encoding->width == 0)
    return 0;

  for (gsize i = mlattr_encoding_get_part_size (encoding); i-- > 0;)
    word = word << 8 | bits[i];
  word <<= spare;
  return encoding->kind == MLATTR_NUMBER_SIGNED ? (guint64) ((gint64) word >> spare)
                                                : word >> spare;
}
