/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-scanner-private.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/ir/mlattr-traits-private.h>
#include <mlattr/text/mlattr-diagnostics-private.h>
#include <mlattr/values/mlattr-immutable-private.h>
#include <mlattr/values/mlattr-opaque-private.h>

/* This limit keeps a type that does not close from being searched to the end of the file, again and
 * again. */
#define MAX_LEADING_TYPE 4096

/* This is what the current operation or alias says about the literals in it. */
typedef struct
{
  const char *variable;
  const char *symbol;
  const char *global_type;
  gboolean is_global;
  guint depth;
  guint first_literal;
} Statement;

/* This is an open `{`. If it opens a dictionary, its `sym_name` names the literals directly in
 * it. */
typedef struct
{
  const char *symbol;
  guint first_member; /* in `members` */
  guint outer_brackets;
} Brace;

typedef struct
{
  MlattrLexer lexer;
  MlattrOutline *outline;
  MlattrChunk *chunk;
  guint64 line;
  char previous;        /* the last character of the last token */
  const char *body_end; /* after the last `<…>` of a dialect's type or attribute */
  gboolean is_in_diagnostic;
  guint n_markers;
  gboolean has_placeholder_alias;
  guint n_unnumbered; /* the parameters and placeholders */
  guint n_brackets;   /* the open `(` and `[` inside the innermost brace */
  Statement statement;
  GArray *braces;
  GArray *members; /* the indices of the literals in the open braces */
} Scanner;

static void
blob_free (gpointer blob)
{
  g_object_unref (((MlattrBlob *) blob)->key);
  g_free (blob);
}

static void
chunk_free (gpointer data)
{
  MlattrChunk *chunk = data;

  g_hash_table_unref (chunk->aliases);
  g_hash_table_unref (chunk->blobs_by_key);
  g_ptr_array_unref (chunk->blobs);
  g_free (chunk);
}

void
mlattr_outline_clear (MlattrOutline *self)
{
  g_clear_pointer (&self->chunks, g_ptr_array_unref);
  g_clear_pointer (&self->literals, g_array_unref);
  g_clear_pointer (&self->sections, g_array_unref);
  g_clear_pointer (&self->diagnostics, g_array_unref);
  g_clear_pointer (&self->blobs_by_key, g_hash_table_unref);
}

MlattrLexer
mlattr_outline_lex_at (const MlattrOutline *self, const char *at)
{
  const MlattrChunk *first = self->chunks->pdata[0];
  const MlattrChunk *last = self->chunks->pdata[self->chunks->len - 1];

  return (MlattrLexer){
    .p = at,
    .end = last->text.end,
    .start = first->text.start,
    .anchor = first->text.start,
    .anchor_line = 1,
    .line_start = first->text.start,
  };
}

static MlattrLiteral *
get_literal (Scanner *self, guint index)
{
  return &g_array_index (self->outline->literals, MlattrLiteral, index);
}

static void
begin_statement (Scanner *self, const char *variable)
{
  self->statement = (Statement){ .variable = variable,
                                 .depth = self->braces->len,
                                 .first_literal = self->outline->literals->len };
}

static void
begin_chunk (Scanner *self)
{
  if (self->chunk != NULL)
    self->chunk->text.end = self->lexer.p;

  self->chunk = g_new0 (MlattrChunk, 1);
  self->chunk->text = (MlattrSpan){ self->lexer.p, self->lexer.end };
  self->chunk->aliases = g_hash_table_new_full (mlattr_span_hash, mlattr_span_equal, g_free, NULL);
  self->chunk->blobs = g_ptr_array_new_with_free_func (blob_free);
  self->chunk->blobs_by_key = g_hash_table_new (mlattr_hash, mlattr_equal);
  self->chunk->file_blobs = self->outline->blobs_by_key;
  g_ptr_array_add (self->outline->chunks, self->chunk);

  g_array_set_size (self->members, 0);
  begin_statement (self, NULL);
}

/* If the next token is @c, returns the position after it, and otherwise NULL. The lexer does not
 * move, so that the main loop sees every line break and comment. */
