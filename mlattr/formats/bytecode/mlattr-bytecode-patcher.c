/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/bytecode/mlattr-placement-private.h>

#include <mlattr/bytecode/mlattr-container-attributes-private.h>
#include <mlattr/bytecode/program/mlattr-bytecode-file-private.h>
#include <mlattr/formats/bytecode/mlattr-bytecode-anonymous-private.h>
#include <mlattr/formats/bytecode/mlattr-redirect-private.h>
#include <mlattr/formats/text/mlattr-text-source-private.h>
#include <mlattr/revision/mlattr-parameter-edits-private.h>
#include <mlattr/values/mlattr-stored-data-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* The patcher turns a revision into tables, which are then written to a file or read as a
 * program. */

typedef struct
{
  MlattrRevision *revision;
  guint record;
} Loader;

typedef struct
{
  MlattrRevision *revision;
  MlattrBytecodeSource *source;
  MlattrSink *errors;
  MlattrPlacement placement;
  MlattrTables tables;
  Loader *loaders; /* for each constant */
} Patcher;

/* Returns the dialect whose binary encoding a new tensor in this entry would have, or
 * MLATTR_NO_INDEX. */
static guint
find_dialect_for (const MlattrContainer *container, guint entry)
{
  const MlattrEntry *old = mlattr_container_get_attribute (container, entry);

  if (old->format != MLATTR_ENTRY_FORMAT_TEXT)
    return old->dialect;

  for (guint i = 0; i < container->dialects->len; i++)
    if (mlattr_container_get_dialect (container, i)->format == MLATTR_ENTRY_FORMAT_BUILTIN)
      return i;
  return MLATTR_NO_INDEX;
}

/* Tells whether the edited entry must be text. Among other cases, MLIR's releases disagree on the
 * binary form of sparse and tf32 data. */
static gboolean
needs_text (MlattrBytecodeSource *source, const MlattrEdit *edit)
{
  const MlattrConstantRecord *record = mlattr_source_get_record (&source->source, edit->index);
  MlattrEncoding encoding;

  if (!mlattr_bytecode_source_is_whole_tensor (source, record->item)
      || find_dialect_for (&source->container, record->item) == MLATTR_NO_INDEX)
    return TRUE;
  if (mlattr_storage_has_key (edit->storage))
    return FALSE;
  if (edit->storage == MLATTR_STORAGE_SPARSE || edit->storage == MLATTR_STORAGE_PARAMETER)
    return TRUE;
  return !mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (record->type), &encoding,
                                    NULL)
         || mlattr_encoding_is_tf32 (&encoding);
}

static gboolean
check_sharing (MlattrBytecodeSource *self, const MlattrEdit *edit, GError **error)
{
  if (edit->is_for_all_users || edit->kind == MLATTR_EDIT_MOVE
      || !mlattr_bytecode_source_is_entry_level (self, edit->index))
    return TRUE;

  if (g_once_init_enter (&self->likely_shared))
    g_once_init_leave (
        &self->likely_shared,
        mlattr_find_likely_references (&self->container, self->kinds, self->opaque_operations));
  if (!self->likely_shared[mlattr_source_get_record (&self->source, edit->index)->item])
    return TRUE;

  return mlattr_fail (error, UNSUPPORTED,
                      "several operations of an unknown dialect seem to hold it, and all would "
                      "change: allow that with --all-users, or tell them apart with --layouts");
}

gboolean
mlattr_bytecode_source_check_edit (MlattrSource *source, const MlattrEdit *edit, GError **error)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;
  const MlattrConstantRecord *record = mlattr_source_get_record (source, edit->index);
  MlattrSource *text = mlattr_bytecode_source_get_text (self, record->item);
  gboolean is_text = needs_text (self, edit), has_key = mlattr_storage_has_key (edit->storage);

  if (text != NULL && ((MlattrTextSource *) text)->unclosed_line != 0)
    return mlattr_fail (error, SYNTAX,
                        "the file holds it as text with a literal that is not closed");
  if (mlattr_container_get_attribute (&self->container, record->item)->format
          == MLATTR_ENTRY_FORMAT_VHLO
      && (is_text || has_key))
    return mlattr_fail (error, UNSUPPORTED, "a StableHLO artifact cannot hold %s",
                        has_key ? "resources"
                                : "sparse or tf32 data that every release reads alike");
  if (is_text && has_key)
    return mlattr_fail (error, UNSUPPORTED,
                        "the file holds it as text, which cannot refer to a resource");
  if (is_text && mlattr_fields (record->type)->is_encoded)
    return mlattr_fail (error, UNSUPPORTED, "its type is in a dialect's private binary encoding");
  return check_sharing (self, edit, error);
}

