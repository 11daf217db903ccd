/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-reader-private.h>

#include <mlattr/values/mlattr-opaque-private.h>

/* The reader passes over attributes and types, and notes only the constants and symbols in them.
 * The outline lets it jump over all data. */

/* A longer text is seldom repeated, so it is not worth hashing. */
#define MAX_INTERNED_LENGTH 512

/* In a damaged file, brackets that are open for longer than this are taken not to close. */
#define MAX_UNCLOSED_LENGTH 4096

/* These are the constants and the symbols in an alias. */
typedef struct
{
  GArray *records;
  GPtrArray *symbols;
} Alias;

typedef struct
{
  MlattrSpan text; /* first, so that this is its own key */
  guint entry;
} InternedEntry;

static void
alias_free (gpointer data)
{
  Alias *self = data;

  g_array_unref (self->records);
  g_ptr_array_unref (self->symbols);
  g_free (self);
}

void
mlattr_reader_init_attributes (MlattrReader *self)
{
  self->aliases = g_hash_table_new_full (mlattr_span_hash, mlattr_span_equal, g_free, alias_free);
  self->entries_by_text = g_hash_table_new_full (mlattr_span_hash, mlattr_span_equal, g_free, NULL);
  self->steps_left = g_bytes_get_size (self->file->bytes);
}

void
mlattr_reader_clear_attributes (MlattrReader *self)
{
  g_hash_table_unref (self->aliases);
  g_hash_table_unref (self->entries_by_text);
}

/* Entries */

guint
mlattr_reader_add_entry (MlattrReader *self, MlattrEntryKind kind, MlattrSpan text)
{
  /* An entry needs an operation only to find its chunk. The arguments of a block have none, so they
   * use the last one that was read. */
  MlattrEntryText entry = { text, self->statement.operation, kind };

  if (entry.operation == MLATTR_NO_INDEX)
    entry.operation = self->program->operations->len - 1;
  return g_array_append_val (self->file->entries, entry)->len - 1;
}

guint
mlattr_reader_intern_entry (MlattrReader *self, MlattrEntryKind kind, MlattrSpan text)
{
  /* Two literals with one text are two constants, and an edit may change one of them. */
  if (mlattr_span_length (text) > MAX_INTERNED_LENGTH
      || (kind != MLATTR_ENTRY_FIXED_TYPE && self->last_literal >= text.start))
    return mlattr_reader_add_entry (self, kind, text);

  InternedEntry *known = g_hash_table_lookup (self->entries_by_text, &text);
  MlattrEntryKind known_kind =
      known != NULL ? mlattr_text_file_get_entry (self->file, known->entry)->kind : kind;
  gboolean are_both_types =
      (kind == MLATTR_ENTRY_TYPE || kind == MLATTR_ENTRY_FIXED_TYPE)
      && (known_kind == MLATTR_ENTRY_TYPE || known_kind == MLATTR_ENTRY_FIXED_TYPE);
  if (known != NULL)
    return known_kind == kind || are_both_types ? known->entry
                                                : mlattr_reader_add_entry (self, kind, text);

  InternedEntry added = { text, mlattr_reader_add_entry (self, kind, text) };
  g_hash_table_add (self->entries_by_text, g_memdup2 (&added, sizeof added));
  return added.entry;
}

/* Measuring */

const char *
mlattr_reader_measure_body (MlattrReader *self, const char *start)
{
  const char *end = self->lexer.end, *p = start + 1;

  /* Most bodies are only a shape and an element type, which this loop passes quickly. */
  while (p < end
         && (mlattr_is_word_char (*p) || *p == ',' || *p == '[' || *p == ']' || *p == '?'
             || *p == ' '))
    p++;
  if (p < end && *p == '>')
    return p + 1;

  /* Once brackets have failed to close, each try could run to the end of the file. */
  gsize length = self->has_broken_body ? 0 : mlattr_measure_opaque_body (start, end);
  self->has_broken_body |= length == 0;
  return length > 0 ? start + length : NULL;
}

void
mlattr_reader_skip_brackets (MlattrReader *self, MlattrLexer *lexer)
{
  const char *start = lexer->p;
  guint depth = 0;

  do
    {
      char c = mlattr_lexer_peek (lexer);

      /* Once brackets have failed to close, each try could run to the end of the file. */
      self->has_open_brackets |= lexer->p == self->lexer.end;
      if (lexer->p == lexer->end
          || (self->has_open_brackets && lexer->p - start > MAX_UNCLOSED_LENGTH))
        return;
      if (c == '"')
        {
          lexer->p = mlattr_skip_string (lexer->p, lexer->end);
          continue;
        }

      char next = ++lexer->p < lexer->end ? *lexer->p : '\0';
      if ((c == '-' && next == '>') || ((c == '<' || c == '>') && next == '=' && depth > 1))
        lexer->p++;
      else if (c == '<' || c == '(')
        depth++;
      else if (c == '>' || c == ')')
        depth--;
    }
  while (depth > 0);
}

