/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-name-table-private.h>

/* MlattrRelease1 lists the constants of a file as version 0.1 did. Repeated names are still
 * numbered by that list, and the models that 0.1 split are joined by it. */

typedef struct
{
  const char *name;
  MlattrChosenName chosen;
  guint ordinal; /* for `const_N` */
  guint record;  /* the first record that it stood for */
  gboolean is_unowned;
  gboolean has_type;
} MlattrRelease1Constant;

struct _MlattrRelease1
{
  MlattrSource *source;
  GArray *constants;
  MlattrNameTable names;

  /* These have an item for each of the source's records. */
  guint *numbers;            /* the number of the constant that stood for it, or 0 */
  guint8 *reached_all_users; /* whether that constant also stood for other users of its data */
};

/* The `list_release_1` of a source calls these. A @number is 1 + the index of a constant. */
guint mlattr_release_1_add_constant (MlattrRelease1 *self, MlattrRelease1Constant constant);
MlattrRelease1Constant *mlattr_release_1_get_constant (MlattrRelease1 *self, guint number);
void mlattr_release_1_set_number (MlattrRelease1 *self, guint record, guint number);

MlattrRelease1 *mlattr_release_1_new (MlattrSource *source);
void mlattr_release_1_free (MlattrRelease1 *self);

/* Returns the list that the source owns, which is made on first need. */
MlattrRelease1 *mlattr_source_get_release_1 (MlattrSource *source);

/* Returns the name that a constant had in 0.1 if that was made from @chosen, or else NULL. */
const char *mlattr_release_1_get_name_from (MlattrRelease1 *self, guint record, const char *chosen);

/* Returns the name of the tensor that gives a constant its data when a model is joined, or NULL. */
const char *mlattr_release_1_get_tensor_name (MlattrRelease1 *self, guint record);

char *mlattr_release_1_dup_fingerprint (MlattrRelease1 *self);
