/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-error-private.h>
#include <mlattr/values/attributes/mlattr-string-attrs.h>

#include <string.h>

/* A span is a piece of the text. It is not NUL-terminated. */
typedef struct
{
  const char *start;
  const char *end;
} MlattrSpan;

static inline gsize
mlattr_span_length (MlattrSpan span)
{
  return span.end - span.start;
}

static inline gboolean
mlattr_span_is (MlattrSpan span, const char *word)
{
  return mlattr_span_length (span) == strlen (word)
         && memcmp (span.start, word, strlen (word)) == 0;
}

static inline gboolean
mlattr_span_has_prefix (MlattrSpan span, const char *prefix)
{
  return mlattr_span_length (span) >= strlen (prefix)
         && memcmp (span.start, prefix, strlen (prefix)) == 0;
}

static inline gboolean
mlattr_span_contains (MlattrSpan span, char c)
{
  return memchr (span.start, c, mlattr_span_length (span)) != NULL;
}

static inline MlattrSpan
mlattr_span_from_string (const char *string)
{
  return (MlattrSpan){ string, string + strlen (string) };
}

/* Converts a run of digits to a number. Returns FALSE if that overflows. */
gboolean mlattr_span_to_unsigned (MlattrSpan digits, guint base, guint64 *value);

/* These two are for hash tables whose keys point to spans. */
guint mlattr_span_hash (gconstpointer span);
gboolean mlattr_span_equal (gconstpointer a, gconstpointer b);

/* Sorts spans, or structs that begin with one, into the order of the text. */
void mlattr_spans_sort (GArray *items);

/* Returns the index of the first item that starts at or after @at, or the length of @items. Each
 * item must begin with a MlattrSpan, and they must be in the order of the text. */
guint mlattr_spans_find_start (GArray *items, const char *at);

/* The lexer reads tokens on demand, since what a token is depends on its context: `0xf32` is a
 * number in one and a shape in another. Functions that can fail return FALSE or NULL and leave the
 * cause, with its line and column, in `error`. */
typedef struct
{
  const char *p;
  const char *end;

  /* The anchor is a position at or before `p` whose line is known, so that errors need not count
   * lines from `start`. */
  const char *start;
  const char *anchor;
  guint64 anchor_line; /* 0 to leave the line and column out of errors */

  const char *line_start; /* of the anchor's line */

  GError *error;
} MlattrLexer;

void mlattr_lexer_init (MlattrLexer *self, const char *text, gsize length);
void mlattr_lexer_clear (MlattrLexer *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrLexer, mlattr_lexer_clear)

/* Returns the first character that is in @set, or @end. It is fast over long stretches without
 * any. */
const char *mlattr_find_any (const char *p, const char *end, const char *set);

/* Returns the quote that closes the string opened at @quote. For a string that is not closed, it
 * returns the next line break or @end. */
const char *mlattr_find_string_end (const char *quote, const char *end);

/* Returns the position after the string opened at @quote, but no further than @end. */
static inline const char *
mlattr_skip_string (const char *quote, const char *end)
{
  const char *last = mlattr_find_string_end (quote, end);

  return last < end ? last + 1 : end;
}

/* Returns the `>` that closes the body of a `dense<` or `sparse<` literal. If there is none, it
 * returns the position at which that became clear. It adds the line breaks that it passes to
 * @line. */
const char *mlattr_find_literal_end (const char *p, const char *end, guint64 *line);

static inline gboolean
mlattr_is_word_start (char c)
{
  return g_ascii_isalpha (c) || c == '_';
}

static inline gboolean
mlattr_is_word_char (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '$' || c == '.';
}

static inline gboolean
mlattr_is_symbol_char (char c)
{
  return mlattr_is_word_char (c) || (guchar) c >= 0x80;
}

void mlattr_lexer_skip_space (MlattrLexer *self);

