/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-macros.h>

G_BEGIN_DECLS

/**
 * MlattrLayouts:
 *
 * The layouts of the properties of operations that mlattr does not know by itself.
 *
 * Since: 0.2
 */
#define MLATTR_TYPE_LAYOUTS (mlattr_layouts_get_type ())
MLATTR_AVAILABLE_IN_0_2
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrLayouts, mlattr_layouts, MLATTR, LAYOUTS, GObject)

MLATTR_AVAILABLE_IN_0_2
MlattrLayouts *mlattr_layouts_new_from_bytes (GBytes *bytes, GError **error);

MLATTR_AVAILABLE_IN_0_2
MlattrLayouts *mlattr_layouts_new_from_files (GFile **files,
                                              gsize n_files,
                                              GCancellable *cancellable,
                                              GError **error);

G_END_DECLS
