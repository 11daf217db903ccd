/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-sides-private.h>

#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>
#include <mlattr/formats/text/mlattr-text-source-private.h>

/* What mlattr cannot read is still known to be equal if both files store it alike. */

static const MlattrContainer *
get_container (const MlattrSide *side)
{
  return &((MlattrBytecodeSource *) side->source)->container;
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
  return a->dialect == b->dialect && a->flavor == b->flavor && are_equal (a->data, b->data);
}

/* Tensors are compared as constants, and locations not at all. */
static gboolean
is_exempt (const MlattrEntry *entry)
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

/* The starts of the strings that locations have as names of files. */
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

/* An edit only adds to the end of a table, where no bytes that both files have can point. */
gboolean
mlattr_sides_have_equal_tables (MlattrSides *self)
{
  if (!mlattr_source_is_bytecode (self->a.source) || !mlattr_source_is_bytecode (self->b.source))
    return FALSE;

  const MlattrContainer *a = get_container (&self->a), *b = get_container (&self->b);
  for (guint i = 0; i < MIN (a->attributes->len, b->attributes->len); i++)
    {
      const MlattrEntry *x = mlattr_container_get_attribute (a, i);
      const MlattrEntry *y = mlattr_container_get_attribute (b, i);

      if (!(is_exempt (x) && is_exempt (y)) && !are_equal_entries (x, y))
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

      if (i >= container->n_external_resources
          && mlattr_container_get_dialect (container, resource->owner)->flavor
                 == MLATTR_FLAVOR_BUILTIN)
        continue;

      digest = add_range (digest, mlattr_container_get_string (container, resource->key));
      digest = add_range (digest, resource->data);
    }
  return digest;
}

/* A script has no builtin blobs left. */
static guint64
digest_foreign_sections (const MlattrOutline *outline)
{
  gboolean has_any = FALSE;
  guint64 digest = 0;

  for (guint i = 0; i < outline->chunks->len; i++)
    has_any |= ((const MlattrChunk *) outline->chunks->pdata[i])->has_foreign_resources;

  for (guint i = 0; has_any && i < outline->sections->len; i++)
    {
      MlattrSpan section = g_array_index (outline->sections, MlattrSpan, i);

      digest = mlattr_digest_add_text (digest, section.start, mlattr_span_length (section));
    }
  return digest;
}

static guint64
digest_foreign_resources (const MlattrSide *side)
{
  if (mlattr_source_is_bytecode (side->source))
    return digest_foreign_entries (get_container (side));
  return digest_foreign_sections (&((MlattrTextSource *) side->script->text)->outline);
}

gboolean
mlattr_sides_have_equal_foreign_resources (MlattrSides *self)
{
  return digest_foreign_resources (&self->a) == digest_foreign_resources (&self->b);
}
