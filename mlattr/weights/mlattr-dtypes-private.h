/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/types/mlattr-types-private.h>

/* A dtype is an element type of a format for weights. These functions map dtypes to MLIR types. */

typedef enum
{
  MLATTR_DTYPES_SAFETENSORS,
  MLATTR_DTYPES_NPY,
  MLATTR_DTYPES_TORCH, /* as IREE's archives name them */
} MlattrDtypes;

/* Returns the MLIR type for a dtype, or NULL. A dtype of .npy is given without its byte order. */
MlattrType *mlattr_dtypes_find (MlattrDtypes dtypes, const char *dtype);

/* Returns the narrowest type of the format that holds every value of @type bit for bit, and sets
 * @dtype to its name. Returns NULL if the data must be stored as bytes. */
MlattrType *mlattr_dtypes_choose (MlattrDtypes dtypes, MlattrType *type, const char **dtype);

/* Returns the dtype that has exactly the same bytes as @type, or NULL. */
const char *mlattr_dtypes_name_exactly (MlattrDtypes dtypes, MlattrType *type);

/* Parses the name of a number type that a file gives. */
MlattrType *mlattr_dtypes_parse_type (const char *text, GError **error);
