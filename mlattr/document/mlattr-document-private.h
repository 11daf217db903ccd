/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>
#include <mlattr/revision/mlattr-journal-private.h>
#include <mlattr/source/mlattr-names-private.h>

struct _MlattrDocument
{
  GObject parent_instance;
  MlattrSource *source; /* the journal's */
  MlattrJournal *journal;
  MlattrLayouts *layouts; /* or NULL */

  /* For the editing thread alone. The latest commit is at the head. */
  GQueue undo_list;
  GQueue redo_list;
  guint max_undo_levels;

  GMutex lock;
  GPtrArray *constants; /* a slot for each, made on first need */
  guint newest_constant;
  GThread *sole_asker; /* of the newest constant, or NULL; only that thread may reuse it */
  MlattrOperation *root;
  guint64 root_state;
  guint64 saved_state;
};

/* Makes a commit, which it takes, and tells those who watch. The way back goes to @history. */
void mlattr_document_apply (MlattrDocument *self, MlattrCommit *commit, GQueue *history);
void mlattr_document_trim_history (MlattrDocument *self);

/* Tells those who watch that these constants have changed. */
void mlattr_document_announce (MlattrDocument *self, GArray *indices);

/* Notes that the journal's @state is what a file now has. */
void mlattr_document_mark_saved (MlattrDocument *self, guint64 state);

/* For data that has come in from a file. */
void mlattr_document_narrow_read_permissions (MlattrDocument *self,
                                              MlattrReadPermissions read_permissions);
