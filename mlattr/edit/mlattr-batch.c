/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/edit/mlattr-batch-private.h>

#include <mlattr/base/mlattr-permissions-private.h>
#include <mlattr/revision/mlattr-parameter-edits-private.h>
#include <mlattr/revision/mlattr-weight-rule-private.h>

/**
 * SECTION:mlattr-batch
 * @title: MlattrBatch
 * @short_description: Many edits, all or none
 *
 * A batch gathers edits and tries each out, while the document stays as it is.
 * mlattr_batch_commit() then makes them all, as one step for mlattr_document_undo(). Once a call has
 * failed, the batch cannot be committed. A batch is for one thread.
 *
 * |[<!-- language="C" -->
 * g_autoptr (MlattrDocument) model = mlattr_document_new_from_mapped_file ("model.mlirbc", error);
 * if (model == NULL)
 *   return FALSE;
 *
 * g_autoptr (MlattrAttribute) twos = mlattr_attribute_parse ("dense<2.0> : tensor<10xf32>", NULL);
 * g_autoptr (MlattrBatch) batch = mlattr_batch_new (model);
 * if (!mlattr_batch_replace (batch, "fc2.bias", MLATTR_ELEMENTS_ATTR (twos), error)
 *     || !mlattr_batch_strip (batch, "fc1.bias", TRUE, error))
 *   return FALSE;
 * g_print ("%d\n", mlattr_document_get_modified (model)); // prints 0
 *
 * if (!mlattr_batch_commit (batch, error))
 *   return FALSE;
 * g_print ("%d\n", mlattr_document_get_modified (model)); // prints 1
 * ]|
 */

struct _MlattrBatchClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrBatch, mlattr_batch, G_TYPE_OBJECT)

enum
{
  PROP_DOCUMENT = 1,
};

static void
mlattr_batch_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  MlattrBatch *self = MLATTR_BATCH (object);

  self->document = g_value_dup_object (value);
  if (self->document == NULL)
    self->document = g_object_new (MLATTR_TYPE_DOCUMENT, NULL);
  self->source = self->document->source;
}

static void
mlattr_batch_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_object (value, MLATTR_BATCH (object)->document);
}

static void
mlattr_batch_finalize (GObject *object)
{
  MlattrBatch *self = MLATTR_BATCH (object);

  g_hash_table_unref (self->edits);
  g_hash_table_unref (self->reached);
  g_ptr_array_unref (self->notes);
  g_clear_object (&self->name_map);
  g_object_unref (self->scope);
  g_object_unref (self->document);
  G_OBJECT_CLASS (mlattr_batch_parent_class)->finalize (object);
}

static void
mlattr_batch_class_init (MlattrBatchClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = mlattr_batch_set_property;
  object_class->get_property = mlattr_batch_get_property;
  object_class->finalize = mlattr_batch_finalize;

  /**
   * MlattrBatch:document:
   *
   * The document that the edits are for.
   *
   * Since: 0.2
   */
  g_object_class_install_property (
      object_class, PROP_DOCUMENT,
      g_param_spec_object ("document", NULL, NULL, MLATTR_TYPE_DOCUMENT,
                           G_PARAM_READWRITE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));
}

static void
mlattr_batch_init (MlattrBatch *self)
{
  self->edits = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) mlattr_edit_unref);
  self->reached = g_hash_table_new (NULL, NULL);
  self->notes = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->scope = mlattr_string_attr_new (MLATTR_DEFAULT_SCOPE);
}

/**
 * mlattr_batch_new:
 * @document: the document to edit
 *
 * Starts a batch without edits.
 *
 * Returns: (transfer full): the batch
 *
 * Since: 0.2
 */
MlattrBatch *
mlattr_batch_new (MlattrDocument *document)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (document), NULL);

  return g_object_new (MLATTR_TYPE_BATCH, "document", document, NULL);
}

