/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-container-private.h>
#include <mlattr/ir/mlattr-operation.h>

/* Builds the tree of a file's operations, and returns the one at its top. */
MlattrOperation *mlattr_read_operations (const MlattrContainer *container, GError **error);
