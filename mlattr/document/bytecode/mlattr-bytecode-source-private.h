/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-decoder-private.h>
#include <mlattr/bytecode/mlattr-inventory-private.h>
#include <mlattr/document/mlattr-source-private.h>

/* A site's `item` is its attribute entry. Its ordinal is that of its use; one that no operation
 * owns has `n_uses` plus its entry, which appending entries does not move. */
typedef struct
{
  MlattrSource source;
  MlattrContainer container;
  MlattrDecoder types; /* owns the types of the sites; not changed after opening */
  guint8 *kinds;
  guint n_uses;
  guint8 *is_damaged; /* for each entry */
  GHashTable *keys;   /* key → 1 + the position of a builtin resource; made on first need */
  guint8 *is_taken;   /* for each resource: it has data, or a constant uses it */

} MlattrBytecodeSource;

/* The position of a resource constant's blob. */
guint mlattr_bytecode_source_get_resource (MlattrBytecodeSource *self, guint index);

gboolean mlattr_bytecode_source_find_key (MlattrBytecodeSource *self,
                                          MlattrStringAttr *key,
                                          guint *position);

gboolean
mlattr_bytecode_source_check_edit (MlattrSource *source, const MlattrEdit *edit, GError **error);
void
mlattr_bytecode_source_write (MlattrSource *source, MlattrEdit *const *edits, MlattrSink *sink);
void mlattr_bytecode_source_find_leftovers (MlattrSource *source,
                                            MlattrEdit *const *edits,
                                            GArray *indices);
