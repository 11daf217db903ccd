/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/edit/mlattr-batch.h>
#include <mlattr/revision/mlattr-edit-private.h>

struct _MlattrBatch
{
  GObject parent_instance;
  MlattrDocument *document;
  MlattrSource *source; /* the document's */
  gboolean is_for_all_users;
  gboolean takes_real_values;
  gboolean has_failed;
  MlattrNameMap *name_map; /* or NULL */
  MlattrStringAttr *scope; /* of new parameters */

  GHashTable *edits; /* the index of a constant → its MlattrEdit */
  MlattrCleanup cleanup;
  GHashTable *reached;   /* the constants that a call meant, even if they needed no edit */
  guint n_known_weights; /* of the model before it was stripped, if its weights told */
  guint64 n_quantized;
  guint64 n_clamped;
  GPtrArray *notes;
};

/* What the constant would be if the batch were committed now; NULL if it is as the file has it. */
MlattrEdit *mlattr_batch_dup_edit (MlattrBatch *self, guint index);
MlattrStorage mlattr_batch_get_storage (MlattrBatch *self, guint index);
guint64 mlattr_batch_get_size (MlattrBatch *self, guint index);
gboolean mlattr_batch_is_weight (MlattrBatch *self, guint index);
gboolean mlattr_batch_check_has_data (MlattrBatch *self, guint index, GError **error);
MlattrElementsAttr *mlattr_batch_get_value (MlattrBatch *self, guint index, GError **error);

/* What the constant is to store for @view: that itself, or the integers that its real values become. An
 * error names the constant. */
MlattrView *
mlattr_batch_dup_stored_view (MlattrBatch *self, guint index, MlattrView *view, GError **error);

/* Adds an edit, as mlattr_edit_new() makes it. An error names the constant. */
gboolean mlattr_batch_add (MlattrBatch *self, MlattrEdit draft, GError **error);

/* The same for new data, which keeps the constant's kind of storage. */
gboolean mlattr_batch_add_replacement (MlattrBatch *self, MlattrEdit draft, GError **error);
gboolean
mlattr_batch_add_strip (MlattrBatch *self, MlattrEdit draft, gboolean to_zeros, GError **error);

/* A replacement by a caller's `value` or `view`, which may be real values. */
gboolean mlattr_batch_add_given_data (MlattrBatch *self, MlattrEdit draft, GError **error);

void mlattr_batch_mark_reached (MlattrBatch *self, guint index);
void mlattr_batch_add_note (MlattrBatch *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The first few of @names with commas between them, and how many more there are. */
char *mlattr_abridge_names (GPtrArray *names);

/* Each public call that edits ends with this. Returns @ok. */
gboolean mlattr_batch_conclude (MlattrBatch *self, gboolean ok);

/* The document as a commit would leave it. */
MlattrRevision *mlattr_batch_dup_revision (MlattrBatch *self);
