/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-decoder-private.h>

#include <mlattr/numeric/mlattr-big-int-private.h>
#include <mlattr/text/mlattr-stored-tensor-private.h>
#include <mlattr/values/attributes/mlattr-attributes-private.h>
#include <mlattr/values/attributes/mlattr-container-attrs.h>
#include <mlattr/values/attributes/mlattr-dense-array-attr.h>
#include <mlattr/values/attributes/mlattr-location.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/attributes/mlattr-sparse-attr.h>
#include <mlattr/values/mlattr-stored-data-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

static gpointer
decode_array (MlattrDecoder *self, MlattrCursor *cursor)
{
  g_autoptr (GPtrArray) elements = mlattr_decoder_read_list (self, cursor, MLATTR_TYPE_ATTRIBUTE);

  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  return mlattr_cursor_check_value (
      cursor,
      mlattr_array_attr_new ((MlattrAttribute **) elements->pdata, elements->len, cursor->error));
}

static gpointer
decode_dictionary (MlattrDecoder *self, MlattrCursor *cursor)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GPtrArray) values = g_ptr_array_new ();

  for (guint n = mlattr_cursor_read_count (cursor); n > 0 && mlattr_cursor_is_ok (cursor); n--)
    {
      g_ptr_array_add (names, mlattr_decoder_read (self, cursor, MLATTR_TYPE_STRING_ATTR));
      g_ptr_array_add (values, mlattr_decoder_read (self, cursor, MLATTR_TYPE_ATTRIBUTE));
    }

  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  return mlattr_cursor_check_value (
      cursor,
      mlattr_dictionary_attr_new ((MlattrStringAttr **) names->pdata, names->len,
                                  (MlattrAttribute **) values->pdata, values->len, cursor->error));
}

static gpointer
decode_string (MlattrDecoder *self, MlattrCursor *cursor, gboolean is_typed)
{
  MlattrStringAttr *string = mlattr_decoder_read_string (self, cursor);
  MlattrType *type = is_typed ? mlattr_decoder_read (self, cursor, MLATTR_TYPE_TYPE) : NULL;

  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  return is_typed ? mlattr_cursor_check_value (
             cursor, mlattr_string_attr_with_type (string, type, cursor->error))
                  : g_object_ref (string);
}

static gpointer
decode_symbol_ref (MlattrDecoder *self, MlattrCursor *cursor, gboolean is_nested)
{
  MlattrStringAttr *root = mlattr_decoder_read (self, cursor, MLATTR_TYPE_STRING_ATTR);
  g_autoptr (GPtrArray) path =
      is_nested ? mlattr_decoder_read_list (self, cursor, MLATTR_TYPE_SYMBOL_REF_ATTR)
                : g_ptr_array_new ();
  gsize n_names;

  if (!mlattr_cursor_is_ok (cursor))
    return NULL;

  for (guint i = 0; i < path->len; i++)
    path->pdata[i] = mlattr_symbol_ref_attr_get_path (path->pdata[i], &n_names)[0];
  g_ptr_array_insert (path, 0, root);
  return mlattr_cursor_check_value (
      cursor,
      mlattr_symbol_ref_attr_new ((MlattrStringAttr **) path->pdata, path->len, cursor->error));
}

/* Reads a number, which is a byte, a word, or a list of words from the least significant up. */
static void
read_bits (MlattrCursor *cursor, guint width, mpz_t bits)
{
  guint n_words = width > 64 ? mlattr_cursor_read_count (cursor) : 1;
  g_autofree guint64 *words = g_new (guint64, n_words + 1);

  for (guint i = 0; i < n_words; i++)
    words[i] = width <= 8 ? mlattr_cursor_read_byte (cursor) : mlattr_cursor_read_signed (cursor);
  mpz_import (bits, n_words, -1, sizeof *words, 0, 0, words);
  mpz_fdiv_r_2exp (bits, bits, width);
}