static const char *
look_past (Scanner *self, char c)
{
  MlattrLexer ahead = self->lexer;

  return mlattr_lexer_accept (&ahead, c) ? ahead.p : NULL;
}

static gboolean
is_outside_brackets (Scanner *self)
{
  return self->braces->len == 0 && self->n_brackets == 0 && self->lexer.p >= self->body_end;
}

gboolean
mlattr_is_chunk_marker (MlattrSpan comment)
{
  gsize length = strlen (MLATTR_CHUNK_MARKER);

  if (!mlattr_span_has_prefix (comment, MLATTR_CHUNK_MARKER))
    return FALSE;

  /* A longer row of dashes is only decoration. */
  return mlattr_span_length (comment) == length || comment.start[length] != '-';
}

static void
scan_comment (Scanner *self)
{
  MlattrSpan comment = { self->lexer.p, mlattr_find_any (self->lexer.p, self->lexer.end, "\n\r") };

  if (mlattr_is_chunk_marker (comment))
    {
      self->n_markers++;
      if (is_outside_brackets (self))
        begin_chunk (self);
    }
  self->lexer.p = comment.end;
}

const char *
mlattr_skip_leading_type (const char *body, const char *end)
{
  MlattrLexer lexer = { .p = body, .end = end };
  gboolean is_named = mlattr_lexer_peek (&lexer) == '!';
  MlattrSpan name = is_named ? mlattr_lexer_read_name (&lexer) : mlattr_lexer_read_word (&lexer);

  if (!is_named && !mlattr_span_is (name, "tensor") && !mlattr_span_is (name, "vector")
      && !mlattr_span_is (name, "memref"))
    return NULL;

  if (mlattr_lexer_peek (&lexer) == '<')
    lexer.p += mlattr_measure_opaque_body (lexer.p, MIN (end, lexer.p + MAX_LEADING_TYPE));
  return mlattr_lexer_accept (&lexer, ':') ? lexer.p : NULL;
}

static void
count_lines (Scanner *self, const char *start, const char *end)
{
  for (const char *p = start; p < end; p++)
    self->line += *p == '\n';
}

/* Scans a `dense<type : […]>`. Its elements may have types too, so its end is found by matching
 * brackets. */
static gboolean
scan_typed_elements (Scanner *self, MlattrLiteral *literal, const char *end)
{
  if (literal->kind != MLATTR_LITERAL_DENSE || self->outline->has_broken_body)
    return FALSE;

  if (mlattr_skip_leading_type (literal->body, end) == NULL)
    return FALSE;

  gsize length = mlattr_measure_opaque_body (literal->body - 1, end);
  self->outline->has_broken_body = length == 0;
  if (length == 0)
    return FALSE;

  self->lexer.p = literal->body - 1 + length;
  count_lines (self, literal->text.start, self->lexer.p);
  literal->type = literal->body;
  literal->is_closed = literal->has_leading_type = TRUE;
  return TRUE;
}

static void
scan_plain_elements (Scanner *self, MlattrLiteral *literal, const char *end)
{
  MlattrLexer *lexer = &self->lexer;

  lexer->p = mlattr_find_literal_end (literal->body, end, &self->line);
  literal->is_closed = lexer->p < end && *lexer->p == '>';
  if (literal->is_closed)
    {
      count_lines (self, literal->text.start, literal->body);
      lexer->p++;
      literal->type = look_past (self, ':');
    }
  else if (lexer->p < end && *lexer->p == '<')
    {
      /* That bracket may belong to the next literal. */
      while (lexer->p > literal->body && mlattr_is_word_char (lexer->p[-1]))
        lexer->p--;
    }
}

static MlattrLiteral
start_literal (Scanner *self, MlattrSpan keyword, const char *body, MlattrLiteralKind kind)
{
  mlattr_lexer_move_anchor (&self->lexer, keyword.start, self->line);
  return (MlattrLiteral){
    .text = keyword,
    .body = body,
    .symbol = self->statement.depth == self->braces->len ? self->statement.symbol : NULL,
    .variable = self->statement.variable,
    .line_start = self->lexer.line_start,
    .line = self->line,
    .chunk = self->outline->chunks->len - 1,
    .ordinal = self->outline->literals->len - self->n_unnumbered,
    .n_markers = self->n_markers,
    .kind = kind,
  };
}

