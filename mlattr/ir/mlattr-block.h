/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-operation.h>

G_BEGIN_DECLS

/**
 * MlattrOpOperand:
 * @owner: the operation that uses the value
 * @operand_number: which of its operands that is, from 0
 *
 * A use of a value.
 *
 * Since: 0.3
 */
typedef struct _MlattrOpOperand MlattrOpOperand;
struct _MlattrOpOperand
{
  MlattrOperation *owner;
  guint operand_number;
};

#define MLATTR_TYPE_OP_OPERAND (mlattr_op_operand_get_type ())
MLATTR_AVAILABLE_IN_0_3
GType mlattr_op_operand_get_type (void);
MLATTR_AVAILABLE_IN_0_3
MlattrOpOperand *mlattr_op_operand_copy (const MlattrOpOperand *self);
MLATTR_AVAILABLE_IN_0_3
void mlattr_op_operand_free (MlattrOpOperand *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrOpOperand, mlattr_op_operand_free)

MLATTR_AVAILABLE_IN_ALL
MlattrBlock *mlattr_region_add_block (MlattrRegion *self, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrBlock **mlattr_region_get_blocks (MlattrRegion *self, gsize *n_blocks);
MLATTR_AVAILABLE_IN_0_3
guint mlattr_region_get_n_blocks (MlattrRegion *self);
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
MLATTR_AVAILABLE_IN_0_3
guint mlattr_block_get_n_edits (MlattrBlock *self);

MLATTR_AVAILABLE_IN_ALL
MlattrType *mlattr_ssa_value_get_value_type (MlattrSsaValue *self);
MLATTR_AVAILABLE_IN_ALL
MlattrLocation *mlattr_ssa_value_get_location (MlattrSsaValue *self);
MLATTR_AVAILABLE_IN_ALL
MlattrOperation *mlattr_ssa_value_get_operation (MlattrSsaValue *self);
MLATTR_AVAILABLE_IN_ALL
MlattrBlock *mlattr_ssa_value_get_block (MlattrSsaValue *self);
MLATTR_AVAILABLE_IN_0_3
MlattrType *mlattr_ssa_value_read_type (MlattrSsaValue *self, GError **error);
MLATTR_AVAILABLE_IN_0_3
GPtrArray *mlattr_ssa_value_get_uses (MlattrSsaValue *self);

G_END_DECLS
