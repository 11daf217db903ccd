/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-program-private.h>

/* A symbol graph tells which members refer to which. A member is an operation directly in one of
 * the modules around a given function: a function, a global, an initializer or a sibling module. */

typedef struct
{
  guint operation;
  guint first_outgoing; /* a reference, or MLATTR_NO_INDEX */
  guint first_incoming;
} MlattrMember;

typedef struct
{
  guint user; /* the operation that has the symbol reference */
  guint from; /* the member that is or contains the user; the function if that is a module */
  guint to;
  guint next_outgoing;
  guint next_incoming;
} MlattrSymbolReference;

typedef struct
{
  const MlattrProgram *program;
  GArray *members; /* the first is the function */
  GArray *references;
  gboolean has_unresolved; /* some reference matches no member */
} MlattrSymbolGraph;

void
mlattr_symbol_graph_init (MlattrSymbolGraph *self, const MlattrProgram *program, guint function);
void mlattr_symbol_graph_clear (MlattrSymbolGraph *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrSymbolGraph, mlattr_symbol_graph_clear)

static inline MlattrMember *
mlattr_symbol_graph_get_member (const MlattrSymbolGraph *self, guint index)
{
  return &g_array_index (self->members, MlattrMember, index);
}

static inline MlattrSymbolReference *
mlattr_symbol_graph_get_reference (const MlattrSymbolGraph *self, guint index)
{
  if (index >= self->references->len)
    return NULL;
  return &g_array_index (self->references, MlattrSymbolReference, index);
}

#define MLATTR_FOR_EACH_REFERENCE(each, graph, member, direction)                                  \
  for (const MlattrSymbolReference *each = mlattr_symbol_graph_get_reference (                     \
           graph, mlattr_symbol_graph_get_member (graph, member)->first_##direction);              \
       each != NULL; each = mlattr_symbol_graph_get_reference (graph, each->next_##direction))

typedef enum
{
  MLATTR_ACCESS_READ,    /* or the call of a function whose body the file has */
  MLATTR_ACCESS_ADDRESS, /* others may write through the user's result */
  MLATTR_ACCESS_WRITE,
} MlattrAccess;

MlattrAccess mlattr_symbol_graph_get_access (const MlattrSymbolGraph *self,
                                             const MlattrSymbolReference *reference);

static inline gboolean
mlattr_program_is_defined_function (const MlattrProgram *self, guint operation)
{
  return mlattr_program_has_trait (self, operation, MLATTR_TRAIT_FUNCTION)
         && mlattr_program_get_body (self, operation) != MLATTR_NO_INDEX;
}

/* Tells whether an operation is a function with a body that is not private. */
gboolean mlattr_program_is_public_function (const MlattrProgram *self, guint operation);

/* Erases every member except @function, the members that it refers to directly or indirectly, and
 * the initializers of the globals among those. */
gboolean
mlattr_program_drop_unreferenced_symbols (MlattrProgram *self, guint function, GError **error);
