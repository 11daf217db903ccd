/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-operation.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_ALL
MlattrBlock *mlattr_region_add_block (MlattrRegion *self, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrBlock **mlattr_region_get_blocks (MlattrRegion *self, gsize *n_blocks);
MLATTR_AVAILABLE_IN_ALL
MlattrOperation *mlattr_region_get_operation (MlattrRegion *self);

MLATTR_AVAILABLE_IN_ALL
MlattrSsaValue *mlattr_block_add_argument (MlattrBlock *self,
                                           MlattrType *type,
                                           MlattrLocation *location,
                                           GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_block_append (MlattrBlock *self, MlattrOperation *operation, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrSsaValue **mlattr_block_get_arguments (MlattrBlock *self, gsize *n_arguments);
MLATTR_AVAILABLE_IN_ALL
MlattrOperation **mlattr_block_get_operations (MlattrBlock *self, gsize *n_operations);
MLATTR_AVAILABLE_IN_ALL
MlattrRegion *mlattr_block_get_region (MlattrBlock *self);

MLATTR_AVAILABLE_IN_ALL
MlattrType *mlattr_ssa_value_get_value_type (MlattrSsaValue *self);
MLATTR_AVAILABLE_IN_ALL
MlattrLocation *mlattr_ssa_value_get_location (MlattrSsaValue *self);
MLATTR_AVAILABLE_IN_ALL
MlattrOperation *mlattr_ssa_value_get_operation (MlattrSsaValue *self);
MLATTR_AVAILABLE_IN_ALL
MlattrBlock *mlattr_ssa_value_get_block (MlattrSsaValue *self);

G_END_DECLS
