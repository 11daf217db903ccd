/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/edit/mlattr-batch-private.h>

#include <mlattr/bytecode/mlattr-jax-export-private.h>
#include <mlattr/document/mlattr-selection-private.h>
#include <mlattr/formats/mlattr-data-runs-private.h>
#include <mlattr/formats/mlattr-weights-source-private.h>
#include <mlattr/ir/mlattr-roles-private.h>
#include <mlattr/numeric/mlattr-rounding-private.h>
#include <mlattr/revision/mlattr-quantized-values-private.h>
#include <mlattr/source/mlattr-parameters-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/values/mlattr-view-data.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* Random values for a sparse weight may take this many times its size, plus a megabyte. */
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
  GPtrArray *kept_masks;
  guint n_kept_parameters;
  guint n_inlined_parameters;
  MlattrFloatCounts kept_floats;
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

static const char *
plural (guint64 count)
{
  return count == 1 ? "" : "s";
}

static void
note_kept_names (Stripper *self, GPtrArray *names, const char *noun, const char *reason)
{
  g_autofree char *list = mlattr_abridge_names (names);

  if (names->len > 0)
    mlattr_batch_add_note (self->batch, "kept %u %s%s%s: %s", names->len, noun, plural (names->len),
                           reason, list);
}

static void
note_kept_floats (Stripper *self)
{
  guint64 n_scalars = self->kept_floats.n_scalars, n_scales = self->kept_floats.n_scales;

  if (n_scalars + n_scales > 0)
    mlattr_batch_add_note (
        self->batch, "kept %" G_GUINT64_FORMAT " scalar%s and %" G_GUINT64_FORMAT " scale%s%s",
        n_scalars, plural (n_scalars), n_scales, plural (n_scales),
        self->flags & MLATTR_STRIP_ANONYMOUS ? ", rounded to three digits"
                                             : ", which may be learned: --anonymous rounds them");
}

static void
note_parameters (Stripper *self)
{
  if (self->n_kept_parameters > 0)
    mlattr_batch_add_note (
        self->batch,
        "kept %u reference%s to data outside the file: --fill puts values in their place",
        self->n_kept_parameters, plural (self->n_kept_parameters));
  if (self->n_inlined_parameters > 0)
    mlattr_batch_add_note (self->batch,
                           "put the values of %u parameter%s in the file: --archive keeps them "
                           "outside it",
                           self->n_inlined_parameters, plural (self->n_inlined_parameters));
}

/* Constants that are kept */

/* Tells whether an operation has the constant as an attribute with @role. An operation without
 * operands does not count for MLATTR_ROLE_UNKNOWN, since its users show what its attribute is
 * for. */
static gboolean
has_role (Stripper *self, guint index, MlattrRole role)
{
  const MlattrProgram *program = mlattr_source_get_program (self->batch->source);
  guint count;
  const guint *references = mlattr_source_list_references (self->batch->source, index, &count);

  for (guint i = 0; i < count; i++)
    {
      const MlattrConstantReference *reference =
          mlattr_program_get_constant_reference (program, references[i]);

      if (mlattr_program_get_attribute_role (program, reference->operation, reference->attribute)
              == role
          && (role != MLATTR_ROLE_UNKNOWN
              || mlattr_program_get_operation (program, reference->operation)->n_operands > 0))
        return TRUE;
    }
  return FALSE;
}

static gboolean
keep_leftover (Stripper *self, guint index, const char *reason, GError **error)
{
  if (self->flags & MLATTR_STRIP_ALLOW_LEFTOVERS)
    {
      note_kept (self, index, reason);
      return TRUE;
    }

  (void) mlattr_fail (error, UNSUPPORTED, "%s: remove it, or use --allow-leftovers", reason);
  return mlattr_source_prefix_error (self->batch->source, index, error);
}

/* Gives NULL if no float changes. */
static MlattrView *
dup_rounded (MlattrView *view, MlattrShapedType *type)
{
  g_autoptr (MlattrView) distinct = mlattr_view_drop_repeats (view, &(guint64){ 0 });
  GBytes *old = mlattr_view_to_bytes (distinct, NULL);
  gsize size;

  if (old == NULL)
    return NULL;

  guint8 *data = g_bytes_unref_to_data (old, &size);
  g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);
  if (!mlattr_round_learned_floats (view->encoding.format, data,
                                    distinct->n_elements * (view->encoding.is_complex ? 2 : 1)))
    return NULL;

  if (distinct->n_elements == 1)
    return mlattr_view_wrap_splat (bytes, type, NULL);
  return mlattr_view_wrap (bytes, mlattr_shaped_type_get_element_type (type), view->shape,
                           view->rank, NULL, NULL);
}

