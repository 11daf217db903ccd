/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-document-private.h>

#include <mlattr/base/mlattr-foreign-private.h>
#include <mlattr/weights/mlattr-weights.h>

gboolean
mlattr_sniff_other_formats (GBytes *bytes, GError **error)
{
  const char *format = mlattr_name_foreign_format (bytes);

  if (mlattr_is_safetensors (bytes))
    format = "a safetensors file";
  if (format != NULL)
    return mlattr_fail (error, UNSUPPORTED, "not MLIR: this is %s", format);
  return TRUE;
}