/**
 * mlattr_batch_set_all_users:
 * @self: a #MlattrBatch
 * @all_users: whether to allow it
 *
 * Lets the edits that follow reach operations that mlattr cannot tell apart. Bytecode stores equal
 * tensors once, and in an unknown dialect mlattr cannot give one operation a copy. Where several seem
 * to share a constant, an edit is refused without this.
 *
 * Since: 0.2
 */
void
mlattr_batch_set_all_users (MlattrBatch *self, gboolean all_users)
{
  g_return_if_fail (MLATTR_IS_BATCH (self));

  self->is_for_all_users = all_users;
}

/**
 * mlattr_batch_set_name_map:
 * @self: a #MlattrBatch
 * @map: (nullable): which tensor each constant takes
 *
 * Makes mlattr_batch_import_weights() follow @map. Constants and tensors that it does not mention are
 * paired as they are without it.
 *
 * Since: 0.2
 */
void
mlattr_batch_set_name_map (MlattrBatch *self, MlattrNameMap *map)
{
  g_return_if_fail (MLATTR_IS_BATCH (self));
  g_return_if_fail (map == NULL || MLATTR_IS_NAME_MAP (map));

  g_set_object (&self->name_map, map);
}

/**
 * mlattr_batch_set_scope:
 * @self: a #MlattrBatch
 * @scope: a name, which may be empty
 * @error: return location for a #GError
 *
 * Sets the scope of what is moved to %MLATTR_STORAGE_PARAMETER from now on. At first it is `model`.
 *
 * Returns: whether @scope is UTF-8
 *
 * Since: 0.2
 */
gboolean
mlattr_batch_set_scope (MlattrBatch *self, const char *scope, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BATCH (self), FALSE);
  g_return_val_if_fail (scope != NULL, FALSE);

  if (!g_utf8_validate (scope, -1, NULL))
    return mlattr_batch_end_call (self, mlattr_fail (error, INVALID, "the scope is not UTF-8"));

  g_object_unref (self->scope);
  self->scope = mlattr_string_attr_new (scope);
  return TRUE;
}

MlattrEdit *
mlattr_batch_dup_edit (MlattrBatch *self, guint index)
{
  MlattrEdit *edit = g_hash_table_lookup (self->edits, GUINT_TO_POINTER (index));

  if (edit != NULL)
    return mlattr_edit_ref (edit);
  return mlattr_journal_dup_edit (self->document->journal, index);
}

MlattrStorage
mlattr_batch_get_storage (MlattrBatch *self, guint index)
{
  g_autoptr (MlattrEdit) edit = mlattr_batch_dup_edit (self, index);

  return edit != NULL ? edit->storage : mlattr_source_get_record (self->source, index)->storage;
}

guint64
mlattr_batch_get_size (MlattrBatch *self, guint index)
{
  g_autoptr (MlattrEdit) edit = mlattr_batch_dup_edit (self, index);

  return edit != NULL ? edit->size : mlattr_source_get_record (self->source, index)->size;
}

gboolean
mlattr_batch_is_weight (MlattrBatch *self, guint index)
{
  g_autoptr (MlattrEdit) edit = mlattr_batch_dup_edit (self, index);

  return mlattr_is_weight (self->source, index, edit);
}

gboolean
mlattr_batch_check_has_data (MlattrBatch *self, guint index, GError **error)
{
  g_autoptr (MlattrEdit) edit = mlattr_batch_dup_edit (self, index);

  return mlattr_source_check_has_data (self->source, index, edit, error);
}

MlattrElementsAttr *
mlattr_batch_get_value (MlattrBatch *self, guint index, GError **error)
{
  g_autoptr (MlattrEdit) edit = mlattr_batch_dup_edit (self, index);

  return mlattr_source_get_value (self->source, index, edit, error);
}

MlattrView *
mlattr_batch_get_view (MlattrBatch *self, guint index, GError **error)
{
  g_autoptr (MlattrEdit) edit = mlattr_batch_dup_edit (self, index);

  return mlattr_source_get_view (self->source, index, edit, error);
}

void
mlattr_batch_mark_reached (MlattrBatch *self, guint index)
{
  g_hash_table_add (self->reached, GUINT_TO_POINTER (index));
}

