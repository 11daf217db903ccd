/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-reader-private.h>

/* This file resolves the names of values and blocks. Either may be used before it is defined. */

#define BINDINGS_PER_PAGE 256

typedef struct
{
  guint first_value;
  guint n_values; /* 0 while no open region has the name */
  guint depth;
} NamedValues;

/* A binding says which values a name stands for. It outlives its region, so that the next region
 * with that name can use it again. */
typedef struct
{
  MlattrSpan name; /* first, so that a binding is its own key */
  NamedValues values;
  guint last_early_use; /* in `early_uses`, or MLATTR_NO_INDEX */
} Binding;

typedef struct
{
  Binding *binding;
  NamedValues shadowed;
} Definition;

typedef struct
{
  guint use;
  guint result_number;
  guint type;
  guint previous; /* of the same name */
} EarlyUse;

void
mlattr_reader_init_scope (MlattrReader *self)
{
  self->bindings = g_hash_table_new (mlattr_span_hash, mlattr_span_equal);
  self->binding_pages = g_ptr_array_new_with_free_func (g_free);
  self->definitions = g_array_new (FALSE, FALSE, sizeof (Definition));
  self->early_uses = g_array_new (FALSE, FALSE, sizeof (EarlyUse));
}

void
mlattr_reader_clear_scope (MlattrReader *self)
{
  g_hash_table_unref (self->bindings);
  g_ptr_array_unref (self->binding_pages);
  g_array_unref (self->definitions);
  g_array_unref (self->early_uses);
}

static Binding *
get_binding (MlattrReader *self, MlattrSpan name)
{
  Binding *binding = g_hash_table_lookup (self->bindings, &name);

  if (binding != NULL)
    return binding;

  guint index = g_hash_table_size (self->bindings);
  if (index / BINDINGS_PER_PAGE == self->binding_pages->len)
    g_ptr_array_add (self->binding_pages, g_new (Binding, BINDINGS_PER_PAGE));
  binding =
      (Binding *) self->binding_pages->pdata[index / BINDINGS_PER_PAGE] + index % BINDINGS_PER_PAGE;
  *binding = (Binding){ .name = name, .last_early_use = MLATTR_NO_INDEX };
  g_hash_table_add (self->bindings, binding);
  return binding;
}

guint
mlattr_reader_add_values (MlattrReader *self, guint count)
{
  g_array_set_size (self->file->values, self->file->values->len + count);
  return mlattr_program_add_values (self->program, count);
}

static gboolean
is_defined_in_opaque_syntax (MlattrReader *self, const MlattrValueData *value)
{
  return value->operation != MLATTR_NO_INDEX
         && mlattr_text_file_get_operation (self->file, value->operation)->syntax
                == MLATTR_SYNTAX_OPAQUE;
}

/* @type is the entry that the use declares, or MLATTR_NO_INDEX. */
static void
link_use (MlattrReader *self, guint use, guint value, guint type)
{
  MlattrValueData *data = mlattr_program_get_value (self->program, value);

  mlattr_program_link_use (self->program, use, value);
  if (type == MLATTR_NO_INDEX || type == data->type)
    return;

  /* The type that a use declares is more reliable than one that was guessed by skimming. */
  if (data->type == MLATTR_NO_INDEX || is_defined_in_opaque_syntax (self, data))
    data->type = type;
  else
    g_array_append_val (self->file->type_checks, ((MlattrTypeCheck){ use, type, data->type }));
}

static void
link_early_uses (MlattrReader *self, Binding *binding)
{
  while (binding->last_early_use != MLATTR_NO_INDEX)
    {
      EarlyUse early = g_array_index (self->early_uses, EarlyUse, binding->last_early_use);

      if (early.use < mlattr_reader_get_region (self)->first_use)
        return;
      if (early.result_number < binding->values.n_values)
        link_use (self, early.use, binding->values.first_value + early.result_number, early.type);
      binding->last_early_use = early.previous;
    }
}

