/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-name-map-private.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/base/mlattr-path-private.h>
#include <mlattr/weights/mlattr-json-private.h>

/**
 * SECTION:mlattr-name-map
 * @title: MlattrNameMap
 * @short_description: From a model's constants to a checkpoint's keys
 *
 * An exporter often loses the names that training gave the weights. mlattr_document_match() finds
 * them again by value, and its map then puts any later checkpoint into the model.
 *
 * As JSON, a map takes the name of a constant to a key, or to a key and a permutation:
 *
 * |[
 * { "const_0": "fc.bias", "const_1": { "key": "fc.weight", "permutation": [1, 0] } }
 * ]|
 *
 * The tensor's axes are permuted as by `numpy.transpose`, and it is then given the constant's shape.
 * If the permutation has the constant's rank and not the tensor's, the tensor is reshaped first.
 * A reshape to the same sizes in another order needs a permutation, be it `[0, 1]`.
 *
 * `null` in place of a key marks a constant that no checkpoint has. Under `__metadata__`, a map from
 * mlattr_document_match() says how each constant is used, and it serves only where that is the same.
 */

#define METADATA_KEY "__metadata__"
#define VERSION 2

struct _MlattrNameMap
{
  GObject parent_instance;

  GArray *mappings; /* MlattrMapping */
  GPtrArray *omissions;
  char *opaque_note;
  char *value_hashes;
};

struct _MlattrNameMapClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrNameMap, mlattr_name_map, G_TYPE_OBJECT)

static void
mapping_clear (gpointer data)
{
  MlattrMapping *mapping = data;

  g_free (mapping->name);
  g_free (mapping->key);
  g_free (mapping->use);
}

static void
mlattr_name_map_finalize (GObject *object)
{
  g_array_unref (MLATTR_NAME_MAP (object)->mappings);
  g_ptr_array_unref (MLATTR_NAME_MAP (object)->omissions);
  g_free (MLATTR_NAME_MAP (object)->opaque_note);
  g_free (MLATTR_NAME_MAP (object)->value_hashes);
  G_OBJECT_CLASS (mlattr_name_map_parent_class)->finalize (object);
}

static void
mlattr_name_map_class_init (MlattrNameMapClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_name_map_finalize;
}

static void
mlattr_name_map_init (MlattrNameMap *self)
{
  self->mappings = g_array_new (FALSE, FALSE, sizeof (MlattrMapping));
  g_array_set_clear_func (self->mappings, mapping_clear);
  self->omissions = g_ptr_array_new_null_terminated (1, g_free, TRUE);
}

void
mlattr_name_map_add (MlattrNameMap *self,
                     const char *name,
                     const char *key,
                     const MlattrPermutation *permutation,
                     const char *use)
{
  MlattrMapping mapping = {
    .name = g_strdup (name),
    .key = g_strdup (key),
    .use = g_strdup (use),
    .permutation = *permutation,
  };

  g_array_append_val (self->mappings, mapping);
}

void
mlattr_name_map_add_omission (MlattrNameMap *self, const char *reason)
{
  g_ptr_array_add (self->omissions, g_strdup (reason));
}

void
mlattr_name_map_set_opaque_note (MlattrNameMap *self, const char *note)
{
  g_free (self->opaque_note);
  self->opaque_note = g_strdup (note);
}

const char *
mlattr_name_map_get_opaque_note (MlattrNameMap *self)
{
  return self->opaque_note;
}

void
mlattr_name_map_set_value_hashes (MlattrNameMap *self, const char *hashes)
{
  g_free (self->value_hashes);
  self->value_hashes = g_strdup (hashes);
}

const char *
mlattr_name_map_get_value_hashes (MlattrNameMap *self)
{
  return self->value_hashes;
}

const MlattrMapping *
mlattr_name_map_get (MlattrNameMap *self, guint index)
{
  return &g_array_index (self->mappings, MlattrMapping, index);
}

static gboolean
read_permutation (json_t *object, MlattrPermutation *permutation, GError **error)
{
  gboolean is_taken[MLATTR_MAX_RANK] = { FALSE };

  if (!mlattr_json_get_sizes (object, "permutation", permutation->axes, MLATTR_MAX_RANK,
                              &permutation->length, error))
    return FALSE;

  for (gsize i = 0; i < permutation->length; i++)
    {
      gsize axis = permutation->axes[i];

      if (axis >= permutation->length || is_taken[axis])
        return mlattr_fail (error, INVALID,
                            "the permutation must have each axis from 0 to %zu once",
                            permutation->length - 1);
      is_taken[axis] = TRUE;
    }
  return TRUE;
}

