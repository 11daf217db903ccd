/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/types/mlattr-types-private.h>

/* The element types of the formats for weights, and which of them carries an MLIR type. */

typedef enum
{
  MLATTR_DTYPES_SAFETENSORS,
  MLATTR_DTYPES_NPY,
  MLATTR_DTYPES_TORCH, /* as IREE's archives name them */
} MlattrDtypes;

/* The MLIR type for a format's name of a type, or NULL. For .npy it lacks the byte order. */
MlattrType *mlattr_dtypes_find (MlattrDtypes dtypes, const char *dtype);

/* The narrowest type of the format that gives every value of @type back bit for bit, or NULL if
 * the data must go as bytes. */
MlattrType *mlattr_dtypes_choose (MlattrDtypes dtypes, MlattrType *type, const char **dtype);

/* The format's name for a type with the very same bytes as @type, or NULL. */
const char *mlattr_dtypes_name_exactly (MlattrDtypes dtypes, MlattrType *type);

/* Parses the name of a number type that a file gives. */
MlattrType *mlattr_dtypes_parse_type (const char *text, GError **error);
