/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-readers-private.h>

#include <mlattr/weights/mlattr-dtypes-private.h>
#include <mlattr/weights/mlattr-tensor-bytes-private.h>

#define HEADER_START 8

static gboolean
is_carried_as_bytes (MlattrType *type, const char *dtype)
{
  const char *carrier;

  return g_str_equal (dtype, "U8")
         && mlattr_dtypes_choose (MLATTR_DTYPES_SAFETENSORS, type, &carrier) == NULL;
}

static gboolean
read_types (MlattrWeights *self, MlattrWeight *weight, json_t *node, GError **error)
{
  const char *dtype = json_string_value (json_object_get (node, "dtype")) ?: "";
  MlattrType *stored = mlattr_dtypes_find (MLATTR_DTYPES_SAFETENSORS, dtype);
  gint64 shape[MLATTR_MAX_RANK + 1];
  gsize rank;

  if (!mlattr_json_get_sizes (node, "shape", shape, G_N_ELEMENTS (shape), &rank, error))
    return FALSE;
  if (stored == NULL)
    {
      g_autofree char *quoted = mlattr_quote (dtype, -1);

      (void) mlattr_fail (&weight->error, UNSUPPORTED, "its dtype %s is unknown", quoted);
      return TRUE;
    }

  g_autofree char *key = g_strconcat (MLATTR_TYPE_KEY_PREFIX, weight->name, NULL);
  const char *declared = mlattr_weights_get_metadata (self, key);
  g_autoptr (MlattrType) meant =
      declared != NULL ? mlattr_dtypes_parse_type (declared, error) : g_object_ref (stored);
  if (meant == NULL)
    return FALSE;

  if (is_carried_as_bytes (meant, dtype))
    {
      if (rank == 0 || (gsize) shape[rank - 1] != mlattr_type_get_element_size (meant))
        return mlattr_fail (
            error, DAMAGED,
            "its last dimension is not the size of the type that the metadata gives");
      stored = meant;
      rank--;
    }

  weight->is_typed = TRUE;
  weight->type = mlattr_tensor_of (shape, rank, meant, error);
  if (weight->type == NULL)
    return FALSE;

  weight->stored_type =
      stored == meant ? g_object_ref (weight->type) : mlattr_tensor_of (shape, rank, stored, NULL);
  return mlattr_tensor_bytes_check (weight->stored_type, weight->length, error);
}

static gboolean
read_place (MlattrWeight *weight, json_t *node, GBytes *file, gsize data_start, GError **error)
{
  gsize data_size = g_bytes_get_size (file) - data_start, n_offsets;
  gint64 offsets[2];

  if (!mlattr_json_get_sizes (node, "data_offsets", offsets, 2, &n_offsets, error))
    return FALSE;
  if (n_offsets != 2 || offsets[0] > offsets[1] || (gsize) offsets[1] > data_size)
    return mlattr_fail (error, DAMAGED, "its offsets are not within the %zu bytes of data",
                        data_size);

  weight->offset = data_start + offsets[0];
  weight->length = offsets[1] - offsets[0];
  weight->data = g_bytes_new_from_bytes (file, weight->offset, weight->length);
  return TRUE;
}

static gboolean
read_tensors (MlattrWeights *self, json_t *header, GBytes *file, gsize data_start, GError **error)
{
  const char *name;
  json_t *node;

  json_object_foreach (header, name, node)
    {
      if (g_str_equal (name, MLATTR_METADATA_KEY))
        continue;

      g_autoptr (MlattrWeight) weight = mlattr_weight_new (name, strlen (name));
      if (!read_place (weight, node, file, data_start, error)
          || !read_types (self, weight, node, error))
        return mlattr_blame_tensor (name, error);

      mlattr_weights_add (self, weight, NULL);
    }
  return TRUE;
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  const MlattrWeight *x = *(MlattrWeight *const *) a, *y = *(MlattrWeight *const *) b;

  if (x->offset != y->offset)
    return x->offset > y->offset ? 1 : -1;
  return (x->length > y->length) - (x->length < y->length);
}

static gboolean
check_coverage (GPtrArray *tensors, gsize data_start, gsize file_size, GError **error)
{
  guint64 covered = data_start;
  guint i = 0;

  for (; i < tensors->len && ((MlattrWeight *) tensors->pdata[i])->offset == covered; i++)
    covered += ((MlattrWeight *) tensors->pdata[i])->length;

  if (i < tensors->len || covered != file_size)
    return mlattr_fail (error, DAMAGED,
                        "byte %" G_GUINT64_FORMAT ": the tensors overlap or leave a gap", covered);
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
  if (length > MIN (size - HEADER_START, MLATTR_MAX_JSON_LENGTH))
    return mlattr_fail (error, DAMAGED,
                        "byte 0: the safetensors header is cut, or passes the limit of %d bytes",
                        MLATTR_MAX_JSON_LENGTH);

  g_autoptr (json_t) header = mlattr_json_parse_object (
      file + HEADER_START, length, "the safetensors header", HEADER_START, error);
  if (header == NULL)
    return FALSE;

  mlattr_weights_read_metadata (self, json_object_get (header, MLATTR_METADATA_KEY));
  if (!read_tensors (self, header, bytes, HEADER_START + length, error))
    return FALSE;

  g_ptr_array_sort (self->tensors, compare_places);
  return check_coverage (self->tensors, HEADER_START + length, size, error);
}
