/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-elements-attr.h>

G_BEGIN_DECLS

/**
 * MlattrStatistics:
 *
 * The counts, range, mean, deviation and histogram of some elements.
 */
#define MLATTR_TYPE_STATISTICS (mlattr_statistics_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrStatistics, mlattr_statistics, MLATTR, STATISTICS, GObject)

MLATTR_AVAILABLE_IN_ALL
MlattrStatistics *mlattr_view_get_statistics (MlattrView *self,
                                              guint n_bins,
                                              GCancellable *cancellable,
                                              GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrStatistics *mlattr_elements_attr_get_statistics (MlattrElementsAttr *self,
                                                       guint n_bins,
                                                       GCancellable *cancellable,
                                                       GError **error);

MLATTR_AVAILABLE_IN_ALL
guint64 mlattr_statistics_get_n_finite (MlattrStatistics *self);
MLATTR_AVAILABLE_IN_ALL
guint64 mlattr_statistics_get_n_zeros (MlattrStatistics *self);
MLATTR_AVAILABLE_IN_ALL
guint64 mlattr_statistics_get_n_nans (MlattrStatistics *self);
MLATTR_AVAILABLE_IN_ALL
guint64 mlattr_statistics_get_n_infinities (MlattrStatistics *self);
MLATTR_AVAILABLE_IN_ALL
double mlattr_statistics_get_minimum (MlattrStatistics *self);
MLATTR_AVAILABLE_IN_ALL
double mlattr_statistics_get_maximum (MlattrStatistics *self);
MLATTR_AVAILABLE_IN_ALL
double mlattr_statistics_get_mean (MlattrStatistics *self);
MLATTR_AVAILABLE_IN_ALL
double mlattr_statistics_get_standard_deviation (MlattrStatistics *self);
MLATTR_AVAILABLE_IN_ALL
const guint64 *mlattr_statistics_get_histogram (MlattrStatistics *self, gsize *n_bins);

G_END_DECLS
