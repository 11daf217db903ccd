/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-sink-private.h>
#include <mlattr/ir/mlattr-layouts.h>
#include <mlattr/ir/mlattr-operation.h>
#include <mlattr/ir/mlattr-program-private.h>
#include <mlattr/ir/mlattr-pseudonyms-private.h>
#include <mlattr/numeric/mlattr-encoding-private.h>
#include <mlattr/source/mlattr-storage.h>
#include <mlattr/values/attributes/mlattr-elements-attr.h>
#include <mlattr/weights/mlattr-weights.h>

/* A source is a file in one format, as it was opened. It never changes, and any thread may use it.
 * docs/architecture.md explains the words of this folder. */

typedef struct _MlattrSource MlattrSource;
typedef struct _MlattrNames MlattrNames;
typedef struct _MlattrParameters MlattrParameters;
typedef struct _MlattrUsers MlattrUsers;
typedef struct _MlattrRelease1 MlattrRelease1;
typedef struct _MlattrEdit MlattrEdit;
typedef struct _MlattrRevision MlattrRevision;

/* These are the places that a name comes from, with the most preferred last. */
typedef enum
{
  MLATTR_NAMED_BY_NOTHING,
  MLATTR_NAMED_BY_LOCATION,
  MLATTR_NAMED_BY_VARIABLE, /* an alias or an SSA name */
  MLATTR_NAMED_BY_KEY,
  MLATTR_NAMED_BY_SYMBOL,
} MlattrNameOrigin;

/* This is a name as the file gives it. It may have any bytes, and need not be unique. */
typedef struct
{
  const char *text;
  guint length;
  MlattrNameOrigin origin;
} MlattrChosenName;

/* Stores the name in @self, unless it is empty or @self has one of an equal or better origin. */
void mlattr_offer_name (MlattrChosenName *self,
                        MlattrNameOrigin origin,
                        gconstpointer text,
                        gsize length);

/* A record is what is known of a constant without decoding it. The source owns the pointers. */
typedef struct
{
  MlattrChosenName name;
  MlattrShapedType *type; /* NULL if it cannot be read */
  guint64 offset;
  guint64 size; /* as mlattr_constant_get_size() gives it */
  guint item;   /* the source's own: its first literal, or its table entry */

  /* The constants that share a blob, or a key without a blob, form a list in the order of the
   * file. */
  guint first_blob_user;
  guint next_blob_user; /* 0 at the end */

  MlattrStorage storage : 8;
  guint has_key : 1;          /* it has a key that new data may be stored under */
  guint is_key_ambiguous : 1; /* another chunk has another blob under that key */
  guint is_placeholder : 1;   /* a dialect's attribute stands for its data */
} MlattrConstantRecord;

/* These are the places where a file can have a float outside its constants. */
typedef enum
{
  MLATTR_FLOAT_SCALAR,
  MLATTR_FLOAT_SCALE, /* of a quantized type */
  MLATTR_FLOAT_IN_ARRAY,
} MlattrFloatPlace;

typedef struct
{
  guint64 n_scalars;
  guint64 n_scales;
  guint64 array_size; /* in bytes */
} MlattrFloatCounts;

static inline void
mlattr_float_counts_add (MlattrFloatCounts *self,
                         MlattrFloatPlace place,
                         MlattrFloatFormat format,
                         guint64 count)
{
  if (place == MLATTR_FLOAT_IN_ARRAY)
    self->array_size += count * ((mlattr_float_format_get_width (format) + 7) / 8);
  else
    *(place == MLATTR_FLOAT_SCALE ? &self->n_scales : &self->n_scalars) += count;
}

