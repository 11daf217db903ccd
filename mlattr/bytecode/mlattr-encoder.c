/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-encoder-private.h>

#include <mlattr/base/mlattr-checked-private.h>
#include <mlattr/bytecode/dialects/mlattr-quant-private.h>
#include <mlattr/bytecode/dialects/mlattr-vhlo-private.h>
#include <mlattr/numeric/mlattr-big-int-private.h>
#include <mlattr/text/mlattr-printer-private.h>
#include <mlattr/values/attributes/mlattr-attributes-private.h>
#include <mlattr/values/attributes/mlattr-layout-attrs.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/mlattr-stored-data-private.h>
#include <mlattr/values/types/mlattr-list-types.h>
#include <mlattr/values/types/mlattr-tensor-types.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* Smaller tensors are not worth the padding that would align them. */
#define MIN_ALIGNED_SIZE 1024

/* Up to this many bytes are copied into the entry, which is quicker than loading them later as a
 * payload. */
#define MAX_COPIED_SIZE 64

/* This holds an entry while it is being encoded. */
typedef struct
{
  MlattrEncoder *encoder;
  MlattrSink head;
  MlattrPayload payload;
  guint dialect;
  gboolean is_type;
  gboolean is_vhlo;
} EntryWriter;

void
mlattr_encoder_init (MlattrEncoder *self, MlattrSink *errors)
{
  mlattr_tables_init (&self->tables);
  mlattr_resource_list_init (&self->resources);
  self->errors = errors;
  self->values = g_ptr_array_new_with_free_func (g_object_unref);
  for (int is_vhlo = FALSE; is_vhlo <= TRUE; is_vhlo++)
    {
      self->entries[is_vhlo] = g_hash_table_new (mlattr_hash, mlattr_equal);
      self->existing[is_vhlo] = g_hash_table_new (NULL, NULL);
    }
  self->strings = g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, NULL);
  self->handles = g_hash_table_new (mlattr_hash, mlattr_equal);
}

void
mlattr_encoder_clear (MlattrEncoder *self)
{
  mlattr_tables_clear (&self->tables);
  mlattr_resource_list_clear (&self->resources);
  g_clear_pointer (&self->handles, g_hash_table_unref);
  g_clear_pointer (&self->strings, g_hash_table_unref);
  for (int is_vhlo = FALSE; is_vhlo <= TRUE; is_vhlo++)
    {
      g_clear_pointer (&self->entries[is_vhlo], g_hash_table_unref);
      g_clear_pointer (&self->existing[is_vhlo], g_hash_table_unref);
    }
  g_clear_error (&self->error);
  g_clear_pointer (&self->values, g_ptr_array_unref);
}

guint
mlattr_encoder_add_string (MlattrEncoder *self, MlattrStringAttr *string)
{
  gpointer index;

  if (!g_hash_table_lookup_extended (self->strings, string, NULL, &index))
    {
      index = GUINT_TO_POINTER (mlattr_tables_add_string (&self->tables, string));
      g_hash_table_insert (self->strings, g_object_ref (string), index);
    }
  return GPOINTER_TO_UINT (index);
}

static void
put (EntryWriter *writer, guint64 number)
{
  mlattr_write_varint (&writer->head, number);
}

/* VHLO has the same fields under other codes. */
static void
put_code (EntryWriter *writer, guint64 code)
{
  put (writer, writer->is_vhlo ? mlattr_find_vhlo_code (code, writer->is_type) : code);
}

/* Writes the index of @value, or nothing for NULL. */
static void
put_entry (EntryWriter *writer, gpointer value)
{
  if (value != NULL)
    put (writer, mlattr_encoder_add (writer->encoder, value));
}

/* Writes the index of @value and releases it. @value is never NULL, since it is a part of a value
 * that is within the limits. */
static void
put_new_entry (EntryWriter *writer, gpointer value)
{
  put_entry (writer, value);
  g_object_unref (value);
}

static void
put_list (EntryWriter *writer, gconstpointer values, gsize count)
{
  put (writer, count);
  for (gsize i = 0; i < count; i++)
    put_entry (writer, ((const gpointer *) values)[i]);
}

/* Writes a code, and then the value's parts in their order. */
static gboolean
put_parts (EntryWriter *writer, guint code, gpointer value)
{
  put_code (writer, code);
  for (gsize i = 0; i < mlattr_fields (value)->n_parts; i++)
    put_entry (writer, mlattr_part (value, i));
  return TRUE;
}

