/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view.h>

/* One named tensor of a file. It does not change once its file is read, and its data is not
 * touched until a view is asked for. */
typedef struct
{
  char *name;
  GBytes *data; /* of a splat, the pattern that repeats */
  gboolean is_splat;
  guint64 offset; /* in the file */
  guint64 length; /* in bytes, a splat's in full */

  MlattrShapedType *type;        /* that it stands for */
  MlattrShapedType *stored_type; /* of the bytes, whose elements may be widened */
  gboolean is_typed;             /* or else the file gives no type, and these are words */
  GError *error;                 /* why it has no type, though it has bytes */

  GBytes *note; /* what an IREE archive says beside the data, or NULL */
} MlattrWeight;

MlattrWeight *mlattr_weight_new (const char *name, gsize name_length);
MlattrWeight *mlattr_weight_ref (MlattrWeight *self);
void mlattr_weight_unref (MlattrWeight *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrWeight, mlattr_weight_unref)

/* With the type that it stands for. */
MlattrView *mlattr_weight_get_view (MlattrWeight *self, GError **error);

/* For a constant of @type, which gives the type if the file does not. It may be widened. */
MlattrView *mlattr_weight_get_view_for (MlattrWeight *self, MlattrShapedType *type, GError **error);

/* The bytes from @offset on, taken to be of @type whatever the file says. They must suffice. */
MlattrView *
mlattr_weight_read_as (MlattrWeight *self, MlattrShapedType *type, guint64 offset, GError **error);

/* Puts a tensor's name before the message. Yields FALSE. */
gboolean mlattr_blame_tensor (const char *name, GError **error);
