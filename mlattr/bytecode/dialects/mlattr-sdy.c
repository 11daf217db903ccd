/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/dialects/mlattr-codec-private.h>

#include <mlattr/bytecode/dialects/mlattr-entry-printer-private.h>
#include <mlattr/values/mlattr-opaque.h>

/* This file decodes Shardy, the dialect in which JAX says how tensors are spread over devices. */

enum
{
  AXIS_REF = 4,
  DIMENSION_SHARDING = 5,
  SHARDING = 6,
  DIMENSION_MAPPING = 8,
  SHARDING_RULE = 10,
  UNREDUCED_SHARDING = 15,
  SHARDING_WITH_REDUCTION = 17,
};

static const char *const formats[] = {
  [0] = "manual_axes{%A}",
  [1] = "mesh_axis%s=%i",
  [2] = "mesh<[%N]%(, device_ids=[%I]%)>",
  [3] = "sub_axis_info(%i)%i",
  [7] = "sharding_per_value<[%N]>",
  [9] = "tensor_mapping[%N]",
  [11] = "axis_ref_list{%N}",
  [12] = "list_of_axis_ref_lists[%N]",
  [13] = "all_to_all_param{%N}: %i->%i",
  [14] = "all_to_all_param_list[%N]",
  [16] = "sharding_per_value<[%N]>",
};

static void
print_axis_ref (MlattrEntryPrinter *printer)
{
  gboolean has_sub_axis;

  mlattr_entry_printer_add (printer, "axis_ref%s");

  guint64 index = mlattr_cursor_read_flagged (printer->cursor, &has_sub_axis);
  if (!has_sub_axis)
    return;

  mlattr_entry_printer_add (printer, ":");
  mlattr_entry_printer_add_nested (
      printer, mlattr_decoder_get (printer->decoder, printer->cursor, index, MLATTR_TYPE_ATTRIBUTE),
      FALSE);
}

static void
print_dimension_sharding (MlattrEntryPrinter *printer)
{
  gboolean has_axes = !mlattr_skip_if_zero (printer->cursor), has_priority;

  mlattr_entry_printer_add (printer, has_axes ? "dimension_sharding{%N" : "dimension_sharding{");
  if (mlattr_cursor_read_byte (printer->cursor) == 0) /* it is open */
    mlattr_entry_printer_add (printer, has_axes ? ", ?" : "?");
  mlattr_entry_printer_add (printer, "}");

  guint64 priority = mlattr_cursor_read_flagged (printer->cursor, &has_priority);
  if (has_priority)
    {
      mlattr_entry_printer_add (printer, "p");
      mlattr_sink_write_unsigned (&printer->text, priority);
    }
}

/* The reduction comes after the axes in the entry, and before them in the text. */
static void
print_unreduced_axes (MlattrEntryPrinter *printer)
{
  static const char *const reductions[] = { "", "max", "min" }; /* a sum goes unsaid */
  MlattrCursor ahead = *printer->cursor;
  guint n_axes = mlattr_cursor_read_count (&ahead);

  for (guint i = 0; i < n_axes; i++)
    mlattr_cursor_read (&ahead);

  guint64 reduction = mlattr_cursor_read_signed (&ahead);
  if (reduction >= G_N_ELEMENTS (reductions))
    mlattr_cursor_set_error (printer->cursor, "a reduction is unknown");
  else if (!mlattr_skip_if_zero (printer->cursor))
    {
      mlattr_entry_printer_add (printer, ", unreduced=");
      mlattr_entry_printer_add (printer, reductions[reduction]);
      mlattr_entry_printer_add (printer, "{%N}");
    }
  mlattr_entry_printer_add (printer, "%_");
}

