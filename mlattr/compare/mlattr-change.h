/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-constant.h>

G_BEGIN_DECLS

/**
 * MlattrChangeKind:
 * @MLATTR_CHANGE_KIND_CHANGED: both documents have it, and it differs
 * @MLATTR_CHANGE_KIND_ADDED: only the second document has it
 * @MLATTR_CHANGE_KIND_REMOVED: only the first document has it
 * @MLATTR_CHANGE_KIND_UNKNOWN: it cannot be compared
 *
 * What a comparison found about a constant or a part of the program.
 *
 * Since: 0.2
 */
typedef enum
{
  MLATTR_CHANGE_KIND_CHANGED,
  MLATTR_CHANGE_KIND_ADDED,
  MLATTR_CHANGE_KIND_REMOVED,
  MLATTR_CHANGE_KIND_UNKNOWN,
} MlattrChangeKind;

MLATTR_AVAILABLE_IN_0_2
const char *mlattr_change_kind_to_string (MlattrChangeKind kind);

/**
 * MlattrChange:
 *
 * One finding of a #MlattrComparison.
 *
 * Since: 0.2
 */
#define MLATTR_TYPE_CHANGE (mlattr_change_get_type ())
MLATTR_AVAILABLE_IN_0_2
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrChange, mlattr_change, MLATTR, CHANGE, GObject)

MLATTR_AVAILABLE_IN_0_2
MlattrChangeKind mlattr_change_get_kind (MlattrChange *self);
MLATTR_AVAILABLE_IN_0_2
const char *mlattr_change_get_subject (MlattrChange *self);
MLATTR_AVAILABLE_IN_0_2
const char *mlattr_change_get_detail (MlattrChange *self);

MLATTR_AVAILABLE_IN_0_2
MlattrConstant *mlattr_change_get_before (MlattrChange *self);
MLATTR_AVAILABLE_IN_0_2
MlattrConstant *mlattr_change_get_after (MlattrChange *self);
MLATTR_AVAILABLE_IN_0_3
int mlattr_change_get_operation_id (MlattrChange *self);
MLATTR_AVAILABLE_IN_0_2
guint64 mlattr_change_get_n_different (MlattrChange *self);
MLATTR_AVAILABLE_IN_0_2
double mlattr_change_get_largest_error (MlattrChange *self);
MLATTR_AVAILABLE_IN_0_3
double mlattr_change_get_relative_error (MlattrChange *self);

G_END_DECLS
