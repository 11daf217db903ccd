/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/revision/mlattr-parameter-edits-private.h>

#include <mlattr/base/mlattr-error-private.h>

gboolean
mlattr_source_check_has_data (MlattrSource *self,
                              guint index,
                              const MlattrEdit *edit,
                              GError **error)
{
  if ((edit != NULL ? edit->storage : mlattr_source_get_record (self, index)->storage)
      == MLATTR_STORAGE_NO_DATA)
    return mlattr_fail (error, NO_DATA, "it has no data");
  return edit != NULL || mlattr_source_check_parameter_is_bound (self, index, error);
}

gboolean
mlattr_revision_saves_parameter (MlattrRevision *self, guint index)
{
  const MlattrEdit *edit = mlattr_revision_get_edit (self, index);

  return edit != NULL && edit->storage == MLATTR_STORAGE_PARAMETER;
}

/* If any parameter with a key is unedited, the edited ones get new keys. Otherwise the key stays
 * with the first parameter that refers to the whole entry, and with those that have the same new
 * data. */
void
mlattr_revision_assign_parameter_keys (MlattrRevision *self)
{
  GPtrArray *all = mlattr_source_list_parameters (self->source);
  g_autoptr (GHashTable) key_owners = g_hash_table_new (NULL, NULL); /* first user → edit or NULL */

  for (guint i = 0; i < all->len; i++)
    {
      const MlattrParameter *parameter = all->pdata[i];

      if (self->edits[parameter->record] == NULL)
        g_hash_table_insert (key_owners, GUINT_TO_POINTER (parameter->first_key_user), NULL);
    }

  for (guint i = 0; i < all->len; i++)
    {
      const MlattrParameter *parameter = all->pdata[i];
      MlattrEdit *edit = self->edits[parameter->record];
      gpointer group = GUINT_TO_POINTER (parameter->first_key_user);

      if (!mlattr_revision_saves_parameter (self, parameter->record) || parameter->reference.is_part
          || !mlattr_equal (edit->scope, parameter->reference.scope))
        continue;
      if (!g_hash_table_contains (key_owners, group))
        g_hash_table_insert (key_owners, group, edit);

      const MlattrEdit *owner = g_hash_table_lookup (key_owners, group);
      self->keeps_key[parameter->record] =
          owner != NULL && mlattr_edit_has_same_data (owner, edit, self->source);
    }
}

void
mlattr_revision_print_parameter (MlattrRevision *self,
                                 guint index,
                                 gboolean with_type,
                                 MlattrPseudonyms *pseudonyms,
                                 MlattrPrinter *printer)
{
  const MlattrParameter *old = mlattr_source_get_parameter (self->source, index);
  g_auto (MlattrParameterName) reference = {
    .scope = mlattr_pseudonyms_rename (pseudonyms, self->edits[index]->scope),
    .key = mlattr_pseudonyms_rename (pseudonyms, self->edits[index]->own_key),
    .is_lowered = old != NULL && old->reference.is_lowered,
  };

  mlattr_print_parameter_name (printer, &reference);
  if (!with_type)
    return;

  mlattr_print_text (printer, " : ");
  mlattr_print (printer, mlattr_source_get_record (self->source, index)->type);
}
