/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-container-private.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/bytecode/mlattr-bytecode.h>
#include <mlattr/values/mlattr-immutable-private.h>

static MlattrRange
to_range (MlattrCursor cursor)
{
  return (MlattrRange){ cursor.p, cursor.end };
}

static void
read_header (MlattrContainer *self, MlattrCursor *cursor)
{
  if (!mlattr_range_is (to_range (mlattr_cursor_take (cursor, strlen (MLATTR_BYTECODE_MAGIC))),
                        MLATTR_BYTECODE_MAGIC))
    mlattr_cursor_set_error (cursor, "not MLIR bytecode");

  guint64 version = mlattr_cursor_read (cursor);
  if (version > MLATTR_BYTECODE_VERSION && mlattr_cursor_is_ok (cursor))
    mlattr_cursor_check (cursor, mlattr_fail (cursor->error, UNSUPPORTED,
                                              "bytecode version %" G_GUINT64_FORMAT
                                              " is newer than %d, the last that mlattr reads",
                                              version, MLATTR_BYTECODE_VERSION));

  const char *producer = (const char *) cursor->p;
  while (mlattr_cursor_read_byte (cursor) != 0)
    continue;

  self->version = version;
  self->header = (MlattrRange){ self->file, cursor->p };
  if (mlattr_cursor_is_ok (cursor))
    self->producer = mlattr_parse_producer (producer);
}

static gboolean
is_required (MlattrContainer *self, MlattrSectionId id)
{
  if (id == MLATTR_SECTION_RESOURCES || id == MLATTR_SECTION_RESOURCE_INDEX)
    return self->sections[MLATTR_SECTION_RESOURCES].start != NULL
           || self->sections[MLATTR_SECTION_RESOURCE_INDEX].start != NULL;
  return id <= MLATTR_SECTION_IR
         || (id == MLATTR_SECTION_PROPERTIES && self->version >= MLATTR_SINCE_PROPERTIES);
}

static void
find_sections (MlattrContainer *self, MlattrCursor *cursor)
{
  while (mlattr_cursor_has_more (cursor))
    {
      guint8 flagged = mlattr_cursor_read_byte (cursor), id = flagged & ~MLATTR_SECTION_IS_ALIGNED;

      if (id >= MLATTR_N_SECTIONS || self->sections[id].start != NULL)
        mlattr_cursor_set_error (cursor, "section %u is unknown or repeated", id);
      else
        self->sections[id] = to_range (mlattr_cursor_take_section (cursor, flagged != id));
    }

  for (guint id = 0; id < MLATTR_N_SECTIONS; id++)
    if (self->sections[id].start == NULL && is_required (self, id))
      mlattr_cursor_set_error (cursor, "the file is cut or damaged: section %u is missing", id);
}

/* The lengths come last string first, so the strings are cut off the end. */
static void
read_strings (MlattrContainer *self, MlattrCursor *cursor)
{
  g_array_set_size (self->strings, mlattr_cursor_read_count (cursor));

  for (guint i = self->strings->len; i-- > 0;)
    {
      guint64 size = mlattr_cursor_read (cursor);

      if (size == 0 || size > mlattr_cursor_get_left (cursor) || cursor->end[-1] != '\0')
        {
          mlattr_cursor_set_error (cursor, "string %u has a wrong length", i);
          return;
        }
      g_array_index (self->strings, MlattrRange, i) =
          (MlattrRange){ cursor->end - size, cursor->end - 1 };
      cursor->end -= size;
    }
}

/* Reads the index of a string and its flag. Before version @since, the flag is absent and counts as
 * unset. */
static guint
read_flagged_string (MlattrContainer *self, MlattrCursor *cursor, guint since, gboolean *flag)
{
  *flag = FALSE;
  return mlattr_cursor_check_index (cursor,
                                    self->version >= since
                                        ? mlattr_cursor_read_flagged (cursor, flag)
                                        : mlattr_cursor_read (cursor),
                                    self->strings->len, "string");
}

