/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/formats/text/mlattr-text-source-private.h>

/* Debug information is what a text says of its origin: comments, locations and a compiler's
 * diagnostics. */
typedef struct
{
  MlattrSpan span;
  gboolean needs_location; /* it cannot be left out, so `loc(unknown)` takes its place */
} MlattrDebugSpan;

/* Returns the MlattrDebugSpan items in the order of the file. They do not overlap. */
GArray *mlattr_text_source_list_debug_info (MlattrTextSource *self);
