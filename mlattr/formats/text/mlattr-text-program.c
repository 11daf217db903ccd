/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-text-source-private.h>

#include <mlattr/formats/text/mlattr-value-scope-private.h>
#include <mlattr/ir/mlattr-traits-private.h>
#include <mlattr/text/mlattr-quantized-text-private.h>
#include <mlattr/values/mlattr-opaque-private.h>

/* Reads the program of a text from its tokens alone, since each dialect has a syntax of its own.
 * What they all share is `%results = name`, then anything in balanced brackets, where a `{` opens a
 * dictionary or a region, and then perhaps `loc(…)`. The outline lets this skip all data. */

/* The operation or alias that is being read in a region. */
typedef struct
{
  guint operation;  /* or MLATTR_NO_INDEX */
  GArray *alias;    /* the constants in it, if it is one */
  guint n_brackets; /* the open `(` and `[` */
  guint n_dictionaries;
  const char *attribute; /* the current key of the outermost dictionary */
  guint attribute_brackets;
  gboolean is_generic;
  gboolean may_end;        /* it has given types or a region, so another may follow on its line */
  gboolean is_at_location; /* what follows is no attribute */
} Statement;

typedef struct
{
  guint parent;
  Statement statement;
  MlattrScopeMark mark;
} Region;

typedef struct
{
  MlattrTextSource *source;
  MlattrProgram *program;
  MlattrLexer lexer;
  guint chunk;
  guint next_literal;
  guint next_section;
  char previous; /* the last character of the last token */
  gboolean is_line_start;
  gboolean has_broken_body;

  GArray *regions;
  MlattrValueScope scope;
  GArray *mentions;    /* the `%names` of the statement, which may be operands or arguments */
  GHashTable *aliases; /* MlattrSpan → the GArray of its constants */
  gint64 steps_left;   /* through aliases, which may double in each */
  GString *name;
} Reader;

static Region *
get_region (Reader *self)
{
  return &g_array_index (self->regions, Region, self->regions->len - 1);
}

static Statement *
get_statement (Reader *self)
{
  return &get_region (self)->statement;
}

/* NULL between operations. */
static MlattrProgramOperation *
get_operation (Reader *self)
{
  guint index = get_statement (self)->operation;

  return index != MLATTR_NO_INDEX ? mlattr_program_get_operation (self->program, index) : NULL;
}

static gboolean
is_outside_brackets (Reader *self)
{
  return get_statement (self)->n_brackets == 0 && get_statement (self)->n_dictionaries == 0;
}

static const char *
intern (Reader *self, MlattrSpan text)
{
  return mlattr_program_intern (self->program, text.start, mlattr_span_length (text));
}

/* Takes @string. */
static const char *
intern_string (Reader *self, MlattrStringAttr *string)
{
  g_autoptr (MlattrStringAttr) taken = string;
  gsize length = 0;
  const guint8 *text = taken != NULL ? mlattr_string_attr_get_data (taken, &length) : NULL;

  g_clear_error (&self->lexer.error);
  return length > 0 ? mlattr_program_intern (self->program, text, length) : NULL;
}

static void
skip_string (MlattrLexer *lexer)
{
  lexer->p = mlattr_skip_string (lexer->p, lexer->end);
}

static guint64
get_place (Reader *self)
{
  return 1 + self->lexer.p - self->lexer.start;
}

/* Statements */

static void
use_value (Reader *self, MlattrSpan name)
{
  get_operation (self)->has_operands = TRUE;
  mlattr_value_scope_use (&self->scope, name, get_statement (self)->operation);
}

static void
end_statement (Reader *self)
{
  for (guint i = 0; i < self->mentions->len && get_operation (self) != NULL; i++)
    use_value (self, g_array_index (self->mentions, MlattrSpan, i));
  self->mentions->len = 0;
  *get_statement (self) = (Statement){ .operation = MLATTR_NO_INDEX };
}

