/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-weights-writer-private.h>

#include <mlattr/weights/mlattr-irpa-private.h>
#include <mlattr/weights/mlattr-tensor-bytes-private.h>
#include <mlattr/weights/mlattr-weights-private.h>

#define DATA_ALIGNMENT 64
#define FILE_ALIGNMENT 4096

/* A plan is everything in an archive except the data. */
typedef struct
{
  GArray *entries; /* MlattrIrpaEntry: one for each tensor, then the metadata */
  GString *strings;
  guint64 table_size;
  guint64 storage_size;
} Plan;

static void
plan_clear (Plan *self)
{
  g_array_unref (self->entries);
  g_string_free (self->strings, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Plan, plan_clear)

static guint64
align (guint64 position, guint64 alignment)
{
  return position + -position % alignment;
}

static MlattrIrpaRange
add_string (Plan *self, const char *text, gsize length)
{
  MlattrIrpaRange range = { .offset = length > 0 ? self->strings->len : 0, .length = length };

  g_string_append_len (self->strings, text, length);
  return range;
}

static void
add_entry (Plan *self, MlattrIrpaEntry entry, const char *key, GBytes *note)
{
  entry.size = mlattr_irpa_get_entry_size (entry.kind);
  entry.key = add_string (self, key, strlen (key));
  entry.note = add_string (self, g_bytes_get_data (note, NULL), g_bytes_get_size (note));
  self->table_size = align (self->table_size, MLATTR_IRPA_ENTRY_ALIGNMENT) + entry.size;
  g_array_append_val (self->entries, entry);
}

static GBytes *
choose_note (const MlattrPendingTensor *tensor)
{
  if (tensor->original != NULL && tensor->original->note != NULL)
    return g_bytes_ref (tensor->original->note);
  if (tensor->type == NULL)
    return g_bytes_new (NULL, 0);
  return mlattr_irpa_note_new (tensor->type);
}

static gboolean
plan_tensor (Plan *self, const MlattrPendingTensor *tensor, GError **error)
{
  MlattrIrpaEntry entry = { .kind = MLATTR_IRPA_DATA };
  MlattrWeight *copied = tensor->get_view == NULL ? tensor->original : NULL;
  guint64 length;

  if (copied != NULL)
    length = copied->length;
  else if (!mlattr_tensor_bytes_measure (tensor->type, &length, error))
    return FALSE;

  if (copied != NULL && copied->is_splat)
    {
      entry.kind = MLATTR_IRPA_SPLAT;
      entry.splat.length = length;
      entry.splat.period = g_bytes_get_size (copied->data);
      memcpy (entry.splat.pattern, g_bytes_get_data (copied->data, NULL), entry.splat.period);
    }
  else
    {
      entry.alignment = DATA_ALIGNMENT;
      entry.data.offset = align (self->storage_size, DATA_ALIGNMENT);
      entry.data.length = length;
      self->storage_size = entry.data.offset + length;
      if (MAX (length, self->storage_size) > G_MAXINT64 / 2)
        return mlattr_fail (error, LIMIT, "the size of the archive overflows");
    }

  g_autoptr (GBytes) note = choose_note (tensor);
  add_entry (self, entry, tensor->name, note);
  return TRUE;
}

/* The format has no metadata for a whole file, but it has entries that IREE passes over. */
static void
plan_metadata (Plan *self, MlattrWeightsWriter *writer)
{
  if (json_object_size (writer->metadata) == 0)
    return;

  g_autoptr (json_t) object = json_pack ("{s:O}", MLATTR_METADATA_KEY, writer->metadata);
  char *text = mlattr_json_to_string (object);
  g_autoptr (GBytes) note = g_bytes_new_take (text, strlen (text));

  add_entry (self, (MlattrIrpaEntry){ .kind = MLATTR_IRPA_SKIP }, "", note);
}

static void
pad_to (MlattrSink *sink, guint64 alignment)
{
  gsize size = -mlattr_sink_get_position (sink) % alignment;

  memset (mlattr_sink_reserve (sink, size), 0, size);
  mlattr_sink_commit (sink, size);
}

static void
write_tables (const Plan *self, MlattrSink *sink)
{
  MlattrIrpaHeader header = {
    .size = sizeof header,
    .n_entries = self->entries->len,
    .entries = { align (sizeof header, MLATTR_IRPA_ENTRY_ALIGNMENT), self->table_size },
    .strings.length = self->strings->len,
    .storage.length = self->storage_size,
  };

  memcpy (header.magic, MLATTR_IRPA_MAGIC, sizeof header.magic);
  header.strings.offset = header.entries.offset + header.entries.length;
  header.storage.offset = align (header.strings.offset + header.strings.length, DATA_ALIGNMENT);
  mlattr_sink_expect (sink, align (header.storage.offset + header.storage.length, FILE_ALIGNMENT));

  mlattr_sink_write (sink, &header, sizeof header);
  for (guint i = 0; i < self->entries->len; i++)
    {
      const MlattrIrpaEntry *entry = &g_array_index (self->entries, MlattrIrpaEntry, i);

      pad_to (sink, MLATTR_IRPA_ENTRY_ALIGNMENT);
      mlattr_sink_write (sink, entry, entry->size);
    }
  mlattr_sink_write (sink, self->strings->str, self->strings->len);
}

static gboolean
write_data (const MlattrPendingTensor *tensor, MlattrSink *sink, GError **error)
{
  if (tensor->get_view == NULL)
    {
      mlattr_sink_write (sink, g_bytes_get_data (tensor->original->data, NULL),
                         tensor->original->length);
      return TRUE;
    }

  g_autoptr (MlattrView) view = tensor->get_view (tensor->user_data, error);
  if (view == NULL)
    return FALSE;

  mlattr_tensor_bytes_write (view, mlattr_shaped_type_get_element_type (tensor->type), sink);
  return TRUE;
}

gboolean
mlattr_weights_writer_write_irpa (MlattrWeightsWriter *self, MlattrSink *sink, GError **error)
{
  g_auto (Plan) plan = {
    .entries = g_array_new (FALSE, FALSE, sizeof (MlattrIrpaEntry)),
    .strings = g_string_new (NULL),
  };

  for (guint i = 0; i < self->tensors->len; i++)
    {
      const MlattrPendingTensor *tensor = self->tensors->pdata[i];

      if (!plan_tensor (&plan, tensor, error))
        return mlattr_prefix_constant_name (tensor->name, error);
    }
  plan_metadata (&plan, self);
  write_tables (&plan, sink);

  for (guint i = 0; i < self->tensors->len && !mlattr_sink_has_failed (sink); i++)
    {
      if (g_array_index (plan.entries, MlattrIrpaEntry, i).kind != MLATTR_IRPA_DATA)
        continue;

      pad_to (sink, DATA_ALIGNMENT);
      if (!write_data (self->tensors->pdata[i], sink, error))
        return FALSE;
    }
  pad_to (sink, FILE_ALIGNMENT);
  return mlattr_sink_finish (sink, error);
}
