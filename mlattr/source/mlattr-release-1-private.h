/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-name-table-private.h>

/* The constants of a file as the first release listed them. That keeps its names from moving, and
 * lets the models that it split be joined. */

typedef struct
{
  const char *name;
  MlattrChosenName chosen;
  guint ordinal; /* for `const_N` */
  guint record;  /* the first that it stood for */
  guint n_records;
  gboolean is_unowned;
  gboolean has_type;
} MlattrRelease1Constant;

struct _MlattrRelease1
{
  MlattrSource *source;
  GArray *constants;
  MlattrNameTable names;
  guint *donors; /* for each constant: 1 + the constant that covered it, or 0 */
  guint8 *reached_all_users;
};

/* The `list_release_1` of a source calls these. A @number is 1 + the index of a constant. */
guint mlattr_release_1_add_constant (MlattrRelease1 *self, MlattrRelease1Constant constant);
MlattrRelease1Constant *mlattr_release_1_get_constant (MlattrRelease1 *self, guint number);
void mlattr_release_1_cover (MlattrRelease1 *self, guint record, guint number);

MlattrRelease1 *mlattr_release_1_new (MlattrSource *source);
void mlattr_release_1_free (MlattrRelease1 *self);

/* The source's own, which is made on first need. */
MlattrRelease1 *mlattr_source_get_release_1 (MlattrSource *source);

const MlattrNameTable *mlattr_release_1_get_names (MlattrRelease1 *self);

/* The name that a constant had, if it was made from @chosen; or NULL. */
const char *mlattr_release_1_get_name_from (MlattrRelease1 *self, guint record, const char *chosen);

/* MLATTR_NO_INDEX if the name was not given, or stood for what is now several constants. */
guint mlattr_release_1_find_record (MlattrRelease1 *self, const char *name);

/* The name of the tensor that gives a constant its data when a model is joined, or NULL. */
const char *mlattr_release_1_get_donor (MlattrRelease1 *self, guint record);

/* Whether that tensor stood for whoever else uses the constant's data. */
gboolean mlattr_release_1_reached_all_users (MlattrRelease1 *self, guint record);

char *mlattr_release_1_dup_fingerprint (MlattrRelease1 *self);
