/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-encode-properties-private.h>

#include <mlattr/bytecode/mlattr-native-properties-private.h>

static gboolean
has_native_field (const MlattrSchema *schema)
{
  return schema->n_fields > 0 && mlattr_field_is_native (&schema->fields[schema->n_fields - 1]);
}

gboolean
mlattr_may_need_blob (const GPtrArray *schemas)
{
  for (guint i = 0; schemas != NULL && i < schemas->len; i++)
    if (has_native_field (schemas->pdata[i]))
      return TRUE;
  return FALSE;
}

/* Tells whether the schema has a field for each of the properties. */
static gboolean
has_room_for (const MlattrSchema *schema, MlattrDictionaryAttr *properties, gboolean may_be_native)
{
  gsize n_found = 0;

  for (guint i = 0; i < schema->n_fields; i++)
    if (may_be_native || !mlattr_field_is_native (&schema->fields[i]))
      n_found += mlattr_dictionary_attr_lookup (properties, schema->fields[i].name) != NULL;
  return n_found == mlattr_dictionary_attr_get_n_entries (properties);
}

static gboolean
encode_field (MlattrEncoder *encoder,
              const MlattrField *field,
              gboolean is_inline,
              MlattrDictionaryAttr *properties,
              MlattrSink *sink)
{
  MlattrAttribute *value = mlattr_dictionary_attr_lookup (properties, field->name);

  if (value == NULL)
    {
      mlattr_write_varint (sink, 0);
      return field->is_optional;
    }
  if (is_inline)
    return mlattr_encode_native (encoder, field, value, sink);

  guint64 index = mlattr_encoder_add (encoder, value);
  mlattr_write_varint (sink, field->is_optional ? 2 * index + 1 : index);
  return TRUE;
}

/* Encodes a blob by one schema, or gives NULL if the values do not suit it. */
static GBytes *
encode_with (MlattrEncoder *encoder,
             const MlattrSchema *schema,
             MlattrDictionaryAttr *properties,
             guint version)
{
  gboolean segments_come_last = version >= MLATTR_SINCE_INLINE_SEGMENTS;
  g_auto (MlattrSink) sink = { 0 };

  if (!has_native_field (schema) || !has_room_for (schema, properties, TRUE))
    return NULL;

  const MlattrField *end = schema->fields + schema->n_fields;
  for (const MlattrField *field = schema->fields; field < end; field++)
    {
      if (field->storage == MLATTR_PROPERTY_SEGMENTS && segments_come_last)
        continue;
      if (!encode_field (encoder, field, mlattr_field_is_native (field), properties, &sink))
        return NULL;
    }

  for (const MlattrField *field = schema->fields; segments_come_last && field < end; field++)
    if (field->storage == MLATTR_PROPERTY_SEGMENTS
        && !encode_field (encoder, field, TRUE, properties, &sink))
      return NULL;
  return mlattr_sink_steal_bytes (&sink, NULL);
}

/* The user's own schemas come last, and hide those of the table. */
static guint
find_first_candidate (const GPtrArray *schemas)
{
  for (guint i = 0; i < schemas->len; i++)
    if (((const MlattrSchema *) schemas->pdata[i])->is_given)
      return i;
  return 0;
}

gboolean
mlattr_encode_properties (MlattrEncoder *encoder,
                          const GPtrArray *schemas,
                          MlattrDictionaryAttr *properties,
                          guint version,
                          guint release,
                          GBytes **blob,
                          GError **error)
{
  guint first = find_first_candidate (schemas);

  /* The layouts of @release come first, and then any from the newest. */
  *blob = NULL;
  for (int takes_any = FALSE; takes_any <= TRUE; takes_any++)
    for (guint i = schemas->len; *blob == NULL && i-- > first;)
      if (takes_any || mlattr_schema_is_used_in (schemas->pdata[i], release, release))
        *blob = encode_with (encoder, schemas->pdata[i], properties, version);

  if (*blob != NULL && version < MLATTR_SINCE_PROPERTIES)
    return mlattr_fail (error, UNSUPPORTED, "its native properties need version %d or later",
                        MLATTR_SINCE_PROPERTIES);
  if (*blob != NULL)
    return TRUE;

  for (guint i = first; i < schemas->len; i++)
    if (has_room_for (schemas->pdata[i], properties, FALSE))
      return TRUE;
  return mlattr_fail (error, UNSUPPORTED,
                      "its properties fit no layout that mlattr has for it; give the layout with "
                      "--layouts, or keep the file as text");
}
