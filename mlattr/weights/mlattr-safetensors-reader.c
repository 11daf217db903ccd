/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-weights-private.h>

#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-types-private.h>
#include <mlattr/weights/mlattr-dtypes-private.h>

#include <json-glib/json-glib.h>

#define HEADER_START 8

/* The format's own limit. */
#define MAX_HEADER_LENGTH 100000000

/* A header holds tensors, which hold lists. */
#define MAX_HEADER_DEPTH 8

static gint
read_code_unit (const char *p, const char *end)
{
  gint unit = end - p >= 6 && p[0] == '\\' && p[1] == 'u' ? 0 : -1;

  for (int i = 2; unit >= 0 && i < 6; i++)
    unit = g_ascii_isxdigit (p[i]) ? unit << 4 | g_ascii_xdigit_value (p[i]) : -1;
  return unit;
}

/* The length of an escape, or 0 if it is not valid JSON or stands for NUL or half a character. */
static gsize
measure_escape (const char *p, const char *end)
{
  gint unit = read_code_unit (p, end);

  if (unit < 0)
    return end - p >= 2 && p[1] != '\0' && strchr ("\"\\/bfnrt", p[1]) != NULL ? 2 : 0;
  if ((unit & 0xFC00) == 0xD800)
    return (read_code_unit (p + 6, end) & 0xFC00) == 0xDC00 ? 12 : 0;
  return unit != 0 && g_unichar_validate (unit) ? 6 : 0;
}

/* json-glib recurses without a limit, aborts on a lone surrogate, takes comments and other quotes
 * that could hide either, and leaks a second value after the first. Returns where the text stops
 * being safe to give it. */
static const char *
find_hazard (const char *p, const char *end)
{
  const char *start = p;
  gboolean is_in_string = FALSE;
  int depth = 0;

  for (gsize length; p < end; p += length)
    {
      if (depth == 0 && p > start && !g_ascii_isspace (*p))
        break;

      length = is_in_string && *p == '\\' ? measure_escape (p, end) : 1;
      is_in_string ^= *p == '"';
      if (!is_in_string)
        depth += (*p == '{' || *p == '[') - (*p == '}' || *p == ']');
      if (length == 0 || depth > MAX_HEADER_DEPTH || depth < 0 || *p == '\0'
          || (!is_in_string && strchr ("{}[]:,\" \t\r\n0123456789+-.Eaeflnrstu", *p) == NULL))
        break;
    }
  return p;
}

static JsonObject *
parse_header (JsonParser *parser, const char *text, gsize length, GError **error)
{
  const char *hazard = find_hazard (text, text + length);
  g_autoptr (GError) failure = NULL;

  if (hazard < text + length)
    return mlattr_fail_null (
        error, DAMAGED, "byte %td: the safetensors header is not plain JSON, or nests too deeply",
        HEADER_START + hazard - text);
  if (!json_parser_load_from_data (parser, text, length, &failure))
    {
      g_autofree char *cause = mlattr_quote (failure->message, -1);
      return mlattr_fail_null (error, DAMAGED, "byte %d: the safetensors header is not JSON: %s",
                               HEADER_START, cause);
    }

  JsonNode *root = json_parser_get_root (parser);
  return root != NULL && JSON_NODE_HOLDS_OBJECT (root)
             ? json_node_get_object (root)
             : mlattr_fail_null (error, DAMAGED, "byte %d: the safetensors header is no object",
                                 HEADER_START);
}

/* NULL unless @object is one, and has a member of this type. */
static JsonNode *
get_member (JsonNode *object, const char *name, GType type)
{
  JsonNode *member = object != NULL && JSON_NODE_HOLDS_OBJECT (object)
                         ? json_object_get_member (json_node_get_object (object), name)
                         : NULL;

  return member != NULL && json_node_get_value_type (member) == type ? member : NULL;
}

static const char *
get_string (JsonNode *object, const char *name)
{
  JsonNode *member = get_member (object, name, G_TYPE_STRING);

  return member != NULL ? json_node_get_string (member) : NULL;
}

static gboolean
read_sizes (JsonNode *object,
            const char *name,
            gint64 *sizes,
            gsize most,
            gsize *count,
            GError **error)
{
  JsonNode *member = get_member (object, name, JSON_TYPE_ARRAY);
  JsonArray *array = member != NULL ? json_node_get_array (member) : NULL;
  gboolean ok = array != NULL && (*count = json_array_get_length (array)) <= most;

  for (gsize i = 0; ok && i < *count; i++)
    {
      JsonNode *size = json_array_get_element (array, i);
      ok = json_node_get_value_type (size) == G_TYPE_INT64
           && (sizes[i] = json_node_get_int (size)) >= 0;
    }
  return ok
         || mlattr_fail (error, DAMAGED, "expected \"%s\" to list up to %zu whole numbers", name,
                         most);
}