static GBytes *
load (gpointer data, GError **error)
{
  Loader *loader = data;
  g_autoptr (MlattrElementsAttr) value =
      mlattr_revision_get_value (loader->revision, loader->record, error);

  if (value == NULL)
    return NULL;
  if (MLATTR_IS_DENSE_ELEMENTS_ATTR (value))
    return mlattr_encode_stored_data (MLATTR_DENSE_ELEMENTS_ATTR (value), error);
  return g_bytes_ref (mlattr_dense_resource_elements_attr_get_raw_data (
      MLATTR_DENSE_RESOURCE_ELEMENTS_ATTR (value)));
}

static MlattrPayload
make_payload (Patcher *self, guint record, guint64 size)
{
  self->loaders[record] = (Loader){ .revision = self->revision, .record = record };
  return (MlattrPayload){ .size = size, .load = load, .source = &self->loaders[record] };
}

static const MlattrConstantRecord *
get_record (Patcher *self, guint index)
{
  return mlattr_source_get_record (&self->source->source, index);
}

static const MlattrEntry *
get_old_entry (Patcher *self, guint entry)
{
  return mlattr_container_get_attribute (&self->source->container, entry);
}

/* Blobs */

static MlattrResourceItem *
get_resource (Patcher *self, guint position)
{
  return &g_array_index (self->tables.resources, MlattrResourceItem, position);
}

static void
drop_blob (Patcher *self, guint position)
{
  get_resource (self, position)->resource.alignment = 0;
  get_resource (self, position)->resource.data = (MlattrRange){ NULL };
}

static void
set_blob (Patcher *self, guint position, guint record)
{
  const MlattrEdit *edit = self->revision->edits[record];
  MlattrResourceItem *item = get_resource (self, position);

  item->resource.kind = MLATTR_RESOURCE_BLOB;
  if (edit->storage != MLATTR_STORAGE_RESOURCE)
    return;

  item->resource.alignment = edit->alignment;
  item->payload = make_payload (self, record, edit->size);
}

static void
update_old_blobs (Patcher *self)
{
  const MlattrContainer *container = &self->source->container;

  for (guint record = 0; record < self->source->source.records->len; record++)
    {
      guint position =
          mlattr_bytecode_source_get_resource (self->source, get_record (self, record)->item);

      if (!self->revision->frees_blob[record] || position == MLATTR_NO_INDEX)
        continue;

      drop_blob (self, position);
      if (self->revision->keeps_key[record])
        set_blob (self, position, record);
    }

  if (!(self->revision->cleanup & MLATTR_CLEANUP_UNUSED_BLOBS))
    return;

  for (guint i = 0; i < container->resources->len; i++)
    if (!self->source->is_taken[i] && get_resource (self, i)->resource.alignment != 0
        && mlattr_is_builtin_resource (container, i))
      drop_blob (self, i);
}

/* Returns the handle. New resources go at the very end. */
static guint
add_blob (Patcher *self, guint record, guint dialect)
{
  MlattrStringAttr *key = self->revision->edits[record]->own_key;
  guint position = mlattr_bytecode_source_find_key (self->source, key);

  if (position == MLATTR_NO_INDEX)
    {
      MlattrResourceItem item = {
        .resource = { .group = G_MAXUINT,
                      .owner = dialect,
                      .key = mlattr_tables_add_string (&self->tables, key) },
      };

      position = self->tables.resources->len;
      g_array_append_val (self->tables.resources, item);
    }
  set_blob (self, position, record);
  return position - self->source->container.n_external_resources;
}

/* Entries */

static MlattrItem
finish_text (Patcher *self, MlattrSink *text, guint dialect)
{
  mlattr_sink_write_byte (text, '\0');
  return (MlattrItem){ .head = mlattr_tables_keep (&self->tables, text, self->errors),
                       .dialect = dialect,
                       .is_text = TRUE };
}

