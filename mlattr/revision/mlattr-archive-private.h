/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-revision-private.h>
#include <mlattr/weights/mlattr-weights-writer-private.h>

/* These functions prepare the IREE archive that is saved together with a model. */

/* Fails if the revision has data that only an archive would keep. */
gboolean mlattr_revision_check_needs_no_archive (MlattrRevision *self, GError **error);

/* Returns a writer with all entries of the scope that was edited. @bound gets the MlattrWeights
 * whose other entries are copied. */
MlattrWeightsWriter *
mlattr_revision_plan_archive (MlattrRevision *self, GPtrArray **bound, GError **error);
