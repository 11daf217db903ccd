/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/bytecode/mlattr-bytecode-anonymous-private.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/bytecode/mlattr-container-attributes-private.h>
#include <mlattr/bytecode/program/mlattr-write-program-private.h>
#include <mlattr/formats/text/mlattr-text-anonymous-private.h>
#include <mlattr/source/mlattr-users-private.h>

/* Locations */

static void
make_locations_unknown (MlattrTables *tables, const MlattrContainer *container)
{
  static const guint8 unknown[] = { MLATTR_CODE_UNKNOWN_LOC << 1 | 1 };

  for (guint i = 0; i < container->attributes->len; i++)
    if (mlattr_is_location_entry (container, i))
      g_array_index (tables->attributes, MlattrItem, i).head =
          (MlattrRange){ unknown, unknown + sizeof unknown };
}

static void
mark_entry (MlattrTableUsage *usage, guint entry)
{
  if (entry < usage->file->first_type)
    mlattr_table_usage_mark (usage, MLATTR_TABLE_ATTRIBUTES, entry);
  else if (entry < usage->file->first_properties)
    mlattr_table_usage_mark (usage, MLATTR_TABLE_TYPES, entry - usage->file->first_type);
  else if (entry != MLATTR_NO_INDEX)
    usage->has_properties[entry - usage->file->first_properties] = TRUE;
}

/* Constants and resources count as used, since edits still refer to them. */
static void
drop_locations (MlattrTables *tables, MlattrBytecodeSource *source, MlattrTableUsage *usage)
{
  const MlattrProgram *program = mlattr_source_get_program (&source->source);
  const MlattrContainer *container = &source->container;

  make_locations_unknown (tables, container);
  mlattr_table_usage_init (usage, mlattr_program_get_bytecode_file (program), tables);
  for (guint i = 0; i < program->file->n_operations; i++)
    {
      mark_entry (usage, mlattr_program_get_operation (program, i)->location);
      mark_entry (usage, mlattr_program_get_operation (program, i)->properties);
      mark_entry (usage, mlattr_program_get_operation (program, i)->attributes);
    }
  for (guint i = 0; i < program->file->n_values; i++)
    {
      mark_entry (usage, mlattr_program_get_value (program, i)->type);
      mark_entry (usage, mlattr_program_get_value (program, i)->location);
    }
  for (guint i = 0; i < source->source.records->len; i++)
    mark_entry (usage, mlattr_source_get_record (&source->source, i)->item);
  for (guint i = 0; i < container->resources->len; i++)
    mlattr_table_usage_mark (usage, MLATTR_TABLE_RESOURCES, i);
  for (guint i = 0; i < container->operation_names->len; i++)
    usage->has_name[i] = TRUE;
  mlattr_table_usage_drop_rest (usage, NULL, NULL);
}

void
mlattr_tables_drop_locations (MlattrTables *self, MlattrBytecodeSource *source)
{
  MlattrTableUsage usage;

  drop_locations (self, source, &usage);
  mlattr_table_usage_clear (&usage);
}

/* Entries that are text */

/* This prefix makes an attribute or a type a valid MLIR file. `#map` is a generated name, so no
 * pseudonym replaces it. */
#define ALIAS "#map = "

MlattrSource *
mlattr_open_text_entry (MlattrRange text, GError **error)
{
  const char *start = (const char *) text.start, *end = (const char *) text.end;

  if (mlattr_find_any (start, end, "<") == end)
    return NULL;

  GString *whole =
      g_string_append_len (g_string_new (ALIAS), start, end - start - (end[-1] == '\0'));
  g_autoptr (GBytes) bytes = g_string_free_to_bytes (whole);
  return mlattr_text_source_new (bytes, NULL, error);
}

static void
rename_in_items (MlattrTables *self,
                 GArray *items,
                 MlattrPseudonyms *pseudonyms,
                 MlattrSink *errors)
{
  for (guint i = 0; i < items->len; i++)
    {
      MlattrItem *item = &g_array_index (items, MlattrItem, i);
      GError *error = NULL;
      g_autoptr (MlattrSource) text =
          item->is_text ? mlattr_open_text_entry (item->head, &error) : NULL;

      if (error != NULL)
        mlattr_sink_take_error (errors, error);
      if (text == NULL)
        continue;

      g_autoptr (MlattrRevision) revision =
          mlattr_revision_new (text, NULL, MLATTR_CLEANUP_ANONYMOUS);
      g_auto (MlattrSink) sink = { 0 };

      revision->pseudonyms = g_rc_box_acquire (pseudonyms);
      mlattr_revision_write (revision, &sink);
      mlattr_sink_write_byte (&sink, '\0');
      item->head = mlattr_tables_keep (self, &sink, errors);
      item->head.start += MIN (strlen (ALIAS), mlattr_range_get_size (item->head));
    }
}

