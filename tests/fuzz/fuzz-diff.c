/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

static MlattrDocument *
open_document (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  GError *error = NULL;

  return fuzz_outcome (mlattr_document_new_from_bytes (bytes, &error), &error);
}

static MlattrVerdict
compare (MlattrDocument *a, MlattrDocument *b, gboolean constants_only)
{
  g_autoptr (MlattrComparison) comparison =
      mlattr_comparison_new (a, b, 0, 0, constants_only, NULL, NULL, NULL, NULL);

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (comparison)); i++)
    {
      g_autoptr (MlattrChange) change = g_list_model_get_item (G_LIST_MODEL (comparison), i);

      g_assert_true (g_utf8_validate (mlattr_change_get_subject (change), -1, NULL));
      g_assert_true (g_utf8_validate (mlattr_change_get_detail (change), -1, NULL));
    }
  return mlattr_comparison_get_verdict (comparison);
}

/* A model never differs from itself. It is also held against itself with a bit flipped, and against
 * its other form. */
int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (MlattrDocument) document = open_document (data, size);

  if (document == NULL)
    return 0;

  g_object_unref (mlattr_document_get_info (document));
  g_assert_cmpint (compare (document, document, FALSE), !=, MLATTR_VERDICT_DIFFERENT);

  g_autofree guint8 *changed = g_memdup2 (data, size);
  changed[size / 2] ^= 2;

  g_autoptr (MlattrDocument) other = open_document (changed, size);
  if (other != NULL)
    compare (document, other, size % 4 == 0);

  g_autofree char *text = mlattr_document_to_text (document, size % 2, MAX_EXPANDED, NULL);
  g_autoptr (MlattrDocument) printed =
      text != NULL ? open_document ((const guint8 *) text, strlen (text)) : NULL;
  if (printed != NULL)
    compare (document, printed, FALSE);
  return 0;
}
