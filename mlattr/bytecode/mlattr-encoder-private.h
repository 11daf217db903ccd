/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-tables-private.h>
#include <mlattr/ir/mlattr-resource-list-private.h>
#include <mlattr/values/attributes/mlattr-container-attrs.h>

/* Appends to the tables of a file. Equal values share an entry. */
typedef struct _MlattrEncoder MlattrEncoder;

struct _MlattrEncoder
{
  MlattrTables tables;
  MlattrSink *errors;  /* where a lack of memory goes */
  GError *error;       /* why the first value that could not be written could not */
  GPtrArray *values;   /* owns them: releasing them in this order spares many cache misses */
  GHashTable *strings; /* MlattrStringAttr → index */
  GHashTable *handles; /* the key of a resource → its handle */
  MlattrResourceList resources; /* check it before writing */

  /* These map a value to its index in its table, for each setting of `is_vhlo`. The second goes by the
   * value's address, and has what the tables held from the start. */
  GHashTable *entries[2];
  GHashTable *offered[2];

  /* Whoever writes the operations sets the rest. */
  gboolean is_vhlo;          /* builtin values are written as VHLO's */
  gboolean encodes_dialects; /* otherwise the types of all dialects are written as text */
  guint builtin_dialect;
  guint n_external_resources;
  guint (*add_dialect) (MlattrEncoder *self, const char *name);

  /* This is told of each offered entry that is used. It is NULL for a new file. */
  void (*note_reuse) (MlattrEncoder *self, gboolean is_type, guint index);

  /* This adds the key to `handles` if the file has that resource. It is NULL for a new file. */
  void (*offer_resource) (MlattrEncoder *self, MlattrStringAttr *key, GBytes *data);
};

void mlattr_encoder_init (MlattrEncoder *self, MlattrSink *errors);
void mlattr_encoder_clear (MlattrEncoder *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrEncoder, mlattr_encoder_clear)

/* These return an index, and add an entry on first use. */
guint mlattr_encoder_add (MlattrEncoder *self, gpointer value);
guint mlattr_encoder_add_string (MlattrEncoder *self, MlattrStringAttr *string);

/* The same for the dictionary of an operation, which is a builtin one in VHLO too. */
guint mlattr_encoder_add_attributes (MlattrEncoder *self, MlattrDictionaryAttr *attributes);

/* Says that @value was decoded from the entry at @index. */
void mlattr_encoder_offer (MlattrEncoder *self, gpointer value, guint index, MlattrFlavor flavor);
