/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-decoder-private.h>
#include <mlattr/bytecode/mlattr-inventory-private.h>
#include <mlattr/bytecode/mlattr-opaque-references-private.h>
#include <mlattr/source/mlattr-source-private.h>

/* A longer name of an attribute is left out of generated names. */
#define MLATTR_MAX_NAMING_ATTRIBUTE 64

/* This is an operation's use of a tensor, as it was when the file was opened. A source lists these
 * in the order in which an inventory finds them. */
typedef struct
{
  guint entry;
  guint first_record; /* an entry that is text has one for each literal */
  guint operation;    /* counts all operations */
  guint operation_name;
  guint repeat; /* how many earlier uses of the operation have the same `attribute` */
  MlattrRange attribute;
} MlattrTensorUse;

typedef struct
{
  guint tensor_use; /* its first use; MLATTR_NO_INDEX if it has no owner */
  guint literal;    /* its constant in the entry, if that is text */
} MlattrBytecodeRecord;

/* A record's `item` is its attribute entry. */
typedef struct
{
  MlattrSource source;
  MlattrContainer container;
  MlattrDecoder types; /* owns the types of the constants; not changed after opening */
  GArray *tensor_uses;
  GArray *bytecode_records; /* a MlattrBytecodeRecord for each constant */
  GArray *opaque_operations;
  GHashTable *texts; /* an entry that is text → a text source of that entry */
  guint8 *is_taken;  /* for each resource: a constant uses it */

  /* These have an item for each entry. An entry-level constant stands for the entry itself, and so
   * also for its unseen users. It is a constant without an owner, or a resource that is named by
   * its key. */
  guint8 *kinds;
  guint8 *is_damaged;
  guint *entry_level_records; /* 1 + the first constant, or 0 */

  /* These are made on first need. */
  GHashTable *keys; /* key → 1 + the position of a builtin resource */
  guint8 *possibly_used;
  guint8 *likely_shared;
  char **operation_names; /* escaped; each is made when it is first asked for */
} MlattrBytecodeSource;

static inline const MlattrBytecodeRecord *
mlattr_bytecode_source_get_record (MlattrBytecodeSource *self, guint index)
{
  return &g_array_index (self->bytecode_records, MlattrBytecodeRecord, index);
}

static inline const MlattrTensorUse *
mlattr_bytecode_source_get_tensor_use (MlattrBytecodeSource *self, guint index)
{
  return &g_array_index (self->tensor_uses, MlattrTensorUse, index);
}

/* Returns NULL unless the entry is text with literals in it. */
static inline MlattrSource *
mlattr_bytecode_source_get_text (MlattrBytecodeSource *self, guint entry)
{
  if (self->kinds[entry] != MLATTR_TENSOR_TEXT)
    return NULL;
  return g_hash_table_lookup (self->texts, GUINT_TO_POINTER (entry));
}

/* Returns how many constants each use of the entry has. */
static inline guint
mlattr_bytecode_source_count_literals (MlattrBytecodeSource *self, guint entry)
{
  MlattrSource *text = mlattr_bytecode_source_get_text (self, entry);

  return text != NULL ? text->records->len : 1;
}

gboolean mlattr_bytecode_source_find_constants (MlattrBytecodeSource *self, GError **error);

/* @location is an entry, or MLATTR_NO_INDEX. */
MlattrChosenName mlattr_bytecode_source_choose_name (MlattrBytecodeSource *self,
                                                     guint entry,
                                                     MlattrRange symbol,
                                                     guint location);

/* Returns FALSE for an entry that is text and has more in it than one literal and its type. */
gboolean mlattr_bytecode_source_is_whole_tensor (MlattrBytecodeSource *self, guint entry);

gboolean mlattr_bytecode_source_is_entry_level (MlattrBytecodeSource *self, guint index);
gboolean mlattr_bytecode_source_is_possibly_used (MlattrBytecodeSource *self, guint entry);

/* Returns the position of an entry's blob, or MLATTR_NO_INDEX if it has none or is damaged. */
guint mlattr_bytecode_source_get_resource (MlattrBytecodeSource *self, guint entry);

/* Returns the position of the builtin resource with that key, or MLATTR_NO_INDEX. */
guint mlattr_bytecode_source_find_key (MlattrBytecodeSource *self, MlattrStringAttr *key);

const char *mlattr_bytecode_source_get_operation_name (MlattrBytecodeSource *self, guint name);
MlattrProgram *mlattr_bytecode_source_read_program (MlattrSource *source);
MlattrProgram *mlattr_bytecode_source_read_edited_program (MlattrRevision **revision,
                                                           GError **error);
gboolean mlattr_bytecode_source_write_program (MlattrRevision *revision,
                                               MlattrProgram *program,
                                               guint operation,
                                               MlattrSink *sink,
                                               GError **error);
gboolean
mlattr_bytecode_source_check_edit (MlattrSource *source, const MlattrEdit *edit, GError **error);
void mlattr_bytecode_source_list_release_1 (MlattrSource *source, MlattrRelease1 *list);
void mlattr_bytecode_source_write (MlattrRevision *revision, MlattrSink *sink);
void mlattr_bytecode_source_find_leftovers (MlattrRevision *revision, GArray *indices);
gboolean mlattr_bytecode_source_check_data_runs (MlattrRevision *revision, GError **error);
void mlattr_bytecode_source_count_floats (MlattrSource *source, MlattrFloatCounts *counts);
gboolean mlattr_bytecode_source_note_names (MlattrSource *source,
                                            MlattrPseudonyms *pseudonyms,
                                            GError **error);
