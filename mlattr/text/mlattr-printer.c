/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-printer-private.h>

#include <mlattr/numeric/mlattr-decimal-private.h>
#include <mlattr/text/mlattr-lexer-private.h>
#include <mlattr/text/mlattr-quantized-text-private.h>
#include <mlattr/values/attributes/mlattr-layout-attrs.h>
#include <mlattr/values/attributes/mlattr-number-attrs.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/mlattr-opaque-private.h>
#include <mlattr/values/types/mlattr-list-types.h>
#include <mlattr/values/types/mlattr-tensor-types.h>
#include <mlattr/values/types/mlattr-types-private.h>

void
mlattr_printer_clear (MlattrPrinter *self)
{
  g_clear_pointer (&self->distinct, g_hash_table_unref);
}

void
mlattr_print_list (MlattrPrinter *self, gconstpointer values, gsize n_values)
{
  for (gsize i = 0; i < n_values && !mlattr_printer_is_done (self); i++)
    {
      if (i > 0)
        mlattr_print_text (self, ", ");
      mlattr_print (self, ((const gpointer *) values)[i]);
    }
}

/* Prints @prefix and the value, unless that is NULL. */
static void
print_optional (MlattrPrinter *self, const char *prefix, gpointer value)
{
  if (value == NULL)
    return;

  mlattr_print_text (self, prefix);
  mlattr_print (self, value);
}

void
mlattr_print_quoted (MlattrPrinter *self, const guint8 *data, gsize size)
{
  static const char digits[] = "0123456789ABCDEF";
  const gsize piece_size = 4096;

  mlattr_print_text (self, "\"");
  for (gsize i = 0; i < size && !mlattr_printer_is_done (self);)
    {
      gsize piece_end = MIN (size, i + piece_size);
      guint8 *start = mlattr_sink_reserve (self->sink, 3 * (piece_end - i)), *out = start;

      for (; i < piece_end; i++)
        {
          guint8 byte = data[i];

          if (byte == '\\')
            *out++ = '\\';
          if (g_ascii_isprint (byte) && byte != '"')
            *out++ = byte;
          else
            {
              *out++ = '\\';
              *out++ = digits[byte >> 4];
              *out++ = digits[byte & 15];
            }
        }
      mlattr_sink_commit (self->sink, out - start);
    }
  mlattr_print_text (self, "\"");
}

void
mlattr_print_string (MlattrPrinter *self, MlattrStringAttr *string)
{
  gsize size;
  const guint8 *data = mlattr_string_attr_get_data (string, &size);

  mlattr_print_quoted (self, data, size);
}

void
mlattr_print_key (MlattrPrinter *self, MlattrStringAttr *key)
{
  gsize size;
  const char *text = (const char *) mlattr_string_attr_get_data (key, &size);
  gboolean is_word = mlattr_is_word_start (text[0]);

  for (gsize i = 0; i < size; i++)
    is_word &= mlattr_is_word_char (text[i]);

  if (is_word)
    mlattr_sink_write (self->sink, text, size);
  else
    mlattr_print_string (self, key);
}

void
mlattr_print_extent (MlattrPrinter *self, gint64 extent)
{
  if (extent == MLATTR_DYNAMIC)
    mlattr_print_text (self, "?");
  else
    mlattr_sink_write_signed (self->sink, extent);
}

/* In an array and as a memory space, MLIR prints an i64 or an f64 without its type. */
static void
print_number (MlattrPrinter *self, gpointer number, gboolean may_elide_type)
{
  MlattrType *type = mlattr_attribute_get_value_type (number);
  gboolean is_default;

  if (MLATTR_IS_BOOL_ATTR (number))
    {
      mlattr_print_text (self, mlattr_bool_attr_is_true (number) ? "true" : "false");
      return;
    }

  if (MLATTR_IS_INTEGER_ATTR (number))
    {
      g_autofree char *digits = mlattr_integer_attr_to_decimal (number);

      mlattr_print_text (self, digits);
      is_default = mlattr_type_is_signless_integer (type, 64);
    }
  else
    {
      MlattrFloatFormat format = mlattr_float_type_get_format (MLATTR_FLOAT_TYPE (type));
      char text[MLATTR_FLOAT_TEXT_SIZE];
      gsize size;

      mlattr_sink_write (
          self->sink, text,
          mlattr_float_print (format, mlattr_float_attr_get_bits (number, &size), text));
      is_default = format == MLATTR_FLOAT_FORMAT_F64 && text[1] != 'x';
    }

  if (!may_elide_type || !is_default)
    print_optional (self, " : ", type);
}

