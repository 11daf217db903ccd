/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-inventory-private.h>

#include <mlattr/bytecode/mlattr-properties-private.h>

/* Every entry but a dictionary counts as alive. A dictionary matters only if something other than
 * an owning operation reaches it, since edits leave unused ones behind. */
typedef struct
{
  const MlattrContainer *container;
  const guint8 *kinds;
  guint8 *is_used;
  guint8 *is_searched; /* for each attribute, then for each properties blob */
  GArray *pending;
} Search;

static void
mark (Search *self, guint64 attribute)
{
  if (attribute >= self->container->attributes->len || self->is_used[attribute])
    return;

  self->is_used[attribute] = TRUE;
  g_array_append_val (self->pending, ((guint){ attribute }));
}

/* Marks the numbers that follow the first @n_skipped, up to @most of them. */
static void
mark_list (Search *self, MlattrRange rest, guint n_skipped, guint most)
{
  guint64 value;

  for (gsize i = 0, length; i < (gsize) n_skipped + most
                            && (length = mlattr_decode_varint (rest.start, rest.end, &value)) > 0;
       i++, rest.start += length)
    if (i >= n_skipped)
      mark (self, value);
}

/* Opaque bytes may hold an index anywhere, plain or as an optional one. */
static void
mark_opaque (Search *self, MlattrRange bytes)
{
  guint64 value;

  for (; bytes.start < bytes.end; bytes.start++)
    {
      if (mlattr_decode_varint (bytes.start, bytes.end, &value) == 0)
        continue;

      mark (self, value);
      if (value % 2 == 1)
        mark (self, value / 2);
    }
}

static void
search_entry (Search *self, const MlattrEntry *entry, gboolean is_type)
{
  guint64 code;
  gsize length = mlattr_decode_varint (entry->data.start, entry->data.end, &code);
  MlattrRange fields = { entry->data.start + length, entry->data.end };
  gboolean is_vhlo = entry->flavor == MLATTR_FLAVOR_VHLO;
  guint n_known = is_vhlo ? (is_type ? MLATTR_VHLO_N_TYPE_CODES : MLATTR_VHLO_N_ATTRIBUTE_CODES)
                          : (is_type ? MLATTR_N_TYPE_CODES : MLATTR_N_ATTRIBUTE_CODES);

  if (entry->flavor == MLATTR_FLAVOR_TEXT)
    return;
  if (entry->flavor == MLATTR_FLAVOR_FOREIGN || code >= n_known)
    {
      mark_opaque (self, entry->data);
      return;
    }

  if (is_vhlo)
    code = mlattr_translate_vhlo_code (code, is_type);
  if (is_type ? mlattr_type_code_has_attribute (code) : code == MLATTR_CODE_DISTINCT)
    mark_list (self, fields, 0, 1);
  else if (!is_type && (code == MLATTR_CODE_ARRAY || code == MLATTR_CODE_FUSED_LOC_WITH_METADATA))
    mark_list (self, fields, 1, G_MAXUINT);
}

static void
mark_held (Search *self, guint attribute, gboolean is_owner)
{
  if (!is_owner || self->kinds[attribute] == MLATTR_TENSOR_NONE)
    mark (self, attribute);
}

static void
search_dictionary (Search *self, guint dictionary, gboolean is_owner)
{
  MlattrDictionaryIter iter;

  if (!is_owner || !mlattr_dictionary_iter_init (&iter, self->container, dictionary))
    mark (self, dictionary);
  else if (!self->is_searched[dictionary])
    {
      self->is_searched[dictionary] = TRUE;
      while (mlattr_dictionary_iter_next (&iter))
        mark_held (self, iter.value.index, TRUE);
    }
}

/* All properties of VHLO's operations are required attributes of that dialect. */
static gboolean
is_vhlo_list (const MlattrContainer *container, MlattrRange blob)
{
  guint64 value;

  for (gsize length; blob.start < blob.end; blob.start += length)
    if ((length = mlattr_decode_varint (blob.start, blob.end, &value)) == 0
        || value >= container->attributes->len
        || mlattr_container_get_attribute (container, value)->flavor != MLATTR_FLAVOR_VHLO)
      return FALSE;
  return TRUE;
}

static void
search_properties (Search *self, const MlattrOperationRecord *operation, gboolean is_owner)
{
  MlattrRange blob =
      g_array_index (self->container->properties, MlattrRange, operation->properties.index);
  guint8 *is_searched =
      &self->is_searched[self->container->attributes->len + operation->properties.index];
  MlattrProperties properties;

  if (!mlattr_read_properties (self->container, operation, &properties))
    {
      /* Operations of both sorts may share a blob. */
      guint8 reading = is_owner ? 1 : 2;

      if (*is_searched & reading)
        return;
      *is_searched |= reading;
      if (!is_owner && is_vhlo_list (self->container, blob))
        mark_list (self, blob, 0, G_MAXUINT);
      else
        mark_opaque (self, blob);
    }
  else if (properties.is_one_attribute)
    search_dictionary (self, properties.values[0].reference.index, is_owner);
  else
    for (guint i = 0; i < properties.n_values; i++)
      if (properties.values[i].reference.at.start != NULL)
        mark_held (self, properties.values[i].reference.index, is_owner);
}

static void
search_operations (Search *self)
{
  g_autoptr (GError) ruled_out = NULL; /* the file was walked when it was opened */
  g_auto (MlattrWalker) walker;
  const MlattrOperationRecord *operation = &walker.operation;

  mlattr_walker_init (&walker, self->container, &ruled_out);
  for (MlattrStep step; (step = mlattr_walker_next (&walker)) != MLATTR_STEP_DONE;)
    {
      if (step != MLATTR_STEP_OPERATION)
        continue;

      gboolean is_owner = mlattr_may_own_tensors (self->container, operation);
      if (operation->dictionary.at.start != NULL)
        search_dictionary (self, operation->dictionary.index, is_owner);
      if (operation->properties.at.start != NULL)
        search_properties (self, operation, is_owner);
    }
}

guint8 *
mlattr_find_other_users (const MlattrContainer *container, const guint8 *kinds)
{
  guint n_attributes = container->attributes->len;
  g_autofree guint8 *is_searched =
      g_malloc0 ((gsize) n_attributes + container->properties->len + 1);
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (guint));
  Search self = { container, kinds, g_malloc0 (n_attributes + 1), is_searched, pending };
  MlattrDictionaryIter iter;

  for (guint i = 0; i < n_attributes; i++)
    search_entry (&self, mlattr_container_get_attribute (container, i), FALSE);
  for (guint i = 0; i < container->types->len; i++)
    search_entry (&self, &g_array_index (container->types, MlattrEntry, i), TRUE);
  search_operations (&self);

  for (guint i = 0; i < pending->len; i++)
    if (mlattr_dictionary_iter_init (&iter, container, g_array_index (pending, guint, i)))
      while (mlattr_dictionary_iter_next (&iter))
        mark (&self, iter.value.index);
  return self.is_used;
}
