/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_ALL
MlattrView *mlattr_view_new_from_npy (GBytes *bytes, GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrView *mlattr_view_new_from_npy_for (GBytes *bytes, MlattrType *element_type, GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_view_write_npy (MlattrView *self,
                                GOutputStream *stream,
                                GCancellable *cancellable,
                                GError **error);

G_END_DECLS
