/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-encoder-private.h>
#include <mlattr/values/attributes/mlattr-container-attrs.h>

/* Every release of MLIR moves attributes from an operation's dictionary to its properties, so a new
 * file has them there. Only native properties need a blob, and with it one release's layout. */

/* Tells whether any of the schemas has a native property. @schemas may be NULL. */
gboolean mlattr_may_need_blob (const GPtrArray *schemas);

/* Encodes the properties as @blob, or sets that to NULL if they can go in the dictionary. @blob is
 * set on failure too. @release is the one that is likely to read the file. */
gboolean mlattr_encode_properties (MlattrEncoder *encoder,
                                   const GPtrArray *schemas,
                                   MlattrDictionaryAttr *properties,
                                   guint version,
                                   guint release,
                                   GBytes **blob,
                                   GError **error);
