/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/affine/mlattr-affine-algebra.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/values/affine/mlattr-affine-expr-private.h>

/**
 * SECTION:mlattr-affine-algebra
 * @title: Affine algebra
 * @short_description: Expressions, maps and sets made from others
 *
 * Whatever changes in an expression is put together again with mlattr_affine_expr_combine().
 *
 * |[<!-- language="C" -->
 * g_autoptr (MlattrAffineExpr) offset = mlattr_affine_expr_parse ("d0 * 4 + d1", NULL);
 * g_autoptr (MlattrAttribute) row = mlattr_attribute_parse ("affine_map<(i) -> (2, i)>", NULL);
 * g_autoptr (MlattrAffineExpr) in_row =
 *     mlattr_affine_expr_compose (offset, MLATTR_AFFINE_MAP_ATTR (row), error);
 * if (in_row == NULL)
 *   return FALSE;
 *
 * g_autofree char *text = mlattr_affine_expr_to_string (in_row);
 * g_print ("%s\n", text); // prints d0 + 8
 * ]|
 */

/* Gives what to put in the place of a part, or NULL to look inside it. */
typedef MlattrAffineExpr *(*Rule) (MlattrAffineExpr *part, gconstpointer data);

static MlattrAffineExpr *
rewrite (MlattrAffineExpr *self, Rule rule, gconstpointer data, GError **error)
{
  MlattrAffineExpr *replacement = rule (self, data);
  MlattrAffineExpr *old_left = mlattr_affine_expr_get_left (self);
  MlattrAffineExpr *old_right = mlattr_affine_expr_get_right (self);

  if (replacement != NULL)
    return replacement;
  if (old_left == NULL)
    return g_object_ref (self);

  g_autoptr (MlattrAffineExpr) left = rewrite (old_left, rule, data, error);
  if (left == NULL)
    return NULL;

  g_autoptr (MlattrAffineExpr) right = rewrite (old_right, rule, data, error);
  if (right == NULL)
    return NULL;

  if (mlattr_equal (left, old_left) && mlattr_equal (right, old_right))
    return g_object_ref (self);
  return mlattr_affine_expr_combine (left, mlattr_affine_expr_get_kind (self), right, error);
}

static GPtrArray *
new_list (void)
{
  return g_ptr_array_new_with_free_func (g_object_unref);
}

/* Rewrites the expressions of a map or a set. */
static GPtrArray *
rewrite_all (gpointer map_or_set, Rule rule, gconstpointer data, GError **error)
{
  g_autoptr (GPtrArray) results = new_list ();

  for (gsize i = 0; i < mlattr_fields (map_or_set)->n_parts; i++)
    {
      MlattrAffineExpr *result = rewrite (mlattr_part (map_or_set, i), rule, data, error);
      if (result == NULL)
        return NULL;
      g_ptr_array_add (results, result);
    }
  return g_steal_pointer (&results);
}

/* Takes @results, which is NULL after a failure. */
static MlattrAffineMapAttr *
map_of (guint n_dimensions, guint n_symbols, GPtrArray *results, GError **error)
{
  g_autoptr (GPtrArray) owned = results;

  if (owned == NULL)
    return NULL;
  return mlattr_affine_map_attr_new (n_dimensions, n_symbols, (MlattrAffineExpr **) owned->pdata,
                                     owned->len, error);
}

typedef struct
{
  MlattrAffineExpr **dimensions;
  gsize n_dimensions;
  MlattrAffineExpr **symbols;
  gsize n_symbols;
} Inputs;

static MlattrAffineExpr *
substitute_input (MlattrAffineExpr *part, gconstpointer data)
{
  const Inputs *inputs = data;
  MlattrAffineKind kind = mlattr_affine_expr_get_kind (part);
  gsize position = mlattr_affine_expr_get_value (part);

  if (kind == MLATTR_AFFINE_KIND_DIMENSION && position < inputs->n_dimensions)
    return g_object_ref (inputs->dimensions[position]);
  if (kind == MLATTR_AFFINE_KIND_SYMBOL && position < inputs->n_symbols)
    return g_object_ref (inputs->symbols[position]);
  return NULL;
}

typedef struct
{
  MlattrAffineKind kind;
  guint start;
  guint end;
  guint distance;
} Shift;

