/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-readers-private.h>

#include <mlattr/weights/mlattr-irpa-private.h>
#include <mlattr/weights/mlattr-tensor-bytes-private.h>

typedef struct
{
  MlattrWeights *weights;
  GBytes *file;
  MlattrIrpaHeader header;
  guint64 budget; /* bytes left for keys and notes, which could all share one string */
} Reader;

gboolean
mlattr_is_irpa (GBytes *bytes)
{
  gsize size;
  const char *file = g_bytes_get_data (bytes, &size);

  return size >= 4 && memcmp (file, MLATTR_IRPA_MAGIC, 4) == 0;
}

static gboolean
check_range (MlattrIrpaRange range, guint64 size, const char *what, GError **error)
{
  if (range.offset > size || range.length > size - range.offset)
    return mlattr_fail (error, DAMAGED, "the archive is cut or damaged: %s lies outside it", what);
  return TRUE;
}

static gboolean
read_header (Reader *self, GError **error)
{
  MlattrIrpaHeader *header = &self->header;
  gsize size;
  const guint8 *file = g_bytes_get_data (self->file, &size);

  if (size < sizeof *header)
    return mlattr_fail (error, DAMAGED, "the archive's header is cut");

  memcpy (header, file, sizeof *header);
  if (header->major != 0 || header->minor != 0)
    return mlattr_fail (error, UNSUPPORTED, "version %u.%u of IREE's archives is unknown",
                        header->major, header->minor);
  if (header->size != sizeof *header)
    return mlattr_fail (error, DAMAGED, "the archive's header has the wrong size");
  if (header->next_header != 0)
    return mlattr_fail (error, UNSUPPORTED, "the archive is a chain of several");

  if (!check_range (header->entries, size, "the table of entries", error))
    return FALSE;
  if (!check_range (header->strings, size, "the table of keys", error))
    return FALSE;
  return check_range (header->storage, size, "the data", error);
}

static GBytes *
read_string (Reader *self, MlattrIrpaRange range, const char *what, GError **error)
{
  if (!check_range (range, self->header.strings.length, what, error))
    return NULL;
  if (range.length > self->budget)
    return mlattr_fail_null (error, LIMIT,
                             "the keys and their metadata are longer than the archive, or pass the "
                             "limit of %d bytes",
                             MLATTR_MAX_JSON_LENGTH);

  self->budget -= range.length;
  return g_bytes_new_from_bytes (self->file, self->header.strings.offset + range.offset,
                                 range.length);
}

static gboolean
read_data (Reader *self, const MlattrIrpaEntry *entry, MlattrWeight *weight, GError **error)
{
  if (entry->kind == MLATTR_IRPA_DATA)
    {
      if (!check_range (entry->data, self->header.storage.length, "its data", error))
        return FALSE;

      weight->offset = self->header.storage.offset + entry->data.offset;
      weight->length = entry->data.length;
      weight->data = g_bytes_new_from_bytes (self->file, weight->offset, weight->length);
      return TRUE;
    }

  guint period = entry->splat.period;
  if (period == 0 || period > sizeof entry->splat.pattern || entry->splat.length % period != 0
      || entry->splat.length > G_MAXINT64)
    return mlattr_fail (error, DAMAGED, "a pattern of %u bytes cannot fill its %" G_GUINT64_FORMAT,
                        period, entry->splat.length);

  weight->is_splat = TRUE;
  weight->length = entry->splat.length;
  weight->data = g_bytes_new (entry->splat.pattern, period);
  return TRUE;
}

/* An entry without a type is read as bytes. A splat is read as words of its pattern's size instead,
 * so that it stays a splat. */
static MlattrShapedType *
make_type_of_words (MlattrWeight *weight)
{
  gsize word_size = weight->is_splat ? g_bytes_get_size (weight->data) : 1;
  gint64 count = weight->length / word_size;
  g_autoptr (MlattrIntegerType) word =
      mlattr_integer_type_new (8 * word_size, MLATTR_SIGNEDNESS_UNSIGNED, NULL);

  return mlattr_tensor_of (&count, 1, MLATTR_TYPE (word), NULL);
}

