/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/text/mlattr-text-source-private.h>

#include <mlattr/text/mlattr-printer-private.h>

typedef enum
{
  WRITE_NOTHING,
  WRITE_LITERAL,
  WRITE_BLOB,
  WRITE_NEW_BLOB,
} Action;

/* What to write in place of a span. All other bytes are copied. */
typedef struct
{
  MlattrSpan span;
  Action action;
  const MlattrEdit *edit;
} Change;

static int
compare_changes (gconstpointer a, gconstpointer b)
{
  const char *x = ((const Change *) a)->span.start, *y = ((const Change *) b)->span.start;

  return (x > y) - (x < y);
}

static const char *
get_blob_end (const MlattrBlob *blob)
{
  return blob->value.end + 1;
}

/* An entry goes together with the comma after it or, if none that stays follows, the one before. */
static void
remove_blobs (const MlattrChunk *chunk, GHashTable *removed, GArray *changes)
{
  MlattrBlob **blobs = (MlattrBlob **) chunk->blobs->pdata;
  gboolean is_followed = FALSE;

  for (guint i = chunk->blobs->len; i-- > 0;)
    {
      Change change = { { blobs[i]->start, get_blob_end (blobs[i]) }, WRITE_NOTHING };

      if (is_followed)
        change.span.end = blobs[i + 1]->start;
      else if (!blobs[i]->is_first)
        change.span.start = get_blob_end (blobs[i - 1]);

      if (g_hash_table_contains (removed, blobs[i]))
        g_array_append_val (changes, change);
      else
        is_followed = TRUE;
      is_followed &= !blobs[i]->is_first;
    }
}

static GArray *
list_changes (MlattrTextSource *self, MlattrEdit *const *edits)
{
  GArray *changes = g_array_new (FALSE, FALSE, sizeof (Change));
  g_autoptr (GHashTable) removed = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->outline.literals->len; i++)
    {
      const MlattrLiteral *literal = &g_array_index (self->outline.literals, MlattrLiteral, i);
      const MlattrEdit *edit = edits[self->site_of_literal[i]];

      if (edit != NULL && !edit->keeps_key)
        g_array_append_val (changes, ((Change){ literal->text, WRITE_LITERAL, edit }));
    }

  for (guint i = 0; i < self->source.sites->len; i++)
    {
      if (edits[i] == NULL)
        continue;

      /* The other sharers of a blob have moved away whenever its first is edited. */
      MlattrBlob *blob = mlattr_source_get_site (&self->source, i)->first_sharer == i
                             ? mlattr_text_source_find_blob (self, i)
                             : NULL;
      const MlattrChunk *chunk =
          self->outline.chunks->pdata[mlattr_text_source_get_literal (self, i)->chunk];
      gboolean has_blob = edits[i]->storage == MLATTR_STORAGE_RESOURCE;

      if (blob != NULL && has_blob && edits[i]->keeps_key)
        {
          g_array_append_val (
              changes,
              ((Change){ { blob->value.start - 1, get_blob_end (blob) }, WRITE_BLOB, edits[i] }));
          continue;
        }
      if (blob != NULL)
        g_hash_table_add (removed, blob);
      if (has_blob)
        g_array_append_val (
            changes, ((Change){ { chunk->text.end, chunk->text.end }, WRITE_NEW_BLOB, edits[i] }));
    }

  for (guint i = 0; i < self->outline.chunks->len; i++)
    remove_blobs (self->outline.chunks->pdata[i], removed, changes);
  g_array_sort (changes, compare_changes);
  return changes;
}

static gboolean
share_section (const Change *a, const Change *b)
{
  return a->action == WRITE_NEW_BLOB && b->action == WRITE_NEW_BLOB
         && a->span.start == b->span.start;
}

static void
write_change (MlattrSource *source, MlattrPrinter *printer, GArray *changes, guint position)
{
  const Change *change = &g_array_index (changes, Change, position);
  g_autoptr (MlattrElementsAttr) value = NULL;
  GError *error = NULL;

  if (change->action == WRITE_NOTHING)
    return;

  /* The literal of a resource needs no data. */
  if (change->action == WRITE_LITERAL && change->edit->key != NULL)
    value = (MlattrElementsAttr *) mlattr_dense_resource_elements_attr_new (
        mlattr_source_get_site (source, change->edit->index)->type, change->edit->key, NULL, 0,
        &error);
  else
    value = mlattr_edit_get_value (change->edit, source, &error);

  if (value == NULL)
    mlattr_sink_take_error (printer->sink, error);
  else if (change->action == WRITE_LITERAL)
    mlattr_print_literal (printer, value);
  else if (change->action == WRITE_BLOB)
    mlattr_print_blob (printer, MLATTR_DENSE_RESOURCE_ELEMENTS_ATTR (value));
  else
    mlattr_print_resource_entry (printer, MLATTR_DENSE_RESOURCE_ELEMENTS_ATTR (value),
                                 position == 0 || !share_section (change - 1, change),
                                 position + 1 == changes->len
                                     || !share_section (change, change + 1));
}

void
mlattr_text_source_write (MlattrSource *source, MlattrEdit *const *edits, MlattrSink *sink)
{
  g_autoptr (GArray) changes = list_changes ((MlattrTextSource *) source, edits);
  g_auto (MlattrPrinter) printer = { .sink = sink };
  const char *copied = g_bytes_get_data (source->bytes, NULL),
             *end = copied + g_bytes_get_size (source->bytes);

  for (guint i = 0; i < changes->len && !mlattr_sink_has_failed (sink); i++)
    {
      MlattrSpan span = g_array_index (changes, Change, i).span;

      mlattr_sink_write (sink, copied, span.start - copied);
      write_change (source, &printer, changes, i);
      copied = span.end;
    }
  mlattr_sink_write (sink, copied, end - copied);
}
