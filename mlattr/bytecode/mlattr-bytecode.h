/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-operation.h>

G_BEGIN_DECLS

/**
 * MLATTR_BYTECODE_VERSION:
 *
 * The newest version of the bytecode format, and the one to write unless a reader is older than
 * MLIR 17. All from 0 up are read and written.
 */
#define MLATTR_BYTECODE_VERSION 6

MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_operation_write_bytecode (MlattrOperation *self,
                                          GOutputStream *stream,
                                          guint version,
                                          GCancellable *cancellable,
                                          GError **error);
MLATTR_AVAILABLE_IN_ALL
GBytes *mlattr_operation_to_bytecode (MlattrOperation *self, guint version, GError **error);

MLATTR_AVAILABLE_IN_ALL
GBytes *mlattr_attribute_to_bytecode (MlattrAttribute *self, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrAttribute *mlattr_attribute_from_bytecode (GBytes *bytes, GError **error);
MLATTR_AVAILABLE_IN_ALL
GBytes *mlattr_type_to_bytecode (MlattrType *self, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrType *mlattr_type_from_bytecode (GBytes *bytes, GError **error);

G_END_DECLS
