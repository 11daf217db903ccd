/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-real-private.h>
#include <mlattr/numeric/mlattr-unaligned-private.h>

/* These multiply by powers of ten exactly: in machine words where they suffice, else with GMP. */

#define MLATTR_MAX_WORD_POWER 27   /* of five, in 64 bits */
#define MLATTR_MAX_DOUBLE_POWER 22 /* of ten, exact in a double */

extern const double mlattr_powers_of_ten[MLATTR_MAX_DOUBLE_POWER + 1];

/* Gives ⌊significand × 2^exponent × 10^power⌋, which must fit. */
MlattrUint128 mlattr_scale_and_truncate (guint64 significand, int exponent, int power);

/* Gives the bit length of @number × 5^power. */
int mlattr_measure_scaled (guint64 number, guint power);

/* Gives @digits × 10^power. */
MlattrReal mlattr_scale_to_real (const mpz_t digits, int power);
double mlattr_scale_to_double_in_full (guint64 digits, int power);

/* Gives the double nearest to @digits × 10^power. */
static inline double
mlattr_scale_to_double (guint64 digits, int power)
{
  if (digits >> 53 != 0 || ABS (power) > MLATTR_MAX_DOUBLE_POWER)
    return mlattr_scale_to_double_in_full (digits, power);

  /* Both operands are exact, so the one operation rounds correctly. */
  return power < 0 ? (gint64) digits / mlattr_powers_of_ten[-power]
                   : (gint64) digits * mlattr_powers_of_ten[power];
}
