/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/program/mlattr-write-program-private.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/bytecode/mlattr-bytecode.h>
#include <mlattr/bytecode/mlattr-encode-properties-private.h>
#include <mlattr/ir/mlattr-entries-private.h>
#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/ir/mlattr-verify-private.h>

/* The IR section is always written anew. When the tables are those of the program's own file, its
 * entries are referred to where they are. Any other entry is appended. */

#define PRODUCER "mlattr"
#define CACHE_SIZE 256

/* This is what all operations of one name have in common. */
typedef struct
{
  guint number; /* 1 + its index, or 0 before it has one */
  gboolean is_registered;
  MlattrDialectKind dialect_kind;
  const GPtrArray *schemas; /* or NULL */
} Name;

/* These are the indices under which the file has the attributes of an operation. Either may be
 * MLATTR_NO_INDEX. */
typedef struct
{
  guint dictionary;
  guint blob;
} StoredAttributes;

/* Operations repeat their attributes, so a small cache spares merging and encoding them again. */
typedef struct
{
  guint name; /* 1 + its id, or 0 in an empty slot */
  guint properties;
  guint attributes;
  StoredAttributes stored;
} CacheSlot;

/* The regions of an isolated operation are a section, whose length is known only after them. */
typedef struct
{
  gsize position;
  guint64 length;
} SectionLength;

/* A frame describes an operation whose regions are being written. */
typedef struct
{
  guint first_number; /* of the values of each region */
  guint end_number;
  guint section; /* in `lengths`, or MLATTR_NO_INDEX */
  guint64 n_length_bytes;
} Frame;

typedef struct
{
  MlattrEncoder encoder;
  const MlattrProgram *program;
  const MlattrBytecodeFile *file;       /* whose tables these are, or NULL */
  MlattrTableUsage usage;               /* of that file */
  const MlattrRenumbering *renumbering; /* of those tables, or NULL */
  guint version;
  GError *error;

  MlattrSink ir;
  GArray *frames;
  GArray *lengths;
  guint64 n_length_bytes; /* that the lengths of the closed sections will take */
  guint *numbers;         /* for each value */
  guint *outer_levels;    /* for each operation: how many levels out its regions use a value */
  guint *indices;         /* for each entry of another file: 1 + its index, or 0 */

  Name *names;
  guint n_names;
  MlattrSink new_names; /* each in a group of its own, so that they keep their numbers */
  GPtrArray *dialects;
  GHashTable *dialect_numbers;
  GHashTable *blob_numbers;
  CacheSlot cache[CACHE_SIZE];
} Writer;

