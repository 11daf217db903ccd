/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-sparse-attr.h>
#include <mlattr/values/mlattr-resource-data-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* MLIR gives this key to a resource whose data it left out when printing. */
#define MLATTR_ELIDED_KEY "__elided__"

/* These convert between one element of tensor data and an attribute. A complex number is an array
 * of two. */
MlattrAttribute *
mlattr_element_to_attribute (MlattrType *type, const guint8 *element, GError **error);
gboolean mlattr_element_from_attribute (MlattrType *type,
                                        MlattrAttribute *attribute,
                                        guint8 *element,
                                        GError **error);

/* Gives @data with the bits above each element's width cleared. It copies only if any were set. */
GBytes *mlattr_clear_spare_bits (GBytes *data, const MlattrEncoding *encoding, GError **error);

guint mlattr_choose_resource_alignment (MlattrShapedType *type);

/* Makes a splat whose bits are all zero. */
MlattrDenseElementsAttr *mlattr_dense_elements_attr_new_zeros (MlattrShapedType *type,
                                                               GError **error);

/* Fails unless @size is what all elements of the type take. */
gboolean mlattr_check_data_size (MlattrShapedType *type, guint64 size, GError **error);

/* Fails unless @size is @expected, for a caller that stores the elements in another form. */
gboolean
mlattr_check_size_is (MlattrShapedType *type, guint64 size, guint64 expected, GError **error);

/* Gives the values that take effect: where an index is repeated, only the first does. Their
 * row-major indices are added to @indices, an array of gint64, if it is given. */
MlattrView *mlattr_sparse_elements_attr_get_visible_values (MlattrSparseElementsAttr *self,
                                                            GArray *indices,
                                                            GError **error);

typedef struct
{
  guint64 position; /* row-major */
  guint64 value;    /* an index into the attribute's values */
} MlattrSparseEntry;

/* Lists the entries that take effect, as MlattrSparseEntry, in the order of their positions. */
GArray *mlattr_sparse_elements_attr_list_entries (MlattrSparseElementsAttr *self);

MlattrAttribute *mlattr_sparse_elements_attr_get_element (MlattrSparseElementsAttr *self,
                                                          guint64 index,
                                                          GError **error);
MlattrView *mlattr_sparse_elements_attr_expand (MlattrSparseElementsAttr *self, GError **error);
