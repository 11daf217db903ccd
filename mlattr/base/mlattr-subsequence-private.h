/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* These are the positions of two equal items. */
typedef struct
{
  guint a;
  guint b;
} MlattrCommonItem;

/* Finds a common subsequence of two lists, in order. It is a longest one unless they differ in
 * hundreds of places, so that the time stays in proportion to their lengths. */
GArray *mlattr_find_common_subsequence (const guint64 *a, guint n_a, const guint64 *b, guint n_b);
