/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-program-edit-private.h>

#include <mlattr/ir/mlattr-entries-private.h>
#include <mlattr/ir/mlattr-table-private.h>
#include <mlattr/values/attributes/mlattr-attributes-private.h>

gboolean
mlattr_check_operation_name (MlattrStringAttr *name, GError **error)
{
  return mlattr_check_plain_strings (&name, 1, FALSE, error)
         && mlattr_string_attr_get_value (name, error) != NULL;
}

guint
mlattr_program_create_operation (MlattrProgram *self,
                                 const char *name,
                                 const guint *operands,
                                 gsize n_operands,
                                 MlattrType *const *result_types,
                                 gsize n_results,
                                 MlattrDictionaryAttr *attributes,
                                 MlattrLocation *location)
{
  guint id =
      mlattr_program_add_operation (self, mlattr_program_intern_name (self, name, strlen (name)));
  guint first_result = mlattr_program_add_values (self, n_results);

  for (gsize i = 0; i < n_operands; i++)
    mlattr_program_add_operand (self, id, operands[i]);
  mlattr_program_link_results (self, id, first_result, n_results);
  for (gsize i = 0; i < n_results; i++)
    mlattr_program_get_value (self, first_result + i)->type =
        mlattr_program_add_entry (self, result_types[i]);

  MlattrOperationData *data = mlattr_program_get_operation (self, id);
  data->location = mlattr_program_add_entry (self, location);
  data->attributes = mlattr_program_add_entry (self, attributes);
  data->has_own_attributes = attributes != NULL;
  data->has_new_operand = TRUE;
  if (attributes != NULL)
    mlattr_program_update_symbol (self, id);
  return id;
}

/* Placing and erasing */

static gboolean
has_nested_operations (MlattrProgram *self, guint operation)
{
  MlattrWalk walk = mlattr_walk_new (self, operation);

  mlattr_walk_next (&walk);
  return mlattr_walk_next_operation (&walk);
}

/* Tells whether a block is anywhere inside an operation. It climbs the parents only if the
 * operation has nested ones, so that building a deep program takes linear time. */
static gboolean
is_inside (MlattrProgram *self, guint block, guint operation)
{
  guint parent = mlattr_program_get_block_parent (self, block);

  if (!has_nested_operations (self, operation))
    return parent == operation;

  while (parent != MLATTR_NO_INDEX && parent != operation)
    parent = mlattr_program_get_parent (self, parent);
  return parent == operation;
}

static gboolean
check_not_root (MlattrProgram *self, guint operation, GError **error)
{
  return operation != self->root
         || mlattr_fail (error, INVALID, "the root of a model cannot be moved or erased");
}

static void
take_out (MlattrProgram *self, guint operation)
{
  guint block = mlattr_program_get_operation (self, operation)->block;

  self->is_edited = TRUE;
  if (block == MLATTR_NO_INDEX)
    return;

  if (mlattr_program_is_terminator (self, operation))
    mlattr_program_get_block (self, block)->needs_terminator = TRUE;
  mlattr_program_unlink_operation (self, operation);
}

gboolean
mlattr_program_move (MlattrProgram *self, guint operation, guint block, guint next, GError **error)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self, operation);

  if (!check_not_root (self, operation, error))
    return FALSE;
  if (is_inside (self, block, operation))
    return mlattr_fail (error, INVALID, "an operation cannot contain itself");
  if (next == operation || (block == data->block && next == data->next))
    return TRUE;

  /* The new block may be outside the model, so the move must be treated like an erasure. */
  if (data->block != MLATTR_NO_INDEX && data->block != block)
    self->has_dropped = self->has_lost_symbol = TRUE;
  take_out (self, operation);
  mlattr_program_link_operation (self, operation, block, next);
  mlattr_program_get_operation (self, operation)->is_moved = TRUE;
  return TRUE;
}

void
mlattr_program_drop_operands (MlattrProgram *self, guint operation)
{
  MlattrOperationData *data = mlattr_program_get_operation (self, operation);

  for (guint i = 0; i < data->n_operands; i++)
    mlattr_program_link_use (self, data->first_operand + i, MLATTR_NO_INDEX);
  data->n_operands = 0;
}

