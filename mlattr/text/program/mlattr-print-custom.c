/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-print-operation-private.h>

#include <mlattr/base/mlattr-checked-private.h>
#include <mlattr/ir/mlattr-entries-private.h>
#include <mlattr/ir/mlattr-table-private.h>
#include <mlattr/values/attributes/mlattr-attributes-private.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/mlattr-view-data.h>
#include <mlattr/values/types/mlattr-list-types.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* This file prints the custom forms that mlattr knows. mlattr-parse-custom.c reads them. Each
 * function first makes sure that its form can express the whole operation. */

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

typedef struct
{
  MlattrOperationPrinter *operation_printer;
  MlattrPrinter *printer;
  const MlattrProgram *program;
  guint operation;
  const MlattrOperationData *data;
  gboolean is_in_function;
  MlattrDictionaryAttr *attributes; /* with the properties */
  guint n_operands;
  gpointer result_type; /* NULL if there is no result */
} Form;

static gpointer
get (const Form *form, const char *name)
{
  return mlattr_dictionary_attr_lookup (form->attributes, name);
}

static gpointer
get_operand_type (const Form *form, guint index)
{
  return mlattr_operation_printer_read_type (
      form->operation_printer, mlattr_program_get_operand (form->program, form->operation, index));
}

static void
print_operands (const Form *form, guint first, guint count)
{
  mlattr_print_operands (form->operation_printer, form->operation, first, count);
}

static void
write_text (const Form *form, const char *text)
{
  mlattr_print_text (form->printer, text);
}

static gboolean
is_symbol (gpointer name)
{
  return MLATTR_IS_STRING_ATTR (name)
         && mlattr_check_plain_strings ((MlattrStringAttr **) &name, 1, FALSE, NULL);
}

static gpointer
get_type_attribute (const Form *form, const char *name)
{
  return MLATTR_IS_TYPE_ATTR (get (form, name)) ? mlattr_type_attr_get_value (get (form, name))
                                                : NULL;
}

static gboolean
are_indices (const Form *form, guint first)
{
  for (guint i = first; i < form->n_operands; i++)
    if (!MLATTR_IS_INDEX_TYPE (get_operand_type (form, i)))
      return FALSE;
  return TRUE;
}

/* Returns a view of the attribute if it is a dense array of signless integers of this width, or
 * else NULL. */
static MlattrView *
get_integers (const Form *form, const char *name, guint width)
{
  gpointer array = get (form, name);

  return MLATTR_IS_DENSE_ARRAY_ATTR (array)
                 && mlattr_type_is_signless_integer (
                     mlattr_dense_array_attr_get_element_type (array), width)
             ? mlattr_dense_array_attr_get_view (array, NULL)
             : NULL;
}

static gboolean
read_segments (const Form *form, gint64 *sizes, gint64 count)
{
  g_autoptr (MlattrView) view = get_integers (form, MLATTR_SEGMENT_SIZES, 32);
  gint64 total = 0;

  if (view == NULL || mlattr_view_get_n_elements (view) != count)
    return FALSE;

  for (gint64 i = 0; i < count; total += sizes[i++])
    if ((sizes[i] = mlattr_view_get_int64 (view, i, NULL)) < 0)
      return FALSE;
  return total == form->n_operands;
}

/* Prints the attributes that the form has no syntax of its own for. */
static void
print_rest (const Form *form, const char *opening, const char *const *printed)
{
  gsize count, n_printed = 0;
  MlattrStringAttr **names = mlattr_dictionary_attr_get_names (form->attributes, &count);
  MlattrAttribute **values = mlattr_dictionary_attr_get_values (form->attributes, &count);

  for (gsize i = 0; i < count; i++)
    {
      const char *name = mlattr_string_attr_get_value (names[i], NULL);

      if (name != NULL && g_strv_contains (printed, name))
        continue;
      write_text (form, n_printed++ > 0 ? ", " : opening);
      mlattr_print_entry (form->printer, names[i], values[i]);
    }
  write_text (form, n_printed > 0 ? "}" : "");
}

static void
print_after (const Form *form, const char *prefix, gpointer value)
{
  write_text (form, prefix);
  mlattr_print (form->printer, value);
}

static void
print_symbol (const Form *form)
{
  write_text (form, " @");
  mlattr_print_key (form->printer, get (form, "sym_name"));
}

static gboolean
print_module (const Form *form)
{
  const MlattrRegionData *region =
      mlattr_program_get_region (form->program, form->data->first_region);
  gpointer name = get (form, "sym_name");

  if (form->n_operands > 0 || region->n_blocks != 1
      || mlattr_program_get_block (form->program, region->first_block)->n_arguments > 0
      || (name != NULL && !is_symbol (name)))
    return FALSE;

  write_text (form, form->is_in_function ? "builtin.module" : "module");
  if (name != NULL)
    print_symbol (form);
  print_rest (form, " attributes {", NAMES ("sym_name"));
  return TRUE;
}

