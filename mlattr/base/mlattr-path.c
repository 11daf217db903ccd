/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-path-private.h>

#include <mlattr/base/mlattr-error-private.h>

#include <errno.h>
#include <sys/stat.h>

/**
 * SECTION:mlattr-path
 * @title: Paths
 * @short_description: Which file a path means
 *
 * A program that takes paths from its user needs these to write the file that was meant, and no
 * other.
 */

/* Gives the length of the start of @path that GFile would simplify wrongly. */
static gsize
measure_unsafe_start (const char *path)
{
  gsize length = 0;

  if (g_str_has_suffix (path, "/") || g_str_has_suffix (path, "/."))
    return strlen (path);

  for (const char *dots = path; (dots = strstr (dots, "..")) != NULL; dots += 2)
    if ((dots == path || dots[-1] == '/') && (dots[2] == '/' || dots[2] == '\0'))
      length = dots + 2 - path;
  return length;
}

/**
 * mlattr_file_new_for_path:
 * @path: (type filename): a path
 * @error: return location for a #GError
 *
 * Finds the file that open() would. g_file_new_for_path() simplifies a path as text, which gives
 * another file for `..` after a symbolic link, and takes `new/` for a file named `new`.
 *
 * Returns: (transfer full): the file, which need not exist; or %NULL if what stands before a `..`
 *   or a final slash is no folder
 *
 * Since: 0.3
 */
GFile *
mlattr_file_new_for_path (const char *path, GError **error)
{
  g_return_val_if_fail (path != NULL, NULL);

  if (path[0] == '\0')
    return mlattr_fail_null (error, INVALID, "the path is empty");

  gsize length = measure_unsafe_start (path);
  if (length == 0 && g_path_is_absolute (path))
    return g_file_new_for_path (path);

  g_autofree char *start = length > 0 ? g_strndup (path, length) : g_strdup (".");
  g_autofree char *folder = realpath (start, NULL);
  if (folder != NULL)
    return g_file_new_build_filename (folder, path + length, NULL);

  int cause = errno;
  g_autofree char *name = g_filename_display_name (path);
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause), "cannot open %s: %s", name,
               g_strerror (cause));
  return NULL;
}

gboolean
mlattr_is_among_files (const char *path, const char *const *paths)
{
  struct stat file, other;

  if (path == NULL || paths == NULL || stat (path, &file) != 0 || !S_ISREG (file.st_mode))
    return FALSE;

  for (; *paths != NULL; paths++)
    if (stat (*paths, &other) == 0 && other.st_dev == file.st_dev && other.st_ino == file.st_ino)
      return TRUE;
  return FALSE;
}

/**
 * mlattr_check_output:
 * @output: (type filename) (nullable): the path that is to be written, or %NULL if it has none
 * @inputs: (array zero-terminated=1) (element-type filename) (nullable): the paths that are read
 * @error: return location for a #GError
 *
 * Checks that an output is none of the inputs, under whatever name. Leave out of @inputs the file
 * that the output is a new version of. mlattr_weights_list_files() gives the files of a checkpoint.
 *
 * Returns: whether writing @output spares @inputs
 *
 * Since: 0.3
 */
gboolean
mlattr_check_output (const char *output, const char *const *inputs, GError **error)
{
  if (!mlattr_is_among_files (output, inputs))
    return TRUE;

  g_autofree char *name = g_filename_display_name (output);
  return mlattr_fail (error, INVALID, "%s is an input too, and would be lost: write another file",
                      name);
}

static GQuark
get_input_files_quark (void)
{
  return g_quark_from_static_string ("mlattr-input-files");
}

const char *const *
mlattr_object_get_input_files (gpointer object)
{
  GPtrArray *paths = g_object_get_qdata (object, get_input_files_quark ());

  return paths != NULL ? (const char *const *) paths->pdata : NULL;
}

void
mlattr_object_add_input_file (gpointer object, const char *path)
{
  GPtrArray *paths = g_object_get_qdata (object, get_input_files_quark ());

  if (path == NULL)
    return;
  if (paths == NULL)
    {
      paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);
      g_object_set_qdata_full (object, get_input_files_quark (), paths,
                               (GDestroyNotify) g_ptr_array_unref);
    }
  g_ptr_array_add (paths, g_strdup (path));
}

void
mlattr_object_inherit_input_files (gpointer object, gpointer source)
{
  for (const char *const *path = mlattr_object_get_input_files (source);
       path != NULL && *path != NULL; path++)
    mlattr_object_add_input_file (object, *path);
}