void
mlattr_batch_add_note (MlattrBatch *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (self->notes, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

char *
mlattr_abridge_names (GPtrArray *names)
{
  const guint n_named = MIN (names->len, 20);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < n_named; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? ", " : "", (char *) names->pdata[i]);
  if (names->len > n_named)
    g_string_append_printf (text, " and %u more", names->len - n_named);
  return g_string_free (text, FALSE);
}

gboolean
mlattr_batch_end_call (MlattrBatch *self, gboolean ok)
{
  self->has_failed |= !ok;
  return ok;
}

static gboolean
store (MlattrBatch *self, const MlattrEdit *request, GError **error)
{
  MlattrEdit *edit = mlattr_edit_new (self->source, request, error);

  if (edit == NULL)
    return FALSE;

  g_hash_table_insert (self->edits, GUINT_TO_POINTER (request->index), edit);
  return TRUE;
}

/* Constants with one key are named `k`, `k#2` and so on. If one of them gave the key up, each later
 * one would get the name before its own. So they all move to keys of their own, which happens only
 * once. */
static void
give_own_keys_to_renamed (MlattrBatch *self, guint index)
{
  for (guint i = mlattr_source_get_first_renamed (self->source, index); i != MLATTR_NO_INDEX;
       i = mlattr_source_get_next_renamed (self->source, i))
    {
      g_autoptr (MlattrEdit) current = mlattr_batch_dup_edit (self, i);
      MlattrEdit request = { .kind = MLATTR_EDIT_MOVE,
                             .index = i,
                             .storage = mlattr_batch_get_storage (self, i) };

      if (current != NULL)
        request = *current;
      if (request.needs_own_key)
        return;
      request.needs_own_key = TRUE;
      store (self, &request, NULL);
    }
}

gboolean
mlattr_batch_add (MlattrBatch *self, MlattrEdit request, GError **error)
{
  const MlattrConstantRecord *record = mlattr_source_get_record (self->source, request.index);
  g_autoptr (MlattrEdit) current = mlattr_batch_dup_edit (self, request.index);

  request.is_for_all_users |= self->is_for_all_users;
  request.needs_own_key = current != NULL && current->needs_own_key;
  if (!store (self, &request, error))
    return mlattr_source_prefix_error (self->source, request.index, error);

  if (record->name.origin == MLATTR_NAMED_BY_KEY && !mlattr_storage_has_key (request.storage))
    give_own_keys_to_renamed (self, request.index);
  mlattr_batch_mark_reached (self, request.index);
  return TRUE;
}

gboolean
mlattr_batch_add_replacement (MlattrBatch *self, MlattrEdit request, GError **error)
{
  g_autoptr (MlattrEdit) current = mlattr_batch_dup_edit (self, request.index);
  MlattrStorage old = mlattr_batch_get_storage (self, request.index);

  request.kind = MLATTR_EDIT_REPLACE;
  request.scope = current != NULL ? current->scope : NULL;
  if (mlattr_storage_has_key (old))
    request.storage = MLATTR_STORAGE_RESOURCE;
  else
    request.storage = old == MLATTR_STORAGE_PARAMETER ? old : MLATTR_STORAGE_INLINE;
  return mlattr_batch_add (self, request, error);
}

gboolean
mlattr_batch_add_strip (MlattrBatch *self, MlattrEdit request, gboolean to_zeros, GError **error)
{
  MlattrStorage old = mlattr_batch_get_storage (self, request.index);

  /* The file has no data of these constants, so there is nothing to strip. */
  if ((old == MLATTR_STORAGE_NO_DATA || old == MLATTR_STORAGE_PARAMETER) && !to_zeros)
    {
      mlattr_batch_mark_reached (self, request.index);
      return TRUE;
    }

  request.kind = MLATTR_EDIT_STRIP;
  request.storage = MLATTR_STORAGE_SPLAT;
  if (mlattr_storage_has_key (old) && !to_zeros)
    request.storage = MLATTR_STORAGE_NO_DATA;
  else if (mlattr_storage_has_key (old)
           && mlattr_needs_resource (mlattr_source_get_record (self->source, request.index)->type))
    request.storage = MLATTR_STORAGE_RESOURCE;
  return mlattr_batch_add (self, request, error);
}

static gboolean
replace (MlattrBatch *self, const char *name, MlattrEdit request, GError **error)
{
  return mlattr_batch_end_call (
      self, mlattr_source_require_name (self->source, name, &request.index, error)
                && mlattr_batch_add_given_data (self, request, error));
}

/**
 * mlattr_batch_replace:
 * @self: a #MlattrBatch
 * @name: the name of the constant
 * @value: elements of the same shape
 * @error: return location for a #GError
 *
 * Adds what mlattr_document_replace() does.
 *
 * Returns: whether the edit can be made
 *
 * Since: 0.2
 */
gboolean
mlattr_batch_replace (MlattrBatch *self,
                      const char *name,
                      MlattrElementsAttr *value,
                      GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BATCH (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (value), FALSE);

  mlattr_object_inherit_read_permissions (self, value);
  return replace (self, name, (MlattrEdit){ .value = value }, error);
}

/**
 * mlattr_batch_replace_from_view:
 * @self: a #MlattrBatch
 * @name: the name of the constant
 * @view: elements of the same shape
 * @error: return location for a #GError
 *
 * Adds what mlattr_document_replace_from_view() does.
 *
 * Returns: whether the edit can be made
 *
 * Since: 0.2
 */
gboolean
mlattr_batch_replace_from_view (MlattrBatch *self,
                                const char *name,
                                MlattrView *view,
                                GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BATCH (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);
  g_return_val_if_fail (MLATTR_IS_VIEW (view), FALSE);

  mlattr_object_inherit_read_permissions (self, view);
  return replace (self, name, (MlattrEdit){ .view = view }, error);
}

/**
 * mlattr_batch_strip:
 * @self: a #MlattrBatch
 * @name: the name of the constant
 * @to_zeros: whether a resource becomes a splat of zero too
 * @error: return location for a #GError
 *
 * Adds what mlattr_document_strip() does.
 *
 * Returns: whether the edit can be made
 *
 * Since: 0.2
 */
gboolean
mlattr_batch_strip (MlattrBatch *self, const char *name, gboolean to_zeros, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BATCH (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);

  MlattrEdit request = { 0 };
  return mlattr_batch_end_call (
      self, mlattr_source_require_name (self->source, name, &request.index, error)
                && mlattr_batch_add_strip (self, request, to_zeros, error));
}

/* A stripped weight is a splat, which is no weight. So a constant counts if it is a weight before
 * the batch or after it. */
static gboolean
counts_as_weight (MlattrBatch *self, guint index)
{
  g_autoptr (MlattrEdit) before = mlattr_journal_dup_edit (self->document->journal, index);

  if (mlattr_is_weight (self->source, index, before))
    return TRUE;
  return g_hash_table_contains (self->edits, GUINT_TO_POINTER (index))
         && mlattr_batch_is_weight (self, index);
}

/**
 * mlattr_batch_count:
 * @self: a #MlattrBatch
 * @n_reached: (out): how many weights the calls so far have meant
 * @n_weights: (out): how many weights the model has
 * @n_others: (out): how many other constants change
 *
 * Counts what the batch would do, before it is committed. A weight that is given the values that it
 * has already counts as reached.
 *
 * Since: 0.2
 */
void
mlattr_batch_count (MlattrBatch *self, guint *n_reached, guint *n_weights, guint *n_others)
{
  g_return_if_fail (MLATTR_IS_BATCH (self));
  g_return_if_fail (n_reached != NULL && n_weights != NULL && n_others != NULL);

  *n_reached = *n_weights = *n_others = 0;
  for (guint i = 0; i < self->source->records->len; i++)
    {
      gboolean is_reached = g_hash_table_contains (self->reached, GUINT_TO_POINTER (i));

      if (counts_as_weight (self, i))
        {
          ++*n_weights;
          *n_reached += is_reached;
        }
      else if (is_reached && g_hash_table_contains (self->edits, GUINT_TO_POINTER (i)))
        ++*n_others;
    }
  *n_weights = MAX (*n_weights, self->n_known_weights);
}

static char *
quote_first_missed (MlattrBatch *self)
{
  for (guint i = 0; i < self->source->records->len; i++)
    {
      if (g_hash_table_contains (self->reached, GUINT_TO_POINTER (i))
          || !counts_as_weight (self, i))
        continue;

      g_autofree char *name = mlattr_source_dup_name (self->source, i);
      return mlattr_quote (name, -1);
    }
  return g_strdup ("one that was stripped");
}

/**
 * mlattr_batch_require_all_weights:
 * @self: a #MlattrBatch
 * @error: return location for a #GError
 *
 * Fails the batch unless the calls so far have reached every weight of the model.
 *
 * Returns: whether they have
 *
 * Since: 0.2
 */
gboolean
mlattr_batch_require_all_weights (MlattrBatch *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BATCH (self), FALSE);

  guint n_reached, n_weights, n_others;
  mlattr_batch_count (self, &n_reached, &n_weights, &n_others);
  if (n_reached == n_weights)
    return TRUE;

  g_autofree char *first = quote_first_missed (self);
  return mlattr_batch_end_call (self, mlattr_fail (error, NOT_FOUND,
                                                   "%u of %u weights get no values, such as %s",
                                                   n_weights - n_reached, n_weights, first));
}

