/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transfer/mlattr-overwrite-private.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/base/mlattr-foreign-private.h>
#include <mlattr/base/mlattr-path-private.h>
#include <mlattr/document/mlattr-constant-private.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/formats/mlattr-weights-source-private.h>
#include <mlattr/revision/mlattr-write-constant-private.h>
#include <mlattr/source/mlattr-parameters-private.h>
#include <mlattr/transfer/mlattr-fingerprint-private.h>
#include <mlattr/transfer/mlattr-split-model-private.h>
#include <mlattr/transfer/mlattr-stripped-private.h>
#include <mlattr/weights/mlattr-dtypes-private.h>
#include <mlattr/weights/mlattr-npy.h>
#include <mlattr/weights/mlattr-readers-private.h>
#include <mlattr/weights/mlattr-tensor-bytes-private.h>

/* This key has the fingerprint of the model that an archive was written for. MLATTR_FINGERPRINT_KEY
 * would also decide where the tensors go, but those of an archive must go by their keys. */
#define MODEL_KEY "mlattr.model"

static gboolean
refuse (const char *path, const char *tensor, const char *reason, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *quoted = tensor != NULL ? mlattr_quote (tensor, -1) : NULL;
  g_autofree char *subject = quoted != NULL ? g_strconcat ("its tensor ", quoted, NULL) : NULL;

  return mlattr_fail (error, WOULD_LOSE, "%s: %s %s: write another file, or use --force", name,
                      subject != NULL ? subject : "it", reason);
}

#define HAS_OTHER_FORMAT "may hold weights that the new file would lack"
#define HAS_OTHER_TYPE "has another shape or type than what would take its place"
#define IS_STRIPPED "has data that the new file would lack, since that is stripped"

