/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-scale-private.h>

#include <math.h>

#define LOG2_OF_5 2.321928094887362

const double mlattr_powers_of_ten[MLATTR_MAX_DOUBLE_POWER + 1] = {
  1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
  1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

static const guint64 powers_of_five[MLATTR_MAX_WORD_POWER + 1] = {
  1,
  5,
  25,
  125,
  625,
  3125,
  15625,
  78125,
  390625,
  1953125,
  9765625,
  48828125,
  244140625,
  1220703125,
  6103515625,
  30517578125,
  152587890625,
  762939453125,
  3814697265625,
  19073486328125,
  95367431640625,
  476837158203125,
  2384185791015625,
  11920928955078125,
  59604644775390625,
  298023223876953125,
  1490116119384765625,
  7450580596923828125,
};

/* Sets @result to ⌊number × 2^twos × 5^fives⌋, and tells whether that is exact. */
static gboolean
scale_integer (mpz_t result, const mpz_t number, int twos, int fives)
{
  mpz_t power, remainder;

  mpz_inits (power, remainder, NULL);
  mpz_ui_pow_ui (power, 5, ABS (fives));
  mpz_mul_2exp (result, number, MAX (twos, 0));
  if (fives >= 0)
    mpz_mul (result, result, power);
  else
    mpz_tdiv_qr (result, remainder, result, power);

  gboolean is_exact = mpz_sgn (remainder) == 0 && mpz_divisible_2exp_p (result, MAX (-twos, 0));

  mpz_tdiv_q_2exp (result, result, MAX (-twos, 0));
  mpz_clears (power, remainder, NULL);
  return is_exact;
}

static void
init_scaled_word (mpz_t result, guint64 word, int twos, int fives)
{
  mpz_init (result);
  mpz_import (result, 1, -1, sizeof word, 0, 0, &word);
  scale_integer (result, result, twos, fives);
}

/* Gives @number × 5^power if that surely fits. */
static inline gboolean
multiply_by_fives (guint64 number, guint power, MlattrUint128 *product)
{
  guint first = MIN (power, MLATTR_MAX_WORD_POWER);

  *product = (MlattrUint128) number * powers_of_five[first];
  return power == first
         || (power - first <= MLATTR_MAX_WORD_POWER
             && !__builtin_mul_overflow (*product, powers_of_five[power - first], product));
}

MlattrUint128
mlattr_scale_and_truncate (guint64 significand, int exponent, int power)
{
  int twos = exponent + power;
  MlattrUint128 number, divisor;
  mpz_t large;

  if (power >= 0 && ABS (twos) < 128 && multiply_by_fives (significand, power, &number))
    return twos >= 0 ? number << twos : number >> -twos;

  if (power < 0 && twos > -64 && mlattr_bit_length (significand) + twos <= 128
      && multiply_by_fives (1, -power, &divisor))
    return (twos >= 0 ? (MlattrUint128) significand << twos : significand >> -twos) / divisor;

  init_scaled_word (large, significand, twos, power);
  number = mlattr_uint128_from_integer (large);
  mpz_clear (large);
  return number;
}

int
mlattr_measure_scaled (guint64 number, guint power)
{
  MlattrUint128 product;
  mpz_t large;

  if (multiply_by_fives (number, power, &product))
    return mlattr_bit_length (product);

  /* The logarithm is good to 1e-12, which settles all but products very near a power of two. */
  double logarithm = log2 (number) + power * LOG2_OF_5;
  int length = (int) (logarithm - 1e-9) + 1;

  if (logarithm + 1e-9 < length)
    return length;

  init_scaled_word (large, number, 0, power);
  length = mpz_sizeinbase (large, 2);
  mpz_clear (large);
  return length;
}

MlattrReal
mlattr_scale_to_real (const mpz_t digits, int power)
{
  /* The headroom makes the quotient longer than a significand, since 5 < 2^3. */
  int headroom = 128 + 3 * MAX (-power, 0);
  mpz_t scaled;

  mpz_init (scaled);
  gboolean is_exact = scale_integer (scaled, digits, headroom, power);
  MlattrReal real = mlattr_real_from_integer (scaled);
  mpz_clear (scaled);

  real.significand |= !is_exact;
  real.exponent += power - headroom;
  return real;
}

static inline double
power_of_two (int exponent)
{
  return mlattr_double_from_bits ((guint64) (exponent + G_IEEE754_DOUBLE_BIAS) << 52);
}

double
mlattr_scale_to_double_in_full (guint64 digits, int power)
{
  if (digits == 0)
    return 0;

  if (ABS (power) > MLATTR_MAX_WORD_POWER)
    {
      char text[48];

      g_snprintf (text, sizeof text, "%" G_GUINT64_FORMAT "e%d", digits, power);
      return g_ascii_strtod (text, NULL);
    }

  guint64 fives = powers_of_five[ABS (power)];

  if (power >= 0)
    return (double) ((MlattrUint128) digits * fives) * power_of_two (power);

  /* The quotient has 62 or 63 bits, and its last one can stand for the remainder. */
  int shift = 62 + __builtin_clzll (digits) - __builtin_clzll (fives);
  MlattrUint128 dividend = (MlattrUint128) digits << shift;
  gint64 quotient = dividend / fives;

  quotient |= (guint64) dividend != quotient * fives;
  return quotient * power_of_two (power - shift);
}
