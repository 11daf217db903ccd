/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transfer/mlattr-save-weights.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/document/mlattr-snapshot-private.h>
#include <mlattr/revision/mlattr-archive-private.h>
#include <mlattr/transfer/mlattr-export-private.h>
#include <mlattr/transfer/mlattr-overwrite-private.h>
#include <mlattr/weights/mlattr-npy.h>

/**
 * SECTION:mlattr-save-weights
 * @title: Saving weights
 * @short_description: Archives and arrays, and when they may overwrite a file
 *
 * A file of weights is overwritten only by a newer version of itself: every key is still there with
 * its type, no data is stripped, and if both name a model it is the same one. Otherwise the error is
 * %MLATTR_DATA_ERROR_WOULD_LOSE, and nothing is written. The rule holds here, for a
 * #MlattrExtraction and for mlattr_document_export_safetensors().
 */

/**
 * mlattr_document_save_with_archive:
 * @self: a #MlattrDocument
 * @file: the file to create or replace
 * @archive: (nullable): the IREE parameter archive to create or replace
 * @cancellable: (nullable): a #GCancellable
 * @progress: (nullable) (scope call) (closure progress_data): called after each piece of each file
 * @progress_data: data for @progress
 * @error: return location for a #GError
 *
 * Saves the document, and beside it the parameters of the scope that was edited: the new values, and
 * every other entry that is bound to that scope. This fails if the archive would lack a parameter,
 * if several scopes were edited, or if weights in @archive would be lost. Both files are on the disk
 * before either is put in place.
 *
 * Returns: whether both were saved
 *
 * Since: 0.2
 */
gboolean
mlattr_document_save_with_archive (MlattrDocument *self,
                                   GFile *file,
                                   GFile *archive,
                                   GCancellable *cancellable,
                                   MlattrProgressFunc progress,
                                   gpointer progress_data,
                                   GError **error)
{
  return mlattr_document_save_with_archive_full (self, file, archive, MLATTR_SAVE_DEFAULT,
                                                 cancellable, progress, progress_data, error);
}

static gboolean
write_archive (MlattrDocument *self,
               MlattrRevision *revision,
               const MlattrExport *export,
               GError **error)
{
  g_autoptr (GPtrArray) bound = NULL;
  g_autoptr (MlattrWeightsWriter) writer = mlattr_revision_plan_archive (revision, &bound, error);

  if (writer == NULL)
    return FALSE;

  /* The archive of an anonymous model names no model, so that it cannot be traced to the
   * original. */
  if (!(revision->cleanup & MLATTR_CLEANUP_ANONYMOUS))
    mlattr_set_archive_model (writer, self->source, bound);
  return mlattr_document_write_weights (self, writer, export, error);
}

/**
 * mlattr_document_save_with_archive_full:
 * @self: a #MlattrDocument
 * @file: the file to create or replace
 * @archive: (nullable): the IREE parameter archive to create or replace
 * @flags: how to save @archive
 * @cancellable: (nullable): a #GCancellable
 * @progress: (nullable) (scope call) (closure progress_data): called after each piece of each file
 * @progress_data: data for @progress
 * @error: return location for a #GError
 *
 * Does mlattr_document_save_with_archive(), with flags.
 *
 * Returns: whether both were saved
 *
 * Since: 0.3
 */
gboolean
mlattr_document_save_with_archive_full (MlattrDocument *self,
                                        GFile *file,
                                        GFile *archive,
                                        MlattrSaveFlags flags,
                                        GCancellable *cancellable,
                                        MlattrProgressFunc progress,
                                        gpointer progress_data,
                                        GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (G_IS_FILE (file), FALSE);
  g_return_val_if_fail (archive == NULL || G_IS_FILE (archive), FALSE);

  g_autoptr (MlattrSnapshot) snapshot = mlattr_snapshot_new (self, file);
  g_autoptr (MlattrSaveStream) model = mlattr_snapshot_open_file (snapshot, error);
  g_autoptr (MlattrSaveStream) weights = NULL;

  if (model == NULL)
    return FALSE;

  if (archive != NULL)
    {
      weights = mlattr_save_stream_new (archive, error);
      snapshot->has_archive = TRUE;

      MlattrExport export = {
        .format = MLATTR_EXTRACT_FORMAT_IRPA,
        .flags = flags,
        .stream = G_OUTPUT_STREAM (weights),
        .cancellable = cancellable,
        .progress = progress,
        .progress_data = progress_data,
      };
      if (weights == NULL || !mlattr_save_stream_check_distinct (model, weights, error)
          || !write_archive (self, snapshot->revision, &export, error))
        return FALSE;
    }

  if (!mlattr_snapshot_write (snapshot, G_OUTPUT_STREAM (model), cancellable, progress,
                              progress_data, error)
      || !mlattr_save_stream_commit_after (model, weights, cancellable, error))
    return FALSE;

  mlattr_document_mark_saved (self, snapshot->state);
  return TRUE;
}

/**
 * mlattr_view_save_npy:
 * @self: a #MlattrView
 * @file: the file to create or replace
 * @flags: how to save it
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Saves the view as a .npy file, whole or not at all. An array in @file gives way only to one of
 * its shape and type, and not to zeros. A view cannot tell that it holds the random values of a
 * strip; a #MlattrExtraction can.
 *
 * Returns: whether it was saved
 *
 * Since: 0.3
 */
gboolean
mlattr_view_save_npy (MlattrView *self,
                      GFile *file,
                      MlattrSaveFlags flags,
                      GCancellable *cancellable,
                      GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), FALSE);
  g_return_val_if_fail (G_IS_FILE (file), FALSE);

  g_autoptr (MlattrSaveStream) saved = mlattr_save_stream_new (file, error);
  GOutputStream *stream = G_OUTPUT_STREAM (saved);

  return saved != NULL && mlattr_check_overwrite_with_array (stream, flags, self, NULL, NULL, error)
         && mlattr_view_write_npy (self, stream, cancellable, error)
         && mlattr_save_stream_commit (saved, cancellable, error);
}
