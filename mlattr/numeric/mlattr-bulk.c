/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-parallel-private.h>
#include <mlattr/numeric/mlattr-bulk-private.h>
#include <mlattr/numeric/mlattr-kernels-private.h>

#define LOW_BIT_OF_EACH_BYTE G_GUINT64_CONSTANT (0x0101010101010101)

typedef struct
{
  gconstpointer source;
  gpointer target;
} Transfer;

static gsize
decode_range (gsize first, gsize count, gpointer user_data)
{
  const Transfer *self = user_data;

  return mlattr_kernels_get ()->hex_decode ((const char *) self->source + 2 * first,
                                            (guint8 *) self->target + first, count);
}

gsize
mlattr_hex_decode (const char *digits, guint8 *bytes, gsize size)
{
  return mlattr_parallel_try (size, MLATTR_BULK_GRAIN, decode_range, &(Transfer){ digits, bytes });
}

static void
encode_range (gsize first, gsize count, gpointer user_data)
{
  const Transfer *self = user_data;

  mlattr_kernels_get ()->hex_encode ((const guint8 *) self->source + first,
                                     (char *) self->target + 2 * first, count);
}

void
mlattr_hex_encode (const guint8 *bytes, char *digits, gsize size)
{
  mlattr_parallel_for (size, MLATTR_BULK_GRAIN / 2, encode_range, &(Transfer){ bytes, digits });
}

/* The product gathers the low bit of each byte in its top byte. */
static inline guint8
pack_eight (guint64 bytes)
{
  return (bytes & LOW_BIT_OF_EACH_BYTE) * 0x0102040810204080 >> 56;
}

/* Byte n keeps bit n of its copy, and the sum carries that bit to the top. */
static inline guint64
unpack_eight (guint8 bits)
{
  guint64 spread = bits * LOW_BIT_OF_EACH_BYTE & 0x8040201008040201;

  return (spread + 0x7F * LOW_BIT_OF_EACH_BYTE) >> 7 & LOW_BIT_OF_EACH_BYTE;
}

void
mlattr_bits_pack (const guint8 *bytes, guint8 *bits, gsize count)
{
  gsize whole = count / 8;

  for (gsize i = 0; i < whole; i++)
    bits[i] = pack_eight (((const MlattrAnyUint64 *) bytes)[i]);

  if (count % 8 != 0)
    {
      guint64 rest = 0;

      memcpy (&rest, bytes + 8 * whole, count % 8);
      bits[whole] = pack_eight (rest);
    }
}

void
mlattr_bits_unpack (const guint8 *bits, guint8 *bytes, gsize count)
{
  gsize whole = count / 8;

  for (gsize i = 0; i < whole; i++)
    ((MlattrAnyUint64 *) bytes)[i] = unpack_eight (bits[i]);

  if (count % 8 != 0)
    {
      guint64 rest = unpack_eight (bits[whole]);

      memcpy (bytes + 8 * whole, &rest, count % 8);
    }
}
