/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-container-attributes-private.h>

/* An inventory lists the tensors and symbols among an operation's attributes, without decoding
 * any. */

typedef enum
{
  MLATTR_TENSOR_NONE,
  MLATTR_TENSOR_DENSE,
  MLATTR_TENSOR_STRINGS,
  MLATTR_TENSOR_SPARSE,
  MLATTR_TENSOR_RESOURCE,
  MLATTR_TENSOR_TEXT, /* text that has literals in it */
} MlattrTensorKind;

/* Gives the kind of a binary entry, and MLATTR_TENSOR_NONE for any text. */
MlattrTensorKind mlattr_classify_tensor (const MlattrEntry *entry);

/* A use is one path from an operation to a tensor. */
typedef struct
{
  guint entry;
  MlattrRange attribute; /* the name of the operation's attribute that it goes through */
  gboolean is_nested;    /* the tensor is inside that attribute, and not all of it */

  /* The path is in the inventory's `links`. Its first link is in the IR section, and its last leads
   * to the entry. */
  guint first_link;
  guint n_links;
} MlattrTensorPath;

typedef struct
{
  const MlattrContainer *container;
  const guint8 *kinds; /* a MlattrTensorKind for each attribute */

  /* These spare searching again. The first flags each container attribute that has no tensor. The
   * second has, for each blob, 1 + the name of an operation for which it held no tensor and no
   * symbol. */
  guint8 *has_no_tensor;
  guint *names_without_tensors;

  gint64 steps_left;
  MlattrLink *path;

  /* The next fields describe the operation that was scanned last. */
  GArray *uses;       /* MlattrTensorPath */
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

/* Scans the operation that @walker is at. Past a limit, it makes the walker fail. */
void mlattr_inventory_scan (MlattrInventory *self, MlattrWalker *walker);

/* Goes on to the next operation, and scans it. Returns FALSE at the end. */
gboolean mlattr_inventory_next (MlattrInventory *self, MlattrWalker *walker);

static inline const MlattrTensorPath *
mlattr_inventory_get_use (const MlattrInventory *self, guint index)
{
  return &g_array_index (self->uses, MlattrTensorPath, index);
}