static gboolean
try_dialect (Reader *self, const char *dialect, MlattrSpan word)
{
  g_string_assign (self->name, dialect);
  g_string_append_c (self->name, '.');
  g_string_append_len (self->name, word.start,
                       MIN (mlattr_span_length (word), MLATTR_MAX_NAME_LENGTH));
  return mlattr_is_known_operation (self->name->str, self->name->len);
}

/* Puts the full name of an operation that has no dot in `name`. Returns whether it is known. */
static gboolean
complete_name (Reader *self, MlattrSpan word)
{
  guint parent = get_region (self)->parent;
  const char *around = parent != MLATTR_NO_INDEX
                           ? mlattr_program_get_operation (self->program, parent)->name
                           : "builtin.module";
  const char *given = mlattr_get_default_dialect (around, strlen (around));
  g_autofree char *dialect =
      given != NULL ? g_strdup (given) : g_strndup (around, strcspn (around, "."));

  if (try_dialect (self, "builtin", word))
    return TRUE;
  return try_dialect (self, dialect, word);
}

static gboolean
has_dot (MlattrSpan word)
{
  return memchr (word.start, '.', mlattr_span_length (word)) != NULL;
}

/* Whether the name of an operation is next. With @is_sure, any word is one. */
static gboolean
is_at_operation_name (Reader *self, MlattrLexer ahead, gboolean is_sure)
{
  if (mlattr_lexer_peek (&ahead) == '"')
    {
      skip_string (&ahead);
      return mlattr_lexer_peek (&ahead) == '(';
    }

  MlattrSpan word = mlattr_lexer_read_word (&ahead);
  if (word.start == word.end || mlattr_lexer_peek (&ahead) == '=')
    return FALSE;
  return is_sure || has_dot (word) || complete_name (self, word);
}

static const char *
read_operation_name (Reader *self)
{
  if (mlattr_lexer_peek (&self->lexer) == '"')
    {
      MlattrSpan name = { self->lexer.p + 1 };

      skip_string (&self->lexer);
      name.end = MAX (self->lexer.p - 1, name.start);
      return intern (self, name);
    }

  MlattrSpan word = mlattr_lexer_read_word (&self->lexer);
  if (has_dot (word))
    return intern (self, word);

  complete_name (self, word);
  return mlattr_program_intern (self->program, self->name->str, self->name->len);
}

static void
begin_operation (Reader *self, const char *start)
{
  end_statement (self);

  Statement *statement = get_statement (self);
  statement->is_generic = mlattr_lexer_peek (&self->lexer) == '"';
  statement->operation = mlattr_program_add_operation (self->program, read_operation_name (self),
                                                       get_region (self)->parent);
  get_operation (self)->chunk = self->chunk;
  get_operation (self)->start = start - self->lexer.start;
}

static gboolean
is_at_statement_start (Reader *self)
{
  return self->is_line_start || get_statement (self)->operation == MLATTR_NO_INDEX;
}

/* A word in the middle of a line may be an option, as in `applies stablehlo.add`. */
static gboolean
read_operation_without_results (Reader *self)
{
  if (!is_outside_brackets (self) || strchr ("=,<:", self->previous) != NULL)
    return FALSE;
  if (!is_at_statement_start (self) && !get_statement (self)->may_end)
    return FALSE;
  if (!is_at_operation_name (self, self->lexer, FALSE))
    return FALSE;

  begin_operation (self, self->lexer.p);
  return TRUE;
}

/* Moves past one of `%a, %b:2`, and returns its name. */
static MlattrSpan
read_result (MlattrLexer *lexer)
{
  MlattrSpan name = mlattr_lexer_read_name (lexer);

  if (mlattr_lexer_accept (lexer, ':'))
    mlattr_lexer_read_digits (lexer, &(guint){ 0 });
  return name;
}

