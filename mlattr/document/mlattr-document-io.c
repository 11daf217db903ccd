/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-document-io.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/base/mlattr-job-private.h>
#include <mlattr/base/mlattr-save-stream.h>
#include <mlattr/bytecode/mlattr-bytecode.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/text/mlattr-operation-text.h>

/**
 * SECTION:mlattr-document-io
 * @title: Loading and saving
 * @short_description: Documents from and to files
 *
 * Saving streams the document in the format that it has, and keeps every byte that no edit touched.
 * It goes through a #MlattrSaveStream, so a save that fails or is cancelled leaves the target as it
 * was, and saving onto the mapped source is safe. A save works on the edits as they stood when it
 * began.
 */

static MlattrDocument *
open_named (GBytes *bytes, const char *name, GCancellable *cancellable, GError **error)
{
  MlattrDocument *self = mlattr_document_new_cancellable (bytes, cancellable, error);

  if (self == NULL)
    g_prefix_error (error, "%s: ", name);
  return self;
}

static gpointer
load (gpointer file,
      GCancellable *cancellable,
      MlattrProgressFunc progress,
      gpointer progress_data,
      GError **error)
{
  g_autoptr (GBytes) bytes =
      mlattr_read_file_with_progress (file, cancellable, progress, progress_data, error);
  g_autofree char *name = g_file_get_parse_name (file);

  return bytes != NULL ? open_named (bytes, name, cancellable, error) : NULL;
}

/**
 * mlattr_document_new_from_file:
 * @file: MLIR text or bytecode
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Opens a private copy of a file, which later changes to the file cannot reach.
 *
 * Returns: (transfer full): the document, or %NULL
 */
MlattrDocument *
mlattr_document_new_from_file (GFile *file, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (G_IS_FILE (file), NULL);

  return load (file, cancellable, NULL, NULL, error);
}

/**
 * mlattr_document_new_from_mapped_file:
 * @filename: (type filename): the path of MLIR text or bytecode
 * @error: return location for a #GError
 *
 * Opens a file through mlattr_map_file(). Of bytecode, only the tables and the operations are read.
 * The caller vouches that nothing rewrites the file while the document or any of its values lives.
 *
 * Returns: (transfer full): the document, or %NULL
 */
MlattrDocument *
mlattr_document_new_from_mapped_file (const char *filename, GError **error)
{
  g_return_val_if_fail (filename != NULL, NULL);

  g_autoptr (GBytes) bytes = mlattr_map_file (filename, error);
  g_autofree char *name = g_filename_display_name (filename);

  return bytes != NULL ? open_named (bytes, name, NULL, error) : NULL;
}

/**
 * mlattr_document_load_async:
 * @file: MLIR text or bytecode
 * @cancellable: (nullable): a #GCancellable
 * @progress: (nullable) (scope notified) (closure progress_data) (destroy progress_destroy): called
 *   now and then in the caller's main context
 * @progress_data: data for @progress
 * @progress_destroy: (nullable): frees @progress_data
 * @callback: (nullable) (scope async) (closure user_data): called at the end
 * @user_data: data for @callback
 *
 * Does mlattr_document_new_from_file() in a thread.
 */
void
mlattr_document_load_async (GFile *file,
                            GCancellable *cancellable,
                            MlattrProgressFunc progress,
                            gpointer progress_data,
                            GDestroyNotify progress_destroy,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  g_return_if_fail (G_IS_FILE (file));

  MlattrJob job = { load,     g_object_ref (file), g_object_unref,
                    progress, progress_data,       progress_destroy };

  mlattr_job_start (&job, g_task_new (NULL, cancellable, callback, user_data));
}

/**
 * mlattr_document_load_finish:
 * @result: what the callback was given
 * @error: return location for a #GError
 *
 * Finishes mlattr_document_load_async().
 *
 * Returns: (transfer full): the document, or %NULL
 */
