/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-macros.h>

G_BEGIN_DECLS

/**
 * MlattrFileFormat:
 * @MLATTR_FILE_FORMAT_TEXT: MLIR's textual form, usually `.mlir`
 * @MLATTR_FILE_FORMAT_BYTECODE: MLIR's binary form, usually `.mlirbc`
 * @MLATTR_FILE_FORMAT_WEIGHTS: no model, but a file of weights that is read like one. Since: 0.2
 *
 * The two forms of an MLIR file.
 */
typedef enum
{
  MLATTR_FILE_FORMAT_TEXT,
  MLATTR_FILE_FORMAT_BYTECODE,
  MLATTR_FILE_FORMAT_WEIGHTS,
} MlattrFileFormat;

/**
 * MlattrStorage:
 * @MLATTR_STORAGE_INLINE: every element stands in the attribute
 * @MLATTR_STORAGE_SPLAT: one element stands for all
 * @MLATTR_STORAGE_SPARSE: only some elements are given, and the rest are zero
 * @MLATTR_STORAGE_RESOURCE: the data is a blob in the file's resource section
 * @MLATTR_STORAGE_NO_DATA: a resource whose blob is not in the file, or a placeholder such as
 *   `#ml_program.extern`
 * @MLATTR_STORAGE_PARAMETER: the data is an entry of an IREE archive. Since: 0.2
 *
 * How a file holds a constant.
 */
typedef enum
{
  MLATTR_STORAGE_INLINE,
  MLATTR_STORAGE_SPLAT,
  MLATTR_STORAGE_SPARSE,
  MLATTR_STORAGE_RESOURCE,
  MLATTR_STORAGE_NO_DATA,
  MLATTR_STORAGE_PARAMETER,
} MlattrStorage;

MLATTR_AVAILABLE_IN_ALL
const char *mlattr_storage_to_string (MlattrStorage storage);

G_END_DECLS
