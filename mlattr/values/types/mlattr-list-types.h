/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/types/mlattr-type.h>

G_BEGIN_DECLS

/**
 * MlattrTupleType:
 *
 * A list of types, such as `tuple<i32, f32>`.
 */
#define MLATTR_TYPE_TUPLE_TYPE (mlattr_tuple_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrTupleType, mlattr_tuple_type, MLATTR, TUPLE_TYPE, MlattrType)

MLATTR_AVAILABLE_IN_ALL
MlattrTupleType *mlattr_tuple_type_new (MlattrType **types, gsize n_types, GError **error);
MLATTR_AVAILABLE_IN_ALL
gsize mlattr_tuple_type_get_n_types (MlattrTupleType *self);
MLATTR_AVAILABLE_IN_ALL
MlattrType *mlattr_tuple_type_get_nth_type (MlattrTupleType *self, guint64 index, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrType **mlattr_tuple_type_get_types (MlattrTupleType *self, gsize *n_types);

/**
 * MlattrFunctionType:
 *
 * The inputs and results of a function, such as `(i32, f32) -> i1`.
 */
#define MLATTR_TYPE_FUNCTION_TYPE (mlattr_function_type_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrFunctionType,
                                mlattr_function_type,
                                MLATTR,
                                FUNCTION_TYPE,
                                MlattrType)

MLATTR_AVAILABLE_IN_ALL
MlattrFunctionType *mlattr_function_type_new (MlattrType **inputs,
                                              gsize n_inputs,
                                              MlattrType **results,
                                              gsize n_results,
                                              GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrType **mlattr_function_type_get_inputs (MlattrFunctionType *self, gsize *n_inputs);
MLATTR_AVAILABLE_IN_ALL
MlattrType **mlattr_function_type_get_results (MlattrFunctionType *self, gsize *n_results);

G_END_DECLS
