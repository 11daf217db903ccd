/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/dialects/mlattr-codec-private.h>

#include <mlattr/bytecode/dialects/mlattr-entry-printer-private.h>
#include <mlattr/values/mlattr-opaque.h>

/* This file decodes StableHLO and its companion CHLO, as they are outside a portable artifact. */

enum
{
  CONVOLUTION = 4,
  GATHER = 7,
  SCATTER = 11,
  REPLICA_GROUP = 18,
  AXIS_REF = 20,
  MESH = 22,
};

static const char *const type_formats[] = { "token", "future<%T>" };

static const char *const attribute_formats[] = {
  [1] = "channel_handle<handle = %i, type = %i>",
  [2] = "comparison_direction " MLATTR_COMPARISON_DIRECTIONS,
  [3] = "comparison_type " MLATTR_COMPARISON_TYPES,
  [5] = "dot<%(lhs_batching_dimensions = [%I]%)%(%,rhs_batching_dimensions = [%I]%)"
        "%(%,lhs_contracting_dimensions = [%I]%)%(%,rhs_contracting_dimensions = [%I]%)>",
  [6] = "fft_type " MLATTR_FFT_TYPES,
  [8] = "precision " MLATTR_PRECISIONS,
  [9] = "rng_algorithm " MLATTR_RNG_ALGORITHMS,
  [10] = "rng_distribution " MLATTR_RNG_DISTRIBUTIONS,
  [12] = "transpose " MLATTR_TRANSPOSES,
  [13] = "bounds<%E>",
  [14] = "output_operand_alias<output_tuple_indices = [%I], operand_index = %i, "
         "operand_tuple_indices = [%I]>",
  [15] = "dot_algorithm<lhs_precision_type = %t, rhs_precision_type = %t, accumulation_type = %t, "
         "lhs_component_count = %i, rhs_component_count = %i, num_primitive_operations = %i, "
         "allow_imprecise_accumulation = %b>",
  [16] = "result_accuracy_mode<" MLATTR_ACCURACY_MODES ">",
  [17] = "result_accuracy<%(atol = %f%)%(%,rtol = %f%)%(%,ulps = %i%)%,mode = %a>",
  [REPLICA_GROUP] = "replica_group_mesh_axes<mesh = %a, axes = [%A]>",
  [19] = "sub_axis_info(%i)%i",
  [21] = "mesh_axis<name = %s, size = %i>",
};

static const char *const chlo_formats[] = {
  "comparison_direction " MLATTR_COMPARISON_DIRECTIONS,
  "comparison_type " MLATTR_COMPARISON_TYPES,
};

/* The text has the role of each dimension in order, where the entry has the dimension of each role. */
static void
print_dimension_roles (MlattrEntryPrinter *printer, const char *letters)
{
  MlattrCursor *cursor = printer->cursor;
  gint64 dimensions[MLATTR_MAX_RANK];

  dimensions[0] = mlattr_cursor_read_signed (cursor);
  dimensions[1] = mlattr_cursor_read_signed (cursor);

  guint rank = 2 + mlattr_cursor_read_index (cursor, MLATTR_MAX_RANK - 1, "spatial rank");
  for (guint role = 2; role < rank; role++)
    dimensions[role] = mlattr_cursor_read_signed (cursor);

  for (guint dimension = 0; dimension < rank; dimension++)
    {
      guint role = 0;

      while (role < rank && dimensions[role] != dimension)
        role++;
      if (role == rank)
        mlattr_cursor_set_error (cursor, "a dimension of a convolution has no role");

      mlattr_entry_printer_add (printer, dimension > 0 ? ", " : "[");
      if (role < 2)
        mlattr_sink_write_byte (&printer->text, letters[role]);
      else
        mlattr_sink_write_unsigned (&printer->text, role - 2);
    }
  mlattr_entry_printer_add (printer, "]");
}

static void
print_convolution (MlattrEntryPrinter *printer)
{
  mlattr_entry_printer_add (printer, "conv<");
  print_dimension_roles (printer, "bf");
  mlattr_entry_printer_add (printer, "x");
  print_dimension_roles (printer, "io");
  mlattr_entry_printer_add (printer, "->");
  print_dimension_roles (printer, "bf");
  mlattr_entry_printer_add (printer, ">");
}

/* Release 1.1 put two lists into the middle of gather's and scatter's entries, under the same codes.
 * An older entry has one number left after three lists, and a newer one at least three. */
static gboolean
has_batching_dimensions (MlattrCursor ahead)
{
  for (int list = 0; list < 3; list++)
    for (guint n = mlattr_cursor_read_count (&ahead); n > 0; n--)
      mlattr_cursor_read (&ahead);
  mlattr_cursor_read (&ahead);
  return mlattr_cursor_has_more (&ahead);
}

