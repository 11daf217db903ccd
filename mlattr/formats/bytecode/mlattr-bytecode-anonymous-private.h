/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-tables-private.h>
#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>

/* Tables become anonymous in two steps, between which the edits of constants go into them. No index
 * moves. Failures go to @errors. */

/* The first step makes every location unknown, empties the entries and strings that only locations
 * used, and rounds the floats. */
void mlattr_tables_drop_locations (MlattrTables *self, MlattrBytecodeSource *source);
void
mlattr_tables_round_floats (MlattrTables *self, MlattrBytecodeSource *source, MlattrSink *errors);

/* The second step puts pseudonyms in the strings, and in the entries that are text. */
void mlattr_tables_rename (MlattrTables *self, MlattrPseudonyms *pseudonyms, MlattrSink *errors);

/* Opens an entry that is text as a source of its own. Returns NULL without an error if it has no
 * `<`, and so no body with names or floats. */
MlattrSource *mlattr_open_text_entry (MlattrRange text, GError **error);