static gpointer
decode_integer (MlattrDecoder *self, MlattrCursor *cursor)
{
  MlattrType *type = mlattr_decoder_read (self, cursor, MLATTR_TYPE_TYPE);
  g_auto (MlattrBigInt) bits = mlattr_big_int_new ();
  MlattrEncoding encoding;

  if (type == NULL
      || (!mlattr_type_get_integer_encoding (type, &encoding)
          && !mlattr_cursor_fail (cursor, "an integer has another kind of type")))
    return NULL;

  read_bits (cursor, encoding.width, bits.value);
  if (encoding.kind == MLATTR_NUMBER_SIGNED && encoding.width > 0
      && mpz_tstbit (bits.value, encoding.width - 1))
    mpz_cdiv_r_2exp (bits.value, bits.value, encoding.width);
  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  return mlattr_cursor_check_value (
      cursor, mlattr_integer_attr_new_from_mpz (type, bits.value, cursor->error));
}

static gpointer
decode_float (MlattrDecoder *self, MlattrCursor *cursor)
{
  MlattrType *type = mlattr_decoder_read (self, cursor, MLATTR_TYPE_FLOAT_TYPE);
  g_auto (MlattrBigInt) bits = mlattr_big_int_new ();
  guint8 bytes[16] = { 0 };

  if (type == NULL)
    return NULL;

  read_bits (cursor, mlattr_float_type_get_width (MLATTR_FLOAT_TYPE (type)), bits.value);
  mpz_export (bytes, NULL, -1, 1, 0, 0, bits.value);
  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  return mlattr_float_attr_new_from_bits (type, bytes, mlattr_type_get_element_size (type), NULL);
}

static gpointer
decode_wrapper (MlattrDecoder *self, MlattrCursor *cursor, gboolean is_distinct)
{
  /* Two distinct attributes differ by their place in the file. */
  guint id = cursor->p - cursor->file;
  gpointer inner =
      mlattr_decoder_read (self, cursor, is_distinct ? MLATTR_TYPE_ATTRIBUTE : MLATTR_TYPE_TYPE);

  if (inner == NULL)
    return NULL;
  return mlattr_cursor_check_value (
      cursor, is_distinct ? (gpointer) mlattr_distinct_attr_new (id, inner, cursor->error)
                          : (gpointer) mlattr_type_attr_new (inner, cursor->error));
}

static gpointer
decode_location_pair (MlattrDecoder *self, MlattrCursor *cursor, gboolean is_name)
{
  gpointer first =
      mlattr_decoder_read (self, cursor, is_name ? MLATTR_TYPE_STRING_ATTR : MLATTR_TYPE_LOCATION);
  MlattrLocation *second = mlattr_decoder_read (self, cursor, MLATTR_TYPE_LOCATION);

  if (second == NULL)
    return NULL;
  return mlattr_cursor_check_value (
      cursor, is_name ? (gpointer) mlattr_name_loc_new (first, second, cursor->error)
                      : (gpointer) mlattr_call_site_loc_new (first, second, cursor->error));
}

MlattrFileRange
mlattr_read_file_range (MlattrCursor *cursor, guint64 code)
{
  guint count = code == MLATTR_CODE_FILE_RANGE_LOC
                    ? mlattr_cursor_read_index (cursor, 5, "range of length")
                    : 2;
  guint n[4] = { 0 };

  for (guint i = 0; i < count; i++)
    n[i] = mlattr_cursor_read_index (cursor, (guint64) G_MAXUINT + 1, "line or column");

  return (MlattrFileRange){
    .line = n[0],
    .column = n[1],
    .end_line = count == 4 ? n[2] : n[0],
    .end_column = count > 2 ? n[count - 1] : n[1],
  };
}

