/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/attributes/mlattr-location.h>

#include <mlattr/values/attributes/mlattr-attributes-private.h>

/**
 * SECTION:mlattr-location
 * @title: Locations
 * @short_description: Where an operation came from
 *
 * Locations are attributes, written `loc(…)`. Exporters often keep the names of layers in them.
 */

enum
{
  LINE,
  COLUMN,
  END_LINE,
  END_COLUMN
};

static gpointer default_new (GType class);

MLATTR_DEFINE_ABSTRACT_IMMUTABLE (MlattrLocation,
                                  mlattr_location,
                                  MLATTR_TYPE_ATTRIBUTE,
                                  UNKNOWN_LOC,
                                  mlattr_unknown_loc_new ())

MLATTR_DEFINE_IMMUTABLE (MlattrUnknownLoc,
                         mlattr_unknown_loc,
                         MLATTR_TYPE_LOCATION,
                         UNKNOWN_LOC,
                         mlattr_unknown_loc_new ())

MLATTR_DEFINE_IMMUTABLE (MlattrFileLineColLoc,
                         mlattr_file_line_col_loc,
                         MLATTR_TYPE_LOCATION,
                         FILE_LINE_COL_LOC,
                         default_new (MLATTR_TYPE_FILE_LINE_COL_LOC))

MLATTR_DEFINE_IMMUTABLE (MlattrNameLoc,
                         mlattr_name_loc,
                         MLATTR_TYPE_LOCATION,
                         NAME_LOC,
                         default_new (MLATTR_TYPE_NAME_LOC))

MLATTR_DEFINE_IMMUTABLE (MlattrCallSiteLoc,
                         mlattr_call_site_loc,
                         MLATTR_TYPE_LOCATION,
                         CALL_SITE_LOC,
                         default_new (MLATTR_TYPE_CALL_SITE_LOC))

/* The parts are the metadata, then the members. */
MLATTR_DEFINE_IMMUTABLE (MlattrFusedLoc,
                         mlattr_fused_loc,
                         MLATTR_TYPE_LOCATION,
                         FUSED_LOC,
                         default_new (MLATTR_TYPE_FUSED_LOC))

static gpointer
default_new (GType class)
{
  g_autoptr (MlattrStringAttr) empty = mlattr_string_attr_new ("");
  g_autoptr (MlattrLocation) unknown = MLATTR_LOCATION (mlattr_unknown_loc_new ());

  if (class == MLATTR_TYPE_FILE_LINE_COL_LOC)
    return mlattr_file_line_col_loc_new (empty, 0, 0, NULL);
  if (class == MLATTR_TYPE_NAME_LOC)
    return mlattr_name_loc_new (empty, NULL, NULL);
  if (class == MLATTR_TYPE_CALL_SITE_LOC)
    return mlattr_call_site_loc_new (unknown, unknown, NULL);
  return mlattr_location_fuse (NULL, 0, MLATTR_ATTRIBUTE (empty), NULL);
}

/**
 * mlattr_unknown_loc_new:
 *
 * Creates `loc(unknown)`.
 *
 * Returns: (transfer full): the location
 */
MlattrUnknownLoc *
mlattr_unknown_loc_new (void)
{
  return mlattr_immutable_new (MLATTR_TYPE_UNKNOWN_LOC, &(MlattrFields){ 0 }, NULL);
}

/**
 * mlattr_file_line_col_loc_new:
 * @filename: the name of the file
 * @line: the line
 * @column: the column
 * @error: return location for a #GError
 *
 * Creates a point in a file, such as `loc("model.py":3:1)`.
 *
 * Returns: (transfer full): the location, or %NULL if @filename has a type
 */
MlattrFileLineColLoc *
mlattr_file_line_col_loc_new (MlattrStringAttr *filename, guint line, guint column, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_STRING_ATTR (filename), NULL);

  return mlattr_file_line_col_loc_new_range (filename, line, column, line, column, error);
}

/**
 * mlattr_file_line_col_loc_new_range:
 * @filename: the name of the file
 * @line: the first line
 * @column: the first column
 * @end_line: the last line
 * @end_column: the last column
 * @error: return location for a #GError
 *
 * Creates a range in a file, such as `loc("model.py":3:1 to 5:9)`.
 *
 * Returns: (transfer full): the location, or %NULL if @filename has a type
 */
MlattrFileLineColLoc *
mlattr_file_line_col_loc_new_range (MlattrStringAttr *filename,
                                    guint line,
                                    guint column,
                                    guint end_line,
                                    guint end_column,
                                    GError **error)
{
  g_return_val_if_fail (MLATTR_IS_STRING_ATTR (filename), NULL);

  if (!mlattr_check_plain_strings (&filename, 1, TRUE, error))
    return NULL;

  MlattrFields fields = { MLATTR_PARTS (filename),
                          MLATTR_NUMBERS (line, column, end_line, end_column) };
  return mlattr_immutable_new (MLATTR_TYPE_FILE_LINE_COL_LOC, &fields, error);
}

