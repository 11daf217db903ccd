/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-attribute.h>

G_BEGIN_DECLS

/**
 * MlattrUnitAttr:
 *
 * The attribute `unit`, which counts by being there.
 */
#define MLATTR_TYPE_UNIT_ATTR (mlattr_unit_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrUnitAttr,
                                mlattr_unit_attr,
                                MLATTR,
                                UNIT_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrUnitAttr *mlattr_unit_attr_new (void);

/**
 * MlattrTypeAttr:
 *
 * A type used as an attribute.
 */
#define MLATTR_TYPE_TYPE_ATTR (mlattr_type_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrTypeAttr,
                                mlattr_type_attr,
                                MLATTR,
                                TYPE_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrTypeAttr *mlattr_type_attr_new (MlattrType *value, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrType *mlattr_type_attr_get_value (MlattrTypeAttr *self);

/**
 * MlattrDistinctAttr:
 *
 * An attribute with an identity, such as `distinct[0]<42>`.
 */
#define MLATTR_TYPE_DISTINCT_ATTR (mlattr_distinct_attr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrDistinctAttr,
                                mlattr_distinct_attr,
                                MLATTR,
                                DISTINCT_ATTR,
                                MlattrAttribute)

MLATTR_AVAILABLE_IN_ALL
MlattrDistinctAttr *
mlattr_distinct_attr_new (guint id, MlattrAttribute *referenced, GError **error);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_distinct_attr_get_id (MlattrDistinctAttr *self);
MLATTR_AVAILABLE_IN_ALL
MlattrAttribute *mlattr_distinct_attr_get_referenced (MlattrDistinctAttr *self);

G_END_DECLS
