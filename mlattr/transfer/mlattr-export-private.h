/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/revision/mlattr-revision-private.h>
#include <mlattr/transfer/mlattr-extraction.h>
#include <mlattr/weights/mlattr-weights-writer-private.h>

typedef struct
{
  MlattrExtractFormat format;
  gboolean dequantizes;
  GOutputStream *stream;
  GCancellable *cancellable;
  MlattrProgressFunc progress;
  gpointer progress_data;
} MlattrExport;

/* Writes safetensors or an archive. Without @names, all that can be exported. */
gboolean mlattr_document_export (MlattrDocument *self,
                                 const char *const *names,
                                 const MlattrExport *export,
                                 GError **error);
