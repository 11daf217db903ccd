/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-packing-private.h>
#include <mlattr/values/mlattr-view.h>

/* The data of a resource. MLIR leaves its layout to whoever writes it, so the length must tell. */
typedef enum
{
  MLATTR_RESOURCE_UNSUITABLE, /* or the elements are no numbers */
  MLATTR_RESOURCE_PLAIN,      /* each element in whole bytes */
  MLATTR_RESOURCE_PACKED,     /* elements of 2 or 4 bits, from the low bits up */
  MLATTR_RESOURCE_SPLAT,      /* one element for several */
} MlattrResourceForm;

MlattrResourceForm mlattr_resource_data_classify (MlattrShapedType *type, guint64 size);

/* Fails unless a blob of @size bytes suits the type. Any suits a dialect's own elements. */
gboolean mlattr_check_resource_size (MlattrShapedType *type, guint64 size, GError **error);

/* Only a packed blob is copied. */
MlattrView *mlattr_resource_data_get_view (MlattrShapedType *type, GBytes *blob, GError **error);

/* @index is in range. */
MlattrAttribute *mlattr_resource_data_get_element (MlattrShapedType *type,
                                                   GBytes *blob,
                                                   guint64 index,
                                                   GError **error);

/* The blob that takes the place of one of @old_size bytes, or of none if that is 0. @view has the
 * shape of @type, and is converted to its elements. */
GBytes *mlattr_resource_data_from_view (MlattrShapedType *type,
                                        MlattrView *view,
                                        guint64 old_size,
                                        GError **error);

/* Between a view and packed elements. @packed must be as long as the shape of @type needs. */
MlattrView *mlattr_view_unpack (GBytes *packed,
                                const MlattrPacking *packing,
                                MlattrShapedType *type,
                                GError **error);
GBytes *mlattr_view_pack (MlattrView *self, const MlattrPacking *packing, GError **error);