static gboolean
read_operation_with_results (Reader *self)
{
  MlattrLexer results = self->lexer, ahead = self->lexer;

  if (!is_outside_brackets (self) || self->previous == ',')
    return FALSE;

  do
    read_result (&ahead);
  while (mlattr_lexer_accept (&ahead, ',') && mlattr_lexer_peek (&ahead) == '%');
  if (!mlattr_lexer_accept (&ahead, '=')
      || !is_at_operation_name (self, ahead, is_at_statement_start (self)))
    return FALSE;

  self->lexer = ahead;
  begin_operation (self, results.p);
  get_operation (self)->has_results = TRUE;
  do
    mlattr_value_scope_define (&self->scope, read_result (&results),
                               get_statement (self)->operation);
  while (mlattr_lexer_accept (&results, ','));
  return TRUE;
}

/* Regions */

static void
push_region (Reader *self, guint parent)
{
  Region region = {
    .parent = parent,
    .statement = { .operation = MLATTR_NO_INDEX },
    .mark = mlattr_value_scope_open (&self->scope),
  };

  g_array_append_val (self->regions, region);
}

/* Custom syntax names the arguments of a region before it, among the operands. A name that is not
 * defined is one of those, and so is every name of a function. */
static void
open_region (Reader *self)
{
  MlattrProgramOperation *operation = get_operation (self);
  Statement *statement = get_statement (self);
  guint n_arguments = 0;

  for (guint i = 0; operation != NULL && i < self->mentions->len; i++)
    {
      MlattrSpan name = g_array_index (self->mentions, MlattrSpan, i);

      if (statement->is_generic
          || (operation->symbol == NULL && mlattr_value_scope_has (&self->scope, name)))
        use_value (self, name);
      else
        g_array_index (self->mentions, MlattrSpan, n_arguments++) = name;
    }

  statement->may_end = TRUE;
  push_region (self, operation != NULL ? statement->operation : get_region (self)->parent);
  for (guint i = 0; i < n_arguments; i++)
    mlattr_value_scope_define (&self->scope, g_array_index (self->mentions, MlattrSpan, i),
                               MLATTR_NO_INDEX);
  self->mentions->len = 0;
}

static void
close_region (Reader *self)
{
  end_statement (self);
  mlattr_value_scope_close (&self->scope, get_region (self)->mark);
  g_array_set_size (self->regions, self->regions->len - 1);
}

/* From after the `{`. */
static gboolean
is_at_region (Reader *self)
{
  MlattrLexer ahead = self->lexer;
  char first = mlattr_lexer_peek (&ahead);

  if (get_statement (self)->n_dictionaries > 0 || get_statement (self)->alias != NULL)
    return FALSE;
  if (first == '%' || first == '^' || first == '}')
    return TRUE;
  if (first == '"')
    return is_at_operation_name (self, ahead, TRUE);

  MlattrSpan word = mlattr_lexer_read_word (&ahead);
  char next = mlattr_lexer_peek (&ahead);
  if (word.start == word.end || next == '=' || next == ',')
    return FALSE;
  if (next != '}')
    return TRUE;

  /* `{ return }` or `{ some.flag }`. MLIR breaks the line in a region, and not in a dictionary. */
  if (memchr (self->lexer.p, '\n', word.start - self->lexer.p) != NULL)
    return TRUE;
  if (has_dot (word))
    return mlattr_is_known_operation (word.start, mlattr_span_length (word));
  return mlattr_span_is (word, "return");
}

static void
read_label (Reader *self)
{
  MlattrLexer *lexer = &self->lexer;
  gboolean is_label =
      is_outside_brackets (self) && is_at_statement_start (self) && self->previous != ',';

  mlattr_lexer_read_name (lexer);
  if (is_label)
    end_statement (self);
}

/* Attributes */

static void
hold (Reader *self, guint record)
{
  Statement *statement = get_statement (self);

  if (statement->is_at_location)
    return;

  if (statement->alias != NULL)
    g_array_append_val (statement->alias, record);
  else if (statement->operation != MLATTR_NO_INDEX)
    mlattr_program_add_holding (self->program, record, statement->operation, statement->attribute);
}

static void
hold_alias (Reader *self, MlattrSpan name)
{
  GArray *records = g_hash_table_lookup (self->aliases, &name);

  if (records == NULL || records == get_statement (self)->alias)
    return;

  for (guint i = 0; i < records->len && self->steps_left-- > 0; i++)
    hold (self, g_array_index (records, guint, i));
}

