/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/program/mlattr-write-program-private.h>

/* This file finds the items of a file's tables that are still used, and empties the others. It
 * moves none, because opaque bytes may hold their indices. */

/* A smaller tensor, such as a shape or a splat, gives too little away for a save to refuse it as a
 * leftover. */
#define MIN_LEFTOVER_SIZE 32

/* These say where the fields of an entry refer to others:
 *
 *   a  an attribute     t  a type     s  a string     r  a resource     n  a number
 *
 * A capital letter is a count and that many fields, and `P` has two attributes for each. After `*` the
 * rest are strings, and `-` is nothing. An entry that has no format here is left to its decoder. */
static const char attribute_formats[MLATTR_N_ATTRIBUTE_CODES][4] = {
  [MLATTR_CODE_ARRAY] = "A",
  [MLATTR_CODE_DICTIONARY] = "P",
  [MLATTR_CODE_STRING] = "s",
  [MLATTR_CODE_TYPED_STRING] = "st",
  [MLATTR_CODE_FLAT_SYMBOL_REF] = "a",
  [MLATTR_CODE_SYMBOL_REF] = "aA",
  [MLATTR_CODE_TYPE] = "t",
  [MLATTR_CODE_INTEGER] = "t",
  [MLATTR_CODE_FLOAT] = "t",
  [MLATTR_CODE_CALL_SITE_LOC] = "aa",
  [MLATTR_CODE_FILE_LINE_COL_LOC] = "a",
  [MLATTR_CODE_FUSED_LOC] = "A",
  [MLATTR_CODE_FUSED_LOC_WITH_METADATA] = "Aa",
  [MLATTR_CODE_NAME_LOC] = "aa",
  [MLATTR_CODE_UNKNOWN_LOC] = "-",
  [MLATTR_CODE_DENSE_RESOURCE] = "tr",
  [MLATTR_CODE_DENSE_ARRAY] = "t",
  [MLATTR_CODE_DENSE] = "t",
  [MLATTR_CODE_DENSE_STRINGS] = "tn*",
  [MLATTR_CODE_SPARSE] = "taa",
  [MLATTR_CODE_DISTINCT] = "a",
  [MLATTR_CODE_FILE_RANGE_LOC] = "a",
};

static const char type_formats[MLATTR_FIRST_NEW_TYPE_CODE][4] = {
  [MLATTR_CODE_FUNCTION_TYPE] = "TT",
  [MLATTR_CODE_TENSOR_TYPE] = "Nt",
  [MLATTR_CODE_TUPLE_TYPE] = "T",
};

typedef struct
{
  MlattrTable table;
  guint index;
} Item;

void
mlattr_table_usage_init (MlattrTableUsage *self,
                         const MlattrBytecodeFile *file,
                         MlattrTables *tables)
{
  *self = (MlattrTableUsage){
    .file = file,
    .tables = tables,
    .lengths = { tables->attributes->len, tables->types->len, tables->strings->len,
                 tables->resources->len },
    .has_properties = g_malloc0 (file->properties->len),
    .has_name = g_malloc0 (file->container.operation_names->len),
    .level = MLATTR_USED,
    .pending = g_array_new (FALSE, FALSE, sizeof (Item)),
    .opaque_bytes = g_array_new (FALSE, FALSE, sizeof (MlattrRange)),
  };
  for (MlattrTable table = 0; table < MLATTR_N_TRACED_TABLES; table++)
    {
      self->levels[table] = g_malloc0 (self->lengths[table]);
      self->is_pinned[table] = g_malloc0 (self->lengths[table]);
    }
}

