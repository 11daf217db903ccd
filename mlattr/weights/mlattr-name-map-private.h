/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/weights/mlattr-arrange-private.h>
#include <mlattr/weights/mlattr-name-map.h>

typedef struct
{
  char *name;
  char *key; /* NULL if no checkpoint has the constant */
  char *use; /* the hash of how the constant is used, or NULL */
  MlattrPermutation permutation;
} MlattrMapping;

void mlattr_name_map_add (MlattrNameMap *self,
                          const char *name,
                          const char *key,
                          const MlattrPermutation *permutation,
                          const char *use);

/* The note is that of mlattr_dup_opaque_note(), and may be NULL. */
void mlattr_name_map_set_opaque_note (MlattrNameMap *self, const char *note);
const char *mlattr_name_map_get_opaque_note (MlattrNameMap *self);

/* The hashes are those of mlattr_dup_value_hashes(), and may be NULL. */
void mlattr_name_map_set_value_hashes (MlattrNameMap *self, const char *hashes);
const char *mlattr_name_map_get_value_hashes (MlattrNameMap *self);

void mlattr_name_map_add_omission (MlattrNameMap *self, const char *reason);
const MlattrMapping *mlattr_name_map_get (MlattrNameMap *self, guint index);
