/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-encoder-private.h>
#include <mlattr/values/attributes/mlattr-container-attrs.h>

/* Every release of MLIR moves attributes from an operation's dictionary to its properties, so a new
 * file has them there. Only native properties need a blob, and with it one release's layout. */

/* @schemas may be NULL. */
gboolean mlattr_may_need_blob (const GPtrArray *schemas);

/* Sets @blob, also on failure; to NULL if the properties can go in the dictionary.
 * @release is the one that is likely to read the file. */
gboolean mlattr_encode_properties (MlattrEncoder *encoder,
                                   const GPtrArray *schemas,
                                   MlattrDictionaryAttr *properties,
                                   guint version,
                                   guint release,
                                   GBytes **blob,
                                   GError **error);
