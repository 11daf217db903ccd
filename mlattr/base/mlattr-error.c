/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-error-private.h>

#include <string.h>

#define MAX_QUOTED 80

/**
 * mlattr_data_error_quark:
 *
 * Gets the domain of #MlattrDataError.
 *
 * Returns: the domain
 */
GQuark
mlattr_data_error_quark (void)
{
  return g_quark_from_static_string ("mlattr-data-error-quark");
}

gboolean
mlattr_check_index (guint64 index, guint64 count, const char *noun, GError **error)
{
  if (index >= count)
    return mlattr_fail (error, OUT_OF_RANGE,
                        "index %" G_GUINT64_FORMAT " is out of range for %" G_GUINT64_FORMAT " %s",
                        index, count, noun);
  return TRUE;
}

gboolean
mlattr_check_instances (gconstpointer items, gsize n_items, GType type, GError **error)
{
  for (gsize i = 0; i < n_items; i++)
    if (items == NULL || !MLATTR_CHECK_INSTANCE (((const gpointer *) items)[i], type))
      return mlattr_fail (error, INVALID, "item %zu is not a %s", i, g_type_name (type));
  return TRUE;
}

void
mlattr_append_escaped (GString *out, const char *text, gsize length)
{
  for (const char *end = text + length; text < end;)
    {
      gunichar c = g_utf8_get_char_validated (text, end - text);
      if (g_unichar_validate (c) && !g_unichar_iscntrl (c))
        {
          g_string_append_unichar (out, c);
          text = g_utf8_next_char (text);
        }
      else
        g_string_append_printf (out, "\\%02X", (guint8) *text++);
    }
}

/**
 * mlattr_escape_text:
 * @text: (type filename): any bytes
 *
 * Makes text from a file safe to show. Control characters and bytes that are not UTF-8 are spelled
 * as a backslash and two hex digits, as in MLIR's strings. The names of constants are escaped
 * already.
 *
 * Returns: (transfer full): valid UTF-8
 */
char *
mlattr_escape_text (const char *text)
{
  g_return_val_if_fail (text != NULL, NULL);

  GString *out = g_string_new (NULL);

  mlattr_append_escaped (out, text, strlen (text));
  return g_string_free (out, FALSE);
}

char *
mlattr_quote (const char *text, gssize length)
{
  gsize size = length < 0 ? strlen (text) : (gsize) length;
  GString *out = g_string_new ("'");

  mlattr_append_escaped (out, text, MIN (size, MAX_QUOTED));
  g_string_append (out, size > MAX_QUOTED ? "...'" : "'");
  return g_string_free (out, FALSE);
}

gboolean
mlattr_prefix_constant_name (const char *name, GError **error)
{
  g_autofree char *quoted = mlattr_quote (name, -1);

  g_prefix_error (error, "constant %s: ", quoted);
  return FALSE;
}
