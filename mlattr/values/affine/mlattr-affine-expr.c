/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/affine/mlattr-affine-expr.h>

#include <mlattr/values/affine/mlattr-affine-expr-private.h>

/**
 * SECTION:mlattr-affine-expr
 * @title: MlattrAffineExpr
 * @short_description: Index arithmetic in affine maps and integer sets
 *
 * An expression is a tree over dimensions, symbols and constants. Constant factors are multiplied
 * out and sums lean left; otherwise it keeps the form in which it was built. Equivalent layouts
 * give the same strides all the same.
 */

enum
{
  KIND,
  VALUE,
  N_DIMENSIONS,
  N_SYMBOLS,
  DIVIDES_BY_DIMENSION
};

MLATTR_DEFINE_IMMUTABLE (MlattrAffineExpr,
                         mlattr_affine_expr,
                         MLATTR_TYPE_IMMUTABLE,
                         AFFINE_EXPR,
                         mlattr_affine_expr_new_constant (0, NULL))

static MlattrAffineExpr *
leaf_new (MlattrAffineKind kind, gint64 value, gint64 n_dimensions, gint64 n_symbols)
{
  MlattrFields fields = { MLATTR_PARTS (NULL, NULL),
                          MLATTR_NUMBERS (kind, value, n_dimensions, n_symbols, FALSE) };

  return mlattr_immutable_new (MLATTR_TYPE_AFFINE_EXPR, &fields, NULL);
}

guint64
mlattr_affine_expr_count_dimensions (MlattrAffineExpr *self)
{
  return mlattr_number (self, N_DIMENSIONS);
}

guint64
mlattr_affine_expr_count_symbols (MlattrAffineExpr *self)
{
  return mlattr_number (self, N_SYMBOLS);
}

gboolean
mlattr_affine_expr_divides_by_dimension (MlattrAffineExpr *self)
{
  return mlattr_number (self, DIVIDES_BY_DIMENSION);
}

/**
 * mlattr_affine_expr_new_dimension:
 * @position: its number
 *
 * Creates a dimension, such as `d0`.
 *
 * Returns: (transfer full): the expression
 */
MlattrAffineExpr *
mlattr_affine_expr_new_dimension (guint position)
{
  return leaf_new (MLATTR_AFFINE_KIND_DIMENSION, position, (gint64) position + 1, 0);
}

/**
 * mlattr_affine_expr_new_symbol:
 * @position: its number
 *
 * Creates a symbol, such as `s0`.
 *
 * Returns: (transfer full): the expression
 */
MlattrAffineExpr *
mlattr_affine_expr_new_symbol (guint position)
{
  return leaf_new (MLATTR_AFFINE_KIND_SYMBOL, position, 0, (gint64) position + 1);
}

/**
 * mlattr_affine_expr_new_constant:
 * @value: any number but the lowest 64-bit one, which MLIR cannot parse
 * @error: return location for a #GError
 *
 * Creates a constant.
 *
 * Returns: (transfer full): the expression, or %NULL for that number
 */
MlattrAffineExpr *
mlattr_affine_expr_new_constant (gint64 value, GError **error)
{
  if (value == G_MININT64)
    return mlattr_fail_null (error, LIMIT,
                             "%" G_GINT64_FORMAT " is too large for an affine constant", value);

  return leaf_new (MLATTR_AFFINE_KIND_CONSTANT, value, 0, 0);
}

static gboolean
is_constant (MlattrAffineExpr *self)
{
  return mlattr_number (self, KIND) == MLATTR_AFFINE_KIND_CONSTANT;
}

static gboolean
is_scaled (MlattrAffineExpr *self)
{
  return mlattr_number (self, KIND) == MLATTR_AFFINE_KIND_MUL
         && is_constant (mlattr_part (self, 1));
}

/* Text cannot tell `a + b * 3 * -1` from `a + b * -3`, so constant factors are multiplied out. */
static MlattrAffineExpr *
rescale (MlattrAffineExpr *scaled, MlattrAffineExpr *factor, GError **error)
{
  MlattrAffineExpr *old_factor = is_constant (scaled) ? scaled : mlattr_part (scaled, 1);
  gint64 product;

  if (__builtin_mul_overflow (mlattr_number (old_factor, VALUE), mlattr_number (factor, VALUE),
                              &product))
    return mlattr_fail_null (error, LIMIT, "a product of affine constants overflows 64 bits");

  g_autoptr (MlattrAffineExpr) constant = mlattr_affine_expr_new_constant (product, error);
  if (constant == NULL || is_constant (scaled))
    return g_steal_pointer (&constant);
  return mlattr_affine_expr_new_binary (MLATTR_AFFINE_KIND_MUL, mlattr_part (scaled, 0), constant,
                                        error);
}

