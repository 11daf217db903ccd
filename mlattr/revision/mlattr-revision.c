/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/revision/mlattr-revision-private.h>

#include <mlattr/bytecode/mlattr-jax-export-private.h>
#include <mlattr/revision/mlattr-parameter-edits-private.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>

MlattrRevision *
mlattr_revision_new (MlattrSource *source, MlattrEdit *const *edits, MlattrCleanup cleanup)
{
  MlattrRevision *self = g_new0 (MlattrRevision, 1);

  self->source = mlattr_source_ref (source);
  self->cleanup = cleanup;
  if (edits == NULL && cleanup == 0)
    return self;

  self->edits = g_new0 (MlattrEdit *, source->records->len + 1);
  for (guint i = 0; edits != NULL && i < source->records->len; i++)
    self->edits[i] = mlattr_edit_ref (edits[i]);
  return self;
}

void
mlattr_revision_free (MlattrRevision *self)
{
  for (guint i = 0; self->edits != NULL && i < self->source->records->len; i++)
    mlattr_edit_unref (self->edits[i]);
  g_free (self->edits);
  g_free (self->keeps_key);
  g_free (self->frees_blob);
  g_clear_pointer (&self->pseudonyms, mlattr_pseudonyms_unref);
  mlattr_source_unref (self->source);
  g_free (self);
}

static guint
get_next_blob_user (MlattrRevision *self, guint index)
{
  guint next = mlattr_source_get_record (self->source, index)->next_blob_user;

  return next != 0 ? next : MLATTR_NO_INDEX;
}

static gboolean
is_blob_needed (MlattrRevision *self, guint first)
{
  const MlattrSourceClass *klass = self->source->klass;

  for (guint i = first; i != MLATTR_NO_INDEX; i = get_next_blob_user (self, i))
    {
      if (self->edits[i] == NULL)
        return TRUE;
      if (!self->edits[i]->is_for_all_users && klass->has_opaque_references != NULL
          && klass->has_opaque_references (self->source, i))
        return TRUE;
    }
  return FALSE;
}

/* If an unedited constant or an unseen user needs a blob, it keeps its key, and each edited user
 * gets a new key. Otherwise the key stays with the first user, and with those that have the same
 * new data. */
static void
assign_blob_key (MlattrRevision *self, guint first)
{
  const MlattrConstantRecord *record = mlattr_source_get_record (self->source, first);
  const MlattrEdit *edit = self->edits[first];

  if (is_blob_needed (self, first))
    return;

  self->frees_blob[first] = TRUE;
  if (!record->has_key || !mlattr_storage_has_key (edit->storage) || edit->needs_own_key)
    return;

  /* Without a blob of its own, the key would refer to the blob that another chunk has under it. */
  if (record->is_key_ambiguous && edit->storage == MLATTR_STORAGE_NO_DATA)
    return;

  for (guint i = first; i != MLATTR_NO_INDEX; i = get_next_blob_user (self, i))
    self->keeps_key[i] = !self->edits[i]->needs_own_key
                         && mlattr_edit_has_same_data (edit, self->edits[i], self->source);
}

void
mlattr_revision_assign_keys (MlattrRevision *self)
{
  guint n_records = self->source->records->len;

  if (self->edits == NULL || self->keeps_key != NULL)
    return;

  self->keeps_key = g_malloc0 (n_records + 1);
  self->frees_blob = g_malloc0 (n_records + 1);
  for (guint i = 0; i < n_records; i++)
    {
      const MlattrConstantRecord *record = mlattr_source_get_record (self->source, i);

      if (mlattr_storage_has_key (record->storage) && record->first_blob_user == i)
        assign_blob_key (self, i);
    }
  mlattr_revision_assign_parameter_keys (self);
}

MlattrPseudonyms *
mlattr_revision_get_pseudonyms (MlattrRevision *self)
{
  if ((self->cleanup & MLATTR_CLEANUP_ANONYMOUS) && self->pseudonyms == NULL)
    {
      self->pseudonyms = mlattr_pseudonyms_new ();
      self->source->klass->note_names (self->source, self->pseudonyms, NULL);
    }
  return self->pseudonyms;
}

GBytes *
mlattr_revision_dup_jax_export (MlattrRevision *self)
{
  GBytes *file = self->source->jax_export;

  if (file != NULL && (self->cleanup & MLATTR_CLEANUP_ANONYMOUS))
    return mlattr_jax_export_rename (file, mlattr_revision_get_pseudonyms (self));
  return file != NULL ? g_bytes_ref (file) : NULL;
}

MlattrStringAttr *
mlattr_revision_dup_key (MlattrRevision *self, guint index)
{
  g_autoptr (MlattrStringAttr) key =
      self->keeps_key[index] ? self->source->klass->dup_key (self->source, index, &(guint){ 0 })
                             : g_object_ref (self->edits[index]->own_key);

  return mlattr_pseudonyms_rename (mlattr_revision_get_pseudonyms (self), key);
}

MlattrElementsAttr *
mlattr_revision_get_value (MlattrRevision *self, guint index, GError **error)
{
  g_autoptr (MlattrStringAttr) key = NULL;

  if (mlattr_storage_has_key (self->edits[index]->storage))
    key = mlattr_revision_dup_key (self, index);
  return mlattr_edit_get_value (self->edits[index], self->source, key, error);
}

MlattrElementsAttr *
mlattr_revision_get_literal (MlattrRevision *self, guint index, GError **error)
{
  if (!mlattr_storage_has_key (self->edits[index]->storage))
    return mlattr_revision_get_value (self, index, error);

  g_autoptr (MlattrStringAttr) key = mlattr_revision_dup_key (self, index);
  return (MlattrElementsAttr *) mlattr_dense_resource_elements_attr_new (
      mlattr_source_get_record (self->source, index)->type, key, NULL, 0, error);
}

void
mlattr_revision_write (MlattrRevision *self, MlattrSink *sink)
{
  GBytes *bytes = self->source->bytes;

  sink->expected_size = g_bytes_get_size (bytes);
  mlattr_revision_assign_keys (self);
  if (self->edits != NULL)
    self->source->klass->write (self, sink);
  else
    mlattr_sink_write (sink, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

gboolean
mlattr_revision_reopen (MlattrRevision **self, MlattrLayouts *layouts, GError **error)
{
  g_auto (MlattrSink) sink = { 0 };
  g_autoptr (MlattrSource) saved = NULL;

  mlattr_revision_write (*self, &sink);

  g_autoptr (GBytes) bytes = mlattr_sink_steal_bytes (&sink, error);
  if (bytes != NULL)
    saved = mlattr_source_is_text ((*self)->source)
                ? mlattr_text_source_new (bytes, NULL, error)
                : mlattr_bytecode_source_new (bytes, layouts, error);
  if (saved == NULL)
    return FALSE;

  mlattr_revision_free (*self);
  *self = mlattr_revision_new (saved, NULL, 0);
  return TRUE;
}

GArray *
mlattr_revision_find_leftovers (MlattrRevision *self)
{
  GArray *indices = g_array_new (FALSE, FALSE, sizeof (guint));

  if (self->edits == NULL || self->source->klass->find_leftovers == NULL)
    return indices;

  mlattr_revision_assign_keys (self);
  self->source->klass->find_leftovers (self, indices);
  return indices;
}
