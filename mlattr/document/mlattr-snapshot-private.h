/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-permissions-private.h>
#include <mlattr/base/mlattr-progress.h>
#include <mlattr/base/mlattr-save-stream.h>
#include <mlattr/document/mlattr-document.h>
#include <mlattr/revision/mlattr-revision-private.h>

/* A snapshot is a document as it stood when a save began, and the file to save it in. */
typedef struct
{
  MlattrRevision *revision;
  guint64 state;
  MlattrReadPermissions read_permissions;
  char **input_files;
  GFile *file;          /* or NULL */
  gboolean has_archive; /* whether the caller saves the changed parameters */
} MlattrSnapshot;

MlattrSnapshot *mlattr_snapshot_new (MlattrDocument *document, GFile *file);
void mlattr_snapshot_free (gpointer data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrSnapshot, mlattr_snapshot_free)

/* Opens the snapshot's file, unless its name promises another format. */
MlattrSaveStream *mlattr_snapshot_open_file (MlattrSnapshot *self, GError **error);

gboolean mlattr_snapshot_write (MlattrSnapshot *self,
                                GOutputStream *stream,
                                GCancellable *cancellable,
                                MlattrProgressFunc progress,
                                gpointer progress_data,
                                GError **error);