static void
read_dialect (MlattrContainer *self, MlattrCursor *cursor)
{
  gboolean has_version;
  MlattrDialect dialect = {
    .name = read_flagged_string (self, cursor, MLATTR_SINCE_DIALECT_VERSIONS, &has_version),
  };

  if (has_version)
    dialect.version = to_range (mlattr_cursor_take_section (
        cursor, mlattr_cursor_read_byte (cursor) & MLATTR_SECTION_IS_ALIGNED));
  if (!mlattr_cursor_is_ok (cursor))
    return;

  MlattrRange name = mlattr_container_get_string (self, dialect.name);
  dialect.format = mlattr_range_is (name, "builtin") ? MLATTR_ENTRY_FORMAT_BUILTIN
                   : mlattr_range_is (name, "vhlo")  ? MLATTR_ENTRY_FORMAT_VHLO
                                                     : MLATTR_ENTRY_FORMAT_FOREIGN;
  g_array_append_val (self->dialects, dialect);
}

static const GPtrArray *
find_schemas (MlattrContainer *self, const MlattrOperationName *name)
{
  MlattrRange dialect =
      mlattr_container_get_string (self, mlattr_container_get_dialect (self, name->dialect)->name);
  MlattrRange rest = mlattr_container_get_string (self, name->name);
  g_autofree char *full =
      g_strjoin (".", (const char *) dialect.start, (const char *) rest.start, NULL);

  if (strlen (full) != mlattr_range_get_size (dialect) + 1 + mlattr_range_get_size (rest))
    return NULL;
  return mlattr_layouts_get_schemas (self->layouts, full);
}

static void
read_dialects (MlattrContainer *self, MlattrCursor *cursor)
{
  guint n_dialects = mlattr_cursor_read_count (cursor);

  self->dialect_list.start = cursor->p;
  while (n_dialects-- > 0 && mlattr_cursor_is_ok (cursor))
    read_dialect (self, cursor);
  self->dialect_list.end = cursor->p;
  if (self->version >= MLATTR_SINCE_NAME_COUNT)
    mlattr_cursor_read (cursor);

  self->name_list = to_range (*cursor);
  while (mlattr_cursor_has_more (cursor))
    {
      MlattrOperationName name = { mlattr_cursor_read_index (cursor, self->dialects->len,
                                                             "dialect") };

      for (guint n = mlattr_cursor_read_count (cursor); n > 0; n--)
        {
          name.name =
              read_flagged_string (self, cursor, MLATTR_SINCE_PROPERTIES, &name.is_registered);
          if (!mlattr_cursor_is_ok (cursor))
            return;

          if (mlattr_range_get_size (mlattr_container_get_string (self, name.name))
                  + mlattr_range_get_size (mlattr_container_get_string (
                      self, mlattr_container_get_dialect (self, name.dialect)->name))
              >= MLATTR_MAX_NAME_LENGTH)
            {
              mlattr_cursor_check (
                  cursor, mlattr_fail (cursor->error, LIMIT,
                                       "the name of an operation passes the limit of %d bytes",
                                       MLATTR_MAX_NAME_LENGTH));
              return;
            }
          name.schemas = find_schemas (self, &name);
          g_array_append_val (self->operation_names, name);
        }
    }
}

static void
read_table (MlattrContainer *self, MlattrCursor *index, MlattrCursor *data, GArray *table)
{
  for (guint i = 0; i < table->len;)
    {
      guint dialect = mlattr_cursor_read_index (index, self->dialects->len, "dialect");
      guint count = mlattr_cursor_read_index (index, table->len - i + 1, "group of length");

      if (!mlattr_cursor_is_ok (index))
        return;

      for (; count > 0; count--)
        {
          gboolean is_binary;
          MlattrRange range =
              to_range (mlattr_cursor_take (data, mlattr_cursor_read_flagged (index, &is_binary)));

          g_array_index (table, MlattrEntry, i++) =
              (MlattrEntry){ range, dialect,
                             is_binary ? mlattr_container_get_dialect (self, dialect)->format
                                       : MLATTR_ENTRY_FORMAT_TEXT };
        }
    }
}

