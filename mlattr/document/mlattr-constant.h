/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-storage.h>
#include <mlattr/values/attributes/mlattr-elements-attr.h>

G_BEGIN_DECLS

/**
 * MlattrConstant:
 *
 * The name, type and storage of a tensor in a document, with its value on demand.
 */
#define MLATTR_TYPE_CONSTANT (mlattr_constant_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrConstant, mlattr_constant, MLATTR, CONSTANT, GObject)

MLATTR_AVAILABLE_IN_ALL
const char *mlattr_constant_get_name (MlattrConstant *self);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_constant_has_generated_name (MlattrConstant *self);
MLATTR_AVAILABLE_IN_ALL
MlattrShapedType *mlattr_constant_get_value_type (MlattrConstant *self);
MLATTR_AVAILABLE_IN_ALL
MlattrStorage mlattr_constant_get_storage (MlattrConstant *self);
MLATTR_AVAILABLE_IN_ALL
guint64 mlattr_constant_get_size (MlattrConstant *self);
MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_constant_is_edited (MlattrConstant *self);

MLATTR_AVAILABLE_IN_ALL
guint64 mlattr_constant_get_offset (MlattrConstant *self);
MLATTR_AVAILABLE_IN_ALL
guint64 mlattr_constant_get_line (MlattrConstant *self);

MLATTR_AVAILABLE_IN_ALL
GBytes *mlattr_constant_get_stored_bytes (MlattrConstant *self);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_constant_check (MlattrConstant *self, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrElementsAttr *mlattr_constant_get_value (MlattrConstant *self, GError **error);

G_END_DECLS
