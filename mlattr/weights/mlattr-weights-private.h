/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/weights/mlattr-json-private.h>
#include <mlattr/weights/mlattr-weight-private.h>
#include <mlattr/weights/mlattr-weights.h>

/* The keys of a safetensors header, and those that mlattr puts in its metadata. */
#define MLATTR_METADATA_KEY "__metadata__"
#define MLATTR_FINGERPRINT_KEY "mlattr.fingerprint"
#define MLATTR_TYPE_KEY_PREFIX "mlattr.type." /* and the name of a tensor */

struct _MlattrWeights
{
  GObject parent_instance;

  GPtrArray *tensors; /* MlattrWeight, in the order of their data */
  GHashTable *by_name;
  GHashTable *metadata; /* strings */
};

/* For readers. Adding fails if the name is taken. */
gboolean mlattr_weights_add (MlattrWeights *self, MlattrWeight *weight, GError **error);
void mlattr_weights_read_metadata (MlattrWeights *self, json_t *object);

/* Takes on the metadata of a file whose tensors were added, its path, and who may read it. */
void mlattr_weights_inherit (MlattrWeights *self, MlattrWeights *other);

const char *mlattr_weights_get_name (MlattrWeights *self, guint index);
MlattrWeight *mlattr_weights_lookup (MlattrWeights *self, const char *name, GError **error);

/* The data of a tensor, for a constant of @type. It keeps the shape and the element type that the
 * file has, and takes them from @type where the file gives none. */
MlattrView *mlattr_weights_get_view_for (MlattrWeights *self,
                                         const char *name,
                                         MlattrShapedType *type,
                                         GError **error);
