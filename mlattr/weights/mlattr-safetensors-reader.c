/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-readers-private.h>

#include <mlattr/weights/mlattr-dtypes-private.h>
#include <mlattr/weights/mlattr-plain-header-private.h>
#include <mlattr/weights/mlattr-tensor-bytes-private.h>

#define HEADER_START 8

typedef struct
{
  MlattrWeights *weights;
  GBytes *file;
  gsize data_start;
} Reader;

static gboolean
is_stored_as_bytes (MlattrType *type, const char *dtype)
{
  const char *own_dtype;

  return g_str_equal (dtype, "U8")
         && mlattr_dtypes_choose (MLATTR_DTYPES_SAFETENSORS, type, &own_dtype) == NULL;
}

/* Returns the MLIR element type that the metadata gives for a tensor, or NULL. */
static const char *
find_declared_type (MlattrWeights *self, const char *name)
{
  if (g_hash_table_size (self->metadata) == 0)
    return NULL;

  g_autofree char *key = g_strconcat (MLATTR_TYPE_KEY_PREFIX, name, NULL);
  return mlattr_weights_get_metadata (self, key);
}

static gboolean
read_types (MlattrWeights *self,
            MlattrWeight *weight,
            const MlattrHeaderEntry *entry,
            GError **error)
{
  const char *dtype = entry->dtype;
  MlattrType *stored = mlattr_dtypes_find (MLATTR_DTYPES_SAFETENSORS, dtype);
  const gint64 *shape = entry->shape;
  gsize rank = entry->rank;

  if (stored == NULL)
    {
      g_autofree char *quoted = mlattr_quote (dtype, -1);

      (void) mlattr_fail (&weight->error, UNSUPPORTED, "its dtype %s is unknown", quoted);
      return TRUE;
    }

  const char *declared = find_declared_type (self, weight->name);
  g_autoptr (MlattrType) element_type =
      declared != NULL ? mlattr_dtypes_parse_type (declared, error) : g_object_ref (stored);
  if (element_type == NULL)
    return FALSE;

  if (is_stored_as_bytes (element_type, dtype))
    {
      if (rank == 0 || (gsize) shape[rank - 1] != mlattr_type_get_element_size (element_type))
        return mlattr_fail (
            error, DAMAGED,
            "its last dimension is not the size of the type that the metadata gives");
      stored = element_type;
      rank--;
    }

  weight->is_typed = TRUE;
  weight->type = mlattr_tensor_of (shape, rank, element_type, error);
  if (weight->type == NULL)
    return FALSE;

  weight->stored_type = stored == element_type ? g_object_ref (weight->type)
                                               : mlattr_tensor_of (shape, rank, stored, NULL);
  return mlattr_tensor_bytes_check (weight->stored_type, weight->length, error);
}

static gboolean
read_offsets (Reader *self, MlattrWeight *weight, const MlattrHeaderEntry *entry, GError **error)
{
  gsize data_size = g_bytes_get_size (self->file) - self->data_start;
  const gint64 *offsets = entry->offsets;

  if (entry->n_offsets != 2 || offsets[0] > offsets[1] || (gsize) offsets[1] > data_size)
    return mlattr_fail (error, DAMAGED, "its offsets are not within the %zu bytes of data",
                        data_size);

  weight->offset = self->data_start + offsets[0];
  weight->length = offsets[1] - offsets[0];
  weight->data = g_bytes_new_from_bytes (self->file, weight->offset, weight->length);
  return TRUE;
}

static gboolean
add_tensor (Reader *self, const MlattrHeaderEntry *entry, GError **error)
{
  g_autoptr (MlattrWeight) weight = mlattr_weight_new (entry->name, entry->name_length);

  return read_offsets (self, weight, entry, error)
         && read_types (self->weights, weight, entry, error)
         && mlattr_weights_add (self->weights, weight, error);
}

static gboolean
try_to_add_tensor (const MlattrHeaderEntry *entry, gpointer self)
{
  return add_tensor (self, entry, NULL);
}

static gboolean
read_json_entry (Reader *self, const char *name, json_t *node, GError **error)
{
  MlattrHeaderEntry entry = { .name = name,
                              .name_length = strlen (name),
                              .dtype = json_string_value (json_object_get (node, "dtype")) ?: "" };

  return mlattr_json_get_sizes (node, "data_offsets", entry.offsets, G_N_ELEMENTS (entry.offsets),
                                &entry.n_offsets, error)
         && mlattr_json_get_sizes (node, "shape", entry.shape, G_N_ELEMENTS (entry.shape),
                                   &entry.rank, error)
         && add_tensor (self, &entry, error);
}

static gboolean
read_header (Reader *self, const char *text, gsize length, GError **error)
{
  if (mlattr_scan_plain_header (text, length, self->weights, try_to_add_tensor, self))
    return TRUE;

  g_hash_table_remove_all (self->weights->by_name);
  g_ptr_array_set_size (self->weights->tensors, 0);

  g_autoptr (GBytes) simplified = mlattr_json_simplify_member (text, length, MLATTR_METADATA_KEY);
  g_autoptr (json_t) header =
      mlattr_json_parse_object (g_bytes_get_data (simplified, NULL) ?: "", length,
                                "the safetensors header", HEADER_START, error);
  const char *name;
  json_t *node;

  if (header == NULL)
    return FALSE;

  mlattr_weights_read_metadata (self->weights, json_object_get (header, MLATTR_METADATA_KEY));
  json_object_foreach (header, name, node)
    if (!g_str_equal (name, MLATTR_METADATA_KEY) && !read_json_entry (self, name, node, error))
      return mlattr_prefix_tensor_name (name, error);
  return TRUE;
}

static int
compare_offsets (gconstpointer a, gconstpointer b)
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

  /* These bytes are the upper half of the header's length, and the header's first character. */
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

  Reader reader = { .weights = self, .file = bytes, .data_start = HEADER_START + length };
  if (!read_header (&reader, file + HEADER_START, length, error))
    return FALSE;

  g_ptr_array_sort (self->tensors, compare_offsets);
  return check_coverage (self->tensors, reader.data_start, size, error);
}
