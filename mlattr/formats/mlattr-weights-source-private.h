/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>
#include <mlattr/weights/mlattr-weights-private.h>

/* A file of weights as a source: a constant for each tensor, in their order, and no program. It cannot be
 * edited or saved. */

MlattrSource *mlattr_weights_source_new (MlattrWeights *weights);

/* NULL for any other source. */
MlattrWeights *mlattr_source_get_weights (MlattrSource *self);

/* Says that it cannot be. Yields FALSE. */
gboolean mlattr_refuse_to_change_weights (GError **error);
