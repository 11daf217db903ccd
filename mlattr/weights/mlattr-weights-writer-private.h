/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-sink-private.h>
#include <mlattr/weights/mlattr-json-private.h>
#include <mlattr/weights/mlattr-weight-private.h>

/* A weights writer writes named tensors as a file. It knows their types beforehand and asks for
 * their data in turn, so that only one is in memory at a time. */

/* Returns a new reference to a view with the tensor's shape and element type. */
typedef MlattrView *(*MlattrViewFunc) (gpointer user_data, GError **error);

typedef struct
{
  char *name;
  MlattrShapedType *type;
  MlattrViewFunc get_view;
  gpointer user_data;
  GDestroyNotify destroy;

  /* An archive keeps the note of this entry, and without @get_view its bytes too. It may be
   * NULL. */
  MlattrWeight *original;
} MlattrPendingTensor;

typedef struct
{
  GPtrArray *tensors; /* MlattrPendingTensor */
  GHashTable *names;  /* of the tensors */
  json_t *metadata;
} MlattrWeightsWriter;

MlattrWeightsWriter *mlattr_weights_writer_new (void);
void mlattr_weights_writer_free (MlattrWeightsWriter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrWeightsWriter, mlattr_weights_writer_free)

/* Adds a tensor, and takes @user_data. If the name was added before, the first tensor stays. */
void mlattr_weights_writer_add (MlattrWeightsWriter *self,
                                const char *name,
                                MlattrShapedType *type,
                                MlattrViewFunc get_view,
                                gpointer user_data,
                                GDestroyNotify destroy);

/* Adds an entry of another file, which only an archive can take. Its bytes are copied unless
 * @get_view is given. */
void mlattr_weights_writer_add_entry (MlattrWeightsWriter *self,
                                      MlattrWeight *original,
                                      MlattrShapedType *type,
                                      MlattrViewFunc get_view,
                                      gpointer user_data,
                                      GDestroyNotify destroy);

/* Sets a string that mlattr_weights_get_metadata() gives back. @key and @value must be UTF-8. */
void
mlattr_weights_writer_set_metadata (MlattrWeightsWriter *self, const char *key, const char *value);

/* These write the file and finish the sink. An error of a MlattrViewFunc is passed on as it is. */
gboolean mlattr_weights_writer_write_safetensors (MlattrWeightsWriter *self,
                                                  MlattrSink *sink,
                                                  GError **error);
gboolean
mlattr_weights_writer_write_irpa (MlattrWeightsWriter *self, MlattrSink *sink, GError **error);
