/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-script-private.h>

#include <mlattr/compare/mlattr-definitions-private.h>
#include <mlattr/formats/text/mlattr-text-source-private.h>
#include <mlattr/ir/mlattr-traits-private.h>

/* A stretch of a statement's text, up to where another statement's begins. */
typedef struct
{
  MlattrSpan text;
  guint chunk;
  guint first_use;
  guint end_use;
  guint next; /* of the statement, or 0 */
} Piece;

typedef struct
{
  guint definition;
  guint member;
} Use;

/* Tells which of a statement's terms count, and how. */
typedef struct
{
  gboolean is_generic;
  gboolean is_function;
  gboolean is_after_arrow;
  gboolean is_after_attributes;
  guint n_brackets;    /* the open `(` and `[` */
  guint results_depth; /* `n_brackets` inside `-> (…)`, or 0 */
} Filter;

typedef enum
{
  COUNTS_NOT,
  COUNTS_IN_ORDER,
  COUNTS_AS_ATTRIBUTES,
  COUNTS_AS_EMPTY_REGION,
} Role;

/* A statement whose text has begun and not ended. */
typedef struct
{
  guint statement;
  Filter filter;
  guint n_braces;
  guint n_regions;
  guint n_arguments;
  guint n_labels;
  guint scope;          /* of the arguments that custom syntax names before a region */
  guint region_scope;   /* while `n_braces` is not 0 */
  gboolean is_at_entry; /* nothing has followed the `{` yet */
  gboolean is_in_label; /* before its colon */
  guint label_depth;    /* the filter's `n_brackets` there */
  gboolean has_label;   /* the next operation starts a later block */
} Frame;

typedef struct
{
  MlattrScript *script;
  MlattrDefinitions *definitions;
  GArray *frames;
  guint next_operation;
  guint next_section;
  guint chunk;
  gboolean is_interrupted; /* the next term starts a piece */
} Reader;

static gboolean
is_dictionary (const MlattrTerm *term)
{
  return term->kind == MLATTR_TERM_VALUE && MLATTR_IS_DICTIONARY_ATTR (term->value);
}

static Role
classify_dictionary (const Filter *self, gpointer dictionary)
{
  if (mlattr_dictionary_attr_get_n_entries (dictionary) > 0)
    return self->n_brackets == 0 ? COUNTS_AS_ATTRIBUTES : COUNTS_IN_ORDER;
  return self->is_generic && self->n_brackets == 0 ? COUNTS_NOT : COUNTS_AS_EMPTY_REGION;
}

static Role
classify (Filter *self, const MlattrTerm *term)
{
  gboolean is_after_arrow = self->is_after_arrow, is_after_attributes = self->is_after_attributes;

  self->is_after_arrow = mlattr_term_is (term, "->");
  self->is_after_attributes = mlattr_term_is (term, "attributes") || mlattr_term_is (term, "attrs")
                              || (is_after_attributes && mlattr_term_is (term, "="));
  if (self->is_after_attributes)
    return COUNTS_NOT;

  /* The names of parameters are optional in a declaration. */
  if (self->is_function && (term->kind == MLATTR_TERM_NAME || mlattr_term_is (term, ":")))
    return COUNTS_NOT;
  if (is_dictionary (term))
    return is_after_attributes ? COUNTS_AS_ATTRIBUTES : classify_dictionary (self, term->value);
  if (term->kind != MLATTR_TERM_TOKEN || mlattr_span_length (term->text) > 1)
    return COUNTS_IN_ORDER;

  char c = *term->text.start;
  if (c == '(' || c == '[')
    self->n_brackets++;

  /* One result may have parentheses or none. */
  gboolean is_optional = c == ')' && self->results_depth == self->n_brackets;
  if (c == '(' && is_after_arrow && self->results_depth == 0)
    {
      self->results_depth = self->n_brackets;
      return COUNTS_NOT;
    }

  if ((c == ')' || c == ']') && self->n_brackets > 0)
    self->n_brackets--;
  if (is_optional)
    self->results_depth = 0;
  return is_optional || (self->is_generic && (c == '<' || c == '>')) ? COUNTS_NOT : COUNTS_IN_ORDER;
}

static Filter
make_filter (MlattrScript *script, guint index)
{
  if (index == MLATTR_NO_INDEX)
    return (Filter){ 0 };

  return (Filter){
    .is_generic = mlattr_script_get_statement (script, index)->is_generic,
    .is_function =
        mlattr_is_function_name (mlattr_get_operation_summary (script->program, index)->name),
  };
}

static Frame *
get_frame (Reader *self, guint depth)
{
  return &g_array_index (self->frames, Frame, self->frames->len - 1 - depth);
}

