/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-change-private.h>

/**
 * SECTION:mlattr-change
 * @title: MlattrChange
 * @short_description: One way in which two models differ
 *
 * A change is about a constant if it has one before or after, and otherwise about the program. Its
 * texts are escaped, and so safe to print.
 */

struct _MlattrChangeClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrChange, mlattr_change, G_TYPE_OBJECT)

static void
mlattr_change_finalize (GObject *object)
{
  MlattrChange *self = MLATTR_CHANGE (object);

  g_free (self->subject);
  g_free (self->detail);
  g_clear_object (&self->before);
  g_clear_object (&self->after);
  G_OBJECT_CLASS (mlattr_change_parent_class)->finalize (object);
}

static void
mlattr_change_class_init (MlattrChangeClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_change_finalize;
}

static void
mlattr_change_init (MlattrChange *self)
{
  self->operation_id = -1;
}

MlattrChange *
mlattr_change_new (MlattrChangeKind kind, char *subject, char *detail)
{
  MlattrChange *self = g_object_new (MLATTR_TYPE_CHANGE, NULL);

  self->kind = kind;
  self->subject = subject;
  self->detail = detail;
  return self;
}

/**
 * mlattr_change_kind_to_string:
 * @kind: a #MlattrChangeKind
 *
 * Gets the word that `mlattr diff` uses.
 *
 * Returns: `changed`, `added`, `removed` or `unknown`
 *
 * Since: 0.2
 */
const char *
mlattr_change_kind_to_string (MlattrChangeKind kind)
{
  switch (kind)
    {
    case MLATTR_CHANGE_KIND_CHANGED:
      return "changed";
    case MLATTR_CHANGE_KIND_ADDED:
      return "added";
    case MLATTR_CHANGE_KIND_REMOVED:
      return "removed";
    case MLATTR_CHANGE_KIND_UNKNOWN:
      break;
    }
  return "unknown";
}

/**
 * mlattr_change_get_kind:
 * @self: a #MlattrChange
 *
 * Gets what was found.
 *
 * Returns: the kind
 *
 * Since: 0.2
 */
MlattrChangeKind
mlattr_change_get_kind (MlattrChange *self)
{
  g_return_val_if_fail (MLATTR_IS_CHANGE (self), MLATTR_CHANGE_KIND_UNKNOWN);

  return self->kind;
}

/**
 * mlattr_change_get_subject:
 * @self: a #MlattrChange
 *
 * Gets the name of the constant, or an operation with its place, as in `arith.addf in @main`.
 *
 * Returns: the subject
 *
 * Since: 0.2
 */
const char *
mlattr_change_get_subject (MlattrChange *self)
{
  g_return_val_if_fail (MLATTR_IS_CHANGE (self), NULL);

  return self->subject != NULL ? self->subject : "";
}

/**
 * mlattr_change_get_detail:
 * @self: a #MlattrChange
 *
 * Gets a phrase for people, such as `1.5 became 2.5`.
 *
 * Returns: the phrase, which may be empty
 *
 * Since: 0.2
 */
const char *
mlattr_change_get_detail (MlattrChange *self)
{
  g_return_val_if_fail (MLATTR_IS_CHANGE (self), NULL);

  return self->detail != NULL ? self->detail : "";
}

/**
 * mlattr_change_get_before:
 * @self: a #MlattrChange
 *
 * Gets the constant of the first document.
 *
 * Returns: (transfer none) (nullable): the constant, if there is one
 *
 * Since: 0.2
 */
MlattrConstant *
mlattr_change_get_before (MlattrChange *self)
{
  g_return_val_if_fail (MLATTR_IS_CHANGE (self), NULL);

  return self->before;
}

/**
 * mlattr_change_get_after:
 * @self: a #MlattrChange
 *
 * Gets the constant of the second document.
 *
 * Returns: (transfer none) (nullable): the constant, if there is one
 *
 * Since: 0.2
 */
MlattrConstant *
mlattr_change_get_after (MlattrChange *self)
{
  g_return_val_if_fail (MLATTR_IS_CHANGE (self), NULL);

  return self->after;
}

/**
 * mlattr_change_get_operation_id:
 * @self: a #MlattrChange
 *
 * Gets the operation of the first document that was changed or removed. The selector `op12` names
 * the one with the id 12.
 *
 * Returns: the id, or -1 if the change is about something else
 *
 * Since: 0.3
 */
int
mlattr_change_get_operation_id (MlattrChange *self)
{
  g_return_val_if_fail (MLATTR_IS_CHANGE (self), -1);

  return self->operation_id;
}

/**
 * mlattr_change_get_n_different:
 * @self: a #MlattrChange
 *
 * Gets how many elements of the two constants differ by more than the tolerance.
 *
 * Returns: the number; 0 if the change is in something other than elements
 *
 * Since: 0.2
 */
guint64
mlattr_change_get_n_different (MlattrChange *self)
{
  g_return_val_if_fail (MLATTR_IS_CHANGE (self), 0);

  return self->n_different;
}

/**
 * mlattr_change_get_largest_error:
 * @self: a #MlattrChange
 *
 * Gets the largest distance between two of those elements.
 *
 * Returns: the distance; NaN if one of them is NaN or a string
 *
 * Since: 0.2
 */
double
mlattr_change_get_largest_error (MlattrChange *self)
{
  g_return_val_if_fail (MLATTR_IS_CHANGE (self), 0);

  return self->largest_error;
}

/**
 * mlattr_change_get_relative_error:
 * @self: a #MlattrChange
 *
 * Gets how far the constant has moved for its size: the Euclidean norm of the difference, over that
 * of the finite elements before. So 0.01 is a change of one per cent.
 *
 * Returns: the ratio; infinite if all elements were 0, NaN if one that differs is NaN or a string,
 *   and 0 if the change is in something other than elements
 *
 * Since: 0.3
 */
double
mlattr_change_get_relative_error (MlattrChange *self)
{
  g_return_val_if_fail (MLATTR_IS_CHANGE (self), 0);

  return self->relative_error;
}