/* Text cannot tell `a + (b + c)` from `a + b + c`, so sums lean left. */
static MlattrAffineExpr *
add_sum (MlattrAffineExpr *left, MlattrAffineExpr *sum, GError **error)
{
  g_autoptr (MlattrAffineExpr) head =
      mlattr_affine_expr_new_binary (MLATTR_AFFINE_KIND_ADD, left, mlattr_part (sum, 0), error);

  return head != NULL ? mlattr_affine_expr_new_binary (MLATTR_AFFINE_KIND_ADD, head,
                                                       mlattr_part (sum, 1), error)
                      : NULL;
}

/**
 * mlattr_affine_expr_new_binary:
 * @kind: one of the five operators
 * @left: the left operand
 * @right: the right operand
 * @error: return location for a #GError
 *
 * Joins two expressions as they are; mlattr_affine_expr_combine() also simplifies. One side of a
 * product must be free of dimensions. So must a divisor, if the expression is to go into a map or
 * set.
 *
 * Returns: (transfer full): the expression, or %NULL if both sides of a product use dimensions
 */
MlattrAffineExpr *
mlattr_affine_expr_new_binary (MlattrAffineKind kind,
                               MlattrAffineExpr *left,
                               MlattrAffineExpr *right,
                               GError **error)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_EXPR (left), NULL);
  g_return_val_if_fail (MLATTR_IS_AFFINE_EXPR (right), NULL);

  if (kind < MLATTR_AFFINE_KIND_ADD || kind > MLATTR_AFFINE_KIND_CEIL_DIV)
    return mlattr_fail_null (error, INVALID, "%u is not an affine operator", kind);
  if (kind == MLATTR_AFFINE_KIND_MUL && mlattr_number (left, N_DIMENSIONS) > 0
      && mlattr_number (right, N_DIMENSIONS) > 0)
    return mlattr_fail_null (error, INVALID, "not affine: both sides of a product use dimensions");

  if (kind == MLATTR_AFFINE_KIND_MUL && is_constant (right) && mlattr_number (right, VALUE) == 1)
    return g_object_ref (left);
  if (kind == MLATTR_AFFINE_KIND_MUL && is_constant (right)
      && (is_constant (left) || is_scaled (left)))
    return rescale (left, right, error);
  if (kind == MLATTR_AFFINE_KIND_MUL && is_constant (left))
    return mlattr_affine_expr_new_binary (kind, right, left, error);
  if (kind == MLATTR_AFFINE_KIND_ADD && mlattr_number (right, KIND) == MLATTR_AFFINE_KIND_ADD)
    return add_sum (left, right, error);

  gint64 n_dimensions =
      MAX (mlattr_number (left, N_DIMENSIONS), mlattr_number (right, N_DIMENSIONS));
  gint64 n_symbols = MAX (mlattr_number (left, N_SYMBOLS), mlattr_number (right, N_SYMBOLS));
  gboolean divides_by_dimension =
      mlattr_affine_expr_divides_by_dimension (left)
      || mlattr_affine_expr_divides_by_dimension (right)
      || (kind > MLATTR_AFFINE_KIND_MUL && mlattr_number (right, N_DIMENSIONS) > 0);
  MlattrFields fields = { MLATTR_PARTS (left, right),
                          MLATTR_NUMBERS (kind, 0, n_dimensions, n_symbols, divides_by_dimension) };
  return mlattr_immutable_new (MLATTR_TYPE_AFFINE_EXPR, &fields, error);
}

/**
 * mlattr_affine_expr_get_kind:
 * @self: a #MlattrAffineExpr
 *
 * Tells what the expression is at its top.
 *
 * Returns: the kind
 */
MlattrAffineKind
mlattr_affine_expr_get_kind (MlattrAffineExpr *self)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_EXPR (self), 0);

  return mlattr_number (self, KIND);
}

/**
 * mlattr_affine_expr_get_value:
 * @self: a #MlattrAffineExpr
 *
 * Gets the value of a constant, or the position of a dimension or symbol.
 *
 * Returns: the number, or 0 for an operator
 */
gint64
mlattr_affine_expr_get_value (MlattrAffineExpr *self)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_EXPR (self), 0);

  return mlattr_number (self, VALUE);
}

/**
 * mlattr_affine_expr_get_left:
 * @self: a #MlattrAffineExpr
 *
 * Gets the left operand.
 *
 * Returns: (transfer none) (nullable): the operand, if this is an operator
 */
MlattrAffineExpr *
mlattr_affine_expr_get_left (MlattrAffineExpr *self)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_EXPR (self), NULL);

  return mlattr_part (self, 0);
}

/**
 * mlattr_affine_expr_get_right:
 * @self: a #MlattrAffineExpr
 *
 * Gets the right operand.
 *
 * Returns: (transfer none) (nullable): the operand, if this is an operator
 */
MlattrAffineExpr *
mlattr_affine_expr_get_right (MlattrAffineExpr *self)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_EXPR (self), NULL);

  return mlattr_part (self, 1);
}
