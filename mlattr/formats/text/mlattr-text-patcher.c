/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-text-source-private.h>

#include <mlattr/formats/text/mlattr-text-anonymous-private.h>
#include <mlattr/formats/text/mlattr-text-debug-info-private.h>
#include <mlattr/ir/mlattr-resource-list-private.h>
#include <mlattr/revision/mlattr-parameter-edits-private.h>
#include <mlattr/text/program/mlattr-patch-program-private.h>

typedef enum
{
  WRITE_NOTHING,
  WRITE_TEXT,

  /* These write a value, which is that of `record` unless `value` is set. */
  WRITE_LITERAL,
  WRITE_BLOB,
  WRITE_NEW_BLOB,
} Action;

/* A change says what to write in place of a span. All other bytes are copied. */
typedef struct
{
  MlattrSpan span; /* first, for the functions on arrays of spans */
  Action action;
  guint record;
  const MlattrLiteral *literal; /* for WRITE_LITERAL */
  gpointer value;               /* for a WRITE_NEW_BLOB that is no constant of the file */
  const char *text;             /* for WRITE_TEXT */
} Change;

typedef struct
{
  MlattrTextSource *source;
  MlattrRevision *revision;
  GArray *changes;
  GHashTable *removed_blobs;
  GHashTable *rewritten_blobs;
  GStringChunk *texts;
  MlattrPrinter printer;

  /* If the program was edited, this maps each key that its text still has to 1 + a constant. */
  GHashTable *kept_keys;
} Patcher;

static void
add_change (Patcher *self, Change change)
{
  g_array_append_val (self->changes, change);
}

static const char *
get_blob_end (const MlattrBlob *blob)
{
  return blob->value.end + 1;
}

static void
rewrite_blob (Patcher *self, MlattrBlob *blob, Change change)
{
  add_change (self, change);
  g_hash_table_add (self->rewritten_blobs, blob);
}

/* An entry that repeats a blob stays only while that blob is untouched. */
static gboolean
is_removed (Patcher *self, const MlattrChunk *chunk, const MlattrBlob *blob)
{
  const MlattrBlob *first = g_hash_table_lookup (chunk->blobs_by_key, blob->key);

  return g_hash_table_contains (self->removed_blobs, first)
         || (blob != first && g_hash_table_contains (self->rewritten_blobs, first));
}

static void
remove_sections (Patcher *self, const MlattrChunk *chunk)
{
  GArray *sections = self->source->outline.sections;

  for (guint i = mlattr_spans_find_start (sections, chunk->text.start); i < sections->len; i++)
    {
      MlattrSpan span = g_array_index (sections, MlattrSpan, i);

      if (span.end > chunk->text.end)
        break;

      span.end += span.end < chunk->text.end && *span.end == '\r';
      span.end += span.end < chunk->text.end && *span.end == '\n';
      add_change (self, (Change){ .span = span, .action = WRITE_NOTHING });
    }
}

/* An entry is removed together with the comma after it. If no entry after it stays, it takes the
 * comma before it instead. */
static void
remove_blobs (Patcher *self, const MlattrChunk *chunk)
{
  MlattrBlob **blobs = (MlattrBlob **) chunk->blobs->pdata;
  gboolean is_followed = FALSE, keeps_any = chunk->has_foreign_resources;

  for (guint i = chunk->blobs->len; i-- > 0;)
    {
      MlattrSpan span = { blobs[i]->start, get_blob_end (blobs[i]) };

      if (is_followed)
        span.end = blobs[i + 1]->start;
      else if (!blobs[i]->is_first)
        span.start = get_blob_end (blobs[i - 1]);

      if (is_removed (self, chunk, blobs[i]))
        add_change (self, (Change){ .span = span, .action = WRITE_NOTHING });
      else
        is_followed = keeps_any = TRUE;
      is_followed &= !blobs[i]->is_first;
    }

  if (chunk->blobs->len > 0 && !keeps_any)
    remove_sections (self, chunk);
}

static void
mark_unused_blobs (Patcher *self)
{
  const MlattrOutline *outline = &self->source->outline;

  for (guint i = 0; i < outline->chunks->len; i++)
    {
      const MlattrChunk *chunk = outline->chunks->pdata[i];

      for (guint j = 0; j < chunk->blobs->len; j++)
        g_hash_table_add (
            self->removed_blobs,
            mlattr_chunk_find_blob (chunk, ((MlattrBlob *) chunk->blobs->pdata[j])->key));
    }
  for (guint i = 0; i < outline->literals->len; i++)
    g_hash_table_remove (self->removed_blobs,
                         mlattr_text_source_find_blob (
                             self->source, &g_array_index (outline->literals, MlattrLiteral, i)));
}

