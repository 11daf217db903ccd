/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-error-private.h>
#include <mlattr/values/attributes/mlattr-string-attrs.h>

#include <string.h>

/* A piece of the text. It is not NUL-terminated. */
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

/* The value of a run of digits. FALSE if it overflows. */
gboolean mlattr_span_to_unsigned (MlattrSpan digits, guint base, guint64 *value);

/* For hash tables whose keys point to spans. */
guint mlattr_span_hash (gconstpointer span);
gboolean mlattr_span_equal (gconstpointer a, gconstpointer b);

/* Returns the index of the first item that starts at or after @at, or the length of @items. Each
 * item must begin with a MlattrSpan, and they must be in the order of the text. */
guint mlattr_spans_find_start (GArray *items, const char *at);

/* Reads tokens on demand, since what a token is depends on the place: `0xf32` is a number in one
 * and a shape in another. Functions that can fail return FALSE or NULL and leave the cause, with
 * its line and column, in `error`. */
typedef struct
{
  const char *p;
  const char *end;

  /* A place at or before `p` whose line is known, so that errors need not count from the top. */
  const char *start;
  const char *anchor;
  guint64 anchor_line; /* 0 to leave places out of errors */

  const char *line_start; /* of the anchor's line */

  GError *error;
} MlattrLexer;

void mlattr_lexer_init (MlattrLexer *self, const char *text, gsize length);
void mlattr_lexer_clear (MlattrLexer *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrLexer, mlattr_lexer_clear)

/* The first of the characters in @set, or @end. Fast over long stretches without any. */
const char *mlattr_find_any (const char *p, const char *end, const char *set);

/* The quote that closes the string opened at @quote, or else the line break or @end that cuts it. */
const char *mlattr_find_string_end (const char *quote, const char *end);

/* What follows that, but no further than @end. */
static inline const char *
mlattr_skip_string (const char *quote, const char *end)
{
  const char *last = mlattr_find_string_end (quote, end);

  return last < end ? last + 1 : end;
}

/* The `>` that closes the body of a `dense<` or `sparse<` literal, or else where it is seen to be
 * unclosed. Adds the line breaks that it passes to @line. */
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

/* Moves past white space and comments to the next character, and returns it; NUL at the end. */
static inline char
mlattr_lexer_peek (MlattrLexer *self)
{
  if (self->p < self->end && *self->p == ' ')
    self->p++;
  if (self->p < self->end && ((guchar) *self->p <= ' ' || *self->p == '/'))
    mlattr_lexer_skip_space (self);
  return self->p < self->end ? *self->p : '\0';
}

/* Where the next token starts. */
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

/* Drives a loop over a list whose opening bracket is read: TRUE if an item follows, after a comma
 * unless it is the first. FALSE at @closing, which it reads, and on error. */
gboolean mlattr_lexer_next_item (MlattrLexer *self, char closing, gboolean is_first);

/* These give an empty span if the next token is something else. A name includes its sigil, as in
 * `%0`, `^bb1`, `#map` or `!t`. */
MlattrSpan mlattr_lexer_read_word (MlattrLexer *self);
MlattrSpan mlattr_lexer_read_name (MlattrLexer *self);

/* Decimal or hex digits; empty if there are none. */
MlattrSpan mlattr_lexer_read_digits (MlattrLexer *self, guint *base);
gboolean
mlattr_lexer_read_unsigned (MlattrLexer *self, guint64 most, const char *what, guint64 *value);

/* The text between the quotes, with its escapes. */
gboolean mlattr_lexer_read_raw_string (MlattrLexer *self, MlattrSpan *raw);
MlattrStringAttr *mlattr_lexer_read_string (MlattrLexer *self);

/* A word or a string, as dictionaries and symbols have. */
MlattrStringAttr *mlattr_lexer_read_key (MlattrLexer *self);

/* The same, but leniently: a run of any symbol characters, which may be empty. */
MlattrStringAttr *mlattr_lexer_read_symbol (MlattrLexer *self);

/* Makes @at, which is on @line and not before the anchor, the new anchor. */
void mlattr_lexer_move_anchor (MlattrLexer *self, const char *at, guint64 line);

/* Puts the line and column of @at before the message of `error`. */
void mlattr_lexer_place_error (MlattrLexer *self, const char *at);
void mlattr_lexer_set_error (MlattrLexer *self, const char *at, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
void mlattr_lexer_set_expected (MlattrLexer *self, const char *what);

/* A syntax error, and one that says what was expected at the next token. Both yield FALSE. */
#define mlattr_lexer_fail(self, at, ...) (mlattr_lexer_set_error (self, at, __VA_ARGS__), FALSE)
#define mlattr_lexer_expected(self, what) (mlattr_lexer_set_expected (self, what), FALSE)

/* These pass on the result of a call that was given `&self->error`, and place its error at @at. */
static inline gboolean
mlattr_lexer_check (MlattrLexer *self, const char *at, gboolean ok)
{
  if (!ok)
    mlattr_lexer_place_error (self, at);
  return ok;
}

static inline gpointer
mlattr_lexer_made (MlattrLexer *self, const char *at, gpointer value)
{
  mlattr_lexer_check (self, at, value != NULL);
  return value;
}

/* Hands over `error`, if there is one. */
gboolean mlattr_lexer_finish (MlattrLexer *self, GError **error);
