/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-text.h>

#include <mlattr/text/mlattr-parser-private.h>
#include <mlattr/text/mlattr-printer-private.h>

/**
 * SECTION:mlattr-text
 * @title: Parsing and printing
 * @short_description: Values as MLIR text
 *
 * Parsing and printing match MLIR 22 byte for byte, except where MLIR would lose data or its
 * releases disagree. Whatever is printed parses to an equal value. Neither depends on the locale.
 *
 * An error in the text gives the line, the column and what was expected.
 */

#define MAX_DESCRIBED 160

static char *
to_string (gpointer value, guint64 limit)
{
  g_auto (MlattrSink) sink = { 0 };
  g_auto (MlattrPrinter) printer = { .sink = &sink, .limit = limit };

  mlattr_print (&printer, value);
  return mlattr_sink_steal_string (&sink, NULL);
}

char *
mlattr_describe (gconstpointer value)
{
  g_autofree char *text = to_string ((gpointer) value, MAX_DESCRIBED);
  gsize length = text != NULL ? strlen (text) : 0;
  GString *out = g_string_new (NULL);

  mlattr_append_escaped (out, text != NULL ? text : "", MIN (length, MAX_DESCRIBED));
  g_string_append (out, length > MAX_DESCRIBED ? "..." : "");
  return g_string_free (out, FALSE);
}

/**
 * mlattr_immutable_describe:
 * @self: a #MlattrImmutable
 *
 * Gets the start of a value's text, for a message. This is quick however large the value is.
 *
 * Returns: (transfer full): a line of text, which ends in `...` if it is cut
 */
char *
mlattr_immutable_describe (MlattrImmutable *self)
{
  g_return_val_if_fail (MLATTR_IS_IMMUTABLE (self), NULL);

  return mlattr_describe (self);
}

/**
 * mlattr_type_parse:
 * @text: the type and nothing else
 * @error: return location for a #GError
 *
 * Parses a type, such as `tensor<2x?xf32>`.
 *
 * Returns: (transfer full): the type, as an instance of its concrete class, or %NULL
 */
MlattrType *
mlattr_type_parse (const char *text, GError **error)
{
  g_return_val_if_fail (text != NULL, NULL);

  return mlattr_parse_whole (text, strlen (text), mlattr_parse_type, error);
}

/**
 * mlattr_type_to_string:
 * @self: a #MlattrType
 *
 * Prints a type.
 *
 * Returns: (transfer full): the text
 */
char *
mlattr_type_to_string (MlattrType *self)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (self), NULL);

  return to_string (self, 0);
}

/**
 * mlattr_attribute_parse:
 * @text: the attribute and nothing else
 * @error: return location for a #GError
 *
 * Parses an attribute, such as `dense<[1, 2]> : tensor<2xi32>`. A `dense_resource` has no data
 * here.
 *
 * Returns: (transfer full): the attribute, as an instance of its concrete class, or %NULL
 */
MlattrAttribute *
mlattr_attribute_parse (const char *text, GError **error)
{
  g_return_val_if_fail (text != NULL, NULL);

  return mlattr_parse_whole (text, strlen (text), mlattr_parse_attribute, error);
}

/**
 * mlattr_attribute_to_string:
 * @self: a #MlattrAttribute
 *
 * Prints an attribute with all its data. For a large one, prefer mlattr_attribute_print().
 *
 * Returns: (transfer full): the text, or %NULL if it does not fit in memory
 */
char *
mlattr_attribute_to_string (MlattrAttribute *self)
{
  g_return_val_if_fail (MLATTR_IS_ATTRIBUTE (self), NULL);

  return to_string (self, 0);
}

/**
 * mlattr_attribute_print:
 * @self: a #MlattrAttribute
 * @stream: where to write; it stays open
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Prints an attribute to a stream, without holding its text in memory.
 *
 * Returns: whether all was written
 */
gboolean
mlattr_attribute_print (MlattrAttribute *self,
                        GOutputStream *stream,
                        GCancellable *cancellable,
                        GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ATTRIBUTE (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  g_auto (MlattrSink) sink;
  g_auto (MlattrPrinter) printer = { .sink = &sink };

  mlattr_sink_init (&sink, stream, cancellable);
  mlattr_print (&printer, self);
  return mlattr_sink_finish (&sink, error);
}

/**
 * mlattr_affine_expr_parse:
 * @text: the expression and nothing else
 * @error: return location for a #GError
 *
 * Parses an expression over `d0`, `d1`… and `s0`, `s1`…, such as `d0 * 4 + s0`.
 *
 * Returns: (transfer full): the expression, or %NULL
 */
MlattrAffineExpr *
mlattr_affine_expr_parse (const char *text, GError **error)
{
  g_return_val_if_fail (text != NULL, NULL);

  return mlattr_parse_whole (text, strlen (text), mlattr_parse_affine_expr, error);
}

/**
 * mlattr_affine_expr_to_string:
 * @self: a #MlattrAffineExpr
 *
 * Prints an affine expression.
 *
 * Returns: (transfer full): the text
 */
char *
mlattr_affine_expr_to_string (MlattrAffineExpr *self)
{
  g_return_val_if_fail (MLATTR_IS_AFFINE_EXPR (self), NULL);

  return to_string (self, 0);
}