static void
print_record (Patcher *self, MlattrPrinter *printer, guint record, const MlattrLiteral *literal)
{
  if (mlattr_revision_saves_parameter (self->revision, record))
    {
      mlattr_revision_print_parameter (self->revision, record,
                                       literal == NULL || literal->has_leading_type, NULL, printer);
      return;
    }

  GError *error = NULL;
  g_autoptr (MlattrElementsAttr) value = mlattr_revision_get_value (self->revision, record, &error);

  if (value == NULL)
    mlattr_sink_take_error (printer->sink, error);
  else if (literal != NULL)
    mlattr_print_in_place_of (printer, literal, value);
  else
    mlattr_print (printer, value);
}

static void
print_patched_text (Patcher *self,
                    MlattrPrinter *printer,
                    MlattrTextSource *text,
                    guint first_record)
{
  gsize size;
  const char *copied = g_bytes_get_data (text->source.bytes, &size), *end = copied + size;

  for (guint i = 0; i < text->outline.literals->len; i++)
    {
      const MlattrLiteral *literal = &g_array_index (text->outline.literals, MlattrLiteral, i);
      guint record = first_record + text->record_of_literal[i];

      if (self->revision->edits[record] == NULL || self->revision->keeps_key[record])
        continue;

      mlattr_sink_write (printer->sink, copied, literal->text.start - copied);
      print_record (self, printer, record, literal);
      copied = literal->text.end;
    }
  mlattr_sink_write (printer->sink, copied, end - copied);
}

static MlattrItem
make_text_item (Patcher *self, guint record)
{
  guint entry = get_record (self, record)->item;
  MlattrSource *old_text = mlattr_bytecode_source_get_text (self->source, entry);
  g_auto (MlattrSink) text = { 0 };
  g_auto (MlattrPrinter) printer = { .sink = &text };

  if (old_text != NULL)
    print_patched_text (self, &printer, (MlattrTextSource *) old_text, record);
  else
    print_record (self, &printer, record, NULL);
  return finish_text (self, &text, get_old_entry (self, entry)->dialect);
}

static guint64
get_old_type_index (Patcher *self, guint entry)
{
  MlattrRange fields;
  guint64 index;

  mlattr_entry_get_code (get_old_entry (self, entry), &fields);
  mlattr_range_take_varint (&fields, &index);
  return index;
}

/* Returns the index of the constant's type. An entry that is text has no such index, so its type is
 * added to the table. */
static guint64
find_type_index (Patcher *self, guint record)
{
  guint entry = get_record (self, record)->item;

  if (self->source->kinds[entry] != MLATTR_TENSOR_TEXT)
    return get_old_type_index (self, entry);

  g_auto (MlattrSink) text = { 0 };
  g_auto (MlattrPrinter) printer = { .sink = &text };
  mlattr_print (&printer, get_record (self, record)->type);

  MlattrItem item = finish_text (self, &text, get_old_entry (self, entry)->dialect);
  g_array_append_val (self->tables.types, item);
  return self->tables.types->len - 1;
}

static void
begin_dense (MlattrSink *head, const MlattrEntry *old, guint64 type_index, guint64 size)
{
  mlattr_write_varint (head, old->format == MLATTR_ENTRY_FORMAT_VHLO ? MLATTR_VHLO_DENSE
                                                                     : MLATTR_CODE_DENSE);
  mlattr_write_varint (head, type_index);
  mlattr_write_varint (head, size);
}

static MlattrItem
make_binary_item (Patcher *self, guint record)
{
  const MlattrEdit *edit = self->revision->edits[record];
  const MlattrEntry *old = get_old_entry (self, get_record (self, record)->item);
  MlattrItem item = { .dialect = find_dialect_for (&self->source->container,
                                                   get_record (self, record)->item) };
  g_auto (MlattrSink) head = { 0 };

  if (mlattr_storage_has_key (edit->storage))
    {
      mlattr_write_varint (&head, MLATTR_CODE_DENSE_RESOURCE);
      mlattr_write_varint (&head, find_type_index (self, record));
      mlattr_write_varint (&head, add_blob (self, record, item.dialect));
    }
  else
    {
      item.payload = make_payload (
          self, record, mlattr_get_stored_size (get_record (self, record)->type, edit->size));
      begin_dense (&head, old, find_type_index (self, record), item.payload.size);
    }
  item.head = mlattr_tables_keep (&self->tables, &head, self->errors);
  return item;
}

