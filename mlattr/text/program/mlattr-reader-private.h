/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/program/mlattr-text-file-private.h>

/* The reader of a text finds its operations and values, and decodes nothing. It follows the grammar of
 * the generic form. Any custom form is skimmed, since all share this shape: `%results = name`, then
 * anything in balanced brackets, where a `{` opens a dictionary or a region, and perhaps `loc(…)`. */

/* A `%name` that an operation has after its own name. */
typedef struct
{
  MlattrSpan token; /* with its `#1` */
  MlattrSpan name;
  guint member;
  guint type; /* an entry that the text gives it, or MLATTR_NO_INDEX */
  guint location;
  guint is_argument : 1; /* of a region; otherwise it is an operand */
  guint is_bound : 1;    /* `=` or a colon without a space follows it */
  guint is_assigned : 1; /* `=` comes before it */
  guint is_bracketed : 1;
  guint may_shadow : 1; /* it is in the list of `= (…)` */
} MlattrMention;

/* The operation or alias that is being read. */
typedef struct
{
  guint operation;      /* MLATTR_NO_INDEX in an alias, and between operations */
  guint first_mention;  /* in the reader's `mentions` */
  guint n_sorted;       /* mentions that are known to be operands or arguments */
  guint first_argument; /* the first mention of those that the last region had as arguments */

  /* The rest is for custom syntax. */
  guint n_brackets; /* the open `(` and `[` */
  guint n_angles;
  gboolean may_end; /* it has given types or a region, so another may follow on its line */
  gboolean is_in_assigned_list;
  const char *symbol; /* the first, if it stands where one would be defined */

  /* These are where the types start that may be those of the results, or NULL. */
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
  gboolean has_later_blocks; /* here or around, so a use may come before its definition */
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
  GArray *mentions;
  GArray *types; /* MlattrSpan; for whoever lists some */

  /* These are about attributes. */
  const char *attribute; /* the current key of the outermost dictionary */
  guint next_literal;
  const char *last_literal; /* the start of the last that was passed */
  gboolean has_broken_body;
  gboolean has_open_brackets;
  GHashTable *aliases; /* MlattrSpan → what it holds, if anything */
  gpointer alias;      /* the same of the one that is being read */
  gint64 steps_left;   /* through aliases, which may double in each */
  GHashTable *entries_by_text;

  /* These are about the names of values. */
  GHashTable *bindings;
  GPtrArray *binding_pages;
  GArray *definitions; /* those of the open regions */
  GArray *early_uses;

  /* These are about the names of operations. */
  GHashTable *names; /* MlattrSpan → 1 + the id of a name that needs no completing */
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

static inline MlattrMention *
mlattr_reader_get_mention (MlattrReader *self, guint index)
{
  return &g_array_index (self->mentions, MlattrMention, index);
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
void mlattr_reader_note_name (MlattrReader *self, MlattrSpan name, const char *complaint);

/* mlattr-read-ahead.c */

typedef enum
{
  MLATTR_SURELY_IN_LINE, /* nothing before it suggests that an operation has ended */
  MLATTR_MAY_START,
  MLATTR_MUST_START,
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

/* Resources and the messages of a compiler stand between operations. */
const MlattrSpan *mlattr_reader_find_insertion_here (MlattrReader *self);

/* Tells whether an operation, or anything else that ends a custom form, starts at the next token. */
gboolean
mlattr_reader_is_at_statement (MlattrReader *self, char previous, gboolean is_after_keyword);

/* Tells whether the `{` that is next opens a region. */
gboolean mlattr_reader_is_at_region (MlattrReader *self, gboolean may_be_empty);

/* Reads a `%name` into `mentions`. */
MlattrMention *mlattr_reader_read_mention (MlattrReader *self);

/* mlattr-read-attributes.c */

void mlattr_reader_init_attributes (MlattrReader *self);
void mlattr_reader_clear_attributes (MlattrReader *self);

/* Passes one token of an attribute or a type, and notes the constants and symbols in it. */
void mlattr_reader_pass_token (MlattrReader *self);

/* The same for a dictionary, and for all up to @end. */
void mlattr_reader_pass_dictionary (MlattrReader *self);
void mlattr_reader_pass_to (MlattrReader *self, const char *end);

/* Passes the `(…)` after `loc`, in which nothing counts, and gives its entry. */
guint mlattr_reader_read_location (MlattrReader *self);

/* Reads from an `@`. Gives NULL if no name follows. */
const char *mlattr_reader_read_symbol (MlattrReader *self);
void mlattr_reader_add_symbol_use (MlattrReader *self, const char *symbol);

/* What is passed between these two belongs to the alias. */
void mlattr_reader_begin_alias (MlattrReader *self);
void mlattr_reader_end_alias (MlattrReader *self, MlattrSpan name);

guint mlattr_reader_add_entry (MlattrReader *self, MlattrEntryKind kind, MlattrSpan text);

/* The same, but gives an earlier entry if that has the same text. */
guint mlattr_reader_intern_entry (MlattrReader *self, MlattrEntryKind kind, MlattrSpan text);

/* Moves @lexer past a type, and gives its text. That is empty if no type is next. */
MlattrSpan mlattr_reader_measure_type (MlattrReader *self, MlattrLexer *lexer);

/* Moves @lexer past the `(…)` or `<…>` of builtin syntax, which may have comments and `>=` in it. */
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

/* Gives MLATTR_NO_INDEX unless the mention's name is defined by now. */
guint mlattr_reader_find_value (MlattrReader *self, const MlattrMention *mention);
void mlattr_reader_add_operand (MlattrReader *self, const MlattrMention *mention);

/* Reads a `^label`, and gives the block that has it or will have it in the innermost region. */
guint mlattr_reader_read_label (MlattrReader *self);
guint mlattr_reader_add_block (MlattrReader *self);

/* These forget the names of the innermost region, and those of the chunk. */
void mlattr_reader_close_scope (MlattrReader *self);
void mlattr_reader_end_uses (MlattrReader *self);

/* mlattr-skim.c */

/* Skims the current statement up to its end, or up to a `{` that opens a region. Returns TRUE for
 * that. */
gboolean mlattr_reader_skim (MlattrReader *self);

/* Decides which mentions are arguments of the region that is next. */
void mlattr_reader_sort_mentions (MlattrReader *self);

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

/* Gives the results of a skimmed operation the types that its text settles. */
void mlattr_reader_settle_results (MlattrReader *self, const MlattrResultRule *rule);

/* Gives the mentions of a known custom form the types that it declares. */
void mlattr_reader_settle_operands (MlattrReader *self);