static void
find_type (MlattrWeight *weight)
{
  g_autoptr (MlattrShapedType) type = mlattr_irpa_note_get_type (weight->note);

  weight->is_typed = type != NULL;
  if (type == NULL)
    type = make_type_of_words (weight);
  if (!mlattr_tensor_bytes_check (type, weight->length, &weight->error))
    return;

  weight->type = g_object_ref (type);
  weight->stored_type = g_object_ref (type);
}

/* IREE skips such an entry, so mlattr keeps the metadata of the whole file in one. */
static void
read_skipped_entry (Reader *self, const MlattrIrpaEntry *entry)
{
  g_autoptr (GBytes) note = read_string (self, entry->note, "", NULL);

  if (note == NULL)
    return;

  g_autoptr (json_t) object = mlattr_json_parse_file (note, "", NULL);
  mlattr_weights_read_metadata (self->weights, json_object_get (object, MLATTR_METADATA_KEY));
}

static gboolean
read_entry (Reader *self, const MlattrIrpaEntry *entry, GError **error)
{
  if (entry->kind > MLATTR_IRPA_DATA)
    return mlattr_fail (error, UNSUPPORTED, "entries of type %u are unknown", entry->kind);
  if (entry->size < mlattr_irpa_get_entry_size (entry->kind))
    return mlattr_fail (error, DAMAGED, "the entry is too short for its type");
  if (entry->kind == MLATTR_IRPA_SKIP)
    {
      read_skipped_entry (self, entry);
      return TRUE;
    }

  g_autoptr (GBytes) key = read_string (self, entry->key, "a key", error);
  if (key == NULL)
    return FALSE;

  gsize length;
  const char *name = g_bytes_get_data (key, &length) ?: "";
  if (!g_utf8_validate_len (name, length, NULL))
    return mlattr_fail (error, UNSUPPORTED, "a key is not text in UTF-8");

  g_autoptr (MlattrWeight) weight = mlattr_weight_new (name, length);
  weight->note = read_string (self, entry->note, "its metadata", error);
  if (weight->note == NULL || !read_data (self, entry, weight, error))
    return mlattr_prefix_tensor_name (weight->name, error);

  /* As in IREE, the first entry of a key hides any other. */
  find_type (weight);
  mlattr_weights_add (self->weights, weight, NULL);
  return TRUE;
}

static gboolean
prefix_offset (guint64 position, GError **error)
{
  g_prefix_error (error, "byte %" G_GUINT64_FORMAT ": ", position);
  return FALSE;
}

gboolean
mlattr_weights_read_irpa (MlattrWeights *self, GBytes *bytes, GError **error)
{
  gsize size;
  const guint8 *file = g_bytes_get_data (bytes, &size);
  Reader reader = { .weights = self, .file = bytes, .budget = MIN (size, MLATTR_MAX_JSON_LENGTH) };

  if (!read_header (&reader, error))
    return prefix_offset (0, error);

  guint64 position = reader.header.entries.offset, end = position + reader.header.entries.length;
  for (guint64 i = 0; i < reader.header.n_entries; i++)
    {
      MlattrIrpaEntry entry = { 0 };
      guint64 left = end - MIN (position, end);

      memcpy (&entry, file + end - left, MIN (left, sizeof entry));
      if (left == 0 || entry.size > left)
        {
          (void) mlattr_fail (error, DAMAGED, "the archive's table of entries is cut");
          return prefix_offset (position, error);
        }
      if (!read_entry (&reader, &entry, error))
        return prefix_offset (position, error);

      position += entry.size + -entry.size % MLATTR_IRPA_ENTRY_ALIGNMENT;
    }
  return TRUE;
}
