/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-container-attrs.h>
#include <mlattr/values/attributes/mlattr-dense-array-attr.h>
#include <mlattr/values/mlattr-immutable-private.h>
#include <mlattr/values/types/mlattr-shaped-type.h>

/* This gathers the names and values of an operation's attributes, from which dictionaries are
 * made. */
typedef struct
{
  GPtrArray *names;
  GPtrArray *values;
} MlattrEntries;

MlattrEntries mlattr_entries_new (void);
void mlattr_entries_clear (MlattrEntries *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrEntries, mlattr_entries_clear)

/* Adds an entry, and takes ownership of @value. NULL adds nothing. */
void mlattr_entries_take (MlattrEntries *self, const char *name, gpointer value);
void mlattr_entries_remove (MlattrEntries *self, const char *name);
void mlattr_entries_add_all (MlattrEntries *self, MlattrDictionaryAttr *dictionary);
MlattrDictionaryAttr *mlattr_entries_to_dictionary (MlattrEntries *self, GError **error);

/* Gives those of the entries that are properties of the operation @name, and the rest. Each is a new
 * reference, or NULL if it would be empty. */
gboolean mlattr_entries_split (MlattrEntries *self,
                               const char *name,
                               MlattrDictionaryAttr **properties,
                               MlattrDictionaryAttr **attributes,
                               GError **error);

/* These make the attribute for operand counts, and the one for offsets, sizes or strides. */
MlattrDenseArrayAttr *mlattr_make_segments (const gint32 *sizes, gsize count);
MlattrDenseArrayAttr *mlattr_make_extents (const gint64 *extents, gsize count);

/* These are the names of the three lists of memref.subview. */
extern const char *const mlattr_subview_list_names[3];

/* Gives the tensor type that the initial value of a memref.global of @type must have. */
MlattrShapedType *mlattr_tensor_like (MlattrShapedType *type, GError **error);
