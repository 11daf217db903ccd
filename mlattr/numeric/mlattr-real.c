/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-real-private.h>

#include <math.h>

/* A "code" here is a float's exponent field followed by its fraction. Codes count upwards through
 * the magnitudes, so a carry out of the fraction lands on the right one. */

static inline MlattrUint128
bit (guint position)
{
  return (MlattrUint128) 1 << position;
}

static inline MlattrUint128
get_all_ones_code (const MlattrFloatInfo *info)
{
  return bit (info->exponent_bits + info->fraction_bits) - 1;
}

static inline MlattrUint128
get_largest_code (const MlattrFloatInfo *info)
{
  if (info->specials == MLATTR_SPECIALS_IEEE)
    return get_all_ones_code (info) - bit (info->fraction_bits);
  return get_all_ones_code (info) - (info->specials == MLATTR_SPECIALS_ALL_ONES);
}

static inline MlattrReal
decode_finite (const MlattrFloatInfo *info, MlattrUint128 code)
{
  int field = code >> info->fraction_bits;
  MlattrReal real = { code & (bit (info->fraction_bits) - 1) };

  if (field != 0 || info->lacks_zero)
    real.significand |= bit (info->fraction_bits);
  else
    field = 1;
  real.exponent = field - info->bias - (int) info->fraction_bits;
  return real;
}

MlattrReal
mlattr_real_load (MlattrFloatFormat format, const guint8 *bits)
{
  const MlattrFloatInfo *info = &mlattr_float_infos[format];
  const MlattrReal quiet_nan = { bit (127), .kind = MLATTR_REAL_NAN };
  MlattrUint128 stored = 0;
  MlattrReal real;

  for (guint i = (info->width + 7) / 8; i-- > 0;)
    stored = stored << 8 | bits[i];

  MlattrUint128 fraction = stored & (bit (info->fraction_bits) - 1);
  guint field = (stored >> (info->fraction_bits + info->stores_leading_bit))
                & (bit (info->exponent_bits) - 1);
  MlattrUint128 code = (MlattrUint128) field << info->fraction_bits | fraction;
  gboolean is_negative = !info->is_unsigned && (stored & bit (info->width - 1)) != 0;

  if (info->specials == MLATTR_SPECIALS_NEGATIVE_ZERO && is_negative && code == 0)
    return quiet_nan;

  if (info->stores_leading_bit)
    {
      /* The x87 trusts the stored bit in a subnormal, and refuses any other that lacks it. */
      gboolean has_leading_bit = (stored & bit (info->fraction_bits)) != 0;

      if (field != 0 && !has_leading_bit)
        return quiet_nan;
      if (field == 0 && has_leading_bit)
        code |= bit (info->fraction_bits);
    }

  if (code <= get_largest_code (info))
    real = decode_finite (info, code);
  else if (info->specials != MLATTR_SPECIALS_IEEE)
    real = quiet_nan;
  else if (fraction == 0)
    real = (MlattrReal){ .kind = MLATTR_REAL_INFINITE };
  else
    real = (MlattrReal){ fraction << (128 - info->fraction_bits), .kind = MLATTR_REAL_NAN };

  real.is_negative = is_negative;
  return real;
}

MlattrReal
mlattr_real_from_double (double value)
{
  return mlattr_real_load (MLATTR_FLOAT_FORMAT_F64, (const guint8 *) &value);
}

MlattrUint128
mlattr_uint128_from_integer (const mpz_t value)
{
  MlattrUint128 number = 0;

  for (int i = 0; i < 128 / GMP_NUMB_BITS; i++)
    number |= (MlattrUint128) mpz_getlimbn (value, i) << (i * GMP_NUMB_BITS);
  return number;
}

MlattrReal
mlattr_real_from_integer (const mpz_t value)
{
  MlattrReal real = { .exponent = MAX (mpz_sizeinbase (value, 2), 128) - 128,
                      .is_negative = mpz_sgn (value) < 0 };
  mpz_t top;

  mpz_init (top);
  mpz_tdiv_q_2exp (top, value, real.exponent);
  real.significand =
      mlattr_uint128_from_integer (top) | !mpz_divisible_2exp_p (value, real.exponent);
  mpz_clear (top);
  return real;
}

MlattrReal
mlattr_real_get_largest (MlattrFloatFormat format)
{
  const MlattrFloatInfo *info = &mlattr_float_infos[format];

  return decode_finite (info, get_largest_code (info));
}

