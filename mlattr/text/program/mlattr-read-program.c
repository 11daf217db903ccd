/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-reader-private.h>

#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/ir/mlattr-table-private.h>

/* This reads the structure of a file, and the generic form of operations. Nested regions are on a
 * stack of their own, so that a deep program does not exhaust the call stack. */

static void
note_damage (MlattrReader *self, GError *damage)
{
  self->file->file.damage = damage;
  if (self->file->file.error == NULL)
    self->file->file.error = g_error_copy (damage);
}

void
mlattr_reader_note_fault (MlattrReader *self, const char *at, const char *format, ...)
{
  va_list arguments;

  if (self->file->file.damage != NULL)
    return;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  MlattrLexer lexer = mlattr_text_file_lex_at (self->file, at);
  mlattr_lexer_set_error (&lexer, at, "%s", message);
  note_damage (self, lexer.error);
}

void
mlattr_reader_note_name (MlattrReader *self, MlattrSpan name, const char *complaint)
{
  g_autofree char *quoted = mlattr_quote (name.start, mlattr_span_length (name));

  mlattr_reader_note_fault (self, name.start, "%s %s", quoted, complaint);
}

/* Yields FALSE. */
static gboolean
note_expected (MlattrReader *self, const char *what)
{
  MlattrLexer lexer = mlattr_text_file_lex_at (self->file, self->lexer.p);

  if (self->file->file.damage != NULL)
    return FALSE;

  mlattr_lexer_set_expected (&lexer, what);
  note_damage (self, lexer.error);
  return FALSE;
}

static gboolean
expect (MlattrReader *self, char c)
{
  return mlattr_lexer_accept (&self->lexer, c)
         || note_expected (self, (char[]){ '\'', c, '\'', '\0' });
}

static MlattrOperationData *
get_operation (MlattrReader *self)
{
  return mlattr_program_get_operation (self->program, self->statement.operation);
}

static MlattrOperationText *
get_text (MlattrReader *self)
{
  return mlattr_text_file_get_operation (self->file, self->statement.operation);
}

static gboolean
is_at_top (MlattrReader *self)
{
  return self->regions->len == 1;
}

/* Extents */

/* Gives the end of the line, if only blanks and a comment are left of it; or else @p. */
static const char *
take_in_line_end (MlattrReader *self, const char *p)
{
  const char *end = self->lexer.end, *q = p;

  while (q < end && (*q == ' ' || *q == '\t' || *q == '\r'))
    q++;
  if (end - q > 1 && q[0] == '/' && q[1] == '/')
    q = memchr (q, '\n', end - q) ?: end;
  if (q == end)
    return q;
  return *q == '\n' ? q + 1 : p;
}

/* Gives where the extent of what starts at @start begins. At the top of a chunk, the comments before
 * it are about the file. */
static const char *
find_lead (MlattrReader *self, const char *start)
{
  const char *covered = mlattr_reader_get_region (self)->covered;
  const MlattrChunk *chunk = self->file->outline->chunks->pdata[self->chunk];

  if (covered != chunk->text.start)
    return covered;

  while (start > covered && (start[-1] == ' ' || start[-1] == '\t'))
    start--;
  return start;
}

static MlattrSpan
cover (MlattrReader *self, const char *start, const char *end)
{
  MlattrSpan extent = { find_lead (self, start), take_in_line_end (self, end) };

  mlattr_reader_get_region (self)->covered = extent.end;
  return extent;
}

/* Names of operations */

static gboolean
has_dot (MlattrSpan word)
{
  return memchr (word.start, '.', mlattr_span_length (word)) != NULL;
}

static gboolean
try_dialect (MlattrReader *self, const char *dialect, gsize length, MlattrSpan word)
{
  g_string_append_len (g_string_truncate (self->scratch, 0), dialect, length);
  g_string_append_c (self->scratch, '.');
  g_string_append_len (self->scratch, word.start,
                       MIN (mlattr_span_length (word), MLATTR_MAX_NAME_LENGTH));
  return mlattr_is_known_operation (self->scratch->str, self->scratch->len);
}

