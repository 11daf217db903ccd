/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/source/mlattr-keys-private.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/text/mlattr-lexer-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>

/* This is the length of the longest name, with each byte escaped and a number after it. */
#define MAX_ESCAPED_NAME (3 * MLATTR_MAX_NAME_LENGTH + 16)

gboolean
mlattr_is_elided_key (gconstpointer key, gsize length)
{
  return length == strlen (MLATTR_ELIDED_KEY) && memcmp (key, MLATTR_ELIDED_KEY, length) == 0;
}

static gboolean
is_escaped_key (const char *key, gsize length)
{
  gsize n_kept = length;

  while (n_kept > 0 && key[n_kept - 1] == '$')
    n_kept--;
  return n_kept > 1 && n_kept < length && key[0] == '_';
}

static gboolean
can_be_key (const char *name)
{
  for (const char *p = name; *p != '\0'; p++)
    if (!mlattr_is_word_char (*p))
      return FALSE;

  return mlattr_is_word_start (*name) && !is_escaped_key (name, strlen (name))
         && !mlattr_is_elided_key (name, strlen (name));
}

static MlattrStringAttr *
try_key (MlattrSource *source, const char *text)
{
  g_autoptr (MlattrStringAttr) key = mlattr_string_attr_new (text);

  if (source->klass->is_key_taken (source, key))
    return NULL;
  return g_steal_pointer (&key);
}

/* Names are unique, so two constants never ask for the same key. */
MlattrStringAttr *
mlattr_invent_key (MlattrSource *source, const char *name)
{
  MlattrStringAttr *key = can_be_key (name) ? try_key (source, name) : NULL;

  if (key != NULL)
    return key;

  g_autoptr (GString) text = g_string_new ("_");
  for (const char *p = name; *p != '\0'; p++)
    {
      if (mlattr_is_word_char (*p) && *p != '$')
        g_string_append_c (text, *p);
      else
        g_string_append_printf (text, "$%02X", (guint8) *p);
    }

  while (key == NULL)
    key = try_key (source, g_string_append_c (text, '$')->str);
  return key;
}

void
mlattr_append_name_of_key (GString *name, const char *key, gsize length)
{
  const char *end = key + length;
  gsize most = name->len + MAX_ESCAPED_NAME;

  if (!is_escaped_key (key, length))
    {
      g_string_append_len (name, key, MIN (length, MLATTR_MAX_NAME_LENGTH));
      return;
    }

  while (end[-1] == '$')
    end--;
  for (const char *p = key + 1; p < end && name->len < most; p++)
    {
      char c = *p;

      if (c == '$' && end - p > 2 && g_ascii_isxdigit (p[1]) && g_ascii_isxdigit (p[2]))
        {
          c = (char) (g_ascii_xdigit_value (p[1]) << 4 | g_ascii_xdigit_value (p[2]));
          p += 2;
        }
      g_string_append_c (name, c);
    }
}