static void
print_without_default_type (MlattrPrinter *self, gpointer attribute)
{
  if (MLATTR_IS_INTEGER_ATTR (attribute) || MLATTR_IS_FLOAT_ATTR (attribute))
    print_number (self, attribute, TRUE);
  else
    mlattr_print (self, attribute);
}

static void
print_shaped (MlattrPrinter *self,
              const char *keyword,
              gpointer type,
              MlattrAttribute *detail,
              MlattrAttribute *memory_space)
{
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);

  mlattr_print_text (self, keyword);
  mlattr_print_text (self, mlattr_shaped_type_has_rank (type) ? "<" : "<*x");
  for (gsize i = 0; i < rank; i++)
    {
      gboolean is_scalable =
          MLATTR_IS_VECTOR_TYPE (type) && mlattr_vector_type_is_dimension_scalable (type, i);

      mlattr_print_text (self, is_scalable ? "[" : "");
      mlattr_print_extent (self, shape[i]);
      mlattr_print_text (self, is_scalable ? "]x" : "x");
    }

  mlattr_print (self, mlattr_shaped_type_get_element_type (type));
  print_optional (self, ", ", detail);
  if (memory_space != NULL)
    {
      mlattr_print_text (self, ", ");
      print_without_default_type (self, memory_space);
    }
  mlattr_print_text (self, ">");
}

static void
print_enclosed (MlattrPrinter *self,
                const char *opening,
                gconstpointer values,
                gsize n_values,
                const char *closing)
{
  mlattr_print_text (self, opening);
  mlattr_print_list (self, values, n_values);
  mlattr_print_text (self, closing);
}

void
mlattr_print_result_types (MlattrPrinter *self, MlattrType **types, gsize n_types)
{
  gboolean is_bare = n_types == 1 && !MLATTR_IS_FUNCTION_TYPE (types[0]);

  print_enclosed (self, is_bare ? "" : "(", types, n_types, is_bare ? "" : ")");
}

static void
print_function (MlattrPrinter *self, MlattrFunctionType *type)
{
  gsize n_inputs, n_results;
  MlattrType **inputs = mlattr_function_type_get_inputs (type, &n_inputs),
             **results = mlattr_function_type_get_results (type, &n_results);

  print_enclosed (self, "(", inputs, n_inputs, ") -> ");
  mlattr_print_result_types (self, results, n_results);
}

/* Returns how much of an opaque body the printer needs to look at. With a `limit`, the end of a
 * long body is never shown. */
static gsize
get_visible_length (MlattrPrinter *self)
{
  return self->limit != 0 ? 16 * self->limit : G_MAXSIZE;
}

/* Tells whether the body can follow a dot, as in `!dialect.name<…>`. That takes a name and at most
 * one `<…>`. */
static gboolean
is_pretty (MlattrPrinter *self, const char *body, gsize size)
{
  gsize length = 0;

  while (length < MIN (size, get_visible_length (self)) && mlattr_is_word_char (body[length])
         && body[length] != '$')
    length++;
  if (length == 0 || !g_ascii_isalpha (body[0]))
    return FALSE;
  if (length == size || size > get_visible_length (self))
    return TRUE;
  return body[length] == '<'
         && mlattr_measure_opaque_body (body + length, body + size) == size - length;
}

/* Prints the text of an opaque value. A template also has parts, which go into the text at the
 * offsets in `numbers`. */
static void
print_opaque_body (MlattrPrinter *self, const MlattrFields *fields)
{
  gsize size, done = 0;
  const char *text = g_bytes_get_data (fields->bytes, &size);

  for (gsize i = 0; i < fields->n_numbers; i++)
    {
      mlattr_sink_write (self->sink, text + done, fields->numbers[i] - done);
      mlattr_print (self, fields->parts[MLATTR_FIRST_TEMPLATE_PART + i]);
      done = fields->numbers[i];
    }
  if (done < size)
    mlattr_sink_write (self->sink, text + done, MIN (size - done, get_visible_length (self)));
}

static void
print_opaque (MlattrPrinter *self,
              const char *sigil,
              const char *dialect,
              const MlattrFields *fields,
              gboolean is_encoded)
{
  gsize size;
  const char *text = g_bytes_get_data (fields->bytes, &size);
  gboolean is_hex = is_encoded && fields->n_numbers == 0;
  gboolean after_dot = !is_hex && is_pretty (self, text, size);

  mlattr_print_text (self, sigil);
  mlattr_print_text (self, dialect);
  mlattr_print_text (self, after_dot ? "." : "<");
  if (is_hex)
    {
      mlattr_print_text (self, MLATTR_ENCODED_MARK);
      mlattr_print_hex (self, fields->bytes);
      mlattr_print_text (self, "\"");
    }
  else
    print_opaque_body (self, fields);
  mlattr_print_text (self, after_dot ? "" : ">");
}