/* Tells whether a signature can express @dictionaries. It cannot express a list in which all are
 * empty, since that would parse as no list. */
static gboolean
fits_signature (gpointer dictionaries, gsize n_types)
{
  gsize count = 0, n_entries = 0;
  MlattrAttribute **items = MLATTR_IS_ARRAY_ATTR (dictionaries)
                                ? mlattr_array_attr_get_elements (dictionaries, &count)
                                : NULL;

  for (gsize i = 0; i < count; i++)
    {
      if (!MLATTR_IS_DICTIONARY_ATTR (items[i]))
        return FALSE;
      n_entries += mlattr_dictionary_attr_get_n_entries (MLATTR_DICTIONARY_ATTR (items[i]));
    }
  return dictionaries == NULL || (count == n_types && n_entries > 0);
}

static gboolean
fits_entry (const Form *form, guint body, MlattrType **inputs, gsize n_inputs)
{
  const MlattrBlockData *block = mlattr_program_get_block (form->program, body);
  gboolean fits = block->n_operations > 0 && block->n_arguments == n_inputs;

  MLATTR_FOR_EACH_ARGUMENT (argument, form->program, body)
    fits = fits
           && mlattr_equal (mlattr_operation_printer_read_type (form->operation_printer, argument),
                            *inputs++);
  return fits;
}

/* The parameters are named after the arguments from @argument on, unless that is
 * MLATTR_NO_INDEX. */
static void
print_parameters (const Form *form,
                  MlattrType **types,
                  gsize n_types,
                  gpointer dictionaries,
                  guint argument)
{
  write_text (form, "(");
  for (gsize i = 0; i < n_types; i++)
    {
      gpointer dictionary = dictionaries != NULL ? mlattr_part (dictionaries, i) : NULL;

      write_text (form, i > 0 ? ", " : "");
      if (argument != MLATTR_NO_INDEX)
        mlattr_print_use (form->operation_printer, argument);
      print_after (form, argument != MLATTR_NO_INDEX ? ": " : "", types[i]);
      if (dictionary != NULL && mlattr_dictionary_attr_get_n_entries (dictionary) > 0)
        {
          write_text (form, " ");
          mlattr_print_definition (form->printer, dictionary);
        }
      if (argument == MLATTR_NO_INDEX)
        continue;

      form->operation_printer->klass->print_location (
          form->operation_printer, mlattr_program_get_value (form->program, argument)->location);
      argument = mlattr_program_get_value (form->program, argument)->next_argument;
    }
  write_text (form, ")");
}

static gboolean
print_function (const Form *form)
{
  gpointer type = get_type_attribute (form, "function_type"),
           visibility = get (form, "sym_visibility");
  const char *keyword =
      is_symbol (visibility) ? mlattr_string_attr_get_value (visibility, NULL) : NULL;
  guint body = mlattr_program_get_body (form->program, form->operation);
  gsize n_inputs, n_results;

  if (form->n_operands > 0 || !MLATTR_IS_FUNCTION_TYPE (type) || !is_symbol (get (form, "sym_name"))
      || (visibility != NULL
          && (keyword == NULL
              || !g_strv_contains (NAMES ("private", "public", "nested"), keyword))))
    return FALSE;

  MlattrType **inputs = mlattr_function_type_get_inputs (type, &n_inputs),
             **results = mlattr_function_type_get_results (type, &n_results);
  if (!fits_signature (get (form, "arg_attrs"), n_inputs)
      || !fits_signature (get (form, "res_attrs"), n_results)
      || (body != MLATTR_NO_INDEX && !fits_entry (form, body, inputs, n_inputs)))
    return FALSE;

  write_text (form, mlattr_program_get_name (form->program, form->operation));
  write_text (form, keyword != NULL ? " " : "");
  write_text (form, keyword != NULL ? keyword : "");
  print_symbol (form);
  print_parameters (form, inputs, n_inputs, get (form, "arg_attrs"),
                    body != MLATTR_NO_INDEX
                        ? mlattr_program_get_block (form->program, body)->first_argument
                        : body);
  write_text (form, n_results > 0 ? " -> " : "");
  if (get (form, "res_attrs") != NULL)
    print_parameters (form, results, n_results, get (form, "res_attrs"), MLATTR_NO_INDEX);
  else if (n_results > 0)
    mlattr_print_result_types (form->printer, results, n_results);
  print_rest (form, " attributes {",
              NAMES ("arg_attrs", "function_type", "res_attrs", "sym_name", "sym_visibility"));
  return TRUE;
}

