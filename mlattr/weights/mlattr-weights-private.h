/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view.h>
#include <mlattr/weights/mlattr-weights.h>

/* The keys of a safetensors header, and those that mlattr puts in its metadata. */
#define MLATTR_METADATA_KEY "__metadata__"
#define MLATTR_FINGERPRINT_KEY "mlattr.fingerprint"
#define MLATTR_TYPE_KEY_PREFIX "mlattr.type." /* and the name of a tensor */

typedef struct
{
  char *name;
  MlattrView *view;         /* as the file holds it, which may be widened */
  MlattrType *element_type; /* that it stands for */
  guint64 start;
  guint64 end;
} MlattrWeight;

struct _MlattrWeights
{
  GObject parent_instance;

  GPtrArray *tensors; /* MlattrWeight, in the order of their data */
  GHashTable *by_name;
  GHashTable *metadata; /* strings */
};

guint mlattr_weights_get_n_tensors (MlattrWeights *self);
const char *mlattr_weights_get_name (MlattrWeights *self, guint index);
gboolean mlattr_weights_contains (MlattrWeights *self, const char *name);

/* NULL if the file has no such string. */
const char *mlattr_weights_get_metadata (MlattrWeights *self, const char *key);

/* The data of a tensor, for a constant of @type. It keeps the shape and the element type that the
 * file has, and takes them from @type where the file gives none. */
MlattrView *mlattr_weights_get_view_for (MlattrWeights *self,
                                         const char *name,
                                         MlattrShapedType *type,
                                         GError **error);

/* Reads the header of a file into empty weights. */
gboolean mlattr_weights_read_safetensors (MlattrWeights *self, GBytes *bytes, GError **error);
