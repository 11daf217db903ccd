/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-weights-writer-private.h>

static void
pending_tensor_free (gpointer data)
{
  MlattrPendingTensor *tensor = data;

  if (tensor->destroy != NULL)
    tensor->destroy (tensor->user_data);
  g_clear_object (&tensor->type);
  g_clear_pointer (&tensor->original, mlattr_weight_unref);
  g_free (tensor->name);
  g_free (tensor);
}

MlattrWeightsWriter *
mlattr_weights_writer_new (void)
{
  MlattrWeightsWriter *self = g_new (MlattrWeightsWriter, 1);

  self->tensors = g_ptr_array_new_with_free_func (pending_tensor_free);
  self->names = g_hash_table_new (g_str_hash, g_str_equal);
  self->metadata = json_object ();
  return self;
}

void
mlattr_weights_writer_free (MlattrWeightsWriter *self)
{
  json_decref (self->metadata);
  g_hash_table_unref (self->names);
  g_ptr_array_unref (self->tensors);
  g_free (self);
}

void
mlattr_weights_writer_add (MlattrWeightsWriter *self,
                           const char *name,
                           MlattrShapedType *type,
                           MlattrViewFunc get_view,
                           gpointer user_data,
                           GDestroyNotify destroy)
{
  MlattrPendingTensor *tensor = g_new (MlattrPendingTensor, 1);

  *tensor = (MlattrPendingTensor){
    .name = g_strdup (name),
    .type = type != NULL ? g_object_ref (type) : NULL,
    .get_view = get_view,
    .user_data = user_data,
    .destroy = destroy,
  };
  if (g_hash_table_contains (self->names, name))
    {
      pending_tensor_free (tensor);
      return;
    }

  g_hash_table_add (self->names, tensor->name);
  g_ptr_array_add (self->tensors, tensor);
}

void
mlattr_weights_writer_add_entry (MlattrWeightsWriter *self,
                                 MlattrWeight *original,
                                 MlattrShapedType *type,
                                 MlattrViewFunc get_view,
                                 gpointer user_data,
                                 GDestroyNotify destroy)
{
  guint index = self->tensors->len;

  mlattr_weights_writer_add (self, original->name, type, get_view, user_data, destroy);
  if (index < self->tensors->len)
    ((MlattrPendingTensor *) self->tensors->pdata[index])->original = mlattr_weight_ref (original);
}

void
mlattr_weights_writer_set_metadata (MlattrWeightsWriter *self, const char *key, const char *value)
{
  json_object_set_new (self->metadata, key, json_string (value));
}