static void
writer_clear (Writer *self)
{
  mlattr_encoder_clear (&self->encoder);
  mlattr_table_usage_clear (&self->usage);
  g_clear_error (&self->error);
  mlattr_sink_clear (&self->ir);
  g_array_unref (self->frames);
  g_array_unref (self->lengths);
  g_free (self->numbers);
  g_free (self->outer_levels);
  g_free (self->indices);
  g_free (self->names);
  mlattr_sink_clear (&self->new_names);
  g_hash_table_unref (self->dialect_numbers);
  g_ptr_array_unref (self->dialects);
  g_hash_table_unref (self->blob_numbers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Writer, writer_clear)

static void
put (Writer *self, guint64 number)
{
  mlattr_write_varint (&self->ir, number);
}

/* Names */

static guint
count_file_dialects (Writer *self)
{
  return self->file != NULL ? self->file->container.dialects->len : 0;
}

static void
list_dialect (Writer *self, MlattrStringAttr *dialect)
{
  g_hash_table_insert (self->dialect_numbers, dialect, GUINT_TO_POINTER (self->dialects->len));
  g_ptr_array_add (self->dialects, dialect);
}

static guint
add_dialect (Writer *self, const char *name, gsize length)
{
  g_autoptr (MlattrStringAttr) dialect =
      mlattr_string_attr_new_from_data ((const guint8 *) name, length, NULL, NULL);
  gpointer found;

  if (!g_hash_table_lookup_extended (self->dialect_numbers, dialect, NULL, &found))
    {
      list_dialect (self, g_steal_pointer (&dialect));
      return self->dialects->len - 1;
    }

  guint number = GPOINTER_TO_UINT (found);
  if (number < count_file_dialects (self))
    mlattr_table_usage_mark (&self->usage, MLATTR_TABLE_STRINGS,
                             mlattr_container_get_dialect (&self->file->container, number)->name);
  return number;
}

static guint
add_dialect_for_encoder (MlattrEncoder *encoder, const char *name)
{
  return add_dialect ((Writer *) encoder, name, strlen (name));
}

/* Writes the index of a string, with @flag in its lowest bit from version @flagged_since on. */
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

static gboolean
append_name (Writer *self, Name *name, MlattrStringAttr *attribute)
{
  if (!mlattr_check_operation_name (attribute, &self->error))
    return FALSE;

  const char *text = mlattr_string_attr_get_value (attribute, NULL);
  gsize length = strcspn (text, ".");
  if (strlen (text) >= MLATTR_MAX_NAME_LENGTH)
    return mlattr_fail (&self->error, LIMIT, "its name passes the limit of %d bytes",
                        MLATTR_MAX_NAME_LENGTH);
  if (text[length] == '.' && text[length + 1] == '\0')
    return mlattr_fail (&self->error, UNSUPPORTED,
                        "bytecode would drop the dot at the end of its name");

  /* The flag says that the operation is registered, and so that a blob has its own layout. */
  g_autoptr (MlattrStringAttr) rest =
      mlattr_string_attr_new (text[length] != '\0' ? text + length + 1 : "");
  name->number = ++self->n_names;
  name->is_registered = mlattr_may_need_blob (name->schemas);
  mlattr_write_varint (&self->new_names, add_dialect (self, text, length));
  mlattr_write_varint (&self->new_names, 1);
  write_string (self, &self->new_names, rest, MLATTR_SINCE_PROPERTIES, name->is_registered);
  return TRUE;
}

static const Name *
add_name (Writer *self, guint operation)
{
  guint id = mlattr_program_get_operation (self->program, operation)->name;
  const MlattrNameData *data = mlattr_program_get_name_data (self->program, operation);
  Name *name = &self->names[id];

  if (name->number != 0)
    return name;

  name->dialect_kind = mlattr_layouts_classify_dialect_of (self->program->layouts, data->text);
  name->schemas = mlattr_layouts_get_schemas (self->program->layouts, data->text);
  if (self->file == NULL || id >= self->file->container.operation_names->len)
    return append_name (self, name, data->attribute) ? name : NULL;

  name->number = id + 1;
  name->is_registered =
      mlattr_container_get_operation_name (&self->file->container, id)->is_registered;
  self->usage.has_name[id] = TRUE;
  return name;
}

/* Entries */

static gboolean
keeps_index (Writer *self, guint entry)
{
  return self->file != NULL && mlattr_program_is_file_entry (self->program, entry);
}

static guint
renumber (Writer *self, MlattrTable table, guint index)
{
  return self->renumbering != NULL ? self->renumbering->indices[table][index] : index;
}

/* Gives NULL for an absent entry, and after a failure. */
static gpointer
read_entry (Writer *self, guint entry, GType class)
{
  if (self->error != NULL)
    return NULL;

  gpointer value = mlattr_program_read (self->program, entry, class, &self->error);
  return self->file != NULL ? value : mlattr_check_not_encoded (value, &self->error);
}

static guint
add_entry (Writer *self, guint entry, GType class)
{
  gboolean is_type = class == MLATTR_TYPE_TYPE;

  if (keeps_index (self, entry))
    {
      MlattrTable table = is_type ? MLATTR_TABLE_TYPES : MLATTR_TABLE_ATTRIBUTES;
      guint index = renumber (self, table, is_type ? entry - self->file->first_type : entry);

      mlattr_table_usage_mark (&self->usage, table, index);
      return index;
    }

  gboolean is_of_file = mlattr_program_is_file_entry (self->program, entry);
  if (is_of_file && self->indices[entry] != 0)
    return self->indices[entry] - 1;

  gpointer value = read_entry (self, entry, class);
  if (value == NULL && !is_type)
    value = mlattr_program_read_location (self->program, MLATTR_NO_INDEX);

  guint index = value != NULL ? mlattr_encoder_add (&self->encoder, value) : 0;
  if (is_of_file)
    self->indices[entry] = index + 1;
  return index;
}

static guint
add_location (Writer *self, guint entry)
{
  gboolean is_vhlo = self->encoder.is_vhlo;

  self->encoder.is_vhlo = FALSE;

  guint index = add_entry (self, entry, MLATTR_TYPE_LOCATION);
  self->encoder.is_vhlo = is_vhlo;
  return index;
}

static guint
add_type_of (Writer *self, guint value)
{
  guint entry = mlattr_program_get_value (self->program, value)->type;

  if (entry == MLATTR_NO_INDEX && self->error == NULL)
    mlattr_program_read_type (self->program, value, &self->error);
  return add_entry (self, entry, MLATTR_TYPE_TYPE);
}

/* Attributes */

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

/* MLIR 16 reads only version 0, and knows the segment sizes by their old names. Later releases take
 * both. */
static MlattrDictionaryAttr *
use_old_segment_names (MlattrDictionaryAttr *attributes, GError **error)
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

/* Gives NULL without an error if the properties can go in the dictionary. */
static GBytes *
make_blob (Writer *self, guint operation, const Name *name, MlattrAttribute *properties)
{
  gboolean was_in_file =
      self->file != NULL && mlattr_program_is_from_file (self->program, operation);
  g_autoptr (GBytes) blob = NULL;

  /* If the file's writer did not know the operation, its properties are stored as one attribute. */
  if (was_in_file && !name->is_registered && self->version >= MLATTR_SINCE_PROPERTIES
      && !self->encoder.is_vhlo)
    {
      g_auto (MlattrSink) sink = { 0 };

      mlattr_write_varint (&sink, mlattr_encoder_add (&self->encoder, properties));
      return mlattr_sink_steal_bytes (&sink, &self->error);
    }

  if (!MLATTR_IS_DICTIONARY_ATTR (properties))
    return mlattr_fail_null (&self->error, UNSUPPORTED,
                             "its properties are no dictionary, so only its dialect can write "
                             "them; keep the file as text");
  if (name->dialect_kind == MLATTR_DIALECT_PLAIN)
    return NULL;
  if (name->schemas == NULL)
    return mlattr_fail_null (&self->error, UNSUPPORTED,
                             "its properties may have an encoding that only its dialect can write; "
                             "give its layout with --layouts, or keep the file as text");

  guint producer = self->file != NULL ? self->file->container.producer : 0;
  if (!mlattr_encode_properties (&self->encoder, name->schemas, MLATTR_DICTIONARY_ATTR (properties),
                                 self->version, producer != 0 ? producer : MLATTR_OWN_RELEASE,
                                 &blob, &self->error))
    return NULL;
  if (blob != NULL && !name->is_registered)
    return mlattr_fail_null (&self->error, UNSUPPORTED,
                             "it has native properties, and the file has its name without them");
  return g_steal_pointer (&blob);
}

static guint
add_dictionary (Writer *self, const Name *name, MlattrAttribute *properties, guint attributes)
{
  if (properties == NULL && keeps_index (self, attributes))
    return add_entry (self, attributes, MLATTR_TYPE_DICTIONARY_ATTR);

  MlattrDictionaryAttr *own = read_entry (self, attributes, MLATTR_TYPE_DICTIONARY_ATTR);
  if (self->error != NULL || (properties == NULL && own == NULL))
    return MLATTR_NO_INDEX;

  g_autoptr (MlattrDictionaryAttr) all = mlattr_merge_attributes (properties, own, &self->error);
  g_autoptr (MlattrDictionaryAttr) renamed = NULL;
  if (all != NULL && self->version == 0 && name->dialect_kind != MLATTR_DIALECT_UNKNOWN)
    renamed = use_old_segment_names (all, &self->error);
  if (self->error != NULL || mlattr_dictionary_attr_get_n_entries (all) == 0)
    return MLATTR_NO_INDEX;
  return mlattr_encoder_add_attributes (&self->encoder, renamed != NULL ? renamed : all);
}

static guint
keep_blob (Writer *self, guint entry)
{
  self->usage.has_properties[entry - self->file->first_properties] = TRUE;
  if (self->renumbering == NULL)
    return mlattr_bytecode_file_get_properties (self->file, entry)->blob;

  g_autoptr (GBytes) blob = mlattr_renumber_properties (self->renumbering, entry, &self->error);
  return blob != NULL ? add_blob (self, blob) : MLATTR_NO_INDEX;
}

static StoredAttributes
store_attributes (Writer *self, guint id, const Name *name)
{
  const MlattrOperationData *operation = mlattr_program_get_operation (self->program, id);
  StoredAttributes stored = { .blob = MLATTR_NO_INDEX };
  MlattrAttribute *properties = NULL;

  if (keeps_index (self, operation->properties))
    stored.blob = keep_blob (self, operation->properties);
  else
    properties = read_entry (self, operation->properties, MLATTR_TYPE_ATTRIBUTE);

  g_autoptr (GBytes) blob = properties != NULL ? make_blob (self, id, name, properties) : NULL;
  if (blob != NULL)
    stored.blob = add_blob (self, blob);
  stored.dictionary =
      add_dictionary (self, name, blob == NULL ? properties : NULL, operation->attributes);
  return stored;
}

static StoredAttributes
store_attributes_cached (Writer *self, guint id, const Name *name)
{
  const MlattrOperationData *operation = mlattr_program_get_operation (self->program, id);
  CacheSlot *slot =
      &self->cache[(operation->name * 31 + operation->properties * 7 + operation->attributes)
                   % CACHE_SIZE];

  if (slot->name != operation->name + 1 || slot->properties != operation->properties
      || slot->attributes != operation->attributes)
    *slot = (CacheSlot){ operation->name + 1, operation->properties, operation->attributes,
                         store_attributes (self, id, name) };
  return slot->stored;
}

/* Operations */

static Frame *
get_frame (Writer *self)
{
  return &g_array_index (self->frames, Frame, self->frames->len - 1);
}

/* New attributes and types of a VHLO operation must be in VHLO's own encoding. */
static void
choose_encoding (Writer *self, guint operation)
{
  self->encoder.is_vhlo =
      self->file != NULL && mlattr_program_has_trait (self->program, operation, MLATTR_TRAIT_VHLO);
}

static gboolean
check_operation (Writer *self, guint id)
{
  const MlattrProgram *program = self->program;

  if (self->file == NULL)
    return mlattr_program_check_portable (program, id, &self->error);
  if (mlattr_program_is_from_file (program, id) || self->encoder.is_vhlo)
    return TRUE;

  guint parent = mlattr_program_get_parent (program, id);
  return parent == MLATTR_NO_INDEX || !mlattr_program_has_trait (program, parent, MLATTR_TRAIT_VHLO)
         || mlattr_fail (&self->error, INVALID,
                         "a StableHLO artifact takes the operations of VHLO, such as vhlo.add_v1");
}

/* A new file marks no region as isolated, which is optional and would need nested sections. */
static void
begin_regions (Writer *self, guint id)
{
  const MlattrOperationData *operation = mlattr_program_get_operation (self->program, id);
  gboolean has_own_scope =
      self->file != NULL && operation->has_own_scope && self->outer_levels[id] == 0;
  Frame frame = { .first_number = has_own_scope ? 0 : get_frame (self)->end_number,
                  .section = MLATTR_NO_INDEX,
                  .n_length_bytes = self->n_length_bytes };
  guint64 n_regions = 0;

  MLATTR_FOR_EACH_REGION (region, self->program, id)
    n_regions++;
  put (self, 2 * n_regions + has_own_scope);

  if (has_own_scope && self->version >= MLATTR_SINCE_NESTED_SECTIONS)
    {
      mlattr_sink_write_byte (&self->ir, MLATTR_SECTION_IR);
      frame.section =
          g_array_append_val (self->lengths, ((SectionLength){ self->ir.length }))->len - 1;
    }
  g_array_append_val (self->frames, frame);
}

static void
end_regions (Writer *self)
{
  const Frame *frame = get_frame (self);

  if (frame->section != MLATTR_NO_INDEX)
    {
      SectionLength *section = &g_array_index (self->lengths, SectionLength, frame->section);

      section->length =
          self->ir.length - section->position + self->n_length_bytes - frame->n_length_bytes;
      self->n_length_bytes += mlattr_measure_varint (section->length);
    }
  g_array_set_size (self->frames, self->frames->len - 1);
}

static void
write_operation (Writer *self, guint id)
{
  const MlattrProgram *program = self->program;
  const MlattrOperationData *operation = mlattr_program_get_operation (program, id);

  choose_encoding (self, id);

  const Name *name = check_operation (self, id) ? add_name (self, id) : NULL;
  if (name == NULL)
    return;

  StoredAttributes stored = store_attributes_cached (self, id, name);
  put (self, name->number - 1);
  mlattr_sink_write_byte (
      &self->ir, (stored.dictionary != MLATTR_NO_INDEX ? MLATTR_HAS_DICTIONARY : 0)
                     | (stored.blob != MLATTR_NO_INDEX ? MLATTR_HAS_PROPERTIES : 0)
                     | (operation->n_results > 0 ? MLATTR_HAS_RESULTS : 0)
                     | (operation->n_operands > 0 ? MLATTR_HAS_OPERANDS : 0)
                     | (operation->n_successors > 0 ? MLATTR_HAS_SUCCESSORS : 0)
                     | (operation->first_region != MLATTR_NO_INDEX ? MLATTR_HAS_REGIONS : 0));
  put (self, add_location (self, operation->location));
  if (stored.dictionary != MLATTR_NO_INDEX)
    put (self, stored.dictionary);
  if (stored.blob != MLATTR_NO_INDEX)
    put (self, stored.blob);

  if (operation->n_results > 0)
    put (self, operation->n_results);
  for (guint i = 0; i < operation->n_results; i++)
    put (self, add_type_of (self, operation->first_result + i));

  if (operation->n_operands > 0)
    put (self, operation->n_operands);
  for (guint i = 0; i < operation->n_operands; i++)
    put (self, self->numbers[mlattr_program_get_operand (program, id, i)]);

  if (operation->n_successors > 0)
    put (self, operation->n_successors);
  for (guint i = 0; i < operation->n_successors; i++)
    put (self, mlattr_program_get_block (program, mlattr_program_get_successor (program, id, i))
                   ->position);

  if (operation->first_region != MLATTR_NO_INDEX)
    begin_regions (self, id);
}

static void
write_region (Writer *self, guint region)
{
  const MlattrProgram *program = self->program;
  Frame *frame = get_frame (self);
  guint next = frame->first_number;

  MLATTR_FOR_EACH_BLOCK (block, program, region)
    {
      MLATTR_FOR_EACH_ARGUMENT (argument, program, block)
        self->numbers[argument] = next++;
      MLATTR_FOR_EACH_OPERATION (id, program, block)
        for (guint i = 0; i < mlattr_program_get_operation (program, id)->n_results; i++)
          self->numbers[mlattr_program_get_operation (program, id)->first_result + i] = next++;
    }
  frame->end_number = next;

  put (self, mlattr_program_get_region (program, region)->n_blocks);
  if (mlattr_program_get_region (program, region)->n_blocks > 0)
    put (self, next - frame->first_number);
}

static void
write_block (Writer *self, guint operation, guint block)
{
  const MlattrBlockData *data = mlattr_program_get_block (self->program, block);

  put (self, 2 * (guint64) data->n_operations + (data->n_arguments > 0));
  if (data->n_arguments == 0)
    return;

  choose_encoding (self, operation);
  put (self, data->n_arguments);
  MLATTR_FOR_EACH_ARGUMENT (argument, self->program, block)
    {
      guint location = mlattr_program_get_value (self->program, argument)->location;
      guint64 type = add_type_of (self, argument);
      gboolean is_optional = self->version >= MLATTR_SINCE_OPTIONAL_LOCATIONS;
      gboolean has_location = !is_optional || self->file == NULL || location != MLATTR_NO_INDEX;

      put (self, is_optional ? 2 * type + has_location : type);
      if (has_location)
        put (self, add_location (self, location));
    }

  /* No use-list order is written: it has no effect on meaning, and an edit may have made it
   * wrong. */
  if (self->version >= MLATTR_SINCE_USE_ORDERS)
    mlattr_sink_write_byte (&self->ir, 0);
}

/* MLIR gives its own scope to any operation that happens to use no value from outside, and an edit
 * may have brought one in. Each operation passes its count on to its parent when it ends, so that a
 * deep program takes linear time. */
static void
find_outer_uses (Writer *self, guint root)
{
  const MlattrProgram *program = self->program;
  g_autofree guint *depths = g_new0 (guint, program->operations->len);
  guint *levels = self->outer_levels = g_new0 (guint, program->operations->len);

  for (MlattrWalk walk = mlattr_walk_new (program, root); mlattr_walk_next (&walk);)
    {
      guint id = walk.operation;

      if (walk.visit == MLATTR_VISIT_OPERATION)
        depths[id] = walk.depth;
      if (walk.visit != MLATTR_VISIT_OPERATION_END || id == root)
        continue;

      guint parent = mlattr_program_get_parent (program, id);

      if (levels[id] > 1)
        levels[parent] = MAX (levels[parent], levels[id] - 1);
      for (guint i = 0; i < mlattr_program_get_operation (program, id)->n_operands; i++)
        {
          guint value = mlattr_program_get_operand (program, id, i);
          guint block = mlattr_program_get_defining_block (program, value);
          guint owner = mlattr_program_get_block_parent (program, block);

          if (owner != MLATTR_NO_INDEX)
            levels[parent] = MAX (levels[parent], depths[parent] - depths[owner]);
        }
    }
}

static gboolean
write_operations (Writer *self, guint root, GError **error)
{
  if (self->file != NULL)
    find_outer_uses (self, root);

  put (self, 2); /* a block of one operation, without arguments */
  for (MlattrWalk walk = mlattr_walk_new (self->program, root); mlattr_walk_next (&walk);)
    {
      if (walk.visit == MLATTR_VISIT_OPERATION)
        write_operation (self, walk.operation);
      else if (walk.visit == MLATTR_VISIT_REGION)
        write_region (self, walk.region);
      else if (walk.visit == MLATTR_VISIT_BLOCK)
        write_block (self, walk.operation, walk.block);
      else if (walk.visit == MLATTR_VISIT_OPERATION_END
               && mlattr_program_get_operation (self->program, walk.operation)->first_region
                      != MLATTR_NO_INDEX)
        end_regions (self);

      if (G_UNLIKELY (self->error != NULL || self->encoder.error != NULL))
        {
          GError **cause = self->error != NULL ? &self->error : &self->encoder.error;

          g_propagate_error (error, g_steal_pointer (cause));
          return mlattr_program_refuse_to_write (self->program, walk.operation, error);
        }
    }
  return mlattr_resource_list_check (&self->encoder.resources, error);
}

/* Files */

static MlattrRange
finish_ir (Writer *self, MlattrSink *errors)
{
  MlattrRange ir = mlattr_tables_keep (&self->encoder.tables, &self->ir, errors);
  g_auto (MlattrSink) whole = { 0 };
  gsize copied = 0;

  if (self->lengths->len == 0 || mlattr_sink_has_failed (errors))
    return ir;

  for (guint i = 0; i < self->lengths->len; i++)
    {
      SectionLength section = g_array_index (self->lengths, SectionLength, i);

      mlattr_sink_write (&whole, ir.start + copied, section.position - copied);
      mlattr_write_varint (&whole, section.length);
      copied = section.position;
    }
  mlattr_sink_write (&whole, ir.start + copied, mlattr_range_get_size (ir) - copied);
  return mlattr_tables_keep (&self->encoder.tables, &whole, errors);
}

static MlattrRange
finish_dialects (Writer *self, MlattrSink *errors)
{
  MlattrRange new_names = mlattr_tables_keep (&self->encoder.tables, &self->new_names, errors);
  g_auto (MlattrSink) section = { 0 };

  mlattr_write_varint (&section, self->dialects->len);
  if (self->file != NULL)
    mlattr_write_range (&section, self->file->container.dialect_list);
  for (guint i = count_file_dialects (self); i < self->dialects->len; i++)
    write_string (self, &section, self->dialects->pdata[i], MLATTR_SINCE_DIALECT_VERSIONS, FALSE);

  if (self->version >= MLATTR_SINCE_NAME_COUNT)
    mlattr_write_varint (&section, self->n_names);
  if (self->file != NULL)
    mlattr_write_range (&section, self->file->container.name_list);
  mlattr_write_range (&section, new_names);
  return mlattr_tables_keep (&self->encoder.tables, &section, errors);
}

static void
writer_init (Writer *self, const MlattrProgram *program, guint version)
{
  *self = (Writer){
    .program = program,
    .version = version,
    .frames = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Frame)), 1),
    .lengths = g_array_new (FALSE, FALSE, sizeof (SectionLength)),
    .numbers = g_new0 (guint, program->values->len),
    .indices = g_new0 (guint, mlattr_program_count_file_entries (program)),
    .names = g_new0 (Name, program->names->len),
    .dialects = g_ptr_array_new_with_free_func (g_object_unref),
    .dialect_numbers = g_hash_table_new (mlattr_hash, mlattr_equal),
    .blob_numbers =
        g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL),
  };
}