static void
add_literal (Scanner *self, const MlattrLiteral *literal)
{
  g_array_append_val (self->members, self->outline->literals->len);
  g_array_append_vals (self->outline->literals, literal, 1);
}

static void
scan_literal (Scanner *self, MlattrSpan keyword, MlattrLiteralKind kind)
{
  const Statement *statement = &self->statement;
  const char *body = look_past (self, '<');

  if (body == NULL)
    return;

  MlattrLiteral literal = start_literal (self, keyword, body, kind);
  literal.is_in_dialect = body < self->body_end;

  const char *end = literal.is_in_dialect ? self->body_end - 1 : self->lexer.end;
  if (!scan_typed_elements (self, &literal, end))
    scan_plain_elements (self, &literal, end);
  literal.text.end = self->lexer.p;
  if (statement->depth == self->braces->len && literal.type == NULL
      && statement->global_type != NULL)
    {
      literal.is_in_global = TRUE;
      literal.type = statement->global_type;
    }
  add_literal (self, &literal);
}

static gboolean
has_inner_brackets (const char *p, const char *end)
{
  while ((p = mlattr_find_any (p, end, "<\"")) < end && *p == '"')
    p = mlattr_skip_string (p, end);
  return p < end;
}

static gboolean
may_start_tensor_type (Scanner *self, MlattrLexer ahead)
{
  if (mlattr_lexer_peek (&ahead) != '!')
    return mlattr_lexer_accept_token (&ahead, "tensor");

  MlattrSpan alias = mlattr_lexer_read_name (&ahead);
  ahead.p = g_hash_table_lookup (self->chunk->aliases, &alias);
  return ahead.p != NULL && mlattr_lexer_accept_token (&ahead, "tensor");
}

/* Gives what follows the `<` of `#flow.parameter.named<` or of `#flow<parameter.named<`, or NULL if
 * @name starts another attribute. */
static const char *
find_parameter_body (Scanner *self, MlattrSpan name)
{
  MlattrLexer ahead = { .p = name.end + 1, .end = self->body_end };

  if (mlattr_span_is (name, "#flow.parameter.named")
      || mlattr_span_is (name, "#stream.parameter.named"))
    return ahead.p;
  if ((mlattr_span_is (name, "#flow") || mlattr_span_is (name, "#stream"))
      && mlattr_lexer_accept_token (&ahead, "parameter.named") && mlattr_lexer_accept (&ahead, '<'))
    return ahead.p;
  return NULL;
}

/* Adds a literal if @name starts a parameter. One with more brackets in its body is left out, since
 * the main loop may find another literal there and literals must not overlap. */
static void
scan_parameter (Scanner *self, MlattrSpan name)
{
  const char *body = find_parameter_body (self, name);
  MlattrLexer ahead = self->lexer;

  ahead.p = self->body_end;
  if (body == NULL || has_inner_brackets (body, self->body_end)
      || !mlattr_lexer_accept (&ahead, ':') || !may_start_tensor_type (self, ahead))
    return;

  MlattrLiteral literal = start_literal (self, (MlattrSpan){ name.start, self->body_end }, body,
                                         MLATTR_LITERAL_PARAMETER);
  literal.type = ahead.p;
  literal.is_closed = TRUE;
  add_literal (self, &literal);
  self->n_unnumbered++;
}

/* Moves @ahead past a placeholder, if one starts there. One that may have a literal in it is not
 * accepted, since literals must not overlap. */
static gboolean
accept_placeholder (MlattrLexer *ahead)
{
  if (mlattr_lexer_peek (ahead) != '#')
    return FALSE;

  MlattrSpan name = mlattr_lexer_read_name (ahead);
  if (!mlattr_span_is (name, "#util.byte_pattern") && !mlattr_span_is (name, "#ml_program.extern"))
    return FALSE;
  if (ahead->p == ahead->end || *ahead->p != '<')
    return TRUE;

  gsize length =
      mlattr_measure_opaque_body (name.end, MIN (ahead->end, name.end + MAX_LEADING_TYPE));
  if (length == 0 || memmem (name.end, length, "dense", 5) != NULL
      || memmem (name.end, length, "sparse", 6) != NULL)
    return FALSE;
  ahead->p += length;
  return TRUE;
}

