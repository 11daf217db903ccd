/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/edit/mlattr-batch-private.h>

#include <mlattr/bytecode/mlattr-jax-export-private.h>
#include <mlattr/document/mlattr-selection-private.h>
#include <mlattr/revision/mlattr-quantized-values-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* Random values for a sparse weight may take this many times its room, and a megabyte besides. */
#define MAX_GROWTH 64
#define FREE_GROWTH (1 << 20)

typedef struct
{
  MlattrBatch *batch;
  MlattrStripFlags flags;
  guint64 min_size;
  guint64 seed;
  GCancellable *cancellable;
  GPtrArray *kept_integers; /* their names */
  guint n_kept_parameters;
} Stripper;

static MlattrShapedType *
get_type (Stripper *self, guint index)
{
  return mlattr_source_get_record (self->batch->source, index)->type;
}

static gboolean
get_encoding (Stripper *self, guint index, MlattrEncoding *encoding)
{
  return get_type (self, index) != NULL
         && mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (get_type (self, index)),
                                      encoding, NULL);
}

static void
note_kept (Stripper *self, guint index, const char *reason)
{
  g_autofree char *name = mlattr_source_dup_name (self->batch->source, index);
  g_autofree char *quoted = mlattr_quote (name, -1);

  mlattr_batch_add_note (self->batch, "kept constant %s: %s", quoted, reason);
}

static void
note_kept_integers (Stripper *self)
{
  guint count = self->kept_integers->len;

  if (count == 0)
    return;

  g_autofree char *names = mlattr_abridge_names (self->kept_integers);
  mlattr_batch_add_note (self->batch, "kept %u integer tensor%s as shapes, indices or options: %s",
                         count, count == 1 ? "" : "s", names);
}

static gboolean
is_too_sparse (Stripper *self, guint index)
{
  guint64 dense_size;

  if (mlattr_batch_get_storage (self->batch, index) != MLATTR_STORAGE_SPARSE)
    return FALSE;
  return !mlattr_shaped_type_get_data_size (get_type (self, index), &dense_size, NULL)
         || dense_size > FREE_GROWTH + MAX_GROWTH * mlattr_batch_get_size (self->batch, index);
}

/* Random values follow the old ones. If those are damaged, not even their number can be trusted. */
static MlattrView *
read_old_values (MlattrBatch *batch, guint index, GError **error)
{
  g_autoptr (MlattrElementsAttr) old = mlattr_batch_get_value (batch, index, error);
  MlattrView *view = old != NULL ? mlattr_elements_attr_get_view (old, error) : NULL;

  if (view == NULL && old != NULL)
    mlattr_source_blame (batch->source, index, error);
  if (view == NULL)
    g_prefix_error (error, "only --fill zeros can replace what cannot be read: ");
  return view;
}

static gboolean
fill (Stripper *self, MlattrEdit draft, const MlattrEncoding *encoding, GError **error)
{
  MlattrBatch *batch = self->batch;
  MlattrStorage storage = mlattr_batch_get_storage (batch, draft.index);
  g_autoptr (MlattrView) view = NULL;

  if (mlattr_batch_check_has_data (batch, draft.index, NULL))
    {
      view = read_old_values (batch, draft.index, error);
      if (view == NULL)
        return FALSE;
    }

  draft.kind = MLATTR_EDIT_FILL;
  draft.fill.stream = mlattr_source_get_fill_stream (batch->source, draft.index);
  draft.fill.seed = self->seed;
  draft.fill.quantization = mlattr_source_get_quantization (batch->source, draft.index);

  /* Nothing tells how a blob of narrow elements would have to be packed, so those go inline if they can. */
  draft.storage = MLATTR_STORAGE_INLINE;
  if (storage == MLATTR_STORAGE_RESOURCE || mlattr_needs_resource (get_type (self, draft.index))
      || (storage == MLATTR_STORAGE_NO_DATA && encoding->width >= 8))
    draft.storage = MLATTR_STORAGE_RESOURCE;

  if (!mlattr_random_fill_fit (&draft.fill, get_type (self, draft.index), view, self->cancellable,
                               error))
    return mlattr_source_blame (batch->source, draft.index, error);
  return mlattr_batch_add (batch, draft, error);
}

