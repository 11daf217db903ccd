/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-kernels-private.h>

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__ ((target ("avx2,f16c")))

/* The processor's own prefetching stops at the end of each 4 KiB page. */
#define PREFETCH_DISTANCE 4096

AVX2 static inline __m256i
load (const void *source)
{
  __builtin_prefetch ((const char *) source + PREFETCH_DISTANCE);
  return _mm256_loadu_si256 (source);
}

AVX2 static inline void
store (void *target, __m256i vector)
{
  _mm256_storeu_si256 (target, vector);
}

/* Packing works within each half of a vector; this puts the quarters back in order. */
AVX2 static inline __m256i
reorder_quarters (__m256i packed)
{
  return _mm256_permute4x64_epi64 (packed, _MM_SHUFFLE (3, 1, 2, 0));
}

/* What is not a digit gets a value above 15. */
AVX2 static inline __m256i
get_digit_values (__m256i text)
{
  __m256i decimal = _mm256_sub_epi8 (text, _mm256_set1_epi8 ('0'));
  __m256i letter =
      _mm256_sub_epi8 (_mm256_or_si256 (text, _mm256_set1_epi8 (0x20)), _mm256_set1_epi8 ('a'));

  decimal = _mm256_or_si256 (decimal, _mm256_cmpgt_epi8 (decimal, _mm256_set1_epi8 (9)));
  return _mm256_min_epu8 (decimal, _mm256_adds_epu8 (letter, _mm256_set1_epi8 (10)));
}

AVX2 static size_t
hex_decode (const char *digits, uint8_t *bytes, size_t size)
{
  const __m256i weights = _mm256_set1_epi16 (0x0110);
  size_t i = 0;

  for (; i + 32 <= size; i += 32)
    {
      __m256i first = get_digit_values (load (digits + 2 * i));
      __m256i second = get_digit_values (load (digits + 2 * i + 32));

      if (!_mm256_testz_si256 (_mm256_or_si256 (first, second), _mm256_set1_epi8 (~0xF)))
        break;
      store (bytes + i,
             reorder_quarters (_mm256_packus_epi16 (_mm256_maddubs_epi16 (first, weights),
                                                    _mm256_maddubs_epi16 (second, weights))));
    }
  return i + mlattr_kernels_scalar.hex_decode (digits + 2 * i, bytes + i, size - i);
}

AVX2 static void
hex_encode (const uint8_t *bytes, char *digits, size_t size)
{
  const __m256i table =
      _mm256_broadcastsi128_si256 (_mm_loadu_si128 ((const void *) MLATTR_HEX_DIGITS));
  const __m256i nibble = _mm256_set1_epi8 (0xF);
  size_t i = 0;

  for (; i + 32 <= size; i += 32)
    {
      __m256i vector = reorder_quarters (load (bytes + i));
      __m256i high =
          _mm256_shuffle_epi8 (table, _mm256_and_si256 (_mm256_srli_epi16 (vector, 4), nibble));
      __m256i low = _mm256_shuffle_epi8 (table, _mm256_and_si256 (vector, nibble));

      store (digits + 2 * i, _mm256_unpacklo_epi8 (high, low));
      store (digits + 2 * i + 32, _mm256_unpackhi_epi8 (high, low));
    }
  mlattr_kernels_scalar.hex_encode (bytes + i, digits + 2 * i, size - i);
}

AVX2 static void
widen_f16 (const uint8_t *source, MlattrAnyFloat *target, size_t count)
{
  size_t i = 0;

  for (; i + 8 <= count; i += 8)
    {
      __m256 floats = _mm256_cvtph_ps (_mm_loadu_si128 ((const void *) (source + 2 * i)));

      /* The instruction quiets signalling NaNs. */
      if (_mm256_movemask_ps (_mm256_cmp_ps (floats, floats, _CMP_UNORD_Q)) != 0)
        mlattr_kernels_scalar.widen_f16 (source + 2 * i, target + i, 8);
      else
        store (target + i, _mm256_castps_si256 (floats));
    }
  mlattr_kernels_scalar.widen_f16 (source + 2 * i, target + i, count - i);
}

