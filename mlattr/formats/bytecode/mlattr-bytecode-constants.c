/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>

#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/bytecode/dialects/mlattr-quant-private.h>
#include <mlattr/formats/text/mlattr-text-names-private.h>
#include <mlattr/source/mlattr-keys-private.h>
#include <mlattr/source/mlattr-parameters-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-resource-data-private.h>
#include <mlattr/values/mlattr-stored-data-private.h>

/* This file makes a constant of each use of a tensor, and of each tensor that no operation is seen
 * to use. As in text, the uses of a resource make a single constant unless a symbol names them. */

/* A file may have this many constants, and one more for each of its bytes. The limit is needed
 * because many operations may share a text entry with many literals. */
#define BASE_RECORD_LIMIT (1 << 20)

typedef struct
{
  MlattrBytecodeSource *source;
  const MlattrContainer *container;
  guint *first_records; /* for each entry: 1 + a record that describes it, or 0 */
  guint *groups;        /* for each resource */

  /* Models have runs of constants of one type and length, so the last answer is kept. */
  struct
  {
    guint64 type_index;
    guint64 length;
    MlattrShapedType *type;
    guint64 size;
    gboolean is_splat;
  } last;
} ConstantFinder;

static gboolean
has_text (MlattrRange range, const char *text)
{
  return memmem (range.start, mlattr_range_get_size (range), text, strlen (text)) != NULL;
}

static MlattrSource *
open_text (const MlattrContainer *container, MlattrRange text)
{
  if (!has_text (text, "dense") && !has_text (text, "sparse<")
      && !has_text (text, "parameter.named") && !has_text (text, "#util.byte_pattern")
      && !has_text (text, "#ml_program.extern"))
    return NULL;
  if (text.end[-1] != '\0')
    return NULL;

  g_autoptr (GBytes) bytes = mlattr_container_slice (container, text.start, text.end - 1);
  g_autoptr (MlattrSource) source = mlattr_text_source_new (bytes, NULL, NULL);
  if (source == NULL || source->records->len == 0)
    return NULL;
  return g_steal_pointer (&source);
}

static void
classify_entries (MlattrBytecodeSource *self)
{
  for (guint i = 0; i < self->container.attributes->len; i++)
    {
      const MlattrEntry *entry = mlattr_container_get_attribute (&self->container, i);
      MlattrSource *text = NULL;

      self->kinds[i] = mlattr_classify_tensor (entry);
      if (entry->format == MLATTR_ENTRY_FORMAT_TEXT)
        text = open_text (&self->container, entry->data);
      if (text == NULL)
        continue;

      self->kinds[i] = MLATTR_TENSOR_TEXT;
      g_hash_table_insert (self->texts, GUINT_TO_POINTER (i), text);
    }
}

static void
describe_dense (ConstantFinder *self, MlattrCursor *cursor, MlattrConstantRecord *record)
{
  guint64 type_index = mlattr_cursor_read (cursor);
  MlattrCursor blob = mlattr_cursor_take_blob (cursor);
  guint64 length = mlattr_cursor_get_left (&blob);

  if (self->last.type == NULL || self->last.type_index != type_index || self->last.length != length
      || length == 1)
    {
      self->last.type = NULL;
      record->type =
          mlattr_decoder_get (&self->source->types, cursor, type_index, MLATTR_TYPE_SHAPED_TYPE);
      if (record->type == NULL)
        return;

      gboolean fits =
          mlattr_measure_stored_data (record->type, length, length == 1 ? *blob.p : 0,
                                      &self->last.is_splat, &self->last.size, cursor->error);
      if (!mlattr_cursor_check (&blob, fits))
        return;

      self->last.type = record->type;
      self->last.type_index = type_index;
      self->last.length = length;
    }

  record->type = self->last.type;
  record->size = self->last.size;
  record->storage = self->last.is_splat ? MLATTR_STORAGE_SPLAT : MLATTR_STORAGE_INLINE;
  mlattr_cursor_expect_end (cursor, "an entry");
}

/* Returns an empty range unless the entry is a resource with a key other than `__elided__`. */
static MlattrRange
get_key (MlattrBytecodeSource *self, guint entry)
{
  guint position = mlattr_bytecode_source_get_resource (self, entry);

  if (position == MLATTR_NO_INDEX)
    return (MlattrRange){ NULL };

  MlattrRange key = mlattr_container_get_string (
      &self->container, mlattr_container_get_resource (&self->container, position)->key);
  return mlattr_is_elided_key (key.start, mlattr_range_get_size (key)) ? (MlattrRange){ NULL }
                                                                       : key;
}

