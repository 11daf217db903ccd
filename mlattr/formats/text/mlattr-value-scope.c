/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-value-scope-private.h>

/* A use waits for its definition through this many regions, which keeps the work linear. */
#define MAX_WAITING 16

typedef struct Definition Definition;
struct Definition
{
  MlattrSpan name; /* first, so that a definition is its own key */
  guint maker;
  Definition *shadowed;
};

typedef struct
{
  MlattrSpan name;
  guint taker;
  guint n_regions_passed;
} EarlyUse;

void
mlattr_value_scope_init (MlattrValueScope *self, MlattrProgram *program)
{
  self->program = program;
  self->visible = g_hash_table_new (mlattr_span_hash, mlattr_span_equal);
  self->definitions = g_ptr_array_new_with_free_func (g_free);
  self->early_uses = g_array_new (FALSE, FALSE, sizeof (EarlyUse));
}

void
mlattr_value_scope_clear (MlattrValueScope *self)
{
  g_hash_table_unref (self->visible);
  g_ptr_array_unref (self->definitions);
  g_array_unref (self->early_uses);
}

MlattrScopeMark
mlattr_value_scope_open (MlattrValueScope *self)
{
  return (MlattrScopeMark){ self->definitions->len, self->early_uses->len };
}

void
mlattr_value_scope_define (MlattrValueScope *self, MlattrSpan name, guint maker)
{
  Definition *definition = g_new (Definition, 1);

  definition->name = name;
  definition->maker = maker;
  definition->shadowed = g_hash_table_lookup (self->visible, &name);
  g_hash_table_add (self->visible, definition);
  g_ptr_array_add (self->definitions, definition);
}

gboolean
mlattr_value_scope_has (MlattrValueScope *self, MlattrSpan name)
{
  return g_hash_table_contains (self->visible, &name);
}

static gboolean
connect_use (MlattrValueScope *self, MlattrSpan name, guint taker)
{
  Definition *definition = g_hash_table_lookup (self->visible, &name);

  if (definition != NULL && definition->maker != MLATTR_NO_INDEX)
    mlattr_program_add_flow (self->program, definition->maker, taker);
  return definition != NULL;
}

void
mlattr_value_scope_use (MlattrValueScope *self, MlattrSpan name, guint taker)
{
  if (!connect_use (self, name, taker))
    g_array_append_val (self->early_uses, ((EarlyUse){ .name = name, .taker = taker }));
}

void
mlattr_value_scope_close (MlattrValueScope *self, MlattrScopeMark mark)
{
  guint n_waiting = mark.n_early_uses;

  for (guint i = mark.n_early_uses; i < self->early_uses->len; i++)
    {
      EarlyUse use = g_array_index (self->early_uses, EarlyUse, i);

      if (!connect_use (self, use.name, use.taker) && ++use.n_regions_passed < MAX_WAITING)
        g_array_index (self->early_uses, EarlyUse, n_waiting++) = use;
    }
  g_array_set_size (self->early_uses, n_waiting);

  for (guint i = self->definitions->len; i-- > mark.n_definitions;)
    {
      Definition *definition = self->definitions->pdata[i];

      if (definition->shadowed != NULL)
        g_hash_table_add (self->visible, definition->shadowed);
      else
        g_hash_table_remove (self->visible, definition);
    }
  g_ptr_array_set_size (self->definitions, mark.n_definitions);
}
