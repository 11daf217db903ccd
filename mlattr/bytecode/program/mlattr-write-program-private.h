/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-encoder-private.h>
#include <mlattr/bytecode/program/mlattr-bytecode-file-private.h>

/* This says what is used of a file's own tables. There is a level for each item. */
typedef enum
{
  MLATTR_UNUSED,
  MLATTR_POSSIBLY_USED, /* by opaque bytes */
  MLATTR_USED,
} MlattrUsage;

typedef enum
{
  MLATTR_TABLE_ATTRIBUTES,
  MLATTR_TABLE_TYPES,
  MLATTR_TABLE_STRINGS,
  MLATTR_TABLE_RESOURCES,
  MLATTR_N_TRACED_TABLES,
} MlattrTable;

typedef struct
{
  const MlattrBytecodeFile *file;
  MlattrTables *tables;
  guint8 *levels[MLATTR_N_TRACED_TABLES]; /* MlattrUsage */
  guint lengths[MLATTR_N_TRACED_TABLES];  /* what is appended after these is used */
  guint8 *has_properties;                 /* for each entry of properties */
  guint8 *has_name;                       /* for each name of an operation */

  /* Private. */
  MlattrUsage level;
  GArray *pending;
  GArray *opaque_bytes;
} MlattrTableUsage;

/* Call this before anything is appended to @tables. */
void mlattr_table_usage_init (MlattrTableUsage *self,
                              const MlattrBytecodeFile *file,
                              MlattrTables *tables);
void mlattr_table_usage_clear (MlattrTableUsage *self);

void mlattr_table_usage_mark (MlattrTableUsage *self, MlattrTable table, guint64 index);

/* Empties in place all that the marked items do not lead to. Unless @allows_leftovers, this fails if a
 * tensor of a dropped operation must stay for opaque bytes. */
gboolean
mlattr_table_usage_drop_rest (MlattrTableUsage *self, gboolean allows_leftovers, GError **error);
