/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-print-operation-private.h>

#include <mlattr/ir/mlattr-verify-private.h>

static inline void
write_text (MlattrOperationPrinter *self, const char *text)
{
  mlattr_print_text (&self->printer, text);
}

gpointer
mlattr_operation_printer_read (MlattrOperationPrinter *self, guint entry, GType class)
{
  if (self->error != NULL || entry == MLATTR_NO_INDEX)
    return NULL;
  if (self->view != NULL)
    return self->view->read (self->view, entry, class, &self->error);
  return mlattr_check_not_encoded (mlattr_program_read (self->program, entry, class, &self->error),
                                   &self->error);
}

MlattrType *
mlattr_operation_printer_read_type (MlattrOperationPrinter *self, guint value)
{
  MlattrType *type = mlattr_operation_printer_read (
      self, mlattr_program_get_value (self->program, value)->type, MLATTR_TYPE_TYPE);

  if (type != NULL || self->error != NULL)
    return type;
  return mlattr_program_read_type (self->program, value, &self->error);
}

MlattrPrintedOperation
mlattr_operation_printer_load (MlattrOperationPrinter *self, guint id)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, id);
  MlattrPrintedOperation operation = { .id = id };

  if (self->view != NULL && data->properties != MLATTR_NO_INDEX
      && data->attributes == MLATTR_NO_INDEX
      && self->view->read_bare_tensor (self->view, data->properties, &operation.value))
    return operation;

  operation.properties =
      mlattr_operation_printer_read (self, data->properties, MLATTR_TYPE_ATTRIBUTE);
  operation.attributes =
      mlattr_operation_printer_read (self, data->attributes, MLATTR_TYPE_DICTIONARY_ATTR);
  return operation;
}

static gboolean
copy_entry (MlattrOperationPrinter *self, guint entry)
{
  return self->klass->copy_entry != NULL && self->klass->copy_entry (self, entry);
}

static void
print_type_of (MlattrOperationPrinter *self, guint value)
{
  if (copy_entry (self, mlattr_program_get_value (self->program, value)->type))
    return;

  MlattrType *type = mlattr_operation_printer_read_type (self, value);
  if (type != NULL)
    mlattr_print (&self->printer, type);
}

void
mlattr_print_use (MlattrOperationPrinter *self, guint value)
{
  guint result_number = self->klass->get_result_number (self, value);

  self->klass->print_name (self, value);
  if (result_number == MLATTR_NO_INDEX)
    return;

  write_text (self, "#");
  mlattr_sink_write_unsigned (self->printer.sink, result_number);
}

void
mlattr_print_operands (MlattrOperationPrinter *self, guint operation, guint first, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      if (i > 0)
        write_text (self, ", ");
      mlattr_print_use (self, mlattr_program_get_operand (self->program, operation, first + i));
    }
}

void
mlattr_print_operand_types (MlattrOperationPrinter *self, guint operation)
{
  for (guint i = 0; i < mlattr_program_get_operation (self->program, operation)->n_operands; i++)
    {
      if (i > 0)
        write_text (self, ", ");
      print_type_of (self, mlattr_program_get_operand (self->program, operation, i));
    }
}

void
mlattr_print_result_names (MlattrOperationPrinter *self, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, operation);

  if (data->n_results == 0)
    return;

  self->klass->print_name (self, data->first_result);
  if (data->n_results > 1)
    {
      write_text (self, ":");
      mlattr_sink_write_unsigned (self->printer.sink, data->n_results);
    }
  write_text (self, " = ");
}

static void
print_properties (MlattrOperationPrinter *self, guint entry)
{
  MlattrBareTensor tensor;

  if (self->view != NULL && self->view->read_bare_tensor (self->view, entry, &tensor))
    {
      write_text (self, " <{value = ");
      mlattr_print_bare_tensor (&self->printer, &tensor);
      write_text (self, "}>");
      return;
    }

  gpointer properties = mlattr_operation_printer_read (self, entry, MLATTR_TYPE_ATTRIBUTE);
  if (properties == NULL)
    return;

  write_text (self, " <");
  if (!copy_entry (self, entry))
    mlattr_print_definition (&self->printer, properties);
  write_text (self, ">");
}

void
mlattr_print_generic_head (MlattrOperationPrinter *self, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, operation);

  mlattr_print_string (&self->printer,
                       mlattr_program_get_name_data (self->program, operation)->attribute);
  write_text (self, "(");
  mlattr_print_operands (self, operation, 0, data->n_operands);
  write_text (self, ")");

  for (guint i = 0; i < data->n_successors; i++)
    {
      write_text (self, i > 0 ? ", " : "[");
      self->klass->print_label (self, mlattr_program_get_successor (self->program, operation, i));
    }
  if (data->n_successors > 0)
    write_text (self, "]");
  if (data->properties != MLATTR_NO_INDEX)
    print_properties (self, data->properties);
}

static void
print_result_types (MlattrOperationPrinter *self, guint first, guint count)
{
  MlattrType *only = count == 1 ? mlattr_operation_printer_read_type (self, first) : NULL;

  if (only != NULL && mlattr_kind (only) != MLATTR_KIND_FUNCTION_TYPE)
    {
      print_type_of (self, first);
      return;
    }

  write_text (self, "(");
  for (guint i = 0; i < count; i++)
    {
      write_text (self, i > 0 ? ", " : "");
      print_type_of (self, first + i);
    }
  write_text (self, ")");
}

void
mlattr_print_generic_tail (MlattrOperationPrinter *self, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, operation);
  MlattrDictionaryAttr *attributes =
      mlattr_operation_printer_read (self, data->attributes, MLATTR_TYPE_DICTIONARY_ATTR);

  if (data->first_region != MLATTR_NO_INDEX)
    write_text (self, ")");
  if (attributes != NULL && mlattr_dictionary_attr_get_n_entries (attributes) > 0)
    {
      write_text (self, " ");
      if (!copy_entry (self, data->attributes))
        mlattr_print_definition (&self->printer, attributes);
    }

  write_text (self, " : (");
  mlattr_print_operand_types (self, operation);
  write_text (self, ") -> ");
  print_result_types (self, data->first_result, data->n_results);
}

gboolean
mlattr_print_region_start (MlattrOperationPrinter *self, guint region, gboolean is_custom)
{
  const MlattrRegionData *data = mlattr_program_get_region (self->program, region);
  gboolean is_first =
      mlattr_program_get_operation (self->program, data->operation)->first_region == region;

  if (is_custom && data->n_blocks == 0)
    return FALSE;

  write_text (self, is_custom ? " {" : is_first ? " ({" : ", {");
  return TRUE;
}

gboolean
mlattr_needs_label (const MlattrProgram *program, guint block, gboolean is_custom)
{
  const MlattrBlockData *data = mlattr_program_get_block (program, block);

  return data->position > 0 || (!is_custom && (data->n_arguments > 0 || data->n_operations == 0));
}

void
mlattr_print_block_start (MlattrOperationPrinter *self, guint block)
{
  const char *separator = "(";

  self->klass->print_label (self, block);
  MLATTR_FOR_EACH_ARGUMENT (argument, self->program, block)
    {
      write_text (self, separator);
      separator = ", ";
      mlattr_print_use (self, argument);
      write_text (self, ": ");
      print_type_of (self, argument);
      self->klass->print_location (self,
                                   mlattr_program_get_value (self->program, argument)->location);
    }
  write_text (self, *separator == ',' ? "):" : ":");
}
