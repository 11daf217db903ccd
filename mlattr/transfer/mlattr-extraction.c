/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transfer/mlattr-extraction.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/document/mlattr-constant-context.h>
#include <mlattr/document/mlattr-constant-quantization.h>
#include <mlattr/transfer/mlattr-document-weights.h>
#include <mlattr/transfer/mlattr-export-private.h>
#include <mlattr/transfer/mlattr-overwrite-private.h>
#include <mlattr/weights/mlattr-npy.h>

/**
 * SECTION:mlattr-extraction
 * @title: MlattrExtraction
 * @short_description: Write constants as safetensors, .irpa or .npy
 *
 * An extraction does what `mlattr extract` does. A constant that is damaged or has no numbers is left
 * out, unless it was asked for by its name, and no file of weights is lost by overwriting.
 * An extraction is for one thread at a time.
 *
 * |[<!-- language="C" -->
 * g_autoptr (MlattrDocument) model = mlattr_document_new_from_mapped_file ("model.mlirbc", error);
 * if (model == NULL)
 *   return FALSE;
 *
 * g_autoptr (MlattrExtraction) weights =
 *     mlattr_extraction_new (model, NULL, MLATTR_EXTRACT_WEIGHTS_ONLY, error);
 * if (weights == NULL)
 *   return FALSE;
 *
 * g_autoptr (GFile) file = g_file_new_for_path ("weights.irpa");
 * g_autoptr (MlattrSaveStream) stream = mlattr_save_stream_new (file, error);
 * if (stream == NULL
 *     || !mlattr_extraction_write (weights, MLATTR_EXTRACT_FORMAT_IRPA, G_OUTPUT_STREAM (stream),
 *                                  NULL, NULL, NULL, error)
 *     || !mlattr_save_stream_commit (stream, NULL, error))
 *   return FALSE;
 * ]|
 */

struct _MlattrExtraction
{
  GObject parent_instance;

  MlattrDocument *document;
  MlattrExtractFlags flags;
  MlattrSaveFlags save_flags;
  GHashTable *required; /* the constants that were asked for by name */

  /* These are NULL-terminated arrays of strings. */
  GPtrArray *names;
  GPtrArray *skipped;
  GPtrArray *damaged;
};

struct _MlattrExtractionClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrExtraction, mlattr_extraction, G_TYPE_OBJECT)

static void
mlattr_extraction_finalize (GObject *object)
{
  MlattrExtraction *self = MLATTR_EXTRACTION (object);

  g_object_unref (self->document);
  g_hash_table_unref (self->required);
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->skipped);
  g_ptr_array_unref (self->damaged);
  G_OBJECT_CLASS (mlattr_extraction_parent_class)->finalize (object);
}

static void
mlattr_extraction_class_init (MlattrExtractionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_extraction_finalize;
}

static GPtrArray *
new_strings (void)
{
  return g_ptr_array_new_null_terminated (1, g_free, TRUE);
}

/* An extraction that a script makes without a constructor takes nothing from an empty document. */
static void
mlattr_extraction_init (MlattrExtraction *self)
{
  self->document = g_object_new (MLATTR_TYPE_DOCUMENT, NULL);
  self->required = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->names = new_strings ();
  self->skipped = new_strings ();
  self->damaged = new_strings ();
}

static gboolean
leave_out (MlattrExtraction *self,
           const char *name,
           const GError *cause,
           GPtrArray *notes,
           GError **error)
{
  if (g_hash_table_contains (self->required, name))
    return mlattr_pass_error (g_error_copy (cause), error);
  g_ptr_array_add (notes, g_strdup (cause->message));
  return TRUE;
}

static gboolean
choose (MlattrExtraction *self, MlattrConstant *constant, GError **error)
{
  const char *name = mlattr_constant_get_name (constant);
  g_autoptr (GError) cause = NULL;

  if (self->flags & MLATTR_EXTRACT_WEIGHTS_ONLY && !mlattr_constant_is_weight (constant))
    return TRUE;
  if (!mlattr_constant_check_exportable (constant, &cause))
    {
      GPtrArray *notes = mlattr_constant_check (constant, NULL) ? self->skipped : self->damaged;

      return leave_out (self, name, cause, notes, error);
    }

  g_ptr_array_add (self->names, g_strdup (name));
  return TRUE;
}

