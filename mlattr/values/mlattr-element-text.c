/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/mlattr-element-text.h>

#include <mlattr/values/attributes/mlattr-container-attrs.h>
#include <mlattr/values/attributes/mlattr-number-attrs.h>
#include <mlattr/values/mlattr-immutable-private.h>

#include <math.h>

/**
 * SECTION:mlattr-element-text
 * @title: Showing elements
 * @short_description: An element as people read it
 *
 * MLIR spells a NaN as hex and a half as `5.000000e-01 : f32`. This is the short form for a table
 * or a label. It does not depend on the locale.
 */

/* Spells @number with so many digits, and tells whether that reads back as @element. */
static gboolean
try_digits (MlattrFloatAttr *element, double number, int digits, char *text)
{
  MlattrType *type = mlattr_attribute_get_value_type (MLATTR_ATTRIBUTE (element));
  char format[8];

  g_snprintf (format, sizeof format, "%%.%dg", digits);
  g_ascii_formatd (text, G_ASCII_DTOSTR_BUF_SIZE, format, number);

  g_autoptr (MlattrFloatAttr) again =
      mlattr_float_attr_new (type, g_ascii_strtod (text, NULL), NULL);
  return mlattr_equal (again, element);
}

static char *
format_float (MlattrFloatAttr *element)
{
  g_autoptr (GError) inexact = NULL;
  double number = mlattr_float_attr_get_value (element, &inexact);
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (inexact != NULL)
    return mlattr_describe (element);
  if (isnan (number))
    return g_strdup ("nan");

  /* Most trained weights need more than FLT_DIG digits, and one try rules out all fewer. */
  for (int digits = try_digits (element, number, FLT_DIG, text) ? 1 : FLT_DIG + 1;
       digits <= DBL_DECIMAL_DIG; digits++)
    if (try_digits (element, number, digits, text)
        && (strstr (text, "e+0") == NULL || fabs (number) >= 1e8))
      return g_strdup (text);
  return mlattr_describe (element);
}

static char *
format_scalar (gpointer element)
{
  if (MLATTR_IS_FLOAT_ATTR (element))
    return format_float (element);
  if (MLATTR_IS_INTEGER_ATTR (element) && !MLATTR_IS_BOOL_ATTR (element))
    return mlattr_integer_attr_to_decimal (element);
  return mlattr_describe (element);
}

/**
 * mlattr_format_element:
 * @element: what mlattr_elements_attr_get_element() gave
 *
 * Spells an element briefly: `-3`, `true`, `0.1`, `nan`, `1.5-2j` or `"text"`. A float has the
 * fewest digits that read back as the same value of its type. One that no double holds, and any
 * other attribute, is spelled by mlattr_immutable_describe().
 *
 * Returns: (transfer full): a line of text
 */
char *
mlattr_format_element (MlattrAttribute *element)
{
  g_return_val_if_fail (MLATTR_IS_ATTRIBUTE (element), NULL);

  gsize n_parts = 0;
  MlattrAttribute **parts =
      MLATTR_IS_ARRAY_ATTR (element)
          ? mlattr_array_attr_get_elements (MLATTR_ARRAY_ATTR (element), &n_parts)
          : NULL;

  if (n_parts != 2)
    return format_scalar (element);

  g_autofree char *real = format_scalar (parts[0]), *imaginary = format_scalar (parts[1]);
  return g_strconcat (real, *imaginary == '-' ? "" : "+", imaginary, "j", NULL);
}
