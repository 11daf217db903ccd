/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/transfer/mlattr-data-flow-private.h>
#include <mlattr/transfer/mlattr-pairing-private.h>
#include <mlattr/weights/mlattr-weights-writer-private.h>

/* These functions write and read the `mlattr.*` metadata, which says where extracted weights belong
 * in their model. Its format is in docs/constants.md. */

void mlattr_describe_model (MlattrWeightsWriter *writer,
                            MlattrSource *source,
                            guint n_weights,
                            const char *value_hashes);
void mlattr_describe_tensor (MlattrWeightsWriter *writer,
                             MlattrSource *source,
                             MlattrDataFlow *data_flow,
                             guint index,
                             const MlattrEdit *edit);

/* Tells whether @tensor was extracted from a constant with other scales than the one at @index. */
gboolean mlattr_tensor_has_other_scales (MlattrWeights *weights,
                                         const char *tensor,
                                         MlattrSource *source,
                                         guint index);

/* Tells whether @writer records another use for any tensor than @weights does. */
gboolean mlattr_writer_has_other_uses (MlattrWeightsWriter *writer, MlattrWeights *weights);

/* Pairs weights that have a fingerprint. Fails if the metadata is damaged or of a later version, if a
 * name and a place disagree, if a constant is used in another way than its tensor was, or if
 * constants have traded values. */
gboolean mlattr_pair_split_model (MlattrPairing *pairing,
                                  MlattrSource *source,
                                  MlattrWeights *weights,
                                  GError **error);
