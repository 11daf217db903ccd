/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/mlattr-lexer-private.h>
#include <mlattr/values/types/mlattr-scalar-types.h>

/* The scanner finds the tensor literals, aliases and resource blobs of a file with the lexer alone,
 * so the custom syntax of unknown operations is no obstacle. It decodes nothing. */

/* A blob is an entry `key: "0x…"` among the builtin dialect's resources. */
typedef struct
{
  MlattrStringAttr *key;
  const char *start;
  MlattrSpan value; /* between the quotes */
  guint64 line;
  gboolean is_first;         /* in its list */
  gboolean is_key_ambiguous; /* another chunk has a blob of that key */
} MlattrBlob;

#define MLATTR_CHUNK_MARKER "// -----"

gboolean mlattr_is_chunk_marker (MlattrSpan comment);

/* A chunk is the text between two `// -----` lines that stand outside all brackets. Aliases and
 * resource keys are scoped to it. */
typedef struct
{
  MlattrSpan text;
  GHashTable *aliases;      /* MlattrSpan of `#name` or `!name` → the text after its `=` */
  GPtrArray *blobs;         /* in the order of the file, with those that repeat an earlier one */
  GHashTable *blobs_by_key; /* the first of each key */
  GHashTable *file_blobs;   /* the outline's */
  gboolean has_foreign_resources;
} MlattrChunk;

typedef enum
{
  MLATTR_LITERAL_DENSE,
  MLATTR_LITERAL_SPARSE,
  MLATTR_LITERAL_RESOURCE,
  MLATTR_LITERAL_PARAMETER,   /* an IREE reference with a shaped type */
  MLATTR_LITERAL_PLACEHOLDER, /* `#util.byte_pattern` or `#ml_program.extern`, with a tensor type */
} MlattrLiteralKind;

/* `symbol`, `variable` and `location` point to text that may name the literal. Each is NULL if
 * there is no such text. */
typedef struct
{
  MlattrSpan text;      /* from the keyword to after its `>` */
  const char *body;     /* after the `<` */
  const char *type;     /* after the `:`, or that of the global around it */
  const char *symbol;   /* a word or a string */
  const char *variable; /* the `%name` or `#name` that is being defined */
  const char *location; /* the `(` after `loc` */
  const char *line_start;
  guint64 line;
  guint chunk;
  guint ordinal;   /* counts the literals before it that are no parameters or placeholders */
  guint n_markers; /* the `// -----` lines before it, inside brackets too */
  MlattrLiteralKind kind : 8;
  guint is_closed : 1;
  guint is_in_global : 1;
  guint is_in_dialect : 1; /* in the body of its attribute or type */

  /* No type follows the literal, as in `dense<type : […]>` or a placeholder's alias. */
  guint has_leading_type : 1;
} MlattrLiteral;

typedef struct
{
  GPtrArray *chunks;
  GArray *literals;
  GArray *sections;         /* the MlattrSpan of each `{-# … #-}` */
  GHashTable *blobs_by_key; /* the first of each key, in any chunk */
  gboolean has_broken_body; /* a dialect's `<…>` does not close, so later ones were not measured */

  /* This has the MlattrSpan of each message of a compiler, and of each line of source that it
   * quotes, in the order of the file. They lie outside all brackets and are no part of the program,
   * but the literals in them are listed, since they hold data. An operation that a message prints
   * on lines of its own is whole, and counts as part of the program. */
  GArray *diagnostics;
} MlattrOutline;

gboolean
mlattr_scan_text (MlattrOutline *outline, GBytes *text, GCancellable *cancellable, GError **error);
void mlattr_outline_clear (MlattrOutline *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrOutline, mlattr_outline_clear)

/* Returns a lexer at @at, whose errors have their line and column. Unlike mlattr_lexer_init(), this
 * does not search the end of the text for padding again. */
MlattrLexer mlattr_outline_lex_at (const MlattrOutline *self, const char *at);

/* MLIR lets parentheses stand for the brackets of a list, unless they hold complex numbers. */
static inline gboolean
mlattr_starts_list (char c, MlattrType *element_type)
{
  return c == '[' || (c == '(' && !MLATTR_IS_COMPLEX_TYPE (element_type));
}

/* If the body of a `dense<` starts with its type, gives where the elements start. Otherwise
 * NULL. */
const char *mlattr_skip_leading_type (const char *body, const char *end);

/* Returns the chunk's blob of that key, or else the file's if it has just one. @self may be
 * NULL. */
MlattrBlob *mlattr_chunk_find_blob (const MlattrChunk *self, MlattrStringAttr *key);

/* Reads a section from after its `{-#` to after its `#-}`, and records its blobs if @chunk is
 * given. @line is that of the lexer's position, and moves with it. */
gboolean mlattr_scan_resources (MlattrLexer *lexer, MlattrChunk *chunk, guint64 *line);

/* Gets the alignment and the size of a blob's data. It checks only the first digits. */
gboolean
mlattr_blob_measure (const MlattrBlob *self, guint *alignment, guint64 *size, GError **error);
GBytes *mlattr_blob_decode (const MlattrBlob *self, guint *alignment, GError **error);

/* Decodes the contents of a string `"0x…"`. */
GBytes *mlattr_decode_hex (MlattrSpan digits, GError **error);
gboolean mlattr_strip_hex_prefix (MlattrSpan *text, GError **error);
