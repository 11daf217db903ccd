/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

#define MLATTR_MAX_PACKED_WIDTH 32

/* A packing describes elements that share bytes. They fill little-endian words from the low bits
 * up, and none crosses from one word to the next. Unpacked, each takes whole bytes and has its
 * spare bits clear. */
typedef struct
{
  guint width;          /* bits in an element, from 1 to MLATTR_MAX_PACKED_WIDTH */
  guint n_per_word;     /* elements */
  guint word_size;      /* bytes */
  gboolean pads_a_word; /* the data ends with a whole word, not with the last byte in use */
} MlattrPacking;

/* Gives the packing without gaps, as ONNX, safetensors and IREE's `packed_storage` have it. */
MlattrPacking mlattr_packing_tight (guint width);

/* Gives IREE's default packing, whose word is the smallest of 1, 2, 4 or 8 bytes that holds two
 * elements. */
MlattrPacking mlattr_packing_in_words (guint width);

/* Gives the number of bytes that @count elements take, or G_MAXUINT64 on overflow. */
guint64 mlattr_packing_get_size (const MlattrPacking *self, guint64 count);

/* Packing ignores the spare bits of @elements, and writes unused bits as zero. To work in pieces,
 * cut at multiples of `n_per_word` elements. */
void mlattr_pack (const MlattrPacking *self, const guint8 *elements, guint8 *packed, gsize count);
void mlattr_unpack (const MlattrPacking *self, const guint8 *packed, guint8 *elements, gsize count);
