/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-random-fill-private.h>
#include <mlattr/source/mlattr-source-private.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>

typedef enum
{
  MLATTR_EDIT_MOVE,    /* the file's own data, in another storage */
  MLATTR_EDIT_REPLACE, /* new data: `value`, or else `view` */
  MLATTR_EDIT_STRIP,   /* zeros, or a resource without data */
  MLATTR_EDIT_FILL,    /* random values: `fill` */
} MlattrEditKind;

/* What one constant becomes. It stands alone, so a later edit takes the place of an earlier one.
 * It is immutable once made. */
struct _MlattrEdit
{
  MlattrEditKind kind;
  guint index;
  MlattrStorage storage;
  guint64 size; /* as in MlattrConstantRecord */

  /* The edit may reach users of the data that mlattr cannot see. */
  gboolean is_for_all_users;

  MlattrElementsAttr *value;
  MlattrView *view;
  MlattrRandomFill fill;

  MlattrStringAttr *own_key; /* in case a resource or parameter cannot keep the key that it has */
  MlattrStringAttr *scope;   /* of a parameter; in a draft NULL for the one that it has */

  /* For a resource. */
  gboolean is_pinned; /* it must not keep it, or it would get another constant's name */
  guint alignment;
  guint64 old_blob_size; /* which tells whether narrow elements were packed; 0 if unknown */
};

/* Completes a draft, whose objects it borrows, and tries it out. Of the inline storages it takes the
 * one that suits the data. */
MlattrEdit *mlattr_edit_new (MlattrSource *source, const MlattrEdit *draft, GError **error);

/* Both accept NULL. */
MlattrEdit *mlattr_edit_ref (MlattrEdit *self);
void mlattr_edit_unref (MlattrEdit *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrEdit, mlattr_edit_unref)

/* The constant after the edit: of the constant's type, and of the class that the storage calls for. A
 * resource gets @key, or if that is NULL the one that it is likely to be saved under. This may
 * decode or convert, so writers hold one value at a time. */
MlattrElementsAttr *mlattr_edit_get_value (const MlattrEdit *self,
                                           MlattrSource *source,
                                           MlattrStringAttr *key,
                                           GError **error);

/* A constant as @edit, which may be NULL, leaves it. An error names the constant. */
MlattrElementsAttr *
mlattr_source_get_value (MlattrSource *source, guint index, const MlattrEdit *edit, GError **error);

/* MLIR has no inline form for quantized elements. */
gboolean mlattr_needs_resource (MlattrShapedType *type);

/* The same for all constants that share their data, so that they still do when they are filled. */
guint64 mlattr_source_get_fill_stream (MlattrSource *source, guint index);

/* The numbers that a constant of @type would store for @view, or NULL if it cannot. */
MlattrDenseElementsAttr *mlattr_view_dup_stored_elements (MlattrView *view, MlattrShapedType *type);

/* Whether a constant of @type would have the same elements with either. */
gboolean mlattr_views_store_alike (MlattrView *a, MlattrView *b, MlattrShapedType *type);

/* Whether both leave the same bytes in the same storage. Keys and types may differ. */
gboolean mlattr_edit_has_same_data (const MlattrEdit *a, const MlattrEdit *b, MlattrSource *source);
