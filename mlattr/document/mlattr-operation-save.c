/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-document-io.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/base/mlattr-save-stream.h>
#include <mlattr/bytecode/mlattr-bytecode.h>
#include <mlattr/bytecode/mlattr-jax-export-private.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/ir/mlattr-handle-private.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/source/mlattr-parameters-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/text/mlattr-operation-text.h>

/* Gives NULL unless the operation is the root of a model, or a clone of it. */
static MlattrSource *
get_source (MlattrOperation *operation)
{
  MlattrHandle *handle = mlattr_handle_resolve (operation);

  return handle->id == handle->program->root ? mlattr_program_get_source (handle->program) : NULL;
}

static MlattrFunctionType *
get_main_type (const MlattrProgram *program)
{
  guint body = mlattr_program_get_body (program, program->root);

  if (body != MLATTR_NO_INDEX)
    MLATTR_FOR_EACH_OPERATION (operation, program, body)
      if (g_strcmp0 (mlattr_program_get_operation (program, operation)->symbol, "main") == 0)
        return mlattr_program_get_function_type (program, operation);
  return NULL;
}

/* A jax.export file describes the arguments and results of `main`, so it fits only if they are
 * unchanged. */
static gboolean
fits_jax_export (MlattrSource *source, const MlattrProgram *program)
{
  return mlattr_program_get_jax_export (program) != NULL
         && mlattr_equal (get_main_type (program),
                          get_main_type (mlattr_source_get_program (source)));
}

static gboolean
write_jax_export (GBytes *file, MlattrProgram *program, MlattrSink *sink, GError **error)
{
  g_auto (MlattrSink) memory = { .cancellable = sink->cancellable };
  g_autoptr (GBytes) module = NULL;

  if (!program->origin->write (program->origin->data, program, program->root, &memory, error)
      || (module = mlattr_sink_steal_bytes (&memory, error)) == NULL)
    return FALSE;

  if (g_bytes_equal (module, mlattr_program_get_source (program)->bytes))
    {
      mlattr_sink_write (sink, g_bytes_get_data (file, NULL), g_bytes_get_size (file));
      return mlattr_sink_finish (sink, error);
    }
  return mlattr_jax_export_check_editable (file, error)
         && mlattr_jax_export_write (file, module, sink, error);
}

/* The sink need not have a stream. */
static gboolean
write_own_format (MlattrProgram *program, MlattrSink *sink, GError **error)
{
  MlattrSource *source = mlattr_program_get_source (program);
  MlattrContentKind content =
      mlattr_source_is_text (source) ? MLATTR_CONTENT_TEXT : MLATTR_CONTENT_BYTECODE;

  if (fits_jax_export (source, program)
      && (sink->stream == NULL
          || mlattr_stream_check_suffix (sink->stream, MLATTR_CONTENT_JAX_EXPORT, NULL)))
    return write_jax_export (mlattr_program_get_jax_export (program), program, sink, error);
  return (sink->stream == NULL || mlattr_stream_check_suffix (sink->stream, content, error))
         && program->origin->write (program->origin->data, program, program->root, sink, error);
}

/**
 * mlattr_operation_choose_format:
 * @self: a #MlattrOperation
 * @filename: (type filename) (nullable): the name to save it under
 *
 * Tells the format that the name promises. If it promises none, that is the format of the operation's
 * own file, or else text.
 *
 * Returns: the format
 *
 * Since: 0.3
 */
MlattrFileFormat
mlattr_operation_choose_format (MlattrOperation *self, const char *filename)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), MLATTR_FILE_FORMAT_TEXT);

  MlattrFileFormat format;

  if (filename != NULL && mlattr_file_format_from_name (filename, &format))
    return format;
  return get_source (self) != NULL ? get_source (self)->klass->format : MLATTR_FILE_FORMAT_TEXT;
}

/**
 * mlattr_operation_write:
 * @self: a #MlattrOperation
 * @stream: where to write, at the start of a file; it stays open
 * @format: text or bytecode
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Writes what mlattr_operation_save() would.
 *
 * Returns: whether all was written
 *
 * Since: 0.3
 */
gboolean
mlattr_operation_write (MlattrOperation *self,
                        GOutputStream *stream,
                        MlattrFileFormat format,
                        GCancellable *cancellable,
                        GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  MlattrProgram *program = mlattr_handle_resolve (self)->program;
  g_auto (MlattrSink) sink = { .stream = stream, .cancellable = cancellable };

  if (get_source (self) != NULL && get_source (self)->klass->format == format)
    {
      mlattr_stream_add_source (stream, program);
      return write_own_format (program, &sink, error);
    }

  if (format == MLATTR_FILE_FORMAT_TEXT)
    return mlattr_operation_print (self, stream, FALSE, cancellable, error);
  if (format == MLATTR_FILE_FORMAT_BYTECODE)
    return mlattr_operation_write_bytecode (self, stream, MLATTR_BYTECODE_VERSION, cancellable,
                                            error);
  return mlattr_fail (error, INVALID, "operations are saved as text or as bytecode");
}

/**
 * mlattr_operation_save:
 * @self: a #MlattrOperation
 * @file: the file to create or replace
 * @format: text or bytecode
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Saves an operation and all in it as a file, whole or not at all.
 *
 * The root of a document, or its clone, is written over that document's file if @format is the same.
 * All that no edit touched then stays as it was, whatever its dialect. A `jax.export` file stays one,
 * unless the type of `main` has changed or the name promises bytecode.
 *
 * Anything else is written anew, as by mlattr_operation_print() or in bytecode of
 * %MLATTR_BYTECODE_VERSION.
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
         && mlattr_operation_write (self, G_OUTPUT_STREAM (stream), format, cancellable, error)
         && mlattr_save_stream_commit (stream, cancellable, error);
}

static GBytes *
write_to_memory (MlattrOperation *operation, GError **error)
{
  g_auto (MlattrSink) sink = { 0 };

  if (get_source (operation) == NULL)
    return mlattr_operation_to_bytecode (operation, MLATTR_BYTECODE_VERSION, error);
  if (!write_own_format (mlattr_handle_resolve (operation)->program, &sink, error))
    return NULL;
  return mlattr_sink_steal_bytes (&sink, error);
}

/**
 * mlattr_document_new_from_operation:
 * @operation: a #MlattrOperation, usually the edited clone of a root
 * @error: return location for a #GError
 *
 * Saves the operation to memory, and opens that. A root keeps the format, the layouts and the
 * parameters of its document, and anything else becomes bytecode.
 *
 * Returns: (transfer full): the document
 *
 * Since: 0.3
 */
MlattrDocument *
mlattr_document_new_from_operation (MlattrOperation *operation, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (operation), NULL);

  MlattrProgram *program = mlattr_handle_resolve (operation)->program;
  g_autoptr (GBytes) bytes = write_to_memory (operation, error);
  g_autoptr (MlattrDocument) self =
      bytes != NULL ? mlattr_document_new_with_layouts (bytes, program->layouts, NULL, error)
                    : NULL;

  if (self == NULL
      || (get_source (operation) != NULL
          && !mlattr_source_bind_like (self->source, get_source (operation), error)))
    return NULL;

  mlattr_document_narrow_read_permissions (self, mlattr_object_get_read_permissions (program));
  return g_steal_pointer (&self);
}
