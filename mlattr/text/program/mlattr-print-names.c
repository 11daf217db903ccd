/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-print-operation-private.h>

#include <mlattr/values/attributes/mlattr-number-attrs.h>

/* This file names values as MLIR does: those of a region are numbered before those of the regions
 * in it. */

typedef struct
{
  guint next_value;
  guint next_argument;
  guint next_suffix;
  guint first_used;
} Scope;

struct _MlattrValueNames
{
  const MlattrProgram *program;
  const char **suggestions; /* for each value, or NULL where a number will do */
  guint *numbers;

  GArray *scopes;
  GPtrArray *used_names;
  GHashTable *is_used;
  GStringChunk *texts;
  GString *scratch;
};

static Scope *
get_scope (MlattrValueNames *self)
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

static const char *
suggest_name (MlattrValueNames *self, const MlattrPrintedOperation *operation)
{
  const char *name = mlattr_program_get_name (self->program, operation->id);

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
  return g_string_chunk_insert_const (self->texts, suggestion);
}

static const char *
take_name (MlattrValueNames *self, const char *suggestion)
{
  const char *name = suggestion;

  while (g_hash_table_contains (self->is_used, name))
    {
      char digits[MLATTR_MAX_DIGITS];

      g_string_append_c (g_string_assign (self->scratch, suggestion), '_');
      g_string_append_len (self->scratch, digits,
                           mlattr_spell_unsigned (get_scope (self)->next_suffix++, digits));
      name = g_string_chunk_insert_len (self->texts, self->scratch->str, self->scratch->len);
    }

  g_ptr_array_add (self->used_names, (gpointer) name);
  g_hash_table_add (self->is_used, (gpointer) name);
  return name;
}

MlattrValueNames *
mlattr_value_names_new (const MlattrProgram *program)
{
  MlattrValueNames *self = g_new (MlattrValueNames, 1);

  *self = (MlattrValueNames){
    .program = program,
    .suggestions = g_new0 (const char *, program->values->len),
    .numbers = g_new (guint, program->values->len),
    .scopes = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Scope)), 1),
    .used_names = g_ptr_array_new (),
    .is_used = g_hash_table_new (g_str_hash, g_str_equal),
    .texts = g_string_chunk_new (4096),
    .scratch = g_string_new (NULL),
  };
  return self;
}

void
mlattr_value_names_free (MlattrValueNames *self)
{
  g_free (self->suggestions);
  g_free (self->numbers);
  g_array_unref (self->scopes);
  g_ptr_array_unref (self->used_names);
  g_hash_table_unref (self->is_used);
  g_string_chunk_free (self->texts);
  g_string_free (self->scratch, TRUE);
  g_free (self);
}

void
mlattr_value_names_suggest (MlattrValueNames *self, const MlattrPrintedOperation *operation)
{
  self->suggestions[mlattr_program_get_operation (self->program, operation->id)->first_result] =
      suggest_name (self, operation);
}

void
mlattr_value_names_add_results (MlattrValueNames *self, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self->program, operation);

  if (data->n_results == 0)
    return;

  if (self->suggestions[data->first_result] != NULL)
    {
      self->suggestions[data->first_result] =
          take_name (self, self->suggestions[data->first_result]);
      return;
    }

  for (guint i = 0; i < data->n_results; i++)
    self->numbers[data->first_result + i] = get_scope (self)->next_value;
  get_scope (self)->next_value++;
}

void
mlattr_value_names_enter (MlattrValueNames *self, guint region)
{
  Scope outer = *get_scope (self);

  outer.first_used = self->used_names->len;
  g_array_append_val (self->scopes, outer);

  Scope *scope = get_scope (self);
  MLATTR_FOR_EACH_BLOCK (block, self->program, region)
    {
      gboolean is_entry = mlattr_program_get_block (self->program, block)->position == 0;

      MLATTR_FOR_EACH_ARGUMENT (argument, self->program, block)
        self->numbers[argument] = is_entry ? scope->next_argument++ : scope->next_value++;
      MLATTR_FOR_EACH_OPERATION (operation, self->program, block)
        mlattr_value_names_add_results (self, operation);
    }
}

void
mlattr_value_names_leave (MlattrValueNames *self)
{
  while (self->used_names->len > get_scope (self)->first_used)
    g_hash_table_remove (self->is_used,
                         g_ptr_array_steal_index (self->used_names, self->used_names->len - 1));
  g_array_set_size (self->scopes, self->scopes->len - 1);
}

void
mlattr_value_names_print (MlattrValueNames *self, MlattrPrinter *printer, guint value)
{
  guint block = mlattr_program_get_value (self->program, value)->block;

  if (self->suggestions[value] != NULL)
    {
      mlattr_print_text (printer, self->suggestions[value]);
      return;
    }

  if (block != MLATTR_NO_INDEX && mlattr_program_get_block (self->program, block)->position == 0)
    mlattr_print_text (printer, "%arg");
  else
    mlattr_print_text (printer, "%");
  mlattr_sink_write_unsigned (printer->sink, self->numbers[value]);
}
