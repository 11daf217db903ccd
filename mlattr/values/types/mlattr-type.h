/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-immutable.h>

G_BEGIN_DECLS

/**
 * MlattrType:
 *
 * Any type. The class is abstract.
 */
#define MLATTR_TYPE_TYPE (mlattr_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrType, mlattr_type, MLATTR, TYPE, MlattrImmutable)

MLATTR_AVAILABLE_IN_ALL
gsize mlattr_type_get_element_size (MlattrType *self);

G_END_DECLS