/* MLIR's printer gives all globals of one type one alias for their placeholder. So each use of such
 * an alias counts as a literal, and its definition does not. */
static void
scan_placeholder (Scanner *self, MlattrSpan name)
{
  MlattrLexer ahead = { .p = name.start, .end = self->lexer.end };
  const char *aliased =
      self->has_placeholder_alias ? g_hash_table_lookup (self->chunk->aliases, &name) : NULL;

  ahead.p = aliased ?: name.start;
  if (!accept_placeholder (&ahead))
    return;
  if (self->previous == '=' && self->statement.variable != NULL && *self->statement.variable == '#'
      && is_outside_brackets (self))
    {
      self->has_placeholder_alias = TRUE;
      return;
    }

  /* A placeholder without a type has that of its global:
   * `@w(#ml_program.extern) : tensor<4xf32>`. */
  MlattrSpan text = { name.start, aliased != NULL ? name.end : ahead.p };
  gboolean has_type = mlattr_lexer_accept (&ahead, ':');
  if (!has_type)
    ahead.p = text.end;
  if ((!has_type && !(mlattr_lexer_accept (&ahead, ')') && mlattr_lexer_accept (&ahead, ':')))
      || !may_start_tensor_type (self, ahead))
    return;

  MlattrLiteral literal = start_literal (self, text, text.end, MLATTR_LITERAL_PLACEHOLDER);
  literal.type = ahead.p;
  literal.is_closed = TRUE;
  literal.has_leading_type = aliased != NULL || !has_type;
  add_literal (self, &literal);
  self->n_unnumbered++;
}

/* A name in a place where no value or key can stand starts an operation. */
static gboolean
may_begin_operation (Scanner *self)
{
  return strchr ("=,(<[:", self->previous) == NULL && look_past (self, '=') == NULL;
}

static void
scan_word (Scanner *self)
{
  MlattrSpan word = mlattr_lexer_read_word (&self->lexer);
  Statement *statement = &self->statement;

  if (mlattr_span_is (word, "dense"))
    scan_literal (self, word, MLATTR_LITERAL_DENSE);
  else if (mlattr_span_is (word, "sparse"))
    scan_literal (self, word, MLATTR_LITERAL_SPARSE);
  else if (mlattr_span_is (word, "dense_resource"))
    scan_literal (self, word, MLATTR_LITERAL_RESOURCE);
  else if (word.start < self->body_end)
    return;
  else if (mlattr_span_is (word, "sym_name") && self->braces->len > 0)
    g_array_index (self->braces, Brace, self->braces->len - 1).symbol = look_past (self, '=');
  else if (mlattr_span_is (word, "loc") && statement->depth == self->braces->len)
    while (statement->first_literal < self->outline->literals->len)
      get_literal (self, statement->first_literal++)->location = word.end;
  else if ((mlattr_span_contains (word, '.') || mlattr_span_is (word, "module"))
           && may_begin_operation (self))
    {
      begin_statement (self, NULL);
      statement->is_global = (mlattr_get_operation_traits (word.start, mlattr_span_length (word))
                              & MLATTR_TRAIT_TYPE_BEFORE_VALUE)
                             != 0;
    }
}

static void
scan_string (Scanner *self)
{
  MlattrLexer *lexer = &self->lexer;

  lexer->p = mlattr_find_string_end (lexer->p, lexer->end);
  if (lexer->p == lexer->end || *lexer->p != '"')
    return;

  lexer->p++;
  if (lexer->p < lexer->end && *lexer->p == '(' && may_begin_operation (self))
    begin_statement (self, NULL);
}

static gboolean
has_closing_angle (Scanner *self, const char *from)
{
  return memchr (from, '>', self->lexer.end - from) != NULL;
}

