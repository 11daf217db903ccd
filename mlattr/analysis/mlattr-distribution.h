/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/analysis/mlattr-statistics.h>

G_BEGIN_DECLS

/**
 * MlattrDistribution:
 *
 * The range that most elements of a constant lie in, and how they spread over it.
 *
 * Since: 0.2
 */
#define MLATTR_TYPE_DISTRIBUTION (mlattr_distribution_get_type ())
MLATTR_AVAILABLE_IN_0_2
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrDistribution,
                                mlattr_distribution,
                                MLATTR,
                                DISTRIBUTION,
                                GObject)

MLATTR_AVAILABLE_IN_0_2
MlattrDistribution *mlattr_distribution_new (MlattrElementsAttr *value,
                                             gboolean clip,
                                             guint n_bins,
                                             GCancellable *cancellable,
                                             GError **error);

MLATTR_AVAILABLE_IN_0_2
MlattrStatistics *mlattr_distribution_get_statistics (MlattrDistribution *self);
MLATTR_AVAILABLE_IN_0_2
double mlattr_distribution_get_low (MlattrDistribution *self);
MLATTR_AVAILABLE_IN_0_2
double mlattr_distribution_get_high (MlattrDistribution *self);
MLATTR_AVAILABLE_IN_0_2
guint64 mlattr_distribution_get_n_below (MlattrDistribution *self);
MLATTR_AVAILABLE_IN_0_2
guint64 mlattr_distribution_get_n_above (MlattrDistribution *self);
MLATTR_AVAILABLE_IN_0_2
const guint64 *mlattr_distribution_get_histogram (MlattrDistribution *self, gsize *n_bins);

MLATTR_AVAILABLE_IN_0_2
guint64 mlattr_distribution_get_n_unusual (MlattrDistribution *self);
MLATTR_AVAILABLE_IN_0_2
gint64 mlattr_distribution_find_unusual (MlattrDistribution *self,
                                         guint64 start,
                                         GCancellable *cancellable,
                                         GError **error);

G_END_DECLS
