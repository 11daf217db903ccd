/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transfer/mlattr-overwrite-private.h>

#include <mlattr/base/mlattr-file.h>
#include <mlattr/document/mlattr-constant-private.h>
#include <mlattr/document/mlattr-constant-quantization.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/revision/mlattr-edit-private.h>
#include <mlattr/revision/mlattr-quantized-values-private.h>
#include <mlattr/revision/mlattr-random-fill-private.h>
#include <mlattr/transfer/mlattr-document-weights.h>
#include <mlattr/transfer/mlattr-split-model-private.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/weights/mlattr-npy.h>
#include <mlattr/weights/mlattr-weights-private.h>

static gboolean
is_splat (MlattrView *view, MlattrShapedType *type)
{
  g_autoptr (MlattrDenseElementsAttr) value = mlattr_view_dup_stored_elements (view, type);

  return value != NULL && mlattr_elements_attr_is_splat (MLATTR_ELEMENTS_ATTR (value));
}

/* Whether the constant is what a strip makes of @old. */
static gboolean
is_stripped_from (MlattrConstant *constant, MlattrView *old)
{
  MlattrShapedType *type = mlattr_constant_get_value_type (constant);

  if (is_splat (old, type))
    return FALSE;
  if (mlattr_constant_get_storage (constant) == MLATTR_STORAGE_SPLAT)
    return TRUE;

  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, NULL);
  g_autoptr (MlattrView) view = value != NULL ? mlattr_elements_attr_get_view (value, NULL) : NULL;
  MlattrRandomFill fill = {
    .stream = mlattr_source_get_fill_stream (constant->journal->source, constant->index),
    .quantization = mlattr_constant_get_quantization (constant),
  };

  if (view == NULL || mlattr_views_store_alike (view, old, type))
    return FALSE;
  if (is_splat (view, type))
    return TRUE;
  return mlattr_random_fill_fit (&fill, type, old, NULL, NULL)
         && mlattr_random_fill_explains (&fill, view);
}

/* The same, for a file that may have real values. */
static gboolean
is_stripped_from_saved (MlattrConstant *constant, MlattrView *old)
{
  g_autoptr (MlattrView) stored = NULL;

  if (mlattr_constant_get_quantization (constant) != NULL)
    stored = mlattr_source_quantize (constant->journal->source, constant->index, old, NULL, NULL);
  return is_stripped_from (constant, stored != NULL ? stored : old);
}

static gboolean
fail_to_keep (const char *name, GError **error)
{
  g_autofree char *quoted = mlattr_quote (name, -1);

  return mlattr_fail (error, WOULD_LOSE,
                      "it has this model's data for %s, which the new file would lack: write "
                      "another file, or use --force",
                      quoted);
}

static gboolean
would_lose (MlattrDocument *self,
            const guint8 *is_written,
            MlattrWeights *old,
            const MlattrImportPair *pair)
{
  if (pair->record == MLATTR_NO_INDEX || !is_written[pair->record])
    return TRUE;

  g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (self, pair->record, NULL);
  if (!mlattr_constant_check_exportable (constant, NULL))
    return TRUE;

  g_autoptr (MlattrView) view = mlattr_weights_get_view_for (
      old, pair->tensor, mlattr_constant_get_value_type (constant), NULL);
  return view != NULL && is_stripped_from_saved (constant, view);
}

/* A checkpoint or an archive that mlattr did not write belongs to the model where a name and a type
 * fit. Its other tensors are not the model's to guard. */
