/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>
#include <mlattr/weights/mlattr-weights-private.h>

/* Makes a source of a file of weights. It has a constant for each tensor, in their order, and an
 * empty program. It cannot be edited or saved. */

MlattrSource *mlattr_weights_source_new (MlattrWeights *weights);

/* Returns NULL unless @self is the source of a file of weights. */
MlattrWeights *mlattr_source_get_weights (MlattrSource *self);

/* Sets the error that a file of weights cannot be changed, and returns FALSE. */
gboolean mlattr_refuse_to_change_weights (GError **error);
