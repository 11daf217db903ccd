/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/program/mlattr-text-file-private.h>

/* The reader of a text finds its operations and values, and decodes nothing. It follows the grammar
 * of the generic form. A custom form is skimmed, which means that it is read without knowing its
 * grammar. That works because all share this shape: `%results = name`, then anything in balanced
 * brackets, where a `{` opens a dictionary or a region, and perhaps `loc(…)`. */

/* A value token is a `%name` that follows the name of an operation. It is an operand, or an
 * argument of one of the operation's regions. */
typedef struct
{
  MlattrSpan text; /* with its `#1` */
  MlattrSpan name;
  guint result_number;
  guint type; /* an entry that the text gives it, or MLATTR_NO_INDEX */
  guint location;
  guint is_argument : 1; /* of a region; otherwise it is an operand */
  guint is_bound : 1;    /* `=` or a colon without a space follows it, as in a definition */
  guint is_assigned : 1; /* `=` comes before it */
  guint is_bracketed : 1;
  guint may_shadow : 1; /* it has a type in a list `= (…)`, so it may hide an outer name */
} MlattrValueToken;

/* A statement is the operation or alias that is being read. */
typedef struct
{
  guint operation;         /* MLATTR_NO_INDEX in an alias, and between operations */
  guint first_value_token; /* in the reader's `value_tokens` */
  guint n_classified;      /* value tokens that are known to be operands or arguments */
  guint first_argument;    /* the first value token among the last region's arguments */

  /* The rest is for custom syntax. */
  guint n_brackets; /* the open `(` and `[` */
  guint n_angles;
  gboolean may_end; /* it has given types or a region, so another may follow on its line */
  gboolean is_in_assigned_list;
  const char *symbol; /* the first, if it stands where one would be defined */

  /* These point to lists of types that may be those of the results. Each may be NULL. */
  const char *after_arrow;
  const char *after_outs;
  const char *after_colon;
  gboolean is_in_outs;
} MlattrStatement;

typedef struct
{
  MlattrStatement statement; /* that of the operation which has the region */
  guint region;
  guint block;         /* or MLATTR_NO_INDEX before the first */
  const char *covered; /* where the last extent ended */
  GHashTable *labels;  /* MlattrSpan → 1 + its block; made on first need */
  guint first_definition;
  guint first_use;
  guint first_visible; /* the depth of the outermost region whose names may not be defined again */
  gboolean has_later_blocks; /* here or in an outer region, so a use may precede its definition */
} MlattrOpenRegion;

typedef struct
{
  MlattrProgram *program;
  MlattrTextFile *file;
  const guint *record_of_literal;
  MlattrLexer lexer;
  guint chunk;
  const char *token_end; /* where the last token ended */

  MlattrStatement statement;
  GArray *regions; /* MlattrOpenRegion; the first is the file's */
  GArray *value_tokens;
  GArray *types; /* MlattrSpan; scratch space for lists of types */

  /* These belong to mlattr-read-attributes.c. */
  const char *attribute; /* the current key of the outermost dictionary */
  guint next_literal;
  const char *last_literal; /* the start of the last that was passed */
  gboolean has_broken_body;
  gboolean has_open_brackets;
  GHashTable *aliases; /* MlattrSpan → the constants and symbols in it, if it has any */
  gpointer alias;      /* the constants and symbols in the alias that is being read */
  gint64 steps_left;   /* limits the work on aliases, whose contents may double at each level */
  GHashTable *entries_by_text;

  /* These belong to mlattr-read-scope.c. */
  GHashTable *bindings;
  GPtrArray *binding_pages;
  GArray *definitions; /* those of the open regions */
  GArray *early_uses;

  /* These belong to mlattr-read-ahead.c. */
  GHashTable *names; /* MlattrSpan → 1 + the id of a name that has its dialect */
  GArray *syntaxes;  /* MlattrNameSyntax, for each name */
  GString *scratch;
  guint next_section;
  guint next_diagnostic;
} MlattrReader;

static inline MlattrOpenRegion *
mlattr_reader_get_region (MlattrReader *self)
{
  return &g_array_index (self->regions, MlattrOpenRegion, self->regions->len - 1);
}

static inline MlattrValueToken *
mlattr_reader_get_value_token (MlattrReader *self, guint index)
{
  return &g_array_index (self->value_tokens, MlattrValueToken, index);
}

static inline MlattrOperationData *
mlattr_reader_get_operation (MlattrReader *self)
{
  return mlattr_program_get_operation (self->program, self->statement.operation);
}

static inline MlattrOperationText *
mlattr_reader_get_text (MlattrReader *self)
{
  return mlattr_text_file_get_operation (self->file, self->statement.operation);
}

static inline gboolean
mlattr_reader_is_at_top (MlattrReader *self)
{
  return self->regions->len == 1;
}

/* mlattr-read-program.c */

