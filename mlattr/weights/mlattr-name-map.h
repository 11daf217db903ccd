/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-macros.h>

G_BEGIN_DECLS

/**
 * MlattrNameMap:
 *
 * Tells for constants of a model which tensors of a checkpoint they are.
 *
 * Since: 0.2
 */
#define MLATTR_TYPE_NAME_MAP (mlattr_name_map_get_type ())
MLATTR_AVAILABLE_IN_0_2
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrNameMap, mlattr_name_map, MLATTR, NAME_MAP, GObject)

MLATTR_AVAILABLE_IN_0_2
MlattrNameMap *mlattr_name_map_new_from_json (GBytes *json, GError **error);
MLATTR_AVAILABLE_IN_0_2
char *mlattr_name_map_to_json (MlattrNameMap *self);
MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_name_map_write (MlattrNameMap *self,
                                GOutputStream *stream,
                                GCancellable *cancellable,
                                GError **error);
MLATTR_AVAILABLE_IN_0_2
guint mlattr_name_map_get_n_names (MlattrNameMap *self);
MLATTR_AVAILABLE_IN_0_2
char **mlattr_name_map_list_omissions (MlattrNameMap *self);

G_END_DECLS
