/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/analysis/mlattr-digest-private.h>
#include <mlattr/text/mlattr-parser-private.h>

/* Text in any custom syntax, cut into terms. Whatever is a type or an attribute becomes that value,
 * so its spelling and its aliases do not matter. Locations are left out, and so are the definitions
 * of aliases. */

typedef enum
{
  MLATTR_TERM_NOTHING,
  MLATTR_TERM_NAME,  /* %0, %0#1 */
  MLATTR_TERM_LABEL, /* ^bb1 */
  MLATTR_TERM_VALUE,
  MLATTR_TERM_TOKEN, /* a word, `->`, or any other character */
} MlattrTermKind;

typedef struct
{
  MlattrTermKind kind;
  MlattrSpan text; /* of a name: without its `#1` */
  guint member;    /* that 1 */
  gpointer value;
} MlattrTerm;

void mlattr_term_clear (MlattrTerm *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrTerm, mlattr_term_clear)

/* Reads the term that starts at the parser's position. A value must not pass @end. */
MlattrTerm mlattr_read_term (MlattrParser *parser, const char *end);

static inline gboolean
mlattr_term_is (const MlattrTerm *self, const char *token)
{
  return self->kind == MLATTR_TERM_TOKEN && mlattr_span_is (self->text, token);
}

/* All names have one digest, and so have all labels. */
guint64 mlattr_term_digest (const MlattrTerm *self, MlattrDigests *digests);

/* Short and escaped, for a message. */
char *mlattr_term_describe (const MlattrTerm *self);

/* From a `(` to after its `)`, or to the end. */
void mlattr_skip_parentheses (MlattrLexer *lexer);