static inline MlattrFit
shift_right_to_nearest_even (MlattrUint128 *number, int shift)
{
  if (shift <= 0)
    {
      *number <<= -shift;
      return MLATTR_FIT_EXACT;
    }
  if (shift > 128)
    {
      *number = 0;
      return MLATTR_FIT_ROUNDED;
    }

  MlattrUint128 dropped = *number << (128 - shift);
  MlattrUint128 kept = *number >> (shift - 1) >> 1;

  *number = kept + ((dropped | (kept & 1)) > bit (127));
  return dropped == 0 ? MLATTR_FIT_EXACT : MLATTR_FIT_ROUNDED;
}

static inline MlattrFit
encode_finite (const MlattrReal *self, const MlattrFloatInfo *info, MlattrUint128 *code)
{
  if (self->significand == 0 ? info->lacks_zero : self->is_negative && info->is_unsigned)
    return MLATTR_FIT_NOT_POSITIVE;

  *code = self->significand;
  if (*code == 0)
    return MLATTR_FIT_EXACT;

  int lowest = (info->lacks_zero ? 0 : 1) - info->bias;
  int leading = MAX (self->exponent + mlattr_bit_length (*code) - 1, lowest);

  if (leading - lowest >= 1 << info->exponent_bits)
    return MLATTR_FIT_OUT_OF_RANGE;

  MlattrFit fit =
      shift_right_to_nearest_even (code, leading - (int) info->fraction_bits - self->exponent);

  /* The significand's leading bit adds 1 to the exponent field. In a format without zero, all codes
   * are one lower, and an underflow wraps around to be out of range. */
  *code += (MlattrUint128) (leading - lowest) << info->fraction_bits;
  *code -= info->lacks_zero;
  return *code > get_largest_code (info) ? MLATTR_FIT_OUT_OF_RANGE : fit;
}

static MlattrFit
encode_special (const MlattrReal *self, const MlattrFloatInfo *info, MlattrUint128 *code)
{
  if (info->specials == MLATTR_SPECIALS_NONE
      || (info->specials != MLATTR_SPECIALS_IEEE && self->kind == MLATTR_REAL_INFINITE))
    return MLATTR_FIT_NOT_FINITE;

  *code = info->specials == MLATTR_SPECIALS_NEGATIVE_ZERO ? 0 : get_largest_code (info) + 1;
  if (info->specials == MLATTR_SPECIALS_IEEE && self->kind == MLATTR_REAL_NAN)
    {
      MlattrUint128 payload = self->significand >> (128 - info->fraction_bits);

      /* An empty payload would spell infinity. */
      *code |= payload != 0 ? payload : bit (info->fraction_bits - 1);
    }
  return MLATTR_FIT_EXACT;
}

MlattrFit
mlattr_real_store (const MlattrReal *self, MlattrFloatFormat format, guint8 *bits)
{
  const MlattrFloatInfo *info = &mlattr_float_infos[format];
  gboolean has_sign = self->is_negative && !info->is_unsigned;
  MlattrUint128 code;
  MlattrFit fit = self->kind == MLATTR_REAL_FINITE ? encode_finite (self, info, &code)
                                                   : encode_special (self, info, &code);

  if (fit > MLATTR_FIT_ROUNDED)
    return fit;

  if (info->specials == MLATTR_SPECIALS_NEGATIVE_ZERO && code == 0)
    has_sign = self->kind == MLATTR_REAL_NAN;
  if (info->stores_leading_bit)
    {
      MlattrUint128 field = code >> info->fraction_bits;

      code += (field + (field != 0)) << info->fraction_bits;
    }
  code |= (MlattrUint128) has_sign << (info->width - 1);

  for (guint i = 0; i < (info->width + 7) / 8; i++, code >>= 8)
    bits[i] = code;
  return fit;
}

MlattrFit
mlattr_real_to_double (const MlattrReal *self, double *value)
{
  *value = self->is_negative ? -INFINITY : INFINITY;
  return mlattr_real_store (self, MLATTR_FLOAT_FORMAT_F64, (guint8 *) value);
}

gboolean
mlattr_real_to_integer (const MlattrReal *self, mpz_t value)
{
  if (self->kind != MLATTR_REAL_FINITE)
    return FALSE;

  mpz_import (value, 1, -1, sizeof self->significand, 0, 0, &self->significand);
  if (self->exponent >= 0)
    mpz_mul_2exp (value, value, self->exponent);
  else if (mpz_divisible_2exp_p (value, -self->exponent))
    mpz_tdiv_q_2exp (value, value, -self->exponent);
  else
    return FALSE;

  if (self->is_negative)
    mpz_neg (value, value);
  return TRUE;
}
