/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>

/* Names that are unique and safe to show, each with an index. */
typedef struct
{
  GStringChunk *text;
  GHashTable *indices;     /* name → 1 + its index */
  GHashTable *last_suffix; /* a name that was repeated → the last number that it got */
} MlattrNameTable;

void mlattr_name_table_init (MlattrNameTable *self);
void mlattr_name_table_clear (MlattrNameTable *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrNameTable, mlattr_name_table_clear)

/* MLATTR_NO_INDEX if it is not there. */
guint mlattr_name_table_find (const MlattrNameTable *self, const char *name);

/* Adds `#2`, `#3` and so on to @name until it is free, here and in @other, which may be NULL. */
void
mlattr_name_table_make_unique (MlattrNameTable *self, const MlattrNameTable *other, GString *name);

/* Returns the table's copy. */
const char *mlattr_name_table_add (MlattrNameTable *self, const char *name, guint index);

/* Sets @name to the escaped form of what the file gives. */
void mlattr_spell_chosen_name (GString *name, const MlattrChosenName *chosen);