AVX2 static void
widen_bf16 (const uint8_t *source, MlattrAnyFloat *target, size_t count)
{
  size_t i = 0;

  for (; i + 16 <= count; i += 16)
    {
      __m256i halves = reorder_quarters (load (source + 2 * i));

      store (target + i, _mm256_unpacklo_epi16 (_mm256_setzero_si256 (), halves));
      store (target + i + 8, _mm256_unpackhi_epi16 (_mm256_setzero_si256 (), halves));
    }
  mlattr_kernels_scalar.widen_bf16 (source + 2 * i, target + i, count - i);
}

/* This computes the values, because a gather from the table is slow on processors that mitigate the
 * Downfall vulnerability. */
AVX2 static void
widen_bytes (const MlattrNarrowFormat *format,
             const uint8_t *source,
             MlattrAnyFloat *target,
             size_t count)
{
  const __m256i sign = _mm256_set1_epi32 (1 << format->sign_position);
  const __m256i magnitude_mask = _mm256_set1_epi32 ((1 << format->sign_position) - 1);
  const __m256i sign_shift = _mm256_set1_epi32 (31 - format->sign_position);
  const __m256i shift = _mm256_set1_epi32 (format->dropped_bits);
  const __m256i rebias = _mm256_set1_epi32 (format->rebias);
  const __m256i smallest_normal = _mm256_set1_epi32 (format->smallest_normal);
  const __m256i largest = _mm256_set1_epi32 (format->largest);
  const __m256i odd_nan = _mm256_set1_epi32 (format->has_negative_zero ? -1 : 0x80);
  const __m256 unit = _mm256_set1_ps (format->subnormal_unit);
  size_t i = 0;

  for (; i + 8 <= count; i += 8)
    {
      __m256i bytes = _mm256_cvtepu8_epi32 (_mm_loadu_si64 (source + i));
      __m256i codes = _mm256_and_si256 (bytes, magnitude_mask);
      __m256i normal = _mm256_add_epi32 (_mm256_sllv_epi32 (codes, shift), rebias);
      __m256 subnormal = _mm256_or_ps (unit, _mm256_castsi256_ps (codes)) - unit;
      __m256i magnitudes = _mm256_blendv_epi8 (normal, _mm256_castps_si256 (subnormal),
                                               _mm256_cmpgt_epi32 (smallest_normal, normal));

      if (_mm256_movemask_epi8 (_mm256_or_si256 (_mm256_cmpgt_epi32 (normal, largest),
                                                 _mm256_cmpeq_epi32 (bytes, odd_nan)))
          != 0)
        mlattr_kernels_scalar.widen_bytes (format, source + i, target + i, 8);
      else
        store (target + i,
               _mm256_or_si256 (magnitudes,
                                _mm256_sllv_epi32 (_mm256_and_si256 (bytes, sign), sign_shift)));
    }
  mlattr_kernels_scalar.widen_bytes (format, source + i, target + i, count - i);
}

/* Gives the magnitudes of the floats, and keeps the largest so far in @peak. */
AVX2 static inline __m256i
track_magnitudes (__m256i bits, __m256i *peak)
{
  __m256i magnitudes = _mm256_and_si256 (bits, _mm256_set1_epi32 (INT32_MAX));

  *peak = _mm256_max_epi32 (*peak, magnitudes);
  return magnitudes;
}

/* Narrows what follows the first @done values. Returns whether all values were in range. */
AVX2 static inline bool
finish_narrowing (const MlattrNarrowFormat *format,
                  const MlattrAnyFloat *source,
                  uint8_t *target,
                  size_t count,
                  size_t done,
                  __m256i peak)
{
  bool in_range =
      _mm256_movemask_epi8 (_mm256_cmpgt_epi32 (peak, _mm256_set1_epi32 (format->largest))) == 0;

  return mlattr_kernels_scalar.narrow (format, source + done, target + done * format->size,
                                       count - done)
         && in_range;
}

/* Subtracts @rebias and shifts right by @dropped_bits, rounding to nearest even. */
AVX2 static inline __m256i
round_off (__m256i bits, uint32_t dropped_bits, uint32_t rebias)
{
  __m256i shift = _mm256_set1_epi32 (dropped_bits);
  __m256i is_odd = _mm256_and_si256 (_mm256_srlv_epi32 (bits, shift), _mm256_set1_epi32 (1));
  __m256i offset = _mm256_set1_epi32 ((1u << (dropped_bits - 1)) - 1 - rebias);

  return _mm256_srlv_epi32 (_mm256_add_epi32 (_mm256_add_epi32 (bits, offset), is_odd), shift);
}

