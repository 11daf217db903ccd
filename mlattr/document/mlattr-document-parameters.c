/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-document-parameters.h>

#include <mlattr/base/mlattr-permissions-private.h>
#include <mlattr/document/mlattr-constant-private.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/revision/mlattr-archive-private.h>
#include <mlattr/revision/mlattr-parameter-edits-private.h>

/**
 * SECTION:mlattr-document-parameters
 * @title: Parameters
 * @short_description: Constants whose data lies in an IREE archive
 *
 * An IREE program may name a tensor by a scope and a key, as in
 * `#flow.parameter.named<"model"::"fc.weight">`. That is a constant of %MLATTR_STORAGE_PARAMETER.
 * The program does not say which file has the data, so mlattr_document_bind_parameters() must. New
 * values are saved by mlattr_document_save_with_archive().
 */

/**
 * mlattr_document_bind_parameters:
 * @self: a #MlattrDocument
 * @scope: (nullable): the scope that @weights serves, or %NULL for every scope
 * @weights: the data, by key
 * @error: return location for a #GError
 *
 * Gives data to the parameters that have none yet, and emits #GListModel::items-changed for them.
 * Several files may serve a scope, and the first that has a key counts. As in IREE, an entry is only
 * bytes, which take the type that the program gives. This is no edit, and cannot be undone.
 *
 * Returns: whether each entry has the length of its parameter; otherwise none is bound
 *
 * Since: 0.2
 */
gboolean
mlattr_document_bind_parameters (MlattrDocument *self,
                                 const char *scope,
                                 MlattrWeights *weights,
                                 GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_WEIGHTS (weights), FALSE);

  g_autoptr (GArray) bound = g_array_new (FALSE, FALSE, sizeof (guint));
  if (!mlattr_source_bind (self->source, scope, weights, bound, error))
    return FALSE;

  mlattr_document_narrow_read_permissions (self, mlattr_object_get_read_permissions (weights));
  mlattr_document_emit_changed (self, bound);
  return TRUE;
}

/**
 * mlattr_document_needs_archive:
 * @self: a #MlattrDocument
 *
 * Tells whether an edit has changed a parameter or made one. Only
 * mlattr_document_save_with_archive() saves such a document.
 *
 * Returns: whether one has
 *
 * Since: 0.2
 */
gboolean
mlattr_document_needs_archive (MlattrDocument *self)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);

  g_autoptr (MlattrRevision) revision = mlattr_journal_dup_revision (self->journal, NULL);
  return !mlattr_revision_check_needs_no_archive (revision, NULL);
}

static char *
dup_scope_or_key (MlattrConstant *self, gboolean wants_key)
{
  if (self->journal == NULL)
    return NULL;

  g_autoptr (MlattrEdit) edit = mlattr_journal_dup_edit (self->journal, self->index);
  const MlattrParameter *parameter =
      mlattr_source_get_parameter (self->journal->source, self->index);
  if (edit != NULL && edit->storage != MLATTR_STORAGE_PARAMETER)
    return NULL;
  if (edit != NULL
      && (parameter == NULL || !mlattr_equal (edit->scope, parameter->reference.scope)))
    return g_strdup (mlattr_string_attr_get_value (wants_key ? edit->own_key : edit->scope, NULL));
  if (parameter == NULL)
    return NULL;
  return g_strdup (wants_key ? parameter->key : parameter->scope);
}

/**
 * mlattr_constant_dup_scope:
 * @self: a #MlattrConstant
 *
 * Gets a parameter's scope, which is empty if the program gives none.
 *
 * Returns: (transfer full) (nullable): the scope, or %NULL if the constant is no parameter
 *
 * Since: 0.2
 */
char *
mlattr_constant_dup_scope (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  return dup_scope_or_key (self, FALSE);
}

/**
 * mlattr_constant_dup_key:
 * @self: a #MlattrConstant
 *
 * Gets the key of a parameter's entry. One that shares its entry, or means a part of it, is saved
 * under a new key once it is edited.
 *
 * Returns: (transfer full) (nullable): the key, or %NULL if the constant is no parameter
 *
 * Since: 0.2
 */
char *
mlattr_constant_dup_key (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  return dup_scope_or_key (self, TRUE);
}

/**
 * mlattr_constant_has_data:
 * @self: a #MlattrConstant
 *
 * Tells whether there are elements to read. A resource without its blob has none, and neither has a
 * parameter that is not bound.
 *
 * Returns: whether there are
 *
 * Since: 0.2
 */
gboolean
mlattr_constant_has_data (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), FALSE);

  if (self->journal == NULL)
    return FALSE;

  g_autoptr (MlattrEdit) edit = mlattr_journal_dup_edit (self->journal, self->index);
  return mlattr_source_check_has_data (self->journal->source, self->index, edit, NULL);
}
