/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-packing-private.h>

#include <mlattr/base/mlattr-parallel-private.h>
#include <mlattr/numeric/mlattr-bulk-private.h>
#include <mlattr/numeric/mlattr-unaligned-private.h>

typedef struct
{
  const MlattrPacking *packing;
  const guint8 *source;
  guint8 *target;
} Transfer;

MlattrPacking
mlattr_packing_tight (guint width)
{
  /* A word is the shortest run of elements that ends at a byte boundary. */
  guint n_per_word = 8 / MIN (width & -width, 8);

  return (MlattrPacking){
    .width = width,
    .n_per_word = n_per_word,
    .word_size = n_per_word * width / 8,
  };
}

MlattrPacking
mlattr_packing_in_words (guint width)
{
  guint word_size = 1;

  while (8 * word_size < 2 * width)
    word_size *= 2;

  return (MlattrPacking){
    .width = width,
    .n_per_word = 8 * word_size / width,
    .word_size = word_size,
    .pads_a_word = TRUE,
  };
}

guint64
mlattr_packing_get_size (const MlattrPacking *self, guint64 count)
{
  guint64 size, rest = (count % self->n_per_word * self->width + 7) / 8;

  if (rest > 0 && self->pads_a_word)
    rest = self->word_size;

  if (!g_uint64_checked_mul (&size, count / self->n_per_word, self->word_size)
      || !g_uint64_checked_add (&size, size, rest))
    return G_MAXUINT64;
  return size;
}

static gsize
get_element_size (const MlattrPacking *self)
{
  return (self->width + 7) / 8;
}

/* Gives the position of an element's lowest bit. */
static guint64
locate (const MlattrPacking *self, gsize index)
{
  return (guint64) (index / self->n_per_word) * self->word_size * 8
         + index % self->n_per_word * self->width;
}

/* With a constant width that divides a byte, compilers vectorise these two. */
MLATTR_ALWAYS_INLINE gsize
pack_whole_bytes (const guint8 *restrict elements,
                  guint8 *restrict packed,
                  gsize count,
                  guint width)
{
  const guint n_per_byte = 8 / width;

  for (gsize i = 0; i < count / n_per_byte; i++)
    {
      guint8 byte = 0;

      for (guint j = 0; j < n_per_byte; j++)
        byte |= (elements[i * n_per_byte + j] & ((1 << width) - 1)) << (j * width);
      packed[i] = byte;
    }
  return count - count % n_per_byte;
}

MLATTR_ALWAYS_INLINE gsize
unpack_whole_bytes (const guint8 *restrict packed,
                    guint8 *restrict elements,
                    gsize count,
                    guint width)
{
  const guint n_per_byte = 8 / width;

  for (gsize i = 0; i < count / n_per_byte; i++)
    for (guint j = 0; j < n_per_byte; j++)
      elements[i * n_per_byte + j] = packed[i] >> (j * width) & ((1 << width) - 1);
  return count - count % n_per_byte;
}

static void
pack_range (gsize first, gsize count, gpointer user_data)
{
  const Transfer *transfer = user_data;
  const MlattrPacking *self = transfer->packing;
  gsize element_size = get_element_size (self), done = 0;
  const guint8 *elements = transfer->source + first * element_size;
  guint8 *packed = transfer->target + locate (self, first) / 8;

  if (self->width == 4)
    done = pack_whole_bytes (elements, packed, count, 4);
  else if (self->width == 2)
    done = pack_whole_bytes (elements, packed, count, 2);

  memset (packed + locate (self, done) / 8, 0, mlattr_packing_get_size (self, count - done));
  for (gsize i = done; i < count; i++)
    {
      guint64 position = locate (self, i), bits = 0;

      memcpy (&bits, elements + i * element_size, element_size);
      bits = (bits & (G_MAXUINT64 >> (64 - self->width))) << position % 8;
      for (guint8 *byte = packed + position / 8; bits != 0; bits >>= 8)
        *byte++ |= bits;
    }
}

static void
unpack_range (gsize first, gsize count, gpointer user_data)
{
  const Transfer *transfer = user_data;
  const MlattrPacking *self = transfer->packing;
  gsize element_size = get_element_size (self), done = 0;
  const guint8 *packed = transfer->source + locate (self, first) / 8;
  guint8 *elements = transfer->target + first * element_size;

  if (self->width == 4)
    done = unpack_whole_bytes (packed, elements, count, 4);
  else if (self->width == 2)
    done = unpack_whole_bytes (packed, elements, count, 2);

  for (gsize i = done; i < count; i++)
    {
      guint64 position = locate (self, i), bits = 0;

      memcpy (&bits, packed + position / 8, (position % 8 + self->width + 7) / 8);
      bits = bits >> position % 8 & (G_MAXUINT64 >> (64 - self->width));
      memcpy (elements + i * element_size, &bits, element_size);
    }
}

/* No two threads may share a word. */
static gsize
get_grain (const MlattrPacking *self)
{
  return MLATTR_BULK_GRAIN - MLATTR_BULK_GRAIN % self->n_per_word;
}

void
mlattr_pack (const MlattrPacking *self, const guint8 *elements, guint8 *packed, gsize count)
{
  Transfer transfer = { .packing = self, .source = elements, .target = packed };

  if (count > 0)
    mlattr_parallel_for (count, get_grain (self), pack_range, &transfer);
}

void
mlattr_unpack (const MlattrPacking *self, const guint8 *packed, guint8 *elements, gsize count)
{
  Transfer transfer = { .packing = self, .source = packed, .target = elements };

  if (count > 0)
    mlattr_parallel_for (count, get_grain (self), unpack_range, &transfer);
}
