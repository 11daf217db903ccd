/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-kernels-private.h>

#ifdef __aarch64__

#include <arm_neon.h>

/* Memory is read and written as bytes, which need no alignment. */
static inline uint32x4_t
load_words (const void *source)
{
  return vreinterpretq_u32_u8 (vld1q_u8 (source));
}

static inline void
store_words (void *target, uint32x4_t words)
{
  vst1q_u8 (target, vreinterpretq_u8_u32 (words));
}

/* What is not a digit gets a value above 15. */
static inline uint8x16_t
get_digit_values (uint8x16_t text)
{
  uint8x16_t decimal = vsubq_u8 (text, vdupq_n_u8 ('0'));
  uint8x16_t letter = vsubq_u8 (vorrq_u8 (text, vdupq_n_u8 (0x20)), vdupq_n_u8 ('a'));

  return vbslq_u8 (vcltq_u8 (decimal, vdupq_n_u8 (10)), decimal,
                   vqaddq_u8 (letter, vdupq_n_u8 (10)));
}

static size_t
hex_decode (const char *digits, uint8_t *bytes, size_t size)
{
  size_t i = 0;

  for (; i + 16 <= size; i += 16)
    {
      uint8x16x2_t text = vld2q_u8 ((const uint8_t *) digits + 2 * i);
      uint8x16_t high = get_digit_values (text.val[0]);
      uint8x16_t low = get_digit_values (text.val[1]);

      if (vmaxvq_u8 (vorrq_u8 (high, low)) > 0xF)
        break;
      vst1q_u8 (bytes + i, vsliq_n_u8 (low, high, 4));
    }
  return i + mlattr_kernels_scalar.hex_decode (digits + 2 * i, bytes + i, size - i);
}

static void
hex_encode (const uint8_t *bytes, char *digits, size_t size)
{
  const uint8x16_t table = vld1q_u8 ((const uint8_t *) MLATTR_HEX_DIGITS);
  size_t i = 0;

  for (; i + 16 <= size; i += 16)
    {
      uint8x16_t vector = vld1q_u8 (bytes + i);
      uint8x16x2_t text = { { vqtbl1q_u8 (table, vshrq_n_u8 (vector, 4)),
                              vqtbl1q_u8 (table, vandq_u8 (vector, vdupq_n_u8 (0xF))) } };

      vst2q_u8 ((uint8_t *) digits + 2 * i, text);
    }
  mlattr_kernels_scalar.hex_encode (bytes + i, digits + 2 * i, size - i);
}

static void
widen_f16 (const uint8_t *source, MlattrAnyFloat *target, size_t count)
{
  size_t i = 0;

  for (; i + 8 <= count; i += 8)
    {
      uint16x8_t bits = vreinterpretq_u16_u8 (vld1q_u8 (source + 2 * i));
      float16x8_t halves = vreinterpretq_f16_u16 (bits);

      /* The instruction quiets signalling NaNs. */
      if (vmaxvq_u16 (vandq_u16 (bits, vdupq_n_u16 (0x7FFF))) > 0x7C00)
        mlattr_kernels_scalar.widen_f16 (source + 2 * i, target + i, 8);
      else
        {
          store_words (target + i, vreinterpretq_u32_f32 (vcvt_f32_f16 (vget_low_f16 (halves))));
          store_words (target + i + 4, vreinterpretq_u32_f32 (vcvt_high_f32_f16 (halves)));
        }
    }
  mlattr_kernels_scalar.widen_f16 (source + 2 * i, target + i, count - i);
}

static void
widen_bf16 (const uint8_t *source, MlattrAnyFloat *target, size_t count)
{
  size_t i = 0;

  for (; i + 8 <= count; i += 8)
    {
      uint16x8_t halves = vreinterpretq_u16_u8 (vld1q_u8 (source + 2 * i));

      store_words (target + i, vshll_n_u16 (vget_low_u16 (halves), 16));
      store_words (target + i + 4, vshll_high_n_u16 (halves, 16));
    }
  mlattr_kernels_scalar.widen_bf16 (source + 2 * i, target + i, count - i);
}

/* NEON has no gather, and its table lookups reach only 64 bytes. */
static void
widen_bytes (const MlattrNarrowFormat *format,
             const uint8_t *source,
             MlattrAnyFloat *target,
             size_t count)
{
  mlattr_kernels_scalar.widen_bytes (format, source, target, count);
}