static void
read_entries (MlattrContainer *self, MlattrCursor *cursor)
{
  MlattrCursor data =
      mlattr_container_read (self, self->sections[MLATTR_SECTION_ENTRIES], cursor->error);

  mlattr_array_grow (self->attributes, mlattr_cursor_read_count (cursor));
  g_array_set_size (self->types, mlattr_cursor_read_count (cursor));
  read_table (self, cursor, &data, self->attributes);
  read_table (self, cursor, &data, self->types);
  mlattr_cursor_expect_end (&data, "the last attribute or type");
}

static void
read_resource (MlattrContainer *self,
               MlattrCursor *index,
               MlattrCursor *section,
               MlattrResource resource)
{
  resource.key = mlattr_cursor_read_index (index, self->strings->len, "string");
  if (mlattr_cursor_is_ok (index)
      && mlattr_range_get_size (mlattr_container_get_string (self, resource.key))
             > MLATTR_MAX_KEY_LENGTH)
    mlattr_cursor_check (index, mlattr_fail (index->error, LIMIT,
                                             "the key of a resource passes the limit of %d bytes",
                                             MLATTR_MAX_KEY_LENGTH));

  MlattrCursor data = mlattr_cursor_take (section, mlattr_cursor_read (index));
  resource.kind = mlattr_cursor_read_byte (index);
  if (resource.kind == MLATTR_RESOURCE_BLOB && data.p < data.end)
    {
      /* MLIR writes an empty blob with an alignment of 0. */
      guint64 alignment = mlattr_cursor_read (&data) ?: 1, size = mlattr_cursor_read (&data);

      mlattr_cursor_align (&data, alignment);
      resource.alignment = alignment;
      resource.data = to_range (mlattr_cursor_take (&data, size));
      mlattr_cursor_expect_end (&data, "a resource");
    }
  else
    resource.data = to_range (data);
  g_array_append_val (self->resources, resource);
}

static void
read_resources (MlattrContainer *self, MlattrCursor *cursor)
{
  MlattrCursor data =
      mlattr_container_read (self, self->sections[MLATTR_SECTION_RESOURCES], cursor->error);
  guint n_external = mlattr_cursor_read_count (cursor);

  for (guint group = 0; mlattr_cursor_has_more (cursor); group++)
    {
      gboolean is_external = group < n_external;
      MlattrResource resource = {
        group, is_external ? mlattr_cursor_read_index (cursor, self->strings->len, "string")
                           : mlattr_cursor_read_index (cursor, self->dialects->len, "dialect")
      };

      for (guint n = mlattr_cursor_read_count (cursor); n > 0 && mlattr_cursor_is_ok (cursor); n--)
        read_resource (self, cursor, &data, resource);
      if (is_external)
        self->n_external_resources = self->resources->len;
    }
}

static void
read_properties (MlattrContainer *self, MlattrCursor *cursor)
{
  mlattr_array_grow (self->properties,
                     mlattr_cursor_has_more (cursor) ? mlattr_cursor_read_count (cursor) : 0);
  for (guint i = 0; i < self->properties->len; i++)
    g_array_index (self->properties, MlattrRange, i) = to_range (mlattr_cursor_take_blob (cursor));
}

gboolean
mlattr_container_open (MlattrContainer *self, GBytes *bytes, MlattrLayouts *layouts, GError **error)
{
  static const struct
  {
    MlattrSectionId id;
    void (*read) (MlattrContainer *self, MlattrCursor *cursor);
  } readers[] = {
    { MLATTR_SECTION_STRINGS, read_strings },
    { MLATTR_SECTION_DIALECTS, read_dialects },
    { MLATTR_SECTION_ENTRY_INDEX, read_entries },
    { MLATTR_SECTION_RESOURCE_INDEX, read_resources },
    { MLATTR_SECTION_PROPERTIES, read_properties },
  };
  GError *failure = NULL;
  gsize size = g_bytes_get_size (bytes);

  *self = (MlattrContainer){
    .bytes = g_bytes_ref (bytes),
    .file = size > 0 ? g_bytes_get_data (bytes, NULL) : "",
    .strings = g_array_new (FALSE, FALSE, sizeof (MlattrRange)),
    .dialects = g_array_new (FALSE, FALSE, sizeof (MlattrDialect)),
    .operation_names = g_array_new (FALSE, FALSE, sizeof (MlattrOperationName)),
    .attributes = g_array_new (FALSE, FALSE, sizeof (MlattrEntry)),
    .types = g_array_new (FALSE, FALSE, sizeof (MlattrEntry)),
    .properties = g_array_new (FALSE, FALSE, sizeof (MlattrRange)),
    .resources = g_array_new (FALSE, FALSE, sizeof (MlattrResource)),
    .layouts = layouts != NULL ? g_object_ref (layouts) : NULL,
  };

  MlattrCursor cursor =
      mlattr_container_read (self, (MlattrRange){ self->file, self->file + size }, &failure);
  read_header (self, &cursor);
  find_sections (self, &cursor);

  for (gsize i = 0; i < G_N_ELEMENTS (readers) && failure == NULL; i++)
    {
      cursor = mlattr_container_read (self, self->sections[readers[i].id], &failure);
      if (cursor.p != NULL)
        readers[i].read (self, &cursor);
      mlattr_cursor_expect_end (&cursor, "a table");
    }
  return mlattr_pass_error (failure, error);
}