static void
report_truncation (Scanner *self, const char *expected)
{
  mlattr_lexer_set_error (&self->lexer, self->lexer.end, "the file is cut short: expected %s",
                          expected);
}

static void
scan_name (Scanner *self)
{
  MlattrSpan name = mlattr_lexer_read_name (&self->lexer);
  const char *definition = look_past (self, '=');

  /* Searching again after a body that does not close could take quadratic time. */
  if ((*name.start == '#' || *name.start == '!') && name.end < self->lexer.end && *name.end == '<'
      && !self->outline->has_broken_body)
    {
      self->body_end = name.end + mlattr_measure_opaque_body (name.end, self->lexer.end);
      self->outline->has_broken_body = self->body_end == name.end;
      if (!self->outline->has_broken_body)
        scan_parameter (self, name);
      else if (!self->is_in_diagnostic && !has_closing_angle (self, name.end))
        report_truncation (self, "'>'");
    }

  if (definition == NULL && *name.start == '#')
    scan_placeholder (self, name);
  if (definition == NULL)
    return;

  /* In `memref.global @w : !t = …` the name is a use. */
  if (*name.start == '%')
    begin_statement (self, name.start);
  else if (*name.start != '^' && self->braces->len == 0 && self->previous != ':')
    {
      begin_statement (self, name.start);
      if (!self->is_in_diagnostic)
        g_hash_table_insert (self->chunk->aliases, g_memdup2 (&name, sizeof name),
                             (gpointer) definition);
    }
}

static void
scan_symbol (Scanner *self)
{
  Statement *statement = &self->statement;
  MlattrLexer *lexer = &self->lexer;

  lexer->p++;
  if (statement->symbol == NULL && statement->variable == NULL
      && statement->depth == self->braces->len)
    statement->symbol = lexer->p;

  if (lexer->p < lexer->end && *lexer->p == '"')
    {
      self->previous = '=';
      scan_string (self);
    }
  else
    while (lexer->p < lexer->end && mlattr_is_symbol_char (*lexer->p))
      lexer->p++;
}

static void
open_brace (Scanner *self)
{
  Brace brace = { .first_member = self->members->len, .outer_brackets = self->n_brackets };

  g_array_append_val (self->braces, brace);
  self->n_brackets = 0;
}

static void
close_brace (Scanner *self)
{
  if (self->braces->len == 0)
    return;

  Brace brace = g_array_index (self->braces, Brace, self->braces->len - 1);

  for (guint i = brace.first_member; brace.symbol != NULL && i < self->members->len; i++)
    get_literal (self, g_array_index (self->members, guint, i))->symbol = brace.symbol;
  g_array_set_size (self->members, brace.first_member);
  self->n_brackets = brace.outer_brackets;
  g_array_set_size (self->braces, self->braces->len - 1);
  if (self->statement.depth > self->braces->len)
    begin_statement (self, NULL);
}

static void
scan_punctuation (Scanner *self)
{
  MlattrLexer *lexer = &self->lexer;
  MlattrSpan section = { lexer->p };
  char c = *lexer->p;

  if (c == '{' && !self->is_in_diagnostic && mlattr_lexer_accept_token (lexer, "{-#"))
    {
      mlattr_scan_resources (lexer, self->chunk, &self->line);
      section.end = lexer->p;
      g_array_append_val (self->outline->sections, section);
      return;
    }

  if (c == '{')
    open_brace (self);
  else if (c == '}')
    close_brace (self);
  else if (c == '(' || c == '[')
    self->n_brackets++;
  else if ((c == ')' || c == ']') && self->n_brackets > 0)
    self->n_brackets--;
  else if (c == ':' && self->statement.is_global && self->statement.global_type == NULL)
    self->statement.global_type = lexer->p + 1;
  else if (g_ascii_iscntrl (c))
    mlattr_lexer_set_error (lexer, lexer->p, "not MLIR text: it holds the control character 0x%02X",
                            c);
  lexer->p++;
}

/* In the body of a dialect's type or attribute, the scanner looks only for literals. MLIR finds the
 * end of a body by brackets alone, even after a `//`. */
