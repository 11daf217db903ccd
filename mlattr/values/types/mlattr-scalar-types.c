/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/types/mlattr-scalar-types.h>

#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-scalar-types
 * @title: Scalar types
 * @short_description: Integer, index, float, complex and none
 *
 * The types of single values. All but `none` can be the elements of tensor data.
 */

enum
{
  WIDTH,
  SIGNEDNESS
};

MLATTR_DEFINE_IMMUTABLE (MlattrIntegerType,
                         mlattr_integer_type,
                         MLATTR_TYPE_TYPE,
                         INTEGER_TYPE,
                         mlattr_integer_type_new (64, MLATTR_SIGNEDNESS_SIGNLESS, NULL))

MLATTR_DEFINE_IMMUTABLE (MlattrIndexType,
                         mlattr_index_type,
                         MLATTR_TYPE_TYPE,
                         INDEX_TYPE,
                         mlattr_index_type_new ())

MLATTR_DEFINE_IMMUTABLE (MlattrFloatType,
                         mlattr_float_type,
                         MLATTR_TYPE_TYPE,
                         FLOAT_TYPE,
                         mlattr_float_type_new (MLATTR_FLOAT_FORMAT_F32))

MLATTR_DEFINE_IMMUTABLE (MlattrNoneType,
                         mlattr_none_type,
                         MLATTR_TYPE_TYPE,
                         NONE_TYPE,
                         mlattr_none_type_new ())

MLATTR_DEFINE_IMMUTABLE (MlattrMxi8Type,
                         mlattr_mxi8_type,
                         MLATTR_TYPE_TYPE,
                         MXI8_TYPE,
                         mlattr_mxi8_type_new ())

MLATTR_DEFINE_IMMUTABLE (MlattrTokenType,
                         mlattr_token_type,
                         MLATTR_TYPE_TYPE,
                         TOKEN_TYPE,
                         mlattr_token_type_new ())

MLATTR_DEFINE_IMMUTABLE (MlattrComplexType,
                         mlattr_complex_type,
                         MLATTR_TYPE_TYPE,
                         COMPLEX_TYPE,
                         mlattr_complex_type_new (mlattr_type_peek_f32 (), NULL))

/**
 * mlattr_integer_type_new:
 * @width: the number of bits, at most %MLATTR_MAX_INTEGER_WIDTH
 * @signedness: what the type says about its sign
 * @error: return location for a #GError
 *
 * Creates an integer type, such as `i32`, `si4` or `ui128`.
 *
 * Returns: (transfer full): the type, or %NULL if it is too wide
 */
MlattrIntegerType *
mlattr_integer_type_new (guint width, MlattrSignedness signedness, GError **error)
{
  if (width > MLATTR_MAX_INTEGER_WIDTH)
    return mlattr_fail_null (error, LIMIT, "an integer width of %u passes the limit of %d bits",
                             width, MLATTR_MAX_INTEGER_WIDTH);
  if (signedness > MLATTR_SIGNEDNESS_UNSIGNED)
    return mlattr_fail_null (error, INVALID, "%u is not a signedness", signedness);

  return mlattr_immutable_new_cached (MLATTR_TYPE_INTEGER_TYPE,
                                      &(MlattrFields){ MLATTR_NUMBERS (width, signedness) }, error);
}

/**
 * mlattr_integer_type_get_width:
 * @self: a #MlattrIntegerType
 *
 * Gets the width.
 *
 * Returns: the number of bits
 */
guint
mlattr_integer_type_get_width (MlattrIntegerType *self)
{
  g_return_val_if_fail (MLATTR_IS_INTEGER_TYPE (self), 0);

  return mlattr_number (self, WIDTH);
}

/**
 * mlattr_integer_type_get_signedness:
 * @self: a #MlattrIntegerType
 *
 * Tells `i32`, `si32` and `ui32` apart.
 *
 * Returns: the signedness
 */
MlattrSignedness
mlattr_integer_type_get_signedness (MlattrIntegerType *self)
{
  g_return_val_if_fail (MLATTR_IS_INTEGER_TYPE (self), 0);

  return mlattr_number (self, SIGNEDNESS);
}

