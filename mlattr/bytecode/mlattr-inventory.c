/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-inventory-private.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/bytecode/mlattr-properties-private.h>

/* Many operations may share one large attribute, so the steps through them need a bound. */
#define FREE_STEPS (1 << 20)
#define STEPS_PER_BYTE 4

/* A path has two links, to the properties and their dictionary, before the levels of an
 * attribute. */
#define MAX_LINKS (MLATTR_MAX_NESTING + 2)

MlattrTensorKind
mlattr_classify_tensor (const MlattrEntry *entry)
{
  MlattrRange fields;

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

void
mlattr_inventory_init (MlattrInventory *self, const MlattrContainer *container, const guint8 *kinds)
{
  *self = (MlattrInventory){
    .container = container,
    .kinds = kinds,
    .has_no_tensor = g_malloc0 (container->attributes->len),
    .names_without_tensors = g_new0 (guint, container->properties->len),
    .steps_left = FREE_STEPS + STEPS_PER_BYTE * g_bytes_get_size (container->bytes),
    .path = g_new (MlattrLink, MAX_LINKS + 1),
    .uses = g_array_new (FALSE, FALSE, sizeof (MlattrTensorPath)),
    .links = g_array_new (FALSE, FALSE, sizeof (MlattrLink)),
    .references = g_array_new (FALSE, FALSE, sizeof (MlattrRange)),
  };
}

void
mlattr_inventory_clear (MlattrInventory *self)
{
  g_clear_pointer (&self->has_no_tensor, g_free);
  g_clear_pointer (&self->names_without_tensors, g_free);
  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->uses, g_array_unref);
  g_clear_pointer (&self->links, g_array_unref);
  g_clear_pointer (&self->references, g_array_unref);
}

static void
add_use (MlattrInventory *self, guint depth, MlattrRange attribute, gboolean is_nested)
{
  MlattrTensorPath use = {
    .entry = self->path[depth].reference.index,
    .attribute = attribute,
    .is_nested = is_nested,
    .first_link = self->links->len,
    .n_links = depth + 1,
  };

  g_array_append_vals (self->links, self->path, use.n_links);
  g_array_append_val (self->uses, use);
  self->steps_left -= use.n_links;
}

/* Searches the attribute that `path[depth]` leads to. Returns whether there is a tensor in it. */
static gboolean
search (MlattrInventory *self, guint depth, MlattrRange attribute, gboolean is_nested)
{
  guint entry = self->path[depth].reference.index;
  gboolean has_tensors = FALSE;
  MlattrContainerAttrIter iter;

  if (self->kinds[entry] != MLATTR_TENSOR_NONE)
    {
      add_use (self, depth, attribute, is_nested);
      return TRUE;
    }
  if (self->has_no_tensor[entry]
      || !mlattr_container_attr_iter_init (&iter, self->container, entry))
    return FALSE;

  if (depth == MAX_LINKS)
    self->steps_left = -1;
  while (self->steps_left-- >= 0 && mlattr_container_attr_iter_next (&iter))
    {
      self->path[depth + 1] = iter.link;
      has_tensors |= search (self, depth + 1, attribute, TRUE);
    }

  self->has_no_tensor[entry] = !has_tensors;
  return has_tensors;
}

static gboolean
peek_reference (const MlattrContainer *container, guint entry, MlattrRange *symbol)
{
  MlattrRange fields;
  guint64 name;

  if (mlattr_entry_get_code (mlattr_container_get_attribute (container, entry), &fields)
      != MLATTR_CODE_FLAT_SYMBOL_REF)
    return FALSE;

  return mlattr_decode_varint (fields.start, fields.end, &name) > 0
         && name < container->attributes->len
         && mlattr_container_peek_string (container, name, symbol);
}

/* Searches one of the operation's own attributes. Returns whether it has a tensor, or defines or
 * names a symbol. */
