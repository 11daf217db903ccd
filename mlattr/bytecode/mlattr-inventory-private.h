/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-walker-private.h>

/* Finds the tensors of a file, and who uses them, without decoding any. */

typedef enum
{
  MLATTR_TENSOR_NONE,
  MLATTR_TENSOR_DENSE,
  MLATTR_TENSOR_STRINGS,
  MLATTR_TENSOR_SPARSE,
  MLATTR_TENSOR_RESOURCE,
  MLATTR_TENSOR_TEXT, /* a dense or sparse literal */
} MlattrTensorKind;

/* One MlattrTensorKind for each attribute. */
guint8 *mlattr_classify_tensors (const MlattrContainer *container);

/* The entries of a binary sparse attribute's indices and values. FALSE if it is damaged. */
gboolean
mlattr_get_sparse_parts (const MlattrContainer *container, guint attribute, guint parts[2]);

/* VHLO holds lists of dimensions as tensors too, so there only constants own theirs. */
gboolean mlattr_may_own_tensors (const MlattrContainer *container,
                                 const MlattrOperationRecord *operation);

/* A tensor that is an attribute of an operation. */
typedef struct
{
  guint ordinal; /* counts the uses in the order of the file */
  MlattrReference value;
  gboolean is_optional; /* the index is stored as 2i + 1 */

  /* The way from the operation to the value: its properties, a dictionary, or both in turn. */
  MlattrReference properties;
  MlattrReference dictionary;

  /* `start` is NULL if the operation has none. */
  MlattrRange symbol;
  MlattrRange location_name;
} MlattrUse;

typedef void (*MlattrUseFunc) (const MlattrUse *use, gpointer user_data);

gboolean mlattr_visit_uses (const MlattrContainer *container,
                            const guint8 *kinds,
                            MlattrUseFunc func,
                            gpointer user_data,
                            GError **error);

/* For each attribute, whether anything may use it other than as an operation's own tensor or as
 * part of a sparse attribute. Where the file is opaque, the answer leans to yes. */
guint8 *mlattr_find_other_users (const MlattrContainer *container, const guint8 *kinds);
