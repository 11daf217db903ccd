/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/numeric/mlattr-float-format.h>

#define MLATTR_N_FLOAT_FORMATS (MLATTR_FLOAT_FORMAT_F8E5M3FNU + 1)

/* The largest element is a complex number of the widest integers, and has this many bytes. */
#define MLATTR_MAX_ELEMENT_SIZE (2 * MLATTR_MAX_ELEMENT_WIDTH / 8)

typedef enum
{
  MLATTR_NUMBER_SIGNED,
  MLATTR_NUMBER_UNSIGNED,
  MLATTR_NUMBER_FLOAT,
} MlattrNumberKind;

/* An encoding tells how a number lies in memory: little-endian in whole bytes with the spare high
 * bits zero, at any alignment. A complex number is two of these, the real part first. */
typedef struct
{
  MlattrNumberKind kind;
  MlattrFloatFormat format; /* of a float */
  guint width;              /* bits in one part */
  gboolean is_complex;
} MlattrEncoding;

static inline gsize
mlattr_encoding_get_part_size (const MlattrEncoding *self)
{
  return (self->width + 7) / 8;
}

static inline gsize
mlattr_encoding_get_size (const MlattrEncoding *self)
{
  return mlattr_encoding_get_part_size (self) * (self->is_complex ? 2 : 1);
}

static inline gboolean
mlattr_encoding_has_same_parts (const MlattrEncoding *self, const MlattrEncoding *other)
{
  return self->kind == other->kind && self->width == other->width
         && (self->kind != MLATTR_NUMBER_FLOAT || self->format == other->format);
}

const char *mlattr_float_format_get_name (MlattrFloatFormat format);
guint mlattr_float_format_get_width (MlattrFloatFormat format);
gboolean mlattr_float_format_from_name (const char *name, gsize length, MlattrFloatFormat *format);