void
mlattr_container_clear (MlattrContainer *self)
{
  g_clear_pointer (&self->bytes, g_bytes_unref);
  g_clear_pointer (&self->strings, g_array_unref);
  g_clear_pointer (&self->dialects, g_array_unref);
  g_clear_pointer (&self->operation_names, g_array_unref);
  g_clear_pointer (&self->attributes, g_array_unref);
  g_clear_pointer (&self->types, g_array_unref);
  g_clear_pointer (&self->properties, g_array_unref);
  g_clear_pointer (&self->resources, g_array_unref);
  g_clear_object (&self->layouts);
}

MlattrStringAttr *
mlattr_container_dup_string (const MlattrContainer *self, guint index)
{
  MlattrRange text = mlattr_container_get_string (self, index);

  return mlattr_string_attr_new_from_data (text.start, mlattr_range_get_size (text), NULL, NULL);
}

MlattrStringAttr *
mlattr_container_dup_operation_name (const MlattrContainer *self, guint index)
{
  const MlattrOperationName *name = mlattr_container_get_operation_name (self, index);
  MlattrRange dialect =
      mlattr_container_get_string (self, mlattr_container_get_dialect (self, name->dialect)->name);
  MlattrRange rest = mlattr_container_get_string (self, name->name);
  g_autoptr (GString) full =
      g_string_new_len ((const char *) dialect.start, mlattr_range_get_size (dialect));

  if (rest.start < rest.end)
    g_string_append_len (g_string_append_c (full, '.'), (const char *) rest.start,
                         mlattr_range_get_size (rest));
  return mlattr_string_attr_new_from_data ((const guint8 *) full->str, full->len, NULL, NULL);
}

GBytes *
mlattr_container_slice (const MlattrContainer *self, const guint8 *start, const guint8 *end)
{
  guintptr offset = (guintptr) start - (guintptr) self->file;

  /* The container of an edited file has a few entries of its own. */
  if (offset > g_bytes_get_size (self->bytes))
    return g_bytes_new (start, end - start);
  return g_bytes_new_from_bytes (self->bytes, offset, end - start);
}

gboolean
mlattr_container_peek_string (const MlattrContainer *self, guint attribute, MlattrRange *text)
{
  const MlattrEntry *entry = mlattr_container_get_attribute (self, attribute);
  MlattrRange fields;
  guint64 index;

  if (mlattr_entry_get_code (entry, &fields) != MLATTR_CODE_STRING
      || mlattr_decode_varint (fields.start, fields.end, &index) == 0
      || index >= self->strings->len)
    return FALSE;

  *text = mlattr_container_get_string (self, index);
  return TRUE;
}

gboolean
mlattr_container_read_handle (const MlattrContainer *self, MlattrCursor *cursor, guint *resource)
{
  *resource = self->n_external_resources
              + mlattr_cursor_read_index (cursor, self->resources->len - self->n_external_resources,
                                          "resource");

  return mlattr_cursor_is_ok (cursor)
         && (mlattr_container_get_resource (self, *resource)->kind == MLATTR_RESOURCE_BLOB
             || mlattr_cursor_fail (cursor, "the resource is not a blob"));
}