static void
describe_resource (ConstantFinder *self, MlattrCursor *cursor, MlattrConstantRecord *record)
{
  guint position;

  record->storage = MLATTR_STORAGE_NO_DATA;
  record->type = mlattr_decoder_read (&self->source->types, cursor, MLATTR_TYPE_SHAPED_TYPE);
  if (!mlattr_container_read_handle (self->container, cursor, &position))
    return;

  const MlattrResource *resource = mlattr_container_get_resource (self->container, position);
  record->has_key = mlattr_range_get_size (get_key (self->source, record->item)) > 0;
  if (resource->alignment == 0)
    return;

  record->storage = MLATTR_STORAGE_RESOURCE;
  record->size = mlattr_range_get_size (resource->data);
  mlattr_cursor_check (cursor,
                       mlattr_check_resource_size (record->type, record->size, cursor->error));
}

/* Strings and sparse constants are rare, and hold no data of their own, so they are decoded. */
static void
describe_other (ConstantFinder *self, MlattrCursor *cursor, MlattrConstantRecord *record)
{
  MlattrCursor start = *cursor;

  if (self->source->kinds[record->item] == MLATTR_TENSOR_SPARSE)
    record->storage = MLATTR_STORAGE_SPARSE;
  record->type = mlattr_decoder_read (&self->source->types, cursor, MLATTR_TYPE_SHAPED_TYPE);

  MlattrElementsAttr *value =
      mlattr_decoder_get (&self->source->types, &start, record->item, MLATTR_TYPE_ELEMENTS_ATTR);
  if (value != NULL)
    record->storage = mlattr_measure_value (value, &record->size);
}

static MlattrConstantRecord
describe (ConstantFinder *self, guint entry, guint literal)
{
  const MlattrEntry *stored = mlattr_container_get_attribute (self->container, entry);
  MlattrSource *text = mlattr_bytecode_source_get_text (self->source, entry);
  MlattrConstantRecord record = { .offset = stored->data.start - self->container->file,
                                  .item = entry };

  if (text != NULL)
    {
      const MlattrConstantRecord *inner = mlattr_source_get_record (text, literal);

      record.type = inner->type;
      record.offset += inner->offset;
      record.size = inner->size;
      record.storage = inner->storage;
      record.is_placeholder = inner->is_placeholder;
      return record;
    }
  if (self->first_records[entry] != 0)
    return *mlattr_source_get_record (&self->source->source, self->first_records[entry] - 1);

  g_autoptr (GError) damage = NULL;
  MlattrRange fields;
  mlattr_entry_get_code (stored, &fields);

  MlattrCursor cursor = mlattr_container_read (self->container, fields, &damage);
  if (self->source->kinds[entry] == MLATTR_TENSOR_DENSE)
    describe_dense (self, &cursor, &record);
  else if (self->source->kinds[entry] == MLATTR_TENSOR_RESOURCE)
    describe_resource (self, &cursor, &record);
  else
    describe_other (self, &cursor, &record);
  self->source->is_damaged[entry] = damage != NULL;
  return record;
}

static MlattrRange
get_location_name (const MlattrContainer *container, guint location)
{
  MlattrRange fields, name = { NULL };
  guint64 index;

  if (mlattr_entry_get_code (mlattr_container_get_attribute (container, location), &fields)
          == MLATTR_CODE_NAME_LOC
      && mlattr_range_take_varint (&fields, &index) && index < container->attributes->len)
    mlattr_container_peek_string (container, index, &name);
  return name;
}

static const MlattrParameter *
get_parameter (MlattrBytecodeSource *self, guint entry, guint literal)
{
  MlattrSource *text = mlattr_bytecode_source_get_text (self, entry);

  return text != NULL ? mlattr_source_get_parameter (text, literal) : NULL;
}

static void
offer_range (MlattrChosenName *name, MlattrNameOrigin origin, MlattrRange text)
{
  mlattr_offer_name (name, origin, text.start, mlattr_range_get_size (text));
}

