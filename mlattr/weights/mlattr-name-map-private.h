/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/weights/mlattr-arrange-private.h>
#include <mlattr/weights/mlattr-name-map.h>

typedef struct
{
  char *name;
  char *key;
  MlattrPermutation permutation;
} MlattrMapping;

void mlattr_name_map_add (MlattrNameMap *self,
                          const char *name,
                          const char *key,
                          const MlattrPermutation *permutation);
void mlattr_name_map_add_omission (MlattrNameMap *self, const char *reason);
const MlattrMapping *mlattr_name_map_get (MlattrNameMap *self, guint index);
