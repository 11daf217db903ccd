/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/edit/mlattr-batch-private.h>

#include <mlattr/ir/mlattr-traits-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/values/types/mlattr-tensor-types.h>
#include <mlattr/values/types/mlattr-types-private.h>

static gboolean
check_storage (MlattrStorage storage, GError **error)
{
  if (storage == MLATTR_STORAGE_INLINE || storage == MLATTR_STORAGE_RESOURCE
      || storage == MLATTR_STORAGE_PARAMETER)
    return TRUE;
  return mlattr_fail (error, INVALID,
                      "data can move only inline, into a resource or into a parameter");
}

static gboolean
holds_as_value (MlattrProgram *program, const MlattrConstantReference *reference)
{
  const char *name = mlattr_program_get_name (program, reference->operation);

  if (!(mlattr_get_operation_traits (name, strlen (name)) & MLATTR_TRAIT_TAKES_PARAMETER))
    return FALSE;
  return reference->attribute == NULL || g_str_equal (reference->attribute, "value")
         || g_str_equal (reference->attribute, "initial_value");
}

static gboolean
may_be_parameter (MlattrSource *source, guint index)
{
  MlattrProgram *program = mlattr_source_get_program (source);
  const MlattrConstantRecord *record = mlattr_source_get_record (source, index);
  guint n_references;
  const guint *references = mlattr_source_list_references (source, index, &n_references);

  if (record->storage == MLATTR_STORAGE_PARAMETER)
    return TRUE;

  for (guint i = 0; i < n_references; i++)
    if (!holds_as_value (program, mlattr_program_get_constant_reference (program, references[i])))
      return FALSE;
  return n_references > 0 && MLATTR_IS_RANKED_TENSOR_TYPE (record->type);
}

static gboolean
refuse_parameter (GError **error)
{
  return mlattr_fail (
      error, UNSUPPORTED,
      "only the tensor of a util.global or a flow.tensor.constant can become a "
      "parameter; iree-compile --compile-to=flow puts other constants into globals");
}

static MlattrStorage
get_storage_kind (MlattrStorage storage)
{
  if (storage == MLATTR_STORAGE_SPLAT || storage == MLATTR_STORAGE_SPARSE)
    return MLATTR_STORAGE_INLINE;
  return storage;
}

static gboolean
check_movable (MlattrBatch *self, guint index, MlattrStorage storage, GError **error)
{
  g_autoptr (MlattrEdit) current = mlattr_batch_dup_edit (self, index);
  MlattrShapedType *type = mlattr_source_get_record (self->source, index)->type;
  MlattrEncoding encoding;

  if (current == NULL && !self->source->klass->check (self->source, index, error))
    return FALSE;
  if (mlattr_batch_get_storage (self, index) == MLATTR_STORAGE_NO_DATA)
    return mlattr_fail (error, NO_DATA, "it has no data to move");
  if (!mlattr_batch_check_has_data (self, index, error))
    return FALSE;
  if (storage == MLATTR_STORAGE_PARAMETER && !may_be_parameter (self->source, index))
    return refuse_parameter (error);
  if (!mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (type), &encoding, error))
    return FALSE;

  /* Some compilers read such a blob as packed, and some do not. */
  if (storage == MLATTR_STORAGE_RESOURCE && encoding.width < 8)
    return mlattr_fail (error, UNSUPPORTED,
                        "compilers refuse a resource whose elements are narrower than a byte");
  return TRUE;
}

static gboolean
add_move (MlattrBatch *self, guint index, MlattrStorage storage, GError **error)
{
  g_autoptr (MlattrEdit) current = mlattr_batch_dup_edit (self, index);
  MlattrEdit request = { .kind = MLATTR_EDIT_MOVE, .index = index };

  if (current != NULL)
    request = *current;
  request.storage = storage;
  request.scope = self->scope;
  return mlattr_batch_add (self, request, error);
}

static gboolean
repack (MlattrBatch *self, const char *name, MlattrStorage storage, GError **error)
{
  guint index;

  if (!check_storage (storage, error)
      || !mlattr_source_require_name (self->source, name, &index, error))
    return FALSE;

  if (get_storage_kind (mlattr_batch_get_storage (self, index)) == storage)
    return TRUE;
  if (!check_movable (self, index, storage, error))
    return mlattr_source_prefix_error (self->source, index, error);
  return add_move (self, index, storage, error);
}

