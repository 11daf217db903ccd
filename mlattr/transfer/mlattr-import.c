/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/edit/mlattr-batch-private.h>

#include <mlattr/base/mlattr-permissions-private.h>
#include <mlattr/transfer/mlattr-document-weights.h>
#include <mlattr/transfer/mlattr-split-model-private.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>
#include <mlattr/values/mlattr-immutable-private.h>
#include <mlattr/weights/mlattr-weights-private.h>

static gboolean
has_values (MlattrBatch *self, guint index, MlattrView *view)
{
  MlattrShapedType *type = mlattr_source_get_record (self->source, index)->type;
  g_autoptr (MlattrView) old_view = mlattr_batch_get_view (self, index, NULL);

  return old_view != NULL && mlattr_views_store_alike (old_view, view, type);
}

static MlattrView *
get_view (MlattrWeights *weights,
          const MlattrImportPair *pair,
          MlattrShapedType *type,
          GError **error)
{
  g_autoptr (MlattrView) view = mlattr_weights_get_view_for (weights, pair->tensor, type, error);

  if (view == NULL || pair->mapping == NULL)
    return g_steal_pointer (&view);
  return mlattr_view_arrange (view, &pair->mapping->permutation, type, error);
}

static gboolean
import_pair (MlattrBatch *self,
             MlattrWeights *weights,
             const MlattrImportPair *pair,
             gboolean by_name,
             gboolean is_repeat,
             GError **error)
{
  MlattrShapedType *type = mlattr_source_get_record (self->source, pair->record)->type;

  if (type == NULL)
    {
      self->source->klass->check (self->source, pair->record, error);
      return mlattr_source_prefix_error (self->source, pair->record, error);
    }

  g_autoptr (MlattrView) given = get_view (weights, pair, type, error);
  if (given == NULL)
    return mlattr_source_prefix_error (self->source, pair->record, error);

  g_autoptr (MlattrView) view = mlattr_batch_dup_stored_view (self, pair->record, given, error);
  if (view == NULL)
    return FALSE;
  if (!by_name && !self->takes_real_values
      && mlattr_tensor_has_other_scales (weights, pair->tensor, self->source, pair->record))
    {
      (void) mlattr_fail (error, INVALID,
                          "it had other scales when its integers were extracted: use extract "
                          "--dequantize and replace --quantize, or --by-name to keep the integers");
      return mlattr_source_prefix_error (self->source, pair->record, error);
    }

  mlattr_batch_mark_reached (self, pair->record);
  if (has_values (self, pair->record, view))
    return TRUE;
  if (is_repeat)
    {
      (void) mlattr_fail (error, INVALID, "two tensors with different values belong to it");
      return mlattr_source_prefix_error (self->source, pair->record, error);
    }

  MlattrEdit request = {
    .index = pair->record,
    .view = view,
    .is_for_all_users = pair->is_for_all_users,
    .alignment = pair->alignment,
    .old_blob_size = pair->blob_size,
  };
  return mlattr_batch_add_replacement (self, request, error);
}

static gboolean
refuse_extra (MlattrBatch *self, const char *name, GError **error)
{
  g_autoptr (GError) unknown = NULL;
  g_autofree char *quoted = mlattr_quote (name, -1);

  if (mlattr_source_require_name (self->source, name, &(guint){ 0 }, &unknown))
    return mlattr_fail (error, NOT_FOUND, "the model has no place for %s: see --ignore-extra",
                        quoted);
  return mlattr_fail (error, NOT_FOUND, "%s (--ignore-extra passes over such tensors)",
                      unknown->message);
}

static void
note_extra (MlattrBatch *self, GPtrArray *extra)
{
  if (extra->len == 0)
    return;

  g_autofree char *names = mlattr_abridge_names (extra);
  mlattr_batch_add_note (self, "passed over %u tensor%s that the model has no constant for: %s",
                         extra->len, extra->len == 1 ? "" : "s", names);
}

static gboolean
has_weights_with_data (MlattrBatch *self)
{
  for (guint i = 0; i < self->source->records->len; i++)
    if (mlattr_batch_is_weight (self, i) && mlattr_batch_check_has_data (self, i, NULL))
      return TRUE;
  return FALSE;
}

/* A constant that the map marks as in no checkpoint needs no tensor, unless it is a resource that
 * has lost its data. */
