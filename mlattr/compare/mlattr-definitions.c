/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/compare/mlattr-definitions-private.h>

typedef struct
{
  guint scope;
  guint hidden; /* the definition of that name before it, or MLATTR_NO_INDEX */
} Binding;

void
mlattr_definitions_init (MlattrDefinitions *self)
{
  *self = (MlattrDefinitions){
    .origins = g_array_new (FALSE, FALSE, sizeof (MlattrOrigin)),
    .bindings = g_array_new (FALSE, FALSE, sizeof (Binding)),
    .names = g_hash_table_new_full (mlattr_span_hash, mlattr_span_equal, g_free, NULL),
    .is_open = g_byte_array_new (),
  };
  mlattr_definitions_open_scope (self);
}

void
mlattr_definitions_clear (MlattrDefinitions *self)
{
  g_array_unref (self->origins);
  g_array_unref (self->bindings);
  g_hash_table_unref (self->names);
  g_byte_array_unref (self->is_open);
}

guint
mlattr_definitions_open_scope (MlattrDefinitions *self)
{
  return g_byte_array_append (self->is_open, &(guint8){ TRUE }, 1)->len - 1;
}

void
mlattr_definitions_close_scope (MlattrDefinitions *self, guint scope)
{
  self->is_open->data[scope] = FALSE;
}

static Binding *
get_binding (MlattrDefinitions *self, guint definition)
{
  return &g_array_index (self->bindings, Binding, definition);
}

static void
set_latest (MlattrDefinitions *self, MlattrSpan name, guint definition)
{
  g_hash_table_insert (self->names, g_memdup2 (&name, sizeof name),
                       GUINT_TO_POINTER (definition + 1));
}

static guint
find_open (MlattrDefinitions *self, MlattrSpan name)
{
  guint latest = GPOINTER_TO_UINT (g_hash_table_lookup (self->names, &name)) - 1, found = latest;

  while (found != MLATTR_NO_INDEX && !self->is_open->data[get_binding (self, found)->scope])
    found = get_binding (self, found)->hidden;
  if (found != latest)
    set_latest (self, name, found);
  return found;
}

guint
mlattr_definitions_find (MlattrDefinitions *self, MlattrSpan name, guint scope)
{
  guint found = find_open (self, name);

  if (found != MLATTR_NO_INDEX && *name.start == '^' && get_binding (self, found)->scope != scope)
    return MLATTR_NO_INDEX;
  return found;
}

guint
mlattr_definitions_add (MlattrDefinitions *self, MlattrSpan name, guint scope, MlattrOrigin origin)
{
  guint awaited = mlattr_definitions_find (self, name, scope);

  if (awaited != MLATTR_NO_INDEX
      && g_array_index (self->origins, MlattrOrigin, awaited).kind == MLATTR_DEFINED_NOWHERE)
    {
      g_array_index (self->origins, MlattrOrigin, awaited) = origin;
      get_binding (self, awaited)->scope = scope;
      return awaited;
    }

  Binding binding = { .scope = scope, .hidden = find_open (self, name) };
  g_array_append_val (self->bindings, binding);
  g_array_append_val (self->origins, origin);
  set_latest (self, name, self->origins->len - 1);
  return self->origins->len - 1;
}

void
mlattr_definitions_withdraw (MlattrDefinitions *self, guint definition, guint scope)
{
  if (g_array_index (self->origins, MlattrOrigin, definition).kind == MLATTR_DEFINED_NOWHERE)
    get_binding (self, definition)->scope = scope;
}