static MlattrStatement *
get_statement (Reader *self)
{
  return mlattr_script_get_statement (self->script, get_frame (self, 0)->statement);
}

static Piece *
get_piece (MlattrScript *self, guint index)
{
  return &g_array_index (self->pieces, Piece, index);
}

/* The scope of the region that the current statement stands in. */
static guint
get_outer_scope (Reader *self)
{
  if (self->frames->len < 2 || get_frame (self, 1)->n_braces == 0)
    return 0;
  return get_frame (self, 1)->region_scope;
}

static void
push_frame (Reader *self, guint statement)
{
  Frame frame = {
    .statement = statement,
    .scope = mlattr_definitions_open_scope (self->definitions),
  };

  g_array_append_val (self->frames, frame);
}

static void
pop_frame (Reader *self)
{
  const Frame *frame = get_frame (self, 0);

  get_statement (self)->has_regions = frame->n_regions > 0;
  mlattr_definitions_close_scope (self->definitions, frame->scope);
  if (frame->n_braces > 0)
    mlattr_definitions_close_scope (self->definitions, frame->region_scope);
  g_array_set_size (self->frames, self->frames->len - 1);
}

/* For what belongs to the operation whose region this is. */
static Frame *
return_to_region (Reader *self)
{
  if (get_frame (self, 0)->n_braces == 0 && self->frames->len > 1)
    pop_frame (self);
  return get_frame (self, 0);
}

static void
define_results (Reader *self, guint statement)
{
  MlattrLexer *lexer = &self->script->parser.lexer;
  MlattrOrigin origin = { .kind = MLATTR_DEFINED_AS_RESULT, .statement = statement };

  while (mlattr_lexer_peek (lexer) == '%')
    {
      guint64 count = 1;
      guint base;

      mlattr_definitions_add (self->definitions, mlattr_lexer_read_name (lexer),
                              get_outer_scope (self), origin);
      if (mlattr_lexer_accept (lexer, ':'))
        {
          MlattrSpan digits = mlattr_lexer_read_digits (lexer, &base);

          mlattr_span_to_unsigned (digits, base, &count);
        }
      origin.position += count;
      if (!mlattr_lexer_accept (lexer, ','))
        mlattr_lexer_accept (lexer, '=');
    }
}

/* Reads up to the end of the operation's name. */
static void
begin_statement (Reader *self)
{
  MlattrLexer *lexer = &self->script->parser.lexer;
  guint index = self->next_operation++;
  guint parent = mlattr_get_operation_summary (self->script->program, index)->parent;
  MlattrStatement *statement = mlattr_script_get_statement (self->script, index);

  while (self->frames->len > 1 && get_frame (self, 0)->statement != parent)
    pop_frame (self);

  Frame *around = get_frame (self, 0);
  statement->region = around->n_regions;
  statement->starts_block = around->has_label;
  around->has_label = around->is_at_entry = around->is_in_label = FALSE;

  self->is_interrupted = TRUE;
  push_frame (self, index);
  define_results (self, index);
  statement->is_generic = mlattr_lexer_peek (lexer) == '"';
  get_frame (self, 0)->filter = make_filter (self->script, index);
  if (statement->is_generic)
    lexer->p = mlattr_skip_string (lexer->p, lexer->end);
  else
    mlattr_lexer_read_word (lexer);
}

static void
define_argument (Reader *self, MlattrSpan name, guint scope)
{
  Frame *frame = get_frame (self, 0);
  MlattrOrigin origin = {
    .kind = MLATTR_DEFINED_AS_ARGUMENT,
    .statement = frame->statement,
    .position = frame->n_arguments++,
  };

  mlattr_definitions_add (self->definitions, name, scope, origin);
}

/* Custom syntax names the arguments of a region among the operands. A name that is not in sight is
 * one of those, and so is every name of a function. */
static gboolean
is_argument (Reader *self, gboolean is_in_sight)
{
  guint index = get_frame (self, 0)->statement;

  if (index == MLATTR_NO_INDEX || get_statement (self)->is_generic)
    return FALSE;

  const MlattrOperationSummary *operation =
      mlattr_get_operation_summary (self->script->program, index);
  return mlattr_is_function_name (operation->name) || (operation->has_children && !is_in_sight);
}