/* The codes of shaped types come in pairs: the second is for one with a @detail. */
static gboolean
put_shaped (EntryWriter *writer, guint code, gpointer type, MlattrAttribute *detail)
{
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);

  put_code (writer, code + (detail != NULL));
  put_entry (writer, detail);
  if (mlattr_shaped_type_has_rank (type))
    put (writer, rank);
  for (gsize i = 0; i < rank; i++)
    mlattr_write_signed_varint (&writer->head, mlattr_extent_to_file (shape[i]));
  put_entry (writer, mlattr_shaped_type_get_element_type (type));
  return TRUE;
}

static gboolean
put_memref (EntryWriter *writer, gpointer type)
{
  MlattrAttribute *layout = mlattr_memref_type_get_layout (type);

  put_shaped (writer, MLATTR_CODE_MEMREF_TYPE, type, mlattr_memref_type_get_memory_space (type));
  put_new_entry (writer, layout != NULL ? (gpointer) g_object_ref (layout)
                                        : mlattr_affine_map_attr_new_identity (
                                            mlattr_shaped_type_get_rank (type), NULL));
  return TRUE;
}

static gboolean
put_function (EntryWriter *writer, MlattrFunctionType *type)
{
  gsize n_inputs, n_results;
  MlattrType **inputs = mlattr_function_type_get_inputs (type, &n_inputs),
             **results = mlattr_function_type_get_results (type, &n_results);

  put_code (writer, MLATTR_CODE_FUNCTION_TYPE);
  put_list (writer, inputs, n_inputs);
  put_list (writer, results, n_results);
  return TRUE;
}

static gboolean
put_float_type (EntryWriter *writer, gpointer type)
{
  guint code = mlattr_get_float_codes (mlattr_float_type_get_format (type)).builtin;

  return code != 0 && code < MLATTR_FIRST_NEW_TYPE_CODE && put_parts (writer, code, type);
}

static gboolean
put_quantized_type (EntryWriter *writer, gpointer type)
{
  if (!writer->encoder->encodes_dialects)
    return FALSE;

  writer->dialect = writer->encoder->add_dialect (writer->encoder, "quant");
  mlattr_encode_quantized_type (writer->encoder, &writer->head, type);
  return TRUE;
}

/* Writes a number as a byte, a word, or a list of words from the least significant up. */
static gboolean
put_number (EntryWriter *writer, gpointer number)
{
  MlattrType *type = mlattr_attribute_get_value_type (number);
  g_auto (MlattrBigInt) bits = mlattr_big_int_new ();
  MlattrEncoding encoding;
  gsize size;

  if (mlattr_type_get_integer_encoding (type, &encoding))
    mlattr_integer_attr_get_mpz (number, bits.value);
  else
    {
      const guint8 *bytes = mlattr_float_attr_get_bits (number, &size);

      mpz_import (bits.value, size, -1, 1, 0, 0, bytes);
      encoding.width = mlattr_float_type_get_width (MLATTR_FLOAT_TYPE (type));
    }
  mpz_fdiv_r_2exp (bits.value, bits.value, encoding.width);
  size = MAX (mpz_size (bits.value), 1);

  put_code (writer, MLATTR_IS_FLOAT_ATTR (number) ? MLATTR_CODE_FLOAT : MLATTR_CODE_INTEGER);
  put_entry (writer, type);
  if (encoding.width > 64)
    put (writer, size);
  if (encoding.width <= 8)
    mlattr_sink_write_byte (&writer->head, mpz_get_ui (bits.value));
  for (gsize i = 0; encoding.width > 8 && i < size; i++)
    mlattr_write_signed_varint (&writer->head, mpz_getlimbn (bits.value, i));
  return TRUE;
}

static gboolean
put_string (EntryWriter *writer, gpointer string)
{
  MlattrType *type = mlattr_attribute_get_value_type (string);

  put_code (writer, type != NULL ? MLATTR_CODE_TYPED_STRING : MLATTR_CODE_STRING);
  put (writer, mlattr_encoder_add_string (writer->encoder, string));
  put_entry (writer, type);
  return TRUE;
}

static gboolean
put_dictionary (EntryWriter *writer, MlattrDictionaryAttr *dictionary)
{
  gsize count;
  MlattrStringAttr **names = mlattr_dictionary_attr_get_names (dictionary, &count);
  MlattrAttribute **values = mlattr_dictionary_attr_get_values (dictionary, &count);

  put_code (writer, MLATTR_CODE_DICTIONARY);
  put (writer, count);
  for (gsize i = 0; i < count; i++)
    {
      put_entry (writer, names[i]);
      put_entry (writer, values[i]);
    }
  return TRUE;
}

