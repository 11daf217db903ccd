/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-block.h>
#include <mlattr/values/attributes/mlattr-elements-attr.h>
#include <mlattr/values/types/mlattr-list-types.h>

G_BEGIN_DECLS

/**
 * MlattrBuilder:
 *
 * Appends operations to a new module.
 */
#define MLATTR_TYPE_BUILDER (mlattr_builder_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrBuilder, mlattr_builder, MLATTR, BUILDER, GObject)

MLATTR_AVAILABLE_IN_ALL
MlattrBuilder *mlattr_builder_new (const char *module_name, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrOperation *mlattr_builder_get_module (MlattrBuilder *self);
MLATTR_AVAILABLE_IN_ALL
MlattrBlock *mlattr_builder_get_block (MlattrBuilder *self);
MLATTR_AVAILABLE_IN_ALL
void mlattr_builder_set_location (MlattrBuilder *self, MlattrLocation *location);

MLATTR_AVAILABLE_IN_ALL
MlattrBlock *mlattr_builder_begin_function (MlattrBuilder *self,
                                            const char *name,
                                            MlattrFunctionType *type,
                                            GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_builder_end_function (MlattrBuilder *self,
                                      MlattrSsaValue **results,
                                      gsize n_results,
                                      GError **error);

MLATTR_AVAILABLE_IN_ALL
MlattrSsaValue *
mlattr_builder_add_constant (MlattrBuilder *self, MlattrAttribute *value, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrOperation *mlattr_builder_add_global (MlattrBuilder *self,
                                            const char *name,
                                            MlattrMemRefType *type,
                                            MlattrElementsAttr *initial_value,
                                            gboolean is_constant,
                                            GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrSsaValue *
mlattr_builder_add_get_global (MlattrBuilder *self, const char *name, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrSsaValue *mlattr_builder_add_alloc (MlattrBuilder *self,
                                          MlattrMemRefType *type,
                                          MlattrSsaValue **operands,
                                          gsize n_operands,
                                          GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrSsaValue *mlattr_builder_add_subview (MlattrBuilder *self,
                                            MlattrSsaValue *source,
                                            const gint64 *offsets,
                                            gsize n_offsets,
                                            const gint64 *sizes,
                                            gsize n_sizes,
                                            const gint64 *strides,
                                            gsize n_strides,
                                            MlattrSsaValue **dynamic,
                                            gsize n_dynamic,
                                            MlattrMemRefType *result_type,
                                            GError **error);

G_END_DECLS
