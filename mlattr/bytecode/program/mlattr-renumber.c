/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/program/mlattr-write-program-private.h>

/* When a small part of a large model is saved, its tables consist mostly of emptied items. This
 * file closes the gaps: an item moves down unless it is pinned, which means that its index is in
 * bytes that cannot be rewritten. If opaque bytes stay, no item moves, and the tables are only cut
 * after their last used item. */

/* The tables are renumbered only if they shrink by this factor. An emptied item takes just a byte
 * or two, and renumbering takes a second pass over the operations. */
#define MIN_SHRINK_FACTOR 3

/* Up to this many bytes after an entry's last index are copied. More stay in the file, as a
 * payload. */
#define MAX_COPIED_SIZE 256

static gboolean
has_opaque_bytes (const MlattrTableUsage *usage)
{
  const MlattrContainer *container = &usage->file->container;

  for (guint i = 0; i < container->dialects->len; i++)
    if (!mlattr_knows_dialect_version (container, i))
      return TRUE;
  return usage->opaque_bytes->len > 0;
}

/* The section of dialects is copied as it is, so all its names keep their indices, even unused
 * ones. */
static void
pin_names (const MlattrContainer *container, guint8 *is_pinned)
{
  for (guint i = 0; i < container->dialects->len; i++)
    is_pinned[mlattr_container_get_dialect (container, i)->name] = TRUE;
  for (guint i = 0; i < container->operation_names->len; i++)
    is_pinned[mlattr_container_get_operation_name (container, i)->name] = TRUE;
}

static void
choose_indices (MlattrRenumbering *self, MlattrTable table, gboolean pins_all)
{
  const guint8 *is_pinned = self->usage->is_pinned[table];
  guint *indices = self->indices[table] = g_new (guint, self->usage->lengths[table]);

  for (guint i = 0, next = 0; i < self->usage->lengths[table]; i++)
    {
      if (!is_pinned[i] && self->usage->levels[table][i] == MLATTR_UNUSED)
        {
          indices[i] = MLATTR_NO_INDEX;
          continue;
        }

      while (next < i && is_pinned[next])
        next++;
      indices[i] = pins_all || is_pinned[i] ? i : next++;
      self->lengths[table] = MAX (self->lengths[table], indices[i] + 1);
    }
}

static GArray *
get_table (const MlattrTables *tables, MlattrTable table)
{
  return (GArray *[]){ tables->attributes, tables->types, tables->strings,
                       tables->resources }[table];
}

/* This is an entry that is being copied with new indices. `rest` is the part that is not in `head`
 * yet. */
typedef struct
{
  const MlattrRenumbering *renumbering;
  MlattrSink head;
  MlattrRange rest;
} EntryCopy;

static void
copy_index (gpointer data, MlattrTable table, guint64 index, MlattrRange at)
{
  EntryCopy *self = data;
  const MlattrTableUsage *usage = self->renumbering->usage;

  if (index >= usage->lengths[table])
    return;

  mlattr_sink_write (&self->head, self->rest.start, at.start - self->rest.start);
  mlattr_write_varint (
      &self->head,
      self->renumbering->indices[table][index]
          - (table == MLATTR_TABLE_RESOURCES ? usage->file->container.n_external_resources : 0));
  self->rest.start = at.end;
}

static GBytes *
load_bytes (gpointer bytes, GError **error)
{
  return g_bytes_ref (bytes);
}

static void
rewrite_entry (const MlattrRenumbering *self, MlattrTable table, guint index, MlattrSink *errors)
{
  MlattrTables *tables = self->usage->tables;
  MlattrItem *item = &g_array_index (get_table (tables, table), MlattrItem, index);
  EntryCopy copy = { self, .rest = item->head };

  if (!mlattr_table_usage_visit_indices (self->usage, table, index, copy_index, &copy))
    return;

  gsize size = mlattr_range_get_size (copy.rest);
  if (size > MAX_COPIED_SIZE && item->payload.load == NULL)
    {
      item->payload =
          (MlattrPayload){ size, load_bytes, g_bytes_new_static (copy.rest.start, size) };
      g_ptr_array_add (tables->kept, item->payload.source);
    }
  else
    mlattr_sink_write (&copy.head, copy.rest.start, size);
  item->head = mlattr_tables_keep (tables, &copy.head, errors);
}

/* Each item that moves is swapped with an empty one, so the gaps that remain between pinned items
 * are empty. */
