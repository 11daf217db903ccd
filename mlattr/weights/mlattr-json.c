/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-json-private.h>

#include <string.h>

json_t *
mlattr_json_parse_object (const char *text,
                          gsize length,
                          const char *what,
                          guint64 start,
                          GError **error)
{
  json_error_t failure;
  g_autoptr (json_t) value = json_loadb (text, length, JSON_REJECT_DUPLICATES, &failure);

  if (value == NULL)
    {
      g_autoptr (GString) cause = g_string_new (NULL);

      mlattr_append_escaped (cause, failure.text, strlen (failure.text));
      return mlattr_fail_null (error, DAMAGED, "byte %" G_GUINT64_FORMAT ": %s is not JSON: %s",
                               start + failure.position, what, cause->str);
    }
  if (!json_is_object (value))
    return mlattr_fail_null (error, DAMAGED, "byte %" G_GUINT64_FORMAT ": %s is no JSON object",
                             start, what);
  return g_steal_pointer (&value);
}

gsize
mlattr_json_measure_byte_order_mark (const char *text, gsize length)
{
  return length >= 3 && memcmp (text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

json_t *
mlattr_json_parse_file (GBytes *bytes, const char *what, GError **error)
{
  gsize length;
  const char *text = g_bytes_get_data (bytes, &length) ?: "";
  gsize start = mlattr_json_measure_byte_order_mark (text, length);

  if (length > MLATTR_MAX_JSON_LENGTH)
    return mlattr_fail_null (error, LIMIT, "%s passes the limit of %d bytes", what,
                             MLATTR_MAX_JSON_LENGTH);
  return mlattr_json_parse_object (text + start, length - start, what, start, error);
}

/* Returns what follows the string that starts at @p. */
static char *
pass_string (char *p, const char *end, gboolean replaces_nuls)
{
  for (p++; p < end && *p != '"'; p++)
    {
      if (*p != '\\' || p + 1 == end)
        continue;
      p++;
      if (replaces_nuls && end - p >= 5 && memcmp (p, "u0000", 5) == 0)
        memcpy (p, "uFFFD", 5);
    }
  return p < end ? p + 1 : (char *) end;
}

/* Returns what follows the number that starts at @p. */
static char *
zero_number (char *p, const char *end)
{
  for (*p++ = '0'; p < end && (g_ascii_isalnum (*p) || *p == '.' || *p == '+' || *p == '-'); p++)
    *p = ' ';
  return p;
}

GBytes *
mlattr_json_simplify_member (const char *text, gsize length, const char *key)
{
  g_autofree char *quoted = g_strdup_printf ("\"%s\"", key);
  char *copy = g_memdup2 (text, length);
  gboolean is_in_member = FALSE;
  gssize depth = 0;

  for (char *p = copy, *end = copy + length; p < end;)
    {
      char *start = p;

      if (*p == '"')
        {
          p = pass_string (p, end, is_in_member);
          is_in_member |= depth == 1 && (gsize) (p - start) == strlen (quoted)
                          && memcmp (start, quoted, p - start) == 0;
        }
      else if (is_in_member && (g_ascii_isdigit (*p) || *p == '-' || *p == 'N' || *p == 'I'))
        p = zero_number (p, end);
      else
        {
          depth += (*p == '{' || *p == '[') - (*p == '}' || *p == ']');
          is_in_member &= depth > 1 || *p != ',';
          p++;
        }
    }
  return g_bytes_new_take (copy, length);
}

static gboolean
read_sizes (json_t *array, gint64 *sizes, gsize most)
{
  if (!json_is_array (array) || json_array_size (array) > most)
    return FALSE;

  for (gsize i = 0; i < json_array_size (array); i++)
    {
      json_t *size = json_array_get (array, i);

      if (!json_is_integer (size) || json_integer_value (size) < 0)
        return FALSE;
      sizes[i] = json_integer_value (size);
    }
  return TRUE;
}

gboolean
mlattr_json_get_sizes (json_t *object,
                       const char *key,
                       gint64 *sizes,
                       gsize most,
                       gsize *count,
                       GError **error)
{
  json_t *array = json_object_get (object, key);

  *count = json_array_size (array);
  if (!read_sizes (array, sizes, most))
    return mlattr_fail (error, DAMAGED, "expected \"%s\" to list up to %zu whole numbers", key,
                        most);
  return TRUE;
}

json_t *
mlattr_json_from_sizes (const gint64 *sizes, gsize count)
{
  json_t *array = json_array ();

  for (gsize i = 0; i < count; i++)
    json_array_append_new (array, json_integer (sizes[i]));
  return array;
}

static int
append_text (const char *text, size_t length, void *string)
{
  g_string_append_len (string, text, length);
  return 0;
}

char *
mlattr_json_to_string (json_t *value)
{
  GString *text = g_string_new (NULL);

  json_dump_callback (value, append_text, text, JSON_COMPACT | JSON_ENCODE_ANY);
  return g_string_free (text, FALSE);
}
