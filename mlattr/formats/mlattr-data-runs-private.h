/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/mlattr-lexer-private.h>

/* A data run is a long stretch of numbers, hex, base64 or escapes outside any constant. One of this
 * length may be weights in a form that mlattr does not understand. */
#define MLATTR_MIN_DATA_RUN 1024

/* Returns the start of the first data run in MLIR text, or NULL. The scales of a quantized type do
 * not count. */
const char *mlattr_find_data_run (MlattrSpan text);

/* Sets the error for a data run, and returns FALSE. @place says where it is, as in "line 7". */
gboolean mlattr_refuse_data_run (const char *place, GError **error);
