/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/program/mlattr-bytecode-file-private.h>

#include <mlattr/bytecode/program/mlattr-print-locations-private.h>
#include <mlattr/ir/mlattr-verify-private.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/types/mlattr-tensor-types.h>

/* Bytecode is printed through a view of its own, which keeps VHLO's attributes and types as they are
 * and holds no tensor longer than it takes to print it. */

/* A tensor is printed straight from its bytes if it and its type take no more than this. A larger
 * one may get an alias, and for that it must be decoded. */
#define MAX_BARE_SIZE 768

typedef struct
{
  MlattrEntryView view;
  const MlattrProgram *program;
  const MlattrBytecodeFile *file;
  gboolean is_lenient;
  MlattrDecoder plain;
  MlattrDecoder decoder;
  GHashTable *values; /* an entry → its value; one operation reads few of the entries */

  MlattrLocationTable locations;
  MlattrCursor cursor;
  GError *error; /* that of the cursor */
} View;

static void
view_clear (View *self)
{
  g_hash_table_unref (self->values);
  g_free (self->locations.aliases);
  g_clear_error (&self->error);
  mlattr_decoder_clear (&self->decoder);
  mlattr_decoder_clear (&self->plain);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (View, view_clear)

static gboolean
refuse (const char *reason, GError **error)
{
  return mlattr_fail (error, UNSUPPORTED, "%s; --elide shows the rest", reason);
}

static gboolean
view_check (MlattrEntryView *view, guint operation, GError **error)
{
  View *self = (View *) view;
  const MlattrProgram *program = self->program;
  g_autoptr (GError) reason = NULL;

  if (self->is_lenient
      || (mlattr_program_check_root_portable (program, operation, &reason)
          && program->file->klass->check_readable (program, operation, &reason)
          && mlattr_check_dialect_version (program, operation, &reason)))
    return TRUE;
  return refuse (reason->message, error);
}

/* Makes the attribute that stands for unread properties. No parser accepts it as the properties of
 * an operation that it knows. */
static MlattrAttribute *
make_unread_mark (MlattrRange blob)
{
  GString *text = g_string_new (MLATTR_UNREAD_MARK);

  for (const guint8 *p = blob.start; p < blob.end; p++)
    g_string_append_printf (text, "%02X", *p);

  g_autoptr (GBytes) body = g_string_free_to_bytes (g_string_append (text, "\">"));
  return MLATTR_ATTRIBUTE (mlattr_opaque_attr_new ("mlattr", body, NULL, NULL));
}

static gpointer
view_read (MlattrEntryView *view, guint entry, GType class, GError **error)
{
  View *self = (View *) view;
  gpointer known = g_hash_table_lookup (self->values, GUINT_TO_POINTER (entry)), value = known;

  if (value == NULL && entry >= self->file->first_properties
      && mlattr_bytecode_file_get_readability (self->file, entry) != MLATTR_READABILITY_CERTAIN)
    value = make_unread_mark (mlattr_bytecode_file_get_blob (self->file, entry));
  if (value == NULL
      || (entry < self->file->first_type && !G_TYPE_CHECK_INSTANCE_TYPE (value, class)))
    value = mlattr_bytecode_file_decode (self->file, &self->decoder, entry, class, error);
  if (value == NULL)
    return NULL;

  if (value != known)
    g_hash_table_insert (self->values, GUINT_TO_POINTER (entry), value);
  return self->is_lenient || !mlattr_fields (value)->is_encoded
                 || refuse (MLATTR_ENCODED_VALUES, error)
             ? value
             : NULL;
}

/* Reads a small dense tensor of numbers without decoding it. Returns FALSE for any other entry and
 * for a damaged one, which are left to the decoder. */
static gboolean
read_bare_tensor (View *self, guint attribute, MlattrBareTensor *tensor)
{
  const MlattrContainer *container = self->decoder.container;
  const MlattrEntry *entry = mlattr_container_get_attribute (container, attribute);
  guint64 type_index, size, whole_size;
  MlattrEncoding encoding;
  MlattrRange rest;

  if (entry->format != MLATTR_ENTRY_FORMAT_BUILTIN
      || mlattr_entry_get_code (entry, &rest) != MLATTR_CODE_DENSE)
    return FALSE;
  if (!mlattr_range_take_varint (&rest, &type_index) || type_index >= container->types->len
      || !mlattr_range_take_varint (&rest, &size) || size != mlattr_range_get_size (rest))
    return FALSE;

  gpointer type =
      view_read (&self->view, self->file->first_type + type_index, MLATTR_TYPE_TYPE, NULL);
  if (!MLATTR_IS_RANKED_TENSOR_TYPE (type)
      || size + MLATTR_IMMUTABLE (type)->expanded_size > MAX_BARE_SIZE)
    return FALSE;

  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  if (!mlattr_type_is_number (element_type)
      || !mlattr_type_get_encoding (element_type, &encoding, NULL) || encoding.width % 8 != 0
      || !mlattr_shaped_type_get_data_size (type, &whole_size, NULL))
    return FALSE;
  if (whole_size == 0 || (size != whole_size && size != mlattr_encoding_get_size (&encoding)))
    return FALSE;

  *tensor = (MlattrBareTensor){ .type = type, .data = rest.start, .size = size };
  return TRUE;
}

static gboolean
view_read_bare_tensor (MlattrEntryView *view, guint entry, MlattrBareTensor *tensor)
{
  View *self = (View *) view;
  MlattrProperties properties;
  const MlattrProperty *only = &properties.values[0];

  if (g_hash_table_contains (self->values, GUINT_TO_POINTER (entry))
      || !mlattr_bytecode_file_read_properties (self->file, entry, &properties)
      || !properties.is_certain || properties.n_values != 1 || only->reference.at.start == NULL
      || g_strcmp0 (only->name, "value") != 0)
    return FALSE;
  return read_bare_tensor (self, only->reference.index, tensor);
}

static guint
view_name_location (MlattrEntryView *view, MlattrAliases *aliases, guint entry, GError **error)
{
  View *self = (View *) view;
  guint alias = mlattr_location_table_name (&self->locations, aliases, entry);

  if (mlattr_pass_error (g_steal_pointer (&self->error), error) && self->locations.is_encoded
      && !self->is_lenient)
    refuse (MLATTR_ENCODED_VALUES, error);
  return alias;
}

static void
view_print_location (MlattrEntryView *view, MlattrPrinter *printer, guint handle)
{
  mlattr_location_table_print (&((View *) view)->locations, printer, handle);
}

static gboolean
print_as_read (const MlattrProgram *program,
               guint operation,
               const MlattrPrintOptions *options,
               MlattrSink *sink,
               GError **error)
{
  const MlattrBytecodeFile *file = mlattr_program_get_bytecode_file (program);
  const MlattrContainer *container = &file->container;
  g_auto (View) self = {
    .view = { view_check, view_read, view_read_bare_tensor, view_name_location,
              view_print_location },
    .program = program,
    .file = file,
    .is_lenient = options->elides,
    .values = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref),
    .locations = { .decoder = &self.decoder,
                   .cursor = &self.cursor,
                   .aliases = g_new0 (guint, container->attributes->len) },
    .cursor =
        mlattr_container_read (container, container->sections[MLATTR_SECTION_ENTRIES], &self.error),
  };

  mlattr_decoder_init (&self.plain, container);
  mlattr_decoder_init (&self.decoder, container);
  self.decoder.plain = &self.plain;
  return mlattr_print_program (program, operation, &self.view, options, sink, error);
}