static void
start_encoder (Writer *self, MlattrSink *errors)
{
  mlattr_encoder_init (&self->encoder, errors);
  self->encoder.add_dialect = add_dialect_for_encoder;
  self->encoder.encodes_dialects = self->version > 0; /* MLIR 16 reads no dialect's encoding */
  self->encoder.builtin_dialect = add_dialect (self, "builtin", strlen ("builtin"));
}

gboolean
mlattr_write_new_bytecode (const MlattrProgram *program,
                           guint root,
                           guint version,
                           MlattrSink *sink,
                           GError **error)
{
  static const MlattrSectionId order[] = {
    MLATTR_SECTION_DIALECTS, MLATTR_SECTION_ENTRIES,        MLATTR_SECTION_ENTRY_INDEX,
    MLATTR_SECTION_IR,       MLATTR_SECTION_RESOURCE_INDEX, MLATTR_SECTION_RESOURCES,
    MLATTR_SECTION_STRINGS,  MLATTR_SECTION_PROPERTIES
  };
  g_auto (MlattrSink) header = { 0 };
  g_auto (Writer) self;
  MlattrTables *tables = &self.encoder.tables;

  writer_init (&self, program, version);
  start_encoder (&self, sink);
  if (version > MLATTR_BYTECODE_VERSION)
    return mlattr_fail (error, INVALID, "there is no bytecode version %u: the newest is %d",
                        version, MLATTR_BYTECODE_VERSION);
  if (mlattr_program_get_operation (program, root)->n_results > 0)
    return mlattr_fail (error, UNSUPPORTED,
                        "the outermost operation of a bytecode file cannot have results")
           || mlattr_program_prefix_error (program, root, error);
  if (!mlattr_program_verify (program, root, TRUE, error) || !write_operations (&self, root, error))
    return FALSE;

  mlattr_sink_write_string (&header, MLATTR_BYTECODE_MAGIC);
  mlattr_write_varint (&header, version);
  mlattr_sink_write (&header, PRODUCER, sizeof PRODUCER);
  tables->header = mlattr_tables_keep (tables, &header, sink);
  tables->dialects = finish_dialects (&self, sink);
  tables->ir = finish_ir (&self, sink);
  g_array_append_vals (tables->order, order,
                       G_N_ELEMENTS (order) - (version < MLATTR_SINCE_PROPERTIES));
  mlattr_tables_write (tables, sink);
  return mlattr_sink_finish (sink, error);
}