/* A key that its chunk lacks would come to mean another chunk's blob, if only one were left. So the
 * blobs of such a key are emptied, and stay. */
static void
keep_keys_ambiguous (Patcher *self)
{
  g_autoptr (GHashTable) keys =
      g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, NULL);
  MlattrSource *source = &self->source->source;
  GHashTableIter iter;
  MlattrBlob *blob;

  for (guint i = 0; i < source->records->len; i++)
    {
      const MlattrConstantRecord *record = mlattr_source_get_record (source, i);

      if (record->has_key && record->storage == MLATTR_STORAGE_NO_DATA)
        g_hash_table_add (keys, source->klass->dup_key (source, i, &(guint){ 0 }));
    }

  g_hash_table_iter_init (&iter, self->removed_blobs);
  while (g_hash_table_iter_next (&iter, (gpointer *) &blob, NULL))
    {
      if (!g_hash_table_contains (keys, blob->key))
        continue;
      rewrite_blob (self, blob,
                    (Change){ .span = blob->value, .action = WRITE_TEXT, .text = "0x01000000" });
      g_hash_table_iter_remove (&iter);
    }
}

static void
change_literals (Patcher *self)
{
  GArray *literals = self->source->outline.literals;

  for (guint i = 0; i < literals->len; i++)
    {
      const MlattrLiteral *literal = &g_array_index (literals, MlattrLiteral, i);
      guint record = self->source->record_of_literal[i];

      if (mlattr_revision_get_edit (self->revision, record) == NULL
          || self->revision->keeps_key[record])
        continue;
      add_change (self, (Change){ .span = literal->text,
                                  .action = WRITE_LITERAL,
                                  .record = record,
                                  .literal = literal });
    }
}

/* Rewrites, removes or adds the blob of an edited constant. The users of one key need only one new
 * blob in a chunk, so @last_chunks has, for the first of them, 1 + the last chunk that got one. */
static void
change_blob (Patcher *self, guint record, guint *last_chunks)
{
  const MlattrLiteral *literal = mlattr_text_source_get_literal (self->source, record);
  const MlattrChunk *chunk = self->source->outline.chunks->pdata[literal->chunk];
  MlattrBlob *blob = mlattr_text_source_find_blob (self->source, literal);
  gboolean has_data = self->revision->edits[record]->storage == MLATTR_STORAGE_RESOURCE;
  gboolean keeps_key = self->revision->keeps_key[record];

  if (blob != NULL && self->revision->frees_blob[record])
    {
      MlattrSpan data = { blob->value.start - 1, get_blob_end (blob) };

      if (keeps_key && has_data)
        rewrite_blob (self, blob, (Change){ .span = data, .action = WRITE_BLOB, .record = record });
      else
        g_hash_table_add (self->removed_blobs, blob);
    }
  if (!has_data || (keeps_key && blob != NULL))
    return;

  g_autoptr (MlattrStringAttr) key = mlattr_revision_dup_key (self->revision, record);
  if (self->kept_keys != NULL && !g_hash_table_contains (self->kept_keys, key))
    return;

  if (keeps_key)
    {
      guint first = mlattr_source_get_record (&self->source->source, record)->first_blob_user;

      if (last_chunks[first] == literal->chunk + 1)
        return;
      last_chunks[first] = literal->chunk + 1;
    }
  add_change (self, (Change){ .span = { chunk->text.end, chunk->text.end },
                              .action = WRITE_NEW_BLOB,
                              .record = record });
}

static void
replace_text (gpointer data, MlattrSpan span, const char *text)
{
  Patcher *self = data;

  add_change (self, (Change){ .span = span,
                              .action = WRITE_TEXT,
                              .text = g_string_chunk_insert_const (self->texts, text) });
}

static void
make_anonymous (Patcher *self)
{
  g_autoptr (GArray) debug_spans = mlattr_text_source_list_debug_info (self->source);

  for (guint i = 0; i < debug_spans->len; i++)
    {
      MlattrDebugSpan debug = g_array_index (debug_spans, MlattrDebugSpan, i);

      replace_text (self, debug.span, debug.needs_location ? "loc(unknown)" : "");
    }
  mlattr_text_source_anonymize (self->source, mlattr_revision_get_pseudonyms (self->revision),
                                replace_text, self);
}

static void
list_changes (Patcher *self)
{
  guint n_records = self->source->source.records->len;
  g_autofree guint *last_chunks = g_new0 (guint, n_records);

  if (self->revision->cleanup & MLATTR_CLEANUP_UNUSED_BLOBS)
    mark_unused_blobs (self);
  change_literals (self);
  for (guint i = 0; i < n_records; i++)
    if (mlattr_revision_get_edit (self->revision, i) != NULL)
      change_blob (self, i, last_chunks);
  keep_keys_ambiguous (self);
  for (guint i = 0; i < self->source->outline.chunks->len; i++)
    remove_blobs (self, self->source->outline.chunks->pdata[i]);
  if (self->revision->cleanup & MLATTR_CLEANUP_ANONYMOUS)
    make_anonymous (self);
  mlattr_spans_sort (self->changes);
}

