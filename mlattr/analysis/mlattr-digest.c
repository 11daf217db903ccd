/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/analysis/mlattr-digest-private.h>

#include <xxhash.h>

#define LARGE_SIZE 256

void
mlattr_digests_clear (MlattrDigests *self)
{
  g_clear_pointer (&self->known, g_hash_table_unref);
}

guint64
mlattr_digest_add_data (guint64 digest, gconstpointer data, gsize size)
{
  return XXH3_64bits_withSeed (data, size, digest);
}

guint64
mlattr_digest_add (guint64 digest, guint64 number)
{
  guint64 pair[] = { digest, number };

  return XXH3_64bits (pair, sizeof pair);
}

static gboolean
is_wordlike (char c)
{
  return g_ascii_isalnum (c) || c == '_';
}

guint64
mlattr_digest_add_text (guint64 digest, const char *text, gsize size)
{
  g_autoptr (GString) kept = g_string_sized_new (size);
  gboolean is_in_string = FALSE;

  for (gsize i = 0; i < size; i++)
    {
      if (is_in_string && text[i] == '\\' && i + 1 < size)
        g_string_append_c (kept, text[i++]);
      else if (text[i] == '"')
        is_in_string = !is_in_string;

      if (is_in_string || !g_ascii_isspace (text[i]))
        g_string_append_c (kept, text[i]);
      else if (kept->len > 0 && is_wordlike (kept->str[kept->len - 1]) && i + 1 < size
               && is_wordlike (text[i + 1]))
        g_string_append_c (kept, ' ');
    }
  return mlattr_digest_add_data (digest, kept->str, kept->len);
}

static guint64
compute (MlattrDigests *self, gpointer value)
{
  const MlattrFields *fields = mlattr_fields (value);
  MlattrKind kind = mlattr_kind (value);
  guint64 digest = self->substitute != NULL ? self->substitute (self, value) : 0;
  gsize size;

  if (digest != 0)
    return digest;

  digest = mlattr_digest_add (kind, fields->is_encoded);
  digest = mlattr_digest_add_data (digest, fields->numbers, fields->n_numbers * sizeof (gint64));
  for (gsize i = 0; i < fields->n_parts; i++)
    digest = mlattr_digest_add (digest, mlattr_digest_value (self, fields->parts[i]));
  if (fields->bytes == NULL)
    return digest;

  const char *data = g_bytes_get_data (fields->bytes, &size);
  if ((kind == MLATTR_KIND_OPAQUE_ATTR || kind == MLATTR_KIND_OPAQUE_TYPE) && !fields->is_encoded)
    return mlattr_digest_add_text (digest, data, size);
  return mlattr_digest_add_data (digest, data, size);
}

guint64
mlattr_digest_value (MlattrDigests *self, gpointer value)
{
  gpointer known;

  if (value == NULL)
    return 0;
  if (((MlattrImmutable *) value)->expanded_size < LARGE_SIZE)
    return compute (self, value);

  if (self->known == NULL)
    self->known = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);
  if (g_hash_table_lookup_extended (self->known, value, NULL, &known))
    return GPOINTER_TO_SIZE (known);

  guint64 digest = compute (self, value);
  g_hash_table_insert (self->known, g_object_ref (value), GSIZE_TO_POINTER (digest));
  return digest;
}