AVX2 static inline __m256i
narrow_magnitudes (const MlattrNarrowFormat *format, __m256i magnitudes)
{
  __m256 unit = _mm256_set1_ps (format->subnormal_unit);
  __m256 shifted = _mm256_add_ps (_mm256_castsi256_ps (magnitudes), unit);

  return _mm256_blendv_epi8 (
      round_off (magnitudes, format->dropped_bits, format->rebias),
      _mm256_sub_epi32 (_mm256_castps_si256 (shifted), _mm256_castps_si256 (unit)),
      _mm256_cmpgt_epi32 (_mm256_set1_epi32 (format->smallest_normal), magnitudes));
}

/* Packs 32-bit numbers into bytes with saturation, which keeps their signs. */
AVX2 static inline __m256i
pack_to_bytes (const __m256i words[4])
{
  __m256i bytes = _mm256_packs_epi16 (_mm256_packs_epi32 (words[0], words[1]),
                                      _mm256_packs_epi32 (words[2], words[3]));

  return _mm256_permutevar8x32_epi32 (bytes, _mm256_setr_epi32 (0, 4, 1, 5, 2, 6, 3, 7));
}

AVX2 static bool
narrow (const MlattrNarrowFormat *restrict format,
        const MlattrAnyFloat *source,
        uint8_t *target,
        size_t count)
{
  __m256i peak = _mm256_setzero_si256 ();
  size_t i = 0;

  for (; format->size == 1 && i + 32 <= count; i += 32)
    {
      __m256i bits[4], codes[4];

#pragma GCC unroll 4
      for (int k = 0; k < 4; k++)
        {
          bits[k] = load (source + i + 8 * k);
          codes[k] = narrow_magnitudes (format, track_magnitudes (bits[k], &peak));
        }

      __m256i bytes = pack_to_bytes (codes);
      __m256i has_sign = _mm256_cmpgt_epi8 (_mm256_setzero_si256 (), pack_to_bytes (bits));

      has_sign = _mm256_and_si256 (
          has_sign,
          _mm256_cmpgt_epi8 (bytes, _mm256_set1_epi8 (format->has_negative_zero ? -1 : 0)));
      store (target + i,
             _mm256_or_si256 (bytes, _mm256_and_si256 (
                                         has_sign, _mm256_set1_epi8 (1 << format->sign_position))));
    }
  return finish_narrowing (format, source, target, count, i, peak);
}

AVX2 static bool
narrow_f16 (const MlattrNarrowFormat *format,
            const MlattrAnyFloat *source,
            uint8_t *target,
            size_t count)
{
  __m256i peak = _mm256_setzero_si256 ();
  size_t i = 0;

  for (; i + 8 <= count; i += 8)
    {
      __m256i bits = load (source + i);

      track_magnitudes (bits, &peak);
      _mm_storeu_si128 ((void *) (target + 2 * i),
                        _mm256_cvtps_ph (_mm256_castsi256_ps (bits), _MM_FROUND_TO_NEAREST_INT));
    }
  return finish_narrowing (format, source, target, count, i, peak);
}

AVX2 static bool
narrow_bf16 (const MlattrNarrowFormat *format,
             const MlattrAnyFloat *source,
             uint8_t *target,
             size_t count)
{
  __m256i peak = _mm256_setzero_si256 ();
  size_t i = 0;

  for (; i + 16 <= count; i += 16)
    {
      __m256i first = load (source + i);
      __m256i second = load (source + i + 8);

      track_magnitudes (first, &peak);
      track_magnitudes (second, &peak);
      store (target + 2 * i, reorder_quarters (_mm256_packus_epi32 (round_off (first, 16, 0),
                                                                    round_off (second, 16, 0))));
    }
  return finish_narrowing (format, source, target, count, i, peak);
}

