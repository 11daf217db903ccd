/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/attributes/mlattr-layout-attrs.h>

#include <mlattr/values/affine/mlattr-affine-expr-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-layout-attrs
 * @title: Strided layouts, affine maps and integer sets
 * @short_description: Attributes about indices
 *
 * Strided layouts and affine maps say where the elements of a memref lie. An integer set is a list
 * of affine conditions.
 */

/* These are the numbers of a map or set. In a set, a flag for each constraint follows. */
enum
{
  N_DIMENSIONS,
  N_SYMBOLS,
  EQUALITIES
};

/* The numbers are the offset, then the strides. */
MLATTR_DEFINE_IMMUTABLE (MlattrStridedLayoutAttr,
                         mlattr_strided_layout_attr,
                         MLATTR_TYPE_ATTRIBUTE,
                         STRIDED_LAYOUT_ATTR,
                         mlattr_strided_layout_attr_new (0, NULL, 0, NULL))

MLATTR_DEFINE_IMMUTABLE (MlattrAffineMapAttr,
                         mlattr_affine_map_attr,
                         MLATTR_TYPE_ATTRIBUTE,
                         AFFINE_MAP_ATTR,
                         mlattr_affine_map_attr_new (0, 0, NULL, 0, NULL))

MLATTR_DEFINE_IMMUTABLE (MlattrIntegerSetAttr,
                         mlattr_integer_set_attr,
                         MLATTR_TYPE_ATTRIBUTE,
                         INTEGER_SET_ATTR,
                         mlattr_integer_set_attr_new (0, 0, NULL, 0, NULL, 0, NULL))

/**
 * mlattr_strided_layout_attr_new:
 * @offset: the position of the first element
 * @strides: (array length=rank) (nullable): the step for each dimension
 * @rank: the length of @strides
 * @error: return location for a #GError
 *
 * Creates a layout, such as `strided<[10, 1], offset: 11>`. Both count elements, and may be zero,
 * negative or %MLATTR_DYNAMIC.
 *
 * Returns: (transfer full): the attribute, or %NULL if a number is the lowest 64-bit one
 */
MlattrStridedLayoutAttr *
mlattr_strided_layout_attr_new (gint64 offset, const gint64 *strides, gsize rank, GError **error)
{
  gint64 numbers[1 + MLATTR_MAX_RANK];

  if (!mlattr_check_rank (rank, error))
    return NULL;

  for (gsize i = 0; i <= rank; i++)
    {
      numbers[i] = i == 0 ? offset : strides[i - 1];
      if (numbers[i] == G_MININT64)
        return mlattr_fail_null (
            error, LIMIT, "%" G_GINT64_FORMAT " cannot be a stride or an offset", numbers[i]);
    }

  MlattrFields fields = { .numbers = numbers, .n_numbers = 1 + rank };
  return mlattr_immutable_new_cached (MLATTR_TYPE_STRIDED_LAYOUT_ATTR, &fields, error);
}

/**
 * mlattr_strided_layout_attr_get_offset:
 * @self: a #MlattrStridedLayoutAttr
 *
 * Gets the position of the first element.
 *
 * Returns: the offset, in elements, or %MLATTR_DYNAMIC
 */
gint64
mlattr_strided_layout_attr_get_offset (MlattrStridedLayoutAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_STRIDED_LAYOUT_ATTR (self), 0);

  return mlattr_number (self, 0);
}

/**
 * mlattr_strided_layout_attr_get_strides:
 * @self: a #MlattrStridedLayoutAttr
 * @rank: (out): the length of the result
 *
 * Gets the step for each dimension, in elements, or %MLATTR_DYNAMIC.
 *
 * Returns: (array length=rank) (transfer none): the strides
 */
const gint64 *
mlattr_strided_layout_attr_get_strides (MlattrStridedLayoutAttr *self, gsize *rank)
{
  g_return_val_if_fail (MLATTR_IS_STRIDED_LAYOUT_ATTR (self), NULL);

  *rank = mlattr_fields (self)->n_numbers - 1;
  return mlattr_fields (self)->numbers + 1;
}

