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
  guint8 *levels[MLATTR_N_TRACED_TABLES];    /* MlattrUsage */
  guint8 *is_pinned[MLATTR_N_TRACED_TABLES]; /* bytes that are only copied have its index */
  guint lengths[MLATTR_N_TRACED_TABLES];     /* what is appended after these is used */
  guint8 *has_properties;                    /* for each entry of properties */
  guint8 *has_name;                          /* for each name of an operation */
  GArray *opaque_bytes;                      /* MlattrRange: what stays, and may hold any index */

  /* Private. */
  MlattrUsage level;
  GArray *pending;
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

/* This is told of an index in the fields of an entry. One of a resource counts the external ones. */
typedef void (*MlattrIndexFunc) (gpointer data, MlattrTable table, guint64 index, MlattrRange at);

/* Returns FALSE for text, and for an entry that only its decoder can read. */
gboolean mlattr_table_usage_visit_indices (const MlattrTableUsage *self,
                                           MlattrTable table,
                                           guint index,
                                           MlattrIndexFunc func,
                                           gpointer data);

/* This says where the items of a file's own tables have moved. */
typedef struct
{
  const MlattrTableUsage *usage;
  guint *indices[MLATTR_N_TRACED_TABLES]; /* MLATTR_NO_INDEX for an item that is gone */
  guint lengths[MLATTR_N_TRACED_TABLES];
} MlattrRenumbering;

/* Call this after mlattr_table_usage_drop_rest(). If the tables would shrink enough, it closes their
 * gaps and returns TRUE. They then lack the properties and all that was appended, so the operations
 * must be written again. */
gboolean
mlattr_renumber_tables (MlattrRenumbering *self, const MlattrTableUsage *usage, MlattrSink *errors);
void mlattr_renumbering_clear (MlattrRenumbering *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrRenumbering, mlattr_renumbering_clear)

/* Gives the blob of an entry of properties, with the new indices. */
GBytes *mlattr_renumber_properties (const MlattrRenumbering *self, guint entry, GError **error);
