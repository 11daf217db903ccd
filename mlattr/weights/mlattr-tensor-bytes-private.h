/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/mlattr-view-private.h>

/* These functions handle a tensor's bytes as files of weights hold them. The order is row-major.
 * Elements of 2 or 4 bits are packed from the low bits up, and all others take whole bytes. */

gboolean mlattr_tensor_bytes_measure (MlattrShapedType *type, guint64 *size, GError **error);

/* Fails unless @size is what the type takes. */
gboolean mlattr_tensor_bytes_check (MlattrShapedType *type, guint64 size, GError **error);

/* Returns a view that shares @bytes, unless they are packed. */
MlattrView *mlattr_tensor_bytes_read (MlattrShapedType *type, GBytes *bytes, GError **error);

/* Returns a view of bytes that repeat @pattern. If all elements are equal, it is a splat. */
MlattrView *
mlattr_tensor_bytes_read_repeated (MlattrShapedType *type, GBytes *pattern, GError **error);

/* Writes the elements of @view, converted to @element_type. */
void mlattr_tensor_bytes_write (MlattrView *view, MlattrType *element_type, MlattrSink *sink);

/* Fails unless the programs that IREE compiles read a parameter of this type from such bytes. */
gboolean mlattr_tensor_bytes_check_for_iree (MlattrShapedType *type, GError **error);
