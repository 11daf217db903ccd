/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "terminal-stream.h"

#include <mlattr/mlattr.h>

G_DECLARE_FINAL_TYPE (TerminalStream, terminal_stream, TERMINAL, STREAM, GFilterOutputStream)

struct _TerminalStream
{
  GFilterOutputStream parent_instance;
};

G_DEFINE_FINAL_TYPE (TerminalStream, terminal_stream, G_TYPE_FILTER_OUTPUT_STREAM)

static char *
escape (const char *text, gsize length)
{
  GString *escaped = g_string_sized_new (length);
  g_autofree char *copy = g_strndup (text, length);

  for (char *p = copy; p < copy + length; p++)
    {
      char *end = p + strcspn (p, "\t\r\n");
      char separator = *end;

      *end = '\0';

      g_autofree char *piece = mlattr_escape_text (p);
      g_string_append (escaped, piece);
      if (separator == '\t' || separator == '\n')
        g_string_append_c (escaped, separator);
      p = end;
    }
  return g_string_free (escaped, FALSE);
}

static gssize
terminal_stream_write (GOutputStream *stream,
                       const void *buffer,
                       gsize count,
                       GCancellable *cancellable,
                       GError **error)
{
  GOutputStream *terminal =
      g_filter_output_stream_get_base_stream (G_FILTER_OUTPUT_STREAM (stream));
  gsize length = strnlen (buffer, count);
  g_autofree char *text = length > 0 ? escape (buffer, length) : g_strdup ("\\00");

  if (!g_output_stream_write_all (terminal, text, strlen (text), NULL, cancellable, error))
    return -1;
  return MAX (length, 1);
}

static void
terminal_stream_class_init (TerminalStreamClass *klass)
{
  G_OUTPUT_STREAM_CLASS (klass)->write_fn = terminal_stream_write;
}

static void
terminal_stream_init (TerminalStream *self)
{
}

GOutputStream *
terminal_stream_new (GOutputStream *terminal)
{
  return g_object_new (terminal_stream_get_type (), "base-stream", terminal, NULL);
}