static MlattrAffineExpr *
shift_input (MlattrAffineExpr *part, gconstpointer data)
{
  const Shift *shift = data;
  gint64 position = mlattr_affine_expr_get_value (part);

  if (mlattr_affine_expr_get_kind (part) != shift->kind || position < shift->start
      || position >= shift->end)
    return NULL;
  if (shift->kind == MLATTR_AFFINE_KIND_SYMBOL)
    return mlattr_affine_expr_new_symbol (position + shift->distance);
  return mlattr_affine_expr_new_dimension (position + shift->distance);
}

typedef struct
{
  MlattrAffineExpr *old;
  MlattrAffineExpr *replacement;
} Swap;

static MlattrAffineExpr *
swap_part (MlattrAffineExpr *part, gconstpointer data)
{
  const Swap *swap = data;

  return mlattr_equal (part, swap->old) ? g_object_ref (swap->replacement) : NULL;
}

/**
 * mlattr_affine_expr_compose:
 * @self: a #MlattrAffineExpr
 * @map: a map
 * @error: return location for a #GError
 *
 * Puts the results of @map in the place of the dimensions. Further dimensions, and all symbols,
 * stay as they are.
 *
 * Returns: (transfer full): the expression, or %NULL past a limit
 *
 * Since: 0.2
 */
MlattrAffineExpr *
mlattr_affine_expr_compose (MlattrAffineExpr *self, MlattrAffineMapAttr *map, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_EXPR (self), NULL);
  g_return_val_if_fail (MLATTR_IS_AFFINE_MAP_ATTR (map), NULL);

  Inputs inputs = { 0 };

  inputs.dimensions = mlattr_affine_map_attr_get_results (map, &inputs.n_dimensions);
  return rewrite (self, substitute_input, &inputs, error);
}

/**
 * mlattr_affine_expr_shift:
 * @self: a #MlattrAffineExpr
 * @kind: %MLATTR_AFFINE_KIND_DIMENSION or %MLATTR_AFFINE_KIND_SYMBOL
 * @start: the first position to move
 * @end: the position after the last
 * @distance: what to add to those positions
 * @error: return location for a #GError
 *
 * Renumbers some dimensions or symbols.
 *
 * Returns: (transfer full): the expression, or %NULL if a position could overflow
 *
 * Since: 0.2
 */
MlattrAffineExpr *
mlattr_affine_expr_shift (MlattrAffineExpr *self,
                          MlattrAffineKind kind,
                          guint start,
                          guint end,
                          guint distance,
                          GError **error)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_EXPR (self), NULL);

  if (kind != MLATTR_AFFINE_KIND_DIMENSION && kind != MLATTR_AFFINE_KIND_SYMBOL)
    return mlattr_fail_null (error, INVALID, "only dimensions and symbols can be shifted");
  if (distance > G_MAXUINT - end)
    return mlattr_fail_null (error, LIMIT, "a position of %u + %u overflows", end, distance);

  Shift shift = { .kind = kind, .start = start, .end = end, .distance = distance };
  return rewrite (self, shift_input, &shift, error);
}

/**
 * mlattr_affine_map_attr_new_minor_identity:
 * @n_dimensions: how many dimensions it takes
 * @n_results: how many it returns
 * @error: return location for a #GError
 *
 * Creates a map that returns its last dimensions, such as `affine_map<(d0, d1, d2) -> (d1, d2)>`.
 *
 * Returns: (transfer full): the attribute, or %NULL if there are too few dimensions
 *
 * Since: 0.2
 */
MlattrAffineMapAttr *
mlattr_affine_map_attr_new_minor_identity (guint n_dimensions, guint n_results, GError **error)
{
  if (n_results > n_dimensions)
    return mlattr_fail_null (error, INVALID, "%u dimensions cannot give %u results", n_dimensions,
                             n_results);

  g_autoptr (MlattrAffineMapAttr) all = mlattr_affine_map_attr_new_identity (n_dimensions, error);
  if (all == NULL)
    return NULL;

  gsize count;
  MlattrAffineExpr **results = mlattr_affine_map_attr_get_results (all, &count);
  return mlattr_affine_map_attr_new (n_dimensions, 0, results + count - n_results, n_results,
                                     error);
}

/**
 * mlattr_affine_map_attr_new_permutation:
 * @positions: (array length=n_positions) (nullable): for each result, its dimension
 * @n_positions: the length of @positions
 * @error: return location for a #GError
 *
 * Creates a map that reorders its dimensions, such as `affine_map<(d0, d1) -> (d1, d0)>`.
 *
 * Returns: (transfer full): the attribute, or %NULL unless each dimension is named once
 *
 * Since: 0.2
 */