static void
print_array (MlattrPrinter *self, MlattrArrayAttr *array)
{
  gsize n_elements;
  MlattrAttribute **elements = mlattr_array_attr_get_elements (array, &n_elements);

  mlattr_print_text (self, "[");
  for (gsize i = 0; i < n_elements && !mlattr_printer_is_done (self); i++)
    {
      mlattr_print_text (self, i > 0 ? ", " : "");
      print_without_default_type (self, elements[i]);
    }
  mlattr_print_text (self, "]");
}

void
mlattr_print_entry (MlattrPrinter *self, MlattrStringAttr *name, MlattrAttribute *value)
{
  mlattr_print_key (self, name);
  print_optional (self, " = ", MLATTR_IS_UNIT_ATTR (value) ? NULL : value);
}

static void
print_dictionary (MlattrPrinter *self, MlattrDictionaryAttr *dictionary)
{
  gsize n_entries;
  MlattrStringAttr **names = mlattr_dictionary_attr_get_names (dictionary, &n_entries);
  MlattrAttribute **values = mlattr_dictionary_attr_get_values (dictionary, &n_entries);

  mlattr_print_text (self, "{");
  for (gsize i = 0; i < n_entries && !mlattr_printer_is_done (self); i++)
    {
      mlattr_print_text (self, i > 0 ? ", " : "");
      mlattr_print_entry (self, names[i], values[i]);
    }
  mlattr_print_text (self, "}");
}

static void
print_symbol_ref (MlattrPrinter *self, MlattrSymbolRefAttr *reference)
{
  gsize n_names;
  MlattrStringAttr **path = mlattr_symbol_ref_attr_get_path (reference, &n_names);

  for (gsize i = 0; i < n_names; i++)
    {
      mlattr_print_text (self, i > 0 ? "::@" : "@");
      mlattr_print_key (self, path[i]);
    }
}

static void
print_strided (MlattrPrinter *self, MlattrStridedLayoutAttr *layout)
{
  gsize rank;
  const gint64 *strides = mlattr_strided_layout_attr_get_strides (layout, &rank);
  gint64 offset = mlattr_strided_layout_attr_get_offset (layout);

  mlattr_print_text (self, "strided<[");
  for (gsize i = 0; i < rank; i++)
    {
      mlattr_print_text (self, i > 0 ? ", " : "");
      mlattr_print_extent (self, strides[i]);
    }
  mlattr_print_text (self, "]");
  if (offset != 0)
    {
      mlattr_print_text (self, ", offset: ");
      mlattr_print_extent (self, offset);
    }
  mlattr_print_text (self, ">");
}

static void
print_distinct (MlattrPrinter *self, MlattrDistinctAttr *distinct)
{

  MlattrAttribute *referenced = mlattr_distinct_attr_get_referenced (distinct);
  gpointer number;

  if (self->distinct == NULL)
    self->distinct = g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, NULL);
  if (!g_hash_table_lookup_extended (self->distinct, distinct, NULL, &number))
    {
      number = GUINT_TO_POINTER (g_hash_table_size (self->distinct));
      g_hash_table_insert (self->distinct, g_object_ref (distinct), number);
    }

  mlattr_print_text (self, "distinct[");
  mlattr_sink_write_unsigned (self->sink, GPOINTER_TO_UINT (number));
  print_enclosed (self, "]<", &referenced, !MLATTR_IS_UNIT_ATTR (referenced), ">");
}

