/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-readers-private.h>

#include <mlattr/base/mlattr-file.h>
#include <mlattr/base/mlattr-foreign-private.h>
#include <mlattr/base/mlattr-origin-private.h>
#include <mlattr/base/mlattr-path-private.h>

typedef gboolean (*ReadFunc) (MlattrWeights *self, GBytes *bytes, GError **error);

static MlattrWeights *
read_with (ReadFunc read, GBytes *bytes, GError **error)
{
  g_autoptr (MlattrWeights) self = g_object_new (MLATTR_TYPE_WEIGHTS, NULL);

  if (!read (self, bytes, error))
    return NULL;

  mlattr_object_narrow_read_permissions (self, mlattr_bytes_get_read_permissions (bytes));
  mlattr_object_add_input_file (self, mlattr_bytes_get_path (bytes));
  return g_steal_pointer (&self);
}

/**
 * mlattr_weights_new_from_safetensors:
 * @bytes: the contents of a safetensors file
 * @error: return location for a #GError
 *
 * Reads the header, and checks that its tensors cover the data exactly.
 *
 * Returns: (transfer full): the weights, which share @bytes
 */
MlattrWeights *
mlattr_weights_new_from_safetensors (GBytes *bytes, GError **error)
{
  g_return_val_if_fail (bytes != NULL, NULL);

  const char *format = mlattr_name_foreign_format (bytes);

  if (format != NULL && !mlattr_is_safetensors (bytes))
    return mlattr_fail_null (error, DAMAGED, "not a safetensors file: this is %s", format);
  return read_with (mlattr_weights_read_safetensors, bytes, error);
}

/**
 * mlattr_weights_new_from_bytes:
 * @bytes: the contents of a safetensors file or of an IREE parameter archive
 * @error: return location for a #GError
 *
 * Reads the list of tensors, whichever format the first bytes show.
 *
 * Returns: (transfer full): the weights, which share @bytes
 *
 * Since: 0.2
 */
MlattrWeights *
mlattr_weights_new_from_bytes (GBytes *bytes, GError **error)
{
  g_return_val_if_fail (bytes != NULL, NULL);

  if (mlattr_is_irpa (bytes))
    return read_with (mlattr_weights_read_irpa, bytes, error);
  if (mlattr_is_safetensors (bytes))
    return read_with (mlattr_weights_read_safetensors, bytes, error);
  if (mlattr_is_shard_index (bytes))
    return mlattr_fail_null (
        error, UNSUPPORTED, "a shard index must be opened by its path, for its shards to be found");

  const char *format = mlattr_name_foreign_format (bytes);
  if (format != NULL)
    return mlattr_fail_null (error, UNSUPPORTED, "not a safetensors or .irpa file: this is %s",
                             format);
  return mlattr_fail_null (error, DAMAGED, "byte 0: not a safetensors or .irpa file");
}

typedef struct
{
  gboolean maps;
  GCancellable *cancellable;
  GFile *folder; /* of a shard index */
} Loader;

static GBytes *
load_bytes (Loader *self, GFile *file, GError **error)
{
  if (self->maps)
    return mlattr_map_file (g_file_peek_path (file), error);
  return mlattr_read_file (file, self->cancellable, error);
}

static GBytes *
load_shard (const char *path, gpointer user_data, GError **error)
{
  Loader *self = user_data;
  g_autoptr (GFile) file = g_file_resolve_relative_path (self->folder, path);

  /* The system's own message would repeat the path, which the caller already puts before this
   * one. */
  if (g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, self->cancellable)
      != G_FILE_TYPE_REGULAR)
    {
      if (!g_cancellable_set_error_if_cancelled (self->cancellable, error))
        g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "there is no such file");
      return NULL;
    }
  return load_bytes (self, file, error);
}

static GPtrArray *
list_folder (GFile *folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GFileEnumerator) children = g_file_enumerate_children (
      folder, G_FILE_ATTRIBUTE_STANDARD_NAME, G_FILE_QUERY_INFO_NONE, cancellable, error);
  GFileInfo *info;

  if (children == NULL)
    return NULL;

  while (g_file_enumerator_iterate (children, &info, NULL, cancellable, error))
    {
      if (info == NULL)
        return g_steal_pointer (&names);

      /* macOS leaves a `._NAME` beside each file that it copies. */
      if (g_file_info_get_name (info)[0] != '.')
        g_ptr_array_add (names, g_strdup (g_file_info_get_name (info)));
    }
  return NULL;
}

