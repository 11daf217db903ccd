/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>

/* What tells one model from another, whatever its data. docs/formats.md has the rules. */

/* The constant in each slot. The slots are the holdings, and then what text has outside operations. */
GArray *mlattr_list_slots (MlattrSource *source);

/* Of the types, owners and attributes of the slots. */
char *mlattr_dup_fingerprint (MlattrSource *source);

/* Of the scales and zero points of a constant, which two calibrations of one model differ in. NULL if it
 * is not quantized. */
char *mlattr_dup_scales_fingerprint (MlattrSource *source, guint index);

/* Of all in a bytecode file that edits leave alone, whether mlattr understands it or not. It ties a
 * file to its edited copies, and not to another form of the model. NULL for other files. */
char *mlattr_dup_bytecode_hash (MlattrSource *source);
gboolean mlattr_matches_bytecode_hash (MlattrSource *source, const char *hash);