/* Lets the encoder reuse the entries that were decoded. An attribute that a script took from the
 * file is then written as its old entry, which may be the only way to write it. */
static void
note_decoded_entries (Writer *self)
{
  MlattrBytecodeFile *file = mlattr_program_get_bytecode_file (self->program);
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&file->file.lock);
  const MlattrEntry *entry;
  GHashTableIter iter;
  gpointer value;

  g_hash_table_iter_init (&iter, file->decoder.values);
  while (g_hash_table_iter_next (&iter, (gpointer *) &entry, &value))
    {
      if (value == NULL)
        continue;

      gboolean is_type = MLATTR_IS_TYPE (value);
      GArray *table = is_type ? file->container.types : file->container.attributes;
      guint index = renumber (self, is_type ? MLATTR_TABLE_TYPES : MLATTR_TABLE_ATTRIBUTES,
                              entry - (const MlattrEntry *) table->data);
      if (index != MLATTR_NO_INDEX)
        mlattr_encoder_note_existing (&self->encoder, value, index, entry->format);
    }
}

static void
note_reuse (MlattrEncoder *encoder, gboolean is_type, guint index)
{
  mlattr_table_usage_mark (&((Writer *) encoder)->usage,
                           is_type ? MLATTR_TABLE_TYPES : MLATTR_TABLE_ATTRIBUTES, index);
}