static void
read_name (Reader *self, const MlattrTerm *term)
{
  const Frame *frame = get_frame (self, 0);
  gboolean is_value = term->kind == MLATTR_TERM_NAME;
  guint scope = get_outer_scope (self);
  Use use = { mlattr_definitions_find (self->definitions, term->text, scope), term->member };

  if (is_value && frame->is_in_label)
    define_argument (self, term->text, frame->region_scope);
  else if (is_value && is_argument (self, use.definition != MLATTR_NO_INDEX))
    define_argument (self, term->text, frame->scope);
  else
    {
      /* In the generic form a name is sure to be a use, even of a value in a region further out. */
      if (is_value && get_statement (self)->is_generic)
        scope = 0;
      if (use.definition == MLATTR_NO_INDEX)
        use.definition =
            mlattr_definitions_add (self->definitions, term->text, scope, (MlattrOrigin){ 0 });
      g_array_append_val (self->script->uses, use);
    }
}

static gboolean
starts_line (const MlattrLexer *lexer, const char *at)
{
  while (at > lexer->start && (at[-1] == ' ' || at[-1] == '\t'))
    at--;
  return at > lexer->start && at[-1] == '\n';
}

/* A label that starts a block, unlike one that is branched to, starts a line or a region, or follows
 * a whole generic operation. It has a colon after its arguments. */
static gboolean
starts_block (Reader *self, const MlattrTerm *label)
{
  const Frame *frame = get_frame (self, 0);
  MlattrLexer ahead = self->script->parser.lexer;

  if (frame->n_braces == 0 && frame->filter.n_brackets > 0)
    return FALSE;
  if (frame->n_braces == 0 && !frame->filter.is_generic && !starts_line (&ahead, label->text.start))
    return FALSE;

  if (mlattr_lexer_peek (&ahead) == '(')
    mlattr_skip_parentheses (&ahead);
  return mlattr_lexer_peek (&ahead) == ':';
}

/* Returns whether the label counts. That of an entry block is optional. */
static gboolean
begin_block (Reader *self, const MlattrTerm *label)
{
  Frame *frame = return_to_region (self);
  MlattrOrigin origin = { .kind = MLATTR_DEFINED_AS_LABEL, .statement = frame->statement };

  frame->is_in_label = TRUE;
  frame->label_depth = frame->filter.n_brackets;
  frame->has_label = !frame->is_at_entry;
  if (frame->has_label)
    origin.position = ++frame->n_labels;
  mlattr_definitions_add (self->definitions, label->text, frame->region_scope, origin);
  return frame->has_label;
}

static void
open_brace (Reader *self)
{
  Frame *frame = get_frame (self, 0);

  if (frame->n_braces++ > 0)
    return;

  frame->n_regions++;
  frame->region_scope = mlattr_definitions_open_scope (self->definitions);
  frame->is_at_entry = TRUE;
  frame->has_label = FALSE;
}

static void
close_brace (Reader *self)
{
  Frame *frame = return_to_region (self);

  if (frame->n_braces > 0 && --frame->n_braces == 0)
    mlattr_definitions_close_scope (self->definitions, frame->region_scope);
}

/* Settles whose the term is. Returns FALSE for one that is nobody's. */
static gboolean
follow (Reader *self, const MlattrTerm *term)
{
  Frame *frame = get_frame (self, 0);

  if (term->kind == MLATTR_TERM_LABEL && starts_block (self, term))
    return begin_block (self, term);
  if (frame->is_in_label && frame->filter.n_brackets == frame->label_depth
      && mlattr_term_is (term, ":"))
    {
      frame->is_in_label = FALSE;
      return FALSE;
    }

  if (mlattr_term_is (term, "{"))
    open_brace (self);
  else if (mlattr_term_is (term, "}"))
    close_brace (self);
  return TRUE;
}

static Piece *
find_piece (Reader *self, const char *start)
{
  MlattrScript *script = self->script;
  MlattrStatement *statement = get_statement (self);
  Piece piece = { .text.start = start, .chunk = self->chunk, .first_use = script->uses->len };

  if (!self->is_interrupted && statement->last_piece + 1 == script->pieces->len)
    return get_piece (script, statement->last_piece);

  if (statement->first_piece == 0)
    statement->first_piece = script->pieces->len;
  else
    get_piece (script, statement->last_piece)->next = script->pieces->len;
  statement->last_piece = script->pieces->len;
  self->is_interrupted = FALSE;
  g_array_append_val (script->pieces, piece);
  return get_piece (script, statement->last_piece);
}

static guint64
digest_entries (MlattrDigests *digests, MlattrDictionaryAttr *dictionary)
{
  gsize count;
  MlattrStringAttr **names = mlattr_dictionary_attr_get_names (dictionary, &count);
  MlattrAttribute **values = mlattr_dictionary_attr_get_values (dictionary, &count);
  guint64 sum = 0;

  for (gsize i = 0; i < count; i++)
    sum += mlattr_digest_add (mlattr_digest_value (digests, names[i]),
                              mlattr_digest_value (digests, values[i]));
  return sum;
}

