/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-printer-private.h>

static void
print_inner (MlattrPrinter *self, const char *prefix, gpointer location)
{
  mlattr_print_text (self, prefix);
  if (!mlattr_printer_is_done (self)
      && (self->substitute == NULL || !self->substitute (self, location)))
    mlattr_print_bare_location (self, location);
}

static void
print_position (MlattrPrinter *self, const char *prefix, guint number)
{
  mlattr_print_text (self, prefix);
  mlattr_sink_write_unsigned (self->sink, number);
}

void
mlattr_print_file_range (MlattrPrinter *self, const MlattrFileRange *range)
{
  print_position (self, ":", range->line);
  print_position (self, ":", range->column);
  if (range->end_line != range->line)
    {
      print_position (self, " to ", range->end_line);
      print_position (self, ":", range->end_column);
    }
  else if (range->end_column != range->column)
    print_position (self, " to :", range->end_column);
}

static void
print_range (MlattrPrinter *self, MlattrFileLineColLoc *location)
{
  MlattrFileRange range = {
    .line = mlattr_file_line_col_loc_get_line (location),
    .column = mlattr_file_line_col_loc_get_column (location),
    .end_line = mlattr_file_line_col_loc_get_end_line (location),
    .end_column = mlattr_file_line_col_loc_get_end_column (location),
  };

  mlattr_print_string (self, mlattr_file_line_col_loc_get_filename (location));
  mlattr_print_file_range (self, &range);
}

static void
print_fused (MlattrPrinter *self, MlattrFusedLoc *fused)
{
  gsize n_members;
  MlattrLocation **members = mlattr_fused_loc_get_locations (fused, &n_members);

  mlattr_print_text (self, "fused");
  if (mlattr_fused_loc_get_metadata (fused) != NULL)
    {
      mlattr_print_text (self, "<");
      mlattr_print (self, mlattr_fused_loc_get_metadata (fused));
      mlattr_print_text (self, ">");
    }
  for (gsize i = 0; i < n_members; i++)
    print_inner (self, i > 0 ? ", " : "[", members[i]);
  mlattr_print_text (self, "]");
}

void
mlattr_print_bare_location (MlattrPrinter *self, gpointer location)
{
  if (MLATTR_IS_FILE_LINE_COL_LOC (location))
    print_range (self, location);
  else if (MLATTR_IS_FUSED_LOC (location))
    print_fused (self, location);
  else if (MLATTR_IS_CALL_SITE_LOC (location))
    {
      print_inner (self, "callsite(", mlattr_call_site_loc_get_callee (location));
      print_inner (self, " at ", mlattr_call_site_loc_get_caller (location));
      mlattr_print_text (self, ")");
    }
  else if (MLATTR_IS_NAME_LOC (location))
    {
      mlattr_print_string (self, mlattr_name_loc_get_name (location));
      if (MLATTR_IS_UNKNOWN_LOC (mlattr_name_loc_get_child (location)))
        return;
      print_inner (self, "(", mlattr_name_loc_get_child (location));
      mlattr_print_text (self, ")");
    }
  else
    mlattr_print_text (self, "unknown");
}
