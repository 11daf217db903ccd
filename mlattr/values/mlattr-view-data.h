/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_ALL
GBytes *mlattr_view_to_bytes (MlattrView *self, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrView *mlattr_view_copy (MlattrView *self, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrView *mlattr_view_convert (MlattrView *self, MlattrType *element_type, GError **error);
MLATTR_AVAILABLE_IN_ALL
guint8 *mlattr_view_copy_range (MlattrView *self,
                                guint64 first,
                                guint64 count,
                                gsize *size,
                                GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_view_write (MlattrView *self,
                            GOutputStream *stream,
                            GCancellable *cancellable,
                            GError **error);

MLATTR_AVAILABLE_IN_ALL
MlattrAttribute *mlattr_view_get_element (MlattrView *self, guint64 index, GError **error);
MLATTR_AVAILABLE_IN_ALL
gint64 mlattr_view_get_int64 (MlattrView *self, guint64 index, GError **error);
MLATTR_AVAILABLE_IN_ALL
double mlattr_view_get_double (MlattrView *self, guint64 index, GError **error);

G_END_DECLS
