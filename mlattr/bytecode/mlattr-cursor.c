/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-cursor-private.h>

#include <mlattr/base/mlattr-checked-private.h>

#define PADDING_BYTE 0xCB

guint64
mlattr_decode_varint_bytes (const guint8 *p, gsize length)
{
  guint64 value = 0;

  for (gsize i = length; i-- > (length == 9);)
    value = value << 8 | p[i];
  return length < 9 ? value >> length : value;
}

gboolean
mlattr_cursor_check (MlattrCursor *self, gboolean ok)
{
  if (ok)
    return TRUE;

  g_prefix_error (self->error, "byte %td: ", self->p - self->file);
  self->end = self->p;
  return FALSE;
}

void
mlattr_cursor_set_error (MlattrCursor *self, const char *format, ...)
{
  va_list arguments;

  self->end = self->p;
  if (!mlattr_cursor_is_ok (self))
    return;

  va_start (arguments, format);
  *self->error =
      g_error_new_valist (MLATTR_DATA_ERROR, MLATTR_DATA_ERROR_DAMAGED, format, arguments);
  va_end (arguments);
  mlattr_cursor_check (self, FALSE);
}

gboolean
mlattr_cursor_expect_end (MlattrCursor *self, const char *what)
{
  if (self->p < self->end)
    mlattr_cursor_set_error (self, "%zu bytes are left over after %s",
                             mlattr_cursor_get_left (self), what);
  return mlattr_cursor_is_ok (self);
}

void
mlattr_cursor_set_too_short (MlattrCursor *self, guint64 size)
{
  mlattr_cursor_set_error (self,
                           "the file is cut or damaged: %" G_GUINT64_FORMAT
                           " bytes should follow, but only %zu do",
                           size, mlattr_cursor_get_left (self));
}

void
mlattr_cursor_align (MlattrCursor *self, guint64 alignment)
{
  if (!mlattr_cursor_is_ok (self)
      || !mlattr_cursor_check (self, mlattr_check_alignment (alignment, self->error)))
    return;

  for (MlattrCursor padding =
           mlattr_cursor_take (self, -(gsize) (self->p - self->file) & (alignment - 1));
       padding.p < padding.end; padding.p++)
    if (*padding.p != PADDING_BYTE)
      {
        mlattr_cursor_set_error (&padding, "expected padding");
        return;
      }
}

MlattrCursor
mlattr_cursor_take_section (MlattrCursor *self, gboolean is_aligned)
{
  guint64 size = mlattr_cursor_read (self);

  if (is_aligned)
    mlattr_cursor_align (self, mlattr_cursor_read (self));
  return mlattr_cursor_take (self, size);
}

gsize
mlattr_measure_varint (guint64 value)
{
  return MIN ((64 - __builtin_clzll (value | 1) + 6) / 7, 9);
}

void
mlattr_write_varint_as (MlattrSink *sink, guint64 value, gsize length)
{
  if (length == 9)
    mlattr_sink_write_byte (sink, 0);
  else
    value = (2 * value + 1) << (length - 1);

  /* A copy of a fixed size is a single store. */
  memcpy (mlattr_sink_reserve (sink, sizeof value), &value, sizeof value);
  mlattr_sink_commit (sink, MIN (length, sizeof value));
}

void
mlattr_write_varint (MlattrSink *sink, guint64 value)
{
  mlattr_write_varint_as (sink, value, mlattr_measure_varint (value));
}

void
mlattr_write_signed_varint (MlattrSink *sink, gint64 value)
{
  mlattr_write_varint (sink, (guint64) value << 1 ^ -(guint64) (value < 0));
}

void
mlattr_write_padding (MlattrSink *sink, guint64 alignment)
{
  for (guint64 count = -mlattr_sink_get_position (sink) % alignment; count > 0; count--)
    mlattr_sink_write_byte (sink, PADDING_BYTE);
}
