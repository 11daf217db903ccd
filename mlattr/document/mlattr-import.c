/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/document/mlattr-document-weights.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>
#include <mlattr/values/mlattr-immutable-private.h>
#include <mlattr/weights/mlattr-weights-private.h>

/* A repeated name gets its `#2` by position, just as a generated one gets its number. */
static gboolean
depends_on_order (const char *name)
{
  const char *suffix = strrchr (name, '#');

  return mlattr_is_generated_name (name)
         || (suffix != NULL
             && g_ascii_string_to_unsigned (suffix + 1, 10, 2, G_MAXUINT, NULL, NULL));
}

static gboolean
check_origin (MlattrDocument *self, MlattrWeights *weights, GError **error)
{
  const char *origin = mlattr_weights_get_metadata (weights, MLATTR_FINGERPRINT_KEY);
  g_autofree char *fingerprint = origin != NULL ? mlattr_document_dup_fingerprint (self) : NULL;

  for (guint i = 0; g_strcmp0 (fingerprint, origin) != 0 && i < weights->tensors->len; i++)
    {
      const char *name = ((MlattrWeight *) weights->tensors->pdata[i])->name;

      if (depends_on_order (name))
        return mlattr_fail (error, INVALID,
                            "the weights come from a different model, where this generated name "
                            "may mean another constant")
               || mlattr_blame_constant (name, error);
    }
  return TRUE;
}

static gboolean
has_values (MlattrDocument *self, guint index, MlattrView *view)
{
  g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (self, index, NULL);
  g_autoptr (MlattrElementsAttr) current = mlattr_constant_get_value (constant, NULL);
  g_autoptr (MlattrView) old_view =
      current != NULL ? mlattr_elements_attr_get_view (current, NULL) : NULL;
  MlattrShapedType *type = mlattr_constant_get_value_type (constant);
  g_autoptr (MlattrDenseElementsAttr) before =
      old_view != NULL ? mlattr_dense_elements_attr_new_from_view (old_view, type, NULL) : NULL;
  g_autoptr (MlattrDenseElementsAttr) after =
      before != NULL ? mlattr_dense_elements_attr_new_from_view (view, type, NULL) : NULL;

  return after != NULL && mlattr_equal (before, after);
}

/**
 * mlattr_document_import_weights:
 * @self: a #MlattrDocument
 * @weights: the new values
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Replaces each constant that @weights names, as mlattr_document_replace() does, or else none. A
 * constant that has its values already is left as it is.
 *
 * Generated names are refused if the weights have the fingerprint of another model.
 *
 * Returns: whether all were replaced
 */
gboolean
mlattr_document_import_weights (MlattrDocument *self,
                                MlattrWeights *weights,
                                GCancellable *cancellable,
                                GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_WEIGHTS (weights), FALSE);

  g_autoptr (GPtrArray) edits = g_ptr_array_new_with_free_func ((GDestroyNotify) mlattr_edit_unref);

  if (!check_origin (self, weights, error))
    return FALSE;

  for (guint i = 0, index; i < weights->tensors->len; i++)
    {
      MlattrWeight *weight = weights->tensors->pdata[i];

      if (g_cancellable_set_error_if_cancelled (cancellable, error)
          || !mlattr_names_require (&self->names, weight->name, &index, error))
        return FALSE;

      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (self, index, NULL);
      if (!mlattr_constant_check (constant, error))
        return FALSE;

      g_autoptr (MlattrView) view =
          mlattr_weight_get_view_for (weight, mlattr_constant_get_value_type (constant), error);
      if (view == NULL)
        return mlattr_blame_constant (weight->name, error);
      if (!has_values (self, index, view)
          && !mlattr_document_prepare_replacement (self, index, NULL, view, edits, error))
        return mlattr_blame_constant (weight->name, error);
    }
  mlattr_document_apply (self, edits);
  return TRUE;
}
