/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-decoder-private.h>
#include <mlattr/text/program/mlattr-print-operation-private.h>

/* A program has about as many locations as operations, and making a value of each would take most
 * of the time. So they are printed from their entries. */
typedef struct
{
  MlattrDecoder *decoder;
  MlattrCursor *cursor; /* for errors */
  guint *aliases;       /* for each attribute: its alias plus one, or 0 before it has one */
  gboolean is_encoded;  /* one of them holds an entry that no codec reads */
} MlattrLocationTable;

guint
mlattr_location_table_name (MlattrLocationTable *self, MlattrAliases *aliases, guint attribute);
void
mlattr_location_table_print (MlattrLocationTable *self, MlattrPrinter *printer, guint attribute);
