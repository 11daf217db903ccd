/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>

/* The one rule for the names of constants. Any thread may call these. */

char *mlattr_source_dup_name (MlattrSource *self, guint index);

/* Also finds a constant by a name that it had before. MLATTR_NO_INDEX if there is none. */
guint mlattr_source_find_name (MlattrSource *self, const char *name);

/* The same, but fails with NOT_FOUND and suggests the nearest name. */
gboolean
mlattr_source_require_name (MlattrSource *self, const char *name, guint *index, GError **error);

/* Puts the constant's name before the message. Yields FALSE. */
gboolean mlattr_source_blame (MlattrSource *self, guint index, GError **error);

/* By its form alone, so that it still is one after it has served as a resource key. */
gboolean mlattr_is_generated_name (const char *name);

/* Whether it is generated, or has the number of a repeated name. */
gboolean mlattr_name_depends_on_order (const char *name);

/* An heir is a resource whose key asks for a name that another constant has. These list the heirs
 * that may get another name if a constant gave up its own, and end with MLATTR_NO_INDEX. */
guint mlattr_source_get_first_heir (MlattrSource *self, guint index);
guint mlattr_source_get_next_heir (MlattrSource *self, guint heir);

void mlattr_names_free (MlattrNames *self);
