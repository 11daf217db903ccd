/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/bytecode/mlattr-tables-private.h>
#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>

/* Points each tensor use at the entry that @moves has for it, unless that is 0. The arrays,
 * dictionaries and properties on the way may be shared too, so they are copied. A failure goes to
 * @errors. */
void mlattr_redirect_uses (MlattrBytecodeSource *source,
                           const guint *moves,
                           MlattrTables *tables,
                           MlattrSink *errors);
