/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-program-edit-private.h>

#include <mlattr/values/attributes/mlattr-simple-attrs.h>

/* These edits change the arguments of a block or the results of a function, and update the
 * function's type to match. */

/* These are the arguments of a function, or its results. */
typedef struct
{
  const char *attributes_name;
  GPtrArray *types;
  GArray *old_positions; /* for each type; MLATTR_NO_INDEX for a new one */
} Parameters;

static Parameters
parameters_new (const char *attributes_name)
{
  return (Parameters){ attributes_name, g_ptr_array_new (),
                       g_array_new (FALSE, FALSE, sizeof (guint)) };
}

static void
parameters_clear (Parameters *self)
{
  g_ptr_array_unref (self->types);
  g_array_unref (self->old_positions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parameters, parameters_clear)

static void
parameters_add (Parameters *self, MlattrType *type, guint old_position)
{
  g_ptr_array_add (self->types, type);
  g_array_append_val (self->old_positions, old_position);
}

/* Updates `arg_attrs` or `res_attrs`, which has a dictionary for each parameter. If all would be
 * empty the attribute is removed, except in VHLO, where it becomes an empty list. */
static gboolean
reorder_attributes (MlattrProgram *self, guint function, const Parameters *list, GError **error)
{
  gpointer old = mlattr_program_find_attribute (self, function, list->attributes_name);
  g_autoptr (MlattrDictionaryAttr) empty = mlattr_dictionary_attr_new (NULL, 0, NULL, 0, NULL);
  g_autoptr (GPtrArray) dictionaries = g_ptr_array_new ();
  gboolean has_entries = FALSE;

  if (!MLATTR_IS_ARRAY_ATTR (old))
    return TRUE;

  for (guint i = 0; i < list->old_positions->len; i++)
    {
      guint position = g_array_index (list->old_positions, guint, i);
      gpointer each = position < mlattr_fields (old)->n_parts ? mlattr_part (old, position) : empty;

      has_entries |= !mlattr_equal (each, empty);
      g_ptr_array_add (dictionaries, each);
    }
  if (!has_entries && !mlattr_program_has_trait (self, function, MLATTR_TRAIT_VHLO))
    return mlattr_program_set_attribute (self, function, list->attributes_name, NULL, error);

  g_autoptr (MlattrArrayAttr) array = mlattr_array_attr_new (
      (MlattrAttribute **) dictionaries->pdata, has_entries ? dictionaries->len : 0, error);
  return array != NULL
         && mlattr_program_set_attribute (self, function, list->attributes_name, array, error);
}

static gboolean
set_parameters (MlattrProgram *self,
                guint function,
                const Parameters *list,
                gboolean are_results,
                GError **error)
{
  MlattrFunctionType *old = mlattr_program_get_function_type (self, function);
  MlattrType **given = (MlattrType **) list->types->pdata;
  gsize n_inputs, n_results;
  MlattrType **inputs = mlattr_function_type_get_inputs (old, &n_inputs);
  MlattrType **results = mlattr_function_type_get_results (old, &n_results);
  g_autoptr (MlattrFunctionType) type =
      are_results ? mlattr_function_type_new (inputs, n_inputs, given, list->types->len, error)
                  : mlattr_function_type_new (given, list->types->len, results, n_results, error);
  g_autoptr (MlattrTypeAttr) attribute =
      type != NULL ? mlattr_type_attr_new (MLATTR_TYPE (type), error) : NULL;

  return attribute != NULL
         && mlattr_program_set_attribute (self, function, "function_type", attribute, error)
         && reorder_attributes (self, function, list, error);
}

static gboolean
check_has_function_type (MlattrProgram *self, guint function, GError **error)
{
  if (!mlattr_program_check_readable (self, function, error))
    return FALSE;
  if (mlattr_program_get_function_type (self, function) != NULL)
    return TRUE;

  (void) mlattr_fail (error, UNSUPPORTED, "its type is no builtin function type");
  return mlattr_program_prefix_error (self, function, error);
}

static gboolean
change_inputs (MlattrProgram *self,
               guint block,
               const guint8 *is_erased,
               const MlattrNewArgument *added,
               guint n_added,
               GError **error)
{
  guint function = mlattr_program_get_block_parent (self, block);
  g_auto (Parameters) list = parameters_new ("arg_attrs");
  gsize n_inputs;

  /* A script that builds a function may give it a type first and the arguments later. */
  if (mlattr_program_is_from_file (self, function)
      && !check_has_function_type (self, function, error))
    return FALSE;

  MlattrFunctionType *type = mlattr_program_get_function_type (self, function);
  if (type == NULL)
    return TRUE;

  MlattrType **inputs = mlattr_function_type_get_inputs (type, &n_inputs);
  if (n_inputs != mlattr_program_get_block (self, block)->n_arguments)
    return TRUE;

  for (guint i = 0; i < n_inputs; i++)
    if (is_erased == NULL || !is_erased[i])
      parameters_add (&list, inputs[i], i);
  for (guint i = 0; i < n_added; i++)
    parameters_add (&list, added[i].type, MLATTR_NO_INDEX);
  return set_parameters (self, function, &list, FALSE, error);
}

static gboolean
check_arguments_unused (MlattrProgram *self, guint block, const guint8 *is_erased, GError **error)
{
  guint position = 0;

  MLATTR_FOR_EACH_ARGUMENT (argument, self, block)
    {
      guint use = mlattr_program_get_value (self, argument)->first_use;

      if (is_erased[position] && use != MLATTR_NO_INDEX)
        {
          g_autofree char *name = mlattr_quote (
              mlattr_program_get_name (self, mlattr_program_get_use (self, use)->operation), -1);

          return mlattr_fail (error, INVALID, "argument %u cannot be erased while %s uses it",
                              position, name);
        }
      position++;
    }
  return TRUE;
}

static void
erase_arguments (MlattrProgram *self, guint block, const guint8 *is_erased)
{
  MlattrBlockData *data = mlattr_program_get_block (self, block);
  guint argument = data->first_argument;

  data->first_argument = data->last_argument = MLATTR_NO_INDEX;
  data->n_arguments = 0;
  data->n_edits++;
  for (guint position = 0, next; argument != MLATTR_NO_INDEX; position++, argument = next)
    {
      next = mlattr_program_get_value (self, argument)->next_argument;
      if (is_erased[position])
        mlattr_program_get_value (self, argument)->is_erased = TRUE;
      else
        mlattr_program_link_argument (self, block, argument);
    }
  self->has_dropped = TRUE;
}

gboolean
mlattr_program_change_arguments (MlattrProgram *self,
                                 guint block,
                                 const guint8 *is_erased,
                                 const MlattrNewArgument *added,
                                 guint n_added,
                                 GError **error)
{
  guint parent = mlattr_program_get_block_parent (self, block);

  if (is_erased != NULL && !check_arguments_unused (self, block, is_erased, error))
    return FALSE;
  if (parent != MLATTR_NO_INDEX && !mlattr_program_begin_change (self, parent, error))
    return FALSE;
  if (parent != MLATTR_NO_INDEX && mlattr_program_get_body (self, parent) == block
      && mlattr_program_has_trait (self, parent, MLATTR_TRAIT_FUNCTION)
      && !change_inputs (self, block, is_erased, added, n_added, error))
    return FALSE;

  if (is_erased != NULL)
    erase_arguments (self, block, is_erased);
  for (guint i = 0, first = mlattr_program_add_values (self, n_added); i < n_added; i++)
    {
      MlattrValueData *argument = mlattr_program_get_value (self, first + i);

      argument->type = mlattr_program_add_entry (self, added[i].type);
      argument->location = mlattr_program_add_entry (self, added[i].location);
      mlattr_program_link_argument (self, block, first + i);
    }
  mlattr_program_get_block (self, block)->has_new_arguments = self->is_edited = TRUE;
  return TRUE;
}

gboolean
mlattr_program_set_returned (MlattrProgram *self,
                             guint return_operation,
                             const guint *values,
                             guint n_values,
                             GError **error)
{
  guint function = mlattr_program_get_parent (self, return_operation);
  guint n_old = mlattr_program_get_operation (self, return_operation)->n_operands;
  g_autoptr (GHashTable) old_positions = g_hash_table_new (NULL, NULL);
  g_auto (Parameters) list = parameters_new ("res_attrs");

  for (guint i = n_old; i-- > 0;)
    g_hash_table_insert (old_positions,
                         GUINT_TO_POINTER (mlattr_program_get_operand (self, return_operation, i)),
                         GUINT_TO_POINTER (i + 1));
  for (guint i = 0; i < n_values; i++)
    {
      MlattrType *type = mlattr_program_read_type (self, values[i], error);
      guint found =
          GPOINTER_TO_UINT (g_hash_table_lookup (old_positions, GUINT_TO_POINTER (values[i])));

      if (type == NULL)
        return FALSE;
      if (i < n_old && mlattr_program_get_operand (self, return_operation, i) == values[i])
        found = i + 1;
      parameters_add (&list, type, found > 0 ? found - 1 : MLATTR_NO_INDEX);
    }
  if (!check_has_function_type (self, function, error)
      || !mlattr_program_begin_change (self, return_operation, error)
      || !set_parameters (self, function, &list, TRUE, error))
    return FALSE;

  mlattr_program_drop_operands (self, return_operation);
  for (guint i = 0; i < n_values; i++)
    mlattr_program_add_operand (self, return_operation, values[i]);
  mlattr_program_get_operation (self, return_operation)->has_new_operand = TRUE;
  return TRUE;
}
