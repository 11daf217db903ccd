/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>

/* A name table maps unique names, which are safe to show, to indices. */
typedef struct
{
  GStringChunk *text;
  GHashTable *indices;     /* name → 1 + its index */
  GHashTable *last_suffix; /* a name that was repeated → the last number that it got */
} MlattrNameTable;

void mlattr_name_table_init (MlattrNameTable *self);
void mlattr_name_table_clear (MlattrNameTable *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrNameTable, mlattr_name_table_clear)

/* Returns the index of @name, or MLATTR_NO_INDEX if the table lacks it. */
guint mlattr_name_table_find (const MlattrNameTable *self, const char *name);

/* Adds `#2`, `#3` and so on to @name until it is free, here and in @other, which may be NULL. */
void
mlattr_name_table_make_unique (MlattrNameTable *self, const MlattrNameTable *other, GString *name);

/* Adds @name, and returns the table's own copy of it. */
const char *mlattr_name_table_add (MlattrNameTable *self, const char *name, guint index);

/* Sets @name to the text of @chosen, with a key decoded and unprintable bytes escaped. */
void mlattr_format_chosen_name (GString *name, const MlattrChosenName *chosen);