static gboolean
is_written_as_text (Patcher *self, guint record)
{
  return !mlattr_bytecode_source_is_whole_tensor (self->source, get_record (self, record)->item)
         || needs_text (self->source, self->revision->edits[record]);
}

/* Makes a splat of zeros for the indices or the values of a sparse constant. Their type was decoded
 * together with that constant. */
static MlattrItem
make_zeros_item (Patcher *self, guint entry)
{
  guint64 type_index = get_old_type_index (self, entry);
  GArray *types = self->source->container.types;
  gpointer type = type_index < types->len ? g_hash_table_lookup (
                      self->source->types.values, &g_array_index (types, MlattrEntry, type_index))
                                          : NULL;
  guint64 size = 0;
  g_auto (MlattrSink) head = { 0 };

  if (MLATTR_IS_SHAPED_TYPE (type) && mlattr_shaped_type_get_n_elements (type, NULL) > 0)
    size = mlattr_type_get_element_size (mlattr_shaped_type_get_element_type (type));
  begin_dense (&head, get_old_entry (self, entry), type_index, size);
  for (guint64 i = 0; i < size; i++)
    mlattr_sink_write_byte (&head, 0);
  return (MlattrItem){ .head = mlattr_tables_keep (&self->tables, &head, self->errors),
                       .dialect = get_old_entry (self, entry)->dialect };
}

static MlattrItem
make_item (Patcher *self, const MlattrAssignment *assignment)
{
  static const guint8 unit[] = "unit";
  guint record = assignment->first_record;
  const MlattrEntry *old = get_old_entry (self, get_record (self, record)->item);

  switch (assignment->content)
    {
    case MLATTR_ENTRY_CONTENT_EDITED:
      return is_written_as_text (self, record) ? make_text_item (self, record)
                                               : make_binary_item (self, record);
    case MLATTR_ENTRY_CONTENT_COPY:
      return (MlattrItem){ .head = old->data,
                           .dialect = old->dialect,
                           .is_text = old->format == MLATTR_ENTRY_FORMAT_TEXT };
    case MLATTR_ENTRY_CONTENT_ZEROS:
      return make_zeros_item (self, assignment->entry);
    case MLATTR_ENTRY_CONTENT_NOTHING:
      return (MlattrItem){ .head = { unit, unit + sizeof unit },
                           .dialect = old->dialect,
                           .is_text = TRUE };
    }
  g_assert_not_reached ();
}

static void
patcher_init (Patcher *self, MlattrRevision *revision, MlattrSink *errors)
{
  *self = (Patcher){
    .revision = revision,
    .source = (MlattrBytecodeSource *) revision->source,
    .errors = errors,
    .loaders = g_new (Loader, revision->source->records->len),
  };
  mlattr_placement_init (&self->placement, revision);
  mlattr_tables_init_from (&self->tables, &self->source->container);
  if (revision->cleanup & MLATTR_CLEANUP_ANONYMOUS)
    {
      mlattr_tables_drop_locations (&self->tables, self->source);
      mlattr_tables_round_floats (&self->tables, self->source, errors);
    }
  update_old_blobs (self);

  for (guint i = 0; i < self->placement.assignments->len; i++)
    {
      const MlattrAssignment *assignment =
          &g_array_index (self->placement.assignments, MlattrAssignment, i);
      MlattrItem item = make_item (self, assignment);

      if (assignment->entry < self->tables.attributes->len)
        g_array_index (self->tables.attributes, MlattrItem, assignment->entry) = item;
      else
        g_array_append_val (self->tables.attributes, item);
    }
  if (self->placement.n_moves > 0)
    mlattr_redirect_uses (self->source, self->placement.moves, &self->tables, errors);
  if (revision->cleanup & MLATTR_CLEANUP_ANONYMOUS)
    mlattr_tables_rename (&self->tables, mlattr_revision_get_pseudonyms (revision), errors);
}

static void
patcher_clear (Patcher *self)
{
  mlattr_tables_clear (&self->tables);
  mlattr_placement_clear (&self->placement);
  g_free (self->loaders);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Patcher, patcher_clear)

