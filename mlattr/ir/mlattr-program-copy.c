/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-program-attributes-private.h>

#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/base/mlattr-permissions-private.h>

static void
copy_all_but_graph (MlattrProgram *self, MlattrProgram *other)
{
  self->file = other->file != NULL ? g_atomic_rc_box_acquire (other->file) : NULL;
  self->origin = other->origin != NULL ? g_atomic_rc_box_acquire (other->origin) : NULL;
  g_set_object (&self->layouts, other->layouts);
  self->root = other->root;
  self->is_edited = other->is_edited;
  self->has_dropped = other->has_dropped;
  self->has_lost_symbol = other->has_lost_symbol;
  self->drops_all_unused = other->drops_all_unused;
  self->allows_leftovers = other->allows_leftovers;
  mlattr_object_inherit_read_permissions (self, other);

  for (guint i = 0; i < other->entries->len; i++)
    g_ptr_array_add (self->entries, other->entries->pdata[i] != NULL
                                        ? g_object_ref (other->entries->pdata[i])
                                        : NULL);
  for (guint i = 0; i < other->names->len; i++)
    {
      MlattrNameData name = g_array_index (other->names, MlattrNameData, i);

      g_object_ref (name.attribute);
      g_ref_string_acquire (name.text);
      g_array_append_val (self->names, name);
    }
}

static void
share_array (GArray **array, GArray *other)
{
  g_array_unref (*array);
  *array = g_array_ref (other);
}

MlattrProgram *
mlattr_program_share (MlattrProgram *self)
{
  MlattrProgram *shared = mlattr_program_new ();

  copy_all_but_graph (shared, self);
  share_array (&shared->operations, self->operations);
  share_array (&shared->values, self->values);
  share_array (&shared->uses, self->uses);
  share_array (&shared->blocks, self->blocks);
  share_array (&shared->regions, self->regions);
  share_array (&shared->successors, self->successors);
  shared->is_frozen = TRUE;
  return shared;
}

static void
append_arrays (MlattrProgram *self, MlattrProgram *other)
{
  g_array_append_vals (self->operations, other->operations->data, other->operations->len);
  g_array_append_vals (self->values, other->values->data, other->values->len);
  g_array_append_vals (self->uses, other->uses->data, other->uses->len);
  g_array_append_vals (self->blocks, other->blocks->data, other->blocks->len);
  g_array_append_vals (self->regions, other->regions->data, other->regions->len);
  g_array_append_vals (self->successors, other->successors->data, other->successors->len);
}

MlattrProgram *
mlattr_program_copy (MlattrProgram *self)
{
  MlattrProgram *copy = mlattr_program_new ();

  copy_all_but_graph (copy, self);
  append_arrays (copy, self);
  return copy;
}

/* These are added to the ids of a program that joins another. */
typedef struct
{
  guint operations;
  guint values;
  guint uses;
  guint blocks;
  guint regions;
  guint successors;
  guint entries;
} Offsets;

static inline void
shift (guint *id, guint offset)
{
  if (*id != MLATTR_NO_INDEX)
    *id += offset;
}

static void
shift_operation (MlattrOperationData *self, const Offsets *by)
{
  shift (&self->location, by->entries);
  shift (&self->properties, by->entries);
  shift (&self->attributes, by->entries);
  shift (&self->block, by->blocks);
  shift (&self->previous, by->operations);
  shift (&self->next, by->operations);
  shift (&self->first_operand, by->uses);
  shift (&self->first_result, by->values);
  shift (&self->first_successor, by->successors);
  shift (&self->first_region, by->regions);
  shift (&self->last_region, by->regions);
}

static void
shift_value (MlattrValueData *self, const Offsets *by)
{
  shift (&self->type, by->entries);
  shift (&self->location, by->entries);
  shift (&self->operation, by->operations);
  shift (&self->block, by->blocks);
  shift (&self->next_argument, by->values);
  shift (&self->first_use, by->uses);
}

static void
shift_use (MlattrUseData *self, const Offsets *by)
{
  shift (&self->value, by->values);
  shift (&self->operation, by->operations);
  shift (&self->previous, by->uses);
  shift (&self->next, by->uses);
}

static void
shift_block (MlattrBlockData *self, const Offsets *by)
{
  shift (&self->region, by->regions);
  shift (&self->next, by->blocks);
  shift (&self->first_argument, by->values);
  shift (&self->last_argument, by->values);
  shift (&self->first_operation, by->operations);
  shift (&self->last_operation, by->operations);
}

