/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/edit/mlattr-document-edit.h>

#include <mlattr/edit/mlattr-batch-private.h>

/**
 * SECTION:mlattr-document-edit
 * @title: Editing documents
 * @short_description: Replace, strip and repack constants
 *
 * Edits stay in memory until the document is saved. A constant keeps its name and its type; none
 * can be added or removed. A call that fails changes nothing. Each of these commits a
 * #MlattrBatch of one edit; use a batch to make many at once.
 */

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

  g_autoptr (MlattrBatch) batch = mlattr_batch_new (self);
  return mlattr_batch_replace (batch, name, value, error) && mlattr_batch_commit (batch, error);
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

  g_autoptr (MlattrBatch) batch = mlattr_batch_new (self);
  return mlattr_batch_replace_from_view (batch, name, view, error)
         && mlattr_batch_commit (batch, error);
}

/**
 * mlattr_document_strip:
 * @self: a #MlattrDocument
 * @name: the name of the constant
 * @to_zeros: whether a resource becomes a splat of zero too, for compilers that need data
 * @error: return location for a #GError
 *
 * Removes a constant's data. Inline data becomes a splat of zero, and a resource loses its blob. No
 * other constant changes, even one that shared the data.
 *
 * Returns: whether it was stripped; %FALSE if the name is unknown or its type cannot be read
 */
gboolean
mlattr_document_strip (MlattrDocument *self, const char *name, gboolean to_zeros, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);

  g_autoptr (MlattrBatch) batch = mlattr_batch_new (self);
  return mlattr_batch_strip (batch, name, to_zeros, error) && mlattr_batch_commit (batch, error);
}

/**
 * mlattr_document_repack:
 * @self: a #MlattrDocument
 * @name: the name of the constant
 * @storage: %MLATTR_STORAGE_INLINE or %MLATTR_STORAGE_RESOURCE
 * @error: return location for a #GError
 *
 * Moves a constant's data between `dense` and `dense_resource`. A new resource gets a key that
 * every release of MLIR reads, and that keeps the constant's name.
 *
 * Returns: whether the constant is stored so now; %FALSE if it has no data, if its elements are
 *   narrower than a byte, or if the file cannot hold resources
 */
gboolean
mlattr_document_repack (MlattrDocument *self,
                        const char *name,
                        MlattrStorage storage,
                        GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);

  g_autoptr (MlattrBatch) batch = mlattr_batch_new (self);
  return mlattr_batch_repack (batch, name, storage, error) && mlattr_batch_commit (batch, error);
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

  g_autoptr (MlattrRevision) revision = mlattr_journal_dup_revision (self->journal, NULL);
  g_autoptr (GArray) indices = mlattr_revision_find_leftovers (revision);
  char **names = g_new0 (char *, indices->len + 1);
  for (guint i = 0; i < indices->len; i++)
    names[i] = mlattr_source_dup_name (self->source, g_array_index (indices, guint, i));
  return names;
}

/**
 * mlattr_document_set_max_undo_levels:
 * @self: a #MlattrDocument
 * @max_undo_levels: how many commits can be undone
 *
 * Makes the document remember its edits, and with them their data. By default it remembers none.
 *
 * Since: 0.2
 */
void
mlattr_document_set_max_undo_levels (MlattrDocument *self, guint max_undo_levels)
{
  g_return_if_fail (MLATTR_IS_DOCUMENT (self));

  self->max_undo_levels = max_undo_levels;
  mlattr_document_trim_history (self);
}

static gboolean
step (MlattrDocument *self, GQueue *from, GQueue *to)
{
  if (from->length == 0)
    return FALSE;

  mlattr_document_apply (self, g_queue_pop_head (from), to);
  return TRUE;
}

/**
 * mlattr_document_undo:
 * @self: a #MlattrDocument
 *
 * Takes back the last edit or batch. See mlattr_document_set_max_undo_levels().
 *
 * Returns: whether there was one
 *
 * Since: 0.2
 */
gboolean
mlattr_document_undo (MlattrDocument *self)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);

  return step (self, &self->undo_list, &self->redo_list);
}

/**
 * mlattr_document_redo:
 * @self: a #MlattrDocument
 *
 * Makes the last edit that was undone again.
 *
 * Returns: whether there was one
 *
 * Since: 0.2
 */
gboolean
mlattr_document_redo (MlattrDocument *self)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);

  return step (self, &self->redo_list, &self->undo_list);
}
