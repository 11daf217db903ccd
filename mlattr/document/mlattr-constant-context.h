/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-constant.h>

G_BEGIN_DECLS

/**
 * MlattrUser:
 * @operation: its full name, such as `stablehlo.dot_general`
 * @location: (nullable): its location as text for a person, or %NULL if that is unknown
 * @operator_name: what mlattr_operation_get_operator() gives, such as `onnx.MatMul`. Since 0.3
 * @id: its number in the file, as in `op12`. Since 0.3
 *
 * An operation that takes the value of a constant.
 *
 * Since: 0.2
 */
typedef struct _MlattrUser MlattrUser;
struct _MlattrUser
{
  char *operation;
  char *location;
  char *operator_name;
  guint id;
};

#define MLATTR_TYPE_USER (mlattr_user_get_type ())
MLATTR_AVAILABLE_IN_0_2
GType mlattr_user_get_type (void);

MLATTR_AVAILABLE_IN_0_2
MlattrUser *mlattr_user_copy (const MlattrUser *self);

MLATTR_AVAILABLE_IN_0_2
void mlattr_user_free (MlattrUser *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrUser, mlattr_user_free)

MLATTR_AVAILABLE_IN_0_2
const char *mlattr_constant_get_owner (MlattrConstant *self);

MLATTR_AVAILABLE_IN_0_3
const char *mlattr_constant_get_operator (MlattrConstant *self);

MLATTR_AVAILABLE_IN_0_2
const char *mlattr_constant_get_attribute (MlattrConstant *self);

MLATTR_AVAILABLE_IN_0_2
const char *mlattr_constant_get_function (MlattrConstant *self);

MLATTR_AVAILABLE_IN_0_2
GPtrArray *mlattr_constant_get_users (MlattrConstant *self);

MLATTR_AVAILABLE_IN_0_3
GPtrArray *mlattr_constant_get_reaches (MlattrConstant *self);

MLATTR_AVAILABLE_IN_0_3
GPtrArray *mlattr_constant_get_first_reaches (MlattrConstant *self, guint limit, guint *n_all);

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_constant_is_weight (MlattrConstant *self);

G_END_DECLS
