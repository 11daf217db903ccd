/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-encoding-private.h>

/* This tells which bit patterns of a format are not numbers. */
typedef enum
{
  MLATTR_SPECIALS_IEEE,          /* the top exponent is for infinities and NaNs */
  MLATTR_SPECIALS_ALL_ONES,      /* the largest magnitude is NaN */
  MLATTR_SPECIALS_NEGATIVE_ZERO, /* what would be -0 is NaN */
  MLATTR_SPECIALS_NONE,
} MlattrSpecials;

typedef struct
{
  const char *name;
  guint width;
  guint exponent_bits;
  guint fraction_bits;
  int bias;
  MlattrSpecials specials;
  gboolean stores_leading_bit; /* between the exponent and the fraction */
  gboolean is_unsigned;
  gboolean lacks_zero; /* and has no subnormals either */
} MlattrFloatInfo;

extern const MlattrFloatInfo mlattr_float_infos[MLATTR_N_FLOAT_FORMATS];

static inline MlattrEncoding
mlattr_encoding_for_float (MlattrFloatFormat format)
{
  return (MlattrEncoding){ MLATTR_NUMBER_FLOAT, format, mlattr_float_infos[format].width };
}

/* Tells whether the format has values that no double holds. */
static inline gboolean
mlattr_float_format_is_wide (MlattrFloatFormat format)
{
  return mlattr_float_infos[format].width > 64;
}