/**
 * mlattr_batch_list_notes:
 * @self: a #MlattrBatch
 *
 * Lists what the calls so far have passed over and why, as sentences for a person.
 *
 * Returns: (array zero-terminated=1) (transfer full): the notes
 *
 * Since: 0.2
 */
char **
mlattr_batch_list_notes (MlattrBatch *self)
{
  g_return_val_if_fail (MLATTR_IS_BATCH (self), NULL);

  return g_strdupv ((char **) self->notes->pdata);
}

MlattrRevision *
mlattr_batch_dup_revision (MlattrBatch *self)
{
  g_autoptr (MlattrRevision) before = mlattr_journal_dup_revision (self->document->journal, NULL);
  g_autofree MlattrEdit **edits = g_new0 (MlattrEdit *, self->source->records->len + 1);

  for (guint i = 0; i < self->source->records->len; i++)
    {
      edits[i] = g_hash_table_lookup (self->edits, GUINT_TO_POINTER (i));
      if (edits[i] == NULL)
        edits[i] = mlattr_revision_get_edit (before, i);
    }
  return mlattr_revision_new (self->source, edits, before->cleanup | self->cleanup);
}

/**
 * mlattr_batch_commit:
 * @self: a #MlattrBatch
 * @error: return location for a #GError
 *
 * Makes the edits, and leaves the batch without any.
 *
 * Returns: whether they were made; %FALSE if a call on the batch has failed
 *
 * Since: 0.2
 */
gboolean
mlattr_batch_commit (MlattrBatch *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BATCH (self), FALSE);

  if (self->has_failed)
    return mlattr_fail (error, INVALID, "an edit of the batch has failed, so none is made");
  if (g_hash_table_size (self->edits) == 0 && self->cleanup == 0)
    return TRUE;

  MlattrCommit *commit = mlattr_commit_new ();
  GHashTableIter iter;
  MlattrEdit *edit;
  g_hash_table_iter_init (&iter, self->edits);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &edit))
    {
      g_array_append_val (commit->indices, edit->index);
      g_ptr_array_add (commit->edits, edit);
      g_hash_table_iter_steal (&iter);
    }
  commit->cleanup = self->cleanup;

  self->cleanup = 0;
  g_hash_table_remove_all (self->reached);
  mlattr_document_narrow_read_permissions (self->document,
                                           mlattr_object_get_read_permissions (self));
  mlattr_document_apply (self->document, commit, &self->document->undo_list);
  return TRUE;
}
