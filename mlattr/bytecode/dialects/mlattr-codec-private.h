/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-decoder-private.h>

/* Reads the fields that follow the code of an entry, and returns a new reference. NULL without an
 * error means that the code is unknown, and the entry then stays opaque. */
typedef gpointer (*MlattrDecodeFunc) (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code);

/* How to read the binary encoding of one dialect. Either function may be NULL. */
typedef struct
{
  const char *dialect;
  MlattrDecodeFunc decode_type;
  MlattrDecodeFunc decode_attribute;

  /* Whether the dialect promises never to change a code's fields. An entry that does not fit them
   * is then damaged. Otherwise it may be another release's, and stays opaque. */
  gboolean is_frozen;
} MlattrCodec;

extern const MlattrCodec mlattr_vhlo_codec;

/* The codec for an entry, or NULL if there is none or the entry is text. */
const MlattrCodec *mlattr_codec_find (const MlattrContainer *container, const MlattrEntry *entry);
