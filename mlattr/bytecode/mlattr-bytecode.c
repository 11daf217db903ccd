/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-bytecode.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/bytecode/program/mlattr-bytecode-file-private.h>
#include <mlattr/ir/mlattr-handle-private.h>

/**
 * SECTION:mlattr-bytecode
 * @title: Bytecode
 * @short_description: Write operations, attributes and types in MLIR's binary form
 *
 * Output is deterministic and streamed. Inherent attributes go in the ordinary dictionary, where
 * every release finds them; only an operation with native properties is written in the layout of one
 * release. Inline tensors of 1 KiB and more start at a multiple of 64 bytes.
 *
 * To read bytecode, open a #MlattrDocument.
 */

static gboolean
write_file (MlattrOperation *root, MlattrSink *sink, guint version, GError **error)
{
  MlattrHandle *handle = mlattr_handle_resolve (root);
  MlattrProgram *program = handle->program;

  if (!mlattr_handle_check_not_erased (root, error))
    return FALSE;
  if (!program->is_frozen && handle->id == program->root && !program->file->klass->is_text
      && mlattr_program_get_bytecode_file (program)->container.version == version)
    return mlattr_write_over_tables (program, sink, error);
  return mlattr_write_new_bytecode (program, handle->id, version, sink, error);
}

/**
 * mlattr_operation_write_bytecode:
 * @self: a #MlattrOperation
 * @stream: where to write, at the start of a file; it stays open
 * @version: from 0 to %MLATTR_BYTECODE_VERSION
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Writes the operation and all in it as a bytecode file. This is refused, naming the operation, if
 * any is opaque, uses a value from outside, or has properties in a dialect whose layouts mlattr
 * lacks. The root of a document has that document's #MlattrLayouts too.
 *
 * The clone of a root, in the version of its own file, is written as mlattr_operation_save() does.
 *
 * Returns: whether all was written
 */
gboolean
mlattr_operation_write_bytecode (MlattrOperation *self,
                                 GOutputStream *stream,
                                 guint version,
                                 GCancellable *cancellable,
                                 GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  g_auto (MlattrSink) sink = { .stream = stream, .cancellable = cancellable };

  if (!mlattr_stream_check_suffix (stream, MLATTR_CONTENT_BYTECODE, error))
    return FALSE;

  mlattr_stream_add_source (stream, mlattr_handle_resolve (self)->program);
  return write_file (self, &sink, version, error);
}

/**
 * mlattr_operation_to_bytecode:
 * @self: a #MlattrOperation
 * @version: from 0 to %MLATTR_BYTECODE_VERSION
 * @error: return location for a #GError
 *
 * Gets what mlattr_operation_write_bytecode() would write.
 *
 * Returns: (transfer full): the file's bytes
 */
GBytes *
mlattr_operation_to_bytecode (MlattrOperation *self, guint version, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  g_auto (MlattrSink) sink = { 0 };

  return write_file (self, &sink, version, error) ? mlattr_sink_steal_bytes (&sink, error) : NULL;
}
