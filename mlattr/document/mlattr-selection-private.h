/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>

/* Sets the flag in @marks of each constant that @pattern means: the one of that name if there is one,
 * and otherwise those where it matches the name or a user's location. Fails if there is none. */
gboolean
mlattr_mark_matches (MlattrSource *source, const char *pattern, guint8 *marks, GError **error);
