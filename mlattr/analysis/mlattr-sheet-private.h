/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/analysis/mlattr-sheet.h>
#include <mlattr/base/mlattr-limits.h>

typedef struct
{
  gint64 size;
  gint64 stride; /* in the row-major order of the whole constant */
} MlattrSheetAxis;

struct _MlattrSheet
{
  GObject parent_instance;

  MlattrElementsAttr *value;
  gint64 n_elements; /* of the constant; a wrapped vector's last row may reach past them */

  gboolean has_axes;
  guint64 row_axis;
  guint64 column_axis;

  /* These describe the first tile. */
  gint64 offset;
  MlattrSheetAxis rows;
  MlattrSheetAxis columns;

  /* The constant's other axes select a tile. The outermost comes first. */
  MlattrSheetAxis others[MLATTR_MAX_RANK];
  gsize n_others;
  gint64 n_tiles;
  gint64 n_tiles_across;
};

/* These make a sheet of one row: of the elements along an axis, or of all in row-major order. */
MlattrSheet *
mlattr_sheet_new_line (MlattrElementsAttr *value, guint64 axis, guint64 through, GError **error);
MlattrSheet *mlattr_sheet_new_flat (MlattrElementsAttr *value, GError **error);
