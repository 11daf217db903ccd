/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-text-source-private.h>

#include <mlattr/values/attributes/mlattr-elements-private.h>

/* A cut is a part of the text that is left out. */
typedef struct
{
  MlattrSpan text;              /* first, for the functions on arrays of spans */
  const MlattrLiteral *literal; /* NULL in a list of blobs */
} Cut;

static gboolean
is_large (const MlattrConstantRecord *record, gint64 max_elements)
{
  if (record->storage == MLATTR_STORAGE_SPLAT)
    return FALSE;
  if (record->type == NULL)
    return record->size > (guint64) max_elements;
  return mlattr_shaped_type_get_n_elements (record->type, NULL) > max_elements;
}

/* Adds a cut for each large literal, and adds the blobs of small resources to @kept. */
static void
cut_literals (MlattrTextSource *self, gint64 max_elements, GArray *cuts, GHashTable *kept)
{
  for (guint i = 0; i < self->outline.literals->len; i++)
    {
      const MlattrLiteral *literal = &g_array_index (self->outline.literals, MlattrLiteral, i);
      const MlattrConstantRecord *record =
          mlattr_source_get_record (&self->source, self->record_of_literal[i]);

      if (!literal->is_closed || literal->kind == MLATTR_LITERAL_PLACEHOLDER
          || literal->kind == MLATTR_LITERAL_PARAMETER)
        continue;

      if (!is_large (record, max_elements))
        g_hash_table_add (kept, mlattr_text_source_find_blob (self, literal));
      else if (literal->kind != MLATTR_LITERAL_RESOURCE)
        g_array_append_val (cuts, ((Cut){ .text = literal->text, .literal = literal }));
    }
}

/* A blob is cut together with the comma before it. If that leaves a comma before the first blob
 * that stays, that comma is cut too. */
static void
cut_blobs (const MlattrChunk *chunk, GHashTable *kept, GArray *cuts)
{
  const char *previous_end = NULL;
  gboolean has_kept = FALSE;

  for (guint i = 0; i < chunk->blobs->len; i++)
    {
      const MlattrBlob *blob = chunk->blobs->pdata[i];
      gboolean stays = g_hash_table_contains (kept, blob);
      Cut cut = { .text = { blob->is_first ? blob->start : previous_end, blob->value.end + 1 } };

      previous_end = cut.text.end;
      has_kept &= !blob->is_first;
      if (stays)
        cut.text.end = blob->start;
      if (!stays || !has_kept)
        g_array_append_val (cuts, cut);
      has_kept |= stays;
    }
}

static void
write_elided_literal (const MlattrLiteral *literal, const char *end, MlattrSink *sink)
{
  mlattr_sink_write_string (sink, "dense_resource<" MLATTR_ELIDED_KEY ">");
  if (!literal->has_leading_type)
    return;

  const char *colon = mlattr_skip_leading_type (literal->body, end);
  while (*--colon != ':')
    continue;
  mlattr_sink_write_string (sink, " : ");
  mlattr_sink_write (sink, literal->body, colon - literal->body);
}

void
mlattr_text_source_write_elided (MlattrTextSource *self, gint64 max_elements, MlattrSink *sink)
{
  g_autoptr (GArray) cuts = g_array_new (FALSE, FALSE, sizeof (Cut));
  g_autoptr (GHashTable) kept = g_hash_table_new (NULL, NULL);
  MlattrLexer whole = mlattr_text_source_peek_at (self, NULL);
  const char *done = whole.start;

  cut_literals (self, max_elements, cuts, kept);
  for (guint i = 0; i < self->outline.chunks->len; i++)
    cut_blobs (self->outline.chunks->pdata[i], kept, cuts);
  mlattr_spans_sort (cuts);

  for (guint i = 0; i < cuts->len; i++)
    {
      const Cut *cut = &g_array_index (cuts, Cut, i);

      if (cut->text.start < done)
        continue;

      mlattr_sink_write (sink, done, cut->text.start - done);
      if (cut->literal != NULL)
        write_elided_literal (cut->literal, whole.end, sink);
      done = cut->text.end;
    }
  mlattr_sink_write (sink, done, whole.end - done);
}
