/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-string-attrs.h>

G_BEGIN_DECLS

/**
 * MlattrLocation:
 *
 * Any location. The class is abstract.
 */
#define MLATTR_TYPE_LOCATION (mlattr_location_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrLocation, mlattr_location, MLATTR, LOCATION, MlattrAttribute)

/**
 * MlattrUnknownLoc:
 *
 * The location `loc(unknown)`.
 */
#define MLATTR_TYPE_UNKNOWN_LOC (mlattr_unknown_loc_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrUnknownLoc,
                                mlattr_unknown_loc,
                                MLATTR,
                                UNKNOWN_LOC,
                                MlattrLocation)

MLATTR_AVAILABLE_IN_ALL
MlattrUnknownLoc *mlattr_unknown_loc_new (void);

/**
 * MlattrFileLineColLoc:
 *
 * A place or a range in a file, such as `loc("a.py":1:2)`.
 */
#define MLATTR_TYPE_FILE_LINE_COL_LOC (mlattr_file_line_col_loc_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrFileLineColLoc,
                                mlattr_file_line_col_loc,
                                MLATTR,
                                FILE_LINE_COL_LOC,
                                MlattrLocation)

MLATTR_AVAILABLE_IN_ALL
MlattrFileLineColLoc *
mlattr_file_line_col_loc_new (MlattrStringAttr *filename, guint line, guint column, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrFileLineColLoc *mlattr_file_line_col_loc_new_range (MlattrStringAttr *filename,
                                                          guint line,
                                                          guint column,
                                                          guint end_line,
                                                          guint end_column,
                                                          GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrStringAttr *mlattr_file_line_col_loc_get_filename (MlattrFileLineColLoc *self);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_file_line_col_loc_get_line (MlattrFileLineColLoc *self);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_file_line_col_loc_get_column (MlattrFileLineColLoc *self);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_file_line_col_loc_get_end_line (MlattrFileLineColLoc *self);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_file_line_col_loc_get_end_column (MlattrFileLineColLoc *self);

/**
 * MlattrNameLoc:
 *
 * A name for a location, such as `loc("weight")`.
 */
#define MLATTR_TYPE_NAME_LOC (mlattr_name_loc_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrNameLoc, mlattr_name_loc, MLATTR, NAME_LOC, MlattrLocation)

MLATTR_AVAILABLE_IN_ALL
MlattrNameLoc *mlattr_name_loc_new (MlattrStringAttr *name, MlattrLocation *child, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrStringAttr *mlattr_name_loc_get_name (MlattrNameLoc *self);
MLATTR_AVAILABLE_IN_ALL
MlattrLocation *mlattr_name_loc_get_child (MlattrNameLoc *self);

/**
 * MlattrCallSiteLoc:
 *
 * A location and its caller, such as `loc(callsite("f" at "g"))`.
 */
#define MLATTR_TYPE_CALL_SITE_LOC (mlattr_call_site_loc_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrCallSiteLoc,
                                mlattr_call_site_loc,
                                MLATTR,
                                CALL_SITE_LOC,
                                MlattrLocation)

MLATTR_AVAILABLE_IN_ALL
MlattrCallSiteLoc *
mlattr_call_site_loc_new (MlattrLocation *callee, MlattrLocation *caller, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrLocation *mlattr_call_site_loc_get_callee (MlattrCallSiteLoc *self);
MLATTR_AVAILABLE_IN_ALL
MlattrLocation *mlattr_call_site_loc_get_caller (MlattrCallSiteLoc *self);

/**
 * MlattrFusedLoc:
 *
 * Several locations as one, such as `loc(fused["a", "b"])`.
 */
#define MLATTR_TYPE_FUSED_LOC (mlattr_fused_loc_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrFusedLoc, mlattr_fused_loc, MLATTR, FUSED_LOC, MlattrLocation)

MLATTR_AVAILABLE_IN_ALL
MlattrLocation *mlattr_location_fuse (MlattrLocation **locations,
                                      gsize n_locations,
                                      MlattrAttribute *metadata,
                                      GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrLocation **mlattr_fused_loc_get_locations (MlattrFusedLoc *self, gsize *n_locations);
MLATTR_AVAILABLE_IN_ALL
MlattrAttribute *mlattr_fused_loc_get_metadata (MlattrFusedLoc *self);

G_END_DECLS
