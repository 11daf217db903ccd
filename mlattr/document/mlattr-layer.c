/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-layer.h>

#include <mlattr/document/mlattr-constant-context.h>

#include <string.h>

/**
 * SECTION:mlattr-layer
 * @title: Layers
 * @short_description: Which part of a network a constant belongs to
 *
 * MLIR knows nothing of layers, but exporters leave their paths in names and in locations.
 */

#define SEPARATORS "./"
#define DIGITS "0123456789"

/* Thousands of operations may share a constant, so only the first few are searched for its
 * layer. */
#define MAX_REACHES 16

/* Layers must hold this share of the bytes. An importer may rename a layer's largest weights, and
 * the layer would then look tiny. */
#define MIN_SHARE_IN_LAYERS 0.9

/**
 * mlattr_constant_find_location:
 * @self: a #MlattrConstant
 *
 * Finds the location of the first user that has one. It often says what a constant with a generated
 * name is.
 *
 * Returns: (transfer full) (nullable): the location as text for a person
 *
 * Since: 0.2
 */
char *
mlattr_constant_find_location (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  g_autoptr (GPtrArray) users = mlattr_constant_get_users (self);

  for (guint i = 0; i < users->len; i++)
    {
      MlattrUser *user = users->pdata[i];

      if (user->location != NULL)
        return g_steal_pointer (&user->location);
    }
  return NULL;
}

/* Gives the layer at the start of @path. Gives NULL if that is no path through a network: one word,
 * a place such as `net.py:12:4`, or a name that an exporter made of a type, such as
 * `torch_tensor_64_torch.float32_1`. */
static char *
dup_layer_of_path (const char *path)
{
  static GRegex *no_path;

  if (g_once_init_enter (&no_path))
    g_once_init_leave (&no_path,
                       g_regex_new ("^[./]*[^./]*$|:\\d+:\\d+$|_torch\\.[^./]+$", 0, 0, NULL));
  if (path == NULL || g_regex_match (no_path, path, 0, NULL))
    return NULL;

  const char *end = path + strcspn (path, DIGITS);
  if (*end != '\0')
    return g_strndup (path, end - path + strcspn (end, SEPARATORS));

  while (strchr (SEPARATORS, end[-1]) == NULL)
    end--;
  return g_strndup (path, end - path - 1);
}

/**
 * mlattr_constant_guess_layer:
 * @self: a #MlattrConstant
 *
 * Guesses the layer from a path with dots or slashes: the constant's name, or else the location of
 * an operation that it reaches. The layer runs up to the first part that has a digit, or else up to
 * the last part: `h.3.attn.weight` is in `h.3`, and `head.fc.bias` in `head.fc`.
 *
 * A generated name, one that only spells a type, and a line of a source file are no such paths.
 *
 * Returns: (transfer full) (nullable): the layer, or %NULL if there is nothing to go by
 *
 * Since: 0.2
 */
char *
mlattr_constant_guess_layer (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  char *layer = mlattr_constant_has_generated_name (self)
                    ? NULL
                    : dup_layer_of_path (mlattr_constant_get_name (self));
  if (layer != NULL)
    return layer;

  g_autoptr (GPtrArray) reaches =
      mlattr_constant_get_first_reaches (self, MAX_REACHES, &(guint){ 0 });
  for (guint i = 0; layer == NULL && i < reaches->len; i++)
    layer = dup_layer_of_path (((MlattrUser *) reaches->pdata[i])->location);
  return layer;
}

/**
 * mlattr_document_has_layers:
 * @self: a #MlattrDocument
 *
 * Tells whether mlattr_constant_guess_layer() gives a fair picture of the model: it finds two layers
 * or more, and those hold nine tenths of the bytes of all weights.
 *
 * Returns: whether the weights are worth grouping by layer
 *
 * Since: 0.3
 */
gboolean
mlattr_document_has_layers (MlattrDocument *self)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);

  g_autoptr (GHashTable) layers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  double in_layers = 0, total = 0;

  for (guint i = 0; i < mlattr_document_get_n_constants (self); i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (self, i, NULL);

      if (!mlattr_constant_is_weight (constant))
        continue;

      double size = (double) mlattr_constant_get_size (constant);
      char *layer = mlattr_constant_guess_layer (constant);

      total += size;
      if (layer != NULL)
        {
          in_layers += size;
          g_hash_table_add (layers, layer);
        }
    }
  return g_hash_table_size (layers) > 1 && total > 0 && in_layers / total >= MIN_SHARE_IN_LAYERS;
}
