/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-program-private.h>

#include <mlattr/base/mlattr-limits.h>
#include <mlattr/ir/mlattr-handle-private.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>

/* Up to this many names are searched without a hash table. Each new operation without operands
 * starts in a program of its own, which is too small to need one. */
#define MAX_SEARCHED_NAMES 4

G_DEFINE_FINAL_TYPE (MlattrProgram, mlattr_program, G_TYPE_OBJECT)

static void
origin_clear (gpointer data)
{
  MlattrProgramOrigin *origin = data;

  origin->free_data (origin->data);
}

static void
mlattr_program_finalize (GObject *object)
{
  MlattrProgram *self = MLATTR_PROGRAM (object);

  mlattr_program_free_handles (self);
  g_mutex_clear (&self->handle_lock);
  g_array_unref (self->operations);
  g_array_unref (self->values);
  g_array_unref (self->uses);
  g_array_unref (self->blocks);
  g_array_unref (self->regions);
  g_array_unref (self->successors);
  g_array_unref (self->names);
  g_ptr_array_unref (self->entries);
  g_clear_pointer (&self->name_ids, g_hash_table_unref);
  g_clear_pointer (&self->file, mlattr_program_file_unref);
  if (self->origin != NULL)
    g_atomic_rc_box_release_full (self->origin, origin_clear);
  g_clear_object (&self->layouts);
  G_OBJECT_CLASS (mlattr_program_parent_class)->finalize (object);
}

static void
mlattr_program_class_init (MlattrProgramClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_program_finalize;
}

static void
name_clear (gpointer data)
{
  MlattrNameData *name = data;

  g_object_unref (name->attribute);
  g_ref_string_release (name->text);
}

static void
mlattr_program_init (MlattrProgram *self)
{
  self->operations = g_array_new (FALSE, FALSE, sizeof (MlattrOperationData));
  self->values = g_array_new (FALSE, FALSE, sizeof (MlattrValueData));
  self->uses = g_array_new (FALSE, FALSE, sizeof (MlattrUseData));
  self->blocks = g_array_new (FALSE, FALSE, sizeof (MlattrBlockData));
  self->regions = g_array_new (FALSE, FALSE, sizeof (MlattrRegionData));
  self->successors = g_array_new (FALSE, FALSE, sizeof (guint));
  self->names = g_array_new (FALSE, FALSE, sizeof (MlattrNameData));
  g_array_set_clear_func (self->names, name_clear);
  self->entries = g_ptr_array_new_with_free_func (mlattr_unref_if_set);
  self->root = MLATTR_NO_INDEX;
  g_mutex_init (&self->handle_lock);
}

MlattrProgram *
mlattr_program_new (void)
{
  return g_object_new (MLATTR_TYPE_PROGRAM, NULL);
}

void
mlattr_program_set_origin (MlattrProgram *self, const MlattrProgramOrigin *origin)
{
  self->origin = g_atomic_rc_box_new (MlattrProgramOrigin);
  *self->origin = *origin;
}

guint
mlattr_program_get_enclosing_symbol (const MlattrProgram *self, guint operation)
{
  do
    operation = mlattr_program_get_parent (self, operation);
  while (operation != MLATTR_NO_INDEX
         && mlattr_program_get_operation (self, operation)->symbol == NULL);
  return operation;
}

gboolean
mlattr_program_are_in_different_chunks (const MlattrProgram *self, guint a, guint b)
{
  return mlattr_program_is_from_file (self, a) && mlattr_program_is_from_file (self, b)
         && self->file->klass->get_chunk != NULL
         && self->file->klass->get_chunk (self->file, a)
                != self->file->klass->get_chunk (self->file, b);
}

gboolean
mlattr_program_prefix_error (const MlattrProgram *self, guint operation, GError **error)
{
  /* Reading the operator may fail and come back here without an error, so this ends the
   * recursion. */
  if (error == NULL)
    return FALSE;

  g_autofree char *name = mlattr_quote (mlattr_program_get_operator (self, operation), -1);
  if (mlattr_program_is_from_file (self, operation))
    g_prefix_error (error, "op%u %s: ", operation, name);
  else
    g_prefix_error (error, "operation %s: ", name);
  return FALSE;
}