MlattrAffineMapAttr *
mlattr_affine_map_attr_new_permutation (const gint64 *positions, gsize n_positions, GError **error)
{
  g_autoptr (MlattrAffineMapAttr) identity =
      mlattr_affine_map_attr_new_identity (MIN (n_positions, G_MAXUINT), error);
  if (identity == NULL)
    return NULL;

  g_autoptr (MlattrAffineMapAttr) self =
      mlattr_affine_map_attr_get_submap (identity, positions, n_positions, NULL);
  if (self == NULL || !mlattr_affine_map_attr_is_permutation (self))
    return mlattr_fail_null (error, INVALID, "not a permutation: expected each of 0 to %zu once",
                             n_positions - 1);
  return g_steal_pointer (&self);
}

/**
 * mlattr_affine_map_attr_is_permutation:
 * @self: a #MlattrAffineMapAttr
 *
 * Tells whether the map takes no symbols, and returns each of its dimensions once.
 *
 * Returns: whether it does
 *
 * Since: 0.2
 */
gboolean
mlattr_affine_map_attr_is_permutation (MlattrAffineMapAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_MAP_ATTR (self), FALSE);

  return mlattr_fields (self)->n_parts == mlattr_affine_map_attr_get_n_dimensions (self)
         && mlattr_affine_map_attr_is_projected_permutation (self);
}

/**
 * mlattr_affine_map_attr_is_projected_permutation:
 * @self: a #MlattrAffineMapAttr
 *
 * Tells whether the map takes no symbols, and returns some of its dimensions, none twice.
 *
 * Returns: whether it does
 *
 * Since: 0.2
 */
gboolean
mlattr_affine_map_attr_is_projected_permutation (MlattrAffineMapAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_MAP_ATTR (self), FALSE);

  guint8 is_seen[MLATTR_MAX_AFFINE_INPUTS] = { 0 };

  for (gsize i = 0; i < mlattr_fields (self)->n_parts; i++)
    {
      MlattrAffineExpr *result = mlattr_part (self, i);

      if (mlattr_affine_expr_get_kind (result) != MLATTR_AFFINE_KIND_DIMENSION
          || is_seen[mlattr_affine_expr_get_value (result)])
        return FALSE;
      is_seen[mlattr_affine_expr_get_value (result)] = TRUE;
    }
  return mlattr_affine_map_attr_get_n_symbols (self) == 0;
}

/**
 * mlattr_affine_map_attr_get_submap:
 * @self: a #MlattrAffineMapAttr
 * @positions: (array length=n_positions) (nullable): the results to keep
 * @n_positions: the length of @positions
 * @error: return location for a #GError
 *
 * Makes a map with the same inputs, and some of the results.
 *
 * Returns: (transfer full): the map, or %NULL if there is no result at a position
 *
 * Since: 0.2
 */
MlattrAffineMapAttr *
mlattr_affine_map_attr_get_submap (MlattrAffineMapAttr *self,
                                   const gint64 *positions,
                                   gsize n_positions,
                                   GError **error)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_MAP_ATTR (self), NULL);

  g_autoptr (GPtrArray) results = new_list ();
  gsize n_results = mlattr_fields (self)->n_parts;

  for (gsize i = 0; i < n_positions; i++)
    {
      if ((guint64) positions[i] >= n_results)
        return mlattr_fail_null (error, OUT_OF_RANGE,
                                 "there is no result %" G_GINT64_FORMAT " among %zu", positions[i],
                                 n_results);
      g_ptr_array_add (results, g_object_ref (mlattr_part (self, positions[i])));
    }
  return map_of (mlattr_affine_map_attr_get_n_dimensions (self),
                 mlattr_affine_map_attr_get_n_symbols (self), g_steal_pointer (&results), error);
}

/**
 * mlattr_affine_map_attr_replace:
 * @self: a #MlattrAffineMapAttr
 * @old: a part of some results
 * @replacement: what to put in its place
 * @n_dimensions: how many dimensions the new map takes
 * @n_symbols: how many symbols it takes
 * @error: return location for a #GError
 *
 * Replaces an expression wherever it occurs.
 *
 * Returns: (transfer full): the map, or %NULL if a result is not affine or uses more inputs
 *
 * Since: 0.2
 */
