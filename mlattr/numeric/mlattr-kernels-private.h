/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-unaligned-private.h>

#include <stdbool.h>

/* Kernels are the inner loops, written once for each instruction set. They are free of GLib, so
 * that a bare cross compiler can test them. No pointer needs to be aligned. */

#define MLATTR_HEX_DIGITS "0123456789ABCDEF"

/* This describes a signed format that is narrower than f32. Magnitudes are given as the bits of an
 * f32. */
typedef struct
{
  uint32_t size;            /* bytes in the result */
  uint32_t sign_position;   /* in the result */
  uint32_t dropped_bits;    /* of the fraction */
  uint32_t smallest_normal; /* magnitude */
  uint32_t largest;         /* magnitude */
  uint32_t rebias;          /* to subtract from a normal magnitude */
  float subnormal_unit;     /* the f32 whose last bit is worth the smallest subnormal */
  bool has_negative_zero;
  uint32_t widened[256]; /* each value as an f32, if the size is 1 */
} MlattrNarrowFormat;

/* The sums are of the differences from an origin. They are finite only if all values are, and
 * otherwise the rest means nothing. */
typedef struct
{
  double sum;
  double sum_of_squares;
  float minimum;
  float maximum;
  size_t n_zeros;
} MlattrMoments;

/* This describes quantized integers of up to 8 bits. The kernels flip their sign bit, which adds
 * its value to them and makes them unsigned. The range and the zero points have that added too. */
typedef struct
{
  uint8_t sign_bit; /* 0 for unsigned integers */
  float min;
  float max;
} MlattrByteRange;

typedef struct
{
  const char *name;

  /* Returns how many bytes precede the first bad digit. */
  size_t (*hex_decode) (const char *digits, uint8_t *bytes, size_t size);
  void (*hex_encode) (const uint8_t *bytes, char *digits, size_t size);

  /* These convert to f32, and keep every bit of a NaN. */
  void (*widen_f16) (const uint8_t *source, MlattrAnyFloat *target, size_t count);
  void (*widen_bf16) (const uint8_t *source, MlattrAnyFloat *target, size_t count);
  void (*widen_bytes) (const MlattrNarrowFormat *format,
                       const uint8_t *source,
                       MlattrAnyFloat *target,
                       size_t count);

  /* These convert from f32, rounding to nearest even. They return false if any value is a NaN or
   * lies beyond the largest; the results for such values, and only those, mean nothing. */
  bool (*narrow) (const MlattrNarrowFormat *format,
                  const MlattrAnyFloat *source,
                  uint8_t *target,
                  size_t count);
  bool (*narrow_f16) (const MlattrNarrowFormat *format,
                      const MlattrAnyFloat *source,
                      uint8_t *target,
                      size_t count);
  bool (*narrow_bf16) (const MlattrNarrowFormat *format,
                       const MlattrAnyFloat *source,
                       uint8_t *target,
                       size_t count);

  /* Adds fewer than 2^32 values to @moments. The order of summation is the kernel's own. */
  void (*add_moments) (MlattrMoments *moments,
                       double origin,
                       const MlattrAnyFloat *values,
                       size_t count);

  /* These take a scale and a zero point for each element. Quantizing adds to @n_clamped, for fewer
   * than 2^32 values. It returns false if any value is a NaN; the results then mean nothing. */
  void (*dequantize) (const MlattrByteRange *range,
                      const float *scales,
                      const float *zero_points,
                      const uint8_t *source,
                      MlattrAnyFloat *target,
                      size_t count);
  bool (*quantize) (const MlattrByteRange *range,
                    const float *scales,
                    const float *zero_points,
                    const MlattrAnyFloat *source,
                    uint8_t *target,
                    size_t count,
                    size_t *n_clamped);
} MlattrKernels;

/* The scalar table is the reference. The others call it for what does not fill a vector. */
extern const MlattrKernels mlattr_kernels_scalar;
extern const MlattrKernels mlattr_kernels_avx2;
extern const MlattrKernels mlattr_kernels_neon;

/* Gives the fastest table that this processor runs. */
const MlattrKernels *mlattr_kernels_detect (void);

/* Gives the fastest table, or the scalar one if the environment has MLATTR_SIMD=scalar. */
const MlattrKernels *mlattr_kernels_get (void);

static inline MlattrNarrowFormat
mlattr_narrow_format_make (uint32_t width,
                           uint32_t fraction_bits,
                           int bias,
                           float largest,
                           bool has_negative_zero)
{
  uint32_t rebias = (uint32_t) (127 - bias) << 23;
  uint32_t dropped_bits = 23 - fraction_bits;

  return (MlattrNarrowFormat){
    .size = (width + 7) / 8,
    .sign_position = width - 1,
    .dropped_bits = dropped_bits,
    .smallest_normal = rebias + (1 << 23),
    .largest = mlattr_float_to_bits (largest),
    .rebias = rebias,
    .subnormal_unit = mlattr_float_from_bits (rebias + ((1 + dropped_bits) << 23)),
    .has_negative_zero = has_negative_zero,
  };
}
