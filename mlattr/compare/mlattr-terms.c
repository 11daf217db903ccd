/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-terms-private.h>

void
mlattr_term_clear (MlattrTerm *self)
{
  g_clear_object (&self->value);
}

void
mlattr_skip_parentheses (MlattrLexer *lexer)
{
  guint depth = 0;

  while ((lexer->p = mlattr_find_any (lexer->p, lexer->end, "()\"")) < lexer->end)
    {
      char c = *lexer->p;

      if (c == '"')
        lexer->p = mlattr_find_string_end (lexer->p, lexer->end);
      lexer->p = MIN (lexer->p + 1, lexer->end);
      depth += (c == '(') - (c == ')');
      if (depth == 0)
        return;
    }
}

static gboolean
skip_location (MlattrLexer *lexer)
{
  MlattrLexer ahead = *lexer;

  if (!mlattr_span_is (mlattr_lexer_read_word (&ahead), "loc") || mlattr_lexer_peek (&ahead) != '(')
    return FALSE;

  mlattr_skip_parentheses (&ahead);
  lexer->p = ahead.p;
  return TRUE;
}

/* On failure the parser stays where it was. */
static gpointer
try_parse (MlattrParser *parser, MlattrParseFunc parse, const char *end)
{
  MlattrLexer before = parser->lexer;
  g_autoptr (GObject) value = parse (parser);

  if (value != NULL && parser->lexer.error == NULL && parser->lexer.p <= end)
    return g_steal_pointer (&value);

  mlattr_lexer_clear (&parser->lexer);
  parser->lexer = before;
  return NULL;
}

/* One that does not parse is read as terms, so that a change in it still shows. */
static gboolean
skip_alias_definition (MlattrParser *parser, const char *end)
{
  MlattrLexer before = parser->lexer;
  MlattrSpan name = mlattr_lexer_read_name (&parser->lexer);

  if (mlattr_lexer_accept (&parser->lexer, '=')
      && g_hash_table_lookup (parser->chunk->aliases, &name) == parser->lexer.p)
    {
      if (skip_location (&parser->lexer))
        return TRUE;

      g_autoptr (GObject) value =
          try_parse (parser, *name.start == '!' ? mlattr_parse_type : mlattr_parse_attribute, end);
      if (value != NULL)
        return TRUE;
    }

  parser->lexer = before;
  return FALSE;
}

/* How to read a value that starts with a word, or NULL if it is a keyword of the operation. */
static MlattrParseFunc
choose_by_word (MlattrLexer ahead)
{
  static const char *const attributes[] = { "affine_map", "affine_set", "array",   "dense_resource",
                                            "false",      "true",       "strided", "distinct" };
  MlattrSpan word = mlattr_lexer_read_word (&ahead);

  for (gsize i = 0; i < G_N_ELEMENTS (attributes); i++)
    if (mlattr_span_is (word, attributes[i]))
      return mlattr_parse_attribute;

  /* Only the first remembers types, and only the second fails cheaply. */
  return mlattr_lexer_peek (&ahead) == '<' ? mlattr_parse_type : mlattr_parse_optional_type;
}

static MlattrParseFunc
choose_parser (const MlattrLexer *lexer)
{
  char c = *lexer->p;

  if (mlattr_is_word_start (c))
    return choose_by_word (*lexer);
  if (c == '!')
    return mlattr_parse_type;
  if (c == '-' && lexer->p + 1 < lexer->end && g_ascii_isdigit (lexer->p[1]))
    return mlattr_parse_attribute;
  if (g_ascii_isdigit (c) || c == '#' || c == '"' || c == '@' || c == '{')
    return mlattr_parse_attribute;
  return NULL;
}

static void
skip_token (MlattrLexer *lexer)
{
  if (*lexer->p == '"')
    lexer->p = mlattr_skip_string (lexer->p, lexer->end);
  else if (mlattr_is_word_char (*lexer->p))
    while (lexer->p < lexer->end && mlattr_is_word_char (*lexer->p))
      lexer->p++;
  else if (!mlattr_lexer_accept_token (lexer, "->"))
    lexer->p++;
}

static MlattrTerm
read_name (MlattrLexer *lexer)
{
  MlattrTerm term = { .kind = *lexer->p == '%' ? MLATTR_TERM_NAME : MLATTR_TERM_LABEL };
  guint64 member = 0;
  guint base;

  term.text = mlattr_lexer_read_name (lexer);
  if (lexer->p + 1 < lexer->end && *lexer->p == '#' && g_ascii_isdigit (lexer->p[1]))
    {
      lexer->p++;

      MlattrSpan digits = mlattr_lexer_read_digits (lexer, &base);
      term.member = mlattr_span_to_unsigned (digits, base, &member) ? member : G_MAXUINT;
    }
  return term;
}

MlattrTerm
mlattr_read_term (MlattrParser *parser, const char *end)
{
  MlattrLexer *lexer = &parser->lexer;
  const char *start = lexer->p;

  if (*start == '%' || *start == '^')
    return read_name (lexer);
  if (*start == 'l' && skip_location (lexer))
    return (MlattrTerm){ .kind = MLATTR_TERM_NOTHING };
  if ((*start == '#' || *start == '!') && skip_alias_definition (parser, end))
    return (MlattrTerm){ .kind = MLATTR_TERM_NOTHING };

  MlattrParseFunc parse = choose_parser (lexer);
  gpointer value = parse != NULL ? try_parse (parser, parse, end) : NULL;
  if (value != NULL)
    return (MlattrTerm){ .kind = MLATTR_TERM_VALUE, .text = { start, lexer->p }, .value = value };

  skip_token (lexer);
  return (MlattrTerm){ .kind = MLATTR_TERM_TOKEN, .text = { start, lexer->p } };
}

guint64
mlattr_term_digest (const MlattrTerm *self, MlattrDigests *digests)
{
  if (self->kind == MLATTR_TERM_VALUE)
    return mlattr_digest_value (digests, self->value);
  if (self->kind == MLATTR_TERM_TOKEN)
    return mlattr_digest_add_data (0, self->text.start, mlattr_span_length (self->text));
  return self->kind;
}

char *
mlattr_term_describe (const MlattrTerm *self)
{
  if (self->kind == MLATTR_TERM_VALUE)
    return mlattr_describe (self->value);
  return mlattr_quote (self->text.start, mlattr_span_length (self->text));
}
