/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/bytecode/mlattr-placement-private.h>

#include <mlattr/bytecode/mlattr-tables-private.h>
#include <mlattr/text/mlattr-printer-private.h>
#include <mlattr/values/mlattr-stored-data-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

typedef struct
{
  MlattrSource *source;
  const MlattrEdit *edit;
} Loader;

typedef struct
{
  MlattrBytecodeSource *source;
  MlattrEdit *const *edits;
  MlattrSink *sink;
  MlattrTables tables;
  Loader *loaders;   /* for each constant */
  GHashTable *moves; /* the ordinal of a use → its new entry, which is never 0 */
  GArray *moved;     /* MlattrUse, in the order of the file */
} Writer;

/* The entry gives no type index to use again, or releases disagree on the binary form. */
static gboolean
needs_text (MlattrBytecodeSource *self, const MlattrEdit *edit)
{
  const MlattrSite *site = mlattr_source_get_site (&self->source, edit->index);
  MlattrEncoding encoding;

  if (self->kinds[site->item] == MLATTR_TENSOR_TEXT || edit->storage == MLATTR_STORAGE_SPARSE)
    return TRUE;
  return !mlattr_storage_has_key (edit->storage)
         && (!mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (site->type), &encoding,
                                        NULL)
             || mlattr_encoding_is_tf32 (&encoding));
}

gboolean
mlattr_bytecode_source_check_edit (MlattrSource *source, const MlattrEdit *edit, GError **error)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;
  const MlattrSite *site = mlattr_source_get_site (source, edit->index);
  gboolean is_text = needs_text (self, edit), has_key = mlattr_storage_has_key (edit->storage);

  if (mlattr_container_get_attribute (&self->container, site->item)->flavor == MLATTR_FLAVOR_VHLO
      && (is_text || has_key))
    return mlattr_fail (error, UNSUPPORTED, "a StableHLO artifact cannot hold %s",
                        has_key ? "resources"
                                : "sparse or tf32 data that every release reads alike");
  if (is_text && has_key)
    return mlattr_fail (error, UNSUPPORTED,
                        "the file holds it as text, which cannot refer to a resource");
  if (is_text && mlattr_fields (site->type)->is_encoded)
    return mlattr_fail (error, UNSUPPORTED, "its type is in a dialect's private binary encoding");
  return TRUE;
}

static GBytes *
load (gpointer data, GError **error)
{
  Loader *loader = data;
  g_autoptr (MlattrElementsAttr) value =
      mlattr_edit_get_value (loader->edit, loader->source, error);

  if (value == NULL)
    return NULL;
  if (MLATTR_IS_DENSE_ELEMENTS_ATTR (value))
    return mlattr_encode_stored_data (MLATTR_DENSE_ELEMENTS_ATTR (value), error);
  return g_bytes_ref (mlattr_dense_resource_elements_attr_get_raw_data (
      MLATTR_DENSE_RESOURCE_ELEMENTS_ATTR (value)));
}

static MlattrPayload
make_payload (Writer *self, const MlattrEdit *edit, guint64 size)
{
  self->loaders[edit->index] = (Loader){ &self->source->source, edit };
  return (MlattrPayload){ size, load, &self->loaders[edit->index] };
}

static MlattrResourceItem *
get_resource (Writer *self, guint position)
{
  return &g_array_index (self->tables.resources, MlattrResourceItem, position);
}

static void
drop_blob (MlattrResourceItem *item)
{
  item->resource.alignment = 0;
  item->resource.data = (MlattrRange){ NULL };
  item->payload = (MlattrPayload){ 0 };
}

