/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-attribute.h>

G_BEGIN_DECLS

/**
 * MlattrOpaqueType:
 *
 * A type of another dialect, kept as the file had it.
 */
#define MLATTR_TYPE_OPAQUE_TYPE (mlattr_opaque_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrOpaqueType,
                                mlattr_opaque_type,
                                MLATTR,
                                OPAQUE_TYPE,
                                MlattrType)

MLATTR_AVAILABLE_IN_ALL
MlattrOpaqueType *mlattr_opaque_type_new (const char *dialect, GBytes *body, GError **error);
MLATTR_AVAILABLE_IN_ALL
const char *mlattr_opaque_type_get_dialect (MlattrOpaqueType *self);
MLATTR_AVAILABLE_IN_ALL
GBytes *mlattr_opaque_type_get_body (MlattrOpaqueType *self);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_opaque_type_is_encoded (MlattrOpaqueType *self);

/**
 * MlattrOpaqueAttr:
 *
 * An attribute of another dialect, kept as the file had it.
 */
#define MLATTR_TYPE_OPAQUE_ATTR (mlattr_opaque_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrOpaqueAttr,
                                mlattr_opaque_attr,
                                MLATTR,
                                OPAQUE_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrOpaqueAttr *
mlattr_opaque_attr_new (const char *dialect, GBytes *body, MlattrType *type, GError **error);
MLATTR_AVAILABLE_IN_ALL
const char *mlattr_opaque_attr_get_dialect (MlattrOpaqueAttr *self);
MLATTR_AVAILABLE_IN_ALL
GBytes *mlattr_opaque_attr_get_body (MlattrOpaqueAttr *self);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_opaque_attr_is_encoded (MlattrOpaqueAttr *self);

G_END_DECLS