/* Entries */

gpointer
mlattr_program_read (const MlattrProgram *self, guint entry, GType class, GError **error)
{
  if (entry == MLATTR_NO_INDEX)
    return NULL;
  if (mlattr_program_is_file_entry (self, entry))
    return mlattr_program_file_read (self->file, entry, class, error);
  return self->entries->pdata[entry - mlattr_program_count_file_entries (self)];
}

guint
mlattr_program_add_entry (MlattrProgram *self, gpointer value)
{
  if (value == NULL)
    return MLATTR_NO_INDEX;

  g_ptr_array_add (self->entries, g_object_ref (value));
  return mlattr_program_count_file_entries (self) + self->entries->len - 1;
}

MlattrType *
mlattr_program_read_type (const MlattrProgram *self, guint value, GError **error)
{
  const MlattrValueData *data = mlattr_program_get_value (self, value);
  GError *failure = NULL;
  MlattrType *type = mlattr_program_read (self, data->type, MLATTR_TYPE_TYPE, &failure);

  if (type != NULL || !mlattr_pass_error (failure, error))
    return type;

  guint owner = data->operation != MLATTR_NO_INDEX
                    ? data->operation
                    : mlattr_program_get_block_parent (self, data->block);
  if (owner == MLATTR_NO_INDEX)
    return mlattr_fail_null (error, INVALID, "the file uses a value that it does not define");

  (void) mlattr_fail (error, UNSUPPORTED,
                      "its custom syntax does not settle the type of %s; convert the file with "
                      "mlir-opt --mlir-print-op-generic",
                      data->operation != MLATTR_NO_INDEX ? "a result" : "an argument");
  mlattr_program_prefix_error (self, owner, error);
  return NULL;
}

MlattrLocation *
mlattr_program_read_location (const MlattrProgram *self, guint entry)
{
  static gpointer unknown;
  MlattrLocation *location = mlattr_program_read (self, entry, MLATTR_TYPE_LOCATION, NULL);

  if (g_once_init_enter (&unknown))
    g_once_init_leave (&unknown, mlattr_unknown_loc_new ());
  return location != NULL ? location : unknown;
}

/* Names */

guint
mlattr_program_add_name (MlattrProgram *self, MlattrStringAttr *name)
{
  gsize length;
  const char *bytes = (const char *) mlattr_string_attr_get_data (name, &length);
  g_autoptr (GString) text = g_string_new (NULL);

  mlattr_append_escaped (text, bytes, MIN (length, MLATTR_MAX_NAME_LENGTH));

  MlattrNameData data = {
    .attribute = g_object_ref (name),
    .text = g_ref_string_new (text->str),
    .traits = mlattr_get_operation_traits (text->str, text->len),
  };
  return g_array_append_val (self->names, data)->len - 1;
}

static GBytes *
get_name_bytes (MlattrProgram *self, guint id)
{
  return mlattr_fields (g_array_index (self->names, MlattrNameData, id).attribute)->bytes;
}

static guint
find_name (MlattrProgram *self, const char *text, gsize length)
{
  g_autoptr (GBytes) name = g_bytes_new_static (text, length);
  gpointer id;

  if (self->names->len <= MAX_SEARCHED_NAMES)
    {
      for (guint i = 0; i < self->names->len; i++)
        if (g_bytes_equal (get_name_bytes (self, i), name))
          return i;
      return MLATTR_NO_INDEX;
    }

  if (self->name_ids == NULL)
    {
      self->name_ids = g_hash_table_new (g_bytes_hash, g_bytes_equal);
      for (guint i = 0; i < self->names->len; i++)
        g_hash_table_insert (self->name_ids, get_name_bytes (self, i), GUINT_TO_POINTER (i));
    }
  return g_hash_table_lookup_extended (self->name_ids, name, NULL, &id) ? GPOINTER_TO_UINT (id)
                                                                        : MLATTR_NO_INDEX;
}

