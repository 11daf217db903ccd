/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-elements-attr.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_elements_attr_compare (MlattrElementsAttr *self,
                                       MlattrElementsAttr *other,
                                       guint64 *n_different,
                                       double *largest_error,
                                       GCancellable *cancellable,
                                       GError **error);

MLATTR_AVAILABLE_IN_0_2
char *mlattr_elements_attr_compute_checksum (MlattrElementsAttr *self,
                                             GCancellable *cancellable,
                                             GError **error);

G_END_DECLS
