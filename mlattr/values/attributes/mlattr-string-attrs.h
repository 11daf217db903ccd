/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-attribute.h>

G_BEGIN_DECLS

/**
 * MlattrStringAttr:
 *
 * Any bytes, such as `"text"`.
 */
#define MLATTR_TYPE_STRING_ATTR (mlattr_string_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrStringAttr,
                                mlattr_string_attr,
                                MLATTR,
                                STRING_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrStringAttr *mlattr_string_attr_new (const char *value);
MLATTR_AVAILABLE_IN_ALL
MlattrStringAttr *
mlattr_string_attr_new_from_data (const guint8 *data, gsize size, MlattrType *type, GError **error);
MLATTR_AVAILABLE_IN_ALL
const char *mlattr_string_attr_get_value (MlattrStringAttr *self, GError **error);
MLATTR_AVAILABLE_IN_ALL
const guint8 *mlattr_string_attr_get_data (MlattrStringAttr *self, gsize *size);

/**
 * MlattrSymbolRefAttr:
 *
 * The name of a symbol, or a path of nested names.
 */
#define MLATTR_TYPE_SYMBOL_REF_ATTR (mlattr_symbol_ref_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrSymbolRefAttr,
                                mlattr_symbol_ref_attr,
                                MLATTR,
                                SYMBOL_REF_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrSymbolRefAttr *
mlattr_symbol_ref_attr_new (MlattrStringAttr **path, gsize n_names, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrStringAttr **mlattr_symbol_ref_attr_get_path (MlattrSymbolRefAttr *self, gsize *n_names);

G_END_DECLS