guint
mlattr_program_intern_name (MlattrProgram *self, const char *name, gsize length)
{
  guint id = find_name (self, name, length);

  if (id != MLATTR_NO_INDEX)
    return id;

  g_autoptr (MlattrStringAttr) attribute =
      mlattr_string_attr_new_from_data ((const guint8 *) name, length, NULL, NULL);
  id = mlattr_program_add_name (self, attribute);
  if (self->name_ids != NULL)
    g_hash_table_insert (self->name_ids, get_name_bytes (self, id), GUINT_TO_POINTER (id));
  return id;
}

/* Building */

guint
mlattr_program_add_operation (MlattrProgram *self, guint name)
{
  static const MlattrOperationData blank = {
    .location = MLATTR_NO_INDEX,
    .properties = MLATTR_NO_INDEX,
    .attributes = MLATTR_NO_INDEX,
    .block = MLATTR_NO_INDEX,
    .previous = MLATTR_NO_INDEX,
    .next = MLATTR_NO_INDEX,
    .first_region = MLATTR_NO_INDEX,
    .last_region = MLATTR_NO_INDEX,
  };
  guint id = g_array_append_val (self->operations, blank)->len - 1;
  MlattrOperationData *operation = mlattr_program_get_operation (self, id);

  operation->name = name;
  operation->is_isolated = mlattr_program_has_trait (self, id, MLATTR_TRAIT_ISOLATED);
  return id;
}

guint
mlattr_program_add_block (MlattrProgram *self)
{
  static const MlattrBlockData blank = {
    .region = MLATTR_NO_INDEX,
    .next = MLATTR_NO_INDEX,
    .first_argument = MLATTR_NO_INDEX,
    .last_argument = MLATTR_NO_INDEX,
    .first_operation = MLATTR_NO_INDEX,
    .last_operation = MLATTR_NO_INDEX,
  };

  return g_array_append_val (self->blocks, blank)->len - 1;
}

guint
mlattr_program_add_values (MlattrProgram *self, guint count)
{
  guint first = self->values->len;

  g_array_set_size (self->values, first + count);
  for (guint i = 0; i < count; i++)
    *mlattr_program_get_value (self, first + i) = (MlattrValueData){
      .type = MLATTR_NO_INDEX,
      .location = MLATTR_NO_INDEX,
      .operation = MLATTR_NO_INDEX,
      .block = MLATTR_NO_INDEX,
      .next_argument = MLATTR_NO_INDEX,
      .first_use = MLATTR_NO_INDEX,
    };
  return first;
}

static void
link_region (MlattrProgram *self, guint operation, guint region)
{
  MlattrOperationData *owner = mlattr_program_get_operation (self, operation);

  mlattr_program_get_region (self, region)->operation = operation;
  if (owner->last_region != MLATTR_NO_INDEX)
    mlattr_program_get_region (self, owner->last_region)->next = region;
  else
    owner->first_region = region;
  owner->last_region = region;
}

guint
mlattr_program_add_region (MlattrProgram *self, guint operation)
{
  static const MlattrRegionData blank = {
    .operation = MLATTR_NO_INDEX,
    .next = MLATTR_NO_INDEX,
    .first_block = MLATTR_NO_INDEX,
    .last_block = MLATTR_NO_INDEX,
  };
  guint id = g_array_append_val (self->regions, blank)->len - 1;

  if (operation != MLATTR_NO_INDEX)
    link_region (self, operation, id);
  return id;
}

