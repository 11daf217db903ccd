/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>
#include <mlattr/weights/mlattr-name-map.h>
#include <mlattr/weights/mlattr-weights.h>

G_BEGIN_DECLS

/**
 * MlattrFreezer:
 *
 * Values for the arguments of a function, which become its constants.
 *
 * Since: 0.3
 */
#define MLATTR_TYPE_FREEZER (mlattr_freezer_get_type ())
MLATTR_AVAILABLE_IN_0_3
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrFreezer, mlattr_freezer, MLATTR, FREEZER, GObject)

MLATTR_AVAILABLE_IN_0_3
MlattrFreezer *mlattr_freezer_new (MlattrDocument *document, const char *function, GError **error);

MLATTR_AVAILABLE_IN_0_3
MlattrShapedType *
mlattr_freezer_dup_value_type (MlattrFreezer *self, const char *name, GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean
mlattr_freezer_set_value (MlattrFreezer *self, const char *name, MlattrView *view, GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_freezer_import_weights (MlattrFreezer *self,
                                        MlattrWeights *weights,
                                        MlattrNameMap *map,
                                        gboolean ignore_extra,
                                        GError **error);

MLATTR_AVAILABLE_IN_0_3
char **mlattr_freezer_list_notes (MlattrFreezer *self);
MLATTR_AVAILABLE_IN_0_3
MlattrDocument *mlattr_freezer_freeze (MlattrFreezer *self, GError **error);
MLATTR_AVAILABLE_IN_0_3
MlattrOperation *mlattr_freezer_freeze_root (MlattrFreezer *self, GError **error);

G_END_DECLS