static gboolean
takes_parameters (MlattrSpan word)
{
  return mlattr_span_is (word, "tensor") || mlattr_span_is (word, "memref")
         || mlattr_span_is (word, "vector") || mlattr_span_is (word, "complex")
         || mlattr_span_is (word, "tuple");
}

static gboolean
skip_simple_type (MlattrReader *self, MlattrLexer *lexer)
{
  if (mlattr_lexer_peek (lexer) == '!')
    {
      mlattr_lexer_read_name (lexer);
      if (lexer->p < lexer->end && *lexer->p == '<')
        lexer->p = mlattr_reader_measure_body (self, lexer->p) ?: lexer->p;
      return TRUE;
    }

  MlattrSpan word = mlattr_lexer_read_word (lexer);
  if (takes_parameters (word) && mlattr_lexer_peek (lexer) == '<')
    mlattr_reader_skip_brackets (self, lexer);
  return word.start < word.end;
}

MlattrSpan
mlattr_reader_measure_type (MlattrReader *self, MlattrLexer *lexer)
{
  const char *start = mlattr_lexer_mark (lexer);
  gboolean is_type = TRUE;

  if (mlattr_lexer_peek (lexer) != '(')
    is_type = skip_simple_type (self, lexer);
  else
    {
      mlattr_reader_skip_brackets (self, lexer);
      if (!mlattr_lexer_accept_token (lexer, "->"))
        is_type = FALSE;
      else if (mlattr_lexer_peek (lexer) == '(')
        mlattr_reader_skip_brackets (self, lexer);
      else
        is_type = skip_simple_type (self, lexer);
    }

  if (!is_type)
    lexer->p = start;
  return (MlattrSpan){ start, lexer->p };
}

/* Constants and symbols */

static void
add_constant (MlattrReader *self, guint record)
{
  MlattrConstantReference reference = { record, self->statement.operation, self->attribute };

  if (self->alias != NULL)
    g_array_append_val (((Alias *) self->alias)->records, record);
  else if (reference.operation != MLATTR_NO_INDEX)
    g_array_append_val (self->file->file.constants, reference);
}

void
mlattr_reader_add_symbol_use (MlattrReader *self, const char *symbol)
{
  MlattrSymbolUse use = { self->statement.operation, symbol };

  if (symbol == NULL)
    return;

  if (self->alias != NULL)
    g_ptr_array_add (((Alias *) self->alias)->symbols, (gpointer) symbol);
  else if (use.operation != MLATTR_NO_INDEX)
    g_array_append_val (self->file->file.symbol_uses, use);
}

static void
use_alias (MlattrReader *self, MlattrSpan name)
{
  const Alias *alias =
      g_hash_table_size (self->aliases) > 0 ? g_hash_table_lookup (self->aliases, &name) : NULL;

  if (alias == NULL)
    return;

  for (guint i = 0; i < alias->records->len && self->steps_left-- > 0; i++)
    add_constant (self, g_array_index (alias->records, guint, i));
  for (guint i = 0; i < alias->symbols->len && self->steps_left-- > 0; i++)
    mlattr_reader_add_symbol_use (self, alias->symbols->pdata[i]);
}

void
mlattr_reader_begin_alias (MlattrReader *self)
{
  Alias alias = { g_array_new (FALSE, FALSE, sizeof (guint)), g_ptr_array_new () };

  self->alias = g_memdup2 (&alias, sizeof alias);
}

void
mlattr_reader_end_alias (MlattrReader *self, MlattrSpan name)
{
  Alias *alias = g_steal_pointer (&self->alias);

  if (alias->records->len > 0 || alias->symbols->len > 0)
    g_hash_table_insert (self->aliases, g_memdup2 (&name, sizeof name), alias);
  else
    alias_free (alias);
}

/* Gives the first literal that ends after the lexer's position, or NULL. */
static inline const MlattrLiteral *
peek_literal (MlattrReader *self)
{
  GArray *literals = self->file->outline->literals;

  for (; self->next_literal < literals->len; self->next_literal++)
    if (g_array_index (literals, MlattrLiteral, self->next_literal).text.end > self->lexer.p)
      return &g_array_index (literals, MlattrLiteral, self->next_literal);
  return NULL;
}

static inline gboolean
pass_literal (MlattrReader *self)
{
  const MlattrLiteral *literal = peek_literal (self);

  if (literal == NULL || literal->text.start > self->lexer.p)
    return FALSE;

  if (self->record_of_literal != NULL)
    add_constant (self, self->record_of_literal[self->next_literal]);
  self->last_literal = literal->text.start;
  self->lexer.p = MIN (literal->text.end, self->lexer.end);
  return TRUE;
}

/* Takes ownership of @string, which is NULL if @lexer failed to read it. */
static const char *
intern_string (MlattrReader *self, MlattrLexer *lexer, MlattrStringAttr *string)
{
  g_autoptr (MlattrStringAttr) taken = string;
  gsize length = 0;
  const guint8 *text = taken != NULL ? mlattr_string_attr_get_data (taken, &length) : NULL;

  g_clear_error (&lexer->error);
  return length > 0 ? mlattr_program_file_intern (&self->file->file, text, length) : NULL;
}

