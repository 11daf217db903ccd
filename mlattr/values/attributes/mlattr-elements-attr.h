/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view.h>

G_BEGIN_DECLS

/**
 * MlattrElementsAttr:
 *
 * Any tensor constant. The class is abstract.
 */
#define MLATTR_TYPE_ELEMENTS_ATTR (mlattr_elements_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrElementsAttr,
                                mlattr_elements_attr,
                                MLATTR,
                                ELEMENTS_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrShapedType *mlattr_elements_attr_get_shaped_type (MlattrElementsAttr *self);
MLATTR_AVAILABLE_IN_ALL
gint64 mlattr_elements_attr_get_n_elements (MlattrElementsAttr *self);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_elements_attr_is_splat (MlattrElementsAttr *self);
MLATTR_AVAILABLE_IN_ALL
MlattrView *mlattr_elements_attr_get_view (MlattrElementsAttr *self, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrAttribute *
mlattr_elements_attr_get_element (MlattrElementsAttr *self, guint64 index, GError **error);

G_END_DECLS
