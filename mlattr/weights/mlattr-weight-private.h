/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view.h>

/* This is one named tensor of a file. It does not change once its file is read, and its data is not
 * touched until a view is asked for. */
typedef struct
{
  char *name;
  GBytes *data; /* of a splat, the pattern that repeats */
  gboolean is_splat;
  guint64 offset; /* in the file */
  guint64 length; /* in bytes, a splat's in full */

  MlattrShapedType *type;        /* the MLIR type that it was written from */
  MlattrShapedType *stored_type; /* of the bytes, whose elements may be widened */
  gboolean is_typed;             /* if not, the types are plain words */
  GError *error;                 /* why it has no type, though it has bytes */

  GBytes *note; /* what an IREE archive says beside the data, or NULL */
} MlattrWeight;

MlattrWeight *mlattr_weight_new (const char *name, gsize name_length);
MlattrWeight *mlattr_weight_ref (MlattrWeight *self);
void mlattr_weight_unref (MlattrWeight *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrWeight, mlattr_weight_unref)

/* Returns a view with the element type that the tensor was written from. */
MlattrView *mlattr_weight_get_view (MlattrWeight *self, GError **error);

/* Returns a view of the stored elements, which may be widened. If the file gives no type, they are
 * read as @type. */
MlattrView *mlattr_weight_get_view_for (MlattrWeight *self, MlattrShapedType *type, GError **error);

/* Reads the bytes from @offset on as @type, whatever the file says. There must be enough of
 * them. */
MlattrView *
mlattr_weight_read_as (MlattrWeight *self, MlattrShapedType *type, guint64 offset, GError **error);

/* Puts a tensor's name before the message, and returns FALSE. */
gboolean mlattr_prefix_tensor_name (const char *name, GError **error);
