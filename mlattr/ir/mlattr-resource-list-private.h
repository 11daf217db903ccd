/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-immutable-private.h>

/* Gathers the resources of a file that is to be written, one for each key. */
typedef struct
{
  GPtrArray *resources; /* not owned */
  GHashTable *by_key;
  gpointer culprit; /* why the file cannot be written, if so */
  const char *complaint;
} MlattrResourceList;

void mlattr_resource_list_init (MlattrResourceList *self);
void mlattr_resource_list_clear (MlattrResourceList *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrResourceList, mlattr_resource_list_clear)

/* Takes note of any value, but not of its parts. */
void mlattr_resource_list_add (MlattrResourceList *self, gpointer value);
gboolean mlattr_resource_list_check (MlattrResourceList *self, GError **error);

/* Either may be NULL. Two slices of one place in a file are equal without a look at their data. */
gboolean mlattr_is_same_blob (GBytes *a, GBytes *b);
