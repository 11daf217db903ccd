/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-names-private.h>

#include <mlattr/base/mlattr-limits.h>

#define GENERATED_PREFIX "const_"

#define MAX_COMPARED 128

static void
append_name (GString *name, const MlattrSite *site)
{
  gsize length = MIN (site->name_length, MLATTR_MAX_NAME_LENGTH), plain = 0;

  while (plain < length && g_ascii_isprint (site->name[plain]))
    plain++;
  g_string_append_len (name, site->name, plain);
  mlattr_append_escaped (name, site->name + plain, length - plain);
}

/* Adds `#2`, `#3` and so on, from after @suffix, until the name is free. Returns the last tried. */
static guint
make_unique (MlattrNames *self, GString *name, guint suffix)
{
  gsize length = name->len;

  while (g_hash_table_contains (self->by_name, name->str))
    g_string_append_printf (g_string_truncate (name, length), "#%u", ++suffix);
  return suffix;
}

void
mlattr_names_init (MlattrNames *self, MlattrSource *source)
{
  g_autoptr (GString) name = g_string_new (NULL);
  g_autofree guint *last_suffix = g_new0 (guint, source->sites->len);

  *self =
      (MlattrNames){ source, g_string_chunk_new (4096), g_new0 (const char *, source->sites->len),
                     g_hash_table_new (g_str_hash, g_str_equal) };

  for (guint i = 0; i < source->sites->len; i++)
    {
      if (mlattr_source_get_site (source, i)->name == NULL)
        continue;

      append_name (g_string_truncate (name, 0), mlattr_source_get_site (source, i));

      guint first = GPOINTER_TO_UINT (g_hash_table_lookup (self->by_name, name->str));
      if (first != 0)
        last_suffix[first - 1] = make_unique (self, name, MAX (last_suffix[first - 1], 1));

      self->chosen[i] = g_string_chunk_insert_len (self->text, name->str, name->len);
      g_hash_table_insert (self->by_name, (gpointer) self->chosen[i], GUINT_TO_POINTER (i + 1));
    }
}

void
mlattr_names_clear (MlattrNames *self)
{
  g_clear_pointer (&self->text, g_string_chunk_free);
  g_clear_pointer (&self->chosen, g_free);
  g_clear_pointer (&self->by_name, g_hash_table_unref);
  g_clear_pointer (&self->by_ordinal, g_hash_table_unref);
}

char *
mlattr_names_dup (MlattrNames *self, guint index)
{
  char text[sizeof GENERATED_PREFIX + MLATTR_MAX_DIGITS] = GENERATED_PREFIX;

  if (self->chosen[index] != NULL)
    return g_strdup (self->chosen[index]);

  mlattr_spell_unsigned (mlattr_source_get_site (self->source, index)->ordinal,
                         text + strlen (GENERATED_PREFIX));
  if (!g_hash_table_contains (self->by_name, text))
    return g_strdup (text);

  GString *name = g_string_new (text);
  make_unique (self, name, 1);
  return g_string_free (name, FALSE);
}

gboolean
mlattr_is_generated_name (const char *name)
{
  const char *number =
      g_str_has_prefix (name, GENERATED_PREFIX) ? name + strlen (GENERATED_PREFIX) : "";

  return g_ascii_isdigit (*number) && number[strspn (number, "0123456789#")] == '\0';
}

static GHashTable *
get_ordinals (MlattrNames *self)
{
  if (g_once_init_enter (&self->by_ordinal))
    {
      GHashTable *table = g_hash_table_new (NULL, NULL);

      for (guint i = 0; i < self->source->sites->len; i++)
        if (self->chosen[i] == NULL)
          g_hash_table_insert (table,
                               GUINT_TO_POINTER (mlattr_source_get_site (self->source, i)->ordinal),
                               GUINT_TO_POINTER (i + 1));
      g_once_init_leave (&self->by_ordinal, table);
    }
  return self->by_ordinal;
}

gboolean
mlattr_names_find (MlattrNames *self, const char *name, guint *index)
{
  *index = GPOINTER_TO_UINT (g_hash_table_lookup (self->by_name, name)) - 1;
  if (*index != G_MAXUINT || !mlattr_is_generated_name (name))
    return *index != G_MAXUINT;

  guint ordinal = g_ascii_strtoull (name + strlen (GENERATED_PREFIX), NULL, 10);
  *index =
      GPOINTER_TO_UINT (g_hash_table_lookup (get_ordinals (self), GUINT_TO_POINTER (ordinal))) - 1;

  g_autofree char *generated = *index != G_MAXUINT ? mlattr_names_dup (self, *index) : NULL;
  return g_strcmp0 (generated, name) == 0;
}

/* How many bytes must be added, dropped or changed to turn the start of @a into that of @b. */
static guint
measure_distance (const char *a, const char *b)
{
  guint length = strnlen (b, MAX_COMPARED), row[MAX_COMPARED + 1];

  for (guint j = 0; j <= length; j++)
    row[j] = j;
  for (guint i = 0; i < MAX_COMPARED && a[i] != '\0'; i++)
    {
      guint diagonal = row[0]++;

      for (guint j = 1; j <= length; j++)
        {
          guint changed = diagonal + (a[i] != b[j - 1]);

          diagonal = row[j];
          row[j] = MIN (changed, MIN (row[j], row[j - 1]) + 1);
        }
    }
  return row[length];
}

gboolean
mlattr_names_require (MlattrNames *self, const char *name, guint *index, GError **error)
{
  g_autofree char *nearest = NULL;
  guint least = G_MAXUINT;

  if (mlattr_names_find (self, name, index))
    return TRUE;

  for (guint i = 0; error != NULL && i < self->source->sites->len; i++)
    {
      g_autofree char *candidate = mlattr_names_dup (self, i);
      guint distance = measure_distance (name, candidate);

      if (distance >= least)
        continue;
      least = distance;
      g_free (nearest);
      nearest = mlattr_quote (candidate, -1);
    }

  g_autofree char *quoted = mlattr_quote (name, -1);
  return mlattr_fail (error, NOT_FOUND, "there is no constant %s%s%s", quoted,
                      nearest != NULL ? "; the nearest name is " : "",
                      nearest != NULL ? nearest : "");
}
