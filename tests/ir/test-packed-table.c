/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-table-private.h>
#include <mlattr/ir/mlattr-traits-private.h>

#include <string.h>

static void
test_every_line_is_built_in (void)
{
  g_autofree char *path =
      g_test_build_filename (G_TEST_DIST, "../mlattr/ir/operations.layouts", NULL);
  g_autofree char *text = NULL;
  const GPtrArray *previous = NULL;
  guint position = 0;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);
  g_assert_cmpuint (g_strv_length (lines), >, 2000);

  for (char **line = lines; *line != NULL; line++)
    {
      if (**line == '#')
        continue;

      g_auto (GStrv) words = g_strsplit_set (*line, " {}", -1);
      gsize length = strlen (words[0]);
      if (strchr (*line, '{') != NULL)
        {
          g_assert_cmpstr (mlattr_get_default_dialect (*line, length), ==, words[2]);
          continue;
        }

      const GPtrArray *schemas = mlattr_table_get_schemas (*line, length);
      g_assert_nonnull (schemas);
      position = schemas == previous ? position + 1 : 0;
      previous = schemas;
      g_assert_cmpuint (position, <, schemas->len);
      g_assert_cmpuint (((MlattrSchema *) schemas->pdata[position])->n_fields, ==,
                        g_strv_length (words) - 1 - (strchr (*line, '@') != NULL));
    }
}

static void
test_near_misses (void)
{
  static const char *const unknown[] = {
    "", ".", "func", "func.", "func.cal", "func.calls", "fun.call", "funcs.call", "zzz.call",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (unknown); i++)
    g_assert_false (mlattr_is_known_operation (unknown[i], strlen (unknown[i])));
  g_assert_false (mlattr_is_known_operation ("func.call\0", sizeof "func.call"));
  g_assert_true (mlattr_is_known_operation ("func.returns", strlen ("func.return")));
  g_assert_null (mlattr_get_default_dialect ("func.call", strlen ("func.call")));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/table/every-line-is-built-in", test_every_line_is_built_in);
  g_test_add_func ("/table/near-misses", test_near_misses);
  return g_test_run ();
}
