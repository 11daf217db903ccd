/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-path.h>

/* Tells whether @path is a regular file that one of @paths names too. Either may be NULL. */
gboolean mlattr_is_among_files (const char *path, const char *const *paths);

/* An object lists the files that it was read from, so that a writer can refuse to overwrite them.
 * The list is complete before another thread sees the object, and is NULL if it would be empty. */
const char *const *mlattr_object_get_input_files (gpointer object);
void mlattr_object_add_input_file (gpointer object, const char *path);
void mlattr_object_inherit_input_files (gpointer object, gpointer source);
