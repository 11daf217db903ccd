/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* These types access numbers at any address, inside memory of any type. The header is free of GLib,
 * because the kernels include it. */
#define MLATTR_UNALIGNED __attribute__ ((aligned (1), may_alias))

typedef uint16_t MLATTR_UNALIGNED MlattrAnyUint16;
typedef uint32_t MLATTR_UNALIGNED MlattrAnyUint32;
typedef uint64_t MLATTR_UNALIGNED MlattrAnyUint64;
typedef float MLATTR_UNALIGNED MlattrAnyFloat;
typedef double MLATTR_UNALIGNED MlattrAnyDouble;

/* This marks a loop that callers specialize by passing it constants. */
#define MLATTR_ALWAYS_INLINE static inline __attribute__ ((always_inline))

/* Calls such a loop with @size last, as a constant if it is a usual one: memcpy() is then a
 * move. */
#define MLATTR_CALL_WITH_SIZE(size, func, ...)                                                     \
  ((size) == 1   ? func (__VA_ARGS__, 1)                                                           \
   : (size) == 2 ? func (__VA_ARGS__, 2)                                                           \
   : (size) == 4 ? func (__VA_ARGS__, 4)                                                           \
   : (size) == 8 ? func (__VA_ARGS__, 8)                                                           \
                 : func (__VA_ARGS__, size))

static inline uint32_t
mlattr_float_to_bits (float value)
{
  return *(MlattrAnyUint32 *) &value;
}

static inline float
mlattr_float_from_bits (uint32_t bits)
{
  return *(MlattrAnyFloat *) &bits;
}

static inline uint64_t
mlattr_double_to_bits (double value)
{
  return *(MlattrAnyUint64 *) &value;
}

static inline double
mlattr_double_from_bits (uint64_t bits)
{
  return *(MlattrAnyDouble *) &bits;
}