/* Gives the file's builtin resource of that key, unless it was dropped; or MLATTR_NO_INDEX. */
static guint
find_resource (Writer *self, MlattrStringAttr *key)
{
  const MlattrTables *tables = &self->encoder.tables;
  gsize length;
  const guint8 *name = mlattr_string_attr_get_data (key, &length);

  for (guint i = self->encoder.n_external_resources;
       i < self->usage.lengths[MLATTR_TABLE_RESOURCES]; i++)
    {
      const MlattrResource *each =
          &g_array_index (tables->resources, MlattrResourceItem, i).resource;
      MlattrRange text = g_array_index (tables->strings, MlattrRange, each->key);

      if (each->owner == self->encoder.builtin_dialect && mlattr_range_get_size (text) == length
          && (length == 0 || memcmp (text.start, name, length) == 0))
        return i;
    }
  return MLATTR_NO_INDEX;
}

static void
reuse_resource (MlattrEncoder *encoder, MlattrStringAttr *key, GBytes *data)
{
  Writer *self = (Writer *) encoder;
  guint index = find_resource (self, key);

  if (index == MLATTR_NO_INDEX || data == NULL)
    return;

  const MlattrResourceItem *item =
      &g_array_index (encoder->tables.resources, MlattrResourceItem, index);
  g_autoptr (GBytes) own = item->payload.load != NULL
                               ? item->payload.load (item->payload.source, NULL)
                               : g_bytes_new_static (item->resource.data.start,
                                                     mlattr_range_get_size (item->resource.data));
  if (!mlattr_is_same_blob (own, data))
    return;

  mlattr_table_usage_mark (&self->usage, MLATTR_TABLE_RESOURCES, index);
  g_hash_table_insert (encoder->handles, key,
                       GUINT_TO_POINTER (index - encoder->n_external_resources));
}

