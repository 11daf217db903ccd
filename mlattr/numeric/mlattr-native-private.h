/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-float-format-private.h>
#include <mlattr/numeric/mlattr-unaligned-private.h>

/* Conversion by way of the machine's own numbers, a block at a time so that they stay in the
 * cache. Counts are of parts, at most MLATTR_BATCH_LENGTH, and is_complex is not looked at. */

#define MLATTR_BATCH_LENGTH 2048

/* Whether every value of the encoding is also an f32. */
gboolean mlattr_encoding_fits_f32 (const MlattrEncoding *self);

/* For such an encoding. Returns the values: in @buffer, or at @source if they are f32 already. */
const MlattrAnyFloat *mlattr_native_load_floats (const MlattrEncoding *from,
                                                 const guint8 *source,
                                                 MlattrAnyFloat *buffer,
                                                 gsize count);

/* The nearest doubles, for any encoding. */
void mlattr_native_load_doubles (const MlattrEncoding *from,
                                 const guint8 *source,
                                 double *target,
                                 gsize count);

/* Returns FALSE if it cannot vouch for the result. Then mlattr_convert_part() must decide. */
gboolean mlattr_native_convert (const MlattrEncoding *from,
                                const guint8 *source,
                                const MlattrEncoding *to,
                                guint8 *target,
                                gsize count);