static gboolean
put_symbol_ref (EntryWriter *writer, MlattrSymbolRefAttr *reference)
{
  gsize count;
  MlattrStringAttr **path = mlattr_symbol_ref_attr_get_path (reference, &count);

  put (writer, count > 1 ? MLATTR_CODE_SYMBOL_REF : MLATTR_CODE_FLAT_SYMBOL_REF);
  put_entry (writer, path[0]);
  if (count > 1)
    put (writer, count - 1);
  for (gsize i = 1; i < count; i++)
    put_new_entry (writer, mlattr_symbol_ref_attr_new (&path[i], 1, NULL));
  return TRUE;
}

static gboolean
put_file_location (EntryWriter *writer, MlattrFileLineColLoc *location)
{
  guint line = mlattr_file_line_col_loc_get_line (location),
        end_line = mlattr_file_line_col_loc_get_end_line (location);
  guint column = mlattr_file_line_col_loc_get_column (location),
        end_column = mlattr_file_line_col_loc_get_end_column (location);
  gboolean is_range = end_line != line || end_column != column;

  put_parts (writer, is_range ? MLATTR_CODE_FILE_RANGE_LOC : MLATTR_CODE_FILE_LINE_COL_LOC,
             location);
  if (is_range)
    put (writer, end_line != line ? 4 : 3);
  put (writer, line);
  put (writer, column);
  if (end_line != line)
    put (writer, end_line);
  if (is_range)
    put (writer, end_column);
  return TRUE;
}

static gboolean
put_fused (EntryWriter *writer, MlattrFusedLoc *fused)
{
  MlattrAttribute *metadata = mlattr_fused_loc_get_metadata (fused);
  gsize count;
  MlattrLocation **members = mlattr_fused_loc_get_locations (fused, &count);

  put (writer, metadata != NULL ? MLATTR_CODE_FUSED_LOC_WITH_METADATA : MLATTR_CODE_FUSED_LOC);
  put_list (writer, members, count);
  put_entry (writer, metadata);
  return TRUE;
}

static GBytes *
load_raw (gpointer value, GError **error)
{
  return g_bytes_ref (mlattr_fields (value)->bytes);
}

static GBytes *
load_stored (gpointer value, GError **error)
{
  return mlattr_encode_stored_data (value, error);
}

static gboolean
put_payload (EntryWriter *writer, MlattrPayload payload)
{
  put (writer, payload.size);
  if (payload.size <= MAX_COPIED_SIZE)
    mlattr_write_payload (&writer->head, &payload);
  else
    writer->payload = payload;
  return TRUE;
}

static gboolean
put_dense_array (EntryWriter *writer, gpointer array)
{
  put_parts (writer, MLATTR_CODE_DENSE_ARRAY, array);
  put (writer, mlattr_dense_array_attr_get_n_elements (array));
  return put_payload (
      writer, (MlattrPayload){ g_bytes_get_size (mlattr_dense_array_attr_get_raw_data (array)),
                               load_raw, array });
}

static gboolean
put_dense (EntryWriter *writer, gpointer dense)
{
  MlattrShapedType *type = mlattr_elements_attr_get_shaped_type (dense);
  gsize size = g_bytes_get_size (mlattr_dense_elements_attr_get_raw_data (dense));
  MlattrEncoding encoding;

  mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (type), &encoding, NULL);
  return !mlattr_encoding_is_tf32 (&encoding) && put_parts (writer, MLATTR_CODE_DENSE, dense)
         && put_payload (
             writer, (MlattrPayload){ mlattr_get_stored_size (type, size), load_stored, dense });
}

static gboolean
put_dense_strings (EntryWriter *writer, gpointer dense)
{
  gsize count;
  MlattrStringAttr **strings = mlattr_dense_string_elements_attr_get_strings (dense, &count);

  put (writer, MLATTR_CODE_DENSE_STRINGS);
  put_entry (writer, mlattr_elements_attr_get_shaped_type (dense));
  put (writer, count == 1);
  for (gsize i = 0; i < count; i++)
    put (writer, mlattr_encoder_add_string (writer->encoder, strings[i]));
  return TRUE;
}

