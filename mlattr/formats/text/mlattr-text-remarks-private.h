/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/formats/text/mlattr-text-source-private.h>

/* Remarks are what a text says of its origin: comments, locations and a compiler's diagnostics. */
typedef struct
{
  MlattrSpan span;
  gboolean is_needed; /* something must stand there, and so an unknown location does */
} MlattrRemark;

/* In the order of the file. They do not overlap. */
GArray *mlattr_text_source_list_remarks (MlattrTextSource *self);