void
mlattr_tables_rename (MlattrTables *self, MlattrPseudonyms *pseudonyms, MlattrSink *errors)
{
  for (guint i = 0; i < self->strings->len; i++)
    {
      MlattrRange *string = &g_array_index (self->strings, MlattrRange, i);
      const char *pseudonym =
          mlattr_pseudonyms_get (pseudonyms, string->start, mlattr_range_get_size (*string));

      if (pseudonym == NULL)
        continue;

      string->start = (const guint8 *) g_string_chunk_insert (self->copies, pseudonym);
      string->end = string->start + strlen (pseudonym);
    }
  rename_in_items (self, self->attributes, pseudonyms, errors);
  rename_in_items (self, self->types, pseudonyms, errors);
}

/* Collecting the strings and their roles */

typedef struct
{
  const MlattrContainer *container;
  MlattrPseudonyms *pseudonyms;
  guint8 *visits;   /* for each attribute, a bit for each role that it was seen in */
  guint8 *is_noted; /* for each string */
  GError *error;    /* the first */
} StringCollector;

static GError **
get_first_error (StringCollector *self)
{
  return self->error == NULL ? &self->error : NULL;
}

static void
note_string (StringCollector *self, guint64 index, MlattrStringRole role)
{
  if (index >= self->container->strings->len)
    return;

  MlattrRange string = mlattr_container_get_string (self->container, index);
  mlattr_pseudonyms_note (self->pseudonyms, string.start, mlattr_range_get_size (string), role);
  self->is_noted[index] = TRUE;
}

static void
note_text (StringCollector *self, MlattrRange entry, MlattrStringRole role)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (MlattrSource) text = mlattr_open_text_entry (entry, &error);

  if (text != NULL)
    mlattr_text_source_note_strings ((MlattrTextSource *) text, role, self->pseudonyms, &error);
  if (error != NULL)
    g_propagate_prefixed_error (get_first_error (self), g_steal_pointer (&error), "byte %td, ",
                                entry.start - self->container->file);
}

static void
note_attribute (StringCollector *self, guint64 index, MlattrStringRole role, guint depth);

static void
note_items (StringCollector *self,
            guint index,
            const char *operation,
            MlattrStringRole role,
            guint depth)
{
  MlattrContainerAttrIter iter;
  MlattrRange name;

  if (!mlattr_container_attr_iter_init (&iter, self->container, index))
    return;

  while (mlattr_container_attr_iter_next (&iter))
    {
      MlattrStringRole own = role;

      if (iter.is_dictionary && mlattr_container_peek_string (self->container, iter.name, &name))
        {
          gboolean is_path =
              mlattr_has_path ((const char *) name.start, mlattr_range_get_size (name));

          note_attribute (self, iter.name, is_path ? MLATTR_STRING_NAME : MLATTR_STRING_KEYWORD,
                          depth + 1);
          if (role != MLATTR_STRING_NAME)
            own = mlattr_get_string_role (operation, strlen (operation), (const char *) name.start,
                                          mlattr_range_get_size (name));
        }
      note_attribute (self, iter.link.reference.index, own, depth + 1);
    }
}

static void
note_attribute (StringCollector *self, guint64 index, MlattrStringRole role, guint depth)
{
  if (index >= self->container->attributes->len || depth > MLATTR_MAX_NESTING
      || (self->visits[index] & 1 << role))
    return;

  const MlattrEntry *entry = mlattr_container_get_attribute (self->container, index);
  MlattrRange fields;
  guint64 code = mlattr_entry_get_code (entry, &fields), number;

  self->visits[index] |= 1 << role;
  if (entry->format == MLATTR_ENTRY_FORMAT_TEXT)
    note_text (self, entry->data, role);
  else if (code == MLATTR_CODE_STRING || code == MLATTR_CODE_TYPED_STRING)
    {
      if (mlattr_range_take_varint (&fields, &number))
        note_string (self, number, role);
    }
  else if (code == MLATTR_CODE_FLAT_SYMBOL_REF || code == MLATTR_CODE_SYMBOL_REF)
    {
      /* The second number of a nested reference is a count. */
      for (guint i = 0; mlattr_range_take_varint (&fields, &number); i++)
        if (i != 1)
          note_attribute (self, number, MLATTR_STRING_NAME, depth + 1);
    }
  else
    note_items (self, index, "", role, depth);
}

