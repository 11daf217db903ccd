/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-source-private.h>

#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-view-private.h>

static void
source_clear (gpointer data)
{
  MlattrSource *self = data;

  self->klass->clear (self);
  g_array_unref (self->sites);
  g_bytes_unref (self->bytes);
}

gpointer
mlattr_source_new (const MlattrSourceClass *klass, gsize size, GBytes *bytes)
{
  MlattrSource *self = g_atomic_rc_box_alloc0 (size);

  *self =
      (MlattrSource){ klass, g_bytes_ref (bytes), g_array_new (FALSE, FALSE, sizeof (MlattrSite)) };
  return self;
}

void
mlattr_source_unref (MlattrSource *self)
{
  g_atomic_rc_box_release_full (self, source_clear);
}

void
mlattr_source_add_site (MlattrSource *self, const MlattrSite *site, guint *group)
{
  guint index = self->sites->len;
  MlattrSite *added =
      &g_array_index (g_array_append_vals (self->sites, site, 1), MlattrSite, index);

  if (group != NULL && *group == 0)
    *group = index + 1;
  added->first_sharer = group != NULL ? *group - 1 : index;
  added->next_sharer = 0;
  if (added->first_sharer == index)
    return;

  MlattrSite *first = &g_array_index (self->sites, MlattrSite, added->first_sharer);
  added->next_sharer = first->next_sharer;
  first->next_sharer = index;
}

static void
edit_clear (gpointer data)
{
  MlattrEdit *self = data;

  g_clear_object (&self->key);
  g_clear_object (&self->value);
  g_clear_object (&self->view);
}

void
mlattr_edit_unref (MlattrEdit *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, edit_clear);
}

static MlattrElementsAttr *
to_resource (MlattrView *view, MlattrShapedType *type, const MlattrEdit *edit, GError **error)
{
  g_autoptr (MlattrView) converted =
      mlattr_view_convert (view, mlattr_shaped_type_get_element_type (type), error);
  g_autoptr (GBytes) data = converted != NULL ? mlattr_view_to_bytes (converted, error) : NULL;

  return data != NULL ? (MlattrElementsAttr *) mlattr_dense_resource_elements_attr_new (
             type, edit->key, data, edit->alignment, error)
                      : NULL;
}

MlattrElementsAttr *
mlattr_edit_get_value (const MlattrEdit *edit, MlattrSource *source, GError **error)
{
  MlattrShapedType *type = mlattr_source_get_site (source, edit->index)->type;
  g_autoptr (MlattrElementsAttr) value = NULL;
  g_autoptr (MlattrView) view = NULL;

  if (edit->storage == MLATTR_STORAGE_NO_DATA)
    return (MlattrElementsAttr *) mlattr_dense_resource_elements_attr_new (type, edit->key, NULL, 0,
                                                                           error);

  if (edit->view == NULL
      && (value = edit->value != NULL ? g_object_ref (edit->value)
                                      : source->klass->decode (source, edit->index, error))
             == NULL)
    return NULL;
  if (edit->storage != MLATTR_STORAGE_RESOURCE && value != NULL
      && !MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (value)
      && mlattr_equal (type, mlattr_elements_attr_get_shaped_type (value)))
    return g_steal_pointer (&value);

  if ((view =
           value != NULL ? mlattr_elements_attr_get_view (value, error) : g_object_ref (edit->view))
      == NULL)
    return NULL;
  if (edit->storage == MLATTR_STORAGE_RESOURCE)
    return to_resource (view, type, edit, error);
  return (MlattrElementsAttr *) mlattr_dense_elements_attr_new_from_view (view, type, error);
}

void
mlattr_measure_value (MlattrElementsAttr *value, MlattrStorage *storage, guint64 *size)
{
  const MlattrFields *fields = mlattr_fields (value);

  *storage = mlattr_elements_attr_is_splat (value) ? MLATTR_STORAGE_SPLAT : MLATTR_STORAGE_INLINE;
  *size = fields->bytes != NULL ? g_bytes_get_size (fields->bytes) : 0;

  if (MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (value))
    {
      *storage = fields->bytes != NULL ? MLATTR_STORAGE_RESOURCE : MLATTR_STORAGE_NO_DATA;
      return;
    }

  /* What follows the type is strings, or a sparse constant's indices and values. */
  for (gsize i = 1; i < fields->n_parts; i++)
    *size += mlattr_fields (fields->parts[i])->bytes != NULL
                 ? g_bytes_get_size (mlattr_fields (fields->parts[i])->bytes)
                 : 0;
  if (MLATTR_IS_SPARSE_ELEMENTS_ATTR (value))
    *storage = MLATTR_STORAGE_SPARSE;
}

gboolean
mlattr_is_elided_key (const guint8 *key, gsize length)
{
  return length == strlen (MLATTR_ELIDED_KEY) && memcmp (key, MLATTR_ELIDED_KEY, length) == 0;
}
