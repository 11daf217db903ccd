/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-error-private.h>
#include <mlattr/base/mlattr-limits.h>

/* These compute with sizes, strides and offsets. An operand that is MLATTR_DYNAMIC makes the result
 * dynamic, except that zero times anything is zero. Overflow is an error, and so is a result that
 * happens to equal MLATTR_DYNAMIC or INT64_MIN. */
gboolean mlattr_extent_add (gint64 a, gint64 b, gint64 *sum, GError **error);
gboolean mlattr_extent_multiply (gint64 a, gint64 b, gint64 *product, GError **error);

gboolean mlattr_check_alignment (guint64 alignment, GError **error);

/* Files spell `?` as INT64_MIN, so a stored number that happens to equal MLATTR_DYNAMIC is an
 * error. */
gboolean mlattr_extent_from_file (gint64 stored, gint64 *extent, GError **error);

static inline gint64
mlattr_extent_to_file (gint64 extent)
{
  return extent == MLATTR_DYNAMIC ? G_MININT64 : extent;
}