static void
note_properties (StringCollector *self,
                 const MlattrBytecodeFile *file,
                 guint entry,
                 const char *operation)
{
  MlattrProperties properties;

  if (!mlattr_bytecode_file_read_properties (file, entry, &properties))
    return;

  for (guint i = 0; i < properties.n_values; i++)
    {
      const MlattrProperty *property = &properties.values[i];

      if (property->reference.at.start == NULL)
        continue;

      if (property->name == NULL)
        note_items (self, property->reference.index, operation, MLATTR_STRING_UNKNOWN, 0);
      else
        note_attribute (self, property->reference.index,
                        mlattr_get_string_role (operation, strlen (operation), property->name,
                                                strlen (property->name)),
                        0);
    }
}

static void
note_operations (StringCollector *self, const MlattrProgram *program)
{
  const MlattrBytecodeFile *file = mlattr_program_get_bytecode_file (program);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  for (guint i = 0; i < program->file->n_operations; i++)
    {
      const MlattrOperationData *data = mlattr_program_get_operation (program, i);
      const guint entries[] = { data->properties, data->attributes };

      mlattr_pseudonyms_note_function (self->pseudonyms, program, i, FALSE);
      for (gsize j = 0; j < G_N_ELEMENTS (entries); j++)
        {
          guint64 key = (guint64) data->name << 32 | entries[j];

          if (entries[j] == MLATTR_NO_INDEX || !g_hash_table_add (seen, g_memdup2 (&key, 8)))
            continue;

          if (entries[j] >= file->first_properties)
            note_properties (self, file, entries[j], mlattr_program_get_name (program, i));
          else if (entries[j] < file->first_type)
            note_items (self, entries[j], mlattr_program_get_name (program, i),
                        MLATTR_STRING_UNKNOWN, 0);
        }
    }
}

static void
note_tables (StringCollector *self)
{
  const MlattrContainer *container = self->container;

  for (guint i = 0; i < container->dialects->len; i++)
    note_string (self, mlattr_container_get_dialect (container, i)->name, MLATTR_STRING_KEYWORD);
  for (guint i = 0; i < container->operation_names->len; i++)
    note_string (self, mlattr_container_get_operation_name (container, i)->name,
                 MLATTR_STRING_KEYWORD);
  for (guint i = 0; i < container->resources->len; i++)
    note_string (self, mlattr_container_get_resource (container, i)->key,
                 mlattr_is_builtin_resource (container, i) ? MLATTR_STRING_NAME
                                                           : MLATTR_STRING_EXTERNAL);
}

/* The LLVM dialect encodes debug information in its own way, and all strings in that are names. */
static void
note_debug_information (StringCollector *self,
                        const MlattrTableUsage *usage,
                        const MlattrEntry *entry)
{
  guint name = mlattr_container_get_dialect (self->container, entry->dialect)->name;
  guint64 number;

  if (!mlattr_range_is (mlattr_container_get_string (self->container, name), "llvm"))
    return;

  /* An optional attribute is stored as twice its index, plus one. */
  for (MlattrRange rest = entry->data; mlattr_range_take_varint (&rest, &number);)
    {
      note_attribute (self, number, MLATTR_STRING_NAME, 0);
      if (number < self->container->strings->len
          && usage->levels[MLATTR_TABLE_STRINGS][number] == MLATTR_POSSIBLY_USED)
        note_string (self, number, MLATTR_STRING_NAME);
      if (number % 2 == 1)
        note_attribute (self, number / 2, MLATTR_STRING_NAME, 0);
    }
}

/* Notes the entries that are not among the attributes of any operation, but that a type or a
 * dialect's own encoding may use. */
