/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/mlattr-lexer-private.h>

/* The scanner finds the tensor literals, aliases and resource blobs of a file with the lexer alone,
 * so the custom syntax of unknown operations is no obstacle. It decodes nothing. */

/* An entry `key: "0x…"` among the builtin dialect's resources. */
typedef struct
{
  MlattrStringAttr *key;
  const char *start;
  MlattrSpan value; /* between the quotes */
  guint64 line;
  gboolean is_first; /* in its list */
} MlattrBlob;

/* The text between two `// -----` lines, to which aliases and resource keys are scoped. */
typedef struct
{
  MlattrSpan text;
  GHashTable *aliases; /* MlattrSpan of `#name` or `!name` → the text after its `=` */
  GPtrArray *blobs;    /* in the order of the file */
  GHashTable *blobs_by_key;
  gboolean has_foreign_resources;
} MlattrChunk;

typedef enum
{
  MLATTR_LITERAL_DENSE,
  MLATTR_LITERAL_SPARSE,
  MLATTR_LITERAL_RESOURCE,
} MlattrLiteralKind;

/* Places that may name a literal are NULL where there is none. */
typedef struct
{
  MlattrSpan text;      /* from the keyword to after its `>` */
  const char *body;     /* after the `<` */
  const char *type;     /* after the `:`, or that of the memref.global around it */
  const char *symbol;   /* a word or a string */
  const char *variable; /* the `%name` or `#name` that is being defined */
  const char *location; /* the `(` after `loc` */
  const char *line_start;
  guint64 line;
  guint chunk;
  MlattrLiteralKind kind : 8;
  guint is_closed : 1;
  guint is_in_global : 1;
} MlattrLiteral;

typedef struct
{
  GPtrArray *chunks;
  GArray *literals;
} MlattrOutline;

gboolean
mlattr_scan_text (MlattrOutline *outline, GBytes *text, GCancellable *cancellable, GError **error);
void mlattr_outline_clear (MlattrOutline *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrOutline, mlattr_outline_clear)

/* Reads a section from after its `{-#` to after its `#-}`, and records its blobs if @chunk is given.
 * @line is that of the lexer's position, and moves with it. */
gboolean mlattr_scan_resources (MlattrLexer *lexer, MlattrChunk *chunk, guint64 *line);

/* The size of a blob's data, after a check of its first digits. */
gboolean
mlattr_blob_measure (const MlattrBlob *self, guint *alignment, guint64 *size, GError **error);
GBytes *mlattr_blob_decode (const MlattrBlob *self, guint *alignment, GError **error);

/* Decodes the contents of a string `"0x…"`. */
GBytes *mlattr_decode_hex (MlattrSpan digits, GError **error);
gboolean mlattr_strip_hex_prefix (MlattrSpan *text, GError **error);
