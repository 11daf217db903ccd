/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-inventory-private.h>
#include <mlattr/bytecode/mlattr-properties-private.h>
#include <mlattr/bytecode/mlattr-tables-private.h>
#include <mlattr/ir/mlattr-program-private.h>

/* A bytecode file reads the entries of a program from its tables. Those are its attributes, then its
 * types, and then its properties. The id of an operation's name is its index too. */

/* Many operations share a blob of properties. How a blob is read depends only on the first four
 * fields here, so operations that agree in those can share an entry. */
typedef struct
{
  guint blob;
  guint name;
  guint n_operands;
  guint n_results;
  guint readability; /* a MlattrReadability, once it is known; atomic */
} MlattrPropertiesEntry;

typedef enum
{
  MLATTR_READABILITY_UNKNOWN,
  MLATTR_READABILITY_CERTAIN,
  MLATTR_READABILITY_UNCERTAIN, /* a release may call them by other names */
  MLATTR_READABILITY_NONE,
} MlattrReadability;

typedef struct
{
  MlattrProgramFile file;
  MlattrContainer container; /* borrowed */
  MlattrDecoder decoder;     /* the file's lock guards it */
  guint first_type;
  guint first_properties;
  GArray *properties;   /* MlattrPropertiesEntry */
  GArray *dictionaries; /* the index of each operation's dictionary; may repeat */

  /* If constants were edited, `container` describes these tables, and the decoder knows the values of
   * the edits. */
  const MlattrTables *tables;
  gpointer tables_owner;
  GDestroyNotify free_tables_owner;
} MlattrBytecodeFile;

/* This is called for each operation that has tensors, which are the uses of @inventory. */
typedef void (*MlattrTensorsFunc) (gpointer data,
                                   MlattrProgramFile *file,
                                   guint operation,
                                   const MlattrInventory *inventory);

/* Reads the program of a file. Damage ends the reading, and is the file's `error`. @container must
 * outlive the file. @kinds is as for an inventory, and may be NULL together with @func. */
MlattrProgram *mlattr_read_bytecode_program (const MlattrContainer *container,
                                             const guint8 *kinds,
                                             MlattrTensorsFunc func,
                                             gpointer data);

MlattrBytecodeFile *mlattr_bytecode_file_new (const MlattrContainer *container);

static inline MlattrBytecodeFile *
mlattr_program_get_bytecode_file (const MlattrProgram *program)
{
  return (MlattrBytecodeFile *) program->file;
}

static inline MlattrPropertiesEntry *
mlattr_bytecode_file_get_properties (const MlattrBytecodeFile *self, guint entry)
{
  return &g_array_index (self->properties, MlattrPropertiesEntry, entry - self->first_properties);
}

static inline MlattrRange
mlattr_bytecode_file_get_blob (const MlattrBytecodeFile *self, guint entry)
{
  return g_array_index (self->container.properties, MlattrRange,
                        mlattr_bytecode_file_get_properties (self, entry)->blob);
}

/* Returns FALSE if the blob is opaque. */
gboolean mlattr_bytecode_file_read_properties (const MlattrBytecodeFile *self,
                                               guint entry,
                                               MlattrProperties *properties);
MlattrReadability mlattr_bytecode_file_get_readability (const MlattrBytecodeFile *self,
                                                        guint entry);

/* Gives a new reference to an entry as @decoder has it, or NULL. Opaque properties are NULL too. */
gpointer mlattr_bytecode_file_decode (const MlattrBytecodeFile *self,
                                      MlattrDecoder *decoder,
                                      guint entry,
                                      GType class,
                                      GError **error);

gboolean mlattr_knows_dialect_version (const MlattrContainer *container, guint dialect);

/* Fails if the operation's dialect has a version that mlattr does not know. The message does not
 * name the operation. */
gboolean
mlattr_check_dialect_version (const MlattrProgram *program, guint operation, GError **error);

/* This is the `print` of a bytecode file. */
gboolean mlattr_print_bytecode (MlattrProgram *program,
                                guint operation,
                                const MlattrPrintOptions *options,
                                MlattrSink *sink,
                                GError **error);

/* These write a file, and finish the sink. The first makes new tables. The second writes the root
 * of a program that came from bytecode, and reuses the tables of its file. Those are renumbered
 * only if most of their items are dropped. */
gboolean mlattr_write_new_bytecode (const MlattrProgram *program,
                                    guint root,
                                    guint version,
                                    MlattrSink *sink,
                                    GError **error);
gboolean mlattr_write_over_tables (const MlattrProgram *program, MlattrSink *sink, GError **error);
