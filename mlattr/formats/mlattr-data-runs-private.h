/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/mlattr-lexer-private.h>

/* A run this long that mlattr does not understand may be weights in another spelling. */
#define MLATTR_MIN_DATA_RUN 1024

/* The start of the first such run of numbers, hex, base64 or escapes in MLIR text; or NULL. The
 * scales of a quantized type are understood. */
const char *mlattr_find_data_run (MlattrSpan text);

/* @place says where it is, as in "line 7". Yields FALSE. */
gboolean mlattr_refuse_data_run (const char *place, GError **error);