static GFile *
find_in_folder (GFile *folder, GCancellable *cancellable, GError **error)
{
  static const char *const suffixes[] = { ".safetensors.index.json", ".safetensors", ".irpa" };
  g_autoptr (GPtrArray) names = list_folder (folder, cancellable, error);

  if (names == NULL)
    return NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      const char *found = NULL;

      for (guint j = 0; j < names->len; j++)
        {
          if (!g_str_has_suffix (names->pdata[j], suffixes[i]))
            continue;
          if (found != NULL)
            {
              g_autofree char *one = mlattr_quote (found, -1);
              g_autofree char *other = mlattr_quote (names->pdata[j], -1);

              return mlattr_fail_null (error, INVALID,
                                       "the folder holds both %s and %s: name the file to read",
                                       one, other);
            }
          found = names->pdata[j];
        }
      if (found != NULL)
        return g_file_get_child (folder, found);
    }
  return mlattr_fail_null (error, INVALID,
                           "the folder holds no safetensors file, shard index or .irpa");
}

static MlattrWeights *
load (Loader *self, GFile *given, GError **error)
{
  g_autoptr (GFile) file = NULL;

  if (g_file_query_file_type (given, G_FILE_QUERY_INFO_NONE, NULL) == G_FILE_TYPE_DIRECTORY)
    file = find_in_folder (given, self->cancellable, error);
  else
    file = g_object_ref (given);
  if (file == NULL)
    return NULL;

  g_autoptr (GBytes) bytes = load_bytes (self, file, error);
  if (bytes == NULL)
    return NULL;
  if (mlattr_is_safetensors (bytes) || !mlattr_is_shard_index (bytes))
    return mlattr_weights_new_from_bytes (bytes, error);

  g_autoptr (MlattrWeights) weights = g_object_new (MLATTR_TYPE_WEIGHTS, NULL);
  g_autoptr (GFile) folder = g_file_get_parent (file);

  self->folder = folder;
  mlattr_object_add_input_file (weights, mlattr_bytes_get_path (bytes));
  if (!mlattr_weights_read_shards (weights, bytes, load_shard, self, error))
    return NULL;
  return g_steal_pointer (&weights);
}

/**
 * mlattr_weights_new_from_file:
 * @file: a safetensors file, a shard index, an IREE parameter archive, or a folder with one of them
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Reads a private copy of the weights, which later changes to the files cannot reach.
 *
 * Returns: (transfer full): the weights
 *
 * Since: 0.2
 */
MlattrWeights *
mlattr_weights_new_from_file (GFile *file, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (G_IS_FILE (file), NULL);

  return load (&(Loader){ .cancellable = cancellable }, file, error);
}

/**
 * mlattr_weights_new_from_mapped_file:
 * @filename: (type filename): a path, to any of what mlattr_weights_new_from_file() takes
 * @error: return location for a #GError
 *
 * Maps the weights, so that only what is used is read. The caller vouches for the files as for
 * mlattr_map_file().
 *
 * Returns: (transfer full): the weights
 *
 * Since: 0.2
 */
MlattrWeights *
mlattr_weights_new_from_mapped_file (const char *filename, GError **error)
{
  g_return_val_if_fail (filename != NULL, NULL);

  g_autoptr (GFile) file = mlattr_file_new_for_path (filename, error);

  return file != NULL ? load (&(Loader){ .maps = TRUE }, file, error) : NULL;
}

/**
 * mlattr_weights_list_files:
 * @self: a #MlattrWeights
 *
 * Lists the files that the weights were read from, such as an index and its shards.
 *
 * Returns: (transfer full) (array zero-terminated=1) (element-type filename): their absolute paths
 *
 * Since: 0.3
 */
char **
mlattr_weights_list_files (MlattrWeights *self)
{
  g_return_val_if_fail (MLATTR_IS_WEIGHTS (self), NULL);

  return g_strdupv ((char **) mlattr_object_get_input_files (self)) ?: g_new0 (char *, 1);
}