static void
scan_in_body (Scanner *self)
{
  MlattrLexer *lexer = &self->lexer;

  if (mlattr_is_word_start (*lexer->p))
    scan_word (self);
  else if (*lexer->p == '"')
    lexer->p = mlattr_skip_string (lexer->p, self->body_end);
  else if (*lexer->p == '/' && lexer->p[1] == '/')
    lexer->p = mlattr_find_any (lexer->p, self->body_end, "\n\r");
  else if (*lexer->p == '#' || *lexer->p == '!' || *lexer->p == '@')
    {
      lexer->p++;
      while (mlattr_is_word_char (*lexer->p))
        lexer->p++;
    }
  else
    lexer->p++;
  self->previous = '>';
}

static void
scan_token (Scanner *self)
{
  MlattrLexer *lexer = &self->lexer;
  char c = *lexer->p;

  if (c == '/' && lexer->p + 1 < lexer->end && lexer->p[1] == '/')
    {
      scan_comment (self);
      return;
    }

  if (mlattr_is_word_start (c))
    scan_word (self);
  else if (c == '"')
    scan_string (self);
  else if (c == '%' || c == '#' || c == '!' || c == '^')
    scan_name (self);
  else if (c == '@')
    scan_symbol (self);
  else if (g_ascii_isdigit (c) || (guchar) c >= 0x80)
    do
      lexer->p++;
    while (lexer->p < lexer->end && mlattr_is_word_char (*lexer->p));
  else if (c == '\033' && mlattr_starts_with_color_code (lexer->p, lexer->end))
    mlattr_lexer_set_error (lexer, lexer->p++,
                            "the text has a terminal's color codes: remove them, or save the log "
                            "without color");
  else
    scan_punctuation (self);
  self->previous = lexer->p[-1];
}

/* A diagnostic may quote any piece of a program, so brackets that it opens are closed at its
 * end. */
static void
scan_diagnostic (Scanner *self, MlattrSpan span)
{
  MlattrLexer *lexer = &self->lexer;
  const char *end = lexer->end;
  gboolean had_broken_body = self->outline->has_broken_body;

  g_array_append_val (self->outline->diagnostics, span);
  begin_statement (self, NULL);
  self->is_in_diagnostic = TRUE;
  lexer->end = span.end;
  while (lexer->p < lexer->end && lexer->error == NULL)
    {
      if (g_ascii_isspace (*lexer->p) || *lexer->p == '/')
        self->line += *lexer->p++ == '\n';
      else
        (lexer->p < self->body_end ? scan_in_body : scan_token) (self);
    }

  while (self->braces->len > 0)
    close_brace (self);
  begin_statement (self, NULL);
  self->n_brackets = 0;
  self->previous = '\n';
  self->outline->has_broken_body = had_broken_body;
  self->is_in_diagnostic = FALSE;
  lexer->end = end;
}

/* Quoted source is looked for only once there has been a message, which spares other files a search
 * for the end of each line. */
static gboolean
accept_diagnostic (Scanner *self)
{
  MlattrSpan span = { self->lexer.p };

  if (!is_outside_brackets (self))
    return FALSE;

  if (self->outline->diagnostics->len > 0)
    span.end = mlattr_skip_quoted_source (span.start, self->lexer.end);
  if (span.end == NULL)
    span.end = mlattr_skip_diagnostic_message (span.start, self->lexer.end);
  if (span.end != NULL)
    scan_diagnostic (self, span);
  return span.end != NULL;
}

static gboolean
starts_like_mlir (GBytes *text)
{
  g_auto (MlattrLexer) lexer;

  mlattr_lexer_init (&lexer, g_bytes_get_data (text, NULL), g_bytes_get_size (text));

  char first = mlattr_lexer_peek (&lexer);
  if (first == '#' || first == '!')
    return mlattr_span_length (mlattr_lexer_read_name (&lexer)) > 1
           && mlattr_lexer_accept (&lexer, '=');

  MlattrSpan word = mlattr_lexer_read_word (&lexer);
  g_autofree char *builtin = g_strdup_printf (
      "builtin.%.*s", (int) MIN (mlattr_span_length (word), MLATTR_MAX_NAME_LENGTH), word.start);
  return first == '\0' || first == '%' || first == '"'
         || mlattr_is_known_operation (builtin, strlen (builtin)) || mlattr_span_is (word, "func")
         || mlattr_span_contains (word, '.')
         || (first == '{' && mlattr_lexer_accept_token (&lexer, "{-#"));
}