/* Skips white space and comments, and returns the next character, or NUL at the end. */
static inline char
mlattr_lexer_peek (MlattrLexer *self)
{
  if (self->p < self->end && *self->p == ' ')
    self->p++;
  if (self->p < self->end && ((guchar) *self->p <= ' ' || *self->p == '/'))
    mlattr_lexer_skip_space (self);
  return self->p < self->end ? *self->p : '\0';
}

/* Skips white space and comments, and returns where the next token starts. */
static inline const char *
mlattr_lexer_mark (MlattrLexer *self)
{
  mlattr_lexer_peek (self);
  return self->p;
}

static inline gboolean
mlattr_lexer_accept (MlattrLexer *self, char c)
{
  if (mlattr_lexer_peek (self) != c)
    return FALSE;
  self->p++;
  return TRUE;
}

/* @token is punctuation or a whole word. */
gboolean mlattr_lexer_accept_token (MlattrLexer *self, const char *token);
gboolean mlattr_lexer_expect_token (MlattrLexer *self, const char *token);
gboolean mlattr_lexer_expect (MlattrLexer *self, char c);

/* Drives a loop over a list whose opening bracket has been read. Returns TRUE if an item follows,
 * and reads the comma before it unless it is the first. Returns FALSE on error, and after reading
 * @closing. */
gboolean mlattr_lexer_next_item (MlattrLexer *self, char closing, gboolean is_first);

/* These give an empty span if the next token is something else. A name includes its sigil, as in
 * `%0`, `^bb1`, `#map` or `!t`. */
MlattrSpan mlattr_lexer_read_word (MlattrLexer *self);
MlattrSpan mlattr_lexer_read_name (MlattrLexer *self);

/* Reads decimal or hex digits. The span is empty if there are none. */
MlattrSpan mlattr_lexer_read_digits (MlattrLexer *self, guint *base);
gboolean
mlattr_lexer_read_unsigned (MlattrLexer *self, guint64 most, const char *what, guint64 *value);

/* Reads a string, and sets @raw to the text between its quotes, with the escapes still in it. */
gboolean mlattr_lexer_read_raw_string (MlattrLexer *self, MlattrSpan *raw);
MlattrStringAttr *mlattr_lexer_read_string (MlattrLexer *self);

/* Reads a word or a string, which is how the keys of dictionaries and symbols are written. */
MlattrStringAttr *mlattr_lexer_read_key (MlattrLexer *self);

/* Reads a string or any run of symbol characters, even an empty one. */
MlattrStringAttr *mlattr_lexer_read_symbol (MlattrLexer *self);

/* Makes @at, which is on @line and not before the anchor, the new anchor. */
void mlattr_lexer_move_anchor (MlattrLexer *self, const char *at, guint64 line);

/* Puts the line and column of @at before the message of `error`. */
void mlattr_lexer_place_error (MlattrLexer *self, const char *at);
void mlattr_lexer_set_error (MlattrLexer *self, const char *at, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
void mlattr_lexer_set_expected (MlattrLexer *self, const char *what);

/* These set a syntax error and yield FALSE. The second says what was expected at the next token. */
#define mlattr_lexer_fail(self, at, ...) (mlattr_lexer_set_error (self, at, __VA_ARGS__), FALSE)
#define mlattr_lexer_expected(self, what) (mlattr_lexer_set_expected (self, what), FALSE)

/* These return the result of a call that was given `&self->error`. If the call failed, they put the
 * line and column of @at before its message. */
static inline gboolean
mlattr_lexer_check (MlattrLexer *self, const char *at, gboolean ok)
{
  if (!ok)
    mlattr_lexer_place_error (self, at);
  return ok;
}

static inline gpointer
mlattr_lexer_check_value (MlattrLexer *self, const char *at, gpointer value)
{
  mlattr_lexer_check (self, at, value != NULL);
  return value;
}

/* Moves the lexer's error to @error. Returns TRUE if there was none. */
gboolean mlattr_lexer_finish (MlattrLexer *self, GError **error);
