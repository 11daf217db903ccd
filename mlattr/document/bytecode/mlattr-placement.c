/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/bytecode/mlattr-placement-private.h>

typedef struct
{
  MlattrPlacement *plan;
  MlattrBytecodeSource *source;
  MlattrEdit *const *edits;

  /* For each entry. */
  guint8 *has_other_users;
  guint8 *is_listed;
  guint *n_sparse_users;
} Planner;

static const MlattrSite *
get_site (Planner *self, guint index)
{
  return mlattr_source_get_site (&self->source->source, index);
}

static gboolean
was_stripped (Planner *self, guint entry)
{
  MlattrRange fields;
  guint64 type, length;

  if (mlattr_entry_get_code (mlattr_container_get_attribute (&self->source->container, entry),
                             &fields)
      != MLATTR_CODE_DENSE)
    return FALSE;

  fields.start += mlattr_decode_varint (fields.start, fields.end, &type);
  gsize spent = mlattr_decode_varint (fields.start, fields.end, &length);
  return spent == mlattr_measure_varint (length) + MLATTR_STRIP_MARK;
}

static gboolean
get_parts (Planner *self, guint entry, guint parts[2])
{
  return self->source->kinds[entry] == MLATTR_TENSOR_SPARSE
         && mlattr_get_sparse_parts (&self->source->container, entry, parts);
}

static void
overwrite (Planner *self, guint index)
{
  guint entry = get_site (self, index)->item, parts[2];
  gboolean leaves_data = self->source->kinds[entry] == MLATTR_TENSOR_STRINGS;
  gboolean is_sparse = get_parts (self, entry, parts);

  self->plan->overwrites[index] = TRUE;
  self->plan->is_stripped[entry] = self->edits[index]->for_all_users;
  for (int i = 0; is_sparse && i < 2; i++)
    {
      if (--self->n_sparse_users[parts[i]] > 0 || self->is_listed[parts[i]])
        continue;
      if (self->has_other_users[parts[i]])
        leaves_data = TRUE;
      else
        g_array_append_val (self->plan->orphans, parts[i]);
    }
  if (leaves_data)
    g_array_append_val (self->plan->leftovers, index);
}

/* Plans for the operations that own one entry, from the first of them. */
static void
plan_owners (Planner *self, guint first)
{
  guint entry = get_site (self, first)->item, stripped = G_MAXUINT, i = first;
  gboolean are_all_edited = TRUE;

  do
    {
      are_all_edited &= self->edits[i] != NULL;
      if (self->edits[i] != NULL && self->edits[i]->for_all_users)
        stripped = i;
    }
  while ((i = get_site (self, i)->next_sharer) != 0);

  if (!are_all_edited)
    return;

  if (self->n_sparse_users[entry] > 0
      || (stripped == G_MAXUINT && self->has_other_users[entry] && !was_stripped (self, entry)))
    g_array_append_val (self->plan->leftovers, first);
  else
    overwrite (self, stripped != G_MAXUINT ? stripped : first);
}

void
mlattr_placement_init (MlattrPlacement *self,
                       MlattrBytecodeSource *source,
                       MlattrEdit *const *edits)
{
  guint n_entries = source->container.attributes->len, n_sites = source->source.sites->len,
        parts[2];
  g_autofree guint8 *has_other_users = mlattr_find_other_users (&source->container, source->kinds);
  g_autofree guint8 *is_listed = g_malloc0 (n_entries);
  g_autofree guint *n_sparse_users = g_new0 (guint, n_entries);
  Planner planner = { self, source, edits, has_other_users, is_listed, n_sparse_users };

  *self = (MlattrPlacement){ g_malloc0 (n_sites), g_malloc0 (n_entries),
                             g_array_new (FALSE, FALSE, sizeof (guint)),
                             g_array_new (FALSE, FALSE, sizeof (guint)) };

  for (guint i = 0; i < n_sites; i++)
    is_listed[get_site (&planner, i)->item] = TRUE;
  for (guint i = 0; i < n_entries; i++)
    if (get_parts (&planner, i, parts))
      {
        n_sparse_users[parts[0]]++;
        n_sparse_users[parts[1]]++;
      }

  for (guint i = 0; i < n_sites; i++)
    {
      const MlattrSite *site = get_site (&planner, i);

      if (edits[i] == NULL)
        continue;
      if (mlattr_storage_has_key (site->storage) || site->ordinal >= source->n_uses)
        overwrite (&planner, i);
      else if (site->first_sharer == i)
        plan_owners (&planner, i);
    }
}

void
mlattr_placement_clear (MlattrPlacement *self)
{
  g_clear_pointer (&self->overwrites, g_free);
  g_clear_pointer (&self->is_stripped, g_free);
  g_clear_pointer (&self->orphans, g_array_unref);
  g_clear_pointer (&self->leftovers, g_array_unref);
}

void
mlattr_bytecode_source_find_leftovers (MlattrSource *source,
                                       MlattrEdit *const *edits,
                                       GArray *indices)
{
  g_auto (MlattrPlacement) plan;

  mlattr_placement_init (&plan, (MlattrBytecodeSource *) source, edits);
  g_array_append_vals (indices, plan.leftovers->data, plan.leftovers->len);
}
