/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* This file makes the local simplifications of MLIR's operators, unless one would overflow. */

#include <mlattr/values/affine/mlattr-affine-algebra.h>

#include <mlattr/values/affine/mlattr-affine-expr-private.h>

#define ADD MLATTR_AFFINE_KIND_ADD
#define MUL MLATTR_AFFINE_KIND_MUL
#define MOD MLATTR_AFFINE_KIND_MOD
#define FLOOR_DIV MLATTR_AFFINE_KIND_FLOOR_DIV
#define CEIL_DIV MLATTR_AFFINE_KIND_CEIL_DIV

/* A folder owns the expressions that are made while folding. After a failure, any of them may be a
 * placeholder. */
typedef struct
{
  GPtrArray *made;
  GError *error;
} Folder;

typedef MlattrAffineExpr Expr;

static Expr *fold (Folder *self, MlattrAffineKind kind, Expr *left, Expr *right);

static Expr *
keep (Folder *self, Expr *expression)
{
  if (expression == NULL)
    expression = mlattr_affine_expr_new_constant (0, NULL);
  g_ptr_array_add (self->made, expression);
  return expression;
}

static gboolean
fits (__int128 value)
{
  return value > G_MININT64 && value <= G_MAXINT64;
}

/* Makes a constant. @value must pass fits(). */
static Expr *
constant (Folder *self, gint64 value)
{
  return keep (self, mlattr_affine_expr_new_constant (value, NULL));
}

static gboolean
is_kind (Expr *expression, MlattrAffineKind kind)
{
  return mlattr_affine_expr_get_kind (expression) == kind;
}

static gboolean
is_constant (Expr *expression)
{
  return is_kind (expression, MLATTR_AFFINE_KIND_CONSTANT);
}

static gboolean
has_dimensions (Expr *expression)
{
  return mlattr_affine_expr_count_dimensions (expression) > 0;
}

static __int128
value_of (Expr *expression)
{
  return mlattr_affine_expr_get_value (expression);
}

static Expr *
left_of (Expr *expression)
{
  return mlattr_affine_expr_get_left (expression);
}

static Expr *
right_of (Expr *expression)
{
  return mlattr_affine_expr_get_right (expression);
}

/* Tells whether @expression is the operator @kind with a constant on its right. */
static gboolean
ends_in_constant (Expr *expression, MlattrAffineKind kind)
{
  return is_kind (expression, kind) && is_constant (right_of (expression));
}

static gint64
greatest_common_divisor (gint64 a, gint64 b)
{
  return b == 0 ? a : greatest_common_divisor (b, a % b);
}

/* Gives the largest number that divides the value whatever the inputs are, as far as its form
 * shows. */
static gint64
find_known_divisor (Expr *expression)
{
  Expr *left = left_of (expression), *right = right_of (expression);

  if (left == NULL)
    return is_constant (expression) ? ABS (value_of (expression)) : 1;

  gint64 a = find_known_divisor (left), b = find_known_divisor (right);

  if (is_kind (expression, MUL))
    return fits ((__int128) a * b) ? a * b : a;
  if (is_kind (expression, ADD) || is_kind (expression, MOD))
    return greatest_common_divisor (a, b);
  return is_constant (right) && b != 0 && a % b == 0 ? a / b : 1;
}

static gboolean
is_multiple (Expr *expression, Expr *divisor)
{
  return find_known_divisor (expression) % value_of (divisor) == 0;
}

/* Dimensions come before symbols, each in order, and constants last. */
static gboolean
is_out_of_order (Expr *left, Expr *right)
{
  if (is_constant (left) || is_constant (right))
    return !is_constant (right);
  if (has_dimensions (left) != has_dimensions (right))
    return has_dimensions (right);
  return left_of (left) == NULL && left_of (right) == NULL && value_of (left) > value_of (right);
}

/* The rules below give NULL where none applies. */

/* Folds `a * 2 + a * 3` into `a * 5`. */
static Expr *
fold_like_terms (Folder *self, Expr *left, Expr *right)
{
  Expr *terms[] = { left, right };
  __int128 factor = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (terms); i++)
    if (ends_in_constant (terms[i], MUL))
      {
        factor += value_of (right_of (terms[i]));
        terms[i] = left_of (terms[i]);
      }
    else
      factor++;

  if (!mlattr_equal (terms[0], terms[1]) || !fits (factor))
    return NULL;
  return fold (self, MUL, terms[0], constant (self, factor));
}

static gboolean
is_quotient (Expr *expression, Expr *dividend, Expr *divisor)
{
  return is_kind (expression, FLOOR_DIV) && mlattr_equal (left_of (expression), dividend)
         && mlattr_equal (right_of (expression), divisor);
}

/* Folds `a - (a floordiv b) * b` into `a mod b`. */
static Expr *
fold_into_remainder (Folder *self, Expr *left, Expr *right)
{
  if (!ends_in_constant (right, MUL))
    return NULL;

  Expr *term = left_of (right), *divisor = constant (self, -value_of (right_of (right)));

  if (value_of (divisor) == 1 && is_kind (term, MUL))
    {
      divisor = right_of (term);
      term = left_of (term);
    }
  if (!is_quotient (term, left, divisor) || (is_constant (divisor) && value_of (divisor) < 1))
    return NULL;
  return fold (self, MOD, left, divisor);
}