void
mlattr_program_link_use (MlattrProgram *self, guint use, guint value)
{
  MlattrUseData *data = mlattr_program_get_use (self, use);

  if (data->previous != MLATTR_NO_INDEX)
    mlattr_program_get_use (self, data->previous)->next = data->next;
  else if (data->value != MLATTR_NO_INDEX)
    mlattr_program_get_value (self, data->value)->first_use = data->next;
  if (data->next != MLATTR_NO_INDEX)
    mlattr_program_get_use (self, data->next)->previous = data->previous;

  data->value = value;
  data->previous = data->next = MLATTR_NO_INDEX;
  if (value == MLATTR_NO_INDEX)
    return;

  data->next = mlattr_program_get_value (self, value)->first_use;
  mlattr_program_get_value (self, value)->first_use = use;
  if (data->next != MLATTR_NO_INDEX)
    mlattr_program_get_use (self, data->next)->previous = use;
}

guint
mlattr_program_add_operand (MlattrProgram *self, guint operation, guint value)
{
  MlattrOperationData *user = mlattr_program_get_operation (self, operation);
  MlattrUseData blank = { MLATTR_NO_INDEX, operation, MLATTR_NO_INDEX, MLATTR_NO_INDEX };
  guint use = g_array_append_val (self->uses, blank)->len - 1;

  if (user->n_operands++ == 0)
    user->first_operand = use;
  mlattr_program_link_use (self, use, value);
  return use;
}

void
mlattr_program_add_successor (MlattrProgram *self, guint operation, guint block)
{
  MlattrOperationData *data = mlattr_program_get_operation (self, operation);

  /* Another operation's successors may have come since, so the list moves to the end. */
  if (data->first_successor + data->n_successors != self->successors->len)
    {
      for (guint i = 0; i < data->n_successors; i++)
        g_array_append_val (self->successors,
                            (guint){ mlattr_program_get_successor (self, operation, i) });
      data->first_successor = self->successors->len - data->n_successors;
    }
  g_array_append_val (self->successors, block);
  data->n_successors++;
}

void
mlattr_program_link_results (MlattrProgram *self, guint operation, guint first, guint count)
{
  mlattr_program_get_operation (self, operation)->first_result = first;
  mlattr_program_get_operation (self, operation)->n_results = count;
  for (guint i = 0; i < count; i++)
    mlattr_program_get_value (self, first + i)->operation = operation;
}

void
mlattr_program_link_argument (MlattrProgram *self, guint block, guint value)
{
  MlattrBlockData *owner = mlattr_program_get_block (self, block);

  mlattr_program_get_value (self, value)->block = block;
  mlattr_program_get_value (self, value)->next_argument = MLATTR_NO_INDEX;
  if (owner->n_arguments++ > 0)
    mlattr_program_get_value (self, owner->last_argument)->next_argument = value;
  else
    owner->first_argument = value;
  owner->last_argument = value;
  owner->n_edits++;
}

void
mlattr_program_link_block (MlattrProgram *self, guint region, guint block)
{
  MlattrRegionData *owner = mlattr_program_get_region (self, region);

  mlattr_program_get_block (self, block)->region = region;
  mlattr_program_get_block (self, block)->position = owner->n_blocks;
  if (owner->n_blocks++ > 0)
    mlattr_program_get_block (self, owner->last_block)->next = block;
  else
    owner->first_block = block;
  owner->last_block = block;
}

/* Makes two operations of a block neighbours. Either may be MLATTR_NO_INDEX, for an end. */
static void
join (MlattrProgram *self, MlattrBlockData *block, guint previous, guint next)
{
  if (previous != MLATTR_NO_INDEX)
    mlattr_program_get_operation (self, previous)->next = next;
  else
    block->first_operation = next;

  if (next != MLATTR_NO_INDEX)
    mlattr_program_get_operation (self, next)->previous = previous;
  else
    block->last_operation = previous;
}

void
mlattr_program_link_operation (MlattrProgram *self, guint operation, guint block, guint next)
{
  MlattrBlockData *owner = mlattr_program_get_block (self, block);
  guint previous = next != MLATTR_NO_INDEX ? mlattr_program_get_operation (self, next)->previous
                                           : owner->last_operation;

  mlattr_program_get_operation (self, operation)->block = block;
  join (self, owner, previous, operation);
  join (self, owner, operation, next);
  owner->n_operations++;
  owner->n_edits++;
}

