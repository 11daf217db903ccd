/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/revision/mlattr-weight-rule-private.h>

#include <mlattr/revision/mlattr-edit-private.h>
#include <mlattr/revision/mlattr-quantized-values-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/values/mlattr-resource-data-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* Shapes, strides, permutations and the scales of a resize have no more elements than this. */
#define MAX_STRUCTURE_ELEMENTS 16

/* Integers that are wider than this are indices, and those that are narrower than 2 are masks. */
#define MAX_WEIGHT_WIDTH 16

/* People write short lists of equal numbers, which MLIR reads as splats. MLIR never prints such a
 * list, so longer ones are not decoded to find out. */
#define MAX_SPELLED_OUT_SPLAT 1024

static gboolean
is_splat (MlattrSource *source, guint index, const MlattrEdit *edit)
{
  const MlattrConstantRecord *record = mlattr_source_get_record (source, index);
  MlattrStorage storage = edit != NULL ? edit->storage : record->storage;
  guint64 size = edit != NULL ? edit->size : record->size;

  if (storage == MLATTR_STORAGE_RESOURCE)
    return mlattr_resource_data_classify (record->type, size) == MLATTR_RESOURCE_SPLAT;

  if (storage == MLATTR_STORAGE_INLINE && edit == NULL && size <= MAX_SPELLED_OUT_SPLAT
      && mlattr_source_is_text (source))
    {
      g_autoptr (MlattrElementsAttr) value = source->klass->decode (source, index, NULL);

      return value != NULL && mlattr_elements_attr_is_splat (value);
    }
  return storage == MLATTR_STORAGE_SPLAT;
}

static gboolean
has_floats (MlattrShapedType *type)
{
  MlattrEncoding encoding;

  return mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (type), &encoding, NULL)
         && encoding.kind == MLATTR_NUMBER_FLOAT;
}

static gboolean
has_trainable_elements (MlattrShapedType *type)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  MlattrEncoding encoding;

  if (!mlattr_type_get_encoding (element_type, &encoding, NULL))
    return FALSE;

  if (encoding.kind == MLATTR_NUMBER_FLOAT)
    return TRUE;
  return !encoding.is_complex && encoding.width >= 2 && encoding.width <= MAX_WEIGHT_WIDTH;
}

static gboolean
is_only_in_operations_with_operands (MlattrSource *source, guint index)
{
  MlattrProgram *program = mlattr_source_get_program (source);
  guint n_references;
  const guint *references = mlattr_source_list_references (source, index, &n_references);

  for (guint i = 0; i < n_references; i++)
    {
      guint operation = mlattr_program_get_constant_reference (program, references[i])->operation;

      if (mlattr_program_get_operation (program, operation)->n_operands == 0)
        return FALSE;
    }
  return n_references > 0;
}

gboolean
mlattr_is_weight (MlattrSource *source, guint index, const MlattrEdit *edit)
{
  MlattrShapedType *type = mlattr_source_get_record (source, index)->type;
  gint64 n_elements = type != NULL ? mlattr_shaped_type_get_n_elements (type, NULL) : 0;

  if (n_elements <= 1 || is_splat (source, index, edit))
    return FALSE;

  /* This comes first because it need not read the program. */
  if (n_elements > MAX_STRUCTURE_ELEMENTS && has_floats (type))
    return TRUE;

  MlattrRole role = mlattr_source_get_role (source, index);
  if (role == MLATTR_ROLE_STRUCTURE || role == MLATTR_ROLE_EXECUTABLE)
    return FALSE;
  if (role == MLATTR_ROLE_DATA || has_trainable_elements (type)
      || mlattr_source_get_quant_type (source, index) != NULL)
    return TRUE;
  return role != MLATTR_ROLE_INDEX && n_elements > MAX_STRUCTURE_ELEMENTS
         && !is_only_in_operations_with_operands (source, index);
}
