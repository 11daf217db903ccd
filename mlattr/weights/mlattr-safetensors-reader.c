/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-weights-private.h>

#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-types-private.h>
#include <mlattr/weights/mlattr-dtypes-private.h>
#include <mlattr/weights/mlattr-json-private.h>

#define HEADER_START 8

/* The format's own limit. */
#define MAX_HEADER_LENGTH 100000000

/* The type of the elements in the file, and in @weight the one that they stand for. */
static MlattrType *
read_types (MlattrWeight *weight,
            json_t *node,
            json_t *metadata,
            gint64 *shape,
            gsize *rank,
            GError **error)
{
  const char *dtype = json_string_value (json_object_get (node, "dtype")) ?: "";
  MlattrType *stored = mlattr_dtypes_find (MLATTR_DTYPES_SAFETENSORS, dtype);
  g_autofree char *key = g_strconcat (MLATTR_TYPE_KEY_PREFIX, weight->name, NULL),
                  *quoted = mlattr_quote (dtype, -1);
  const char *declared = json_string_value (json_object_get (metadata, key));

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
read_tensor (MlattrWeight *weight, json_t *node, json_t *metadata, GBytes *data, GError **error)
{
  gint64 shape[MLATTR_MAX_RANK + 1], offsets[2];
  gsize rank, n_offsets;

  if (!mlattr_json_get_sizes (node, "shape", shape, G_N_ELEMENTS (shape), &rank, error)
      || !mlattr_json_get_sizes (node, "data_offsets", offsets, 2, &n_offsets, error))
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
read_tensors (MlattrWeights *self, json_t *header, GBytes *data, GError **error)
{
  json_t *metadata = json_object_get (header, MLATTR_METADATA_KEY), *node;
  const char *name;

  json_object_foreach (metadata, name, node)
    if (json_is_string (node))
      g_hash_table_insert (self->metadata, g_strdup (name), g_strdup (json_string_value (node)));

  json_object_foreach (header, name, node)
    {
      if (g_str_equal (name, MLATTR_METADATA_KEY))
        continue;

      MlattrWeight *weight = g_new0 (MlattrWeight, 1);
      weight->name = g_strdup (name);
      g_ptr_array_add (self->tensors, weight);
      g_hash_table_insert (self->by_name, weight->name, weight);
      if (!read_tensor (weight, node, metadata, data, error))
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

  g_autoptr (json_t) header = mlattr_json_parse_object (
      file + HEADER_START, length, "the safetensors header", HEADER_START, error);
  g_autoptr (GBytes) data =
      g_bytes_new_from_bytes (bytes, HEADER_START + length, size - HEADER_START - length);

  return header != NULL && read_tensors (self, header, data, error)
         && check_coverage (self->tensors, HEADER_START + length, size, error);
}
