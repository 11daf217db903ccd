/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/dialects/mlattr-vhlo-private.h>

#include <mlattr/bytecode/dialects/mlattr-codec-private.h>
#include <mlattr/bytecode/dialects/mlattr-entry-printer-private.h>
#include <mlattr/numeric/mlattr-decimal-private.h>
#include <mlattr/values/attributes/mlattr-number-attrs.h>
#include <mlattr/values/mlattr-opaque.h>

/* This file decodes VHLO's entries to opaque values that have VHLO's own syntax. */

enum
{
  BOOL_TYPE = 0,
  FUNCTION_TYPE = 8,
  TENSOR_TYPE_WITH_ENCODING = 21,
  QUANTIZED_TYPE = 24,
  PER_AXIS_TYPE = 30,
  TF32_TYPE = 34,
};

enum
{
  DICTIONARY = 6,
  FLOAT = 8,
  INTEGER = 9,
};

static const char *const type_formats[] = {
  [BOOL_TYPE] = "bool_v1",         [1] = "complex_v1<%t>", [9] = "index_v1",
  [20] = "tensor_v1<%x%t>",        [22] = "token_v1",      [23] = "tuple_v1<%T>",
  [25] = "unranked_tensor_v1<%t>", [26] = "witness_v1",    [33] = "none_v1",
  [TF32_TYPE] = "tf31_v1", /* sic */
  [41] = "buffer_v1<%x%t>",        [42] = "future_v1<%T>",
};

static const char *const attribute_formats[] = {
  [1] = "array_v1<[%A]>",
  [MLATTR_VHLO_BOOL] = "bool_v1<%{false true}>",
  [3] = "comparison_direction_v1 " MLATTR_COMPARISON_DIRECTIONS,
  [4] = "comparison_type_v1 " MLATTR_COMPARISON_TYPES,
  [5] = "api_version_v1 API_VERSION_"
        "%{UNSPECIFIED ORIGINAL STATUS_RETURNING STATUS_RETURNING_UNIFIED TYPED_FFI}",
  [7] = "fft_type_v1 " MLATTR_FFT_TYPES,
  [10] = "output_operand_alias_v1<outputTupleIndices = [%I], operandIndex = %i, "
         "operandTupleIndices = [%I]>",
  [11] = "precision_v1 " MLATTR_PRECISIONS,
  [12] = "rng_algorithm_v1 " MLATTR_RNG_ALGORITHMS,
  [13] = "rng_distribution_v1 " MLATTR_RNG_DISTRIBUTIONS,
  [14] = "string_v1<%s>",
  [16] = "transpose_v1 " MLATTR_TRANSPOSES,
  [17] = "type_v1<%t>",
  [18] = "type_extensions_v1<bounds = [%E]>",
  [19] = "result_accuracy_mode_v1 " MLATTR_ACCURACY_MODES,
  [20] = "result_accuracy_v1<atol = %f, rtol = %f, ulps = %i, mode = %a>",
  [21] = "sub_axis_info_v1<pre_size = %i, size = %i>",
  [22] = "axis_ref_v1<name = %a%(%_, sub_axis_info = %a%)>",
  [23] = "replica_group_mesh_axes_v1<mesh = %a, axes = %a>",
  [24] = "mesh_axis_v1<name = %a, size = %i>",
  [25] = "mesh_v1<axes = %a%(, device_ids = %o%)>",
};

static void
begin (MlattrEntryPrinter *printer, MlattrDecoder *decoder, MlattrCursor *cursor)
{
  mlattr_entry_printer_init (printer, decoder, cursor, "vhlo");

  /* A tensor may be nested anywhere in the entry, and is too large to hold as text. */
  if (decoder->plain != NULL)
    mlattr_entry_printer_keep_parts (printer);
}

static void
print_function (MlattrEntryPrinter *printer)
{
  mlattr_entry_printer_add (printer, "func_v1<(");
  mlattr_entry_printer_add (printer, mlattr_skip_if_zero (printer->cursor) ? "()) -> " : "%T) -> ");
  mlattr_entry_printer_add (printer, mlattr_skip_if_zero (printer->cursor) ? "()>" : "%T>");
}

static void
print_tensor_with_encoding (MlattrEntryPrinter *printer)
{
  gpointer encoding =
      mlattr_decoder_read (printer->decoder, printer->cursor, MLATTR_TYPE_ATTRIBUTE);

  mlattr_entry_printer_add (printer, "tensor_v1<%x%t, ");
  mlattr_entry_printer_add_value (printer, encoding);
  mlattr_entry_printer_add (printer, ">");
}

static void
print_quantized (MlattrEntryPrinter *printer, gboolean is_per_axis)
{
  guint64 flags = mlattr_cursor_read (printer->cursor);

  if (is_per_axis)
    {
      mlattr_entry_printer_add (printer, "quant_per_axis_v1<%t:%t, %u, ");

      gint64 min = mlattr_cursor_read_signed (printer->cursor);
      gint64 max = mlattr_cursor_read_signed (printer->cursor);
      mlattr_entry_printer_add (printer, "[%F], [%I], ");
      mlattr_sink_write_signed (&printer->text, min);
      mlattr_entry_printer_add (printer, ":");
      mlattr_sink_write_signed (&printer->text, max);
    }
  else
    mlattr_entry_printer_add (printer, "quant_v1<%t:%t, %f:%i, %i:%i");

  mlattr_entry_printer_add (printer, ", ");
  mlattr_sink_write_unsigned (&printer->text, flags);
  mlattr_entry_printer_add (printer, ">");
}

