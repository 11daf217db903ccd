/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transfer/mlattr-flaws.h>

#include <mlattr/document/mlattr-constant-quantization.h>
#include <mlattr/transfer/mlattr-document-weights.h>
#include <mlattr/values/types/mlattr-scalar-types.h>

/**
 * SECTION:mlattr-flaws
 * @title: Flaws
 * @short_description: NaNs, infinities and constants that are all zero
 *
 * Sound programs are full of zeros and infinities: a reduction starts from one, and padding is a
 * list of zeros. So a constant of one element is only checked for a NaN, and up to 16 integers may
 * be all zero.
 */

#define MAX_INTEGER_ZEROS 16

static gboolean
may_be_zero (MlattrElementsAttr *value)
{
  MlattrShapedType *type = mlattr_elements_attr_get_shaped_type (value);
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);

  return (MLATTR_IS_INTEGER_TYPE (element_type) || MLATTR_IS_INDEX_TYPE (element_type))
         && mlattr_elements_attr_get_n_elements (value) <= MAX_INTEGER_ZEROS;
}

/**
 * mlattr_constant_find_flaws:
 * @self: a #MlattrConstant
 * @flaws: (out): what was found; nothing for strings, and for a constant without data
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Reads all elements of a constant, and looks for flaws. A quantized one counts by its real values.
 *
 * Returns: %FALSE if the constant cannot be read or the call is cancelled
 *
 * Since: 0.2
 */
gboolean
mlattr_constant_find_flaws (MlattrConstant *self,
                            MlattrFlaws *flaws,
                            GCancellable *cancellable,
                            GError **error)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), FALSE);
  g_return_val_if_fail (flaws != NULL, FALSE);

  *flaws = MLATTR_FLAWS_NONE;
  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (self, error);
  if (value == NULL)
    return FALSE;
  if (!mlattr_constant_check_exportable (self, NULL))
    return TRUE;

  g_autoptr (MlattrStatistics) statistics =
      mlattr_constant_get_statistics (self, 0, cancellable, error);
  if (statistics == NULL)
    return FALSE;

  guint64 n_elements = mlattr_elements_attr_get_n_elements (value);
  if (mlattr_statistics_get_n_nans (statistics) > 0)
    *flaws |= MLATTR_FLAWS_NAN;
  if (n_elements <= 1)
    return TRUE;

  if (mlattr_statistics_get_n_infinities (statistics) > 0)
    *flaws |= MLATTR_FLAWS_INFINITY;
  if (mlattr_statistics_get_n_zeros (statistics) == n_elements && !may_be_zero (value))
    *flaws |= MLATTR_FLAWS_ALL_ZERO;
  return TRUE;
}
