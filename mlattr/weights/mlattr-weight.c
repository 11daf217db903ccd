/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-weight-private.h>

#include <mlattr/weights/mlattr-tensor-bytes-private.h>

MlattrWeight *
mlattr_weight_new (const char *name, gsize name_length)
{
  MlattrWeight *self = g_atomic_rc_box_new0 (MlattrWeight);

  self->name = g_strndup (name, name_length);
  return self;
}

MlattrWeight *
mlattr_weight_ref (MlattrWeight *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
weight_clear (gpointer data)
{
  MlattrWeight *self = data;

  g_free (self->name);
  g_clear_pointer (&self->data, g_bytes_unref);
  g_clear_object (&self->type);
  g_clear_object (&self->stored_type);
  g_clear_error (&self->error);
  g_clear_pointer (&self->note, g_bytes_unref);
}

void
mlattr_weight_unref (MlattrWeight *self)
{
  g_atomic_rc_box_release_full (self, weight_clear);
}

gboolean
mlattr_prefix_tensor_name (const char *name, GError **error)
{
  g_autofree char *quoted = mlattr_quote (name, -1);

  g_prefix_error (error, "tensor %s: ", quoted);
  return FALSE;
}

static GBytes *
rotate (GBytes *pattern, guint64 offset)
{
  gsize period;
  const guint8 *source = g_bytes_get_data (pattern, &period);
  guint8 *rotated = g_malloc (period);

  for (gsize i = 0; i < period; i++)
    rotated[i] = source[(offset + i) % period];
  return g_bytes_new_take (rotated, period);
}

MlattrView *
mlattr_weight_read_as (MlattrWeight *self, MlattrShapedType *type, guint64 offset, GError **error)
{
  guint64 size;

  if (!mlattr_tensor_bytes_measure (type, &size, error))
    return NULL;
  g_assert (offset <= self->length && size <= self->length - offset);

  if (self->is_splat)
    {
      g_autoptr (GBytes) pattern = rotate (self->data, offset);
      return mlattr_tensor_bytes_read_repeated (type, pattern, error);
    }

  g_autoptr (GBytes) bytes = g_bytes_new_from_bytes (self->data, offset, size);
  return mlattr_tensor_bytes_read (type, bytes, error);
}

static MlattrView *
get_stored_view (MlattrWeight *self, GError **error)
{
  if (self->error != NULL)
    {
      g_propagate_error (error, g_error_copy (self->error));
      return NULL;
    }
  if (self->is_splat)
    return mlattr_weight_read_as (self, self->stored_type, 0, error);
  return mlattr_tensor_bytes_read (self->stored_type, self->data, error);
}

MlattrView *
mlattr_weight_get_view (MlattrWeight *self, GError **error)
{
  g_autoptr (MlattrView) stored = get_stored_view (self, error);

  if (stored == NULL)
    return NULL;
  return mlattr_view_convert (stored, mlattr_shaped_type_get_element_type (self->type), error);
}

MlattrView *
mlattr_weight_get_view_for (MlattrWeight *self, MlattrShapedType *type, GError **error)
{
  if (self->is_typed || self->error != NULL)
    return get_stored_view (self, error);

  if (!mlattr_tensor_bytes_check_for_iree (type, error))
    return NULL;
  if (!mlattr_tensor_bytes_check (type, self->length, error))
    return NULL;
  return mlattr_weight_read_as (self, type, 0, error);
}
