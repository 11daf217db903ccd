/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/mlattr-lexer-private.h>

/* A compiler's log has diagnostics between its dumps of the program:
 *
 *   model.mlir:3:8: error: op was not bufferized
 *     %r = "acme.repeat"(%x) ({
 *          ^
 *
 * The next two functions take the first character of a line that is not blank. They give the end of what
 * they find, before its last line break, or else NULL. */

/* Skips the line that has the location, the severity and the message. */
const char *mlattr_skip_diagnostic_message (const char *start, const char *end);

/* Skips a quoted line of source together with the caret under it. */
const char *mlattr_skip_quoted_source (const char *start, const char *end);

/* A compiler that writes to a terminal puts codes such as `ESC[1;31m` around a diagnostic's
 * parts. */
gboolean mlattr_starts_with_color_code (const char *p, const char *end);