void
mlattr_program_erase_unchecked (MlattrProgram *self, guint operation)
{
  take_out (self, operation);
  self->has_dropped = TRUE;
  for (MlattrWalk walk = mlattr_walk_new (self, operation); mlattr_walk_next (&walk);)
    {
      MlattrOperationData *data = mlattr_program_get_operation (self, walk.operation);

      if (walk.visit == MLATTR_VISIT_OPERATION)
        {
          data->is_erased = TRUE;
          self->has_lost_symbol |= data->symbol != NULL;
          mlattr_program_drop_operands (self, walk.operation);
          for (guint i = 0; i < data->n_results; i++)
            mlattr_program_get_value (self, data->first_result + i)->is_erased = TRUE;
        }
      else if (walk.visit == MLATTR_VISIT_REGION)
        mlattr_program_get_region (self, walk.region)->is_erased = TRUE;
      else if (walk.visit == MLATTR_VISIT_BLOCK)
        {
          mlattr_program_get_block (self, walk.block)->is_erased = TRUE;
          mlattr_program_get_block (self, walk.block)->n_edits++;
          MLATTR_FOR_EACH_ARGUMENT (argument, self, walk.block)
            mlattr_program_get_value (self, argument)->is_erased = TRUE;
        }
    }
}

gboolean
mlattr_program_erase (MlattrProgram *self, guint operation, GError **error)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self, operation);

  if (!check_not_root (self, operation, error))
    return FALSE;

  for (guint i = 0; i < data->n_results; i++)
    MLATTR_FOR_EACH_USE (use, self, data->first_result + i)
      {
        guint user = mlattr_program_get_use (self, use)->operation;

        if (user == operation
            || is_inside (self, mlattr_program_get_operation (self, user)->block, operation))
          continue;

        g_autofree char *name = mlattr_quote (mlattr_program_get_name (self, user), -1);
        (void) mlattr_fail (error, INVALID, "it cannot be erased while %s uses its result", name);
        return mlattr_program_prefix_error (self, operation, error);
      }

  mlattr_program_erase_unchecked (self, operation);
  return TRUE;
}

/* Operands */

static gboolean
check_same_type (MlattrProgram *self, guint old, guint new, GError **error)
{
  if (mlattr_program_get_value (self, old)->type == mlattr_program_get_value (self, new)->type)
    return TRUE;

  MlattrType *old_type = mlattr_program_read_type (self, old, NULL);
  MlattrType *new_type = mlattr_program_read_type (self, new, NULL);
  if (old_type == NULL || new_type == NULL || mlattr_equal (old_type, new_type))
    return TRUE;

  g_autofree char *before = mlattr_describe (old_type), *now = mlattr_describe (new_type);
  return mlattr_fail (error, INVALID,
                      "an operand of type %s cannot take a value of type %s: convert the value, or "
                      "create a new operation for it",
                      before, now);
}

static void
redirect_use (MlattrProgram *self, guint use, guint value)
{
  guint user = mlattr_program_get_use (self, use)->operation;

  mlattr_program_link_use (self, use, value);
  mlattr_program_get_operation (self, user)->has_new_operand = TRUE;
  self->is_edited = TRUE;
}

gboolean
mlattr_program_set_use (MlattrProgram *self, guint use, guint value, GError **error)
{
  const MlattrUseData *data = mlattr_program_get_use (self, use);

  if (!check_same_type (self, data->value, value, error))
    return mlattr_program_prefix_error (self, data->operation, error);

  if (data->value != value)
    redirect_use (self, use, value);
  return TRUE;
}

gboolean
mlattr_program_replace_uses (MlattrProgram *self,
                             guint old,
                             guint replacement,
                             guint except,
                             GError **error)
{
  if (!check_same_type (self, old, replacement, error))
    return FALSE;

  for (guint use = mlattr_program_get_value (self, old)->first_use, next;
       old != replacement && use != MLATTR_NO_INDEX; use = next)
    {
      next = mlattr_program_get_use (self, use)->next;
      if (mlattr_program_get_use (self, use)->operation != except)
        redirect_use (self, use, replacement);
    }
  return TRUE;
}

