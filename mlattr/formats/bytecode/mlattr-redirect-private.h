/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-tables-private.h>
#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>

/* Points each place that @moves has an entry for at that entry. Container attributes and properties may be shared
 * too, so those on the way are copied. A failure goes to @errors. */
void mlattr_redirect_places (MlattrBytecodeSource *source,
                             const guint *moves,
                             MlattrTables *tables,
                             MlattrSink *errors);