static gboolean
share_section (const Change *a, const Change *b)
{
  return a->action == WRITE_NEW_BLOB && b->action == WRITE_NEW_BLOB
         && a->span.start == b->span.start;
}

static void
write_change (Patcher *self, guint position)
{
  MlattrPrinter *printer = &self->printer;
  const Change *change = &g_array_index (self->changes, Change, position);
  gboolean opens_section = position == 0 || !share_section (change - 1, change);
  gboolean closes_section =
      position + 1 == self->changes->len || !share_section (change, change + 1);
  g_autoptr (MlattrElementsAttr) value = NULL;
  GError *error = NULL;

  if (change->action == WRITE_TEXT)
    mlattr_print_text (printer, change->text);
  if (change->action < WRITE_LITERAL)
    return;

  if (change->value != NULL)
    {
      mlattr_print_resource_entry (printer, change->value, opens_section, closes_section);
      return;
    }
  if (change->action == WRITE_LITERAL
      && mlattr_revision_saves_parameter (self->revision, change->record))
    {
      mlattr_revision_print_parameter (self->revision, change->record,
                                       change->literal->has_leading_type,
                                       mlattr_revision_get_pseudonyms (self->revision), printer);
      return;
    }

  if (change->action == WRITE_LITERAL)
    value = mlattr_revision_get_literal (self->revision, change->record, &error);
  else
    value = mlattr_revision_get_value (self->revision, change->record, &error);

  if (value == NULL)
    mlattr_sink_take_error (printer->sink, error);
  else if (change->action == WRITE_LITERAL)
    mlattr_print_in_place_of (printer, change->literal, value);
  else if (change->action == WRITE_BLOB)
    mlattr_print_blob (printer, MLATTR_DENSE_RESOURCE_ELEMENTS_ATTR (value));
  else
    mlattr_print_resource_entry (printer, MLATTR_DENSE_RESOURCE_ELEMENTS_ATTR (value),
                                 opens_section, closes_section);
}

static const char *
get_end (Patcher *self)
{
  gsize size;
  const char *text = g_bytes_get_data (self->source->source.bytes, &size);

  return text + size;
}

/* Copies a part of the file with the changes that start in it. */
static void
copy_changed (gpointer data, MlattrSpan part)
{
  Patcher *self = data;
  MlattrSink *sink = self->printer.sink;
  const char *copied = part.start;

  for (guint i = mlattr_spans_find_start (self->changes, part.start);
       i < self->changes->len && !mlattr_sink_has_failed (sink); i++)
    {
      MlattrSpan span = g_array_index (self->changes, Change, i).span;

      if (span.start >= part.end && part.start < part.end)
        break;

      /* Changes may nest, since debug information may contain a literal and a literal a comment.
       * Only the outer one is written. */
      if (span.start >= copied)
        {
          mlattr_sink_write (sink, copied, span.start - copied);
          write_change (self, i);
        }
      copied = MAX (copied, span.end);
    }
  if (copied < part.end)
    mlattr_sink_write (sink, copied, part.end - copied);
}

/* Writes the new blobs at the very end of the file, which no copied part includes. */
static void
write_last_changes (Patcher *self)
{
  copy_changed (self, (MlattrSpan){ get_end (self), get_end (self) });
}

static Patcher
patcher_new (MlattrRevision *revision, MlattrSink *sink)
{
  return (Patcher){
    .source = (MlattrTextSource *) revision->source,
    .revision = revision,
    .changes = g_array_new (FALSE, FALSE, sizeof (Change)),
    .removed_blobs = g_hash_table_new (NULL, NULL),
    .rewritten_blobs = g_hash_table_new (NULL, NULL),
    .texts = g_string_chunk_new (256),
    .printer.sink = sink,
  };
}

