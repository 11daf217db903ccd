/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

typedef void (*MlattrRangeFunc) (gsize first, gsize count, gpointer user_data);

/* Cuts @count items into ranges of @grain, the last one shorter, and calls @func once for each,
 * from several threads if there are several ranges. A range should be worth starting a thread. */
void mlattr_parallel_for (gsize count, gsize grain, MlattrRangeFunc func, gpointer user_data);

/* Returns how many items of its range precede the first that failed. */
typedef gsize (*MlattrFallibleRangeFunc) (gsize first, gsize count, gpointer user_data);

/* This is like mlattr_parallel_for(), for work that can fail. Returns the index of the first
 * failure, or @count. Items after that one may or may not have been attempted. */
gsize
mlattr_parallel_try (gsize count, gsize grain, MlattrFallibleRangeFunc func, gpointer user_data);
