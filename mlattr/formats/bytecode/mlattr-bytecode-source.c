/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/formats/text/mlattr-text-source-private.h>
#include <mlattr/source/mlattr-parameters-private.h>
#include <mlattr/values/mlattr-stored-data-private.h>

static guint
get_entry (MlattrSource *source, guint index)
{
  return mlattr_source_get_record (source, index)->item;
}

static void
source_clear (MlattrSource *source)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;

  for (guint i = 0; self->operation_names != NULL && i < self->container.operation_names->len; i++)
    g_free (self->operation_names[i]);
  g_free (self->operation_names);
  mlattr_decoder_clear (&self->types);
  mlattr_container_clear (&self->container);
  g_array_unref (self->tensor_uses);
  g_array_unref (self->bytecode_records);
  g_array_unref (self->opaque_operations);
  g_hash_table_unref (self->texts);
  g_free (self->is_taken);
  g_free (self->kinds);
  g_free (self->is_damaged);
  g_free (self->entry_level_records);
  g_clear_pointer (&self->keys, g_hash_table_unref);
  g_free (self->possibly_used);
  g_free (self->likely_shared);
}

static gboolean
prefix_text_error (MlattrSource *source, guint index, GError **error)
{
  g_prefix_error (error, "byte %" G_GUINT64_FORMAT ", in text: ",
                  mlattr_source_get_record (source, index)->offset);
  return FALSE;
}

/* The type and the length of an undamaged dense entry were checked when the file was opened, so it
 * needs no decoder. */
static MlattrElementsAttr *
decode_undamaged_dense (MlattrBytecodeSource *self,
                        const MlattrConstantRecord *record,
                        GError **error)
{
  g_autoptr (GError) unexpected = NULL;
  MlattrRange fields;

  mlattr_entry_get_code (mlattr_container_get_attribute (&self->container, record->item), &fields);

  MlattrCursor cursor = mlattr_container_read (&self->container, fields, &unexpected);
  mlattr_cursor_read (&cursor); /* the type */

  MlattrCursor blob = mlattr_cursor_take_blob (&cursor);
  g_autoptr (GBytes) stored = mlattr_container_slice (&self->container, blob.p, blob.end);
  return (MlattrElementsAttr *) mlattr_decode_stored_data (record->type, stored, error);
}

static MlattrElementsAttr *
source_decode (MlattrSource *source, guint index, GError **error)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;
  guint entry = get_entry (source, index);
  MlattrSource *text = mlattr_bytecode_source_get_text (self, entry);
  MlattrElementsAttr *value;

  if (mlattr_source_get_parameter (source, index) != NULL)
    return mlattr_source_decode_parameter (source, index, error);
  if (text != NULL)
    {
      value = text->klass->decode (text, mlattr_bytecode_source_get_record (self, index)->literal,
                                   error);
      if (value == NULL)
        prefix_text_error (source, index, error);
      return value;
    }

  if (self->kinds[entry] == MLATTR_TENSOR_DENSE && !self->is_damaged[entry])
    return decode_undamaged_dense (self, mlattr_source_get_record (source, index), error);

  GError *failure = NULL;
  MlattrCursor cursor = mlattr_container_read (
      &self->container, mlattr_container_get_attribute (&self->container, entry)->data, &failure);
  g_auto (MlattrDecoder) decoder;
  mlattr_decoder_init (&decoder, &self->container);
  decoder.earlier = self->types.values;
  value = mlattr_decoder_get (&decoder, &cursor, entry, MLATTR_TYPE_ELEMENTS_ATTR);
  return mlattr_pass_error (failure, error) ? g_object_ref (value) : NULL;
}

static gboolean
source_check (MlattrSource *source, guint index, GError **error)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;
  MlattrSource *text = mlattr_bytecode_source_get_text (self, get_entry (source, index));

  if (text != NULL
      && !text->klass->check (text, mlattr_bytecode_source_get_record (self, index)->literal,
                              error))
    return prefix_text_error (source, index, error);
  if (!self->is_damaged[get_entry (source, index)])
    return TRUE;

  g_autoptr (MlattrElementsAttr) value = source_decode (source, index, error);
  if (value == NULL)
    return FALSE;
  return mlattr_fail (error, DAMAGED,
                      "byte %" G_GUINT64_FORMAT ": the constant's type cannot be read",
                      mlattr_source_get_record (source, index)->offset);
}

gboolean
mlattr_bytecode_source_is_whole_tensor (MlattrBytecodeSource *self, guint entry)
{
  MlattrSource *text = mlattr_bytecode_source_get_text (self, entry);

  return text == NULL
         || (text->records->len == 1 && mlattr_source_get_record (text, 0)->offset == 0);
}

