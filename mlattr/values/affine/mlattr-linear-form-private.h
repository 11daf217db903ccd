/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/affine/mlattr-affine-expr.h>

/* Reads an expression as `offset + d0 * strides[0] + …`, where what depends on a symbol is
 * MLATTR_DYNAMIC. Fails if a division or remainder is left once like terms have cancelled. */
gboolean mlattr_affine_expr_get_strides (MlattrAffineExpr *self,
                                         gsize rank,
                                         gint64 *strides,
                                         gint64 *offset,
                                         GError **error);
