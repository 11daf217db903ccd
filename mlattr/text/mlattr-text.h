/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/affine/mlattr-affine-expr.h>
#include <mlattr/values/attributes/mlattr-attribute.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_ALL
MlattrType *mlattr_type_parse (const char *text, GError **error);
MLATTR_AVAILABLE_IN_ALL
char *mlattr_type_to_string (MlattrType *self);

MLATTR_AVAILABLE_IN_ALL
MlattrAttribute *mlattr_attribute_parse (const char *text, GError **error);
MLATTR_AVAILABLE_IN_ALL
char *mlattr_attribute_to_string (MlattrAttribute *self);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_attribute_print (MlattrAttribute *self,
                                 GOutputStream *stream,
                                 GCancellable *cancellable,
                                 GError **error);

MLATTR_AVAILABLE_IN_ALL
MlattrAffineExpr *mlattr_affine_expr_parse (const char *text, GError **error);
MLATTR_AVAILABLE_IN_ALL
char *mlattr_affine_expr_to_string (MlattrAffineExpr *self);

MLATTR_AVAILABLE_IN_ALL
char *mlattr_immutable_describe (MlattrImmutable *self);

G_END_DECLS
