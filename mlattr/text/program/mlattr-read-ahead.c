/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-reader-private.h>

#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/ir/mlattr-table-private.h>

/* Custom syntax has no mark for the end of an operation, so the reader looks ahead for the start of
 * the next one. */

/* Names of operations */

static gboolean
try_dialect (MlattrReader *self, const char *dialect, gsize length, MlattrSpan word)
{
  g_string_append_len (g_string_truncate (self->scratch, 0), dialect, length);
  g_string_append_c (self->scratch, '.');
  g_string_append_len (self->scratch, word.start,
                       MIN (mlattr_span_length (word), MLATTR_MAX_NAME_LENGTH));
  return mlattr_is_known_operation (self->scratch->str, self->scratch->len);
}

/* Puts the full name of an operation that is written without its dialect in `scratch`. Returns
 * whether mlattr knows that operation. */
static gboolean
complete_name_in (MlattrReader *self, guint parent, MlattrSpan word)
{
  const char *around = parent != MLATTR_NO_INDEX ? mlattr_program_get_name (self->program, parent)
                                                 : "builtin.module";
  const char *dialect = mlattr_get_default_dialect (around, strlen (around)) ?: around;

  if (try_dialect (self, "builtin", strlen ("builtin"), word))
    return TRUE;

  /* A bare `return` means `func.return` even where the default dialect is the builtin one. */
  if (mlattr_span_is (word, "return") && g_str_has_prefix (dialect, "builtin"))
    dialect = "func";
  return try_dialect (self, dialect, strcspn (dialect, "."), word)
         || mlattr_span_is (word, "return") || mlattr_span_is (word, "yield");
}

static gboolean
complete_name (MlattrReader *self, MlattrSpan word)
{
  return complete_name_in (self, mlattr_reader_get_region (self)->statement.operation, word);
}

/* Only an operation with a `sym_name` defines a symbol. An unknown operation is taken to have one,
 * unless it has "call" in its name. */
static gboolean
may_define_symbol (const char *name)
{
  const GPtrArray *schemas = mlattr_table_get_schemas (name, strlen (name));

  if (schemas == NULL || schemas->len == 0)
    return strstr (name, "call") == NULL;

  for (guint i = 0; i < schemas->len; i++)
    {
      const MlattrSchema *schema = schemas->pdata[i];

      if (schema->is_opaque || mlattr_schema_get_field (schema, "sym_name") != NULL)
        return TRUE;
    }
  return FALSE;
}

static guint
intern_name (MlattrReader *self, const char *name, gsize length)
{
  guint id = mlattr_program_intern_name (self->program, name, length);

  if (id == self->syntaxes->len)
    {
      const char *text = g_array_index (self->program->names, MlattrNameData, id).text;
      MlattrNameSyntax syntax = {
        .rule = mlattr_find_result_rule (text),
        .may_define_symbol = may_define_symbol (text),
      };

      if (mlattr_find_custom_parser (text) != NULL)
        syntax.known_name = mlattr_program_file_intern (&self->file->file, text, strlen (text));
      g_array_append_val (self->syntaxes, syntax);
    }
  return id;
}

static guint
intern_quoted_name (MlattrReader *self, MlattrSpan quoted)
{
  MlattrLexer lexer = mlattr_outline_lex_at (self->file->outline, quoted.start);
  gsize length = 0;

  lexer.anchor_line = 0;

  g_autoptr (MlattrStringAttr) name = mlattr_lexer_read_string (&lexer);
  const guint8 *bytes = name != NULL ? mlattr_string_attr_get_data (name, &length) : NULL;
  if (name != NULL)
    mlattr_check_operation_name (name, &lexer.error);
  if (lexer.error != NULL)
    mlattr_reader_note_fault (self, quoted.start, "%s", lexer.error->message);
  mlattr_lexer_clear (&lexer);
  return intern_name (self, bytes != NULL ? (const char *) bytes : "", length);
}

guint
mlattr_reader_find_name (MlattrReader *self, MlattrSpan text)
{
  guint found = GPOINTER_TO_UINT (g_hash_table_lookup (self->names, &text));

  if (found != 0)
    return found - 1;

  if (*text.start != '"' && !mlattr_span_contains (text, '.'))
    {
      complete_name (self, text);
      return intern_name (self, self->scratch->str, self->scratch->len);
    }

  guint id = *text.start == '"' ? intern_quoted_name (self, text)
                                : intern_name (self, text.start, mlattr_span_length (text));
  g_hash_table_insert (self->names, g_memdup2 (&text, sizeof text), GUINT_TO_POINTER (id + 1));
  return id;
}

