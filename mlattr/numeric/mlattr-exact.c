/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-error-private.h>
#include <mlattr/numeric/mlattr-decimal-private.h>
#include <mlattr/numeric/mlattr-exact-private.h>
#include <mlattr/numeric/mlattr-integer-private.h>

#include <string.h>

#define MAX_SHOWN_DIGITS 40

#define OUT_OF_RANGE "is out of range"
#define IMAGINARY_PART "the imaginary part "

MlattrReal
mlattr_load_part (const MlattrEncoding *from, const guint8 *source)
{
  mpz_t value;

  if (from->kind == MLATTR_NUMBER_FLOAT)
    return mlattr_real_load (from->format, source);

  if (from->width <= 64)
    {
      guint64 word = mlattr_integer_load_word (from, source);
      gboolean is_negative = from->kind == MLATTR_NUMBER_SIGNED && (gint64) word < 0;

      return (MlattrReal){ is_negative ? -word : word, .is_negative = is_negative };
    }

  mpz_init (value);
  mlattr_integer_load (value, from, source);
  MlattrReal real = mlattr_real_from_integer (value);
  mpz_clear (value);
  return real;
}

static char *
describe_integer (const MlattrEncoding *from, const guint8 *source)
{
  char text[MAX_SHOWN_DIGITS + 1];
  mpz_t value;

  mpz_init (value);
  mlattr_integer_load (value, from, source);
  int length = gmp_snprintf (text, sizeof text, "%Zd", value);
  mpz_clear (value);
  return g_strconcat (text, length > MAX_SHOWN_DIGITS ? "..." : "", NULL);
}

/* Spells a float as people write it, where MLIR would pad with zeros or resort to hex. */
static char *
describe_float (MlattrFloatFormat format, const guint8 *source)
{
  MlattrReal real = mlattr_real_load (format, source);
  char text[MLATTR_FLOAT_TEXT_SIZE];
  double value;

  if (real.kind == MLATTR_REAL_NAN)
    return g_strdup ("NaN");
  if (real.kind == MLATTR_REAL_INFINITE)
    return g_strdup (real.is_negative ? "-infinity" : "infinity");
  if (mlattr_real_to_double (&real, &value) != MLATTR_FIT_EXACT)
    return g_strndup (text, mlattr_float_print (format, source, text));

  for (int precision = FLT_DIG; precision <= DBL_DECIMAL_DIG; precision++)
    {
      g_autofree char *pattern = g_strdup_printf ("%%.%dg", precision);
      double shown = g_ascii_strtod (g_ascii_formatd (text, sizeof text, pattern, value), NULL);

      if ((mlattr_float_format_get_width (format) <= 32 ? (float) shown : shown) == value)
        break;
    }
  return g_strdup (text);
}

static gboolean
refuse (const char *role,
        const MlattrEncoding *from,
        const guint8 *source,
        const char *cause,
        GError **error)
{
  if (error == NULL)
    return FALSE;

  g_autofree char *value = from->kind == MLATTR_NUMBER_FLOAT ? describe_float (from->format, source)
                                                             : describe_integer (from, source);

  return mlattr_fail (error, INEXACT, "%s%s %s", role, value, cause);
}

/* This function and the next return the cause of a failure, or NULL on success. */
static const char *
convert_to_float (const MlattrEncoding *from,
                  const guint8 *source,
                  MlattrFloatFormat format,
                  guint8 *target)
{
  MlattrReal real = mlattr_load_part (from, source);

  switch (mlattr_real_store (&real, format, target))
    {
    case MLATTR_FIT_EXACT:
      break;
    case MLATTR_FIT_ROUNDED:
      return from->kind == MLATTR_NUMBER_FLOAT ? NULL : "cannot be held exactly";
    case MLATTR_FIT_OUT_OF_RANGE:
      return OUT_OF_RANGE;
    case MLATTR_FIT_NOT_POSITIVE:
      return "is not positive";
    case MLATTR_FIT_NOT_FINITE:
      return "does not exist in the format";
    }
  return NULL;
}

static const char *
convert_to_integer (const MlattrEncoding *from,
                    const guint8 *source,
                    const MlattrEncoding *to,
                    guint8 *target)
{
  const char *cause = NULL;
  mpz_t value;

  mpz_init (value);
  if (from->kind == MLATTR_NUMBER_FLOAT)
    {
      MlattrReal real = mlattr_real_load (from->format, source);

      if (!mlattr_real_to_integer (&real, value))
        cause = "is not a whole number";
    }
  else
    mlattr_integer_load (value, from, source);

  if (cause == NULL && !mlattr_integer_fits (value, to))
    cause = OUT_OF_RANGE;
  if (cause == NULL)
    mlattr_integer_store (value, to, target);
  mpz_clear (value);
  return cause;
}

gboolean
mlattr_convert_part (const MlattrEncoding *from,
                     const guint8 *source,
                     const MlattrEncoding *to,
                     guint8 *target,
                     GError **error)
{
  const char *cause = to->kind == MLATTR_NUMBER_FLOAT
                          ? convert_to_float (from, source, to->format, target)
                          : convert_to_integer (from, source, to, target);

  return cause == NULL || refuse ("", from, source, cause, error);
}

gboolean
mlattr_convert_element (const MlattrEncoding *from,
                        const guint8 *source,
                        const MlattrEncoding *to,
                        guint8 *target,
                        GError **error)
{
  static const MlattrEncoding byte = { MLATTR_NUMBER_UNSIGNED, .width = 8 };
  const guint8 *imaginary = source + mlattr_encoding_get_part_size (from);

  if (!mlattr_convert_part (from, source, to, target, error))
    return FALSE;

  if (to->is_complex)
    {
      target += mlattr_encoding_get_part_size (to);
      if (from->is_complex ? mlattr_convert_part (from, imaginary, to, target, error)
                           : mlattr_convert_part (&byte, &(guint8){ 0 }, to, target, error))
        return TRUE;

      g_prefix_error_literal (error, IMAGINARY_PART);
      return FALSE;
    }

  if (from->is_complex)
    {
      MlattrReal lost = mlattr_load_part (from, imaginary);

      if (!mlattr_real_is_zero (&lost))
        return refuse (IMAGINARY_PART, from, imaginary, "is not zero", error);
    }
  return TRUE;
}
