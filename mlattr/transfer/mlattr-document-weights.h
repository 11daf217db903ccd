/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>
#include <mlattr/weights/mlattr-name-map.h>
#include <mlattr/weights/mlattr-weights.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_constant_check_exportable (MlattrConstant *self, GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_document_export_safetensors (MlattrDocument *self,
                                             const char *const *names,
                                             GOutputStream *stream,
                                             GCancellable *cancellable,
                                             MlattrProgressFunc progress,
                                             gpointer progress_data,
                                             GError **error);

MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_document_import_weights (MlattrDocument *self,
                                         MlattrWeights *weights,
                                         GCancellable *cancellable,
                                         GError **error);

MLATTR_AVAILABLE_IN_0_2
MlattrNameMap *mlattr_document_match (MlattrDocument *self,
                                      MlattrWeights *weights,
                                      GCancellable *cancellable,
                                      MlattrProgressFunc progress,
                                      gpointer progress_data,
                                      GError **error);

G_END_DECLS
