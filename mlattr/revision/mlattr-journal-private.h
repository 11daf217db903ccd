/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-permissions-private.h>
#include <mlattr/revision/mlattr-revision-private.h>

/* The journal has the latest edit of each constant. A document shares it with its constants, so
 * that they follow the edits and outlive it. Any thread may use it. */
typedef struct
{
  MlattrSource *source;

  /* Private. */
  GMutex lock;
  MlattrEdit **edits; /* made on first need */
  MlattrCleanup cleanup;
  guint64 state;
  guint64 n_states;
  MlattrReadPermissions read_permissions;
} MlattrJournal;

/* Edits that are made at once, each to another constant. */
typedef struct
{
  GArray *indices;
  GPtrArray *edits; /* NULL for the file's own data */
  MlattrCleanup cleanup;
  gboolean is_new; /* it was never made */
  guint64 state;   /* the one that it leads to, unless it is new */
} MlattrCommit;

MlattrCommit *mlattr_commit_new (void);
void mlattr_commit_free (MlattrCommit *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrCommit, mlattr_commit_free)

MlattrJournal *mlattr_journal_new (MlattrSource *source);
MlattrJournal *mlattr_journal_ref (MlattrJournal *self);
void mlattr_journal_unref (MlattrJournal *self);

/* NULL if the constant is as the file has it. */
MlattrEdit *mlattr_journal_dup_edit (MlattrJournal *self, guint index);

/* Makes the commit, and turns it into the one that takes it back. */
void mlattr_journal_exchange (MlattrJournal *self, MlattrCommit *commit);

/* Gives a new journal the edits of one whose source has the same bytes. */
void mlattr_journal_take_over (MlattrJournal *self, MlattrJournal *other);

/* A number that is the same whenever the edits are, and 0 without any. */
guint64 mlattr_journal_get_state (MlattrJournal *self);

/* @state, which may be NULL, gets the state at that moment. */
MlattrRevision *mlattr_journal_dup_revision (MlattrJournal *self, guint64 *state);

/* The document's read permissions, for the values that its constants give. */
void mlattr_journal_narrow_read_permissions (MlattrJournal *self,
                                             MlattrReadPermissions read_permissions);
MlattrReadPermissions mlattr_journal_get_read_permissions (MlattrJournal *self);
