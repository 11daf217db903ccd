/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-sink-private.h>
#include <mlattr/document/mlattr-document.h>
#include <mlattr/values/attributes/mlattr-string-attrs.h>

/* A source is a file in one format, as it was opened. It never changes, and any thread may use it.
 * The document keeps the edits and the unique names; the source finds, decodes and writes. */
typedef struct _MlattrSource MlattrSource;

/* What is known of a constant without decoding it. The source owns the pointers. */
typedef struct
{
  const char *name;       /* by the author: any bytes, not unique; NULL if there is none */
  MlattrShapedType *type; /* NULL if it cannot be read */
  guint64 offset;
  guint64 size; /* as mlattr_constant_get_size() gives it */
  guint name_length;
  guint ordinal; /* for a generated name: unique, and the same after any edit and save */
  guint item;    /* the source's own: a literal or a table entry */
  MlattrStorage storage;
  gboolean is_unowned; /* a bytecode entry that no operation is known to have as its own */

  /* A list, from the earliest, of the constants that share a blob or a bytecode entry. */
  guint first_sharer;
  guint next_sharer; /* 0 at the end */
} MlattrSite;

/* A change to one constant. It is immutable, and shared through g_atomic_rc_box_acquire(). */
typedef struct
{
  guint index;
  MlattrStorage storage;  /* what the constant becomes */
  guint64 size;           /* as in MlattrSite */
  gboolean for_all_users; /* a strip; any other edit must reach this constant alone */

  /* For RESOURCE and NO_DATA. Only the first sharer of a blob may keep its key. */
  MlattrStringAttr *key;
  gboolean keeps_key;
  guint alignment;

  /* The new data. With neither, it is the file's own in another storage. */
  MlattrElementsAttr *value;
  MlattrView *view;
} MlattrEdit;

/* Where edits are passed, there is one slot for each constant, NULL if it is unchanged. */
typedef struct
{
  MlattrFileFormat format;
  void (*clear) (MlattrSource *self);

  /* Fails for a constant that is known to be unreadable, without touching its data. */
  gboolean (*check) (MlattrSource *self, guint index, GError **error);
  MlattrElementsAttr *(*decode) (MlattrSource *self, guint index, GError **error);
  GBytes *(*slice_stored) (MlattrSource *self,
                           guint index); /* see mlattr_constant_get_stored_bytes() */
  guint64 (*get_line) (MlattrSource *self, guint index); /* optional */
  MlattrOperation *(*read_root) (MlattrSource *self, GError **error);

  /* For a RESOURCE or NO_DATA constant. The alignment is 0 without data. */
  MlattrStringAttr *(*dup_key) (MlattrSource *self, guint index, guint *alignment);
  gboolean (*has_key) (MlattrSource *self, MlattrStringAttr *key);

  /* Optional. Fails if the format cannot hold the edit, so that a later save will not. */
  gboolean (*check_edit) (MlattrSource *self, const MlattrEdit *edit, GError **error);
  void (*write) (MlattrSource *self, MlattrEdit *const *edits, MlattrSink *sink);

  /* Optional. Appends the index of each edited constant whose old data must stay in the file. */
  void (*find_leftovers) (MlattrSource *self, MlattrEdit *const *edits, GArray *indices);
} MlattrSourceClass;

/* Each format embeds this first. */
struct _MlattrSource
{
  const MlattrSourceClass *klass;
  GBytes *bytes;
  GArray *sites;
};

MlattrSource *mlattr_text_source_new (GBytes *bytes, GCancellable *cancellable, GError **error);
MlattrSource *mlattr_bytecode_source_new (GBytes *bytes, GError **error);

gpointer mlattr_source_new (const MlattrSourceClass *klass, gsize size, GBytes *bytes);
void mlattr_source_unref (MlattrSource *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrSource, mlattr_source_unref)

/* Sites that are given the same @group, which starts as 0, become sharers. It may be NULL. */
void mlattr_source_add_site (MlattrSource *self, const MlattrSite *site, guint *group);

static inline const MlattrSite *
mlattr_source_get_site (MlattrSource *self, guint index)
{
  return &g_array_index (self->sites, MlattrSite, index);
}

static inline gboolean
mlattr_storage_has_key (MlattrStorage storage)
{
  return storage == MLATTR_STORAGE_RESOURCE || storage == MLATTR_STORAGE_NO_DATA;
}

gboolean mlattr_is_elided_key (const guint8 *key, gsize length);
void mlattr_measure_value (MlattrElementsAttr *value, MlattrStorage *storage, guint64 *size);

/* Accepts NULL. */
void mlattr_edit_unref (MlattrEdit *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrEdit, mlattr_edit_unref)

/* The constant after the edit: of the site's type, and of the class that the storage calls for.
 * It may decode or convert, so writers hold one at a time. */
MlattrElementsAttr *
mlattr_edit_get_value (const MlattrEdit *edit, MlattrSource *source, GError **error);