static gboolean
check_expressions (guint n_dimensions,
                   guint n_symbols,
                   MlattrAffineExpr **expressions,
                   gsize n_expressions,
                   GError **error)
{
  if (MAX (n_dimensions, n_symbols) > MLATTR_MAX_AFFINE_INPUTS)
    return mlattr_fail (error, LIMIT, "%u affine dimensions or symbols pass the limit of %d",
                        MAX (n_dimensions, n_symbols), MLATTR_MAX_AFFINE_INPUTS);
  if (!mlattr_check_instances (expressions, n_expressions, MLATTR_TYPE_AFFINE_EXPR, error))
    return FALSE;

  for (gsize i = 0; i < n_expressions; i++)
    {
      if (mlattr_affine_expr_count_dimensions (expressions[i]) > n_dimensions
          || mlattr_affine_expr_count_symbols (expressions[i]) > n_symbols)
        return mlattr_refuse (expressions[i], "uses a dimension or a symbol that is not declared",
                              error);
      if (mlattr_affine_expr_divides_by_dimension (expressions[i]))
        return mlattr_refuse (expressions[i], "is not affine: a divisor uses dimensions", error);
    }
  return TRUE;
}

/**
 * mlattr_affine_map_attr_new:
 * @n_dimensions: how many dimensions it takes
 * @n_symbols: how many symbols it takes
 * @results: (array length=n_results) (nullable): the expressions
 * @n_results: the length of @results
 * @error: return location for a #GError
 *
 * Creates a map, such as `affine_map<(d0, d1)[s0] -> (d0 * s0 + d1)>`.
 *
 * Returns: (transfer full): the attribute, or %NULL if a result uses more dimensions or symbols
 */
MlattrAffineMapAttr *
mlattr_affine_map_attr_new (guint n_dimensions,
                            guint n_symbols,
                            MlattrAffineExpr **results,
                            gsize n_results,
                            GError **error)
{
  if (!check_expressions (n_dimensions, n_symbols, results, n_results, error))
    return NULL;

  MlattrFields fields = { .parts = (gpointer *) results,
                          .n_parts = n_results,
                          MLATTR_NUMBERS (n_dimensions, n_symbols) };
  return mlattr_immutable_new (MLATTR_TYPE_AFFINE_MAP_ATTR, &fields, error);
}

/**
 * mlattr_affine_map_attr_new_identity:
 * @n_dimensions: how many dimensions it takes
 * @error: return location for a #GError
 *
 * Creates a map that returns its dimensions, such as `affine_map<(d0, d1) -> (d0, d1)>`.
 *
 * Returns: (transfer full): the attribute, or %NULL past %MLATTR_MAX_AFFINE_INPUTS
 */
MlattrAffineMapAttr *
mlattr_affine_map_attr_new_identity (guint n_dimensions, GError **error)
{
  g_autoptr (GPtrArray) results = g_ptr_array_new_with_free_func (g_object_unref);

  if (!check_expressions (n_dimensions, 0, NULL, 0, error))
    return NULL;

  for (guint i = 0; i < n_dimensions; i++)
    g_ptr_array_add (results, mlattr_affine_expr_new_dimension (i));
  return mlattr_affine_map_attr_new (n_dimensions, 0, (MlattrAffineExpr **) results->pdata,
                                     results->len, error);
}

/**
 * mlattr_affine_map_attr_get_n_dimensions:
 * @self: a #MlattrAffineMapAttr
 *
 * Counts the dimensions that the map takes.
 *
 * Returns: the count
 */
guint
mlattr_affine_map_attr_get_n_dimensions (MlattrAffineMapAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_MAP_ATTR (self), 0);

  return mlattr_number (self, N_DIMENSIONS);
}

/**
 * mlattr_affine_map_attr_get_n_symbols:
 * @self: a #MlattrAffineMapAttr
 *
 * Counts the symbols that the map takes.
 *
 * Returns: the count
 */
guint
mlattr_affine_map_attr_get_n_symbols (MlattrAffineMapAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_MAP_ATTR (self), 0);

  return mlattr_number (self, N_SYMBOLS);
}

/**
 * mlattr_affine_map_attr_get_results:
 * @self: a #MlattrAffineMapAttr
 * @n_results: (out): the length of the result
 *
 * Gets the results.
 *
 * Returns: (array length=n_results) (transfer none): the expressions
 */
MlattrAffineExpr **
mlattr_affine_map_attr_get_results (MlattrAffineMapAttr *self, gsize *n_results)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_MAP_ATTR (self), NULL);

  *n_results = mlattr_fields (self)->n_parts;
  return (MlattrAffineExpr **) mlattr_fields (self)->parts;
}

/**
 * mlattr_affine_map_attr_is_identity:
 * @self: a #MlattrAffineMapAttr
 *
 * Tells whether the results are just the dimensions, in order.
 *
 * Returns: whether they are
 */
gboolean
mlattr_affine_map_attr_is_identity (MlattrAffineMapAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_MAP_ATTR (self), FALSE);

  gsize n_results;
  MlattrAffineExpr **results = mlattr_affine_map_attr_get_results (self, &n_results);

  for (gsize i = 0; i < n_results; i++)
    if (mlattr_affine_expr_get_kind (results[i]) != MLATTR_AFFINE_KIND_DIMENSION
        || mlattr_affine_expr_get_value (results[i]) != (gint64) i)
      return FALSE;
  return n_results == mlattr_affine_map_attr_get_n_dimensions (self);
}