static gboolean
read_mapping (MlattrNameMap *self, const char *name, json_t *value, json_t *use, GError **error)
{
  MlattrPermutation permutation = { .length = 0 };
  json_t *key = json_is_object (value) ? json_object_get (value, "key") : value;
  gboolean is_permuted = json_object_get (value, "permutation") != NULL;

  /* A misspelled "permutation" must not pass for none. */
  if (!(json_is_string (key) || json_is_null (value))
      || json_object_size (value) > (is_permuted ? 2 : 1))
    return mlattr_fail (error, INVALID,
                        "expected a key, null, or an object of just \"key\" and \"permutation\"");
  if (is_permuted && !read_permutation (value, &permutation, error))
    return FALSE;

  if (use != NULL && !json_is_string (use))
    return mlattr_fail (error, DAMAGED, "the metadata that says how it is used is damaged");

  mlattr_name_map_add (self, name, json_string_value (key), &permutation, json_string_value (use));
  return TRUE;
}

/* Gives the metadata, or NULL. In a map of version 1, that key could be the name of a constant. */
static json_t *
find_metadata (json_t *object)
{
  json_t *metadata = json_object_get (object, METADATA_KEY);

  return json_is_object (metadata) && json_object_get (metadata, "key") == NULL ? metadata : NULL;
}

static gboolean
read_metadata (MlattrNameMap *self, json_t *metadata, GError **error)
{
  json_int_t version = json_integer_value (json_object_get (metadata, "version"));

  if (version > VERSION)
    return mlattr_fail (error, UNSUPPORTED,
                        "a later version of mlattr wrote the map: use that, or match again");
  if (version != VERSION || !json_is_object (json_object_get (metadata, "uses")))
    return mlattr_fail (error, DAMAGED, "the map's " METADATA_KEY " is damaged");

  mlattr_name_map_set_opaque_note (self, json_string_value (json_object_get (metadata, "opaque")));
  mlattr_name_map_set_value_hashes (self, json_string_value (json_object_get (metadata, "values")));
  return TRUE;
}

/**
 * mlattr_name_map_new_from_json:
 * @json: the text of a map
 * @error: return location for a #GError
 *
 * Reads a map. No name may repeat, but several may have one key.
 *
 * Returns: (transfer full): the map
 *
 * Since: 0.2
 */
MlattrNameMap *
mlattr_name_map_new_from_json (GBytes *json, GError **error)
{
  g_return_val_if_fail (json != NULL, NULL);

  g_autoptr (MlattrNameMap) self = g_object_new (MLATTR_TYPE_NAME_MAP, NULL);
  g_autoptr (json_t) object = mlattr_json_parse_file (json, "the map", error);
  const char *name;
  json_t *value;

  if (object == NULL)
    return NULL;

  json_t *metadata = find_metadata (object), *uses = json_object_get (metadata, "uses");
  if (metadata != NULL && !read_metadata (self, metadata, error))
    return NULL;

  json_object_foreach (object, name, value)
    if (value != metadata && !read_mapping (self, name, value, json_object_get (uses, name), error))
      {
        mlattr_prefix_constant_name (name, error);
        return NULL;
      }
  return g_steal_pointer (&self);
}

static json_t *
describe_mapping (const MlattrMapping *mapping)
{
  const MlattrPermutation *permutation = &mapping->permutation;

  if (mapping->key == NULL)
    return json_null ();
  if (permutation->length == 0)
    return json_string (mapping->key);
  return json_pack ("{s:s, s:o}", "key", mapping->key, "permutation",
                    mlattr_json_from_sizes (permutation->axes, permutation->length));
}

/* Gives the metadata to write, or NULL if no mapping has a use. */
static json_t *
describe_uses (MlattrNameMap *self)
{
  g_autoptr (json_t) uses = json_object ();

  for (guint i = 0; i < self->mappings->len; i++)
    {
      const MlattrMapping *mapping = mlattr_name_map_get (self, i);

      if (mapping->use != NULL)
        json_object_set_new (uses, mapping->name, json_string (mapping->use));
    }
  if (json_object_size (uses) == 0)
    return NULL;
  return json_pack ("{s:i, s:s*, s:O, s:s*}", "version", VERSION, "opaque", self->opaque_note,
                    "uses", uses, "values", self->value_hashes);
}