static void
patcher_clear (Patcher *self)
{
  g_array_unref (self->changes);
  g_hash_table_unref (self->removed_blobs);
  g_hash_table_unref (self->rewritten_blobs);
  g_string_chunk_free (self->texts);
  mlattr_printer_clear (&self->printer);
  g_clear_pointer (&self->kept_keys, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Patcher, patcher_clear)

void
mlattr_text_source_write (MlattrRevision *revision, MlattrSink *sink)
{
  g_auto (Patcher) self = patcher_new (revision, sink);

  list_changes (&self);
  copy_changed (&self,
                (MlattrSpan){ g_bytes_get_data (revision->source->bytes, NULL), get_end (&self) });
  write_last_changes (&self);
}

/* An edited program */

static MlattrStringAttr *
dup_saved_key (Patcher *self, const MlattrLiteral *literal, guint record)
{
  const MlattrEdit *edit = mlattr_revision_get_edit (self->revision, record);

  if (edit == NULL)
    return mlattr_text_source_read_key (self->source, literal);
  return mlattr_storage_has_key (edit->storage) ? mlattr_revision_dup_key (self->revision, record)
                                                : NULL;
}

/* A blob is removed if no literal that names it is left. */
static void
drop_blobs (Patcher *self, const MlattrTextPatch *patch, gboolean drops_all_unused)
{
  GArray *literals = self->source->outline.literals;
  g_autoptr (GPtrArray) kept_blobs = g_ptr_array_new ();

  if (drops_all_unused)
    mark_unused_blobs (self);

  self->kept_keys = g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, NULL);
  for (guint i = 0; i < literals->len; i++)
    {
      const MlattrLiteral *literal = &g_array_index (literals, MlattrLiteral, i);
      guint record = self->source->record_of_literal[i];
      MlattrBlob *blob = mlattr_text_source_find_blob (self->source, literal);

      if (blob != NULL)
        g_hash_table_add (self->removed_blobs, blob);
      if (!mlattr_text_patch_keeps (patch, literal->text.start))
        continue;

      MlattrStringAttr *key = dup_saved_key (self, literal, record);
      if (key != NULL && blob != NULL && mlattr_equal (key, blob->key))
        g_ptr_array_add (kept_blobs, blob);
      if (key != NULL)
        g_hash_table_insert (self->kept_keys, key, GUINT_TO_POINTER (record + 1));
    }
  for (guint i = 0; i < kept_blobs->len; i++)
    g_hash_table_remove (self->removed_blobs, kept_blobs->pdata[i]);
}

static gboolean
check_same_data (Patcher *self,
                 guint record,
                 MlattrDenseResourceElementsAttr *resource,
                 GError **error)
{
  g_autoptr (MlattrElementsAttr) kept = mlattr_source_get_value (
      &self->source->source, record, mlattr_revision_get_edit (self->revision, record), error);

  return kept != NULL
         && (mlattr_is_same_blob (mlattr_fields (kept)->bytes, mlattr_fields (resource)->bytes)
             || mlattr_refuse (mlattr_dense_resource_elements_attr_get_key (resource),
                               "is the key of a resource of the file already", error));
}

static gboolean
add_printed_blobs (Patcher *self, GArray *resources, GError **error)
{
  g_autoptr (GHashTable) added = g_hash_table_new (mlattr_hash, mlattr_equal);

  for (guint i = 0; i < resources->len; i++)
    {
      MlattrPrintedResource resource = g_array_index (resources, MlattrPrintedResource, i);
      const MlattrChunk *chunk = self->source->outline.chunks->pdata[resource.chunk];
      MlattrStringAttr *key = mlattr_dense_resource_elements_attr_get_key (resource.value);
      guint kept = GPOINTER_TO_UINT (g_hash_table_lookup (self->kept_keys, key));

      if (kept != 0 && !check_same_data (self, kept - 1, resource.value, error))
        return FALSE;
      if (kept != 0 || !g_hash_table_add (added, key))
        continue;

      if (g_hash_table_contains (chunk->blobs_by_key, key))
        g_hash_table_add (self->removed_blobs, g_hash_table_lookup (chunk->blobs_by_key, key));
      if (mlattr_dense_resource_elements_attr_get_raw_data (resource.value) != NULL)
        add_change (self, (Change){ .span = { chunk->text.end, chunk->text.end },
                                    .action = WRITE_NEW_BLOB,
                                    .value = resource.value });
    }
  return TRUE;
}

gboolean
mlattr_text_source_write_program (MlattrRevision *revision,
                                  MlattrProgram *program,
                                  guint operation,
                                  MlattrSink *sink,
                                  GError **error)
{
  g_auto (Patcher) self = patcher_new (revision, sink);
  g_autoptr (MlattrTextPatch) patch = mlattr_text_patch_new (program, operation, error);
  gboolean is_root = operation == program->root;

  if (patch == NULL)
    return FALSE;

  if (is_root)
    {
      drop_blobs (&self, patch, program->drops_all_unused);
      if (!add_printed_blobs (&self, mlattr_text_patch_get_resources (patch), error))
        return FALSE;
    }

  list_changes (&self);
  mlattr_text_patch_write (patch, sink, copy_changed, &self);
  if (is_root)
    write_last_changes (&self);
  return mlattr_sink_finish (sink, error);
}
