/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-program-private.h>
#include <mlattr/text/mlattr-lexer-private.h>

/* Follows the `%names` of a text from their definitions to their uses, and gives the program a flow
 * for each. */
typedef struct
{
  MlattrProgram *program;
  GHashTable *visible;    /* the set of the innermost definitions, by name */
  GPtrArray *definitions; /* those of the open regions */
  GArray *early_uses;     /* of names that a later operation may define */
} MlattrValueScope;

/* Where a region's own definitions and uses begin. */
typedef struct
{
  guint n_definitions;
  guint n_early_uses;
} MlattrScopeMark;

void mlattr_value_scope_init (MlattrValueScope *self, MlattrProgram *program);
void mlattr_value_scope_clear (MlattrValueScope *self);

MlattrScopeMark mlattr_value_scope_open (MlattrValueScope *self);
void mlattr_value_scope_close (MlattrValueScope *self, MlattrScopeMark mark);

/* @maker is MLATTR_NO_INDEX for an argument. */
void mlattr_value_scope_define (MlattrValueScope *self, MlattrSpan name, guint maker);
gboolean mlattr_value_scope_has (MlattrValueScope *self, MlattrSpan name);
void mlattr_value_scope_use (MlattrValueScope *self, MlattrSpan name, guint taker);
