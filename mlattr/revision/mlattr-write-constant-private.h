/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-revision-private.h>
#include <mlattr/weights/mlattr-weights-writer-private.h>

/* Adds a constant under @name. If @original is not NULL, the tensor gets the name and the note of
 * that entry instead. @revision must live until the file is written. */
void mlattr_write_constant_as (MlattrWeightsWriter *writer,
                               const char *name,
                               MlattrRevision *revision,
                               guint index,
                               MlattrWeight *original);

/* Adds the real values of a quantized constant in the same way. */
void mlattr_write_real_values_as (MlattrWeightsWriter *writer,
                                  const char *name,
                                  MlattrRevision *revision,
                                  guint index,
                                  MlattrShapedType *real_type);

/* Returns the revision that one of these functions added a tensor from, and sets @index to the
 * constant. Returns NULL for any other tensor. */
MlattrRevision *mlattr_pending_tensor_get_constant (const MlattrPendingTensor *self, guint *index);
