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

/* If @data is mapped from a file, this has the kernel copy some of its first bytes, and returns how
 * many. The caller writes the rest. */
gsize mlattr_save_stream_copy_mapped (MlattrSaveStream *self, gconstpointer data, gsize size);

/* Calls mlattr_save_stream_add_source() if @stream is a save stream. */
void mlattr_stream_add_source (GOutputStream *stream, gpointer source);

/* Calls mlattr_check_suffix() if @stream is a save stream, since no other has a name. A file of
 * weights may have any suffix, so this also fails if a model or a name map would replace one. */
gboolean
mlattr_stream_check_suffix (GOutputStream *stream, MlattrContentKind content, GError **error);

/* Gives the path that a commit renames the output to, or NULL if the stream writes directly. */
const char *mlattr_stream_get_replaced_path (GOutputStream *stream);

/* Tells whether the stream is empty, and what is written next can be taken back by starting
 * over. */
gboolean mlattr_stream_can_start_over (GOutputStream *stream);
gboolean mlattr_stream_start_over (GOutputStream *stream, GError **error);

GBytes *mlattr_read_file_with_progress (GFile *file,
                                        GCancellable *cancellable,
                                        MlattrProgressFunc progress,
                                        gpointer progress_data,
                                        GError **error);
