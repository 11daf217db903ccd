/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-reader-private.h>

/* Skimming finds the values, regions and types in custom syntax from its tokens alone. */

static gboolean
is_outside_brackets (const MlattrStatement *statement)
{
  return statement->n_brackets == 0 && statement->n_angles == 0;
}

static MlattrValueToken *
get_last_value_token (MlattrReader *self)
{
  if (self->value_tokens->len == self->statement.first_value_token)
    return NULL;
  return mlattr_reader_get_value_token (self, self->value_tokens->len - 1);
}

static void
skim_value (MlattrReader *self, char previous)
{
  MlattrStatement *statement = &self->statement;
  MlattrValueToken *token = mlattr_reader_read_value_token (self);
  MlattrLexer ahead = self->lexer;
  gboolean has_tight_colon = ahead.p < ahead.end && *ahead.p == ':';

  token->is_assigned = previous == '=';
  token->is_bracketed = statement->n_brackets > 0;
  token->may_shadow = statement->is_in_assigned_list && has_tight_colon;
  token->is_bound = has_tight_colon || mlattr_lexer_peek (&ahead) == '=';
}

/* The names in `(%i, %j) in (…)` and `(%i, %j) = (…)` are bound together. */
static void
bind_list (MlattrReader *self, const char *opening)
{
  MlattrLexer ahead = self->lexer;

  if (!mlattr_lexer_accept_token (&ahead, "in") && !mlattr_lexer_accept (&ahead, '='))
    return;

  for (guint i = self->value_tokens->len;
       i-- > self->statement.first_value_token
       && mlattr_reader_get_value_token (self, i)->text.start > opening;)
    mlattr_reader_get_value_token (self, i)->is_bound = TRUE;
}

static void
skim_symbol (MlattrReader *self)
{
  MlattrStatement *statement = &self->statement;
  const char *symbol = mlattr_reader_read_symbol (self);
  gboolean is_nested = self->lexer.end - self->lexer.p > 1 && memcmp (self->lexer.p, "::", 2) == 0;

  if (statement->symbol != NULL || is_nested || !is_outside_brackets (statement)
      || mlattr_reader_get_operation (self)->n_results > 0 || get_last_value_token (self) != NULL
      || !g_array_index (self->syntaxes, MlattrNameSyntax, mlattr_reader_get_operation (self)->name)
              .may_define_symbol)
    {
      mlattr_reader_add_symbol_use (self, symbol);
      return;
    }

  statement->symbol = symbol;
  if (mlattr_reader_get_operation (self)->properties == MLATTR_NO_INDEX
      && mlattr_program_has_trait (self->program, statement->operation, MLATTR_TRAIT_FUNCTION))
    mlattr_reader_get_operation (self)->properties = mlattr_reader_add_entry (
        self, MLATTR_ENTRY_FUNCTION_TYPE, (MlattrSpan){ self->lexer.p, self->lexer.p });
}

static void
skim_location (MlattrReader *self)
{
  guint location = mlattr_reader_read_location (self);
  MlattrLexer ahead = self->lexer;

  /* In `affine.for %i loc(…) = 0`, the location stands between a name and what binds it. */
  if (get_last_value_token (self) != NULL && mlattr_lexer_peek (&ahead) == '=')
    {
      get_last_value_token (self)->location = location;
      get_last_value_token (self)->is_bound = TRUE;
    }
  else if (self->statement.n_brackets == 0)
    {
      mlattr_reader_get_operation (self)->location = location;
      self->statement.may_end = TRUE;
    }
  else if (get_last_value_token (self) != NULL)
    get_last_value_token (self)->location = location;
}

static MlattrSpan
skim_word (MlattrReader *self)
{
  MlattrStatement *statement = &self->statement;
  MlattrSpan word = { self->lexer.p };

  mlattr_reader_pass_token (self);
  word.end = self->lexer.p;

  MlattrLexer ahead = self->lexer;
  if (mlattr_span_is (word, "loc") && mlattr_lexer_peek (&ahead) == '(')
    skim_location (self);
  else if (mlattr_span_is (word, "outs") || mlattr_span_is (word, "inits"))
    statement->is_in_outs = TRUE;
  else if ((mlattr_span_is (word, "to") || mlattr_span_is (word, "into"))
           && statement->after_colon != NULL && is_outside_brackets (statement))
    statement->after_arrow = word.end;
  return word;
}

static void
skim_dictionary (MlattrReader *self)
{
  MlattrSpan text = { self->lexer.p };
  guint n_value_tokens = self->value_tokens->len;

  mlattr_reader_pass_dictionary (self);
  text.end = self->lexer.p;

  /* The attributes of an operation are the last dictionary that it has outside brackets. */
  if (is_outside_brackets (&self->statement) && self->value_tokens->len == n_value_tokens
      && mlattr_reader_get_text (self)->syntax == MLATTR_SYNTAX_OPAQUE)
    mlattr_reader_get_operation (self)->attributes =
        mlattr_reader_intern_entry (self, MLATTR_ENTRY_ATTRIBUTE, text);
}

/* Once an operation has had both, a further arrow gives the types of its next region, as in IREE's
 * `count() -> (index, index, index)`. */
static gboolean
has_arrow_and_region (MlattrReader *self)
{
  return self->statement.after_arrow != NULL && self->statement.operation != MLATTR_NO_INDEX
         && mlattr_reader_get_operation (self)->first_region != MLATTR_NO_INDEX;
}

