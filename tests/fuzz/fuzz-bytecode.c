/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

/* Text that is not refused must parse, and with eliding only damage is a reason to refuse. */
static void
print (MlattrDocument *document)
{
  GError *error = NULL;
  g_autofree char *whole =
      fuzz_outcome (mlattr_document_to_text (document, TRUE, MLATTR_ELIDE_NOTHING, &error), &error);
  g_autofree char *elided =
      fuzz_outcome (mlattr_document_to_text (document, FALSE, 2, &error), &error);

  if (whole == NULL)
    return;

  g_autoptr (MlattrOperation) parsed G_GNUC_UNUSED = mlattr_operation_parse (whole, &error);
  if (error != NULL)
    g_error ("%s in:\n%s", error->message, whole);
  g_assert_nonnull (elided);
}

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
  print (document);
  if (root != NULL)
    fuzz_rewrite (root);
  return 0;
}
