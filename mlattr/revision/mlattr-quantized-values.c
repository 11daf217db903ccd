/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/revision/mlattr-quantized-values-private.h>

#include <mlattr/revision/mlattr-edit-private.h>
#include <mlattr/source/mlattr-names-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/mlattr-view-quantize-private.h>
#include <mlattr/values/types/mlattr-quantized-type-private.h>

static gboolean
may_hold_stored_numbers (MlattrType *element_type)
{
  if (MLATTR_IS_FLOAT_TYPE (element_type))
    return mlattr_float_type_get_width (MLATTR_FLOAT_TYPE (element_type)) <= 8;
  return MLATTR_IS_INTEGER_TYPE (element_type)
         && mlattr_integer_type_get_width (MLATTR_INTEGER_TYPE (element_type))
                <= MLATTR_MAX_QUANTIZED_WIDTH;
}

static gboolean
is_quant_type (MlattrType *type)
{
  if (!MLATTR_IS_OPAQUE_TYPE (type))
    return MLATTR_IS_QUANTIZED_TYPE (type);

  const char *dialect = mlattr_opaque_type_get_dialect (MLATTR_OPAQUE_TYPE (type));
  gsize size;
  const char *body =
      g_bytes_get_data (mlattr_opaque_type_get_body (MLATTR_OPAQUE_TYPE (type)), &size);
  if (g_str_equal (dialect, "vhlo"))
    return size > strlen ("quant") && memcmp (body, "quant", strlen ("quant")) == 0;
  return g_str_equal (dialect, "quant");
}

static gboolean
has_shape_of (MlattrShapedType *result, MlattrShapedType *type)
{
  gsize rank, result_rank;

  if (!mlattr_shaped_type_has_rank (result))
    return TRUE;

  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);
  const gint64 *result_shape = mlattr_shaped_type_get_shape (result, &result_rank);
  if (rank != result_rank)
    return FALSE;

  for (gsize i = 0; i < rank; i++)
    if (result_shape[i] >= 0 && result_shape[i] != shape[i])
      return FALSE;
  return TRUE;
}

/* Returns the element type of the owner's result if that result is the constant, or else NULL. For
 * example, the `strides` of a quantized convolution are not its result. */
static MlattrType *
get_result_element_type (MlattrSource *source, guint index)
{
  MlattrProgram *program = mlattr_source_get_program (source);
  const MlattrConstantReference *owner = mlattr_source_get_owner (source, index);

  if (owner == NULL || mlattr_program_get_operation (program, owner->operation)->n_operands > 0)
    return NULL;

  MlattrShapedType *result = mlattr_source_get_shaped_result (source, owner->operation);
  if (result == NULL || !has_shape_of (result, mlattr_source_get_record (source, index)->type))
    return NULL;
  return mlattr_shaped_type_get_element_type (result);
}

MlattrType *
mlattr_source_get_quant_type (MlattrSource *source, guint index)
{
  const MlattrConstantRecord *record = mlattr_source_get_record (source, index);

  if (record->type == NULL)
    return NULL;

  MlattrType *element_type = mlattr_shaped_type_get_element_type (record->type);
  if (may_hold_stored_numbers (element_type))
    element_type = get_result_element_type (source, index);
  else if (!mlattr_storage_has_key (record->storage))
    return NULL; /* to MLIR, a dialect's elements are strings unless they are in a resource */
  return is_quant_type (element_type) ? element_type : NULL;
}

MlattrQuantizedType *
mlattr_source_get_quantization (MlattrSource *source, guint index)
{
  MlattrType *type = mlattr_source_get_quant_type (source, index);

  return MLATTR_IS_QUANTIZED_TYPE (type) ? MLATTR_QUANTIZED_TYPE (type) : NULL;
}

static MlattrQuantizedType *
require_quantization (MlattrSource *source, guint index, GError **error)
{
  MlattrType *type = mlattr_source_get_quant_type (source, index);

  if (type == NULL)
    return mlattr_fail_null (error, INVALID, "it is not quantized");
  if (MLATTR_IS_QUANTIZED_TYPE (type))
    return MLATTR_QUANTIZED_TYPE (type);

  g_autofree char *text = mlattr_describe (type);
  return mlattr_fail_null (error, UNSUPPORTED,
                           "it has no real values, since mlattr cannot read scales from %s", text);
}

MlattrView *
mlattr_source_dequantize (MlattrSource *source, guint index, const MlattrEdit *edit, GError **error)
{
  MlattrQuantizedType *quantization = require_quantization (source, index, error);

  if (quantization == NULL)
    {
      mlattr_source_prefix_error (source, index, error);
      return NULL;
    }

  g_autoptr (MlattrView) stored = mlattr_source_get_view (source, index, edit, error);
  if (stored == NULL)
    return NULL;

  MlattrView *real = mlattr_view_dequantize (stored, quantization, error);
  if (real == NULL)
    mlattr_source_prefix_error (source, index, error);
  return real;
}

MlattrView *
mlattr_source_quantize (MlattrSource *source,
                        guint index,
                        MlattrView *real,
                        guint64 *n_clamped,
                        GError **error)
{
  MlattrQuantizedType *quantization = require_quantization (source, index, error);

  if (quantization == NULL)
    return NULL;

  g_autoptr (MlattrShapedType) type =
      mlattr_view_choose_type (real, mlattr_source_get_record (source, index)->type, error);
  if (type == NULL)
    return NULL;

  MlattrType *stored_type =
      mlattr_type_get_stored_type (mlattr_shaped_type_get_element_type (type));
  return mlattr_view_quantize_into (real, quantization, stored_type, n_clamped, error);
}
