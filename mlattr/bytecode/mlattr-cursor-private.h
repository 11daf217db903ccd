/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-error-private.h>
#include <mlattr/base/mlattr-sink-private.h>

/* A cursor reads a range of a bytecode file within bounds. After a failure the range is empty and
 * every read gives zero, so a caller may read several fields and check once. Copies of a cursor,
 * and those split off from it, share its error. */
typedef struct
{
  const guint8 *p;
  const guint8 *end;
  const guint8 *file; /* for the offsets in messages */
  GError **error;     /* never NULL */
} MlattrCursor;

static inline gboolean
mlattr_cursor_is_ok (const MlattrCursor *self)
{
  return *self->error == NULL;
}

static inline gsize
mlattr_cursor_get_left (const MlattrCursor *self)
{
  return self->end - self->p;
}

static inline gboolean
mlattr_cursor_has_more (const MlattrCursor *self)
{
  return self->p < self->end && mlattr_cursor_is_ok (self);
}

/* Sets a DAMAGED error at the cursor's offset, unless there is one already. Yields FALSE. */
void mlattr_cursor_set_error (MlattrCursor *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
#define mlattr_cursor_fail(self, ...) (mlattr_cursor_set_error (self, __VA_ARGS__), FALSE)

/* Returns @ok, the result of a call that was given the cursor's error. If it is FALSE, the cursor's
 * offset is put in that error. */
gboolean mlattr_cursor_check (MlattrCursor *self, gboolean ok);

gboolean mlattr_cursor_expect_end (MlattrCursor *self, const char *what);

void mlattr_cursor_set_too_short (MlattrCursor *self, guint64 size);

/* Splits off the next @size bytes. */
static inline MlattrCursor
mlattr_cursor_take (MlattrCursor *self, guint64 size)
{
  const guint8 *start = self->p;

  if (G_LIKELY (size <= mlattr_cursor_get_left (self)))
    self->p += size;
  else
    mlattr_cursor_set_too_short (self, size);
  return (MlattrCursor){ start, self->p, self->file, self->error };
}

/* Splits off the payload of a section, from after its id byte. */
MlattrCursor mlattr_cursor_take_section (MlattrCursor *self, gboolean is_aligned);
void mlattr_cursor_align (MlattrCursor *self, guint64 alignment);

static inline guint8
mlattr_cursor_read_byte (MlattrCursor *self)
{
  if (G_LIKELY (self->p < self->end))
    return *self->p++;

  mlattr_cursor_set_too_short (self, 1);
  return 0;
}

/* Decodes a whole varint byte by byte, which is for the longest ones and the end of the data. */
guint64 mlattr_decode_varint_bytes (const guint8 *p, gsize length) G_GNUC_PURE;

/* Decodes a varint without failing. Returns its length, or 0 if it is cut. */
static inline gsize
mlattr_decode_varint (const guint8 *p, const guint8 *end, guint64 *value)
{
  if (G_LIKELY (p < end && *p & 1))
    {
      *value = *p >> 1;
      return 1;
    }

  gsize length = p >= end ? 1 : *p == 0 ? 9 : __builtin_ctz (*p) + 1;

  *value = 0;
  if ((gsize) (end - p) < length)
    return 0;

  if (G_LIKELY (length < 9 && end - p >= 8))
    {
      memcpy (value, p, 8);
      *value = *value << (64 - 8 * length) >> (64 - 7 * length);
      return length;
    }
  *value = mlattr_decode_varint_bytes (p, length);
  return length;
}

static inline guint64
mlattr_cursor_read (MlattrCursor *self)
{
  guint64 value;
  gsize length = mlattr_decode_varint (self->p, self->end, &value);

  if (G_UNLIKELY (length == 0))
    mlattr_cursor_set_error (self, "the data ends within a number");
  self->p += length;
  return value;
}

/* Reads a length, and splits off that many bytes. */
static inline MlattrCursor
mlattr_cursor_take_blob (MlattrCursor *self)
{
  return mlattr_cursor_take (self, mlattr_cursor_read (self));
}

static inline gint64
mlattr_cursor_read_signed (MlattrCursor *self)
{
  guint64 value = mlattr_cursor_read (self);

  return (value >> 1) ^ -(value & 1);
}

/* Reads a number that has a flag in its lowest bit. */
static inline guint64
mlattr_cursor_read_flagged (MlattrCursor *self, gboolean *flag)
{
  guint64 value = mlattr_cursor_read (self);

  *flag = value & 1;
  return value >> 1;
}

/* Checks a count of items that follow, each of which takes at least a byte. */
static inline guint
mlattr_cursor_check_count (MlattrCursor *self, guint64 count)
{
  if (G_LIKELY (count <= MIN (mlattr_cursor_get_left (self), G_MAXINT)))
    return count;
  return mlattr_cursor_fail (
      self, "a count of %" G_GUINT64_FORMAT " is more than the %zu bytes left can hold", count,
      mlattr_cursor_get_left (self));
}

static inline guint
mlattr_cursor_read_count (MlattrCursor *self)
{
  return mlattr_cursor_check_count (self, mlattr_cursor_read (self));
}

/* Checks an index into a table of @size entries. The result is 0 after a failure, even if the table
 * is empty. */
static inline guint
mlattr_cursor_check_index (MlattrCursor *self, guint64 index, guint64 size, const char *table)
{
  if (G_LIKELY (index < size))
    return index;
  return mlattr_cursor_fail (self, "there is no %s %" G_GUINT64_FORMAT " among %" G_GUINT64_FORMAT,
                             table, index, size);
}

static inline guint
mlattr_cursor_read_index (MlattrCursor *self, guint64 size, const char *table)
{
  return mlattr_cursor_check_index (self, mlattr_cursor_read (self), size, table);
}

/* These functions write what a cursor reads. */
gsize mlattr_measure_varint (guint64 value);
void mlattr_write_varint_as (MlattrSink *sink, guint64 value, gsize length);
void mlattr_write_varint (MlattrSink *sink, guint64 value);
void mlattr_write_signed_varint (MlattrSink *sink, gint64 value);
void mlattr_write_padding (MlattrSink *sink, guint64 alignment);