static gboolean
has_unread_parts (MlattrSpan text)
{
  gsize length = mlattr_span_length (text);

  return memmem (text.start, length, MLATTR_UNREAD_MARK, strlen (MLATTR_UNREAD_MARK)) != NULL
         || memmem (text.start, length, MLATTR_ENCODED_MARK, strlen (MLATTR_ENCODED_MARK)) != NULL;
}

/* The names that were not in sight have turned out to be the arguments of an empty region. */
static void
withdraw_awaited_names (Reader *self, const Piece *piece)
{
  for (guint i = piece->first_use; i < piece->end_use; i++)
    mlattr_definitions_withdraw (self->definitions,
                                 g_array_index (self->script->uses, Use, i).definition,
                                 get_frame (self, 0)->scope);
}

static void
add_term (Reader *self, const MlattrTerm *term)
{
  MlattrDigests *digests = self->script->digests;
  MlattrStatement *statement = get_statement (self);
  Piece *piece = find_piece (self, term->text.start);

  if (term->kind == MLATTR_TERM_NAME
      || (term->kind == MLATTR_TERM_LABEL && !get_frame (self, 0)->is_in_label))
    read_name (self, term);
  piece->text.end = self->script->parser.lexer.p;
  piece->end_use = self->script->uses->len;
  if (self->script->has_unread_parts && has_unread_parts (term->text))
    statement->has_unread_parts = TRUE;

  switch (classify (&get_frame (self, 0)->filter, term))
    {
    case COUNTS_NOT:
      return;
    case COUNTS_IN_ORDER:
      statement->syntax = mlattr_digest_add (statement->syntax, mlattr_term_digest (term, digests));
      return;
    case COUNTS_AS_ATTRIBUTES:
      statement->attributes += digest_entries (digests, term->value);
      return;
    case COUNTS_AS_EMPTY_REGION:
      if (get_frame (self, 0)->n_regions++ == 0 && !statement->is_generic)
        withdraw_awaited_names (self, piece);
      for (const char *p = "{}"; *p != '\0'; p++)
        statement->syntax = mlattr_digest_add (statement->syntax, mlattr_digest_add_data (0, p, 1));
      return;
    }
}

static MlattrOutline *
get_outline (MlattrScript *self)
{
  return &((MlattrTextSource *) self->text)->outline;
}

static void
move_to (MlattrScript *self, guint chunk_index, const char *at)
{
  const MlattrChunk *chunk = get_outline (self)->chunks->pdata[chunk_index];

  if (self->parser.chunk != chunk)
    {
      mlattr_parser_clear (&self->parser);
      self->parser = (MlattrParser){ .chunk = chunk };
    }
  self->parser.lexer = mlattr_text_source_peek_at ((MlattrTextSource *) self->text, at);
  self->parser.lexer.end = chunk->text.end;
  self->parser.n_skipped = 0;
}

static gboolean
skip_section (Reader *self)
{
  GArray *sections = get_outline (self->script)->sections;
  MlattrLexer *lexer = &self->script->parser.lexer;

  if (self->next_section == sections->len
      || g_array_index (sections, MlattrSpan, self->next_section).start > lexer->p)
    return FALSE;

  lexer->p =
      CLAMP (g_array_index (sections, MlattrSpan, self->next_section).end, lexer->p, lexer->end);
  self->next_section++;
  self->is_interrupted = TRUE;
  return TRUE;
}

/* Where the next operation of the chunk starts, or NULL. */
static const char *
find_next_start (Reader *self)
{
  MlattrProgram *program = self->script->program;

  if (self->next_operation == program->file->n_operations
      || mlattr_get_operation_summary (program, self->next_operation)->chunk != self->chunk)
    return NULL;
  return self->script->parser.lexer.start
         + mlattr_get_operation_summary (program, self->next_operation)->start;
}

/* Returns FALSE at the end of the chunk. */
static gboolean
step (Reader *self)
{
  MlattrParser *parser = &self->script->parser;
  const char *at = mlattr_lexer_mark (&parser->lexer), *next_start = find_next_start (self);

  if (next_start != NULL && at >= next_start)
    {
      parser->lexer.p = next_start;
      begin_statement (self);
      return TRUE;
    }
  if (at == parser->lexer.end)
    return FALSE;
  if (skip_section (self))
    return TRUE;

  g_auto (MlattrTerm) term = mlattr_read_term (parser, next_start ?: parser->lexer.end);
  if (term.kind == MLATTR_TERM_NOTHING)
    return TRUE;

  if (follow (self, &term))
    add_term (self, &term);
  else
    self->is_interrupted = TRUE;
  return TRUE;
}