MlattrDocument *
mlattr_document_load_finish (GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (G_IS_ASYNC_RESULT (result), NULL);

  g_return_val_if_fail (g_task_is_valid (result, NULL), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

/* A document as it stood, and where it is to go. */
typedef struct
{
  MlattrSource *source;
  GPtrArray *edits;
  GFile *file;
} Snapshot;

static Snapshot *
snapshot_new (MlattrDocument *self, GFile *file)
{
  Snapshot snapshot = { g_atomic_rc_box_acquire (self->source), mlattr_document_copy_edits (self),
                        file != NULL ? g_object_ref (file) : NULL };

  return g_memdup2 (&snapshot, sizeof snapshot);
}

static void
snapshot_free (gpointer data)
{
  Snapshot *self = data;

  mlattr_source_unref (self->source);
  g_clear_pointer (&self->edits, g_ptr_array_unref);
  g_clear_object (&self->file);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Snapshot, snapshot_free)

static gboolean
write_snapshot (Snapshot *self,
                GOutputStream *stream,
                GCancellable *cancellable,
                MlattrProgressFunc progress,
                gpointer progress_data,
                GError **error)
{
  g_auto (MlattrSink) sink = { .stream = stream,
                               .cancellable = cancellable,
                               .progress = progress,
                               .progress_data = progress_data };

  mlattr_source_write (self->source, self->edits, &sink);
  return mlattr_sink_finish (&sink, error);
}

static gpointer
save (gpointer snapshot,
      GCancellable *cancellable,
      MlattrProgressFunc progress,
      gpointer progress_data,
      GError **error)
{
  g_autoptr (MlattrSaveStream) stream =
      mlattr_save_stream_new (((Snapshot *) snapshot)->file, error);

  return stream != NULL
                 && write_snapshot (snapshot, G_OUTPUT_STREAM (stream), cancellable, progress,
                                    progress_data, error)
                 && mlattr_save_stream_commit (stream, cancellable, error)
             ? g_steal_pointer (&stream)
             : NULL;
}

/**
 * mlattr_document_write:
 * @self: a #MlattrDocument
 * @stream: where to write; it stays open
 * @cancellable: (nullable): a #GCancellable
 * @progress: (nullable) (scope call) (closure progress_data): called after each piece
 * @progress_data: data for @progress
 * @error: return location for a #GError
 *
 * Writes the document with its edits to a stream.
 *
 * Returns: whether all was written
 */
gboolean
mlattr_document_write (MlattrDocument *self,
                       GOutputStream *stream,
                       GCancellable *cancellable,
                       MlattrProgressFunc progress,
                       gpointer progress_data,
                       GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  g_autoptr (Snapshot) snapshot = snapshot_new (self, NULL);

  return write_snapshot (snapshot, stream, cancellable, progress, progress_data, error);
}

/**
 * mlattr_document_save:
 * @self: a #MlattrDocument
 * @file: the file to create or replace
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Saves the document with its edits.
 *
 * Returns: whether it was saved
 */
gboolean
mlattr_document_save (MlattrDocument *self, GFile *file, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (G_IS_FILE (file), FALSE);

  g_autoptr (Snapshot) snapshot = snapshot_new (self, file);
  g_autoptr (GObject) saved = save (snapshot, cancellable, NULL, NULL, error);

  return saved != NULL;
}

/**
 * mlattr_document_save_async:
 * @self: a #MlattrDocument
 * @file: the file to create or replace
 * @cancellable: (nullable): a #GCancellable
 * @progress: (nullable) (scope notified) (closure progress_data) (destroy progress_destroy): called
 *   now and then in the caller's main context
 * @progress_data: data for @progress
 * @progress_destroy: (nullable): frees @progress_data
 * @callback: (nullable) (scope async) (closure user_data): called at the end
 * @user_data: data for @callback
 *
 * Does mlattr_document_save() in a thread. The document may be edited meanwhile.
 */
void
mlattr_document_save_async (MlattrDocument *self,
                            GFile *file,
                            GCancellable *cancellable,
                            MlattrProgressFunc progress,
                            gpointer progress_data,
                            GDestroyNotify progress_destroy,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  g_return_if_fail (MLATTR_IS_DOCUMENT (self));
  g_return_if_fail (G_IS_FILE (file));

  MlattrJob job = { save,          snapshot_new (self, file), snapshot_free, progress,
                    progress_data, progress_destroy };

  mlattr_job_start (&job, g_task_new (self, cancellable, callback, user_data));
}

/**
 * mlattr_document_save_finish:
 * @self: a #MlattrDocument
 * @result: what the callback was given
 * @error: return location for a #GError
 *
 * Finishes mlattr_document_save_async().
 *
 * Returns: whether the document was saved
 */
gboolean
mlattr_document_save_finish (MlattrDocument *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (G_IS_ASYNC_RESULT (result), FALSE);

  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  g_autoptr (GObject) saved = g_task_propagate_pointer (G_TASK (result), error);
  return saved != NULL;
}

/**
 * mlattr_operation_save:
 * @self: a #MlattrOperation
 * @file: the file to create or replace
 * @format: text, or bytecode of %MLATTR_BYTECODE_VERSION
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Saves a tree of operations as a new file, whole or not at all. See mlattr_operation_print() and
 * mlattr_operation_write_bytecode() for what is refused.
 *
 * Returns: whether it was saved
 */
gboolean
mlattr_operation_save (MlattrOperation *self,
                       GFile *file,
                       MlattrFileFormat format,
                       GCancellable *cancellable,
                       GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);
  g_return_val_if_fail (G_IS_FILE (file), FALSE);

  g_autoptr (MlattrSaveStream) stream = mlattr_save_stream_new (file, error);

  return stream != NULL
         && (format == MLATTR_FILE_FORMAT_TEXT
                 ? mlattr_operation_print (self, G_OUTPUT_STREAM (stream), FALSE, cancellable,
                                           error)
                 : mlattr_operation_write_bytecode (self, G_OUTPUT_STREAM (stream),
                                                    MLATTR_BYTECODE_VERSION, cancellable, error))
         && mlattr_save_stream_commit (stream, cancellable, error);
}