static void
print_gather (MlattrEntryPrinter *printer)
{
  gboolean has_batching = has_batching_dimensions (*printer->cursor);

  mlattr_entry_printer_add (printer,
                            "gather<%(offset_dims = [%I]%)%(%,collapsed_slice_dims = [%I]%)");
  if (has_batching)
    mlattr_entry_printer_add (
        printer, "%(%,operand_batching_dims = [%I]%)%(%,start_indices_batching_dims = [%I]%)");
  mlattr_entry_printer_add (printer, "%(%,start_index_map = [%I]%)%(%,index_vector_dim = %i%)>");
}

static void
print_scatter (MlattrEntryPrinter *printer)
{
  gboolean has_batching = has_batching_dimensions (*printer->cursor);

  mlattr_entry_printer_add (
      printer, "scatter<%(update_window_dims = [%I]%)%(%,inserted_window_dims = [%I]%)");
  if (has_batching)
    mlattr_entry_printer_add (
        printer, "%(%,input_batching_dims = [%I]%)%(%,scatter_indices_batching_dims = [%I]%)");
  mlattr_entry_printer_add (
      printer, "%(%,scatter_dims_to_operand_dims = [%I]%)%(%,index_vector_dim = %i%)>");
}

/* Adds the last field of a record if the byte before it says that it is there, and closes the
 * record. */
static void
print_flagged (MlattrEntryPrinter *printer, const char *format)
{
  if (mlattr_cursor_read_byte (printer->cursor) != 0)
    mlattr_entry_printer_add (printer, format);
  mlattr_entry_printer_add (printer, ">");
}

static void
print_mesh (MlattrEntryPrinter *printer)
{
  MlattrArrayAttr *array =
      mlattr_decoder_read (printer->decoder, printer->cursor, MLATTR_TYPE_ARRAY_ATTR);
  gsize n_axes;

  if (array == NULL)
    return;

  MlattrAttribute **axes = mlattr_array_attr_get_elements (array, &n_axes);
  mlattr_entry_printer_add (printer, "mesh<axes=[");
  for (gsize i = 0; i < n_axes; i++)
    {
      mlattr_entry_printer_add (printer, i > 0 ? ", " : "");
      mlattr_entry_printer_add_nested (printer, axes[i], FALSE);
    }
  mlattr_entry_printer_add (printer, "]");
  print_flagged (printer, ", device_ids=%a");
}

static gpointer
decode_attribute (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code)
{
  g_auto (MlattrEntryPrinter) printer;

  mlattr_entry_printer_init (&printer, decoder, cursor, "stablehlo");
  switch (code)
    {
    case CONVOLUTION:
      print_convolution (&printer);
      break;
    case GATHER:
      print_gather (&printer);
      break;
    case SCATTER:
      print_scatter (&printer);
      break;
    case AXIS_REF:
      mlattr_entry_printer_add (&printer, "axis_ref<name = %s");
      print_flagged (&printer, ", sub_axis_info = %n");
      break;
    case MESH:
      print_mesh (&printer);
      break;
    default:
      return mlattr_entry_printer_finish_with (
          &printer, MLATTR_FIND_FORMAT (attribute_formats, code), MLATTR_TYPE_OPAQUE_ATTR);
    }
  return mlattr_entry_printer_finish (&printer, MLATTR_TYPE_OPAQUE_ATTR);
}

static gpointer
decode_type (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code)
{
  g_auto (MlattrEntryPrinter) printer;

  mlattr_entry_printer_init (&printer, decoder, cursor, "stablehlo");
  return mlattr_entry_printer_finish_with (&printer, MLATTR_FIND_FORMAT (type_formats, code),
                                           MLATTR_TYPE_OPAQUE_TYPE);
}

static gpointer
decode_chlo_attribute (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code)
{
  g_auto (MlattrEntryPrinter) printer;

  mlattr_entry_printer_init (&printer, decoder, cursor, "chlo");
  return mlattr_entry_printer_finish_with (&printer, MLATTR_FIND_FORMAT (chlo_formats, code),
                                           MLATTR_TYPE_OPAQUE_ATTR);
}

/* A mesh may have a tensor of device ids, and a replica group starts with a mesh. */
static guint
list_references (const MlattrContainer *container,
                 MlattrCursor *cursor,
                 guint64 code,
                 MlattrRecordReference *references)
{
  if (code != MESH && code != REPLICA_GROUP)
    return 0;

  references[0] = mlattr_read_record_reference (container, cursor, FALSE);
  if (code != MESH || mlattr_cursor_read_byte (cursor) == 0)
    return 1;

  references[1] = mlattr_read_record_reference (container, cursor, FALSE);
  return 2;
}

const MlattrCodec mlattr_stablehlo_codec = {
  .dialect = "stablehlo",
  .decode_type = decode_type,
  .decode_attribute = decode_attribute,
  .list_references = list_references,
};

const MlattrCodec mlattr_chlo_codec = {
  .dialect = "chlo",
  .decode_attribute = decode_chlo_attribute,
};
