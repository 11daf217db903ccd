/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-verify-private.h>

#include <mlattr/ir/mlattr-layouts-private.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* A file does not say which release is to read it, so a rule counts only if all releases have it. */

static gboolean
is_in_all_releases (const GPtrArray *schemas, const MlattrField *field)
{
  guint first = G_MAXUINT, last = 0;

  for (guint i = 0; i < schemas->len; i++)
    {
      const MlattrSchema *schema = schemas->pdata[i];
      const MlattrField *own = mlattr_schema_get_field (schema, field->name);

      if (own == NULL || own->kind != field->kind || own->is_optional != field->is_optional)
        return FALSE;
      first = MIN (first, schema->first_release);
      last = MAX (last, schema->last_release);
    }
  return first == 0 && last == G_MAXUINT;
}

/* Describes what @value should be if it is of the wrong kind, or gives NULL. Only three kinds are
 * checked, because the others have changed since the oldest MLIR. */
static const char *
find_expected_kind (MlattrFieldKind kind, gpointer value)
{
  if (value == NULL || MLATTR_IS_OPAQUE_ATTR (value))
    return NULL;
  if (kind == MLATTR_FIELD_STRING && !MLATTR_IS_STRING_ATTR (value))
    return "a string";
  if (kind == MLATTR_FIELD_SYMBOL && !MLATTR_IS_SYMBOL_REF_ATTR (value))
    return "a symbol such as @name";
  if (kind == MLATTR_FIELD_TYPE && !MLATTR_IS_TYPE_ATTR (value))
    return "a type";
  return NULL;
}

static gboolean
check_properties (const MlattrProgram *program, guint operation, GError **error)
{
  const GPtrArray *schemas =
      mlattr_layouts_get_schemas (program->layouts, mlattr_program_get_name (program, operation));
  const MlattrSchema *schema = schemas != NULL && schemas->len > 0 ? schemas->pdata[0] : NULL;
  gboolean may_lack = !mlattr_program_is_from_file (program, operation)
                      || mlattr_program_get_operation (program, operation)->has_lost_attribute;

  for (guint i = 0; schema != NULL && i < schema->n_fields; i++)
    {
      const MlattrField *field = &schema->fields[i];

      if (field->storage != MLATTR_PROPERTY_ATTRIBUTE || !is_in_all_releases (schemas, field))
        continue;

      gpointer value = mlattr_program_find_attribute (program, operation, field->name);
      const char *expected = find_expected_kind (field->kind, value);
      if (value == NULL && may_lack && !field->is_optional)
        return mlattr_fail (error, INVALID, "it needs the attribute '%s'", field->name);
      if (expected != NULL)
        return mlattr_fail (error, INVALID, "its attribute '%s' must be %s", field->name, expected);
    }
  return TRUE;
}

static gboolean
is_of_other_dialect (MlattrType *type)
{
  return MLATTR_IS_OPAQUE_TYPE (
      MLATTR_IS_SHAPED_TYPE (type) ? mlattr_shaped_type_get_element_type (MLATTR_SHAPED_TYPE (type))
                                   : type);
}

static gboolean
check_value (const MlattrProgram *program, guint operation, GError **error)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

  if (!mlattr_program_has_trait (program, operation, MLATTR_TRAIT_TYPED_BY_VALUE))
    return TRUE;
  if (data->n_results != 1)
    return mlattr_fail (error, INVALID, "it needs one result, of the type of its value");

  MlattrAttribute *value = mlattr_program_find_attribute (program, operation, "value");
  MlattrType *given = value != NULL ? mlattr_attribute_get_value_type (value) : NULL;
  MlattrType *result = mlattr_program_read_type (program, data->first_result, NULL);
  if (given == NULL || result == NULL || is_of_other_dialect (result)
      || mlattr_equal (given, result))
    return TRUE;

  g_autofree char *given_text = mlattr_describe (given), *result_text = mlattr_describe (result);
  return mlattr_fail (error, INVALID,
                      "its value has the type %s and its result %s: create a constant of the "
                      "value's type, and convert its result",
                      given_text, result_text);
}

/* Checks that the list @name has a dictionary for each parameter. VHLO has an empty list where
 * other dialects omit the attribute. */
static gboolean
check_parameter_attributes (const MlattrProgram *program,
                            guint function,
                            const char *name,
                            gsize n_parameters,
                            GError **error)
{
  gpointer list = mlattr_program_find_attribute (program, function, name);
  gsize length = MLATTR_IS_ARRAY_ATTR (list) ? mlattr_fields (list)->n_parts : n_parameters;

  return length == n_parameters
         || (length == 0 && mlattr_program_has_trait (program, function, MLATTR_TRAIT_VHLO))
         || mlattr_fail (error, INVALID, "its attribute '%s' has %zu entries, and needs %zu", name,
                         length, n_parameters);
}

static gboolean
check_function (const MlattrProgram *program, guint operation, GError **error)
{
  MlattrFunctionType *type = mlattr_program_get_function_type (program, operation);
  gsize n_inputs, n_results;

  if (type == NULL)
    return TRUE;

  gpointer visibility = mlattr_program_find_attribute (program, operation, "sym_visibility");
  const char *word =
      MLATTR_IS_STRING_ATTR (visibility) ? mlattr_string_attr_get_value (visibility, NULL) : NULL;
  if (word != NULL && !mlattr_program_has_trait (program, operation, MLATTR_TRAIT_VHLO)
      && !g_strv_contains ((const char *[]){ "public", "private", "nested", NULL }, word))
    return mlattr_fail (error, INVALID, "its visibility must be public, private or nested");

  mlattr_function_type_get_inputs (type, &n_inputs);
  mlattr_function_type_get_results (type, &n_results);
  return check_parameter_attributes (program, operation, "arg_attrs", n_inputs, error)
         && check_parameter_attributes (program, operation, "res_attrs", n_results, error);
}

gboolean
mlattr_program_verify_attributes (const MlattrProgram *self, guint operation, GError **error)
{
  if (self->file == NULL
      || (mlattr_program_is_from_file (self, operation)
          && (!mlattr_program_get_operation (self, operation)->is_changed
              || !mlattr_program_check_readable (self, operation, NULL))))
    return TRUE;

  return (check_properties (self, operation, error) && check_value (self, operation, error)
          && check_function (self, operation, error))
         || mlattr_program_prefix_error (self, operation, error);
}
