/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-parser-private.h>

#include <mlattr/base/mlattr-sink-private.h>
#include <mlattr/numeric/mlattr-big-int-private.h>
#include <mlattr/numeric/mlattr-decimal-private.h>
#include <mlattr/values/attributes/mlattr-attributes-private.h>
#include <mlattr/values/attributes/mlattr-dense-array-attr.h>
#include <mlattr/values/types/mlattr-types-private.h>

typedef struct
{
  const char *at;
  gboolean is_negative;
  MlattrSpan digits;
  guint base;
} Integer;

static gboolean
read_integer (MlattrLexer *lexer, Integer *integer)
{
  integer->at = mlattr_lexer_mark (lexer);
  integer->is_negative = mlattr_lexer_accept (lexer, '-');
  integer->digits = mlattr_lexer_read_digits (lexer, &integer->base);
  return integer->digits.start < integer->digits.end || mlattr_lexer_expected (lexer, "a number");
}

static gboolean
has_point (MlattrLexer *lexer, const Integer *integer)
{
  return integer->base == 10 && lexer->p < lexer->end && *lexer->p == '.';
}

static gboolean
to_big_int (MlattrLexer *lexer, const Integer *integer, mpz_t value)
{
  if (mlattr_span_length (integer->digits) > MLATTR_MAX_INTEGER_WIDTH / 3)
    return mlattr_lexer_fail (lexer, integer->at, "the number passes the limit of %d bits",
                              MLATTR_MAX_INTEGER_WIDTH);

  g_autofree char *digits = g_strndup (integer->digits.start, mlattr_span_length (integer->digits));
  mpz_set_str (value, digits, integer->base);
  if (integer->is_negative)
    mpz_neg (value, value);
  return !integer->is_negative || mpz_sgn (value) != 0
         || mlattr_lexer_fail (lexer, integer->at, "an integer cannot be a negative zero");
}

/* This is the fast path for the integers of a tensor. It returns FALSE unless the number clearly
 * fits, and the caller then uses a big integer. */
static gboolean
store_small (const Integer *integer, const MlattrEncoding *encoding, guint8 *bits)
{
  guint64 value;

  if (encoding->width > 64 || !mlattr_span_to_unsigned (integer->digits, integer->base, &value)
      || value >> (encoding->width - 1) != 0)
    return FALSE;
  if (integer->is_negative && (value == 0 || encoding->kind == MLATTR_NUMBER_UNSIGNED))
    return FALSE;

  value = (integer->is_negative ? -value : value) & (G_MAXUINT64 >> (64 - encoding->width));
  memcpy (bits, &value, mlattr_encoding_get_part_size (encoding));
  return TRUE;
}

static gboolean
parse_integer (MlattrLexer *lexer, MlattrType *type, const MlattrEncoding *encoding, guint8 *bits)
{
  Integer integer;

  if (encoding->width == 1 && mlattr_is_word_start (mlattr_lexer_peek (lexer)))
    {
      *bits = mlattr_lexer_accept_token (lexer, "true");
      return *bits || mlattr_lexer_expect_token (lexer, "false");
    }

  if (!read_integer (lexer, &integer))
    return FALSE;
  if (has_point (lexer, &integer))
    return mlattr_lexer_fail (lexer, integer.at, "expected an integer, found a float");
  if (store_small (&integer, encoding, bits))
    return TRUE;

  g_auto (MlattrBigInt) number = mlattr_big_int_new ();
  if (!to_big_int (lexer, &integer, number.value)
      || !mlattr_lexer_check (lexer, integer.at,
                              mlattr_check_integer_literal (type, number.value, &lexer->error)))
    return FALSE;

  mlattr_integer_store (number.value, encoding, bits);
  return TRUE;
}

/* MLIR's `-` is a token of its own, so space may follow it. */
static gboolean
parse_spaced_negative (MlattrLexer *lexer,
                       const Integer *integer,
                       MlattrFloatFormat format,
                       guint8 *bits)
{
  const char *end = lexer->p;

  while (end < lexer->end && (g_ascii_isalnum (*end) || *end == '.' || *end == '+' || *end == '-'))
    end++;

  g_autoptr (GString) text =
      g_string_append_len (g_string_new ("-"), integer->digits.start, end - integer->digits.start);
  const char *stop =
      mlattr_float_parse (format, text->str, text->str + text->len, bits, &lexer->error);
  if (stop != NULL)
    lexer->p = integer->digits.start + (stop - text->str - 1);
  return mlattr_lexer_check (lexer, integer->at, stop != NULL);
}

static gboolean
parse_float (MlattrLexer *lexer, const MlattrEncoding *encoding, guint8 *bits)
{
  const char *at = mlattr_lexer_mark (lexer);
  const char *end = mlattr_float_parse (encoding->format, at, lexer->end, bits, &lexer->error);
  Integer integer;

  if (end != NULL)
    {
      lexer->p = end;
      return TRUE;
    }
  if (!mlattr_lexer_check (lexer, at, lexer->error == NULL) || !read_integer (lexer, &integer))
    return FALSE;
  if (has_point (lexer, &integer))
    return parse_spaced_negative (lexer, &integer, encoding->format, bits);
  if (integer.base != 16 || integer.is_negative)
    return mlattr_lexer_fail (
        lexer, at, "expected a float: digits with a point, or its bits in hex without a sign");

  g_auto (MlattrBigInt) pattern = mlattr_big_int_new ();
  MlattrEncoding raw = { .kind = MLATTR_NUMBER_UNSIGNED, .width = encoding->width };

  if (!to_big_int (lexer, &integer, pattern.value))
    return FALSE;
  if (!mlattr_integer_fits (pattern.value, &raw))
    return mlattr_lexer_fail (lexer, at, "the bits do not fit %s",
                              mlattr_float_format_get_name (encoding->format));

  mlattr_integer_store (pattern.value, &raw, bits);
  return TRUE;
}

