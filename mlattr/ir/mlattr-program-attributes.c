/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-program-attributes-private.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/mlattr-opaque.h>

MlattrDictionaryAttr *
mlattr_merge_attributes (MlattrAttribute *any_properties,
                         MlattrDictionaryAttr *attributes,
                         GError **error)
{
  MlattrDictionaryAttr *properties =
      MLATTR_IS_DICTIONARY_ATTR (any_properties) ? MLATTR_DICTIONARY_ATTR (any_properties) : NULL;
  gsize n, m;

  if (properties == NULL && attributes == NULL)
    return mlattr_dictionary_attr_new (NULL, 0, NULL, 0, error);
  if (properties == NULL || attributes == NULL)
    return g_object_ref (properties != NULL ? properties : attributes);

  MlattrStringAttr **first_names = mlattr_dictionary_attr_get_names (properties, &n),
                   **second_names = mlattr_dictionary_attr_get_names (attributes, &m);
  MlattrAttribute **first_values = mlattr_dictionary_attr_get_values (properties, &n),
                  **second_values = mlattr_dictionary_attr_get_values (attributes, &m);
  g_autofree gpointer *names = mlattr_join_parts (first_names, n, second_names, m);
  g_autofree gpointer *values = mlattr_join_parts (first_values, n, second_values, m);
  return mlattr_dictionary_attr_new ((MlattrStringAttr **) names, n + m,
                                     (MlattrAttribute **) values, n + m, error);
}

MlattrAttribute *
mlattr_find_attribute (MlattrAttribute *properties,
                       MlattrDictionaryAttr *attributes,
                       const char *name)
{
  MlattrAttribute *found =
      attributes != NULL ? mlattr_dictionary_attr_lookup (attributes, name) : NULL;

  if (found == NULL && MLATTR_IS_DICTIONARY_ATTR (properties))
    found = mlattr_dictionary_attr_lookup (MLATTR_DICTIONARY_ATTR (properties), name);
  return found;
}

gboolean
mlattr_program_check_readable (const MlattrProgram *self, guint operation, GError **error)
{
  if (!mlattr_program_is_from_file (self, operation)
      || self->file->klass->check_readable (self, operation, error))
    return TRUE;

  g_prefix_error (error, "its attributes cannot all be read: ");
  return mlattr_program_prefix_error (self, operation, error);
}

gboolean
mlattr_program_read_attributes (const MlattrProgram *self,
                                guint operation,
                                MlattrAttribute **properties,
                                MlattrDictionaryAttr **attributes,
                                GError **error)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self, operation);
  GError *failure = NULL;

  *properties = mlattr_program_read (self, data->properties, MLATTR_TYPE_ATTRIBUTE, &failure);
  *attributes = mlattr_program_read (self, data->attributes, MLATTR_TYPE_DICTIONARY_ATTR,
                                     failure == NULL ? &failure : NULL);
  return mlattr_pass_error (failure, error);
}

MlattrDictionaryAttr *
mlattr_program_dup_attributes (const MlattrProgram *self, guint operation, GError **error)
{
  MlattrAttribute *properties;
  MlattrDictionaryAttr *attributes;

  if (!mlattr_program_check_readable (self, operation, error)
      || !mlattr_program_read_attributes (self, operation, &properties, &attributes, error))
    return NULL;
  return mlattr_merge_attributes (properties, attributes, error);
}

gpointer
mlattr_program_find_attribute (const MlattrProgram *self, guint operation, const char *name)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self, operation);
  MlattrAttribute *found = mlattr_find_attribute (
      mlattr_program_read (self, data->properties, MLATTR_TYPE_ATTRIBUTE, NULL), NULL, name);

  if (found != NULL)
    return found;
  return mlattr_find_attribute (
      NULL, mlattr_program_read (self, data->attributes, MLATTR_TYPE_DICTIONARY_ATTR, NULL), name);
}

static gboolean
is_plain_name (const guint8 *bytes, gsize length)
{
  for (gsize i = 0; i < length; i++)
    if (!g_ascii_isgraph (bytes[i]) || bytes[i] == '"' || bytes[i] == '\\')
      return FALSE;
  return length > 0 && length <= MLATTR_MAX_NAME_LENGTH;
}

const char *
mlattr_program_get_operator (const MlattrProgram *self, guint operation)
{
  gpointer name = mlattr_program_has_trait (self, operation, MLATTR_TRAIT_NAMES_OPERATOR)
                      ? mlattr_program_find_attribute (self, operation, "name")
                      : NULL;
  gsize length = 0;
  const guint8 *bytes =
      MLATTR_IS_STRING_ATTR (name) ? mlattr_string_attr_get_data (name, &length) : NULL;

  return is_plain_name (bytes, length) ? (const char *) bytes
                                       : mlattr_program_get_name (self, operation);
}