/**
 * mlattr_file_line_col_loc_get_filename:
 * @self: a #MlattrFileLineColLoc
 *
 * Gets the name of the file.
 *
 * Returns: (transfer none): the name
 */
MlattrStringAttr *
mlattr_file_line_col_loc_get_filename (MlattrFileLineColLoc *self)
{
  g_return_val_if_fail (MLATTR_IS_FILE_LINE_COL_LOC (self), NULL);

  return mlattr_part (self, 0);
}

/**
 * mlattr_file_line_col_loc_get_line:
 * @self: a #MlattrFileLineColLoc
 *
 * Gets the first line.
 *
 * Returns: the line
 */
guint
mlattr_file_line_col_loc_get_line (MlattrFileLineColLoc *self)
{
  g_return_val_if_fail (MLATTR_IS_FILE_LINE_COL_LOC (self), 0);

  return mlattr_number (self, LINE);
}

/**
 * mlattr_file_line_col_loc_get_column:
 * @self: a #MlattrFileLineColLoc
 *
 * Gets the first column.
 *
 * Returns: the column
 */
guint
mlattr_file_line_col_loc_get_column (MlattrFileLineColLoc *self)
{
  g_return_val_if_fail (MLATTR_IS_FILE_LINE_COL_LOC (self), 0);

  return mlattr_number (self, COLUMN);
}

/**
 * mlattr_file_line_col_loc_get_end_line:
 * @self: a #MlattrFileLineColLoc
 *
 * Gets the last line, which for a point is the first.
 *
 * Returns: the line
 */
guint
mlattr_file_line_col_loc_get_end_line (MlattrFileLineColLoc *self)
{
  g_return_val_if_fail (MLATTR_IS_FILE_LINE_COL_LOC (self), 0);

  return mlattr_number (self, END_LINE);
}

/**
 * mlattr_file_line_col_loc_get_end_column:
 * @self: a #MlattrFileLineColLoc
 *
 * Gets the last column, which for a point is the first.
 *
 * Returns: the column
 */
guint
mlattr_file_line_col_loc_get_end_column (MlattrFileLineColLoc *self)
{
  g_return_val_if_fail (MLATTR_IS_FILE_LINE_COL_LOC (self), 0);

  return mlattr_number (self, END_COLUMN);
}

/**
 * mlattr_name_loc_new:
 * @name: the name
 * @child: (nullable): the location that is named; unknown by default
 * @error: return location for a #GError
 *
 * Creates a named location, such as `loc("conv1"("model.py":3:1))`.
 *
 * Returns: (transfer full): the location, or %NULL past a limit
 */
MlattrNameLoc *
mlattr_name_loc_new (MlattrStringAttr *name, MlattrLocation *child, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_STRING_ATTR (name), NULL);

  if (!mlattr_check_plain_strings (&name, 1, TRUE, error))
    return NULL;

  g_autoptr (MlattrLocation) part =
      child != NULL ? g_object_ref (child) : MLATTR_LOCATION (mlattr_unknown_loc_new ());
  return mlattr_immutable_new (MLATTR_TYPE_NAME_LOC, &(MlattrFields){ MLATTR_PARTS (name, part) },
                               error);
}

/**
 * mlattr_name_loc_get_name:
 * @self: a #MlattrNameLoc
 *
 * Gets the name.
 *
 * Returns: (transfer none): the name
 */
MlattrStringAttr *
mlattr_name_loc_get_name (MlattrNameLoc *self)
{
  g_return_val_if_fail (MLATTR_IS_NAME_LOC (self), NULL);

  return mlattr_part (self, 0);
}

/**
 * mlattr_name_loc_get_child:
 * @self: a #MlattrNameLoc
 *
 * Gets the location that is named.
 *
 * Returns: (transfer none): the location
 */
MlattrLocation *
mlattr_name_loc_get_child (MlattrNameLoc *self)
{
  g_return_val_if_fail (MLATTR_IS_NAME_LOC (self), NULL);

  return mlattr_part (self, 1);
}

/**
 * mlattr_call_site_loc_new:
 * @callee: the location inside the called function
 * @caller: the location of the call
 * @error: return location for a #GError
 *
 * Creates `loc(callsite(callee at caller))`.
 *
 * Returns: (transfer full): the location, or %NULL past a limit
 */
