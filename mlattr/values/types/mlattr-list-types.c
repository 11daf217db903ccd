/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/types/mlattr-list-types.h>

#include <mlattr/values/mlattr-immutable-private.h>

/**
 * SECTION:mlattr-list-types
 * @title: Tuple and function types
 * @short_description: Types that list other types
 *
 * Any type may be a member of a tuple, or an input or result of a function.
 */

MLATTR_DEFINE_IMMUTABLE (MlattrTupleType,
                         mlattr_tuple_type,
                         MLATTR_TYPE_TYPE,
                         TUPLE_TYPE,
                         mlattr_tuple_type_new (NULL, 0, NULL))

MLATTR_DEFINE_IMMUTABLE (MlattrFunctionType,
                         mlattr_function_type,
                         MLATTR_TYPE_TYPE,
                         FUNCTION_TYPE,
                         mlattr_function_type_new (NULL, 0, NULL, 0, NULL))

/**
 * mlattr_tuple_type_new:
 * @types: (array length=n_types) (nullable): the members
 * @n_types: the length of @types
 * @error: return location for a #GError
 *
 * Creates a tuple type, such as `tuple<i32, f32>`.
 *
 * Returns: (transfer full): the type, or %NULL past a limit
 */
MlattrTupleType *
mlattr_tuple_type_new (MlattrType **types, gsize n_types, GError **error)
{
  if (!mlattr_check_instances (types, n_types, MLATTR_TYPE_TYPE, error))
    return NULL;

  MlattrFields fields = { .parts = (gpointer *) types, .n_parts = n_types };
  return mlattr_immutable_new (MLATTR_TYPE_TUPLE_TYPE, &fields, error);
}

/**
 * mlattr_tuple_type_get_n_types:
 * @self: a #MlattrTupleType
 *
 * Counts the members.
 *
 * Returns: the count
 */
gsize
mlattr_tuple_type_get_n_types (MlattrTupleType *self)
{
  g_return_val_if_fail (MLATTR_IS_TUPLE_TYPE (self), 0);

  return mlattr_fields (self)->n_parts;
}

/**
 * mlattr_tuple_type_get_nth_type:
 * @self: a #MlattrTupleType
 * @index: a position, from 0
 * @error: return location for a #GError
 *
 * Gets one member.
 *
 * Returns: (transfer none): the type, or %NULL if @index is out of range
 */
MlattrType *
mlattr_tuple_type_get_nth_type (MlattrTupleType *self, guint64 index, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TUPLE_TYPE (self), NULL);

  return mlattr_check_index (index, mlattr_fields (self)->n_parts, "types", error)
             ? mlattr_part (self, index)
             : NULL;
}

/**
 * mlattr_tuple_type_get_types:
 * @self: a #MlattrTupleType
 * @n_types: (out): the length of the result
 *
 * Gets all members.
 *
 * Returns: (array length=n_types) (transfer none): the types
 */
MlattrType **
mlattr_tuple_type_get_types (MlattrTupleType *self, gsize *n_types)
{
  g_return_val_if_fail (MLATTR_IS_TUPLE_TYPE (self), NULL);

  *n_types = mlattr_fields (self)->n_parts;
  return (MlattrType **) mlattr_fields (self)->parts;
}

/**
 * mlattr_function_type_new:
 * @inputs: (array length=n_inputs) (nullable): the types of the arguments
 * @n_inputs: the length of @inputs
 * @results: (array length=n_results) (nullable): the types of the results
 * @n_results: the length of @results
 * @error: return location for a #GError
 *
 * Creates a function type, such as `(i32, f32) -> f32`.
 *
 * Returns: (transfer full): the type, or %NULL past a limit
 */
MlattrFunctionType *
mlattr_function_type_new (MlattrType **inputs,
                          gsize n_inputs,
                          MlattrType **results,
                          gsize n_results,
                          GError **error)
{
  if (!mlattr_check_instances (inputs, n_inputs, MLATTR_TYPE_TYPE, error)
      || !mlattr_check_instances (results, n_results, MLATTR_TYPE_TYPE, error))
    return NULL;

  g_autofree gpointer *types = mlattr_join_parts (inputs, n_inputs, results, n_results);
  MlattrFields fields = { .parts = types,
                          .n_parts = n_inputs + n_results,
                          MLATTR_NUMBERS (n_inputs) };
  return mlattr_immutable_new (MLATTR_TYPE_FUNCTION_TYPE, &fields, error);
}

/**
 * mlattr_function_type_get_inputs:
 * @self: a #MlattrFunctionType
 * @n_inputs: (out): the length of the result
 *
 * Gets the types of the arguments.
 *
 * Returns: (array length=n_inputs) (transfer none): the types
 */
MlattrType **
mlattr_function_type_get_inputs (MlattrFunctionType *self, gsize *n_inputs)
{
  g_return_val_if_fail (MLATTR_IS_FUNCTION_TYPE (self), NULL);

  *n_inputs = mlattr_number (self, 0);
  return (MlattrType **) mlattr_fields (self)->parts;
}

/**
 * mlattr_function_type_get_results:
 * @self: a #MlattrFunctionType
 * @n_results: (out): the length of the result
 *
 * Gets the types of the results.
 *
 * Returns: (array length=n_results) (transfer none): the types
 */
MlattrType **
mlattr_function_type_get_results (MlattrFunctionType *self, gsize *n_results)
{
  g_return_val_if_fail (MLATTR_IS_FUNCTION_TYPE (self), NULL);

  gsize n_inputs;
  MlattrType **inputs = mlattr_function_type_get_inputs (self, &n_inputs);

  *n_results = mlattr_fields (self)->n_parts - n_inputs;
  return inputs + n_inputs;
}