/* These note the first fault of the file, and reading goes on. */
void mlattr_reader_note_fault (MlattrReader *self, const char *at, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
void mlattr_reader_note_name (MlattrReader *self, MlattrSpan name, const char *message);

/* mlattr-read-ahead.c */

typedef enum
{
  MLATTR_START_UNLIKELY, /* nothing before it suggests that an operation has ended */
  MLATTR_START_POSSIBLE,
  MLATTR_START_REQUIRED,
} MlattrExpectation;

guint mlattr_reader_find_name (MlattrReader *self, MlattrSpan text);
gboolean mlattr_reader_is_at_operation_name (MlattrReader *self,
                                             MlattrLexer ahead,
                                             MlattrExpectation expectation);

/* Moves past one of `%a, %b:2`. */
MlattrSpan mlattr_reader_read_result_group (MlattrLexer *lexer, guint64 *count);

/* Moves past `%a, %b:2 =`, and gives the number of results. That is 0 if something else is next. */
guint64 mlattr_reader_skip_results (MlattrLexer *lexer);

gboolean mlattr_reader_is_at_alias (MlattrReader *self);

/* Returns the resource section or the compiler's diagnostic that the lexer is in, or NULL. Both
 * stand between operations. */
const MlattrSpan *mlattr_reader_find_non_program_text (MlattrReader *self);

/* Tells whether an operation, or anything else that ends a custom form, starts at the next
 * token. */
gboolean
mlattr_reader_is_at_statement (MlattrReader *self, char previous, gboolean is_after_keyword);

/* Tells whether the `{` that is next opens a region. */
gboolean mlattr_reader_is_at_region (MlattrReader *self, gboolean may_be_empty);

/* Reads a `%name`, and appends it to `value_tokens`. */
MlattrValueToken *mlattr_reader_read_value_token (MlattrReader *self);

/* mlattr-read-attributes.c */

void mlattr_reader_init_attributes (MlattrReader *self);
void mlattr_reader_clear_attributes (MlattrReader *self);

/* Moves past one token of an attribute or a type, and notes the constants and symbols in it. */
void mlattr_reader_pass_token (MlattrReader *self);

/* These do the same for a whole dictionary, and for all text up to @end. */
void mlattr_reader_pass_dictionary (MlattrReader *self);
void mlattr_reader_pass_to (MlattrReader *self, const char *end);

/* Moves past the `(…)` after `loc` and returns its entry. Constants and symbols in it are not
 * noted. */
guint mlattr_reader_read_location (MlattrReader *self);

/* Reads an `@` and the name after it. Returns NULL if there is no name. */
const char *mlattr_reader_read_symbol (MlattrReader *self);
void mlattr_reader_add_symbol_use (MlattrReader *self, const char *symbol);

/* The constants and symbols that are noted between these two calls belong to the alias. */
void mlattr_reader_begin_alias (MlattrReader *self);
void mlattr_reader_end_alias (MlattrReader *self, MlattrSpan name);

guint mlattr_reader_add_entry (MlattrReader *self, MlattrEntryKind kind, MlattrSpan text);

/* Adds an entry, unless an earlier one has the same text and can be returned instead. */
guint mlattr_reader_intern_entry (MlattrReader *self, MlattrEntryKind kind, MlattrSpan text);

/* Moves @lexer past a type, and gives its text. That is empty if no type is next. */
MlattrSpan mlattr_reader_measure_type (MlattrReader *self, MlattrLexer *lexer);

/* Moves @lexer past the `(…)` or `<…>` of builtin syntax, which may have comments and `>=` in
 * it. */
void mlattr_reader_skip_brackets (MlattrReader *self, MlattrLexer *lexer);

/* Gives the end of a dialect's `<…>` that opens at @start, or NULL if it does not close. */
const char *mlattr_reader_measure_body (MlattrReader *self, const char *start);

/* mlattr-read-scope.c */

void mlattr_reader_init_scope (MlattrReader *self);
void mlattr_reader_clear_scope (MlattrReader *self);

/* Adds values that have no name yet, and gives the first. */
guint mlattr_reader_add_values (MlattrReader *self, guint count);

/* Gives @name to @count values from @first on, in the innermost region. */
void mlattr_reader_define (MlattrReader *self, MlattrSpan name, guint first, guint count);

/* Returns the value that @token names, or MLATTR_NO_INDEX if it is not defined yet. */
guint mlattr_reader_find_value (MlattrReader *self, const MlattrValueToken *token);
void mlattr_reader_add_operand (MlattrReader *self, const MlattrValueToken *token);

/* Reads a `^label`, and gives the block that has it or will have it in the innermost region. */
guint mlattr_reader_read_label (MlattrReader *self);
guint mlattr_reader_add_block (MlattrReader *self);

/* The first forgets the names of the innermost region. The second ends a chunk, and notes a fault
 * for any use that has found no definition. */
void mlattr_reader_close_scope (MlattrReader *self);
void mlattr_reader_end_uses (MlattrReader *self);

/* mlattr-skim.c */

/* Skims the current statement. Returns TRUE if it stops at a `{` that opens a region, and FALSE at
 * the end of the statement. */
gboolean mlattr_reader_skim (MlattrReader *self);

/* Decides which value tokens are arguments of the region that comes next. */
void mlattr_reader_find_region_arguments (MlattrReader *self);

/* mlattr-result-types.c */

typedef struct _MlattrResultRule MlattrResultRule;

/* This is what the reader knows of the custom syntax of one name. */
typedef struct
{
  const MlattrResultRule *rule;
  const char *known_name; /* the name, if mlattr can parse the form; the file keeps it */
  gboolean may_define_symbol;
} MlattrNameSyntax;

const MlattrResultRule *mlattr_find_result_rule (const char *name);

/* Sets the result types of a skimmed operation, as far as its text shows them. */
void mlattr_reader_set_result_types (MlattrReader *self, const MlattrResultRule *rule);

/* Sets the types that a known custom form declares for its operands. */
void mlattr_reader_set_operand_types (MlattrReader *self);
