/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/dialects/mlattr-codec-private.h>
#include <mlattr/bytecode/mlattr-encoder-private.h>
#include <mlattr/values/types/mlattr-quantized-type.h>

/* Reads VHLO's two quantized types. For other codes and invalid types it reads nothing. */
gpointer
mlattr_decode_vhlo_quantized_type (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code);

/* Writes an entry of the quant dialect, from its code on. */
void
mlattr_encode_quantized_type (MlattrEncoder *encoder, MlattrSink *sink, MlattrQuantizedType *type);

/* Returns a flag for each attribute, which is set if it holds the scales or the zero points of a
 * type. */
guint8 *mlattr_find_scale_tensors (const MlattrContainer *container);

/* Returns how many scales, or ends of a calibrated range, a type has among its own fields. They are
 * signed numbers with the bits of doubles, one after another from @start. */
gsize
mlattr_find_scale_numbers (const MlattrContainer *container, guint type, const guint8 **start);
