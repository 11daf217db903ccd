/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/attributes/mlattr-number-attrs.h>

#include <mlattr/numeric/mlattr-big-int-private.h>
#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/values/attributes/mlattr-attributes-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-number-attrs
 * @title: Integer, bool and float attributes
 * @short_description: Single numbers
 *
 * A number attribute has a type, which mlattr_attribute_get_value_type() gives. Integers may be of
 * any width, and floats of any format. An integer of type `i1` is always a #MlattrBoolAttr.
 */

/* An integer that fits 64 bits is stored as the one number of the fields. For a larger one, that
 * number is the sign, and the bytes are the magnitude. */
MLATTR_DEFINE_IMMUTABLE (MlattrIntegerAttr,
                         mlattr_integer_attr,
                         MLATTR_TYPE_ATTRIBUTE,
                         INTEGER_ATTR,
                         mlattr_integer_attr_new (mlattr_type_peek_i64 (), 0, NULL))

MLATTR_DEFINE_IMMUTABLE (MlattrBoolAttr,
                         mlattr_bool_attr,
                         MLATTR_TYPE_INTEGER_ATTR,
                         INTEGER_ATTR,
                         mlattr_bool_attr_new (FALSE))

MLATTR_DEFINE_IMMUTABLE (MlattrFloatAttr,
                         mlattr_float_attr,
                         MLATTR_TYPE_ATTRIBUTE,
                         FLOAT_ATTR,
                         mlattr_float_attr_new (mlattr_type_peek_f32 (), 0.0, NULL))

static const MlattrEncoding double_encoding = { MLATTR_NUMBER_FLOAT, MLATTR_FLOAT_FORMAT_F64, 64 };

static gboolean
is_signless (MlattrType *type)
{
  return MLATTR_IS_INTEGER_TYPE (type)
         && mlattr_integer_type_get_signedness (MLATTR_INTEGER_TYPE (type))
                == MLATTR_SIGNEDNESS_SIGNLESS;
}

gboolean
mlattr_check_integer_literal (MlattrType *type, const mpz_t value, GError **error)
{
  MlattrEncoding encoding;

  if (!mlattr_type_get_integer_encoding (type, &encoding))
    return mlattr_refuse (type, "is neither an integer type nor index", error);
  if (is_signless (type))
    encoding.kind = mpz_sgn (value) < 0 ? MLATTR_NUMBER_SIGNED : MLATTR_NUMBER_UNSIGNED;
  if (mpz_sgn (value) == 0 || (encoding.width > 0 && mlattr_integer_fits (value, &encoding)))
    return TRUE;

  g_autofree char *type_text = mlattr_describe (type);
  char digits[80] = "the integer";
  if (mpz_sizeinbase (value, 10) + 2 <= sizeof digits)
    mpz_get_str (digits, 10, value);
  return mlattr_fail (error, INEXACT, "%s does not fit %s", digits, type_text);
}

static MlattrIntegerAttr *
integer_new (MlattrType *type, const mpz_t value, GError **error)
{
  gboolean is_small = mpz_fits_slong_p (value);
  gint64 number = is_small ? mpz_get_si (value) : mpz_sgn (value);
  g_autoptr (GBytes) magnitude =
      is_small ? NULL : g_bytes_new (mpz_limbs_read (value), mpz_size (value) * sizeof (mp_limb_t));
  MlattrFields fields = { MLATTR_PARTS (type), MLATTR_NUMBERS (number), .bytes = magnitude };

  return mlattr_immutable_new (mlattr_type_is_signless_integer (type, 1) ? MLATTR_TYPE_BOOL_ATTR
                                                                         : MLATTR_TYPE_INTEGER_ATTR,
                               &fields, error);
}

MlattrIntegerAttr *
mlattr_integer_attr_new_from_mpz (MlattrType *type, const mpz_t value, GError **error)
{
  MlattrEncoding encoding;

  if (!mlattr_check_integer_literal (type, value, error))
    return NULL;

  mlattr_type_get_integer_encoding (type, &encoding);
  if (mpz_sgn (value) == 0 || mlattr_integer_fits (value, &encoding))
    return integer_new (type, value, error);

  /* A signless integer accepts both signed and unsigned values, so wrap this one into range. */
  g_auto (MlattrBigInt) wrapped = mlattr_big_int_new ();
  if (mpz_sgn (value) < 0)
    mpz_fdiv_r_2exp (wrapped.value, value, encoding.width);
  else
    mpz_cdiv_r_2exp (wrapped.value, value, encoding.width);
  return integer_new (type, wrapped.value, error);
}

