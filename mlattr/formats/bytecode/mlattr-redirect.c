/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/bytecode/mlattr-redirect-private.h>

typedef struct
{
  const MlattrContainer *container;
  MlattrTables *tables;
  MlattrSink *errors;

  /* Of the current operation. */
  MlattrInventory inventory;
  const guint *moves;
} Redirector;

static const MlattrLink *
get_link (Redirector *self, guint use, guint depth)
{
  guint first = mlattr_inventory_get_use (&self->inventory, use)->first_link;

  return &g_array_index (self->inventory.links, MlattrLink, first + depth);
}

static void list_splices (Redirector *self, guint first, guint end, guint depth, GArray *splices);

static MlattrRange
copy_spliced (Redirector *self, MlattrRange range, GArray *splices)
{
  g_auto (MlattrSink) copy = { 0 };

  mlattr_write_spliced (&copy, range, splices);
  return mlattr_tables_keep (self->tables, &copy, self->errors);
}

/* The uses from @first to before @end go through one link at @depth. Returns whether that must lead
 * elsewhere, and sets @index to where. */
static gboolean
redirect_link (Redirector *self, guint first, guint end, guint depth, guint *index)
{
  const MlattrLink *link = get_link (self, first, depth);

  if (mlattr_inventory_get_use (&self->inventory, first)->n_links == depth + 1)
    {
      *index = self->moves[first];
      return *index != 0;
    }

  g_autoptr (GArray) splices = g_array_new (FALSE, FALSE, sizeof (MlattrSplice));
  list_splices (self, first, end, depth + 1, splices);
  if (splices->len == 0)
    return FALSE;

  if (link->is_properties)
    {
      MlattrRange copy = copy_spliced (
          self, g_array_index (self->container->properties, MlattrRange, link->reference.index),
          splices);

      *index = self->tables->properties->len;
      g_array_append_val (self->tables->properties, copy);
      return TRUE;
    }

  const MlattrEntry *old = mlattr_container_get_attribute (self->container, link->reference.index);
  MlattrItem copy = { .head = copy_spliced (self, old->data, splices), .dialect = old->dialect };
  *index = self->tables->attributes->len;
  g_array_append_val (self->tables->attributes, copy);
  return TRUE;
}

/* An inventory searches depth first, so the uses that go through one link are neighbours. */
static void
list_splices (Redirector *self, guint first, guint end, guint depth, GArray *splices)
{
  for (guint next = first, index; first < end; first = next)
    {
      const MlattrLink *link = get_link (self, first, depth);

      while (next < end
             && get_link (self, next, depth)->reference.at.start == link->reference.at.start)
        next++;
      if (!redirect_link (self, first, next, depth, &index))
        continue;

      MlattrSplice splice = { .at = link->reference.at,
                              .value = link->is_optional ? 2 * (guint64) index + 1 : index };
      g_array_append_val (splices, splice);
    }
}

void
mlattr_redirect_uses (MlattrBytecodeSource *source,
                      const guint *moves,
                      MlattrTables *tables,
                      MlattrSink *errors)
{
  g_autoptr (GError) unexpected = NULL; /* the file was walked when it was opened */
  g_autoptr (GArray) splices = g_array_new (FALSE, FALSE, sizeof (MlattrSplice));
  g_auto (MlattrSink) ir = { 0 };
  g_auto (MlattrWalker) walker;
  Redirector self = {
    .container = &source->container,
    .tables = tables,
    .errors = errors,
    .moves = moves,
  };

  mlattr_walker_init (&walker, self.container, &unexpected);
  mlattr_inventory_init (&self.inventory, self.container, source->kinds);
  for (; mlattr_inventory_next (&self.inventory, &walker); self.moves += self.inventory.uses->len)
    list_splices (&self, 0, self.inventory.uses->len, 0, splices);
  mlattr_inventory_clear (&self.inventory);

  mlattr_write_spliced_ir (&ir, self.container, splices);
  tables->ir = mlattr_tables_keep (tables, &ir, errors);
}
