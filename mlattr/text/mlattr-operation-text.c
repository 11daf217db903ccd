/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-operation-text.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/ir/mlattr-handle-private.h>
#include <mlattr/ir/mlattr-verify-private.h>
#include <mlattr/text/program/mlattr-print-operation-private.h>
#include <mlattr/text/program/mlattr-text-file-private.h>

/**
 * SECTION:mlattr-operation-text
 * @title: Operations as text
 * @short_description: Parse and print the operations of an .mlir file
 *
 * Text is MLIR's generic form, which any release reads, and the custom forms of a few common
 * operations. Aliases, locations and the resource section are read and written.
 */

/**
 * mlattr_operation_parse:
 * @text: the text of an MLIR file
 * @error: return location for a #GError
 *
 * Parses operations in the generic form, and in the custom forms of `module`, `func.func`,
 * `return`, `call`, `arith.constant`, `stablehlo.constant`, `memref.alloc`, `memref.global`,
 * `memref.get_global`, `memref.subview`, `util.func` and `util.return`. Unless the text is one module,
 * its operations are put in a new one, as MLIR does. For any other syntax, see
 * mlattr_document_get_root().
 *
 * Names and types of values are checked. The rules of each dialect are not.
 *
 * Returns: (transfer full): the module
 */
MlattrOperation *
mlattr_operation_parse (const char *text, GError **error)
{
  g_return_val_if_fail (text != NULL, NULL);

  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));
  g_auto (MlattrOutline) outline = { 0 };

  if (!mlattr_scan_text (&outline, bytes, NULL, error))
    return NULL;

  g_autoptr (MlattrProgram) program = mlattr_read_text_program (bytes, &outline, NULL);
  guint root = program->root;
  if (!mlattr_program_check_file (program, error)
      || !mlattr_program_detach_from_file (program, error))
    return NULL;
  return g_object_ref (mlattr_program_get_handle (program, MLATTR_PART_OPERATION, root));
}

gboolean
mlattr_print_operation (MlattrOperation *operation,
                        const MlattrPrintOptions *options,
                        MlattrSink *sink,
                        GError **error)
{
  MlattrHandle *handle = mlattr_handle_resolve (operation);
  MlattrProgram *program = handle->program;

  if (!mlattr_handle_check_not_erased (operation, error))
    return FALSE;
  if (program->file != NULL)
    return program->file->klass->print (program, handle->id, options, sink, error);
  return mlattr_print_program (program, handle->id, NULL, options, sink, error);
}

/**
 * mlattr_operation_print:
 * @self: a #MlattrOperation
 * @stream: where to write; it stays open
 * @generic: whether to use the generic form even where mlattr knows a custom one
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Writes the operation and all in it as an MLIR file. If some of it is in custom syntax that mlattr
 * cannot parse, it is written as its file spells it, unless @generic is set. Otherwise this is refused,
 * naming the operation, if any is opaque or uses a value from outside.
 *
 * Returns: whether all was written
 */
gboolean
mlattr_operation_print (MlattrOperation *self,
                        GOutputStream *stream,
                        gboolean generic,
                        GCancellable *cancellable,
                        GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  g_auto (MlattrSink) sink = { .stream = stream, .cancellable = cancellable };
  MlattrPrintOptions options = { .is_generic = generic, .keeps_custom_syntax = !generic };

  if (!mlattr_stream_check_suffix (stream, MLATTR_CONTENT_TEXT, error))
    return FALSE;

  mlattr_stream_add_source (stream, mlattr_handle_resolve (self)->program);
  return mlattr_print_operation (self, &options, &sink, error);
}

/**
 * mlattr_operation_to_text:
 * @self: a #MlattrOperation
 * @generic: whether to use the generic form even where mlattr knows a custom one
 * @error: return location for a #GError
 *
 * Gets what mlattr_operation_print() would write.
 *
 * Returns: (transfer full): the text
 */
char *
mlattr_operation_to_text (MlattrOperation *self, gboolean generic, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  g_auto (MlattrSink) sink = { 0 };
  MlattrPrintOptions options = { .is_generic = generic, .keeps_custom_syntax = !generic };

  return mlattr_print_operation (self, &options, &sink, error)
             ? mlattr_sink_steal_string (&sink, error)
             : NULL;
}
