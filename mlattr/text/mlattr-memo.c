/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-memo-private.h>

#define N_SLOTS 1024
#define MAX_LENGTH 512

typedef struct
{
  MlattrSpan text;
  const MlattrChunk *chunk; /* which gives aliases their meaning */
  gpointer value;
} Slot;

/* A newcomer takes the slot of its hash, so texts that never repeat take no more memory. */
struct _MlattrMemo
{
  Slot slots[N_SLOTS];
};

MlattrMemo *
mlattr_memo_new (void)
{
  return g_new0 (MlattrMemo, 1);
}

void
mlattr_memo_free (MlattrMemo *self)
{
  for (gsize i = 0; i < N_SLOTS; i++)
    g_clear_object (&self->slots[i].value);
  g_free (self);
}

/* @end is a guess, or NULL. A value is kept only if it does end there. */
static gpointer
recall (MlattrParser *parser, const char *end, MlattrParseFunc parse)
{
  MlattrSpan text = { parser->lexer.p, end };

  if (parser->memo == NULL || end == NULL
      || mlattr_parser_find_replacement (parser, text.start, end) != NULL)
    return parse (parser);

  Slot *slot = &parser->memo->slots[mlattr_span_hash (&text) % N_SLOTS];
  if (slot->value != NULL && slot->chunk == parser->chunk && mlattr_span_equal (&slot->text, &text))
    {
      parser->lexer.p = end;
      return g_object_ref (slot->value);
    }

  gpointer value = parse (parser);
  if (value != NULL && parser->lexer.p == end)
    {
      g_clear_object (&slot->value);
      *slot = (Slot){ .text = text, .chunk = parser->chunk, .value = g_object_ref (value) };
    }
  return value;
}

/* If @opening is next, the place after the first @closing that follows it, unless that is far. */
static const char *
guess_end (MlattrLexer *lexer, char opening, char closing)
{
  if (mlattr_lexer_peek (lexer) != opening)
    return NULL;

  const char *found = memchr (lexer->p + 1, closing, MIN (lexer->end - lexer->p - 1, MAX_LENGTH));
  return found != NULL ? found + 1 : NULL;
}

static gpointer
parse_string (MlattrParser *parser)
{
  return mlattr_lexer_read_string (&parser->lexer);
}

gpointer
mlattr_recall_string (MlattrParser *parser)
{
  return recall (parser, guess_end (&parser->lexer, '"', '"'), parse_string);
}

static gpointer
parse_key (MlattrParser *parser)
{
  return mlattr_lexer_read_key (&parser->lexer);
}

gpointer
mlattr_recall_key (MlattrParser *parser)
{
  MlattrSpan word = mlattr_lexer_read_word (&parser->lexer);

  parser->lexer.p = word.start;
  return recall (parser, word.start < word.end ? word.end : NULL, parse_key);
}

gpointer
mlattr_recall_dictionary (MlattrParser *parser)
{
  return recall (parser, guess_end (&parser->lexer, '{', '}'), mlattr_parse_dictionary);
}

/* It runs to the location or to the end of the line. Nothing after such white space could have
 * continued it. */
gpointer
mlattr_recall_function_type (MlattrParser *parser)
{
  const char *after_line = guess_end (&parser->lexer, '(', '\n'), *start = parser->lexer.p;

  if (after_line == NULL)
    return mlattr_parse_type (parser);

  const char *end = after_line - (after_line[-2] == '\r' ? 2 : 1);
  const char *location =
      end[-1] == ')' ? memmem (start, end - start, " loc(", strlen (" loc(")) : NULL;
  return recall (parser, location != NULL ? location : end, mlattr_parse_type);
}