/* Passes the literal at the lexer's position, if there is one. */
static gboolean
read_literal (Reader *self)
{
  GArray *literals = self->source->outline.literals;

  for (; self->next_literal < literals->len; self->next_literal++)
    {
      MlattrSpan text = g_array_index (literals, MlattrLiteral, self->next_literal).text;

      if (text.start > self->lexer.p)
        return FALSE;
      if (text.end <= self->lexer.p)
        continue;

      hold (self, self->source->record_of_literal[self->next_literal++]);
      self->lexer.p = text.end;
      return TRUE;
    }
  return FALSE;
}

/* In the body of a dialect's type or attribute, only literals and aliases count. */
static void
read_body (Reader *self)
{
  MlattrLexer *lexer = &self->lexer;
  const char *end = lexer->p + mlattr_measure_opaque_body (lexer->p, lexer->end);

  self->has_broken_body = end == lexer->p;
  while (lexer->p < end)
    {
      if (read_literal (self))
        continue;

      if (*lexer->p == '"')
        skip_string (lexer);
      else if (*lexer->p == '#')
        hold_alias (self, mlattr_lexer_read_name (lexer));
      else
        lexer->p++;
    }
}

static void
read_alias_or_dialect_value (Reader *self)
{
  MlattrLexer *lexer = &self->lexer;
  MlattrSpan name = mlattr_lexer_read_name (lexer);
  const MlattrChunk *chunk = self->source->outline.chunks->pdata[self->chunk];
  MlattrLexer ahead = *lexer;

  if (lexer->p < lexer->end && *lexer->p == '<' && !self->has_broken_body)
    read_body (self);
  else if (self->regions->len == 1 && mlattr_lexer_accept (&ahead, '=')
           && g_hash_table_lookup (chunk->aliases, &name) == ahead.p)
    {
      GArray *records = g_array_new (FALSE, FALSE, sizeof (guint));

      end_statement (self);
      get_statement (self)->alias = records;
      g_hash_table_insert (self->aliases, g_memdup2 (&name, sizeof name), records);
    }
  else
    hold_alias (self, name);
}

static void
read_key (Reader *self)
{
  MlattrLexer *lexer = &self->lexer;
  MlattrProgramOperation *operation = get_operation (self);
  const char *key;

  if (*lexer->p == '"')
    {
      MlattrLexer string = *lexer;

      key = intern_string (self, mlattr_lexer_read_string (&string));
      mlattr_lexer_clear (&string);
      skip_string (lexer);
    }
  else
    key = intern (self, mlattr_lexer_read_word (lexer));
  get_statement (self)->attribute = key;

  g_auto (MlattrLexer) ahead = *lexer;
  if (operation != NULL && g_strcmp0 (key, "sym_name") == 0 && mlattr_lexer_accept (&ahead, '='))
    {
      /* VHLO has `#vhlo.string_v1<"name">`. */
      mlattr_lexer_read_name (&ahead);
      mlattr_lexer_accept (&ahead, '<');
      operation->symbol = intern_string (self, mlattr_lexer_read_string (&ahead));
    }
}

static gboolean
is_at_key (Reader *self)
{
  Statement *statement = get_statement (self);

  if (statement->n_dictionaries != 1 || statement->n_brackets != statement->attribute_brackets)
    return FALSE;
  if (self->previous != '{' && self->previous != ',')
    return FALSE;

  /* A comma may also stand inside `<…>`, where no `=` follows a word in builtin syntax. */
  MlattrLexer ahead = self->lexer;
  if (*ahead.p == '"')
    skip_string (&ahead);
  else
    mlattr_lexer_read_word (&ahead);
  return mlattr_lexer_peek (&ahead) == '=';
}