MlattrAffineMapAttr *
mlattr_affine_map_attr_replace (MlattrAffineMapAttr *self,
                                MlattrAffineExpr *old,
                                MlattrAffineExpr *replacement,
                                guint n_dimensions,
                                guint n_symbols,
                                GError **error)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_MAP_ATTR (self), NULL);
  g_return_val_if_fail (MLATTR_IS_AFFINE_EXPR (old), NULL);
  g_return_val_if_fail (MLATTR_IS_AFFINE_EXPR (replacement), NULL);

  Swap swap = { .old = old, .replacement = replacement };
  return map_of (n_dimensions, n_symbols, rewrite_all (self, swap_part, &swap, error), error);
}

/**
 * mlattr_affine_map_attr_compose:
 * @self: a #MlattrAffineMapAttr
 * @inner: a map with a result for each dimension of @self
 * @error: return location for a #GError
 *
 * Makes the map that applies @inner and then @self. It takes the dimensions of @inner, and the
 * symbols of @self followed by those of @inner.
 *
 * Returns: (transfer full): the map, or %NULL if the two do not fit
 *
 * Since: 0.2
 */
MlattrAffineMapAttr *
mlattr_affine_map_attr_compose (MlattrAffineMapAttr *self,
                                MlattrAffineMapAttr *inner,
                                GError **error)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_MAP_ATTR (self), NULL);
  g_return_val_if_fail (MLATTR_IS_AFFINE_MAP_ATTR (inner), NULL);

  guint n_dimensions = mlattr_affine_map_attr_get_n_dimensions (self);
  Shift shift = { .kind = MLATTR_AFFINE_KIND_SYMBOL,
                  .end = mlattr_affine_map_attr_get_n_symbols (inner),
                  .distance = mlattr_affine_map_attr_get_n_symbols (self) };

  if (mlattr_fields (inner)->n_parts != n_dimensions)
    return mlattr_fail_null (error, INVALID, "the inner map has %zu results for %u dimensions",
                             mlattr_fields (inner)->n_parts, n_dimensions);

  g_autoptr (GPtrArray) results = rewrite_all (inner, shift_input, &shift, error);
  if (results == NULL)
    return NULL;

  Inputs inputs = { .dimensions = (MlattrAffineExpr **) results->pdata,
                    .n_dimensions = results->len };
  return map_of (mlattr_affine_map_attr_get_n_dimensions (inner), shift.distance + shift.end,
                 rewrite_all (self, substitute_input, &inputs, error), error);
}

/* @value is a map or an expression. */
static void
mark_symbols (gpointer value, guint8 *is_used)
{
  if (MLATTR_IS_AFFINE_EXPR (value)
      && mlattr_affine_expr_get_kind (value) == MLATTR_AFFINE_KIND_SYMBOL)
    is_used[mlattr_affine_expr_get_value (value)] = TRUE;

  for (gsize i = 0; i < mlattr_fields (value)->n_parts; i++)
    if (mlattr_part (value, i) != NULL)
      mark_symbols (mlattr_part (value, i), is_used);
}

/**
 * mlattr_affine_map_attr_compress_unused_symbols:
 * @maps: (array length=n_maps) (nullable): maps that take the same symbols
 * @n_maps: the length of @maps
 * @error: return location for a #GError
 *
 * Drops the symbols that none of the maps uses, and renumbers the rest. As in MLIR, all the new
 * maps take the same inputs.
 *
 * Returns: (transfer container) (element-type MlattrAffineMapAttr): the new maps, or %NULL
 *
 * Since: 0.2
 */
GPtrArray *
mlattr_affine_map_attr_compress_unused_symbols (MlattrAffineMapAttr **maps,
                                                gsize n_maps,
                                                GError **error)
{
  g_autoptr (GPtrArray) symbols = new_list (), compressed = new_list ();
  guint8 is_used[MLATTR_MAX_AFFINE_INPUTS] = { 0 };
  guint n_dimensions = 0, n_symbols = 0, n_used = 0;

  if (!mlattr_check_instances (maps, n_maps, MLATTR_TYPE_AFFINE_MAP_ATTR, error))
    return NULL;

  for (gsize i = 0; i < n_maps; i++)
    {
      mark_symbols (maps[i], is_used);
      n_dimensions = MAX (n_dimensions, mlattr_affine_map_attr_get_n_dimensions (maps[i]));
      n_symbols = MAX (n_symbols, mlattr_affine_map_attr_get_n_symbols (maps[i]));
    }
  for (guint i = 0; i < n_symbols; i++)
    {
      g_ptr_array_add (symbols, mlattr_affine_expr_new_symbol (n_used));
      n_used += is_used[i];
    }

  Inputs inputs = { .symbols = (MlattrAffineExpr **) symbols->pdata, .n_symbols = symbols->len };
  for (gsize i = 0; i < n_maps; i++)
    {
      MlattrAffineMapAttr *map = map_of (
          n_dimensions, n_used, rewrite_all (maps[i], substitute_input, &inputs, error), error);
      if (map == NULL)
        return NULL;
      g_ptr_array_add (compressed, map);
    }
  return g_steal_pointer (&compressed);
}

