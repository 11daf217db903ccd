/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-properties-private.h>

#include <mlattr/bytecode/mlattr-native-properties-private.h>
#include <mlattr/ir/mlattr-entries-private.h>

/* A blob that does not parse is opaque rather than damaged, so reading sets no error. */

static gboolean
take_attribute (const MlattrContainer *container,
                MlattrRange *rest,
                gboolean is_optional,
                MlattrReference *reference)
{
  const guint8 *start = rest->start;
  guint64 value;

  reference->at.start = NULL;
  if (!mlattr_range_take_varint (rest, &value))
    return FALSE;
  if (is_optional && value % 2 == 0)
    return value == 0;

  *reference = (MlattrReference){ value >> is_optional, { start, rest->start } };
  return value >> is_optional < container->attributes->len;
}

static gboolean
has_kind (const MlattrContainer *container, guint attribute, MlattrFieldKind kind)
{
  static const guint8 kinds[MLATTR_N_ATTRIBUTE_CODES] = {
    [MLATTR_CODE_ARRAY] = MLATTR_FIELD_ARRAY,
    [MLATTR_CODE_DENSE_ARRAY] = MLATTR_FIELD_DENSE_ARRAY,
    [MLATTR_CODE_DICTIONARY] = MLATTR_FIELD_DICTIONARY,
    [MLATTR_CODE_FLAT_SYMBOL_REF] = MLATTR_FIELD_SYMBOL,
    [MLATTR_CODE_FLOAT] = MLATTR_FIELD_FLOAT,
    [MLATTR_CODE_INTEGER] = MLATTR_FIELD_INTEGER,
    [MLATTR_CODE_STRING] = MLATTR_FIELD_STRING,
    [MLATTR_CODE_SYMBOL_REF] = MLATTR_FIELD_SYMBOL,
    [MLATTR_CODE_TYPE] = MLATTR_FIELD_TYPE,
    [MLATTR_CODE_TYPED_STRING] = MLATTR_FIELD_STRING,
    [MLATTR_CODE_UNIT] = MLATTR_FIELD_UNIT,
  };
  const MlattrEntry *entry = mlattr_container_get_attribute (container, attribute);
  MlattrRange fields;

  if (kind == MLATTR_FIELD_ANY)
    return TRUE;

  /* Any attribute may be text, but those of other dialects start with '#'. */
  if (entry->format == MLATTR_ENTRY_FORMAT_TEXT)
    return entry->data.start < entry->data.end && *entry->data.start != '#';

  guint64 code = mlattr_entry_get_code (entry, &fields);
  return code < G_N_ELEMENTS (kinds) && kinds[code] == kind;
}

/* This is all that reading one operation's blob depends on. */
typedef struct
{
  const MlattrContainer *container;
  const MlattrOperationRecord *operation;
  const GPtrArray *schemas;
  MlattrRange blob;
} BlobReader;

static gboolean
read_entry (const BlobReader *self,
            const MlattrField *field,
            MlattrRange *rest,
            MlattrProperty *value)
{
  *value =
      (MlattrProperty){ .name = field->name, .is_optional = field->is_optional, .field = field };

  if (!take_attribute (self->container, rest, field->is_optional, &value->reference))
    return FALSE;
  return value->reference.at.start == NULL
         || has_kind (self->container, value->reference.index, field->kind);
}

static gboolean
read_inline (const BlobReader *self,
             const MlattrField *field,
             MlattrRange *rest,
             MlattrProperty *value)
{
  *value = (MlattrProperty){ .name = field->name, .bytes.start = rest->start, .field = field };

  if (!mlattr_skip_native (self->container, field, self->operation->operands.count,
                           self->operation->result_types.count, rest))
    return FALSE;

  value->bytes.end = rest->start;
  return TRUE;
}

static gboolean
read_with (const BlobReader *self, const MlattrSchema *schema, MlattrProperties *properties)
{
  gboolean segments_come_last =
      schema->has_segments && self->container->version >= MLATTR_SINCE_INLINE_SEGMENTS;
  const MlattrField *end = schema->fields + schema->n_fields;
  MlattrProperty *value = properties->values;
  MlattrRange rest = self->blob;

  if (schema->is_opaque)
    return FALSE;

  for (const MlattrField *field = schema->fields; field < end; field++)
    {
      if (field->storage == MLATTR_PROPERTY_SEGMENTS && segments_come_last)
        continue;

      gboolean is_read = mlattr_field_is_native (field) ? read_inline (self, field, &rest, value++)
                                                        : read_entry (self, field, &rest, value++);
      if (!is_read)
        return FALSE;
    }

  for (const MlattrField *field = schema->fields; segments_come_last && field < end; field++)
    if (field->storage == MLATTR_PROPERTY_SEGMENTS && !read_inline (self, field, &rest, value++))
      return FALSE;

  properties->n_values = schema->n_fields;
  return rest.start == rest.end;
}

typedef enum
{
  SAME,
  OTHER_NAMES,
  OTHER_ENTRIES,
  NONE_FITS,
} Agreement;

static const MlattrProperty *
skip_absent (const MlattrProperty *value, const MlattrProperties *properties)
{
  for (; value < properties->values + properties->n_values; value++)
    if (value->reference.at.start != NULL || value->bytes.start != NULL)
      return value;
  return NULL;
}

static gboolean
has_same_text (const MlattrField *a, const MlattrField *b)
{
  if (!g_str_equal (a->name, b->name) || a->storage != b->storage || a->n_segments != b->n_segments)
    return FALSE;

  /* Releases that print the flags as a number read either form. */
  if (!mlattr_field_is_native (a) || a->kind == MLATTR_FIELD_OVERFLOW)
    return TRUE;
  return a->kind == b->kind && a->width == b->width;
}

