/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-file.h>
#include <mlattr/base/mlattr-progress.h>
#include <mlattr/base/mlattr-save-stream.h>

/* Fails if the file system is known to have less than @size bytes free. */
gboolean mlattr_save_stream_check_room (MlattrSaveStream *self, guint64 size, GError **error);

GBytes *mlattr_read_file_with_progress (GFile *file,
                                        GCancellable *cancellable,
                                        MlattrProgressFunc progress,
                                        gpointer progress_data,
                                        GError **error);