static void
append_member (GString *text, const char *name, json_t *value)
{
  g_autoptr (json_t) string = json_string (name);
  g_autofree char *name_text = mlattr_json_to_string (string);
  g_autofree char *value_text = mlattr_json_to_string (value);

  g_string_append_printf (text, "%s\n  %s: %s", text->len > 1 ? "," : "", name_text, value_text);
}

/**
 * mlattr_name_map_to_json:
 * @self: a #MlattrNameMap
 *
 * Spells the map with one constant on each line, and its metadata on the last.
 *
 * Returns: (transfer full): the text
 *
 * Since: 0.2
 */
char *
mlattr_name_map_to_json (MlattrNameMap *self)
{
  g_return_val_if_fail (MLATTR_IS_NAME_MAP (self), NULL);

  g_autoptr (json_t) metadata = describe_uses (self);
  GString *text = g_string_new ("{");

  for (guint i = 0; i < self->mappings->len; i++)
    {
      const MlattrMapping *mapping = mlattr_name_map_get (self, i);
      g_autoptr (json_t) value = describe_mapping (mapping);

      append_member (text, mapping->name, value);
    }
  if (metadata != NULL)
    append_member (text, METADATA_KEY, metadata);
  g_string_append (text, "\n}\n");
  return g_string_free (text, FALSE);
}

/* Tells whether @old is blank, or agrees with @json up to its first key. That recognizes a map
 * which an edit by hand has made unreadable. */
static gboolean
is_blank_or_starts_like (GBytes *old, const char *json)
{
  gsize size, i = 0;
  const char *text = g_bytes_get_data (old, &size);

  for (const char *p = json; i < size;)
    if (g_ascii_isspace (text[i]))
      i++;
    else if (g_ascii_isspace (*p))
      p++;
    else if (*p == '\0' || *p != text[i++])
      return FALSE;
    else if (*p++ == ':' && p[-2] == '"')
      break;
  return TRUE;
}

/* A model's configuration is JSON too, so only the content can show that a file is a map. */
static gboolean
check_replaces_map (const char *path, const char *json, GError **error)
{
  g_autoptr (GBytes) old = path != NULL ? mlattr_map_file (path, NULL) : NULL;

  if (old == NULL || is_blank_or_starts_like (old, json))
    return TRUE;

  g_autoptr (MlattrNameMap) map = mlattr_name_map_new_from_json (old, NULL);
  g_autofree char *name = g_filename_display_name (path);
  return map != NULL
         || mlattr_fail (error, INVALID,
                         "%s is no map, and the output would destroy it: write another file, or "
                         "remove this one first",
                         name);
}

/**
 * mlattr_name_map_write:
 * @self: a #MlattrNameMap
 * @stream: where to write; it stays open
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Writes what mlattr_name_map_to_json() gives.
 *
 * Returns: whether all was written
 *
 * Since: 0.2
 */
gboolean
mlattr_name_map_write (MlattrNameMap *self,
                       GOutputStream *stream,
                       GCancellable *cancellable,
                       GError **error)
{
  g_return_val_if_fail (MLATTR_IS_NAME_MAP (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  const char *path = mlattr_stream_get_replaced_path (stream);
  g_autofree char *json = mlattr_name_map_to_json (self);

  return mlattr_check_output (path, mlattr_object_get_input_files (self), error)
         && mlattr_stream_check_suffix (stream, MLATTR_CONTENT_NAME_MAP, error)
         && check_replaces_map (path, json, error)
         && g_output_stream_write_all (stream, json, strlen (json), NULL, cancellable, error);
}

/**
 * mlattr_name_map_get_n_names:
 * @self: a #MlattrNameMap
 *
 * Counts the constants that the map names.
 *
 * Returns: their number
 *
 * Since: 0.2
 */
guint
mlattr_name_map_get_n_names (MlattrNameMap *self)
{
  g_return_val_if_fail (MLATTR_IS_NAME_MAP (self), 0);

  return self->mappings->len;
}

/**
 * mlattr_name_map_list_omissions:
 * @self: a #MlattrNameMap
 *
 * Names each weight that mlattr_document_match() left out, with the reason. The JSON lacks these.
 *
 * Returns: (array zero-terminated=1) (transfer full): a sentence for each
 *
 * Since: 0.2
 */
char **
mlattr_name_map_list_omissions (MlattrNameMap *self)
{
  g_return_val_if_fail (MLATTR_IS_NAME_MAP (self), NULL);

  return g_strdupv ((char **) self->omissions->pdata);
}
