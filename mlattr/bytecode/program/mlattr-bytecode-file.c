/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/program/mlattr-bytecode-file-private.h>

#include <mlattr/bytecode/mlattr-container-attributes-private.h>
#include <mlattr/values/mlattr-opaque-private.h>

#define GIVE_LAYOUTS "; give its layout with --layouts, or use mlir-opt --mlir-print-op-generic"

static void
file_clear (MlattrProgramFile *file)
{
  MlattrBytecodeFile *self = (MlattrBytecodeFile *) file;

  mlattr_decoder_clear (&self->decoder);
  g_array_unref (self->properties);
  g_array_unref (self->dictionaries);
  if (self->tables_owner != NULL)
    self->free_tables_owner (self->tables_owner);
}

gboolean
mlattr_bytecode_file_read_properties (const MlattrBytecodeFile *self,
                                      guint entry,
                                      MlattrProperties *properties)
{
  MlattrPropertiesEntry *key = mlattr_bytecode_file_get_properties (self, entry);
  MlattrOperationRecord record = {
    .name = key->name,
    .properties.index = key->blob,
    .operands.count = key->n_operands,
    .result_types.count = key->n_results,
  };
  gboolean is_read = mlattr_read_properties (&self->container, &record, properties);
  MlattrReadability readability = MLATTR_READABILITY_NONE;

  if (is_read)
    readability =
        properties->is_certain ? MLATTR_READABILITY_CERTAIN : MLATTR_READABILITY_UNCERTAIN;
  __atomic_store_n (&key->readability, readability, __ATOMIC_RELAXED);
  return is_read;
}

MlattrReadability
mlattr_bytecode_file_get_readability (const MlattrBytecodeFile *self, guint entry)
{
  guint *readability = &mlattr_bytecode_file_get_properties (self, entry)->readability;
  MlattrProperties properties;

  if (g_atomic_int_get (readability) == MLATTR_READABILITY_UNKNOWN)
    mlattr_bytecode_file_read_properties (self, entry, &properties);
  return g_atomic_int_get (readability);
}

gpointer
mlattr_bytecode_file_decode (const MlattrBytecodeFile *self,
                             MlattrDecoder *decoder,
                             guint entry,
                             GType class,
                             GError **error)
{
  GError *failure = NULL;
  MlattrCursor cursor = mlattr_container_read (
      &self->container, self->container.sections[MLATTR_SECTION_ENTRIES], &failure);
  MlattrProperties properties;
  gpointer value = NULL;

  if (entry < self->first_properties)
    value = mlattr_decoder_get (decoder, &cursor,
                                entry < self->first_type ? entry : entry - self->first_type, class);
  if (value != NULL)
    return g_object_ref (value);

  if (entry >= self->first_properties
      && mlattr_bytecode_file_read_properties (self, entry, &properties))
    value = mlattr_decode_properties (decoder, &cursor, &properties);
  mlattr_pass_error (failure, error);
  return value;
}

static gpointer
file_read (MlattrProgramFile *file, guint entry, GType class, GError **error)
{
  MlattrBytecodeFile *self = (MlattrBytecodeFile *) file;
  const MlattrContainer *container = &self->container;

  if (entry < self->first_properties
      || mlattr_bytecode_file_get_readability (self, entry) != MLATTR_READABILITY_NONE)
    return mlattr_bytecode_file_decode (self, &self->decoder, entry, class, error);

  guint name = mlattr_bytecode_file_get_properties (self, entry)->name;
  guint dialect = mlattr_container_get_operation_name (container, name)->dialect;
  MlattrRange blob = mlattr_bytecode_file_get_blob (self, entry);
  g_autoptr (GBytes) bytes = mlattr_container_slice (container, blob.start, blob.end);
  g_autoptr (MlattrStringAttr) dialect_name = mlattr_container_dup_string (
      container, mlattr_container_get_dialect (container, dialect)->name);
  return mlattr_opaque_attr_new_encoded (dialect_name, bytes, error);
}

static gboolean
file_check_readable (const MlattrProgram *program, guint operation, GError **error)
{
  guint entry = mlattr_program_get_operation (program, operation)->properties;

  if (!mlattr_program_is_file_entry (program, entry))
    return TRUE;

  switch (mlattr_bytecode_file_get_readability (mlattr_program_get_bytecode_file (program), entry))
    {
    case MLATTR_READABILITY_NONE:
      return mlattr_fail (error, UNSUPPORTED, "bytecode does not name its properties" GIVE_LAYOUTS);
    case MLATTR_READABILITY_UNCERTAIN:
      return mlattr_fail (
          error, UNSUPPORTED,
          "the names of its properties depend on the release that wrote it" GIVE_LAYOUTS);
    case MLATTR_READABILITY_UNKNOWN:
    case MLATTR_READABILITY_CERTAIN:
      break;
    }
  return TRUE;
}