gpointer
mlattr_decode_vhlo_type_as_text (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code)
{
  const char *format = MLATTR_FIND_FORMAT (type_formats, code);
  g_autoptr (MlattrType) number = mlattr_make_vhlo_number_type (code);
  g_auto (MlattrEntryPrinter) printer;

  begin (&printer, decoder, cursor);
  if (code == FUNCTION_TYPE)
    print_function (&printer);
  else if (code == TENSOR_TYPE_WITH_ENCODING)
    print_tensor_with_encoding (&printer);
  else if (code == QUANTIZED_TYPE || code == PER_AXIS_TYPE)
    print_quantized (&printer, code == PER_AXIS_TYPE);
  else if (format == NULL && number != NULL)
    {
      g_autofree char *name = mlattr_describe (number);

      mlattr_entry_printer_add (&printer, name);
      mlattr_entry_printer_add (&printer, "_v1");
    }
  else
    return mlattr_entry_printer_finish_with (&printer, format, MLATTR_TYPE_OPAQUE_TYPE);
  return mlattr_entry_printer_finish (&printer, MLATTR_TYPE_OPAQUE_TYPE);
}

static void
print_dictionary (MlattrEntryPrinter *printer)
{
  guint count = mlattr_cursor_read_count (printer->cursor);

  mlattr_entry_printer_add (printer, "dict_v1<{");
  for (guint i = 0; i < count; i++)
    mlattr_entry_printer_add (printer, i > 0 ? ", %a = %a" : "%a = %a");
  mlattr_entry_printer_add (printer, "}>");
}

/* StableHLO parses the number as a double whatever its type, so hex must be a double's. */
static void
print_float (MlattrEntryPrinter *printer)
{
  MlattrCursor type = *printer->cursor;
  g_autoptr (MlattrFloatAttr) number =
      mlattr_decode_builtin_attribute (printer->decoder->plain, printer->cursor, MLATTR_CODE_FLOAT);
  char text[MLATTR_FLOAT_TEXT_SIZE];
  gsize size;

  if (number == NULL)
    return;

  gpointer float_type = mlattr_attribute_get_value_type (MLATTR_ATTRIBUTE (number));
  gsize length = mlattr_float_print (mlattr_float_type_get_format (float_type),
                                     mlattr_float_attr_get_bits (number, &size), text);

  mlattr_entry_printer_add (printer, "float_v1<");
  if (text[1] == 'x')
    mlattr_entry_printer_add_double (printer,
                                     mlattr_float_attr_get_value (number, printer->cursor->error));
  else
    mlattr_sink_write (&printer->text, text, length);
  mlattr_entry_printer_add (printer, " : ");
  mlattr_entry_printer_add_value (printer,
                                  mlattr_decoder_read (printer->decoder, &type, MLATTR_TYPE_TYPE));
  mlattr_entry_printer_add (printer, ">");
}

/* An integer or a tensor is written as its builtin attribute. This releases @attribute. */
static void
print_builtin (MlattrEntryPrinter *printer, const char *opening, gpointer attribute)
{
  mlattr_entry_printer_add (printer, opening);
  mlattr_entry_printer_add_value (printer, attribute);
  mlattr_entry_printer_add (printer, ">");
  mlattr_unref_if_set (attribute);
}

gpointer
mlattr_decode_vhlo_attribute_as_text (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code)
{
  g_auto (MlattrEntryPrinter) printer;

  begin (&printer, decoder, cursor);
  switch (code)
    {
    case DICTIONARY:
      print_dictionary (&printer);
      break;
    case FLOAT:
      print_float (&printer);
      break;
    case INTEGER:
      print_builtin (&printer, "integer_v1<",
                     mlattr_decode_builtin_attribute (decoder->plain, cursor, MLATTR_CODE_INTEGER));
      break;
    case MLATTR_VHLO_DENSE:
      print_builtin (&printer, "tensor_v1<", mlattr_decode_dense (decoder->plain, cursor, TRUE));
      break;
    default:
      return mlattr_entry_printer_finish_with (
          &printer, MLATTR_FIND_FORMAT (attribute_formats, code), MLATTR_TYPE_OPAQUE_ATTR);
    }
  return mlattr_entry_printer_finish (&printer, MLATTR_TYPE_OPAQUE_ATTR);
}

guint
mlattr_list_vhlo_references (const MlattrContainer *container,
                             MlattrCursor *cursor,
                             guint64 code,
                             MlattrRecordReference *references)
{
  const char *format = MLATTR_FIND_FORMAT (attribute_formats, code);
  guint count = 0;

  if (format == NULL || strstr (format, "%a") == NULL)
    return 0;

  /* Each field of such a record is one varint, and only its last ones can be absent. */
  for (const char *p = strchr (format, '%'); p != NULL; p = strchr (p + 1, '%'))
    {
      if (p[1] == '(' && mlattr_skip_if_zero (cursor))
        break;

      if (p[1] == 'a' || p[1] == 'o')
        references[count++] = mlattr_read_record_reference (container, cursor, p[1] == 'o');
      else if (p[1] != '(' && p[1] != ')')
        mlattr_cursor_read (cursor);
    }
  return count;
}
