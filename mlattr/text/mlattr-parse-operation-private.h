/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-entries-private.h>
#include <mlattr/text/mlattr-parser-private.h>

/* Parses a scanned file. Unless it is one module, its operations are put in a new one.
 * @replacements is as in MlattrParser. */
MlattrOperation *mlattr_parse_operations (GBytes *text,
                                          const MlattrOutline *outline,
                                          GArray *replacements,
                                          GError **error);

/* The name of an SSA value, as in `%0#1`. */
typedef struct
{
  MlattrSpan name;
  guint64 number;
} MlattrValueName;

/* An operation that is being parsed. Nested ones are on a stack of these, not on the call stack. */
typedef struct
{
  MlattrOperation *operation;
  const char *start;
  gboolean is_custom;
  GArray *results;  /* MlattrValueName, with the count as its number */
  GArray *operands; /* MlattrValueName; their types come last */

  /* The region that is open. */
  MlattrRegion *region;
  MlattrBlock *block;
  GHashTable *labels; /* MlattrSpan → MlattrBlock; made on first need */
  guint first_definition;
} MlattrOpenOperation;

typedef struct
{
  MlattrParser parser;
  GPtrArray *open;            /* MlattrOpenOperation; the first stands for the file */
  MlattrOpenOperation *spare; /* the last one that ended, for its arrays */

  /* What each name of a value is bound to: by name, where they live, and those of the open regions. */
  GHashTable *values;
  GPtrArray *pages;
  GPtrArray *definitions;

  /* Only chunks with operations count. */
  const MlattrChunk *first_chunk;
  gboolean has_several_chunks;
} MlattrOperationParser;

/* These return FALSE or NULL with the lexer's error set. */

void mlattr_scope_init (MlattrOperationParser *self);
void mlattr_scope_clear (MlattrOperationParser *self);

/* Adds a region to @open, from after its `{`; and ends it, from after its `}`. */
void mlattr_scope_open_region (MlattrOperationParser *self, MlattrOpenOperation *open);
gboolean mlattr_scope_close_region (MlattrOperationParser *self, MlattrOpenOperation *open);

/* Fails if a value was used and never defined. */
gboolean mlattr_scope_check_complete (MlattrOperationParser *self);

gboolean mlattr_parse_value_name (MlattrOperationParser *self, MlattrValueName *name);

/* Reads one use of a value into the operands of @open. */
gboolean mlattr_parse_operand (MlattrOperationParser *self, MlattrOpenOperation *open);

/* Uses between commas, up to and including @closing. */
gboolean
mlattr_parse_operands (MlattrOperationParser *self, MlattrOpenOperation *open, char closing);

/* Gives the operation its operands and results, once their types are known. */
gboolean mlattr_scope_link (MlattrOperationParser *self,
                            MlattrOpenOperation *open,
                            MlattrType **operand_types,
                            gsize n_operands,
                            MlattrType **result_types,
                            gsize n_results);

/* Parses the optional `loc(…)` after an argument, and adds the argument to @block. */
gboolean mlattr_scope_add_argument (MlattrOperationParser *self,
                                    MlattrBlock *block,
                                    MlattrValueName name,
                                    MlattrType *type);

/* Parses a label, and gives the block that has it or will have it in the open region of @open. */
MlattrBlock *mlattr_parse_label (MlattrOperationParser *self, MlattrOpenOperation *open);

/* Parses a custom form from after its name, to its end or into the region that it opens. */
typedef gboolean (*MlattrCustomParseFunc) (MlattrOperationParser *self,
                                           MlattrOpenOperation *open,
                                           MlattrEntries *entries);

/* NULL if mlattr does not know the form. Completes a name that lacks its dialect. */
MlattrCustomParseFunc mlattr_find_custom_parser (MlattrSpan word, const char **name);
