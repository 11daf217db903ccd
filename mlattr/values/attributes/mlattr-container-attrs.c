/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/attributes/mlattr-container-attrs.h>

#include <mlattr/values/attributes/mlattr-attributes-private.h>

#include <stdlib.h>

/**
 * SECTION:mlattr-container-attrs
 * @title: Arrays and dictionaries
 * @short_description: Attributes that hold other attributes
 *
 * An array keeps its order. A dictionary is sorted by the bytes of its names.
 */

MLATTR_DEFINE_IMMUTABLE (MlattrArrayAttr,
                         mlattr_array_attr,
                         MLATTR_TYPE_ATTRIBUTE,
                         ARRAY_ATTR,
                         mlattr_array_attr_new (NULL, 0, NULL))

/* The parts are all the names, then all the values. */
MLATTR_DEFINE_IMMUTABLE (MlattrDictionaryAttr,
                         mlattr_dictionary_attr,
                         MLATTR_TYPE_ATTRIBUTE,
                         DICTIONARY_ATTR,
                         mlattr_dictionary_attr_new (NULL, 0, NULL, 0, NULL))

/**
 * mlattr_array_attr_new:
 * @elements: (array length=n_elements) (nullable): any attributes
 * @n_elements: the length of @elements
 * @error: return location for a #GError
 *
 * Creates an array, such as `[1, "two"]`.
 *
 * Returns: (transfer full): the attribute, or %NULL past a limit
 */
MlattrArrayAttr *
mlattr_array_attr_new (MlattrAttribute **elements, gsize n_elements, GError **error)
{
  if (!mlattr_check_instances (elements, n_elements, MLATTR_TYPE_ATTRIBUTE, error))
    return NULL;

  MlattrFields fields = { .parts = (gpointer *) elements, .n_parts = n_elements };
  return mlattr_immutable_new (MLATTR_TYPE_ARRAY_ATTR, &fields, error);
}

/**
 * mlattr_array_attr_get_n_elements:
 * @self: a #MlattrArrayAttr
 *
 * Counts the elements.
 *
 * Returns: the count
 */
gsize
mlattr_array_attr_get_n_elements (MlattrArrayAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_ARRAY_ATTR (self), 0);

  return mlattr_fields (self)->n_parts;
}

/**
 * mlattr_array_attr_get_element:
 * @self: a #MlattrArrayAttr
 * @index: a position, from 0
 * @error: return location for a #GError
 *
 * Gets one element.
 *
 * Returns: (transfer none): the element, or %NULL if @index is out of range
 */
MlattrAttribute *
mlattr_array_attr_get_element (MlattrArrayAttr *self, guint64 index, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ARRAY_ATTR (self), NULL);

  return mlattr_check_index (index, mlattr_fields (self)->n_parts, "elements", error)
             ? mlattr_part (self, index)
             : NULL;
}

/**
 * mlattr_array_attr_get_elements:
 * @self: a #MlattrArrayAttr
 * @n_elements: (out): the length of the result
 *
 * Gets all elements.
 *
 * Returns: (array length=n_elements) (transfer none): the elements
 */
MlattrAttribute **
mlattr_array_attr_get_elements (MlattrArrayAttr *self, gsize *n_elements)
{
  g_return_val_if_fail (MLATTR_IS_ARRAY_ATTR (self), NULL);

  *n_elements = mlattr_fields (self)->n_parts;
  return (MlattrAttribute **) mlattr_fields (self)->parts;
}

typedef struct
{
  MlattrStringAttr *name;
  MlattrAttribute *value;
} Entry;

static int
compare_entries (const void *a, const void *b)
{
  return mlattr_string_attr_compare (((const Entry *) a)->name, ((const Entry *) b)->name);
}

/**
 * mlattr_dictionary_attr_new:
 * @names: (array length=n_names) (nullable): the names, in any order
 * @n_names: the length of @names
 * @values: (array length=n_values) (nullable): one attribute for each name
 * @n_values: the length of @values
 * @error: return location for a #GError
 *
 * Creates a dictionary, such as `{a = 1, b}`.
 *
 * Returns: (transfer full): the attribute, or %NULL if a name is empty or repeated, or the lengths
 *   differ
 */