/* What comes next */

static gboolean
is_of_known_dialect (MlattrReader *self, MlattrSpan word)
{
  g_autofree char *name = g_strndup (word.start, mlattr_span_length (word));
  const char *current = mlattr_program_get_name (self->program, self->statement.operation);

  return strncmp (name, current, strcspn (name, ".") + 1) == 0
         || mlattr_table_classify_dialect_of (name) != MLATTR_DIALECT_UNKNOWN;
}

/* IREE's `=>` may follow the name of an operation. */
static gboolean
is_at_equals_sign (MlattrLexer ahead)
{
  return mlattr_lexer_peek (&ahead) == '=' && !mlattr_lexer_accept_token (&ahead, "=>");
}

gboolean
mlattr_reader_is_at_operation_name (MlattrReader *self,
                                    MlattrLexer ahead,
                                    MlattrExpectation expectation)
{
  if (mlattr_lexer_peek (&ahead) == '"')
    {
      ahead.p = mlattr_skip_string (ahead.p, ahead.end);
      return expectation != MLATTR_START_UNLIKELY && mlattr_lexer_peek (&ahead) == '(';
    }

  MlattrSpan word = mlattr_lexer_read_word (&ahead);
  if (word.start == word.end || is_at_equals_sign (ahead))
    return FALSE;
  if (expectation == MLATTR_START_UNLIKELY)
    return mlattr_span_contains (word, '.') && is_of_known_dialect (self, word);
  return expectation == MLATTR_START_REQUIRED || mlattr_span_contains (word, '.')
         || complete_name (self, word);
}

MlattrSpan
mlattr_reader_read_result_group (MlattrLexer *lexer, guint64 *count)
{
  MlattrSpan name = mlattr_lexer_read_name (lexer);
  guint base;

  *count = 1;
  if (mlattr_lexer_accept (lexer, ':'))
    {
      MlattrSpan digits = mlattr_lexer_read_digits (lexer, &base);

      if (digits.start == digits.end || !mlattr_span_to_unsigned (digits, base, count))
        *count = 0;
    }
  return name;
}

guint64
mlattr_reader_skip_results (MlattrLexer *lexer)
{
  guint64 total = 0, count;

  do
    {
      if (mlattr_lexer_peek (lexer) != '%')
        return 0;
      mlattr_reader_read_result_group (lexer, &count);
      if (count == 0 || count > G_MAXINT)
        return 0;
      total += count;
    }
  while (mlattr_lexer_accept (lexer, ','));
  return mlattr_lexer_accept (lexer, '=') ? total : 0;
}

static gboolean
is_at_label (MlattrReader *self, gboolean is_line_start)
{
  MlattrLexer ahead = self->lexer;

  mlattr_lexer_read_name (&ahead);
  if (mlattr_lexer_peek (&ahead) == '(')
    mlattr_reader_skip_brackets (self, &ahead);
  return mlattr_lexer_peek (&ahead) == ':' && (is_line_start || ahead.p[-1] != ' ');
}

gboolean
mlattr_reader_is_at_alias (MlattrReader *self)
{
  MlattrLexer ahead = self->lexer;

  return mlattr_span_length (mlattr_lexer_read_name (&ahead)) > 1
         && mlattr_lexer_peek (&ahead) == '=';
}

/* Returns the span that the lexer is in, or NULL. @spans must be in the order of the file. */
static const MlattrSpan *
find_span_here (MlattrReader *self, GArray *spans, guint *next)
{
  while (*next < spans->len && g_array_index (spans, MlattrSpan, *next).end <= self->lexer.p)
    ++*next;
  if (*next == spans->len || g_array_index (spans, MlattrSpan, *next).start > self->lexer.p)
    return NULL;
  return &g_array_index (spans, MlattrSpan, *next);
}

const MlattrSpan *
mlattr_reader_find_non_program_text (MlattrReader *self)
{
  const MlattrOutline *outline = self->file->outline;

  return find_span_here (self, outline->sections, &self->next_section)
             ?: find_span_here (self, outline->diagnostics, &self->next_diagnostic);
}

