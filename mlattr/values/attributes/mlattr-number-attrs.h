/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-attribute.h>

G_BEGIN_DECLS

/**
 * MlattrIntegerAttr:
 *
 * An integer of any width, such as `42 : i32`.
 */
#define MLATTR_TYPE_INTEGER_ATTR (mlattr_integer_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrIntegerAttr,
                                mlattr_integer_attr,
                                MLATTR,
                                INTEGER_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrIntegerAttr *mlattr_integer_attr_new (MlattrType *type, gint64 value, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrIntegerAttr *
mlattr_integer_attr_new_from_decimal (MlattrType *type, const char *decimal, GError **error);
MLATTR_AVAILABLE_IN_ALL
gint64 mlattr_integer_attr_get_value (MlattrIntegerAttr *self, GError **error);
MLATTR_AVAILABLE_IN_ALL
char *mlattr_integer_attr_to_decimal (MlattrIntegerAttr *self);

/**
 * MlattrBoolAttr:
 *
 * An integer of type `i1`: `true` or `false`.
 */
#define MLATTR_TYPE_BOOL_ATTR (mlattr_bool_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrBoolAttr,
                                mlattr_bool_attr,
                                MLATTR,
                                BOOL_ATTR,
                                MlattrIntegerAttr)

MLATTR_AVAILABLE_IN_ALL
MlattrBoolAttr *mlattr_bool_attr_new (gboolean value);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_bool_attr_is_true (MlattrBoolAttr *self);

/**
 * MlattrFloatAttr:
 *
 * A float of any format, such as `1.5 : f32`.
 */
#define MLATTR_TYPE_FLOAT_ATTR (mlattr_float_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrFloatAttr,
                                mlattr_float_attr,
                                MLATTR,
                                FLOAT_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrFloatAttr *mlattr_float_attr_new (MlattrType *type, double value, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrFloatAttr *
mlattr_float_attr_new_from_bits (MlattrType *type, const guint8 *bits, gsize size, GError **error);
MLATTR_AVAILABLE_IN_ALL
double mlattr_float_attr_get_value (MlattrFloatAttr *self, GError **error);
MLATTR_AVAILABLE_IN_ALL
const guint8 *mlattr_float_attr_get_bits (MlattrFloatAttr *self, gsize *size);

G_END_DECLS
