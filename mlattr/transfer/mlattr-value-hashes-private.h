/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-revision-private.h>
#include <mlattr/transfer/mlattr-data-flow-private.h>

/* Two branches that differ only in their constants have the same data flow in either order, so only
 * the values show that they have traded places. A changed value alone proves nothing, since it may
 * have been trained or stripped.
 *
 * Files store these hashes, so a change to how they are made needs a new version of those files. */

/* Gives `USE:HASH` between spaces, for the constants that @is_chosen marks and for all scalars. Gives
 * NULL if there are none. */
char *mlattr_dup_value_hashes (MlattrRevision *revision,
                               MlattrDataFlow *data_flow,
                               const guint8 *is_chosen);

/* Fails if a constant now has the values that @hashes lists for another, and another has its old
 * values. @hashes may be NULL. */
gboolean mlattr_check_value_hashes (MlattrSource *source,
                                    MlattrDataFlow *data_flow,
                                    const char *hashes,
                                    GError **error);