static gpointer
decode_file_location (MlattrDecoder *self, MlattrCursor *cursor, guint64 code)
{
  MlattrStringAttr *filename = mlattr_decoder_read (self, cursor, MLATTR_TYPE_STRING_ATTR);
  MlattrFileRange range = mlattr_read_file_range (cursor, code);

  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  return mlattr_cursor_check_value (
      cursor, mlattr_file_line_col_loc_new_range (filename, range.line, range.column,
                                                  range.end_line, range.end_column, cursor->error));
}

static gpointer
decode_fused (MlattrDecoder *self, MlattrCursor *cursor, gboolean has_metadata)
{
  g_autoptr (GPtrArray) members = mlattr_decoder_read_list (self, cursor, MLATTR_TYPE_LOCATION);
  MlattrAttribute *metadata =
      has_metadata ? mlattr_decoder_read (self, cursor, MLATTR_TYPE_ATTRIBUTE) : NULL;

  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  return mlattr_cursor_check_value (cursor,
                                    mlattr_location_fuse ((MlattrLocation **) members->pdata,
                                                          members->len, metadata, cursor->error));
}

static gpointer
decode_resource (MlattrDecoder *self, MlattrCursor *cursor)
{
  MlattrShapedType *type = mlattr_decoder_read (self, cursor, MLATTR_TYPE_SHAPED_TYPE);
  guint index;

  if (!mlattr_container_read_handle (self->container, cursor, &index))
    return NULL;

  const MlattrResource *resource = mlattr_container_get_resource (self->container, index);
  MlattrStringAttr *key = mlattr_decoder_get_string (self, resource->key);
  g_autoptr (GBytes) data =
      resource->alignment != 0
          ? mlattr_container_slice (self->container, resource->data.start, resource->data.end)
          : NULL;
  return mlattr_cursor_check_value (
      cursor, mlattr_dense_resource_elements_attr_new (type, key, data, resource->alignment,
                                                       cursor->error));
}

static gpointer
decode_dense_array (MlattrDecoder *self, MlattrCursor *cursor)
{
  MlattrType *type = mlattr_decoder_read (self, cursor, MLATTR_TYPE_TYPE);
  guint64 count = mlattr_cursor_read (cursor);
  MlattrCursor blob = mlattr_cursor_take_blob (cursor);

  if (!mlattr_cursor_is_ok (cursor))
    return NULL;

  g_autoptr (GBytes) data = mlattr_container_slice (self->container, blob.p, blob.end);
  MlattrDenseArrayAttr *array =
      mlattr_cursor_check_value (&blob, mlattr_dense_array_attr_new (type, data, cursor->error));
  if (array != NULL && (guint64) mlattr_dense_array_attr_get_n_elements (array) != count)
    mlattr_cursor_set_error (
        &blob, "a dense array does not have the %" G_GUINT64_FORMAT " elements that it claims",
        count);
  return array;
}

gpointer
mlattr_decode_dense (MlattrDecoder *self, MlattrCursor *cursor, gboolean may_defer)
{
  MlattrShapedType *type = mlattr_decoder_read (self, cursor, MLATTR_TYPE_SHAPED_TYPE);
  MlattrCursor blob = mlattr_cursor_take_blob (cursor);

  if (!mlattr_cursor_is_ok (cursor))
    return NULL;

  g_autoptr (GBytes) stored = mlattr_container_slice (self->container, blob.p, blob.end);
  if (may_defer && g_bytes_get_size (stored) > MLATTR_MAX_ELEMENT_SIZE)
    return mlattr_cursor_check_value (&blob,
                                      mlattr_stored_tensor_new (type, stored, cursor->error));
  return mlattr_cursor_check_value (&blob, mlattr_decode_stored_data (type, stored, cursor->error));
}

static gpointer
decode_dense_strings (MlattrDecoder *self, MlattrCursor *cursor)
{
  MlattrShapedType *type = mlattr_decoder_read (self, cursor, MLATTR_TYPE_SHAPED_TYPE);
  g_autoptr (GPtrArray) strings = g_ptr_array_new ();

  /* The constructor tells a splat by its count, so the flag for that is not needed. */
  mlattr_cursor_read (cursor);
  while (mlattr_cursor_has_more (cursor))
    g_ptr_array_add (strings, mlattr_decoder_read_string (self, cursor));

  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  return mlattr_cursor_check_value (
      cursor, mlattr_dense_string_elements_attr_new (type, (MlattrStringAttr **) strings->pdata,
                                                     strings->len, cursor->error));
}

