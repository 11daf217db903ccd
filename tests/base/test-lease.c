/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

#include <fcntl.h>

#define SIZE 100000

static char *
write_file (Scratch *scratch, const char *contents)
{
  char *path = g_build_filename (scratch, "model", NULL);

  g_assert_true (g_file_set_contents (path, contents, -1, NULL));
  return path;
}

static gboolean
is_mapped (const char *path)
{
  g_autofree char *maps = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/maps", &maps, NULL, NULL));
  return strstr (maps, path) != NULL;
}

/* Skips the test on a file system without leases. */
static GBytes *
lease_or_skip (const char *path)
{
  g_autoptr (GError) error = NULL;
  int fd = open (path, O_RDONLY);
  gboolean has_leases = fcntl (fd, F_SETLEASE, F_RDLCK) == 0;

  close (fd);
  if (!has_leases)
    {
      g_test_skip ("the file system has no leases");
      return NULL;
    }

  GBytes *bytes = mlattr_lease_file (path, &error);
  g_assert_no_error (error);
  return bytes;
}

static void
test_rewrite (gconstpointer command)
{
  g_autoptr (Scratch) scratch = scratch_new ();
  g_autofree char *old = g_strnfill (SIZE, 'o'), *path = write_file (scratch, old), *now = NULL;
  g_autoptr (GBytes) bytes = lease_or_skip (path);
  const char *arguments[] = { "/bin/sh", "-c", command, path, NULL };

  if (bytes == NULL)
    return;

  g_assert_true (is_mapped (path));
  g_assert_true (
      g_spawn_sync (NULL, (char **) arguments, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL));
  g_assert_true (g_file_get_contents (path, &now, NULL, NULL));
  g_assert_true (g_str_has_prefix (now, "new"));

  g_assert_cmpmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), old, SIZE);
  g_assert_false (is_mapped (path));
}

static void
test_ends_with_the_bytes (void)
{
  g_autoptr (Scratch) scratch = scratch_new ();
  g_autofree char *path = write_file (scratch, "old");
  GBytes *bytes = lease_or_skip (path);

  if (bytes == NULL)
    return;

  g_bytes_unref (bytes);
  g_assert_false (is_mapped (path));

  int writer = open (path, O_WRONLY | O_NONBLOCK);
  g_assert_cmpint (writer, >=, 0);
  assert_refused (mlattr_lease_file (path, &error), "cannot lease");
  close (writer);
}

static void
test_refusals (void)
{
  g_autoptr (Scratch) scratch = scratch_new ();
  g_autofree char *empty = write_file (scratch, "");

  assert_refused (mlattr_lease_file (empty, &error), empty);
  assert_refused (mlattr_lease_file (scratch, &error), scratch);
  assert_refused (mlattr_lease_file ("missing", &error), "No such file");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/lease/truncate", "printf new > \"$0\"", test_rewrite);
  g_test_add_data_func ("/lease/overwrite", "printf new 1<> \"$0\"", test_rewrite);
  g_test_add_func ("/lease/ends-with-the-bytes", test_ends_with_the_bytes);
  g_test_add_func ("/lease/refusals", test_refusals);
  return g_test_run ();
}