/* Rounds the floats that an anonymous model keeps. @view may also be a mask of booleans. */
static gboolean
keep_floats (Stripper *self, MlattrEdit request, MlattrView *view, GError **error)
{
  g_autoptr (MlattrView) rounded = NULL;

  if ((self->flags & MLATTR_STRIP_ANONYMOUS) && view->encoding.kind == MLATTR_NUMBER_FLOAT)
    rounded = dup_rounded (view, get_type (self, request.index));
  request.view = rounded;
  return rounded == NULL || mlattr_batch_add_replacement (self->batch, request, error);
}

static gboolean
keep_non_weight (Stripper *self, MlattrEdit request, const MlattrEncoding *encoding, GError **error)
{
  MlattrBatch *batch = self->batch;
  guint index = request.index;
  gint64 n_elements = mlattr_shaped_type_get_n_elements (get_type (self, index), NULL);

  if (encoding->kind == MLATTR_NUMBER_FLOAT)
    {
      g_autoptr (MlattrElementsAttr) value = mlattr_batch_get_value (batch, index, NULL);
      g_autoptr (MlattrView) view = NULL;

      /* Several floats that are no weight decide a shape, which rounding could change. */
      if (value == NULL || (n_elements != 1 && !mlattr_elements_attr_is_splat (value)))
        return TRUE;

      self->kept_floats.n_scalars++;
      view = mlattr_elements_attr_get_view (value, NULL);
      return view == NULL || keep_floats (self, request, view, error);
    }

  if (mlattr_batch_get_storage (batch, index) == MLATTR_STORAGE_SPLAT || n_elements <= 1)
    return TRUE;
  if (mlattr_batch_get_size (batch, index) >= MLATTR_MIN_DATA_RUN
      && has_role (self, index, MLATTR_ROLE_UNKNOWN))
    return keep_leftover (self, index,
                          "1 KiB or more of integers in an attribute that mlattr does not know "
                          "may be packed weights",
                          error);

  g_ptr_array_add (self->kept_integers, mlattr_source_dup_name (batch->source, index));
  return TRUE;
}

/* Constants that are stripped */

static gboolean
stays_parameter (Stripper *self, guint index)
{
  return (self->flags & MLATTR_STRIP_KEEP_PARAMETERS)
         && mlattr_batch_get_storage (self->batch, index) == MLATTR_STORAGE_PARAMETER;
}

