/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/source/mlattr-name-table-private.h>

#include <mlattr/base/mlattr-error-private.h>
#include <mlattr/base/mlattr-limits.h>
#include <mlattr/source/mlattr-keys-private.h>

void
mlattr_name_table_init (MlattrNameTable *self)
{
  self->text = g_string_chunk_new (4096);
  self->indices = g_hash_table_new (g_str_hash, g_str_equal);
  self->last_suffix = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

void
mlattr_name_table_clear (MlattrNameTable *self)
{
  g_clear_pointer (&self->text, g_string_chunk_free);
  g_clear_pointer (&self->indices, g_hash_table_unref);
  g_clear_pointer (&self->last_suffix, g_hash_table_unref);
}

guint
mlattr_name_table_find (const MlattrNameTable *self, const char *name)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->indices, name)) - 1;
}

static gboolean
is_taken (const MlattrNameTable *self, const MlattrNameTable *other, const char *name)
{
  return g_hash_table_contains (self->indices, name)
         || (other != NULL && g_hash_table_contains (other->indices, name));
}

void
mlattr_name_table_make_unique (MlattrNameTable *self, const MlattrNameTable *other, GString *name)
{
  if (!is_taken (self, other, name->str))
    return;

  char *stem = g_strdup (name->str);
  guint suffix = MAX (GPOINTER_TO_UINT (g_hash_table_lookup (self->last_suffix, stem)), 1);

  do
    g_string_printf (name, "%s#%u", stem, ++suffix);
  while (is_taken (self, other, name->str));
  g_hash_table_insert (self->last_suffix, stem, GUINT_TO_POINTER (suffix));
}

const char *
mlattr_name_table_add (MlattrNameTable *self, const char *name, guint index)
{
  char *copy = g_string_chunk_insert (self->text, name);

  g_hash_table_insert (self->indices, copy, GUINT_TO_POINTER (index + 1));
  return copy;
}

void
mlattr_format_chosen_name (GString *name, const MlattrChosenName *chosen)
{
  gsize plain = 0;

  g_string_truncate (name, 0);
  if (chosen->origin == MLATTR_NAMED_BY_KEY)
    mlattr_append_name_of_key (name, chosen->text, chosen->length);
  else
    g_string_append_len (name, chosen->text, MIN (chosen->length, MLATTR_MAX_NAME_LENGTH));

  while (plain < name->len && g_ascii_isprint (name->str[plain]))
    plain++;
  if (plain == name->len)
    return;

  gsize length = name->len - plain;
  g_autofree char *rest = g_memdup2 (name->str + plain, length);
  mlattr_append_escaped (g_string_truncate (name, plain), rest, length);
}