/* Gives the magnitudes of the floats, and keeps the largest so far in @peak. */
static inline uint32x4_t
track_magnitudes (uint32x4_t bits, uint32x4_t *peak)
{
  uint32x4_t magnitudes = vandq_u32 (bits, vdupq_n_u32 (INT32_MAX));

  *peak = vmaxq_u32 (*peak, magnitudes);
  return magnitudes;
}

/* Narrows what follows the first @done values. Returns whether all values were in range. */
static inline bool
finish_narrowing (const MlattrNarrowFormat *format,
                  const MlattrAnyFloat *source,
                  uint8_t *target,
                  size_t count,
                  size_t done,
                  uint32x4_t peak)
{
  return mlattr_kernels_scalar.narrow (format, source + done, target + done * format->size,
                                       count - done)
         && vmaxvq_u32 (peak) <= format->largest;
}

/* Subtracts @rebias and shifts right by @dropped_bits, rounding to nearest even. */
static inline uint32x4_t
round_off (uint32x4_t bits, uint32_t dropped_bits, uint32_t rebias)
{
  int32x4_t shift = vdupq_n_s32 (-(int32_t) dropped_bits);
  uint32x4_t is_odd = vandq_u32 (vshlq_u32 (bits, shift), vdupq_n_u32 (1));
  uint32x4_t offset = vdupq_n_u32 ((1u << (dropped_bits - 1)) - 1 - rebias);

  return vshlq_u32 (vaddq_u32 (vaddq_u32 (bits, offset), is_odd), shift);
}

static inline uint16x4_t
narrow_four (const MlattrNarrowFormat *format, uint32x4_t bits, uint32x4_t *peak)
{
  uint32x4_t magnitudes = track_magnitudes (bits, peak);
  float32x4_t unit = vdupq_n_f32 (format->subnormal_unit);
  float32x4_t shifted = vaddq_f32 (vreinterpretq_f32_u32 (magnitudes), unit);
  uint32x4_t codes =
      vbslq_u32 (vcltq_u32 (magnitudes, vdupq_n_u32 (format->smallest_normal)),
                 vsubq_u32 (vreinterpretq_u32_f32 (shifted), vreinterpretq_u32_f32 (unit)),
                 round_off (magnitudes, format->dropped_bits, format->rebias));
  uint32x4_t signs = vshlq_u32 (vshrq_n_u32 (bits, 31), vdupq_n_s32 (format->sign_position));

  signs = vandq_u32 (signs, vcgeq_u32 (codes, vdupq_n_u32 (!format->has_negative_zero)));
  return vmovn_u32 (vorrq_u32 (codes, signs));
}

static bool
narrow (const MlattrNarrowFormat *restrict format,
        const MlattrAnyFloat *source,
        uint8_t *target,
        size_t count)
{
  uint32x4_t peak = vdupq_n_u32 (0);
  size_t i = 0;

  for (; format->size == 1 && i + 8 <= count; i += 8)
    {
      uint16x4_t first = narrow_four (format, load_words (source + i), &peak);
      uint16x4_t second = narrow_four (format, load_words (source + i + 4), &peak);

      vst1_u8 (target + i, vmovn_u16 (vcombine_u16 (first, second)));
    }
  return finish_narrowing (format, source, target, count, i, peak);
}

static bool
narrow_f16 (const MlattrNarrowFormat *format,
            const MlattrAnyFloat *source,
            uint8_t *target,
            size_t count)
{
  uint32x4_t peak = vdupq_n_u32 (0);
  size_t i = 0;

  for (; i + 4 <= count; i += 4)
    {
      uint32x4_t bits = load_words (source + i);

      track_magnitudes (bits, &peak);
      vst1_u8 (target + 2 * i, vreinterpret_u8_f16 (vcvt_f16_f32 (vreinterpretq_f32_u32 (bits))));
    }
  return finish_narrowing (format, source, target, count, i, peak);
}

static bool
narrow_bf16 (const MlattrNarrowFormat *format,
             const MlattrAnyFloat *source,
             uint8_t *target,
             size_t count)
{
  uint32x4_t peak = vdupq_n_u32 (0);
  size_t i = 0;

  for (; i + 4 <= count; i += 4)
    {
      uint32x4_t bits = load_words (source + i);

      track_magnitudes (bits, &peak);
      vst1_u8 (target + 2 * i, vreinterpret_u8_u16 (vmovn_u32 (round_off (bits, 16, 0))));
    }
  return finish_narrowing (format, source, target, count, i, peak);
}