const char *
mlattr_reader_read_symbol (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;

  lexer->p++;
  if (lexer->p == lexer->end || (*lexer->p != '"' && !mlattr_is_symbol_char (*lexer->p)))
    return NULL;
  return intern_string (self, lexer, mlattr_lexer_read_symbol (lexer));
}

void
mlattr_reader_pass_to (MlattrReader *self, const char *end)
{
  MlattrLexer *lexer = &self->lexer;

  while (lexer->p < end)
    {
      const MlattrLiteral *literal = peek_literal (self);
      const char *stop = literal != NULL ? CLAMP (literal->text.start, lexer->p, end) : end;

      lexer->p = mlattr_find_any (lexer->p, stop, "\"#!@");
      if (lexer->p == end || pass_literal (self))
        continue;

      if (*lexer->p == '"')
        lexer->p = mlattr_skip_string (lexer->p, end);
      else if (*lexer->p == '@')
        mlattr_reader_add_symbol_use (self, mlattr_reader_read_symbol (self));
      else
        use_alias (self, mlattr_lexer_read_name (lexer));
    }
}

void
mlattr_reader_pass_token (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  char c = *lexer->p;

  if (pass_literal (self))
    return;

  if (mlattr_is_word_char (c))
    while (lexer->p < lexer->end && mlattr_is_word_char (*lexer->p))
      lexer->p++;
  else if (c == '"')
    lexer->p = mlattr_skip_string (lexer->p, lexer->end);
  else if (c == '@')
    mlattr_reader_add_symbol_use (self, mlattr_reader_read_symbol (self));
  else if (c == '#' || c == '!')
    {
      MlattrSpan name = mlattr_lexer_read_name (lexer);

      if (lexer->p == lexer->end || *lexer->p != '<')
        use_alias (self, name);
      else
        mlattr_reader_pass_to (self, mlattr_reader_measure_body (self, lexer->p) ?: lexer->p);
    }
  else
    lexer->p++;
}

guint
mlattr_reader_read_location (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  const char *start = mlattr_lexer_mark (lexer);

  mlattr_reader_skip_brackets (self, lexer);
  return mlattr_reader_add_entry (self, MLATTR_ENTRY_LOCATION, (MlattrSpan){ start, lexer->p });
}

/* Dictionaries */

/* Tells whether a key and its `=` come next. A comma inside `<…>` does not mislead this, since
 * builtin syntax has no `word =` there. */
static gboolean
is_at_key (MlattrLexer ahead)
{
  if (*ahead.p == '"')
    ahead.p = mlattr_skip_string (ahead.p, ahead.end);
  else if (mlattr_span_length (mlattr_lexer_read_word (&ahead)) == 0)
    return FALSE;
  return mlattr_lexer_peek (&ahead) == '=';
}

/* VHLO has `#vhlo.string_v1<"name">` where the builtin dialect has a string or a symbol. */
static const char *
peek_string_value (MlattrReader *self)
{
  MlattrLexer ahead = self->lexer;

  mlattr_lexer_accept (&ahead, '=');
  mlattr_lexer_read_name (&ahead);
  mlattr_lexer_accept (&ahead, '<');
  return intern_string (self, &ahead, mlattr_lexer_read_string (&ahead));
}

static void
read_key (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  guint operation = self->statement.operation;

  if (*lexer->p == '"')
    {
      MlattrLexer string = *lexer;

      self->attribute = intern_string (self, &string, mlattr_lexer_read_string (&string));
      lexer->p = mlattr_skip_string (lexer->p, lexer->end);
    }
  else
    {
      MlattrSpan word = mlattr_lexer_read_word (lexer);

      self->attribute =
          mlattr_program_file_intern (&self->file->file, word.start, mlattr_span_length (word));
    }

  if (operation == MLATTR_NO_INDEX || self->attribute == NULL)
    return;
  if (g_str_equal (self->attribute, "sym_name"))
    mlattr_program_get_operation (self->program, operation)->symbol = peek_string_value (self);
  else if (mlattr_program_has_trait (self->program, operation, MLATTR_TRAIT_VHLO)
           && g_strv_contains (mlattr_vhlo_symbol_attributes, self->attribute))
    mlattr_reader_add_symbol_use (self, peek_string_value (self));
}

void
mlattr_reader_pass_dictionary (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  guint n_braces = 0, n_brackets = 0;
  char previous = '\0';

  do
    {
      char c = mlattr_lexer_peek (lexer);

      if (lexer->p == lexer->end)
        {
          mlattr_reader_note_fault (self, lexer->p, "expected '}', found the end");
          break;
        }

      if (n_braces == 1 && n_brackets == 0 && (previous == '{' || previous == ',')
          && is_at_key (*lexer))
        read_key (self);
      else if (c == '%' && self->statement.operation != MLATTR_NO_INDEX)
        mlattr_reader_read_value_token (self)->is_assigned = TRUE;
      else
        mlattr_reader_pass_token (self);

      n_braces += (c == '{') - (c == '}');
      n_brackets += (c == '(' || c == '[') - (n_brackets > 0 && (c == ')' || c == ']'));
      previous = c;
    }
  while (n_braces > 0);
  self->attribute = NULL;
}