typedef struct
{
  MlattrFileFormat format;
  void (*clear) (MlattrSource *self);

  /* Fails for a constant that is known to be unreadable, without touching its data. */
  gboolean (*check) (MlattrSource *self, guint index, GError **error);
  MlattrElementsAttr *(*decode) (MlattrSource *self, guint index, GError **error);
  GBytes *(*slice_stored) (MlattrSource *self, guint index);
  guint64 (*get_line) (MlattrSource *self, guint index); /* optional */

  /* Makes a name from the constant's position. No edit changes it, and no other constant has it. */
  char *(*generate_name) (MlattrSource *self, guint index);
  MlattrProgram *(*read_program) (MlattrSource *self);

  /* Lists the constants as version 0.1 did. This may be NULL. */
  void (*list_release_1) (MlattrSource *self, MlattrRelease1 *list);

  /* Returns the name of the owner without reading the program. This may be NULL. */
  const char *(*get_owner_name) (MlattrSource *self, guint index);

  /* Returns the key of a constant that `has_key`. The alignment is 0 if there is no data. */
  MlattrStringAttr *(*dup_key) (MlattrSource *self, guint index, guint *alignment);
  gboolean (*is_key_taken) (MlattrSource *self, MlattrStringAttr *key);

  /* Fails if the file cannot hold the edit, or if it may change other constants too. A save then
   * need not fail for these reasons. */
  gboolean (*check_edit) (MlattrSource *self, const MlattrEdit *edit, GError **error);

  /* Tells whether an unseen user may need the constant's old data. This may be NULL. */
  gboolean (*has_opaque_references) (MlattrSource *self, guint index);

  void (*write) (MlattrRevision *revision, MlattrSink *sink);

  /* Reads the program with the edits of a revision. It may replace the revision with another that
   * saves as the same file. */
  MlattrProgram *(*read_edited_program) (MlattrRevision **revision, GError **error);

  /* Writes a revision's program after its operations were edited, or one operation of it. */
  gboolean (*write_program) (MlattrRevision *revision,
                             MlattrProgram *program,
                             guint operation,
                             MlattrSink *sink,
                             GError **error);

  /* The next three are NULL for a file of weights. */

  /* Fails if the saved file would keep something that may be data, and is no known constant. */
  gboolean (*check_data_runs) (MlattrRevision *revision, GError **error);

  /* Adds the floats that are in no constant. */
  void (*count_floats) (MlattrSource *self, MlattrFloatCounts *counts);

  /* Notes each string that an anonymous file must keep, and then fails if one is surely private. */
  gboolean (*note_names) (MlattrSource *self, MlattrPseudonyms *pseudonyms, GError **error);

  /* Appends the index of each edited constant whose old data must stay in the file. This may be
   * NULL. */
  void (*find_leftovers) (MlattrRevision *revision, GArray *indices);
} MlattrSourceClass;

/* Each format has this as the first member of its own struct. */
struct _MlattrSource
{
  const MlattrSourceClass *klass;
  GBytes *bytes;
  GArray *records;
  GBytes *jax_export; /* the file that `bytes` is the module of, or NULL */

  /* These are made on first need. */
  MlattrNames *names;
  MlattrUsers *users;
  MlattrParameters *parameters;
};

MlattrSource *mlattr_text_source_new (GBytes *bytes, GCancellable *cancellable, GError **error);
MlattrSource *mlattr_bytecode_source_new (GBytes *bytes, MlattrLayouts *layouts, GError **error);

gpointer mlattr_source_new (const MlattrSourceClass *klass, gsize size, GBytes *bytes);
MlattrSource *mlattr_source_ref (MlattrSource *self);
void mlattr_source_unref (MlattrSource *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrSource, mlattr_source_unref)

/* Adds a record, and returns its index. Records that are added with the same @group share a blob.
 * The group starts as 0, and may be NULL for a constant that shares nothing. */
guint
mlattr_source_add_record (MlattrSource *self, const MlattrConstantRecord *record, guint *group);

static inline const MlattrConstantRecord *
mlattr_source_get_record (MlattrSource *self, guint index)
{
  return &g_array_index (self->records, MlattrConstantRecord, index);
}

/* Takes @text, and puts it in @slot unless another thread was first. g_once_init_enter() would take
 * a global lock for each of a model's many names. */
static inline void
mlattr_set_text_once (char **slot, char *text)
{
  if (!g_atomic_pointer_compare_and_exchange (slot, NULL, text))
    g_free (text);
}

static inline gboolean
mlattr_source_is_text (MlattrSource *self)
{
  return self->klass->format == MLATTR_FILE_FORMAT_TEXT;
}

static inline gboolean
mlattr_source_is_bytecode (MlattrSource *self)
{
  return self->klass->format == MLATTR_FILE_FORMAT_BYTECODE;
}

static inline gboolean
mlattr_storage_has_key (MlattrStorage storage)
{
  return storage == MLATTR_STORAGE_RESOURCE || storage == MLATTR_STORAGE_NO_DATA;
}

MlattrStorage mlattr_measure_value (MlattrElementsAttr *value, guint64 *size);
