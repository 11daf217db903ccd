/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-document-edit.h>

#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-view-private.h>

/**
 * SECTION:mlattr-document-edit
 * @title: Editing documents
 * @short_description: Replace, strip and repack constants
 *
 * Edits stay in memory until the document is saved. A constant keeps its name and its type; none
 * can be added or removed. A call that fails changes nothing.
 */

static GPtrArray *
edit_list_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) mlattr_edit_unref);
}

static const MlattrSite *
get_site (MlattrDocument *self, guint index)
{
  return mlattr_source_get_site (self->source, index);
}

/* The constant's name, with a suffix in the rare case that another resource has that key. */
static MlattrStringAttr *
claim_key (MlattrDocument *self, guint index)
{
  g_autofree char *name = mlattr_names_dup (&self->names, index);

  for (guint suffix = 1;; suffix++)
    {
      g_autofree char *text =
          suffix == 1 ? g_strdup (name) : g_strdup_printf ("%s#%u", name, suffix);
      g_autoptr (MlattrStringAttr) key = mlattr_string_attr_new (text);
      guint owner = GPOINTER_TO_UINT (g_hash_table_lookup (self->new_keys, key));

      if (g_str_equal (text, MLATTR_ELIDED_KEY) || self->source->klass->has_key (self->source, key)
          || (owner != 0 && owner != index + 1))
        continue;

      g_hash_table_insert (self->new_keys, g_object_ref (key), GUINT_TO_POINTER (index + 1));
      return g_steal_pointer (&key);
    }
}

static void
choose_key (MlattrDocument *self, MlattrEdit *edit)
{
  const MlattrSite *site = get_site (self, edit->index);
  g_autoptr (MlattrStringAttr) old =
      mlattr_storage_has_key (site->storage)
          ? self->source->klass->dup_key (self->source, edit->index, &edit->alignment)
          : NULL;
  gsize length = 0;
  const guint8 *text = old != NULL ? mlattr_string_attr_get_data (old, &length) : NULL;

  edit->keeps_key =
      length > 0 && site->first_sharer == edit->index && !mlattr_is_elided_key (text, length);
  edit->key = edit->keeps_key ? g_steal_pointer (&old) : claim_key (self, edit->index);
  if (edit->alignment == 0)
    edit->alignment = mlattr_choose_resource_alignment (site->type);
}

/* Completes a draft, whose objects it borrows, and tries it out. An inline storage becomes whichever
 * suits the data. */
static gboolean
add_edit (MlattrDocument *self, const MlattrEdit *draft, GPtrArray *edits, GError **error)
{
  const MlattrSourceClass *klass = self->source->klass;
  g_autoptr (MlattrEdit) edit = g_atomic_rc_box_new (MlattrEdit);

  *edit = *draft;

  if (edit->value != NULL)
    g_object_ref (edit->value);
  if (edit->view != NULL)
    g_object_ref (edit->view);
  if (!klass->check (self->source, edit->index, error))
    return FALSE;
  if (mlattr_storage_has_key (edit->storage))
    choose_key (self, edit);

  g_autoptr (MlattrElementsAttr) value = mlattr_edit_get_value (edit, self->source, error);
  if (value == NULL)
    return FALSE;

  mlattr_measure_value (value, &edit->storage, &edit->size);
  if (klass->check_edit != NULL && !klass->check_edit (self->source, edit, error))
    return FALSE;

  /* An attribute is the caller's to drop, so hold what was made of it. A view is converted again
   * when needed, so that a whole file of mapped weights need not fit in memory. */
  if (edit->value != NULL)
    g_set_object (&edit->value, value);
  g_ptr_array_add (edits, g_steal_pointer (&edit));
  return TRUE;
}

/* If one blob serves as several types, each of the others takes a copy before the first changes. */
static gboolean
prepare (MlattrDocument *self, const MlattrEdit *draft, GPtrArray *edits, GError **error)
{
  const MlattrSite *site = get_site (self, draft->index);
  gboolean owns_blob = mlattr_storage_has_key (site->storage) && site->first_sharer == draft->index;

  for (guint i = owns_blob ? site->next_sharer : 0; i != 0; i = get_site (self, i)->next_sharer)
    {
      g_autoptr (MlattrEdit) current = mlattr_document_dup_edit (self, i);

      if (current == NULL
          && !add_edit (self, &(MlattrEdit){ i, get_site (self, i)->storage }, edits, error))
        return FALSE;
    }
  return add_edit (self, draft, edits, error);
}

