/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-block.h>
#include <mlattr/ir/mlattr-program-private.h>

/* A handle is the GObject for an operation, a value, a block or a region of a program. There is at
 * most one for each, made on first need.
 *
 * The program owns its handles, so that getters can lend them. It does so through a toggle
 * reference: a handle that anyone else holds keeps the program alive. */

typedef enum
{
  MLATTR_LIST_OPERANDS,
  MLATTR_LIST_RESULTS,
  MLATTR_LIST_SUCCESSORS,
  MLATTR_LIST_REGIONS,
  MLATTR_LIST_BLOCKS,
  MLATTR_LIST_ARGUMENTS,
  MLATTR_LIST_OPERATIONS,
} MlattrListKind;

typedef struct _MlattrHandleList MlattrHandleList;

typedef struct
{
  GObject parent_instance;

  MlattrProgram *program; /* NULL in an instance that a script made without a constructor */
  MlattrPart part;
  guint id;
  gint is_held;            /* it has a reference to the program */
  MlattrHandleList *lists; /* the arrays that getters have returned */
} MlattrHandle;

/* Gives the handle of an instance of any of the four classes. One that has no program gets its own. */
MlattrHandle *mlattr_handle_resolve (gpointer instance);

/* Lends a handle, or gives NULL for MLATTR_NO_INDEX. */
gpointer mlattr_program_get_handle (MlattrProgram *self, MlattrPart part, guint id);
void mlattr_program_free_handles (MlattrProgram *self);

/* Lends a list of handles, which is valid until it is asked for again after an edit. */
gpointer mlattr_handle_get_list (gpointer instance, MlattrListKind kind, gsize *length);

gboolean mlattr_handle_is_erased (gpointer instance);
gboolean mlattr_handle_check_not_erased (gpointer instance, GError **error);

/* Fails if the handle is erased or its program frozen. */
gboolean mlattr_handle_check_editable (gpointer instance, GError **error);

/* Checks that both handles can be edited, and merges their programs. That may change the ids of
 * either. */
gboolean mlattr_handle_join (gpointer instance, gpointer other, GError **error);
