/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

#include <math.h>
#include <unistd.h>

#define BAR_WIDTH 30
#define BAR_DELAY (G_USEC_PER_SEC / 2)
#define BAR_INTERVAL (G_USEC_PER_SEC / 10)

static gboolean is_bar_shown;
static GThread *activity_thread;
static GAsyncQueue *stop_requests;

void
report (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *escaped = mlattr_escape_text (message);
  hide_progress ();
  fflush (stdout);
  fprintf (stderr, "mlattr: %s\n", escaped);
}

void
show_progress (guint64 done, guint64 total, gpointer label)
{
  static gint64 next_time;
  gint64 now = g_get_monotonic_time ();

  if (next_time == 0)
    next_time = isatty (STDERR_FILENO) ? now + BAR_DELAY : G_MAXINT64;
  if (now < next_time || total == 0)
    return;

  double fraction = (double) done / (double) total;
  char bar[BAR_WIDTH + 1] = "";

  memset (bar, '#', (gsize) (fraction * BAR_WIDTH));
  fprintf (stderr, "\r%s [%-*s] %3.0f%%\033[K", (const char *) label, BAR_WIDTH, bar,
           100 * fraction);
  is_bar_shown = TRUE;
  next_time = now + BAR_INTERVAL;
}

/* The kernel's count is used because a stream around the output would hide from the library which
 * file it is about to replace. */
static guint64
count_written (void)
{
  static const char key[] = "wchar: ";
  g_autofree char *text = NULL;
  const char *line =
      g_file_get_contents ("/proc/self/io", &text, NULL, NULL) ? strstr (text, key) : NULL;

  return line != NULL ? g_ascii_strtoull (line + strlen (key), NULL, 10) : 0;
}

static gpointer
draw_activity (gpointer label)
{
  gint64 start = g_get_monotonic_time ();
  guint64 not_output = count_written ();

  while (!g_async_queue_timeout_pop (stop_requests, is_bar_shown ? BAR_INTERVAL : BAR_DELAY))
    {
      g_autofree char *size = format_size (MAX (count_written (), not_output) - not_output);

      not_output += fprintf (stderr, "\r%s: %.1f s, %s written\033[K", (const char *) label,
                             (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC, size);
      is_bar_shown = TRUE;
    }
  return NULL;
}

void
show_activity (const char *label)
{
  if (!isatty (STDERR_FILENO))
    return;

  stop_requests = g_async_queue_new ();
  activity_thread = g_thread_new ("activity", draw_activity, (gpointer) label);
}

void
show_status (const char *text)
{
  is_bar_shown = isatty (STDERR_FILENO);
  if (is_bar_shown)
    fprintf (stderr, "\r%s\033[K", text);
}

void
hide_progress (void)
{
  if (activity_thread != NULL)
    {
      g_async_queue_push (stop_requests, GINT_TO_POINTER (TRUE));
      g_thread_join (g_steal_pointer (&activity_thread));
      g_clear_pointer (&stop_requests, g_async_queue_unref);
    }
  if (is_bar_shown)
    fputs ("\r\033[K", stderr);
  is_bar_shown = FALSE;
}

gboolean
parse_size (const char *text, guint64 *size, GError **error)
{
  static const char prefixes[] = "KMGT";
  char *unit;

  if (text == NULL)
    return TRUE;

  double number = g_ascii_strtod (text, &unit);
  const char *prefix = *unit != '\0' ? strchr (prefixes, g_ascii_toupper (*unit)) : NULL;

  if (prefix != NULL)
    {
      number = ldexp (number, 10 * (int) (prefix - prefixes + 1));
      unit += g_str_equal (unit + 1, "iB") ? 3 : 1;
    }
  if (!g_ascii_isdigit (*text) || *unit != '\0' || number >= 0x1p63)
    return usage_error (error, "'%s' is not a size such as 4096, 64K or 1.5MiB", text);

  *size = (guint64) ceil (number);
  return TRUE;
}

/* g_format_size() would bring in translations, and spell small sizes with a word. */
char *
format_size (guint64 size)
{
  int power = size < 1024 ? 0 : (int) (g_bit_storage (size) - 1) / 10;

  return power == 0
             ? g_strdup_printf ("%u B", (guint) size)
             : g_strdup_printf ("%.1f %ciB", ldexp ((double) size, -10 * power), " KMGTPE"[power]);
}
