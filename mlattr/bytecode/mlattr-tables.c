/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-tables-private.h>

#include <mlattr/base/mlattr-memory-private.h>

/* This alignment is enough for any vector instruction, and a filler's size still takes one byte in
 * the index. */
#define PAYLOAD_ALIGNMENT 64
#define LONGEST_VARINT 9
#define MAX_COPY 256

void
mlattr_tables_init (MlattrTables *self)
{
  *self = (MlattrTables){
    .strings = g_array_new (FALSE, FALSE, sizeof (MlattrRange)),
    .attributes = g_array_new (FALSE, FALSE, sizeof (MlattrItem)),
    .types = g_array_new (FALSE, FALSE, sizeof (MlattrItem)),
    .properties = g_array_new (FALSE, FALSE, sizeof (MlattrRange)),
    .resources = g_array_new (FALSE, FALSE, sizeof (MlattrResourceItem)),
    .order = g_array_new (FALSE, FALSE, sizeof (MlattrSectionId)),
    .copies = g_string_chunk_new ((gsize) 64 * MAX_COPY),
    .kept = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref),
  };
}

static void
copy_table (GArray *items, GArray *entries)
{
  mlattr_array_grow (items, entries->len);
  for (guint i = 0; i < entries->len; i++)
    {
      MlattrEntry entry = g_array_index (entries, MlattrEntry, i);

      g_array_index (items, MlattrItem, i) =
          (MlattrItem){ entry.data, .dialect = entry.dialect,
                        .is_text = entry.format == MLATTR_ENTRY_FORMAT_TEXT };
    }
}

static int
compare_places (gconstpointer a, gconstpointer b, gpointer sections)
{
  const guint8 *x = ((MlattrRange *) sections)[*(const MlattrSectionId *) a].start,
               *y = ((MlattrRange *) sections)[*(const MlattrSectionId *) b].start;

  return (x > y) - (x < y);
}

void
mlattr_tables_init_from (MlattrTables *self, const MlattrContainer *container)
{
  mlattr_tables_init (self);
  self->header = container->header;
  self->dialects = container->sections[MLATTR_SECTION_DIALECTS];
  self->ir = container->sections[MLATTR_SECTION_IR];
  g_array_append_vals (self->strings, container->strings->data, container->strings->len);
  g_array_append_vals (self->properties, container->properties->data, container->properties->len);
  copy_table (self->attributes, container->attributes);
  copy_table (self->types, container->types);
  for (guint i = 0; i < container->resources->len; i++)
    g_array_append_val (self->resources, ((MlattrResourceItem){
                                             *mlattr_container_get_resource (container, i),
                                             .is_external = i < container->n_external_resources }));

  /* The sections of resources may be absent now and needed after an edit. */
  for (MlattrSectionId id = 0; id < MLATTR_N_SECTIONS; id++)
    if (id == MLATTR_SECTION_RESOURCES || id == MLATTR_SECTION_RESOURCE_INDEX
        || (container->sections[id].start != NULL && id != MLATTR_SECTION_DIALECT_VERSION))
      g_array_append_val (self->order, id);
  g_array_sort_with_data (self->order, compare_places, (gpointer) container->sections);
}

static void
append_all (GArray *array, GArray *other)
{
  g_array_append_vals (array, other->data, other->len);
}

void
mlattr_tables_init_like (MlattrTables *self, const MlattrTables *other)
{
  mlattr_tables_init (self);
  self->header = other->header;
  self->dialects = other->dialects;
  self->ir = other->ir;
  append_all (self->strings, other->strings);
  append_all (self->attributes, other->attributes);
  append_all (self->types, other->types);
  append_all (self->properties, other->properties);
  append_all (self->resources, other->resources);
  append_all (self->order, other->order);
}

void
mlattr_tables_clear (MlattrTables *self)
{
  g_clear_pointer (&self->strings, g_array_unref);
  g_clear_pointer (&self->attributes, g_array_unref);
  g_clear_pointer (&self->types, g_array_unref);
  g_clear_pointer (&self->properties, g_array_unref);
  g_clear_pointer (&self->resources, g_array_unref);
  g_clear_pointer (&self->order, g_array_unref);
  g_clear_pointer (&self->copies, g_string_chunk_free);
  g_clear_pointer (&self->kept, g_ptr_array_unref);
}

static MlattrRange
keep_copy (MlattrTables *self, const guint8 *data, gsize size)
{
  const guint8 *start = (const guint8 *) g_string_chunk_insert_len (
      self->copies, size > 0 ? (const char *) data : "", size);

  return (MlattrRange){ start, start + size };
}

