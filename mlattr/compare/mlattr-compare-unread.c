/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-comparer-private.h>

#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>
#include <mlattr/formats/text/mlattr-text-source-private.h>

/* Data that mlattr cannot read is still known to be equal if both files store it in the same
 * way. */

static const MlattrContainer *
get_container (const MlattrComparedFile *file)
{
  return &((MlattrBytecodeSource *) file->source)->container;
}

static gboolean
are_equal (MlattrRange a, MlattrRange b)
{
  gsize size = mlattr_range_get_size (a);

  return size == mlattr_range_get_size (b) && (size == 0 || memcmp (a.start, b.start, size) == 0);
}

static gboolean
are_equal_entries (const MlattrEntry *a, const MlattrEntry *b)
{
  return a->dialect == b->dialect && a->format == b->format && are_equal (a->data, b->data);
}

/* These entries may differ: tensors are compared as constants, and locations are not compared at
 * all. */
static gboolean
is_tensor_or_location (const MlattrEntry *entry)
{
  MlattrRange fields;

  switch (mlattr_entry_get_code (entry, &fields))
    {
    case MLATTR_CODE_DENSE:
    case MLATTR_CODE_DENSE_RESOURCE:
    case MLATTR_CODE_DENSE_STRINGS:
    case MLATTR_CODE_SPARSE:
    case MLATTR_CODE_FILE_LINE_COL_LOC:
    case MLATTR_CODE_FILE_RANGE_LOC:
      return TRUE;
    default:
      return FALSE;
    }
}

/* Returns the set of strings that locations use as file names, each by the address of its first
 * byte. */
static GHashTable *
find_file_names (const MlattrContainer *container)
{
  GHashTable *names = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < container->attributes->len; i++)
    {
      MlattrRange fields, name;
      guint64 code = mlattr_entry_get_code (mlattr_container_get_attribute (container, i), &fields);
      guint64 index;

      if (code != MLATTR_CODE_FILE_LINE_COL_LOC && code != MLATTR_CODE_FILE_RANGE_LOC)
        continue;
      if (mlattr_range_take_varint (&fields, &index) && index < container->attributes->len
          && mlattr_container_peek_string (container, index, &name))
        g_hash_table_add (names, (gpointer) name.start);
    }
  return names;
}

static gboolean
have_equal_strings (const MlattrContainer *a, const MlattrContainer *b)
{
  g_autoptr (GHashTable) a_files = find_file_names (a), b_files = find_file_names (b);

  for (guint i = 0; i < MIN (a->strings->len, b->strings->len); i++)
    {
      MlattrRange x = mlattr_container_get_string (a, i), y = mlattr_container_get_string (b, i);

      if (!are_equal (x, y)
          && !(g_hash_table_contains (a_files, x.start)
               && g_hash_table_contains (b_files, y.start)))
        return FALSE;
    }
  return TRUE;
}

/* Only the entries that both files have are compared. An edit appends to a table, and bytes that
 * are equal in both files cannot refer to an entry that one of them lacks. */
gboolean
mlattr_comparer_have_equal_tables (MlattrComparer *self)
{
  if (!mlattr_source_is_bytecode (self->a.source) || !mlattr_source_is_bytecode (self->b.source))
    return g_bytes_equal (self->a.source->bytes, self->b.source->bytes);

  const MlattrContainer *a = get_container (&self->a), *b = get_container (&self->b);
  for (guint i = 0; i < MIN (a->attributes->len, b->attributes->len); i++)
    {
      const MlattrEntry *x = mlattr_container_get_attribute (a, i);
      const MlattrEntry *y = mlattr_container_get_attribute (b, i);

      if (!(is_tensor_or_location (x) && is_tensor_or_location (y)) && !are_equal_entries (x, y))
        return FALSE;
    }
  for (guint i = 0; i < MIN (a->types->len, b->types->len); i++)
    if (!are_equal_entries (&g_array_index (a->types, MlattrEntry, i),
                            &g_array_index (b->types, MlattrEntry, i)))
      return FALSE;
  return a->version == b->version && have_equal_strings (a, b);
}

static guint64
add_range (guint64 digest, MlattrRange range)
{
  return mlattr_digest_add_data (digest, range.start, mlattr_range_get_size (range));
}

static guint64
digest_foreign_entries (const MlattrContainer *container)
{
  guint64 digest = 0;

  for (guint i = 0; i < container->resources->len; i++)
    {
      const MlattrResource *resource = mlattr_container_get_resource (container, i);

      if (mlattr_is_builtin_resource (container, i))
        continue;

      digest = add_range (digest, mlattr_container_get_string (container, resource->key));
      digest = add_range (digest, resource->data);
    }
  return digest;
}

static void
append_between (GString *text, const char *start, const char *end)
{
  g_string_append_len (text, start, MAX (end - start, 0));
}

/* The builtin blobs are constants, and are left out with the commas between them. */
static guint64
digest_foreign_sections (const MlattrOutline *outline)
{
  g_autoptr (GPtrArray) blobs = g_ptr_array_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean has_any = FALSE;

  for (guint i = 0; i < outline->chunks->len; i++)
    {
      const MlattrChunk *chunk = outline->chunks->pdata[i];

      has_any |= chunk->has_foreign_resources;
      g_ptr_array_extend (blobs, chunk->blobs, NULL, NULL);
    }
  if (!has_any)
    return 0;

  for (guint i = 0, next = 0; i < outline->sections->len; i++)
    {
      MlattrSpan rest = g_array_index (outline->sections, MlattrSpan, i);

      for (; next < blobs->len && ((MlattrBlob *) blobs->pdata[next])->start < rest.end; next++)
        {
          const MlattrBlob *blob = blobs->pdata[next];

          if (blob->is_first)
            append_between (text, rest.start, blob->start);
          rest.start = blob->value.end + 1;
        }
      append_between (text, rest.start, rest.end);
    }
  return mlattr_digest_add_text (0, text->str, text->len);
}

static guint64
digest_foreign_resources (const MlattrComparedFile *file)
{
  if (mlattr_source_is_bytecode (file->source))
    return digest_foreign_entries (get_container (file));
  return digest_foreign_sections (&((MlattrTextSource *) file->source)->outline);
}

gboolean
mlattr_comparer_have_equal_foreign_resources (MlattrComparer *self)
{
  return digest_foreign_resources (&self->a) == digest_foreign_resources (&self->b);
}
