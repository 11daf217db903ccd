/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/affine/mlattr-affine-expr.h>
#include <mlattr/values/mlattr-immutable-private.h>

/* These count the dimensions and symbols that a map or set needs in order to hold the
 * expression. */
guint64 mlattr_affine_expr_count_dimensions (MlattrAffineExpr *self);
guint64 mlattr_affine_expr_count_symbols (MlattrAffineExpr *self);

/* MLIR can compute with an expression that divides by a dimension, but cannot parse one. */
gboolean mlattr_affine_expr_divides_by_dimension (MlattrAffineExpr *self);
