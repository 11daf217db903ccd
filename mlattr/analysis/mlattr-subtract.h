/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-elements-attr.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_0_2
MlattrElementsAttr *mlattr_elements_attr_subtract (MlattrElementsAttr *self,
                                                   MlattrElementsAttr *other,
                                                   GCancellable *cancellable,
                                                   GError **error);

G_END_DECLS
