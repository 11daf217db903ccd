/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/analysis/mlattr-distribution.h>
#include <mlattr/analysis/mlattr-sheet.h>

G_BEGIN_DECLS

/**
 * MlattrOverview:
 *
 * Part of a constant, reduced to a grid for display.
 */
#define MLATTR_TYPE_OVERVIEW (mlattr_overview_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrOverview, mlattr_overview, MLATTR, OVERVIEW, GObject)

MLATTR_AVAILABLE_IN_ALL
MlattrOverview *mlattr_elements_attr_get_overview (MlattrElementsAttr *self,
                                                   const gint64 *axes,
                                                   gsize n_axes,
                                                   guint64 through,
                                                   guint max_side,
                                                   GCancellable *cancellable,
                                                   GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrOverview *mlattr_sheet_get_overview (MlattrSheet *self,
                                           guint64 top,
                                           guint64 left,
                                           guint64 height,
                                           guint64 width,
                                           guint64 block,
                                           MlattrDistribution *distribution,
                                           GCancellable *cancellable,
                                           GError **error);
MLATTR_AVAILABLE_IN_ALL
gint64 mlattr_elements_attr_find_peak (MlattrElementsAttr *self,
                                       GCancellable *cancellable,
                                       GError **error);

MLATTR_AVAILABLE_IN_ALL
MlattrMemRefType *mlattr_overview_get_memref_type (MlattrOverview *self);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_overview_get_n_rows (MlattrOverview *self);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_overview_get_n_columns (MlattrOverview *self);
MLATTR_AVAILABLE_IN_ALL
void mlattr_overview_get_block_size (MlattrOverview *self, guint64 *height, guint64 *width);
MLATTR_AVAILABLE_IN_ALL
const double *mlattr_overview_get_values (MlattrOverview *self, gsize *n_cells);
MLATTR_AVAILABLE_IN_ALL
const gint64 *mlattr_overview_get_indices (MlattrOverview *self, gsize *n_cells);

G_END_DECLS