static gboolean
strip_constant (Stripper *self, guint index, GError **error)
{
  MlattrBatch *batch = self->batch;
  MlattrStorage storage = mlattr_batch_get_storage (batch, index);
  MlattrEdit draft = { .index = index, .is_for_all_users = TRUE };
  gboolean needs_data = (self->flags & (MLATTR_STRIP_ZEROS | MLATTR_STRIP_RANDOM)) != 0;
  gboolean is_weight = mlattr_batch_is_weight (batch, index);
  g_autoptr (GError) obstacle = NULL;
  MlattrEncoding encoding;

  if (!get_encoding (self, index, &encoding))
    {
      if (get_type (self, index) == NULL
          && !batch->source->klass->check (batch->source, index, &obstacle))
        note_kept (self, index, obstacle->message);
      else if (is_weight && storage != MLATTR_STORAGE_NO_DATA)
        note_kept (self, index, "it is no numbers, and so could not be put back");
      return TRUE;
    }

  self->n_kept_parameters += storage == MLATTR_STORAGE_PARAMETER && !needs_data;
  if (!is_weight && (storage == MLATTR_STORAGE_NO_DATA || storage == MLATTR_STORAGE_PARAMETER))
    return !needs_data || mlattr_batch_add_strip (batch, draft, TRUE, error);
  if (!is_weight)
    {
      if (storage != MLATTR_STORAGE_SPLAT && encoding.kind != MLATTR_NUMBER_FLOAT
          && mlattr_shaped_type_get_n_elements (get_type (self, index), NULL) > 1)
        g_ptr_array_add (self->kept_integers, mlattr_source_dup_name (batch->source, index));
      return TRUE;
    }

  if (storage != MLATTR_STORAGE_NO_DATA && mlattr_batch_get_size (batch, index) < self->min_size)
    return TRUE;
  if ((self->flags & MLATTR_STRIP_RANDOM) && !is_too_sparse (self, index))
    return fill (self, draft, &encoding, error);
  return mlattr_batch_add_strip (batch, draft, needs_data, error);
}

static gboolean
check_remains (MlattrBatch *batch, GError **error)
{
  g_autoptr (MlattrRevision) revision = mlattr_batch_dup_revision (batch);
  g_autoptr (GArray) leftovers = mlattr_revision_find_leftovers (revision);

  if (leftovers->len > 0)
    {
      (void) mlattr_fail (error, UNSUPPORTED,
                          "its old data would stay in the file: see --allow-leftovers");
      return mlattr_source_blame (batch->source, g_array_index (leftovers, guint, 0), error);
    }
  return batch->source->klass->check_remains (revision, error);
}

static gboolean
strip_weights (Stripper *self, const char *const *keep, GError **error)
{
  MlattrBatch *batch = self->batch;
  g_autofree guint8 *is_kept = g_malloc0 (batch->source->records->len);

  if ((self->flags & MLATTR_STRIP_ZEROS) && (self->flags & MLATTR_STRIP_RANDOM))
    return mlattr_fail (error, INVALID, "weights can become zeros or random values, but not both");

  /* A gradient may have weights even where the function has none. */
  if (batch->source->jax_export != NULL
      && !mlattr_jax_export_check_editable (batch->source->jax_export, error))
    return FALSE;

  for (; keep != NULL && *keep != NULL; keep++)
    if (!mlattr_mark_matches (batch->source, *keep, is_kept, error))
      return FALSE;

  for (guint i = 0; i < batch->source->records->len; i++)
    if (g_cancellable_set_error_if_cancelled (self->cancellable, error)
        || (!is_kept[i] && !strip_constant (self, i, error)))
      return FALSE;

  note_kept_integers (self);
  if (self->n_kept_parameters > 0)
    mlattr_batch_add_note (
        batch, "kept %u reference%s to data outside the file: --fill puts values in their place",
        self->n_kept_parameters, self->n_kept_parameters == 1 ? "" : "s");
  batch->cleanup |= MLATTR_CLEANUP_UNUSED_BLOBS;
  if (self->flags & MLATTR_STRIP_ANONYMOUS)
    batch->cleanup |= MLATTR_CLEANUP_REMARKS;
  return (self->flags & MLATTR_STRIP_ALLOW_LEFTOVERS) || check_remains (batch, error);
}

/**
 * mlattr_batch_strip_weights:
 * @self: a #MlattrBatch
 * @flags: what takes their place, and what else goes
 * @min_size: leave weights of fewer bytes than this
 * @seed: picks the values for %MLATTR_STRIP_RANDOM
 * @keep: (array zero-terminated=1) (nullable): patterns, as for mlattr_document_select(), of
 *   constants to leave
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Removes every weight, for all its users, and the blobs that nothing uses. Shapes, strides and
 * indices stay, so that the model still compiles; a note names them.
 *
 * This fails if 1 KiB or more of hex, escapes or numbers would remain in a form that mlattr does not
 * understand, such as a string, a comment or a dialect's attribute.
 *
 * Returns: whether the edits can be made
 *
 * Since: 0.2
 */
gboolean
mlattr_batch_strip_weights (MlattrBatch *self,
                            MlattrStripFlags flags,
                            guint64 min_size,
                            guint64 seed,
                            const char *const *keep,
                            GCancellable *cancellable,
                            GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BATCH (self), FALSE);

  g_autoptr (GPtrArray) kept_integers = g_ptr_array_new_with_free_func (g_free);
  Stripper stripper = {
    .batch = self,
    .flags = flags,
    .min_size = min_size,
    .seed = seed,
    .cancellable = cancellable,
    .kept_integers = kept_integers,
  };
  return mlattr_batch_conclude (self, strip_weights (&stripper, keep, error));
}
