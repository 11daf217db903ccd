/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-bytecode.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/base/mlattr-limits.h>
#include <mlattr/bytecode/mlattr-encode-properties-private.h>
#include <mlattr/ir/mlattr-entries-private.h>
#include <mlattr/ir/mlattr-layouts-private.h>

/**
 * SECTION:mlattr-bytecode
 * @title: Bytecode
 * @short_description: Write operations, attributes and types in MLIR's binary form
 *
 * Output is deterministic and streamed. Inherent attributes go in the ordinary dictionary, where
 * every release finds them; only an operation with native properties is written in the layout of one
 * release. Inline tensors of 1 KiB and more start at a multiple of 64 bytes.
 *
 * To read bytecode, open a #MlattrDocument.
 */

#define PRODUCER "mlattr"

/* What operations of one name have in common. */
typedef struct
{
  guint number;
  MlattrDialectKind dialect_kind;
  const GPtrArray *schemas; /* or NULL */
} Name;

typedef struct
{
  MlattrEncoder encoder;
  guint version;
  MlattrLayouts *layouts;
  MlattrSink ir;
  MlattrSink operation_names; /* each in a group of its own, so that they keep their numbers */
  GHashTable *names;          /* MlattrStringAttr → Name */
  GHashTable *blob_numbers;
  GPtrArray *dialects;
  GHashTable *dialect_numbers;
  GHashTable *
      first_values; /* MlattrBlock → the number of its first argument, then of the first result of each operation */
  GArray *value_counts; /* for each open region: how many values it and those around it have */
} Writer;

