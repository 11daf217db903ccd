/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-program-private.h>

/* An argument of a function can be named by its position, as `arg0`, or by the name in its
 * location. JAX's `p['a']['b']` can also be named `p.a.b`, and `a.b` unless that is the full name
 * of another argument. */

/* Returns the name in an argument's location, escaped as a constant's is, or NULL if it has
 * none. */
char *mlattr_dup_argument_name (const MlattrProgram *program, guint argument);

/* Returns a table of all names of the arguments of a block, for mlattr_find_argument(). */
GHashTable *mlattr_index_arguments (const MlattrProgram *program, guint block);

/* Finds the position of the argument with that name. Fails with NOT_FOUND if none has it, and with
 * INVALID if two do. */
gboolean
mlattr_find_argument (GHashTable *index, const char *name, guint *position, GError **error);
