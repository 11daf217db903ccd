/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-revision-private.h>
#include <mlattr/weights/mlattr-weights-writer-private.h>

/* The archive that goes with a saved model. */

/* Fails if the revision has data that only an archive would keep. */
gboolean mlattr_revision_check_needs_no_archive (MlattrRevision *self, GError **error);

/* Lists all entries of the scope that was changed. @bound gets the MlattrWeights that served it. */
MlattrWeightsWriter *
mlattr_revision_plan_archive (MlattrRevision *self, GPtrArray **bound, GError **error);
