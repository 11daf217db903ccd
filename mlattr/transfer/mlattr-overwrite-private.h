/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>
#include <mlattr/transfer/mlattr-save-weights.h>
#include <mlattr/weights/mlattr-weights-writer-private.h>

/* A file of weights is overwritten only by a newer version of itself: every key is still there with
 * its type, no data is stripped, and if both name a model it is the same one. The checks fail with
 * MLATTR_DATA_ERROR_WOULD_LOSE if committing @stream would break that rule, unless @flags force it. */

/* Checks the tensors in @writer, which come from @document. If one cannot be read, its own error is
 * returned. */
gboolean mlattr_check_overwrite (GOutputStream *stream,
                                 MlattrSaveFlags flags,
                                 MlattrWeightsWriter *writer,
                                 MlattrDocument *document,
                                 GError **error);

/* Checks a .npy file. @view shows the @constant of @document, unless both of those are NULL. */
gboolean mlattr_check_overwrite_with_array (GOutputStream *stream,
                                            MlattrSaveFlags flags,
                                            MlattrView *view,
                                            MlattrDocument *document,
                                            MlattrConstant *constant,
                                            GError **error);

/* Records which model an archive is for. That is the model of the @bound weights, or without any
 * the model in @source. So several programs may share an archive, and each of them may update
 * it. */
void mlattr_set_archive_model (MlattrWeightsWriter *writer, MlattrSource *source, GPtrArray *bound);
