/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-error-private.h>

/* Other programs pick a reader by a file's suffix. And an output under the suffix of another format
 * is most often a slip that would overwrite an input. */

typedef enum
{
  MLATTR_CONTENT_UNKNOWN,
  MLATTR_CONTENT_TEXT,
  MLATTR_CONTENT_BYTECODE,
  MLATTR_CONTENT_JAX_EXPORT,
  MLATTR_CONTENT_SAFETENSORS,
  MLATTR_CONTENT_IRPA,
  MLATTR_CONTENT_NPY,
  MLATTR_CONTENT_NAME_MAP,
} MlattrContentKind;

MlattrContentKind mlattr_get_promised_content (const char *filename);

/* Fails if @filename promises something else. */
gboolean mlattr_check_suffix (const char *filename, MlattrContentKind content, GError **error);
