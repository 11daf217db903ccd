/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-macros.h>

G_BEGIN_DECLS

/**
 * MlattrImmutable:
 *
 * A value that never changes and is compared by structure. The class is abstract.
 */
#define MLATTR_TYPE_IMMUTABLE (mlattr_immutable_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrImmutable, mlattr_immutable, MLATTR, IMMUTABLE, GObject)

MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_immutable_equal (gconstpointer self, gconstpointer other);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_immutable_hash (gconstpointer self);

G_END_DECLS
