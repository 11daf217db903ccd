/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-schema-private.h>

/* The table of operations, which is operations.layouts built in. Names are full ones, and need no
 * NUL where they come with a length. */

/* The schemas of an operation, oldest first; NULL if it is not in the table. They never go. */
const GPtrArray *mlattr_table_get_schemas (const char *name, gsize length);

/* Whether @property is a property of the operation in MLATTR_OWN_RELEASE. */
gboolean mlattr_table_has_property (const char *name, const char *property);

typedef enum
{
  MLATTR_DIALECT_UNKNOWN,
  MLATTR_DIALECT_PLAIN,  /* all its properties are attributes */
  MLATTR_DIALECT_NATIVE, /* some are not */
} MlattrDialectKind;

/* What the table knows of the dialect of this operation, which itself may be missing there. */
MlattrDialectKind mlattr_table_classify_dialect_of (const char *name);
