/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/types/mlattr-type.h>

#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-type
 * @title: MlattrType
 * @short_description: The base of all types
 *
 * Types are made by the constructors of the subclasses or by mlattr_type_parse(), and compared with
 * mlattr_immutable_equal().
 *
 * |[<!-- language="C" -->
 * g_autoptr (MlattrType) type = mlattr_type_parse ("tensor<2x3xbf16>", error);
 * if (type == NULL)
 *   return FALSE;
 *
 * MlattrType *element = mlattr_shaped_type_get_element_type (MLATTR_SHAPED_TYPE (type));
 * g_print ("%zu bytes\n", mlattr_type_get_element_size (element)); // prints 2 bytes
 * ]|
 */

MLATTR_DEFINE_ABSTRACT_IMMUTABLE (MlattrType,
                                  mlattr_type,
                                  MLATTR_TYPE_IMMUTABLE,
                                  NONE_TYPE,
                                  mlattr_none_type_new ())

gboolean
mlattr_type_is_number (MlattrType *type)
{
  MlattrKind kind = mlattr_kind (type);

  return kind == MLATTR_KIND_INTEGER_TYPE || kind == MLATTR_KIND_INDEX_TYPE
         || kind == MLATTR_KIND_FLOAT_TYPE || kind == MLATTR_KIND_COMPLEX_TYPE
         || kind == MLATTR_KIND_MXI8_TYPE;
}

gboolean
mlattr_check_number_type (MlattrType *type, GError **error)
{
  if (mlattr_kind (type) == MLATTR_KIND_QUANTIZED_TYPE)
    return mlattr_refuse (type, "is quantized, and MLIR holds such elements only in a resource",
                          error);
  return mlattr_type_is_number (type) || mlattr_refuse (type, "is not a type of number", error);
}

gboolean
mlattr_type_is_of_a_dialect (MlattrType *type)
{
  return mlattr_kind (type) == MLATTR_KIND_OPAQUE_TYPE
         || mlattr_kind (type) == MLATTR_KIND_QUANTIZED_TYPE;
}

gboolean
mlattr_type_is_signless_integer (MlattrType *type, guint width)
{
  return MLATTR_IS_INTEGER_TYPE (type)
         && mlattr_integer_type_get_width (MLATTR_INTEGER_TYPE (type)) == width
         && mlattr_integer_type_get_signedness (MLATTR_INTEGER_TYPE (type))
                == MLATTR_SIGNEDNESS_SIGNLESS;
}

gboolean
mlattr_type_get_integer_encoding (MlattrType *type, MlattrEncoding *encoding)
{
  *encoding = (MlattrEncoding){ .kind = MLATTR_NUMBER_SIGNED, .width = 64 };
  if (mlattr_kind (type) != MLATTR_KIND_INTEGER_TYPE)
    return mlattr_kind (type) == MLATTR_KIND_INDEX_TYPE;

  encoding->width = mlattr_integer_type_get_width (MLATTR_INTEGER_TYPE (type));
  if (mlattr_integer_type_get_signedness (MLATTR_INTEGER_TYPE (type)) == MLATTR_SIGNEDNESS_UNSIGNED
      || mlattr_type_is_signless_integer (type, 1))
    encoding->kind = MLATTR_NUMBER_UNSIGNED;
  return TRUE;
}

gboolean
mlattr_type_get_encoding (MlattrType *type, MlattrEncoding *encoding, GError **error)
{
  gboolean is_complex = mlattr_kind (type) == MLATTR_KIND_COMPLEX_TYPE;
  MlattrType *part = is_complex ? mlattr_complex_type_get_element_type (MLATTR_COMPLEX_TYPE (type))
                                : mlattr_type_get_stored_type (type);

  if (mlattr_kind (part) == MLATTR_KIND_FLOAT_TYPE)
    {
      MlattrFloatFormat format = mlattr_float_type_get_format (MLATTR_FLOAT_TYPE (part));
      *encoding =
          (MlattrEncoding){ MLATTR_NUMBER_FLOAT, format, mlattr_float_format_get_width (format) };
    }
  else if (!mlattr_type_get_integer_encoding (part, encoding))
    return mlattr_refuse (type, "is not a type of number", error);

  encoding->is_complex = is_complex;
  if (encoding->width == 0 || encoding->width > MLATTR_MAX_ELEMENT_WIDTH)
    return mlattr_fail (error, LIMIT, "elements of %u bits are outside the limit of 1 to %d",
                        encoding->width, MLATTR_MAX_ELEMENT_WIDTH);
  return TRUE;
}

/**
 * mlattr_type_get_element_size:
 * @self: a #MlattrType
 *
 * Gets the bytes that one element of this type takes in tensor data: its width rounded up to whole
 * bytes, and twice that for a complex number. A quantized type counts as its storage type.
 *
 * Returns: the size, or 0 if tensor data cannot be of this type
 */
gsize
mlattr_type_get_element_size (MlattrType *self)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (self), 0);

  MlattrEncoding encoding;

  return mlattr_type_get_encoding (self, &encoding, NULL) ? mlattr_encoding_get_size (&encoding)
                                                          : 0;
}