gboolean
mlattr_bytecode_source_is_entry_level (MlattrBytecodeSource *self, guint index)
{
  guint first = index - mlattr_bytecode_source_get_record (self, index)->literal;

  return self->entry_level_records[get_entry (&self->source, index)] == first + 1;
}

gboolean
mlattr_bytecode_source_is_possibly_used (MlattrBytecodeSource *self, guint entry)
{
  if (g_once_init_enter (&self->possibly_used))
    g_once_init_leave (&self->possibly_used,
                       mlattr_find_possible_references (&self->container, self->opaque_operations));
  return self->possibly_used[entry];
}

static gboolean
source_has_opaque_references (MlattrSource *source, guint index)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;
  guint entry = get_entry (source, index);

  return self->entry_level_records[entry] == 0
         && mlattr_bytecode_source_is_possibly_used (self, entry);
}

guint
mlattr_bytecode_source_get_resource (MlattrBytecodeSource *self, guint entry)
{
  g_autoptr (GError) damage = NULL;
  MlattrRange fields;
  guint position;

  if (self->kinds[entry] != MLATTR_TENSOR_RESOURCE)
    return MLATTR_NO_INDEX;

  mlattr_entry_get_code (mlattr_container_get_attribute (&self->container, entry), &fields);

  MlattrCursor cursor = mlattr_container_read (&self->container, fields, &damage);
  mlattr_cursor_read (&cursor); /* the type */
  if (!mlattr_container_read_handle (&self->container, &cursor, &position))
    return MLATTR_NO_INDEX;
  return position;
}

static const MlattrResource *
get_resource (MlattrBytecodeSource *self, guint index)
{
  guint position = mlattr_bytecode_source_get_resource (self, get_entry (&self->source, index));

  return mlattr_container_get_resource (&self->container, position);
}

static GBytes *
source_slice_stored (MlattrSource *source, guint index)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;
  guint entry = get_entry (source, index);
  MlattrSource *text = mlattr_bytecode_source_get_text (self, entry);
  MlattrRange range = mlattr_container_get_attribute (&self->container, entry)->data;

  if (text != NULL)
    return text->klass->slice_stored (text,
                                      mlattr_bytecode_source_get_record (self, index)->literal);
  if (mlattr_source_get_record (source, index)->storage == MLATTR_STORAGE_RESOURCE)
    range = get_resource (self, index)->data;
  return mlattr_container_slice (&self->container, range.start, range.end);
}

static MlattrStringAttr *
source_dup_key (MlattrSource *source, guint index, guint *alignment)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;
  const MlattrResource *resource = get_resource (self, index);

  *alignment = resource->alignment;
  return mlattr_container_dup_string (&self->container, resource->key);
}

static GHashTable *
list_keys (const MlattrContainer *container)
{
  GHashTable *keys = g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, NULL);

  for (guint i = 0; i < container->resources->len; i++)
    {
      guint key = mlattr_container_get_resource (container, i)->key;

      if (mlattr_is_builtin_resource (container, i))
        g_hash_table_insert (keys, mlattr_container_dup_string (container, key),
                             GUINT_TO_POINTER (i + 1));
    }
  return keys;
}

guint
mlattr_bytecode_source_find_key (MlattrBytecodeSource *self, MlattrStringAttr *key)
{
  if (g_once_init_enter (&self->keys))
    g_once_init_leave (&self->keys, list_keys (&self->container));
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->keys, key)) - 1;
}

/* A key that was given up stays in the table, since handles must not move, and may be used
 * again. */
static gboolean
source_is_key_taken (MlattrSource *source, MlattrStringAttr *key)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;
  guint position = mlattr_bytecode_source_find_key (self, key);

  if (position == MLATTR_NO_INDEX)
    return FALSE;
  return self->is_taken[position]
         || mlattr_container_get_resource (&self->container, position)->alignment != 0;
}

static char *
put_number (char *p, const char *prefix, guint number)
{
  p = stpcpy (p, prefix);
  return p + mlattr_spell_unsigned (number, p);
}

/* Makes a name such as `op12.value` or `entry7`. Neither number changes when a file is edited, or
 * when mlattr learns of more operations. */