MlattrDictionaryAttr *
mlattr_dictionary_attr_new (MlattrStringAttr **names,
                            gsize n_names,
                            MlattrAttribute **values,
                            gsize n_values,
                            GError **error)
{
  if (n_names != n_values)
    return mlattr_fail_null (error, INVALID, "got %zu names for %zu values", n_names, n_values);
  if (!mlattr_check_plain_strings (names, n_names, FALSE, error)
      || !mlattr_check_instances (values, n_values, MLATTR_TYPE_ATTRIBUTE, error))
    return NULL;

  g_autofree Entry *entries = g_new (Entry, n_names + 1);
  g_autofree gpointer *parts = g_new (gpointer, 2 * n_names);

  for (gsize i = 0; i < n_names; i++)
    entries[i] = (Entry){ names[i], values[i] };
  qsort (entries, n_names, sizeof *entries, compare_entries);

  for (gsize i = 0; i < n_names; i++)
    {
      if (i > 0 && compare_entries (&entries[i - 1], &entries[i]) == 0)
        {
          mlattr_refuse (entries[i].name, "is repeated as a key of a dictionary", error);
          return NULL;
        }
      parts[i] = entries[i].name;
      parts[n_names + i] = entries[i].value;
    }

  MlattrFields fields = { .parts = parts, .n_parts = 2 * n_names };
  return mlattr_immutable_new (MLATTR_TYPE_DICTIONARY_ATTR, &fields, error);
}

/**
 * mlattr_dictionary_attr_get_n_entries:
 * @self: a #MlattrDictionaryAttr
 *
 * Counts the entries.
 *
 * Returns: the count
 */
gsize
mlattr_dictionary_attr_get_n_entries (MlattrDictionaryAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_DICTIONARY_ATTR (self), 0);

  return mlattr_fields (self)->n_parts / 2;
}

/**
 * mlattr_dictionary_attr_get_names:
 * @self: a #MlattrDictionaryAttr
 * @n_names: (out): the length of the result
 *
 * Gets the names, sorted.
 *
 * Returns: (array length=n_names) (transfer none): the names
 */
MlattrStringAttr **
mlattr_dictionary_attr_get_names (MlattrDictionaryAttr *self, gsize *n_names)
{
  g_return_val_if_fail (MLATTR_IS_DICTIONARY_ATTR (self), NULL);

  *n_names = mlattr_dictionary_attr_get_n_entries (self);
  return (MlattrStringAttr **) mlattr_fields (self)->parts;
}

/**
 * mlattr_dictionary_attr_get_values:
 * @self: a #MlattrDictionaryAttr
 * @n_values: (out): the length of the result
 *
 * Gets the values, in the order of their names.
 *
 * Returns: (array length=n_values) (transfer none): the values
 */
MlattrAttribute **
mlattr_dictionary_attr_get_values (MlattrDictionaryAttr *self, gsize *n_values)
{
  g_return_val_if_fail (MLATTR_IS_DICTIONARY_ATTR (self), NULL);

  *n_values = mlattr_dictionary_attr_get_n_entries (self);
  return (MlattrAttribute **) mlattr_fields (self)->parts + *n_values;
}

static int
compare_with_name (const void *key, const void *name)
{
  return g_bytes_compare (key, mlattr_fields (*(const gpointer *) name)->bytes);
}

/**
 * mlattr_dictionary_attr_lookup:
 * @self: a #MlattrDictionaryAttr
 * @name: the name
 *
 * Finds a value by its name.
 *
 * Returns: (transfer none) (nullable): the value, if there is one
 */
MlattrAttribute *
mlattr_dictionary_attr_lookup (MlattrDictionaryAttr *self, const char *name)
{
  g_return_val_if_fail (MLATTR_IS_DICTIONARY_ATTR (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  g_autoptr (GBytes) key = g_bytes_new_static (name, strlen (name));
  gsize n_entries = mlattr_dictionary_attr_get_n_entries (self);
  gpointer *found =
      bsearch (key, mlattr_fields (self)->parts, n_entries, sizeof (gpointer), compare_with_name);

  return found != NULL ? found[n_entries] : NULL;
}
