/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-properties-private.h>

#include <mlattr/ir/mlattr-entries-private.h>

/* A blob that does not parse is opaque rather than damaged, so nothing here sets an error. */

static gboolean
take (MlattrRange *rest, guint64 *value)
{
  gsize length = mlattr_decode_varint (rest->start, rest->end, value);

  rest->start += length;
  return length > 0;
}

static gboolean
take_attribute (const MlattrContainer *container,
                MlattrRange *rest,
                gboolean is_optional,
                MlattrReference *reference)
{
  const guint8 *start = rest->start;
  guint64 value;

  reference->at.start = NULL;
  if (!take (rest, &value))
    return FALSE;
  if (is_optional && value % 2 == 0)
    return value == 0;

  *reference = (MlattrReference){ value >> is_optional, { start, rest->start } };
  return value >> is_optional < container->attributes->len;
}

static gboolean
has_kind (const MlattrContainer *container, guint attribute, MlattrFieldKind kind)
{
  MlattrRange rest;
  guint64 code =
      mlattr_entry_get_code (mlattr_container_get_attribute (container, attribute), &rest);

  if (kind == MLATTR_FIELD_STRING)
    return code == MLATTR_CODE_STRING;
  if (kind == MLATTR_FIELD_TYPE)
    return code == MLATTR_CODE_TYPE;
  return kind == MLATTR_FIELD_ANY || code == MLATTR_CODE_DENSE_ARRAY;
}

/* All sizes in order, or the nonzero ones, each with its position in the low bits. */
static gboolean
take_segments (MlattrRange *rest, guint n_segments, gint32 *segments)
{
  guint64 header, position_bits = 0, value;

  memset (segments, 0, n_segments * sizeof *segments);
  if (!take (rest, &header))
    return FALSE;

  gboolean is_sparse = header & 1;
  guint64 count = header >> 1;
  if (count > n_segments
      || (is_sparse && count > 0 && (!take (rest, &position_bits) || position_bits > 8)))
    return FALSE;

  for (guint i = 0; i < count; i++)
    {
      if (!take (rest, &value))
        return FALSE;

      guint position = is_sparse ? value & ((1 << position_bits) - 1) : i;
      if (position >= n_segments || value >> position_bits > G_MAXINT32)
        return FALSE;
      segments[position] = value >> position_bits;
    }
  return TRUE;
}

static gboolean
read_layout (const MlattrContainer *container,
             const MlattrSchema *schema,
             MlattrRange rest,
             MlattrProperties *properties)
{
  gboolean has_inline_segments = container->version >= MLATTR_SINCE_INLINE_SEGMENTS;
  gint32 segments[MLATTR_MAX_SEGMENTS];

  properties->n_values = 0;
  for (int pass = 0; pass < 2; pass++)
    for (const MlattrField *field = schema->fields; field->name != NULL; field++)
      {
        if ((has_inline_segments && mlattr_field_is_segments (field)) != pass)
          continue;

        MlattrProperty *value = &properties->values[properties->n_values++];
        *value = (MlattrProperty){ field->name, field->is_optional, .field = field };
        if (pass == 1)
          {
            value->bytes = rest;
            if (!take_segments (&rest, field->n_segments, segments))
              return FALSE;
          }
        else if (!take_attribute (container, &rest, field->is_optional, &value->reference)
                 || (value->reference.at.start != NULL
                     && !has_kind (container, value->reference.index, field->kind)))
          return FALSE;
      }
  return rest.start == rest.end;
}

gboolean
mlattr_read_properties (const MlattrContainer *container,
                        const MlattrOperationRecord *operation,
                        MlattrProperties *properties)
{
  const MlattrOperationName *name =
      mlattr_container_get_operation_name (container, operation->name);
  MlattrRange blob =
      g_array_index (container->properties, MlattrRange, operation->properties.index);

  properties->is_one_attribute = !name->is_registered;
  properties->is_certain = TRUE;
  if (!name->is_registered)
    {
      properties->n_values = 1;
      properties->values[0] = (MlattrProperty){ 0 };
      return take_attribute (container, &blob, FALSE, &properties->values[0].reference)
             && blob.start == blob.end;
    }

  for (const MlattrSchema *schema = name->schema; schema != NULL;
       schema = mlattr_schema_next (schema))
    {
      gboolean is_certain = schema->last_release == 0
                            || (container->release >= schema->first_release
                                && container->release <= schema->last_release);

      if ((is_certain || mlattr_schema_next (schema) == NULL)
          && read_layout (container, schema, blob, properties))
        {
          properties->is_certain = is_certain;
          return TRUE;
        }
    }
  return FALSE;
}

MlattrAttribute *
mlattr_decode_property (MlattrDecoder *decoder,
                        MlattrCursor *cursor,
                        const MlattrProperty *property)
{
  MlattrAttribute *value = NULL;
  MlattrRange bytes = property->bytes;
  gint32 segments[MLATTR_MAX_SEGMENTS];

  if (property->reference.at.start != NULL)
    g_set_object (&value, mlattr_decoder_get (decoder, cursor, property->reference.index,
                                              MLATTR_TYPE_ATTRIBUTE));
  else if (bytes.start != NULL && take_segments (&bytes, property->field->n_segments, segments))
    value = (MlattrAttribute *) mlattr_make_segments (segments, property->field->n_segments);
  return value;
}

MlattrAttribute *
mlattr_decode_properties (MlattrDecoder *decoder,
                          MlattrCursor *cursor,
                          const MlattrProperties *properties)
{
  if (properties->is_one_attribute)
    return mlattr_decode_property (decoder, cursor, &properties->values[0]);

  g_auto (MlattrEntries) entries = mlattr_entries_new ();
  for (guint i = 0; i < properties->n_values; i++)
    mlattr_entries_take (&entries, properties->values[i].name,
                         mlattr_decode_property (decoder, cursor, &properties->values[i]));

  if (!mlattr_cursor_is_ok (cursor) || entries.names->len == 0)
    return NULL;
  return mlattr_cursor_made (cursor, mlattr_entries_to_dictionary (&entries, cursor->error));
}

gboolean
mlattr_dictionary_iter_init (MlattrDictionaryIter *self,
                             const MlattrContainer *container,
                             guint attribute)
{
  const MlattrEntry *entry = mlattr_container_get_attribute (container, attribute);
  guint64 count;

  self->container = container;
  return mlattr_entry_get_code (entry, &self->rest) == MLATTR_CODE_DICTIONARY
         && take (&self->rest, &count);
}

gboolean
mlattr_dictionary_iter_next (MlattrDictionaryIter *self)
{
  MlattrReference name;

  if (!take_attribute (self->container, &self->rest, FALSE, &name))
    return FALSE;

  self->name = name.index;
  return take_attribute (self->container, &self->rest, FALSE, &self->value);
}
