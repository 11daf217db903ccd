/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-float-format-private.h>

#include <gmp.h>

typedef unsigned __int128 MlattrUint128;

typedef enum
{
  MLATTR_REAL_FINITE,
  MLATTR_REAL_INFINITE,
  MLATTR_REAL_NAN,
} MlattrRealKind;

/* A real is a float independent of any format: significand × 2^exponent. A longer number keeps its
 * top 128 bits, the last of them set if any that follow are, and so rounds to each format as the
 * whole would. The significand of a NaN is its payload, starting at the top bit. */
typedef struct
{
  MlattrUint128 significand;
  int exponent;
  MlattrRealKind kind;
  gboolean is_negative;
} MlattrReal;

/* This tells how well a value fits a format. Past MLATTR_FIT_ROUNDED, nothing was stored. */
typedef enum
{
  MLATTR_FIT_EXACT,
  MLATTR_FIT_ROUNDED,
  MLATTR_FIT_OUT_OF_RANGE,
  MLATTR_FIT_NOT_POSITIVE,
  MLATTR_FIT_NOT_FINITE,
} MlattrFit;

MlattrReal mlattr_real_load (MlattrFloatFormat format, const guint8 *bits);
MlattrReal mlattr_real_from_double (double value);
MlattrReal mlattr_real_from_integer (const mpz_t value);
MlattrReal mlattr_real_get_largest (MlattrFloatFormat format);

/* These round to nearest even. A number beyond double's range becomes an infinity. */
MlattrFit mlattr_real_store (const MlattrReal *self, MlattrFloatFormat format, guint8 *bits);
MlattrFit mlattr_real_to_double (const MlattrReal *self, double *value);

/* Fails unless the value is a whole number. */
gboolean mlattr_real_to_integer (const MlattrReal *self, mpz_t value);

static inline gboolean
mlattr_real_is_zero (const MlattrReal *self)
{
  return self->kind == MLATTR_REAL_FINITE && self->significand == 0;
}

static inline int
mlattr_bit_length (MlattrUint128 number)
{
  if (number >> 64 != 0)
    return 128 - __builtin_clzll (number >> 64);
  return number != 0 ? 64 - __builtin_clzll (number) : 0;
}

/* Gives the low 128 bits of the magnitude. */
MlattrUint128 mlattr_uint128_from_integer (const mpz_t value);
