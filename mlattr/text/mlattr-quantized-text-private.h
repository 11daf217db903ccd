/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/text/mlattr-lexer-private.h>
#include <mlattr/text/mlattr-printer-private.h>
#include <mlattr/values/types/mlattr-quantized-type-private.h>

/* Parses what follows `!quant.`, in which aliases must be written out. Returns NULL if that is not
 * a valid uniform type. */
MlattrQuantizedType *mlattr_parse_quantized_type (GBytes *body);

/* Parses a `!vhlo.tensor_v1<2x!vhlo.quant_v1<…>>` at the start of @text into the builtin tensor
 * type that the bytecode reader would give. Returns NULL for any other type. */
MlattrShapedType *mlattr_parse_vhlo_quantized_tensor (MlattrSpan text);

void mlattr_print_quantized_type (MlattrPrinter *self, MlattrQuantizedType *type);

/* These print the pieces that the quant dialect's other types have too. */
void mlattr_print_quantized_storage (MlattrPrinter *self, const MlattrQuantizedStorage *storage);
void mlattr_print_double_as (MlattrPrinter *self, double value, MlattrFloatFormat format);
