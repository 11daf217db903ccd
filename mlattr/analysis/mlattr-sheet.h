/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-elements-attr.h>

G_BEGIN_DECLS

/**
 * MlattrSheet:
 *
 * The elements of a constant of any rank, laid out in rows and columns.
 *
 * Since: 0.2
 */
#define MLATTR_TYPE_SHEET (mlattr_sheet_get_type ())
MLATTR_AVAILABLE_IN_0_2
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrSheet, mlattr_sheet, MLATTR, SHEET, GObject)

MLATTR_AVAILABLE_IN_0_2
MlattrSheet *mlattr_sheet_new (MlattrElementsAttr *value, GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrSheet *mlattr_sheet_new_tiled (MlattrElementsAttr *value,
                                     guint64 row_axis,
                                     guint64 column_axis,
                                     GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrSheet *mlattr_sheet_new_slice (MlattrElementsAttr *value,
                                     guint64 row_axis,
                                     guint64 column_axis,
                                     guint64 through,
                                     GError **error);
MLATTR_AVAILABLE_IN_0_3
MlattrSheet *mlattr_sheet_stack (MlattrSheet *self);

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_sheet_get_axes (MlattrSheet *self, guint64 *row_axis, guint64 *column_axis);
MLATTR_AVAILABLE_IN_0_2
gint64 mlattr_sheet_get_n_rows (MlattrSheet *self);
MLATTR_AVAILABLE_IN_0_2
gint64 mlattr_sheet_get_n_columns (MlattrSheet *self);
MLATTR_AVAILABLE_IN_0_2
gint64 mlattr_sheet_get_n_tiles (MlattrSheet *self);
MLATTR_AVAILABLE_IN_0_2
void mlattr_sheet_get_tile_size (MlattrSheet *self, gint64 *height, gint64 *width);

MLATTR_AVAILABLE_IN_0_2
gint64 mlattr_sheet_get_index (MlattrSheet *self, gint64 row, gint64 column);
MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_sheet_locate (MlattrSheet *self, guint64 index, gint64 *row, gint64 *column);

G_END_DECLS
