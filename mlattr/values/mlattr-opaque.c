/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/mlattr-opaque.h>

#include <mlattr/values/mlattr-opaque-private.h>
#include <mlattr/values/types/mlattr-scalar-types.h>

/**
 * SECTION:mlattr-opaque
 * @title: Opaque types and attributes
 * @short_description: The values of other dialects
 *
 * mlattr has classes for the builtin dialect and for quantized types. Any other type or attribute
 * keeps the name of its dialect and its text: `!llvm.ptr<3>` has the dialect `llvm` and the body
 * `ptr<3>`.
 *
 * In bytecode a dialect may use a binary encoding of its own. Such a value is "encoded": its body
 * is those bytes, which refer to tables of their file. It prints as a placeholder, and cannot be
 * written to another file.
 */

/* The type comes first, as in every attribute that has one. */
enum
{
  VALUE_TYPE,
  DIALECT
};

G_STATIC_ASSERT (DIALECT + 1 == MLATTR_FIRST_TEMPLATE_PART);

static gpointer
opaque_new (GType class, const char *dialect, GBytes *body, MlattrType *type, GError **error);

MLATTR_DEFINE_IMMUTABLE (MlattrOpaqueType,
                         mlattr_opaque_type,
                         MLATTR_TYPE_TYPE,
                         OPAQUE_TYPE,
                         opaque_new (MLATTR_TYPE_OPAQUE_TYPE, "opaque", NULL, NULL, NULL))

MLATTR_DEFINE_IMMUTABLE (MlattrOpaqueAttr,
                         mlattr_opaque_attr,
                         MLATTR_TYPE_ATTRIBUTE,
                         OPAQUE_ATTR,
                         opaque_new (MLATTR_TYPE_OPAQUE_ATTR, "opaque", NULL, NULL, NULL))

static const char *
skip_string (const char *p, const char *end)
{
  for (p++; p < end && *p != '"' && *p != '\n'; p++)
    if (*p == '\\' && p + 1 < end && p[1] != '\n')
      p++;
  return p < end && *p == '"' ? p : NULL;
}

gsize
mlattr_measure_opaque_body (const char *text, const char *end)
{
  static const char closings[256] = { ['<'] = '>', ['('] = ')', ['['] = ']', ['{'] = '}' };

  /* This runs for each dialect type in a text, so it allocates only for unusually deep nesting. */
  char shallow[32], *expected = shallow;
  g_autofree char *deep = NULL;
  gsize depth = 0, room = sizeof shallow;

  for (const char *p = text; p < end && *p != '\0'; p++)
    {
      if (depth == room)
        {
          expected = memcpy (g_malloc (room *= 2), expected, depth);
          g_free (deep);
          deep = expected;
        }

      if (closings[(guchar) *p] != '\0')
        expected[depth++] = closings[(guchar) *p];
      else if (*p == '-' && p + 1 < end && p[1] == '>')
        p++;
      else if (*p == '"' && (p = skip_string (p, end)) == NULL)
        return 0;
      else if (*p == '>' || *p == ')' || *p == ']' || *p == '}')
        {
          if (depth == 0 || *p != expected[--depth])
            return 0;
          if (depth == 0)
            return p + 1 - text;
        }
    }
  return 0;
}

static gboolean
check_dialect (const char *dialect, GError **error)
{
  gboolean is_valid = g_ascii_isalpha (*dialect) || *dialect == '_';

  for (const char *p = dialect; *p != '\0'; p++)
    is_valid &= g_ascii_isalnum (*p) || *p == '_' || *p == '$';
  if (is_valid && !g_str_equal (dialect, "builtin"))
    return TRUE;

  g_autofree char *name = mlattr_quote (dialect, -1);
  return mlattr_fail (error, INVALID, "%s cannot be the dialect of an opaque value", name);
}

static gboolean
check_body (GBytes *body, GError **error)
{
  g_autoptr (GString) text = g_string_new ("<");

  g_string_append_len (text, g_bytes_get_data (body, NULL), g_bytes_get_size (body));
  g_string_append_c (text, '>');
  if (mlattr_measure_opaque_body (text->str, text->str + text->len) != text->len)
    return mlattr_fail (error, INVALID, "the brackets or strings of an opaque body do not close");
  return TRUE;
}

static gpointer
opaque_new (GType class, const char *dialect, GBytes *body, MlattrType *type, GError **error)
{
  g_autoptr (GBytes) text = body != NULL ? g_bytes_ref (body) : g_bytes_new (NULL, 0);

  if (!check_dialect (dialect, error) || !check_body (text, error))
    return NULL;

  g_autoptr (MlattrStringAttr) name = mlattr_string_attr_new (dialect);
  MlattrFields fields = { MLATTR_PARTS (MLATTR_IS_NONE_TYPE (type) ? NULL : type, name),
                          .bytes = text };
  return mlattr_immutable_new (class, &fields, error);
}

static gpointer
encoded_new (GType class, MlattrStringAttr *dialect, GBytes *entry, GError **error)
{
  if (mlattr_string_attr_get_value (dialect, error) == NULL)
    return NULL;

  MlattrFields fields = { MLATTR_PARTS (NULL, dialect), .bytes = entry, .is_encoded = TRUE };
  return mlattr_immutable_new (class, &fields, error);
}

