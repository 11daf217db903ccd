/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autofree char *text = g_strndup ((const char *) data, size) ?: g_strdup ("");
  GError *error = NULL;
  g_autoptr (MlattrOperation) root = fuzz_outcome (mlattr_operation_parse (text, &error), &error);

  if (root != NULL)
    fuzz_rewrite (root);
  return 0;
}
