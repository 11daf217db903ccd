/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>
#include <mlattr/revision/mlattr-revision-private.h>

/* A placement says which entries the edits of a bytecode file go to. No index ever moves. An entry
 * is overwritten if the edit is meant for everything that may use it, and otherwise the edited use
 * gets a new one. */

typedef enum
{
  MLATTR_ENTRY_CONTENT_EDITED, /* what the constants from `first_record` become */
  MLATTR_ENTRY_CONTENT_COPY,   /* the old entry of `first_record` */
  MLATTR_ENTRY_CONTENT_ZEROS,  /* a splat of the entry's own type */
  MLATTR_ENTRY_CONTENT_NOTHING,
} MlattrEntryContent;

/* An assignment says what an entry is to hold. Those for new entries come in the order of their
 * indices. */
typedef struct
{
  guint entry;
  MlattrEntryContent content;
  guint first_record;
} MlattrAssignment;

typedef struct
{
  GArray *assignments;
  guint *moves; /* for each tensor use: its new entry, or 0 if it stays */
  guint n_moves;
  GArray *leftovers; /* the constants whose old data stays although no constant uses it */
} MlattrPlacement;

/* @revision must be settled, so that its `keeps_key` is filled in. */
void mlattr_placement_init (MlattrPlacement *self, MlattrRevision *revision);
void mlattr_placement_clear (MlattrPlacement *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrPlacement, mlattr_placement_clear)
