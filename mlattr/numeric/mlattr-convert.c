/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-parallel-private.h>
#include <mlattr/numeric/mlattr-bulk-private.h>
#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/numeric/mlattr-exact-private.h>
#include <mlattr/numeric/mlattr-native-private.h>

#include <math.h>

/* A block has this many elements, since each may be complex and have two parts. */
#define BLOCK_ELEMENTS (MLATTR_BLOCK_LENGTH / 2)

typedef struct
{
  const MlattrEncoding *from;
  const guint8 *source;
  const MlattrEncoding *to;
  guint8 *target;
} Conversion;

MLATTR_ALWAYS_INLINE void
add_imaginary_zeros (const guint8 *parts, guint8 *target, gsize count, gsize size)
{
  for (gsize i = 0; i < count; i++)
    {
      memcpy (target + 2 * i * size, parts + i * size, size);
      memset (target + (2 * i + 1) * size, 0, size);
    }
}

/* Returns whether all bits of the imaginary parts were clear. */
MLATTR_ALWAYS_INLINE gboolean
drop_imaginary_zeros (const guint8 *source, guint8 *parts, gsize count, gsize size)
{
  guint64 seen = 0;

  for (gsize i = 0; i < count; i++)
    {
      guint64 imaginary = 0;

      memcpy (parts + i * size, source + 2 * i * size, size);
      memcpy (&imaginary, source + (2 * i + 1) * size, size);
      seen |= imaginary;
    }
  return seen == 0;
}

/* Tells whether a part fits a word, and is zero when its bits are. */
static gboolean
has_plain_zero (const MlattrEncoding *encoding)
{
  return encoding->width <= 64
         && (encoding->kind != MLATTR_NUMBER_FLOAT
             || !mlattr_float_infos[encoding->format].lacks_zero);
}

static gboolean
convert_quickly (const MlattrEncoding *from,
                 const guint8 *source,
                 const MlattrEncoding *to,
                 guint8 *target,
                 gsize count)
{
  const MlattrEncoding *paired = from->is_complex ? from : to;
  gsize size = mlattr_encoding_get_part_size (paired);
  guint8 parts[BLOCK_ELEMENTS * sizeof (guint64)];

  if (from->is_complex == to->is_complex)
    return mlattr_native_convert (from, source, to, target, from->is_complex ? 2 * count : count);

  if (!has_plain_zero (paired))
    return FALSE;

  if (from->is_complex)
    return MLATTR_CALL_WITH_SIZE (size, drop_imaginary_zeros, source, parts, count)
           && mlattr_native_convert (from, parts, to, target, count);

  if (!mlattr_native_convert (from, source, to, parts, count))
    return FALSE;
  MLATTR_CALL_WITH_SIZE (size, add_imaginary_zeros, parts, target, count);
  return TRUE;
}

static gsize
convert_range (gsize first, gsize count, gpointer user_data)
{
  const Conversion *self = user_data;
  gsize from_size = mlattr_encoding_get_size (self->from);
  gsize to_size = mlattr_encoding_get_size (self->to);

  for (gsize done = 0; done < count; done += BLOCK_ELEMENTS)
    {
      const guint8 *source = self->source + (first + done) * from_size;
      guint8 *target = self->target + (first + done) * to_size;
      gsize length = MIN (count - done, BLOCK_ELEMENTS);

      if (convert_quickly (self->from, source, self->to, target, length))
        continue;

      for (gsize i = 0; i < length; i++)
        if (!mlattr_convert_element (self->from, source + i * from_size, self->to,
                                     target + i * to_size, NULL))
          return done + i;
    }
  return count;
}

gboolean
mlattr_convert (const MlattrEncoding *from,
                const guint8 *source,
                const MlattrEncoding *to,
                guint8 *target,
                gsize count,
                gsize *failed_index,
                GError **error)
{
  /* Integers without bits have no memory, so their pointers may be NULL. */
  guint8 nothing;
  gsize from_size = mlattr_encoding_get_size (from);
  gsize to_size = mlattr_encoding_get_size (to);
  Conversion self = { from, from_size > 0 ? source : &nothing, to,
                      to_size > 0 ? target : &nothing };
  gsize grain = MLATTR_BULK_GRAIN / CLAMP (to_size, sizeof (float), MLATTR_BULK_GRAIN);
  gsize done = mlattr_parallel_try (count, grain, convert_range, &self);

  if (done == count)
    return TRUE;

  if (failed_index != NULL)
    *failed_index = done;

  /* The element that failed is converted again, this time to get the message. */
  mlattr_convert_element (from, self.source + done * from_size, to, self.target + done * to_size,
                          error);
  return FALSE;
}

void
mlattr_approximate (const MlattrEncoding *from, const guint8 *source, double *target, gsize count)
{
  gsize size = mlattr_encoding_get_size (from);
  double parts[MLATTR_BLOCK_LENGTH];

  for (gsize done = 0; done < count; done += BLOCK_ELEMENTS)
    {
      gsize length = MIN (count - done, BLOCK_ELEMENTS);

      if (size == 0)
        memset (target + done, 0, length * sizeof (double));
      else if (!from->is_complex)
        mlattr_native_load_doubles (from, source + done * size, target + done, length);
      else
        {
          mlattr_native_load_doubles (from, source + done * size, parts, 2 * length);
          for (gsize i = 0; i < length; i++)
            target[done + i] = hypot (parts[2 * i], parts[2 * i + 1]);
        }
    }
}
