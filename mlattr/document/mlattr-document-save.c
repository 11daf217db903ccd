/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-document-io.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/base/mlattr-job-private.h>
#include <mlattr/base/mlattr-path-private.h>
#include <mlattr/bytecode/mlattr-jax-export-private.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/document/mlattr-snapshot-private.h>
#include <mlattr/formats/mlattr-weights-source-private.h>
#include <mlattr/revision/mlattr-archive-private.h>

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

  MlattrContentKind promised = mlattr_get_content_for_suffix (filename);
  gboolean is_bytecode = promised == MLATTR_CONTENT_BYTECODE;

  *format = is_bytecode ? MLATTR_FILE_FORMAT_BYTECODE : MLATTR_FILE_FORMAT_TEXT;
  return is_bytecode || promised == MLATTR_CONTENT_TEXT;
}

static MlattrContentKind
get_content (MlattrSource *source)
{
  if (source->jax_export != NULL)
    return MLATTR_CONTENT_JAX_EXPORT;
  return mlattr_source_is_text (source) ? MLATTR_CONTENT_TEXT : MLATTR_CONTENT_BYTECODE;
}

/* Fails if the suffix of @path promises another format, unless that is the document's own file. */
static gboolean
check_name (MlattrSource *source, const char *const *input_files, const char *path, GError **error)
{
  g_autoptr (GError) misnamed = NULL;
  g_autofree char *filename = g_path_get_basename (path);

  if (source->klass->format == MLATTR_FILE_FORMAT_WEIGHTS)
    return mlattr_refuse_to_change_weights (error);
  if (mlattr_check_suffix (filename, get_content (source), &misnamed)
      || mlattr_is_among_files (path, input_files))
    return TRUE;

  gboolean is_mlir = mlattr_file_format_from_name (filename, &(MlattrFileFormat){ 0 });
  return mlattr_fail (error, INVALID, "%s: use 'mlattr %s", misnamed->message,
                      is_mlir ? "convert' to change its form" : "extract' to write weights");
}

/**
 * mlattr_document_check_filename:
 * @self: a #MlattrDocument
 * @filename: (type filename): the name to save it under
 * @error: return location for a #GError
 *
 * Checks that the name does not promise another format, unless it is that of the document's own
 * file. mlattr_document_save() does this itself.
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

  return check_name (self->source, mlattr_object_get_input_files (self), filename, error);
}

MlattrSnapshot *
mlattr_snapshot_new (MlattrDocument *document, GFile *file)
{
  MlattrSnapshot *self = g_new0 (MlattrSnapshot, 1);

  self->revision = mlattr_journal_dup_revision (document->journal, &self->state);
  self->read_permissions = mlattr_object_get_read_permissions (document);
  self->input_files = g_strdupv ((char **) mlattr_object_get_input_files (document));
  g_set_object (&self->file, file);
  return self;
}

void
mlattr_snapshot_free (gpointer data)
{
  MlattrSnapshot *self = data;

  mlattr_revision_free (self->revision);
  g_strfreev (self->input_files);
  g_clear_object (&self->file);
  g_free (self);
}

MlattrSaveStream *
mlattr_snapshot_open_file (MlattrSnapshot *self, GError **error)
{
  const char *path = g_file_peek_path (self->file);

  if (path != NULL
      && !check_name (self->revision->source, (const char *const *) self->input_files, path, error))
    return NULL;
  return mlattr_save_stream_new (self->file, error);
}

static gboolean
write_jax_export (MlattrRevision *revision, MlattrSink *sink, GError **error)
{
  g_autoptr (GBytes) file = mlattr_revision_dup_jax_export (revision);
  g_auto (MlattrSink) memory = { .cancellable = sink->cancellable };

  if (file == NULL)
    return mlattr_fail (error, DAMAGED, "the names in the jax.export file overlap its module");
  if (revision->edits == NULL)
    {
      mlattr_sink_write (sink, g_bytes_get_data (file, NULL), g_bytes_get_size (file));
      return mlattr_sink_finish (sink, error);
    }

  /* The module is written to memory first, because the file has its length before it. */
  mlattr_revision_write (revision, &memory);
  g_autoptr (GBytes) module = mlattr_sink_steal_bytes (&memory, error);
  return module != NULL && mlattr_jax_export_write (file, module, sink, error);
}

gboolean
mlattr_snapshot_write (MlattrSnapshot *self,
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

  if (mlattr_source_get_weights (self->revision->source) != NULL)
    return mlattr_refuse_to_change_weights (error);
  if (!mlattr_is_among_files (mlattr_stream_get_replaced_path (stream),
                              (const char *const *) self->input_files)
      && !mlattr_stream_check_suffix (stream, get_content (self->revision->source), error))
    return FALSE;
  if (!self->has_archive && !mlattr_revision_check_needs_no_archive (self->revision, error))
    return FALSE;

  if (MLATTR_IS_SAVE_STREAM (stream))
    mlattr_object_narrow_read_permissions (stream, self->read_permissions);
  if (self->revision->source->jax_export != NULL)
    return write_jax_export (self->revision, &sink, error);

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
  g_autoptr (MlattrSaveStream) stream = mlattr_snapshot_open_file (data, error);

  if (stream == NULL
      || !mlattr_snapshot_write (data, G_OUTPUT_STREAM (stream), cancellable, progress,
                                 progress_data, error)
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

  g_autoptr (MlattrSnapshot) snapshot = mlattr_snapshot_new (self, NULL);

  return mlattr_snapshot_write (snapshot, stream, cancellable, progress, progress_data, error);
}

/**
 * mlattr_document_save:
 * @self: a #MlattrDocument
 * @file: the file to create or replace
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Saves the document with its edits. A name that promises another format is refused.
 *
 * Returns: whether it was saved
 */
gboolean
mlattr_document_save (MlattrDocument *self, GFile *file, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (G_IS_FILE (file), FALSE);

  g_autoptr (MlattrSnapshot) snapshot = mlattr_snapshot_new (self, file);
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

  MlattrSnapshot *snapshot = mlattr_snapshot_new (self, file);
  PendingSave *pending = g_new (PendingSave, 1);
  MlattrJob job = {
    .run = save,
    .data = snapshot,
    .free_data = mlattr_snapshot_free,
    .progress = progress,
    .progress_data = progress_data,
    .progress_destroy = progress_destroy,
  };

  /* The caller's task has no cancellable, because only the job knows whether it was cancelled in
   * time. */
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
