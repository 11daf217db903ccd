/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-inventory-private.h>

#include <mlattr/bytecode/mlattr-properties-private.h>

/* Many operations may share one large dictionary, so the steps through them need a bound. */
#define FREE_STEPS (1 << 20)

static gboolean
starts_with (MlattrRange text, const char *prefix)
{
  return mlattr_range_get_size (text) >= strlen (prefix)
         && memcmp (text.start, prefix, strlen (prefix)) == 0;
}

static MlattrTensorKind
classify (const MlattrEntry *entry)
{
  MlattrRange fields;

  if (entry->flavor == MLATTR_FLAVOR_TEXT)
    return starts_with (entry->data, "dense<") || starts_with (entry->data, "sparse<")
               ? MLATTR_TENSOR_TEXT
               : MLATTR_TENSOR_NONE;

  switch (mlattr_entry_get_code (entry, &fields))
    {
    case MLATTR_CODE_DENSE:
      return MLATTR_TENSOR_DENSE;
    case MLATTR_CODE_DENSE_STRINGS:
      return MLATTR_TENSOR_STRINGS;
    case MLATTR_CODE_SPARSE:
      return MLATTR_TENSOR_SPARSE;
    case MLATTR_CODE_DENSE_RESOURCE:
      return MLATTR_TENSOR_RESOURCE;
    default:
      return MLATTR_TENSOR_NONE;
    }
}

guint8 *
mlattr_classify_tensors (const MlattrContainer *container)
{
  guint8 *kinds = g_malloc (container->attributes->len + 1);

  for (guint i = 0; i < container->attributes->len; i++)
    kinds[i] = classify (mlattr_container_get_attribute (container, i));
  return kinds;
}

gboolean
mlattr_get_sparse_parts (const MlattrContainer *container, guint attribute, guint parts[2])
{
  g_autoptr (GError) damage = NULL;
  MlattrCursor cursor = mlattr_container_read (
      container, mlattr_container_get_attribute (container, attribute)->data, &damage);

  mlattr_cursor_read (&cursor); /* the code */
  mlattr_cursor_read (&cursor); /* the type */
  for (int i = 0; i < 2; i++)
    parts[i] = mlattr_cursor_read_index (&cursor, container->attributes->len, "attribute");
  return damage == NULL;
}

gboolean
mlattr_may_own_tensors (const MlattrContainer *container, const MlattrOperationRecord *operation)
{
  const MlattrOperationName *name =
      mlattr_container_get_operation_name (container, operation->name);

  return mlattr_container_get_dialect (container, name->dialect)->flavor != MLATTR_FLAVOR_VHLO
         || mlattr_range_is (mlattr_container_get_string (container, name->name), "constant_v1");
}

typedef struct
{
  const MlattrContainer *container;
  const guint8 *kinds;
  MlattrUseFunc func;
  gpointer user_data;
  guint8 *is_barren; /* for each attribute: it is known to hold neither tensors nor a symbol */
  gint64 steps_left;

  GArray *found; /* the uses of the current operation */
  MlattrRange symbol;
  guint n_uses;
} Visitor;

static void
search_dictionary (Visitor *self, MlattrReference dictionary, MlattrReference properties)
{
  MlattrDictionaryIter iter;
  MlattrRange name;
  gboolean is_barren = TRUE;

  if (self->is_barren[dictionary.index]
      || !mlattr_dictionary_iter_init (&iter, self->container, dictionary.index))
    return;

  for (; mlattr_dictionary_iter_next (&iter); self->steps_left--)
    {
      if (self->kinds[iter.value.index] != MLATTR_TENSOR_NONE)
        g_array_append_val (self->found, ((MlattrUse){ .value = iter.value,
                                                       .properties = properties,
                                                       .dictionary = dictionary }));
      else if (!mlattr_container_peek_string (self->container, iter.name, &name)
               || !mlattr_range_is (name, "sym_name")
               || !mlattr_container_peek_string (self->container, iter.value.index, &self->symbol))
        continue;
      is_barren = FALSE;
    }
  self->is_barren[dictionary.index] = is_barren;
}

static void
search_properties (Visitor *self, const MlattrOperationRecord *operation)
{
  MlattrProperties properties;

  if (!mlattr_read_properties (self->container, operation, &properties))
    return;
  if (properties.is_one_attribute)
    {
      search_dictionary (self, properties.values[0].reference, operation->properties);
      return;
    }

  for (guint i = 0; i < properties.n_values; i++)
    {
      const MlattrProperty *property = &properties.values[i];
      MlattrReference value = properties.values[i].reference;

      if (value.at.start == NULL)
        continue;
      if (self->kinds[value.index] != MLATTR_TENSOR_NONE)
        g_array_append_val (self->found, ((MlattrUse){ .value = value,
                                                       .is_optional = property->is_optional,
                                                       .properties = operation->properties }));
      else if (g_str_equal (property->name, "sym_name"))
        mlattr_container_peek_string (self->container, value.index, &self->symbol);
    }
}

static MlattrRange
get_location_name (const MlattrContainer *container, guint location)
{
  MlattrRange fields, name = { NULL };
  guint64 index;

  if (mlattr_entry_get_code (mlattr_container_get_attribute (container, location), &fields)
          == MLATTR_CODE_NAME_LOC
      && mlattr_decode_varint (fields.start, fields.end, &index) > 0
      && index < container->attributes->len)
    mlattr_container_peek_string (container, index, &name);
  return name;
}

static void
visit_operation (Visitor *self, const MlattrOperationRecord *operation)
{
  self->symbol = (MlattrRange){ NULL };
  if (operation->properties.at.start != NULL)
    search_properties (self, operation);
  if (operation->dictionary.at.start != NULL)
    search_dictionary (self, operation->dictionary, (MlattrReference){ 0 });
  if (self->found->len == 0)
    return;

  for (guint i = 0; i < self->found->len; i++)
    {
      MlattrUse *use = &g_array_index (self->found, MlattrUse, i);

      use->ordinal = self->n_uses++;
      use->symbol = self->symbol;
      use->location_name = get_location_name (self->container, operation->location);
      self->func (use, self->user_data);
    }
  g_array_set_size (self->found, 0);
}

gboolean
mlattr_visit_uses (const MlattrContainer *container,
                   const guint8 *kinds,
                   MlattrUseFunc func,
                   gpointer user_data,
                   GError **error)
{
  g_autofree guint8 *is_barren = g_malloc0 (container->attributes->len + 1);
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (MlattrUse));
  Visitor self = { container, kinds,     func,
                   user_data, is_barren, FREE_STEPS + 2 * g_bytes_get_size (container->bytes),
                   found };
  GError *failure = NULL;
  g_auto (MlattrWalker) walker;

  mlattr_walker_init (&walker, container, &failure);
  for (MlattrStep step; (step = mlattr_walker_next (&walker)) != MLATTR_STEP_DONE;)
    {
      if (step == MLATTR_STEP_OPERATION && mlattr_may_own_tensors (container, &walker.operation))
        visit_operation (&self, &walker.operation);
      if (self.steps_left < 0)
        mlattr_cursor_check (
            &walker.cursor,
            mlattr_fail (&failure, LIMIT, "shared dictionaries pass the expansion limit"));
    }
  return mlattr_pass_error (failure, error);
}
