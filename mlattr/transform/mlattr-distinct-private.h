/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-program-private.h>

/* Returns a number for each of @operations, which must come from the file and not from an edit.
 * Operations with the same name, attributes, types and regions share a number. The numbers count up
 * from 0. */
guint *mlattr_number_distinct_operations (const MlattrProgram *program, const GArray *operations);
