/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/bytecode/mlattr-placement-private.h>

#include <mlattr/bytecode/dialects/mlattr-quant-private.h>
#include <mlattr/bytecode/mlattr-container-attributes-private.h>

/* This is what the planner knows of one entry. Each use of the entry has one constant or more, and
 * a "user" here is the index of the first. The main user is the entry-level one if that is edited,
 * and otherwise the first that is edited. The other edited users share its new entry if their
 * result is the same. */
typedef struct
{
  guint main_user;  /* 1 + the main user, or 0 if no user is edited */
  guint n_parents;  /* the sparse constants and the types that it is a part of */
  guint main_entry; /* the new entry with the main user's result, if it has one; else 0 */
  guint copy;       /* the entry with the old data, if unedited users had to move; else 0 */
  guint is_used : 1;
  guint has_unedited_users : 1;
  guint has_single_user_edits : 1; /* edits that are not for all users */
  guint is_overwritten : 1;
} EntryState;

typedef struct
{
  MlattrPlacement *placement;
  MlattrRevision *revision;
  MlattrBytecodeSource *source;
  EntryState *states;
  guint n_entries; /* with the new ones */
} Planner;

static guint
get_entry (Planner *self, guint record)
{
  return mlattr_source_get_record (&self->source->source, record)->item;
}

/* A resource or parameter that keeps its key keeps its entry too. */
static const MlattrEdit *
get_change (Planner *self, guint record)
{
  return self->revision->keeps_key[record] ? NULL : self->revision->edits[record];
}

