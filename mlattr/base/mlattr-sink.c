/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-sink-private.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/base/mlattr-save-stream.h>

/* Large writes go out in pieces, for the sake of progress and cancellation. */
#define PIECE_SIZE ((gsize) 8 << 20)

void
mlattr_sink_init (MlattrSink *self, GOutputStream *stream, GCancellable *cancellable)
{
  *self = (MlattrSink){ .stream = stream, .cancellable = cancellable };
}

void
mlattr_sink_clear (MlattrSink *self)
{
  g_clear_pointer (&self->buffer, g_free);
  g_clear_error (&self->error);
}

void
mlattr_sink_take_error (MlattrSink *self, GError *error)
{
  if (self->error == NULL)
    self->error = error;
  else
    g_error_free (error);
}

void
mlattr_sink_expect (MlattrSink *self, guint64 size)
{
  self->expected_size = size;
  if (self->error == NULL && MLATTR_IS_SAVE_STREAM (self->stream))
    mlattr_save_stream_check_room (MLATTR_SAVE_STREAM (self->stream),
                                   size - MIN (size, self->flushed), &self->error);
}

/* Returns how much of the piece went out. */
static gsize
send_piece (MlattrSink *self, const guint8 *data, gsize size)
{
  gsize sent = 0;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, &self->error))
    return 0;

  if (size > MLATTR_SINK_CHUNK && MLATTR_IS_SAVE_STREAM (self->stream))
    sent = mlattr_save_stream_copy_mapped (MLATTR_SAVE_STREAM (self->stream), data, size);
  if (sent == 0)
    g_output_stream_write_all (self->stream, data, size, &sent, self->cancellable, &self->error);
  return sent;
}

static void
send (MlattrSink *self, const guint8 *data, gsize size)
{
  for (gsize done = 0, piece; done < size && self->error == NULL; done += piece)
    {
      piece = send_piece (self, data + done, MIN (size - done, PIECE_SIZE));
      if (self->error != NULL)
        return;

      self->flushed += piece;
      if (self->progress != NULL)
        self->progress (self->flushed, MAX (self->flushed, self->expected_size),
                        self->progress_data);
    }
}

static void
flush (MlattrSink *self)
{
  send (self, self->buffer, self->length);
  self->length = 0;
}

void
mlattr_sink_make_room (MlattrSink *self, gsize size)
{
  if (self->error != NULL || (self->stream != NULL && self->capacity >= MLATTR_SINK_CHUNK))
    flush (self);
  if (self->capacity - self->length >= size)
    return;

  gsize capacity = MAX (MAX (2 * self->capacity, self->length + size), 128);
  guint8 *grown = g_try_realloc (self->buffer, capacity);
  if (grown == NULL)
    {
      g_clear_error (&self->error);
      (void) mlattr_fail (&self->error, LIMIT, "the output does not fit in memory");
      self->length = 0;
      capacity = MLATTR_SINK_CHUNK;
      grown = g_realloc (self->buffer, capacity);
    }
  self->buffer = grown;
  self->capacity = capacity;
}

void
mlattr_sink_write_large (MlattrSink *self, gconstpointer data, gsize size)
{
  if (self->stream != NULL)
    {
      flush (self);
      send (self, data, size);
      return;
    }

  for (gsize done = 0; done < size && self->error == NULL; done += MLATTR_SINK_CHUNK)
    mlattr_sink_write (self, (const guint8 *) data + done, MIN (size - done, MLATTR_SINK_CHUNK));
}

gsize
mlattr_spell_unsigned (guint64 number, char *digits)
{
  gsize length = 1;

  for (guint64 power = 10; length < MLATTR_MAX_DIGITS && number >= power; power *= 10)
    length++;
  for (gsize i = length; i-- > 0; number /= 10)
    digits[i] = '0' + number % 10;
  return length;
}

void
mlattr_sink_write_unsigned (MlattrSink *self, guint64 number)
{
  mlattr_sink_commit (
      self, mlattr_spell_unsigned (number, (char *) mlattr_sink_reserve (self, MLATTR_MAX_DIGITS)));
}

void
mlattr_sink_write_signed (MlattrSink *self, gint64 number)
{
  if (number < 0)
    mlattr_sink_write_byte (self, '-');
  mlattr_sink_write_unsigned (self, number < 0 ? -(guint64) number : (guint64) number);
}

gboolean
mlattr_sink_finish (MlattrSink *self, GError **error)
{
  if (self->stream != NULL)
    flush (self);
  if (self->error == NULL)
    return TRUE;

  g_propagate_error (error, g_error_copy (self->error));
  return FALSE;
}

GBytes *
mlattr_sink_steal_bytes (MlattrSink *self, GError **error)
{
  if (!mlattr_sink_finish (self, error))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&self->buffer), self->length);
}

char *
mlattr_sink_steal_string (MlattrSink *self, GError **error)
{
  mlattr_sink_write_byte (self, '\0');
  return mlattr_sink_finish (self, error) ? (char *) g_steal_pointer (&self->buffer) : NULL;
}
