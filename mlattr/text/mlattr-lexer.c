/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-lexer-private.h>

#include <xxhash.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

guint
mlattr_span_hash (gconstpointer span)
{
  const MlattrSpan *self = span;

  return XXH3_64bits (self->start, mlattr_span_length (*self));
}

gboolean
mlattr_span_equal (gconstpointer a, gconstpointer b)
{
  const MlattrSpan *x = a, *y = b;

  return mlattr_span_length (*x) == mlattr_span_length (*y)
         && memcmp (x->start, y->start, mlattr_span_length (*x)) == 0;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  const char *x = ((const MlattrSpan *) a)->start, *y = ((const MlattrSpan *) b)->start;

  return (x > y) - (x < y);
}

void
mlattr_spans_sort (GArray *items)
{
  g_array_sort (items, compare_starts);
}

guint
mlattr_spans_find_start (GArray *items, const char *at)
{
  gsize item_size = g_array_get_element_size (items);
  guint low = 0, high = items->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      const MlattrSpan *span = (gpointer) (items->data + middle * item_size);

      if (span->start < at)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* A program that saves a C string may write its NUL too. A text that has only NULs and white space
 * keeps them, so that it is refused. */
static const char *
trim_final_nuls (const char *text, const char *end)
{
  const char *p = end;

  while (p > text && (p[-1] == '\0' || g_ascii_isspace (p[-1])))
    p--;
  return p > text ? memchr (p, '\0', end - p) ?: end : end;
}

void
mlattr_lexer_init (MlattrLexer *self, const char *text, gsize length)
{
  if (length == 0)
    text = "";
  *self =
      (MlattrLexer){ .p = text, .end = trim_final_nuls (text, text + length), .anchor_line = 1 };
  if (length >= 3 && memcmp (text, BYTE_ORDER_MARK, 3) == 0)
    self->p += 3;
  self->start = self->anchor = self->line_start = self->p;
}

void
mlattr_lexer_clear (MlattrLexer *self)
{
  g_clear_error (&self->error);
}

const char *
mlattr_find_any (const char *p, const char *end, const char *set)
{
  /* memchr() is the fastest search there is, so it runs once per character over a block that stays
   * in the cache. Blocks start small, since most searches are short. */
  for (gsize block = 64; p < end; block = MIN (2 * block, 8192))
    {
      const char *block_end = p + MIN (block, (gsize) (end - p)), *found = block_end;

      for (const char *c = set; *c != '\0'; c++)
        found = memchr (p, *c, found - p) ?: found;
      if (found < block_end)
        return found;
      p = block_end;
    }
  return end;
}

const char *
mlattr_find_string_end (const char *quote, const char *end)
{
  const char *p = mlattr_find_any (quote + 1, end, "\"\\\n");

  while (p < end && *p == '\\')
    p = mlattr_find_any (p + (p + 1 < end && p[1] != '\n' ? 2 : 1), end, "\"\\\n");
  return p;
}

const char *
mlattr_find_literal_end (const char *p, const char *end, guint64 *line)
{
  while ((p = mlattr_find_any (p, end, ">\n\"/<")) < end && *p != '>' && *p != '<')
    {
      if (*p == '"')
        {
          p = mlattr_find_string_end (p, end);
          if (p == end || *p != '"')
            return p;
        }
      else if (*p == '/' && p + 1 < end && p[1] == '/')
        p = mlattr_find_any (p, end, "\n\r") - 1;
      else
        *line += *p == '\n';
      p++;
    }
  return p;
}

void
mlattr_lexer_skip_space (MlattrLexer *self)
{
  while (self->p < self->end)
    {
      if (g_ascii_isspace (*self->p))
        self->p++;
      else if (*self->p == '/' && self->p + 1 < self->end && self->p[1] == '/')
        self->p = mlattr_find_any (self->p, self->end, "\n\r");
      else
        return;
    }
}

gboolean
mlattr_lexer_accept_token (MlattrLexer *self, const char *token)
{
  gsize length = strlen (token);

  if (mlattr_lexer_peek (self) != token[0] || (gsize) (self->end - self->p) < length
      || memcmp (self->p, token, length) != 0)
    return FALSE;
  if (mlattr_is_word_start (token[0]) && self->p + length < self->end
      && mlattr_is_word_char (self->p[length]))
    return FALSE;

  self->p += length;
  return TRUE;
}

gboolean
mlattr_lexer_expect_token (MlattrLexer *self, const char *token)
{
  if (mlattr_lexer_accept_token (self, token))
    return TRUE;

  g_autofree char *quoted = mlattr_quote (token, -1);
  return mlattr_lexer_expected (self, quoted);
}

gboolean
mlattr_lexer_expect (MlattrLexer *self, char c)
{
  return mlattr_lexer_accept (self, c) || mlattr_lexer_expect_token (self, (char[]){ c, '\0' });
}

gboolean
mlattr_lexer_next_item (MlattrLexer *self, char closing, gboolean is_first)
{
  char what[] = "',' or '?'";

  if (self->error != NULL || mlattr_lexer_accept (self, closing))
    return FALSE;

  what[8] = closing;
  return is_first || mlattr_lexer_accept (self, ',') || mlattr_lexer_expected (self, what);
}

MlattrSpan
mlattr_lexer_read_word (MlattrLexer *self)
{
  gboolean is_word = mlattr_is_word_start (mlattr_lexer_peek (self));
  MlattrSpan word = { self->p, self->p };

  while (is_word && word.end < self->end && mlattr_is_word_char (*word.end))
    word.end++;
  self->p = word.end;
  return word;
}

MlattrSpan
mlattr_lexer_read_name (MlattrLexer *self)
{
  char sigil = mlattr_lexer_peek (self);
  const char *start = self->p, *p = start + 1;

  if (sigil != '%' && sigil != '^' && sigil != '#' && sigil != '!')
    return (MlattrSpan){ start, start };

  /* A `-` belongs to the name, unless it starts an arrow. */
  for (; p < self->end; p++)
    if (!mlattr_is_word_char (*p) && (guchar) *p < 0x80
        && (*p != '-' || (p + 1 < self->end && p[1] == '>')))
      break;
  self->p = p;
  return (MlattrSpan){ start, p };
}

MlattrSpan
mlattr_lexer_read_digits (MlattrLexer *self, guint *base)
{
  const char *p = mlattr_lexer_mark (self);

  *base = self->end - p > 2 && p[0] == '0' && p[1] == 'x' && g_ascii_isxdigit (p[2]) ? 16 : 10;

  const char *start = p += *base == 16 ? 2 : 0;
  while (p < self->end && (*base == 16 ? g_ascii_isxdigit (*p) : g_ascii_isdigit (*p)))
    p++;
  self->p = p;
  return (MlattrSpan){ start, p };
}

gboolean
mlattr_span_to_unsigned (MlattrSpan digits, guint base, guint64 *value)
{
  *value = 0;
  for (const char *p = digits.start; p < digits.end; p++)
    if (__builtin_mul_overflow (*value, base, value)
        || __builtin_add_overflow (*value, *p <= '9' ? *p - '0' : (*p | 0x20) - 'a' + 10, value))
      return FALSE;
  return TRUE;
}

gboolean
mlattr_lexer_read_unsigned (MlattrLexer *self, guint64 most, const char *what, guint64 *value)
{
  const char *at = mlattr_lexer_mark (self);
  guint base;
  MlattrSpan digits = mlattr_lexer_read_digits (self, &base);

  if (!mlattr_span_to_unsigned (digits, base, value) || *value > most)
    return mlattr_lexer_fail (
        self, at, "the number is too large for %s: the limit is %" G_GUINT64_FORMAT, what, most);
  return digits.start < digits.end || mlattr_lexer_expected (self, what);
}

gboolean
mlattr_lexer_read_raw_string (MlattrLexer *self, MlattrSpan *raw)
{
  if (mlattr_lexer_peek (self) != '"')
    return mlattr_lexer_expected (self, "a string");

  *raw = (MlattrSpan){ self->p + 1, mlattr_find_string_end (self->p, self->end) };
  if (raw->end == self->end || *raw->end != '"')
    return mlattr_lexer_fail (self, self->p, "expected '\"' to close the string on its line");

  self->p = raw->end + 1;
  return TRUE;
}

MlattrStringAttr *
mlattr_lexer_read_string (MlattrLexer *self)
{
  static const char escapes[] = "\"\\nt", unescaped[] = "\"\\\n\t";
  MlattrSpan raw;

  if (!mlattr_lexer_read_raw_string (self, &raw))
    return NULL;

  g_autofree guint8 *bytes = g_malloc (mlattr_span_length (raw) + 1);
  gsize length = 0;

  for (const char *p = raw.start; p < raw.end; p++)
    {
      const char *escape = *p == '\\' && p[1] != '\0' ? strchr (escapes, p[1]) : NULL;

      if (*p != '\\')
        bytes[length++] = *p;
      else if (escape != NULL)
        {
          bytes[length++] = unescaped[escape - escapes];
          p++;
        }
      else if (g_ascii_isxdigit (p[1]) && g_ascii_isxdigit (p[2]))
        {
          bytes[length++] = g_ascii_xdigit_value (p[1]) << 4 | g_ascii_xdigit_value (p[2]);
          p += 2;
        }
      else
        {
          mlattr_lexer_set_error (self, p,
                                  "expected \\\\, \\\", \\n, \\t or two hex digits as an escape");
          return NULL;
        }
    }
  return mlattr_string_attr_new_from_data (bytes, length, NULL, NULL);
}

MlattrStringAttr *
mlattr_lexer_read_key (MlattrLexer *self)
{
  if (mlattr_lexer_peek (self) == '"')
    return mlattr_lexer_read_string (self);

  MlattrSpan word = mlattr_lexer_read_word (self);
  if (word.start < word.end)
    return mlattr_string_attr_new_from_data ((const guint8 *) word.start, mlattr_span_length (word),
                                             NULL, NULL);

  mlattr_lexer_set_expected (self, "a name or a string");
  return NULL;
}

MlattrStringAttr *
mlattr_lexer_read_symbol (MlattrLexer *self)
{
  if (mlattr_lexer_peek (self) == '"')
    return mlattr_lexer_read_string (self);

  const char *start = self->p;
  while (self->p < self->end && mlattr_is_symbol_char (*self->p))
    self->p++;
  return mlattr_string_attr_new_from_data ((const guint8 *) start, self->p - start, NULL, NULL);
}

void
mlattr_lexer_move_anchor (MlattrLexer *self, const char *at, guint64 line)
{
  if (line != self->anchor_line)
    {
      const char *line_break = memrchr (self->anchor, '\n', at - self->anchor);
      self->line_start = line_break != NULL ? line_break + 1 : self->line_start;
    }
  self->anchor = at;
  self->anchor_line = line;
}

void
mlattr_lexer_place_error (MlattrLexer *self, const char *at)
{
  if (self->anchor_line == 0)
    return;

  const char *p = at >= self->anchor ? self->anchor : self->start;
  guint64 line = at >= self->anchor ? self->anchor_line : 1;
  const char *line_break = memrchr (p, '\n', at - p);
  const char *line_start = line_break != NULL   ? line_break + 1
                           : at >= self->anchor ? self->line_start
                                                : self->start;

  for (; (p = memchr (p, '\n', at - p)) != NULL; p++)
    line++;
  g_prefix_error (&self->error, "line %" G_GUINT64_FORMAT ", column %td: ", line,
                  at - line_start + 1);
}

void
mlattr_lexer_set_error (MlattrLexer *self, const char *at, const char *format, ...)
{
  va_list arguments;

  if (self->error != NULL)
    return;

  va_start (arguments, format);
  self->error = g_error_new_valist (MLATTR_DATA_ERROR, MLATTR_DATA_ERROR_SYNTAX, format, arguments);
  va_end (arguments);
  mlattr_lexer_place_error (self, at);
}

void
mlattr_lexer_set_expected (MlattrLexer *self, const char *what)
{
  const char *at = mlattr_lexer_mark (self), *end = at;

  while (end < self->end && end - at < 20
         && (end == at || mlattr_is_word_char (*end) || (guchar) *end >= 0x80))
    end++;

  g_autofree char *found = at < end ? mlattr_quote (at, end - at) : g_strdup ("the end");
  mlattr_lexer_set_error (self, at, "expected %s, found %s", what, found);
}

gboolean
mlattr_lexer_finish (MlattrLexer *self, GError **error)
{
  return mlattr_pass_error (g_steal_pointer (&self->error), error);
}