static gboolean
print_as_saved (const MlattrProgram *program,
                const MlattrPrintOptions *options,
                MlattrSink *sink,
                GError **error)
{
  g_auto (MlattrSink) saved = { 0 };
  g_autoptr (GBytes) bytes = NULL;
  g_auto (MlattrContainer) container = { 0 };

  if (!mlattr_write_over_tables (program, &saved, error)
      || (bytes = mlattr_sink_steal_bytes (&saved, error)) == NULL
      || !mlattr_container_open (&container, bytes, program->layouts, error))
    return FALSE;

  g_autoptr (MlattrProgram) again = mlattr_read_bytecode_program (&container, NULL, NULL, NULL);
  return print_as_read (again, again->root, options, sink, error);
}

static gboolean
has_vhlo (const MlattrProgram *program)
{
  const MlattrContainer *container = &mlattr_program_get_bytecode_file (program)->container;

  for (guint i = 0; i < container->dialects->len; i++)
    if (mlattr_container_get_dialect (container, i)->format == MLATTR_ENTRY_FORMAT_VHLO)
      return TRUE;
  return FALSE;
}

/* An edit brings builtin values, which become VHLO's only in a saved file. So an edited VHLO
 * program is saved first, and printed from the result. */
gboolean
mlattr_print_bytecode (MlattrProgram *program,
                       guint operation,
                       const MlattrPrintOptions *options,
                       MlattrSink *sink,
                       GError **error)
{
  if (!program->is_edited && mlattr_program_is_from_file (program, operation)
      && mlattr_program_get_bytecode_file (program)->tables == NULL)
    return print_as_read (program, operation, options, sink, error);
  if (operation == program->root && (has_vhlo (program) || options->elides))
    return print_as_saved (program, options, sink, error);
  return mlattr_print_program (program, operation, NULL, options, sink, error);
}