static gboolean
check_keys_differ (Writer *self, GError **error)
{
  const MlattrEncoder *encoder = &self->encoder;

  for (guint i = 0; i < encoder->resources.resources->len; i++)
    {
      MlattrStringAttr *key =
          mlattr_dense_resource_elements_attr_get_key (encoder->resources.resources->pdata[i]);
      guint index = find_resource (self, key);
      gpointer handle;

      if (index != MLATTR_NO_INDEX
          && !(g_hash_table_lookup_extended (encoder->handles, key, NULL, &handle)
               && GPOINTER_TO_UINT (handle) + encoder->n_external_resources == index))
        return mlattr_refuse (key, "is the key of a resource of the file already", error);
    }
  return TRUE;
}

/* Writes the operations into a copy of @base, or of the container's tables if that is NULL. */
static gboolean
fill_tables (Writer *self, const MlattrTables *base, MlattrSink *errors, GError **error)
{
  const MlattrBytecodeFile *file = mlattr_program_get_bytecode_file (self->program);
  const MlattrContainer *container = &file->container;
  MlattrTables *tables = &self->encoder.tables;

  for (guint i = 0; i < container->dialects->len; i++)
    list_dialect (self, mlattr_container_dup_string (
                            container, mlattr_container_get_dialect (container, i)->name));
  start_encoder (self, errors);
  mlattr_tables_clear (tables);
  if (base != NULL)
    mlattr_tables_init_like (tables, base);
  else
    mlattr_tables_init_from (tables, container);

  self->file = file;
  self->n_names = container->operation_names->len;
  self->encoder.n_external_resources = container->n_external_resources;
  self->encoder.note_reuse = note_reuse;
  self->encoder.reuse_resource = reuse_resource;
  mlattr_table_usage_init (&self->usage, file, tables);
  note_decoded_entries (self);
  if (!write_operations (self, self->program->root, error))
    return FALSE;

  tables->dialects = finish_dialects (self, errors);
  tables->ir = finish_ir (self, errors);
  return TRUE;
}

static gboolean
write_tables (Writer *self, MlattrSink *sink, GError **error)
{
  if (!check_keys_differ (self, error))
    return FALSE;

  mlattr_tables_write (&self->encoder.tables, sink);
  return mlattr_sink_finish (sink, error);
}

gboolean
mlattr_write_over_tables (const MlattrProgram *program, MlattrSink *sink, GError **error)
{
  const MlattrBytecodeFile *file = mlattr_program_get_bytecode_file (program);
  g_auto (MlattrRenumbering) renumbering = { NULL };
  g_auto (Writer) first;

  writer_init (&first, program, file->container.version);
  if (!mlattr_program_check_file (program, error)
      || !mlattr_program_verify (program, program->root, FALSE, error)
      || !fill_tables (&first, file->tables, sink, error)
      || (program->has_dropped && !mlattr_table_usage_drop_rest (&first.usage, program, error)))
    return FALSE;
  if (!program->has_dropped || !mlattr_renumber_tables (&renumbering, &first.usage, sink))
    return write_tables (&first, sink, error);

  g_auto (Writer) second;
  writer_init (&second, program, first.version);
  second.renumbering = &renumbering;
  return fill_tables (&second, &first.encoder.tables, sink, error)
         && write_tables (&second, sink, error);
}
