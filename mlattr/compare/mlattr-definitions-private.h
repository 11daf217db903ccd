/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/compare/mlattr-script-private.h>

/* Follows the `%names` and `^labels` of a text to where they are defined. A scope is a number. That
 * of the file is 0, and is always open. */
typedef struct
{
  GArray *origins;   /* MlattrOrigin; a definition is a position here */
  GArray *bindings;  /* for each of them */
  GHashTable *names; /* MlattrSpan → its latest definition, plus one */
  GByteArray *is_open;
} MlattrDefinitions;

void mlattr_definitions_init (MlattrDefinitions *self);
void mlattr_definitions_clear (MlattrDefinitions *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrDefinitions, mlattr_definitions_clear)

guint mlattr_definitions_open_scope (MlattrDefinitions *self);
void mlattr_definitions_close_scope (MlattrDefinitions *self, guint scope);

/* The definition that is in sight, or MLATTR_NO_INDEX. A label is in sight in its @scope alone. */
guint mlattr_definitions_find (MlattrDefinitions *self, MlattrSpan name, guint scope);

/* If a definition is still awaited, it is so only until @scope closes. */
void mlattr_definitions_withdraw (MlattrDefinitions *self, guint definition, guint scope);

/* With MLATTR_DEFINED_NOWHERE, this makes room for a definition that the text has yet to give. */
guint
mlattr_definitions_add (MlattrDefinitions *self, MlattrSpan name, guint scope, MlattrOrigin origin);