/* Keeps the constant of a sum or a product at its end, so that later ones can join it. */
static Expr *
fold_chain (Folder *self, MlattrAffineKind kind, Expr *left, Expr *right)
{
  if (!ends_in_constant (left, kind))
    return NULL;
  if (!is_constant (right))
    return fold (self, kind, fold (self, kind, left_of (left), right), right_of (left));

  Expr *joined = fold (self, kind, right_of (left), right);
  return is_constant (joined) ? fold (self, kind, left_of (left), joined) : NULL;
}

static Expr *
fold_sum (Folder *self, Expr *left, Expr *right)
{
  if (is_constant (left))
    {
      __int128 sum = value_of (left) + value_of (right);
      return fits (sum) ? constant (self, sum) : NULL;
    }
  if (is_constant (right) && value_of (right) == 0)
    return left;

  Expr *folded = fold_like_terms (self, left, right);
  if (folded == NULL)
    folded = fold_chain (self, ADD, left, right);
  if (folded == NULL)
    folded = fold_into_remainder (self, left, right);
  return folded;
}

static Expr *
fold_product (Folder *self, Expr *left, Expr *right)
{
  if (is_constant (right) && value_of (right) == 0)
    return right;
  if (is_constant (right) || has_dimensions (right))
    return NULL; /* mlattr_affine_expr_new_binary() multiplies out, or refuses */
  return fold_chain (self, MUL, left, right);
}

static gint64
divide (MlattrAffineKind kind, gint64 dividend, gint64 divisor)
{
  gint64 quotient = dividend / divisor;
  gboolean is_negative = (dividend < 0) != (divisor < 0);

  if (dividend % divisor == 0)
    return quotient;
  return kind == FLOOR_DIV ? quotient - is_negative : quotient + !is_negative;
}

static Expr *
fold_quotient (Folder *self, MlattrAffineKind kind, Expr *left, Expr *right)
{
  if (!is_constant (right) || value_of (right) == 0)
    return NULL;
  if (is_constant (left))
    return constant (self, divide (kind, value_of (left), value_of (right)));
  if (value_of (right) == 1)
    return left;

  if (ends_in_constant (left, MUL) && is_multiple (right_of (left), right))
    return fold (self, MUL, left_of (left), fold (self, kind, right_of (left), right));
  if (kind == FLOOR_DIV && is_kind (left, ADD)
      && (is_multiple (left_of (left), right) || is_multiple (right_of (left), right)))
    return fold (self, ADD, fold (self, kind, left_of (left), right),
                 fold (self, kind, right_of (left), right));
  return NULL;
}

static Expr *
fold_remainder (Folder *self, Expr *left, Expr *right)
{
  if (!is_constant (right) || value_of (right) < 1)
    return NULL;
  if (is_constant (left))
    return constant (self,
                     (value_of (left) % value_of (right) + value_of (right)) % value_of (right));
  if (is_multiple (left, right))
    return constant (self, 0);

  if (is_kind (left, ADD) && is_multiple (left_of (left), right))
    return fold (self, MOD, right_of (left), right);
  if (is_kind (left, ADD) && is_multiple (right_of (left), right))
    return fold (self, MOD, left_of (left), right);
  if (ends_in_constant (left, MOD) && value_of (right_of (left)) >= 1
      && is_multiple (right_of (left), right))
    return fold (self, MOD, left_of (left), right);
  return NULL;
}

static Expr *
fold (Folder *self, MlattrAffineKind kind, Expr *left, Expr *right)
{
  Expr *folded = NULL;

  if (self->error != NULL)
    return left;
  if ((kind == ADD || kind == MUL) && is_out_of_order (left, right))
    return fold (self, kind, right, left);

  if (kind == ADD)
    folded = fold_sum (self, left, right);
  else if (kind == MUL)
    folded = fold_product (self, left, right);
  else if (kind == MOD)
    folded = fold_remainder (self, left, right);
  else if (kind == FLOOR_DIV || kind == CEIL_DIV)
    folded = fold_quotient (self, kind, left, right);

  if (self->error != NULL)
    return left;
  if (folded != NULL)
    return folded;
  return keep (self, mlattr_affine_expr_new_binary (kind, left, right, &self->error));
}

/**
 * mlattr_affine_expr_combine:
 * @self: the left operand
 * @kind: one of the five operators
 * @other: the right operand
 * @error: return location for a #GError
 *
 * Like mlattr_affine_expr_new_binary(), but simplifies as MLIR's operators do: `2 + d0 + 3` becomes
 * `d0 + 5`, and `(d0 * 8) floordiv 4` becomes `d0 * 2`.
 *
 * Returns: (transfer full): the expression, or %NULL if both sides of a product use dimensions
 *
 * Since: 0.2
 */
MlattrAffineExpr *
mlattr_affine_expr_combine (MlattrAffineExpr *self,
                            MlattrAffineKind kind,
                            MlattrAffineExpr *other,
                            GError **error)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_EXPR (self), NULL);
  g_return_val_if_fail (MLATTR_IS_AFFINE_EXPR (other), NULL);

  g_autoptr (GPtrArray) made = g_ptr_array_new_with_free_func (g_object_unref);
  Folder folder = { .made = made };
  Expr *result = fold (&folder, kind, self, other);

  return mlattr_pass_error (folder.error, error) ? g_object_ref (result) : NULL;
}
