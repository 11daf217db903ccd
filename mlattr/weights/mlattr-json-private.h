/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-error-private.h>

#include <jansson.h>

/* This is the limit of safetensors on its header. It applies to all JSON that describes weights. */
#define MLATTR_MAX_JSON_LENGTH 100000000

G_DEFINE_AUTOPTR_CLEANUP_FUNC (json_t, json_decref)

/* Parses text that must be one JSON object, in which no key repeats. A message calls it @what, and
 * counts bytes from @start. */
json_t *mlattr_json_parse_object (const char *text,
                                  gsize length,
                                  const char *what,
                                  guint64 start,
                                  GError **error);

/* Parses a whole file in the same way. It may start with a byte order mark. */
json_t *mlattr_json_parse_file (GBytes *bytes, const char *what, GError **error);
gsize mlattr_json_measure_byte_order_mark (const char *text, gsize length);

/* Copies the text of an object, and simplifies the member @key without changing its length: each
 * NUL becomes U+FFFD, and each number, even NaN, becomes 0. A checkpoint's metadata may hold values
 * that Jansson refuses, and those must not keep its tensors from being read. */
GBytes *mlattr_json_simplify_member (const char *text, gsize length, const char *key);

/* Reads the member @key of @object, which must list at most @most numbers that are not negative. */
gboolean mlattr_json_get_sizes (json_t *object,
                                const char *key,
                                gint64 *sizes,
                                gsize most,
                                gsize *count,
                                GError **error);
json_t *mlattr_json_from_sizes (const gint64 *sizes, gsize count);

/* Returns compact text, to be freed with g_free(). */
char *mlattr_json_to_string (json_t *value);