/* Returns the handle. New resources go at the very end. */
static guint
place_blob (Writer *self, const MlattrEdit *edit, guint dialect)
{
  guint position;

  if (edit->keeps_key)
    position = mlattr_bytecode_source_get_resource (self->source, edit->index);
  else if (!mlattr_bytecode_source_find_key (self->source, edit->key, &position))
    {
      position = self->tables.resources->len;
      g_array_append_val (
          self->tables.resources,
          ((MlattrResourceItem){
              { G_MAXUINT, dialect, mlattr_tables_add_string (&self->tables, edit->key) } }));
    }

  MlattrResourceItem *item = get_resource (self, position);
  drop_blob (item);
  item->resource.kind = MLATTR_RESOURCE_BLOB;
  if (edit->storage == MLATTR_STORAGE_RESOURCE)
    {
      item->resource.alignment = edit->alignment;
      item->payload = make_payload (self, edit, edit->size);
    }
  return position - self->source->container.n_external_resources;
}

static void
write_as_text (Writer *self, const MlattrEdit *edit, MlattrSink *head)
{
  GError *error = NULL;
  g_autoptr (MlattrElementsAttr) value =
      mlattr_edit_get_value (edit, &self->source->source, &error);
  g_auto (MlattrPrinter) printer = { .sink = head };

  if (value != NULL)
    mlattr_print (&printer, value);
  else
    mlattr_sink_take_error (head, error);
  mlattr_sink_write_byte (head, '\0');
}

static MlattrItem
make_item (Writer *self, const MlattrEdit *edit)
{
  const MlattrSite *site = mlattr_source_get_site (&self->source->source, edit->index);
  const MlattrEntry *old = mlattr_container_get_attribute (&self->source->container, site->item);
  MlattrItem item = { .dialect = old->dialect, .is_text = needs_text (self->source, edit) };
  g_auto (MlattrSink) head = { 0 };
  MlattrRange fields;
  guint64 type_index;

  mlattr_entry_get_code (old, &fields);
  mlattr_decode_varint (fields.start, fields.end, &type_index);

  if (item.is_text)
    write_as_text (self, edit, &head);
  else if (mlattr_storage_has_key (edit->storage))
    {
      mlattr_write_varint (&head, MLATTR_CODE_DENSE_RESOURCE);
      mlattr_write_varint (&head, type_index);
      mlattr_write_varint (&head, place_blob (self, edit, old->dialect));
    }
  else
    {
      item.payload = make_payload (self, edit, mlattr_get_stored_size (site->type, edit->size));
      mlattr_write_varint (&head, old->flavor == MLATTR_FLAVOR_VHLO ? MLATTR_VHLO_DENSE
                                                                    : MLATTR_CODE_DENSE);
      mlattr_write_varint (&head, type_index);
      mlattr_write_varint_as (&head, item.payload.size,
                              mlattr_measure_varint (item.payload.size)
                                  + (edit->for_all_users ? MLATTR_STRIP_MARK : 0));
    }

  item.head = mlattr_tables_keep (&self->tables, &head, self->sink);
  return item;
}

static void
apply_edit (Writer *self, const MlattrPlacement *plan, const MlattrEdit *edit)
{
  const MlattrSite *site = mlattr_source_get_site (&self->source->source, edit->index);
  GArray *attributes = self->tables.attributes;

  /* The other sharers of a blob have moved away whenever its first is edited. */
  if (site->storage == MLATTR_STORAGE_RESOURCE && site->first_sharer == edit->index)
    drop_blob (
        get_resource (self, mlattr_bytecode_source_get_resource (self->source, edit->index)));

  MlattrItem item = make_item (self, edit);
  if (plan->overwrites[edit->index])
    g_array_index (attributes, MlattrItem, site->item) = item;
  else if (!edit->for_all_users || !plan->is_stripped[site->item])
    {
      g_hash_table_insert (self->moves, GUINT_TO_POINTER (site->ordinal),
                           GUINT_TO_POINTER (attributes->len));
      g_array_append_val (attributes, item);
    }
}

static void
collect_move (const MlattrUse *use, gpointer data)
{
  Writer *self = data;
  MlattrUse moved = *use;

  moved.value.index =
      GPOINTER_TO_UINT (g_hash_table_lookup (self->moves, GUINT_TO_POINTER (use->ordinal)));
  if (moved.value.index != 0)
    g_array_append_val (self->moved, moved);
}

