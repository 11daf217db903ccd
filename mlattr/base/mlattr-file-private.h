/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-file.h>
#include <mlattr/base/mlattr-progress.h>
#include <mlattr/base/mlattr-save-stream.h>
#include <mlattr/base/mlattr-suffix-private.h>

/* Fails if the file system is known to have less than @size bytes free. */
gboolean mlattr_save_stream_check_room (MlattrSaveStream *self, guint64 size, GError **error);

/* Fails if both would replace the same file, which need not exist yet. */
gboolean
mlattr_save_stream_check_distinct (MlattrSaveStream *self, MlattrSaveStream *other, GError **error);

/* If @data maps a file, has the kernel copy a start of it and returns that length. The caller writes
 * whatever it does not. */
gsize mlattr_save_stream_copy_mapped (MlattrSaveStream *self, gconstpointer data, gsize size);

/* mlattr_save_stream_add_source() for a writer, whose stream may be of any kind. */
void mlattr_stream_add_source (GOutputStream *stream, gpointer source);

/* mlattr_check_suffix() for a writer. Only a save stream has a name. The name of a file of weights
 * may promise nothing, so this also fails if a model or a map would replace one. */
gboolean
mlattr_stream_check_suffix (GOutputStream *stream, MlattrContentKind content, GError **error);

/* The path that a commit renames the output to, or NULL if the stream writes directly. */
const char *mlattr_stream_get_replaced_path (GOutputStream *stream);

/* Whether the stream is empty, and what is written next can be taken back by starting over. */
gboolean mlattr_stream_can_start_over (GOutputStream *stream);
gboolean mlattr_stream_start_over (GOutputStream *stream, GError **error);

GBytes *mlattr_read_file_with_progress (GFile *file,
                                        GCancellable *cancellable,
                                        MlattrProgressFunc progress,
                                        gpointer progress_data,
                                        GError **error);
