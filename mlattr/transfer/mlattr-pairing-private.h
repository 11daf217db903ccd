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

/* A tensor, and a constant that it is for. */
typedef struct
{
  const char *tensor;
  guint record; /* MLATTR_NO_INDEX if the model has no constant for it */

  const MlattrMapping *mapping; /* if a map made the pair */
  gboolean is_by_alias;         /* the constant has another of a tied weight's keys */

  /* A strip of all weights reached opaque references too, so its data must. */
  gboolean is_for_all_users;

  /* Of the blob that it was extracted from, or 0. */
  guint alignment;
  guint64 blob_size;
} MlattrImportPair;

typedef struct
{
  MlattrWeightsOrigin origin;
  guint n_weights; /* that the model had, if it is the same */
  GArray *pairs;   /* empty for another model */
  GArray *derived; /* the constants that a map says no checkpoint has */
} MlattrPairing;

/* Goes by @map, which may be NULL, and then by the metadata of a split model or else by names. With
 * @by_name no metadata counts, be it that of @weights or of @map. Fails if either is for another
 * program in a way that can be named. @self must be cleared even then. */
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
