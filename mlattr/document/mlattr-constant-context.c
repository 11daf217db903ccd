/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-constant-context.h>

#include <mlattr/document/mlattr-constant-private.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/revision/mlattr-edit-private.h>
#include <mlattr/revision/mlattr-weight-rule-private.h>
#include <mlattr/source/mlattr-users-private.h>

/**
 * SECTION:mlattr-constant-context
 * @title: What a constant is for
 * @short_description: Owners, users and weights
 *
 * These say where a constant stands in the program, in text of any custom syntax as in bytecode.
 * The first call for a document reads its operations, and skips their data.
 *
 * Like a constant's name, all text here is UTF-8 without control characters.
 */

G_DEFINE_BOXED_TYPE (MlattrUser, mlattr_user, mlattr_user_copy, mlattr_user_free)

/**
 * mlattr_user_copy:
 * @self: a #MlattrUser
 *
 * Copies a user.
 *
 * Returns: (transfer full): the copy
 *
 * Since: 0.2
 */
MlattrUser *
mlattr_user_copy (const MlattrUser *self)
{
  g_return_val_if_fail (self != NULL, NULL);

  MlattrUser *copy = g_new (MlattrUser, 1);
  copy->operation = g_strdup (self->operation);
  copy->location = g_strdup (self->location);
  copy->operator_name = g_strdup (self->operator_name);
  copy->id = self->id;
  return copy;
}

/**
 * mlattr_user_free:
 * @self: (transfer full): a #MlattrUser
 *
 * Frees a user.
 *
 * Since: 0.2
 */
void
mlattr_user_free (MlattrUser *self)
{
  g_return_if_fail (self != NULL);

  g_free (self->operation);
  g_free (self->location);
  g_free (self->operator_name);
  g_free (self);
}

static MlattrProgram *
get_program (MlattrConstant *self)
{
  return mlattr_source_get_program (self->journal->source);
}

static const MlattrConstantReference *
get_reference (MlattrConstant *self)
{
  return self->journal != NULL ? mlattr_source_get_owner (self->journal->source, self->index)
                               : NULL;
}

/**
 * mlattr_constant_get_owner:
 * @self: a #MlattrConstant
 *
 * Gets the full name of the operation that holds the constant, such as `stablehlo.constant`. If
 * several share an alias or a resource, this is the first.
 *
 * Returns: (nullable): the name, or %NULL if no operation is known to hold it
 *
 * Since: 0.2
 */
const char *
mlattr_constant_get_owner (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  if (self->journal != NULL && self->journal->source->klass->get_owner_name != NULL)
    return self->journal->source->klass->get_owner_name (self->journal->source, self->index);

  const MlattrConstantReference *owner = get_reference (self);
  return owner != NULL ? mlattr_program_get_name (get_program (self), owner->operation) : NULL;
}

/**
 * mlattr_constant_get_operator:
 * @self: a #MlattrConstant
 *
 * Gets the owner's name for people: `onnx.Constant` for `torch.operator "onnx.Constant"`, and
 * otherwise the same as mlattr_constant_get_owner().
 *
 * Returns: (nullable): the name, or %NULL if no operation is known to hold it
 *
 * Since: 0.3
 */
const char *
mlattr_constant_get_operator (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  const MlattrConstantReference *owner = get_reference (self);
  return owner != NULL ? mlattr_program_get_operator (get_program (self), owner->operation)
                       : mlattr_constant_get_owner (self);
}

/**
 * mlattr_constant_get_attribute:
 * @self: a #MlattrConstant
 *
 * Gets the name of the owner's attribute that is the constant or has it inside, such as `strides`.
 *
 * Returns: (nullable): the name, or %NULL without an owner and where custom syntax does not spell it
 *
 * Since: 0.2
 */
const char *
mlattr_constant_get_attribute (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  const MlattrConstantReference *reference = get_reference (self);
  return reference != NULL ? reference->attribute : NULL;
}

/**
 * mlattr_constant_get_function:
 * @self: a #MlattrConstant
 *
 * Gets the nearest symbol around the owner: a function, or a module that has a name.
 *
 * Returns: (nullable): the symbol's name, or %NULL if there is none
 *
 * Since: 0.2
 */