static guint
add_resource (MlattrEncoder *self, gpointer resource)
{
  MlattrStringAttr *key = mlattr_dense_resource_elements_attr_get_key (resource);
  GBytes *data = mlattr_dense_resource_elements_attr_get_raw_data (resource);
  gpointer handle;

  if (self->reuse_resource != NULL && !g_hash_table_contains (self->handles, key))
    self->reuse_resource (self, key, data);
  if (g_hash_table_lookup_extended (self->handles, key, NULL, &handle))
    return GPOINTER_TO_UINT (handle);

  MlattrResourceItem item = { { .group = G_MAXUINT,
                                .owner = self->builtin_dialect,
                                .key = mlattr_encoder_add_string (self, key),
                                .kind = MLATTR_RESOURCE_BLOB } };
  if (data != NULL)
    {
      item.resource.alignment = mlattr_dense_resource_elements_attr_get_alignment (resource);
      item.payload = (MlattrPayload){ g_bytes_get_size (data), load_raw, resource };
    }

  guint number =
      g_array_append_val (self->tables.resources, item)->len - 1 - self->n_external_resources;
  g_hash_table_insert (self->handles, key, GUINT_TO_POINTER (number));
  return number;
}

/* Returns FALSE, having written nothing, if some release reads no binary form of the value. */
static gboolean
put_binary (EntryWriter *writer, gpointer value)
{
  switch (mlattr_kind (value))
    {
    case MLATTR_KIND_NONE_TYPE:
      return put_parts (writer, MLATTR_CODE_NONE_TYPE, value);
    case MLATTR_KIND_TOKEN_TYPE:
    case MLATTR_KIND_MXI8_TYPE:
      return FALSE;
    case MLATTR_KIND_INDEX_TYPE:
      return put_parts (writer, MLATTR_CODE_INDEX_TYPE, value);
    case MLATTR_KIND_COMPLEX_TYPE:
      return put_parts (writer, MLATTR_CODE_COMPLEX_TYPE, value);
    case MLATTR_KIND_INTEGER_TYPE:
      put (writer, MLATTR_CODE_INTEGER_TYPE);
      put (writer,
           mlattr_integer_type_get_width (value) << 2 | mlattr_integer_type_get_signedness (value));
      return TRUE;
    case MLATTR_KIND_FLOAT_TYPE:
      return put_float_type (writer, value);
    case MLATTR_KIND_QUANTIZED_TYPE:
      return put_quantized_type (writer, value);
    case MLATTR_KIND_FUNCTION_TYPE:
      return put_function (writer, value);
    case MLATTR_KIND_VECTOR_TYPE:
      return !mlattr_vector_type_is_scalable (value)
             && put_shaped (writer, MLATTR_CODE_VECTOR_TYPE, value, NULL);
    case MLATTR_KIND_RANKED_TENSOR_TYPE:
      return put_shaped (writer, MLATTR_CODE_TENSOR_TYPE, value,
                         mlattr_ranked_tensor_type_get_encoding (value));
    case MLATTR_KIND_UNRANKED_TENSOR_TYPE:
      return put_shaped (writer, MLATTR_CODE_UNRANKED_TENSOR_TYPE, value, NULL);
    case MLATTR_KIND_MEMREF_TYPE:
      return put_memref (writer, value);
    case MLATTR_KIND_UNRANKED_MEMREF_TYPE:
      return put_shaped (writer, MLATTR_CODE_UNRANKED_MEMREF_TYPE, value,
                         mlattr_unranked_memref_type_get_memory_space (value));
    case MLATTR_KIND_TUPLE_TYPE:
    case MLATTR_KIND_ARRAY_ATTR:
      put_code (writer, MLATTR_IS_TYPE (value) ? MLATTR_CODE_TUPLE_TYPE : MLATTR_CODE_ARRAY);
      put_list (writer, mlattr_fields (value)->parts, mlattr_fields (value)->n_parts);
      return TRUE;

    case MLATTR_KIND_UNIT_ATTR:
      return put_parts (writer, MLATTR_CODE_UNIT, value);
    case MLATTR_KIND_TYPE_ATTR:
      return put_parts (writer, MLATTR_CODE_TYPE, value);
    case MLATTR_KIND_DISTINCT_ATTR:
      return put_parts (writer, MLATTR_CODE_DISTINCT, value);
    case MLATTR_KIND_INTEGER_ATTR:
    case MLATTR_KIND_FLOAT_ATTR:
      return put_number (writer, value);
    case MLATTR_KIND_STRING_ATTR:
      return put_string (writer, value);
    case MLATTR_KIND_DICTIONARY_ATTR:
      return put_dictionary (writer, value);
    case MLATTR_KIND_SYMBOL_REF_ATTR:
      return put_symbol_ref (writer, value);
    case MLATTR_KIND_DENSE_ARRAY_ATTR:
      return put_dense_array (writer, value);
    case MLATTR_KIND_DENSE_ELEMENTS_ATTR:
      return put_dense (writer, value);
    case MLATTR_KIND_DENSE_STRING_ELEMENTS_ATTR:
      return put_dense_strings (writer, value);
    case MLATTR_KIND_SPARSE_ELEMENTS_ATTR:
      return put_parts (writer, MLATTR_CODE_SPARSE, value);
    case MLATTR_KIND_DENSE_RESOURCE_ELEMENTS_ATTR:
      put (writer, MLATTR_CODE_DENSE_RESOURCE);
      put_entry (writer, mlattr_elements_attr_get_shaped_type (value));
      put (writer, add_resource (writer->encoder, value));
      return TRUE;

    case MLATTR_KIND_UNKNOWN_LOC:
      return put_parts (writer, MLATTR_CODE_UNKNOWN_LOC, value);
    case MLATTR_KIND_NAME_LOC:
      return put_parts (writer, MLATTR_CODE_NAME_LOC, value);
    case MLATTR_KIND_CALL_SITE_LOC:
      return put_parts (writer, MLATTR_CODE_CALL_SITE_LOC, value);
    case MLATTR_KIND_FILE_LINE_COL_LOC:
      return put_file_location (writer, value);
    case MLATTR_KIND_FUSED_LOC:
      return put_fused (writer, value);

    case MLATTR_KIND_OPAQUE_TYPE:
    case MLATTR_KIND_OPAQUE_ATTR:
    case MLATTR_KIND_STRIDED_LAYOUT_ATTR:
    case MLATTR_KIND_AFFINE_MAP_ATTR:
    case MLATTR_KIND_INTEGER_SET_ATTR:
    case MLATTR_KIND_AFFINE_EXPR:
      break;
    }
  return FALSE;
}

