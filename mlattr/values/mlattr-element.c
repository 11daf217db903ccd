/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-big-int-private.h>
#include <mlattr/values/attributes/mlattr-attributes-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/values/attributes/mlattr-container-attrs.h>

static MlattrAttribute *
complex_to_attribute (MlattrType *part_type, const guint8 *element, GError **error)
{
  g_autoptr (MlattrAttribute) real = mlattr_element_to_attribute (part_type, element, NULL);
  g_autoptr (MlattrAttribute) imaginary = mlattr_element_to_attribute (
      part_type, element + mlattr_type_get_element_size (part_type), NULL);

  return (MlattrAttribute *) mlattr_array_attr_new ((MlattrAttribute *[]){ real, imaginary }, 2,
                                                    error);
}

MlattrAttribute *
mlattr_element_to_attribute (MlattrType *type, const guint8 *element, GError **error)
{
  g_auto (MlattrBigInt) number = mlattr_big_int_new ();
  MlattrEncoding encoding;

  if (!mlattr_type_get_encoding (type, &encoding, error))
    return NULL;
  if (encoding.is_complex)
    return complex_to_attribute (mlattr_part (type, 0), element, error);
  if (encoding.kind == MLATTR_NUMBER_FLOAT)
    return (MlattrAttribute *) mlattr_float_attr_new_from_bits (
        type, element, mlattr_encoding_get_size (&encoding), error);

  mlattr_integer_load (number.value, &encoding, element);
  return (MlattrAttribute *) mlattr_integer_attr_new_from_mpz (mlattr_type_get_stored_type (type),
                                                               number.value, error);
}

gboolean
mlattr_element_from_attribute (MlattrType *type,
                               MlattrAttribute *attribute,
                               guint8 *element,
                               GError **error)
{
  g_auto (MlattrBigInt) number = mlattr_big_int_new ();
  guint8 source[MLATTR_MAX_ELEMENT_SIZE];
  MlattrEncoding from, to;
  gsize failed;

  if (!mlattr_type_get_encoding (type, &to, error))
    return FALSE;

  if (to.is_complex && MLATTR_IS_ARRAY_ATTR (attribute) && mlattr_fields (attribute)->n_parts == 2)
    return mlattr_element_from_attribute (mlattr_part (type, 0), mlattr_part (attribute, 0),
                                          element, error)
           && mlattr_element_from_attribute (mlattr_part (type, 0), mlattr_part (attribute, 1),
                                             element + mlattr_encoding_get_part_size (&to), error);

  if (!MLATTR_IS_INTEGER_ATTR (attribute) && !MLATTR_IS_FLOAT_ATTR (attribute))
    return mlattr_refuse (attribute, "is not a number", error);
  if (!mlattr_type_get_encoding (mlattr_attribute_get_value_type (attribute), &from, error))
    return FALSE;

  if (from.kind == MLATTR_NUMBER_FLOAT)
    memcpy (source, g_bytes_get_data (mlattr_fields (attribute)->bytes, NULL),
            mlattr_encoding_get_size (&from));
  else
    {
      mlattr_integer_attr_get_mpz (MLATTR_INTEGER_ATTR (attribute), number.value);
      mlattr_integer_store (number.value, &from, source);
    }
  return mlattr_convert (&from, source, &to, element, 1, &failed, error);
}

GBytes *
mlattr_clear_spare_bits (GBytes *data, const MlattrEncoding *encoding, GError **error)
{
  gsize size, step = mlattr_encoding_get_part_size (encoding);
  const guint8 *bytes = g_bytes_get_data (data, &size);
  guint8 spare = 0xFF << (encoding->width - 8 * (step - 1));
  guint8 seen = 0, *copy;

  for (gsize i = step - 1; spare != 0 && i < size; i += step)
    seen |= bytes[i];
  if ((seen & spare) == 0)
    return g_bytes_ref (data);

  GBytes *cleared = mlattr_bytes_allocate (size, 1, &copy, error);
  if (cleared == NULL)
    return NULL;

  memcpy (copy, bytes, size);
  for (gsize i = step - 1; i < size; i += step)
    copy[i] &= ~spare;
  return cleared;
}