MlattrCallSiteLoc *
mlattr_call_site_loc_new (MlattrLocation *callee, MlattrLocation *caller, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_LOCATION (callee), NULL);
  g_return_val_if_fail (MLATTR_IS_LOCATION (caller), NULL);

  return mlattr_immutable_new (MLATTR_TYPE_CALL_SITE_LOC,
                               &(MlattrFields){ MLATTR_PARTS (callee, caller) }, error);
}

/**
 * mlattr_call_site_loc_get_callee:
 * @self: a #MlattrCallSiteLoc
 *
 * Gets the location inside the called function.
 *
 * Returns: (transfer none): the location
 */
MlattrLocation *
mlattr_call_site_loc_get_callee (MlattrCallSiteLoc *self)
{
  g_return_val_if_fail (MLATTR_IS_CALL_SITE_LOC (self), NULL);

  return mlattr_part (self, 0);
}

/**
 * mlattr_call_site_loc_get_caller:
 * @self: a #MlattrCallSiteLoc
 *
 * Gets the location of the call.
 *
 * Returns: (transfer none): the location
 */
MlattrLocation *
mlattr_call_site_loc_get_caller (MlattrCallSiteLoc *self)
{
  g_return_val_if_fail (MLATTR_IS_CALL_SITE_LOC (self), NULL);

  return mlattr_part (self, 1);
}

static void
add_members (GPtrArray *parts, GHashTable *seen, MlattrLocation **members, gsize n_members)
{
  for (gsize i = 0; i < n_members; i++)
    {
      MlattrLocation *member = members[i];
      gsize n_inner;

      if (MLATTR_IS_UNKNOWN_LOC (member) || !g_hash_table_add (seen, member))
        continue;
      if (MLATTR_IS_FUSED_LOC (member) && mlattr_equal (mlattr_part (member, 0), parts->pdata[0]))
        {
          MlattrLocation **inner =
              mlattr_fused_loc_get_locations (MLATTR_FUSED_LOC (member), &n_inner);
          add_members (parts, seen, inner, n_inner);
        }
      else
        g_ptr_array_add (parts, member);
    }
}

/**
 * mlattr_location_fuse:
 * @locations: (array length=n_locations) (nullable): the locations
 * @n_locations: the length of @locations
 * @metadata: (nullable): any attribute
 * @error: return location for a #GError
 *
 * Joins locations as MLIR does: repeats and unknown ones are dropped, and fused ones with the same
 * metadata are spliced in. The result is a #MlattrFusedLoc, except that without metadata one
 * location stands for itself and none for `unknown`.
 *
 * Returns: (transfer full): the location, or %NULL past a limit
 */
MlattrLocation *
mlattr_location_fuse (MlattrLocation **locations,
                      gsize n_locations,
                      MlattrAttribute *metadata,
                      GError **error)
{
  if (!mlattr_check_instances (locations, n_locations, MLATTR_TYPE_LOCATION, error))
    return NULL;

  g_autoptr (GHashTable) seen = g_hash_table_new (mlattr_hash, mlattr_equal);
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();
  g_autoptr (MlattrUnknownLoc) unknown = NULL;

  g_ptr_array_add (parts, metadata);
  add_members (parts, seen, locations, n_locations);
  if (parts->len == 1)
    g_ptr_array_add (parts, unknown = mlattr_unknown_loc_new ());
  if (parts->len == 2 && metadata == NULL)
    return g_object_ref (parts->pdata[1]);

  MlattrFields fields = { .parts = parts->pdata, .n_parts = parts->len };
  return mlattr_immutable_new (MLATTR_TYPE_FUSED_LOC, &fields, error);
}

/**
 * mlattr_fused_loc_get_locations:
 * @self: a #MlattrFusedLoc
 * @n_locations: (out): the length of the result
 *
 * Gets the members.
 *
 * Returns: (array length=n_locations) (transfer none): the locations
 */
MlattrLocation **
mlattr_fused_loc_get_locations (MlattrFusedLoc *self, gsize *n_locations)
{
  g_return_val_if_fail (MLATTR_IS_FUSED_LOC (self), NULL);

  *n_locations = mlattr_fields (self)->n_parts - 1;
  return (MlattrLocation **) mlattr_fields (self)->parts + 1;
}

/**
 * mlattr_fused_loc_get_metadata:
 * @self: a #MlattrFusedLoc
 *
 * Gets the metadata.
 *
 * Returns: (transfer none) (nullable): the attribute, if there is one
 */
MlattrAttribute *
mlattr_fused_loc_get_metadata (MlattrFusedLoc *self)
{
  g_return_val_if_fail (MLATTR_IS_FUSED_LOC (self), NULL);

  return mlattr_part (self, 0);
}