static gboolean
read_statements (MlattrScript *script, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  g_auto (MlattrDefinitions) definitions;
  Reader self = { .script = script, .definitions = &definitions, .frames = frames };

  mlattr_definitions_init (&definitions);
  script->origins = g_array_ref (definitions.origins);
  push_frame (&self, MLATTR_NO_INDEX);
  for (; self.chunk < get_outline (script)->chunks->len; self.chunk++)
    {
      const MlattrChunk *chunk = get_outline (script)->chunks->pdata[self.chunk];

      move_to (script, self.chunk, chunk->text.start);
      self.is_interrupted = TRUE;
      while (step (&self))
        if (g_cancellable_set_error_if_cancelled (cancellable, error))
          return FALSE;
      while (frames->len > 1)
        pop_frame (&self);
    }
  return TRUE;
}

MlattrScript *
mlattr_script_new (MlattrSource *text,
                   MlattrDigests *digests,
                   GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (MlattrScript) self = g_new0 (MlattrScript, 1);
  MlattrLexer whole = mlattr_text_source_peek_at ((MlattrTextSource *) text, NULL);

  self->text = text;
  self->program = mlattr_source_get_program (text);
  self->digests = digests;
  self->has_unread_parts = has_unread_parts ((MlattrSpan){ whole.start, whole.end });
  self->statements = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (MlattrStatement)),
                                       self->program->file->n_operations + 1);
  self->pieces = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Piece)), 1);
  self->uses = g_array_new (FALSE, FALSE, sizeof (Use));
  return read_statements (self, cancellable, error) ? g_steal_pointer (&self) : NULL;
}

void
mlattr_script_free (MlattrScript *self)
{
  mlattr_parser_clear (&self->parser);
  g_array_unref (self->statements);
  g_array_unref (self->pieces);
  g_array_unref (self->uses);
  g_array_unref (self->origins);
  mlattr_source_unref (self->text);
  g_free (self);
}

void
mlattr_script_list_operands (MlattrScript *self, guint index, GArray *origins)
{
  g_array_set_size (origins, 0);
  for (guint i = mlattr_script_get_statement (self, index)->first_piece; i != 0;
       i = get_piece (self, i)->next)
    for (guint j = get_piece (self, i)->first_use; j < get_piece (self, i)->end_use; j++)
      {
        Use use = g_array_index (self->uses, Use, j);
        MlattrOrigin origin = g_array_index (self->origins, MlattrOrigin, use.definition);

        origin.position += use.member;
        if (origin.kind != MLATTR_DEFINED_NOWHERE)
          g_array_append_val (origins, origin);
      }
}

static void
add_entries (GHashTable *attributes, MlattrDictionaryAttr *dictionary)
{
  gsize count;
  MlattrStringAttr **names = mlattr_dictionary_attr_get_names (dictionary, &count);
  MlattrAttribute **values = mlattr_dictionary_attr_get_values (dictionary, &count);

  for (gsize i = 0; i < count; i++)
    g_hash_table_insert (attributes, g_object_ref (names[i]), g_object_ref (values[i]));
}

MlattrWording
mlattr_script_read_wording (MlattrScript *self, guint index)
{
  const MlattrStatement *statement = mlattr_script_get_statement (self, index);
  Filter filter = make_filter (self, index);
  MlattrWording wording = {
    .terms = g_array_new (FALSE, FALSE, sizeof (MlattrTerm)),
    .attributes = g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, g_object_unref),
  };

  g_array_set_clear_func (wording.terms, (GDestroyNotify) mlattr_term_clear);
  for (guint i = statement->first_piece; i != 0; i = get_piece (self, i)->next)
    {
      const Piece *piece = get_piece (self, i);

      move_to (self, piece->chunk, piece->text.start);
      while (mlattr_lexer_mark (&self->parser.lexer) < piece->text.end)
        {
          MlattrTerm term = mlattr_read_term (&self->parser, piece->text.end);
          Role role = term.kind != MLATTR_TERM_NOTHING ? classify (&filter, &term) : COUNTS_NOT;

          if (role == COUNTS_AS_ATTRIBUTES)
            add_entries (wording.attributes, term.value);
          if (role == COUNTS_IN_ORDER)
            g_array_append_val (wording.terms, term);
          else
            mlattr_term_clear (&term);
        }
    }
  return wording;
}

void
mlattr_wording_clear (MlattrWording *self)
{
  g_array_unref (self->terms);
  g_hash_table_unref (self->attributes);
}
