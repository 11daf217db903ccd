/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-block.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_0_3
MlattrOperation *mlattr_operation_clone (MlattrOperation *self, GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_operation_erase (MlattrOperation *self, GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean
mlattr_operation_move_before (MlattrOperation *self, MlattrOperation *other, GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean
mlattr_operation_move_after (MlattrOperation *self, MlattrOperation *other, GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_operation_set_operand (MlattrOperation *self,
                                       guint64 index,
                                       MlattrSsaValue *value,
                                       GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_operation_set_attribute (MlattrOperation *self,
                                         const char *name,
                                         MlattrAttribute *value,
                                         GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean
mlattr_operation_remove_attribute (MlattrOperation *self, const char *name, GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_operation_allow_leftovers (MlattrOperation *self, GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_block_erase_argument (MlattrBlock *self, guint64 index, GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_ssa_value_replace_all_uses_with (MlattrSsaValue *self,
                                                 MlattrSsaValue *value,
                                                 GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_ssa_value_replace_all_uses_except (MlattrSsaValue *self,
                                                   MlattrSsaValue *value,
                                                   MlattrOperation *exception,
                                                   GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_operation_is_erased (MlattrOperation *self);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_region_is_erased (MlattrRegion *self);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_block_is_erased (MlattrBlock *self);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_ssa_value_is_erased (MlattrSsaValue *self);

G_END_DECLS
