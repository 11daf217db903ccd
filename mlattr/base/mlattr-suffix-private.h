/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-error-private.h>

/* An output's suffix must suit its content, because other programs pick a reader by it. Also, the
 * suffix of another format is most often a mistake that would overwrite an input. */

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

MlattrContentKind mlattr_get_content_for_suffix (const char *filename);

/* Fails if the suffix of @filename belongs to another kind of content. */
gboolean mlattr_check_suffix (const char *filename, MlattrContentKind content, GError **error);
