/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-packing-private.h>
#include <mlattr/values/mlattr-view.h>

/* MLIR leaves the layout of a resource's data to its writer, so the length must tell the form. */
typedef enum
{
  MLATTR_RESOURCE_UNSUITABLE, /* or the elements are no numbers */
  MLATTR_RESOURCE_PLAIN,      /* each element in whole bytes */
  MLATTR_RESOURCE_PACKED,     /* elements of 2 or 4 bits, from the low bits up */
  MLATTR_RESOURCE_SPLAT,      /* one element for several */
} MlattrResourceForm;

MlattrResourceForm mlattr_resource_data_classify (MlattrShapedType *type, guint64 size);

/* Fails unless a blob of @size bytes suits the type. Any size suits elements that are no
 * numbers. */
gboolean mlattr_check_resource_size (MlattrShapedType *type, guint64 size, GError **error);

/* Gives a view of the blob's elements, which are copied only if they are packed. */
MlattrView *mlattr_resource_data_get_view (MlattrShapedType *type, GBytes *blob, GError **error);

/* Gives one element without unpacking the blob. @index must be in range. */
MlattrAttribute *mlattr_resource_data_get_element (MlattrShapedType *type,
                                                   GBytes *blob,
                                                   guint64 index,
                                                   GError **error);

/* Makes a blob to replace one of @old_size bytes, which is 0 if there was none. @view has the shape
 * of @type, and is converted to its element type. */
GBytes *mlattr_resource_data_from_view (MlattrShapedType *type,
                                        MlattrView *view,
                                        guint64 old_size,
                                        GError **error);

/* These convert between a view and packed elements. @packed must be as long as the shape of @type
 * needs. */
MlattrView *mlattr_view_unpack (GBytes *packed,
                                const MlattrPacking *packing,
                                MlattrShapedType *type,
                                GError **error);
GBytes *mlattr_view_pack (MlattrView *self, const MlattrPacking *packing, GError **error);
