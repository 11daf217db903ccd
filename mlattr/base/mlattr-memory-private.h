/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-error-private.h>

/* Allocates uninitialized memory for @count items, aligned to 64 bytes and on huge pages where it
 * is large. Fill it through @data before sharing the result. Lack of memory is an error. */
GBytes *mlattr_bytes_allocate (guint64 count, gsize item_size, guint8 **data, GError **error);

/* Calls g_array_set_size() on an array that is about to be filled. A large one gets huge pages,
 * which avoid most page faults. */
GArray *mlattr_array_grow (GArray *array, guint length);

/* Wraps @data, which lies in the mapping at @start. The last reference unmaps the mapping. */
GBytes *mlattr_bytes_take_mapping (void *start, gsize length, gconstpointer data, gsize size);

/* This is like mlattr_bytes_allocate(), but zeroes the memory, without touching large blocks. */
GBytes *
mlattr_bytes_allocate_zeroed (guint64 count, gsize item_size, guint8 **data, GError **error);
