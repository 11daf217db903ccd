/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-kernels-private.h>

#include <math.h>

#define VALID 0x10

/* The table has each digit's value, plus VALID. */
static const uint8_t digit_values[256] = {
  ['0'] = 0x10, 0x11, 0x12, 0x13, 0x14, 0x15, 0x16, 0x17, 0x18, 0x19, /* to 9 */
  ['A'] = 0x1A, 0x1B, 0x1C, 0x1D, 0x1E, 0x1F,                         /* to F */
  ['a'] = 0x1A, 0x1B, 0x1C, 0x1D, 0x1E, 0x1F,                         /* to f */
};

static size_t
hex_decode (const char *digits, uint8_t *bytes, size_t size)
{
  for (size_t i = 0; i < size; i++)
    {
      uint8_t high = digit_values[(uint8_t) digits[2 * i]];
      uint8_t low = digit_values[(uint8_t) digits[2 * i + 1]];

      if ((high & low & VALID) == 0)
        return i;
      bytes[i] = high << 4 | (low & 0xF);
    }
  return size;
}

static void
hex_encode (const uint8_t *bytes, char *digits, size_t size)
{
  for (size_t i = 0; i < size; i++)
    {
      digits[2 * i] = MLATTR_HEX_DIGITS[bytes[i] >> 4];
      digits[2 * i + 1] = MLATTR_HEX_DIGITS[bytes[i] & 0xF];
    }
}

static void
widen_f16 (const uint8_t *source, MlattrAnyFloat *target, size_t count)
{
  for (size_t i = 0; i < count; i++)
    {
      uint32_t half = ((const MlattrAnyUint16 *) source)[i];
      uint32_t magnitude = half & 0x7FFF;

      if (magnitude < 0x0400)
        magnitude = mlattr_float_to_bits (magnitude * 0x1p-24f);
      else
        magnitude = (magnitude << 13) + ((magnitude < 0x7C00 ? 127 - 15 : 255 - 31) << 23);
      ((MlattrAnyUint32 *) target)[i] = (half & 0x8000) << 16 | magnitude;
    }
}

static void
widen_bf16 (const uint8_t *source, MlattrAnyFloat *target, size_t count)
{
  for (size_t i = 0; i < count; i++)
    ((MlattrAnyUint32 *) target)[i] = (uint32_t) ((const MlattrAnyUint16 *) source)[i] << 16;
}

static void
widen_bytes (const MlattrNarrowFormat *format,
             const uint8_t *source,
             MlattrAnyFloat *target,
             size_t count)
{
  for (size_t i = 0; i < count; i++)
    ((MlattrAnyUint32 *) target)[i] = format->widened[source[i]];
}

MLATTR_ALWAYS_INLINE bool
narrow_to_size (const MlattrNarrowFormat *restrict format,
                const MlattrAnyFloat *source,
                uint8_t *target,
                size_t count,
                size_t size)
{
  uint32_t below_half = (1u << (format->dropped_bits - 1)) - 1;
  bool in_range = true;

  for (size_t i = 0; i < count; i++)
    {
      uint32_t bits = ((const MlattrAnyUint32 *) source)[i];
      uint32_t magnitude = bits & INT32_MAX;
      uint32_t is_odd = magnitude >> format->dropped_bits & 1;
      uint32_t normal = (magnitude - format->rebias + below_half + is_odd) >> format->dropped_bits;

      /* The addition shifts the value to the place of a subnormal, and rounds it there. */
      uint32_t subnormal =
          mlattr_float_to_bits (mlattr_float_from_bits (magnitude) + format->subnormal_unit)
          - mlattr_float_to_bits (format->subnormal_unit);
      uint32_t code = magnitude < format->smallest_normal ? subnormal : normal;

      code |= (bits >> 31 & (format->has_negative_zero | (code != 0))) << format->sign_position;
      memcpy (target + i * size, &code, size);
      in_range &= magnitude <= format->largest;
    }
  return in_range;
}

static bool
narrow (const MlattrNarrowFormat *format,
        const MlattrAnyFloat *source,
        uint8_t *target,
        size_t count)
{
  switch (format->size)
    {
    case 1:
      return narrow_to_size (format, source, target, count, 1);
    case 2:
      return narrow_to_size (format, source, target, count, 2);
    default:
      return narrow_to_size (format, source, target, count, 3);
    }
}

static void
add_moments (MlattrMoments *moments, double origin, const MlattrAnyFloat *values, size_t count)
{
  MlattrMoments total = *moments;

  for (size_t i = 0; i < count; i++)
    {
      float value = values[i];
      double difference = value - origin;

      total.sum += difference;
      total.sum_of_squares += difference * difference;
      total.minimum = value < total.minimum ? value : total.minimum;
      total.maximum = value > total.maximum ? value : total.maximum;
      total.n_zeros += value == 0;
    }
  *moments = total;
}

static void
dequantize (const MlattrByteRange *range,
            const float *scales,
            const float *zero_points,
            const uint8_t *source,
            MlattrAnyFloat *target,
            size_t count)
{
  for (size_t i = 0; i < count; i++)
    target[i] = ((float) (source[i] ^ range->sign_bit) - zero_points[i]) * scales[i];
}

static bool
quantize (const MlattrByteRange *range,
          const float *scales,
          const float *zero_points,
          const MlattrAnyFloat *source,
          uint8_t *target,
          size_t count,
          size_t *n_clamped)
{
  for (size_t i = 0; i < count; i++)
    {
      float value = rintf (source[i] / scales[i]) + zero_points[i];

      if (isnan (value))
        return false;
      if (value < range->min || value > range->max)
        {
          value = value < range->min ? range->min : range->max;
          ++*n_clamped;
        }
      target[i] = (uint8_t) value ^ range->sign_bit;
    }
  return true;
}

const MlattrKernels mlattr_kernels_scalar = {
  .name = "scalar",
  .hex_decode = hex_decode,
  .hex_encode = hex_encode,
  .widen_f16 = widen_f16,
  .widen_bf16 = widen_bf16,
  .widen_bytes = widen_bytes,
  .narrow = narrow,
  .narrow_f16 = narrow,
  .narrow_bf16 = narrow,
  .add_moments = add_moments,
  .dequantize = dequantize,
  .quantize = quantize,
};
