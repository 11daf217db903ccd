/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-decoder-private.h>

#include <mlattr/base/mlattr-checked-private.h>
#include <mlattr/values/attributes/mlattr-layout-attrs.h>

enum
{
  IDENTITY,
  PERMUTATION,
  SELECTION,
  GENERAL
};

/* The tags of the format are in the order of MlattrAffineKind. */
static MlattrAffineExpr *
read_expression (MlattrCursor *cursor, guint depth)
{
  MlattrAffineKind kind = mlattr_cursor_read_index (cursor, MLATTR_AFFINE_KIND_CEIL_DIV + 1,
                                                    "kind of affine expression");

  if (depth > MLATTR_MAX_NESTING)
    mlattr_cursor_set_error (cursor, "nesting passes the limit of %d levels", MLATTR_MAX_NESTING);
  if (!mlattr_cursor_is_ok (cursor))
    return NULL;

  if (kind == MLATTR_AFFINE_KIND_DIMENSION)
    return mlattr_affine_expr_new_dimension (
        mlattr_cursor_read_index (cursor, G_MAXUINT, "dimension"));
  if (kind == MLATTR_AFFINE_KIND_SYMBOL)
    return mlattr_affine_expr_new_symbol (mlattr_cursor_read_index (cursor, G_MAXUINT, "symbol"));
  if (kind == MLATTR_AFFINE_KIND_CONSTANT)
    return mlattr_cursor_check_value (
        cursor,
        mlattr_affine_expr_new_constant (mlattr_cursor_read_signed (cursor), cursor->error));

  g_autoptr (MlattrAffineExpr) left = read_expression (cursor, depth + 1);
  g_autoptr (MlattrAffineExpr) right = read_expression (cursor, depth + 1);
  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  return mlattr_cursor_check_value (
      cursor, mlattr_affine_expr_new_binary (kind, left, right, cursor->error));
}

gpointer
mlattr_decode_affine_map (MlattrCursor *cursor)
{
  guint64 header = mlattr_cursor_read (cursor);
  guint form = header & 3, n_dimensions = MIN (header >> 2, G_MAXUINT);
  guint n_symbols = form == GENERAL ? mlattr_cursor_read_index (cursor, G_MAXUINT, "symbol") : 0;
  guint n_results =
      form == IDENTITY
          ? 0
          : mlattr_cursor_check_count (cursor, form == PERMUTATION ? n_dimensions
                                                                   : mlattr_cursor_read (cursor));
  g_autoptr (GPtrArray) results = g_ptr_array_new_with_free_func (g_object_unref);
  MlattrAffineExpr *result;

  while (results->len < n_results
         && (result = form == GENERAL ? read_expression (cursor, 0)
                                      : mlattr_affine_expr_new_dimension (mlattr_cursor_read_index (
                                          cursor, n_dimensions, "dimension")))
                != NULL)
    g_ptr_array_add (results, result);

  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  if (form == IDENTITY)
    return mlattr_cursor_check_value (
        cursor, mlattr_affine_map_attr_new_identity (n_dimensions, cursor->error));
  return mlattr_cursor_check_value (
      cursor,
      mlattr_affine_map_attr_new (n_dimensions, n_symbols, (MlattrAffineExpr **) results->pdata,
                                  results->len, cursor->error));
}

gpointer
mlattr_decode_integer_set (MlattrCursor *cursor)
{
  guint n_dimensions = mlattr_cursor_read_index (cursor, G_MAXUINT, "dimension");
  guint n_symbols = mlattr_cursor_read_index (cursor, G_MAXUINT, "symbol");
  guint count = mlattr_cursor_read_count (cursor);
  g_autoptr (GPtrArray) constraints = g_ptr_array_new_with_free_func (mlattr_unref_if_set);
  g_autofree gboolean *equalities = g_new (gboolean, count);

  while (constraints->len < count && mlattr_cursor_is_ok (cursor))
    g_ptr_array_add (constraints, read_expression (cursor, 0));
  for (guint i = 0; i < count; i++)
    equalities[i] = mlattr_cursor_read_byte (cursor) != 0;

  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  return mlattr_cursor_check_value (
      cursor, mlattr_integer_set_attr_new (n_dimensions, n_symbols,
                                           (MlattrAffineExpr **) constraints->pdata, count,
                                           equalities, count, cursor->error));
}

static gint64
read_extent (MlattrCursor *cursor)
{
  gint64 stored = mlattr_cursor_read_signed (cursor), extent = 0;

  if (mlattr_cursor_is_ok (cursor))
    mlattr_cursor_check (cursor, mlattr_extent_from_file (stored, &extent, cursor->error));
  return extent;
}

gpointer
mlattr_decode_strided_layout (MlattrCursor *cursor)
{
  gint64 offset = read_extent (cursor), strides[MLATTR_MAX_RANK];
  guint rank = mlattr_cursor_read_count (cursor);

  if (!mlattr_cursor_is_ok (cursor)
      || !mlattr_cursor_check (cursor, mlattr_check_rank (rank, cursor->error)))
    return NULL;

  for (guint i = 0; i < rank; i++)
    strides[i] = read_extent (cursor);
  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  return mlattr_cursor_check_value (
      cursor, mlattr_strided_layout_attr_new (offset, strides, rank, cursor->error));
}
