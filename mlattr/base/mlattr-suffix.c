/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-suffix-private.h>

MlattrContentKind
mlattr_get_content_for_suffix (const char *filename)
{
  static const struct
  {
    const char *suffix;
    MlattrContentKind content;
  } promises[] = {
    { ".mlir", MLATTR_CONTENT_TEXT },   { ".mlirbc", MLATTR_CONTENT_BYTECODE },
    { ".bc", MLATTR_CONTENT_BYTECODE }, { ".safetensors", MLATTR_CONTENT_SAFETENSORS },
    { ".irpa", MLATTR_CONTENT_IRPA },   { ".npy", MLATTR_CONTENT_NPY },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (promises); i++)
    if (g_str_has_suffix (filename, promises[i].suffix))
      return promises[i].content;
  return MLATTR_CONTENT_UNKNOWN;
}

gboolean
mlattr_check_suffix (const char *filename, MlattrContentKind content, GError **error)
{
  static const char *const words[] = {
    [MLATTR_CONTENT_TEXT] = "MLIR text",
    [MLATTR_CONTENT_BYTECODE] = "MLIR bytecode",
    [MLATTR_CONTENT_JAX_EXPORT] = "what jax.export serializes",
    [MLATTR_CONTENT_SAFETENSORS] = "safetensors",
    [MLATTR_CONTENT_IRPA] = "an IREE archive",
    [MLATTR_CONTENT_NPY] = "a numpy array",
    [MLATTR_CONTENT_NAME_MAP] = "a map of names in JSON",
  };
  MlattrContentKind promised = mlattr_get_content_for_suffix (filename);

  if (promised == MLATTR_CONTENT_UNKNOWN || promised == content)
    return TRUE;

  g_autofree char *quoted = mlattr_quote (filename, -1);
  return mlattr_fail (error, INVALID, "cannot write %s to %s: that suffix is for %s",
                      words[content], quoted, words[promised]);
}
