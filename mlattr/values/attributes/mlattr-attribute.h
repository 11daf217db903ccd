/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/types/mlattr-type.h>

G_BEGIN_DECLS

/**
 * MlattrAttribute:
 *
 * Any attribute. The class is abstract.
 */
#define MLATTR_TYPE_ATTRIBUTE (mlattr_attribute_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrAttribute,
                                mlattr_attribute,
                                MLATTR,
                                ATTRIBUTE,
                                MlattrImmutable)

MLATTR_AVAILABLE_IN_ALL
MlattrType *mlattr_attribute_get_value_type (MlattrAttribute *self);

G_END_DECLS
