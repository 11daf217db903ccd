/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-macros.h>

G_BEGIN_DECLS

/**
 * SECTION:mlattr-float-format
 * @title: Float formats
 * @short_description: The floating-point formats of MLIR
 *
 * All formats share one class, #MlattrFloatType.
 */

/**
 * MlattrFloatFormat:
 * @MLATTR_FLOAT_FORMAT_F16: IEEE half precision
 * @MLATTR_FLOAT_FORMAT_F32: IEEE single precision
 * @MLATTR_FLOAT_FORMAT_F64: IEEE double precision
 * @MLATTR_FLOAT_FORMAT_F80: x87 extended precision
 * @MLATTR_FLOAT_FORMAT_F128: IEEE quadruple precision
 * @MLATTR_FLOAT_FORMAT_BF16: the upper half of an f32
 * @MLATTR_FLOAT_FORMAT_TF32: the upper 19 bits of an f32
 * @MLATTR_FLOAT_FORMAT_F8E5M2: 8 bits, with infinities and NaNs
 * @MLATTR_FLOAT_FORMAT_F8E4M3: 8 bits, with infinities and NaNs
 * @MLATTR_FLOAT_FORMAT_F8E3M4: 8 bits, with infinities and NaNs
 * @MLATTR_FLOAT_FORMAT_F8E4M3FN: 8 bits, without infinities
 * @MLATTR_FLOAT_FORMAT_F8E5M2FNUZ: 8 bits, without infinities or negative zero
 * @MLATTR_FLOAT_FORMAT_F8E4M3FNUZ: 8 bits, without infinities or negative zero
 * @MLATTR_FLOAT_FORMAT_F8E4M3B11FNUZ: the same with an exponent bias of 11
 * @MLATTR_FLOAT_FORMAT_F8E8M0FNU: 8 bits, a positive power of two or NaN
 * @MLATTR_FLOAT_FORMAT_F6E2M3FN: 6 bits, all finite
 * @MLATTR_FLOAT_FORMAT_F6E3M2FN: 6 bits, all finite
 * @MLATTR_FLOAT_FORMAT_F4E2M1FN: 4 bits, all finite
 * @MLATTR_FLOAT_FORMAT_F8E5M3FNU: 8 bits, without a sign or infinities. Since: 0.3
 *
 * MLIR's floating-point formats. In a name, E and M count the bits of exponent and mantissa.
 */
typedef enum
{
  MLATTR_FLOAT_FORMAT_F16,
  MLATTR_FLOAT_FORMAT_F32,
  MLATTR_FLOAT_FORMAT_F64,
  MLATTR_FLOAT_FORMAT_F80,
  MLATTR_FLOAT_FORMAT_F128,
  MLATTR_FLOAT_FORMAT_BF16,
  MLATTR_FLOAT_FORMAT_TF32,
  MLATTR_FLOAT_FORMAT_F8E5M2,
  MLATTR_FLOAT_FORMAT_F8E4M3,
  MLATTR_FLOAT_FORMAT_F8E3M4,
  MLATTR_FLOAT_FORMAT_F8E4M3FN,
  MLATTR_FLOAT_FORMAT_F8E5M2FNUZ,
  MLATTR_FLOAT_FORMAT_F8E4M3FNUZ,
  MLATTR_FLOAT_FORMAT_F8E4M3B11FNUZ,
  MLATTR_FLOAT_FORMAT_F8E8M0FNU,
  MLATTR_FLOAT_FORMAT_F6E2M3FN,
  MLATTR_FLOAT_FORMAT_F6E3M2FN,
  MLATTR_FLOAT_FORMAT_F4E2M1FN,
  MLATTR_FLOAT_FORMAT_F8E5M3FNU,
} MlattrFloatFormat;

G_END_DECLS
