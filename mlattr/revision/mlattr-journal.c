/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/revision/mlattr-journal-private.h>

MlattrCommit *
mlattr_commit_new (void)
{
  MlattrCommit *self = g_new0 (MlattrCommit, 1);

  self->indices = g_array_new (FALSE, FALSE, sizeof (guint));
  self->edits = g_ptr_array_new_with_free_func ((GDestroyNotify) mlattr_edit_unref);
  self->is_new = TRUE;
  return self;
}

void
mlattr_commit_free (MlattrCommit *self)
{
  g_array_unref (self->indices);
  g_ptr_array_unref (self->edits);
  g_free (self);
}

MlattrJournal *
mlattr_journal_new (MlattrSource *source)
{
  MlattrJournal *self = g_atomic_rc_box_new0 (MlattrJournal);

  self->source = mlattr_source_ref (source);
  g_mutex_init (&self->lock);
  return self;
}

static void
journal_clear (gpointer data)
{
  MlattrJournal *self = data;

  for (guint i = 0; self->edits != NULL && i < self->source->records->len; i++)
    mlattr_edit_unref (self->edits[i]);
  g_free (self->edits);
  g_mutex_clear (&self->lock);
  mlattr_source_unref (self->source);
}

MlattrJournal *
mlattr_journal_ref (MlattrJournal *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
mlattr_journal_unref (MlattrJournal *self)
{
  g_atomic_rc_box_release_full (self, journal_clear);
}

MlattrEdit *
mlattr_journal_dup_edit (MlattrJournal *self, guint index)
{
  /* Most documents are only read, and they need no lock here. */
  if (g_atomic_pointer_get (&self->edits) == NULL)
    return NULL;

  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  return mlattr_edit_ref (self->edits[index]);
}

void
mlattr_journal_exchange (MlattrJournal *self, MlattrCommit *commit)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  MlattrCleanup old_cleanup = self->cleanup;
  guint64 old_state = self->state;

  if (self->edits == NULL)
    g_atomic_pointer_set (&self->edits, g_new0 (MlattrEdit *, self->source->records->len + 1));

  for (guint i = 0; i < commit->edits->len; i++)
    {
      MlattrEdit **slot = &self->edits[g_array_index (commit->indices, guint, i)];
      MlattrEdit *old = *slot;

      *slot = commit->edits->pdata[i];
      commit->edits->pdata[i] = old;
    }

  self->cleanup = commit->is_new ? old_cleanup | commit->cleanup : commit->cleanup;
  self->state = commit->is_new ? ++self->n_states : commit->state;
  commit->cleanup = old_cleanup;
  commit->state = old_state;
  commit->is_new = FALSE;
}

void
mlattr_journal_copy_edits (MlattrJournal *self, MlattrJournal *other)
{
  g_autoptr (MlattrRevision) revision = mlattr_journal_dup_revision (other, NULL);

  if (revision->edits == NULL)
    return;
  self->edits = g_steal_pointer (&revision->edits);
  self->cleanup = revision->cleanup;
  self->state = ++self->n_states;
}

guint64
mlattr_journal_get_state (MlattrJournal *self)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);

  return self->state;
}

MlattrRevision *
mlattr_journal_dup_revision (MlattrJournal *self, guint64 *state)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);

  if (state != NULL)
    *state = self->state;
  return mlattr_revision_new (self->source, self->state != 0 ? self->edits : NULL, self->cleanup);
}

void
mlattr_journal_narrow_read_permissions (MlattrJournal *self, MlattrReadPermissions read_permissions)
{
  g_mutex_lock (&self->lock);
  mlattr_read_permissions_narrow (&self->read_permissions, read_permissions);
  g_mutex_unlock (&self->lock);
}

MlattrReadPermissions
mlattr_journal_get_read_permissions (MlattrJournal *self)
{
  g_mutex_lock (&self->lock);
  MlattrReadPermissions read_permissions = self->read_permissions;
  g_mutex_unlock (&self->lock);
  return read_permissions;
}
