/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "numeric-helpers.h"

#include <mlattr/numeric/mlattr-bulk-private.h>
#include <mlattr/numeric/mlattr-packing-private.h>

static void
test_hex_digits (void)
{
  char digits[128];
  guint8 bytes[64];

  mlattr_hex_encode ((const guint8 *) "\x01\xAB\xF9", digits, 3);
  g_assert_cmpmem (digits, 6, "01ABF9", 6);

  memset (digits, '0', sizeof digits);
  for (int character = 0; character < 256; character++)
    {
      digits[41] = character;
      g_assert_cmpuint (mlattr_hex_decode (digits, bytes, 64), ==,
                        g_ascii_isxdigit (character) ? 64 : 20);
      if (g_ascii_isxdigit (character))
        g_assert_cmpint (bytes[20], ==, g_ascii_xdigit_value (character));
    }
}

static void
test_hex_among_threads (void)
{
  const gsize size = 2 * MLATTR_BULK_GRAIN + 77;
  g_autoptr (GRand) generator = g_rand_new_with_seed (SEED);
  g_autofree guint8 *bytes = g_malloc (size);
  g_autofree guint8 *decoded = g_malloc (size);
  g_autofree char *digits = g_malloc (2 * size);

  fill_randomly (generator, bytes, size);
  mlattr_hex_encode (bytes, digits, size);
  g_assert_cmpuint (mlattr_hex_decode (digits, decoded, size), ==, size);
  g_assert_cmpmem (decoded, size, bytes, size);

  digits[2 * MLATTR_BULK_GRAIN + 4] = 'x';
  g_assert_cmpuint (mlattr_hex_decode (digits, decoded, size), ==, MLATTR_BULK_GRAIN + 2);
  digits[2 * MLATTR_BULK_GRAIN - 1] = 'x';
  g_assert_cmpuint (mlattr_hex_decode (digits, decoded, size), ==, MLATTR_BULK_GRAIN - 1);
}

static void
test_bits (void)
{
  g_autoptr (GRand) generator = g_rand_new_with_seed (SEED);

  for (gsize count = 0; count < 100; count++)
    {
      gsize size = (count + 7) / 8;
      g_autofree guint8 *bytes = g_malloc (count);
      g_autofree guint8 *unpacked = g_malloc (count);
      g_autofree guint8 *bits = g_malloc (size);
      g_autofree guint8 *expected = g_malloc0 (size);

      for (gsize i = 0; i < count; i++)
        {
          bytes[i] = g_rand_boolean (generator);
          expected[i / 8] |= bytes[i] << i % 8;
        }
      mlattr_bits_pack (bytes, bits, count);
      g_assert_cmpmem (bits, size, expected, size);
      mlattr_bits_unpack (bits, unpacked, count);
      g_assert_cmpmem (unpacked, count, bytes, count);
    }
}

static void
assert_packs_to (MlattrPacking packing, const char *elements, gsize count, const char *expected)
{
  guint8 packed[16];

  mlattr_pack (&packing, (const guint8 *) elements, packed, count);
  g_assert_cmpmem (packed, mlattr_packing_get_size (&packing, count), expected, strlen (expected));
}

static void
test_packed_bytes (void)
{
  MlattrPacking wide = mlattr_packing_in_words (24), five = mlattr_packing_in_words (5);

  assert_packs_to (mlattr_packing_tight (4), "\x01\x02\x03\xFF\xF8", 5, "\x21\xF3\x08");
  assert_packs_to (mlattr_packing_tight (2), "\x01\x02\x03\xFC\x03", 5, "\x39\x03");
  assert_packs_to (mlattr_packing_tight (3), "\x01\x02\xFF", 3, "\xD1\x01");
  assert_packs_to (mlattr_packing_in_words (3), "\x01\x02\xFF", 3, "\x11\x07");
  assert_packs_to (five, "\x01\x02\x1F", 3, "\x41\x7C");
  g_assert_cmpuint (mlattr_packing_get_size (&five, 4), ==, 4);
  g_assert_cmpuint (mlattr_packing_get_size (&wide, 3), ==, 16);
  g_assert_cmpuint (mlattr_packing_get_size (&wide, G_MAXINT64), ==, G_MAXUINT64);
}

