/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-readers-private.h>

/* Each shard is a memory mapping, and Linux allows a process 65,530 of them. */
#define MAX_SHARDS 10000

gboolean
mlattr_is_shard_index (GBytes *bytes)
{
  gsize size;
  const char *text = g_bytes_get_data (bytes, &size);
  gsize i = mlattr_json_measure_byte_order_mark (text, size);

  /* MLIR text may start with a brace too, as `{-#`. */
  for (const char *expected = "{\""; *expected != '\0'; expected++)
    {
      while (i < size && g_ascii_isspace (text[i]))
        i++;
      if (i == size || text[i++] != *expected)
        return FALSE;
    }
  return TRUE;
}

static gboolean
stays_in_folder (const char *path)
{
  g_auto (GStrv) steps = g_strsplit (path, "/", -1);

  if (path[0] == '\0' || g_path_is_absolute (path))
    return FALSE;
  return !g_strv_contains ((const char *const *) steps, "..");
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static GPtrArray *
list_shards (json_t *map, GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  const char *name;
  json_t *shard;

  json_object_foreach (map, name, shard)
    {
      const char *path = json_string_value (shard);

      if (path == NULL || !stays_in_folder (path))
        {
          g_autofree char *quoted_name = mlattr_quote (name, -1);
          g_autofree char *quoted_path = mlattr_quote (path ?: "", -1);

          return mlattr_fail_null (error, DAMAGED,
                                   "the index puts tensor %s in %s, which is no file within its "
                                   "folder",
                                   quoted_name, quoted_path);
        }
      if (g_hash_table_add (seen, (gpointer) path))
        g_ptr_array_add (paths, (gpointer) path);
    }

  if (paths->len > MAX_SHARDS)
    return mlattr_fail_null (error, LIMIT, "the index passes the limit of %d shards", MAX_SHARDS);

  g_ptr_array_sort (paths, compare_paths);
  return g_steal_pointer (&paths);
}

/* If several shards have a name, the index says which counts. A tensor that it does not list is
 * kept. */
static gboolean
add_shard (MlattrWeights *self, json_t *map, const char *path, GBytes *bytes, GError **error)
{
  g_autoptr (MlattrWeights) shard = mlattr_weights_new_from_safetensors (bytes, error);

  if (shard == NULL)
    return FALSE;

  for (guint i = 0; i < shard->tensors->len; i++)
    {
      MlattrWeight *weight = shard->tensors->pdata[i];
      const char *listed_path = json_string_value (json_object_get (map, weight->name));

      if (listed_path != NULL && !g_str_equal (listed_path, path))
        continue;
      if (!mlattr_weights_add (self, weight, error))
        return FALSE;
    }
  mlattr_weights_inherit (self, shard);
  return TRUE;
}

static gboolean
prefix_shard_name (const char *path, GError **error)
{
  g_autofree char *quoted = mlattr_quote (path, -1);

  g_prefix_error (error, "shard %s: ", quoted);
  return FALSE;
}

gboolean
mlattr_weights_read_shards (MlattrWeights *self,
                            GBytes *index,
                            MlattrShardFunc read_shard,
                            gpointer user_data,
                            GError **error)
{
  /* One byte past the limit is enough to have the index refused. */
  g_autoptr (GBytes) simplified = mlattr_json_simplify_member (
      g_bytes_get_data (index, NULL), MIN (g_bytes_get_size (index), MLATTR_MAX_JSON_LENGTH + 1),
      "metadata");
  g_autoptr (json_t) root = mlattr_json_parse_file (simplified, "the shard index", error);

  if (root == NULL)
    return FALSE;

  json_t *map = json_object_get (root, "weight_map");
  if (!json_is_object (map))
    return mlattr_fail (error, DAMAGED,
                        "this JSON is not MLIR, and no shard index: it has no \"weight_map\"");

  g_autoptr (GPtrArray) paths = list_shards (map, error);
  if (paths == NULL)
    return FALSE;

  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (GBytes) bytes = read_shard (paths->pdata[i], user_data, error);

      if (bytes == NULL || !add_shard (self, map, paths->pdata[i], bytes, error))
        return prefix_shard_name (paths->pdata[i], error);
    }

  const char *name;
  json_t *shard;
  json_object_foreach (map, name, shard)
    if (mlattr_weights_lookup (self, name, error) == NULL)
      return prefix_shard_name (json_string_value (shard), error);
  return TRUE;
}
