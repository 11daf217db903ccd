/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-entries-private.h>

#include <mlattr/base/mlattr-checked-private.h>
#include <mlattr/ir/mlattr-table-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

const char *const mlattr_subview_list_names[3] = { "static_offsets", "static_sizes",
                                                   "static_strides" };

MlattrEntries
mlattr_entries_new (void)
{
  return (MlattrEntries){ g_ptr_array_new_with_free_func (g_object_unref),
                          g_ptr_array_new_with_free_func (g_object_unref) };
}

void
mlattr_entries_clear (MlattrEntries *self)
{
  g_clear_pointer (&self->names, g_ptr_array_unref);
  g_clear_pointer (&self->values, g_ptr_array_unref);
}

static void
add (MlattrEntries *self, gpointer name, gpointer value)
{
  g_ptr_array_add (self->names, g_object_ref (name));
  g_ptr_array_add (self->values, g_object_ref (value));
}

void
mlattr_entries_take (MlattrEntries *self, const char *name, gpointer value)
{
  if (value == NULL)
    return;

  g_ptr_array_add (self->names, mlattr_string_attr_new (name));
  g_ptr_array_add (self->values, value);
}

void
mlattr_entries_remove (MlattrEntries *self, const char *name)
{
  for (guint i = self->names->len; i-- > 0;)
    if (g_strcmp0 (mlattr_string_attr_get_value (self->names->pdata[i], NULL), name) == 0)
      {
        g_ptr_array_remove_index (self->names, i);
        g_ptr_array_remove_index (self->values, i);
      }
}

void
mlattr_entries_add_all (MlattrEntries *self, MlattrDictionaryAttr *dictionary)
{
  gsize count;
  MlattrStringAttr **names = mlattr_dictionary_attr_get_names (dictionary, &count);
  MlattrAttribute **values = mlattr_dictionary_attr_get_values (dictionary, &count);

  for (gsize i = 0; i < count; i++)
    add (self, names[i], values[i]);
}

MlattrDictionaryAttr *
mlattr_entries_to_dictionary (MlattrEntries *self, GError **error)
{
  return mlattr_dictionary_attr_new ((MlattrStringAttr **) self->names->pdata, self->names->len,
                                     (MlattrAttribute **) self->values->pdata, self->values->len,
                                     error);
}

gboolean
mlattr_entries_split (MlattrEntries *self,
                      const char *name,
                      MlattrDictionaryAttr **properties,
                      MlattrDictionaryAttr **attributes,
                      GError **error)
{
  g_auto (MlattrEntries) inherent = mlattr_entries_new (), others = mlattr_entries_new ();

  for (guint i = 0; i < self->names->len; i++)
    {
      const char *key = mlattr_string_attr_get_value (self->names->pdata[i], NULL);
      gboolean is_property = key != NULL && mlattr_table_has_property (name, key);

      add (is_property ? &inherent : &others, self->names->pdata[i], self->values->pdata[i]);
    }

  *properties = *attributes = NULL;
  if (inherent.names->len > 0
      && (*properties = mlattr_entries_to_dictionary (&inherent, error)) == NULL)
    return FALSE;
  return others.names->len == 0
         || (*attributes = mlattr_entries_to_dictionary (&others, error)) != NULL;
}

MlattrDenseArrayAttr *
mlattr_make_segments (const gint32 *sizes, gsize count)
{
  g_autoptr (MlattrIntegerType) i32 =
      mlattr_integer_type_new (32, MLATTR_SIGNEDNESS_SIGNLESS, NULL);
  g_autoptr (GBytes) data = g_bytes_new (sizes, count * sizeof *sizes);

  return mlattr_dense_array_attr_new (MLATTR_TYPE (i32), data, NULL);
}

MlattrDenseArrayAttr *
mlattr_make_extents (const gint64 *extents, gsize count)
{
  gint64 *stored = g_new (gint64, count);

  for (gsize i = 0; i < count; i++)
    stored[i] = mlattr_extent_to_file (extents[i]);

  g_autoptr (GBytes) data = g_bytes_new_take (stored, count * sizeof *stored);
  return mlattr_dense_array_attr_new (mlattr_type_peek_i64 (), data, NULL);
}

MlattrShapedType *
mlattr_tensor_like (MlattrShapedType *type, GError **error)
{
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);

  return mlattr_tensor_of (shape, rank, mlattr_shaped_type_get_element_type (type), error);
}