static void
read_symbol (Reader *self)
{
  MlattrProgramOperation *operation = get_operation (self);
  MlattrLexer *lexer = &self->lexer;

  lexer->p++;
  if (lexer->p == lexer->end || (*lexer->p != '"' && !mlattr_is_symbol_char (*lexer->p)))
    return;

  const char *symbol = intern_string (self, mlattr_lexer_read_symbol (lexer));
  if (operation == NULL || symbol == NULL)
    return;

  if (operation->has_results)
    mlattr_program_add_reference (self->program, get_statement (self)->operation, symbol);
  else if (operation->symbol == NULL && is_outside_brackets (self) && self->mentions->len == 0)
    operation->symbol = symbol;
}

/* Tokens */

static void
read_word_or_string (Reader *self)
{
  MlattrLexer *lexer = &self->lexer;

  if (is_at_key (self))
    read_key (self);
  else if (read_operation_without_results (self))
    return;
  else if (*lexer->p == '"')
    skip_string (lexer);
  else if (mlattr_span_is (mlattr_lexer_read_word (lexer), "loc") && is_outside_brackets (self))
    {
      get_statement (self)->is_at_location = get_statement (self)->may_end = TRUE;
      if (get_operation (self) != NULL)
        get_operation (self)->location = get_place (self);
    }
}

static void
read_value (Reader *self)
{
  if (read_operation_with_results (self))
    return;

  MlattrSpan name = mlattr_lexer_read_name (&self->lexer);
  if (get_operation (self) != NULL)
    g_array_append_val (self->mentions, name);
  else
    mlattr_value_scope_define (&self->scope, name, MLATTR_NO_INDEX);
}

static void
open_brace (Reader *self)
{
  Statement *statement = get_statement (self);

  if (is_at_region (self))
    open_region (self);
  else if (statement->n_dictionaries++ == 0)
    statement->attribute_brackets = statement->n_brackets;
}

static void
close_brace (Reader *self)
{
  Statement *statement = get_statement (self);

  if (statement->n_dictionaries == 0 && self->regions->len > 1)
    close_region (self);
  else if (statement->n_dictionaries > 0 && --statement->n_dictionaries == 0)
    statement->attribute = NULL;
}

/* The last type after a `:` or a `->` is taken for that of the result. */
static void
note_type (Reader *self)
{
  if (!is_outside_brackets (self) || get_operation (self) == NULL)
    return;

  get_statement (self)->may_end = TRUE;
  if (get_operation (self)->has_results)
    get_operation (self)->result_type = get_place (self);
}

static void
read_punctuation (Reader *self)
{
  Statement *statement = get_statement (self);
  char c = *self->lexer.p++;

  if (c == '{')
    open_brace (self);
  else if (c == '}')
    close_brace (self);
  else if (c == '(' || c == '[')
    statement->n_brackets++;
  else if ((c == ')' || c == ']') && statement->n_brackets > 0)
    statement->n_brackets--;
  else if (c == ':' || (c == '>' && self->previous == '-'))
    note_type (self);
}

static gboolean
skip_section (Reader *self)
{
  GArray *sections = self->source->outline.sections;

  if (self->next_section == sections->len
      || g_array_index (sections, MlattrSpan, self->next_section).start > self->lexer.p)
    return FALSE;

  MlattrSpan section = g_array_index (sections, MlattrSpan, self->next_section++);
  self->lexer.p = MIN (MAX (self->lexer.p, section.end), self->lexer.end);
  return TRUE;
}

static void
read_token (Reader *self)
{
  MlattrLexer *lexer = &self->lexer;
  char c = *lexer->p;

  if (read_literal (self) || skip_section (self))
    return;

  if (mlattr_is_word_start (c) || c == '"')
    read_word_or_string (self);
  else if (c == '%')
    read_value (self);
  else if (c == '#' || c == '!')
    read_alias_or_dialect_value (self);
  else if (c == '^')
    read_label (self);
  else if (c == '@')
    read_symbol (self);
  else if (g_ascii_isdigit (c))
    while (lexer->p < lexer->end && mlattr_is_word_char (*lexer->p))
      lexer->p++;
  else
    read_punctuation (self);
}