MlattrChosenName
mlattr_bytecode_source_choose_name (MlattrBytecodeSource *self,
                                    guint entry,
                                    MlattrRange symbol,
                                    guint location)
{
  MlattrChosenName name = { .origin = MLATTR_NAMED_BY_NOTHING };

  offer_range (&name, MLATTR_NAMED_BY_SYMBOL, symbol);
  if (self->kinds[entry] == MLATTR_TENSOR_RESOURCE)
    offer_range (&name, MLATTR_NAMED_BY_KEY, get_key (self, entry));
  if (get_parameter (self, entry, 0) != NULL
      && mlattr_bytecode_source_is_whole_tensor (self, entry))
    mlattr_offer_string (&name, MLATTR_NAMED_BY_KEY, get_parameter (self, entry, 0)->reference.key);
  if (location != MLATTR_NO_INDEX)
    offer_range (&name, MLATTR_NAMED_BY_LOCATION, get_location_name (&self->container, location));
  return name;
}

/* Returns the group of the constants that share the entry's blob or key, or NULL. */
static guint *
find_group (ConstantFinder *self, const MlattrConstantRecord *record)
{
  guint position = mlattr_bytecode_source_get_resource (self->source, record->item);

  if (position == MLATTR_NO_INDEX)
    return NULL;

  self->source->is_taken[position] = TRUE;
  return record->has_key || record->storage == MLATTR_STORAGE_RESOURCE ? &self->groups[position]
                                                                       : NULL;
}

/* Adds a record for each literal of the entry, and returns the index of the first. */
static guint
add_records (ConstantFinder *self, guint entry, MlattrChosenName name, guint tensor_use)
{
  MlattrBytecodeSource *source = self->source;
  guint first = source->source.records->len;

  for (guint i = 0; i < mlattr_bytecode_source_count_literals (source, entry); i++)
    {
      MlattrConstantRecord record = describe (self, entry, i);

      record.name = name;
      mlattr_source_add_record (&source->source, &record, find_group (self, &record));
      if (get_parameter (source, entry, i) != NULL)
        mlattr_source_add_parameter (&source->source, first + i,
                                     &get_parameter (source, entry, i)->reference);
      g_array_append_val (source->bytecode_records,
                          ((MlattrBytecodeRecord){ .tensor_use = tensor_use, .literal = i }));
    }
  self->first_records[entry] = first + 1;
  return first;
}

static guint
add_entry_level_record (ConstantFinder *self, guint entry, MlattrChosenName name, guint tensor_use)
{
  if (self->source->entry_level_records[entry] == 0)
    self->source->entry_level_records[entry] = add_records (self, entry, name, tensor_use) + 1;
  return self->source->entry_level_records[entry] - 1;
}

/* A name that could be mistaken for another, or is very long, is left out of generated ones. */
static MlattrRange
simplify_attribute (MlattrRange name)
{
  if (mlattr_range_get_size (name) > MLATTR_MAX_NAMING_ATTRIBUTE)
    return (MlattrRange){ NULL };

  for (const guint8 *p = name.start; p < name.end; p++)
    if (!g_ascii_isalnum (*p) && *p != '_' && *p != '.')
      return (MlattrRange){ NULL };
  return name;
}

/* Returns how often the operation has had this name before. A property and an attribute may have
 * the same name. */
static guint
count_repeat (GHashTable *counts, MlattrRange attribute)
{
  char *name = g_strndup ((const char *) attribute.start ?: "", mlattr_range_get_size (attribute));
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, name));

  g_hash_table_insert (counts, name, GUINT_TO_POINTER (count + 1));
  return count;
}

static void
add_uses (ConstantFinder *self,
          const MlattrInventory *inventory,
          guint operation,
          const MlattrOperationRecord *record)
{
  MlattrBytecodeSource *source = self->source;
  g_autoptr (GHashTable) counts = NULL;

  if (inventory->uses->len > 1)
    counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < inventory->uses->len; i++)
    {
      const MlattrTensorPath *use = mlattr_inventory_get_use (inventory, i);
      MlattrTensorUse tensor_use = { .entry = use->entry,
                                     .operation = operation,
                                     .operation_name = record->name,
                                     .attribute = simplify_attribute (use->attribute) };
      MlattrChosenName name;

      if (counts != NULL)
        tensor_use.repeat = count_repeat (counts, tensor_use.attribute);

      if (use->is_nested || !mlattr_bytecode_source_is_whole_tensor (source, use->entry))
        name = mlattr_bytecode_source_choose_name (source, use->entry, (MlattrRange){ NULL },
                                                   MLATTR_NO_INDEX);
      else
        name = mlattr_bytecode_source_choose_name (source, use->entry, inventory->symbol,
                                                   record->location);

      if (name.origin == MLATTR_NAMED_BY_KEY)
        tensor_use.first_record =
            add_entry_level_record (self, use->entry, name, source->tensor_uses->len);
      else
        tensor_use.first_record = add_records (self, use->entry, name, source->tensor_uses->len);
      g_array_append_val (source->tensor_uses, tensor_use);
    }
}

