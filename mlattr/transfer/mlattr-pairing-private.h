/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>
#include <mlattr/weights/mlattr-name-map-private.h>
#include <mlattr/weights/mlattr-weights.h>

/* A pairing says which constant each tensor of a file is for. */

typedef enum
{
  MLATTR_WEIGHTS_ORIGIN_UNKNOWN, /* mlattr did not write them */
  MLATTR_WEIGHTS_ORIGIN_OTHER_MODEL,
  MLATTR_WEIGHTS_ORIGIN_SAME_MODEL,
} MlattrWeightsOrigin;

/* A pair is a tensor, and a constant that it is for. */
typedef struct
{
  const char *tensor;
  guint record; /* MLATTR_NO_INDEX if the model has no constant for it */

  const MlattrMapping *mapping; /* if a map made the pair */
  gboolean is_by_alias;         /* the constant has another of a tied weight's keys */

  /* Stripping all weights changed them for unseen users too, so putting them back must do the
   * same. */
  gboolean is_for_all_users;

  /* These describe the blob that the tensor was extracted from, and are 0 if there was none. */
  guint alignment;
  guint64 blob_size;
} MlattrImportPair;

typedef struct
{
  MlattrWeightsOrigin origin;
  guint n_weights;     /* that the model had, if it is the same */
  GArray *pairs;       /* empty for another model */
  GArray *without_key; /* the constants that a map says no checkpoint has */
} MlattrPairing;

/* Pairs tensors by @map, which may be NULL, and then by the metadata of a split model or else by
 * names. With @by_name, the metadata of both @weights and @map is ignored. Fails if that metadata
 * shows that a constant now has another place or use. @self must be cleared even then. */
gboolean mlattr_pairing_init (MlattrPairing *self,
                              MlattrSource *source,
                              MlattrWeights *weights,
                              MlattrNameMap *map,
                              gboolean by_name,
                              GError **error);
void mlattr_pairing_clear (MlattrPairing *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrPairing, mlattr_pairing_clear)

static inline void
mlattr_pairing_add (MlattrPairing *self, MlattrImportPair pair, guint record)
{
  pair.record = record;
  g_array_append_val (self->pairs, pair);
}
