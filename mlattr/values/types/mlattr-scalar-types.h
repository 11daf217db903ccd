/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-float-format.h>
#include <mlattr/values/types/mlattr-type.h>

G_BEGIN_DECLS

/**
 * MlattrSignedness:
 * @MLATTR_SIGNEDNESS_SIGNLESS: as in `i32`; reads as signed, except that `i1` is 0 or 1
 * @MLATTR_SIGNEDNESS_SIGNED: as in `si32`
 * @MLATTR_SIGNEDNESS_UNSIGNED: as in `ui32`
 *
 * What an integer type says about its sign.
 */
typedef enum
{
  MLATTR_SIGNEDNESS_SIGNLESS,
  MLATTR_SIGNEDNESS_SIGNED,
  MLATTR_SIGNEDNESS_UNSIGNED,
} MlattrSignedness;

/**
 * MlattrIntegerType:
 *
 * An integer type of any width and signedness, such as `i32` or `ui4`.
 */
#define MLATTR_TYPE_INTEGER_TYPE (mlattr_integer_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrIntegerType,
                                mlattr_integer_type,
                                MLATTR,
                                INTEGER_TYPE,
                                MlattrType)

MLATTR_AVAILABLE_IN_ALL
MlattrIntegerType *
mlattr_integer_type_new (guint width, MlattrSignedness signedness, GError **error);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_integer_type_get_width (MlattrIntegerType *self);
MLATTR_AVAILABLE_IN_ALL
MlattrSignedness mlattr_integer_type_get_signedness (MlattrIntegerType *self);

/**
 * MlattrIndexType:
 *
 * The type `index`, whose values have 64 bits here.
 */
#define MLATTR_TYPE_INDEX_TYPE (mlattr_index_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrIndexType, mlattr_index_type, MLATTR, INDEX_TYPE, MlattrType)

MLATTR_AVAILABLE_IN_ALL
MlattrIndexType *mlattr_index_type_new (void);

/**
 * MlattrFloatType:
 *
 * A floating-point type, such as `f32`. Each #MlattrFloatFormat has one.
 */
#define MLATTR_TYPE_FLOAT_TYPE (mlattr_float_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrFloatType, mlattr_float_type, MLATTR, FLOAT_TYPE, MlattrType)

MLATTR_AVAILABLE_IN_ALL
MlattrFloatType *mlattr_float_type_new (MlattrFloatFormat format);
MLATTR_AVAILABLE_IN_ALL
MlattrFloatFormat mlattr_float_type_get_format (MlattrFloatType *self);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_float_type_get_width (MlattrFloatType *self);

/**
 * MlattrNoneType:
 *
 * The type `none`.
 */
#define MLATTR_TYPE_NONE_TYPE (mlattr_none_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrNoneType, mlattr_none_type, MLATTR, NONE_TYPE, MlattrType)

MLATTR_AVAILABLE_IN_ALL
MlattrNoneType *mlattr_none_type_new (void);

/**
 * MlattrMxi8Type:
 *
 * The type `mxi8`, the 8-bit integer of the microscaling formats. As in MLIR, the elements of its
 * tensors are read and written as the `i8` that they store.
 *
 * Since: 0.3
 */
#define MLATTR_TYPE_MXI8_TYPE (mlattr_mxi8_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrMxi8Type, mlattr_mxi8_type, MLATTR, MXI8_TYPE, MlattrType)

MLATTR_AVAILABLE_IN_0_3
MlattrMxi8Type *mlattr_mxi8_type_new (void);

/**
 * MlattrTokenType:
 *
 * The type `token`.
 *
 * Since: 0.3
 */
#define MLATTR_TYPE_TOKEN_TYPE (mlattr_token_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrTokenType, mlattr_token_type, MLATTR, TOKEN_TYPE, MlattrType)

MLATTR_AVAILABLE_IN_0_3
MlattrTokenType *mlattr_token_type_new (void);

/**
 * MlattrComplexType:
 *
 * A pair of integers or floats, such as `complex<f32>`.
 */
#define MLATTR_TYPE_COMPLEX_TYPE (mlattr_complex_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrComplexType,
                                mlattr_complex_type,
                                MLATTR,
                                COMPLEX_TYPE,
                                MlattrType)

MLATTR_AVAILABLE_IN_ALL
MlattrComplexType *mlattr_complex_type_new (MlattrType *element_type, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrType *mlattr_complex_type_get_element_type (MlattrComplexType *self);

G_END_DECLS