MlattrFunctionType *
mlattr_program_get_function_type (const MlattrProgram *self, guint operation)
{
  if (!mlattr_program_has_trait (self, operation, MLATTR_TRAIT_FUNCTION))
    return NULL;

  gpointer attribute = mlattr_program_find_attribute (self, operation, "function_type");
  gpointer type = MLATTR_IS_TYPE_ATTR (attribute) ? mlattr_type_attr_get_value (attribute) : NULL;
  return MLATTR_IS_FUNCTION_TYPE (type) ? type : NULL;
}

static char *
escape (MlattrStringAttr *string)
{
  gsize length;
  const guint8 *bytes = mlattr_string_attr_get_data (string, &length);
  GString *text = g_string_new (NULL);

  mlattr_append_escaped (text, (const char *) bytes, length);
  return g_string_free (text, FALSE);
}

void
mlattr_program_update_symbol (MlattrProgram *self, guint operation)
{
  gpointer name = mlattr_program_find_attribute (self, operation, "sym_name");
  MlattrOperationData *data = mlattr_program_get_operation (self, operation);

  data->symbol = NULL;
  if (!MLATTR_IS_STRING_ATTR (name))
    return;

  /* The program keeps the text alive as an entry. */
  g_autofree char *text = escape (name);
  g_autoptr (MlattrStringAttr) kept = mlattr_string_attr_new (text);
  mlattr_program_add_entry (self, kept);
  data->symbol = mlattr_string_attr_get_value (kept, NULL);
}

/* A dialect's attribute is text to mlattr, and may have `@name` anywhere in it. */
static void
list_symbols_in_text (GBytes *body, GPtrArray *symbols)
{
  gsize size;
  const char *p = g_bytes_get_data (body, &size), *end = p + size;

  while (p < end && (p = memchr (p, '@', end - p)) != NULL)
    {
      gboolean is_quoted = ++p < end && *p == '"';
      const char *start = p += is_quoted;

      while (p < end
             && (is_quoted ? *p != '"' : g_ascii_isalnum (*p) || strchr ("_$.", *p) != NULL))
        p++;
      g_ptr_array_add (symbols, g_strndup (start, p - start));
    }
}

static void
list_symbols_in (gpointer value, gboolean strings_count, GPtrArray *symbols)
{
  if (value == NULL || MLATTR_IS_TYPE (value) || MLATTR_IS_LOCATION (value))
    return;

  const MlattrFields *fields = mlattr_fields (value);
  if (MLATTR_IS_STRING_ATTR (value) && strings_count)
    g_ptr_array_add (symbols, escape (value));
  else if (MLATTR_IS_OPAQUE_ATTR (value) && !fields->is_encoded)
    list_symbols_in_text (fields->bytes, symbols);
  else
    for (gsize i = 0; i < fields->n_parts; i++)
      list_symbols_in (fields->parts[i], strings_count || MLATTR_IS_SYMBOL_REF_ATTR (value),
                       symbols);
}

void
mlattr_attribute_list_symbols (MlattrAttribute *self, GPtrArray *symbols)
{
  list_symbols_in (self, FALSE, symbols);
}

static void
list_recorded_symbols (const MlattrProgram *self, guint operation, GPtrArray *symbols)
{
  guint count;
  const MlattrSymbolUse *uses =
      mlattr_program_file_list_symbol_uses (self->file, operation, &count);

  for (guint i = 0; i < count; i++)
    g_ptr_array_add (symbols, g_strdup (uses[i].symbol));
}

gboolean
mlattr_program_may_name_symbols (const MlattrProgram *self, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self, operation);

  return !mlattr_program_is_from_file (self, operation) || data->has_own_properties
         || data->has_own_attributes || self->file->klass->names_no_symbol == NULL
         || !self->file->klass->names_no_symbol (self, operation);
}

void
mlattr_program_list_symbol_uses (const MlattrProgram *self, guint operation, GPtrArray *symbols)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self, operation);
  MlattrAttribute *properties;
  MlattrDictionaryAttr *attributes;

  if (mlattr_program_is_from_file (self, operation) && self->file->klass->is_text
      && !data->has_own_properties && !data->has_own_attributes)
    {
      list_recorded_symbols (self, operation, symbols);
      return;
    }
  if (!mlattr_program_may_name_symbols (self, operation))
    return;

  mlattr_program_read_attributes (self, operation, &properties, &attributes, NULL);
  list_symbols_in (properties, FALSE, symbols);
  list_symbols_in (attributes, FALSE, symbols);
  if (!mlattr_program_has_trait (self, operation, MLATTR_TRAIT_VHLO))
    return;

  for (const char *const *name = mlattr_vhlo_symbol_attributes; *name != NULL; name++)
    list_symbols_in (mlattr_find_attribute (properties, attributes, *name), TRUE, symbols);
}
