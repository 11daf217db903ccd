/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-reader-private.h>

#include <mlattr/ir/mlattr-program-edit-private.h>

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

  MlattrLexer lexer = mlattr_outline_lex_at (self->file->outline, at);
  mlattr_lexer_set_error (&lexer, at, "%s", message);
  note_damage (self, lexer.error);
}

void
mlattr_reader_note_name (MlattrReader *self, MlattrSpan name, const char *message)
{
  g_autofree char *quoted = mlattr_quote (name.start, mlattr_span_length (name));

  mlattr_reader_note_fault (self, name.start, "%s %s", quoted, message);
}

/* Notes that @what was expected at the next token, and returns FALSE. */
static gboolean
note_expected (MlattrReader *self, const char *what)
{
  MlattrLexer lexer = mlattr_outline_lex_at (self->file->outline, self->lexer.p);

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

/* Extents */

/* Returns the start of the next line if only blanks and a comment follow @p, and otherwise @p. */
static const char *
skip_rest_of_line (MlattrReader *self, const char *p)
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

/* Returns where the extent of the statement at @start begins. The comments at the top of a chunk
 * are about the file, so no extent includes them. */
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
take_extent (MlattrReader *self, const char *start, const char *end)
{
  MlattrSpan extent = { find_lead (self, start), skip_rest_of_line (self, end) };

  mlattr_reader_get_region (self)->covered = extent.end;
  return extent;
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
add_argument (MlattrReader *self, const MlattrValueToken *token)
{
  guint value = mlattr_reader_add_values (self, 1);

  mlattr_program_get_value (self->program, value)->type = token->type;
  mlattr_program_get_value (self->program, value)->location = token->location;
  mlattr_program_link_argument (self->program, mlattr_reader_get_region (self)->block, value);
  mlattr_reader_define (self, token->name, value, 1);
}

static gboolean
read_argument (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;

  if (mlattr_lexer_peek (lexer) != '%')
    return note_expected (self, "a value such as '%0'");

  MlattrValueToken token = *mlattr_reader_read_value_token (self);
  g_array_set_size (self->value_tokens, self->value_tokens->len - 1);
  if (!expect (self, ':'))
    return FALSE;

  MlattrLexer ahead = *lexer;
  MlattrSpan type = mlattr_reader_measure_type (self, &ahead);
  if (type.start == type.end)
    return note_expected (self, "a type");

  mlattr_reader_pass_to (self, type.end);
  token.type = mlattr_reader_intern_entry (self, MLATTR_ENTRY_TYPE, type);
  if (mlattr_lexer_accept_token (lexer, "loc") && mlattr_lexer_peek (lexer) == '(')
    token.location = mlattr_reader_read_location (self);
  add_argument (self, &token);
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
  mlattr_text_file_get_block (self->file, block)->extent = take_extent (self, start, lexer->p);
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
    .first_value_token = self->value_tokens->len,
    .first_argument = self->value_tokens->len,
  };
}

/* Reads the `{` that is next. */
static void
open_region (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  const MlattrOpenRegion *outer = mlattr_reader_get_region (self);
  gboolean is_custom = mlattr_reader_get_text (self)->syntax != MLATTR_SYNTAX_GENERIC;

  if (is_custom)
    mlattr_reader_find_region_arguments (self);
  self->statement.may_end = TRUE;
  lexer->p++;

  MlattrOpenRegion region = {
    .statement = self->statement,
    .region = add_region (self, self->statement.operation),
    .block = MLATTR_NO_INDEX,
    .covered = skip_rest_of_line (self, lexer->p),
    .first_definition = self->definitions->len,
    .first_use = self->program->uses->len,
    .first_visible =
        mlattr_reader_get_operation (self)->is_isolated ? self->regions->len : outer->first_visible,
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
  for (guint i = region.statement.first_argument; i < self->value_tokens->len; i++)
    if (mlattr_reader_get_value_token (self, i)->is_argument)
      add_argument (self, mlattr_reader_get_value_token (self, i));
}

/* Operations */

static void
define_results (MlattrReader *self)
{
  MlattrLexer lexer = self->lexer;
  guint next = mlattr_reader_get_operation (self)->first_result,
        end = next + mlattr_reader_get_operation (self)->n_results;
  guint64 count;

  lexer.p = mlattr_reader_get_text (self)->start;
  for (; *lexer.p == '%' && next < end; next += count)
    {
      MlattrSpan name = mlattr_reader_read_result_group (&lexer, &count);

      count = MIN (count, end - next);
      mlattr_reader_define (self, name, next, count);
      mlattr_lexer_accept (&lexer, ',');
      mlattr_lexer_peek (&lexer);
    }
}

static void
add_operands (MlattrReader *self)
{
  for (guint i = self->statement.first_value_token; i < self->value_tokens->len; i++)
    if (!mlattr_reader_get_value_token (self, i)->is_argument)
      mlattr_reader_add_operand (self, mlattr_reader_get_value_token (self, i));
}

static void
end_operation (MlattrReader *self)
{
  MlattrOperationText *text = mlattr_reader_get_text (self);

  define_results (self);
  text->end = self->lexer.p;
  text->tail = mlattr_reader_get_region (self)->covered = skip_rest_of_line (self, text->end);
  g_array_set_size (self->value_tokens, self->statement.first_value_token);
  start_statement (self, MLATTR_NO_INDEX);
}

static guint
add_custom_entry (MlattrReader *self, MlattrEntryKind kind, const char *name)
{
  return mlattr_reader_add_entry (self, kind, mlattr_span_from_string (name));
}

static void
end_known_form (MlattrReader *self, const char *name)
{
  const MlattrOperationData *operation = mlattr_reader_get_operation (self);
  gboolean has_result =
      g_str_has_suffix (name, ".constant")
      || (g_str_has_prefix (name, "memref.") && !g_str_equal (name, "memref.global"));

  if (operation->n_results > (guint) has_result)
    mlattr_reader_note_fault (self, mlattr_reader_get_text (self)->start,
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
      g_array_index (self->syntaxes, MlattrNameSyntax, mlattr_reader_get_operation (self)->name);
  guint id = self->statement.operation;
  gboolean is_known = mlattr_reader_get_text (self)->syntax == MLATTR_SYNTAX_KNOWN;

  /* A declaration may name its arguments, yet has no block. */
  if (mlattr_program_has_trait (self->program, id, MLATTR_TRAIT_FUNCTION)
      && mlattr_reader_get_operation (self)->first_region == MLATTR_NO_INDEX)
    {
      g_array_set_size (self->value_tokens, self->statement.first_value_token);
      add_region (self, id);
    }

  if (is_known)
    mlattr_reader_set_operand_types (self);
  add_operands (self);
  if (mlattr_reader_get_operation (self)->n_results > 0)
    mlattr_reader_set_result_types (self, syntax.rule);
  if (is_known && !mlattr_program_has_trait (self->program, id, MLATTR_TRAIT_CALL))
    end_known_form (self, syntax.known_name);

  if (mlattr_reader_get_operation (self)->n_operands > 0)
    mlattr_reader_add_symbol_use (self, self->statement.symbol);
  else if (self->statement.symbol != NULL)
    mlattr_reader_get_operation (self)->symbol = self->statement.symbol;
  end_operation (self);
}

static void
continue_skimming (MlattrReader *self)
{
  if (mlattr_reader_skim (self))
    open_region (self);
  else
    end_custom (self);
}

/* The next functions read the generic form. One that returns FALSE has noted a fault, and the rest
 * of the operation is then skimmed. */

static void
skim_damaged (MlattrReader *self)
{
  mlattr_reader_get_text (self)->syntax = MLATTR_SYNTAX_OPAQUE;
  self->statement.may_end = TRUE;
  continue_skimming (self);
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
      mlattr_reader_read_value_token (self)->is_assigned = TRUE;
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
  mlattr_reader_get_operation (self)->properties = entry;
  return expect (self, '>');
}

/* Reads a list of types from after its `(` to after its `)`, and appends them to `types`. */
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
  guint n_operands = self->value_tokens->len - self->statement.first_value_token, n_inputs;

  if (!list_function_type (self, &ahead, &n_inputs))
    {
      mlattr_reader_note_fault (self, mlattr_lexer_mark (&self->lexer), "expected a function type");
      return FALSE;
    }

  guint n_results = self->types->len - n_inputs,
        n_names = mlattr_reader_get_operation (self)->n_results;
  if (n_inputs != n_operands)
    mlattr_reader_note_fault (self, mlattr_reader_get_text (self)->start,
                              "the operation has %u operands, and types for %u", n_operands,
                              n_inputs);
  if (n_names != 0 && n_names != n_results)
    mlattr_reader_note_fault (self, mlattr_reader_get_text (self)->start,
                              "the operation has %u results, and names for %u", n_results, n_names);
  if (n_inputs != n_operands || (n_names != 0 && n_names != n_results))
    return FALSE;

  mlattr_reader_pass_to (self, ahead.p);
  if (n_names == 0)
    mlattr_program_link_results (self->program, self->statement.operation,
                                 mlattr_reader_add_values (self, n_results), n_results);
  for (guint i = 0; i < n_inputs; i++)
    mlattr_reader_get_value_token (self, self->statement.first_value_token + i)->type =
        intern_listed_type (self, i);
  for (guint i = 0; i < n_results; i++)
    mlattr_program_get_value (self->program, mlattr_reader_get_operation (self)->first_result + i)
        ->type = intern_listed_type (self, n_inputs + i);
  return TRUE;
}

static void
read_generic_tail (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;

  if (mlattr_lexer_peek (lexer) == '{')
    {
      guint attributes = read_dictionary (self);

      mlattr_reader_get_operation (self)->attributes = attributes;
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
      mlattr_reader_get_operation (self)->location = mlattr_reader_read_location (self);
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
      g_array_index (self->syntaxes, MlattrNameSyntax, mlattr_reader_get_operation (self)->name)
          .known_name;
  MlattrLexer ahead = self->lexer;

  /* StableHLO has a second form, for a constant whose result is not of its value's type. */
  if (g_strcmp0 (known_name, "stablehlo.constant") == 0 && mlattr_lexer_peek (&ahead) == '(')
    known_name = NULL;

  mlattr_reader_get_text (self)->syntax =
      known_name != NULL ? MLATTR_SYNTAX_KNOWN : MLATTR_SYNTAX_OPAQUE;
  if (known_name != NULL)
    {
      mlattr_reader_get_operation (self)->properties =
          add_custom_entry (self, MLATTR_ENTRY_CUSTOM_PROPERTIES, known_name);
      mlattr_reader_get_operation (self)->attributes =
          add_custom_entry (self, MLATTR_ENTRY_CUSTOM_ATTRIBUTES, known_name);
    }
  else if (self->file->file.error == NULL)
    mlattr_text_file_refuse_syntax (self->file, self->statement.operation, &self->file->file.error);

  if (mlattr_lexer_peek (&ahead) == '"'
      && mlattr_program_is_named (self->program, self->statement.operation, "torch.operator"))
    mlattr_reader_get_operation (self)->properties = mlattr_reader_intern_entry (
        self, MLATTR_ENTRY_OPERATOR,
        (MlattrSpan){ ahead.p, mlattr_skip_string (ahead.p, ahead.end) });
  continue_skimming (self);
}

/* Returns FALSE, and reads nothing, if no operation is next. */
static gboolean
read_operation (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer, ahead = *lexer;
  MlattrOperationText text = { .start = lexer->p, .chunk = self->chunk };
  guint64 n_results = *lexer->p == '%' ? mlattr_reader_skip_results (&ahead) : 0;

  /* A few digits could ask for any number of results, but each needs a type in the text. */
  if ((*lexer->p == '%' && n_results == 0)
      || self->program->values->len + n_results > g_bytes_get_size (self->file->bytes)
      || !mlattr_reader_is_at_operation_name (
          self, ahead, n_results > 0 ? MLATTR_START_REQUIRED : MLATTR_START_POSSIBLE))
    return FALSE;

  gboolean is_generic = mlattr_lexer_peek (&ahead) == '"';
  text.name = is_generic ? (MlattrSpan){ ahead.p, mlattr_skip_string (ahead.p, ahead.end) }
                         : mlattr_lexer_read_word (&ahead);
  text.lead = find_lead (self, text.start);
  lexer->p = text.name.end;
  g_array_append_val (self->file->operations, text);

  if (mlattr_reader_get_region (self)->block == MLATTR_NO_INDEX)
    begin_block (self, mlattr_reader_add_block (self));

  guint id =
      mlattr_program_add_operation (self->program, mlattr_reader_find_name (self, text.name));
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

  if (mlattr_reader_get_text (self)->syntax != MLATTR_SYNTAX_GENERIC)
    continue_skimming (self);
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
  alias.extent = take_extent (self, alias.name.start, lexer->p);
  g_array_append_val (self->file->aliases, alias);
  start_statement (self, MLATTR_NO_INDEX);
}

/* Skips text that is no part of the program. At the top level it is left out of every extent, so
 * that no edit moves it. */
static void
skip_non_program (MlattrReader *self, const char *end)
{
  self->lexer.p = MIN (end, self->lexer.end);
  if (mlattr_reader_is_at_top (self))
    mlattr_reader_get_region (self)->covered = skip_rest_of_line (self, self->lexer.p);
}

static void
read_next (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  const MlattrSpan *non_program = mlattr_reader_find_non_program_text (self);
  char c = *lexer->p;

  if (non_program != NULL)
    skip_non_program (self, non_program->end);
  else if (c == '}' && !mlattr_reader_is_at_top (self))
    close_region (self);
  else if (c == '^' && !mlattr_reader_is_at_top (self))
    read_label (self);
  else if ((c == '#' || c == '!') && mlattr_reader_is_at_top (self)
           && mlattr_reader_is_at_alias (self))
    read_alias (self);
  else if (!read_operation (self))
    {
      const char *start = lexer->p;

      note_expected (self, "an operation");
      mlattr_reader_pass_token (self);
      g_array_append_val (self->file->stray_tokens, ((MlattrSpan){ start, lexer->p }));
      skip_non_program (self, lexer->p);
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
  while (mlattr_lexer_mark (lexer) < lexer->end || !mlattr_reader_is_at_top (self))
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
get_root_portability (const MlattrTextFile *file)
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
  g_autoptr (GArray) value_tokens = g_array_new (FALSE, FALSE, sizeof (MlattrValueToken));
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
    .value_tokens = value_tokens,
    .types = types,
    .names = names,
    .syntaxes = syntaxes,
    .scratch = scratch,
  };

  /* Faults are reported through other lexers, so the errors of this one need no line and column. */
  self.lexer = mlattr_outline_lex_at (self.file->outline, NULL);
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
      get_root_portability (self.file);
  return program;
}
