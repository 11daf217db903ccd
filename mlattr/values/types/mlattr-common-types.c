/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/types/mlattr-types-private.h>

#include <mlattr/values/types/mlattr-tensor-types.h>

MlattrType *
mlattr_type_peek_f32 (void)
{
  static gpointer type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type, mlattr_float_type_new (MLATTR_FLOAT_FORMAT_F32));
  return type;
}

MlattrType *
mlattr_type_peek_f64 (void)
{
  static gpointer type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type, mlattr_float_type_new (MLATTR_FLOAT_FORMAT_F64));
  return type;
}

MlattrType *
mlattr_type_peek_i8 (void)
{
  static gpointer type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type, mlattr_integer_type_new (8, MLATTR_SIGNEDNESS_SIGNLESS, NULL));
  return type;
}

MlattrType *
mlattr_type_peek_i64 (void)
{
  static gpointer type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type, mlattr_integer_type_new (64, MLATTR_SIGNEDNESS_SIGNLESS, NULL));
  return type;
}

MlattrShapedType *
mlattr_type_peek_scalar_tensor (void)
{
  static gpointer type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type, mlattr_tensor_of (NULL, 0, mlattr_type_peek_f32 (), NULL));
  return type;
}

MlattrShapedType *
mlattr_tensor_of (const gint64 *shape, gsize rank, MlattrType *element_type, GError **error)
{
  return (MlattrShapedType *) mlattr_ranked_tensor_type_new (shape, rank, element_type, NULL,
                                                             error);
}
