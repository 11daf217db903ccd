/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-revision-private.h>
#include <mlattr/text/mlattr-parser-private.h>

/* A record's `item` is the position of its first literal. */
typedef struct
{
  MlattrSource source;
  MlattrOutline outline;
  guint *record_of_literal;
  GPtrArray *kept;       /* owns the types and names of the constants */
  GHashTable *keys;      /* the resource keys of all literals and blobs, in any chunk */
  guint64 unclosed_line; /* of a literal that is not closed, or 0 */
  GHashTable *faults;    /* the position of a constant → why it cannot be read */
} MlattrTextSource;

static inline const MlattrLiteral *
mlattr_text_source_get_literal (MlattrTextSource *self, guint index)
{
  return &g_array_index (self->outline.literals, MlattrLiteral,
                         mlattr_source_get_record (&self->source, index)->item);
}

/* Returns a lexer at @at, whose errors have no line and column. */
static inline MlattrLexer
mlattr_text_source_peek_at (MlattrTextSource *self, const char *at)
{
  gsize size;
  const char *text = g_bytes_get_data (self->source.bytes, &size);

  return (MlattrLexer){ .p = at, .start = text, .end = text + size };
}

/* Both give NULL for a literal that is no resource, and the second also if it has no blob. */
MlattrStringAttr *mlattr_text_source_read_key (MlattrTextSource *self,
                                               const MlattrLiteral *literal);
MlattrBlob *mlattr_text_source_find_blob (MlattrTextSource *self, const MlattrLiteral *literal);

void mlattr_text_source_find_constants (MlattrTextSource *self);
MlattrProgram *mlattr_text_source_read_program (MlattrSource *source);
MlattrProgram *mlattr_text_source_read_edited_program (MlattrRevision **revision, GError **error);
gboolean mlattr_text_source_write_program (MlattrRevision *revision,
                                           MlattrProgram *program,
                                           guint operation,
                                           MlattrSink *sink,
                                           GError **error);
void mlattr_text_source_list_release_1 (MlattrSource *source, MlattrRelease1 *list);
void mlattr_text_source_write (MlattrRevision *revision, MlattrSink *sink);

/* Copies the text without the data of tensors that have over @max_elements and are no splats. */
void
mlattr_text_source_write_elided (MlattrTextSource *self, gint64 max_elements, MlattrSink *sink);

gboolean mlattr_text_source_check_data_runs (MlattrRevision *revision, GError **error);
void mlattr_text_source_count_floats (MlattrSource *source, MlattrFloatCounts *counts);
gboolean
mlattr_text_source_note_names (MlattrSource *source, MlattrPseudonyms *pseudonyms, GError **error);

/* Returns the line of @at, by counting from the top. */
guint64 mlattr_text_source_count_lines (MlattrTextSource *self, const char *at);

/* Returns the start of the first data run that would stay after the edits and the cleanup, or NULL.
 * @edits may be NULL. */
const char *mlattr_text_source_find_data_run (MlattrTextSource *self,
                                              MlattrEdit *const *edits,
                                              MlattrCleanup cleanup);
