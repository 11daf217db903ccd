/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/types/mlattr-quantized-type.h>
#include <mlattr/values/types/mlattr-types-private.h>

#define MLATTR_MAX_QUANTIZED_WIDTH 32

/* The integers of a quantized type: `u8`, `i8<-127:127>`. */
typedef struct
{
  guint width;
  gboolean is_signed;
  gint64 min;
  gint64 max;
} MlattrQuantizedStorage;

/* With the whole range of the width. */
gboolean mlattr_quantized_storage_init (MlattrQuantizedStorage *self,
                                        guint64 width,
                                        gboolean is_signed,
                                        GError **error);
gboolean mlattr_quantized_storage_check (const MlattrQuantizedStorage *self, GError **error);
gboolean mlattr_quantized_storage_is_narrowed (const MlattrQuantizedStorage *self);

/* The low bits of @value, as a signed or an unsigned number. */
gint64 mlattr_quantized_storage_wrap (const MlattrQuantizedStorage *self,
                                      gint64 value,
                                      gboolean is_signed);

/* All that a quantized type consists of. It owns nothing. */
typedef struct
{
  MlattrGranularity granularity;
  MlattrQuantizedStorage storage;
  MlattrType *expressed_type;

  const gint64 *axes;
  const gint64 *block_sizes;
  gsize n_axes;

  const gint64 *scale_shape;
  gsize rank;

  const double *scales;
  const gint64 *zero_points;
  gsize n_scales;
} MlattrQuantization;

/* Per axis, the block size and the shape are implied, and need not be given. */
MlattrQuantizedType *mlattr_quantized_type_new_full (const MlattrQuantization *parts,
                                                     GError **error);
MlattrQuantization mlattr_quantized_type_get_parts (MlattrQuantizedType *self);