MlattrOpaqueType *
mlattr_opaque_type_new_encoded (MlattrStringAttr *dialect, GBytes *entry, GError **error)
{
  return encoded_new (MLATTR_TYPE_OPAQUE_TYPE, dialect, entry, error);
}

MlattrOpaqueAttr *
mlattr_opaque_attr_new_encoded (MlattrStringAttr *dialect, GBytes *entry, GError **error)
{
  return encoded_new (MLATTR_TYPE_OPAQUE_ATTR, dialect, entry, error);
}

gpointer
mlattr_opaque_new_template (GType class,
                            const char *dialect,
                            GBytes *body,
                            GPtrArray *parts,
                            GArray *offsets,
                            GError **error)
{
  g_autoptr (MlattrStringAttr) name = mlattr_string_attr_new (dialect);
  gpointer own[] = { [VALUE_TYPE] = NULL, [DIALECT] = name };
  g_autofree gpointer *all = mlattr_join_parts (own, G_N_ELEMENTS (own), parts->pdata, parts->len);
  MlattrFields fields = {
    .parts = all,
    .n_parts = G_N_ELEMENTS (own) + parts->len,
    .numbers = (const gint64 *) offsets->data,
    .n_numbers = offsets->len,
    .bytes = body,
  };

  return mlattr_immutable_new (class, &fields, error);
}

/**
 * mlattr_opaque_type_new:
 * @dialect: the name of a dialect other than `builtin`
 * @body: text in which brackets and strings close
 * @error: return location for a #GError
 *
 * Creates the type `!dialect<body>`.
 *
 * Returns: (transfer full): the type, or %NULL if it would not parse again
 */
MlattrOpaqueType *
mlattr_opaque_type_new (const char *dialect, GBytes *body, GError **error)
{
  g_return_val_if_fail (dialect != NULL, NULL);
  g_return_val_if_fail (body != NULL, NULL);

  return opaque_new (MLATTR_TYPE_OPAQUE_TYPE, dialect, body, NULL, error);
}

/**
 * mlattr_opaque_type_get_dialect:
 * @self: a #MlattrOpaqueType
 *
 * Gets the name of the dialect.
 *
 * Returns: the name
 */
const char *
mlattr_opaque_type_get_dialect (MlattrOpaqueType *self)
{
  g_return_val_if_fail (MLATTR_IS_OPAQUE_TYPE (self), NULL);

  return mlattr_string_attr_get_value (mlattr_part (self, DIALECT), NULL);
}

/**
 * mlattr_opaque_type_get_body:
 * @self: a #MlattrOpaqueType
 *
 * Gets the text after the dialect's name, or the bytes of an encoded type.
 *
 * Returns: (transfer none): the body
 */
GBytes *
mlattr_opaque_type_get_body (MlattrOpaqueType *self)
{
  g_return_val_if_fail (MLATTR_IS_OPAQUE_TYPE (self), NULL);

  return mlattr_fields (self)->bytes;
}

/**
 * mlattr_opaque_type_is_encoded:
 * @self: a #MlattrOpaqueType
 *
 * Tells whether the body is in the dialect's own binary encoding.
 *
 * Returns: whether it is
 */
gboolean
mlattr_opaque_type_is_encoded (MlattrOpaqueType *self)
{
  g_return_val_if_fail (MLATTR_IS_OPAQUE_TYPE (self), FALSE);

  return mlattr_fields (self)->is_encoded;
}

/**
 * mlattr_opaque_attr_new:
 * @dialect: the name of a dialect other than `builtin`
 * @body: text in which brackets and strings close
 * @type: (nullable): the attribute's type
 * @error: return location for a #GError
 *
 * Creates the attribute `#dialect<body> : type`.
 *
 * Returns: (transfer full): the attribute, or %NULL if it would not parse again
 */
MlattrOpaqueAttr *
mlattr_opaque_attr_new (const char *dialect, GBytes *body, MlattrType *type, GError **error)
{
  g_return_val_if_fail (dialect != NULL, NULL);
  g_return_val_if_fail (body != NULL, NULL);

  return opaque_new (MLATTR_TYPE_OPAQUE_ATTR, dialect, body, type, error);
}

/**
 * mlattr_opaque_attr_get_dialect:
 * @self: a #MlattrOpaqueAttr
 *
 * Gets the name of the dialect.
 *
 * Returns: the name
 */
const char *
mlattr_opaque_attr_get_dialect (MlattrOpaqueAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_OPAQUE_ATTR (self), NULL);

  return mlattr_string_attr_get_value (mlattr_part (self, DIALECT), NULL);
}

/**
 * mlattr_opaque_attr_get_body:
 * @self: a #MlattrOpaqueAttr
 *
 * Gets the text after the dialect's name, or the bytes of an encoded attribute.
 *
 * Returns: (transfer none): the body
 */
GBytes *
mlattr_opaque_attr_get_body (MlattrOpaqueAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_OPAQUE_ATTR (self), NULL);

  return mlattr_fields (self)->bytes;
}

/**
 * mlattr_opaque_attr_is_encoded:
 * @self: a #MlattrOpaqueAttr
 *
 * Tells whether the body is in the dialect's own binary encoding.
 *
 * Returns: whether it is
 */
gboolean
mlattr_opaque_attr_is_encoded (MlattrOpaqueAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_OPAQUE_ATTR (self), FALSE);

  return mlattr_fields (self)->is_encoded && mlattr_part (self, VALUE_TYPE) == NULL;
}
