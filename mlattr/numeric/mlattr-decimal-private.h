/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-encoding-private.h>

#define MLATTR_FLOAT_TEXT_SIZE 64

/* Spells a float as MLIR does, in decimal or as `0x…`, without a NUL. Returns the length. */
gsize mlattr_float_print (MlattrFloatFormat format,
                          const guint8 *bits,
                          char text[MLATTR_FLOAT_TEXT_SIZE]);

/* Reads the decimal literal at @text: an optional `-`, digits, a point, optional digits and an
 * optional exponent. Returns where it ends. Returns NULL with @error unset if there is no such
 * literal before @end, and with it set if the format cannot hold the number. */
const char *mlattr_float_parse (MlattrFloatFormat format,
                                const char *text,
                                const char *end,
                                guint8 *bits,
                                GError **error);
