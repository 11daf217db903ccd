/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/mlattr-stored-data-private.h>

#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/numeric/mlattr-bulk-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

typedef enum
{
  STORED_PLAINLY,
  STORED_AS_BITS,
  STORED_PADDED,
} Form;

static gboolean
is_one_bit (const MlattrEncoding *encoding)
{
  return encoding->width == 1 && !encoding->is_complex;
}

gboolean
mlattr_encoding_is_tf32 (const MlattrEncoding *encoding)
{
  return encoding->kind == MLATTR_NUMBER_FLOAT && encoding->format == MLATTR_FLOAT_FORMAT_TF32;
}

gboolean
mlattr_is_stored_plainly (MlattrType *element_type)
{
  MlattrEncoding encoding;

  return mlattr_type_get_encoding (element_type, &encoding, NULL) && encoding.width != 1
         && !mlattr_encoding_is_tf32 (&encoding);
}

/* Finds the form, and how many elements are stored. */
static gboolean
classify (MlattrShapedType *type,
          guint64 length,
          guint8 first_byte,
          MlattrEncoding *encoding,
          Form *form,
          guint64 *n_stored,
          GError **error)
{
  gint64 signed_count = mlattr_shaped_type_get_n_elements (type, error);
  guint64 count = signed_count;

  if (signed_count < 0
      || !mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (type), encoding, error))
    return FALSE;

  gsize size = mlattr_encoding_get_size (encoding), padded = encoding->is_complex ? 8 : 4;
  *form = STORED_PLAINLY;
  *n_stored = length == size ? 1 : count;

  if (is_one_bit (encoding) && length == 1 && (first_byte == 0x00 || first_byte == 0xFF))
    return TRUE;
  if (is_one_bit (encoding) && length == (count + 7) / 8)
    {
      *form = STORED_AS_BITS;
      *n_stored = count;
      return TRUE;
    }
  if (mlattr_encoding_is_tf32 (encoding) && length % padded == 0
      && (length == padded || length / padded == count))
    {
      *form = STORED_PADDED;
      *n_stored = length / padded;
      return TRUE;
    }
  return (length == size && (!is_one_bit (encoding) || first_byte == 1))
         || mlattr_check_data_size (type, length, error);
}

gboolean
mlattr_measure_stored_data (MlattrShapedType *type,
                            guint64 length,
                            guint8 first_byte,
                            gboolean *is_splat,
                            guint64 *size,
                            GError **error)
{
  MlattrEncoding encoding;
  Form form;
  guint64 n_stored;

  if (!classify (type, length, first_byte, &encoding, &form, &n_stored, error))
    return FALSE;

  *is_splat = n_stored == 1;
  *size = n_stored * mlattr_encoding_get_size (&encoding);
  return TRUE;
}

MlattrDenseElementsAttr *
mlattr_decode_stored_data (MlattrShapedType *type, GBytes *stored, GError **error)
{
  gsize length;
  const guint8 *source = g_bytes_get_data (stored, &length);
  MlattrEncoding encoding;
  Form form;
  guint64 n_stored;
  guint8 *target;

  if (!classify (type, length, length > 0 ? source[0] : 0, &encoding, &form, &n_stored, error))
    return NULL;
  if (form == STORED_PLAINLY || length == 0)
    return mlattr_dense_elements_attr_new (type, stored, error);

  g_autoptr (GBytes) data =
      mlattr_bytes_allocate (n_stored, mlattr_encoding_get_size (&encoding), &target, error);
  if (data == NULL)
    return NULL;

  if (form == STORED_AS_BITS)
    mlattr_bits_unpack (source, target, n_stored);
  else
    mlattr_gather (source, 0, 4, 1, length / 4, 3, target);
  return mlattr_dense_elements_attr_new (type, data, error);
}

guint64
mlattr_get_stored_size (MlattrShapedType *type, guint64 size)
{
  MlattrEncoding encoding;

  mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (type), &encoding, NULL);
  return is_one_bit (&encoding) ? (size + 7) / 8 : size;
}

GBytes *
mlattr_encode_stored_data (MlattrDenseElementsAttr *attribute, GError **error)
{
  GBytes *data = mlattr_dense_elements_attr_get_raw_data (attribute);
  gsize size;
  const guint8 *source = g_bytes_get_data (data, &size);
  MlattrEncoding encoding;
  guint8 *target;

  mlattr_type_get_encoding (
      mlattr_shaped_type_get_element_type (
          mlattr_elements_attr_get_shaped_type (MLATTR_ELEMENTS_ATTR (attribute))),
      &encoding, NULL);
  if (!is_one_bit (&encoding) || size == 0)
    return g_bytes_ref (data);
  if (size == 1)
    return g_bytes_new_static (source[0] ? "\xFF" : "", 1);

  GBytes *packed = mlattr_bytes_allocate ((size + 7) / 8, 1, &target, error);
  if (packed != NULL)
    mlattr_bits_pack (source, target, size);
  return packed;
}
