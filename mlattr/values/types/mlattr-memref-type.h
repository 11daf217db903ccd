/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-attribute.h>
#include <mlattr/values/types/mlattr-shaped-type.h>

G_BEGIN_DECLS

/**
 * MlattrMemRefType:
 *
 * Memory with a shape and a layout, such as `memref<4x?xf32>`.
 */
#define MLATTR_TYPE_MEMREF_TYPE (mlattr_memref_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrMemRefType,
                                mlattr_memref_type,
                                MLATTR,
                                MEMREF_TYPE,
                                MlattrShapedType)

MLATTR_AVAILABLE_IN_ALL
MlattrMemRefType *mlattr_memref_type_new (const gint64 *shape,
                                          gsize rank,
                                          MlattrType *element_type,
                                          MlattrAttribute *layout,
                                          MlattrAttribute *memory_space,
                                          GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrAttribute *mlattr_memref_type_get_layout (MlattrMemRefType *self);
MLATTR_AVAILABLE_IN_ALL
MlattrAttribute *mlattr_memref_type_get_memory_space (MlattrMemRefType *self);

/**
 * MlattrUnrankedMemRefType:
 *
 * Memory of unknown rank, such as `memref<*xf32>`.
 */
#define MLATTR_TYPE_UNRANKED_MEMREF_TYPE (mlattr_unranked_memref_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrUnrankedMemRefType,
                                mlattr_unranked_memref_type,
                                MLATTR,
                                UNRANKED_MEMREF_TYPE,
                                MlattrShapedType)

MLATTR_AVAILABLE_IN_ALL
MlattrUnrankedMemRefType *mlattr_unranked_memref_type_new (MlattrType *element_type,
                                                           MlattrAttribute *memory_space,
                                                           GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrAttribute *mlattr_unranked_memref_type_get_memory_space (MlattrUnrankedMemRefType *self);

G_END_DECLS
