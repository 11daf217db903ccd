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

  /* Only the editing thread uses these. The latest commit is at the head. */
  GQueue undo_list;
  GQueue redo_list;
  guint max_undo_levels;

  GMutex lock;
  GPtrArray *constants; /* a slot for each, made on first need */
  guint newest_constant;
  /* This is the only thread that asked for the newest constant, or NULL. Only it may reuse that. */
  GThread *newest_thread;
  MlattrOperation *root;
  guint64 root_state;
  guint64 saved_state;
};

/* Takes @commit, applies it and emits the signals. The commit that undoes it goes into @history. */
void mlattr_document_apply (MlattrDocument *self, MlattrCommit *commit, GQueue *history);
void mlattr_document_trim_history (MlattrDocument *self);

/* Emits the signals for a change to the constants at @indices. */
void mlattr_document_emit_changed (MlattrDocument *self, GArray *indices);

/* Notes that the journal's @state is what a file now has. */
void mlattr_document_mark_saved (MlattrDocument *self, guint64 state);

/* Call this when data from another file comes into the document. */
void mlattr_document_narrow_read_permissions (MlattrDocument *self,
                                              MlattrReadPermissions read_permissions);
