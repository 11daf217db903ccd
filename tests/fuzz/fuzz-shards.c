/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

#include <mlattr/weights/mlattr-readers-private.h>

/* Whatever its path, a shard holds one byte under the name "a". */
static GBytes *
make_shard (const char *path, gpointer user_data, GError **error)
{
  static const char shard[] = "\x35\0\0\0\0\0\0\0"
                              "{\"a\":{\"dtype\":\"U8\",\"shape\":[1],\"data_offsets\":[0,1]}}\x07";
  g_autofree char *resolved = g_canonicalize_filename (path, "/folder");

  g_assert_true (g_str_equal (resolved, "/folder") || g_str_has_prefix (resolved, "/folder/"));
  return g_bytes_new_static (shard, sizeof shard - 1);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (MlattrWeights) weights = g_object_new (MLATTR_TYPE_WEIGHTS, NULL);
  GError *error = NULL;

  if (!mlattr_is_shard_index (bytes))
    return 0;

  gboolean ok = mlattr_weights_read_shards (weights, bytes, make_shard, NULL, &error);
  fuzz_outcome (ok ? weights : NULL, &error);
  g_assert_cmpuint (mlattr_weights_get_n_tensors (weights), <=, 1);
  return 0;
}