/**
 * mlattr_batch_repack:
 * @self: a #MlattrBatch
 * @name: the name of the constant
 * @storage: %MLATTR_STORAGE_INLINE, %MLATTR_STORAGE_RESOURCE or %MLATTR_STORAGE_PARAMETER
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

  return mlattr_batch_end_call (self, repack (self, name, storage, error));
}

static gboolean
wants_move (MlattrBatch *self, guint index, MlattrStorage storage, guint64 min_size)
{
  MlattrStorage old = mlattr_batch_get_storage (self, index);

  if (old == storage || mlattr_batch_get_size (self, index) < min_size)
    return FALSE;
  if (old == MLATTR_STORAGE_INLINE)
    return mlattr_batch_is_weight (self, index);
  return old == MLATTR_STORAGE_RESOURCE || old == MLATTR_STORAGE_PARAMETER;
}

/* A parameter that is too small or too narrow for a resource must still leave its archive. */
static gboolean
comes_inline_instead (MlattrBatch *self, guint index, MlattrStorage storage, guint64 min_size)
{
  if (storage != MLATTR_STORAGE_RESOURCE
      || mlattr_batch_get_storage (self, index) != MLATTR_STORAGE_PARAMETER)
    return FALSE;
  return mlattr_batch_get_size (self, index) < min_size
         || !check_movable (self, index, storage, NULL);
}

static gboolean
repack_weights (MlattrBatch *self,
                MlattrStorage storage,
                guint64 min_size,
                GCancellable *cancellable,
                GError **error)
{
  g_autoptr (GError) first_cause = NULL;
  gboolean has_moved = FALSE;
  guint n_unbound = 0, n_without_global = 0;

  if (!check_storage (storage, error))
    return FALSE;

  for (guint i = 0; i < self->source->records->len; i++)
    {
      g_autoptr (GError) cause = NULL;

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;

      MlattrStorage target = storage;
      if (comes_inline_instead (self, i, storage, min_size))
        target = MLATTR_STORAGE_INLINE;
      else if (!wants_move (self, i, storage, min_size))
        continue;

      /* A model can have many constants of the first two kinds, so each kind gets a single note. */
      if (!mlattr_batch_check_has_data (self, i, NULL))
        n_unbound++;
      else if (storage == MLATTR_STORAGE_PARAMETER && !may_be_parameter (self->source, i))
        n_without_global++;
      else if (!check_movable (self, i, target, &cause))
        mlattr_source_prefix_error (self->source, i, &cause);
      else if (add_move (self, i, target, &cause))
        has_moved = TRUE;
      else if (first_cause == NULL && cause->code == MLATTR_DATA_ERROR_UNSUPPORTED)
        first_cause = g_error_copy (cause);

      if (cause != NULL)
        mlattr_batch_add_note (self, "kept %s", cause->message);
    }

  if (n_unbound > 0)
    mlattr_batch_add_note (self, "kept %u parameter%s whose data --parameters does not give",
                           n_unbound, n_unbound == 1 ? "" : "s");
  if (n_without_global > 0 && !has_moved)
    return refuse_parameter (error);
  if (n_without_global > 0)
    mlattr_batch_add_note (self, "kept %u constant%s that no util.global holds", n_without_global,
                           n_without_global == 1 ? "" : "s");

  /* If nothing could move, the file itself cannot hold such data, and that is an error. */
  return has_moved || mlattr_pass_error (g_steal_pointer (&first_cause), error);
}

/**
 * mlattr_batch_repack_weights:
 * @self: a #MlattrBatch
 * @storage: %MLATTR_STORAGE_INLINE, %MLATTR_STORAGE_RESOURCE or %MLATTR_STORAGE_PARAMETER
 * @min_size: leave constants of fewer bytes than this
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Moves each inline weight, each resource and each parameter to @storage. One that cannot move stays,
 * with a note. A parameter that is too small or too narrow for a resource goes inline.
 *
 * Returns: whether the edits can be made; %FALSE if the file cannot hold such data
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

  return mlattr_batch_end_call (self, repack_weights (self, storage, min_size, cancellable, error));
}
