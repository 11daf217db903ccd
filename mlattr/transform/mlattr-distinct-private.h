/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-program-private.h>

/* Gives a number for each of @operations, which a file must spell. Those that have the same name,
 * attributes, types and regions share one, and the numbers count up from 0. */
guint *mlattr_number_distinct_operations (const MlattrProgram *program, const GArray *operations);
