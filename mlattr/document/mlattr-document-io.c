/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-document-io.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/base/mlattr-job-private.h>
#include <mlattr/base/mlattr-permissions-private.h>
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
  MlattrDocument *self = mlattr_document_new_with_layouts (bytes, NULL, cancellable, error);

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

  GTask *task = g_task_new (NULL, cancellable, callback, user_data);
  g_task_set_source_tag (task, mlattr_document_load_async);
  mlattr_job_start (&job, task);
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
  g_return_val_if_fail (g_async_result_is_tagged (result, mlattr_document_load_async), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

/**
 * mlattr_file_format_from_name:
 * @filename: (type filename): the name of a file
 * @format: (out): the format
 *
 * Tells the format that a name promises: text for `.mlir`, and bytecode for `.mlirbc` and `.bc`.
 *
 * Returns: whether it promises one
 *
 * Since: 0.2
 */
gboolean
mlattr_file_format_from_name (const char *filename, MlattrFileFormat *format)
{
  g_return_val_if_fail (filename != NULL && format != NULL, FALSE);

  gboolean is_bytecode =
      g_str_has_suffix (filename, ".mlirbc") || g_str_has_suffix (filename, ".bc");
  *format = is_bytecode ? MLATTR_FILE_FORMAT_BYTECODE : MLATTR_FILE_FORMAT_TEXT;
  return is_bytecode || g_str_has_suffix (filename, ".mlir");
}

static gboolean
check_name (MlattrFileFormat format, const char *filename, GError **error)
{
  MlattrFileFormat named;

  if (!mlattr_file_format_from_name (filename, &named) || named == format)
    return TRUE;

  g_autofree char *quoted = mlattr_quote (filename, -1);
  return mlattr_fail (error, INVALID,
                      "the model is %s and stays so, which the name %s would belie: use 'mlattr "
                      "convert' to change its form",
                      format == MLATTR_FILE_FORMAT_TEXT ? "text" : "bytecode", quoted);
}

/**
 * mlattr_document_check_filename:
 * @self: a #MlattrDocument
 * @filename: (type filename): the name to save it under
 * @error: return location for a #GError
 *
 * Checks that the name does not promise the other format. mlattr_document_save() does this itself.
 *
 * Returns: whether the name suits the document
 *
 * Since: 0.2
 */
gboolean
mlattr_document_check_filename (MlattrDocument *self, const char *filename, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (filename != NULL, FALSE);

  return check_name (mlattr_document_get_format (self), filename, error);
}

/* A document as it stood, and where it is to go. */
typedef struct
{
  MlattrRevision *revision;
  guint64 state;
  MlattrAudience audience;
  GFile *file;
} Snapshot;

static Snapshot *
snapshot_new (MlattrDocument *self, GFile *file)
{
  Snapshot *snapshot = g_new0 (Snapshot, 1);

  snapshot->revision = mlattr_journal_dup_revision (self->journal, &snapshot->state);
  snapshot->audience = mlattr_object_get_audience (self);
  g_set_object (&snapshot->file, file);
  return snapshot;
}

static void
snapshot_free (gpointer data)
{
  Snapshot *self = data;

  mlattr_revision_free (self->revision);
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

  if (MLATTR_IS_SAVE_STREAM (stream))
    mlattr_object_narrow_audience (stream, self->audience);
  mlattr_revision_write (self->revision, &sink);
  return mlattr_sink_finish (&sink, error);
}

static gpointer
save (gpointer data,
      GCancellable *cancellable,
      MlattrProgressFunc progress,
      gpointer progress_data,
      GError **error)
{
  Snapshot *snapshot = data;
  g_autofree char *name = g_file_get_basename (snapshot->file);

  if (name != NULL && !check_name (snapshot->revision->source->klass->format, name, error))
    return NULL;

  g_autoptr (MlattrSaveStream) stream = mlattr_save_stream_new (snapshot->file, error);
  if (stream == NULL
      || !write_snapshot (snapshot, G_OUTPUT_STREAM (stream), cancellable, progress, progress_data,
                          error)
      || !mlattr_save_stream_commit (stream, cancellable, error))
    return NULL;
  return g_steal_pointer (&stream);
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
 * Saves the document with its edits. A name that promises the other format is refused.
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
  if (saved != NULL)
    mlattr_document_mark_saved (self, snapshot->state);

  return saved != NULL;
}

typedef struct
{
  GTask *task; /* the caller's */
  guint64 state;
} PendingSave;

static void
on_saved (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autofree PendingSave *pending = data;
  g_autoptr (GTask) task = pending->task;
  GError *error = NULL;
  g_autoptr (GObject) saved = g_task_propagate_pointer (G_TASK (result), &error);

  if (saved == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  mlattr_document_mark_saved (MLATTR_DOCUMENT (object), pending->state);
  g_task_return_boolean (task, TRUE);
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

  Snapshot *snapshot = snapshot_new (self, file);
  PendingSave *pending = g_new (PendingSave, 1);
  MlattrJob job = {
    .run = save,
    .data = snapshot,
    .free_data = snapshot_free,
    .progress = progress,
    .progress_data = progress_data,
    .progress_destroy = progress_destroy,
  };

  /* The job itself tells whether it was cancelled in time. */
  pending->task = g_task_new (self, NULL, callback, user_data);
  pending->state = snapshot->state;
  g_task_set_source_tag (pending->task, mlattr_document_save_async);
  mlattr_job_start (&job, g_task_new (self, cancellable, on_saved, pending));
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
  g_return_val_if_fail (g_async_result_is_tagged (result, mlattr_document_save_async), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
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
  if (stream != NULL)
    mlattr_save_stream_add_source (stream, G_OBJECT (self));

  return stream != NULL
         && (format == MLATTR_FILE_FORMAT_TEXT
                 ? mlattr_operation_print (self, G_OUTPUT_STREAM (stream), FALSE, cancellable,
                                           error)
                 : mlattr_operation_write_bytecode (self, G_OUTPUT_STREAM (stream),
                                                    MLATTR_BYTECODE_VERSION, cancellable, error))
         && mlattr_save_stream_commit (stream, cancellable, error);
}