static void
add_moments (MlattrMoments *moments, double origin, const MlattrAnyFloat *values, size_t count)
{
  float64x2_t sums = vdupq_n_f64 (0), squares = vdupq_n_f64 (0);
  float32x4_t minima = vdupq_n_f32 (moments->minimum), maxima = vdupq_n_f32 (moments->maximum);
  uint32x4_t zeros = vdupq_n_u32 (0);
  size_t i = 0;

  for (; i + 4 <= count; i += 4)
    {
      float32x4_t floats = vreinterpretq_f32_u32 (load_words (values + i));
      float64x2_t low = vcvt_f64_f32 (vget_low_f32 (floats)) - origin;
      float64x2_t high = vcvt_high_f64_f32 (floats) - origin;

      sums += low + high;
      squares += low * low + high * high;
      minima = vminq_f32 (minima, floats);
      maxima = vmaxq_f32 (maxima, floats);
      zeros = vsubq_u32 (zeros, vceqzq_f32 (floats));
    }

  moments->sum += vaddvq_f64 (sums);
  moments->sum_of_squares += vaddvq_f64 (squares);
  moments->minimum = vminvq_f32 (minima);
  moments->maximum = vmaxvq_f32 (maxima);
  moments->n_zeros += vaddvq_u32 (zeros);
  mlattr_kernels_scalar.add_moments (moments, origin, values + i, count - i);
}

static void
dequantize (const MlattrByteRange *range,
            const float *scales,
            const float *zero_points,
            const uint8_t *source,
            MlattrAnyFloat *target,
            size_t count)
{
  size_t i = 0;

  for (; i + 8 <= count; i += 8)
    {
      uint16x8_t integers = vmovl_u8 (veor_u8 (vld1_u8 (source + i), vdup_n_u8 (range->sign_bit)));
      uint32x4_t halves[2] = { vmovl_u16 (vget_low_u16 (integers)), vmovl_high_u16 (integers) };

      for (size_t k = 0, at = i; k < 2; k++, at += 4)
        {
          float32x4_t distances = vcvtq_f32_u32 (halves[k]) - vld1q_f32 (zero_points + at);

          store_words (target + at, vreinterpretq_u32_f32 (distances * vld1q_f32 (scales + at)));
        }
    }
  mlattr_kernels_scalar.dequantize (range, scales + i, zero_points + i, source + i, target + i,
                                    count - i);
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
  const float32x4_t min = vdupq_n_f32 (range->min), max = vdupq_n_f32 (range->max);
  uint32x4_t clamped = vdupq_n_u32 (0), numbers = vdupq_n_u32 (UINT32_MAX);
  size_t i = 0;

  for (; i + 8 <= count; i += 8)
    {
      uint16x4_t halves[2];

      for (size_t k = 0, at = i; k < 2; k++, at += 4)
        {
          float32x4_t steps =
              vreinterpretq_f32_u32 (load_words (source + at)) / vld1q_f32 (scales + at);
          float32x4_t values = vrndnq_f32 (steps) + vld1q_f32 (zero_points + at);
          float32x4_t kept = vminq_f32 (vmaxq_f32 (values, min), max);

          numbers &= vceqq_f32 (values, values);
          clamped -= ~vceqq_f32 (values, kept);
          halves[k] = vmovn_u32 (vcvtq_u32_f32 (kept));
        }
      vst1_u8 (target + i, veor_u8 (vmovn_u16 (vcombine_u16 (halves[0], halves[1])),
                                    vdup_n_u8 (range->sign_bit)));
    }

  *n_clamped += vaddvq_u32 (clamped);
  return vminvq_u32 (numbers) != 0
         && mlattr_kernels_scalar.quantize (range, scales + i, zero_points + i, source + i,
                                            target + i, count - i, n_clamped);
}

const MlattrKernels mlattr_kernels_neon = {
  .name = "neon",
  .hex_decode = hex_decode,
  .hex_encode = hex_encode,
  .widen_f16 = widen_f16,
  .widen_bf16 = widen_bf16,
  .widen_bytes = widen_bytes,
  .narrow = narrow,
  .narrow_f16 = narrow_f16,
  .narrow_bf16 = narrow_bf16,
  .add_moments = add_moments,
  .dequantize = dequantize,
  .quantize = quantize,
};

#endif