void
mlattr_bytecode_source_write (MlattrRevision *revision, MlattrSink *sink)
{
  g_auto (Patcher) self;

  patcher_init (&self, revision, sink);
  mlattr_tables_write (&self.tables, sink);
}

/* The program */

static GArray *
list_entries (Patcher *self)
{
  GArray *items = self->tables.attributes;
  GArray *entries = g_array_sized_new (FALSE, FALSE, sizeof (MlattrEntry), items->len);

  for (guint i = 0; i < items->len; i++)
    {
      const MlattrItem *item = &g_array_index (items, MlattrItem, i);
      MlattrEntry entry = { .data = item->head,
                            .dialect = item->dialect,
                            .format = MLATTR_ENTRY_FORMAT_TEXT };

      if (!item->is_text)
        entry.format =
            mlattr_container_get_dialect (&self->source->container, item->dialect)->format;
      g_array_append_val (entries, entry);
    }
  return entries;
}

static gboolean
cache_value (Patcher *self, MlattrDecoder *decoder, guint entry, guint record, GError **error)
{
  MlattrElementsAttr *value = mlattr_revision_get_value (self->revision, record, error);

  g_hash_table_insert (decoder->values,
                       (gpointer) mlattr_container_get_attribute (decoder->container, entry),
                       value);
  return value != NULL;
}

static gboolean
keeps_resource (Patcher *self, guint record)
{
  return self->revision->keeps_key[record]
         && !mlattr_revision_saves_parameter (self->revision, record);
}

/* The tables lack the data of edits, so the decoder is given their values. */
static gboolean
cache_edited_values (Patcher *self, MlattrDecoder *decoder, GError **error)
{
  for (guint record = 0; record < self->source->source.records->len; record++)
    if (keeps_resource (self, record)
        && !cache_value (self, decoder, get_record (self, record)->item, record, error))
      return FALSE;

  for (guint i = 0; i < self->placement.assignments->len; i++)
    {
      MlattrAssignment assignment =
          g_array_index (self->placement.assignments, MlattrAssignment, i);
      guint record = assignment.first_record;
      gboolean is_needed = keeps_resource (self, record);

      if (assignment.content == MLATTR_ENTRY_CONTENT_EDITED)
        is_needed = !is_written_as_text (self, record);
      if (is_needed && !cache_value (self, decoder, assignment.entry, record, error))
        return FALSE;
    }
  return TRUE;
}

/* The file of an edited program owns this, since it reads from these tables and writes over
 * them. */
typedef struct
{
  Patcher patcher;
  MlattrSink errors;
  GArray *entries;
} EditedTables;

static void
edited_tables_free (gpointer data)
{
  EditedTables *self = data;

  patcher_clear (&self->patcher);
  mlattr_sink_clear (&self->errors);
  g_array_unref (self->entries);
  g_free (self);
}

MlattrProgram *
mlattr_bytecode_source_read_edited_program (MlattrRevision **revision, GError **error)
{
  MlattrContainer container = ((MlattrBytecodeSource *) (*revision)->source)->container;

  if ((*revision)->cleanup & MLATTR_CLEANUP_ANONYMOUS)
    return mlattr_revision_reopen (revision, container.layouts, error)
               ? mlattr_bytecode_source_read_program ((*revision)->source)
               : NULL;

  EditedTables *edited = g_new0 (EditedTables, 1);
  patcher_init (&edited->patcher, *revision, &edited->errors);
  container.attributes = edited->entries = list_entries (&edited->patcher);
  container.properties = edited->patcher.tables.properties;
  container.sections[MLATTR_SECTION_IR] = edited->patcher.tables.ir;

  g_autoptr (MlattrProgram) program = mlattr_read_bytecode_program (&container, NULL, NULL, NULL);
  MlattrBytecodeFile *file = mlattr_program_get_bytecode_file (program);
  file->tables = &edited->patcher.tables;
  file->tables_owner = edited;
  file->free_tables_owner = edited_tables_free;
  if (!mlattr_sink_finish (&edited->errors, error)
      || !cache_edited_values (&edited->patcher, &file->decoder, error))
    return NULL;
  return g_steal_pointer (&program);
}
