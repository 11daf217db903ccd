/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

/* Threads share values and read one document, while one edits it. */

#define N_THREADS 4

typedef struct
{
  MlattrDocument *document;
  MlattrAttribute *shared;
  const char *last_name;
} Work;

static gpointer
read_all (gpointer data)
{
  Work *work = data;

  for (int round = 0; round < 50; round++)
    {
      g_autofree char *text = mlattr_attribute_to_string (work->shared);
      g_autoptr (MlattrAttribute) parsed = parse_attribute (text);
      g_autoptr (MlattrElementsAttr) twin = get_value (work->document, "twin"),
                                     last = get_value (work->document, work->last_name);
      g_autoptr (MlattrStatistics) statistics =
          mlattr_elements_attr_get_statistics (twin, 4, NULL, NULL);
      g_autoptr (GBytes) bytes = save_to_bytes (work->document);

      g_assert_cmpuint (mlattr_immutable_hash (MLATTR_IMMUTABLE (parsed)), ==,
                        mlattr_immutable_hash (MLATTR_IMMUTABLE (work->shared)));
      g_assert_true (mlattr_statistics_get_mean (statistics) == 7002.5
                     || mlattr_statistics_get_mean (statistics) == 1);
      assert_text (last, "dense<[1, 2]> : vector<2xi8>");
      g_object_unref (open_bytes (bytes));
    }
  return NULL;
}

static void
share (const char *sample)
{
  g_autoptr (MlattrDocument) document = open_sample (sample);
  g_autoptr (MlattrAttribute) shared =
      parse_attribute ("{a = [1, dense<[1.0, 2.0]> : tensor<2xf16>], b = memref<2xi8>}");
  g_autoptr (MlattrElementsAttr) ones = parse_attribute ("dense<1> : tensor<4xi32>");
  const char *last_name = g_str_has_suffix (sample, ".mlir") ? "const_14" : "op15.value";
  Work work = { document, shared, last_name };
  GThread *threads[N_THREADS];

  /* ThreadSanitizer cannot see the lock under which GObject sets up a class. */
  g_autoptr (MlattrDocument) rehearsal = open_sample (sample);
  read_all (&(Work){ rehearsal, shared, last_name });

  for (int i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new ("reader", read_all, &work);
  for (int i = 0; i < 50; i++)
    g_assert_true (mlattr_document_replace (document, "twin", ones, NULL));
  for (int i = 0; i < N_THREADS; i++)
    g_thread_join (threads[i]);
}

static void
test_text (void)
{
  share ("constants.mlir");
}

static void
test_bytecode (void)
{
  share ("constants.mlirbc");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/threads/text", test_text);
  g_test_add_func ("/threads/bytecode", test_bytecode);
  return g_test_run ();
}