const char *
mlattr_constant_get_function (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  const MlattrConstantReference *owner = get_reference (self);
  if (owner == NULL)
    return NULL;

  guint function = mlattr_program_get_enclosing_symbol (get_program (self), owner->operation);
  return function != MLATTR_NO_INDEX
             ? mlattr_program_get_operation (get_program (self), function)->symbol
             : NULL;
}

static GPtrArray *
list_users (MlattrConstant *self,
            GArray *(*find) (MlattrSource *, guint),
            guint limit,
            guint *n_all)
{
  GPtrArray *users = g_ptr_array_new_with_free_func ((GDestroyNotify) mlattr_user_free);

  *n_all = 0;
  if (self->journal == NULL)
    return users;

  MlattrProgram *program = get_program (self);
  g_autoptr (GArray) operations = find (self->journal->source, self->index);
  *n_all = operations->len;
  for (guint i = 0; i < MIN (operations->len, limit); i++)
    {
      guint operation = g_array_index (operations, guint, i);
      MlattrUser *user = g_new (MlattrUser, 1);

      user->operation = g_strdup (mlattr_program_get_name (program, operation));
      user->location =
          g_strdup (mlattr_source_get_location_text (self->journal->source, operation));
      user->operator_name = g_strdup (mlattr_program_get_operator (program, operation));
      user->id = operation;
      g_ptr_array_add (users, user);
    }
  return users;
}

/**
 * mlattr_constant_get_users:
 * @self: a #MlattrConstant
 *
 * Finds the operations that take the constant's value, in the order of the file. Those of a global
 * are the ones that take a value loaded from it. An option such as `strides` has none.
 *
 * Returns: (transfer container) (element-type MlattrUser): the users
 *
 * Since: 0.2
 */
GPtrArray *
mlattr_constant_get_users (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  return list_users (self, mlattr_source_find_users, G_MAXUINT, &(guint){ 0 });
}

/**
 * mlattr_constant_get_reaches:
 * @self: a #MlattrConstant
 *
 * Finds the first operations that take the constant behind casts, loads, reshapes, transposes and
 * broadcasts, in the order of the file. They say what a weight is for.
 *
 * Returns: (transfer container) (element-type MlattrUser): the operations
 *
 * Since: 0.3
 */
GPtrArray *
mlattr_constant_get_reaches (MlattrConstant *self)
{
  return mlattr_constant_get_first_reaches (self, G_MAXUINT, &(guint){ 0 });
}

/**
 * mlattr_constant_get_first_reaches:
 * @self: a #MlattrConstant
 * @limit: how many to give at most
 * @n_all: (out): how many there are
 *
 * Gives the start of what mlattr_constant_get_reaches() does, for a list that has little room.
 *
 * Returns: (transfer container) (element-type MlattrUser): the operations
 *
 * Since: 0.3
 */
GPtrArray *
mlattr_constant_get_first_reaches (MlattrConstant *self, guint limit, guint *n_all)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);
  g_return_val_if_fail (n_all != NULL, NULL);

  return list_users (self, mlattr_source_find_reached, limit, n_all);
}

/**
 * mlattr_constant_is_weight:
 * @self: a #MlattrConstant
 *
 * Tells whether training may have produced the constant. A weight is no splat. A constant that
 * reaches data, as a bias does, is a weight. One that is used only as structure, such as a shape or the
 * scales of a resize, is none. Where mlattr does not know the use, a weight is quantized, or has floats
 * or integers of 2 to 16 bits; or else it has more than 16 elements, and an owner that is unknown or
 * takes no operands.
 *
 * Returns: whether it is a weight
 *
 * Since: 0.2
 */
gboolean
mlattr_constant_is_weight (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), FALSE);

  if (self->journal == NULL)
    return FALSE;

  g_autoptr (MlattrEdit) edit = mlattr_journal_dup_edit (self->journal, self->index);
  return mlattr_is_weight (self->journal->source, self->index, edit);
}
