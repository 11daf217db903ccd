/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-edit-private.h>

/* Whether @view has only zero bits where @old has several elements and others. */
gboolean mlattr_is_zeroed (MlattrView *view, MlattrView *old);

/* Whether the constant, as @edit or NULL leaves it, is what a strip makes of @old: zeros or a random
 * fill. @view has its stored elements. @old may have real values in their place. */
gboolean mlattr_is_stripped (MlattrSource *source,
                             guint index,
                             const MlattrEdit *edit,
                             MlattrView *view,
                             MlattrView *old);
