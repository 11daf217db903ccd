/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

#include <mlattr/base/mlattr-sink-private.h>

static MlattrSaveStream *
begin_save (const char *path, const char *text)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  MlattrSaveStream *stream = mlattr_save_stream_new (file, NULL);

  g_assert_true (
      g_output_stream_write_all (G_OUTPUT_STREAM (stream), text, strlen (text), NULL, NULL, NULL));
  return stream;
}

static void
assert_folder (const char *path, const char *contents, guint n_files)
{
  g_autofree char *parent = g_path_get_dirname (path);
  g_autoptr (GDir) folder = g_dir_open (parent, 0, NULL);
  g_autofree char *found = NULL;

  g_assert_true (g_file_get_contents (path, &found, NULL, NULL));
  g_assert_cmpstr (found, ==, contents);
  while (g_dir_read_name (folder) != NULL)
    n_files--;
  g_assert_cmpuint (n_files, ==, 0);
}

static void
test_save_follows_links (void)
{
  g_autoptr (Scratch) scratch = scratch_new ();
  g_autofree char *path = g_build_filename (scratch, "model", NULL),
                  *link = g_build_filename (scratch, "link", NULL);
  GStatBuf status;

  g_assert_true (g_file_set_contents_full (path, "old", -1, 0, 0640, NULL));
  g_assert_no_errno (symlink ("model", link));

  g_autoptr (MlattrSaveStream) stream = begin_save (link, "new");
  g_assert_true (mlattr_save_stream_commit (stream, NULL, NULL));
  assert_folder (path, "new", 2);
  g_assert_true (g_file_test (link, G_FILE_TEST_IS_SYMLINK));
  g_assert_no_errno (g_stat (path, &status));
  g_assert_cmpuint (status.st_mode & 0777, ==, 0640);
}

static void
test_unfinished_save (void)
{
  g_autoptr (Scratch) scratch = scratch_new ();
  g_autofree char *path = g_build_filename (scratch, "model", NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_assert_true (g_file_set_contents (path, "old", -1, NULL));
  g_object_unref (begin_save (path, "dropped"));
  assert_folder (path, "old", 1);

  MlattrSaveStream *stream = begin_save (path, "cancelled");
  g_cancellable_cancel (cancellable);
  assert_refused (mlattr_save_stream_commit (stream, cancellable, &error), "cancelled");
  g_object_unref (stream);
  assert_folder (path, "old", 1);
}

/* The kernel copies mapped runs, from wherever they start, unless the name means another file. */
static void
test_mapped_runs (void)
{
  const gsize size = 3 * MLATTR_SINK_CHUNK;
  g_autoptr (Scratch) scratch = scratch_new ();
  g_autofree char *path = g_build_filename (scratch, "model", NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *noise = g_malloc (size);

  for (gsize i = 0; i < size; i++)
    noise[i] = (char) g_test_rand_int ();
  g_assert_true (g_file_set_contents (path, noise, size, NULL));

  g_autoptr (GBytes) mapped = mlattr_map_file (path, NULL);
  const char *data = g_bytes_get_data (mapped, NULL);

  for (gsize start = 5; start < 10; start += 4)
    {
      g_autoptr (MlattrSaveStream) stream = mlattr_save_stream_new (file, NULL);
      g_auto (MlattrSink) sink;

      mlattr_sink_init (&sink, G_OUTPUT_STREAM (stream), NULL);
      mlattr_sink_write (&sink, noise + 2, start - 2);
      mlattr_sink_write (&sink, data + start, size - start - 7);
      mlattr_sink_write (&sink, noise + size - 7, 6);
      g_assert_true (mlattr_sink_finish (&sink, NULL));
      g_assert_true (mlattr_save_stream_commit (stream, NULL, NULL));

      g_autoptr (GBytes) saved = mlattr_read_file (file, NULL, NULL);
      g_assert_cmpmem (g_bytes_get_data (saved, NULL), g_bytes_get_size (saved), noise + 2,
                       size - 3);
    }
}

static void
test_missing_files (void)
{
  g_autoptr (Scratch) scratch = scratch_new ();
  g_autofree char *path = g_build_filename (scratch, "no/such", NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);

  assert_refused (mlattr_save_stream_new (file, &error), "no/such: No such file");
  assert_refused (mlattr_map_file (path, &error), "no/such: No such file");
  assert_refused (mlattr_read_file (file, NULL, &error), "No such file");
  assert_refused (mlattr_map_file (scratch, &error), "Is a directory");
}

static void
test_escape (void)
{
  g_autofree char *text = mlattr_escape_text ("a\033[2J\xC2\x9B\xFF ü\n");

  g_assert_cmpstr (text, ==, "a\\1B[2J\\C2\\9B\\FF ü\\0A");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/files/save-follows-links", test_save_follows_links);
  g_test_add_func ("/files/unfinished-save", test_unfinished_save);
  g_test_add_func ("/files/mapped-runs", test_mapped_runs);
  g_test_add_func ("/files/missing-files", test_missing_files);
  g_test_add_func ("/files/escape", test_escape);
  return g_test_run ();
}
