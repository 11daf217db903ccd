/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-tokens-private.h>

gboolean
mlattr_skip_literal (MlattrLexer *lexer)
{
  MlattrLexer ahead = *lexer;
  MlattrSpan word = mlattr_lexer_read_word (&ahead);

  if (!(mlattr_span_is (word, "dense") || mlattr_span_is (word, "dense_resource")
        || mlattr_span_is (word, "sparse"))
      || !mlattr_lexer_accept (&ahead, '<'))
    return FALSE;

  ahead.p = mlattr_find_literal_end (ahead.p, ahead.end, &(guint64){ 0 });
  if (!mlattr_lexer_accept (&ahead, '>'))
    return FALSE;

  lexer->p = ahead.p;
  return TRUE;
}

static gboolean
skip_location (MlattrLexer *lexer, const char *end, const char **failed_at)
{
  MlattrLexer ahead = *lexer;
  guint depth = 0;

  if (*ahead.p != 'l' || !mlattr_lexer_accept_token (&ahead, "loc")
      || mlattr_lexer_peek (&ahead) != '(')
    return FALSE;

  while (ahead.p < end && (ahead.p = mlattr_find_any (ahead.p, end, "()\"")) < end)
    {
      depth += (*ahead.p == '(') - (*ahead.p == ')');
      ahead.p = *ahead.p == '"' ? mlattr_skip_string (ahead.p, end) : ahead.p + 1;
      if (depth == 0)
        {
          lexer->p = ahead.p;
          return TRUE;
        }
    }
  *failed_at = end;
  return FALSE;
}