static void
writer_clear (Writer *self)
{
  mlattr_encoder_clear (&self->encoder);
  mlattr_sink_clear (&self->ir);
  mlattr_sink_clear (&self->operation_names);
  g_hash_table_unref (self->names);
  g_hash_table_unref (self->blob_numbers);
  g_hash_table_unref (self->dialect_numbers);
  g_ptr_array_unref (self->dialects);
  g_hash_table_unref (self->first_values);
  g_array_unref (self->value_counts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Writer, writer_clear)

static void
put (Writer *self, guint64 number)
{
  mlattr_write_varint (&self->ir, number);
}

static void
put_entry (Writer *self, gpointer value)
{
  put (self, mlattr_encoder_add (&self->encoder, value));
}

static guint
add_dialect (Writer *self, const char *name, gsize length)
{
  g_autoptr (MlattrStringAttr) dialect =
      mlattr_string_attr_new_from_data ((const guint8 *) name, length, NULL, NULL);
  gpointer number;

  if (g_hash_table_lookup_extended (self->dialect_numbers, dialect, NULL, &number))
    return GPOINTER_TO_UINT (number);

  g_hash_table_insert (self->dialect_numbers, dialect, GUINT_TO_POINTER (self->dialects->len));
  g_ptr_array_add (self->dialects, g_steal_pointer (&dialect));
  return self->dialects->len - 1;
}

static guint
add_dialect_for_encoder (MlattrEncoder *encoder, const char *name)
{
  return add_dialect ((Writer *) encoder, name, strlen (name));
}

/* From some version on, a string's index has a flag beside it. */
static void
write_string (Writer *self,
              MlattrSink *sink,
              MlattrStringAttr *string,
              guint flagged_since,
              gboolean flag)
{
  guint64 index = mlattr_encoder_add_string (&self->encoder, string);

  mlattr_write_varint (sink, self->version >= flagged_since ? 2 * index + flag : index);
}

static const Name *
add_name (Writer *self, MlattrOperation *operation, GError **error)
{
  Name *name = g_hash_table_lookup (self->names, operation->name);

  if (name != NULL)
    return name;

  const char *text = mlattr_operation_get_name (operation);
  gsize length = strcspn (text, ".");
  if (strlen (text) >= MLATTR_MAX_NAME_LENGTH)
    return mlattr_fail_null (error, LIMIT, "its name passes the limit of %d bytes",
                             MLATTR_MAX_NAME_LENGTH);
  if (text[length] == '.' && text[length + 1] == '\0')
    return mlattr_fail_null (error, UNSUPPORTED,
                             "bytecode would drop the dot at the end of its name");

  name = g_new (Name, 1);
  *name = (Name){
    .number = g_hash_table_size (self->names),
    .dialect_kind = mlattr_layouts_classify_dialect_of (self->layouts, text),
    .schemas = mlattr_layouts_get_schemas (self->layouts, text),
  };
  g_hash_table_insert (self->names, operation->name, name);

  /* The flag says that the operation is registered, and so that a blob has its own layout. */
  g_autoptr (MlattrStringAttr) rest =
      mlattr_string_attr_new (text[length] != '\0' ? text + length + 1 : "");
  mlattr_write_varint (&self->operation_names, add_dialect (self, text, length));
  mlattr_write_varint (&self->operation_names, 1);
  write_string (self, &self->operation_names, rest, MLATTR_SINCE_PROPERTIES,
                mlattr_may_need_blob (name->schemas));
  return name;
}

static guint
add_blob (Writer *self, GBytes *blob)
{
  GArray *blobs = self->encoder.tables.properties;
  gpointer number;
  gsize size;

  if (g_hash_table_lookup_extended (self->blob_numbers, blob, NULL, &number))
    return GPOINTER_TO_UINT (number);

  const guint8 *data = g_bytes_get_data (blob, &size);
  g_hash_table_insert (self->blob_numbers, g_bytes_ref (blob), GUINT_TO_POINTER (blobs->len));
  return g_array_append_val (blobs, ((MlattrRange){ data, data + size }))->len - 1;
}

/* MLIR 16, which reads version 0 alone, knows other spellings. Later releases take both. */
static MlattrDictionaryAttr *
respell_segments (MlattrDictionaryAttr *attributes, GError **error)
{
  g_auto (MlattrEntries) entries = mlattr_entries_new ();

  mlattr_entries_add_all (&entries, attributes);
  for (guint i = 0; i < entries.names->len; i++)
    {
      const char *name = mlattr_string_attr_get_value (entries.names->pdata[i], NULL);
      gboolean is_operands = g_strcmp0 (name, MLATTR_SEGMENT_SIZES) == 0;

      if (!is_operands && g_strcmp0 (name, MLATTR_RESULT_SEGMENT_SIZES) != 0)
        continue;

      g_object_unref (entries.names->pdata[i]);
      entries.names->pdata[i] =
          mlattr_string_attr_new (is_operands ? "operand_segment_sizes" : "result_segment_sizes");
    }
  return mlattr_entries_to_dictionary (&entries, error);
}

/* The attributes and properties of an operation as the file has them. Either may be NULL. */
typedef struct
{
  MlattrDictionaryAttr *dictionary;
  GBytes *blob;
} Stored;

static void
stored_clear (Stored *self)
{
  g_clear_object (&self->dictionary);
  g_clear_pointer (&self->blob, g_bytes_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Stored, stored_clear)

static gboolean
make_blob (Writer *self,
           const Name *name,
           MlattrAttribute *properties,
           GBytes **blob,
           GError **error)
{
  if (properties == NULL)
    return TRUE;
  if (!MLATTR_IS_DICTIONARY_ATTR (properties))
    return mlattr_fail (error, UNSUPPORTED,
                        "its properties are no dictionary, so only its dialect can write them; "
                        "keep the file as text");
  if (name->dialect_kind == MLATTR_DIALECT_PLAIN)
    return TRUE;
  if (name->schemas == NULL)
    return mlattr_fail (error, UNSUPPORTED,
                        "its properties may have an encoding that only its dialect can write; "
                        "give its layout with --layouts, or keep the file as text");
  return mlattr_encode_properties (&self->encoder, name->schemas,
                                   MLATTR_DICTIONARY_ATTR (properties), self->version, blob, error);
}

static gboolean
store (Writer *self, MlattrOperation *operation, const Name *name, Stored *stored, GError **error)
{
  if (!make_blob (self, name, operation->properties, &stored->blob, error))
    return FALSE;

  MlattrAttribute *properties = stored->blob == NULL ? operation->properties : NULL;
  if (properties == NULL && operation->attributes == NULL)
    return TRUE;

  g_autoptr (MlattrDictionaryAttr) all =
      mlattr_merge_attributes (properties, operation->attributes, error);
  if (all != NULL && self->version == 0 && name->dialect_kind != MLATTR_DIALECT_UNKNOWN)
    stored->dictionary = respell_segments (all, error);
  else
    stored->dictionary = g_steal_pointer (&all);
  return stored->dictionary != NULL;
}

static guint
get_value_number (Writer *self, MlattrSsaValue *value)
{
  MlattrOperation *operation = value->operation;
  const guint *firsts =
      g_hash_table_lookup (self->first_values, operation != NULL ? operation->block : value->block);

  return firsts[operation != NULL ? 1 + operation->node.index : 0] + value->node.index;
}

static gboolean
write_operation (Writer *self, MlattrOperation *operation, GError **error)
{
  const Name *name = add_name (self, operation, error);
  g_auto (Stored) stored = { 0 };

  if (name == NULL || !store (self, operation, name, &stored, error))
    return mlattr_operation_blame (operation, error);

  gboolean has_attributes =
      stored.dictionary != NULL && mlattr_dictionary_attr_get_n_entries (stored.dictionary) > 0;
  guint n_results = mlattr_list_length (operation->results),
        n_operands = mlattr_list_length (operation->operands),
        n_successors = mlattr_list_length (operation->successors),
        n_regions = mlattr_list_length (operation->regions);

  put (self, name->number);
  mlattr_sink_write_byte (&self->ir, (has_attributes ? MLATTR_HAS_DICTIONARY : 0)
                                         | (stored.blob != NULL ? MLATTR_HAS_PROPERTIES : 0)
                                         | (n_results > 0 ? MLATTR_HAS_RESULTS : 0)
                                         | (n_operands > 0 ? MLATTR_HAS_OPERANDS : 0)
                                         | (n_successors > 0 ? MLATTR_HAS_SUCCESSORS : 0)
                                         | (n_regions > 0 ? MLATTR_HAS_REGIONS : 0));
  put_entry (self, operation->location);
  if (has_attributes)
    put_entry (self, stored.dictionary);
  if (stored.blob != NULL)
    put (self, add_blob (self, stored.blob));

  if (n_results > 0)
    put (self, n_results);
  for (guint i = 0; i < n_results; i++)
    put_entry (self, MLATTR_SSA_VALUE (operation->results->pdata[i])->type);

  if (n_operands > 0)
    put (self, n_operands);
  for (guint i = 0; i < n_operands; i++)
    put (self, get_value_number (self, operation->operands->pdata[i]));

  if (n_successors > 0)
    put (self, n_successors);
  for (guint i = 0; i < n_successors; i++)
    put (self, MLATTR_BLOCK (operation->successors->pdata[i])->position);

  /* Regions are never marked as isolated, which is optional and would need nested sections. */
  if (n_regions > 0)
    put (self, 2 * (guint64) n_regions);
  return TRUE;
}

/* Numbers the values of the block from @next on, and returns the number after them. */
static guint
number_values (Writer *self, MlattrBlock *block, guint next)
{
  guint n_operations = mlattr_list_length (block->operations);
  guint *firsts = g_new (guint, 1 + (gsize) n_operations);

  firsts[0] = next;
  next += mlattr_list_length (block->arguments);
  for (guint i = 0; i < n_operations; i++)
    {
      firsts[1 + i] = next;
      next += mlattr_list_length (MLATTR_OPERATION (block->operations->pdata[i])->results);
    }
  g_hash_table_insert (self->first_values, block, firsts);
  return next;
}

static void
write_region (Writer *self, MlattrRegion *region)
{
  guint first = g_array_index (self->value_counts, guint, self->value_counts->len - 1), end = first;

  for (guint i = 0; i < mlattr_list_length (region->blocks); i++)
    end = number_values (self, region->blocks->pdata[i], end);
  g_array_append_val (self->value_counts, end);

  put (self, mlattr_list_length (region->blocks));
  if (region->blocks != NULL)
    put (self, end - first);
}

static void
write_block (Writer *self, MlattrBlock *block)
{
  put (self, 2 * (guint64) mlattr_list_length (block->operations) + (block->arguments != NULL));
  if (block->arguments == NULL)
    return;

  put (self, block->arguments->len);
  for (guint i = 0; i < block->arguments->len; i++)
    {
      MlattrSsaValue *argument = block->arguments->pdata[i];
      guint64 type = mlattr_encoder_add (&self->encoder, argument->type);

      put (self, self->version >= MLATTR_SINCE_OPTIONAL_LOCATIONS ? 2 * type + 1 : type);
      put_entry (self, mlattr_ssa_value_get_location (argument));
    }
  if (self->version >= MLATTR_SINCE_USE_ORDERS)
    mlattr_sink_write_byte (&self->ir, 0);
}

static gboolean
write_tree (Writer *self, MlattrOperation *root, GError **error)
{
  g_autoptr (GHashTable) open_regions = g_hash_table_new (NULL, NULL);
  g_auto (MlattrTreeIter) iter;

  put (self, 2); /* a block of one operation, without arguments */
  mlattr_tree_iter_init (&iter, root);
  for (MlattrVisit visit; (visit = mlattr_tree_iter_next (&iter)) != MLATTR_VISIT_DONE;)
    {
      if (!mlattr_check_portable_visit (&iter, visit, open_regions, error))
        return FALSE;
      if (visit == MLATTR_VISIT_OPERATION && !write_operation (self, iter.operation, error))
        return FALSE;
      if (visit == MLATTR_VISIT_REGION)
        write_region (self, iter.region);
      if (visit == MLATTR_VISIT_BLOCK)
        write_block (self, iter.block);
      if (visit == MLATTR_VISIT_REGION_END)
        g_array_set_size (self->value_counts, self->value_counts->len - 1);
    }
  return mlattr_resource_list_check (&self->encoder.resources, error);
}

static void
assemble (Writer *self, MlattrSink *sink)
{
  static const MlattrSectionId order[] = {
    MLATTR_SECTION_DIALECTS, MLATTR_SECTION_ENTRIES,        MLATTR_SECTION_ENTRY_INDEX,
    MLATTR_SECTION_IR,       MLATTR_SECTION_RESOURCE_INDEX, MLATTR_SECTION_RESOURCES,
    MLATTR_SECTION_STRINGS,  MLATTR_SECTION_PROPERTIES
  };
  MlattrTables *assembly = &self->encoder.tables;
  MlattrRange names = mlattr_tables_keep (assembly, &self->operation_names, sink);
  g_auto (MlattrSink) part = { 0 };

  mlattr_sink_write_string (&part, MLATTR_BYTECODE_MAGIC);
  mlattr_write_varint (&part, self->version);
  mlattr_sink_write (&part, PRODUCER, sizeof PRODUCER);
  assembly->header = mlattr_tables_keep (assembly, &part, sink);

  mlattr_write_varint (&part, self->dialects->len);
  for (guint i = 0; i < self->dialects->len; i++)
    write_string (self, &part, self->dialects->pdata[i], MLATTR_SINCE_DIALECT_VERSIONS, FALSE);
  if (self->version >= MLATTR_SINCE_NAME_COUNT)
    mlattr_write_varint (&part, g_hash_table_size (self->names));
  mlattr_sink_write (&part, names.start, mlattr_range_get_size (names));
  assembly->dialects = mlattr_tables_keep (assembly, &part, sink);

  assembly->ir = mlattr_tables_keep (assembly, &self->ir, sink);
  g_array_append_vals (assembly->order, order,
                       G_N_ELEMENTS (order) - (self->version < MLATTR_SINCE_PROPERTIES));
  mlattr_tables_write (assembly, sink);
}

static gboolean
check_writable (MlattrOperation *root, guint version, GError **error)
{
  if (version > MLATTR_BYTECODE_VERSION)
    return mlattr_fail (error, INVALID, "there is no bytecode version %u: the newest is %d",
                        version, MLATTR_BYTECODE_VERSION);
  if (root->results != NULL)
    return mlattr_fail (error, UNSUPPORTED,
                        "the outermost operation of a bytecode file cannot have results")
           || mlattr_operation_blame (root, error);
  return TRUE;
}

static MlattrLayouts *
find_layouts (MlattrOperation *operation)
{
  while (operation != NULL && operation->layouts == NULL)
    operation = mlattr_block_get_parent (operation->block);
  return operation != NULL ? operation->layouts : NULL;
}

static gboolean
write_file (MlattrOperation *root, MlattrSink *sink, guint version, GError **error)
{
  g_auto (Writer) self = {
    .version = version,
    .layouts = find_layouts (root),
    .names = g_hash_table_new_full (mlattr_hash, mlattr_equal, NULL, g_free),
    .blob_numbers =
        g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL),
    .dialects = g_ptr_array_new_with_free_func (g_object_unref),
    .dialect_numbers = g_hash_table_new (mlattr_hash, mlattr_equal),
    .first_values = g_hash_table_new_full (NULL, NULL, NULL, g_free),
    .value_counts = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (guint)), 1),
  };

  mlattr_encoder_init (&self.encoder, sink);
  if (version > 0) /* MLIR 16 reads no dialect's binary encoding */
    self.encoder.add_dialect = add_dialect_for_encoder;
  add_dialect (&self, "builtin", strlen ("builtin"));
  if (!check_writable (root, version, error) || !write_tree (&self, root, error))
    return FALSE;

  assemble (&self, sink);
  return mlattr_sink_finish (sink, error);
}

