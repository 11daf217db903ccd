/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-edit-private.h>

/* Tells whether @view has only zero bits, while @old has several elements and is not all zero. */
gboolean mlattr_is_zeroed (MlattrView *view, MlattrView *old);

/* Tells whether the constant after @edit, which may be NULL, is what a strip makes of @old: zeros
 * or a random fill. @view has the constant's stored elements, while @old may have real values. */
gboolean mlattr_is_stripped (MlattrSource *source,
                             guint index,
                             const MlattrEdit *edit,
                             MlattrView *view,
                             MlattrView *old);
