/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-walker-private.h>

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
has_kind (const MlattrContainer *container, guint attribute, MlattrPropertyKind kind)
{
  const MlattrEntry *entry = mlattr_container_get_attribute (container, attribute);
  MlattrRange rest;

  switch (kind)
    {
    case MLATTR_PROPERTY_ANY:
      return TRUE;
    case MLATTR_PROPERTY_STRING:
      return mlattr_container_peek_string (container, attribute, &rest);
    case MLATTR_PROPERTY_TYPE:
      return mlattr_entry_get_code (entry, &rest) == MLATTR_CODE_TYPE;
    case MLATTR_PROPERTY_SEGMENTS:
      return mlattr_entry_get_code (entry, &rest) == MLATTR_CODE_DENSE_ARRAY;
    }
  return FALSE;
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
  properties->has_inline_segments =
      schema->n_segments > 0 && container->version >= MLATTR_SINCE_INLINE_SEGMENTS;

  for (guint i = 0; schema->properties[i].name != NULL; i++)
    {
      const MlattrProperty *property = &schema->properties[i];
      MlattrReference *value = &properties->values[i];

      if (property->kind == MLATTR_PROPERTY_SEGMENTS && properties->has_inline_segments)
        value->at.start = NULL;
      else if (!take_attribute (container, &rest, property->is_optional, value)
               || (value->at.start != NULL && !has_kind (container, value->index, property->kind)))
        return FALSE;
    }
  return (!properties->has_inline_segments
          || take_segments (&rest, schema->n_segments, properties->segments))
         && rest.start == rest.end;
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

  properties->schema = NULL;
  properties->is_certain = TRUE;
  properties->has_inline_segments = FALSE;
  if (!name->is_registered)
    return take_attribute (container, &blob, FALSE, &properties->values[0])
           && blob.start == blob.end;

  for (const MlattrSchema *schema = name->schema; schema != NULL;
       schema = mlattr_schema_next (schema))
    {
      gboolean is_certain = schema->last_release == 0
                            || (container->release >= schema->first_release
                                && container->release <= schema->last_release);

      if ((is_certain || mlattr_schema_next (schema) == NULL)
          && read_layout (container, schema, blob, properties))
        {
          properties->schema = schema;
          properties->is_certain = is_certain;
          return TRUE;
        }
    }
  return FALSE;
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
