/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-source-private.h>
#include <mlattr/text/mlattr-parser-private.h>

/* A site's `item` and its ordinal are the position of its first literal. */
typedef struct
{
  MlattrSource source;
  MlattrOutline outline;
  guint *site_of_literal;
  GPtrArray *kept;       /* the types and names of the sites */
  GHashTable *keys;      /* all that literals or blobs use, in any chunk */
  guint64 unclosed_line; /* of a literal that is not closed, or 0 */
  GHashTable *faults;    /* the position of a site → why its type cannot be read */
} MlattrTextSource;

static inline const MlattrLiteral *
mlattr_text_source_get_literal (MlattrTextSource *self, guint index)
{
  return &g_array_index (self->outline.literals, MlattrLiteral,
                         mlattr_source_get_site (&self->source, index)->item);
}

/* The blob of a resource constant, or NULL. */
MlattrBlob *mlattr_text_source_find_blob (MlattrTextSource *self, guint index);
void mlattr_text_source_write (MlattrSource *source, MlattrEdit *const *edits, MlattrSink *sink);