static void
note_other_entries (StringCollector *self, const MlattrTableUsage *usage)
{
  const MlattrContainer *container = self->container;

  for (guint i = 0; i < container->attributes->len; i++)
    {
      const MlattrEntry *entry = mlattr_container_get_attribute (container, i);

      if (usage->levels[MLATTR_TABLE_ATTRIBUTES][i] == MLATTR_UNUSED)
        continue;
      if (entry->format == MLATTR_ENTRY_FORMAT_TEXT && self->visits[i] == 0)
        note_attribute (self, i, MLATTR_STRING_UNKNOWN, 0);
      if (entry->format == MLATTR_ENTRY_FORMAT_FOREIGN)
        note_debug_information (self, usage, entry);
    }

  for (guint i = 0; i < container->types->len; i++)
    if (usage->levels[MLATTR_TABLE_TYPES][i] != MLATTR_UNUSED
        && g_array_index (container->types, MlattrEntry, i).format == MLATTR_ENTRY_FORMAT_TEXT)
      note_text (self, g_array_index (container->types, MlattrEntry, i).data,
                 MLATTR_STRING_UNKNOWN);
}

/* Finds the name or the file name of a location. Sets @attribute to the index of that string
 * attribute, and @string to the index of its string. */
static gboolean
find_location_string (const MlattrContainer *container,
                      guint location,
                      guint64 *attribute,
                      guint64 *string)
{
  MlattrRange fields;
  guint64 code =
      mlattr_entry_get_code (mlattr_container_get_attribute (container, location), &fields);

  return (code == MLATTR_CODE_NAME_LOC || code == MLATTR_CODE_FILE_LINE_COL_LOC
          || code == MLATTR_CODE_FILE_RANGE_LOC)
         && mlattr_range_take_varint (&fields, attribute) && *attribute < container->attributes->len
         && mlattr_entry_get_code (mlattr_container_get_attribute (container, *attribute), &fields)
                == MLATTR_CODE_STRING
         && mlattr_range_take_varint (&fields, string) && *string < container->strings->len;
}

static void
note_location_strings (StringCollector *self, const MlattrTableUsage *usage)
{
  const MlattrContainer *container = self->container;
  g_autofree guint8 *is_in_opaque_entry = mlattr_find_possible_strings (container);
  guint64 attribute, index;

  for (guint i = 0; i < container->attributes->len; i++)
    {
      if (!find_location_string (container, i, &attribute, &index) || self->is_noted[index]
          || usage->levels[MLATTR_TABLE_STRINGS][index] != MLATTR_POSSIBLY_USED)
        continue;

      MlattrRange string = mlattr_container_get_string (container, index);
      const char *text = (const char *) string.start;
      gsize length = mlattr_range_get_size (string);

      self->is_noted[index] = TRUE;
      if (length == 0 || mlattr_has_path (text, length)
          || (usage->levels[MLATTR_TABLE_ATTRIBUTES][attribute] == MLATTR_UNUSED
              && !is_in_opaque_entry[index]))
        continue;

      g_autofree char *quoted = mlattr_quote (text, length);
      note_string (self, index, MLATTR_STRING_EXTERNAL);
      (void) mlattr_fail (get_first_error (self), UNSUPPORTED,
                          "%s from a location would stay, since a part of the file that mlattr "
                          "cannot read may use it: strip the model as text, or use "
                          "--allow-leftovers",
                          quoted);
    }
}

gboolean
mlattr_bytecode_source_note_names (MlattrSource *source,
                                   MlattrPseudonyms *pseudonyms,
                                   GError **error)
{
  const MlattrContainer *container = &((MlattrBytecodeSource *) source)->container;
  g_autofree guint8 *visits = g_malloc0 (container->attributes->len);
  g_autofree guint8 *is_noted = g_malloc0 (container->strings->len);
  StringCollector self = { container, pseudonyms, visits, is_noted };
  g_auto (MlattrTables) tables;
  MlattrTableUsage usage;

  mlattr_tables_init_from (&tables, container);
  drop_locations (&tables, (MlattrBytecodeSource *) source, &usage);

  note_tables (&self);
  note_operations (&self, mlattr_source_get_program (source));
  note_other_entries (&self, &usage);
  note_location_strings (&self, &usage);
  for (guint i = 0; i < container->strings->len; i++)
    if (!is_noted[i] && usage.levels[MLATTR_TABLE_STRINGS][i] != MLATTR_UNUSED)
      note_string (&self, i, MLATTR_STRING_UNKNOWN);

  mlattr_table_usage_clear (&usage);
  return mlattr_pass_error (self.error, error);
}
