/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>

typedef enum
{
  MLATTR_STRING_NEEDED,   /* or no location uses it */
  MLATTR_STRING_REMARK,   /* locations alone use it */
  MLATTR_STRING_DOUBTFUL, /* locations use it, and so may something that mlattr cannot read */
} MlattrStringRole;

/* A MlattrStringRole for each string of the file, or NULL if the file is damaged. */
guint8 *mlattr_find_location_strings (MlattrBytecodeSource *source, GError **error);
