/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-immutable-private.h>
#include <mlattr/numeric/mlattr-integer-private.h>
#include <mlattr/values/attributes/mlattr-number-attrs.h>
#include <mlattr/values/attributes/mlattr-sparse-attr.h>
#include <mlattr/values/mlattr-affine-expr.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/types/mlattr-scalar-types.h>

/* What the library needs of the values beyond their public API. */

/* The key that MLIR gives a resource whose data it left out when printing. */
#define MLATTR_ELIDED_KEY "__elided__"

/* An mpz_t that g_auto() can clear. */
typedef struct
{
  mpz_t value;
} MlattrBigInt;

static inline MlattrBigInt
mlattr_big_int_new (void)
{
  MlattrBigInt self;

  mpz_init (self.value);
  return self;
}

static inline void
mlattr_big_int_clear (MlattrBigInt *self)
{
  mpz_clear (self->value);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrBigInt, mlattr_big_int_clear)

/* Fails with "<the text of @value> <complaint>". */
void mlattr_set_refusal (gconstpointer value, const char *complaint, GError **error);

static inline gboolean
mlattr_refuse (gconstpointer value, const char *complaint, GError **error)
{
  mlattr_set_refusal (value, complaint, error);
  return FALSE;
}

/* Shared instances of the types that bare instances and defaults use. */
MlattrType *mlattr_type_peek_f32 (void);
MlattrType *mlattr_type_peek_i64 (void);
MlattrShapedType *mlattr_type_peek_scalar_tensor (void);

/* How data of a number type lies in memory: signless integers and index as signed, i1 as unsigned.
 * Fails for any other type, for i0, and for integers wider than MLATTR_MAX_ELEMENT_WIDTH. */
gboolean mlattr_type_get_encoding (MlattrType *type, MlattrEncoding *encoding, GError **error);

/* The same for an integer type of any width, or index. Returns FALSE for other types. */
gboolean mlattr_type_get_integer_encoding (MlattrType *type, MlattrEncoding *encoding);

/* Whether it is an integer, index, float or complex type. Tensors of all others hold strings. */
gboolean mlattr_type_is_number (MlattrType *type);
gboolean mlattr_type_is_signless_integer (MlattrType *type, guint width);

gboolean mlattr_get_dense_array_encoding (MlattrType *element_type,
                                          MlattrEncoding *encoding,
                                          GError **error);

/* The type with the same elements and memory space, and another shape and layout. */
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

/* A plain tensor type. */
MlattrShapedType *
mlattr_tensor_of (const gint64 *shape, gsize rank, MlattrType *element_type, GError **error);

/* The bytes that all elements take when none is left out. Fails unless the shape is static and
 * the elements are numbers, and on overflow. */
gboolean mlattr_shaped_type_get_data_size (MlattrShapedType *type, guint64 *size, GError **error);

/* Fails unless a literal of this value suits the integer or index type. A signless integer takes
 * both readings: 255 : i8 is -1 : i8. */
gboolean mlattr_check_integer_literal (MlattrType *type, const mpz_t value, GError **error);
MlattrIntegerAttr *
mlattr_integer_attr_new_from_mpz (MlattrType *type, const mpz_t value, GError **error);
void mlattr_integer_attr_get_mpz (MlattrIntegerAttr *self, mpz_t value);

/* Between one element of tensor data and an attribute. A complex number is an array of two. */
MlattrAttribute *
mlattr_element_to_attribute (MlattrType *type, const guint8 *element, GError **error);
gboolean mlattr_element_from_attribute (MlattrType *type,
                                        MlattrAttribute *attribute,
                                        guint8 *element,
                                        GError **error);

/* The data with the bits above each element's width cleared; a copy only if any were set. */
GBytes *mlattr_clear_spare_bits (GBytes *data, const MlattrEncoding *encoding, GError **error);

/* The same bytes, without a copy. */
MlattrStringAttr *
mlattr_string_attr_with_type (MlattrStringAttr *self, MlattrType *type, GError **error);

/* Orders strings by their bytes. */
int mlattr_string_attr_compare (MlattrStringAttr *a, MlattrStringAttr *b);

/* Fails unless each item is a string without a type, and is not empty if that is asked. */
gboolean mlattr_check_plain_strings (MlattrStringAttr **strings,
                                     gsize n_strings,
                                     gboolean may_be_empty,
                                     GError **error);

guint mlattr_choose_resource_alignment (MlattrShapedType *type);

/* A splat whose bits are all zero. */
MlattrDenseElementsAttr *mlattr_dense_elements_attr_new_zeros (MlattrShapedType *type,
                                                               GError **error);

/* These fail unless @size is what all elements of the type take. */
gboolean mlattr_check_data_size (MlattrShapedType *type, guint64 size, GError **error);
gboolean mlattr_check_resource_size (MlattrShapedType *type, guint64 size, GError **error);

/* The first entry for each distinct index: the values that the sparse attribute really holds. Their
 * row-major indices are added to @indices, an array of gint64, if it is given. */
MlattrView *mlattr_sparse_elements_attr_get_visible_values (MlattrSparseElementsAttr *self,
                                                            GArray *indices,
                                                            GError **error);
MlattrAttribute *mlattr_sparse_elements_attr_get_element (MlattrSparseElementsAttr *self,
                                                          guint64 index,
                                                          GError **error);
MlattrView *mlattr_sparse_elements_attr_expand (MlattrSparseElementsAttr *self, GError **error);

/* Bytecode entries in a dialect's own encoding. They cannot leave their file. */
MlattrOpaqueType *
mlattr_opaque_type_new_encoded (MlattrStringAttr *dialect, GBytes *entry, GError **error);
MlattrOpaqueAttr *
mlattr_opaque_attr_new_encoded (MlattrStringAttr *dialect, GBytes *entry, GError **error);

/* The length of the `<…>` that starts at @text, by MLIR's rule for the body of a dialect's type or
 * attribute; 0 if its brackets or strings do not close properly before @end. */
gsize mlattr_measure_opaque_body (const char *text, const char *end);

/* The dimensions and symbols that a map or set needs in order to hold the expression. */
guint64 mlattr_affine_expr_count_dimensions (MlattrAffineExpr *self);
guint64 mlattr_affine_expr_count_symbols (MlattrAffineExpr *self);