static void
shift_region (MlattrRegionData *self, const Offsets *by)
{
  shift (&self->operation, by->operations);
  shift (&self->next, by->regions);
  shift (&self->first_block, by->blocks);
  shift (&self->last_block, by->blocks);
}

static guint *
map_names (MlattrProgram *self, MlattrProgram *other)
{
  guint *ids = g_new (guint, other->names->len);

  for (guint i = 0; i < other->names->len; i++)
    {
      gsize length;
      const guint8 *name = mlattr_string_attr_get_data (
          g_array_index (other->names, MlattrNameData, i).attribute, &length);

      ids[i] = mlattr_program_intern_name (self, (const char *) name, length);
    }
  return ids;
}

void
mlattr_program_absorb (MlattrProgram *self, MlattrProgram *other, guint *offsets)
{
  g_autofree guint *names = map_names (self, other);
  Offsets by = {
    .operations = offsets[MLATTR_PART_OPERATION] = self->operations->len,
    .values = offsets[MLATTR_PART_VALUE] = self->values->len,
    .uses = self->uses->len,
    .blocks = offsets[MLATTR_PART_BLOCK] = self->blocks->len,
    .regions = offsets[MLATTR_PART_REGION] = self->regions->len,
    .successors = self->successors->len,
    .entries = mlattr_program_count_file_entries (self) + self->entries->len,
  };

  append_arrays (self, other);
  for (guint i = 0; i < other->entries->len; i++)
    g_ptr_array_add (self->entries, g_steal_pointer (&other->entries->pdata[i]));

  for (guint i = by.operations; i < self->operations->len; i++)
    {
      MlattrOperationData *operation = mlattr_program_get_operation (self, i);

      shift_operation (operation, &by);
      operation->name = names[operation->name];
    }
  for (guint i = by.values; i < self->values->len; i++)
    shift_value (mlattr_program_get_value (self, i), &by);
  for (guint i = by.uses; i < self->uses->len; i++)
    shift_use (mlattr_program_get_use (self, i), &by);
  for (guint i = by.blocks; i < self->blocks->len; i++)
    shift_block (mlattr_program_get_block (self, i), &by);
  for (guint i = by.regions; i < self->regions->len; i++)
    shift_region (mlattr_program_get_region (self, i), &by);
  for (guint i = by.successors; i < self->successors->len; i++)
    shift (&g_array_index (self->successors, guint, i), by.blocks);

  self->is_edited |= other->is_edited;
  self->has_lost_symbol |= other->has_lost_symbol;
  if (self->layouts == NULL)
    g_set_object (&self->layouts, other->layouts);
  mlattr_object_inherit_read_permissions (self, other);
}

static gboolean
keep_entry (MlattrProgram *self, GPtrArray *kept, guint entry, GType class, GError **error)
{
  GError *failure = NULL;
  gpointer value = mlattr_program_read (self, entry, class, &failure);

  if (value != NULL && kept->pdata[entry] == NULL)
    kept->pdata[entry] = g_object_ref (value);
  return mlattr_pass_error (failure, error);
}

gboolean
mlattr_program_detach_from_file (MlattrProgram *self, GError **error)
{
  g_autoptr (GPtrArray) kept = g_ptr_array_new_with_free_func (mlattr_unref_if_set);

  g_ptr_array_set_size (kept, self->file->n_entries);
  for (guint i = 0; i < self->operations->len; i++)
    {
      const MlattrOperationData *operation = mlattr_program_get_operation (self, i);

      if (!keep_entry (self, kept, operation->properties, MLATTR_TYPE_ATTRIBUTE, error)
          || !keep_entry (self, kept, operation->attributes, MLATTR_TYPE_DICTIONARY_ATTR, error)
          || !keep_entry (self, kept, operation->location, MLATTR_TYPE_LOCATION, error))
        return FALSE;
    }
  for (guint i = 0; i < self->values->len; i++)
    {
      const MlattrValueData *value = mlattr_program_get_value (self, i);

      if (!keep_entry (self, kept, value->type, MLATTR_TYPE_TYPE, error)
          || !keep_entry (self, kept, value->location, MLATTR_TYPE_LOCATION, error))
        return FALSE;
    }

  g_ptr_array_unref (self->entries);
  self->entries = g_steal_pointer (&kept);
  g_clear_pointer (&self->file, mlattr_program_file_unref);
  self->root = MLATTR_NO_INDEX;
  for (guint i = 0; i < self->operations->len; i++)
    if (mlattr_program_get_operation (self, i)->symbol != NULL)
      mlattr_program_update_symbol (self, i);
  return TRUE;
}