void
mlattr_integer_attr_get_mpz (MlattrIntegerAttr *self, mpz_t value)
{
  GBytes *magnitude = mlattr_fields (self)->bytes;

  mpz_set_si (value, mlattr_number (self, 0));
  if (magnitude == NULL)
    return;

  mpz_import (value, g_bytes_get_size (magnitude), -1, 1, 0, 0, g_bytes_get_data (magnitude, NULL));
  mpz_mul_si (value, value, mlattr_number (self, 0));
}

/**
 * mlattr_integer_attr_new:
 * @type: an integer type or `index`
 * @value: the value
 * @error: return location for a #GError
 *
 * Creates an integer, such as `42 : i32`. As in MLIR, a signless type takes both readings of its
 * bits and gives back the signed one: `255 : i8` is `-1 : i8`.
 *
 * Returns: (transfer full): the attribute, or %NULL if @value does not fit
 */
MlattrIntegerAttr *
mlattr_integer_attr_new (MlattrType *type, gint64 value, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (type), NULL);

  g_auto (MlattrBigInt) number = mlattr_big_int_new ();

  mpz_set_si (number.value, value);
  return mlattr_integer_attr_new_from_mpz (type, number.value, error);
}

/**
 * mlattr_integer_attr_new_from_decimal:
 * @type: an integer type or `index`
 * @decimal: digits, after a `-` for a negative value
 * @error: return location for a #GError
 *
 * Like mlattr_integer_attr_new(), for a value of any size.
 *
 * Returns: (transfer full): the attribute, or %NULL if @decimal is not a number or does not fit
 */
MlattrIntegerAttr *
mlattr_integer_attr_new_from_decimal (MlattrType *type, const char *decimal, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (type), NULL);
  g_return_val_if_fail (decimal != NULL, NULL);

  g_auto (MlattrBigInt) number = mlattr_big_int_new ();

  if (decimal[strspn (decimal, "-0123456789")] != '\0'
      || mpz_set_str (number.value, decimal, 10) != 0)
    {
      g_autofree char *text = mlattr_quote (decimal, -1);
      return mlattr_fail_null (error, INVALID, "%s is not a decimal integer", text);
    }
  return mlattr_integer_attr_new_from_mpz (type, number.value, error);
}

/**
 * mlattr_integer_attr_get_value:
 * @self: a #MlattrIntegerAttr
 * @error: return location for a #GError
 *
 * Gets the value. JavaScript rounds it beyond 2^53: use mlattr_integer_attr_to_decimal() there.
 *
 * Returns: the value, or 0 and an error if 64 signed bits do not hold it
 */
gint64
mlattr_integer_attr_get_value (MlattrIntegerAttr *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_INTEGER_ATTR (self), 0);

  if (mlattr_fields (self)->bytes == NULL)
    return mlattr_number (self, 0);

  g_autofree char *text = mlattr_describe (self);
  return mlattr_fail (error, INEXACT, "%s does not fit a signed 64-bit integer", text);
}

/**
 * mlattr_integer_attr_to_decimal:
 * @self: a #MlattrIntegerAttr
 *
 * Gets the value, whatever its size.
 *
 * Returns: (transfer full): its digits, after a `-` if it is negative
 */
char *
mlattr_integer_attr_to_decimal (MlattrIntegerAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_INTEGER_ATTR (self), NULL);

  g_auto (MlattrBigInt) number = mlattr_big_int_new ();

  mlattr_integer_attr_get_mpz (self, number.value);
  return mpz_get_str (g_malloc (mpz_sizeinbase (number.value, 10) + 2), 10, number.value);
}

/**
 * mlattr_bool_attr_new:
 * @value: the truth value
 *
 * Creates `true` or `false`.
 *
 * Returns: (transfer full): the attribute
 */
MlattrBoolAttr *
mlattr_bool_attr_new (gboolean value)
{
  g_autoptr (MlattrIntegerType) type =
      mlattr_integer_type_new (1, MLATTR_SIGNEDNESS_SIGNLESS, NULL);

  return MLATTR_BOOL_ATTR (mlattr_integer_attr_new (MLATTR_TYPE (type), value != FALSE, NULL));
}