void
mlattr_print_definition (MlattrPrinter *self, gpointer value)
{
  static const char *const integer_prefixes[] = { "i", "si", "ui" };
  const MlattrFields *fields = mlattr_fields (value);

  switch (mlattr_kind (value))
    {
    case MLATTR_KIND_NONE_TYPE:
      mlattr_print_text (self, "none");
      return;
    case MLATTR_KIND_TOKEN_TYPE:
      mlattr_print_text (self, "token");
      return;
    case MLATTR_KIND_MXI8_TYPE:
      mlattr_print_text (self, "mxi8");
      return;
    case MLATTR_KIND_INDEX_TYPE:
      mlattr_print_text (self, "index");
      return;
    case MLATTR_KIND_INTEGER_TYPE:
      mlattr_print_text (self, integer_prefixes[mlattr_integer_type_get_signedness (value)]);
      mlattr_sink_write_unsigned (self->sink, mlattr_integer_type_get_width (value));
      return;
    case MLATTR_KIND_FLOAT_TYPE:
      mlattr_print_text (self, mlattr_float_format_get_name (mlattr_float_type_get_format (value)));
      return;
    case MLATTR_KIND_COMPLEX_TYPE:
      print_enclosed (self, "complex<", fields->parts, 1, ">");
      return;
    case MLATTR_KIND_TUPLE_TYPE:
      print_enclosed (self, "tuple<", fields->parts, fields->n_parts, ">");
      return;
    case MLATTR_KIND_FUNCTION_TYPE:
      print_function (self, value);
      return;
    case MLATTR_KIND_VECTOR_TYPE:
      print_shaped (self, "vector", value, NULL, NULL);
      return;
    case MLATTR_KIND_RANKED_TENSOR_TYPE:
      print_shaped (self, "tensor", value, mlattr_ranked_tensor_type_get_encoding (value), NULL);
      return;
    case MLATTR_KIND_UNRANKED_TENSOR_TYPE:
      print_shaped (self, "tensor", value, NULL, NULL);
      return;
    case MLATTR_KIND_MEMREF_TYPE:
      print_shaped (self, "memref", value, mlattr_memref_type_get_layout (value),
                    mlattr_memref_type_get_memory_space (value));
      return;
    case MLATTR_KIND_UNRANKED_MEMREF_TYPE:
      print_shaped (self, "memref", value, NULL,
                    mlattr_unranked_memref_type_get_memory_space (value));
      return;
    case MLATTR_KIND_QUANTIZED_TYPE:
      mlattr_print_quantized_type (self, value);
      return;
    case MLATTR_KIND_OPAQUE_TYPE:
      print_opaque (self, "!", mlattr_opaque_type_get_dialect (value), fields,
                    mlattr_opaque_type_is_encoded (value));
      return;

    case MLATTR_KIND_UNIT_ATTR:
      mlattr_print_text (self, "unit");
      return;
    case MLATTR_KIND_INTEGER_ATTR:
    case MLATTR_KIND_FLOAT_ATTR:
      print_number (self, value, FALSE);
      return;
    case MLATTR_KIND_ARRAY_ATTR:
      print_array (self, value);
      return;
    case MLATTR_KIND_DICTIONARY_ATTR:
      print_dictionary (self, value);
      return;
    case MLATTR_KIND_TYPE_ATTR:
      mlattr_print (self, mlattr_type_attr_get_value (value));
      return;
    case MLATTR_KIND_SYMBOL_REF_ATTR:
      print_symbol_ref (self, value);
      return;
    case MLATTR_KIND_DENSE_ARRAY_ATTR:
      mlattr_print_dense_array (self, value);
      return;
    case MLATTR_KIND_STRIDED_LAYOUT_ATTR:
      print_strided (self, value);
      return;
    case MLATTR_KIND_AFFINE_MAP_ATTR:
      mlattr_print_affine_map (self, value);
      return;
    case MLATTR_KIND_INTEGER_SET_ATTR:
      mlattr_print_integer_set (self, value);
      return;
    case MLATTR_KIND_AFFINE_EXPR:
      mlattr_print_affine_expr (self, value);
      return;
    case MLATTR_KIND_DISTINCT_ATTR:
      print_distinct (self, value);
      return;
    case MLATTR_KIND_UNKNOWN_LOC:
    case MLATTR_KIND_FILE_LINE_COL_LOC:
    case MLATTR_KIND_NAME_LOC:
    case MLATTR_KIND_CALL_SITE_LOC:
    case MLATTR_KIND_FUSED_LOC:
      mlattr_print_text (self, "loc(");
      mlattr_print_bare_location (self, value);
      mlattr_print_text (self, ")");
      return;

    /* The rest may have a type after them. */
    case MLATTR_KIND_STRING_ATTR:
      mlattr_print_string (self, value);
      break;
    case MLATTR_KIND_OPAQUE_ATTR:
      print_opaque (self, "#", mlattr_opaque_attr_get_dialect (value), fields,
                    mlattr_opaque_attr_is_encoded (value));
      break;
    case MLATTR_KIND_DENSE_ELEMENTS_ATTR:
    case MLATTR_KIND_DENSE_STRING_ELEMENTS_ATTR:
    case MLATTR_KIND_DENSE_RESOURCE_ELEMENTS_ATTR:
    case MLATTR_KIND_SPARSE_ELEMENTS_ATTR:
      mlattr_print_literal (self, value);
      break;
    }
  print_optional (self, " : ", mlattr_attribute_get_value_type (value));
}

void
mlattr_print (MlattrPrinter *self, gpointer value)
{
  if (!mlattr_printer_is_done (self)
      && (self->substitute == NULL || !self->substitute (self, value)))
    mlattr_print_definition (self, value);
}
