/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>

/* A resource's key names its constant, and MLIR before 20 reads only keys that are identifiers. So a
 * new key is the constant's name if that will do, and otherwise spells it between `_` and `$`, with
 * `$23` for `#` and so on. More `$` at the end make another key for the same name. */

MlattrStringAttr *mlattr_invent_key (MlattrSource *source, const char *name);

/* Appends the name that a key stands for. */
void mlattr_append_name_of_key (GString *name, const char *key, gsize length);

gboolean mlattr_is_elided_key (gconstpointer key, gsize length);