static char *
source_generate_name (MlattrSource *source, guint index)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;
  const MlattrBytecodeRecord *record = mlattr_bytecode_source_get_record (self, index);
  char text[MLATTR_MAX_NAMING_ATTRIBUTE + 4 * MLATTR_MAX_DIGITS], *p = text;
  guint repeat = 0;

  if (record->tensor_use == MLATTR_NO_INDEX)
    p = put_number (p, "entry", get_entry (source, index));
  else
    {
      const MlattrTensorUse *tensor_use =
          mlattr_bytecode_source_get_tensor_use (self, record->tensor_use);

      p = put_number (p, "op", tensor_use->operation);
      if (tensor_use->attribute.start < tensor_use->attribute.end)
        p = mempcpy (stpcpy (p, "."), tensor_use->attribute.start,
                     mlattr_range_get_size (tensor_use->attribute));
      repeat = tensor_use->repeat;
    }

  if (repeat > 0 || record->literal > 0)
    p = put_number (p, "#", repeat + 1);
  if (record->literal > 0)
    p = put_number (p, "#", record->literal + 1);
  *p++ = '\0';
  return g_memdup2 (text, p - text);
}

const char *
mlattr_bytecode_source_get_operation_name (MlattrBytecodeSource *self, guint name)
{
  char **slot = &self->operation_names[name];

  if (g_atomic_pointer_get (slot) == NULL)
    {
      g_autoptr (MlattrStringAttr) full =
          mlattr_container_dup_operation_name (&self->container, name);
      GString *escaped = g_string_new (NULL);
      gsize length;
      const guint8 *text = mlattr_string_attr_get_data (full, &length);

      mlattr_append_escaped (escaped, (const char *) text, MIN (length, MLATTR_MAX_NAME_LENGTH));
      mlattr_set_text_once (slot, g_string_free (escaped, FALSE));
    }
  return g_atomic_pointer_get (slot);
}

static const char *
source_get_owner_name (MlattrSource *source, guint index)
{
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;
  guint tensor_use = mlattr_bytecode_source_get_record (self, index)->tensor_use;

  if (tensor_use == MLATTR_NO_INDEX)
    return NULL;
  return mlattr_bytecode_source_get_operation_name (
      self, mlattr_bytecode_source_get_tensor_use (self, tensor_use)->operation_name);
}

static const MlattrSourceClass bytecode_class = {
  .format = MLATTR_FILE_FORMAT_BYTECODE,
  .clear = source_clear,
  .check = source_check,
  .decode = source_decode,
  .slice_stored = source_slice_stored,
  .generate_name = source_generate_name,
  .read_program = mlattr_bytecode_source_read_program,
  .get_owner_name = source_get_owner_name,
  .list_release_1 = mlattr_bytecode_source_list_release_1,
  .dup_key = source_dup_key,
  .is_key_taken = source_is_key_taken,
  .check_edit = mlattr_bytecode_source_check_edit,
  .has_opaque_references = source_has_opaque_references,
  .write = mlattr_bytecode_source_write,
  .read_edited_program = mlattr_bytecode_source_read_edited_program,
  .write_program = mlattr_bytecode_source_write_program,
  .check_data_runs = mlattr_bytecode_source_check_data_runs,
  .count_floats = mlattr_bytecode_source_count_floats,
  .note_names = mlattr_bytecode_source_note_names,
  .find_leftovers = mlattr_bytecode_source_find_leftovers,
};

MlattrSource *
mlattr_bytecode_source_new (GBytes *bytes, MlattrLayouts *layouts, GError **error)
{
  g_autoptr (MlattrSource) source =
      mlattr_source_new (&bytecode_class, sizeof (MlattrBytecodeSource), bytes);
  MlattrBytecodeSource *self = (MlattrBytecodeSource *) source;

  self->tensor_uses = g_array_new (FALSE, FALSE, sizeof (MlattrTensorUse));
  self->bytecode_records = g_array_new (FALSE, FALSE, sizeof (MlattrBytecodeRecord));
  self->opaque_operations = g_array_new (FALSE, FALSE, sizeof (MlattrOpaqueOperation));
  self->texts = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) mlattr_source_unref);
  if (!mlattr_container_open (&self->container, bytes, layouts, error))
    return NULL;

  guint n_entries = self->container.attributes->len;
  mlattr_decoder_init (&self->types, &self->container);
  self->is_taken = g_malloc0 (self->container.resources->len);
  self->operation_names = g_new0 (char *, self->container.operation_names->len);
  self->kinds = g_malloc (n_entries);
  self->is_damaged = g_malloc0 (n_entries);
  self->entry_level_records = g_new0 (guint, n_entries);
  if (!mlattr_bytecode_source_find_constants (self, error))
    return NULL;
  return g_steal_pointer (&source);
}
