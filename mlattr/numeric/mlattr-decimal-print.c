/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-decimal-private.h>
#include <mlattr/numeric/mlattr-native-private.h>
#include <mlattr/numeric/mlattr-scale-private.h>

#include <math.h>

#define SHORT_PRECISION 6
#define MAX_PADDING 3 /* zeros that a number may need before it turns scientific */
#define MAX_DIGITS 40 /* of 128 bits, and a leading zero */

/* This is a positive double, as odd × 2^exponent. */
typedef struct
{
  guint64 odd;
  int exponent;
  int decimal_bits; /* the bit length of all its decimal digits, read as one integer */
} Binary;

/* This is the number digits × 10^power. */
typedef struct
{
  char storage[MAX_DIGITS];
  char *digits;
  int n_digits;
  int power;
} Decimal;

static Binary
split (double magnitude)
{
  guint64 bits = mlattr_double_to_bits (magnitude);
  int field = bits >> 52;
  guint64 significand = bits - ((guint64) MAX (field - 1, 0) << 52);
  int zeros = __builtin_ctzll (significand);
  Binary self = { significand >> zeros, MAX (field, 1) - G_IEEE754_DOUBLE_BIAS - 52 + zeros };

  self.decimal_bits =
      mlattr_measure_scaled (self.odd, MAX (-self.exponent, 0)) + MAX (self.exponent, 0);
  return self;
}

static void
set_digits (Decimal *self, MlattrUint128 number)
{
  char *first = self->storage + MAX_DIGITS;

  for (; number > G_MAXUINT64; number /= 10)
    *--first = '0' + number % 10;

  /* The digits are made in pairs, which halves the chain of divisions. */
  guint64 word = number;

  do
    {
      guint pair = word % 100;

      *--first = '0' + pair % 10;
      *--first = '0' + pair / 10;
      word /= 100;
    }
  while (word != 0);
  first += *first == '0';

  self->digits = first;
  self->n_digits = self->storage + MAX_DIGITS - first;
}

/* This is LLVM's way, and not correct rounding: it first cuts off as many digits as an estimate
 * from the bit length allows (59/196 is about log 2), then rounds half up on any that are spare. */
static void
find_digits (Decimal *self, const Binary *value, int precision)
{
  int spare_bits = MAX (value->decimal_bits - (196 * precision + 58) / 59, 0);
  int power = MIN (value->exponent, 0) + 59 * spare_bits / 196;

  set_digits (self, mlattr_scale_and_truncate (value->odd, value->exponent, -power));

  gboolean rounds_up = self->n_digits > precision && self->digits[precision] >= '5';
  int kept = MIN (self->n_digits, precision);

  while (kept > 0 && self->digits[kept - 1] == (rounds_up ? '9' : '0'))
    kept--;
  self->power = power + self->n_digits - kept;
  self->n_digits = MAX (kept, 1);

  if (kept == 0)
    self->digits[0] = '1';
  else
    self->digits[kept - 1] += rounds_up;
}

static gboolean
round_trips (const Decimal *self, MlattrFloatFormat format, double magnitude)
{
  guint32 word = 0;

  if (mlattr_float_format_get_width (format) < 32)
    return TRUE;

  for (int i = 0; i < self->n_digits; i++)
    word = word * 10 + (self->digits[i] - '0');

  /* No decimal of six digits is so near a tie between two f32 that rounding twice would matter. */
  double nearest = mlattr_scale_to_double (word, self->power);

  if (format == MLATTR_FLOAT_FORMAT_F32)
    return (float) nearest == magnitude;
  if (format == MLATTR_FLOAT_FORMAT_F64 || nearest != magnitude)
    return nearest == magnitude;

  guint8 bits[sizeof (MlattrUint128)];
  mpz_t digits;

  mpz_init_set_ui (digits, word);
  MlattrReal real = mlattr_scale_to_real (digits, self->power);
  mpz_clear (digits);

  mlattr_real_store (&real, format, bits);
  real = mlattr_real_load (format, bits);
  return mlattr_real_to_double (&real, &nearest) == MLATTR_FIT_EXACT;
}

