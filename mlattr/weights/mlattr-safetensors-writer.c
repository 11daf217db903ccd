/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-weights-writer-private.h>

#include <mlattr/text/mlattr-text.h>
#include <mlattr/weights/mlattr-dtypes-private.h>
#include <mlattr/weights/mlattr-tensor-bytes-private.h>
#include <mlattr/weights/mlattr-weights-private.h>

typedef struct
{
  MlattrPendingTensor *tensor;
  MlattrType *stored_type; /* NULL for bytes */
  const char *dtype;
  gsize alignment;
} Entry;

static int
compare_alignments (gconstpointer a, gconstpointer b)
{
  const Entry *x = a, *y = b;

  return (int) y->alignment - (int) x->alignment;
}

/* PyTorch holds two F4 in an element, so it reads only rows of whole bytes. */
static MlattrType *
choose_stored_type (MlattrShapedType *type, const char **dtype)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  MlattrType *f4 = mlattr_dtypes_find (MLATTR_DTYPES_SAFETENSORS, "F4");
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);

  if (mlattr_equal (element_type, f4) && rank > 0 && shape[rank - 1] % 2 == 0)
    {
      *dtype = "F4";
      return f4;
    }
  return mlattr_dtypes_choose (MLATTR_DTYPES_SAFETENSORS, element_type, dtype);
}

static GArray *
plan_entries (MlattrWeightsWriter *self, GError **error)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));

  for (guint i = 0; i < self->tensors->len; i++)
    {
      Entry entry = { .tensor = self->tensors->pdata[i], .alignment = 1 };
      MlattrShapedType *type = entry.tensor->type;

      if (!mlattr_shaped_type_get_data_size (type, &(guint64){ 0 }, error))
        {
          mlattr_prefix_constant_name (entry.tensor->name, error);
          return NULL;
        }

      entry.stored_type = choose_stored_type (type, &entry.dtype);
      if (entry.stored_type != NULL)
        entry.alignment = mlattr_type_get_element_size (entry.stored_type);
      else
        entry.dtype = "U8";
      g_array_append_val (entries, entry);
    }

  /* Data has no padding, so the widest elements go first for all to be aligned. */
  g_array_sort (entries, compare_alignments);
  return g_steal_pointer (&entries);
}

/* Entries become text one at a time, since a tree of them all costs more than small tensors do. */
static gboolean
describe_entry (const Entry *entry, GString *text, json_t *metadata, gint64 *offset, GError **error)
{
  const char *name = entry->tensor->name;
  MlattrShapedType *type = entry->tensor->type;
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  MlattrType *stored_element = entry->stored_type ?: element_type;
  gint64 start = *offset;
  guint64 size;

  if (g_str_equal (name, MLATTR_METADATA_KEY))
    return mlattr_fail (error, UNSUPPORTED, "safetensors reserves its name");
  if (!g_utf8_validate (name, -1, NULL))
    return mlattr_fail (error, UNSUPPORTED, "safetensors needs a name in UTF-8");

  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);
  g_autoptr (MlattrShapedType) stored = mlattr_tensor_of (shape, rank, stored_element, NULL);
  if (!mlattr_tensor_bytes_measure (stored, &size, error))
    return FALSE;
  if (__builtin_add_overflow (start, size, offset))
    return mlattr_fail (error, LIMIT, "the size of the file overflows");

  g_autoptr (json_t) sizes = mlattr_json_from_sizes (shape, rank);

  if (entry->stored_type == NULL)
    json_array_append_new (sizes, json_integer (mlattr_type_get_element_size (element_type)));

  g_autoptr (json_t) string = json_string (name);
  g_autofree char *name_text = mlattr_json_to_string (string);
  g_autofree char *shape_text = mlattr_json_to_string (sizes);

  g_string_append_printf (text,
                          ",%s:{\"dtype\":\"%s\",\"shape\":%s,\"data_offsets\":[%" G_GINT64_FORMAT
                          ",%" G_GINT64_FORMAT "]}",
                          name_text, entry->dtype, shape_text, start, *offset);

  if (!mlattr_equal (entry->stored_type, element_type))
    {
      g_autofree char *key = g_strconcat (MLATTR_TYPE_KEY_PREFIX, name, NULL);
      g_autofree char *type_text = mlattr_type_to_string (element_type);

      json_object_set_new (metadata, key, json_string (type_text));
    }
  return TRUE;
}

static gboolean
write_header (MlattrWeightsWriter *self, GArray *entries, MlattrSink *sink, GError **error)
{
  g_autoptr (GString) tensors = g_string_new (NULL);
  gint64 data_size = 0;

  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);

      if (!describe_entry (entry, tensors, self->metadata, &data_size, error))
        return mlattr_prefix_constant_name (entry->tensor->name, error);
    }

  g_autofree char *metadata_text = mlattr_json_to_string (self->metadata);
  g_autofree char *text =
      g_strconcat ("{\"" MLATTR_METADATA_KEY "\":", metadata_text, tensors->str, "}", NULL);
  guint64 padding = -strlen (text) % sizeof (guint64), length = strlen (text) + padding;

  mlattr_sink_expect (sink, sizeof length + length + data_size);
  mlattr_sink_write (sink, &length, sizeof length);
  mlattr_sink_write_string (sink, text);
  mlattr_sink_write (sink, "        ", padding);
  return TRUE;
}

gboolean
mlattr_weights_writer_write_safetensors (MlattrWeightsWriter *self,
                                         MlattrSink *sink,
                                         GError **error)
{
  g_autoptr (GArray) entries = plan_entries (self, error);

  if (entries == NULL || !write_header (self, entries, sink, error))
    return FALSE;

  for (guint i = 0; i < entries->len && !mlattr_sink_has_failed (sink); i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);
      g_autoptr (MlattrView) view = entry->tensor->get_view (entry->tensor->user_data, error);

      if (view == NULL)
        return FALSE;
      mlattr_tensor_bytes_write (view, entry->stored_type ?: mlattr_view_get_element_type (view),
                                 sink);
    }
  return mlattr_sink_finish (sink, error);
}