static gboolean
print_return (const Form *form)
{
  gboolean is_util = mlattr_program_is_named (form->program, form->operation, "util.return");

  /* The result names of a following operation would be read as operands of the return. */
  if ((!form->is_in_function && !is_util) || form->data->next != MLATTR_NO_INDEX)
    return FALSE;

  write_text (form, is_util ? "util.return" : "return");
  print_rest (form, " {", (const char *const[]){ NULL });
  write_text (form, form->n_operands > 0 ? " " : "");
  print_operands (form, 0, form->n_operands);
  write_text (form, form->n_operands > 0 ? " : " : "");
  mlattr_print_operand_types (form->operation_printer, form->operation);
  return TRUE;
}

static gboolean
print_constant (const Form *form)
{
  gpointer value = get (form, "value");

  if (form->n_operands > 0 || value == NULL
      || !mlattr_equal (mlattr_attribute_get_value_type (value), form->result_type))
    return FALSE;

  write_text (form, "arith.constant");
  print_rest (form, " {", NAMES ("value"));
  print_after (form, " ", value);
  return TRUE;
}

static gboolean
print_bare_constant (const Form *form, const MlattrBareTensor *value)
{
  if (form->n_operands > 0 || !mlattr_equal (value->type, form->result_type))
    return FALSE;

  write_text (form, "arith.constant ");
  mlattr_print_bare_tensor (form->printer, value);
  return TRUE;
}

static gboolean
print_alloc (const Form *form)
{
  gint64 segments[2];

  if (!MLATTR_IS_MEMREF_TYPE (form->result_type) || !read_segments (form, segments, 2)
      || !are_indices (form, 0))
    return FALSE;

  write_text (form, "memref.alloc(");
  print_operands (form, 0, segments[0]);
  write_text (form, segments[1] > 0 ? ")[" : ")");
  print_operands (form, segments[0], segments[1]);
  write_text (form, segments[1] > 0 ? "]" : "");
  print_rest (form, " {", NAMES (MLATTR_SEGMENT_SIZES));
  print_after (form, " : ", form->result_type);
  return TRUE;
}

static gboolean
fits_global (gpointer value, gpointer type)
{
  g_autoptr (MlattrShapedType) expected =
      MLATTR_IS_ELEMENTS_ATTR (value) ? mlattr_tensor_like (type, NULL) : NULL;

  return value == NULL || MLATTR_IS_UNIT_ATTR (value)
         || (expected != NULL
             && mlattr_equal (expected, mlattr_elements_attr_get_shaped_type (value)));
}

static gboolean
print_global (const Form *form)
{
  gpointer type = get_type_attribute (form, "type"), value = get (form, "initial_value"),
           visibility = get (form, "sym_visibility"), constant = get (form, "constant");

  if (form->n_operands > 0 || !MLATTR_IS_MEMREF_TYPE (type)
      || !mlattr_shaped_type_has_static_shape (type) || !fits_global (value, type)
      || !is_symbol (get (form, "sym_name")) || (visibility != NULL && !is_symbol (visibility))
      || (constant != NULL && !MLATTR_IS_UNIT_ATTR (constant)))
    return FALSE;

  write_text (form, visibility != NULL ? "memref.global " : "memref.global");
  if (visibility != NULL)
    mlattr_print_string (form->printer, visibility);
  write_text (form, constant != NULL ? " constant" : "");
  print_symbol (form);
  print_after (form, " : ", type);
  write_text (form, value == NULL ? "" : MLATTR_IS_UNIT_ATTR (value) ? " = uninitialized" : " = ");
  if (MLATTR_IS_ELEMENTS_ATTR (value) && !form->printer->substitute (form->printer, value))
    mlattr_print_literal (form->printer, value);
  print_rest (form, " {",
              NAMES ("constant", "initial_value", "sym_name", "sym_visibility", "type"));
  return TRUE;
}

static gboolean
print_get_global (const Form *form)
{
  gpointer name = get (form, "name");

  if (form->n_operands > 0 || !MLATTR_IS_MEMREF_TYPE (form->result_type)
      || !MLATTR_IS_SYMBOL_REF_ATTR (name) || mlattr_fields (name)->n_parts != 1)
    return FALSE;

  write_text (form, "memref.get_global ");
  mlattr_print_definition (form->printer, name);
  print_after (form, " : ", form->result_type);
  print_rest (form, " {", NAMES ("name"));
  return TRUE;
}

typedef struct
{
  gint64 extents[MLATTR_MAX_RANK];
  gint64 count;
} MixedList;

