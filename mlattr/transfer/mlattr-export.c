/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transfer/mlattr-document-weights.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/document/mlattr-constant-private.h>
#include <mlattr/document/mlattr-constant-quantization.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/formats/mlattr-weights-source-private.h>
#include <mlattr/revision/mlattr-edit-private.h>
#include <mlattr/revision/mlattr-parameter-edits-private.h>
#include <mlattr/revision/mlattr-quantized-values-private.h>
#include <mlattr/revision/mlattr-weight-rule-private.h>
#include <mlattr/revision/mlattr-write-constant-private.h>
#include <mlattr/transfer/mlattr-export-private.h>
#include <mlattr/transfer/mlattr-overwrite-private.h>
#include <mlattr/transfer/mlattr-split-model-private.h>
#include <mlattr/transfer/mlattr-value-hashes-private.h>
#include <mlattr/values/mlattr-view-quantize-private.h>
#include <mlattr/values/types/mlattr-types-private.h>
#include <mlattr/weights/mlattr-weights-private.h>

/**
 * SECTION:mlattr-document-weights
 * @title: Exporting and importing weights
 * @short_description: Take a model's weights out, and put them back
 *
 * mlattr_document_export_safetensors() writes constants as a safetensors file, and
 * mlattr_document_import_weights() replaces constants from one. A #MlattrExtraction also writes
 * other formats, leaves out damaged constants, and can overwrite a file by force.
 */

/**
 * mlattr_constant_check_exportable:
 * @self: a #MlattrConstant
 * @error: return location for a #GError
 *
 * Checks, without decoding it, that the constant has data and that this is numbers.
 *
 * Returns: whether a safetensors or .npy file can carry it
 */
gboolean
mlattr_constant_check_exportable (MlattrConstant *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), FALSE);

  const char *name = mlattr_constant_get_name (self);

  if (!mlattr_constant_check (self, error))
    return FALSE;

  g_autoptr (MlattrEdit) edit = mlattr_journal_dup_edit (self->journal, self->index);
  if (!mlattr_source_check_has_data (self->journal->source, self->index, edit, error))
    return mlattr_prefix_constant_name (name, error);
  if (g_str_equal (name, MLATTR_METADATA_KEY))
    return mlattr_fail (error, UNSUPPORTED, "safetensors reserves its name")
           || mlattr_prefix_constant_name (name, error);

  MlattrShapedType *type = mlattr_constant_get_value_type (self);
  if (mlattr_constant_get_storage (self) != MLATTR_STORAGE_RESOURCE
      && !mlattr_check_number_type (mlattr_shaped_type_get_element_type (type), error))
    return mlattr_prefix_constant_name (name, error);
  return mlattr_shaped_type_get_data_size (type, &(guint64){ 0 }, error)
         || mlattr_prefix_constant_name (name, error);
}

static MlattrShapedType *
dup_real_type (MlattrConstant *constant)
{
  MlattrQuantizedType *quantization = mlattr_constant_get_quantization (constant);
  gsize rank;
  const gint64 *shape =
      mlattr_shaped_type_get_shape (mlattr_constant_get_value_type (constant), &rank);

  if (mlattr_constant_get_quant_type (constant) == NULL)
    return NULL;

  /* If the scales cannot be read, any type will do, since writing the values fails. */
  MlattrType *real_type = quantization != NULL ? mlattr_quantized_type_peek_real_type (quantization)
                                               : mlattr_type_peek_f32 ();
  return mlattr_tensor_of (shape, rank, real_type, NULL);
}

typedef struct
{
  MlattrRevision *revision;
  MlattrWeights *weights;    /* NULL unless the document is a file of weights */
  MlattrDataFlow *data_flow; /* NULL if it is one */
  guint8 *is_written;        /* for each constant */
  MlattrWeightsWriter *writer;
  const MlattrExport *export;
} Exporter;

static void
add_constant (Exporter *self, MlattrConstant *constant)
{
  guint index = constant->index;

  self->is_written[index] = TRUE;
  if (self->weights == NULL)
    {
      const char *name = mlattr_constant_get_name (constant);
      g_autoptr (MlattrShapedType) real_type =
          self->export->dequantizes ? dup_real_type (constant) : NULL;

      if (real_type != NULL)
        mlattr_write_real_values_as (self->writer, name, self->revision, index, real_type);
      else
        mlattr_write_constant_as (self->writer, name, self->revision, index, NULL);
      mlattr_describe_tensor (self->writer, self->revision->source, self->data_flow, index,
                              mlattr_revision_get_edit (self->revision, index));
      return;
    }

  /* An entry that goes from one archive to another is copied as it is. */
  MlattrWeight *weight = self->weights->tensors->pdata[index];
  if (self->export->format == MLATTR_EXTRACT_FORMAT_IRPA && weight->note != NULL)
    mlattr_weights_writer_add_entry (self->writer, weight, NULL, NULL, NULL, NULL);
  else
    mlattr_write_constant_as (self->writer, weight->name, self->revision, index, NULL);
}

