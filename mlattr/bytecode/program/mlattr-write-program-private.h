/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-encoder-private.h>
#include <mlattr/bytecode/program/mlattr-bytecode-file-private.h>

/* Each item of a file's own tables has one of these levels. */
typedef enum
{
  MLATTR_UNUSED,
  MLATTR_POSSIBLY_USED, /* opaque bytes may refer to it */
  MLATTR_USED,
} MlattrUsageLevel;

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
  guint8 *levels[MLATTR_N_TRACED_TABLES];    /* MlattrUsageLevel */
  guint8 *is_pinned[MLATTR_N_TRACED_TABLES]; /* its index is in bytes that cannot be rewritten */
  guint lengths[MLATTR_N_TRACED_TABLES];     /* items appended later count as used */
  guint8 *has_properties;                    /* for each entry of properties */
  guint8 *has_name;                          /* for each name of an operation */
  GArray *opaque_bytes;                      /* MlattrRange: what stays, and may hold any index */

  /* Private. */
  MlattrUsageLevel level;
  GArray *pending;
} MlattrTableUsage;

/* Call this before anything is appended to @tables. */
void mlattr_table_usage_init (MlattrTableUsage *self,
                              const MlattrBytecodeFile *file,
                              MlattrTables *tables);
void mlattr_table_usage_clear (MlattrTableUsage *self);

void mlattr_table_usage_mark (MlattrTableUsage *self, MlattrTable table, guint64 index);

/* Empties every item that cannot be reached from the marked ones, without moving any. Unless
 * @program is NULL or allows leftovers, this fails if a tensor of a dropped operation, or a name in
 * its location, must stay because opaque bytes may refer to it. */
gboolean
mlattr_table_usage_drop_rest (MlattrTableUsage *self, const MlattrProgram *program, GError **error);

/* This is called for each index in the fields of an entry, which stands @at those bytes. The index
 * of a resource includes the external resources. */
typedef void (*MlattrIndexFunc) (gpointer data, MlattrTable table, guint64 index, MlattrRange at);

/* Calls @func for each index in an entry. Returns FALSE for text, and for an entry that only its
 * decoder can read. */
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