gboolean
mlattr_reader_is_at_statement (MlattrReader *self, char previous, gboolean is_after_keyword)
{
  const MlattrStatement *statement = &self->statement;
  MlattrLexer ahead = self->lexer;
  char c = *ahead.p;

  if (mlattr_reader_find_non_program_text (self) != NULL)
    return TRUE;
  if (statement->n_brackets > 0 || previous == ',' || previous == '=' || previous == '<'
      || previous == ':' || statement->after_arrow == self->token_end)
    return FALSE;
  if (c == '#' || c == '!')
    return mlattr_reader_is_at_top (self) && mlattr_reader_is_at_alias (self);
  if (c != '%' && c != '^' && c != '"' && !mlattr_is_word_start (c))
    return FALSE;

  gboolean is_line_start = memchr (self->token_end, '\n', ahead.p - self->token_end) != NULL;
  if (c == '^')
    return is_at_label (self, is_line_start);
  if (c == '%')
    return mlattr_reader_skip_results (&ahead) > 0
           && mlattr_reader_is_at_operation_name (
               self, ahead, is_line_start ? MLATTR_START_REQUIRED : MLATTR_START_POSSIBLE);
  if (is_line_start || statement->may_end)
    return mlattr_reader_is_at_operation_name (self, ahead, MLATTR_START_POSSIBLE);

  /* A word after a keyword is an option, as in `applies stablehlo.add`. */
  return !is_after_keyword
         && mlattr_reader_is_at_operation_name (self, ahead, MLATTR_START_UNLIKELY);
}

gboolean
mlattr_reader_is_at_region (MlattrReader *self, gboolean may_be_empty)
{
  MlattrLexer ahead = self->lexer;

  /* Before its operands, linalg has attributes or the short form of a body: `{ arith.addf }`. */
  if (self->value_tokens->len == self->statement.first_value_token
      && g_str_has_prefix (mlattr_program_get_name (self->program, self->statement.operation),
                           "linalg."))
    return FALSE;

  ahead.p++;

  char first = mlattr_lexer_peek (&ahead);
  if (first == '%')
    return mlattr_reader_skip_results (&ahead) > 0;
  if (first == '}')
    return may_be_empty
           && (mlattr_reader_get_text (self)->syntax == MLATTR_SYNTAX_OPAQUE
               || mlattr_reader_get_operation (self)->is_isolated);
  if (first == '^' || first == '"')
    return first == '^' || mlattr_reader_is_at_operation_name (self, ahead, MLATTR_START_REQUIRED);

  MlattrSpan word = mlattr_lexer_read_word (&ahead);
  char next = mlattr_lexer_peek (&ahead);
  if (word.start == word.end || next == '=' || next == ',')
    return FALSE;

  /* A keyword before a value starts a list, as in IREE's `{ ro %buffer[…] }`. */
  if (next == '%' && !mlattr_span_contains (word, '.')
      && !mlattr_reader_get_operation (self)->is_isolated)
    return complete_name_in (self, self->statement.operation, word);

  /* IREE's `stream.cmd.dispatch` has the access to each of its resources in braces. */
  if (mlattr_span_is (word, "ro") || mlattr_span_is (word, "rw") || mlattr_span_is (word, "wo"))
    return FALSE;
  if (next != '}')
    return TRUE;

  /* One word in braces is a region such as `{ return }` or a dictionary such as `{ some.flag }`.
   * MLIR breaks the line only in a region. */
  if (memchr (self->lexer.p, '\n', word.start - self->lexer.p) != NULL)
    return TRUE;
  if (mlattr_span_contains (word, '.'))
    return mlattr_is_known_operation (word.start, mlattr_span_length (word))
           || (mlattr_get_operation_traits (word.start, mlattr_span_length (word))
               & MLATTR_TRAIT_TERMINATOR);
  return mlattr_span_is (word, "return");
}

MlattrValueToken *
mlattr_reader_read_value_token (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  MlattrValueToken token = {
    .name = mlattr_lexer_read_name (lexer),
    .type = MLATTR_NO_INDEX,
    .location = MLATTR_NO_INDEX,
  };

  if (lexer->end - lexer->p > 1 && lexer->p[0] == '#' && g_ascii_isdigit (lexer->p[1]))
    {
      guint64 result_number;
      guint base;

      lexer->p++;

      MlattrSpan digits = mlattr_lexer_read_digits (lexer, &base);
      token.result_number = mlattr_span_to_unsigned (digits, base, &result_number)
                                ? MIN (result_number, G_MAXINT)
                                : G_MAXINT;
    }
  token.text = (MlattrSpan){ token.name.start, lexer->p };
  g_array_append_val (self->value_tokens, token);
  return mlattr_reader_get_value_token (self, self->value_tokens->len - 1);
}
