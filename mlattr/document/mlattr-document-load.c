/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-document-io.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/base/mlattr-job-private.h>
#include <mlattr/weights/mlattr-readers-private.h>

typedef struct
{
  /* Only one of these two is set. */
  GFile *file;
  const char *mapped_path;

  MlattrLayouts *layouts;
  GCancellable *cancellable;
  MlattrProgressFunc progress;
  gpointer progress_data;
} Loader;

static gboolean
is_folder (const Loader *self)
{
  if (self->mapped_path != NULL)
    return g_file_test (self->mapped_path, G_FILE_TEST_IS_DIR);
  return g_file_query_file_type (self->file, G_FILE_QUERY_INFO_NONE, NULL) == G_FILE_TYPE_DIRECTORY;
}

static GBytes *
read_bytes (const Loader *self, GError **error)
{
  if (self->mapped_path != NULL)
    return mlattr_map_file (self->mapped_path, error);
  return mlattr_read_file_with_progress (self->file, self->cancellable, self->progress,
                                         self->progress_data, error);
}

/* A folder or a shard index names other files, so its bytes are not enough. */
static MlattrDocument *
open_several_files (const Loader *self, GError **error)
{
  g_autoptr (MlattrWeights) weights = NULL;

  if (self->mapped_path != NULL)
    weights = mlattr_weights_new_from_mapped_file (self->mapped_path, error);
  else
    weights = mlattr_weights_new_from_file (self->file, self->cancellable, error);
  return weights != NULL ? mlattr_document_new_from_weights (weights) : NULL;
}

static MlattrDocument *
open_file (const Loader *self, GError **error)
{
  g_autoptr (GBytes) bytes = NULL;
  MlattrDocument *document;

  if (!is_folder (self))
    {
      bytes = read_bytes (self, error);
      if (bytes == NULL)
        return NULL;
    }

  if (bytes == NULL || mlattr_is_shard_index (bytes))
    document = open_several_files (self, error);
  else
    document = mlattr_document_new_with_layouts (bytes, self->layouts, self->cancellable, error);
  if (document != NULL)
    return document;

  g_autofree char *name = self->mapped_path != NULL ? g_filename_display_name (self->mapped_path)
                                                    : g_file_get_parse_name (self->file);
  g_prefix_error (error, "%s: ", name);
  return NULL;
}

static gpointer
load (gpointer file,
      GCancellable *cancellable,
      MlattrProgressFunc progress,
      gpointer progress_data,
      GError **error)
{
  Loader loader = {
    .file = file,
    .cancellable = cancellable,
    .progress = progress,
    .progress_data = progress_data,
  };
  return open_file (&loader, error);
}

/**
 * mlattr_document_new_from_file:
 * @file: what mlattr_document_new_from_bytes() or mlattr_weights_new_from_file() takes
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
  return mlattr_document_new_from_file_with_layouts (file, NULL, cancellable, error);
}

/**
 * mlattr_document_new_from_file_with_layouts:
 * @file: what mlattr_document_new_from_file() takes
 * @layouts: (nullable): as for mlattr_document_new_with_layouts()
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Does mlattr_document_new_from_file() for a model with a dialect of your own.
 *
 * Returns: (transfer full): the document, or %NULL
 *
 * Since: 0.2
 */
MlattrDocument *
mlattr_document_new_from_file_with_layouts (GFile *file,
                                            MlattrLayouts *layouts,
                                            GCancellable *cancellable,
                                            GError **error)
{
  g_return_val_if_fail (G_IS_FILE (file), NULL);

  return open_file (&(Loader){ .file = file, .layouts = layouts, .cancellable = cancellable },
                    error);
}

/**
 * mlattr_document_new_from_mapped_file:
 * @filename: (type filename): the path of what mlattr_document_new_from_file() takes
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
  return mlattr_document_new_from_mapped_file_with_layouts (filename, NULL, error);
}

/**
 * mlattr_document_new_from_mapped_file_with_layouts:
 * @filename: (type filename): what mlattr_document_new_from_mapped_file() takes
 * @layouts: (nullable): as for mlattr_document_new_with_layouts()
 * @error: return location for a #GError
 *
 * Does mlattr_document_new_from_mapped_file() for a model with a dialect of your own.
 *
 * Returns: (transfer full): the document, or %NULL
 *
 * Since: 0.2
 */
MlattrDocument *
mlattr_document_new_from_mapped_file_with_layouts (const char *filename,
                                                   MlattrLayouts *layouts,
                                                   GError **error)
{
  g_return_val_if_fail (filename != NULL, NULL);

  return open_file (&(Loader){ .mapped_path = filename, .layouts = layouts }, error);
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
  g_return_val_if_fail (g_task_is_valid (result, NULL), NULL);
  g_return_val_if_fail (g_async_result_is_tagged (result, mlattr_document_load_async), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
