/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/attributes/mlattr-attribute.h>

#include <mlattr/values/attributes/mlattr-elements-attr.h>
#include <mlattr/values/attributes/mlattr-number-attrs.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/attributes/mlattr-string-attrs.h>
#include <mlattr/values/mlattr-immutable-private.h>
#include <mlattr/values/mlattr-opaque.h>

/**
 * SECTION:mlattr-attribute
 * @title: MlattrAttribute
 * @short_description: The base of all attributes
 *
 * Attributes are MLIR's constant data. They are made by the constructors of the subclasses or by
 * mlattr_attribute_parse(), and compared with mlattr_immutable_equal().
 *
 * |[<!-- language="C" -->
 * g_autoptr (MlattrAttribute) options = mlattr_attribute_parse ("{bias = 0.5 : f32}", error);
 * if (options == NULL)
 *   return FALSE;
 *
 * MlattrAttribute *bias = mlattr_dictionary_attr_lookup (MLATTR_DICTIONARY_ATTR (options), "bias");
 * if (MLATTR_IS_FLOAT_ATTR (bias))
 *   g_print ("%g\n", mlattr_float_attr_get_value (MLATTR_FLOAT_ATTR (bias), NULL));
 * // prints 0.5
 * ]|
 */

MLATTR_DEFINE_ABSTRACT_IMMUTABLE (MlattrAttribute,
                                  mlattr_attribute,
                                  MLATTR_TYPE_IMMUTABLE,
                                  UNIT_ATTR,
                                  mlattr_unit_attr_new ())

/**
 * mlattr_attribute_get_value_type:
 * @self: a #MlattrAttribute
 *
 * Gets the type after the colon in the attribute's text. Numbers and tensors always have one;
 * strings and opaque attributes may.
 *
 * Returns: (transfer none) (nullable): the type, if there is one
 */
MlattrType *
mlattr_attribute_get_value_type (MlattrAttribute *self)
{
  g_return_val_if_fail (MLATTR_IS_ATTRIBUTE (self), NULL);

  gboolean is_typed = MLATTR_IS_INTEGER_ATTR (self) || MLATTR_IS_FLOAT_ATTR (self)
                      || MLATTR_IS_STRING_ATTR (self) || MLATTR_IS_OPAQUE_ATTR (self)
                      || MLATTR_IS_ELEMENTS_ATTR (self);

  return is_typed ? mlattr_part (self, 0) : NULL;
}