static gpointer
decode_sparse (MlattrDecoder *self, MlattrCursor *cursor)
{
  MlattrShapedType *type = mlattr_decoder_read (self, cursor, MLATTR_TYPE_SHAPED_TYPE);
  MlattrDenseElementsAttr *indices =
      mlattr_decoder_read (self, cursor, MLATTR_TYPE_DENSE_ELEMENTS_ATTR);
  MlattrElementsAttr *values = mlattr_decoder_read (self, cursor, MLATTR_TYPE_ELEMENTS_ATTR);

  if (values == NULL)
    return NULL;
  return mlattr_cursor_check_value (
      cursor, mlattr_sparse_elements_attr_new (type, indices, values, cursor->error));
}

gpointer
mlattr_decode_builtin_attribute (MlattrDecoder *self, MlattrCursor *cursor, guint64 code)
{
  switch (code)
    {
    case MLATTR_CODE_ARRAY:
      return decode_array (self, cursor);
    case MLATTR_CODE_DICTIONARY:
      return decode_dictionary (self, cursor);
    case MLATTR_CODE_STRING:
    case MLATTR_CODE_TYPED_STRING:
      return decode_string (self, cursor, code == MLATTR_CODE_TYPED_STRING);
    case MLATTR_CODE_FLAT_SYMBOL_REF:
    case MLATTR_CODE_SYMBOL_REF:
      return decode_symbol_ref (self, cursor, code == MLATTR_CODE_SYMBOL_REF);
    case MLATTR_CODE_TYPE:
    case MLATTR_CODE_DISTINCT:
      return decode_wrapper (self, cursor, code == MLATTR_CODE_DISTINCT);
    case MLATTR_CODE_UNIT:
      return mlattr_unit_attr_new ();
    case MLATTR_CODE_INTEGER:
      return decode_integer (self, cursor);
    case MLATTR_CODE_FLOAT:
      return decode_float (self, cursor);
    case MLATTR_CODE_CALL_SITE_LOC:
    case MLATTR_CODE_NAME_LOC:
      return decode_location_pair (self, cursor, code == MLATTR_CODE_NAME_LOC);
    case MLATTR_CODE_FILE_LINE_COL_LOC:
    case MLATTR_CODE_FILE_RANGE_LOC:
      return decode_file_location (self, cursor, code);
    case MLATTR_CODE_FUSED_LOC:
    case MLATTR_CODE_FUSED_LOC_WITH_METADATA:
      return decode_fused (self, cursor, code == MLATTR_CODE_FUSED_LOC_WITH_METADATA);
    case MLATTR_CODE_UNKNOWN_LOC:
      return mlattr_unknown_loc_new ();
    case MLATTR_CODE_DENSE_RESOURCE:
      return decode_resource (self, cursor);
    case MLATTR_CODE_DENSE_ARRAY:
      return decode_dense_array (self, cursor);
    case MLATTR_CODE_DENSE:
      return mlattr_decode_dense (self, cursor, self->plain != NULL);
    case MLATTR_CODE_DENSE_STRINGS:
      return decode_dense_strings (self, cursor);
    case MLATTR_CODE_SPARSE:
      return decode_sparse (self, cursor);
    case MLATTR_CODE_AFFINE_MAP:
      return mlattr_decode_affine_map (cursor);
    case MLATTR_CODE_INTEGER_SET:
      return mlattr_decode_integer_set (cursor);
    case MLATTR_CODE_STRIDED_LAYOUT:
      return mlattr_decode_strided_layout (cursor);
    default:
      return NULL;
    }
}