/**
 * mlattr_bool_attr_is_true:
 * @self: a #MlattrBoolAttr
 *
 * Tells `true` from `false`.
 *
 * Returns: the value
 */
gboolean
mlattr_bool_attr_is_true (MlattrBoolAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_BOOL_ATTR (self), FALSE);

  return mlattr_number (self, 0) != 0;
}

static gboolean
get_float_encoding (MlattrType *type, MlattrEncoding *encoding, GError **error)
{
  return MLATTR_IS_FLOAT_TYPE (type) ? mlattr_type_get_encoding (type, encoding, error)
                                     : mlattr_refuse (type, "is not a float type", error);
}

/**
 * mlattr_float_attr_new:
 * @type: a float type
 * @value: the value
 * @error: return location for a #GError
 *
 * Creates a float, such as `1.5 : f32`. The value is rounded to the nearest even one of the type.
 *
 * Returns: (transfer full): the attribute, or %NULL if @value is beyond the range of @type
 */
MlattrFloatAttr *
mlattr_float_attr_new (MlattrType *type, double value, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (type), NULL);

  MlattrEncoding encoding;
  guint8 bits[16];
  gsize failed;

  if (!get_float_encoding (type, &encoding, error))
    return NULL;
  if (!mlattr_convert (&double_encoding, (const guint8 *) &value, &encoding, bits, 1, &failed,
                       error))
    {
      g_prefix_error (error, "as %s: ", mlattr_float_format_get_name (encoding.format));
      return NULL;
    }
  return mlattr_float_attr_new_from_bits (type, bits, mlattr_encoding_get_size (&encoding), error);
}

/**
 * mlattr_float_attr_new_from_bits:
 * @type: a float type
 * @bits: (array length=size): the bytes, little-endian
 * @size: the length of @bits
 * @error: return location for a #GError
 *
 * Creates a float from its bit pattern. Bits above the type's width are ignored.
 *
 * Returns: (transfer full): the attribute, or %NULL if @size is not that of @type
 */
MlattrFloatAttr *
mlattr_float_attr_new_from_bits (MlattrType *type, const guint8 *bits, gsize size, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (type), NULL);

  MlattrEncoding encoding;

  if (!get_float_encoding (type, &encoding, error))
    return NULL;
  if (size != mlattr_encoding_get_size (&encoding))
    return mlattr_fail_null (error, INVALID, "%s takes %zu bytes, not %zu",
                             mlattr_float_format_get_name (encoding.format),
                             mlattr_encoding_get_size (&encoding), size);

  g_autoptr (GBytes) given = g_bytes_new (bits, size);
  g_autoptr (GBytes) bytes = mlattr_clear_spare_bits (given, &encoding, NULL);
  return mlattr_immutable_new (MLATTR_TYPE_FLOAT_ATTR,
                               &(MlattrFields){ MLATTR_PARTS (type), .bytes = bytes }, error);
}

/**
 * mlattr_float_attr_get_value:
 * @self: a #MlattrFloatAttr
 * @error: return location for a #GError
 *
 * Gets the value. That of an `f80` or `f128` is rounded to the nearest double.
 *
 * Returns: the value, or 0 and an error if it is beyond the range of a double
 */
double
mlattr_float_attr_get_value (MlattrFloatAttr *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_FLOAT_ATTR (self), 0);

  MlattrEncoding encoding;
  gsize size, failed;
  double value;

  mlattr_type_get_encoding (mlattr_part (self, 0), &encoding, NULL);
  return mlattr_convert (&encoding, mlattr_float_attr_get_bits (self, &size), &double_encoding,
                         (guint8 *) &value, 1, &failed, error)
             ? value
             : 0.0;
}

/**
 * mlattr_float_attr_get_bits:
 * @self: a #MlattrFloatAttr
 * @size: (out): the length of the result
 *
 * Gets the bit pattern.
 *
 * Returns: (array length=size) (transfer none): the bytes, little-endian
 */
const guint8 *
mlattr_float_attr_get_bits (MlattrFloatAttr *self, gsize *size)
{
  g_return_val_if_fail (MLATTR_IS_FLOAT_ATTR (self), NULL);

  return g_bytes_get_data (mlattr_fields (self)->bytes, size);
}
