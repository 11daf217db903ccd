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

/* An edit says what one constant becomes. It depends on no earlier edit, so it simply takes the
 * place of one. It is immutable once made. */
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

  MlattrStringAttr *own_key; /* for a resource or parameter that cannot keep its key */
  MlattrStringAttr *scope;   /* of a parameter; in a request, NULL keeps its scope */

  /* These are for a resource. */
  gboolean needs_own_key; /* its old key would give it another constant's name */
  guint alignment;
  guint64 old_blob_size; /* tells whether narrow elements were packed; 0 if unknown */
};

/* Makes an edit from @request, whose objects it borrows, and checks that the value can be made and
 * saved. For inline data it picks the storage that suits the value, such as a splat. */
MlattrEdit *mlattr_edit_new (MlattrSource *source, const MlattrEdit *request, GError **error);

/* Both of these accept NULL. */
MlattrEdit *mlattr_edit_ref (MlattrEdit *self);
void mlattr_edit_unref (MlattrEdit *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrEdit, mlattr_edit_unref)

/* Returns the constant's value after the edit. It has the constant's type, and the class that the
 * storage calls for. A resource gets @key, or if that is NULL the key that it will likely be saved
 * under. This may decode or convert, so writers hold one value at a time. */
MlattrElementsAttr *mlattr_edit_get_value (const MlattrEdit *self,
                                           MlattrSource *source,
                                           MlattrStringAttr *key,
                                           GError **error);

/* Returns a constant's value after @edit, which may be NULL. An error names the constant. */
MlattrElementsAttr *
mlattr_source_get_value (MlattrSource *source, guint index, const MlattrEdit *edit, GError **error);

/* Returns a view of that value. An error names the constant. */
MlattrView *
mlattr_source_get_view (MlattrSource *source, guint index, const MlattrEdit *edit, GError **error);

/* Tells whether @type has quantized elements, for which MLIR has no inline form. */
gboolean mlattr_needs_resource (MlattrShapedType *type);

/* Returns the stream of a constant's random fill. Constants that share their data get the same
 * stream, so they still share it when they are filled. */
guint64 mlattr_source_get_fill_stream (MlattrSource *source, guint index);

/* Returns the numbers that a constant of @type would store for @view, or NULL if it cannot. */
MlattrDenseElementsAttr *mlattr_view_dup_stored_elements (MlattrView *view, MlattrShapedType *type);

/* Tells whether a constant of @type would store the same elements for @a as for @b. */
gboolean mlattr_views_store_alike (MlattrView *a, MlattrView *b, MlattrShapedType *type);

/* Tells whether both edits give the same bytes in the same storage. Their keys may differ. */
gboolean mlattr_edit_has_same_data (const MlattrEdit *a, const MlattrEdit *b, MlattrSource *source);