/* Tells whether the next word could start a shaped type, even if the file is cut in the middle of
 * that word. */
static gboolean
may_start_shaped_type (MlattrLexer *lexer)
{
  MlattrSpan word = mlattr_lexer_read_word (lexer);
  gsize length = mlattr_span_length (word);

  if (length == 0)
    return lexer->p == lexer->end;
  return strncmp ("tensor", word.start, length) == 0 || strncmp ("vector", word.start, length) == 0
         || strncmp ("memref", word.start, length) == 0;
}

/* Tells whether the file is cut inside @literal or its type. A literal without a colon after it is
 * whole, since an unknown operation may have given its type first. */
static gboolean
ends_inside (Scanner *self, const MlattrLiteral *literal)
{
  const GArray *diagnostics = self->outline->diagnostics;
  MlattrLexer rest = { .p = literal->text.end, .end = self->lexer.end };

  if (diagnostics->len > 0
      && literal->text.start < g_array_index (diagnostics, MlattrSpan, diagnostics->len - 1).end)
    return FALSE;

  if (literal->is_closed)
    {
      rest.p = literal->type;
      if (rest.p == NULL || !may_start_shaped_type (&rest) || has_closing_angle (self, rest.p))
        return FALSE;
      rest.p = mlattr_find_any (rest.p, rest.end, "\n\r");
    }
  return mlattr_lexer_mark (&rest) == rest.end;
}

static void
check_ending (Scanner *self, GBytes *text)
{
  guint n_literals = self->outline->literals->len;

  if (n_literals == 0 && self->outline->diagnostics->len == 0 && !starts_like_mlir (text))
    (void) mlattr_fail (&self->lexer.error, SYNTAX,
                        "not MLIR: it starts with neither an operation nor an alias");
  else if (n_literals > 0 && ends_inside (self, get_literal (self, n_literals - 1)))
    report_truncation (self, "the rest of a literal");
  else if (self->braces->len > 0)
    report_truncation (self, "'}'");
}

gboolean
mlattr_scan_text (MlattrOutline *outline, GBytes *text, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) braces = g_array_new (FALSE, FALSE, sizeof (Brace));
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (guint));
  Scanner self = { .outline = outline,
                   .line = 1,
                   .body_end = g_bytes_get_data (text, NULL),
                   .previous = '\n',
                   .braces = braces,
                   .members = members };
  MlattrLexer *lexer = &self.lexer;

  outline->chunks = g_ptr_array_new_with_free_func (chunk_free);
  outline->literals = g_array_new (FALSE, FALSE, sizeof (MlattrLiteral));
  outline->sections = g_array_new (FALSE, FALSE, sizeof (MlattrSpan));
  outline->diagnostics = g_array_new (FALSE, FALSE, sizeof (MlattrSpan));
  outline->blobs_by_key = g_hash_table_new (mlattr_hash, mlattr_equal);
  mlattr_lexer_init (lexer, g_bytes_get_data (text, NULL), g_bytes_get_size (text));
  begin_chunk (&self);

  for (gboolean is_line_start = TRUE; lexer->p < lexer->end && lexer->error == NULL;)
    {
      if (!g_ascii_isspace (*lexer->p))
        {
          if (!is_line_start || !accept_diagnostic (&self))
            (lexer->p < self.body_end ? scan_in_body : scan_token) (&self);
          is_line_start = FALSE;
        }
      else if (*lexer->p++ == '\n')
        {
          is_line_start = TRUE;
          if (++self.line % 1024 == 0)
            g_cancellable_set_error_if_cancelled (cancellable, &lexer->error);
        }
    }

  if (lexer->error == NULL)
    check_ending (&self, text);
  return mlattr_lexer_finish (lexer, error);
}
