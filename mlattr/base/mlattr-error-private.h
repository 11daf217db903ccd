/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-error.h>

/* Sets a MlattrDataError, named by the tail of its code, and yields FALSE or NULL to return. */
#define mlattr_fail(error, code, ...)                                                              \
  (g_set_error (error, MLATTR_DATA_ERROR, MLATTR_DATA_ERROR_##code, __VA_ARGS__), FALSE)
#define mlattr_fail_null(error, code, ...) ((void) mlattr_fail (error, code, __VA_ARGS__), NULL)

/* Moves @failure, if there is one, into @error. Returns TRUE if there is none. */
static inline gboolean
mlattr_pass_error (GError *failure, GError **error)
{
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

/* Fails unless index < count. @noun names what is counted, in the plural. */
gboolean mlattr_check_index (guint64 index, guint64 count, const char *noun, GError **error);

/* Fails unless each item is an instance of @type: scripts can put null in an array. */
gboolean mlattr_check_instances (gconstpointer items, gsize n_items, GType type, GError **error);

/* Appends text from a file, with control characters and what is not UTF-8 spelled as `\1B`. */
void mlattr_append_escaped (GString *out, const char *text, gsize length);

/* Escapes text for a message, shortens it and puts it in single quotes. */
char *mlattr_quote (const char *text, gssize length);

/* Puts the constant's name before the message. Yields FALSE. */
gboolean mlattr_prefix_constant_name (const char *name, GError **error);