MlattrRange
mlattr_tables_keep (MlattrTables *self, MlattrSink *gathered, MlattrSink *errors)
{
  g_auto (MlattrSink) sink = *gathered;
  GError *error = NULL;
  gsize size = sink.length;

  mlattr_sink_init (gathered, NULL, NULL);
  if (!mlattr_sink_finish (&sink, &error))
    {
      mlattr_sink_take_error (errors, error);
      size = 0;
    }
  if (size <= MAX_COPY)
    return keep_copy (self, sink.buffer, size);

  const guint8 *start = sink.buffer;
  g_ptr_array_add (self->kept, mlattr_sink_steal_bytes (&sink, NULL));
  return (MlattrRange){ start, start + size };
}

guint
mlattr_tables_add_string (MlattrTables *self, MlattrStringAttr *string)
{
  gsize size;
  const guint8 *data = mlattr_string_attr_get_data (string, &size);
  MlattrRange range = keep_copy (self, data, size);

  g_array_append_val (self->strings, range);
  return self->strings->len - 1;
}

void
mlattr_write_range (MlattrSink *sink, MlattrRange range)
{
  mlattr_sink_write (sink, range.start, mlattr_range_get_size (range));
}

void
mlattr_write_payload (MlattrSink *sink, const MlattrPayload *payload)
{
  GError *error = NULL;

  if (payload->load == NULL || mlattr_sink_has_failed (sink))
    return;

  g_autoptr (GBytes) data = payload->load (payload->source, &error);
  if (data != NULL
      && (g_bytes_get_size (data) == payload->size
          || mlattr_fail (&error, INVALID, "the data of a constant changed while it was saved")))
    mlattr_sink_write (sink, g_bytes_get_data (data, NULL), payload->size);
  else
    mlattr_sink_take_error (sink, error);
}

static guint64
measure_item (const MlattrItem *item)
{
  return mlattr_range_get_size (item->head) + item->payload.size;
}

static void
write_entries (MlattrTables *self, MlattrSink *sink)
{
  static const guint8 zeros[PAYLOAD_ALIGNMENT] = { 0 };
  GArray *tables[] = { self->attributes, self->types };
  guint64 start = mlattr_sink_get_position (sink) + 1 + LONGEST_VARINT, size = 0;
  gboolean has_fillers = FALSE;

  for (gsize t = 0; t < G_N_ELEMENTS (tables); t++)
    for (guint i = 0; i < tables[t]->len; i++)
      {
        MlattrItem *item = &g_array_index (tables[t], MlattrItem, i);

        if (item->is_filler)
          item->head = (MlattrRange){
            zeros,
            zeros + -(start + size + mlattr_range_get_size (item[1].head)) % PAYLOAD_ALIGNMENT
          };
        has_fillers |= item->is_filler;
        size += measure_item (item);
      }

  /* The size of a filler depends on where the section starts, so the section's length is then
   * written in a fixed number of bytes. */
  mlattr_sink_write_byte (sink, MLATTR_SECTION_ENTRIES);
  mlattr_write_varint_as (sink, size, has_fillers ? LONGEST_VARINT : mlattr_measure_varint (size));
  for (gsize t = 0; t < G_N_ELEMENTS (tables); t++)
    for (guint i = 0; i < tables[t]->len; i++)
      {
        mlattr_write_range (sink, g_array_index (tables[t], MlattrItem, i).head);
        mlattr_write_payload (sink, &g_array_index (tables[t], MlattrItem, i).payload);
      }
}

static void
write_table_index (MlattrSink *sink, GArray *table)
{
  const MlattrItem *items = (const MlattrItem *) table->data;

  for (guint i = 0, end = 0; i < table->len; i++)
    {
      if (i == end)
        {
          while (end < table->len && items[end].dialect == items[i].dialect)
            end++;
          mlattr_write_varint (sink, items[i].dialect);
          mlattr_write_varint (sink, end - i);
        }
      mlattr_write_varint (sink, 2 * measure_item (&items[i]) + !items[i].is_text);
    }
}

static guint64
get_blob_size (const MlattrResourceItem *item)
{
  return item->payload.load != NULL ? item->payload.size
                                    : mlattr_range_get_size (item->resource.data);
}

/* Counts the bytes that a resource takes if it starts @offset bytes into its aligned section. */
static guint64
measure_resource (const MlattrResourceItem *item, guint64 offset)
{
  guint alignment = item->resource.alignment;
  guint64 size = get_blob_size (item),
          header = mlattr_measure_varint (alignment) + mlattr_measure_varint (size);

  return alignment != 0 ? header + -(offset + header) % alignment + size : size;
}