static gboolean
is_changed (Planner *self, guint user)
{
  guint n_records = mlattr_bytecode_source_count_literals (self->source, get_entry (self, user));

  for (guint i = 0; i < n_records; i++)
    if (get_change (self, user + i) != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
have_same_result (Planner *self, guint a, guint b)
{
  guint n_records = mlattr_bytecode_source_count_literals (self->source, get_entry (self, a));

  for (guint i = 0; i < n_records && a != b; i++)
    {
      const MlattrEdit *x = get_change (self, a + i), *y = get_change (self, b + i);

      if (x == NULL && y == NULL)
        continue;
      /* New keys always differ. */
      if (x == NULL || y == NULL || x->own_key != NULL
          || !mlattr_edit_has_same_data (x, y, &self->source->source))
        return FALSE;
    }
  return TRUE;
}

static void
count_users (Planner *self)
{

  for (guint record = 0; record < self->source->source.records->len; record++)
    {
      EntryState *state = &self->states[get_entry (self, record)];
      const MlattrEdit *edit = get_change (self, record);

      state->is_used = TRUE;
      state->has_single_user_edits |= edit != NULL && !edit->is_for_all_users;
      if (mlattr_bytecode_source_get_record (self->source, record)->literal > 0)
        continue;

      if (!is_changed (self, record))
        state->has_unedited_users = TRUE;
      else if (state->main_user == 0
               || mlattr_bytecode_source_is_entry_level (self->source, record))
        state->main_user = record + 1;
    }
}

static void
count_parents (Planner *self)
{
  const MlattrContainer *container = &self->source->container;
  g_autofree guint8 *has_scales = mlattr_find_scale_tensors (container);
  guint parts[2];

  for (guint i = 0; i < container->attributes->len; i++)
    {
      self->states[i].n_parents += has_scales[i];
      if (!mlattr_get_sparse_parts (container, i, parts))
        continue;

      self->states[parts[0]].n_parents++;
      self->states[parts[1]].n_parents++;
    }
}

static void
assign (Planner *self, guint entry, MlattrEntryContent content, guint first_record)
{
  MlattrAssignment assignment = { .entry = entry,
                                  .content = content,
                                  .first_record = first_record };

  g_array_append_val (self->placement->assignments, assignment);
}

static guint
append (Planner *self, MlattrEntryContent content, guint first_record)
{
  assign (self, self->n_entries, content, first_record);
  return self->n_entries++;
}

static void
add_leftover (Planner *self, guint record)
{
  GArray *leftovers = self->placement->leftovers;

  if (leftovers->len == 0 || g_array_index (leftovers, guint, leftovers->len - 1) != record)
    g_array_append_val (leftovers, record);
}

static void
release_part (Planner *self, guint part, guint sparse)
{
  EntryState *state = &self->states[part];
  guint record = self->states[sparse].main_user - 1;

  if (--state->n_parents > 0 || state->is_used)
    return;

  if (!mlattr_bytecode_source_is_possibly_used (self->source, part))
    assign (self, part, MLATTR_ENTRY_CONTENT_NOTHING, record);
  else if (self->states[sparse].has_single_user_edits
           || self->source->kinds[part] != MLATTR_TENSOR_DENSE)
    add_leftover (self, record);
  else
    assign (self, part, MLATTR_ENTRY_CONTENT_ZEROS, record);
}

static void
overwrite (Planner *self, guint entry)
{
  EntryState *state = &self->states[entry];
  guint parts[2];

  state->is_overwritten = TRUE;
  assign (self, entry, MLATTR_ENTRY_CONTENT_EDITED, state->main_user - 1);

  /* The old strings stay in the string table, which they share with all names. */
  if (self->source->kinds[entry] == MLATTR_TENSOR_STRINGS && !state->has_unedited_users)
    add_leftover (self, state->main_user - 1);

  /* Unedited users move to a copy of a sparse constant, which still needs its parts. */
  if (state->has_unedited_users
      || !mlattr_get_sparse_parts (&self->source->container, entry, parts))
    return;

  release_part (self, parts[0], entry);
  release_part (self, parts[1], entry);
}

static void
decide (Planner *self, guint entry)
{
  const EntryState *state = &self->states[entry];

  if (state->main_user == 0)
    return;

  if (self->source->entry_level_records[entry] != 0)
    {
      if (self->source->entry_level_records[entry] == state->main_user)
        overwrite (self, entry);
      return;
    }

  if (state->has_unedited_users || state->n_parents > 0)
    return;
  if (state->has_single_user_edits && mlattr_bytecode_source_is_possibly_used (self->source, entry))
    add_leftover (self, state->main_user - 1);
  else
    overwrite (self, entry);
}

/* Returns the new entry of a user, or 0 if it stays. */
static guint
move (Planner *self, guint user)
{
  EntryState *state = &self->states[get_entry (self, user)];

  if (!is_changed (self, user))
    {
      if (state->is_overwritten && state->copy == 0)
        state->copy = append (self, MLATTR_ENTRY_CONTENT_COPY, user);
      return state->copy;
    }

  if (!have_same_result (self, user, state->main_user - 1))
    return append (self, MLATTR_ENTRY_CONTENT_EDITED, user);
  if (!state->is_overwritten && state->main_entry == 0)
    state->main_entry = append (self, MLATTR_ENTRY_CONTENT_EDITED, state->main_user - 1);
  return state->main_entry;
}

void
mlattr_placement_init (MlattrPlacement *self, MlattrRevision *revision)
{
  MlattrBytecodeSource *source = (MlattrBytecodeSource *) revision->source;
  guint n_entries = source->container.attributes->len;
  g_autofree EntryState *states = g_new0 (EntryState, n_entries);
  Planner planner = {
    .placement = self,
    .revision = revision,
    .source = source,
    .states = states,
    .n_entries = n_entries,
  };

  *self = (MlattrPlacement){
    .assignments = g_array_new (FALSE, FALSE, sizeof (MlattrAssignment)),
    .moves = g_new0 (guint, source->tensor_uses->len),
    .leftovers = g_array_new (FALSE, FALSE, sizeof (guint)),
  };
  count_users (&planner);
  count_parents (&planner);

  /* Sparse constants come first, since they may free the entries of their parts. */
  for (guint i = 0; i < n_entries; i++)
    if (source->kinds[i] == MLATTR_TENSOR_SPARSE)
      decide (&planner, i);
  for (guint i = 0; i < n_entries; i++)
    if (source->kinds[i] != MLATTR_TENSOR_SPARSE)
      decide (&planner, i);

  for (guint i = 0; i < source->tensor_uses->len; i++)
    {
      self->moves[i] =
          move (&planner, mlattr_bytecode_source_get_tensor_use (source, i)->first_record);
      self->n_moves += self->moves[i] != 0;
    }
}

void
mlattr_placement_clear (MlattrPlacement *self)
{
  g_clear_pointer (&self->assignments, g_array_unref);
  g_clear_pointer (&self->moves, g_free);
  g_clear_pointer (&self->leftovers, g_array_unref);
}

void
mlattr_bytecode_source_find_leftovers (MlattrRevision *revision, GArray *indices)
{
  g_auto (MlattrPlacement) placement;

  mlattr_placement_init (&placement, revision);
  g_array_append_vals (indices, placement.leftovers->data, placement.leftovers->len);
}