static inline char *
write_digits (char *out, const char *digits, int count)
{
  memcpy (out, digits, count);
  return out + count;
}

static inline char *
write_zeros (char *out, int count)
{
  for (; count > 0; count--)
    *out++ = '0';
  return out;
}

static char *
write_scientific (char *out,
                  const Decimal *self,
                  int min_places,
                  char letter,
                  int min_exponent_digits)
{
  int exponent = self->power + self->n_digits - 1;
  int size = ABS (exponent);

  *out++ = self->digits[0];
  *out++ = '.';
  out = write_digits (out, self->digits + 1, self->n_digits - 1);
  out = write_zeros (out, min_places - (self->n_digits - 1));
  *out++ = letter;
  *out++ = exponent < 0 ? '-' : '+';
  if (size >= 100)
    *out++ = '0' + size / 100;
  if (size >= 10 || min_exponent_digits > 1)
    *out++ = '0' + size / 10 % 10;
  *out++ = '0' + size % 10;
  return out;
}

static char *
write_plain (char *out, const Decimal *self)
{
  int n_whole = MAX (self->n_digits + self->power, 0);

  out = n_whole > 0 ? write_digits (out, self->digits, n_whole) : write_zeros (out, 1);
  *out++ = '.';
  out = write_zeros (out, -self->power - self->n_digits);
  return write_digits (out, self->digits + n_whole, self->n_digits - n_whole);
}

/* Returns NULL for a number that would have no point, and so would read as an integer. */
static char *
write_decimal (char *out, MlattrFloatFormat format, double value)
{
  double magnitude = fabs (value);
  Decimal decimal;

  *out = '-';
  out += signbit (value) != 0;
  if (magnitude == 0)
    return write_scientific (out, &(Decimal){ .digits = "0", .n_digits = 1 }, SHORT_PRECISION, 'e',
                             2);

  Binary binary = split (magnitude);

  find_digits (&decimal, &binary, SHORT_PRECISION);
  if (round_trips (&decimal, format, magnitude))
    return write_scientific (out, &decimal, SHORT_PRECISION, 'e', 2);

  int precision = 2 + 59 * (mlattr_float_infos[format].fraction_bits + 1) / 196;

  find_digits (&decimal, &binary, precision);

  int n_whole = decimal.n_digits + decimal.power;

  if (n_whole - 1 < -MAX_PADDING || decimal.power > MAX_PADDING || n_whole > precision)
    return write_scientific (out, &decimal, 1, 'E', 1);
  return decimal.power < 0 ? write_plain (out, &decimal) : NULL;
}

static char *
write_hex (char *out, MlattrFloatFormat format, const guint8 *bits)
{
  guint width = mlattr_float_format_get_width (format);
  MlattrUint128 number = 0;

  memcpy (&number, bits, (width + 7) / 8);
  number = number << (128 - width) >> (128 - width);

  *out++ = '0';
  *out++ = 'x';
  for (int shift = (mlattr_bit_length (number | 1) - 1) / 4 * 4; shift >= 0; shift -= 4)
    *out++ = "0123456789ABCDEF"[(number >> shift) & 0xF];
  return out;
}

static inline gboolean
load_finite_double (MlattrFloatFormat format, const guint8 *bits, double *value)
{
  const MlattrEncoding encoding = mlattr_encoding_for_float (format);

  if (format == MLATTR_FLOAT_FORMAT_F32)
    *value = *(const MlattrAnyFloat *) bits;
  else if (!mlattr_float_format_is_wide (format))
    mlattr_native_load_doubles (&encoding, bits, value, 1);
  else
    {
      MlattrReal real = mlattr_real_load (format, bits);

      if (mlattr_real_to_double (&real, value) != MLATTR_FIT_EXACT)
        return FALSE;
    }
  return isfinite (*value);
}

gsize
mlattr_float_print (MlattrFloatFormat format, const guint8 *bits, char text[MLATTR_FLOAT_TEXT_SIZE])
{
  double value;
  char *end =
      load_finite_double (format, bits, &value) ? write_decimal (text, format, value) : NULL;

  return (end != NULL ? end : write_hex (text, format, bits)) - text;
}