void
mlattr_reader_define (MlattrReader *self, MlattrSpan name, guint first, guint count)
{
  Binding *binding = get_binding (self, name);
  Definition definition = { binding, binding->values };

  if (binding->values.n_values > 0
      && binding->values.depth >= mlattr_reader_get_region (self)->first_visible)
    mlattr_reader_note_name (self, name, "is defined twice");

  for (guint i = 0; i < count; i++)
    *mlattr_text_file_get_value (self->file, first + i) =
        (MlattrValueText){ name, count > 1 ? i : MLATTR_NO_INDEX };
  binding->values = (NamedValues){ first, count, self->regions->len - 1 };
  g_array_append_val (self->definitions, definition);
  link_early_uses (self, binding);
}

guint
mlattr_reader_find_value (MlattrReader *self, const MlattrValueToken *token)
{
  const Binding *binding = g_hash_table_lookup (self->bindings, &token->name);

  if (binding == NULL || token->result_number >= binding->values.n_values)
    return MLATTR_NO_INDEX;
  return binding->values.first_value + token->result_number;
}

void
mlattr_reader_add_operand (MlattrReader *self, const MlattrValueToken *token)
{
  guint use =
      mlattr_program_add_operand (self->program, self->statement.operation, MLATTR_NO_INDEX);
  guint value = mlattr_reader_find_value (self, token);

  g_array_append_val (self->file->uses, token->text);
  if (value != MLATTR_NO_INDEX)
    {
      link_use (self, use, value, token->type);
      return;
    }

  Binding *binding = get_binding (self, token->name);
  EarlyUse early = { use, token->result_number, token->type, binding->last_early_use };
  binding->last_early_use = g_array_append_val (self->early_uses, early)->len - 1;
}

guint
mlattr_reader_add_block (MlattrReader *self)
{
  g_array_set_size (self->file->blocks, self->file->blocks->len + 1);
  return mlattr_program_add_block (self->program);
}

guint
mlattr_reader_read_label (MlattrReader *self)
{
  MlattrOpenRegion *region = mlattr_reader_get_region (self);
  MlattrSpan label = mlattr_lexer_read_name (&self->lexer);

  if (region->labels == NULL)
    region->labels = g_hash_table_new_full (mlattr_span_hash, mlattr_span_equal, g_free, NULL);

  guint found = GPOINTER_TO_UINT (g_hash_table_lookup (region->labels, &label));
  if (found != 0)
    return found - 1;

  guint block = mlattr_reader_add_block (self);
  mlattr_text_file_get_block (self->file, block)->label = label;
  g_hash_table_insert (region->labels, g_memdup2 (&label, sizeof label),
                       GUINT_TO_POINTER (block + 1));
  return block;
}

static void
check_labels (MlattrReader *self, GHashTable *labels)
{
  const MlattrSpan *first = NULL, *label;
  gpointer block;
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, labels);
  while (g_hash_table_iter_next (&iter, (gpointer *) &label, &block))
    if (mlattr_program_get_block (self->program, GPOINTER_TO_UINT (block) - 1)->region
            == MLATTR_NO_INDEX
        && (first == NULL || label->start < first->start))
      first = label;
  if (first != NULL)
    mlattr_reader_note_name (self, *first, "is used but not defined");
}

void
mlattr_reader_close_scope (MlattrReader *self)
{
  MlattrOpenRegion *region = mlattr_reader_get_region (self);
  g_autoptr (GHashTable) labels = g_steal_pointer (&region->labels);

  for (guint i = self->definitions->len; i-- > region->first_definition;)
    {
      const Definition *definition = &g_array_index (self->definitions, Definition, i);

      definition->binding->values = definition->shadowed;
    }
  g_array_set_size (self->definitions, region->first_definition);
  if (labels != NULL)
    check_labels (self, labels);
}

void
mlattr_reader_end_uses (MlattrReader *self)
{
  for (guint i = 0; i < self->early_uses->len; i++)
    {
      EarlyUse early = g_array_index (self->early_uses, EarlyUse, i);

      if (mlattr_program_get_use (self->program, early.use)->value != MLATTR_NO_INDEX)
        continue;

      mlattr_reader_note_name (self, g_array_index (self->file->uses, MlattrSpan, early.use),
                               "is used but not defined");
      link_use (self, early.use, mlattr_reader_add_values (self, 1), early.type);
    }
  g_array_set_size (self->early_uses, 0);
  g_hash_table_remove_all (self->bindings);
}
