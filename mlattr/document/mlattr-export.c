/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-weights-private.h>

#include <mlattr/base/mlattr-checked-private.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/document/mlattr-document-weights.h>
#include <mlattr/text/mlattr-text.h>
#include <mlattr/weights/mlattr-dtypes-private.h>

#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

#include <json-glib/json-glib.h>

/**
 * SECTION:mlattr-document-weights
 * @title: Exporting and importing weights
 * @short_description: Take a model's weights out, and put them back
 *
 * mlattr_document_export_safetensors() writes constants as a safetensors file, and
 * mlattr_document_import_weights() replaces constants from one.
 */

/**
 * mlattr_constant_check_exportable:
 * @self: a #MlattrConstant
 * @error: return location for a #GError
 *
 * Checks, without decoding it, that the constant has data and that this is numbers.
 *
 * Returns: whether a safetensors or .npy file can carry it
 */
gboolean
mlattr_constant_check_exportable (MlattrConstant *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), FALSE);

  const char *name = mlattr_constant_get_name (self);

  if (!mlattr_constant_check (self, error))
    return FALSE;
  if (mlattr_constant_get_storage (self) == MLATTR_STORAGE_NO_DATA)
    return mlattr_fail (error, NO_DATA, "it has no data") || mlattr_blame_constant (name, error);
  if (g_str_equal (name, MLATTR_METADATA_KEY))
    return mlattr_fail (error, UNSUPPORTED, "safetensors reserves its name")
           || mlattr_blame_constant (name, error);
  return mlattr_shaped_type_get_data_size (mlattr_constant_get_value_type (self), &(guint64){ 0 },
                                           error)
         || mlattr_blame_constant (name, error);
}

typedef struct
{
  MlattrConstant *constant;
  MlattrType *carrier; /* NULL for bytes */
  const char *dtype;
  gsize element_size;
  guint order;
} Export;

static void
export_clear (gpointer data)
{
  g_object_unref (((Export *) data)->constant);
}

static void
add_export (GArray *exports, MlattrConstant *constant)
{
  MlattrType *type =
      mlattr_shaped_type_get_element_type (mlattr_constant_get_value_type (constant));
  Export export = { g_object_ref (constant), .order = exports->len };

  export.carrier = mlattr_dtypes_choose (MLATTR_DTYPES_SAFETENSORS, type, &export.dtype);
  export.element_size =
      mlattr_type_get_element_size (export.carrier != NULL ? export.carrier : type);
  g_array_append_val (exports, export);
}

/* Data has no padding, so the widest elements go first for all to be aligned. */
static int
compare_exports (gconstpointer a, gconstpointer b)
{
  const Export *x = a, *y = b;

  return ((y->carrier != NULL ? (int) y->element_size : 1)
          - (x->carrier != NULL ? (int) x->element_size : 1))
             ?: (x->order > y->order) - (x->order < y->order);
}

static GArray *
choose_exports (MlattrDocument *self, const char *const *names, GError **error)
{
  g_autoptr (GArray) exports = g_array_new (FALSE, FALSE, sizeof (Export));
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  g_array_set_clear_func (exports, export_clear);
  for (guint i = 0; names != NULL ? names[i] != NULL : i < self->source->sites->len; i++)
    {
      g_autoptr (MlattrConstant) constant = names != NULL
                                                ? mlattr_document_lookup (self, names[i], error)
                                                : mlattr_document_get_constant (self, i, error);

      if (constant == NULL)
        return NULL;
      if (names == NULL && !mlattr_constant_check_exportable (constant, NULL)
          && mlattr_constant_check (constant, NULL))
        continue;
      if (!mlattr_constant_check_exportable (constant, error))
        return NULL;
      if (names == NULL || g_hash_table_add (seen, (gpointer) names[i]))
        add_export (exports, constant);
    }
  g_array_sort (exports, compare_exports);
  return g_steal_pointer (&exports);
}