/**
 * mlattr_extraction_new:
 * @document: a #MlattrDocument
 * @patterns: (array zero-terminated=1) (nullable): names or globs, as for mlattr_document_select(),
 *   or %NULL for all constants
 * @flags: what to take
 * @error: return location for a #GError
 *
 * Chooses constants, without decoding any.
 *
 * Returns: (transfer full): the extraction, or %NULL if a pattern matches nothing, or is the name of
 *   a constant that cannot be written
 *
 * Since: 0.2
 */
MlattrExtraction *
mlattr_extraction_new (MlattrDocument *document,
                       const char *const *patterns,
                       MlattrExtractFlags flags,
                       GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (document), NULL);

  g_autoptr (MlattrExtraction) self = g_object_new (MLATTR_TYPE_EXTRACTION, NULL);
  g_set_object (&self->document, document);
  self->flags = flags;
  if (patterns != NULL && *patterns == NULL)
    return g_steal_pointer (&self);

  g_autoptr (GPtrArray) constants = mlattr_document_select (document, patterns, error);
  if (constants == NULL)
    return NULL;

  for (; patterns != NULL && *patterns != NULL; patterns++)
    {
      g_autoptr (MlattrConstant) named = mlattr_document_lookup (document, *patterns, NULL);

      if (named != NULL)
        g_hash_table_add (self->required, g_strdup (mlattr_constant_get_name (named)));
    }

  for (guint i = 0; i < constants->len; i++)
    if (!choose (self, constants->pdata[i], error))
      return NULL;
  return g_steal_pointer (&self);
}

/**
 * mlattr_extraction_set_force:
 * @self: a #MlattrExtraction
 * @force: whether to allow it
 *
 * Lets mlattr_extraction_write() take the place of weights that would be lost.
 *
 * Since: 0.2
 */
void
mlattr_extraction_set_force (MlattrExtraction *self, gboolean force)
{
  g_return_if_fail (MLATTR_IS_EXTRACTION (self));

  self->save_flags = force ? MLATTR_SAVE_FORCE : MLATTR_SAVE_DEFAULT;
}

static MlattrView *
read_view (MlattrExtraction *self, const char *name, GError **error)
{
  g_autoptr (MlattrConstant) constant = mlattr_document_lookup (self->document, name, NULL);

  if (self->flags & MLATTR_EXTRACT_DEQUANTIZE && mlattr_constant_get_quant_type (constant) != NULL)
    return mlattr_constant_dequantize (constant, error);

  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, error);
  return value != NULL ? mlattr_elements_attr_get_view (value, error) : NULL;
}

/* Tells whether a damaged constant may have caused @error. A limit or a refused overwrite is no
 * damage. */
static gboolean
may_be_damage (const GError *error)
{
  return error->domain == MLATTR_DATA_ERROR && error->code != MLATTR_DATA_ERROR_LIMIT
         && error->code != MLATTR_DATA_ERROR_WOULD_LOSE;
}

static gboolean
leave_out_unreadable (MlattrExtraction *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) readable = new_strings ();
  g_autoptr (GPtrArray) notes = new_strings ();

  for (guint i = 0; i < self->names->len; i++)
    {
      const char *name = self->names->pdata[i];
      g_autoptr (GError) cause = NULL;

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;

      g_autoptr (MlattrView) view = read_view (self, name, &cause);
      if (view != NULL || !may_be_damage (cause))
        g_ptr_array_add (readable, g_strdup (name));
      else if (!leave_out (self, name, cause, notes, error))
        return FALSE;
    }

  g_ptr_array_extend_and_steal (self->damaged, g_steal_pointer (&notes));
  g_ptr_array_unref (self->names);
  self->names = g_steal_pointer (&readable);
  return TRUE;
}

static gboolean
write_npy (MlattrExtraction *self, const MlattrExport *export, GError **error)
{
  if (self->names->len != 1)
    return mlattr_fail (error, INVALID, "a .npy file holds one constant, not %u", self->names->len);

  const char *name = self->names->pdata[0];
  g_autoptr (MlattrConstant) constant = mlattr_document_lookup (self->document, name, NULL);
  g_autoptr (MlattrView) view = read_view (self, name, error);
  return view != NULL
         && mlattr_check_overwrite_with_array (export->stream, export->flags, view, self->document,
                                               constant, error)
         && mlattr_view_write_npy (view, export->stream, export->cancellable, error);
}

