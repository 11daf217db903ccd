/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-float-format-private.h>
#include <mlattr/numeric/mlattr-unaligned-private.h>

/* These functions convert by way of the machine's own numbers, a block at a time so that the data
 * stays in the cache. They ignore `is_complex`: a count is of parts, and at most
 * MLATTR_BLOCK_LENGTH. */

#define MLATTR_BLOCK_LENGTH 2048

/* Tells whether every value of the encoding is also an f32. */
gboolean mlattr_encoding_fits_f32 (const MlattrEncoding *self);

/* Loads values of an encoding that fits f32. Returns @buffer, or @source if that is f32 already. */
const MlattrAnyFloat *mlattr_native_load_floats (const MlattrEncoding *from,
                                                 const guint8 *source,
                                                 MlattrAnyFloat *buffer,
                                                 gsize count);

/* Gives the nearest doubles, for any encoding. */
void mlattr_native_load_doubles (const MlattrEncoding *from,
                                 const guint8 *source,
                                 double *target,
                                 gsize count);

/* Returns FALSE if the result may be wrong. The caller must then use mlattr_convert_part(). */
gboolean mlattr_native_convert (const MlattrEncoding *from,
                                const guint8 *source,
                                const MlattrEncoding *to,
                                guint8 *target,
                                gsize count);