static gboolean
describe_export (const Export *export,
                 JsonObject *header,
                 JsonObject *metadata,
                 gint64 *offset,
                 GError **error)
{
  const char *name = mlattr_constant_get_name (export->constant);
  MlattrShapedType *type = mlattr_constant_get_value_type (export->constant);
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  JsonObject *tensor = json_object_new ();
  JsonArray *sizes = json_array_new (), *offsets = json_array_new ();
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);
  gint64 size;

  json_object_set_object_member (header, name, tensor);
  json_object_set_string_member (tensor, "dtype", export->carrier != NULL ? export->dtype : "U8");
  json_object_set_array_member (tensor, "shape", sizes);
  json_object_set_array_member (tensor, "data_offsets", offsets);
  for (gsize i = 0; i < rank; i++)
    json_array_add_int_element (sizes, shape[i]);
  if (export->carrier == NULL)
    json_array_add_int_element (sizes, export->element_size);

  if (!mlattr_equal (export->carrier, element_type))
    {
      g_autofree char *key = g_strconcat (MLATTR_TYPE_KEY_PREFIX, name, NULL),
                      *text = mlattr_type_to_string (element_type);
      json_object_set_string_member (metadata, key, text);
    }

  json_array_add_int_element (offsets, *offset);
  if (!mlattr_extent_multiply (mlattr_shaped_type_get_n_elements (type, NULL), export->element_size,
                               &size, error)
      || !mlattr_extent_add (*offset, size, offset, error))
    return mlattr_blame_constant (name, error);
  json_array_add_int_element (offsets, *offset);
  return TRUE;
}

static gboolean
write_header (MlattrDocument *self, GArray *exports, MlattrSink *sink, GError **error)
{
  g_autoptr (JsonObject) header = json_object_new ();
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), header);
  g_autofree char *fingerprint = mlattr_document_dup_fingerprint (self);
  JsonObject *metadata = json_object_new ();
  gint64 data_size = 0;

  json_object_set_object_member (header, MLATTR_METADATA_KEY, metadata);
  json_object_set_string_member (metadata, MLATTR_FINGERPRINT_KEY, fingerprint);
  for (guint i = 0; i < exports->len; i++)
    if (!describe_export (&g_array_index (exports, Export, i), header, metadata, &data_size, error))
      return FALSE;

  g_autofree char *text = json_to_string (root, FALSE);
  guint64 padding = -strlen (text) % sizeof (guint64), length = strlen (text) + padding;

  mlattr_sink_expect (sink, sizeof length + length + data_size);
  mlattr_sink_write (sink, &length, sizeof length);
  mlattr_sink_write_string (sink, text);
  mlattr_sink_write (sink, "        ", padding);
  return TRUE;
}

static gboolean
write_export (const Export *export, MlattrSink *sink, GError **error)
{
  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (export->constant, error);
  g_autoptr (MlattrView) view = value != NULL ? mlattr_elements_attr_get_view (value, error) : NULL;

  if (view != NULL)
    mlattr_view_write_to_sink (view, export->carrier, sink);
  return view != NULL
         || (value != NULL
             && mlattr_blame_constant (mlattr_constant_get_name (export->constant), error));
}

/**
 * mlattr_document_export_safetensors:
 * @self: a #MlattrDocument
 * @names: (array zero-terminated=1) (nullable): the constants to write, or %NULL for all that hold
 *   numbers and have data
 * @stream: where to write; it stays open
 * @cancellable: (nullable): a #GCancellable
 * @progress: (scope call) (nullable): a function to report progress to
 * @progress_data: (closure): data for @progress
 * @error: return location for a #GError
 *
 * Writes constants as a safetensors file. One is decoded at a time.
 *
 * Returns: whether all were written
 */
gboolean
mlattr_document_export_safetensors (MlattrDocument *self,
                                    const char *const *names,
                                    GOutputStream *stream,
                                    GCancellable *cancellable,
                                    MlattrProgressFunc progress,
                                    gpointer progress_data,
                                    GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  g_auto (MlattrSink) sink = { .stream = stream,
                               .cancellable = cancellable,
                               .progress = progress,
                               .progress_data = progress_data };
  g_autoptr (GArray) exports = choose_exports (self, names, error);

  if (exports == NULL || !write_header (self, exports, &sink, error))
    return FALSE;

  for (guint i = 0; i < exports->len && !mlattr_sink_has_failed (&sink); i++)
    if (!write_export (&g_array_index (exports, Export, i), &sink, error))
      return FALSE;
  return mlattr_sink_finish (&sink, error);
}
