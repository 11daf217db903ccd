/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-encoding-private.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>

/* Stored data is dense data as MLIR stores it in hex text and in bytecode. Releases differ: i1
 * takes a bit or a byte, and tf32 takes 3 or 4 bytes. The length tells which. */

/* Checks the length without reading the data. @size is what the data takes once decoded.
 * @first_byte matters for i1 alone. */
gboolean mlattr_measure_stored_data (MlattrShapedType *type,
                                     guint64 length,
                                     guint8 first_byte,
                                     gboolean *is_splat,
                                     guint64 *size,
                                     GError **error);
MlattrDenseElementsAttr *
mlattr_decode_stored_data (MlattrShapedType *type, GBytes *stored, GError **error);

/* These give the stored form that MLIR 22 writes, and its length for data of @size bytes. */
guint64 mlattr_get_stored_size (MlattrShapedType *type, guint64 size);
GBytes *mlattr_encode_stored_data (MlattrDenseElementsAttr *attribute, GError **error);

/* Tells whether all releases agree on the stored form of these elements. */
gboolean mlattr_is_stored_plainly (MlattrType *element_type);
gboolean mlattr_encoding_is_tf32 (const MlattrEncoding *encoding);
