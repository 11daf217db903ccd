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
  GHashTable *reached;   /* the constants that a call covered, even without an edit */
  guint n_known_weights; /* before the model was stripped, if imported weights say so */
  guint64 n_quantized;
  guint64 n_clamped;
  GPtrArray *notes;
};

/* Returns the constant's edit as if the batch were committed now, or NULL if it is unedited. The
 * functions below it see the constant in the same way. */
MlattrEdit *mlattr_batch_dup_edit (MlattrBatch *self, guint index);
MlattrStorage mlattr_batch_get_storage (MlattrBatch *self, guint index);
guint64 mlattr_batch_get_size (MlattrBatch *self, guint index);
gboolean mlattr_batch_is_weight (MlattrBatch *self, guint index);
gboolean mlattr_batch_check_has_data (MlattrBatch *self, guint index, GError **error);
MlattrElementsAttr *mlattr_batch_get_value (MlattrBatch *self, guint index, GError **error);
MlattrView *mlattr_batch_get_view (MlattrBatch *self, guint index, GError **error);

/* Returns what the constant will store for @view: the view itself, or the integers that its real
 * values are quantized to. An error names the constant. */
MlattrView *
mlattr_batch_dup_stored_view (MlattrBatch *self, guint index, MlattrView *view, GError **error);

/* Adds an edit, as mlattr_edit_new() makes it. An error names the constant. */
gboolean mlattr_batch_add (MlattrBatch *self, MlattrEdit request, GError **error);

/* Adds an edit with new data, which keeps the constant's kind of storage. */
gboolean mlattr_batch_add_replacement (MlattrBatch *self, MlattrEdit request, GError **error);
gboolean
mlattr_batch_add_strip (MlattrBatch *self, MlattrEdit request, gboolean to_zeros, GError **error);

/* Adds a replacement by the caller's `value` or `view`, and quantizes that if it has real
 * values. */
gboolean mlattr_batch_add_given_data (MlattrBatch *self, MlattrEdit request, GError **error);

void mlattr_batch_mark_reached (MlattrBatch *self, guint index);
void mlattr_batch_add_note (MlattrBatch *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Joins the first few of @names with commas, and says how many more there are. */
char *mlattr_abridge_names (GPtrArray *names);

/* Marks the batch as failed unless @ok, and returns @ok. Each public call that edits ends with
 * this. */
gboolean mlattr_batch_end_call (MlattrBatch *self, gboolean ok);

/* Returns the revision that the document would have after a commit. */
MlattrRevision *mlattr_batch_dup_revision (MlattrBatch *self);