/**
 * mlattr_integer_set_attr_new_empty:
 * @n_dimensions: how many dimensions it takes
 * @n_symbols: how many symbols it takes
 * @error: return location for a #GError
 *
 * Creates the set without points, whose one constraint is `1 == 0`.
 *
 * Returns: (transfer full): the attribute, or %NULL past %MLATTR_MAX_AFFINE_INPUTS
 *
 * Since: 0.2
 */
MlattrIntegerSetAttr *
mlattr_integer_set_attr_new_empty (guint n_dimensions, guint n_symbols, GError **error)
{
  g_autoptr (MlattrAffineExpr) one = mlattr_affine_expr_new_constant (1, NULL);

  return mlattr_integer_set_attr_new (n_dimensions, n_symbols, &one, 1, &(gboolean){ TRUE }, 1,
                                      error);
}

/**
 * mlattr_integer_set_attr_is_canonical_empty:
 * @self: a #MlattrIntegerSetAttr
 *
 * Tells whether the set is written as mlattr_integer_set_attr_new_empty() writes it. Other sets may
 * have no points too.
 *
 * Returns: whether it is
 *
 * Since: 0.2
 */
gboolean
mlattr_integer_set_attr_is_canonical_empty (MlattrIntegerSetAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_INTEGER_SET_ATTR (self), FALSE);

  g_autoptr (MlattrIntegerSetAttr) empty =
      mlattr_integer_set_attr_new_empty (mlattr_integer_set_attr_get_n_dimensions (self),
                                         mlattr_integer_set_attr_get_n_symbols (self), NULL);
  return mlattr_equal (self, empty);
}

static gboolean
check_inputs (MlattrAffineExpr **given, gsize count, guint needed, const char *noun, GError **error)
{
  if (count != needed)
    return mlattr_fail (error, INVALID, "got %zu expressions for %u %s", count, needed, noun);
  return mlattr_check_instances (given, count, MLATTR_TYPE_AFFINE_EXPR, error);
}

/**
 * mlattr_integer_set_attr_substitute:
 * @self: a #MlattrIntegerSetAttr
 * @dimensions: (array length=n_dimensions) (nullable): an expression for each dimension
 * @n_dimensions: the length of @dimensions
 * @symbols: (array length=n_symbols) (nullable): an expression for each symbol
 * @n_symbols: the length of @symbols
 * @n_new_dimensions: how many dimensions the new set takes
 * @n_new_symbols: how many symbols it takes
 * @error: return location for a #GError
 *
 * Puts expressions in the place of all dimensions and symbols.
 *
 * Returns: (transfer full): the set, or %NULL if the counts do not fit or it would not be affine
 *
 * Since: 0.2
 */
MlattrIntegerSetAttr *
mlattr_integer_set_attr_substitute (MlattrIntegerSetAttr *self,
                                    MlattrAffineExpr **dimensions,
                                    gsize n_dimensions,
                                    MlattrAffineExpr **symbols,
                                    gsize n_symbols,
                                    guint n_new_dimensions,
                                    guint n_new_symbols,
                                    GError **error)
{
  g_return_val_if_fail (MLATTR_IS_INTEGER_SET_ATTR (self), NULL);

  if (!check_inputs (dimensions, n_dimensions, mlattr_integer_set_attr_get_n_dimensions (self),
                     "dimensions", error)
      || !check_inputs (symbols, n_symbols, mlattr_integer_set_attr_get_n_symbols (self), "symbols",
                        error))
    return NULL;

  Inputs inputs = { dimensions, n_dimensions, symbols, n_symbols };
  g_autoptr (GPtrArray) constraints = rewrite_all (self, substitute_input, &inputs, error);
  if (constraints == NULL)
    return NULL;

  g_autofree gboolean *equalities = g_new (gboolean, constraints->len);
  for (guint i = 0; i < constraints->len; i++)
    equalities[i] = mlattr_integer_set_attr_is_equality (self, i);
  return mlattr_integer_set_attr_new (n_new_dimensions, n_new_symbols,
                                      (MlattrAffineExpr **) constraints->pdata, constraints->len,
                                      equalities, constraints->len, error);
}
