/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/attributes/mlattr-simple-attrs.h>

#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-simple-attrs
 * @title: Unit, type and distinct attributes
 * @short_description: Attributes that hold at most one value
 *
 * A unit attribute is a flag, a type attribute carries a type, and a distinct attribute tells apart
 * uses of attributes that are otherwise equal.
 */

MLATTR_DEFINE_IMMUTABLE (MlattrUnitAttr,
                         mlattr_unit_attr,
                         MLATTR_TYPE_ATTRIBUTE,
                         UNIT_ATTR,
                         mlattr_unit_attr_new ())

MLATTR_DEFINE_IMMUTABLE (MlattrTypeAttr,
                         mlattr_type_attr,
                         MLATTR_TYPE_ATTRIBUTE,
                         TYPE_ATTR,
                         mlattr_type_attr_new (mlattr_type_peek_f32 (), NULL))

MLATTR_DEFINE_IMMUTABLE (MlattrDistinctAttr,
                         mlattr_distinct_attr,
                         MLATTR_TYPE_ATTRIBUTE,
                         DISTINCT_ATTR,
                         mlattr_distinct_attr_new (0, NULL, NULL))

/**
 * mlattr_unit_attr_new:
 *
 * Creates the attribute `unit`.
 *
 * Returns: (transfer full): the attribute
 */
MlattrUnitAttr *
mlattr_unit_attr_new (void)
{
  return mlattr_immutable_new (MLATTR_TYPE_UNIT_ATTR, &(MlattrFields){ 0 }, NULL);
}

/**
 * mlattr_type_attr_new:
 * @value: the type
 * @error: return location for a #GError
 *
 * Creates an attribute that holds a type.
 *
 * Returns: (transfer full): the attribute, or %NULL past a limit
 */
MlattrTypeAttr *
mlattr_type_attr_new (MlattrType *value, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_TYPE (value), NULL);

  return mlattr_immutable_new (MLATTR_TYPE_TYPE_ATTR, &(MlattrFields){ MLATTR_PARTS (value) },
                               error);
}

/**
 * mlattr_type_attr_get_value:
 * @self: a #MlattrTypeAttr
 *
 * Gets the type that the attribute holds.
 *
 * Returns: (transfer none): the type
 */
MlattrType *
mlattr_type_attr_get_value (MlattrTypeAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_TYPE_ATTR (self), NULL);

  return mlattr_part (self, 0);
}

/**
 * mlattr_distinct_attr_new:
 * @id: what sets it apart
 * @referenced: (nullable): any attribute; `unit` by default
 * @error: return location for a #GError
 *
 * Creates the attribute `distinct[id]<referenced>`. Two are the same only if both @id and
 * @referenced are. As in MLIR, text numbers them from 0 in the order in which they appear.
 *
 * Returns: (transfer full): the attribute, or %NULL past a limit
 */
MlattrDistinctAttr *
mlattr_distinct_attr_new (guint id, MlattrAttribute *referenced, GError **error)
{
  g_autoptr (MlattrAttribute) part =
      referenced != NULL ? g_object_ref (referenced) : MLATTR_ATTRIBUTE (mlattr_unit_attr_new ());

  return mlattr_immutable_new (MLATTR_TYPE_DISTINCT_ATTR,
                               &(MlattrFields){ MLATTR_PARTS (part), MLATTR_NUMBERS (id) }, error);
}

/**
 * mlattr_distinct_attr_get_id:
 * @self: a #MlattrDistinctAttr
 *
 * Gets the number that sets the attribute apart.
 *
 * Returns: the number
 */
guint
mlattr_distinct_attr_get_id (MlattrDistinctAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_DISTINCT_ATTR (self), 0);

  return mlattr_number (self, 0);
}

/**
 * mlattr_distinct_attr_get_referenced:
 * @self: a #MlattrDistinctAttr
 *
 * Gets the attribute inside.
 *
 * Returns: (transfer none): the attribute
 */
MlattrAttribute *
mlattr_distinct_attr_get_referenced (MlattrDistinctAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_DISTINCT_ATTR (self), NULL);

  return mlattr_part (self, 0);
}
