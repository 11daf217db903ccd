/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-error-private.h>
#include <mlattr/numeric/mlattr-decimal-private.h>
#include <mlattr/numeric/mlattr-native-private.h>
#include <mlattr/numeric/mlattr-scale-private.h>

#include <math.h>

#define MAX_WORD_DIGITS 19

/* Up to this many digits, an f80 or f128 literal means the nearest double, as it does to MLIR. */
#define MAX_DOUBLE_DIGITS 17

/* No tie between two f128 values has more digits. Beyond them, it matters only whether all digits
 * are 0. */
#define MAX_DECISIVE_DIGITS 11600

/* Every format has overflowed at 10 to this power, and underflowed at its inverse. */
#define MAX_MAGNITUDE 5000

/* An exponent is clamped to this, which no text has enough digits to make up for. */
#define MAX_EXPONENT (G_MAXINT64 / 100)

/* The number is digits × 10^power. */
typedef struct
{
  const char *digits; /* the point may be among them */
  const char *digits_end;
  gsize n_digits;
  guint64 word; /* the digits' value, if there are at most MAX_WORD_DIGITS */
  gint64 power;
  gboolean is_negative;
} Literal;

static inline gboolean
is_digit_at (const char *text, const char *end)
{
  return text < end && (guchar) (*text - '0') < 10;
}

static inline const char *
scan_digits (const char *text, const char *end, guint64 *word)
{
  for (; is_digit_at (text, end); text++)
    *word = *word * 10 + (*text - '0');
  return text;
}

/* This is scan_digits() for runs that are usually long. It takes eight bytes at a time, without
 * branching on each. */
static inline const char *
scan_many_digits (const char *text, const char *end, guint64 *word)
{
  static const guint32 scales[] = { 1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000 };

  while (end - text >= 8)
    {
      guint64 lanes = *(const MlattrAnyUint64 *) text ^ 0x3030303030303030;
      guint64 others = (lanes | (lanes + 0x7676767676767676)) & 0x8080808080808080;
      guint count = others != 0 ? __builtin_ctzll (others) / 8 : 8;

      if (count == 0)
        return text;

      lanes <<= 64 - 8 * count;
      lanes = (lanes * 10 + (lanes >> 8)) & 0x00FF00FF00FF00FF;
      lanes = (lanes * 100 + (lanes >> 16)) & 0x0000FFFF0000FFFF;
      *word = *word * scales[count] + (guint32) (lanes * 10000 + (lanes >> 32));
      text += count;
      if (count < 8)
        return text;
    }
  return scan_digits (text, end, word);
}

/* An `e` without digits is not part of the literal. */
static inline const char *
scan_exponent (const char *text, const char *end, gint64 *power)
{
  if (end - text < 2 || (*text != 'e' && *text != 'E'))
    return text;

  gboolean is_negative = text[1] == '-';
  const char *next = text + 1 + (is_negative || text[1] == '+');
  gint64 exponent = 0;

  if (!is_digit_at (next, end))
    return text;

  for (; is_digit_at (next, end); next++)
    exponent = MIN (exponent * 10 + (*next - '0'), MAX_EXPONENT);
  *power += is_negative ? -exponent : exponent;
  return next;
}

static inline const char *
scan_literal (const char *text, const char *end, Literal *self)
{
  self->is_negative = text < end && *text == '-';
  self->digits = text + self->is_negative;
  self->word = 0;

  const char *point = scan_digits (self->digits, end, &self->word);

  if (point == self->digits || point == end || *point != '.')
    return NULL;

  self->digits_end = scan_many_digits (point + 1, end, &self->word);
  self->n_digits = self->digits_end - self->digits - 1;
  self->power = point + 1 - self->digits_end;

  return scan_exponent (self->digits_end, end, &self->power);
}

/* Skips what the digits share with "0.00000", without a branch. The literal must have eight digits
 * or more. */
static inline void
skip_first_zeros (Literal *self)
{
  guint64 differences =
      *(const MlattrAnyUint64 *) self->digits ^ *(const MlattrAnyUint64 *) "0.000000";
  guint length = __builtin_ctzll (differences | G_GUINT64_CONSTANT (1) << 63) / 8;

  self->digits += length;
  self->n_digits -= length - (length >= 2);
}

static inline void
skip_leading_zeros (Literal *self)
{
  for (; self->n_digits > 1 && (*self->digits == '0' || *self->digits == '.'); self->digits++)
    self->n_digits -= *self->digits == '0';
}

/* Gives digits and a power of bounded size that round, in every format, as the literal does. */
static GString *
shorten_digits (const Literal *self, int *power)
{
  GString *digits = g_string_new (NULL);

  for (const char *next = self->digits; next < self->digits_end; next++)
    {
      if (*next != '.' && (digits->len < MAX_DECISIVE_DIGITS || *next != '0'))
        g_string_append_c (digits, *next);
      if (digits->len > MAX_DECISIVE_DIGITS)
        break;
    }

  gint64 magnitude = self->power + (gint64) self->n_digits;

  *power = CLAMP (magnitude, -MAX_MAGNITUDE, MAX_MAGNITUDE) - (int) digits->len;
  return digits;
}

