/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>

/* The one rule for the names of constants. Any thread may call these. */

char *mlattr_source_dup_name (MlattrSource *self, guint index);

/* Whether the file calls another constant the same. Which of the two gets that name can change with
 * an edit, so it does not identify a constant across files. */
gboolean mlattr_source_has_repeated_name (MlattrSource *self, guint index);

/* This also takes the key of a parameter. It gives MLATTR_NO_INDEX if there is no such constant. */
guint mlattr_source_find_name (MlattrSource *self, const char *name);

/* The same, but fails with NOT_FOUND and suggests the nearest name. */
gboolean
mlattr_source_require_name (MlattrSource *self, const char *name, guint *index, GError **error);

/* Puts the constant's name before the message. Yields FALSE. */
gboolean mlattr_source_blame (MlattrSource *self, guint index, GError **error);

/* By its form alone, so that it still is one after it has served as a resource key. */
gboolean mlattr_is_generated_name (const char *name);

/* Whether it is generated, is a pseudonym, or has the number of a repeated name. */
gboolean mlattr_name_depends_on_order (const char *name);

/* These list the resources whose keys ask for the name that the constant @index has, and which may
 * therefore be renamed if it gives that name up. The list ends with MLATTR_NO_INDEX. */
guint mlattr_source_get_first_name_rival (MlattrSource *self, guint index);
guint mlattr_source_get_next_name_rival (MlattrSource *self, guint rival);

void mlattr_names_free (MlattrNames *self);
