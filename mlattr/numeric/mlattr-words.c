/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-unaligned-private.h>
#include <mlattr/numeric/mlattr-words-private.h>

static inline guint64
get_mask (const MlattrEncoding *encoding)
{
  return encoding->width == 0 ? 0 : G_MAXUINT64 >> (64 - encoding->width);
}

/* Adding this to a value that fits gives one between zero and the mask. */
static inline guint64
get_sign_bit (const MlattrEncoding *encoding)
{
  return encoding->kind == MLATTR_NUMBER_SIGNED ? get_mask (encoding) - get_mask (encoding) / 2 : 0;
}

MLATTR_ALWAYS_INLINE void
load (const MlattrEncoding *from, const guint8 *source, gint64 *words, gsize count, gsize size)
{
  guint64 mask = get_mask (from);
  guint64 sign_bit = get_sign_bit (from);

  for (gsize i = 0; i < count; i++)
    {
      guint64 word = 0;

      memcpy (&word, source + i * size, size);
      words[i] = ((word & mask) ^ sign_bit) - sign_bit;
    }
}

void
mlattr_words_load (const MlattrEncoding *from, const guint8 *source, gint64 *words, gsize count)
{
  gsize size = mlattr_encoding_get_part_size (from);

  MLATTR_CALL_WITH_SIZE (size, load, from, source, words, count);
}

MLATTR_ALWAYS_INLINE gboolean
store (MlattrNumberKind kind,
       const gint64 *words,
       const MlattrEncoding *to,
       guint8 *target,
       gsize count,
       gsize size)
{
  guint64 mask = get_mask (to);
  guint64 sign_bit = get_sign_bit (to);
  guint64 all = 0, excess = 0;

  for (gsize i = 0; i < count; i++)
    {
      guint64 word = words[i] & mask;

      all |= words[i];
      excess |= words[i] + sign_bit;
      memcpy (target + i * size, &word, size);
    }

  /* A word with its top bit set means different numbers as signed and as unsigned. */
  return (excess & ~mask) == 0 && (kind == to->kind || all >> 63 == 0);
}

gboolean
mlattr_words_store (MlattrNumberKind kind,
                    const gint64 *words,
                    const MlattrEncoding *to,
                    guint8 *target,
                    gsize count)
{
  gsize size = mlattr_encoding_get_part_size (to);

  return MLATTR_CALL_WITH_SIZE (size, store, kind, words, to, target, count);
}
