/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/compare/mlattr-terms-private.h>
#include <mlattr/source/mlattr-users-private.h>

/* A script is a program as text without its tensors, read for comparing. Its statements are the
 * operations of the source's program, under the same indices, and then one for the file itself. */

/* The comparison sees an operation of the file as this. */
typedef struct
{
  const char *name;
  const char *symbol;
  guint parent; /* MLATTR_NO_INDEX at the top */
  guint function;
  guint64 start; /* in text: the offset of its first token */
  guint chunk;
  guint has_operands : 1;
  guint has_results : 1;
  guint has_children : 1;
} MlattrOperationSummary;

const MlattrOperationSummary *mlattr_get_operation_summary (MlattrProgram *program, guint index);

static inline gboolean
mlattr_is_function_name (const char *name)
{
  return (mlattr_get_operation_traits (name, strlen (name)) & MLATTR_TRAIT_FUNCTION) != 0;
}

typedef enum
{
  MLATTR_DEFINED_NOWHERE,
  MLATTR_DEFINED_AS_RESULT,
  MLATTR_DEFINED_AS_ARGUMENT,
  MLATTR_DEFINED_AS_LABEL,
} MlattrOriginKind;

/* What a `%name` or a `^label` stands for. */
typedef struct
{
  MlattrOriginKind kind;
  guint statement;
  guint position; /* among those of its kind that the statement defines */
} MlattrOrigin;

/* The text of an operation, apart from that of the operations in it. */
typedef struct
{
  guint64 syntax;     /* the digest of its terms in order, except for `attributes` */
  guint64 attributes; /* that of the entries of its dictionaries, in any order; 0 if it has none */
  guint region;       /* which of its parent's it is in */
  guint starts_block : 1; /* other than the first of that region */
  guint is_generic : 1;
  guint has_regions : 1;
  guint has_unread_parts : 1; /* properties, or a value in an encoding that mlattr lacks */

  /* Private. */
  guint first_piece;
  guint last_piece;
} MlattrStatement;

typedef struct
{
  MlattrSource *text;
  MlattrProgram *program; /* of `text` */
  MlattrDigests *digests;
  GArray *statements;
  gboolean has_unread_parts;

  /* Private. */
  MlattrParser parser;
  GArray *pieces;
  GArray *uses;
  GArray *origins;
} MlattrScript;

/* Takes @text, a text source whose tensors are all elided. */
MlattrScript *mlattr_script_new (MlattrSource *text,
                                 MlattrDigests *digests,
                                 GCancellable *cancellable,
                                 GError **error);
void mlattr_script_free (MlattrScript *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrScript, mlattr_script_free)

/* MLATTR_NO_INDEX gives the file's. */
static inline MlattrStatement *
mlattr_script_get_statement (MlattrScript *self, guint index)
{
  return &g_array_index (self->statements, MlattrStatement, MIN (index, self->statements->len - 1));
}

/* Sets @origins to those of the values and labels that a statement uses, in order. */
void mlattr_script_list_operands (MlattrScript *self, guint index, GArray *origins);

/* What a statement's two digests were made from. */
typedef struct
{
  GArray *terms;
  GHashTable *attributes; /* MlattrStringAttr → MlattrAttribute */
} MlattrWording;

MlattrWording mlattr_script_read_wording (MlattrScript *self, guint index);
void mlattr_wording_clear (MlattrWording *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrWording, mlattr_wording_clear)