static MlattrStorage
get_storage (MlattrDocument *self, guint index)
{
  g_autoptr (MlattrEdit) current = mlattr_document_dup_edit (self, index);

  return current != NULL ? current->storage : get_site (self, index)->storage;
}

gboolean
mlattr_document_prepare_replacement (MlattrDocument *self,
                                     guint index,
                                     MlattrElementsAttr *value,
                                     MlattrView *view,
                                     GPtrArray *edits,
                                     GError **error)
{
  MlattrEdit draft = { index,
                       mlattr_storage_has_key (get_storage (self, index)) ? MLATTR_STORAGE_RESOURCE
                                                                          : MLATTR_STORAGE_INLINE,
                       .value = value, .view = view };

  return prepare (self, &draft, edits, error);
}

static gboolean
finish (MlattrDocument *self, const char *name, GPtrArray *edits, gboolean ok, GError **error)
{
  if (ok)
    mlattr_document_apply (self, edits);
  return ok || mlattr_blame_constant (name, error);
}

static gboolean
replace (MlattrDocument *self,
         const char *name,
         MlattrElementsAttr *value,
         MlattrView *view,
         GError **error)
{
  g_autoptr (GPtrArray) edits = edit_list_new ();
  guint index;

  return mlattr_names_require (&self->names, name, &index, error)
         && finish (self, name, edits,
                    mlattr_document_prepare_replacement (self, index, value, view, edits, error),
                    error);
}

/**
 * mlattr_document_replace:
 * @self: a #MlattrDocument
 * @name: the name of the constant
 * @value: elements of the same shape
 * @error: return location for a #GError
 *
 * Gives a constant new elements. They are converted to its element type, and a resource stays a
 * resource. No other constant changes, even one that shared the old data.
 *
 * Returns: whether it was replaced; %FALSE if the name is unknown, the shapes differ or a value
 *   would change
 */
gboolean
mlattr_document_replace (MlattrDocument *self,
                         const char *name,
                         MlattrElementsAttr *value,
                         GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (value), FALSE);

  return replace (self, name, value, NULL, error);
}

/**
 * mlattr_document_replace_from_view:
 * @self: a #MlattrDocument
 * @name: the name of the constant
 * @view: elements of the same shape
 * @error: return location for a #GError
 *
 * Like mlattr_document_replace(), for a view. The document holds the view rather than a copy, so
 * data from a mapped file is read again when the document is saved.
 *
 * Returns: whether it was replaced
 */
gboolean
mlattr_document_replace_from_view (MlattrDocument *self,
                                   const char *name,
                                   MlattrView *view,
                                   GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);
  g_return_val_if_fail (MLATTR_IS_VIEW (view), FALSE);

  return replace (self, name, NULL, view, error);
}

static gboolean
prepare_strip (MlattrDocument *self,
               guint index,
               gboolean to_zeros,
               GPtrArray *edits,
               GError **error)
{
  MlattrEdit draft = { index, MLATTR_STORAGE_NO_DATA, .for_all_users = TRUE };
  g_autoptr (MlattrDenseElementsAttr) zeros = NULL;

  if (!self->source->klass->check (self->source, index, error))
    return FALSE;
  /* Those that share an inline entry must all end the same, whichever were moved out of it since. */
  if (to_zeros || !mlattr_storage_has_key (get_storage (self, index))
      || !mlattr_storage_has_key (get_site (self, index)->storage))
    {
      if ((zeros = mlattr_dense_elements_attr_new_zeros (get_site (self, index)->type, error))
          == NULL)
        return FALSE;
      draft.storage = MLATTR_STORAGE_SPLAT;
      draft.value = MLATTR_ELEMENTS_ATTR (zeros);
    }
  return add_edit (self, &draft, edits, error);
}

