/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>
#include <mlattr/values/types/mlattr-quantized-type.h>

/* Returns a constant's quantized type, which the source owns. That is NULL if the constant is not
 * quantized, and an opaque type if its scales cannot be read. The program is read only if the
 * elements are narrow enough to be quantized. */
MlattrType *mlattr_source_get_quant_type (MlattrSource *source, guint index);

/* Does mlattr_source_get_quant_type(), but returns NULL for an opaque type too. */
MlattrQuantizedType *mlattr_source_get_quantization (MlattrSource *source, guint index);

/* Returns the real values of a quantized constant after @edit, which may be NULL. An error names
 * the constant. */
MlattrView *mlattr_source_dequantize (MlattrSource *source,
                                      guint index,
                                      const MlattrEdit *edit,
                                      GError **error);

/* Returns the elements that a quantized constant would store for @real. @n_clamped may be NULL. */
MlattrView *mlattr_source_quantize (MlattrSource *source,
                                    guint index,
                                    MlattrView *real,
                                    guint64 *n_clamped,
                                    GError **error);