void
mlattr_program_unlink_operation (MlattrProgram *self, guint operation)
{
  MlattrOperationData *data = mlattr_program_get_operation (self, operation);
  MlattrBlockData *owner = mlattr_program_get_block (self, data->block);

  join (self, owner, data->previous, data->next);
  owner->n_operations--;
  owner->n_edits++;
  data->block = data->previous = data->next = MLATTR_NO_INDEX;
}

void
mlattr_program_end_reading (MlattrProgram *self, MlattrProgramFile *file, gboolean is_root)
{
  self->file = file;
  file->n_operations = self->operations->len;
  file->n_values = self->values->len;
  file->n_uses = self->uses->len;
  file->n_blocks = self->blocks->len;
  file->n_regions = self->regions->len;
  mlattr_program_file_end_reading (file);
  for (guint i = 0; i < file->n_operations; i++)
    if (mlattr_program_get_operation (self, i)->symbol != NULL)
      g_hash_table_add (file->symbols, (gpointer) mlattr_program_get_operation (self, i)->symbol);

  if (is_root && mlattr_program_get_block (self, 0)->n_operations == 1)
    {
      self->root = 0;
      mlattr_program_unlink_operation (self, self->root);
      return;
    }

  self->root = mlattr_program_add_operation (
      self, mlattr_program_intern_name (self, "builtin.module", strlen ("builtin.module")));
  link_region (self, self->root, 0);
}

/* Walking */

static void
visit_operation (MlattrWalk *self, guint operation)
{
  self->visit = MLATTR_VISIT_OPERATION;
  self->operation = operation;
}

/* visit_region() and visit_block() visit the end of their list if they are given
 * MLATTR_NO_INDEX. */

static void
visit_region (MlattrWalk *self, guint region)
{
  self->visit = region != MLATTR_NO_INDEX ? MLATTR_VISIT_REGION : MLATTR_VISIT_OPERATION_END;
  self->region = region;
}

static void
visit_block (MlattrWalk *self, guint block)
{
  self->visit = block != MLATTR_NO_INDEX ? MLATTR_VISIT_BLOCK : MLATTR_VISIT_REGION_END;
  self->block = block;
}

static void
leave_block (MlattrWalk *self, guint block)
{
  const MlattrBlockData *data = mlattr_program_get_block (self->program, block);

  self->region = data->region;
  self->operation = mlattr_program_get_region (self->program, data->region)->operation;
  visit_block (self, data->next);
}

gboolean
mlattr_walk_next (MlattrWalk *self)
{
  const MlattrProgram *program = self->program;
  const MlattrOperationData *operation = mlattr_program_get_operation (program, self->operation);

  switch (self->visit)
    {
    case MLATTR_VISIT_START:
      visit_operation (self, self->root);
      break;
    case MLATTR_VISIT_OPERATION:
      visit_region (self, operation->first_region);
      break;
    case MLATTR_VISIT_REGION:
      visit_block (self, mlattr_program_get_region (program, self->region)->first_block);
      break;
    case MLATTR_VISIT_BLOCK:
      if (mlattr_program_get_block (program, self->block)->n_operations == 0)
        leave_block (self, self->block);
      else
        {
          self->depth++;
          visit_operation (self, mlattr_program_get_block (program, self->block)->first_operation);
        }
      break;
    case MLATTR_VISIT_REGION_END:
      visit_region (self, mlattr_program_get_region (program, self->region)->next);
      break;
    case MLATTR_VISIT_OPERATION_END:
      if (self->operation == self->root)
        return FALSE;
      if (operation->next != MLATTR_NO_INDEX)
        visit_operation (self, operation->next);
      else
        {
          self->depth--;
          leave_block (self, operation->block);
        }
      break;
    }
  return TRUE;
}

gboolean
mlattr_walk_next_operation (MlattrWalk *self)
{
  while (mlattr_walk_next (self))
    if (self->visit == MLATTR_VISIT_OPERATION)
      return TRUE;
  return FALSE;
}
