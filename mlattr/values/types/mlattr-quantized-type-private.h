/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/types/mlattr-quantized-type.h>
#include <mlattr/values/types/mlattr-types-private.h>

#define MLATTR_MAX_QUANTIZED_WIDTH 32

/* This describes the numbers that a quantized type stores: `u8`, `ui8`, `i8<-127:127>`,
 * `f8E4M3FN`. */
typedef struct
{
  guint width;
  gboolean is_signed;
  gboolean is_signless; /* to MLIR `u8` is a signless `i8` and a flag, and so differs from `ui8` */
  gboolean is_float;
  MlattrFloatFormat format; /* of a float */
  gint64 min;
  gint64 max;
} MlattrQuantizedStorage;

/* These set `min` and `max` to the type's whole range. The first makes signless integers. */
gboolean mlattr_quantized_storage_init (MlattrQuantizedStorage *self,
                                        guint64 width,
                                        gboolean is_signed,
                                        GError **error);
gboolean mlattr_quantized_storage_init_float (MlattrQuantizedStorage *self,
                                              MlattrFloatFormat format,
                                              GError **error);

/* @type is the storage type as MLIR has it, and @is_signed counts only if that is an integer. */
gboolean mlattr_quantized_storage_init_from_type (MlattrQuantizedStorage *self,
                                                  MlattrType *type,
                                                  gboolean is_signed,
                                                  GError **error);
MlattrType *mlattr_quantized_storage_dup_type (const MlattrQuantizedStorage *self);

gboolean mlattr_quantized_storage_check (const MlattrQuantizedStorage *self, GError **error);
gboolean mlattr_quantized_storage_is_narrowed (const MlattrQuantizedStorage *self);

/* Gives the low bits of @value, as a signed or an unsigned number. */
gint64 mlattr_quantized_storage_wrap (const MlattrQuantizedStorage *self,
                                      gint64 value,
                                      gboolean is_signed);

/* This is all that a quantized type consists of. It owns none of its pointers. */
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

/* For a type that is quantized per axis, `block_sizes` and `scale_shape` need not be set. */
MlattrQuantizedType *mlattr_quantized_type_new_full (const MlattrQuantization *parts,
                                                     GError **error);
MlattrQuantization mlattr_quantized_type_get_parts (MlattrQuantizedType *self);
