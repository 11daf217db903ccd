/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-immutable.h>

G_BEGIN_DECLS

/**
 * MlattrAffineKind:
 * @MLATTR_AFFINE_KIND_DIMENSION: as in `d0`
 * @MLATTR_AFFINE_KIND_SYMBOL: as in `s0`
 * @MLATTR_AFFINE_KIND_CONSTANT: a number
 * @MLATTR_AFFINE_KIND_ADD: `a + b`; `a - b` is `a + b * -1`
 * @MLATTR_AFFINE_KIND_MUL: `a * b`
 * @MLATTR_AFFINE_KIND_MOD: `a mod b`
 * @MLATTR_AFFINE_KIND_FLOOR_DIV: `a floordiv b`
 * @MLATTR_AFFINE_KIND_CEIL_DIV: `a ceildiv b`
 *
 * What an affine expression is at its top.
 */
typedef enum
{
  MLATTR_AFFINE_KIND_DIMENSION,
  MLATTR_AFFINE_KIND_SYMBOL,
  MLATTR_AFFINE_KIND_CONSTANT,
  MLATTR_AFFINE_KIND_ADD,
  MLATTR_AFFINE_KIND_MUL,
  MLATTR_AFFINE_KIND_MOD,
  MLATTR_AFFINE_KIND_FLOOR_DIV,
  MLATTR_AFFINE_KIND_CEIL_DIV,
} MlattrAffineKind;

/**
 * MlattrAffineExpr:
 *
 * An expression over dimensions and symbols, such as `d0 * 4 + s0`.
 */
#define MLATTR_TYPE_AFFINE_EXPR (mlattr_affine_expr_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrAffineExpr,
                                mlattr_affine_expr,
                                MLATTR,
                                AFFINE_EXPR,
                                MlattrImmutable)

MLATTR_AVAILABLE_IN_ALL
MlattrAffineExpr *mlattr_affine_expr_new_dimension (guint position);
MLATTR_AVAILABLE_IN_ALL
MlattrAffineExpr *mlattr_affine_expr_new_symbol (guint position);
MLATTR_AVAILABLE_IN_ALL
MlattrAffineExpr *mlattr_affine_expr_new_constant (gint64 value, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrAffineExpr *mlattr_affine_expr_new_binary (MlattrAffineKind kind,
                                                 MlattrAffineExpr *left,
                                                 MlattrAffineExpr *right,
                                                 GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrAffineKind mlattr_affine_expr_get_kind (MlattrAffineExpr *self);
MLATTR_AVAILABLE_IN_ALL
gint64 mlattr_affine_expr_get_value (MlattrAffineExpr *self);
MLATTR_AVAILABLE_IN_ALL
MlattrAffineExpr *mlattr_affine_expr_get_left (MlattrAffineExpr *self);
MLATTR_AVAILABLE_IN_ALL
MlattrAffineExpr *mlattr_affine_expr_get_right (MlattrAffineExpr *self);

G_END_DECLS