/* The type of the elements in the file, and in @weight the one that they stand for. */
static MlattrType *
read_types (MlattrWeight *weight,
            JsonNode *node,
            JsonNode *metadata,
            gint64 *shape,
            gsize *rank,
            GError **error)
{
  const char *dtype = get_string (node, "dtype") ?: "";
  MlattrType *stored = mlattr_dtypes_find (MLATTR_DTYPES_SAFETENSORS, dtype);
  g_autofree char *key = g_strconcat (MLATTR_TYPE_KEY_PREFIX, weight->name, NULL),
                  *quoted = mlattr_quote (dtype, -1);
  const char *declared = get_string (metadata, key);

  if (stored == NULL)
    return mlattr_fail_null (error, UNSUPPORTED, "its dtype %s is unknown", quoted);
  if ((weight->element_type =
           declared != NULL ? mlattr_dtypes_parse_type (declared, error) : g_object_ref (stored))
      == NULL)
    return NULL;
  if (mlattr_dtypes_choose (MLATTR_DTYPES_SAFETENSORS, weight->element_type,
                            &(const char *){ NULL })
          != NULL
      || !g_str_equal (dtype, "U8"))
    return stored;
  if (*rank == 0 || (gsize) shape[--*rank] != mlattr_type_get_element_size (weight->element_type))
    return mlattr_fail_null (
        error, DAMAGED, "its last dimension is not the size of the type that the metadata gives");
  return weight->element_type;
}

static gboolean
read_tensor (MlattrWeight *weight, JsonNode *node, JsonNode *metadata, GBytes *data, GError **error)
{
  gint64 shape[MLATTR_MAX_RANK + 1], offsets[2];
  gsize rank, n_offsets;

  if (!read_sizes (node, "shape", shape, G_N_ELEMENTS (shape), &rank, error)
      || !read_sizes (node, "data_offsets", offsets, 2, &n_offsets, error))
    return FALSE;
  if (n_offsets != 2 || offsets[0] > offsets[1] || (gsize) offsets[1] > g_bytes_get_size (data))
    return mlattr_fail (error, DAMAGED, "its offsets are not within the %zu bytes of data",
                        g_bytes_get_size (data));

  weight->start = offsets[0];
  weight->end = offsets[1];

  MlattrType *stored = read_types (weight, node, metadata, shape, &rank, error);
  g_autoptr (MlattrShapedType) type =
      stored != NULL ? mlattr_tensor_of (shape, rank, stored, error) : NULL;
  g_autoptr (GBytes) own =
      g_bytes_new_from_bytes (data, weight->start, weight->end - weight->start);

  return type != NULL && mlattr_check_data_size (type, g_bytes_get_size (own), error)
         && (weight->view = mlattr_view_new_contiguous (own, stored, shape, rank, error)) != NULL;
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  const MlattrWeight *x = *(MlattrWeight *const *) a, *y = *(MlattrWeight *const *) b;

  return x->start != y->start ? (x->start > y->start) - (x->start < y->start)
                              : (x->end > y->end) - (x->end < y->end);
}

/* This also catches a name that the header repeats, of which the parser keeps one. */
static gboolean
check_coverage (GPtrArray *tensors, gsize data_start, gsize file_size, GError **error)
{
  guint64 covered = 0;
  guint i = 0;

  g_ptr_array_sort (tensors, compare_places);
  for (; i < tensors->len && ((MlattrWeight *) tensors->pdata[i])->start == covered; i++)
    covered = ((MlattrWeight *) tensors->pdata[i])->end;
  return (i == tensors->len && data_start + covered == file_size)
         || mlattr_fail (error, DAMAGED,
                         "byte %" G_GUINT64_FORMAT ": the tensors overlap or leave a gap",
                         data_start + covered);
}

static gboolean
read_tensors (MlattrWeights *self, JsonObject *header, GBytes *data, GError **error)
{
  JsonNode *metadata = json_object_get_member (header, MLATTR_METADATA_KEY);
  g_autoptr (GList) names = json_object_get_members (header);

  self->fingerprint = g_strdup (get_string (metadata, MLATTR_FINGERPRINT_KEY));
  for (GList *name = names; name != NULL; name = name->next)
    {
      if (g_str_equal (name->data, MLATTR_METADATA_KEY))
        continue;

      MlattrWeight *weight = g_new0 (MlattrWeight, 1);
      weight->name = g_strdup (name->data);
      g_ptr_array_add (self->tensors, weight);
      g_hash_table_insert (self->by_name, weight->name, weight);
      if (!read_tensor (weight, json_object_get_member (header, weight->name), metadata, data,
                        error))
        return mlattr_blame_constant (weight->name, error);
    }
  return TRUE;
}

/**
 * mlattr_is_safetensors:
 * @bytes: the contents of a file
 *
 * Looks at the first bytes of a file.
 *
 * Returns: whether it starts as a safetensors file does
 */
gboolean
mlattr_is_safetensors (GBytes *bytes)
{
  g_return_val_if_fail (bytes != NULL, FALSE);

  gsize size;
  const char *file = g_bytes_get_data (bytes, &size);

  /* The upper half of the header's length, and the header's first character. */
  return size > HEADER_START && memcmp (file + 4, "\0\0\0\0{", 5) == 0;
}

gboolean
mlattr_weights_read_safetensors (MlattrWeights *self, GBytes *bytes, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  gsize size;
  const char *file = g_bytes_get_data (bytes, &size);
  guint64 length;

  if (!mlattr_is_safetensors (bytes))
    return mlattr_fail (error, DAMAGED, "byte 0: not a safetensors file");

  memcpy (&length, file, sizeof length);
  if (length > MIN (size - HEADER_START, MAX_HEADER_LENGTH))
    return mlattr_fail (error, DAMAGED,
                        "byte 0: the safetensors header is cut, or passes the limit of %d bytes",
                        MAX_HEADER_LENGTH);

  JsonObject *header = parse_header (parser, file + HEADER_START, length, error);
  g_autoptr (GBytes) data =
      g_bytes_new_from_bytes (bytes, HEADER_START + length, size - HEADER_START - length);

  return header != NULL && read_tensors (self, header, data, error)
         && check_coverage (self->tensors, HEADER_START + length, size, error);
}
