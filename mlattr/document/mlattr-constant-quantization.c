/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-constant-quantization.h>

#include <mlattr/document/mlattr-constant-private.h>
#include <mlattr/revision/mlattr-edit-private.h>
#include <mlattr/revision/mlattr-quantized-values-private.h>

/**
 * SECTION:mlattr-constant-quantization
 * @title: Quantized constants
 * @short_description: The real values behind stored integers
 *
 * A constant is quantized if its element type says so, or its owner's result does, as in TFLite,
 * TOSA and StableHLO. Its value and its view are the stored integers either way.
 */

/**
 * mlattr_constant_get_quant_type:
 * @self: a #MlattrConstant
 *
 * Gets the type that says what the constant's numbers stand for. That is its element type; or else
 * that of its owner's result, if the owner takes no operands and the shapes agree. It is a
 * #MlattrQuantizedType, or a #MlattrOpaqueType if mlattr cannot read scales from it.
 *
 * Returns: (transfer none) (nullable): the type, or %NULL if the constant is not quantized
 *
 * Since: 0.3
 */
MlattrType *
mlattr_constant_get_quant_type (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  if (self->journal == NULL)
    return NULL;
  return mlattr_source_get_quant_type (self->journal->source, self->index);
}

/**
 * mlattr_constant_get_quantization:
 * @self: a #MlattrConstant
 *
 * Gets the scales of mlattr_constant_get_quant_type(), which also tells whether the constant is
 * quantized at all.
 *
 * Returns: (transfer none) (nullable): the type, or %NULL if the constant is not quantized or
 *   mlattr cannot read its scales
 *
 * Since: 0.2
 */
MlattrQuantizedType *
mlattr_constant_get_quantization (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  if (self->journal == NULL)
    return NULL;
  return mlattr_source_get_quantization (self->journal->source, self->index);
}

/**
 * mlattr_constant_dequantize:
 * @self: a #MlattrConstant
 * @error: return location for a #GError
 *
 * Computes the real values of a quantized constant, as mlattr_view_dequantize() does.
 *
 * Returns: (transfer full): a view of `f32` or `f64`, or %NULL if the constant is not quantized, has
 *   no data, or has scales that cannot be read or do not suit it
 *
 * Since: 0.2
 */
MlattrView *
mlattr_constant_dequantize (MlattrConstant *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  if (!mlattr_constant_check (self, error))
    return NULL;

  g_autoptr (MlattrEdit) edit = mlattr_journal_dup_edit (self->journal, self->index);
  MlattrView *view = mlattr_source_dequantize (self->journal->source, self->index, edit, error);
  if (view != NULL)
    mlattr_object_narrow_read_permissions (view,
                                           mlattr_journal_get_read_permissions (self->journal));
  return view;
}

/**
 * mlattr_constant_get_statistics:
 * @self: a #MlattrConstant
 * @n_bins: as for mlattr_view_get_statistics()
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Summarizes the constant: its real values if it is quantized, and otherwise its elements.
 *
 * Returns: (transfer full): the statistics, or %NULL for strings, for a constant without data, and
 *   if cancelled
 *
 * Since: 0.2
 */
MlattrStatistics *
mlattr_constant_get_statistics (MlattrConstant *self,
                                guint n_bins,
                                GCancellable *cancellable,
                                GError **error)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  if (mlattr_constant_get_quant_type (self) != NULL)
    {
      g_autoptr (MlattrView) real = mlattr_constant_dequantize (self, error);

      return real != NULL ? mlattr_view_get_statistics (real, n_bins, cancellable, error) : NULL;
    }

  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (self, error);
  if (value == NULL)
    return NULL;
  return mlattr_elements_attr_get_statistics (value, n_bins, cancellable, error);
}
