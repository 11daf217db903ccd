/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-immutable-private.h>

/* A resource list gathers the resources of a file that is to be written, one for each key. */
typedef struct
{
  GPtrArray *resources; /* not owned */
  GHashTable *by_key;
  gpointer refused_value; /* keeps the file from being written; or NULL */
  const char *reason;
} MlattrResourceList;

void mlattr_resource_list_init (MlattrResourceList *self);
void mlattr_resource_list_clear (MlattrResourceList *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrResourceList, mlattr_resource_list_clear)

/* Adds @value if it is a resource, and notes a value that cannot be written. The parts of @value
 * are not visited. */
void mlattr_resource_list_add (MlattrResourceList *self, gpointer value);
gboolean mlattr_resource_list_check (MlattrResourceList *self, GError **error);

/* Tells whether two blobs are equal. Either may be NULL. The data is not read if both start at the
 * same address. */
gboolean mlattr_is_same_blob (GBytes *a, GBytes *b);