/**
 * mlattr_index_type_new:
 *
 * Creates the type `index`. Its data is stored as signed 64-bit integers.
 *
 * Returns: (transfer full): the type
 */
MlattrIndexType *
mlattr_index_type_new (void)
{
  return mlattr_immutable_new_cached (MLATTR_TYPE_INDEX_TYPE, &(MlattrFields){ 0 }, NULL);
}

/**
 * mlattr_float_type_new:
 * @format: the format
 *
 * Creates a floating-point type, such as `f32` or `f8E4M3FN`.
 *
 * Returns: (transfer full): the type
 */
MlattrFloatType *
mlattr_float_type_new (MlattrFloatFormat format)
{
  g_return_val_if_fail (format < MLATTR_N_FLOAT_FORMATS, NULL);

  return mlattr_immutable_new_cached (MLATTR_TYPE_FLOAT_TYPE,
                                      &(MlattrFields){ MLATTR_NUMBERS (format) }, NULL);
}

/**
 * mlattr_float_type_get_format:
 * @self: a #MlattrFloatType
 *
 * Gets the format.
 *
 * Returns: the format
 */
MlattrFloatFormat
mlattr_float_type_get_format (MlattrFloatType *self)
{
  g_return_val_if_fail (MLATTR_IS_FLOAT_TYPE (self), 0);

  return mlattr_number (self, 0);
}

/**
 * mlattr_float_type_get_width:
 * @self: a #MlattrFloatType
 *
 * Gets the width, which is 19 for `tf32`.
 *
 * Returns: the number of bits
 */
guint
mlattr_float_type_get_width (MlattrFloatType *self)
{
  g_return_val_if_fail (MLATTR_IS_FLOAT_TYPE (self), 0);

  return mlattr_float_format_get_width (mlattr_float_type_get_format (self));
}

/**
 * mlattr_none_type_new:
 *
 * Creates the type `none`.
 *
 * Returns: (transfer full): the type
 */
MlattrNoneType *
mlattr_none_type_new (void)
{
  return mlattr_immutable_new_cached (MLATTR_TYPE_NONE_TYPE, &(MlattrFields){ 0 }, NULL);
}

/**
 * mlattr_mxi8_type_new:
 *
 * Creates the type `mxi8`.
 *
 * Returns: (transfer full): the type
 *
 * Since: 0.3
 */
MlattrMxi8Type *
mlattr_mxi8_type_new (void)
{
  return mlattr_immutable_new_cached (MLATTR_TYPE_MXI8_TYPE, &(MlattrFields){ 0 }, NULL);
}

/**
 * mlattr_token_type_new:
 *
 * Creates the type `token`.
 *
 * Returns: (transfer full): the type
 *
 * Since: 0.3
 */
MlattrTokenType *
mlattr_token_type_new (void)
{
  return mlattr_immutable_new_cached (MLATTR_TYPE_TOKEN_TYPE, &(MlattrFields){ 0 }, NULL);
}

/**
 * mlattr_complex_type_new:
 * @element_type: an integer or floating-point type
 * @error: return location for a #GError
 *
 * Creates a complex number type, such as `complex<f32>`.
 *
 * Returns: (transfer full): the type, or %NULL if @element_type is unsuitable
 */
MlattrComplexType *
mlattr_complex_type_new (MlattrType *element_type, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (element_type), NULL);

  if (!MLATTR_IS_INTEGER_TYPE (element_type) && !MLATTR_IS_FLOAT_TYPE (element_type))
    {
      mlattr_refuse (
          element_type,
          "is neither an integer nor a float type, so it cannot be the element of a complex type",
          error);
      return NULL;
    }

  return mlattr_immutable_new_cached (MLATTR_TYPE_COMPLEX_TYPE,
                                      &(MlattrFields){ MLATTR_PARTS (element_type) }, error);
}

/**
 * mlattr_complex_type_get_element_type:
 * @self: a #MlattrComplexType
 *
 * Gets the type of the real and imaginary parts.
 *
 * Returns: (transfer none): the type
 */
MlattrType *
mlattr_complex_type_get_element_type (MlattrComplexType *self)
{
  g_return_val_if_fail (MLATTR_IS_COMPLEX_TYPE (self), NULL);

  return mlattr_part (self, 0);
}
