/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-extraction.h>
#include <mlattr/document/mlattr-revision-private.h>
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

/* Adds a site under @name. An archive keeps the note of @original, which may be NULL. @revision must
 * outlive the writing. */
void mlattr_write_site_as (MlattrWeightsWriter *writer,
                           const char *name,
                           MlattrRevision *revision,
                           guint index,
                           MlattrWeight *original);
