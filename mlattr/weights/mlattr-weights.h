/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-operation.h>
#include <mlattr/values/mlattr-view.h>

G_BEGIN_DECLS

/**
 * MlattrWeights:
 *
 * The named tensors of a checkpoint or a parameter archive.
 */
#define MLATTR_TYPE_WEIGHTS (mlattr_weights_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrWeights, mlattr_weights, MLATTR, WEIGHTS, GObject)

MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_is_safetensors (GBytes *bytes);

MLATTR_AVAILABLE_IN_ALL
MlattrWeights *mlattr_weights_new_from_safetensors (GBytes *bytes, GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrWeights *mlattr_weights_new_from_bytes (GBytes *bytes, GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrWeights *
mlattr_weights_new_from_file (GFile *file, GCancellable *cancellable, GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrWeights *mlattr_weights_new_from_mapped_file (const char *filename, GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrWeights *mlattr_weights_new_merged (MlattrWeights **parts, gsize n_parts, GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrWeights *mlattr_weights_new_from_views (const char *const *names,
                                              MlattrView **views,
                                              gsize n_views,
                                              GError **error);

MLATTR_AVAILABLE_IN_0_2
guint mlattr_weights_get_n_tensors (MlattrWeights *self);
MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_weights_contains (MlattrWeights *self, const char *name);
MLATTR_AVAILABLE_IN_0_2
const char *mlattr_weights_get_metadata (MlattrWeights *self, const char *key);
MLATTR_AVAILABLE_IN_0_3
char **mlattr_weights_list_files (MlattrWeights *self);
MLATTR_AVAILABLE_IN_ALL
char **mlattr_weights_list_names (MlattrWeights *self);
MLATTR_AVAILABLE_IN_ALL
MlattrView *mlattr_weights_get_view (MlattrWeights *self, const char *name, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrOperation *mlattr_weights_to_module (MlattrWeights *self, GError **error);

G_END_DECLS
