/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-container-attributes-private.h>

/* Finds the tensors and symbols among an operation's attributes, without decoding any. */

typedef enum
{
  MLATTR_TENSOR_NONE,
  MLATTR_TENSOR_DENSE,
  MLATTR_TENSOR_STRINGS,
  MLATTR_TENSOR_SPARSE,
  MLATTR_TENSOR_RESOURCE,
  MLATTR_TENSOR_TEXT, /* text that has literals in it */
} MlattrTensorKind;

/* What the entry is if it is binary; MLATTR_TENSOR_NONE for all text. */
MlattrTensorKind mlattr_classify_tensor (const MlattrEntry *entry);

/* One way from an operation to a tensor. */
typedef struct
{
  guint entry;
  MlattrRange attribute; /* the name of the operation's attribute that it goes through */
  gboolean is_nested;    /* the tensor is inside that attribute, and not all of it */

  /* In the inventory's `links`. The first is in the IR section, and the last leads to the entry. */
  guint first_link;
  guint n_links;
} MlattrUse;

typedef struct
{
  const MlattrContainer *container;
  const guint8 *kinds; /* a MlattrTensorKind for each attribute */
  guint8 *
      has_no_tensor; /* for each attribute: a container attribute that leads to nothing of interest */
  guint
      *names_without_tensors; /* for each blob: 1 + a name of operations that have nothing in it */
  gint64 steps_left;
  MlattrLink *path;

  /* What the last operation has. */
  GArray *uses;       /* MlattrUse */
  GArray *links;      /* MlattrLink */
  GArray *references; /* the MlattrRange of each symbol that an attribute names */
  MlattrRange symbol; /* its own; `start` is NULL if it has none */
  gboolean is_symbol_a_property;
  gboolean is_opaque; /* its properties cannot be read, and may lead to any entry */
} MlattrInventory;

void mlattr_inventory_init (MlattrInventory *self,
                            const MlattrContainer *container,
                            const guint8 *kinds);
void mlattr_inventory_clear (MlattrInventory *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrInventory, mlattr_inventory_clear)

/* Takes stock of the operation that @walker is at. Past a limit, it makes the walker fail. */
void mlattr_inventory_take (MlattrInventory *self, MlattrWalker *walker);

/* Goes on to the next operation, and takes stock of it. Returns FALSE at the end. */
gboolean mlattr_inventory_next (MlattrInventory *self, MlattrWalker *walker);

static inline const MlattrUse *
mlattr_inventory_get_use (const MlattrInventory *self, guint index)
{
  return &g_array_index (self->uses, MlattrUse, index);
}
