/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>

G_BEGIN_DECLS

/**
 * MlattrSaveFlags:
 * @MLATTR_SAVE_DEFAULT: none of these
 * @MLATTR_SAVE_FORCE: overwrite a file of weights even if something in it is lost
 *
 * How weights are saved.
 *
 * Since: 0.3
 */
typedef enum /*< flags >*/
{
  MLATTR_SAVE_DEFAULT = 0,
  MLATTR_SAVE_FORCE = 1 << 0,
} MlattrSaveFlags;

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_document_save_with_archive (MlattrDocument *self,
                                            GFile *file,
                                            GFile *archive,
                                            GCancellable *cancellable,
                                            MlattrProgressFunc progress,
                                            gpointer progress_data,
                                            GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_document_save_with_archive_full (MlattrDocument *self,
                                                 GFile *file,
                                                 GFile *archive,
                                                 MlattrSaveFlags flags,
                                                 GCancellable *cancellable,
                                                 MlattrProgressFunc progress,
                                                 gpointer progress_data,
                                                 GError **error);

MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_view_save_npy (MlattrView *self,
                               GFile *file,
                               MlattrSaveFlags flags,
                               GCancellable *cancellable,
                               GError **error);

G_END_DECLS