/* The parts of a value that is written as text get no entries, so their resources are noted
 * here. */
static void
note_parts (MlattrEncoder *self, gpointer value)
{
  for (gsize i = 0; i < mlattr_fields (value)->n_parts; i++)
    if (mlattr_part (value, i) != NULL)
      {
        note_parts (self, mlattr_part (value, i));
        mlattr_resource_list_add (&self->resources, mlattr_part (value, i));
      }
}

/* Returns FALSE, having written nothing, for a value that VHLO has no form of. */
static gboolean
put_vhlo (EntryWriter *writer, gpointer value)
{
  MlattrKind kind = mlattr_kind (value);

  if (kind == MLATTR_KIND_INTEGER_TYPE || kind == MLATTR_KIND_FLOAT_TYPE)
    {
      guint64 code = mlattr_find_vhlo_number_type (value);

      if (code != MLATTR_NO_CODE)
        put (writer, code);
      return code != MLATTR_NO_CODE;
    }
  if (MLATTR_IS_BOOL_ATTR (value))
    {
      put (writer, MLATTR_VHLO_BOOL);
      put (writer, mlattr_bool_attr_is_true (value));
      return TRUE;
    }
  if (kind == MLATTR_KIND_SYMBOL_REF_ATTR && mlattr_fields (value)->n_parts == 1)
    return put_string (writer, mlattr_part (value, 0));
  if (kind == MLATTR_KIND_STRING_ATTR)
    return mlattr_attribute_get_value_type (value) == NULL && put_string (writer, value);

  static const MlattrKind same_fields[] = {
    MLATTR_KIND_NONE_TYPE,           MLATTR_KIND_INDEX_TYPE,
    MLATTR_KIND_COMPLEX_TYPE,        MLATTR_KIND_FUNCTION_TYPE,
    MLATTR_KIND_RANKED_TENSOR_TYPE,  MLATTR_KIND_UNRANKED_TENSOR_TYPE,
    MLATTR_KIND_TUPLE_TYPE,          MLATTR_KIND_ARRAY_ATTR,
    MLATTR_KIND_TYPE_ATTR,           MLATTR_KIND_INTEGER_ATTR,
    MLATTR_KIND_FLOAT_ATTR,          MLATTR_KIND_DICTIONARY_ATTR,
    MLATTR_KIND_DENSE_ELEMENTS_ATTR,
  };
  for (gsize i = 0; i < G_N_ELEMENTS (same_fields); i++)
    if (kind == same_fields[i])
      return put_binary (writer, value);
  return FALSE;
}

