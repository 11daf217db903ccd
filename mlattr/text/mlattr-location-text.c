/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-location-text-private.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/values/mlattr-immutable-private.h>

static void
append_string (GString *text, MlattrStringAttr *string)
{
  gsize length;
  const guint8 *data = mlattr_string_attr_get_data (string, &length);

  g_string_append_len (text, (const char *) data, MIN (length, MLATTR_MAX_NAME_LENGTH));
}

static void
summarize_name (MlattrNameLoc *location, GString *text)
{
  append_string (text, mlattr_name_loc_get_name (location));

  /* XLA and TensorFlow put the kind of an operation around its name, as in `"Conv2D:"("name")`. */
  if (text->len == 0 || text->str[text->len - 1] == ':')
    mlattr_summarize_location (mlattr_name_loc_get_child (location), text);
}

static void
summarize_fused (MlattrFusedLoc *location, GString *text)
{
  gsize n_members, start = text->len;
  MlattrLocation **members = mlattr_fused_loc_get_locations (location, &n_members);

  for (gsize i = 0; i < n_members && text->len < MLATTR_MAX_NAME_LENGTH; i++)
    {
      if (text->len > start)
        g_string_append (text, ", ");
      mlattr_summarize_location (members[i], text);
    }
}

static void
summarize_call (MlattrCallSiteLoc *location, GString *text)
{
  gsize start = text->len;

  mlattr_summarize_location (mlattr_call_site_loc_get_callee (location), text);
  if (text->len == start)
    mlattr_summarize_location (mlattr_call_site_loc_get_caller (location), text);
}

static void
summarize_position (MlattrFileLineColLoc *location, GString *text)
{
  append_string (text, mlattr_file_line_col_loc_get_filename (location));
  g_string_append_printf (text, ":%u:%u", mlattr_file_line_col_loc_get_line (location),
                          mlattr_file_line_col_loc_get_column (location));
}

void
mlattr_summarize_location (MlattrLocation *location, GString *text)
{
  if (MLATTR_IS_NAME_LOC (location))
    summarize_name (MLATTR_NAME_LOC (location), text);
  else if (MLATTR_IS_FUSED_LOC (location))
    summarize_fused (MLATTR_FUSED_LOC (location), text);
  else if (MLATTR_IS_CALL_SITE_LOC (location))
    summarize_call (MLATTR_CALL_SITE_LOC (location), text);
  else if (MLATTR_IS_FILE_LINE_COL_LOC (location))
    summarize_position (MLATTR_FILE_LINE_COL_LOC (location), text);
}
