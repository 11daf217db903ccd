/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-print-operation-private.h>

#include <mlattr/values/attributes/mlattr-number-attrs.h>

/* Names values as MLIR does: a region's come before those of the regions in it. */

typedef struct
{
  guint next_value;
  guint next_argument;
  guint next_suffix;
  guint first_taken;
} Scope;

static Scope *
get_scope (MlattrOperationPrinter *self)
{
  return &g_array_index (self->scopes, Scope, self->scopes->len - 1);
}

static char *
suggest_constant_name (MlattrAttribute *value)
{
  if (MLATTR_IS_BOOL_ATTR (value))
    return g_strdup (mlattr_bool_attr_is_true (MLATTR_BOOL_ATTR (value)) ? "%true" : "%false");
  if (!MLATTR_IS_INTEGER_ATTR (value) || MLATTR_IMMUTABLE (value)->expanded_size > 128)
    return g_strdup ("%cst");

  MlattrType *type = mlattr_attribute_get_value_type (value);
  g_autofree char *digits = mlattr_integer_attr_to_decimal (MLATTR_INTEGER_ATTR (value));
  g_autofree char *type_name = MLATTR_IS_INDEX_TYPE (type) ? NULL : mlattr_describe (type);

  return g_strconcat ("%c", digits, type_name != NULL ? "_" : NULL, type_name, NULL);
}

const char *
mlattr_suggest_name (MlattrOperationPrinter *self, const MlattrListedOperation *operation)
{
  const char *name = mlattr_listed_operation_get_name (operation);

  if (g_str_equal (name, "memref.alloc"))
    return "%alloc";
  if (g_str_equal (name, "memref.subview"))
    return "%subview";
  if (!g_str_equal (name, "arith.constant"))
    return NULL;
  if (operation->value.type != NULL)
    return "%cst";

  g_autofree char *suggestion = suggest_constant_name (
      mlattr_find_attribute (operation->properties, operation->attributes, "value"));
  return g_string_chunk_insert_const (self->suggestions, suggestion);
}

static const char *
take_name (MlattrOperationPrinter *self, const char *suggestion)
{
  const char *name = suggestion;

  while (g_hash_table_contains (self->is_taken, name))
    {
      char digits[MLATTR_MAX_DIGITS];

      g_string_append_c (g_string_assign (self->scratch, suggestion), '_');
      g_string_append_len (self->scratch, digits,
                           mlattr_spell_unsigned (get_scope (self)->next_suffix++, digits));
      name = g_string_chunk_insert_len (self->suggestions, self->scratch->str, self->scratch->len);
    }

  g_ptr_array_add (self->taken, (gpointer) name);
  g_hash_table_add (self->is_taken, (gpointer) name);
  return name;
}

void
mlattr_value_names_init (MlattrOperationPrinter *self)
{
  self->suggestions = g_string_chunk_new (4096);
  self->scratch = g_string_new (NULL);
  self->is_taken = g_hash_table_new (g_str_hash, g_str_equal);
  self->taken = g_ptr_array_new ();
  self->scopes = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Scope)), 1);
}

void
mlattr_value_names_clear (MlattrOperationPrinter *self)
{
  g_clear_pointer (&self->suggestions, g_string_chunk_free);
  g_string_free (g_steal_pointer (&self->scratch), TRUE);
  g_clear_pointer (&self->is_taken, g_hash_table_unref);
  g_clear_pointer (&self->taken, g_ptr_array_unref);
  g_clear_pointer (&self->scopes, g_array_unref);
}

void
mlattr_value_names_enter (MlattrOperationPrinter *self, const MlattrSurveyedRegion *region)
{
  Scope outer = *get_scope (self);

  outer.first_taken = self->taken->len;
  g_array_append_val (self->scopes, outer);

  Scope *scope = get_scope (self);
  for (guint i = 0; i < region->n_values; i++)
    {
      MlattrSurveyedValue *value = mlattr_get_surveyed_value (self, region->first_value + i);

      if (value->name_kind == MLATTR_NAME_SUGGESTED)
        value->suggestion = take_name (self, value->suggestion);
      else if (value->name_kind == MLATTR_NAME_ARGUMENT)
        value->number = scope->next_argument++;
      else if (value->name_kind == MLATTR_NAME_MEMBER && value->member > 0)
        value->number = scope->next_value - 1;
      else
        value->number = scope->next_value++;
    }
}

void
mlattr_value_names_leave (MlattrOperationPrinter *self)
{
  while (self->taken->len > get_scope (self)->first_taken)
    g_hash_table_remove (self->is_taken,
                         g_ptr_array_steal_index (self->taken, self->taken->len - 1));
  g_array_set_size (self->scopes, self->scopes->len - 1);
}

static inline void
print_number (MlattrOperationPrinter *self, const char *prefix, guint number)
{
  mlattr_print_text (&self->printer, prefix);
  mlattr_sink_write_unsigned (self->printer.sink, number);
}

void
mlattr_print_use (MlattrOperationPrinter *self, guint number)
{
  const MlattrSurveyedValue *value = mlattr_get_surveyed_value (self, number);

  switch (value->name_kind)
    {
    case MLATTR_NAME_NUMBER:
      print_number (self, "%", value->number);
      return;
    case MLATTR_NAME_ARGUMENT:
      print_number (self, "%arg", value->number);
      return;
    case MLATTR_NAME_MEMBER:
      print_number (self, "%", value->number);
      print_number (self, "#", value->member);
      return;
    case MLATTR_NAME_SUGGESTED:
      mlattr_print_text (&self->printer, value->suggestion);
      return;
    }
}

void
mlattr_print_result_names (MlattrOperationPrinter *self, guint first, guint count)
{
  if (count == 1)
    mlattr_print_use (self, first);
  else
    {
      print_number (self, "%", mlattr_get_surveyed_value (self, first)->number);
      print_number (self, ":", count);
    }
  mlattr_print_text (&self->printer, " = ");
}

void
mlattr_print_uses (MlattrOperationPrinter *self, const guint *values, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      if (i > 0)
        mlattr_print_text (&self->printer, ", ");
      mlattr_print_use (self, values[i]);
    }
}
