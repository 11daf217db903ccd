/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-permissions-private.h>
#include <mlattr/revision/mlattr-revision-private.h>

/* The journal has the latest edit of each constant. A document shares it with its constants, so
 * that they follow the edits and outlive it. Any thread may use it. */
typedef struct
{
  MlattrSource *source;

  /* The rest is private to the journal. */
  GMutex lock;
  MlattrEdit **edits; /* made on first need */
  MlattrCleanup cleanup;
  guint64 state;
  guint64 n_states;
  MlattrReadPermissions read_permissions;
} MlattrJournal;

/* A commit has edits that are made at once, each to a different constant. */
typedef struct
{
  GArray *indices;
  GPtrArray *edits; /* NULL for the file's own data */
  MlattrCleanup cleanup;
  gboolean is_new; /* it was never applied, so it is no undo or redo */
  guint64 state;   /* the journal's state after it, unless it is new */
} MlattrCommit;

MlattrCommit *mlattr_commit_new (void);
void mlattr_commit_free (MlattrCommit *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrCommit, mlattr_commit_free)

MlattrJournal *mlattr_journal_new (MlattrSource *source);
MlattrJournal *mlattr_journal_ref (MlattrJournal *self);
void mlattr_journal_unref (MlattrJournal *self);

/* Returns the constant's latest edit, or NULL if it is unedited. */
MlattrEdit *mlattr_journal_dup_edit (MlattrJournal *self, guint index);

/* Applies @commit, and turns it into the commit that undoes it. */
void mlattr_journal_exchange (MlattrJournal *self, MlattrCommit *commit);

/* Copies the edits of @other into a new journal. Both sources must have the same bytes. */
void mlattr_journal_copy_edits (MlattrJournal *self, MlattrJournal *other);

/* Returns a number that identifies the present edits: an undo brings the earlier number back. It is
 * 0 without edits. */
guint64 mlattr_journal_get_state (MlattrJournal *self);

/* Returns a revision with the present edits. @state, which may be NULL, gets their state. */
MlattrRevision *mlattr_journal_dup_revision (MlattrJournal *self, guint64 *state);

/* The journal has the document's read permissions, so that the values of its constants get them. */
void mlattr_journal_narrow_read_permissions (MlattrJournal *self,
                                             MlattrReadPermissions read_permissions);
MlattrReadPermissions mlattr_journal_get_read_permissions (MlattrJournal *self);