static gboolean
write_chosen (MlattrExtraction *self, const MlattrExport *export, GError **error)
{
  return mlattr_document_export (self->document, (const char *const *) self->names->pdata, export,
                                 error);
}

/**
 * mlattr_extraction_write:
 * @self: a #MlattrExtraction
 * @format: what to write
 * @stream: where to write; it stays open
 * @cancellable: (nullable): a #GCancellable
 * @progress: (scope call) (nullable) (closure progress_data): a function to report progress to
 * @progress_data: data for @progress
 * @error: return location for a #GError
 *
 * Writes the constants, of which one is decoded at a time.
 *
 * A #MlattrSaveStream overwrites a file of weights only with a newer version of itself: every key is
 * still there with its type, no data is stripped, and if both name a model it is the same one.
 * Otherwise the error is %MLATTR_DATA_ERROR_WOULD_LOSE.
 *
 * Returns: whether the file was written
 *
 * Since: 0.2
 */
gboolean
mlattr_extraction_write (MlattrExtraction *self,
                         MlattrExtractFormat format,
                         GOutputStream *stream,
                         GCancellable *cancellable,
                         MlattrProgressFunc progress,
                         gpointer progress_data,
                         GError **error)
{
  g_return_val_if_fail (MLATTR_IS_EXTRACTION (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  MlattrExport export = {
    .format = format,
    .flags = self->save_flags,
    .dequantizes = (self->flags & MLATTR_EXTRACT_DEQUANTIZE) != 0,
    .stream = stream,
    .cancellable = cancellable,
    .progress = progress,
    .progress_data = progress_data,
  };

  if (format == MLATTR_EXTRACT_FORMAT_NPY)
    return write_npy (self, &export, error);

  /* A wrong digit is found only when a constant is decoded, and by then the header lists the
   * tensor. That is rare. So if the stream can start over, the constants are checked only after a
   * first attempt has failed. */
  if (mlattr_stream_can_start_over (stream))
    {
      g_autoptr (GError) failure = NULL;

      if (write_chosen (self, &export, &failure))
        return TRUE;
      if (!may_be_damage (failure))
        return mlattr_pass_error (g_steal_pointer (&failure), error);
      if (!mlattr_stream_start_over (stream, error))
        return FALSE;
    }
  return leave_out_unreadable (self, cancellable, error) && write_chosen (self, &export, error);
}

/**
 * mlattr_extraction_list_names:
 * @self: a #MlattrExtraction
 *
 * Lists the constants to be written, or after mlattr_extraction_write() those that were.
 *
 * Returns: (transfer full) (array zero-terminated=1): their names
 *
 * Since: 0.2
 */
char **
mlattr_extraction_list_names (MlattrExtraction *self)
{
  g_return_val_if_fail (MLATTR_IS_EXTRACTION (self), NULL);

  return g_strdupv ((char **) self->names->pdata);
}

/**
 * mlattr_extraction_list_skipped:
 * @self: a #MlattrExtraction
 *
 * Tells of the constants that are left out because they have no data, or no numbers.
 *
 * Returns: (transfer full) (array zero-terminated=1): a message for each, with its name and the cause
 *
 * Since: 0.2
 */
char **
mlattr_extraction_list_skipped (MlattrExtraction *self)
{
  g_return_val_if_fail (MLATTR_IS_EXTRACTION (self), NULL);

  return g_strdupv ((char **) self->skipped->pdata);
}

/**
 * mlattr_extraction_list_damaged:
 * @self: a #MlattrExtraction
 *
 * Tells of the constants that are left out because they cannot be read. Only
 * mlattr_extraction_write() finds them all.
 *
 * Returns: (transfer full) (array zero-terminated=1): a message for each, with its name and the cause
 *
 * Since: 0.2
 */
char **
mlattr_extraction_list_damaged (MlattrExtraction *self)
{
  g_return_val_if_fail (MLATTR_IS_EXTRACTION (self), NULL);

  return g_strdupv ((char **) self->damaged->pdata);
}