/**
 * mlattr_integer_set_attr_new:
 * @n_dimensions: how many dimensions it takes
 * @n_symbols: how many symbols it takes
 * @constraints: (array length=n_constraints) (nullable): the expressions to compare with zero
 * @n_constraints: the length of @constraints
 * @equalities: (array length=n_equalities) (nullable): for each constraint, %TRUE for `== 0` and
 *   %FALSE for `>= 0`
 * @n_equalities: the length of @equalities
 * @error: return location for a #GError
 *
 * Creates a set, such as `affine_set<(d0) : (d0 - 1 >= 0)>`. As in MLIR, a set without constraints
 * gets `0 == 0`.
 *
 * Returns: (transfer full): the attribute, or %NULL if the lengths differ or a constraint uses more
 *   dimensions or symbols
 */
MlattrIntegerSetAttr *
mlattr_integer_set_attr_new (guint n_dimensions,
                             guint n_symbols,
                             MlattrAffineExpr **constraints,
                             gsize n_constraints,
                             const gboolean *equalities,
                             gsize n_equalities,
                             GError **error)
{
  if (n_constraints != n_equalities)
    return mlattr_fail_null (error, INVALID, "got %zu flags for %zu constraints", n_equalities,
                             n_constraints);
  if (!check_expressions (n_dimensions, n_symbols, constraints, n_constraints, error))
    return NULL;

  if (n_constraints == 0)
    {
      g_autoptr (MlattrAffineExpr) zero = mlattr_affine_expr_new_constant (0, NULL);
      return mlattr_integer_set_attr_new (n_dimensions, n_symbols, &zero, 1, &(gboolean){ TRUE }, 1,
                                          error);
    }

  g_autofree gint64 *numbers = g_new (gint64, EQUALITIES + n_constraints);
  numbers[N_DIMENSIONS] = n_dimensions;
  numbers[N_SYMBOLS] = n_symbols;
  for (gsize i = 0; i < n_constraints; i++)
    numbers[EQUALITIES + i] = equalities[i] != FALSE;

  MlattrFields fields = { (gpointer *) constraints, n_constraints, numbers,
                          EQUALITIES + n_constraints };
  return mlattr_immutable_new (MLATTR_TYPE_INTEGER_SET_ATTR, &fields, error);
}

/**
 * mlattr_integer_set_attr_get_n_dimensions:
 * @self: a #MlattrIntegerSetAttr
 *
 * Counts the dimensions that the set takes.
 *
 * Returns: the count
 */
guint
mlattr_integer_set_attr_get_n_dimensions (MlattrIntegerSetAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_INTEGER_SET_ATTR (self), 0);

  return mlattr_number (self, N_DIMENSIONS);
}

/**
 * mlattr_integer_set_attr_get_n_symbols:
 * @self: a #MlattrIntegerSetAttr
 *
 * Counts the symbols that the set takes.
 *
 * Returns: the count
 */
guint
mlattr_integer_set_attr_get_n_symbols (MlattrIntegerSetAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_INTEGER_SET_ATTR (self), 0);

  return mlattr_number (self, N_SYMBOLS);
}

/**
 * mlattr_integer_set_attr_get_constraints:
 * @self: a #MlattrIntegerSetAttr
 * @n_constraints: (out): the length of the result
 *
 * Gets the expressions that are compared with zero.
 *
 * Returns: (array length=n_constraints) (transfer none): the expressions
 */
MlattrAffineExpr **
mlattr_integer_set_attr_get_constraints (MlattrIntegerSetAttr *self, gsize *n_constraints)
{
  g_return_val_if_fail (MLATTR_IS_INTEGER_SET_ATTR (self), NULL);

  *n_constraints = mlattr_fields (self)->n_parts;
  return (MlattrAffineExpr **) mlattr_fields (self)->parts;
}

/**
 * mlattr_integer_set_attr_is_equality:
 * @self: a #MlattrIntegerSetAttr
 * @index: the position of a constraint
 *
 * Tells `== 0` from `>= 0`.
 *
 * Returns: whether there is such a constraint and it is an equality
 */
gboolean
mlattr_integer_set_attr_is_equality (MlattrIntegerSetAttr *self, guint64 index)
{
  g_return_val_if_fail (MLATTR_IS_INTEGER_SET_ATTR (self), FALSE);

  return index < mlattr_fields (self)->n_parts && mlattr_number (self, EQUALITIES + index);
}
