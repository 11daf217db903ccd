/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_ALL
MlattrDocument *
mlattr_document_new_from_file (GFile *file, GCancellable *cancellable, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrDocument *mlattr_document_new_from_mapped_file (const char *filename, GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrDocument *mlattr_document_new_from_file_with_layouts (GFile *file,
                                                            MlattrLayouts *layouts,
                                                            GCancellable *cancellable,
                                                            GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrDocument *mlattr_document_new_from_mapped_file_with_layouts (const char *filename,
                                                                   MlattrLayouts *layouts,
                                                                   GError **error);

MLATTR_AVAILABLE_IN_ALL
void mlattr_document_load_async (GFile *file,
                                 GCancellable *cancellable,
                                 MlattrProgressFunc progress,
                                 gpointer progress_data,
                                 GDestroyNotify progress_destroy,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);
MLATTR_AVAILABLE_IN_ALL
MlattrDocument *mlattr_document_load_finish (GAsyncResult *result, GError **error);

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_file_format_from_name (const char *filename, MlattrFileFormat *format);

MLATTR_AVAILABLE_IN_0_2
gboolean
mlattr_document_check_filename (MlattrDocument *self, const char *filename, GError **error);

MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_document_write (MlattrDocument *self,
                                GOutputStream *stream,
                                GCancellable *cancellable,
                                MlattrProgressFunc progress,
                                gpointer progress_data,
                                GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean
mlattr_document_save (MlattrDocument *self, GFile *file, GCancellable *cancellable, GError **error);
MLATTR_AVAILABLE_IN_ALL
void mlattr_document_save_async (MlattrDocument *self,
                                 GFile *file,
                                 GCancellable *cancellable,
                                 MlattrProgressFunc progress,
                                 gpointer progress_data,
                                 GDestroyNotify progress_destroy,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_document_save_finish (MlattrDocument *self, GAsyncResult *result, GError **error);

MLATTR_AVAILABLE_IN_0_3
MlattrDocument *mlattr_document_new_from_operation (MlattrOperation *operation, GError **error);
MLATTR_AVAILABLE_IN_0_3
MlattrFileFormat mlattr_operation_choose_format (MlattrOperation *self, const char *filename);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_operation_write (MlattrOperation *self,
                                 GOutputStream *stream,
                                 MlattrFileFormat format,
                                 GCancellable *cancellable,
                                 GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_operation_save (MlattrOperation *self,
                                GFile *file,
                                MlattrFileFormat format,
                                GCancellable *cancellable,
                                GError **error);

G_END_DECLS