static void
put_text (EntryWriter *writer, gpointer value)
{
  MlattrEncoder *self = writer->encoder;
  g_auto (MlattrPrinter) printer = { &writer->head };
  gboolean is_of_dialect = MLATTR_IS_OPAQUE_ATTR (value) || MLATTR_IS_OPAQUE_TYPE (value);

  if (self->error == NULL && mlattr_fields (value)->is_encoded)
    mlattr_refuse (value, "is in the private encoding of another file", &self->error);
  if (self->error == NULL && writer->is_vhlo && !is_of_dialect)
    mlattr_refuse (value, "has no form in VHLO", &self->error);

  note_parts (self, value);
  mlattr_print (&printer, value);
  mlattr_sink_write_byte (&writer->head, '\0');
  writer->dialect = self->builtin_dialect;
}

/* A tensor is aligned only in a new file. A filler needs the entries to come before their index,
 * and an existing file may have them after it. */
static guint
append_entry (EntryWriter *writer, gpointer value, gboolean is_text)
{
  MlattrEncoder *self = writer->encoder;
  GArray *table = writer->is_type ? self->tables.types : self->tables.attributes;

  if (writer->payload.size >= MIN_ALIGNED_SIZE && self->note_reuse == NULL)
    g_array_append_val (table, ((MlattrItem){ .is_filler = TRUE }));

  MlattrItem item = { mlattr_tables_keep (&self->tables, &writer->head, self->errors),
                      writer->payload, .dialect = writer->dialect, .is_text = is_text };
  g_ptr_array_add (self->values, g_object_ref (value));
  return g_array_append_val (table, item)->len - 1;
}

guint
mlattr_encoder_add (MlattrEncoder *self, gpointer value)
{
  gpointer found;

  if (self->note_reuse != NULL
      && g_hash_table_lookup_extended (self->existing[self->is_vhlo], value, NULL, &found))
    {
      self->note_reuse (self, MLATTR_IS_TYPE (value), GPOINTER_TO_UINT (found));
      return GPOINTER_TO_UINT (found);
    }
  if (g_hash_table_lookup_extended (self->entries[self->is_vhlo], value, NULL, &found))
    return GPOINTER_TO_UINT (found);

  EntryWriter writer = {
    .encoder = self,
    .dialect = self->is_vhlo ? self->add_dialect (self, "vhlo") : self->builtin_dialect,
    .is_type = MLATTR_IS_TYPE (value),
    .is_vhlo = self->is_vhlo,
  };
  gboolean is_text = !(self->is_vhlo ? put_vhlo (&writer, value) : put_binary (&writer, value));

  mlattr_resource_list_add (&self->resources, value);
  if (is_text)
    put_text (&writer, value);

  guint index = append_entry (&writer, value, is_text);
  g_hash_table_insert (self->entries[self->is_vhlo], value, GUINT_TO_POINTER (index));
  return index;
}

guint
mlattr_encoder_add_attributes (MlattrEncoder *self, MlattrDictionaryAttr *attributes)
{
  EntryWriter writer = { .encoder = self, .dialect = self->builtin_dialect };
  gsize count;

  if (!self->is_vhlo)
    return mlattr_encoder_add (self, attributes);

  MlattrStringAttr **names = mlattr_dictionary_attr_get_names (attributes, &count);
  MlattrAttribute **values = mlattr_dictionary_attr_get_values (attributes, &count);
  put (&writer, MLATTR_CODE_DICTIONARY);
  put (&writer, count);
  for (gsize i = 0; i < count; i++)
    {
      self->is_vhlo = FALSE;
      put_entry (&writer, names[i]);
      self->is_vhlo = TRUE;
      put_entry (&writer, values[i]);
    }
  return append_entry (&writer, attributes, FALSE);
}

void
mlattr_encoder_note_existing (MlattrEncoder *self,
                              gpointer value,
                              guint index,
                              MlattrEntryFormat format)
{
  gboolean is_of_dialect = format == MLATTR_ENTRY_FORMAT_FOREIGN || MLATTR_IS_OPAQUE_ATTR (value)
                           || MLATTR_IS_OPAQUE_TYPE (value);

  if (format != MLATTR_ENTRY_FORMAT_VHLO || is_of_dialect)
    g_hash_table_insert (self->existing[FALSE], value, GUINT_TO_POINTER (index));
  if (format == MLATTR_ENTRY_FORMAT_VHLO || is_of_dialect)
    g_hash_table_insert (self->existing[TRUE], value, GUINT_TO_POINTER (index));
}
