/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-decoder-private.h>
#include <mlattr/bytecode/mlattr-walker-private.h>

/* A property is an entry of the attribute table, or bytes of the blob itself, or absent. */
typedef struct
{
  const char *name; /* lives as long as the container; NULL for the one attribute */
  gboolean is_optional;
  MlattrReference reference; /* `at.start` is NULL unless it is an entry */
  MlattrRange bytes;         /* `start` is NULL unless it is native, or inline segment sizes */
  const MlattrField *field;
} MlattrProperty;

/* These are the properties of one operation, as a schema has read them. */
typedef struct
{
  gboolean is_one_attribute; /* `values[0]` is all there is, as for an unregistered operation */
  gboolean is_certain;       /* FALSE if a release may call the values by other names */
  guint n_values;
  MlattrProperty values[MLATTR_MAX_PROPERTIES]; /* in the order of the blob */
} MlattrProperties;

/* Reads the properties of an operation that has a blob. Returns FALSE if that is opaque. This
 * allocates nothing, and may be called from any thread. */
gboolean mlattr_read_properties (const MlattrContainer *container,
                                 const MlattrOperationRecord *operation,
                                 MlattrProperties *properties);

/* Decodes what generic text has in `<...>`: a dictionary with native properties and segment sizes,
 * or the one attribute. Returns a new reference; or NULL if all are absent, or with the error in
 * @cursor. */
MlattrAttribute *mlattr_decode_properties (MlattrDecoder *decoder,
                                           MlattrCursor *cursor,
                                           const MlattrProperties *properties);