static void
move_items (const MlattrRenumbering *self, MlattrTable table)
{
  GArray *items = get_table (self->usage->tables, table);
  gsize size = g_array_get_element_size (items);
  guint8 empty[MAX (sizeof (MlattrItem), sizeof (MlattrResourceItem))];

  for (guint i = 0; i < self->usage->lengths[table]; i++)
    if (self->indices[table][i] < i)
      {
        char *from = items->data + i * size, *to = items->data + self->indices[table][i] * size;

        memcpy (empty, to, size);
        memcpy (to, from, size);
        memcpy (from, empty, size);
      }
  g_array_set_size (items, self->lengths[table]);
}

static void
rewrite_resource (const MlattrRenumbering *self, MlattrResourceItem *item, MlattrSink *errors)
{
  const guint *strings = self->indices[MLATTR_TABLE_STRINGS];
  guint n_strings = self->usage->lengths[MLATTR_TABLE_STRINGS];
  MlattrTables *tables = self->usage->tables;
  MlattrResource *resource = &item->resource;
  MlattrRange data = resource->data;
  guint64 value;

  /* An emptied resource has an appended empty string as its key. That was cut off, so it is
   * appended again. */
  resource->key =
      resource->key < n_strings ? strings[resource->key] : self->lengths[MLATTR_TABLE_STRINGS];
  if (resource->key == tables->strings->len)
    g_array_append_val (tables->strings, ((MlattrRange){ NULL }));

  if (item->is_external)
    resource->owner = strings[resource->owner];
  if (resource->kind == MLATTR_RESOURCE_STRING && mlattr_range_take_varint (&data, &value)
      && value < n_strings)
    {
      MlattrSink index = { 0 };

      mlattr_write_varint (&index, strings[value]);
      resource->data = mlattr_tables_keep (tables, &index, errors);
    }
}

gboolean
mlattr_renumber_tables (MlattrRenumbering *self, const MlattrTableUsage *usage, MlattrSink *errors)
{
  gboolean pins_all = has_opaque_bytes (usage);
  guint64 before = 0, after = 0;

  self->usage = usage;
  pin_names (&usage->file->container, usage->is_pinned[MLATTR_TABLE_STRINGS]);
  for (MlattrTable table = 0; table < MLATTR_N_TRACED_TABLES; table++)
    {
      choose_indices (self, table, pins_all);
      before += usage->lengths[table];
      after += self->lengths[table];
    }
  if (after * MIN_SHRINK_FACTOR > before)
    return FALSE;

  for (MlattrTable table = MLATTR_TABLE_ATTRIBUTES; table <= MLATTR_TABLE_TYPES; table++)
    for (guint i = 0; i < usage->lengths[table]; i++)
      if (usage->levels[table][i] != MLATTR_UNUSED)
        rewrite_entry (self, table, i, errors);

  for (MlattrTable table = 0; table < MLATTR_N_TRACED_TABLES; table++)
    move_items (self, table);
  for (guint i = 0; i < usage->tables->resources->len; i++)
    rewrite_resource (self, &g_array_index (usage->tables->resources, MlattrResourceItem, i),
                      errors);
  g_array_set_size (usage->tables->properties, 0);
  return TRUE;
}

void
mlattr_renumbering_clear (MlattrRenumbering *self)
{
  for (MlattrTable table = 0; table < MLATTR_N_TRACED_TABLES; table++)
    g_clear_pointer (&self->indices[table], g_free);
}

/* Operations of two names may read one blob in two ways, so each entry of properties gets its own
 * copy. */
GBytes *
mlattr_renumber_properties (const MlattrRenumbering *self, guint entry, GError **error)
{
  g_autoptr (GArray) splices = g_array_new (FALSE, FALSE, sizeof (MlattrSplice));
  g_auto (MlattrSink) sink = { 0 };
  MlattrProperties properties;

  if (!mlattr_bytecode_file_read_properties (self->usage->file, entry, &properties))
    properties.n_values = 0;

  for (guint i = 0; i < properties.n_values; i++)
    {
      const MlattrProperty *property = &properties.values[i];

      if (property->reference.at.start == NULL)
        continue;

      guint64 index = self->indices[MLATTR_TABLE_ATTRIBUTES][property->reference.index];
      g_array_append_val (splices,
                          ((MlattrSplice){ property->reference.at,
                                           property->is_optional ? 2 * index + 1 : index }));
    }
  mlattr_write_spliced (&sink, mlattr_bytecode_file_get_blob (self->usage->file, entry), splices);
  return mlattr_sink_steal_bytes (&sink, error);
}
