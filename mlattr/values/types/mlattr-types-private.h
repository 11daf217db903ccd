/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-encoding-private.h>
#include <mlattr/values/mlattr-immutable-private.h>
#include <mlattr/values/types/mlattr-memref-type.h>
#include <mlattr/values/types/mlattr-scalar-types.h>

/* These give shared instances of common types. The caller gets no reference. */
MlattrType *mlattr_type_peek_f32 (void);
MlattrType *mlattr_type_peek_f64 (void);
MlattrType *mlattr_type_peek_i8 (void);
MlattrType *mlattr_type_peek_i64 (void);
MlattrShapedType *mlattr_type_peek_scalar_tensor (void);

/* Gives the type that tensor data of @type consists of: the storage type of a quantized type, i8
 * for mxi8, or else @type itself. */
MlattrType *mlattr_type_get_stored_type (MlattrType *type);

/* Tells how data of a number type lies in memory: signless integers and index as signed, i1 as
 * unsigned, and a quantized type as its storage type. Fails for any other type, for i0, and for
 * integers wider than MLATTR_MAX_ELEMENT_WIDTH. */
gboolean mlattr_type_get_encoding (MlattrType *type, MlattrEncoding *encoding, GError **error);

/* Gives the encoding of an integer type of any width, or of index. Returns FALSE for other
 * types. */
gboolean mlattr_type_get_integer_encoding (MlattrType *type, MlattrEncoding *encoding);

/* Tells whether @type is an integer, index, float, complex or mxi8 type. Inline tensors of all
 * others hold strings, even those of a quantized type. */
gboolean mlattr_type_is_number (MlattrType *type);
gboolean mlattr_check_number_type (MlattrType *type, GError **error);
gboolean mlattr_type_is_of_a_dialect (MlattrType *type);
gboolean mlattr_type_is_signless_integer (MlattrType *type, guint width);

gboolean mlattr_get_dense_array_encoding (MlattrType *element_type,
                                          MlattrEncoding *encoding,
                                          GError **error);

/* Makes the type with the same elements and memory space, and another shape and layout. */
MlattrMemRefType *mlattr_memref_type_with_strides (MlattrMemRefType *self,
                                                   const gint64 *shape,
                                                   const gint64 *strides,
                                                   gsize rank,
                                                   gint64 offset,
                                                   GError **error);
MlattrMemRefType *mlattr_memref_type_drop_dimensions (MlattrMemRefType *self,
                                                      const gint64 *dropped,
                                                      gsize n_dropped,
                                                      GError **error);

gboolean mlattr_check_rank (guint64 rank, GError **error);
gboolean mlattr_check_shape (const gint64 *shape, gsize rank, GError **error);
gboolean mlattr_shape_equal (const gint64 *a, gsize a_rank, const gint64 *b, gsize b_rank);

/* Makes a ranked tensor type without an encoding. */
MlattrShapedType *
mlattr_tensor_of (const gint64 *shape, gsize rank, MlattrType *element_type, GError **error);

/* Gives the number of bytes that all elements take when none is left out. Fails unless the shape is
 * static and the elements are numbers, and on overflow. */
gboolean mlattr_shaped_type_get_data_size (MlattrShapedType *type, guint64 *size, GError **error);
