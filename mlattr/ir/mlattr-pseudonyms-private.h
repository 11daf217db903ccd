/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-program-private.h>
#include <mlattr/ir/mlattr-string-roles-private.h>

/* Pseudonyms are what an anonymous model has in place of its names. Equal texts get one pseudonym,
 * so that a reference still matches its definition. A text that must stay in one place stays in
 * all.
 *
 * Every text that must stay has to be noted before the first pseudonym is asked for. This is an rc
 * box. */
typedef struct _MlattrPseudonyms MlattrPseudonyms;

MlattrPseudonyms *mlattr_pseudonyms_new (void);
void mlattr_pseudonyms_unref (MlattrPseudonyms *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrPseudonyms, mlattr_pseudonyms_unref)

/* Notes a string of the file, which stays unless it is a name or an unknown string with a path. */
void mlattr_pseudonyms_note (MlattrPseudonyms *self,
                             gconstpointer text,
                             gsize length,
                             MlattrStringRole role);

/* Tells whether a function is public. One inside an executable is not, since only that executable
 * can see it. */
gboolean mlattr_function_is_public (const MlattrProgram *program, guint operation);

/* Keeps the name of a function if it is public or only declared. @is_private is for custom syntax,
 * which can say so without an attribute. */
void mlattr_pseudonyms_note_function (MlattrPseudonyms *self,
                                      const MlattrProgram *program,
                                      guint operation,
                                      gboolean is_private);

/* Gives NULL if the text stays. A pseudonym is a word, which needs no quotes. */
const char *mlattr_pseudonyms_get (MlattrPseudonyms *self, gconstpointer text, gsize length);

gboolean mlattr_is_pseudonym (const char *name);

/* Gives a new reference to the pseudonym, or else to @name. @self may be NULL. */
MlattrStringAttr *mlattr_pseudonyms_rename (MlattrPseudonyms *self, MlattrStringAttr *name);

/* Gives the texts that stay and are no keywords, escaped and sorted. */
GPtrArray *mlattr_pseudonyms_list_kept (MlattrPseudonyms *self);