static gboolean
would_lose_foreign (MlattrDocument *self,
                    const guint8 *is_written,
                    MlattrWeights *old,
                    const MlattrImportPair *pair)
{
  if (pair->record == MLATTR_NO_INDEX)
    return FALSE;

  const MlattrConstantRecord *record = mlattr_source_get_record (self->source, pair->record);
  g_autoptr (MlattrView) view =
      record->type != NULL ? mlattr_weights_get_view_for (old, pair->tensor, record->type, NULL)
                           : NULL;
  g_autoptr (MlattrShapedType) fitting =
      view != NULL ? mlattr_view_choose_type (view, record->type, NULL) : NULL;
  if (fitting == NULL)
    return FALSE;

  /* A parameter is written under its name, where the program would not find it by its key. */
  g_autofree char *name = mlattr_source_dup_name (self->source, pair->record);
  if (record->storage == MLATTR_STORAGE_PARAMETER && !g_str_equal (name, pair->tensor))
    return TRUE;
  return would_lose (self, is_written, old, pair);
}

static gboolean
check_weights (MlattrDocument *self, const char *const *names, MlattrWeights *old, GError **error)
{
  guint n_records = self->source->records->len;
  g_autofree guint8 *is_written = g_malloc0 (n_records + 1);
  g_auto (MlattrPairing) pairing;

  if (!mlattr_pairing_init (&pairing, self->source, old, FALSE, NULL)
      || pairing.origin == MLATTR_WEIGHTS_ORIGIN_OTHER_MODEL)
    return TRUE;

  for (; *names != NULL; names++)
    is_written[MIN (mlattr_source_find_name (self->source, *names), n_records)] = TRUE;

  for (guint i = 0; i < pairing.pairs->len; i++)
    {
      const MlattrImportPair *pair = &g_array_index (pairing.pairs, MlattrImportPair, i);
      gboolean is_lost = pairing.origin == MLATTR_WEIGHTS_ORIGIN_SAME_MODEL
                             ? would_lose (self, is_written, old, pair)
                             : would_lose_foreign (self, is_written, old, pair);

      if (is_lost)
        return fail_to_keep (pair->tensor, error);
    }
  return TRUE;
}

static gboolean
is_nonzero_splat (MlattrConstant *constant)
{
  if (mlattr_constant_get_storage (constant) != MLATTR_STORAGE_SPLAT)
    return FALSE;

  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, NULL);
  g_autoptr (MlattrStatistics) statistics =
      value != NULL ? mlattr_elements_attr_get_statistics (value, 0, NULL, NULL) : NULL;
  return statistics != NULL && mlattr_statistics_get_n_zeros (statistics) == 0;
}

/* An array names neither its model nor its constant, so only its type and values can tell. */
static gboolean
check_array (MlattrDocument *self, const char *name, const char *filename, GError **error)
{
  g_autoptr (MlattrConstant) constant = mlattr_document_lookup (self, name, NULL);
  MlattrShapedType *type = mlattr_constant_get_value_type (constant);
  g_autoptr (GBytes) bytes = mlattr_map_file (filename, NULL);
  if (bytes == NULL)
    return TRUE;

  g_autoptr (MlattrView) old =
      mlattr_view_new_from_npy_for (bytes, mlattr_shaped_type_get_element_type (type), NULL);
  g_autoptr (MlattrShapedType) fitting =
      old != NULL ? mlattr_view_choose_type (old, type, NULL) : NULL;
  if (fitting == NULL || is_nonzero_splat (constant) || !is_stripped_from_saved (constant, old))
    return TRUE;
  return fail_to_keep (name, error);
}

static gboolean
check_file (MlattrDocument *self, const char *const *names, const char *filename, GError **error)
{
  g_autoptr (MlattrWeights) old = mlattr_weights_open_replaced (filename);

  if (old != NULL)
    return check_weights (self, names, old, error);
  if (g_strv_length ((char **) names) == 1)
    return check_array (self, names[0], filename, error);
  return TRUE;
}

gboolean
mlattr_document_check_overwrite (MlattrDocument *self,
                                 const char *const *names,
                                 const char *filename,
                                 GError **error)
{
  if (check_file (self, names, filename, error))
    return TRUE;

  g_autofree char *name = g_filename_display_name (filename);
  g_prefix_error (error, "%s: ", name);
  return FALSE;
}
