/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-sink-private.h>
#include <mlattr/values/attributes/mlattr-layout-attrs.h>
#include <mlattr/values/mlattr-view-data.h>
#include <mlattr/values/types/mlattr-types-private.h>

struct _MlattrView
{
  GObject parent_instance;

  GBytes *bytes;
  MlattrMemRefType *type;
  MlattrStridedLayoutAttr *layout;
  gboolean is_default; /* made without a constructor, so it does not own the three above */

  /* These are derived from the members above. */
  const guint8 *origin; /* the element at index 0 */
  const gint64 *shape;
  const gint64 *strides;
  gsize rank;
  guint64 n_elements;
  MlattrEncoding encoding;
  gsize element_size;
  gboolean is_contiguous;
};

/* Makes a view in row-major order of bytes whose spare bits are known to be clear. Dimensions where
 * @repeat_like has a zero stride are stored once. */
MlattrView *mlattr_view_wrap (GBytes *bytes,
                              MlattrType *element_type,
                              const gint64 *shape,
                              gsize rank,
                              const gint64 *repeat_like,
                              GError **error);

/* Wraps @bytes, which were computed from @self, with the shape and read permissions of @self. */
MlattrView *mlattr_view_wrap_result (MlattrView *self,
                                     GBytes *bytes,
                                     MlattrType *element_type,
                                     const gint64 *repeat_like,
                                     GError **error);

/* Makes a view in which one element stands for all those of @type. */
MlattrView *mlattr_view_wrap_splat (GBytes *element, MlattrShapedType *type, GError **error);

/* Gives @type, or fails if its shape is not the view's. For NULL, it makes a tensor type like the
 * view's. */
MlattrShapedType *
mlattr_view_choose_type (MlattrView *self, MlattrShapedType *type, GError **error);

/* Gives the view with each dimension of stride zero cut to one element. @times is how often that
 * part occurs in the whole. */
MlattrView *mlattr_view_drop_repeats (MlattrView *self, guint64 *times);

/* Gives elements in row-major order: in place if the view is contiguous, or else copied to
 * @scratch. */
const guint8 *mlattr_view_peek (MlattrView *self, guint64 first, gsize count, guint8 *scratch);

/* This iterator steps through a view in runs that fit the processor's cache. */
typedef struct
{
  MlattrView *view;
  gsize limit; /* the most elements in a run */
  guint8 *scratch;

  guint64 first;
  gsize count;
  const guint8 *data;
} MlattrRuns;

void mlattr_runs_init (MlattrRuns *self, MlattrView *view, gsize limit);
gboolean mlattr_runs_next (MlattrRuns *self);
void mlattr_runs_clear (MlattrRuns *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrRuns, mlattr_runs_clear)

/* Writes the elements in row-major order, converted if @element_type is given. */
void mlattr_view_write_to_sink (MlattrView *self, MlattrType *element_type, MlattrSink *sink);
