/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>
#include <mlattr/weights/mlattr-name-map-private.h>
#include <mlattr/weights/mlattr-weights-writer-private.h>
#include <mlattr/weights/mlattr-weights.h>

/* The `mlattr.*` metadata of extracted weights, by which they find their way back. Its format is in
 * docs/formats.md. */

void mlattr_describe_model (MlattrWeightsWriter *writer, MlattrSource *source, guint n_weights);
void mlattr_describe_tensor (MlattrWeightsWriter *writer,
                             MlattrSource *source,
                             guint index,
                             const MlattrEdit *edit);

/* Whether @tensor was extracted from a constant that is quantized differently than that at @index. */
gboolean mlattr_tensor_has_other_scales (MlattrWeights *weights,
                                         const char *tensor,
                                         MlattrSource *source,
                                         guint index);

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
} MlattrPairing;

/* Fails if the metadata is damaged or of a later version, or if a name and a place disagree. */
gboolean mlattr_pairing_init (MlattrPairing *self,
                              MlattrSource *source,
                              MlattrWeights *weights,
                              gboolean by_name,
                              GError **error);

/* Puts the pairs of @map in the place of those for the same tensors and constants. Fails if it names a
 * constant that the model lacks. */
gboolean mlattr_pairing_init_mapped (MlattrPairing *self,
                                     MlattrSource *source,
                                     MlattrWeights *weights,
                                     MlattrNameMap *map,
                                     gboolean by_name,
                                     GError **error);
void mlattr_pairing_clear (MlattrPairing *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrPairing, mlattr_pairing_clear)