static MlattrRange
copy_spliced (Writer *self, MlattrRange range, GArray *splices)
{
  g_auto (MlattrSink) copy = { 0 };

  mlattr_write_spliced (&copy, range, splices);
  return mlattr_tables_keep (&self->tables, &copy, self->sink);
}

static gboolean
have_same_holder (const MlattrUse *a, const MlattrUse *b)
{
  return a->properties.at.start == b->properties.at.start
         && a->dictionary.at.start == b->dictionary.at.start;
}

/* Dictionaries and properties are shared too, so a moved use gets copies of those on its way. */
static void
point_at_new_entries (Writer *self)
{
  const MlattrContainer *container = &self->source->container;
  g_autoptr (GArray) splices = g_array_new (FALSE, FALSE, sizeof (MlattrSplice));
  g_autoptr (GArray) ir_splices = g_array_new (FALSE, FALSE, sizeof (MlattrSplice));
  g_auto (MlattrSink) ir = { 0 };

  mlattr_visit_uses (container, self->source->kinds, collect_move, self, NULL);
  for (guint i = 0; i < self->moved->len; i++)
    {
      const MlattrUse *use = &g_array_index (self->moved, MlattrUse, i);

      g_array_append_val (
          splices,
          ((MlattrSplice){ use->value.at, use->is_optional ? 2 * (guint64) use->value.index + 1
                                                           : use->value.index }));
      if (i + 1 < self->moved->len && have_same_holder (use, use + 1))
        continue;

      if (use->dictionary.at.start != NULL)
        {
          const MlattrEntry *old =
              mlattr_container_get_attribute (container, use->dictionary.index);
          MlattrItem copy = { copy_spliced (self, old->data, splices), .dialect = old->dialect };

          g_array_append_val (use->properties.at.start != NULL ? splices : ir_splices,
                              ((MlattrSplice){ use->dictionary.at, self->tables.attributes->len }));
          g_array_append_val (self->tables.attributes, copy);
        }
      if (use->properties.at.start != NULL)
        {
          MlattrRange copy = copy_spliced (
              self, g_array_index (container->properties, MlattrRange, use->properties.index),
              splices);

          g_array_append_val (ir_splices,
                              ((MlattrSplice){ use->properties.at, self->tables.properties->len }));
          g_array_append_val (self->tables.properties, copy);
        }
    }

  mlattr_write_spliced_ir (&ir, container, ir_splices);
  self->tables.ir = mlattr_tables_keep (&self->tables, &ir, self->sink);
}

void
mlattr_bytecode_source_write (MlattrSource *source, MlattrEdit *const *edits, MlattrSink *sink)
{
  static const guint8 unit[] = "unit";
  g_autofree Loader *loaders = g_new (Loader, source->sites->len);
  g_autoptr (GHashTable) moves = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) moved = g_array_new (FALSE, FALSE, sizeof (MlattrUse));
  Writer self = {
    (MlattrBytecodeSource *) source, edits, sink, .loaders = loaders, .moves = moves, .moved = moved
  };
  g_auto (MlattrPlacement) plan;

  mlattr_placement_init (&plan, self.source, edits);
  mlattr_tables_init_from (&self.tables, &self.source->container);

  for (guint i = 0; i < source->sites->len; i++)
    if (edits[i] != NULL)
      apply_edit (&self, &plan, edits[i]);
  for (guint i = 0; i < plan.orphans->len; i++)
    {
      MlattrItem *orphan = &g_array_index (self.tables.attributes, MlattrItem,
                                           g_array_index (plan.orphans, guint, i));

      *orphan =
          (MlattrItem){ { unit, unit + sizeof unit }, .dialect = orphan->dialect, .is_text = TRUE };
    }
  if (g_hash_table_size (moves) > 0)
    point_at_new_entries (&self);

  mlattr_tables_write (&self.tables, sink);
  mlattr_tables_clear (&self.tables);
}
