/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-edit-private.h>

/* These are the changes to a file that belong to no single constant. */
typedef enum
{
  MLATTR_CLEANUP_UNUSED_BLOBS = 1 << 0,
  MLATTR_CLEANUP_ANONYMOUS = 1 << 1,   /* drop locations and comments, rename, round floats */
  MLATTR_CLEANUP_OLD_ENTRIES = 1 << 2, /* a new archive takes nothing over from the bound ones */
} MlattrCleanup;

/* A revision is a source with the edits that stood at one moment: what a save writes. It belongs
 * to one thread. */
struct _MlattrRevision
{
  MlattrSource *source;
  MlattrEdit **edits; /* for each constant, NULL where it is unchanged; NULL if all are */
  MlattrCleanup cleanup;

  /* These have a flag for each constant, once mlattr_revision_assign_keys() has run. */
  guint8 *keeps_key;  /* it stays a resource or a parameter under the key that it had */
  guint8 *frees_blob; /* it is the first user of a blob that nothing needs any more */

  MlattrPseudonyms *pseudonyms; /* made on first need */
};

/* @edits has a slot for each constant, and may be NULL. */
MlattrRevision *
mlattr_revision_new (MlattrSource *source, MlattrEdit *const *edits, MlattrCleanup cleanup);
void mlattr_revision_free (MlattrRevision *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrRevision, mlattr_revision_free)

/* Returns the constant's edit, or NULL if it is unchanged. */
static inline MlattrEdit *
mlattr_revision_get_edit (const MlattrRevision *self, guint index)
{
  return self->edits != NULL ? self->edits[index] : NULL;
}

void mlattr_revision_write (MlattrRevision *self, MlattrSink *sink);

/* Gives NULL unless the revision is anonymous. */
MlattrPseudonyms *mlattr_revision_get_pseudonyms (MlattrRevision *self);

/* Gives the jax.export file to put the revision's module in, or NULL. */
GBytes *mlattr_revision_dup_jax_export (MlattrRevision *self);

/* Saves the revision to memory, and replaces it with an unedited revision of the saved file. */
gboolean mlattr_revision_reopen (MlattrRevision **self, MlattrLayouts *layouts, GError **error);

/* Gives the frozen program of the revision. This takes the revision, even if it fails. */
MlattrProgram *mlattr_revision_into_program (MlattrRevision *self, GError **error);

/* Gives the source of a revision's program or of its clone, and NULL for any other program. */
MlattrSource *mlattr_program_get_source (const MlattrProgram *self);

/* Gives the jax.export file to put a revision's program in, or NULL. */
GBytes *mlattr_program_get_jax_export (const MlattrProgram *self);

/* Gives the indices of the edited constants whose old data stays in the file. */
GArray *mlattr_revision_find_leftovers (MlattrRevision *self);

/* Decides which edited constants keep their keys. The functions above call this themselves, but
 * those below need it to have been called. */
void mlattr_revision_assign_keys (MlattrRevision *self);

/* These give the key and the value that an edited constant is saved with. */
MlattrStringAttr *mlattr_revision_dup_key (MlattrRevision *self, guint index);
MlattrElementsAttr *mlattr_revision_get_value (MlattrRevision *self, guint index, GError **error);

/* Does mlattr_revision_get_value(), but leaves out a resource's data, which its literal does not
 * show. */
MlattrElementsAttr *mlattr_revision_get_literal (MlattrRevision *self, guint index, GError **error);