/* The metadata is copied, because converted weights still belong to the model that they came
 * from. */
static void
copy_metadata (gpointer key, gpointer value, gpointer writer)
{
  if (!g_str_has_prefix (key, MLATTR_TYPE_KEY_PREFIX))
    mlattr_weights_writer_set_metadata (writer, key, value);
}

static gboolean
add_constants (MlattrDocument *self, const char *const *names, Exporter *exporter, GError **error)
{
  guint n_weights = 0;

  for (guint i = 0; names != NULL && names[i] != NULL; i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_lookup (self, names[i], error);

      if (constant == NULL || !mlattr_constant_check_exportable (constant, error))
        return FALSE;
      add_constant (exporter, constant);
    }

  for (guint i = 0; i < self->source->records->len; i++)
    {
      g_autoptr (MlattrConstant) constant =
          names == NULL ? mlattr_document_get_constant (self, i, NULL) : NULL;

      n_weights +=
          mlattr_is_weight (self->source, i, mlattr_revision_get_edit (exporter->revision, i));
      if (constant != NULL && mlattr_constant_check_exportable (constant, NULL))
        add_constant (exporter, constant);
    }

  if (exporter->weights != NULL)
    {
      g_hash_table_foreach (exporter->weights->metadata, copy_metadata, exporter->writer);
      return TRUE;
    }

  g_autofree char *value_hashes =
      mlattr_dup_value_hashes (exporter->revision, exporter->data_flow, exporter->is_written);
  mlattr_describe_model (exporter->writer, self->source, n_weights, value_hashes);
  return TRUE;
}

gboolean
mlattr_document_write_weights (MlattrDocument *self,
                               MlattrWeightsWriter *writer,
                               const MlattrExport *export,
                               GError **error)
{
  g_auto (MlattrSink) sink = {
    .stream = export->stream,
    .cancellable = export->cancellable,
    .progress = export->progress,
    .progress_data = export->progress_data,
  };
  gboolean is_irpa = export->format == MLATTR_EXTRACT_FORMAT_IRPA;
  MlattrContentKind content = is_irpa ? MLATTR_CONTENT_IRPA : MLATTR_CONTENT_SAFETENSORS;

  if (!mlattr_stream_check_suffix (export->stream, content, error)
      || !mlattr_check_overwrite (export->stream, export->flags, writer, self, error))
    return FALSE;

  mlattr_stream_add_source (export->stream, self);
  if (is_irpa)
    return mlattr_weights_writer_write_irpa (writer, &sink, error);
  return mlattr_weights_writer_write_safetensors (writer, &sink, error);
}

gboolean
mlattr_document_export (MlattrDocument *self,
                        const char *const *names,
                        const MlattrExport *export,
                        GError **error)
{
  g_autoptr (MlattrRevision) revision = mlattr_journal_dup_revision (self->journal, NULL);
  g_autoptr (MlattrWeightsWriter) writer = mlattr_weights_writer_new ();
  MlattrWeights *weights = mlattr_source_get_weights (self->source);
  g_autoptr (MlattrDataFlow) data_flow =
      weights == NULL ? mlattr_data_flow_new (self->source) : NULL;
  g_autofree guint8 *is_written = g_malloc0 (self->source->records->len);
  Exporter exporter = {
    .revision = revision,
    .weights = weights,
    .data_flow = data_flow,
    .is_written = is_written,
    .writer = writer,
    .export = export,
  };

  return add_constants (self, names, &exporter, error)
         && mlattr_document_write_weights (self, writer, export, error);
}

/**
 * mlattr_document_export_safetensors:
 * @self: a #MlattrDocument
 * @names: (array zero-terminated=1) (nullable): the constants to write, or %NULL for all that
 *   mlattr_constant_check_exportable() accepts
 * @stream: where to write; it stays open
 * @cancellable: (nullable): a #GCancellable
 * @progress: (scope call) (nullable) (closure progress_data): a function to report progress to
 * @progress_data: data for @progress
 * @error: return location for a #GError
 *
 * Writes constants as a safetensors file. One is decoded at a time. A #MlattrSaveStream is refused
 * as by mlattr_extraction_write().
 *
 * Returns: whether all were written
 */
gboolean
mlattr_document_export_safetensors (MlattrDocument *self,
                                    const char *const *names,
                                    GOutputStream *stream,
                                    GCancellable *cancellable,
                                    MlattrProgressFunc progress,
                                    gpointer progress_data,
                                    GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  MlattrExport export = {
    .format = MLATTR_EXTRACT_FORMAT_SAFETENSORS,
    .stream = stream,
    .cancellable = cancellable,
    .progress = progress,
    .progress_data = progress_data,
  };
  return mlattr_document_export (self, names, &export, error);
}