/**
 * mlattr_operation_write_bytecode:
 * @self: a #MlattrOperation
 * @stream: where to write, at the start of a file; it stays open
 * @version: from 0 to %MLATTR_BYTECODE_VERSION
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Writes the operation and all in it as a bytecode file. This is refused, naming the operation, if
 * any is opaque, uses a value from outside, or has properties in a dialect whose layouts mlattr
 * lacks. The tree of a document has that document's #MlattrLayouts too.
 *
 * Returns: whether all was written
 */
gboolean
mlattr_operation_write_bytecode (MlattrOperation *self,
                                 GOutputStream *stream,
                                 guint version,
                                 GCancellable *cancellable,
                                 GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  g_auto (MlattrSink) sink = { .stream = stream, .cancellable = cancellable };

  if (!mlattr_stream_check_suffix (stream, MLATTR_CONTENT_BYTECODE, error))
    return FALSE;

  mlattr_stream_add_source (stream, self);
  return write_file (self, &sink, version, error);
}

/**
 * mlattr_operation_to_bytecode:
 * @self: a #MlattrOperation
 * @version: from 0 to %MLATTR_BYTECODE_VERSION
 * @error: return location for a #GError
 *
 * Gets what mlattr_operation_write_bytecode() would write.
 *
 * Returns: (transfer full): the file's bytes
 */
GBytes *
mlattr_operation_to_bytecode (MlattrOperation *self, guint version, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  g_auto (MlattrSink) sink = { 0 };

  return write_file (self, &sink, version, error) ? mlattr_sink_steal_bytes (&sink, error) : NULL;
}
