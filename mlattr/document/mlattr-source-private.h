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
  guint64 line; /* from 1 in text; 0 in bytecode */
  guint64 size; /* bytes of data once decoded, a splat counted once; an estimate for sparse */
  guint name_length;
  guint ordinal; /* for a generated name: unique, and the same after any edit and save */
  MlattrStorage storage;
} MlattrSite;

/* A change to one constant. It is immutable, and shared through g_atomic_rc_box_acquire(). */
typedef struct
{
  guint index;
  MlattrStorage storage;  /* what the constant becomes */
  MlattrStringAttr *key;  /* for RESOURCE and NO_DATA: the key it had, or else a free one */
  gboolean for_all_users; /* strip and repack; a replacement must reach this constant alone */
  guint64 size;           /* as in MlattrSite */

  /* The new data. With neither, it is the file's own in another storage. */
  MlattrElementsAttr *value;
  MlattrView *view;
} MlattrEdit;

typedef struct
{
  MlattrFileFormat format;
  void (*clear) (MlattrSource *self);

  /* Fails for a constant already known to be unreadable, without touching its data. */
  gboolean (*check) (MlattrSource *self, guint index, GError **error);
  MlattrElementsAttr *(*decode) (MlattrSource *self, guint index, GError **error);

  /* The resource key of a RESOURCE or NO_DATA constant, as a new reference. */
  MlattrStringAttr *(*dup_key) (MlattrSource *self, guint index);
  gboolean (*has_key) (MlattrSource *self, MlattrStringAttr *key);

  /* Fails if the format cannot hold the edit, so that a later save will not. */
  gboolean (*check_edit) (MlattrSource *self, const MlattrEdit *edit, GError **error);

  /* @edits has one slot per constant, NULL where nothing changed. */
  gboolean (*write) (MlattrSource *self,
                     MlattrEdit *const *edits,
                     MlattrSink *sink,
                     GError **error);

  /* Appends the index (guint) of each edited constant whose old data must stay in the file because
   * something opaque may use it. NULL if that never happens. */
  void (*find_leftovers) (MlattrSource *self, MlattrEdit *const *edits, GArray *indices);
} MlattrSourceClass;

/* Each format embeds this first, in memory from g_atomic_rc_box_new0(). */
struct _MlattrSource
{
  const MlattrSourceClass *klass;
  GBytes *bytes;
  GArray *sites; /* of MlattrSite; mlattr_source_unref() frees this and the bytes */
};

MlattrSource *mlattr_text_source_new (GBytes *bytes, GCancellable *cancellable, GError **error);
MlattrSource *mlattr_bytecode_source_new (GBytes *bytes, GCancellable *cancellable, GError **error);

void mlattr_source_unref (MlattrSource *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrSource, mlattr_source_unref)

static inline const MlattrSite *
mlattr_source_get_site (MlattrSource *self, guint index)
{
  return &g_array_index (self->sites, MlattrSite, index);
}

/* The constant after the edit: of the site's type, and of the class that the storage calls for.
 * It may decode or convert, so writers hold one at a time. */
MlattrElementsAttr *
mlattr_edit_get_value (const MlattrEdit *edit, MlattrSource *source, GError **error);
