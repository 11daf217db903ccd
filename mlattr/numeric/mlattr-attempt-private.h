/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* Returns how many items of its range precede the first that failed. */
typedef gsize (*MlattrAttemptFunc) (gsize first, gsize count, gpointer user_data);

/* Like mlattr_parallel_for(), for work that can fail. Returns the index of the first failure, or
 * @count. Items after that one may or may not have been attempted. */
gsize
mlattr_parallel_attempt (gsize count, gsize grain, MlattrAttemptFunc func, gpointer user_data);