static gboolean
read_mixed_list (const Form *form, const char *name, gint64 n_dynamic, MixedList *list)
{
  g_autoptr (MlattrView) view = get_integers (form, name, 64);

  if (view == NULL || (list->count = mlattr_view_get_n_elements (view)) > MLATTR_MAX_RANK)
    return FALSE;

  for (gint64 i = 0; i < list->count; n_dynamic -= list->extents[i++] == MLATTR_DYNAMIC)
    if (!mlattr_extent_from_file (mlattr_view_get_int64 (view, i, NULL), &list->extents[i], NULL))
      return FALSE;
  return n_dynamic == 0;
}

static gboolean
print_subview (const Form *form)
{
  gint64 segments[4];
  MixedList lists[3];

  if (!read_segments (form, segments, 4) || segments[0] != 1 || !are_indices (form, 1)
      || !MLATTR_IS_MEMREF_TYPE (get_operand_type (form, 0))
      || !MLATTR_IS_MEMREF_TYPE (form->result_type))
    return FALSE;
  for (int i = 0; i < 3; i++)
    if (!read_mixed_list (form, mlattr_subview_list_names[i], segments[1 + i], &lists[i]))
      return FALSE;

  write_text (form, "memref.subview ");
  print_operands (form, 0, 1);
  for (guint i = 0, next_operand = 1; i < 3; i++)
    {
      write_text (form, i > 0 ? " [" : "[");
      for (gint64 j = 0; j < lists[i].count; j++)
        {
          write_text (form, j > 0 ? ", " : "");
          if (lists[i].extents[j] == MLATTR_DYNAMIC)
            print_operands (form, next_operand++, 1);
          else
            mlattr_print_extent (form->printer, lists[i].extents[j]);
        }
      write_text (form, "]");
    }
  print_rest (form, " {",
              NAMES (MLATTR_SEGMENT_SIZES, mlattr_subview_list_names[0],
                     mlattr_subview_list_names[1], mlattr_subview_list_names[2]));
  print_after (form, " : ", get_operand_type (form, 0));
  print_after (form, " to ", form->result_type);
  return TRUE;
}

/* A custom form does not mark its properties, so it can only have those that the table of layouts
 * lists. */
static gboolean
has_known_properties (const char *name, const MlattrPrintedOperation *operation)
{
  gsize count;

  if (!MLATTR_IS_DICTIONARY_ATTR (operation->properties))
    return operation->properties == NULL;

  MlattrStringAttr **names =
      mlattr_dictionary_attr_get_names (MLATTR_DICTIONARY_ATTR (operation->properties), &count);
  for (gsize i = 0; i < count; i++)
    if (!mlattr_table_has_property (name, mlattr_string_attr_get_value (names[i], NULL) ?: ""))
      return FALSE;
  return TRUE;
}

gboolean
mlattr_print_custom (MlattrOperationPrinter *self, guint id, gboolean is_in_function)
{
  static const struct
  {
    const char *name;
    gboolean (*print) (const Form *form);
    guint n_results;
    gboolean has_region;
  } forms[] = {
    { "builtin.module", print_module, 0, 1 },        { "func.func", print_function, 0, 1 },
    { "func.return", print_return, 0, 0 },           { "arith.constant", print_constant, 1, 0 },
    { "memref.alloc", print_alloc, 1, 0 },           { "memref.global", print_global, 0, 0 },
    { "memref.get_global", print_get_global, 1, 0 }, { "memref.subview", print_subview, 1, 0 },
    { "util.func", print_function, 0, 1 },           { "util.return", print_return, 0, 0 },
  };
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, id);
  const char *name = mlattr_program_get_name (self->program, id);
  gsize i = 0;

  while (i < G_N_ELEMENTS (forms) && !g_str_equal (name, forms[i].name))
    i++;
  if (i == G_N_ELEMENTS (forms) || data->n_results != forms[i].n_results || data->n_successors > 0
      || (data->first_region != MLATTR_NO_INDEX) != forms[i].has_region
      || data->first_region != data->last_region
      || (g_str_has_prefix (name, "util.") && !self->klass->prints_custom_util))
    return FALSE;

  MlattrPrintedOperation operation = mlattr_operation_printer_load (self, id);
  Form form = {
    .operation_printer = self,
    .printer = &self->printer,
    .program = self->program,
    .operation = id,
    .data = data,
    .is_in_function = is_in_function,
    .n_operands = data->n_operands,
    .result_type =
        data->n_results > 0 ? mlattr_operation_printer_read_type (self, data->first_result) : NULL,
  };
  if (operation.value.type != NULL)
    return forms[i].print == print_constant && print_bare_constant (&form, &operation.value);
  if (self->error != NULL || !has_known_properties (name, &operation))
    return FALSE;

  g_autoptr (MlattrDictionaryAttr) attributes =
      mlattr_merge_attributes (operation.properties, operation.attributes, NULL);
  form.attributes = attributes;
  return attributes != NULL && forms[i].print (&form);
}
