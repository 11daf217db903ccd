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

static char *
suggest_name (MlattrOperation *operation)
{
  if (mlattr_operation_is (operation, "arith.constant"))
    return suggest_constant_name (mlattr_operation_get_attribute (operation, "value"));
  if (mlattr_operation_is (operation, "memref.alloc"))
    return g_strdup ("%alloc");
  return mlattr_operation_is (operation, "memref.subview") ? g_strdup ("%subview") : NULL;
}

static void
set_name (MlattrOperationPrinter *self, gpointer value, const char *name)
{
  g_hash_table_insert (self->names, value, g_string_chunk_insert (self->text, name));
}

static void
set_numbered_name (MlattrOperationPrinter *self, gpointer value, const char *stem, guint number)
{
  char name[32];

  g_snprintf (name, sizeof name, "%s%u", stem, number);
  set_name (self, value, name);
}

static void
set_suggested_name (MlattrOperationPrinter *self, gpointer value, const char *stem)
{
  g_autoptr (GString) name = g_string_new (stem);

  while (g_hash_table_contains (self->is_taken, name->str))
    g_string_printf (name, "%s_%u", stem, get_scope (self)->next_suffix++);

  set_name (self, value, name->str);
  g_ptr_array_add (self->taken, g_hash_table_lookup (self->names, value));
  g_hash_table_add (self->is_taken, self->taken->pdata[self->taken->len - 1]);
}

static void
name_results (MlattrOperationPrinter *self, MlattrOperation *operation)
{
  guint n_results = mlattr_list_length (operation->results);
  g_autofree char *stem = n_results == 1 && !self->is_generic ? suggest_name (operation) : NULL;

  if (stem != NULL)
    set_suggested_name (self, operation->results->pdata[0], stem);
  else if (n_results == 1)
    set_numbered_name (self, operation->results->pdata[0], "%", get_scope (self)->next_value++);
  else if (n_results > 1)
    {
      stem = g_strdup_printf ("%%%u#", get_scope (self)->next_value++);
      for (guint i = 0; i < n_results; i++)
        set_numbered_name (self, operation->results->pdata[i], stem, i);
    }
}

void
mlattr_value_names_init (MlattrOperationPrinter *self, MlattrOperation *root)
{
  self->names = g_hash_table_new (NULL, NULL);
  self->is_taken = g_hash_table_new (g_str_hash, g_str_equal);
  self->taken = g_ptr_array_new ();
  self->scopes = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Scope)), 1);
  name_results (self, root);
}

void
mlattr_value_names_clear (MlattrOperationPrinter *self)
{
  g_clear_pointer (&self->names, g_hash_table_unref);
  g_clear_pointer (&self->is_taken, g_hash_table_unref);
  g_clear_pointer (&self->taken, g_ptr_array_unref);
  g_clear_pointer (&self->scopes, g_array_unref);
}

void
mlattr_value_names_enter (MlattrOperationPrinter *self, MlattrRegion *region)
{
  Scope outer = *get_scope (self);

  outer.first_taken = self->taken->len;
  g_array_append_val (self->scopes, outer);

  Scope *scope = get_scope (self);
  for (guint i = 0; i < mlattr_list_length (region->blocks); i++)
    {
      MlattrBlock *block = region->blocks->pdata[i];

      for (guint j = 0; j < mlattr_list_length (block->arguments); j++)
        set_numbered_name (self, block->arguments->pdata[j], i == 0 ? "%arg" : "%",
                           i == 0 ? scope->next_argument++ : scope->next_value++);
      for (guint j = 0; j < mlattr_list_length (block->operations); j++)
        name_results (self, block->operations->pdata[j]);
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

void
mlattr_print_uses (MlattrOperationPrinter *self, GPtrArray *values, guint first, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      mlattr_print_text (&self->printer, i > 0 ? ", " : "");
      mlattr_print_text (&self->printer,
                         g_hash_table_lookup (self->names, values->pdata[first + i]));
    }
}