/**
 * mlattr_document_strip:
 * @self: a #MlattrDocument
 * @name: the name of the constant
 * @to_zeros: whether a resource becomes a splat of zero too, for compilers that need data
 * @error: return location for a #GError
 *
 * Removes a constant's data from the file, for everything that shares it. Inline data becomes a
 * splat of zero. A resource keeps its key and loses its blob.
 *
 * Returns: whether it was stripped; %FALSE if the name is unknown or the elements are not numbers
 */
gboolean
mlattr_document_strip (MlattrDocument *self, const char *name, gboolean to_zeros, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);

  g_autoptr (GPtrArray) edits = edit_list_new ();
  guint index;

  if (!mlattr_names_require (&self->names, name, &index, error))
    return FALSE;

  g_autoptr (MlattrEdit) own = mlattr_document_dup_edit (self, index);
  gboolean ok =
      (!to_zeros && own == NULL && get_site (self, index)->storage == MLATTR_STORAGE_NO_DATA)
      || prepare_strip (self, index, to_zeros, edits, error);

  /* Sharers that were replaced hold other data by now. Those of an earlier strip are done. */
  if (edits->len > 0 && (own == NULL || !own->for_all_users))
    {
      guint i = get_site (self, index)->first_sharer;

      do
        {
          g_autoptr (MlattrEdit) current = mlattr_document_dup_edit (self, i);

          if (i != index && (current == NULL || (current->value == NULL && current->view == NULL)))
            ok = prepare_strip (self, i, to_zeros, edits, error);
        }
      while (ok && (i = get_site (self, i)->next_sharer) != 0);
    }
  return finish (self, name, edits, ok, error);
}

/**
 * mlattr_document_repack:
 * @self: a #MlattrDocument
 * @name: the name of the constant
 * @storage: %MLATTR_STORAGE_INLINE or %MLATTR_STORAGE_RESOURCE
 * @error: return location for a #GError
 *
 * Moves a constant's data between `dense` and `dense_resource`. A new resource has the constant's
 * name as its key.
 *
 * Returns: whether the constant is stored so now; %FALSE if it has no data or the file cannot hold
 *   resources
 */
gboolean
mlattr_document_repack (MlattrDocument *self,
                        const char *name,
                        MlattrStorage storage,
                        GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);

  g_autoptr (GPtrArray) edits = edit_list_new ();
  guint index;

  if (storage != MLATTR_STORAGE_INLINE && storage != MLATTR_STORAGE_RESOURCE)
    return mlattr_fail (error, INVALID, "data can move only inline or into a resource");
  if (!mlattr_names_require (&self->names, name, &index, error))
    return FALSE;

  MlattrStorage old = get_storage (self, index);
  if (old != MLATTR_STORAGE_NO_DATA
      && mlattr_storage_has_key (old) == mlattr_storage_has_key (storage))
    return TRUE;
  if (old == MLATTR_STORAGE_NO_DATA)
    return mlattr_fail (error, NO_DATA, "it has no data to move")
           || mlattr_blame_constant (name, error);

  g_autoptr (MlattrEdit) current = mlattr_document_dup_edit (self, index);
  MlattrEdit draft = { index, storage, .value = current != NULL ? current->value : NULL,
                       .view = current != NULL ? current->view : NULL };
  return finish (self, name, edits, prepare (self, &draft, edits, error), error);
}

/**
 * mlattr_document_list_leftovers:
 * @self: a #MlattrDocument
 *
 * Lists the edited constants whose old data will stay in the saved bytecode, because a part of the
 * file that mlattr cannot read may use it. The saved file lists old numbers as a constant of their
 * own.
 *
 * Returns: (array zero-terminated=1) (transfer full): the names
 */
char **
mlattr_document_list_leftovers (MlattrDocument *self)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  g_autoptr (GPtrArray) edits = mlattr_document_copy_edits (self);
  g_autoptr (GArray) indices = g_array_new (FALSE, FALSE, sizeof (guint));

  if (edits != NULL && self->source->klass->find_leftovers != NULL)
    self->source->klass->find_leftovers (self->source, (MlattrEdit **) edits->pdata, indices);

  char **names = g_new0 (char *, indices->len + 1);
  for (guint i = 0; i < indices->len; i++)
    names[i] = mlattr_names_dup (&self->names, g_array_index (indices, guint, i));
  return names;
}
