/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares the processor's kernels with the scalar ones. Like them it is free of GLib, so that it
 * can be cross-compiled, and therefore writes its own TAP. */

#include <mlattr/numeric/mlattr-kernels-private.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_LENGTH 131
#define N_ROUNDS 32
#define BUFFER_SIZE (4 * MAX_LENGTH + 64)
#define N_ELEMENTS(array) (sizeof (array) / sizeof *(array))

typedef struct
{
  const MlattrKernels *kernels;
  size_t length;
  uint8_t *source; /* misaligned, with room for `length` floats and no more */
  uint8_t *expected;
  uint8_t *actual;
} Trial;

static const MlattrKernels *const scalar = &mlattr_kernels_scalar;

static uint32_t
next_random (void)
{
  static uint64_t state = 1;

  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

static void
fill_bytes (const Trial *trial)
{
  for (size_t i = 0; i < 4 * trial->length; i++)
    trial->source[i] = next_random ();
}

/* Includes what follows the results, which must be untouched. */
static bool
results_agree (const Trial *trial)
{
  return memcmp (trial->expected, trial->actual, BUFFER_SIZE) == 0;
}

static bool
check_hex_encode (const Trial *trial)
{
  fill_bytes (trial);
  scalar->hex_encode (trial->source, (char *) trial->expected, trial->length);
  trial->kernels->hex_encode (trial->source, (char *) trial->actual, trial->length);
  return results_agree (trial);
}

static bool
check_hex_decode (const Trial *trial)
{
  char *digits = (char *) trial->source + 2 * trial->length;

  for (size_t i = 0; i < 2 * trial->length; i++)
    digits[i] = "0123456789abcdefABCDEF"[next_random () % 22];
  if (trial->length > 0 && next_random () % 4 != 0)
    digits[next_random () % (2 * trial->length)] = next_random ();

  return scalar->hex_decode (digits, trial->expected, trial->length)
             == trial->kernels->hex_decode (digits, trial->actual, trial->length)
         && results_agree (trial);
}

static bool
check_widen_f16 (const Trial *trial)
{
  fill_bytes (trial);
  scalar->widen_f16 (trial->source, (void *) trial->expected, trial->length);
  trial->kernels->widen_f16 (trial->source, (void *) trial->actual, trial->length);
  return results_agree (trial);
}

static bool
check_widen_bf16 (const Trial *trial)
{
  fill_bytes (trial);
  scalar->widen_bf16 (trial->source, (void *) trial->expected, trial->length);
  trial->kernels->widen_bf16 (trial->source, (void *) trial->actual, trial->length);
  return results_agree (trial);
}

/* One of each sort: f8E5M2, f8E4M3FN, f8E4M3FNUZ, f6E3M2FN and f4E2M1FN. */
static MlattrNarrowFormat
choose_byte_format (void)
{
  static const struct
  {
    int width, fraction_bits, bias;
    float largest;
    bool has_negative_zero;
  } sorts[] = {
    { 8, 2, 15, 57344, true }, { 8, 3, 7, 448, true }, { 8, 3, 8, 240, false },
    { 6, 2, 3, 28, true },     { 4, 1, 1, 6, true },
  };
  __typeof__ (*sorts) sort = sorts[next_random () % N_ELEMENTS (sorts)];
  MlattrNarrowFormat format = mlattr_narrow_format_make (sort.width, sort.fraction_bits, sort.bias,
                                                         sort.largest, sort.has_negative_zero);

  for (int byte = 0; byte < 256; byte++)
    {
      int code = byte % (1 << (sort.width - 1));
      int below = code >> sort.fraction_bits > 0 ? (code >> sort.fraction_bits) - 1 : 0;
      float value =
          ldexpf (code - (below << sort.fraction_bits), below + 1 - sort.bias - sort.fraction_bits);

      if (value > sort.largest || (byte == 0x80 && !sort.has_negative_zero))
        value = NAN;
      format.widened[byte] = mlattr_float_to_bits (byte >> (sort.width - 1) & 1 ? -value : value);
    }
  return format;
}

static bool
check_widen_bytes (const Trial *trial)
{
  MlattrNarrowFormat format = choose_byte_format ();

  fill_bytes (trial);
  scalar->widen_bytes (&format, trial->source, (void *) trial->expected, trial->length);
  trial->kernels->widen_bytes (&format, trial->source, (void *) trial->actual, trial->length);
  return results_agree (trial);
}

/* Normals, subnormals and ties of the format, and in half of the trials one value beyond it. */
static bool
check_narrowing (const Trial *trial,
                 const MlattrNarrowFormat *format,
                 __typeof__ (scalar->narrow) narrow)
{
  const uint32_t outliers[] = { format->largest + 1, 0xFF800000, 0x7F800001, 0xFFFFFFFF };
  MlattrAnyUint32 *bits = (MlattrAnyUint32 *) trial->source;
  size_t outlier = next_random () % (2 * trial->length + 1);

  for (size_t i = 0; i < trial->length; i++)
    {
      uint32_t span =
          next_random () % 4 == 0 ? format->largest : format->largest - format->rebias * 7ull / 8;

      bits[i] = format->largest - next_random () % (span + 1);
      bits[i] &= UINT32_MAX << next_random () % 32;
      bits[i] |= next_random () << 31;
      if (i == outlier)
        bits[i] = outliers[next_random () % N_ELEMENTS (outliers)];
    }

  bool in_range = outlier >= trial->length;

  if (scalar->narrow (format, (void *) bits, trial->expected, trial->length) != in_range
      || narrow (format, (void *) bits, trial->actual, trial->length) != in_range)
    return false;

  if (!in_range)
    memcpy (trial->actual + outlier * format->size, trial->expected + outlier * format->size,
            format->size);
  return results_agree (trial);
}

static bool
check_narrow_bytes (const Trial *trial)
{
  MlattrNarrowFormat format = choose_byte_format ();

  return check_narrowing (trial, &format, trial->kernels->narrow);
}

static bool
check_narrow_f16 (const Trial *trial)
{
  MlattrNarrowFormat format = mlattr_narrow_format_make (16, 10, 15, 65504, true);

  return check_narrowing (trial, &format, trial->kernels->narrow_f16);
}

static bool
check_narrow_bf16 (const Trial *trial)
{
  MlattrNarrowFormat format = mlattr_narrow_format_make (16, 7, 127, 0x1.FEp127f, true);

  return check_narrowing (trial, &format, trial->kernels->narrow_bf16);
}

/* Small multiples of one power of two have exact sums, in any order. */
static bool
check_moments (const Trial *trial)
{
  const float units[] = { 1, 0x1p-149f, 0x1p120f };
  float unit = units[next_random () % N_ELEMENTS (units)];
  MlattrAnyFloat *values = (MlattrAnyFloat *) trial->source;
  MlattrMoments expected = { .minimum = INFINITY, .maximum = -INFINITY, .n_zeros = 5 };
  MlattrMoments actual = expected;
  size_t spoiled = next_random () % (4 * trial->length + 1);

  for (size_t i = 0; i < trial->length; i++)
    values[i] = ((int) (next_random () % 101) - 50) * unit;
  if (spoiled < trial->length)
    values[spoiled] = next_random () % 2 ? NAN : -INFINITY;

  scalar->add_moments (&expected, 3 * unit, values, trial->length);
  trial->kernels->add_moments (&actual, 3 * unit, values, trial->length);
  if (spoiled < trial->length)
    return !isfinite (expected.sum) && !isfinite (actual.sum);
  return expected.sum == actual.sum && expected.sum_of_squares == actual.sum_of_squares
         && expected.minimum == actual.minimum && expected.maximum == actual.maximum
         && expected.n_zeros == actual.n_zeros;
}

typedef struct
{
  MlattrByteRange range;
  float scales[MAX_LENGTH];
  float zero_points[MAX_LENGTH];
} Parameters;

static Parameters
choose_parameters (void)
{
  Parameters self = { .range = { .sign_bit = 0x100 >> next_random () % 9,
                                 .min = next_random () % 3,
                                 .max = 255 - next_random () % 200 } };

  for (size_t i = 0; i < MAX_LENGTH; i++)
    {
      self.scales[i] = (1 + next_random () % 20) / 10.0f;
      self.zero_points[i] = next_random () % 256;
    }
  return self;
}

static bool
check_dequantize (const Trial *trial)
{
  Parameters with = choose_parameters ();
  const uint8_t *source = trial->source + 3 * trial->length;

  fill_bytes (trial);
  scalar->dequantize (&with.range, with.scales, with.zero_points, source, (void *) trial->expected,
                      trial->length);
  trial->kernels->dequantize (&with.range, with.scales, with.zero_points, source,
                              (void *) trial->actual, trial->length);
  return results_agree (trial);
}

/* Quarters make ties with several of the scales. */
static bool
check_quantize (const Trial *trial)
{
  const float outliers[] = { NAN, INFINITY, -INFINITY, 1e30f };
  Parameters with = choose_parameters ();
  MlattrAnyFloat *values = (MlattrAnyFloat *) trial->source;
  size_t spoiled = next_random () % (2 * trial->length + 1), n_expected = 3, n_actual = 3;

  for (size_t i = 0; i < trial->length; i++)
    values[i] = ((int) (next_random () % 801) - 400) / 4.0f;
  if (spoiled < trial->length)
    values[spoiled] = outliers[next_random () % N_ELEMENTS (outliers)];

  bool expected = scalar->quantize (&with.range, with.scales, with.zero_points, values,
                                    trial->expected, trial->length, &n_expected);
  bool actual = trial->kernels->quantize (&with.range, with.scales, with.zero_points, values,
                                          trial->actual, trial->length, &n_actual);
  if (!expected)
    return !actual;
  return actual && n_expected == n_actual && results_agree (trial);
}

static bool
run_trials (const MlattrKernels *kernels, bool (*check) (const Trial *))
{
  for (size_t length = 0; length <= MAX_LENGTH; length++)
    for (size_t offset = 1; offset <= N_ROUNDS; offset++)
      {
        uint8_t expected[N_ROUNDS + BUFFER_SIZE] = { 0 }, actual[N_ROUNDS + BUFFER_SIZE] = { 0 };
        uint8_t *source = malloc (offset + 4 * length);
        bool agree =
            check (&(Trial){ kernels, length, source + offset, expected, actual + offset });

        free (source);
        if (!agree)
          {
            printf ("# differs at length %zu, offset %zu\n", length, offset);
            return false;
          }
      }
  return true;
}

int
main (void)
{
  static const struct
  {
    const char *name;
    bool (*check) (const Trial *);
  } tests[] = {
    { "hex-encode", check_hex_encode },   { "hex-decode", check_hex_decode },
    { "widen-f16", check_widen_f16 },     { "widen-bf16", check_widen_bf16 },
    { "widen-bytes", check_widen_bytes }, { "narrow-f16", check_narrow_f16 },
    { "narrow-bf16", check_narrow_bf16 }, { "narrow-bytes", check_narrow_bytes },
    { "moments", check_moments },         { "dequantize", check_dequantize },
    { "quantize", check_quantize },
  };
  const MlattrKernels *kernels = mlattr_kernels_detect ();
  bool all_pass = true;

  if (kernels == scalar)
    {
      puts ("1..0 # SKIP this processor runs only the scalar kernels");
      return EXIT_SUCCESS;
    }

  printf ("1..%zu\n", N_ELEMENTS (tests) + 1);
  for (size_t i = 0; i < N_ELEMENTS (tests); i++)
    {
      bool passes = run_trials (kernels, tests[i].check);

      printf ("%s %zu /kernels/%s/%s\n", passes ? "ok" : "not ok", i + 1, kernels->name,
              tests[i].name);
      all_pass &= passes;
    }

  setenv ("MLATTR_SIMD", "scalar", true);
  bool is_forced = mlattr_kernels_get () == scalar;

  printf ("%s %zu /kernels/forced-scalar\n", is_forced ? "ok" : "not ok", N_ELEMENTS (tests) + 1);
  return all_pass && is_forced ? EXIT_SUCCESS : EXIT_FAILURE;
}