/* Compares two readings of one blob. A property that is absent from both may have any name. */
static Agreement
compare (const MlattrProperties *older, const MlattrProperties *newer)
{
  const MlattrProperty *a = skip_absent (older->values, older),
                       *b = skip_absent (newer->values, newer);
  Agreement agreement = SAME;

  for (; a != NULL && b != NULL; a = skip_absent (a + 1, older), b = skip_absent (b + 1, newer))
    {
      if (a->reference.at.start != b->reference.at.start || a->is_optional != b->is_optional)
        return OTHER_ENTRIES;
      if (!has_same_text (a->field, b->field))
        agreement = OTHER_NAMES;
    }
  return a == b ? agreement : OTHER_ENTRIES;
}

/* The schemas are tried in these groups, from the likeliest on: the user's before the table's, and
 * those of the file's producer before the rest. */
typedef enum
{
  GIVEN_OF_PRODUCER,
  GIVEN,
  OF_PRODUCER,
  ALL,
} SchemaGroup;

/* Gives the release that the producer is, or leads up to. */
static guint
round_up_to_release (guint producer)
{
  return producer + producer % 2;
}

static gboolean
is_in_group (const MlattrSchema *schema, SchemaGroup group, guint producer)
{
  gboolean is_given = group == GIVEN_OF_PRODUCER || group == GIVEN;

  if (schema->is_given != is_given)
    return FALSE;
  if (group == GIVEN || group == ALL)
    return TRUE;

  /* A build between two releases may be like either. */
  return producer != 0
         && mlattr_schema_is_used_in (schema, producer - producer % 2,
                                      round_up_to_release (producer));
}

/* Reads with the newest schema of the group that fits, and tells how far all those that fit
 * agree. */
static Agreement
read_with_group (const BlobReader *self, SchemaGroup group, MlattrProperties *properties)
{
  guint producer = self->container->producer, release = round_up_to_release (producer);
  const MlattrSchema *newest = NULL;
  Agreement agreement = SAME;
  MlattrProperties older;

  for (guint i = self->schemas->len; i-- > 0;)
    {
      const MlattrSchema *schema = self->schemas->pdata[i];

      if (!is_in_group (schema, group, producer)
          || !read_with (self, schema, newest == NULL ? properties : &older))
        continue;

      Agreement with_older = newest == NULL ? SAME : compare (&older, properties);
      agreement = MAX (agreement, with_older);
      if (newest == NULL)
        newest = schema;
    }

  if (newest == NULL)
    return NONE_FITS;

  /* A build that leads up to a release gets the names that this release would read. */
  if (agreement == OTHER_NAMES && group == OF_PRODUCER && producer != release
      && mlattr_schema_is_used_in (newest, release, release))
    return SAME;
  return agreement;
}

gboolean
mlattr_read_properties (const MlattrContainer *container,
                        const MlattrOperationRecord *operation,
                        MlattrProperties *properties)
{
  const MlattrOperationName *name =
      mlattr_container_get_operation_name (container, operation->name);
  BlobReader self = {
    .container = container,
    .operation = operation,
    .schemas = name->schemas,
    .blob = g_array_index (container->properties, MlattrRange, operation->properties.index),
  };

  properties->is_one_attribute = !name->is_registered;
  properties->is_certain = TRUE;
  if (!name->is_registered)
    {
      properties->n_values = 1;
      properties->values[0] = (MlattrProperty){ 0 };
      return take_attribute (container, &self.blob, FALSE, &properties->values[0].reference)
             && self.blob.start == self.blob.end;
    }

  if (self.schemas == NULL)
    return FALSE;
  if (self.schemas->len == 1)
    return read_with (&self, self.schemas->pdata[0], properties);

  Agreement agreement = NONE_FITS;
  for (SchemaGroup group = GIVEN_OF_PRODUCER; group <= ALL && agreement == NONE_FITS; group++)
    agreement = read_with_group (&self, group, properties);

  properties->is_certain = agreement == SAME;
  return agreement == SAME || agreement == OTHER_NAMES;
}

/* Gives a new reference; or NULL if the property is absent, or with the error in @cursor. */
static MlattrAttribute *
decode_property (MlattrDecoder *decoder, MlattrCursor *cursor, const MlattrProperty *property)
{
  if (property->bytes.start != NULL)
    return mlattr_decode_native (decoder->container, property->field, property->bytes);
  if (property->reference.at.start == NULL)
    return NULL;

  MlattrAttribute *value =
      mlattr_decoder_get (decoder, cursor, property->reference.index, MLATTR_TYPE_ATTRIBUTE);
  return value != NULL ? g_object_ref (value) : NULL;
}

MlattrAttribute *
mlattr_decode_properties (MlattrDecoder *decoder,
                          MlattrCursor *cursor,
                          const MlattrProperties *properties)
{
  if (properties->is_one_attribute)
    return decode_property (decoder, cursor, &properties->values[0]);

  g_auto (MlattrEntries) entries = mlattr_entries_new ();
  for (guint i = 0; i < properties->n_values; i++)
    mlattr_entries_take (&entries, properties->values[i].name,
                         decode_property (decoder, cursor, &properties->values[i]));

  if (!mlattr_cursor_is_ok (cursor) || entries.names->len == 0)
    return NULL;
  return mlattr_cursor_check_value (cursor, mlattr_entries_to_dictionary (&entries, cursor->error));
}
