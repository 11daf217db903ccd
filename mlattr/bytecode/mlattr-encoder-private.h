/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-tables-private.h>
#include <mlattr/ir/mlattr-resource-list-private.h>
#include <mlattr/values/attributes/mlattr-container-attrs.h>

/* An encoder appends to the tables of a file. Equal values share an entry. */
typedef struct _MlattrEncoder MlattrEncoder;

struct _MlattrEncoder
{
  MlattrTables tables;
  MlattrSink *errors;  /* gets the error if memory runs out */
  GError *error;       /* for the first value that could not be written */
  GPtrArray *values;   /* owns them: releasing them in this order spares many cache misses */
  GHashTable *strings; /* MlattrStringAttr → index */
  GHashTable *handles; /* the key of a resource → its handle */
  MlattrResourceList resources; /* check it before writing */

  /* These map a value to its index in its table, for each setting of `is_vhlo`. `existing` has the
   * entries that the tables held from the start, and compares values by address. */
  GHashTable *entries[2];
  GHashTable *existing[2];

  /* The writer of the operations sets the remaining fields. */
  gboolean is_vhlo;          /* builtin values are written as VHLO's */
  gboolean encodes_dialects; /* otherwise the types of all dialects are written as text */
  guint builtin_dialect;
  guint n_external_resources;
  guint (*add_dialect) (MlattrEncoder *self, const char *name);

  /* This is called whenever an existing entry is used. It is NULL for a new file. */
  void (*note_reuse) (MlattrEncoder *self, gboolean is_type, guint index);

  /* This adds the key to `handles` if the file has that resource. It is NULL for a new file. */
  void (*reuse_resource) (MlattrEncoder *self, MlattrStringAttr *key, GBytes *data);
};

void mlattr_encoder_init (MlattrEncoder *self, MlattrSink *errors);
void mlattr_encoder_clear (MlattrEncoder *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrEncoder, mlattr_encoder_clear)

/* These return an index, and add an entry on first use. */
guint mlattr_encoder_add (MlattrEncoder *self, gpointer value);
guint mlattr_encoder_add_string (MlattrEncoder *self, MlattrStringAttr *string);

/* Adds the dictionary of an operation, which is a builtin one even in VHLO, and returns its
 * index. */
guint mlattr_encoder_add_attributes (MlattrEncoder *self, MlattrDictionaryAttr *attributes);

/* Tells the encoder that @value was decoded from the entry at @index, so that it reuses that
 * entry. */
void mlattr_encoder_note_existing (MlattrEncoder *self,
                                   gpointer value,
                                   guint index,
                                   MlattrEntryFormat format);
