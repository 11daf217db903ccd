/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-sink-private.h>
#include <mlattr/weights/mlattr-json-private.h>
#include <mlattr/weights/mlattr-weight-private.h>

/* Writes named tensors as a file. Their types are known beforehand and their data is asked for in
 * turn, so that one is in memory at a time. */

/* Returns a new reference to a view with the tensor's shape and element type. */
typedef MlattrView *(*MlattrViewFunc) (gpointer user_data, GError **error);

typedef struct
{
  char *name;
  MlattrShapedType *type;
  MlattrViewFunc get_view;
  gpointer user_data;
  GDestroyNotify destroy;

  /* For an archive: the entry whose note is kept, and without @get_view its bytes too. */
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

/* Takes @user_data. A name that was added before keeps its first tensor. */
void mlattr_weights_writer_add (MlattrWeightsWriter *self,
                                const char *name,
                                MlattrShapedType *type,
                                MlattrViewFunc get_view,
                                gpointer user_data,
                                GDestroyNotify destroy);

/* For an archive alone: an entry of another file, with its bytes as they are unless @get_view is
 * given. */
void mlattr_weights_writer_add_entry (MlattrWeightsWriter *self,
                                      MlattrWeight *original,
                                      MlattrShapedType *type,
                                      MlattrViewFunc get_view,
                                      gpointer user_data,
                                      GDestroyNotify destroy);

/* Both are UTF-8. mlattr_weights_get_metadata() gives the value back. */
void
mlattr_weights_writer_set_metadata (MlattrWeightsWriter *self, const char *key, const char *value);

/* These write the file and finish the sink. An error of a MlattrViewFunc is passed on as it is. */
gboolean mlattr_weights_writer_write_safetensors (MlattrWeightsWriter *self,
                                                  MlattrSink *sink,
                                                  GError **error);
gboolean
mlattr_weights_writer_write_irpa (MlattrWeightsWriter *self, MlattrSink *sink, GError **error);