/* Leaves @bytes NULL if nothing at @path needs to be kept. */
static gboolean
map_old_weights (const char *path, MlattrSaveFlags flags, GBytes **bytes, GError **error)
{
  if (path == NULL || (flags & MLATTR_SAVE_FORCE) || !g_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;

  g_autoptr (GBytes) old = mlattr_map_file (path, NULL);
  if (old == NULL)
    return refuse (path, NULL, "cannot be read, and may hold weights", error);

  if (mlattr_is_safetensors (old) || mlattr_is_irpa (old) || mlattr_is_shard_index (old)
      || mlattr_name_foreign_format (old) != NULL)
    *bytes = g_steal_pointer (&old);
  return TRUE;
}

/* Weights never overwrite the model that they come from, even by force. */
static gboolean
check_is_not_model (const char *path, MlattrDocument *document, GError **error)
{
  return mlattr_source_get_weights (document->source) != NULL
         || mlattr_check_output (path, mlattr_object_get_input_files (document), error);
}

static gboolean
have_same_shape (MlattrShapedType *a, MlattrShapedType *b)
{
  gsize rank, other_rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (a, &rank);
  const gint64 *other = mlattr_shaped_type_get_shape (b, &other_rank);

  return mlattr_shape_equal (shape, rank, other, other_rank);
}

static MlattrType *
get_stored_element (MlattrShapedType *type)
{
  return mlattr_type_get_stored_type (mlattr_shaped_type_get_element_type (type));
}

/* Tells whether @tensor has the type of @old. If either has no type, their lengths are compared. */
static gboolean
keeps_type (const MlattrPendingTensor *tensor, const MlattrWeight *old)
{
  const MlattrWeight *original = tensor->original;
  gboolean keeps_note = original != NULL && (original->note != NULL || tensor->get_view == NULL);
  MlattrShapedType *type = tensor->type;
  guint64 length = 0;

  if (keeps_note && original->is_typed)
    type = original->type;
  if (type != NULL && old->is_typed && old->error == NULL)
    return have_same_shape (type, old->type)
           && mlattr_equal (get_stored_element (type), get_stored_element (old->type));

  if (tensor->get_view == NULL)
    return original != NULL && original->length == old->length;
  return mlattr_tensor_bytes_measure (tensor->type, &length, NULL) && length == old->length;
}

static MlattrView *
read_stored (MlattrSource *source, guint index, const MlattrEdit *edit, GError **error)
{
  g_autoptr (MlattrElementsAttr) value = mlattr_source_get_value (source, index, edit, error);

  return value != NULL ? mlattr_elements_attr_get_view (value, error) : NULL;
}

/* An entry that is copied from a bound archive may be stripped too. */
static gboolean
is_stripped_entry (MlattrWeight *entry, MlattrWeight *old, MlattrSource *source)
{
  GPtrArray *parameters = mlattr_source_find_parameters (source, entry->name);

  if (g_bytes_equal (entry->data, old->data))
    return FALSE;

  if (parameters != NULL)
    {
      guint index = ((const MlattrParameter *) parameters->pdata[0])->record;
      MlattrShapedType *type = mlattr_source_get_record (source, index)->type;
      g_autoptr (MlattrView) view = read_stored (source, index, NULL, NULL);
      g_autoptr (MlattrView) old_view =
          view != NULL ? mlattr_weight_get_view_for (old, type, NULL) : NULL;

      if (old_view != NULL)
        return mlattr_is_stripped (source, index, NULL, view, old_view);
    }

  g_autoptr (MlattrView) view = mlattr_weight_get_view (entry, NULL);
  g_autoptr (MlattrView) old_view = mlattr_weight_get_view (old, NULL);
  return view != NULL && old_view != NULL && mlattr_is_zeroed (view, old_view);
}

static gboolean
check_data (const char *path,
            const MlattrPendingTensor *tensor,
            MlattrWeight *old,
            MlattrSource *source,
            GError **error)
{
  guint index;
  MlattrRevision *revision = mlattr_pending_tensor_get_constant (tensor, &index);

  if (revision == NULL)
    return tensor->original == NULL || !is_stripped_entry (tensor->original, old, source)
           || refuse (path, old->name, IS_STRIPPED, error);

  const MlattrEdit *edit = mlattr_revision_get_edit (revision, index);
  g_autoptr (MlattrView) view = read_stored (revision->source, index, edit, error);
  if (view == NULL)
    return FALSE;

  g_autoptr (MlattrView) old_view = mlattr_weight_get_view_for (old, tensor->type, NULL);
  if (old_view == NULL)
    old_view = mlattr_weight_get_view (old, NULL);
  if (old_view == NULL)
    return refuse (path, old->name, "cannot be read", error);
  return !mlattr_is_stripped (revision->source, index, edit, view, old_view)
         || refuse (path, old->name, IS_STRIPPED, error);
}

/* Returns the model's fingerprint, or "" if the weights name no model or their shards disagree. */
static const char *
get_model (MlattrWeights *weights)
{
  return mlattr_weights_get_metadata (weights, MLATTR_FINGERPRINT_KEY)
             ?: mlattr_weights_get_metadata (weights, MODEL_KEY) ?: "";
}

void
mlattr_set_archive_model (MlattrWeightsWriter *writer, MlattrSource *source, GPtrArray *bound)
{
  g_autofree char *model = bound->len > 0
                               ? g_strdup (get_model (bound->pdata[0]))
                               : mlattr_dup_fingerprint (source, MLATTR_SPLIT_MODEL_VERSION);

  if (model[0] != '\0')
    mlattr_weights_writer_set_metadata (writer, MODEL_KEY, model);
}

static gboolean
is_of_other_model (MlattrWeights *old, MlattrWeightsWriter *writer, MlattrSource *source)
{
  const char *model = json_string_value (json_object_get (writer->metadata, MLATTR_FINGERPRINT_KEY)
                                             ?: json_object_get (writer->metadata, MODEL_KEY));

  if (model == NULL || model[0] == '\0' || get_model (old)[0] == '\0'
      || (g_str_equal (model, get_model (old)) && !mlattr_writer_has_other_uses (writer, old)))
    return FALSE;

  /* An earlier release may have given the same model another fingerprint. */
  g_auto (MlattrPairing) pairing;
  return !mlattr_pairing_init (&pairing, source, old, NULL, FALSE, NULL)
         || pairing.origin != MLATTR_WEIGHTS_ORIGIN_SAME_MODEL;
}

static gboolean
check_weights (const char *path,
               MlattrWeights *old,
               MlattrWeightsWriter *writer,
               MlattrSource *source,
               GError **error)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < writer->tensors->len; i++)
    {
      MlattrPendingTensor *tensor = writer->tensors->pdata[i];

      g_hash_table_insert (by_name, tensor->name, tensor);
    }

  for (guint i = 0; i < old->tensors->len; i++)
    {
      MlattrWeight *weight = old->tensors->pdata[i];
      const MlattrPendingTensor *tensor = g_hash_table_lookup (by_name, weight->name);

      if (tensor == NULL)
        return refuse (path, weight->name, "is one that the new file would lack", error);
      if (!keeps_type (tensor, weight))
        return refuse (path, weight->name, HAS_OTHER_TYPE, error);
    }
  if (old->tensors->len > 0 && is_of_other_model (old, writer, source))
    return refuse (path, NULL, "has the weights of another model", error);

  /* This reads the data, so it comes last. */
  for (guint i = 0; i < old->tensors->len; i++)
    {
      MlattrWeight *weight = old->tensors->pdata[i];

      if (!check_data (path, g_hash_table_lookup (by_name, weight->name), weight, source, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
mlattr_check_overwrite (GOutputStream *stream,
                        MlattrSaveFlags flags,
                        MlattrWeightsWriter *writer,
                        MlattrDocument *document,
                        GError **error)
{
  const char *path = mlattr_stream_get_replaced_path (stream);
  g_autoptr (GBytes) bytes = NULL;

  if (!check_is_not_model (path, document, error) || !map_old_weights (path, flags, &bytes, error))
    return FALSE;
  if (bytes == NULL)
    return TRUE;

  g_autoptr (MlattrWeights) old = mlattr_weights_new_from_bytes (bytes, NULL);
  if (old == NULL)
    return refuse (path, NULL, HAS_OTHER_FORMAT, error);
  return check_weights (path, old, writer, document->source, error);
}

/* A .npy file widens the types that NumPy lacks. */
static gboolean
keeps_array_type (MlattrView *view, MlattrView *old)
{
  MlattrType *type = mlattr_view_get_element_type (view);
  MlattrType *old_type = mlattr_view_get_element_type (old);
  const char *dtype;

  if (!mlattr_shape_equal (view->shape, view->rank, old->shape, old->rank))
    return FALSE;
  return mlattr_equal (type, old_type)
         || mlattr_equal (mlattr_dtypes_choose (MLATTR_DTYPES_NPY, type, &dtype), old_type);
}

static gboolean
is_stripped_constant (MlattrConstant *constant, MlattrView *old)
{
  MlattrSource *source = constant->journal->source;
  g_autoptr (MlattrEdit) edit = mlattr_journal_dup_edit (constant->journal, constant->index);
  g_autoptr (MlattrView) stored = read_stored (source, constant->index, edit, NULL);

  return stored == NULL || mlattr_is_stripped (source, constant->index, edit, stored, old);
}

gboolean
mlattr_check_overwrite_with_array (GOutputStream *stream,
                                   MlattrSaveFlags flags,
                                   MlattrView *view,
                                   MlattrDocument *document,
                                   MlattrConstant *constant,
                                   GError **error)
{
  const char *path = mlattr_stream_get_replaced_path (stream);
  g_autoptr (GBytes) bytes = NULL;

  /* The suffix is checked first, since it is the likelier mistake and --force does not help with
   * it. */
  if (!mlattr_stream_check_suffix (stream, MLATTR_CONTENT_NPY, error)
      || (document != NULL && !check_is_not_model (path, document, error))
      || !map_old_weights (path, flags, &bytes, error))
    return FALSE;
  if (bytes == NULL)
    return TRUE;

  g_autoptr (MlattrView) old =
      mlattr_view_new_from_npy_for (bytes, mlattr_view_get_element_type (view), NULL);
  if (old == NULL)
    return refuse (path, NULL, HAS_OTHER_FORMAT, error);
  if (!keeps_array_type (view, old))
    return refuse (path, NULL, HAS_OTHER_TYPE, error);
  if (constant != NULL ? is_stripped_constant (constant, old) : mlattr_is_zeroed (view, old))
    return refuse (path, NULL, IS_STRIPPED, error);
  return TRUE;
}
