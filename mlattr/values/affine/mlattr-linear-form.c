/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/affine/mlattr-linear-form-private.h>

#include <mlattr/base/mlattr-checked-private.h>
#include <mlattr/values/affine/mlattr-affine-expr-private.h>

/* A form is constant + Σ coefficient × atom. An atom is an expression that cannot be taken apart: a
 * dimension, a symbol, a quotient, or an atom times something symbolic. */
typedef struct
{
  gint64 constant;
  GHashTable *terms; /* atom → its coefficient, which is never zero */
} Form;

static void
form_clear (Form *self)
{
  g_clear_pointer (&self->terms, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Form, form_clear)

#define FORM_INIT                                                                                  \
  {                                                                                                \
    0, g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, g_free)                   \
  }

static gboolean
accumulate (Form *self, MlattrAffineExpr *expression, gint64 factor, GError **error);

static gboolean
add_product (gint64 *total, gint64 a, gint64 b, GError **error)
{
  gint64 product;

  if (__builtin_mul_overflow (a, b, &product) || __builtin_add_overflow (*total, product, total)
      || *total == G_MININT64)
    return mlattr_fail (error, LIMIT, "a stride or the offset overflows 64 bits");
  return TRUE;
}

/* Adds a × b × @atom, or just a × b without an atom. */
static gboolean
add_term (Form *self, MlattrAffineExpr *atom, gint64 a, gint64 b, GError **error)
{
  if (atom == NULL)
    return add_product (&self->constant, a, b, error);

  gint64 *coefficient = g_hash_table_lookup (self->terms, atom);
  if (coefficient == NULL)
    g_hash_table_insert (self->terms, g_object_ref (atom), coefficient = g_new0 (gint64, 1));
  if (!add_product (coefficient, a, b, error))
    return FALSE;
  if (*coefficient == 0)
    g_hash_table_remove (self->terms, atom);
  return TRUE;
}

/* Adds @other × @factor / @divisor, each atom times @symbolic if that is given. The constant is
 * left to the caller. */
