/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/revision/mlattr-archive-private.h>

#include <mlattr/revision/mlattr-parameter-edits-private.h>
#include <mlattr/revision/mlattr-write-constant-private.h>
#include <mlattr/source/mlattr-names-private.h>

gboolean
mlattr_revision_check_needs_no_archive (MlattrRevision *self, GError **error)
{
  for (guint i = 0; self->edits != NULL && i < self->source->records->len; i++)
    if (mlattr_revision_saves_parameter (self, i))
      {
        (void) mlattr_fail (
            error, INVALID,
            "it is a parameter, whose new data needs an archive to be saved in: see --archive");
        return mlattr_source_prefix_error (self->source, i, error);
      }
  return TRUE;
}

/* Returns the parameter, or NULL if the constant is none or was edited. */
static const MlattrParameter *
get_unedited (MlattrRevision *self, guint index)
{
  if (mlattr_revision_get_edit (self, index) != NULL)
    return NULL;
  return mlattr_source_get_parameter (self->source, index);
}

/* Returns the scope of the edited parameters, or without any that of the first parameter. */
static const char *
choose_scope (MlattrRevision *self, GError **error)
{
  const char *changed = NULL, *first = NULL;

  for (guint i = 0; i < self->source->records->len; i++)
    {
      if (first == NULL && get_unedited (self, i) != NULL)
        first = get_unedited (self, i)->scope;
      if (!mlattr_revision_saves_parameter (self, i))
        continue;

      const char *scope = mlattr_string_attr_get_value (self->edits[i]->scope, NULL);
      if (changed != NULL && !g_str_equal (changed, scope))
        {
          g_autofree char *one = mlattr_quote (changed, -1), *other = mlattr_quote (scope, -1);

          return mlattr_fail_null (error, UNSUPPORTED,
                                   "an archive serves one scope: change %s and %s one at a time",
                                   one, other);
        }
      changed = scope;
    }

  if (changed == NULL && first == NULL)
    return mlattr_fail_null (error, INVALID, "the model has no parameters to write to an archive");
  return changed != NULL ? changed : first;
}

static const char *
get_new_key (MlattrRevision *self, guint index)
{
  MlattrPseudonyms *pseudonyms = mlattr_revision_get_pseudonyms (self);
  const char *key = self->keeps_key[index]
                        ? mlattr_source_get_parameter (self->source, index)->key
                        : mlattr_string_attr_get_value (self->edits[index]->own_key, NULL);

  return pseudonyms != NULL ? mlattr_pseudonyms_get (pseudonyms, key, strlen (key)) ?: key : key;
}

/* A new key avoids only the archives that were bound when it was chosen, so a later one may have
 * it. */
static gboolean
check_new_keys_are_free (MlattrRevision *self, GPtrArray *bound, GError **error)
{
  for (guint i = 0; i < self->source->records->len; i++)
    {
      if (!mlattr_revision_saves_parameter (self, i) || self->keeps_key[i])
        continue;

      for (guint j = 0; j < bound->len; j++)
        if (mlattr_weights_contains (bound->pdata[j], get_new_key (self, i)))
          {
            g_autofree char *key = mlattr_quote (get_new_key (self, i), -1);

            return mlattr_fail (error, INVALID,
                                "a bound archive already has the key %s: bind it before making "
                                "new parameters",
                                key);
          }
    }
  return TRUE;
}

/* Entries keep their order, including those that the program does not name. */
static void
add_old_entries (MlattrRevision *self,
                 MlattrWeights *weights,
                 GHashTable *changes,
                 MlattrWeightsWriter *writer)
{
  for (guint i = 0; i < weights->tensors->len; i++)
    {
      MlattrWeight *entry = weights->tensors->pdata[i];
      guint record = GPOINTER_TO_UINT (g_hash_table_lookup (changes, entry->name)) - 1;

      if (record == MLATTR_NO_INDEX)
        mlattr_weights_writer_add_entry (writer, entry, entry->is_typed ? entry->stored_type : NULL,
                                         NULL, NULL, NULL);
      else
        mlattr_write_constant_as (writer, entry->name, self, record,
                                  self->keeps_key[record] ? entry : NULL);
    }
}

static gboolean
check_complete (MlattrRevision *self,
                const char *scope,
                MlattrWeightsWriter *writer,
                GError **error)
{
  for (guint i = 0; i < self->source->records->len; i++)
    {
      const MlattrParameter *parameter = get_unedited (self, i);

      if (parameter == NULL || !g_str_equal (parameter->scope, scope)
          || g_hash_table_contains (writer->names, parameter->key))
        continue;

      g_autofree char *key = mlattr_quote (parameter->key, -1);
      return mlattr_fail (
          error, NO_DATA,
          "the archive would lack the parameter %s: give its present data with --parameters", key);
    }
  return TRUE;
}

MlattrWeightsWriter *
mlattr_revision_plan_archive (MlattrRevision *self, GPtrArray **bound, GError **error)
{
  const char *scope = choose_scope (self, error);

  if (scope == NULL)
    return NULL;

  /* This maps the key of each edited parameter to 1 + the index of its constant. */
  g_autoptr (GHashTable) changes = g_hash_table_new (g_str_hash, g_str_equal);
  mlattr_revision_assign_keys (self);
  for (guint i = 0; i < self->source->records->len; i++)
    if (mlattr_revision_saves_parameter (self, i))
      g_hash_table_insert (changes, (gpointer) get_new_key (self, i), GUINT_TO_POINTER (i + 1));

  g_autoptr (MlattrWeightsWriter) writer = mlattr_weights_writer_new ();
  *bound = mlattr_source_list_bound_weights (self->source, scope);
  if (self->cleanup & (MLATTR_CLEANUP_OLD_ENTRIES | MLATTR_CLEANUP_ANONYMOUS))
    g_ptr_array_set_size (*bound, 0);
  if (!check_new_keys_are_free (self, *bound, error))
    return NULL;

  for (guint i = 0; i < (*bound)->len; i++)
    add_old_entries (self, (*bound)->pdata[i], changes, writer);
  for (guint i = 0; i < self->source->records->len; i++)
    if (mlattr_revision_saves_parameter (self, i))
      mlattr_write_constant_as (writer, get_new_key (self, i), self, i, NULL);

  return check_complete (self, scope, writer, error) ? g_steal_pointer (&writer) : NULL;
}
