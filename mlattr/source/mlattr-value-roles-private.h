/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-buckets-private.h>
#include <mlattr/ir/mlattr-roles-private.h>

/* These flags say how a value is used in the end, behind casts, globals, calls and arithmetic. */
typedef enum
{
  MLATTR_USED_OTHERWISE = 1 << 0,
  MLATTR_USED_AS_STRUCTURE = 1 << 1,
  MLATTR_USED_AS_INDEX = 1 << 2, /* into what the program computes from its arguments */
  MLATTR_USED_AS_DATA = 1 << 3,
  MLATTR_USED_AS_RESULT = 1 << 4,  /* of a function that nothing calls */
  MLATTR_USED_TOWARD_DATA = 1 << 5 /* in arithmetic that gives data or such a result */
} MlattrUsage;

/* Gives an array of MlattrUsage by the id of an operation. For one that holds a constant and has no
 * operands, it says how the results are used, or the values that are loaded from the global. */
guint8 *mlattr_trace_usage (const MlattrProgram *program, const MlattrBuckets *symbol_users);

/* Gives structure, index, data or unknown. */
MlattrRole mlattr_usage_get_role (MlattrUsage usage);
