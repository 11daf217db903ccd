/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-program-private.h>

/* A selector names operations of a file. It is `op12`, a range `op12..op40`, an SSA name such as
 * `%37` in text, or a glob that matches the whole of an operation's name, operator or location. */

/* Returns the ids of the operations that match any of @selectors, in the order of the file. Without
 * selectors that is all of them. If @function is not NULL, only a function of that name and what is
 * in it count. Fails if a selector matches nothing. */
GArray *mlattr_select_operations (const MlattrProgram *program,
                                  const char *const *selectors,
                                  const char *function,
                                  GError **error);

/* Returns the nearest function around an operation, or MLATTR_NO_INDEX. */
guint mlattr_get_enclosing_function (const MlattrProgram *program, guint operation);
