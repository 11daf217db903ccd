/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-tree-private.h>
#include <mlattr/text/mlattr-printer-private.h>

typedef struct
{
  MlattrPrinter printer; /* first, so that `substitute` finds the aliases */
  gboolean is_generic;
  gboolean has_locations;

  GStringChunk *text;  /* of the names below */
  GHashTable *aliases; /* type or attribute → its name */
  GHashTable *names;   /* MlattrSsaValue → how a use spells it */

  /* Names are given a region at a time, and are free again after it. */
  GArray *scopes;
  GPtrArray *taken;
  GHashTable *is_taken;
} MlattrOperationPrinter;

/* Writes the definitions of the aliases that the tree will be printed with. */
void mlattr_print_aliases (MlattrOperationPrinter *self, MlattrOperation *root);

void mlattr_value_names_init (MlattrOperationPrinter *self, MlattrOperation *root);
void mlattr_value_names_clear (MlattrOperationPrinter *self);
void mlattr_value_names_enter (MlattrOperationPrinter *self, MlattrRegion *region);
void mlattr_value_names_leave (MlattrOperationPrinter *self);

/* @count values of a list from @first on, or their types, between commas. */
void mlattr_print_uses (MlattrOperationPrinter *self, GPtrArray *values, guint first, guint count);
void mlattr_print_types_of (MlattrOperationPrinter *self, GPtrArray *values);

/* ` loc(…)`, if the tree has locations at all. */
void mlattr_print_trailing_location (MlattrOperationPrinter *self, MlattrLocation *location);

/* Prints an operation from its name up to its region or its location. Prints nothing, and returns
 * FALSE, unless it has a custom form that would parse to the same operation. */
gboolean mlattr_print_custom (MlattrOperationPrinter *self,
                              MlattrOperation *operation,
                              gboolean is_in_function);
