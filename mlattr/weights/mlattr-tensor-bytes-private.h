/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view-private.h>

/* A tensor's bytes as files of weights hold them: row-major, with elements of 2 or 4 bits packed
 * from the low bits up and all others in whole bytes. */

gboolean mlattr_tensor_bytes_measure (MlattrShapedType *type, guint64 *size, GError **error);

/* Fails unless @size is what the type takes. */
gboolean mlattr_tensor_bytes_check (MlattrShapedType *type, guint64 size, GError **error);

/* Shares @bytes unless they are packed. */
MlattrView *mlattr_tensor_bytes_read (MlattrShapedType *type, GBytes *bytes, GError **error);

/* The same for bytes that repeat @pattern. Equal elements are not written out. */
MlattrView *
mlattr_tensor_bytes_read_repeated (MlattrShapedType *type, GBytes *pattern, GError **error);

/* Converts to @element_type on the way. */
void mlattr_tensor_bytes_write (MlattrView *view, MlattrType *element_type, MlattrSink *sink);

/* Fails unless the programs that IREE compiles read a parameter of this type from such bytes. */
gboolean mlattr_tensor_bytes_check_for_iree (MlattrShapedType *type, GError **error);