void
mlattr_table_usage_clear (MlattrTableUsage *self)
{
  for (MlattrTable table = 0; table < MLATTR_N_TRACED_TABLES; table++)
    {
      g_clear_pointer (&self->levels[table], g_free);
      g_clear_pointer (&self->is_pinned[table], g_free);
    }
  g_clear_pointer (&self->has_properties, g_free);
  g_clear_pointer (&self->has_name, g_free);
  g_clear_pointer (&self->pending, g_array_unref);
  g_clear_pointer (&self->opaque_bytes, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrTableUsage, mlattr_table_usage_clear)

void
mlattr_table_usage_mark (MlattrTableUsage *self, MlattrTable table, guint64 index)
{
  if (index >= self->lengths[table] || self->levels[table][index] != MLATTR_UNUSED)
    return;

  self->levels[table][index] = self->level;
  if (table != MLATTR_TABLE_STRINGS)
    g_array_append_val (self->pending, ((Item){ table, index }));
}

static void
mark_and_pin (MlattrTableUsage *self, MlattrTable table, guint64 index)
{
  mlattr_table_usage_mark (self, table, index);
  if (index < self->lengths[table])
    self->is_pinned[table][index] = TRUE;
}

/* Tracing */

static MlattrItem *
get_item (const MlattrTableUsage *self, MlattrTable table, guint index)
{
  return &g_array_index (table == MLATTR_TABLE_TYPES ? self->tables->types
                                                     : self->tables->attributes,
                         MlattrItem, index);
}

static MlattrResourceItem *
get_resource (const MlattrTableUsage *self, guint index)
{
  return &g_array_index (self->tables->resources, MlattrResourceItem, index);
}

static gboolean
visit_field (const MlattrTableUsage *self,
             MlattrRange *rest,
             char letter,
             MlattrIndexFunc func,
             gpointer data)
{
  const guint8 *start = rest->start;
  guint64 number;

  if (!mlattr_range_take_varint (rest, &number))
    return FALSE;

  MlattrRange at = { start, rest->start };
  if (letter == 'a' || letter == 'p')
    func (data, MLATTR_TABLE_ATTRIBUTES, number, at);
  else if (letter == 't')
    func (data, MLATTR_TABLE_TYPES, number, at);
  else if (letter == 's' || letter == '*')
    func (data, MLATTR_TABLE_STRINGS, number, at);
  else if (letter == 'r')
    func (data, MLATTR_TABLE_RESOURCES, self->file->container.n_external_resources + number, at);
  return TRUE;
}

/* Finds what an entry refers to by decoding it, since a decoder keeps each entry and string that it
 * has met. That does not tell where the indices stand, so those items are pinned. */
static void
trace_by_decoding (MlattrTableUsage *self, Item item)
{
  const MlattrContainer *container = &self->file->container;
  const MlattrEntry *attributes = (const MlattrEntry *) container->attributes->data;
  const MlattrEntry *types = (const MlattrEntry *) container->types->data, *entry;
  g_autoptr (GError) damage = NULL;
  MlattrCursor cursor = mlattr_container_read (container, container->header, &damage);
  g_auto (MlattrDecoder) decoder;
  GHashTableIter iter;
  gpointer string;

  mlattr_decoder_init (&decoder, container);

  gpointer value = mlattr_decoder_get (&decoder, &cursor, item.index,
                                       item.table == MLATTR_TABLE_TYPES ? MLATTR_TYPE_TYPE
                                                                        : MLATTR_TYPE_ATTRIBUTE);
  if (value == NULL || mlattr_fields (value)->is_encoded)
    g_array_append_val (self->opaque_bytes, get_item (self, item.table, item.index)->head);

  g_hash_table_remove (decoder.values,
                       (item.table == MLATTR_TABLE_TYPES ? types : attributes) + item.index);
  g_hash_table_iter_init (&iter, decoder.values);
  while (g_hash_table_iter_next (&iter, (gpointer *) &entry, NULL))
    if (types != NULL && entry >= types && entry < types + container->types->len)
      mark_and_pin (self, MLATTR_TABLE_TYPES, entry - types);
    else
      mark_and_pin (self, MLATTR_TABLE_ATTRIBUTES, entry - attributes);

  g_hash_table_iter_init (&iter, decoder.strings);
  while (g_hash_table_iter_next (&iter, &string, NULL))
    mark_and_pin (self, MLATTR_TABLE_STRINGS, GPOINTER_TO_UINT (string));
}

static gboolean
contains (MlattrRange text, gconstpointer part, gsize length)
{
  return memmem (text.start, mlattr_range_get_size (text), part, length) != NULL;
}

/* Text refers to no table, except to a resource by its key. */
static void
trace_text (MlattrTableUsage *self, MlattrRange text)
{
  if (text.start == text.end || !contains (text, "dense_resource<", strlen ("dense_resource<")))
    return;

  for (guint i = 0; i < self->lengths[MLATTR_TABLE_RESOURCES]; i++)
    {
      MlattrRange key =
          g_array_index (self->tables->strings, MlattrRange, get_resource (self, i)->resource.key);

      if (contains (text, key.start, mlattr_range_get_size (key)))
        mlattr_table_usage_mark (self, MLATTR_TABLE_RESOURCES, i);
    }
}

/* Gives the builtin code of a binary entry or the one that it amounts to, and where its fields are. */
static guint64
get_code (const MlattrTableUsage *self, Item item, MlattrRange *fields)
{
  const MlattrItem *data = get_item (self, item.table, item.index);
  MlattrEntryFormat format =
      mlattr_container_get_dialect (&self->file->container, data->dialect)->format;
  guint64 code;

  *fields = data->head;
  if (data->is_text || !mlattr_range_take_varint (fields, &code)
      || format == MLATTR_ENTRY_FORMAT_FOREIGN)
    return MLATTR_NO_CODE;
  return format == MLATTR_ENTRY_FORMAT_VHLO
             ? mlattr_translate_vhlo_code (code, item.table == MLATTR_TABLE_TYPES)
             : code;
}

gboolean
mlattr_table_usage_visit_indices (const MlattrTableUsage *self,
                                  MlattrTable table,
                                  guint index,
                                  MlattrIndexFunc func,
                                  gpointer data)
{
  gboolean is_type = table == MLATTR_TABLE_TYPES;
  MlattrRange rest;
  guint64 code = get_code (self, (Item){ table, index }, &rest);

  if (code >= (is_type ? G_N_ELEMENTS (type_formats) : G_N_ELEMENTS (attribute_formats)))
    return FALSE;

  const char *format = is_type ? type_formats[code] : attribute_formats[code];
  for (const char *letter = format; *letter != '\0'; letter++)
    {
      guint64 count = *letter == '*' ? G_MAXUINT : 1;

      if (g_ascii_isupper (*letter) && mlattr_range_take_varint (&rest, &count) && *letter == 'P')
        count *= 2;
      while (count-- > 0 && visit_field (self, &rest, g_ascii_tolower (*letter), func, data))
        continue;
    }
  return *format != '\0';
}

static void
mark_index (gpointer self, MlattrTable table, guint64 index, MlattrRange at)
{
  mlattr_table_usage_mark (self, table, index);
}

static void
trace_entry (MlattrTableUsage *self, Item item)
{
  const MlattrItem *data = get_item (self, item.table, item.index);

  if (data->is_text)
    trace_text (self, data->head);
  else if (!mlattr_table_usage_visit_indices (self, item.table, item.index, mark_index, self))
    trace_by_decoding (self, item);
}

static void
trace_resource (MlattrTableUsage *self, const MlattrResource *resource)
{
  MlattrRange data = resource->data;
  guint64 string;

  mlattr_table_usage_mark (self, MLATTR_TABLE_STRINGS, resource->key);
  if (resource->kind == MLATTR_RESOURCE_STRING && mlattr_range_take_varint (&data, &string))
    mlattr_table_usage_mark (self, MLATTR_TABLE_STRINGS, string);
}

static void
trace_pending (MlattrTableUsage *self)
{
  while (self->pending->len > 0)
    {
      Item item = g_array_index (self->pending, Item, --self->pending->len);

      if (item.table == MLATTR_TABLE_RESOURCES)
        trace_resource (self, &get_resource (self, item.index)->resource);
      else
        trace_entry (self, item);
    }
}

/* Marks each item of the tables @first to @last that opaque bytes may refer to. An index may start
 * at any byte, and may be stored as an optional one (2i + 1). */
static void
mark_anywhere (MlattrTableUsage *self, MlattrRange bytes, MlattrTable first, MlattrTable last)
{
  guint64 number;

  for (; bytes.start < bytes.end; bytes.start++)
    for (MlattrTable table = first;
         table <= last && mlattr_decode_varint (bytes.start, bytes.end, &number) > 0; table++)
      {
        mark_and_pin (self, table, number);
        if (number % 2 == 1)
          mark_and_pin (self, table, number / 2);
      }
}

static void
mark_properties (MlattrTableUsage *self, guint entry)
{
  MlattrProperties properties;

  if (!mlattr_bytecode_file_read_properties (self->file, entry, &properties))
    {
      MlattrRange blob = mlattr_bytecode_file_get_blob (self->file, entry);

      g_array_append_val (self->opaque_bytes, blob);
      return;
    }

  for (guint i = 0; i < properties.n_values; i++)
    {
      const MlattrProperty *property = &properties.values[i];

      if (property->reference.at.start != NULL)
        mlattr_table_usage_mark (self, MLATTR_TABLE_ATTRIBUTES, property->reference.index);
      else if (property->bytes.start != NULL && property->field->kind == MLATTR_FIELD_STRING)
        mark_anywhere (self, property->bytes, MLATTR_TABLE_STRINGS, MLATTR_TABLE_STRINGS);
    }
}

/* Marks all that can be reached from the marked items, and from the entries of properties whose
 * flag in @has_properties equals @flag. */
static void
trace_all (MlattrTableUsage *self, const guint8 *has_properties, gboolean flag)
{
  for (guint i = 0; i < self->file->properties->len; i++)
    if (has_properties[i] == flag)
      mark_properties (self, self->file->first_properties + i);
  trace_pending (self);

  self->level = MLATTR_POSSIBLY_USED;
  for (guint i = 0; i < self->opaque_bytes->len; i++)
    {
      mark_anywhere (self, g_array_index (self->opaque_bytes, MlattrRange, i),
                     MLATTR_TABLE_ATTRIBUTES, MLATTR_TABLE_STRINGS);
      trace_pending (self);
    }
}

/* Leftovers */

static gboolean
is_tensor_with_data (const MlattrTableUsage *self, guint attribute)
{
  const MlattrItem *item = get_item (self, MLATTR_TABLE_ATTRIBUTES, attribute);
  MlattrRange fields;
  guint64 code = get_code (self, (Item){ MLATTR_TABLE_ATTRIBUTES, attribute }, &fields);

  return code == MLATTR_CODE_DENSE_RESOURCE
         || (code == MLATTR_CODE_DENSE
             && mlattr_range_get_size (fields) + item->payload.size >= MIN_LEFTOVER_SIZE);
}

/* Tells whether an item that @dropped has reached must stay only because of opaque bytes. */
static gboolean
is_leftover (const MlattrTableUsage *self,
             const MlattrTableUsage *dropped,
             MlattrTable table,
             guint index)
{
  return self->levels[table][index] == MLATTR_POSSIBLY_USED
         && dropped->levels[table][index] != MLATTR_UNUSED;
}

static gboolean
has_leftover_tensor (const MlattrTableUsage *self)
{
  const GArray *dictionaries = self->file->dictionaries;
  g_auto (MlattrTableUsage) dropped;

  mlattr_table_usage_init (&dropped, self->file, self->tables);
  for (guint i = 0; i < dictionaries->len; i++)
    if (self->levels[MLATTR_TABLE_ATTRIBUTES][g_array_index (dictionaries, guint, i)]
        != MLATTR_USED)
      mlattr_table_usage_mark (&dropped, MLATTR_TABLE_ATTRIBUTES,
                               g_array_index (dictionaries, guint, i));
  trace_all (&dropped, self->has_properties, FALSE);

  for (guint i = 0; i < self->lengths[MLATTR_TABLE_ATTRIBUTES]; i++)
    if (is_leftover (self, &dropped, MLATTR_TABLE_ATTRIBUTES, i) && is_tensor_with_data (self, i))
      return TRUE;
  return FALSE;
}

/* Returns the index of a leftover string that is a name or a path in the location of an erased
 * operation, or MLATTR_NO_INDEX. */
static guint
find_leftover_name (const MlattrTableUsage *self, const MlattrProgram *program)
{
  g_auto (MlattrTableUsage) dropped;

  mlattr_table_usage_init (&dropped, self->file, self->tables);
  for (guint i = 0; i < program->operations->len; i++)
    {
      const MlattrOperationData *data = mlattr_program_get_operation (program, i);

      if (data->is_erased && data->location < self->file->first_type)
        mlattr_table_usage_mark (&dropped, MLATTR_TABLE_ATTRIBUTES, data->location);
    }
  trace_pending (&dropped);

  for (guint i = 0; i < self->lengths[MLATTR_TABLE_STRINGS]; i++)
    if (is_leftover (self, &dropped, MLATTR_TABLE_STRINGS, i))
      return i;
  return MLATTR_NO_INDEX;
}

static guint
find_opaque_operation (const MlattrTableUsage *self, const MlattrProgram *program)
{
  const MlattrBytecodeFile *file = self->file;

  for (MlattrWalk walk = mlattr_walk_new (program, program->root);
       mlattr_walk_next_operation (&walk);)
    {
      guint entry = mlattr_program_get_operation (program, walk.operation)->properties;

      if (entry - file->first_properties < file->properties->len
          && mlattr_bytecode_file_get_readability (file, entry) == MLATTR_READABILITY_NONE)
        return walk.operation;
    }
  return MLATTR_NO_INDEX;
}

static gboolean
refuse_leftover (const MlattrTableUsage *self,
                 const MlattrProgram *program,
                 const char *leftover,
                 GError **error)
{
  guint operation = find_opaque_operation (self, program);

  if (operation == MLATTR_NO_INDEX)
    return mlattr_fail (error, UNSUPPORTED,
                        "%s would stay although its operation is gone, since a dialect's own "
                        "encoding may refer to it: accept this with --allow-leftovers",
                        leftover);
  return mlattr_fail (error, UNSUPPORTED,
                      "%s would stay although its operation is gone, since an opaque one may refer "
                      "to it: give the layout of '%s' with --layouts, or accept this with "
                      "--allow-leftovers",
                      leftover, mlattr_program_get_name (program, operation));
}

static gboolean
check_no_leftovers (const MlattrTableUsage *self, const MlattrProgram *program, GError **error)
{
  if (self->opaque_bytes->len == 0)
    return TRUE;
  if (has_leftover_tensor (self))
    return refuse_leftover (self, program, "a tensor", error);

  guint string = find_leftover_name (self, program);
  if (string == MLATTR_NO_INDEX)
    return TRUE;

  MlattrRange name = g_array_index (self->tables->strings, MlattrRange, string);
  g_autofree char *quoted = mlattr_quote ((const char *) name.start, mlattr_range_get_size (name));
  g_autofree char *leftover = g_strconcat ("the name ", quoted, NULL);
  return refuse_leftover (self, program, leftover, error);
}

/* Dropping */

static void
mark_operation_names (MlattrTableUsage *self)
{
  const MlattrContainer *container = &self->file->container;

  for (guint i = 0; i < container->operation_names->len; i++)
    if (self->has_name[i])
      mlattr_table_usage_mark (self, MLATTR_TABLE_STRINGS,
                               mlattr_container_get_operation_name (container, i)->name);
}

static void
mark_dialect_names (MlattrTableUsage *self)
{
  const MlattrContainer *container = &self->file->container;
  g_autofree guint8 *has_dialect = g_malloc0 (container->dialects->len);

  for (guint i = 0; i < container->operation_names->len; i++)
    has_dialect[mlattr_container_get_operation_name (container, i)->dialect] |= self->has_name[i];

  for (MlattrTable table = MLATTR_TABLE_ATTRIBUTES; table <= MLATTR_TABLE_TYPES; table++)
    for (guint i = 0; i < self->lengths[table]; i++)
      has_dialect[get_item (self, table, i)->dialect] |= self->levels[table][i] != MLATTR_UNUSED;

  for (guint i = 0; i < container->resources->len; i++)
    {
      guint owner = mlattr_container_get_resource (container, i)->owner;

      if (i < container->n_external_resources)
        mlattr_table_usage_mark (self, MLATTR_TABLE_STRINGS, owner);
      else
        has_dialect[owner] = TRUE;
    }

  for (guint i = 0; i < container->dialects->len; i++)
    if (has_dialect[i]
        || mlattr_container_get_dialect (container, i)->format != MLATTR_ENTRY_FORMAT_FOREIGN)
      mlattr_table_usage_mark (self, MLATTR_TABLE_STRINGS,
                               mlattr_container_get_dialect (container, i)->name);
}

static void
drop_entries (MlattrTableUsage *self, MlattrTable table)
{
  guint dialect = 0;

  for (guint i = 0; i < self->file->container.dialects->len; i++)
    if (mlattr_container_get_dialect (&self->file->container, i)->format
        == MLATTR_ENTRY_FORMAT_BUILTIN)
      dialect = i;

  for (guint i = 0; i < self->lengths[table]; i++)
    if (self->levels[table][i] == MLATTR_UNUSED)
      *get_item (self, table, i) = (MlattrItem){ .dialect = dialect };
}

static void
drop_properties (MlattrTableUsage *self)
{
  guint n_blobs = self->file->container.properties->len;
  g_autofree guint8 *has_blob = g_malloc0 (n_blobs);

  for (guint i = 0; i < self->file->properties->len; i++)
    has_blob[g_array_index (self->file->properties, MlattrPropertiesEntry, i).blob] |=
        self->has_properties[i];
  for (guint i = 0; i < n_blobs; i++)
    if (!has_blob[i])
      g_array_index (self->tables->properties, MlattrRange, i) = (MlattrRange){ NULL };
}

gboolean
mlattr_table_usage_drop_rest (MlattrTableUsage *self, const MlattrProgram *program, GError **error)
{
  const MlattrContainer *container = &self->file->container;

  for (guint i = 0; i < container->resources->len; i++)
    if (!mlattr_is_builtin_resource (container, i))
      mark_and_pin (self, MLATTR_TABLE_RESOURCES, i);
  mark_operation_names (self);
  trace_all (self, self->has_properties, TRUE);
  if (program != NULL && !program->allows_leftovers && !check_no_leftovers (self, program, error))
    return FALSE;

  mark_dialect_names (self);
  drop_entries (self, MLATTR_TABLE_ATTRIBUTES);
  drop_entries (self, MLATTR_TABLE_TYPES);
  drop_properties (self);
  for (guint i = 0; i < self->lengths[MLATTR_TABLE_STRINGS]; i++)
    if (self->levels[MLATTR_TABLE_STRINGS][i] == MLATTR_UNUSED)
      g_array_index (self->tables->strings, MlattrRange, i) = (MlattrRange){ NULL };

  /* A resource keeps its place as a declaration without a key. */
  guint no_key = self->tables->strings->len;
  for (guint i = 0; i < self->lengths[MLATTR_TABLE_RESOURCES]; i++)
    if (self->levels[MLATTR_TABLE_RESOURCES][i] == MLATTR_UNUSED)
      {
        MlattrResourceItem *item = get_resource (self, i);

        *item = (MlattrResourceItem){ .resource = { item->resource.group, item->resource.owner,
                                                    no_key, MLATTR_RESOURCE_BLOB } };
        if (no_key == self->tables->strings->len)
          g_array_append_val (self->tables->strings, ((MlattrRange){ NULL }));
      }
  return TRUE;
}
