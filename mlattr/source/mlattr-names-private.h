/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>

/* These functions hold the one rule for the names of constants. Any thread may call them. */

char *mlattr_source_dup_name (MlattrSource *self, guint index);

/* Tells whether the file gives another constant the same name. An edit can change which of the two
 * gets that name, so it does not identify a constant across files. */
gboolean mlattr_source_has_repeated_name (MlattrSource *self, guint index);

/* Returns the index of the constant with that name or parameter key, or MLATTR_NO_INDEX. */
guint mlattr_source_find_name (MlattrSource *self, const char *name);

/* Does mlattr_source_find_name(), but fails with NOT_FOUND and suggests the nearest name. */
gboolean
mlattr_source_require_name (MlattrSource *self, const char *name, guint *index, GError **error);

/* Puts the constant's name before the message, and returns FALSE. */
gboolean mlattr_source_prefix_error (MlattrSource *self, guint index, GError **error);

/* Tells whether @name has the form of a generated name. Only the form counts, so that a name is
 * still recognized after it has been saved as a resource key. */
gboolean mlattr_is_generated_name (const char *name);

/* Tells whether @name is generated, is a pseudonym, or ends in the number of a repeated name. */
gboolean mlattr_name_depends_on_order (const char *name);

/* These list the constants whose keys ask for the name of the constant @index, but which got
 * another name. They could be renamed if that constant gave its name up. The list ends with
 * MLATTR_NO_INDEX. */
guint mlattr_source_get_first_renamed (MlattrSource *self, guint index);
guint mlattr_source_get_next_renamed (MlattrSource *self, guint previous);

void mlattr_names_free (MlattrNames *self);
