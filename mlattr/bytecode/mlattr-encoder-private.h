/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-tables-private.h>
#include <mlattr/ir/mlattr-tree-private.h>

/* Fills the tables of a new file. Equal values share an entry. The builtin dialect must be the
 * file's first. */
typedef struct _MlattrEncoder MlattrEncoder;

struct _MlattrEncoder
{
  MlattrTables tables;
  MlattrSink *errors;  /* where a failure goes */
  GPtrArray *values;   /* owns them: releasing them in this order spares many cache misses */
  GHashTable *entries; /* value → its index in its table */
  GHashTable *strings; /* MlattrStringAttr → index */
  GHashTable *handles; /* the key of a resource → its handle */
  MlattrResourceList resources; /* check it before writing */

  /* Gives the number of a dialect. If it is NULL, the types of all dialects are written as text. */
  guint (*add_dialect) (MlattrEncoder *self, const char *name);
};

void mlattr_encoder_init (MlattrEncoder *self, MlattrSink *errors);
void mlattr_encoder_clear (MlattrEncoder *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrEncoder, mlattr_encoder_clear)

/* These return an index, and add an entry on first use. */
guint mlattr_encoder_add (MlattrEncoder *self, gpointer value);
guint mlattr_encoder_add_string (MlattrEncoder *self, MlattrStringAttr *string);
