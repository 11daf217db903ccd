/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/analysis/mlattr-string-runs-private.h>

#include <mlattr/values/attributes/mlattr-elements-private.h>

gboolean
mlattr_string_runs_have_equal_text (const MlattrStringRun *a, const MlattrStringRun *b)
{
  if (a->length != b->length)
    return FALSE;
  return a->length == 0 || a->text == b->text || memcmp (a->text, b->text, a->length) == 0;
}

/* Appends @count copies of @string, for which NULL means the empty string. */
static void
append (GArray *runs, MlattrStringAttr *string, guint64 count)
{
  MlattrStringRun run = { .text = "", .count = count };
  MlattrStringRun *last =
      runs->len > 0 ? &g_array_index (runs, MlattrStringRun, runs->len - 1) : NULL;

  if (string != NULL)
    run.text = g_bytes_get_data (mlattr_fields (string)->bytes, &run.length);

  if (last != NULL && mlattr_string_runs_have_equal_text (last, &run))
    last->count += count;
  else if (count > 0)
    g_array_append_val (runs, run);
}

GArray *
mlattr_list_string_runs (MlattrElementsAttr *value)
{
  gboolean is_sparse = MLATTR_IS_SPARSE_ELEMENTS_ATTR (value);
  gpointer dense =
      is_sparse ? mlattr_sparse_elements_attr_get_values (MLATTR_SPARSE_ELEMENTS_ATTR (value))
                : value;
  guint64 count = mlattr_elements_attr_get_n_elements (value), done = 0;
  gsize n_strings;

  if (!MLATTR_IS_DENSE_STRING_ELEMENTS_ATTR (dense))
    return NULL;

  MlattrStringAttr **strings = mlattr_dense_string_elements_attr_get_strings (dense, &n_strings);
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (MlattrStringRun));
  if (!is_sparse)
    {
      for (gsize i = 0; i < n_strings; i++)
        append (runs, strings[i], count / n_strings);
      return runs;
    }

  g_autoptr (GArray) entries =
      mlattr_sparse_elements_attr_list_entries (MLATTR_SPARSE_ELEMENTS_ATTR (value));
  for (guint i = 0; i < entries->len; i++)
    {
      MlattrSparseEntry entry = g_array_index (entries, MlattrSparseEntry, i);

      append (runs, NULL, entry.position - done);
      append (runs, strings[entry.value % n_strings], 1);
      done = entry.position + 1;
    }
  append (runs, NULL, count - done);
  return runs;
}
