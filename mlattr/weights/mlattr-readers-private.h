/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/weights/mlattr-weights-private.h>

/* Each format is recognized by its first bytes, and read into an empty MlattrWeights. */

gboolean mlattr_weights_read_safetensors (MlattrWeights *self, GBytes *bytes, GError **error);

gboolean mlattr_is_irpa (GBytes *bytes);
gboolean mlattr_weights_read_irpa (MlattrWeights *self, GBytes *bytes, GError **error);

/* Returns the contents of a shard. @path is relative, and stays within the index's folder. */
typedef GBytes *(*MlattrShardFunc) (const char *path, gpointer user_data, GError **error);

gboolean mlattr_is_shard_index (GBytes *bytes);
gboolean mlattr_weights_read_shards (MlattrWeights *self,
                                     GBytes *index,
                                     MlattrShardFunc read_shard,
                                     gpointer user_data,
                                     GError **error);
