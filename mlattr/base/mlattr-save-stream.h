/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-macros.h>

G_BEGIN_DECLS

/**
 * MlattrSaveStream:
 *
 * An output stream that replaces its file when it is committed.
 */
#define MLATTR_TYPE_SAVE_STREAM (mlattr_save_stream_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrSaveStream,
                                mlattr_save_stream,
                                MLATTR,
                                SAVE_STREAM,
                                GOutputStream)

MLATTR_AVAILABLE_IN_ALL
MlattrSaveStream *mlattr_save_stream_new (GFile *file, GError **error);
MLATTR_AVAILABLE_IN_0_2
void mlattr_save_stream_add_source (MlattrSaveStream *self, GObject *source);
MLATTR_AVAILABLE_IN_ALL
gboolean
mlattr_save_stream_commit (MlattrSaveStream *self, GCancellable *cancellable, GError **error);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_save_stream_commit_after (MlattrSaveStream *self,
                                          MlattrSaveStream *first,
                                          GCancellable *cancellable,
                                          GError **error);

G_END_DECLS
