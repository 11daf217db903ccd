/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-source-private.h>

/* The unique names of a source's constants. Any thread may read them. */
typedef struct
{
  MlattrSource *source;
  GStringChunk *text;
  const char **chosen;    /* for each constant; NULL where the name is generated */
  GHashTable *by_name;    /* a chosen name → 1 + its constant */
  GHashTable *by_ordinal; /* the same for generated names; made on first need */
} MlattrNames;

void mlattr_names_init (MlattrNames *self, MlattrSource *source);
void mlattr_names_clear (MlattrNames *self);

char *mlattr_names_dup (MlattrNames *self, guint index);
gboolean mlattr_names_find (MlattrNames *self, const char *name, guint *index);

/* Fails with NOT_FOUND, and suggests the nearest name. */
gboolean mlattr_names_require (MlattrNames *self, const char *name, guint *index, GError **error);

/* By its form alone, so that it still is one after it has served as a resource key. */
gboolean mlattr_is_generated_name (const char *name);