static void
write_resources (MlattrTables *self, MlattrSink *sink)
{
  const MlattrResourceItem *items = (const MlattrResourceItem *) self->resources->data;
  guint64 size = 0;
  guint alignment = 1;

  for (guint i = 0; i < self->resources->len; i++)
    {
      size += measure_resource (&items[i], size);
      alignment = MAX (alignment, items[i].resource.alignment);
    }

  mlattr_sink_write_byte (sink, MLATTR_SECTION_RESOURCES
                                    | (alignment > 1 ? MLATTR_SECTION_IS_ALIGNED : 0));
  mlattr_write_varint (sink, size);
  if (alignment > 1)
    mlattr_write_varint (sink, alignment);
  mlattr_write_padding (sink, alignment);

  for (guint i = 0; i < self->resources->len; i++)
    {
      if (items[i].resource.alignment != 0)
        {
          mlattr_write_varint (sink, items[i].resource.alignment);
          mlattr_write_varint (sink, get_blob_size (&items[i]));
          mlattr_write_padding (sink, items[i].resource.alignment);
        }
      if (items[i].payload.load != NULL)
        mlattr_write_payload (sink, &items[i].payload);
      else
        mlattr_write_range (sink, items[i].resource.data);
    }
}

static void
write_resource_index (MlattrTables *self, MlattrSink *sink)
{
  const MlattrResourceItem *items = (const MlattrResourceItem *) self->resources->data;
  guint n_external_groups = 0;
  guint64 offset = 0;

  for (guint i = 0; i < self->resources->len && items[i].is_external; i++)
    n_external_groups += i == 0 || items[i].resource.group != items[i - 1].resource.group;
  mlattr_write_varint (sink, n_external_groups);

  for (guint i = 0, end = 0; i < self->resources->len; i++)
    {
      guint64 size = measure_resource (&items[i], offset);

      if (i == end)
        {
          while (end < self->resources->len && items[end].resource.group == items[i].resource.group)
            end++;
          mlattr_write_varint (sink, items[i].resource.owner);
          mlattr_write_varint (sink, end - i);
        }
      mlattr_write_varint (sink, items[i].resource.key);
      mlattr_write_varint (sink, size);
      mlattr_sink_write_byte (sink, items[i].resource.kind);
      offset += size;
    }
}

static void
write_strings (MlattrTables *self, MlattrSink *sink)
{
  mlattr_write_varint (sink, self->strings->len);
  for (guint i = self->strings->len; i-- > 0;)
    mlattr_write_varint (sink,
                         mlattr_range_get_size (g_array_index (self->strings, MlattrRange, i)) + 1);
  for (guint i = 0; i < self->strings->len; i++)
    {
      mlattr_write_range (sink, g_array_index (self->strings, MlattrRange, i));
      mlattr_sink_write_byte (sink, '\0');
    }
}

static void
write_properties (MlattrTables *self, MlattrSink *sink)
{
  mlattr_write_varint (sink, self->properties->len);
  for (guint i = 0; i < self->properties->len; i++)
    {
      mlattr_write_varint (
          sink, mlattr_range_get_size (g_array_index (self->properties, MlattrRange, i)));
      mlattr_write_range (sink, g_array_index (self->properties, MlattrRange, i));
    }
}

/* The sections of data are streamed. The others are gathered first, to learn their length. */
static void
write_section (MlattrTables *self, MlattrSink *sink, MlattrSectionId id)
{
  g_auto (MlattrSink) gathered = { 0 };

  switch (id)
    {
    case MLATTR_SECTION_ENTRIES:
      write_entries (self, sink);
      return;
    case MLATTR_SECTION_RESOURCES:
      write_resources (self, sink);
      return;
    case MLATTR_SECTION_STRINGS:
      write_strings (self, &gathered);
      break;
    case MLATTR_SECTION_DIALECTS:
      mlattr_write_range (&gathered, self->dialects);
      break;
    case MLATTR_SECTION_IR:
      mlattr_write_range (&gathered, self->ir);
      break;
    case MLATTR_SECTION_RESOURCE_INDEX:
      write_resource_index (self, &gathered);
      break;
    case MLATTR_SECTION_PROPERTIES:
      write_properties (self, &gathered);
      break;
    case MLATTR_SECTION_ENTRY_INDEX:
      mlattr_write_varint (&gathered, self->attributes->len);
      mlattr_write_varint (&gathered, self->types->len);
      write_table_index (&gathered, self->attributes);
      write_table_index (&gathered, self->types);
      break;
    case MLATTR_SECTION_DIALECT_VERSION:
    case MLATTR_N_SECTIONS:
      g_assert_not_reached ();
    }

  MlattrRange payload = mlattr_tables_keep (self, &gathered, sink);
  mlattr_sink_write_byte (sink, id);
  mlattr_write_varint (sink, mlattr_range_get_size (payload));
  mlattr_write_range (sink, payload);
}

void
mlattr_tables_write (MlattrTables *self, MlattrSink *sink)
{
  mlattr_write_range (sink, self->header);
  for (guint i = 0; i < self->order->len && !mlattr_sink_has_failed (sink); i++)
    write_section (self, sink, g_array_index (self->order, MlattrSectionId, i));
}
