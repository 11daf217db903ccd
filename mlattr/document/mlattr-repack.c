/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-batch-private.h>

#include <mlattr/values/types/mlattr-types-private.h>

static gboolean
check_storage (MlattrStorage storage, GError **error)
{
  if (storage == MLATTR_STORAGE_INLINE || storage == MLATTR_STORAGE_RESOURCE)
    return TRUE;
  return mlattr_fail (error, INVALID, "data can move only inline or into a resource");
}

static gboolean
check_movable (MlattrBatch *self, guint index, MlattrStorage storage, GError **error)
{
  g_autoptr (MlattrEdit) current = mlattr_batch_dup_edit (self, index);
  MlattrShapedType *type = mlattr_source_get_site (self->source, index)->type;
  MlattrEncoding encoding;

  if (current == NULL && !self->source->klass->check (self->source, index, error))
    return FALSE;
  if (mlattr_batch_get_storage (self, index) == MLATTR_STORAGE_NO_DATA)
    return mlattr_fail (error, NO_DATA, "it has no data to move");
  if (!mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (type), &encoding, error))
    return FALSE;

  /* Some take such a blob as packed and some do not. */
  if (storage == MLATTR_STORAGE_RESOURCE && encoding.width < 8)
    return mlattr_fail (error, UNSUPPORTED,
                        "compilers refuse a resource whose elements are narrower than a byte");
  return TRUE;
}

static gboolean
add_move (MlattrBatch *self, guint index, MlattrStorage storage, GError **error)
{
  g_autoptr (MlattrEdit) current = mlattr_batch_dup_edit (self, index);
  MlattrEdit draft = { .kind = MLATTR_EDIT_MOVE, .index = index };

  if (current != NULL)
    draft = *current;
  draft.storage = storage;
  return mlattr_batch_add (self, draft, error);
}

static gboolean
repack (MlattrBatch *self, const char *name, MlattrStorage storage, GError **error)
{
  guint index;

  if (!check_storage (storage, error)
      || !mlattr_source_require_name (self->source, name, &index, error))
    return FALSE;

  MlattrStorage old = mlattr_batch_get_storage (self, index);
  if (old != MLATTR_STORAGE_NO_DATA
      && mlattr_storage_has_key (old) == mlattr_storage_has_key (storage))
    return TRUE;
  if (!check_movable (self, index, storage, error))
    return mlattr_source_blame (self->source, index, error);
  return add_move (self, index, storage, error);
}

/**
 * mlattr_batch_repack:
 * @self: a #MlattrBatch
 * @name: the name of the constant
 * @storage: %MLATTR_STORAGE_INLINE or %MLATTR_STORAGE_RESOURCE
 * @error: return location for a #GError
 *
 * Adds what mlattr_document_repack() does.
 *
 * Returns: whether the edit can be made
 *
 * Since: 0.2
 */
gboolean
mlattr_batch_repack (MlattrBatch *self, const char *name, MlattrStorage storage, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BATCH (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);

  return mlattr_batch_conclude (self, repack (self, name, storage, error));
}

static gboolean
wants_move (MlattrBatch *self, guint index, MlattrStorage storage, guint64 min_size)
{
  MlattrStorage old = mlattr_batch_get_storage (self, index);

  if (mlattr_batch_get_size (self, index) < min_size)
    return FALSE;
  if (storage == MLATTR_STORAGE_INLINE)
    return old == MLATTR_STORAGE_RESOURCE;
  return old == MLATTR_STORAGE_INLINE && mlattr_batch_is_weight (self, index);
}

static gboolean
repack_weights (MlattrBatch *self,
                MlattrStorage storage,
                guint64 min_size,
                GCancellable *cancellable,
                GError **error)
{
  g_autoptr (GError) first_obstacle = NULL;
  gboolean has_moved = FALSE;

  if (!check_storage (storage, error))
    return FALSE;

  for (guint i = 0; i < self->source->sites->len; i++)
    {
      g_autoptr (GError) obstacle = NULL;

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (!wants_move (self, i, storage, min_size))
        continue;

      if (!check_movable (self, i, storage, &obstacle))
        mlattr_source_blame (self->source, i, &obstacle);
      else if (add_move (self, i, storage, &obstacle))
        has_moved = TRUE;
      else if (first_obstacle == NULL && obstacle->code == MLATTR_DATA_ERROR_UNSUPPORTED)
        first_obstacle = g_error_copy (obstacle);

      if (obstacle != NULL)
        mlattr_batch_add_note (self, "kept %s", obstacle->message);
    }

  /* Then it is the file that cannot hold such data, and not a constant here and there. */
  return has_moved || mlattr_pass_error (g_steal_pointer (&first_obstacle), error);
}

/**
 * mlattr_batch_repack_weights:
 * @self: a #MlattrBatch
 * @storage: %MLATTR_STORAGE_INLINE or %MLATTR_STORAGE_RESOURCE
 * @min_size: leave constants of fewer bytes than this
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Moves each inline weight into a resource, or each resource inline. One that cannot move stays, with
 * a note.
 *
 * Returns: whether the edits can be made; %FALSE if the file cannot hold resources
 *
 * Since: 0.2
 */
gboolean
mlattr_batch_repack_weights (MlattrBatch *self,
                             MlattrStorage storage,
                             guint64 min_size,
                             GCancellable *cancellable,
                             GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BATCH (self), FALSE);

  return mlattr_batch_conclude (self, repack_weights (self, storage, min_size, cancellable, error));
}
