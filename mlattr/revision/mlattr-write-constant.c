/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/revision/mlattr-write-constant-private.h>

#include <mlattr/revision/mlattr-quantized-values-private.h>

typedef struct
{
  MlattrRevision *revision;
  guint index;
} Tensor;

static MlattrView *
get_view (gpointer data, GError **error)
{
  Tensor *tensor = data;

  return mlattr_source_get_view (tensor->revision->source, tensor->index,
                                 mlattr_revision_get_edit (tensor->revision, tensor->index), error);
}

static MlattrView *
get_real_view (gpointer data, GError **error)
{
  Tensor *tensor = data;

  return mlattr_source_dequantize (tensor->revision->source, tensor->index,
                                   mlattr_revision_get_edit (tensor->revision, tensor->index),
                                   error);
}

static Tensor *
tensor_new (MlattrRevision *revision, guint index)
{
  return g_memdup2 (&(Tensor){ .revision = revision, .index = index }, sizeof (Tensor));
}

void
mlattr_write_constant_as (MlattrWeightsWriter *writer,
                          const char *name,
                          MlattrRevision *revision,
                          guint index,
                          MlattrWeight *original)
{
  MlattrShapedType *type = mlattr_source_get_record (revision->source, index)->type;
  Tensor *tensor = tensor_new (revision, index);

  if (original != NULL)
    mlattr_weights_writer_add_entry (writer, original, type, get_view, tensor, g_free);
  else
    mlattr_weights_writer_add (writer, name, type, get_view, tensor, g_free);
}

void
mlattr_write_real_values_as (MlattrWeightsWriter *writer,
                             const char *name,
                             MlattrRevision *revision,
                             guint index,
                             MlattrShapedType *real_type)
{
  mlattr_weights_writer_add (writer, name, real_type, get_real_view, tensor_new (revision, index),
                             g_free);
}

MlattrRevision *
mlattr_pending_tensor_get_constant (const MlattrPendingTensor *self, guint *index)
{
  const Tensor *tensor = self->user_data;

  if (self->get_view != get_view && self->get_view != get_real_view)
    return NULL;

  *index = tensor->index;
  return tensor->revision;
}