static gboolean
add_owned (ConstantFinder *self, GError **error)
{
  MlattrBytecodeSource *source = self->source;
  gsize most_records = BASE_RECORD_LIMIT + g_bytes_get_size (source->source.bytes);
  GError *failure = NULL;
  g_auto (MlattrWalker) walker;
  g_auto (MlattrInventory) inventory;

  mlattr_walker_init (&walker, self->container, &failure);
  mlattr_inventory_init (&inventory, self->container, source->kinds);
  for (guint operation = 0; mlattr_inventory_next (&inventory, &walker); operation++)
    {
      MlattrOpaqueOperation opaque = { .name = walker.operation.name,
                                       .properties = walker.operation.properties.index };
      gsize n_records = source->source.records->len;

      for (guint i = 0; i < inventory.uses->len; i++)
        n_records += mlattr_bytecode_source_count_literals (
            source, mlattr_inventory_get_use (&inventory, i)->entry);
      if (n_records > most_records)
        return mlattr_fail (error, LIMIT, "shared attributes pass the limit of %zu constants",
                            most_records);

      if (inventory.is_opaque)
        g_array_append_val (source->opaque_operations, opaque);
      add_uses (self, &inventory, operation, &walker.operation);
    }
  return mlattr_pass_error (failure, error);
}

static void
add_unowned (ConstantFinder *self)
{
  MlattrBytecodeSource *source = self->source;
  guint n_entries = self->container->attributes->len, parts[2];
  g_autofree guint8 *has_opaque_reference = mlattr_find_certain_references (self->container);
  g_autofree guint8 *is_part = mlattr_find_scale_tensors (self->container);

  for (guint i = 0; i < n_entries; i++)
    if (source->kinds[i] == MLATTR_TENSOR_SPARSE
        && mlattr_get_sparse_parts (self->container, i, parts))
      is_part[parts[0]] = is_part[parts[1]] = TRUE;

  for (guint i = 0; i < n_entries; i++)
    {
      if (source->kinds[i] == MLATTR_TENSOR_NONE
          || (is_part[i] && source->kinds[i] != MLATTR_TENSOR_SPARSE))
        continue;
      if (self->first_records[i] != 0 && !has_opaque_reference[i])
        continue;

      add_entry_level_record (
          self, i,
          mlattr_bytecode_source_choose_name (source, i, (MlattrRange){ NULL }, MLATTR_NO_INDEX),
          MLATTR_NO_INDEX);
    }
}

/* Most tensors have one use, so this reserves an item for each. Growing the arrays would copy them
 * again and again. */
static void
reserve_records (MlattrBytecodeSource *self)
{
  GArray *arrays[] = { self->source.records, self->tensor_uses, self->bytecode_records };
  guint n_tensors = 0;

  for (guint i = 0; i < self->container.attributes->len; i++)
    n_tensors += self->kinds[i] != MLATTR_TENSOR_NONE;
  for (gsize i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_array_set_size (mlattr_array_grow (arrays[i], n_tensors), 0);
}

gboolean
mlattr_bytecode_source_find_constants (MlattrBytecodeSource *source, GError **error)
{
  g_autofree guint *first_records = g_new0 (guint, source->container.attributes->len);
  g_autofree guint *groups = g_new0 (guint, source->container.resources->len);
  ConstantFinder self = {
    .source = source,
    .container = &source->container,
    .first_records = first_records,
    .groups = groups,
  };

  classify_entries (source);
  reserve_records (source);
  if (!add_owned (&self, error))
    return FALSE;

  add_unowned (&self);
  return TRUE;
}
