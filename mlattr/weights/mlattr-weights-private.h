/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/weights/mlattr-json-private.h>
#include <mlattr/weights/mlattr-weight-private.h>
#include <mlattr/weights/mlattr-weights.h>

/* These are the key of a safetensors header's metadata, and keys that mlattr puts in there. */
#define MLATTR_METADATA_KEY "__metadata__"
#define MLATTR_FINGERPRINT_KEY "mlattr.fingerprint"
#define MLATTR_TYPE_KEY_PREFIX "mlattr.type." /* followed by the name of a tensor */

struct _MlattrWeights
{
  GObject parent_instance;

  GPtrArray *tensors; /* MlattrWeight, in the order of their data */
  GHashTable *by_name;
  GHashTable *metadata; /* strings */
};

/* The readers of each format call these. Adding a tensor fails if its name is taken. */
gboolean mlattr_weights_add (MlattrWeights *self, MlattrWeight *weight, GError **error);
void mlattr_weights_read_metadata (MlattrWeights *self, json_t *object);

/* Copies the metadata, the input files and the read permissions of @other, whose tensors were
 * added. */
void mlattr_weights_inherit (MlattrWeights *self, MlattrWeights *other);

const char *mlattr_weights_get_name (MlattrWeights *self, guint index);
MlattrWeight *mlattr_weights_lookup (MlattrWeights *self, const char *name, GError **error);

/* Does mlattr_weight_get_view_for() for the tensor @name. */
MlattrView *mlattr_weights_get_view_for (MlattrWeights *self,
                                         const char *name,
                                         MlattrShapedType *type,
                                         GError **error);
