/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-error-private.h>
#include <mlattr/base/mlattr-progress.h>

#include <string.h>

/* A sink is buffered output to a stream or to memory. It keeps the first failure and drops later
 * writes, so writers check only at the end, and in loops that would otherwise run long. */
typedef struct
{
  guint8 *buffer;
  gsize length;
  gsize capacity;
  guint64 flushed;
  GOutputStream *stream;
  GCancellable *cancellable;
  GError *error;

  /* These are optional. Set them after mlattr_sink_init(). */
  MlattrProgressFunc progress;
  gpointer progress_data;
  guint64 expected_size;
} MlattrSink;

/* This is the most that mlattr_sink_reserve() grants. */
#define MLATTR_SINK_CHUNK (256 * 1024)

/* Without a stream the output gathers in memory, for mlattr_sink_steal_bytes(). */
void mlattr_sink_init (MlattrSink *self, GOutputStream *stream, GCancellable *cancellable);
void mlattr_sink_clear (MlattrSink *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrSink, mlattr_sink_clear)

void mlattr_sink_make_room (MlattrSink *self, gsize size);
void mlattr_sink_write_large (MlattrSink *self, gconstpointer data, gsize size);

/* Stores up to MLATTR_MAX_DIGITS decimal digits, without a NUL, and returns how many. */
#define MLATTR_MAX_DIGITS 20
gsize mlattr_spell_unsigned (guint64 number, char *digits);

/* These write decimal digits. */
void mlattr_sink_write_unsigned (MlattrSink *self, guint64 number);
void mlattr_sink_write_signed (MlattrSink *self, gint64 number);

/* Sets the total that progress is reported against. A file that has no room for so much fails at
 * once, rather than after it has filled the disk. */
void mlattr_sink_expect (MlattrSink *self, guint64 size);

/* Makes @error, which it takes, the sink's failure unless there is one already. */
void mlattr_sink_take_error (MlattrSink *self, GError *error);

/* Writes what is buffered and reports the first failure. The stream stays open. */
gboolean mlattr_sink_finish (MlattrSink *self, GError **error);
GBytes *mlattr_sink_steal_bytes (MlattrSink *self, GError **error);
char *mlattr_sink_steal_string (MlattrSink *self, GError **error);

/* Gives room for @size bytes, at most MLATTR_SINK_CHUNK. Commit as many as were filled. */
static inline guint8 *
mlattr_sink_reserve (MlattrSink *self, gsize size)
{
  if (G_UNLIKELY (self->capacity - self->length < size))
    mlattr_sink_make_room (self, size);
  return self->buffer + self->length;
}

static inline void
mlattr_sink_commit (MlattrSink *self, gsize size)
{
  self->length += size;
}

static inline void
mlattr_sink_write (MlattrSink *self, gconstpointer data, gsize size)
{
  if (size > MLATTR_SINK_CHUNK)
    mlattr_sink_write_large (self, data, size);
  else if (size > 0)
    {
      memcpy (mlattr_sink_reserve (self, size), data, size);
      mlattr_sink_commit (self, size);
    }
}

static inline void
mlattr_sink_write_byte (MlattrSink *self, guint8 byte)
{
  mlattr_sink_write (self, &byte, 1);
}

static inline void
mlattr_sink_write_string (MlattrSink *self, const char *text)
{
  mlattr_sink_write (self, text, strlen (text));
}

static inline guint64
mlattr_sink_get_position (const MlattrSink *self)
{
  return self->flushed + self->length;
}

static inline gboolean
mlattr_sink_has_failed (const MlattrSink *self)
{
  return self->error != NULL;
}
