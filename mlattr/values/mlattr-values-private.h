/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-immutable-private.h>
#include <mlattr/numeric/mlattr-integer-private.h>
#include <mlattr/values/attributes/mlattr-number-attrs.h>
#include <mlattr/values/attributes/mlattr-sparse-attr.h>
#include <mlattr/values/mlattr-opaque.h>

/* What readers and writers need of the values beyond their public API. */

/* How data of a number type lies in memory: signless integers and index as signed, i1 as unsigned.
 * Fails for any other type, and for integers wider than MLATTR_MAX_ELEMENT_WIDTH. */
gboolean mlattr_type_get_encoding (MlattrType *type, MlattrEncoding *encoding, GError **error);

/* Whether it is an integer, index, float or complex type. Tensors of all others hold strings. */
gboolean mlattr_type_is_number (MlattrType *type);
gboolean mlattr_type_is_signless_integer (MlattrType *type, guint width);

/* The bytes that all elements take when none is left out. Fails unless the shape is static and
 * the elements are numbers, and on overflow. */
gboolean mlattr_shaped_type_get_data_size (MlattrShapedType *type, guint64 *size, GError **error);

/* The value must fit the type. A signless type takes both readings: 255 : i8 is -1 : i8. */
MlattrIntegerAttr *
mlattr_integer_attr_new_from_mpz (MlattrType *type, const mpz_t value, GError **error);
void mlattr_integer_attr_get_mpz (MlattrIntegerAttr *self, mpz_t value);

/* Data as MLIR stores it in hex text and in bytecode, where releases differ: i1 as bits or bytes,
 * tf32 in 3 or 4 bytes. The length tells which. */
MlattrDenseElementsAttr *
mlattr_dense_elements_attr_new_from_stored (MlattrShapedType *type, GBytes *stored, GError **error);

/* Whether that constructor would take @size bytes as a splat, judging by the length alone, and for
 * i1 by the first byte. Fails as it would if the length suits no reading. */
gboolean mlattr_check_stored_size (MlattrShapedType *type,
                                   guint64 size,
                                   guint8 first_byte,
                                   gboolean *is_splat,
                                   GError **error);

/* Bytecode entries in a dialect's own encoding. They cannot leave their file. */
MlattrOpaqueType *mlattr_opaque_type_new_encoded (const char *dialect, GBytes *entry);
MlattrOpaqueAttr *mlattr_opaque_attr_new_encoded (const char *dialect, GBytes *entry);

/* The length of the `<…>` that starts at @text, by MLIR's rule for the body of a dialect's type or
 * attribute; 0 if its brackets or strings do not close properly before @end. */
gsize mlattr_measure_opaque_body (const char *text, const char *end);