/* Puts the full name of an operation that has no dot in `scratch`. Returns whether it is known. */
static gboolean
complete_name_in (MlattrReader *self, guint parent, MlattrSpan word)
{
  const char *around = parent != MLATTR_NO_INDEX ? mlattr_program_get_name (self->program, parent)
                                                 : "builtin.module";
  const char *dialect = mlattr_get_default_dialect (around, strlen (around)) ?: around;

  if (try_dialect (self, "builtin", strlen ("builtin"), word))
    return TRUE;

  /* Generic text and text for people have a bare `return` wherever a function would. */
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

/* Only an operation with a `sym_name` defines a symbol. Of one that is unknown, a call does not. */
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
  MlattrLexer lexer = mlattr_text_file_lex_at (self->file, quoted.start);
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

static guint
find_name (MlattrReader *self, MlattrSpan text)
{
  guint found = GPOINTER_TO_UINT (g_hash_table_lookup (self->names, &text));

  if (found != 0)
    return found - 1;

  if (*text.start != '"' && !has_dot (text))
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

typedef enum
{
  SURELY_IN_LINE, /* nothing before it suggests that an operation has ended */
  MAY_START,
  MUST_START,
} Expectation;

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

static gboolean
is_at_operation_name (MlattrReader *self, MlattrLexer ahead, Expectation expectation)
{
  if (mlattr_lexer_peek (&ahead) == '"')
    {
      ahead.p = mlattr_skip_string (ahead.p, ahead.end);
      return expectation != SURELY_IN_LINE && mlattr_lexer_peek (&ahead) == '(';
    }

  MlattrSpan word = mlattr_lexer_read_word (&ahead);
  if (word.start == word.end || is_at_equals_sign (ahead))
    return FALSE;
  if (expectation == SURELY_IN_LINE)
    return has_dot (word) && is_of_known_dialect (self, word);
  return expectation == MUST_START || has_dot (word) || complete_name (self, word);
}

/* Moves past one of `%a, %b:2`. */
static MlattrSpan
read_result_group (MlattrLexer *lexer, guint64 *count)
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

/* Moves past `%a, %b:2 =`, and gives the number of results. That is 0 if something else is next. */
static guint64
skip_results (MlattrLexer *lexer)
{
  guint64 total = 0, count;

  do
    {
      if (mlattr_lexer_peek (lexer) != '%')
        return 0;
      read_result_group (lexer, &count);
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

static gboolean
is_at_alias (MlattrReader *self)
{
  MlattrLexer ahead = self->lexer;

  return mlattr_span_length (mlattr_lexer_read_name (&ahead)) > 1
         && mlattr_lexer_peek (&ahead) == '=';
}

/* Gives the span of @spans, which are in order, that the lexer is in; or NULL. */
static const MlattrSpan *
find_span_here (MlattrReader *self, GArray *spans, guint *next)
{
  while (*next < spans->len && g_array_index (spans, MlattrSpan, *next).end <= self->lexer.p)
    ++*next;
  if (*next == spans->len || g_array_index (spans, MlattrSpan, *next).start > self->lexer.p)
    return NULL;
  return &g_array_index (spans, MlattrSpan, *next);
}

/* Resources and the messages of a compiler stand between operations. */
static const MlattrSpan *
find_insertion_here (MlattrReader *self)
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

  if (find_insertion_here (self) != NULL)
    return TRUE;
  if (statement->n_brackets > 0 || previous == ',' || previous == '=' || previous == '<'
      || previous == ':' || statement->after_arrow == self->token_end)
    return FALSE;
  if (c == '#' || c == '!')
    return is_at_top (self) && is_at_alias (self);
  if (c != '%' && c != '^' && c != '"' && !mlattr_is_word_start (c))
    return FALSE;

  gboolean is_line_start = memchr (self->token_end, '\n', ahead.p - self->token_end) != NULL;
  if (c == '^')
    return is_at_label (self, is_line_start);
  if (c == '%')
    return skip_results (&ahead) > 0
           && is_at_operation_name (self, ahead, is_line_start ? MUST_START : MAY_START);
  if (is_line_start || statement->may_end)
    return is_at_operation_name (self, ahead, MAY_START);

  /* A word after a keyword is an option, as in `applies stablehlo.add`. */
  return !is_after_keyword && is_at_operation_name (self, ahead, SURELY_IN_LINE);
}

gboolean
mlattr_reader_is_at_region (MlattrReader *self, gboolean may_be_empty)
{
  MlattrLexer ahead = self->lexer;

  ahead.p++;

  char first = mlattr_lexer_peek (&ahead);
  if (first == '%')
    return skip_results (&ahead) > 0;
  if (first == '}')
    return may_be_empty
           && (get_text (self)->syntax == MLATTR_SYNTAX_OPAQUE
               || get_operation (self)->is_isolated);
  if (first == '^' || first == '"')
    return first == '^' || is_at_operation_name (self, ahead, MUST_START);

  MlattrSpan word = mlattr_lexer_read_word (&ahead);
  char next = mlattr_lexer_peek (&ahead);
  if (word.start == word.end || next == '=' || next == ',')
    return FALSE;

  /* A keyword before a value starts a list, as in IREE's `{ ro %buffer[…] }`. */
  if (next == '%' && !has_dot (word) && !get_operation (self)->is_isolated)
    return complete_name_in (self, self->statement.operation, word);

  /* IREE's `stream.cmd.dispatch` has the access to each of its resources in braces. */
  if (mlattr_span_is (word, "ro") || mlattr_span_is (word, "rw") || mlattr_span_is (word, "wo"))
    return FALSE;
  if (next != '}')
    return TRUE;

  /* This is `{ return }` or `{ some.flag }`. MLIR breaks the line in a region alone. */
  if (memchr (self->lexer.p, '\n', word.start - self->lexer.p) != NULL)
    return TRUE;
  if (has_dot (word))
    return mlattr_is_known_operation (word.start, mlattr_span_length (word));
  return mlattr_span_is (word, "return");
}

MlattrMention *
mlattr_reader_read_mention (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  MlattrMention mention = {
    .name = mlattr_lexer_read_name (lexer),
    .type = MLATTR_NO_INDEX,
    .location = MLATTR_NO_INDEX,
  };

  if (lexer->end - lexer->p > 1 && lexer->p[0] == '#' && g_ascii_isdigit (lexer->p[1]))
    {
      guint64 member;
      guint base;

      lexer->p++;

      MlattrSpan digits = mlattr_lexer_read_digits (lexer, &base);
      mention.member =
          mlattr_span_to_unsigned (digits, base, &member) ? MIN (member, G_MAXINT) : G_MAXINT;
    }
  mention.token = (MlattrSpan){ mention.name.start, lexer->p };
  g_array_append_val (self->mentions, mention);
  return mlattr_reader_get_mention (self, self->mentions->len - 1);
}

/* Blocks and regions */

static void
begin_block (MlattrReader *self, guint block)
{
  MlattrOpenRegion *region = mlattr_reader_get_region (self);

  region->has_later_blocks |= region->block != MLATTR_NO_INDEX;
  region->block = block;
  mlattr_program_link_block (self->program, region->region, block);
}

static void
add_argument (MlattrReader *self, const MlattrMention *mention)
{
  guint value = mlattr_reader_add_values (self, 1);

  mlattr_program_get_value (self->program, value)->type = mention->type;
  mlattr_program_get_value (self->program, value)->location = mention->location;
  mlattr_program_link_argument (self->program, mlattr_reader_get_region (self)->block, value);
  mlattr_reader_define (self, mention->name, value, 1);
}

static gboolean
read_argument (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;

  if (mlattr_lexer_peek (lexer) != '%')
    return note_expected (self, "a value such as '%0'");

  MlattrMention mention = *mlattr_reader_read_mention (self);
  g_array_set_size (self->mentions, self->mentions->len - 1);
  if (!expect (self, ':'))
    return FALSE;

  MlattrLexer ahead = *lexer;
  MlattrSpan type = mlattr_reader_measure_type (self, &ahead);
  if (type.start == type.end)
    return note_expected (self, "a type");

  mlattr_reader_pass_to (self, type.end);
  mention.type = mlattr_reader_intern_entry (self, MLATTR_ENTRY_TYPE, type);
  if (mlattr_lexer_accept_token (lexer, "loc") && mlattr_lexer_peek (lexer) == '(')
    mention.location = mlattr_reader_read_location (self);
  add_argument (self, &mention);
  return TRUE;
}

static void
read_label (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  const char *start = lexer->p;
  guint block = mlattr_reader_read_label (self);

  if (mlattr_program_get_block (self->program, block)->region != MLATTR_NO_INDEX)
    {
      mlattr_reader_note_fault (self, start, "the block is defined twice");
      block = mlattr_reader_add_block (self);
    }

  begin_block (self, block);
  if (mlattr_lexer_accept (lexer, '(') && !mlattr_lexer_accept (lexer, ')'))
    {
      while (read_argument (self) && mlattr_lexer_accept (lexer, ','))
        continue;
      expect (self, ')');
    }
  expect (self, ':');
  mlattr_text_file_get_block (self->file, block)->extent = cover (self, start, lexer->p);
}

static guint
add_region (MlattrReader *self, guint operation)
{
  g_array_set_size (self->file->regions, self->file->regions->len + 1);
  return mlattr_program_add_region (self->program, operation);
}

static void
start_statement (MlattrReader *self, guint operation)
{
  self->statement = (MlattrStatement){
    .operation = operation,
    .first_mention = self->mentions->len,
    .first_argument = self->mentions->len,
  };
}

/* Reads the `{` that is next. */
static void
open_region (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  const MlattrOpenRegion *outer = mlattr_reader_get_region (self);
  gboolean is_custom = get_text (self)->syntax != MLATTR_SYNTAX_GENERIC;

  if (is_custom)
    mlattr_reader_sort_mentions (self);
  self->statement.may_end = TRUE;
  lexer->p++;

  MlattrOpenRegion region = {
    .statement = self->statement,
    .region = add_region (self, self->statement.operation),
    .block = MLATTR_NO_INDEX,
    .covered = take_in_line_end (self, lexer->p),
    .first_definition = self->definitions->len,
    .first_use = self->program->uses->len,
    .first_visible = get_operation (self)->is_isolated ? self->regions->len : outer->first_visible,
    .has_later_blocks = outer->has_later_blocks,
  };
  *mlattr_text_file_get_region (self->file, region.region) =
      (MlattrRegionText){ .inside.start = lexer->p, .blocks.start = region.covered };
  g_array_append_val (self->regions, region);
  start_statement (self, MLATTR_NO_INDEX);

  MlattrLexer ahead = *lexer;
  if (!is_custom || mlattr_lexer_peek (&ahead) == '^')
    return;

  begin_block (self, mlattr_reader_add_block (self));
  for (guint i = region.statement.first_argument; i < self->mentions->len; i++)
    if (mlattr_reader_get_mention (self, i)->is_argument)
      add_argument (self, mlattr_reader_get_mention (self, i));
}

/* Operations */

static void
define_results (MlattrReader *self)
{
  MlattrLexer lexer = self->lexer;
  guint next = get_operation (self)->first_result, end = next + get_operation (self)->n_results;
  guint64 count;

  lexer.p = get_text (self)->start;
  for (; *lexer.p == '%' && next < end; next += count)
    {
      MlattrSpan name = read_result_group (&lexer, &count);

      count = MIN (count, end - next);
      mlattr_reader_define (self, name, next, count);
      mlattr_lexer_accept (&lexer, ',');
      mlattr_lexer_peek (&lexer);
    }
}

static void
add_operands (MlattrReader *self)
{
  for (guint i = self->statement.first_mention; i < self->mentions->len; i++)
    if (!mlattr_reader_get_mention (self, i)->is_argument)
      mlattr_reader_add_operand (self, mlattr_reader_get_mention (self, i));
}

static void
end_operation (MlattrReader *self)
{
  MlattrOperationText *text = get_text (self);

  define_results (self);
  text->end = self->lexer.p;
  text->tail = mlattr_reader_get_region (self)->covered = take_in_line_end (self, text->end);
  g_array_set_size (self->mentions, self->statement.first_mention);
  start_statement (self, MLATTR_NO_INDEX);
}

static guint
add_custom_entry (MlattrReader *self, MlattrEntryKind kind, const char *name)
{
  return mlattr_reader_add_entry (self, kind, (MlattrSpan){ name, name + strlen (name) });
}

static void
end_known_form (MlattrReader *self, const char *name)
{
  const MlattrOperationData *operation = get_operation (self);
  gboolean has_result =
      g_str_has_suffix (name, ".constant")
      || (g_str_has_prefix (name, "memref.") && !g_str_equal (name, "memref.global"));

  if (operation->n_results > (guint) has_result)
    mlattr_reader_note_fault (self, get_text (self)->start,
                              "the operation has %d results, and names for %u", has_result,
                              operation->n_results);
  else if (operation->n_results == 0 && has_result)
    mlattr_program_link_results (self->program, self->statement.operation,
                                 mlattr_reader_add_values (self, 1), 1);

  MlattrValueData *result =
      has_result ? mlattr_program_get_value (self->program, operation->first_result) : NULL;
  if (result != NULL && result->type == MLATTR_NO_INDEX)
    result->type = add_custom_entry (self, MLATTR_ENTRY_CUSTOM_RESULT, name);
}

static void
end_custom (MlattrReader *self)
{
  MlattrNameSyntax syntax =
      g_array_index (self->syntaxes, MlattrNameSyntax, get_operation (self)->name);
  guint id = self->statement.operation;
  gboolean is_known = get_text (self)->syntax == MLATTR_SYNTAX_KNOWN;

  /* A declaration may name its arguments, yet has no block. */
  if (mlattr_program_has_trait (self->program, id, MLATTR_TRAIT_FUNCTION)
      && get_operation (self)->first_region == MLATTR_NO_INDEX)
    {
      g_array_set_size (self->mentions, self->statement.first_mention);
      add_region (self, id);
    }

  if (is_known)
    mlattr_reader_settle_operands (self);
  add_operands (self);
  if (get_operation (self)->n_results > 0)
    mlattr_reader_settle_results (self, syntax.rule);
  if (is_known && !mlattr_program_has_trait (self->program, id, MLATTR_TRAIT_CALL))
    end_known_form (self, syntax.known_name);

  if (get_operation (self)->n_operands > 0)
    mlattr_reader_add_symbol_use (self, self->statement.symbol);
  else if (self->statement.symbol != NULL)
    get_operation (self)->symbol = self->statement.symbol;
  end_operation (self);
}

static void
go_on_skimming (MlattrReader *self)
{
  if (mlattr_reader_skim (self))
    open_region (self);
  else
    end_custom (self);
}

/* The generic form. A function that returns FALSE has noted a fault, and the rest is skimmed. */

static void
skim_damaged (MlattrReader *self)
{
  get_text (self)->syntax = MLATTR_SYNTAX_OPAQUE;
  self->statement.may_end = TRUE;
  go_on_skimming (self);
}

static gboolean
read_operands (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;

  if (!expect (self, '(') || mlattr_lexer_accept (lexer, ')'))
    return lexer->p[-1] == ')';

  do
    {
      if (mlattr_lexer_peek (lexer) != '%')
        return note_expected (self, "a value such as '%0'");
      mlattr_reader_read_mention (self)->is_assigned = TRUE;
    }
  while (mlattr_lexer_accept (lexer, ','));
  return expect (self, ')');
}

static gboolean
read_successors (MlattrReader *self)
{
  if (mlattr_lexer_accept (&self->lexer, ']'))
    return TRUE;

  do
    {
      if (mlattr_lexer_peek (&self->lexer) != '^')
        return note_expected (self, "a block such as '^bb1'");
      mlattr_program_add_successor (self->program, self->statement.operation,
                                    mlattr_reader_read_label (self));
    }
  while (mlattr_lexer_accept (&self->lexer, ','));
  return expect (self, ']');
}

static guint
read_dictionary (MlattrReader *self)
{
  const char *start = self->lexer.p;

  mlattr_reader_pass_dictionary (self);
  return mlattr_reader_intern_entry (self, MLATTR_ENTRY_ATTRIBUTE,
                                     (MlattrSpan){ start, self->lexer.p });
}

static gboolean
read_properties (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  const char *opening = lexer->p++;
  guint entry;

  if (mlattr_lexer_peek (lexer) == '{')
    entry = read_dictionary (self);
  else
    {
      const char *start = lexer->p, *end = mlattr_reader_measure_body (self, opening);

      if (end == NULL)
        return note_expected (self, "properties that end in '>'");
      mlattr_reader_pass_to (self, --end);
      while (end > start && g_ascii_isspace (end[-1]))
        end--;
      entry = mlattr_reader_intern_entry (self, MLATTR_ENTRY_ATTRIBUTE, (MlattrSpan){ start, end });
    }
  get_operation (self)->properties = entry;
  return expect (self, '>');
}

/* Appends to `types` from after a `(` to after its `)`. */
static gboolean
list_types (MlattrReader *self, MlattrLexer *lexer)
{
  if (mlattr_lexer_accept (lexer, ')'))
    return TRUE;

  do
    {
      MlattrSpan type = mlattr_reader_measure_type (self, lexer);

      if (type.start == type.end)
        return FALSE;
      g_array_append_val (self->types, type);
    }
  while (mlattr_lexer_accept (lexer, ','));
  return mlattr_lexer_accept (lexer, ')');
}

static gboolean
list_function_type (MlattrReader *self, MlattrLexer *lexer, guint *n_inputs)
{
  g_array_set_size (self->types, 0);
  if (!mlattr_lexer_accept (lexer, '(') || !list_types (self, lexer)
      || !mlattr_lexer_accept_token (lexer, "->"))
    return FALSE;

  *n_inputs = self->types->len;
  if (mlattr_lexer_accept (lexer, '('))
    return list_types (self, lexer);

  MlattrSpan result = mlattr_reader_measure_type (self, lexer);
  g_array_append_val (self->types, result);
  return result.start < result.end;
}

static guint
intern_listed_type (MlattrReader *self, guint index)
{
  return mlattr_reader_intern_entry (self, MLATTR_ENTRY_TYPE,
                                     g_array_index (self->types, MlattrSpan, index));
}

static gboolean
read_function_type (MlattrReader *self)
{
  MlattrLexer ahead = self->lexer;
  guint n_operands = self->mentions->len - self->statement.first_mention, n_inputs;

  if (!list_function_type (self, &ahead, &n_inputs))
    {
      mlattr_reader_note_fault (self, mlattr_lexer_mark (&self->lexer), "expected a function type");
      return FALSE;
    }

  guint n_results = self->types->len - n_inputs, n_names = get_operation (self)->n_results;
  if (n_inputs != n_operands)
    mlattr_reader_note_fault (self, get_text (self)->start,
                              "the operation has %u operands, and types for %u", n_operands,
                              n_inputs);
  if (n_names != 0 && n_names != n_results)
    mlattr_reader_note_fault (self, get_text (self)->start,
                              "the operation has %u results, and names for %u", n_results, n_names);
  if (n_inputs != n_operands || (n_names != 0 && n_names != n_results))
    return FALSE;

  mlattr_reader_pass_to (self, ahead.p);
  if (n_names == 0)
    mlattr_program_link_results (self->program, self->statement.operation,
                                 mlattr_reader_add_values (self, n_results), n_results);
  for (guint i = 0; i < n_inputs; i++)
    mlattr_reader_get_mention (self, self->statement.first_mention + i)->type =
        intern_listed_type (self, i);
  for (guint i = 0; i < n_results; i++)
    mlattr_program_get_value (self->program, get_operation (self)->first_result + i)->type =
        intern_listed_type (self, n_inputs + i);
  return TRUE;
}

static void
read_generic_tail (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;

  if (mlattr_lexer_peek (lexer) == '{')
    {
      guint attributes = read_dictionary (self);

      get_operation (self)->attributes = attributes;
    }
  if (!expect (self, ':') || !read_function_type (self))
    {
      skim_damaged (self);
      return;
    }

  MlattrLexer ahead = *lexer;
  if (mlattr_lexer_accept_token (&ahead, "loc") && mlattr_lexer_peek (&ahead) == '(')
    {
      lexer->p = ahead.p;
      get_operation (self)->location = mlattr_reader_read_location (self);
    }
  add_operands (self);
  end_operation (self);
}

static void
begin_generic_region (MlattrReader *self)
{
  if (mlattr_lexer_peek (&self->lexer) == '{' || note_expected (self, "'{'"))
    open_region (self);
  else
    skim_damaged (self);
}

static void
read_generic (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;

  if (!read_operands (self) || (mlattr_lexer_accept (lexer, '[') && !read_successors (self))
      || (mlattr_lexer_peek (lexer) == '<' && !read_properties (self)))
    skim_damaged (self);
  else if (mlattr_lexer_accept (lexer, '('))
    begin_generic_region (self);
  else
    read_generic_tail (self);
}

static void
begin_custom (MlattrReader *self)
{
  const char *known_name =
      g_array_index (self->syntaxes, MlattrNameSyntax, get_operation (self)->name).known_name;
  MlattrLexer ahead = self->lexer;

  /* StableHLO has a second form, for a constant whose result is not of its value's type. */
  if (g_strcmp0 (known_name, "stablehlo.constant") == 0 && mlattr_lexer_peek (&ahead) == '(')
    known_name = NULL;

  get_text (self)->syntax = known_name != NULL ? MLATTR_SYNTAX_KNOWN : MLATTR_SYNTAX_OPAQUE;
  if (known_name != NULL)
    {
      get_operation (self)->properties =
          add_custom_entry (self, MLATTR_ENTRY_CUSTOM_PROPERTIES, known_name);
      get_operation (self)->attributes =
          add_custom_entry (self, MLATTR_ENTRY_CUSTOM_ATTRIBUTES, known_name);
    }
  else if (self->file->file.error == NULL)
    mlattr_text_file_refuse_syntax (self->file, self->statement.operation, &self->file->file.error);

  if (mlattr_lexer_peek (&ahead) == '"'
      && mlattr_program_is_named (self->program, self->statement.operation, "torch.operator"))
    get_operation (self)->properties = mlattr_reader_intern_entry (
        self, MLATTR_ENTRY_OPERATOR,
        (MlattrSpan){ ahead.p, mlattr_skip_string (ahead.p, ahead.end) });
  go_on_skimming (self);
}

/* Returns FALSE, and reads nothing, if no operation is next. */
static gboolean
read_operation (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer, ahead = *lexer;
  MlattrOperationText text = { .start = lexer->p, .chunk = self->chunk };
  guint64 n_results = *lexer->p == '%' ? skip_results (&ahead) : 0;

  /* A few digits could ask for any number of results, but each needs a type in the text. */
  if ((*lexer->p == '%' && n_results == 0)
      || self->program->values->len + n_results > g_bytes_get_size (self->file->bytes)
      || !is_at_operation_name (self, ahead, n_results > 0 ? MUST_START : MAY_START))
    return FALSE;

  gboolean is_generic = mlattr_lexer_peek (&ahead) == '"';
  text.name = is_generic ? (MlattrSpan){ ahead.p, mlattr_skip_string (ahead.p, ahead.end) }
                         : mlattr_lexer_read_word (&ahead);
  text.lead = find_lead (self, text.start);
  lexer->p = text.name.end;
  g_array_append_val (self->file->operations, text);

  if (mlattr_reader_get_region (self)->block == MLATTR_NO_INDEX)
    begin_block (self, mlattr_reader_add_block (self));

  guint id = mlattr_program_add_operation (self->program, find_name (self, text.name));
  mlattr_program_link_operation (self->program, id, mlattr_reader_get_region (self)->block,
                                 MLATTR_NO_INDEX);
  mlattr_program_link_results (self->program, id, mlattr_reader_add_values (self, n_results),
                               n_results);
  start_statement (self, id);
  if (is_generic)
    read_generic (self);
  else
    begin_custom (self);
  return TRUE;
}

/* Reads the `}` that is next, unless the text has ended, and goes on with the operation. */
static void
close_region (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  const MlattrOpenRegion *region = mlattr_reader_get_region (self);
  MlattrRegionText *text = mlattr_text_file_get_region (self->file, region->region);

  text->blocks.end = region->covered;
  text->inside.end = lexer->p;
  expect (self, '}');
  mlattr_reader_close_scope (self);
  self->statement = region->statement;
  g_array_set_size (self->regions, self->regions->len - 1);

  if (get_text (self)->syntax != MLATTR_SYNTAX_GENERIC)
    go_on_skimming (self);
  else if (mlattr_lexer_accept (lexer, ','))
    begin_generic_region (self);
  else if (expect (self, ')'))
    read_generic_tail (self);
  else
    skim_damaged (self);
}

/* The file */

/* An alias ends where a line or an operation starts outside its brackets. */
static void
read_alias (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  const MlattrChunk *chunk = self->file->outline->chunks->pdata[self->chunk];
  MlattrAliasText alias = { .name = mlattr_lexer_read_name (lexer), .chunk = self->chunk };
  char previous = '=';

  mlattr_lexer_accept (lexer, '=');
  if (g_hash_table_lookup (chunk->aliases, &alias.name) != lexer->p)
    mlattr_reader_note_fault (self, alias.name.start, "the alias is defined twice");

  mlattr_reader_begin_alias (self);
  self->statement.may_end = TRUE;
  for (self->token_end = lexer->p; mlattr_lexer_mark (lexer) < lexer->end
                                   && !mlattr_reader_is_at_statement (self, previous, FALSE);
       self->token_end = lexer->p)
    {
      char c = *lexer->p;

      if (c == '{')
        mlattr_reader_pass_dictionary (self);
      else if (c == 'l' && mlattr_lexer_accept_token (lexer, "loc")
               && mlattr_lexer_peek (lexer) == '(')
        mlattr_reader_skip_brackets (self, lexer);
      else if (lexer->p < lexer->end)
        mlattr_reader_pass_token (self);

      self->statement.n_brackets +=
          (c == '(' || c == '[') - (self->statement.n_brackets > 0 && (c == ')' || c == ']'));
      previous = c == '>' && previous == '-' ? ':' : c;
    }
  mlattr_reader_end_alias (self, alias.name);

  lexer->p = self->token_end;
  alias.extent = cover (self, alias.name.start, lexer->p);
  g_array_append_val (self->file->aliases, alias);
  start_statement (self, MLATTR_NO_INDEX);
}

/* What is no part of the program stays where it is. */
static void
pass_over (MlattrReader *self, const char *end)
{
  self->lexer.p = MIN (end, self->lexer.end);
  if (is_at_top (self))
    mlattr_reader_get_region (self)->covered = take_in_line_end (self, self->lexer.p);
}

static void
read_next (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  const MlattrSpan *insertion = find_insertion_here (self);
  char c = *lexer->p;

  if (insertion != NULL)
    pass_over (self, insertion->end);
  else if (c == '}' && !is_at_top (self))
    close_region (self);
  else if (c == '^' && !is_at_top (self))
    read_label (self);
  else if ((c == '#' || c == '!') && is_at_top (self) && is_at_alias (self))
    read_alias (self);
  else if (!read_operation (self))
    {
      const char *start = lexer->p;

      note_expected (self, "an operation");
      mlattr_reader_pass_token (self);
      g_array_append_val (self->file->stray_tokens, ((MlattrSpan){ start, lexer->p }));
      pass_over (self, lexer->p);
    }
}

static void
read_chunk (MlattrReader *self)
{
  const MlattrChunk *chunk = self->file->outline->chunks->pdata[self->chunk];
  MlattrLexer *lexer = &self->lexer;

  lexer->p = chunk->text.start;
  lexer->end = chunk->text.end;
  mlattr_reader_get_region (self)->covered = lexer->p;
  while (mlattr_lexer_mark (lexer) < lexer->end || !is_at_top (self))
    {
      if (lexer->p < lexer->end)
        read_next (self);
      else
        close_region (self);
    }

  mlattr_reader_close_scope (self);
  mlattr_reader_end_uses (self);
  g_hash_table_remove_all (self->aliases);
  g_hash_table_remove_all (self->entries_by_text);
}

static MlattrRootPortability
judge_portability (const MlattrTextFile *file)
{
  guint n_operations = file->operations->len;

  if (n_operations > 0
      && mlattr_text_file_get_operation (file, 0)->chunk
             != mlattr_text_file_get_operation (file, n_operations - 1)->chunk)
    return MLATTR_ROOT_HAS_CHUNKS;

  for (guint i = 0; i < file->outline->chunks->len; i++)
    if (((const MlattrChunk *) file->outline->chunks->pdata[i])->has_foreign_resources)
      return MLATTR_ROOT_HAS_FOREIGN_RESOURCES;
  return MLATTR_ROOT_IS_PORTABLE;
}

MlattrProgram *
mlattr_read_text_program (GBytes *text,
                          const MlattrOutline *outline,
                          const guint *record_of_literal)
{
  g_autoptr (GArray) regions = g_array_new (FALSE, TRUE, sizeof (MlattrOpenRegion));
  g_autoptr (GArray) mentions = g_array_new (FALSE, FALSE, sizeof (MlattrMention));
  g_autoptr (GArray) types = g_array_new (FALSE, FALSE, sizeof (MlattrSpan));
  g_autoptr (GArray) syntaxes = g_array_new (FALSE, FALSE, sizeof (MlattrNameSyntax));
  g_autoptr (GHashTable) names =
      g_hash_table_new_full (mlattr_span_hash, mlattr_span_equal, g_free, NULL);
  g_autoptr (GString) scratch = g_string_new (NULL);
  MlattrReader self = {
    .program = mlattr_program_new (),
    .file = mlattr_text_file_new (text, outline),
    .record_of_literal = record_of_literal,
    .regions = g_array_set_size (regions, 1),
    .mentions = mentions,
    .types = types,
    .names = names,
    .syntaxes = syntaxes,
    .scratch = scratch,
  };

  /* Faults are noted apart, so this lexer's own need no place. */
  self.lexer = mlattr_text_file_lex_at (self.file, NULL);
  self.lexer.anchor_line = 0;
  mlattr_reader_init_scope (&self);
  mlattr_reader_init_attributes (&self);
  start_statement (&self, MLATTR_NO_INDEX);
  *mlattr_reader_get_region (&self) = (MlattrOpenRegion){
    .statement = self.statement,
    .region = add_region (&self, MLATTR_NO_INDEX),
    .block = MLATTR_NO_INDEX,
  };
  begin_block (&self, mlattr_reader_add_block (&self));
  for (; self.chunk < outline->chunks->len; self.chunk++)
    read_chunk (&self);
  mlattr_reader_clear_attributes (&self);
  mlattr_reader_clear_scope (&self);

  MlattrProgram *program = self.program;
  self.file->file.n_entries = self.file->entries->len;
  mlattr_program_end_reading (program, &self.file->file,
                              program->operations->len > 0
                                  && mlattr_program_is_named (program, 0, "builtin.module"));
  mlattr_program_get_operation (program, program->root)->root_portability =
      judge_portability (self.file);
  return program;
}
