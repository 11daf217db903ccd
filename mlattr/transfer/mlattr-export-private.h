/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-revision-private.h>
#include <mlattr/transfer/mlattr-extraction.h>
#include <mlattr/transfer/mlattr-save-weights.h>
#include <mlattr/weights/mlattr-weights-writer-private.h>

typedef struct
{
  MlattrExtractFormat format;
  MlattrSaveFlags flags;
  gboolean dequantizes;
  GOutputStream *stream;
  GCancellable *cancellable;
  MlattrProgressFunc progress;
  gpointer progress_data;
} MlattrExport;

/* Writes the tensors in @writer, which come from the document, as safetensors or an archive. All
 * such files go through here, which checks the suffix and the rule for overwriting, and passes on
 * the read permissions. */
gboolean mlattr_document_write_weights (MlattrDocument *self,
                                        MlattrWeightsWriter *writer,
                                        const MlattrExport *export,
                                        GError **error);

/* Writes constants in the same way, with the metadata that ties them to their model. If @names is
 * NULL, it writes all that can be exported. */
gboolean mlattr_document_export (MlattrDocument *self,
                                 const char *const *names,
                                 const MlattrExport *export,
                                 GError **error);
