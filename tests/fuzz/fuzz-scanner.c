/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  GError *error = NULL;
  g_autoptr (MlattrDocument) document =
      fuzz_outcome (mlattr_document_new_from_bytes (bytes, &error), &error);

  if (document != NULL)
    fuzz_read_constants (document);
  return 0;
}
