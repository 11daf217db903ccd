/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-document-weights.h>

#include <mlattr/document/mlattr-constant-private.h>
#include <mlattr/document/mlattr-constant-quantization-private.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/document/mlattr-edit-private.h>
#include <mlattr/document/mlattr-random-fill-private.h>
#include <mlattr/document/mlattr-split-model-private.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/weights/mlattr-weights-private.h>

static gboolean
is_splat (MlattrView *view, MlattrShapedType *type)
{
  g_autoptr (MlattrDenseElementsAttr) value = mlattr_view_dup_stored_elements (view, type);

  return value != NULL && mlattr_elements_attr_is_splat (MLATTR_ELEMENTS_ATTR (value));
}

/* Whether the constant is what a strip makes of @old. */
static gboolean
is_stripped_from (MlattrConstant *constant, MlattrView *old)
{
  MlattrShapedType *type = mlattr_constant_get_value_type (constant);

  if (is_splat (old, type))
    return FALSE;
  if (mlattr_constant_get_storage (constant) == MLATTR_STORAGE_SPLAT)
    return TRUE;

  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, NULL);
  g_autoptr (MlattrView) view = value != NULL ? mlattr_elements_attr_get_view (value, NULL) : NULL;
  MlattrRandomFill fill = {
    .stream = mlattr_source_get_fill_stream (constant->journal->source, constant->index),
    .quantization = mlattr_constant_get_quantization (constant),
  };

  if (view == NULL || mlattr_views_store_alike (view, old, type))
    return FALSE;
  if (is_splat (view, type))
    return TRUE;
  return mlattr_random_fill_fit (&fill, type, old, NULL, NULL)
         && mlattr_random_fill_explains (&fill, view);
}

static gboolean
would_lose (MlattrDocument *self,
            const guint8 *is_written,
            MlattrWeights *old,
            const MlattrPair *pair)
{
  if (pair->site == MLATTR_NO_INDEX || !is_written[pair->site])
    return TRUE;

  g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (self, pair->site, NULL);
  if (!mlattr_constant_check_exportable (constant, NULL))
    return TRUE;

  g_autoptr (MlattrView) view = mlattr_weights_get_view_for (
      old, pair->tensor, mlattr_constant_get_value_type (constant), NULL);
  if (view == NULL)
    return FALSE;

  /* The file may have real values. */
  g_autoptr (MlattrView) stored = NULL;
  if (mlattr_constant_get_quantization (constant) != NULL)
    stored = mlattr_source_quantize (self->source, pair->site, view, NULL, NULL);
  return is_stripped_from (constant, stored != NULL ? stored : view);
}

/* A checkpoint or an archive that mlattr did not write belongs to the model where a name and a type
 * fit. Its other tensors are not the model's to guard. */
static gboolean
would_lose_foreign (MlattrDocument *self,
                    const guint8 *is_written,
                    MlattrWeights *old,
                    const MlattrPair *pair)
{
  if (pair->site == MLATTR_NO_INDEX)
    return FALSE;

  const MlattrSite *site = mlattr_source_get_site (self->source, pair->site);
  g_autoptr (MlattrView) view =
      site->type != NULL ? mlattr_weights_get_view_for (old, pair->tensor, site->type, NULL) : NULL;
  g_autoptr (MlattrShapedType) fitting =
      view != NULL ? mlattr_view_choose_type (view, site->type, NULL) : NULL;
  if (fitting == NULL)
    return FALSE;

  /* A parameter is written under its name, where the program would not find it by its key. */
  g_autofree char *name = mlattr_source_dup_name (self->source, pair->site);
  if (site->storage == MLATTR_STORAGE_PARAMETER && !g_str_equal (name, pair->tensor))
    return TRUE;
  return would_lose (self, is_written, old, pair);
}

static gboolean
check_weights (MlattrDocument *self, const char *const *names, MlattrWeights *old, GError **error)
{
  guint n_sites = self->source->sites->len;
  g_autofree guint8 *is_written = g_malloc0 (n_sites + 1);
  g_auto (MlattrPairing) pairing;

  if (!mlattr_pairing_init (&pairing, self->source, old, FALSE, NULL)
      || pairing.origin == MLATTR_ORIGIN_OTHER_MODEL)
    return TRUE;

  memset (is_written, names == NULL, n_sites);
  for (; names != NULL && *names != NULL; names++)
    is_written[MIN (mlattr_source_find_name (self->source, *names), n_sites)] = TRUE;

  for (guint i = 0; i < pairing.pairs->len; i++)
    {
      const MlattrPair *pair = &g_array_index (pairing.pairs, MlattrPair, i);
      gboolean is_lost = pairing.origin == MLATTR_ORIGIN_SAME_MODEL
                             ? would_lose (self, is_written, old, pair)
                             : would_lose_foreign (self, is_written, old, pair);

      if (!is_lost)
        continue;

      g_autofree char *quoted = mlattr_quote (pair->tensor, -1);
      return mlattr_fail (error, INVALID,
                          "it has this model's data for %s, which the new file would lack: write "
                          "another file, or use --force",
                          quoted);
    }
  return TRUE;
}

/**
 * mlattr_document_check_overwrite:
 * @self: a #MlattrDocument
 * @names: (array zero-terminated=1) (nullable): as for mlattr_document_export_safetensors()
 * @filename: (type filename): where they are to be written
 * @error: return location for a #GError
 *
 * Checks that an export would not take the place of this model's weights with fewer of them, or with
 * what is left after a strip. That includes a checkpoint or an archive whose keys and types fit its
 * constants. Any other file may be overwritten.
 *
 * Returns: whether no weight would be lost
 *
 * Since: 0.2
 */
gboolean
mlattr_document_check_overwrite (MlattrDocument *self,
                                 const char *const *names,
                                 const char *filename,
                                 GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (filename != NULL, FALSE);

  g_autoptr (MlattrWeights) old = mlattr_weights_open_replaced (filename);
  if (old == NULL || check_weights (self, names, old, error))
    return TRUE;

  g_autofree char *name = g_filename_display_name (filename);
  g_prefix_error (error, "%s: ", name);
  return FALSE;
}