static gboolean
add_terms (Form *self,
           Form *other,
           gint64 factor,
           gint64 divisor,
           MlattrAffineExpr *symbolic,
           GError **error)
{
  GHashTableIter iter;
  gpointer atom, coefficient;

  g_hash_table_iter_init (&iter, other->terms);
  while (g_hash_table_iter_next (&iter, &atom, &coefficient))
    {
      g_autoptr (MlattrAffineExpr) term =
          symbolic != NULL
              ? mlattr_affine_expr_new_binary (MLATTR_AFFINE_KIND_MUL, atom, symbolic, error)
              : g_object_ref (atom);
      if (term == NULL || !add_term (self, term, *(gint64 *) coefficient / divisor, factor, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
add_scaled (Form *self, Form *other, gint64 factor, GError **error)
{
  return add_terms (self, other, factor, 1, NULL, error)
         && add_term (self, NULL, other->constant, factor, error);
}

static gboolean
is_constant (Form *self)
{
  return g_hash_table_size (self->terms) == 0;
}

static gboolean
is_indivisible (gpointer atom, gpointer coefficient, gpointer divisor)
{
  return *(gint64 *) coefficient % *(gint64 *) divisor != 0;
}

static gboolean
accumulate_product (Form *self,
                    MlattrAffineExpr *left,
                    MlattrAffineExpr *right,
                    gint64 factor,
                    GError **error)
{
  g_auto (Form) a = FORM_INIT, b = FORM_INIT;
  gint64 scale = 0;

  if (mlattr_affine_expr_count_dimensions (right) > 0)
    return accumulate_product (self, right, left, factor, error);
  if (!accumulate (&a, left, 1, error) || !accumulate (&b, right, 1, error))
    return FALSE;

  if (is_constant (&b))
    return add_product (&scale, b.constant, factor, error) && add_scaled (self, &a, scale, error);
  return add_terms (self, &a, factor, 1, right, error)
         && add_product (&scale, a.constant, factor, error) && add_scaled (self, &b, scale, error);
}

/* Adds the quotient of @dividend by a positive number, which @quotient spells. */
static gboolean
add_quotient (Form *self,
              MlattrAffineExpr *quotient,
              Form *dividend,
              gint64 divisor,
              gint64 factor,
              GError **error)
{
  if (g_hash_table_find (dividend->terms, is_indivisible, &divisor) != NULL)
    return add_term (self, quotient, 1, factor, error);

  gint64 remainder = dividend->constant % divisor;
  gint64 rounding = mlattr_affine_expr_get_kind (quotient) == MLATTR_AFFINE_KIND_CEIL_DIV
                        ? remainder > 0
                        : -(remainder < 0);
  return add_terms (self, dividend, factor, divisor, NULL, error)
         && add_term (self, NULL, dividend->constant / divisor + rounding, factor, error);
}

static gboolean
accumulate_division (Form *self, MlattrAffineExpr *expression, gint64 factor, GError **error)
{
  MlattrAffineExpr *left = mlattr_affine_expr_get_left (expression),
                   *right = mlattr_affine_expr_get_right (expression);
  g_auto (Form) dividend = FORM_INIT, divisor = FORM_INIT;
  gint64 scale = 0;

  if (!accumulate (&dividend, left, 1, error) || !accumulate (&divisor, right, 1, error))
    return FALSE;
  if (!is_constant (&divisor) || divisor.constant <= 0)
    return add_term (self, expression, 1, factor, error);
  if (mlattr_affine_expr_get_kind (expression) != MLATTR_AFFINE_KIND_MOD)
    return add_quotient (self, expression, &dividend, divisor.constant, factor, error);

  /* a mod b = a - b × (a floordiv b) */
  g_autoptr (MlattrAffineExpr) quotient =
      mlattr_affine_expr_new_binary (MLATTR_AFFINE_KIND_FLOOR_DIV, left, right, error);
  return quotient != NULL && add_scaled (self, &dividend, factor, error)
         && add_product (&scale, -divisor.constant, factor, error)
         && add_quotient (self, quotient, &dividend, divisor.constant, scale, error);
}

static gboolean
accumulate (Form *self, MlattrAffineExpr *expression, gint64 factor, GError **error)
{
  MlattrAffineExpr *left = mlattr_affine_expr_get_left (expression),
                   *right = mlattr_affine_expr_get_right (expression);

  switch (mlattr_affine_expr_get_kind (expression))
    {
    case MLATTR_AFFINE_KIND_CONSTANT:
      return add_term (self, NULL, mlattr_affine_expr_get_value (expression), factor, error);
    case MLATTR_AFFINE_KIND_DIMENSION:
    case MLATTR_AFFINE_KIND_SYMBOL:
      return add_term (self, expression, 1, factor, error);
    case MLATTR_AFFINE_KIND_ADD:
      return accumulate (self, left, factor, error) && accumulate (self, right, factor, error);
    case MLATTR_AFFINE_KIND_MUL:
      return accumulate_product (self, left, right, factor, error);
    case MLATTR_AFFINE_KIND_MOD:
    case MLATTR_AFFINE_KIND_FLOOR_DIV:
    case MLATTR_AFFINE_KIND_CEIL_DIV:
      return accumulate_division (self, expression, factor, error);
    }
  g_assert_not_reached ();
}

gboolean
mlattr_affine_expr_get_strides (MlattrAffineExpr *self,
                                gsize rank,
                                gint64 *strides,
                                gint64 *offset,
                                GError **error)
{
  g_auto (Form) form = FORM_INIT;
  GHashTableIter iter;
  gpointer atom, coefficient;

  memset (strides, 0, rank * sizeof *strides);
  if (!accumulate (&form, self, 1, error)
      || !mlattr_extent_from_file (form.constant, offset, error))
    return FALSE;

  g_hash_table_iter_init (&iter, form.terms);
  while (g_hash_table_iter_next (&iter, &atom, &coefficient))
    {
      MlattrAffineExpr *base = atom;
      gint64 value = MLATTR_DYNAMIC;

      while (mlattr_affine_expr_get_kind (base) == MLATTR_AFFINE_KIND_MUL)
        base = mlattr_affine_expr_get_left (base);

      if (mlattr_affine_expr_get_kind (base) == MLATTR_AFFINE_KIND_SYMBOL)
        *offset = MLATTR_DYNAMIC;
      else if (mlattr_affine_expr_get_kind (base) != MLATTR_AFFINE_KIND_DIMENSION)
        return mlattr_refuse (self, "is not a sum of dimensions times strides", error);
      else
        {
          gint64 *stride = &strides[mlattr_affine_expr_get_value (base)];
          if ((base == atom && !mlattr_extent_from_file (*(gint64 *) coefficient, &value, error))
              || !mlattr_extent_add (*stride, value, stride, error))
            return FALSE;
        }
    }
  return TRUE;
}
