/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-resource-list-private.h>

#include <mlattr/values/attributes/mlattr-dense-attrs.h>

void
mlattr_resource_list_init (MlattrResourceList *self)
{
  *self = (MlattrResourceList){
    .resources = g_ptr_array_new (),
    .by_key = g_hash_table_new (mlattr_hash, mlattr_equal),
  };
}

void
mlattr_resource_list_clear (MlattrResourceList *self)
{
  g_clear_pointer (&self->resources, g_ptr_array_unref);
  g_clear_pointer (&self->by_key, g_hash_table_unref);
}

static void
refuse (MlattrResourceList *self, gpointer refused_value, const char *reason)
{
  self->refused_value = refused_value;
  self->reason = reason;
}

/* Tells whether the text of a dialect's attribute or type names a resource or a distinct attribute.
 * Only its dialect could carry those over to another file. */
static gboolean
refers_to_file (GBytes *body)
{
  gsize size;
  const char *text = g_bytes_get_data (body, &size);

  return size > 0
         && (memmem (text, size, "dense_resource<", strlen ("dense_resource<")) != NULL
             || memmem (text, size, "distinct[", strlen ("distinct[")) != NULL);
}

gboolean
mlattr_is_same_blob (GBytes *a, GBytes *b)
{
  if (a == NULL || b == NULL)
    return a == b;
  if (g_bytes_get_data (a, NULL) == g_bytes_get_data (b, NULL))
    return g_bytes_get_size (a) == g_bytes_get_size (b);
  return g_bytes_equal (a, b);
}

void
mlattr_resource_list_add (MlattrResourceList *self, gpointer value)
{
  const MlattrFields *fields = mlattr_fields (value);

  if ((mlattr_kind (value) == MLATTR_KIND_OPAQUE_ATTR
       || mlattr_kind (value) == MLATTR_KIND_OPAQUE_TYPE)
      && refers_to_file (fields->bytes))
    refuse (self, value, "holds a resource or a distinct attribute, which would lose its identity");
  if (mlattr_kind (value) != MLATTR_KIND_DENSE_RESOURCE_ELEMENTS_ATTR)
    return;

  MlattrStringAttr *key = mlattr_dense_resource_elements_attr_get_key (value);
  gpointer first = g_hash_table_lookup (self->by_key, key);

  if (first == NULL)
    {
      g_hash_table_insert (self->by_key, key, value);
      g_ptr_array_add (self->resources, value);
    }
  else if (!mlattr_is_same_blob (mlattr_fields (first)->bytes, fields->bytes))
    refuse (self, key, "is the key of two resources with different data");
}

gboolean
mlattr_resource_list_check (MlattrResourceList *self, GError **error)
{
  return self->refused_value == NULL || mlattr_refuse (self->refused_value, self->reason, error);
}
