/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-container-attributes-private.h>

static gboolean
take_link (MlattrContainerAttrIter *self)
{
  const guint8 *start = self->rest.start;
  guint64 index;

  if (!mlattr_range_take_varint (&self->rest, &index))
    return FALSE;

  self->link = (MlattrLink){ .reference = { index, { start, self->rest.start } } };
  return index < self->container->attributes->len;
}

gboolean
mlattr_container_attr_iter_init (MlattrContainerAttrIter *self,
                                 const MlattrContainer *container,
                                 guint attribute)
{
  const MlattrEntry *entry = mlattr_container_get_attribute (container, attribute);
  guint64 code = mlattr_entry_get_code (entry, &self->rest), count;

  self->container = container;
  self->n_fields = self->next_field = 0;
  self->is_dictionary = code == MLATTR_CODE_DICTIONARY;
  if (code == MLATTR_CODE_DICTIONARY || code == MLATTR_CODE_ARRAY)
    return mlattr_range_take_varint (&self->rest, &count);

  if (code == MLATTR_NO_CODE)
    self->n_fields = mlattr_list_record_references (container, entry, self->fields);
  return self->n_fields > 0;
}

static gboolean
take_field (MlattrContainerAttrIter *self)
{
  if (self->next_field == self->n_fields)
    return FALSE;

  MlattrRecordReference field = self->fields[self->next_field++];
  self->link = (MlattrLink){ .reference = field.reference, .is_optional = field.is_optional };
  return TRUE;
}

gboolean
mlattr_container_attr_iter_next (MlattrContainerAttrIter *self)
{
  if (self->n_fields > 0)
    return take_field (self);

  if (self->is_dictionary)
    {
      if (!take_link (self))
        return FALSE;
      self->name = self->link.reference.index;
    }
  return take_link (self);
}

gboolean
mlattr_get_sparse_parts (const MlattrContainer *container, guint attribute, guint parts[2])
{
  const MlattrEntry *entry = mlattr_container_get_attribute (container, attribute);
  MlattrRange fields;
  guint64 number;

  if (mlattr_entry_get_code (entry, &fields) != MLATTR_CODE_SPARSE)
    return FALSE;

  mlattr_range_take_varint (&fields, &number); /* the type */
  for (int i = 0; i < 2; i++)
    {
      if (!mlattr_range_take_varint (&fields, &number) || number >= container->attributes->len)
        return FALSE;
      parts[i] = number;
    }
  return TRUE;
}

gboolean
mlattr_is_location_entry (const MlattrContainer *container, guint attribute)
{
  MlattrRange fields;
  guint64 code =
      mlattr_entry_get_code (mlattr_container_get_attribute (container, attribute), &fields);

  return code == MLATTR_CODE_FILE_RANGE_LOC
         || (code >= MLATTR_CODE_CALL_SITE_LOC && code <= MLATTR_CODE_UNKNOWN_LOC);
}