static double
read_long_magnitude (const Literal *self)
{
  int power;
  g_autoptr (GString) text = shorten_digits (self, &power);

  g_string_append_printf (text, "e%d", power);
  return g_ascii_strtod (text->str, NULL);
}

/* A branch on the sign would be mispredicted for half of all weights. */
static inline double
apply_sign (const Literal *self, double magnitude)
{
  return mlattr_double_from_bits (mlattr_double_to_bits (magnitude)
                                  | (guint64) self->is_negative << 63);
}

static inline double
read_double (const Literal *self)
{
  if (self->n_digits > MAX_WORD_DIGITS)
    return apply_sign (self, read_long_magnitude (self));
  return apply_sign (self, mlattr_scale_to_double (
                               self->word, CLAMP (self->power, -MAX_MAGNITUDE, MAX_MAGNITUDE)));
}

/* An estimate within a few units of the nearest double rounds to the same f32, unless it is that
 * near a tie. */
static inline gboolean
estimate_f32 (const Literal *self, guint8 *bits)
{
  const guint64 tie = 1 << (DBL_MANT_DIG - FLT_MANT_DIG - 1);
  const guint64 margin = 4;

  if (self->n_digits >= MAX_WORD_DIGITS || self->power > 0
      || self->power < -MLATTR_MAX_DOUBLE_POWER)
    return FALSE;

  double estimate = (gint64) self->word / mlattr_powers_of_ten[-self->power];

  *(MlattrAnyFloat *) bits = apply_sign (self, estimate);
  return (mlattr_double_to_bits (estimate) - tie + margin) % (2 * tie) > 2 * margin;
}

static MlattrReal
read_exactly (const Literal *self)
{
  int power;
  g_autoptr (GString) text = shorten_digits (self, &power);
  mpz_t digits;

  mpz_init_set_str (digits, text->str, 10);
  MlattrReal real = mlattr_scale_to_real (digits, power);
  mpz_clear (digits);

  real.is_negative = self->is_negative;
  return real;
}

/* @literal is passed by value, so that the caller's copy can stay in registers. */
static MlattrFit
store_literal (Literal literal, MlattrFloatFormat format, guint8 *bits)
{
  const MlattrEncoding encoding = mlattr_encoding_for_float (format);
  const MlattrEncoding f64 = mlattr_encoding_for_float (MLATTR_FLOAT_FORMAT_F64);
  double nearest = read_double (&literal);

  if (format == MLATTR_FLOAT_FORMAT_F64 && isfinite (nearest))
    {
      *(MlattrAnyDouble *) bits = nearest;
      return MLATTR_FIT_ROUNDED;
    }
  if (isfinite (nearest)
      && mlattr_native_convert (&f64, (const guint8 *) &nearest, &encoding, bits, 1))
    return MLATTR_FIT_ROUNDED;

  gboolean is_exact = mlattr_float_format_is_wide (format)
                      && (literal.n_digits > MAX_DOUBLE_DIGITS || isinf (nearest)
                          || (nearest == 0 && literal.word != 0));
  MlattrReal real = is_exact ? read_exactly (&literal) : mlattr_real_from_double (nearest);

  if (real.kind != MLATTR_REAL_FINITE)
    return MLATTR_FIT_OUT_OF_RANGE;
  return mlattr_real_store (&real, format, bits);
}

const char *
mlattr_float_parse (MlattrFloatFormat format,
                    const char *text,
                    const char *end,
                    guint8 *bits,
                    GError **error)
{
  Literal literal;
  const char *rest = scan_literal (text, end, &literal);

  if (rest == NULL)
    return NULL;

  if (literal.n_digits >= DBL_DIG)
    skip_first_zeros (&literal);
  if (literal.n_digits >= MAX_WORD_DIGITS || mlattr_float_format_is_wide (format))
    skip_leading_zeros (&literal);
  if (format == MLATTR_FLOAT_FORMAT_F32 && estimate_f32 (&literal, bits))
    return rest;

  MlattrFit fit = store_literal (literal, format, bits);

  if (fit <= MLATTR_FIT_ROUNDED)
    return rest;

  g_autofree char *quoted = mlattr_quote (text, rest - text);
  const char *name = mlattr_float_format_get_name (format);

  if (fit == MLATTR_FIT_NOT_POSITIVE)
    return mlattr_fail_null (
        error, INEXACT, "%s is out of range for %s, which holds %s numbers", quoted, name,
        mlattr_float_infos[format].lacks_zero ? "only positive" : "no negative");
  return mlattr_fail_null (error, INEXACT, "%s is out of range for %s", quoted, name);
}