static gboolean
search_attribute (MlattrInventory *self, guint depth, MlattrRange name)
{
  guint entry = self->path[depth].reference.index;
  MlattrRange symbol;

  if (search (self, depth, name, FALSE))
    return TRUE;

  if (mlattr_range_is (name, "sym_name")
      && mlattr_container_peek_string (self->container, entry, &self->symbol))
    return TRUE;

  if (!peek_reference (self->container, entry, &symbol))
    return FALSE;
  g_array_append_val (self->references, symbol);
  return TRUE;
}

/* This second bit of `has_no_tensor` says that a dictionary has no symbols either. It is separate,
 * because a dictionary that was searched as a nested value was not searched for symbols. */
#define HAS_NO_SYMBOLS 2

static void
search_dictionary (MlattrInventory *self, guint depth)
{
  guint entry = self->path[depth].reference.index;
  gboolean is_of_interest = FALSE;
  MlattrContainerAttrIter iter;

  if (self->has_no_tensor[entry] & HAS_NO_SYMBOLS)
    return;
  if (!mlattr_container_attr_iter_init (&iter, self->container, entry) || !iter.is_dictionary)
    {
      search (self, depth, (MlattrRange){ NULL }, FALSE);
      return;
    }

  while (self->steps_left-- >= 0 && mlattr_container_attr_iter_next (&iter))
    {
      MlattrRange name = { NULL };

      mlattr_container_peek_string (self->container, iter.name, &name);
      self->path[depth + 1] = iter.link;
      is_of_interest |= search_attribute (self, depth + 1, name);
    }

  if (!is_of_interest)
    self->has_no_tensor[entry] = TRUE | HAS_NO_SYMBOLS;
}

static void
search_properties (MlattrInventory *self, const MlattrOperationRecord *operation)
{
  guint *name_without_tensors = &self->names_without_tensors[operation->properties.index];
  MlattrProperties properties;

  if (*name_without_tensors == operation->name + 1)
    return;

  self->is_opaque = !mlattr_read_properties (self->container, operation, &properties);
  if (self->is_opaque)
    return;

  self->path[0] = (MlattrLink){ .reference = operation->properties, .is_properties = TRUE };
  for (guint i = 0; i < properties.n_values; i++)
    {
      const MlattrProperty *property = &properties.values[i];
      const guint8 *name = (const guint8 *) property->name;

      if (property->reference.at.start == NULL)
        continue;

      self->path[1] = (MlattrLink){ property->reference, property->is_optional };
      if (properties.is_one_attribute)
        search_dictionary (self, 1);
      else
        search_attribute (self, 1, (MlattrRange){ name, name + strlen (property->name) });
    }
  self->is_symbol_a_property = self->symbol.start != NULL && !properties.is_one_attribute;
  if (self->uses->len == 0 && self->references->len == 0 && self->symbol.start == NULL)
    *name_without_tensors = operation->name + 1;
}

void
mlattr_inventory_scan (MlattrInventory *self, MlattrWalker *walker)
{
  const MlattrOperationRecord *operation = &walker->operation;

  self->uses->len = self->links->len = self->references->len = 0;
  self->symbol = (MlattrRange){ NULL };
  self->is_opaque = self->is_symbol_a_property = FALSE;

  if (operation->properties.at.start != NULL)
    search_properties (self, operation);

  if (operation->dictionary.at.start != NULL)
    {
      self->path[0] = (MlattrLink){ .reference = operation->dictionary };
      search_dictionary (self, 0);
    }

  if (self->steps_left < 0)
    mlattr_cursor_check (&walker->cursor,
                         mlattr_fail (walker->cursor.error, LIMIT,
                                      "an attribute contains itself, or passes the limit on "
                                      "nesting or on the expansion of shared entries"));
}

gboolean
mlattr_inventory_next (MlattrInventory *self, MlattrWalker *walker)
{
  MlattrStep step;

  do
    step = mlattr_walker_next (walker);
  while (step != MLATTR_STEP_OPERATION && step != MLATTR_STEP_DONE);

  if (step == MLATTR_STEP_DONE)
    return FALSE;

  mlattr_inventory_scan (self, walker);
  return mlattr_cursor_is_ok (&walker->cursor);
}
