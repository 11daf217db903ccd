/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/bytecode/mlattr-bytecode-source-private.h>

/* Decides where the edits of a bytecode file go. No index ever moves: an entry is overwritten if
 * everything that may use it is meant, and otherwise the edited constant gets a new one. */
typedef struct
{
  guint8 *overwrites;  /* for each constant */
  guint8 *is_stripped; /* for each entry: a strip overwrites it, for all its owners at once */
  GArray *orphans;     /* the entries that only overwritten sparse constants used */
  GArray *leftovers;   /* the constants whose old data stays although no constant is left on it */
} MlattrPlacement;

void mlattr_placement_init (MlattrPlacement *self,
                            MlattrBytecodeSource *source,
                            MlattrEdit *const *edits);
void mlattr_placement_clear (MlattrPlacement *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrPlacement, mlattr_placement_clear)

/* A strip reaches users that mlattr cannot see, so putting the data back must reach them too. To
 * be known again, a stripped entry spends this much more than it needs on the length of its data,
 * which every reader accepts. */
#define MLATTR_STRIP_MARK 1