static void
print_sharding (MlattrEntryPrinter *printer, guint64 code)
{
  gpointer mesh = mlattr_decoder_read (printer->decoder, printer->cursor, MLATTR_TYPE_ATTRIBUTE);

  mlattr_entry_printer_add (printer, "sharding<");
  if (MLATTR_IS_SYMBOL_REF_ATTR (mesh))
    mlattr_entry_printer_add_value (printer, mesh);
  else
    mlattr_entry_printer_add_nested (printer, mesh, TRUE);

  mlattr_entry_printer_add (printer, ", [%N]%(, replicated={%N}%)");
  if (code == UNREDUCED_SHARDING)
    mlattr_entry_printer_add (printer, "%(, unreduced={%N}%)");
  else if (code == SHARDING_WITH_REDUCTION)
    print_unreduced_axes (printer);
  mlattr_entry_printer_add (printer, ">");
}

/* Factors are called i to z, and then z_1, z_2 and so on. */
static void
print_factor (MlattrEntryPrinter *printer, gint64 factor)
{
  const gint64 last_letter = 'z' - 'i';

  if (factor < 0)
    mlattr_cursor_set_error (printer->cursor, "a factor is negative");
  else if (factor <= last_letter)
    mlattr_sink_write_byte (&printer->text, 'i' + factor);
  else
    {
      mlattr_entry_printer_add (printer, "z_");
      mlattr_sink_write_signed (&printer->text, factor - last_letter);
    }
}

static void
print_factors (MlattrEntryPrinter *printer, const char *separator)
{
  guint count = mlattr_cursor_read_count (printer->cursor);

  for (guint i = 0; i < count; i++)
    {
      mlattr_entry_printer_add (printer, i > 0 ? separator : "");
      print_factor (printer, mlattr_cursor_read_signed (printer->cursor));
    }
}

static void
print_sharding_rule (MlattrEntryPrinter *printer)
{
  static const char *const groups[] = { " reduction={", " need_replication={", " permutation={",
                                        " blocked_propagation={" };
  MlattrCursor *cursor = printer->cursor;

  /* The sizes come first in the entry, and after the mappings in the text. */
  guint n_factors = mlattr_cursor_read_count (cursor);
  MlattrCursor sizes = *cursor;
  for (guint i = 0; i < n_factors; i++)
    mlattr_cursor_read (cursor);

  mlattr_entry_printer_add (printer, "op_sharding_rule<(%N)->(%N)");
  for (guint i = 0; i < n_factors; i++)
    {
      mlattr_entry_printer_add (printer, i > 0 ? ", " : " {");
      print_factor (printer, i);
      mlattr_entry_printer_add (printer, "=");
      mlattr_sink_write_signed (&printer->text, mlattr_cursor_read_signed (&sizes));
    }
  mlattr_entry_printer_add (printer, n_factors > 0 ? "}" : "");

  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    {
      if (mlattr_skip_if_zero (cursor))
        continue;

      mlattr_entry_printer_add (printer, groups[i]);
      print_factors (printer, ", ");
      mlattr_entry_printer_add (printer, "}");
    }
  mlattr_entry_printer_add (printer, mlattr_cursor_read_byte (cursor) != 0 ? ", custom>" : ">");
}

static gpointer
decode_attribute (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code)
{
  g_auto (MlattrEntryPrinter) printer;

  mlattr_entry_printer_init (&printer, decoder, cursor, "sdy");
  switch (code)
    {
    case AXIS_REF:
      print_axis_ref (&printer);
      break;
    case DIMENSION_SHARDING:
      print_dimension_sharding (&printer);
      break;
    case SHARDING:
    case UNREDUCED_SHARDING:
    case SHARDING_WITH_REDUCTION:
      print_sharding (&printer, code);
      break;
    case DIMENSION_MAPPING:
      mlattr_entry_printer_add (&printer, "dim_mapping ");
      print_factors (&printer, "");
      break;
    case SHARDING_RULE:
      print_sharding_rule (&printer);
      break;
    default:
      return mlattr_entry_printer_finish_with (&printer, MLATTR_FIND_FORMAT (formats, code),
                                               MLATTR_TYPE_OPAQUE_ATTR);
    }
  return mlattr_entry_printer_finish (&printer, MLATTR_TYPE_OPAQUE_ATTR);
}

const MlattrCodec mlattr_sdy_codec = {
  .dialect = "sdy",
  .decode_attribute = decode_attribute,
};