static void
read_chunk (Reader *self)
{
  const MlattrChunk *chunk = self->source->outline.chunks->pdata[self->chunk];
  MlattrLexer *lexer = &self->lexer;

  lexer->p = chunk->text.start;
  lexer->end = chunk->text.end;
  self->previous = '\n';
  push_region (self, MLATTR_NO_INDEX);
  for (const char *gap = lexer->p; mlattr_lexer_mark (lexer) < lexer->end; gap = lexer->p)
    {
      self->is_line_start = lexer->p > gap && memchr (gap, '\n', lexer->p - gap) != NULL;
      read_token (self);
      self->previous = lexer->p[-1];

      /* A type follows an arrow as it does a colon, and `index` may be an operation's name too. */
      if (self->previous == '>' && lexer->p - chunk->text.start > 1 && lexer->p[-2] == '-')
        self->previous = ':';

      /* What follows the colon of a label is no type. */
      if (self->previous == ':' && get_operation (self) == NULL)
        self->previous = '\n';
    }
  while (self->regions->len > 0)
    close_region (self);
  g_hash_table_remove_all (self->aliases);
}

/* Values */

typedef struct
{
  MlattrTextSource *source;
  MlattrParser parser;
} ValueReader;

static gpointer
read_value_at (gpointer state, guint chunk, guint64 at, GType class)
{
  ValueReader *self = state;
  MlattrParser *parser = &self->parser;
  const char *text = g_bytes_get_data (self->source->source.bytes, NULL);

  if (parser->chunk != self->source->outline.chunks->pdata[chunk])
    {
      mlattr_parser_clear (parser);
      *parser = (MlattrParser){ .chunk = self->source->outline.chunks->pdata[chunk] };
    }
  mlattr_lexer_clear (&parser->lexer);
  parser->lexer = mlattr_text_source_peek_at (self->source, text + at);
  if (class == MLATTR_TYPE_LOCATION)
    return mlattr_parse_location (parser);

  /* The first of a list of results. */
  mlattr_lexer_accept (&parser->lexer, '(');

  MlattrShapedType *quantized = NULL;
  if (class == MLATTR_TYPE_SHAPED_TYPE)
    quantized =
        mlattr_parse_vhlo_quantized_tensor ((MlattrSpan){ parser->lexer.p, parser->lexer.end });
  if (quantized != NULL)
    return quantized;

  g_autoptr (GObject) type = mlattr_parse_type (parser);
  return G_TYPE_CHECK_INSTANCE_TYPE (type, class) ? g_steal_pointer (&type) : NULL;
}

static void
value_reader_free (gpointer state)
{
  mlattr_parser_clear (&((ValueReader *) state)->parser);
  g_free (state);
}

void
mlattr_text_source_read_program (MlattrSource *source, MlattrProgram *program)
{
  g_autoptr (GArray) regions = g_array_new (FALSE, FALSE, sizeof (Region));
  g_autoptr (GArray) mentions = g_array_new (FALSE, FALSE, sizeof (MlattrSpan));
  g_autoptr (GHashTable) aliases = g_hash_table_new_full (mlattr_span_hash, mlattr_span_equal,
                                                          g_free, (GDestroyNotify) g_array_unref);
  g_autoptr (GString) name = g_string_new (NULL);
  Reader self = {
    .source = (MlattrTextSource *) source,
    .program = program,
    .lexer = mlattr_text_source_peek_at ((MlattrTextSource *) source, NULL),
    .regions = regions,
    .mentions = mentions,
    .aliases = aliases,
    .steps_left = g_bytes_get_size (source->bytes),
    .name = name,
  };

  mlattr_value_scope_init (&self.scope, program);
  for (; self.chunk < self.source->outline.chunks->len; self.chunk++)
    read_chunk (&self);
  mlattr_value_scope_clear (&self.scope);

  ValueReader *values = g_new0 (ValueReader, 1);
  values->source = self.source;
  program->reader = (MlattrValueReader){
    .read = read_value_at,
    .state = values,
    .free_state = value_reader_free,
  };
}
