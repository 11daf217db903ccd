/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/attributes/mlattr-string-attrs.h>

#include <mlattr/values/attributes/mlattr-attributes-private.h>

/**
 * SECTION:mlattr-string-attrs
 * @title: Strings and symbol references
 * @short_description: Attributes that hold text
 *
 * An MLIR string is any bytes: it need not be UTF-8 and may contain NULs. Names in dictionaries,
 * symbol references and locations are such strings too.
 */

static MlattrSymbolRefAttr *
default_symbol_ref_new (void)
{
  g_autoptr (MlattrStringAttr) name = mlattr_string_attr_new ("symbol");

  return mlattr_symbol_ref_attr_new (&name, 1, NULL);
}

MLATTR_DEFINE_IMMUTABLE (MlattrStringAttr,
                         mlattr_string_attr,
                         MLATTR_TYPE_ATTRIBUTE,
                         STRING_ATTR,
                         mlattr_string_attr_new (""))

MLATTR_DEFINE_IMMUTABLE (MlattrSymbolRefAttr,
                         mlattr_symbol_ref_attr,
                         MLATTR_TYPE_ATTRIBUTE,
                         SYMBOL_REF_ATTR,
                         default_symbol_ref_new ())

static MlattrStringAttr *
string_new (GBytes *bytes, MlattrType *type, GError **error)
{
  MlattrFields fields = { MLATTR_PARTS (MLATTR_IS_NONE_TYPE (type) ? NULL : type), .bytes = bytes };

  return mlattr_immutable_new (MLATTR_TYPE_STRING_ATTR, &fields, error);
}

MlattrStringAttr *
mlattr_string_attr_with_type (MlattrStringAttr *self, MlattrType *type, GError **error)
{
  return string_new (mlattr_fields (self)->bytes, type, error);
}

int
mlattr_string_attr_compare (MlattrStringAttr *a, MlattrStringAttr *b)
{
  return g_bytes_compare (mlattr_fields (a)->bytes, mlattr_fields (b)->bytes);
}

gboolean
mlattr_check_plain_strings (MlattrStringAttr **strings,
                            gsize n_strings,
                            gboolean may_be_empty,
                            GError **error)
{
  if (!mlattr_check_instances (strings, n_strings, MLATTR_TYPE_STRING_ATTR, error))
    return FALSE;

  for (gsize i = 0; i < n_strings; i++)
    {
      if (mlattr_part (strings[i], 0) != NULL)
        return mlattr_refuse (strings[i], "has a type: expected a plain string", error);
      if (!may_be_empty && g_bytes_get_size (mlattr_fields (strings[i])->bytes) == 0)
        return mlattr_fail (error, INVALID, "a name cannot be empty");
    }
  return TRUE;
}

/**
 * mlattr_string_attr_new:
 * @value: the text
 *
 * Creates a string attribute without a type.
 *
 * Returns: (transfer full): the attribute
 */
MlattrStringAttr *
mlattr_string_attr_new (const char *value)
{
  g_return_val_if_fail (value != NULL, NULL);

  return mlattr_string_attr_new_from_data ((const guint8 *) value, strlen (value), NULL, NULL);
}

/**
 * mlattr_string_attr_new_from_data:
 * @data: (array length=size) (nullable): the bytes, which are copied
 * @size: the length of @data
 * @type: (nullable): the attribute's type; `none` is the same as %NULL
 * @error: return location for a #GError
 *
 * Creates a string attribute from any bytes, such as `"\00" : i8`.
 *
 * Returns: (transfer full): the attribute, or %NULL past a limit
 */
MlattrStringAttr *
mlattr_string_attr_new_from_data (const guint8 *data, gsize size, MlattrType *type, GError **error)
{
  /* A NUL follows the bytes, so that they can be lent as a C string. */
  char *copy = g_malloc0 (size + 1);

  if (size > 0)
    memcpy (copy, data, size);

  g_autoptr (GBytes) bytes = g_bytes_new_take (copy, size);

  return string_new (bytes, type, error);
}

/**
 * mlattr_string_attr_get_value:
 * @self: a #MlattrStringAttr
 * @error: return location for a #GError
 *
 * Gets the string as text.
 *
 * Returns: the text, or %NULL if it is not UTF-8 or contains a NUL; mlattr_string_attr_get_data()
 *   gives those
 */
const char *
mlattr_string_attr_get_value (MlattrStringAttr *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_STRING_ATTR (self), NULL);

  gsize size;
  const char *text = (const char *) mlattr_string_attr_get_data (self, &size);

  return g_utf8_validate_len (text, size, NULL)
                 || mlattr_refuse (self, "is not UTF-8 text without NULs; read it as bytes", error)
             ? text
             : NULL;
}

/**
 * mlattr_string_attr_get_data:
 * @self: a #MlattrStringAttr
 * @size: (out): the length of the result
 *
 * Gets the bytes of the string.
 *
 * Returns: (array length=size) (transfer none): the bytes
 */
const guint8 *
mlattr_string_attr_get_data (MlattrStringAttr *self, gsize *size)
{
  g_return_val_if_fail (MLATTR_IS_STRING_ATTR (self), NULL);

  const guint8 *data = g_bytes_get_data (mlattr_fields (self)->bytes, size);

  return *size > 0 ? data : (const guint8 *) "";
}

/**
 * mlattr_symbol_ref_attr_new:
 * @path: (array length=n_names): one name or more, the outermost first
 * @n_names: the length of @path
 * @error: return location for a #GError
 *
 * Creates a reference to a symbol, such as `@module::@function`.
 *
 * Returns: (transfer full): the attribute, or %NULL if there is no name or one is empty
 */
MlattrSymbolRefAttr *
mlattr_symbol_ref_attr_new (MlattrStringAttr **path, gsize n_names, GError **error)
{
  if (n_names == 0)
    return mlattr_fail_null (error, INVALID, "a symbol reference needs a name");
  if (!mlattr_check_plain_strings (path, n_names, FALSE, error))
    return NULL;

  MlattrFields fields = { .parts = (gpointer *) path, .n_parts = n_names };
  return mlattr_immutable_new (MLATTR_TYPE_SYMBOL_REF_ATTR, &fields, error);
}

/**
 * mlattr_symbol_ref_attr_get_path:
 * @self: a #MlattrSymbolRefAttr
 * @n_names: (out): the length of the result
 *
 * Gets the names, the outermost first.
 *
 * Returns: (array length=n_names) (transfer none): the names
 */
MlattrStringAttr **
mlattr_symbol_ref_attr_get_path (MlattrSymbolRefAttr *self, gsize *n_names)
{
  g_return_val_if_fail (MLATTR_IS_SYMBOL_REF_ATTR (self), NULL);

  *n_names = mlattr_fields (self)->n_parts;
  return (MlattrStringAttr **) mlattr_fields (self)->parts;
}
