/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/compare/mlattr-change.h>
#include <mlattr/document/mlattr-document.h>

G_BEGIN_DECLS

/**
 * MlattrVerdict:
 * @MLATTR_VERDICT_SAME: everything was compared, and nothing differs
 * @MLATTR_VERDICT_DIFFERENT: something differs
 * @MLATTR_VERDICT_UNKNOWN: no difference was found, but something was not compared
 *
 * The outcome of a comparison. The numbers are the exit status of `mlattr diff`.
 *
 * Since: 0.2
 */
typedef enum
{
  MLATTR_VERDICT_SAME,
  MLATTR_VERDICT_DIFFERENT,
  MLATTR_VERDICT_UNKNOWN,
} MlattrVerdict;

MLATTR_AVAILABLE_IN_0_2
const char *mlattr_verdict_to_string (MlattrVerdict verdict);

/**
 * MlattrComparison:
 *
 * How two documents differ, as a #GListModel of #MlattrChange.
 *
 * Since: 0.2
 */
#define MLATTR_TYPE_COMPARISON (mlattr_comparison_get_type ())
MLATTR_AVAILABLE_IN_0_2
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrComparison, mlattr_comparison, MLATTR, COMPARISON, GObject)

MLATTR_AVAILABLE_IN_0_2
MlattrComparison *mlattr_comparison_new (MlattrDocument *before,
                                         MlattrDocument *after,
                                         double relative_tolerance,
                                         double absolute_tolerance,
                                         gboolean constants_only,
                                         GCancellable *cancellable,
                                         MlattrProgressFunc progress,
                                         gpointer progress_data,
                                         GError **error);

MLATTR_AVAILABLE_IN_0_2
MlattrVerdict mlattr_comparison_get_verdict (MlattrComparison *self);
MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_comparison_is_complete (MlattrComparison *self);
MLATTR_AVAILABLE_IN_0_2
const char *mlattr_comparison_get_summary (MlattrComparison *self);
MLATTR_AVAILABLE_IN_0_2
guint mlattr_comparison_get_n_constants (MlattrComparison *self);
MLATTR_AVAILABLE_IN_0_2
guint mlattr_comparison_get_n_operations (MlattrComparison *self);

G_END_DECLS