/* f8E8M0FNU has no zero, yet real files spell its least value so, and MLIR reads them. */
static gboolean
accept_missing_zero (MlattrLexer *lexer, guint8 *bits)
{
  guint64 wide = 1;
  const char *end = mlattr_float_parse (MLATTR_FLOAT_FORMAT_F64, mlattr_lexer_mark (lexer),
                                        lexer->end, (guint8 *) &wide, NULL);

  if (end == NULL || wide != 0)
    return FALSE;

  lexer->p = end;
  *bits = 0;
  return TRUE;
}

gboolean
mlattr_parse_number (MlattrParser *self,
                     MlattrType *type,
                     const MlattrEncoding *encoding,
                     guint8 *bits)
{
  if (encoding->kind != MLATTR_NUMBER_FLOAT)
    return parse_integer (&self->lexer, type, encoding, bits);
  return (encoding->format == MLATTR_FLOAT_FORMAT_F8E8M0FNU && self->chunk != NULL
          && accept_missing_zero (&self->lexer, bits))
         || parse_float (&self->lexer, encoding, bits);
}

static void
skip_fraction (MlattrLexer *lexer)
{
  const char *p = lexer->p + 1;

  while (p < lexer->end && g_ascii_isdigit (*p))
    p++;
  lexer->p = p;
  if (p == lexer->end || g_ascii_tolower (*p++) != 'e')
    return;

  p += p < lexer->end && (*p == '+' || *p == '-');
  while (p < lexer->end && g_ascii_isdigit (*p))
    lexer->p = ++p;
}

/* The type comes after the number, so a float is read again once that is known. */
static gpointer
reread_float (MlattrLexer *lexer, const char *at, MlattrType *type)
{
  const char *end = lexer->p;
  MlattrEncoding encoding;
  guint8 bits[16];

  lexer->p = at;
  if (!mlattr_type_get_encoding (type, &encoding, NULL) || !parse_float (lexer, &encoding, bits))
    return NULL;

  lexer->p = end;
  return mlattr_lexer_check_value (
      lexer, at,
      mlattr_float_attr_new_from_bits (type, bits, mlattr_encoding_get_size (&encoding),
                                       &lexer->error));
}

gpointer
mlattr_parse_number_attribute (MlattrParser *self)
{
  MlattrLexer *lexer = &self->lexer;
  g_autoptr (MlattrType) type = NULL;
  Integer integer;

  if (!read_integer (lexer, &integer))
    return NULL;

  gboolean is_float = has_point (lexer, &integer);
  if (is_float)
    skip_fraction (lexer);

  if (mlattr_lexer_accept (lexer, ':'))
    type = mlattr_parse_type (self);
  else
    type = is_float ? MLATTR_TYPE (mlattr_float_type_new (MLATTR_FLOAT_FORMAT_F64))
                    : g_object_ref (mlattr_type_peek_i64 ());

  if (type == NULL)
    return NULL;
  if (MLATTR_IS_FLOAT_TYPE (type))
    return reread_float (lexer, integer.at, type);

  g_auto (MlattrBigInt) number = mlattr_big_int_new ();
  if (!mlattr_lexer_check (lexer, integer.at,
                           !is_float || mlattr_refuse (type, "is not a float type", &lexer->error))
      || !to_big_int (lexer, &integer, number.value))
    return NULL;
  return mlattr_lexer_check_value (
      lexer, integer.at, mlattr_integer_attr_new_from_mpz (type, number.value, &lexer->error));
}

gpointer
mlattr_parse_dense_array (MlattrParser *self)
{
  MlattrLexer *lexer = &self->lexer;
  const char *at = lexer->p;
  g_autoptr (MlattrType) type = mlattr_lexer_expect (lexer, '<') ? mlattr_parse_type (self) : NULL;
  g_auto (MlattrSink) sink = { 0 };
  MlattrEncoding encoding;

  if (type == NULL
      || !mlattr_lexer_check (lexer, at,
                              mlattr_get_dense_array_encoding (type, &encoding, &lexer->error)))
    return NULL;

  for (char separator = ':'; mlattr_lexer_accept (lexer, separator); separator = ',')
    {
      gsize size = mlattr_encoding_get_size (&encoding);

      if ((encoding.width == 1 && !mlattr_is_word_start (mlattr_lexer_peek (lexer))
           && !mlattr_lexer_expected (lexer, "true or false"))
          || !mlattr_parse_number (self, type, &encoding, mlattr_sink_reserve (&sink, size)))
        return NULL;
      mlattr_sink_commit (&sink, size);
    }

  g_autoptr (GBytes) data =
      mlattr_lexer_expect (lexer, '>') ? mlattr_sink_steal_bytes (&sink, &lexer->error) : NULL;
  return data != NULL ? mlattr_lexer_check_value (
             lexer, at, mlattr_dense_array_attr_new (type, data, &lexer->error))
                      : NULL;
}
