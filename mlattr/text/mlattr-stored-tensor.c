/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-stored-tensor-private.h>

#include <mlattr/values/mlattr-immutable-private.h>
#include <mlattr/values/mlattr-stored-data-private.h>

MLATTR_DEFINE_IMMUTABLE (MlattrStoredTensor,
                         mlattr_stored_tensor,
                         MLATTR_TYPE_ELEMENTS_ATTR,
                         DENSE_ELEMENTS_ATTR,
                         g_object_new (MLATTR_TYPE_DENSE_ELEMENTS_ATTR, NULL))

MlattrStoredTensor *
mlattr_stored_tensor_new (MlattrShapedType *type, GBytes *stored, GError **error)
{
  gboolean is_splat;
  guint64 size;

  /* The first byte is passed as 0, since it is only looked at for data of one byte. */
  if (!mlattr_measure_stored_data (type, g_bytes_get_size (stored), 0, &is_splat, &size, error))
    return NULL;

  MlattrFields fields = { MLATTR_PARTS (type), .bytes = stored };
  return mlattr_immutable_new (MLATTR_TYPE_STORED_TENSOR, &fields, error);
}

MlattrDenseElementsAttr *
mlattr_stored_tensor_decode (MlattrStoredTensor *self, GError **error)
{
  return mlattr_decode_stored_data (mlattr_part (self, 0), mlattr_fields (self)->bytes, error);
}
