/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-layouts.h>
#include <mlattr/ir/mlattr-table-private.h>

#define MLATTR_MAX_SCHEMAS 64 /* for one operation */

/* These answer from @self, which may be NULL, and from the built-in table. */

/* Gives the schemas of an operation, oldest first, or NULL if it is unknown. They live as long as
 * @self. */
const GPtrArray *mlattr_layouts_get_schemas (MlattrLayouts *self, const char *name);

/* A dialect of @self counts as native, so that its properties are written by the layouts that were
 * given. */
MlattrDialectKind mlattr_layouts_classify_dialect_of (MlattrLayouts *self, const char *name);
