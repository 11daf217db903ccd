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

static char *
cut_path (const char *path)
{
  const char *end = path + strcspn (path, DIGITS);

  /* In `model.py:12:4`, the whole is the best that can be had. */
  if (g_regex_match_simple (":\\d+$", path, 0, 0))
    return g_strdup (path);

  if (*end != '\0')
    return g_strndup (path, end - path + strcspn (end, SEPARATORS));

  while (end > path && strchr (SEPARATORS, end[-1]) == NULL)
    end--;
  return end - path > 1 ? g_strndup (path, end - path - 1) : g_strdup (path);
}

/**
 * mlattr_constant_guess_layer:
 * @self: a #MlattrConstant
 *
 * Guesses the layer from the constant's name or, if that is generated, from its location. Either is
 * read as a path with dots or slashes. The layer runs up to the first part that has a digit, or else
 * up to the last part: `h.3.attn.weight` is in `h.3`, and `head.fc.bias` in `head.fc`.
 *
 * Returns: (transfer full) (nullable): the layer, or %NULL if there is nothing to go by
 *
 * Since: 0.2
 */
char *
mlattr_constant_guess_layer (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  if (!mlattr_constant_has_generated_name (self))
    return cut_path (mlattr_constant_get_name (self));

  g_autofree char *location = mlattr_constant_find_location (self);
  return location != NULL ? cut_path (location) : NULL;
}
