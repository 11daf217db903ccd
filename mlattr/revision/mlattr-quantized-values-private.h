/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>
#include <mlattr/values/types/mlattr-quantized-type.h>

/* NULL if the constant is not quantized, and an opaque type if its scales cannot be read. The
 * source owns the type. This reads the program only for narrow numbers, as stored ones are. */
MlattrType *mlattr_source_get_quant_type (MlattrSource *source, guint index);

/* The same, but NULL also for an opaque type. */
MlattrQuantizedType *mlattr_source_get_quantization (MlattrSource *source, guint index);

/* The real values of a quantized constant as @edit, which may be NULL, leaves it. An error names the
 * constant. */
MlattrView *mlattr_source_dequantize (MlattrSource *source,
                                      guint index,
                                      const MlattrEdit *edit,
                                      GError **error);

/* The elements that a quantized constant would store for @real. @n_clamped may be NULL. */
MlattrView *mlattr_source_quantize (MlattrSource *source,
                                    guint index,
                                    MlattrView *real,
                                    guint64 *n_clamped,
                                    GError **error);
