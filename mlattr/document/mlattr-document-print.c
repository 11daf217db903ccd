/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-document-print.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/base/mlattr-path-private.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/formats/text/mlattr-text-source-private.h>
#include <mlattr/text/program/mlattr-print-operation-private.h>

/**
 * SECTION:mlattr-document-print
 * @title: Documents as text
 * @short_description: Read a model's operations, whatever its format
 *
 * Bytecode is printed straight from the file, one operation and one tensor at a time. The text is
 * that of mlattr_operation_print(), and VHLO keeps its own attributes and types.
 */

static GBytes *
save_to_memory (MlattrDocument *self, GError **error)
{
  g_autoptr (MlattrRevision) revision = mlattr_journal_dup_revision (self->journal, NULL);
  g_auto (MlattrSink) saved = { 0 };

  if (revision->edits == NULL)
    return g_bytes_ref (self->source->bytes);

  mlattr_revision_write (revision, &saved);
  return mlattr_sink_steal_bytes (&saved, error);
}

static gboolean
copy_elided (MlattrDocument *self,
             GBytes *text,
             gint64 max_elements,
             MlattrSink *sink,
             GError **error)
{
  g_autoptr (MlattrSource) source = text == self->source->bytes
                                        ? mlattr_source_ref (self->source)
                                        : mlattr_text_source_new (text, sink->cancellable, error);

  if (source == NULL)
    return FALSE;

  mlattr_text_source_write_elided ((MlattrTextSource *) source, max_elements, sink);
  return mlattr_sink_finish (sink, error);
}

static gboolean
print_document (MlattrDocument *self,
                gboolean generic,
                gint64 elide,
                MlattrSink *sink,
                GError **error)
{
  MlattrPrintOptions options = { .is_generic = generic,
                                 .elides = elide >= 0,
                                 .max_elements = elide };
  gboolean is_text = mlattr_document_get_format (self) == MLATTR_FILE_FORMAT_TEXT;

  if (is_text && options.elides && !generic)
    {
      g_autoptr (GBytes) text = save_to_memory (self, error);

      return text != NULL && copy_elided (self, text, elide, sink, error);
    }

  g_autoptr (MlattrOperation) root = mlattr_document_get_root (self, error);
  return root != NULL && mlattr_print_operation (root, &options, sink, error);
}

/**
 * mlattr_document_print:
 * @self: a #MlattrDocument
 * @stream: where to write; it stays open
 * @generic: whether to use the generic form even where mlattr knows a custom one
 * @elide: the most elements that a tensor is shown with, or %MLATTR_ELIDE_NOTHING
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Writes the document, with the edits made so far, as MLIR text. If the text could not say all that
 * the document does, this is refused, naming the operation, before anything is written.
 *
 * With @elide the text is for people, and is not refused. A larger tensor that is no splat becomes
 * `dense_resource<__elided__>`, and a larger resource loses its blob. Properties whose layout is
 * unknown show as `#mlattr.unread`. A text document is then copied rather than parsed, unless
 * @generic is set, so it may be in any custom syntax. Such text never replaces the document's own
 * file: that is %MLATTR_DATA_ERROR_WOULD_LOSE.
 *
 * Returns: whether all was written
 *
 * Since: 0.2
 */
gboolean
mlattr_document_print (MlattrDocument *self,
                       GOutputStream *stream,
                       gboolean generic,
                       gint64 elide,
                       GCancellable *cancellable,
                       GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  g_auto (MlattrSink) sink = { .stream = stream, .cancellable = cancellable };

  if (!mlattr_stream_check_suffix (stream, MLATTR_CONTENT_TEXT, error))
    return FALSE;
  if (elide >= 0
      && mlattr_is_among_files (mlattr_stream_get_replaced_path (stream),
                                mlattr_object_get_input_files (self)))
    return mlattr_fail (error, WOULD_LOSE,
                        "--elide is for reading, and would lose the weights of its input: "
                        "write another file, or use 'mlattr strip'");

  mlattr_stream_add_source (stream, self);
  return print_document (self, generic, elide, &sink, error);
}

/**
 * mlattr_document_to_text:
 * @self: a #MlattrDocument
 * @generic: whether to use the generic form even where mlattr knows a custom one
 * @elide: the most elements that a tensor is shown with, or %MLATTR_ELIDE_NOTHING
 * @error: return location for a #GError
 *
 * Gets what mlattr_document_print() would write.
 *
 * Returns: (transfer full): the text
 *
 * Since: 0.2
 */
char *
mlattr_document_to_text (MlattrDocument *self, gboolean generic, gint64 elide, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  g_auto (MlattrSink) sink = { 0 };

  if (!print_document (self, generic, elide, &sink, error))
    return NULL;
  if (sink.length > 0 && !g_utf8_validate_len ((const char *) sink.buffer, sink.length, NULL))
    return mlattr_fail_null (error, UNSUPPORTED,
                             "the text is not UTF-8: print it to a stream instead");
  return mlattr_sink_steal_string (&sink, error);
}
