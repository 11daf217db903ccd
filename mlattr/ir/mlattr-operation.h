/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-container-attrs.h>
#include <mlattr/values/attributes/mlattr-location.h>

G_BEGIN_DECLS

/**
 * MlattrOperation:
 *
 * An operation of any dialect.
 */
#define MLATTR_TYPE_OPERATION (mlattr_operation_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrOperation, mlattr_operation, MLATTR, OPERATION, GObject)

/**
 * MlattrRegion:
 *
 * A list of blocks inside an operation.
 */
#define MLATTR_TYPE_REGION (mlattr_region_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrRegion, mlattr_region, MLATTR, REGION, GObject)

/**
 * MlattrBlock:
 *
 * A list of operations, with arguments.
 */
#define MLATTR_TYPE_BLOCK (mlattr_block_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrBlock, mlattr_block, MLATTR, BLOCK, GObject)

/**
 * MlattrSsaValue:
 *
 * A result of an operation, or an argument of a block.
 */
#define MLATTR_TYPE_SSA_VALUE (mlattr_ssa_value_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrSsaValue, mlattr_ssa_value, MLATTR, SSA_VALUE, GObject)

MLATTR_AVAILABLE_IN_ALL
MlattrOperation *mlattr_operation_new (const char *name,
                                       MlattrSsaValue **operands,
                                       gsize n_operands,
                                       MlattrType **result_types,
                                       gsize n_results,
                                       MlattrDictionaryAttr *attributes,
                                       MlattrLocation *location,
                                       GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_operation_set_properties (MlattrOperation *self,
                                          MlattrAttribute *properties,
                                          GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean
mlattr_operation_add_successor (MlattrOperation *self, MlattrBlock *successor, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrRegion *mlattr_operation_add_region (MlattrOperation *self, GError **error);

MLATTR_AVAILABLE_IN_ALL
const char *mlattr_operation_get_name (MlattrOperation *self);
MLATTR_AVAILABLE_IN_0_3
const char *mlattr_operation_get_operator (MlattrOperation *self);
MLATTR_AVAILABLE_IN_ALL
MlattrLocation *mlattr_operation_get_location (MlattrOperation *self);
MLATTR_AVAILABLE_IN_ALL
MlattrDictionaryAttr *mlattr_operation_get_attributes (MlattrOperation *self, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrAttribute *mlattr_operation_get_attribute (MlattrOperation *self, const char *name);
MLATTR_AVAILABLE_IN_ALL
MlattrAttribute *mlattr_operation_get_properties (MlattrOperation *self);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_operation_is_opaque (MlattrOperation *self);
MLATTR_AVAILABLE_IN_ALL
MlattrSsaValue **mlattr_operation_get_operands (MlattrOperation *self, gsize *n_operands);
MLATTR_AVAILABLE_IN_ALL
MlattrSsaValue **mlattr_operation_get_results (MlattrOperation *self, gsize *n_results);
MLATTR_AVAILABLE_IN_ALL
MlattrBlock **mlattr_operation_get_successors (MlattrOperation *self, gsize *n_successors);
MLATTR_AVAILABLE_IN_ALL
MlattrRegion **mlattr_operation_get_regions (MlattrOperation *self, gsize *n_regions);
MLATTR_AVAILABLE_IN_ALL
MlattrBlock *mlattr_operation_get_block (MlattrOperation *self);
MLATTR_AVAILABLE_IN_ALL
GPtrArray *mlattr_operation_walk (MlattrOperation *self);

G_END_DECLS