/* Returns the function that reads a value which starts with a word. */
static MlattrParseFunc
choose_by_word (MlattrLexer ahead)
{
  static const char *const attributes[] = { "affine_map",     "affine_set", "array", "dense",
                                            "dense_resource", "distinct",   "false", "sparse",
                                            "strided",        "true" };
  MlattrSpan word = mlattr_lexer_read_word (&ahead);

  for (gsize i = 0; i < G_N_ELEMENTS (attributes); i++)
    if (mlattr_span_is (word, attributes[i]))
      return mlattr_parse_attribute;

  /* mlattr_parse_type() caches the types that it reads, but only mlattr_parse_optional_type() fails
   * cheaply. */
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

/* Parses a type or an attribute, and leaves the parser where it was on failure. @failed_at is the
 * furthest point that a failed attempt reached. Brackets before it are not tried again, since each
 * of them could fail at the same point, which would take quadratic time. */
static gpointer
try_value (MlattrParser *parser, const char *end, const char **failed_at)
{
  MlattrLexer before = parser->lexer, ahead = before;
  MlattrParseFunc parse = choose_parser (&before);

  if (parse == NULL)
    return NULL;
  if (before.p < *failed_at
      && (*before.p == '{'
          || (mlattr_span_length (mlattr_lexer_read_word (&ahead)) > 0
              && mlattr_lexer_peek (&ahead) == '<')))
    return NULL;

  g_autoptr (GObject) value = parse (parser);
  if (value != NULL && parser->lexer.error == NULL && parser->lexer.p <= end)
    return g_steal_pointer (&value);

  *failed_at = MAX (*failed_at, MIN (parser->lexer.p, end));
  mlattr_lexer_clear (&parser->lexer);
  parser->lexer = before;
  return NULL;
}

static MlattrTokenKind
read_token (MlattrParser *parser, const char *end, const char **failed_at, gpointer *value)
{
  MlattrLexer *lexer = &parser->lexer;
  char c = *lexer->p;

  if (c == '%' || c == '^')
    {
      mlattr_lexer_read_name (lexer);
      if (lexer->p + 1 < end && *lexer->p == '#' && g_ascii_isdigit (lexer->p[1]))
        mlattr_lexer_read_name (lexer);
      return c == '%' ? MLATTR_TOKEN_NAME : MLATTR_TOKEN_LABEL;
    }
  if ((*value = try_value (parser, end, failed_at)) != NULL)
    return MLATTR_TOKEN_VALUE;
  if (mlattr_skip_literal (lexer))
    return MLATTR_TOKEN_LITERAL;

  if (c == '#' || c == '!')
    mlattr_lexer_read_name (lexer);
  else if (c == '"')
    lexer->p = mlattr_skip_string (lexer->p, lexer->end);
  else if (mlattr_is_word_char (c))
    while (lexer->p < lexer->end && mlattr_is_word_char (*lexer->p))
      lexer->p++;
  else if (!mlattr_lexer_accept_token (lexer, "->"))
    lexer->p++;
  return MLATTR_TOKEN_OTHER;
}

static gboolean
is_token (GArray *tokens, guint from_end, const char *text)
{
  return tokens->len > from_end
         && mlattr_span_is (g_array_index (tokens, MlattrToken, tokens->len - 1 - from_end).text,
                            text);
}

/* A single result type may be written with or without parentheses, so they are dropped. */
static void
drop_optional_parentheses (GArray *tokens)
{
  if (!is_token (tokens, 0, ")") || !is_token (tokens, 2, "(") || !is_token (tokens, 3, "->"))
    return;

  g_array_remove_index (tokens, tokens->len - 3);
  g_array_remove_index (tokens, tokens->len - 1);
}

/* An operation's attribute dictionary may stand in several places, with or without a keyword, so
 * the keyword is dropped. */
static void
append_attributes (GArray *tokens, MlattrToken token)
{
  if (is_token (tokens, 0, "=") && is_token (tokens, 1, "attrs"))
    g_array_set_size (tokens, tokens->len - 2);
  else if (is_token (tokens, 0, "attributes"))
    g_array_set_size (tokens, tokens->len - 1);
  token.kind = MLATTR_TOKEN_ATTRIBUTES;
  g_array_append_val (tokens, token);
}

static void
append_tokens (MlattrTextFile *file, guint chunk, MlattrSpan text, GArray *tokens)
{
  MlattrParser *parser = mlattr_text_file_start_parser (file, chunk, text.end);
  const char *failed_at = text.start;
  int depth = 0;

  /* The parser may look past a value, as far as the next token. */
  text.end = mlattr_lexer_mark (&parser->lexer);
  parser->lexer.p = text.start;
  while (mlattr_lexer_mark (&parser->lexer) < text.end)
    {
      MlattrToken token = { .text.start = parser->lexer.p };

      if (failed_at < text.end && skip_location (&parser->lexer, text.end, &failed_at))
        continue;

      token.kind = read_token (parser, text.end, &failed_at, &token.value);
      token.text.end = parser->lexer.p;

      char c = *token.text.start;
      depth += (c == '(' || c == '[') - (c == ')' || c == ']');
      if (c == '{' && token.value != NULL && depth == 0)
        append_attributes (tokens, token);
      else
        g_array_append_val (tokens, token);
      drop_optional_parentheses (tokens);
    }
}

static void
token_clear (gpointer token)
{
  g_clear_object (&((MlattrToken *) token)->value);
}

static GArray *
new_tokens (void)
{
  GArray *tokens = g_array_sized_new (FALSE, FALSE, sizeof (MlattrToken), 16);

  g_array_set_clear_func (tokens, token_clear);
  return tokens;
}

GArray *
mlattr_list_tokens (const MlattrProgram *program, MlattrTextFile *file, guint operation)
{
  const MlattrOperationText *text = mlattr_text_file_get_operation (file, operation);
  GArray *tokens = new_tokens ();
  const char *start = text->name.end;

  MLATTR_FOR_EACH_REGION (region, program, operation)
    {
      MlattrSpan inside =
          mlattr_text_file_get_region (mlattr_program_get_text_file (program), region)->inside;

      if (inside.start == NULL)
        continue;

      /* The parser would take the opening brace for that of a dictionary. */
      append_tokens (file, text->chunk, (MlattrSpan){ start, inside.start - 1 }, tokens);
      start = inside.end;
    }
  append_tokens (file, text->chunk, (MlattrSpan){ start, text->end }, tokens);
  return tokens;
}

gboolean
mlattr_is_whole_alias (MlattrTextFile *file, const MlattrAliasText *alias)
{
  g_autoptr (GArray) tokens = new_tokens ();

  /* The first token is the `=`. A location yields no token. */
  append_tokens (file, alias->chunk, (MlattrSpan){ alias->name.end, alias->extent.end }, tokens);
  return tokens->len == 1
         || (tokens->len == 2 && g_array_index (tokens, MlattrToken, 1).value != NULL);
}
