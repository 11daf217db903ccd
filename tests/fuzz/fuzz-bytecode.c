/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  GError *error = NULL;
  g_autoptr (MlattrDocument) document =
      size > 0 && data[0] == 'M'
          ? fuzz_outcome (mlattr_document_new_from_bytes (bytes, &error), &error)
          : NULL;

  if (document == NULL)
    return 0;

  g_autoptr (MlattrOperation) root =
      fuzz_outcome (mlattr_document_get_root (document, &error), &error);

  fuzz_read_constants (document);
  if (root != NULL)
    fuzz_rewrite (root);
  return 0;
}
