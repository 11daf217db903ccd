/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-dense-attrs.h>

/* A stored tensor is a dense constant whose data is still as bytecode stores it, and has not been
 * read. It can only be printed, and the printer decodes it for as long as that takes. */
#define MLATTR_TYPE_STORED_TENSOR (mlattr_stored_tensor_get_type ())
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrStoredTensor,
                                mlattr_stored_tensor,
                                MLATTR,
                                STORED_TENSOR,
                                MlattrElementsAttr)

/* Fails if @stored has a wrong length for @type. */
MlattrStoredTensor *
mlattr_stored_tensor_new (MlattrShapedType *type, GBytes *stored, GError **error);
MlattrDenseElementsAttr *mlattr_stored_tensor_decode (MlattrStoredTensor *self, GError **error);
