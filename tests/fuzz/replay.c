/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

/* Runs a target without a fuzzer, on each file in the folders that it is given. */

static void
replay (gconstpointer path)
{
  g_autofree char *contents = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (path, &contents, &size, NULL));

  /* Without the NUL after it, a sanitizer sees a read past the end. */
  g_autofree guint8 *exact = g_memdup2 (contents, size);
  g_assert_cmpint (LLVMFuzzerTestOneInput (exact, size), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  for (int i = 1; i < argc; i++)
    {
      g_autoptr (GDir) folder = g_dir_open (argv[i], 0, NULL);

      for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
        {
          g_autofree char *test = g_strconcat ("/replay/", name, NULL);
          g_test_add_data_func_full (test, g_build_filename (argv[i], name, NULL), replay, g_free);
        }
    }
  return g_test_run ();
}