AVX2 static void
add_moments (MlattrMoments *moments, double origin, const MlattrAnyFloat *values, size_t count)
{
  __m256d sums = _mm256_setzero_pd (), squares = _mm256_setzero_pd ();
  __m256 minima = _mm256_set1_ps (moments->minimum), maxima = _mm256_set1_ps (moments->maximum);
  __m256i zeros = _mm256_setzero_si256 ();
  size_t i = 0;

  for (; i + 8 <= count; i += 8)
    {
      __m256 floats = _mm256_castsi256_ps (load (values + i));
      __m256d low = _mm256_cvtps_pd (_mm256_castps256_ps128 (floats)) - origin;
      __m256d high = _mm256_cvtps_pd (_mm256_extractf128_ps (floats, 1)) - origin;

      sums += low + high;
      squares += low * low + high * high;
      minima = _mm256_min_ps (floats, minima);
      maxima = _mm256_max_ps (floats, maxima);
      zeros = _mm256_sub_epi32 (
          zeros, _mm256_castps_si256 (_mm256_cmp_ps (floats, _mm256_setzero_ps (), _CMP_EQ_OQ)));
    }

  uint32_t zero_counts[8];

  store (zero_counts, zeros);
  moments->sum += (sums[0] + sums[1]) + (sums[2] + sums[3]);
  moments->sum_of_squares += (squares[0] + squares[1]) + (squares[2] + squares[3]);
  for (int k = 0; k < 8; k++)
    {
      moments->minimum = minima[k] < moments->minimum ? minima[k] : moments->minimum;
      moments->maximum = maxima[k] > moments->maximum ? maxima[k] : moments->maximum;
      moments->n_zeros += zero_counts[k];
    }
  mlattr_kernels_scalar.add_moments (moments, origin, values + i, count - i);
}

AVX2 static void
dequantize (const MlattrByteRange *range,
            const float *scales,
            const float *zero_points,
            const uint8_t *source,
            MlattrAnyFloat *target,
            size_t count)
{
  const __m256i sign_bit = _mm256_set1_epi32 (range->sign_bit);
  size_t i = 0;

  for (; i + 8 <= count; i += 8)
    {
      __m256i integers = _mm256_cvtepu8_epi32 (_mm_loadl_epi64 ((const void *) (source + i)));
      __m256 distances =
          _mm256_cvtepi32_ps (integers ^ sign_bit) - _mm256_loadu_ps (zero_points + i);

      store (target + i, _mm256_castps_si256 (distances * _mm256_loadu_ps (scales + i)));
    }
  mlattr_kernels_scalar.dequantize (range, scales + i, zero_points + i, source + i, target + i,
                                    count - i);
}

AVX2 static bool
quantize (const MlattrByteRange *range,
          const float *scales,
          const float *zero_points,
          const MlattrAnyFloat *source,
          uint8_t *target,
          size_t count,
          size_t *n_clamped)
{
  const __m256 min = _mm256_set1_ps (range->min), max = _mm256_set1_ps (range->max);
  const __m128i sign_bit = _mm_set1_epi8 (range->sign_bit);
  __m256i clamped = _mm256_setzero_si256 (), nans = _mm256_setzero_si256 ();
  size_t i = 0;

  for (; i + 8 <= count; i += 8)
    {
      __m256 steps = _mm256_castsi256_ps (load (source + i)) / _mm256_loadu_ps (scales + i);
      __m256 values = _mm256_round_ps (steps, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)
                      + _mm256_loadu_ps (zero_points + i);
      __m256 kept = _mm256_min_ps (_mm256_max_ps (values, min), max);
      __m256i words = _mm256_cvttps_epi32 (kept);
      __m128i halves =
          _mm_packs_epi32 (_mm256_castsi256_si128 (words), _mm256_extracti128_si256 (words, 1));

      nans |= _mm256_castps_si256 (_mm256_cmp_ps (values, values, _CMP_UNORD_Q));
      clamped = _mm256_sub_epi32 (clamped,
                                  _mm256_castps_si256 (_mm256_cmp_ps (values, kept, _CMP_NEQ_OQ)));
      _mm_storel_epi64 ((void *) (target + i), _mm_packus_epi16 (halves, halves) ^ sign_bit);
    }

  uint32_t counts[8];

  store (counts, clamped);
  for (int k = 0; k < 8; k++)
    *n_clamped += counts[k];
  return _mm256_testz_si256 (nans, nans)
         && mlattr_kernels_scalar.quantize (range, scales + i, zero_points + i, source + i,
                                            target + i, count - i, n_clamped);
}

const MlattrKernels mlattr_kernels_avx2 = {
  .name = "avx2",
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
