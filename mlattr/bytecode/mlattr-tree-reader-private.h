/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-decoder-private.h>
#include <mlattr/ir/mlattr-operation.h>

/* Builds the tree of a file's operations, and returns the one at its top. */
MlattrOperation *mlattr_read_operations (MlattrDecoder *decoder, GError **error);

/* Why an operation in bytecode cannot be written to another file. */
#define MLATTR_GIVE_LAYOUTS                                                                        \
  "; give its layout with --layouts, or use mlir-opt --mlir-print-op-generic"
#define MLATTR_UNNAMED_PROPERTIES "bytecode does not name its properties" MLATTR_GIVE_LAYOUTS
#define MLATTR_UNCERTAIN_PROPERTIES                                                                \
  "the names of its properties depend on the release that wrote it" MLATTR_GIVE_LAYOUTS
#define MLATTR_DIALECT_VERSION "its dialect has a version that only this file can hold"

gboolean mlattr_has_unknown_version (const MlattrContainer *container, guint operation_name);
gboolean mlattr_has_foreign_resources (const MlattrContainer *container);