static void
assert_packing_round_trips (MlattrPacking packing, gsize count)
{
  gsize element_size = (packing.width + 7) / 8, size = count * element_size;
  g_autoptr (GRand) generator = g_rand_new_with_seed (SEED);
  g_autofree guint8 *elements = g_malloc (size);
  g_autofree guint8 *unpacked = g_malloc (size);
  g_autofree guint8 *packed = g_malloc (mlattr_packing_get_size (&packing, count));

  fill_randomly (generator, elements, size);
  mlattr_pack (&packing, elements, packed, count);
  mlattr_unpack (&packing, packed, unpacked, count);
  for (gsize i = element_size - 1; i < size; i += element_size)
    elements[i] &= 0xFF >> (8 * element_size - packing.width);
  g_assert_cmpmem (unpacked, size, elements, size);
}

static void
test_packing_round_trips (void)
{
  for (guint width = 1; width <= MLATTR_MAX_PACKED_WIDTH; width++)
    for (gsize count = 0; count < 70; count++)
      {
        assert_packing_round_trips (mlattr_packing_tight (width), count);
        assert_packing_round_trips (mlattr_packing_in_words (width), count);
      }
  assert_packing_round_trips (mlattr_packing_tight (4), MLATTR_BULK_GRAIN + 77);
  assert_packing_round_trips (mlattr_packing_in_words (5), MLATTR_BULK_GRAIN + 77);
}

/* The steps are in elements. The source is just large enough, for the sanitizers' sake. */
static void
assert_gathers (gssize n_rows, gssize n_columns, gssize row_step, gssize column_step, gssize size)
{
  gssize down = (n_rows - 1) * row_step, across = (n_columns - 1) * column_step;
  gsize extent = (ABS (down) + ABS (across) + 1) * size;
  g_autoptr (GRand) generator = g_rand_new_with_seed (SEED);
  g_autofree guint8 *source = g_malloc (extent);
  g_autofree guint8 *target = g_malloc0 (n_rows * n_columns * size);
  const guint8 *origin = source - (MIN (down, 0) + MIN (across, 0)) * size;

  fill_randomly (generator, source, extent);
  mlattr_gather (origin, row_step * size, column_step * size, n_rows, n_columns, size, target);
  for (gssize row = 0; row < n_rows; row++)
    for (gssize column = 0; column < n_columns; column++)
      g_assert_cmpmem (target + (row * n_columns + column) * size, size,
                       origin + (row * row_step + column * column_step) * size, size);
}

static void
test_gather (void)
{
  const gssize sizes[] = { 1, 2, 3, 4, 8, 10, 16, 64, 65 };
  const gssize steps[] = { 0, 1, -1, 2, 141, -141 };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    for (gsize down = 0; down < G_N_ELEMENTS (steps); down++)
      for (gsize across = 0; across < G_N_ELEMENTS (steps); across++)
        {
          assert_gathers (70, 37, steps[down], steps[across], sizes[i]);
          assert_gathers (37, 1, steps[down], steps[across], sizes[i]);
          assert_gathers (1, 3, steps[down], steps[across], sizes[i]);
        }
  mlattr_gather (NULL, 4, 4, 3, 0, 4, NULL);
}

static void
test_gather_among_threads (void)
{
  assert_gathers (1201, 1003, 1, 1201, 4);
  assert_gathers (3, 200003, 200010, 1, 8);
  assert_gathers (1, 500009, 0, 0, 10);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/bulk/hex-digits", test_hex_digits);
  g_test_add_func ("/bulk/hex-among-threads", test_hex_among_threads);
  g_test_add_func ("/bulk/bits", test_bits);
  g_test_add_func ("/bulk/packed-bytes", test_packed_bytes);
  g_test_add_func ("/bulk/packing-round-trips", test_packing_round_trips);
  g_test_add_func ("/bulk/gather", test_gather);
  g_test_add_func ("/bulk/gather-among-threads", test_gather_among_threads);
  return g_test_run ();
}