/* Returns the token's character. For an arrow it returns a colon, since a type follows both. */
static char
skim_punctuation (MlattrReader *self, char previous, const char **opening)
{
  MlattrStatement *statement = &self->statement;
  MlattrLexer *lexer = &self->lexer;
  char c = *lexer->p++;
  gboolean is_arrow = c == '-' && lexer->p < lexer->end && *lexer->p == '>';

  lexer->p += is_arrow;
  if (c == '(' || c == '[')
    {
      statement->is_in_assigned_list = c == '(' && previous == '=';
      statement->n_brackets++;
      *opening = lexer->p - 1;
    }
  else if ((c == ')' || c == ']') && statement->n_brackets > 0)
    {
      statement->is_in_outs &= --statement->n_brackets > 0;
      if (c == ')' && *opening != NULL)
        bind_list (self, g_steal_pointer (opening));
    }
  else if (c == '<')
    statement->n_angles++;
  else if (c == '>' && statement->n_angles > 0)
    statement->n_angles--;
  else if (c == ':' && statement->is_in_outs && statement->n_brackets == 1)
    statement->after_outs = lexer->p;
  else if ((c == ':' || is_arrow) && is_outside_brackets (statement))
    {
      statement->may_end = TRUE;
      if (!is_arrow)
        statement->after_colon = lexer->p;
      else if (!has_arrow_and_region (self))
        statement->after_arrow = lexer->p;
    }
  return is_arrow ? ':' : c;
}

gboolean
mlattr_reader_skim (MlattrReader *self)
{
  MlattrLexer *lexer = &self->lexer;
  MlattrSpan word = { NULL }; /* the last token, if that was a word */
  const char *opening = NULL; /* of the innermost brackets */
  char previous = '}';

  for (self->token_end = lexer->p; mlattr_lexer_mark (lexer) < lexer->end;
       self->token_end = lexer->p)
    {
      char c = *lexer->p;
      gboolean is_after_attributes = word.start != NULL && mlattr_span_is (word, "attributes");

      if (c == '}' || mlattr_reader_is_at_statement (self, previous, word.start != NULL))
        break;
      if (c == '{' && !is_after_attributes
          && mlattr_reader_is_at_region (self, is_outside_brackets (&self->statement)))
        return TRUE;

      word = (MlattrSpan){ NULL };
      if (mlattr_is_word_start (c))
        word = skim_word (self);
      else if (c == '%')
        skim_value (self, previous);
      else if (c == '^')
        mlattr_program_add_successor (self->program, self->statement.operation,
                                      mlattr_reader_read_label (self));
      else if (c == '@')
        skim_symbol (self);
      else if (c == '{')
        skim_dictionary (self);
      else if (c == '"' || c == '#' || c == '!' || g_ascii_isdigit (c))
        mlattr_reader_pass_token (self);
      else
        c = skim_punctuation (self, previous, &opening);
      previous = c;
    }

  lexer->p = self->token_end;
  return FALSE;
}

/* Custom syntax names the arguments of a region before it, among the operands. */
static gboolean
is_argument (MlattrReader *self, const MlattrValueToken *token)
{
  if (token->is_assigned)
    return FALSE;
  if (self->statement.symbol != NULL || token->may_shadow)
    return TRUE;
  if (mlattr_reader_find_value (self, token) != MLATTR_NO_INDEX)
    return FALSE;

  /* The name is not defined yet. So it is an argument, unless it is an operand that is defined
   * further down. */
  return token->is_bound
         || (token->is_bracketed && !mlattr_reader_get_region (self)->has_later_blocks);
}

/* The type of an argument follows its colon, or is that of the value which is assigned to it. */
static guint
find_argument_type (MlattrReader *self, guint index)
{
  MlattrLexer ahead = self->lexer;

  ahead.p = mlattr_reader_get_value_token (self, index)->text.end;
  if (mlattr_lexer_accept (&ahead, ':'))
    {
      MlattrSpan type = mlattr_reader_measure_type (self, &ahead);

      return type.start < type.end ? mlattr_reader_intern_entry (self, MLATTR_ENTRY_TYPE, type)
                                   : MLATTR_NO_INDEX;
    }
  if (!mlattr_lexer_accept (&ahead, '=') || index + 1 == self->value_tokens->len
      || mlattr_reader_get_value_token (self, index + 1)->text.start != mlattr_lexer_mark (&ahead))
    return MLATTR_NO_INDEX;

  guint value = mlattr_reader_find_value (self, mlattr_reader_get_value_token (self, index + 1));
  return value != MLATTR_NO_INDEX ? mlattr_program_get_value (self->program, value)->type : value;
}

void
mlattr_reader_find_region_arguments (MlattrReader *self)
{
  MlattrStatement *statement = &self->statement;
  guint first = statement->first_value_token + statement->n_classified;
  gboolean has_arguments = FALSE;

  for (guint i = first; i < self->value_tokens->len; i++)
    {
      MlattrValueToken *token = mlattr_reader_get_value_token (self, i);

      token->is_argument = is_argument (self, token);
      has_arguments |= token->is_argument;
      if (token->is_argument)
        token->type = find_argument_type (self, i);
    }

  /* A region without names of its own has those of the one before it, as in `stablehlo.while`. */
  if (has_arguments)
    statement->first_argument = first;
  statement->n_classified = self->value_tokens->len - statement->first_value_token;
}