/* Attributes */

/* A script may set one attribute many times, so an entry that only this operation has is
 * overwritten. */
static guint
store_entry (MlattrProgram *self, guint entry, gboolean is_own, gpointer value)
{
  if (!is_own)
    return mlattr_program_add_entry (self, value);

  guint position = entry - mlattr_program_count_file_entries (self);
  g_set_object ((GObject **) &self->entries->pdata[position], value);
  return value != NULL ? entry : MLATTR_NO_INDEX;
}

void
mlattr_program_set_attributes (MlattrProgram *self,
                               guint operation,
                               MlattrAttribute *properties,
                               MlattrDictionaryAttr *attributes)
{
  MlattrOperationData *data = mlattr_program_get_operation (self, operation);
  const char *old_symbol = data->symbol;
  MlattrAttribute *old_properties;
  MlattrDictionaryAttr *old_attributes;

  mlattr_program_read_attributes (self, operation, &old_properties, &old_attributes, NULL);
  if (properties != old_properties)
    {
      data->properties = store_entry (self, data->properties, data->has_own_properties, properties);
      data->has_own_properties = properties != NULL;
    }
  if (attributes != old_attributes)
    {
      data->attributes = store_entry (self, data->attributes, data->has_own_attributes, attributes);
      data->has_own_attributes = attributes != NULL;
    }

  data->is_changed = self->is_edited = self->has_dropped = TRUE;
  mlattr_program_update_symbol (self, operation);
  self->has_lost_symbol |= old_symbol != NULL;
}

static gboolean
is_property (MlattrProgram *self,
             guint operation,
             MlattrAttribute *properties,
             MlattrDictionaryAttr *attributes,
             const char *name)
{
  if (!MLATTR_IS_DICTIONARY_ATTR (properties)
      || mlattr_find_attribute (NULL, attributes, name) != NULL)
    return FALSE;
  return mlattr_find_attribute (properties, NULL, name) != NULL
         || mlattr_table_has_property (mlattr_program_get_name (self, operation), name);
}

gboolean
mlattr_program_set_attribute (MlattrProgram *self,
                              guint operation,
                              const char *name,
                              gpointer value,
                              GError **error)
{
  g_auto (MlattrEntries) entries = mlattr_entries_new ();
  MlattrAttribute *properties;
  MlattrDictionaryAttr *attributes;

  if (!mlattr_program_check_readable (self, operation, error)
      || !mlattr_program_read_attributes (self, operation, &properties, &attributes, error))
    return FALSE;
  if (value == NULL && mlattr_find_attribute (properties, attributes, name) == NULL)
    {
      g_autofree char *quoted = mlattr_quote (name, -1);

      (void) mlattr_fail (error, NOT_FOUND, "it has no attribute %s", quoted);
      return mlattr_program_prefix_error (self, operation, error);
    }

  gboolean is_in_properties = is_property (self, operation, properties, attributes, name);
  gpointer old = is_in_properties ? (gpointer) properties : attributes;
  if (old != NULL)
    mlattr_entries_add_all (&entries, old);
  mlattr_entries_remove (&entries, name);
  mlattr_entries_take (&entries, name, value != NULL ? g_object_ref (value) : NULL);

  g_autoptr (MlattrDictionaryAttr) new = NULL;
  if (entries.names->len > 0 && (new = mlattr_entries_to_dictionary (&entries, error)) == NULL)
    return FALSE;

  mlattr_program_get_operation (self, operation)->has_lost_attribute |= value == NULL;
  if (is_in_properties)
    mlattr_program_set_attributes (self, operation, (MlattrAttribute *) new, attributes);
  else
    mlattr_program_set_attributes (self, operation, properties, new);
  return TRUE;
}

gboolean
mlattr_program_begin_change (MlattrProgram *self, guint operation, GError **error)
{
  if (self->file != NULL && self->file->klass->is_text
      && !mlattr_program_check_readable (self, operation, error))
    return FALSE;

  mlattr_program_get_operation (self, operation)->is_changed = self->is_edited = TRUE;
  return TRUE;
}
