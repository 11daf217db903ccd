/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-schema-private.h>

/* The table of operations is the file operations.layouts, built into the library. The functions
 * here take an operation's full name, which needs no NUL if it comes with a length. */

/* Gives the schemas of an operation, oldest first, or NULL if it is not in the table. They are
 * never freed. */
const GPtrArray *mlattr_table_get_schemas (const char *name, gsize length);

/* Tells whether @property is a property of the operation in MLATTR_OWN_RELEASE. */
gboolean mlattr_table_has_property (const char *name, const char *property);

typedef enum
{
  MLATTR_DIALECT_UNKNOWN,
  MLATTR_DIALECT_PLAIN,  /* all its properties are attributes */
  MLATTR_DIALECT_NATIVE, /* some are not */
} MlattrDialectKind;

/* Tells what the table knows of an operation's dialect. The operation itself need not be in the
 * table. */
MlattrDialectKind mlattr_table_classify_dialect_of (const char *name);
