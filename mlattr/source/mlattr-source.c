/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/source/mlattr-source-private.h>

#include <mlattr/source/mlattr-names-private.h>
#include <mlattr/source/mlattr-parameters-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>

void
mlattr_offer_name (MlattrChosenName *self,
                   MlattrNameOrigin origin,
                   gconstpointer text,
                   gsize length)
{
  if (length > 0 && origin > self->origin)
    *self = (MlattrChosenName){ text, MIN (length, G_MAXUINT), origin };
}

static void
source_clear (gpointer data)
{
  MlattrSource *self = data;

  g_clear_pointer (&self->users, mlattr_users_free);
  g_clear_pointer (&self->names, mlattr_names_free);
  g_clear_pointer (&self->parameters, mlattr_parameters_free);
  g_clear_pointer (&self->jax_export, g_bytes_unref);
  self->klass->clear (self);
  g_array_unref (self->records);
  g_bytes_unref (self->bytes);
}

gpointer
mlattr_source_new (const MlattrSourceClass *klass, gsize size, GBytes *bytes)
{
  MlattrSource *self = g_atomic_rc_box_alloc0 (size);

  self->klass = klass;
  self->bytes = g_bytes_ref (bytes);
  self->records = g_array_new (FALSE, FALSE, sizeof (MlattrConstantRecord));
  return self;
}

MlattrSource *
mlattr_source_ref (MlattrSource *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
mlattr_source_unref (MlattrSource *self)
{
  g_atomic_rc_box_release_full (self, source_clear);
}

guint
mlattr_source_add_record (MlattrSource *self, const MlattrConstantRecord *record, guint *group)
{
  guint index = self->records->len;

  g_array_append_vals (self->records, record, 1);

  MlattrConstantRecord *added = &g_array_index (self->records, MlattrConstantRecord, index);
  added->first_blob_user = index;
  added->next_blob_user = 0;
  if (group == NULL)
    return index;

  /* A group holds 1 + the index of its last member. */
  if (*group != 0)
    {
      MlattrConstantRecord *last = &g_array_index (self->records, MlattrConstantRecord, *group - 1);

      added->first_blob_user = last->first_blob_user;
      last->next_blob_user = index;
    }
  *group = index + 1;
  return index;
}

static guint64
measure_bytes (gconstpointer value)
{
  GBytes *bytes = mlattr_fields (value)->bytes;

  return bytes != NULL ? g_bytes_get_size (bytes) : 0;
}

MlattrStorage
mlattr_measure_value (MlattrElementsAttr *value, guint64 *size)
{
  const MlattrFields *fields = mlattr_fields (value);

  *size = measure_bytes (value);
  if (MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (value))
    return fields->bytes != NULL ? MLATTR_STORAGE_RESOURCE : MLATTR_STORAGE_NO_DATA;

  /* The parts after the type are strings, or a sparse constant's indices and values. */
  for (gsize i = 1; i < fields->n_parts; i++)
    *size += measure_bytes (fields->parts[i]);

  if (MLATTR_IS_SPARSE_ELEMENTS_ATTR (value))
    return MLATTR_STORAGE_SPARSE;
  return mlattr_elements_attr_is_splat (value) ? MLATTR_STORAGE_SPLAT : MLATTR_STORAGE_INLINE;
}
