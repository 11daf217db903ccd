/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* A glob set matches a text against many globs. For speed, it tries a glob only if the text
 * contains a chosen literal part of that glob. */
typedef struct _MlattrGlobSet MlattrGlobSet;

MlattrGlobSet *mlattr_glob_set_new (const char *const *patterns, guint n_patterns);
void mlattr_glob_set_free (MlattrGlobSet *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrGlobSet, mlattr_glob_set_free)

/* Tells whether any glob matches the whole of @text. */
gboolean mlattr_glob_set_match (MlattrGlobSet *self, const char *text);

/* Tells whether a glob has matched any text so far. */
gboolean mlattr_glob_set_has_matched (const MlattrGlobSet *self, guint index);
