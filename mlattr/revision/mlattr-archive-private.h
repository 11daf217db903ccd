/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-revision-private.h>

/* The archive that goes with a saved model. */

/* Fails if the revision has data that only an archive would keep. */
gboolean mlattr_revision_check_needs_no_archive (MlattrRevision *self, GError **error);

/* Writes all entries of the scope that was changed, and finishes the sink. @replaced is the archive
 * that this one takes the place of, or NULL. */
gboolean mlattr_revision_write_archive (MlattrRevision *self,
                                        MlattrWeights *replaced,
                                        MlattrSink *sink,
                                        GError **error);
