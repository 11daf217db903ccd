/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-elements-attr.h>
#include <mlattr/values/mlattr-view-private.h>

/* This many doubles are read at a time, since they fit the stack and the processor's cache. */
#define MLATTR_NUMBERS_RUN 2048

/* These are the numbers that a constant stores, without expanding a splat or a sparse one. */
typedef struct
{
  MlattrView *view;     /* contiguous */
  guint64 times;        /* how many elements each of them stands for */
  GArray *indices;      /* of a sparse constant: where each is, as gint64; otherwise NULL */
  guint64 n_more_zeros; /* of a sparse constant: the elements that it leaves out */
} MlattrNumbers;

gboolean mlattr_numbers_init (MlattrNumbers *self, MlattrElementsAttr *value, GError **error);
void mlattr_numbers_clear (MlattrNumbers *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrNumbers, mlattr_numbers_clear)

/* Reads every @stride-th stored number, as mlattr_load_doubles() does. */
void mlattr_numbers_read (const MlattrNumbers *self,
                          guint64 first,
                          gint64 stride,
                          gsize count,
                          double *values);
double mlattr_numbers_get (const MlattrNumbers *self, guint64 position);

/* Converts elements to doubles as the statistics count them: a complex number gives its magnitude,
 * and a finite number beyond a double's range stays finite. */
void mlattr_load_doubles (const MlattrEncoding *encoding,
                          const guint8 *data,
                          gsize count,
                          double *values);
