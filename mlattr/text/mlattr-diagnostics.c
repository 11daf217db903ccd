/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-diagnostics-private.h>

/* The search for a severity stops here, since a line of the program may hold a whole tensor. */
#define MAX_PLACE_LENGTH 4096

static gboolean
starts_with (const char *p, const char *end, const char *prefix)
{
  return mlattr_span_has_prefix ((MlattrSpan){ p, end }, prefix);
}

static gboolean
starts_with_severity (const char *p, const char *end)
{
  return starts_with (p, end, "error: ") || starts_with (p, end, "warning: ")
         || starts_with (p, end, "note: ") || starts_with (p, end, "remark: ");
}

/* A severity starts the line, or follows a location and its colon. One in a string or a comment
 * does not count. */
static gboolean
has_severity (const char *start, const char *end)
{
  const char *p = start;

  if (starts_with_severity (start, end))
    return TRUE;

  while ((p = mlattr_find_any (p, end, ":\"/\n\r")) < end && !g_ascii_isspace (*p))
    {
      if (starts_with (p, end, ": ") && starts_with_severity (p + 2, end))
        return TRUE;
      /* Two slashes in the middle of a word are part of a path. */
      if (starts_with (p, end, "//")
          && (p == start || !mlattr_is_word_char (p[-1]) || starts_with (p, end, "// ")))
        return FALSE;
      p = *p == '"' ? mlattr_skip_string (p, end) : p + 1;
      if (p[-1] == '\n')
        break;
    }
  return FALSE;
}

const char *
mlattr_skip_diagnostic_message (const char *start, const char *end)
{
  if (*start == '%' || *start == '#' || *start == '!'
      || !has_severity (start, start + MIN (end - start, MAX_PLACE_LENGTH)))
    return NULL;
  return mlattr_find_any (start, end, "\n\r");
}

const char *
mlattr_skip_quoted_source (const char *start, const char *end)
{
  const char *p = mlattr_find_any (start, end, "\n\r");

  while (p < end && g_ascii_isspace (*p))
    p++;
  if (p == end || *p++ != '^')
    return NULL;
  return p == end || *p == '\n' || *p == '\r' ? p : NULL;
}

gboolean
mlattr_starts_with_color_code (const char *p, const char *end)
{
  if (!starts_with (p, end, "\033[") || starts_with (p + 2, end, "m"))
    return FALSE;

  for (p += 2; p < end && (g_ascii_isdigit (*p) || *p == ';');)
    p++;
  return starts_with (p, end, "m");
}
