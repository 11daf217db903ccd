/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-string-attrs.h>

G_BEGIN_DECLS

/**
 * MlattrArrayAttr:
 *
 * A list of attributes, such as `[1, "two"]`.
 */
#define MLATTR_TYPE_ARRAY_ATTR (mlattr_array_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrArrayAttr,
                                mlattr_array_attr,
                                MLATTR,
                                ARRAY_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrArrayAttr *
mlattr_array_attr_new (MlattrAttribute **elements, gsize n_elements, GError **error);
MLATTR_AVAILABLE_IN_ALL
gsize mlattr_array_attr_get_n_elements (MlattrArrayAttr *self);
MLATTR_AVAILABLE_IN_ALL
MlattrAttribute *
mlattr_array_attr_get_element (MlattrArrayAttr *self, guint64 index, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrAttribute **mlattr_array_attr_get_elements (MlattrArrayAttr *self, gsize *n_elements);

/**
 * MlattrDictionaryAttr:
 *
 * Attributes sorted by name, such as `{a = 1, b}`.
 */
#define MLATTR_TYPE_DICTIONARY_ATTR (mlattr_dictionary_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrDictionaryAttr,
                                mlattr_dictionary_attr,
                                MLATTR,
                                DICTIONARY_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrDictionaryAttr *mlattr_dictionary_attr_new (MlattrStringAttr **names,
                                                  gsize n_names,
                                                  MlattrAttribute **values,
                                                  gsize n_values,
                                                  GError **error);
MLATTR_AVAILABLE_IN_ALL
gsize mlattr_dictionary_attr_get_n_entries (MlattrDictionaryAttr *self);
MLATTR_AVAILABLE_IN_ALL
MlattrStringAttr **mlattr_dictionary_attr_get_names (MlattrDictionaryAttr *self, gsize *n_names);
MLATTR_AVAILABLE_IN_ALL
MlattrAttribute **mlattr_dictionary_attr_get_values (MlattrDictionaryAttr *self, gsize *n_values);
MLATTR_AVAILABLE_IN_ALL
MlattrAttribute *mlattr_dictionary_attr_lookup (MlattrDictionaryAttr *self, const char *name);

G_END_DECLS
