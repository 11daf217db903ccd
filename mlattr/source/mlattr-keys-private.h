/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>

/* Makes an unused resource key from which the constant's @name can be read back.
 *
 * A key names its constant, but MLIR before 20 reads only keys that are identifiers. So the key is
 * @name itself if that is an unused identifier. Otherwise it is @name between `_` and `$`, with
 * other bytes escaped, such as `$23` for `#`. More `$` are added until the key is unused. */

MlattrStringAttr *mlattr_invent_key (MlattrSource *source, const char *name);

/* Appends the name that a key stands for. */
void mlattr_append_name_of_key (GString *name, const char *key, gsize length);

gboolean mlattr_is_elided_key (gconstpointer key, gsize length);
