/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-error-private.h>

/* Uninitialized memory for @count items, aligned to 64 bytes and on huge pages where it is large.
 * Fill it through @data before sharing the result. Lack of memory is an error. */
GBytes *mlattr_bytes_allocate (guint64 count, gsize item_size, guint8 **data, GError **error);

/* g_array_set_size() for a table that is about to be filled. Huge pages spare a large one most of
 * its page faults. */
GArray *mlattr_array_grow (GArray *array, guint length);

/* Part of a mapping, which is unmapped with its last reference. */
GBytes *mlattr_bytes_take_mapping (void *start, gsize length, gconstpointer data, gsize size);

/* As mlattr_bytes_allocate(), zeroed without touching the pages. */
GBytes *
mlattr_bytes_allocate_zeroed (guint64 count, gsize item_size, guint8 **data, GError **error);
