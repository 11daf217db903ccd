/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/weights/mlattr-weights-private.h>

/* This is what a safetensors header says about one tensor. */
typedef struct
{
  const char *name;
  gsize name_length;
  const char *dtype;
  gint64 shape[MLATTR_MAX_RANK + 1];
  gsize rank;
  gint64 offsets[2];
  gsize n_offsets;
} MlattrHeaderEntry;

typedef gboolean (*MlattrHeaderFunc) (const MlattrHeaderEntry *entry, gpointer data);

/* Reads a header as its usual writers spell it. This avoids a tree of JSON values, which would take
 * most of the time of opening the file. It gives the metadata to @weights, and then each tensor to
 * @visit. Returns FALSE for any other spelling, or if @visit does. */
gboolean mlattr_scan_plain_header (const char *text,
                                   gsize length,
                                   MlattrWeights *weights,
                                   MlattrHeaderFunc visit,
                                   gpointer data);
