/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-container-private.h>
#include <mlattr/bytecode/mlattr-encoder-private.h>

/* These functions handle the properties that stand in the blob itself: native ones, and segment
 * sizes from version 6 on. */

/* Moves @rest past the value of @field. Returns FALSE if there is no such value. */
gboolean mlattr_skip_native (const MlattrContainer *container,
                             const MlattrField *field,
                             guint n_operands,
                             guint n_results,
                             MlattrRange *rest);

/* Gives the attribute that generic text has for @bytes, which mlattr_skip_native() has accepted. */
MlattrAttribute *mlattr_decode_native (const MlattrContainer *container,
                                       const MlattrField *field,
                                       MlattrRange bytes);

/* Writes @value as the bytes of @field. Returns FALSE, perhaps after writing a part, if it does not
 * suit the field. */
gboolean mlattr_encode_native (MlattrEncoder *encoder,
                               const MlattrField *field,
                               MlattrAttribute *value,
                               MlattrSink *sink);
