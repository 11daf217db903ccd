/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-printer-private.h>

#include <mlattr/values/attributes/mlattr-layout-attrs.h>

static gboolean
is_constant (MlattrAffineExpr *expression)
{
  return mlattr_affine_expr_get_kind (expression) == MLATTR_AFFINE_KIND_CONSTANT;
}

/* Returns the constant on the right of a product, or 1 for any other expression. */
static gint64
get_factor (MlattrAffineExpr *expression)
{
  MlattrAffineExpr *right = mlattr_affine_expr_get_right (expression);

  return mlattr_affine_expr_get_kind (expression) == MLATTR_AFFINE_KIND_MUL && is_constant (right)
             ? mlattr_affine_expr_get_value (right)
             : 1;
}

static void
print_grouped (MlattrPrinter *self,
               const char *prefix,
               MlattrAffineExpr *expression,
               gboolean in_parentheses)
{
  mlattr_print_text (self, prefix);
  mlattr_print_text (self, in_parentheses ? "(" : "");
  mlattr_print (self, expression);
  mlattr_print_text (self, in_parentheses ? ")" : "");
}

static void
print_operand (MlattrPrinter *self, const char *prefix, MlattrAffineExpr *operand)
{
  print_grouped (self, prefix, operand, mlattr_affine_expr_get_left (operand) != NULL);
}

static void
print_addend (MlattrPrinter *self, MlattrAffineExpr *addend)
{
  MlattrAffineExpr *scaled = mlattr_affine_expr_get_left (addend);
  gint64 factor = get_factor (addend);

  if (factor == -1)
    print_grouped (self, " - ", scaled,
                   mlattr_affine_expr_get_kind (scaled) == MLATTR_AFFINE_KIND_ADD);
  else if (factor < -1)
    {
      print_operand (self, " - ", scaled);
      mlattr_print_text (self, " * ");
      mlattr_sink_write_signed (self->sink, -factor);
    }
  else if (is_constant (addend) && mlattr_affine_expr_get_value (addend) < 0)
    {
      mlattr_print_text (self, " - ");
      mlattr_sink_write_signed (self->sink, -mlattr_affine_expr_get_value (addend));
    }
  else
    print_grouped (self, " + ", addend, FALSE);
}

void
mlattr_print_affine_expr (MlattrPrinter *self, MlattrAffineExpr *expression)
{
  static const char *const spellings[] = {
    [MLATTR_AFFINE_KIND_DIMENSION] = "d",        [MLATTR_AFFINE_KIND_SYMBOL] = "s",
    [MLATTR_AFFINE_KIND_CONSTANT] = "",          [MLATTR_AFFINE_KIND_MUL] = " * ",
    [MLATTR_AFFINE_KIND_MOD] = " mod ",          [MLATTR_AFFINE_KIND_FLOOR_DIV] = " floordiv ",
    [MLATTR_AFFINE_KIND_CEIL_DIV] = " ceildiv ",
  };
  MlattrAffineKind kind = mlattr_affine_expr_get_kind (expression);
  MlattrAffineExpr *left = mlattr_affine_expr_get_left (expression),
                   *right = mlattr_affine_expr_get_right (expression);

  if (left == NULL)
    {
      mlattr_print_text (self, spellings[kind]);
      mlattr_sink_write_signed (self->sink, mlattr_affine_expr_get_value (expression));
    }
  else if (kind == MLATTR_AFFINE_KIND_ADD)
    {
      mlattr_print (self, left);
      print_addend (self, right);
    }
  else if (get_factor (expression) == -1)
    print_operand (self, "-", left);
  else
    {
      print_operand (self, "", left);
      print_operand (self, spellings[kind], right);
    }
}

static void
print_names (MlattrPrinter *self, const char *letter, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      mlattr_print_text (self, i > 0 ? ", " : "");
      mlattr_print_text (self, letter);
      mlattr_sink_write_unsigned (self->sink, i);
    }
}

static void
print_inputs (MlattrPrinter *self, guint n_dimensions, guint n_symbols)
{
  mlattr_print_text (self, "(");
  print_names (self, "d", n_dimensions);
  mlattr_print_text (self, n_symbols > 0 ? ")[" : ")");
  print_names (self, "s", n_symbols);
  mlattr_print_text (self, n_symbols > 0 ? "]" : "");
}

void
mlattr_print_affine_map (MlattrPrinter *self, gpointer map)
{
  gsize n_results;
  MlattrAffineExpr **results = mlattr_affine_map_attr_get_results (map, &n_results);

  mlattr_print_text (self, "affine_map<");
  print_inputs (self, mlattr_affine_map_attr_get_n_dimensions (map),
                mlattr_affine_map_attr_get_n_symbols (map));
  mlattr_print_text (self, " -> (");
  mlattr_print_list (self, results, n_results);
  mlattr_print_text (self, ")>");
}

void
mlattr_print_integer_set (MlattrPrinter *self, gpointer set)
{
  gsize n_constraints;
  MlattrAffineExpr **constraints = mlattr_integer_set_attr_get_constraints (set, &n_constraints);

  mlattr_print_text (self, "affine_set<");
  print_inputs (self, mlattr_integer_set_attr_get_n_dimensions (set),
                mlattr_integer_set_attr_get_n_symbols (set));
  for (gsize i = 0; i < n_constraints; i++)
    {
      print_grouped (self, i > 0 ? ", " : " : (", constraints[i], FALSE);
      mlattr_print_text (self, mlattr_integer_set_attr_is_equality (set, i) ? " == 0" : " >= 0");
    }
  mlattr_print_text (self, ")>");
}
