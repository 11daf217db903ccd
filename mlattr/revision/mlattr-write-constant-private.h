/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-revision-private.h>
#include <mlattr/weights/mlattr-weights-writer-private.h>

/* Adds a constant under @name. An archive keeps the note of @original, which may be NULL. @revision must
 * outlive the writing. */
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

/* The revision and the constant that one of these functions added a tensor for, or else NULL. */
MlattrRevision *mlattr_pending_tensor_get_constant (const MlattrPendingTensor *self, guint *index);