/* Version 1 of func, from MLIR 24 on, only adds a property that the table has. */
static gboolean
is_known_func_version (const MlattrContainer *container, const MlattrDialect *dialect)
{
  MlattrRange rest = dialect->version;
  guint64 version;

  return mlattr_range_is (mlattr_container_get_string (container, dialect->name), "func")
         && mlattr_range_take_varint (&rest, &version) && rest.start == rest.end && version <= 1;
}

/* The dialects that have a codec write their version, but none of their readers depends on it. */
gboolean
mlattr_knows_dialect_version (const MlattrContainer *container, guint number)
{
  const MlattrDialect *dialect = mlattr_container_get_dialect (container, number);

  return dialect->version.start == NULL || mlattr_codec_find (container, number) != NULL
         || is_known_func_version (container, dialect);
}

gboolean
mlattr_check_dialect_version (const MlattrProgram *program, guint operation, GError **error)
{
  const MlattrContainer *container = &mlattr_program_get_bytecode_file (program)->container;
  guint name = mlattr_program_get_operation (program, operation)->name;

  return mlattr_knows_dialect_version (
             container, mlattr_container_get_operation_name (container, name)->dialect)
         || mlattr_fail (error, UNSUPPORTED,
                         "its dialect has a version that only this file can hold");
}

static gboolean
file_check_portable (const MlattrProgram *program, guint operation, GError **error)
{
  if (mlattr_program_has_trait (program, operation, MLATTR_TRAIT_VHLO))
    return mlattr_fail (error, UNSUPPORTED,
                        "mlattr reads VHLO's attributes and types as the builtin ones; save it in "
                        "its own format, or as text");
  return mlattr_check_dialect_version (program, operation, error);
}

static gboolean
is_number_or_tensor (const MlattrContainer *container, guint attribute)
{
  MlattrRange fields;
  guint64 code =
      mlattr_entry_get_code (mlattr_container_get_attribute (container, attribute), &fields);

  return code == MLATTR_CODE_INTEGER || code == MLATTR_CODE_FLOAT || code == MLATTR_CODE_DENSE
         || code == MLATTR_CODE_DENSE_RESOURCE;
}

static gboolean
has_only_numbers (const MlattrContainer *container, guint attribute)
{
  MlattrContainerAttrIter iter;

  if (!mlattr_container_attr_iter_init (&iter, container, attribute))
    return is_number_or_tensor (container, attribute);

  while (mlattr_container_attr_iter_next (&iter))
    if (!is_number_or_tensor (container, iter.link.reference.index))
      return FALSE;
  return TRUE;
}

/* Recognizes the operations that hold only numbers and tensors, so that constants are not decoded.
 * Other operations mostly share their attributes, which are decoded only once. */
static gboolean
file_names_no_symbol (const MlattrProgram *program, guint operation)
{
  const MlattrBytecodeFile *self = mlattr_program_get_bytecode_file (program);
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);
  MlattrProperties properties;

  if (data->n_operands > 0
      || (data->attributes != MLATTR_NO_INDEX
          && !has_only_numbers (&self->container, data->attributes)))
    return FALSE;
  if (data->properties == MLATTR_NO_INDEX)
    return TRUE;
  if (!mlattr_bytecode_file_read_properties (self, data->properties, &properties))
    return FALSE;

  for (guint i = 0; i < properties.n_values; i++)
    if (properties.values[i].reference.at.start != NULL
        && !has_only_numbers (&self->container, properties.values[i].reference.index))
      return FALSE;
  return TRUE;
}

MlattrBytecodeFile *
mlattr_bytecode_file_new (const MlattrContainer *container)
{
  static const MlattrProgramFileClass bytecode_class = {
    .clear = file_clear,
    .read = file_read,
    .check_readable = file_check_readable,
    .check_portable = file_check_portable,
    .names_no_symbol = file_names_no_symbol,
    .print = mlattr_print_bytecode,
  };
  MlattrBytecodeFile *self = mlattr_program_file_new (&bytecode_class, sizeof *self);

  self->container = *container;
  self->first_type = container->attributes->len;
  self->first_properties = self->first_type + container->types->len;
  self->properties = g_array_new (FALSE, FALSE, sizeof (MlattrPropertiesEntry));
  self->dictionaries = g_array_new (FALSE, FALSE, sizeof (guint));
  mlattr_decoder_init (&self->decoder, &self->container);
  return self;
}