static void
pass_over_null_mappings (MlattrBatch *self, GArray *without_key)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < without_key->len; i++)
    {
      guint record = g_array_index (without_key, guint, i);
      g_autofree char *name = mlattr_source_dup_name (self->source, record);

      if (mlattr_batch_get_storage (self, record) == MLATTR_STORAGE_NO_DATA
          && !mlattr_source_get_record (self->source, record)->is_placeholder)
        continue;
      mlattr_batch_mark_reached (self, record);
      g_ptr_array_add (names, mlattr_quote (name, -1));
    }
  if (names->len == 0)
    return;

  g_autofree char *list = mlattr_abridge_names (names);
  mlattr_batch_add_note (self, "kept the values of what the map says no checkpoint has: %s", list);
}

static gboolean
import (MlattrBatch *self,
        MlattrWeights *weights,
        MlattrImportFlags flags,
        GCancellable *cancellable,
        GError **error)
{
  g_autofree guint8 *is_paired = g_malloc0 (self->source->records->len);
  g_autoptr (GPtrArray) extra = g_ptr_array_new_with_free_func (g_free);
  gboolean by_name = (flags & MLATTR_IMPORT_BY_NAME) != 0;
  g_auto (MlattrPairing) pairing;

  if (!mlattr_pairing_init (&pairing, self->source, weights, self->name_map, by_name, error))
    return FALSE;
  if (pairing.origin == MLATTR_WEIGHTS_ORIGIN_OTHER_MODEL)
    return mlattr_fail (error, INVALID,
                        "the weights come from a different model, where a name may mean another "
                        "layer: use --by-name if the names are right");

  for (guint i = 0; i < pairing.pairs->len; i++)
    {
      const MlattrImportPair *pair = &g_array_index (pairing.pairs, MlattrImportPair, i);

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (pair->record == MLATTR_NO_INDEX && !(flags & MLATTR_IMPORT_IGNORE_EXTRA))
        return refuse_extra (self, pair->tensor, error);

      if (pair->record == MLATTR_NO_INDEX)
        g_ptr_array_add (extra, mlattr_quote (pair->tensor, -1));
      else if (!import_pair (self, weights, pair, by_name, is_paired[pair->record], error))
        return FALSE;
      else
        is_paired[pair->record] = TRUE;
    }

  /* It is no error if the model had nothing to extract, so that any model can be split and
   * joined. */
  if (extra->len == pairing.pairs->len
      && (pairing.origin != MLATTR_WEIGHTS_ORIGIN_SAME_MODEL || has_weights_with_data (self)))
    return mlattr_fail (error, NOT_FOUND, "no tensor belongs to a constant of the model");

  note_extra (self, extra);
  pass_over_null_mappings (self, pairing.without_key);
  self->n_known_weights = MAX (self->n_known_weights, pairing.n_weights);
  mlattr_object_inherit_read_permissions (self, weights);
  return TRUE;
}

/**
 * mlattr_batch_import_weights:
 * @self: a #MlattrBatch
 * @weights: the new values
 * @flags: how to pair tensors with constants
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Replaces each constant that @weights has a tensor for. A constant that has its values already is
 * left as it is.
 *
 * Weights that mlattr extracted go back to their places, in the model itself or in a stripped copy.
 * They are refused for another model, and wherever a constant is used in another way or has traded
 * values with another. Any others go by their names, or by the keys of parameters. See also
 * mlattr_batch_set_name_map().
 *
 * Returns: whether the edits can be made; %FALSE also if no tensor belongs to the model
 *
 * Since: 0.2
 */
gboolean
mlattr_batch_import_weights (MlattrBatch *self,
                             MlattrWeights *weights,
                             MlattrImportFlags flags,
                             GCancellable *cancellable,
                             GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BATCH (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_WEIGHTS (weights), FALSE);

  return mlattr_batch_end_call (self, import (self, weights, flags, cancellable, error));
}

/**
 * mlattr_document_import_weights:
 * @self: a #MlattrDocument
 * @weights: the new values
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Commits mlattr_batch_import_weights() without flags: all are replaced, or none.
 *
 * Returns: whether all were replaced
 */
gboolean
mlattr_document_import_weights (MlattrDocument *self,
                                MlattrWeights *weights,
                                GCancellable *cancellable,
                                GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);

  g_autoptr (MlattrBatch) batch = mlattr_batch_new (self);
  return mlattr_batch_import_weights (batch, weights, MLATTR_IMPORT_DEFAULT, cancellable, error)
         && mlattr_batch_commit (batch, error);
}
