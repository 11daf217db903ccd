/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-buckets-private.h>
#include <mlattr/ir/mlattr-program-private.h>

/* Gives, by the id of each global and function, the operations that name it. The program must be as
 * it was read. */
MlattrBuckets mlattr_list_symbol_users (const MlattrProgram *program);
