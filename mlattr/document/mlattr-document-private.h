/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-names-private.h>

struct _MlattrDocument
{
  GObject parent_instance;

  MlattrSource *source;
  MlattrNames names;
  GHashTable *new_keys; /* key → 1 + the constant that took it; for the editing thread alone */

  /* The lists have a slot for each constant, and are made on first need. */
  GMutex lock;
  GPtrArray *edits;
  GPtrArray *constants;
  guint newest_constant;
  MlattrOperation *root;
  guint64 n_changes;
};

MlattrDocument *
mlattr_document_new_cancellable (GBytes *bytes, GCancellable *cancellable, GError **error);

/* A copy of the edits as they stand, or NULL if there are none. */
GPtrArray *mlattr_document_copy_edits (MlattrDocument *self);
MlattrEdit *mlattr_document_dup_edit (MlattrDocument *self, guint index);

/* Makes the edits, which must all be valid, and then emits `items-changed` for each. */
void mlattr_document_apply (MlattrDocument *self, GPtrArray *edits);

/* Adds to @edits what it takes to replace a constant, without making them yet. */
gboolean mlattr_document_prepare_replacement (MlattrDocument *self,
                                              guint index,
                                              MlattrElementsAttr *value,
                                              MlattrView *view,
                                              GPtrArray *edits,
                                              GError **error);

/* @edits may be NULL. */
void mlattr_source_write (MlattrSource *source, GPtrArray *edits, MlattrSink *sink);

/* Takes @name and @edit. */
MlattrConstant *
mlattr_constant_new (MlattrSource *source, guint index, char *name, MlattrEdit *edit);

/* Fails, naming the format, if the bytes are of one that people mistake for MLIR. */
gboolean mlattr_sniff_other_formats (GBytes *bytes, GError **error);

char *mlattr_document_dup_fingerprint (MlattrDocument *self);