static gboolean
fill_zeros (Stripper *self, MlattrEdit request, GError **error)
{
  if (!stays_parameter (self, request.index))
    return mlattr_batch_add_strip (self->batch, request, TRUE, error);

  request.kind = MLATTR_EDIT_STRIP;
  request.storage = MLATTR_STORAGE_PARAMETER;
  return mlattr_batch_add (self->batch, request, error);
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

/* Random values take their range from the old ones. If those are damaged, not even their number can
 * be trusted, so the fill fails. */
static MlattrView *
read_old_values (MlattrBatch *batch, guint index, GError **error)
{
  MlattrView *view = mlattr_batch_get_view (batch, index, error);

  if (view == NULL)
    g_prefix_error (error, "only --fill zeros can replace what cannot be read: ");
  return view;
}

/* A filled model must run without the old archive, so a parameter that keeps its values moves
 * inline. */
static gboolean
inline_parameter (Stripper *self, MlattrEdit request, GError **error)
{
  if (mlattr_batch_get_storage (self->batch, request.index) != MLATTR_STORAGE_PARAMETER
      || stays_parameter (self, request.index))
    return TRUE;

  g_autoptr (MlattrView) view = read_old_values (self->batch, request.index, error);
  request.kind = MLATTR_EDIT_REPLACE;
  request.storage = MLATTR_STORAGE_INLINE;
  request.view = view;
  return view != NULL && mlattr_batch_add (self->batch, request, error);
}

static gboolean
fill (Stripper *self, MlattrEdit request, const MlattrEncoding *encoding, GError **error)
{
  MlattrBatch *batch = self->batch;
  MlattrStorage storage = mlattr_batch_get_storage (batch, request.index);
  g_autoptr (MlattrView) view = NULL;

  if (mlattr_batch_check_has_data (batch, request.index, NULL))
    {
      view = read_old_values (batch, request.index, error);
      if (view == NULL)
        return FALSE;
    }

  if (view != NULL && mlattr_view_is_mask (view))
    {
      g_ptr_array_add (self->kept_masks, mlattr_source_dup_name (batch->source, request.index));
      return inline_parameter (self, request, error) && keep_floats (self, request, view, error);
    }

  request.kind = MLATTR_EDIT_FILL;
  request.fill.stream = mlattr_source_get_fill_stream (batch->source, request.index);
  request.fill.seed = self->seed;
  request.fill.quantization = mlattr_source_get_quantization (batch->source, request.index);

  /* Without an old blob, nothing says whether narrow elements are packed, so they go inline if they
   * can. */
  request.storage = MLATTR_STORAGE_INLINE;
  if (storage == MLATTR_STORAGE_RESOURCE || mlattr_needs_resource (get_type (self, request.index))
      || (storage == MLATTR_STORAGE_NO_DATA && encoding->width >= 8))
    request.storage = MLATTR_STORAGE_RESOURCE;
  if (stays_parameter (self, request.index))
    request.storage = MLATTR_STORAGE_PARAMETER;

  if (!mlattr_random_fill_fit (&request.fill, get_type (self, request.index), view,
                               self->cancellable, error))
    return mlattr_source_prefix_error (batch->source, request.index, error);
  return mlattr_batch_add (batch, request, error);
}

static gboolean
strip_constant (Stripper *self, guint index, GError **error)
{
  MlattrBatch *batch = self->batch;
  MlattrStorage storage = mlattr_batch_get_storage (batch, index);
  MlattrEdit request = { .index = index, .is_for_all_users = TRUE };
  gboolean needs_data = (self->flags & (MLATTR_STRIP_ZEROS | MLATTR_STRIP_RANDOM)) != 0;
  gboolean is_weight = mlattr_batch_is_weight (batch, index);
  gboolean is_too_small = is_weight && storage != MLATTR_STORAGE_NO_DATA
                          && mlattr_batch_get_size (batch, index) < self->min_size;
  g_autoptr (GError) cause = NULL;
  MlattrEncoding encoding;

  if (!get_encoding (self, index, &encoding))
    {
      if (get_type (self, index) == NULL
          && !batch->source->klass->check (batch->source, index, &cause))
        note_kept (self, index, cause->message);
      else if (is_weight && storage != MLATTR_STORAGE_NO_DATA)
        note_kept (self, index, "it is no numbers, and so could not be put back");
      return TRUE;
    }

  if (!is_weight && has_role (self, index, MLATTR_ROLE_EXECUTABLE))
    return keep_leftover (self, index, "an executable may have weights and names compiled in",
                          error);

  self->n_kept_parameters += storage == MLATTR_STORAGE_PARAMETER && !needs_data;
  self->n_inlined_parameters += storage == MLATTR_STORAGE_PARAMETER && needs_data && !is_too_small
                                && !stays_parameter (self, index);
  if (!is_weight && !mlattr_batch_check_has_data (batch, index, NULL))
    return !needs_data || fill_zeros (self, request, error);
  if (!is_weight && storage == MLATTR_STORAGE_PARAMETER && !needs_data)
    return TRUE;
  if (!is_weight)
    return inline_parameter (self, request, error)
           && keep_non_weight (self, request, &encoding, error);

  if (is_too_small)
    return TRUE;
  if ((self->flags & MLATTR_STRIP_RANDOM) && !is_too_sparse (self, index))
    return fill (self, request, &encoding, error);
  return needs_data ? fill_zeros (self, request, error)
                    : mlattr_batch_add_strip (batch, request, FALSE, error);
}

/* The new archive copies no entry from the old one, so each parameter that was kept needs an edit
 * to get into it. */
static gboolean
copy_kept_parameters (MlattrBatch *batch, GError **error)
{
  GPtrArray *parameters = mlattr_source_list_parameters (batch->source);

  batch->cleanup |= MLATTR_CLEANUP_OLD_ENTRIES;
  for (guint i = 0; i < parameters->len; i++)
    {
      guint index = ((const MlattrParameter *) parameters->pdata[i])->record;
      g_autoptr (MlattrEdit) edit = mlattr_batch_dup_edit (batch, index);
      MlattrEdit request = { .kind = MLATTR_EDIT_MOVE,
                             .index = index,
                             .storage = MLATTR_STORAGE_PARAMETER };

      if (edit != NULL || !mlattr_batch_check_has_data (batch, index, NULL))
        continue;
      if (!mlattr_batch_add (batch, request, error))
        return FALSE;
      g_hash_table_remove (batch->reached, GUINT_TO_POINTER (index));
    }
  return TRUE;
}

/* The file as a whole */

static gboolean
make_anonymous (Stripper *self, GError **error)
{
  MlattrSource *source = self->batch->source;
  g_autoptr (MlattrPseudonyms) pseudonyms = mlattr_pseudonyms_new ();
  g_autoptr (GError) leftover = NULL;

  self->batch->cleanup |= MLATTR_CLEANUP_ANONYMOUS;
  if (!source->klass->note_names (source, pseudonyms, &leftover)
      && !(self->flags & MLATTR_STRIP_ALLOW_LEFTOVERS))
    return mlattr_pass_error (g_steal_pointer (&leftover), error);

  GPtrArray *kept = mlattr_pseudonyms_list_kept (pseudonyms);
  g_autoptr (GString) list = g_string_new (NULL);
  for (guint i = 0; i < kept->len; i++)
    g_string_append_printf (list, "%s'%s'", i > 0 ? ", " : "", (char *) kept->pdata[i]);
  if (kept->len > 0)
    mlattr_batch_add_note (self->batch, "kept %u string%s that the program may need: %s", kept->len,
                           plural (kept->len), list->str);
  return TRUE;
}

static gboolean
check_data_runs (Stripper *self, GError **error)
{
  MlattrBatch *batch = self->batch;
  g_autoptr (MlattrRevision) revision = mlattr_batch_dup_revision (batch);
  g_autoptr (GArray) leftovers = mlattr_revision_find_leftovers (revision);

  if (leftovers->len > 0)
    {
      (void) mlattr_fail (error, UNSUPPORTED,
                          "its old data would stay in the file: see --allow-leftovers");
      return mlattr_source_prefix_error (batch->source, g_array_index (leftovers, guint, 0), error);
    }
  if (!batch->source->klass->check_data_runs (revision, error))
    return FALSE;

  return self->kept_floats.array_size < MLATTR_MIN_DATA_RUN
         || mlattr_refuse_data_run ("its dense arrays of floats", error);
}

static gboolean
strip_weights (Stripper *self, const char *const *keep, GError **error)
{
  MlattrBatch *batch = self->batch;
  g_autofree guint8 *is_kept = g_malloc0 (batch->source->records->len);

  if ((self->flags & MLATTR_STRIP_ZEROS) && (self->flags & MLATTR_STRIP_RANDOM))
    return mlattr_fail (error, INVALID, "weights can become zeros or random values, but not both");

  if ((self->flags & MLATTR_STRIP_KEEP_PARAMETERS)
      && !(self->flags & (MLATTR_STRIP_ZEROS | MLATTR_STRIP_RANDOM)))
    return mlattr_fail (error, INVALID, "only a fill writes parameters to an archive");
  if (batch->source->klass->format == MLATTR_FILE_FORMAT_WEIGHTS)
    return mlattr_refuse_to_change_weights (error);

  /* This is checked even without edits, since an export's gradient may have weights where its
   * function has none. */
  if (batch->source->jax_export != NULL
      && !mlattr_jax_export_check_editable (batch->source->jax_export, error))
    return FALSE;

  if (!mlattr_mark_matches (batch->source, keep, is_kept, error))
    return FALSE;

  for (guint i = 0; i < batch->source->records->len; i++)
    if (g_cancellable_set_error_if_cancelled (self->cancellable, error)
        || (!is_kept[i] && !strip_constant (self, i, error)))
      return FALSE;

  batch->cleanup |= MLATTR_CLEANUP_UNUSED_BLOBS;
  if ((self->flags & MLATTR_STRIP_KEEP_PARAMETERS) && !copy_kept_parameters (batch, error))
    return FALSE;

  batch->source->klass->count_floats (batch->source, &self->kept_floats);
  note_kept_names (self, self->kept_integers, "integer tensor", " as shapes, indices or options");
  note_kept_names (self, self->kept_masks, "mask", "");
  note_kept_floats (self);
  note_parameters (self);
  return (!(self->flags & MLATTR_STRIP_ANONYMOUS) || make_anonymous (self, error))
         && ((self->flags & MLATTR_STRIP_ALLOW_LEFTOVERS) || check_data_runs (self, error));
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
 * understand, such as a string, a comment, a dialect's attribute or all dense arrays of floats
 * together. It also fails for a compiled executable.
 *
 * %MLATTR_STRIP_ANONYMOUS takes effect in what is saved, so the constants of this document keep their
 * names. A note lists the strings that have to stay.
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
  g_autoptr (GPtrArray) kept_masks = g_ptr_array_new_with_free_func (g_free);
  Stripper stripper = {
    .batch = self,
    .flags = flags,
    .min_size = min_size,
    .seed = seed,
    .cancellable = cancellable,
    .kept_integers = kept_integers,
    .kept_masks = kept_masks,
  };
  return mlattr_batch_end_call (self, strip_weights (&stripper, keep, error));
}
