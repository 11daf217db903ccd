/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

typedef void (*MlattrRangeFunc) (gsize first, gsize count, gpointer user_data);

/* Cuts @count items into ranges of @grain, the last one shorter, and calls @func once for each,
 * from several threads if there are several ranges. A range should be worth starting a thread. */
void mlattr_parallel_for (gsize count, gsize grain, MlattrRangeFunc func, gpointer user_data);
