/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>

G_BEGIN_DECLS

/**
 * MLATTR_MAX_JOBS:
 *
 * The most candidates that mlattr_document_reduce() tests side by side.
 *
 * Since: 0.3
 */
#define MLATTR_MAX_JOBS 256

/**
 * MlattrFaultFunc:
 * @candidate: a program to test
 * @user_data: (closure): the data given with the function
 *
 * Tests a candidate of mlattr_document_reduce(). To end the search, cancel it.
 *
 * Returns: whether @candidate shows the fault
 *
 * Since: 0.3
 */
typedef gboolean (*MlattrFaultFunc) (MlattrDocument *candidate, gpointer user_data);

/**
 * MlattrReducedFunc:
 * @best: the smallest program so far that shows the fault
 * @n_operations: how many operations it has
 * @size: the bytes of its file
 * @user_data: (closure): the data given with the function
 *
 * Reports how far mlattr_document_reduce() has come. The first call has the input.
 *
 * Since: 0.3
 */
typedef void (*MlattrReducedFunc) (MlattrDocument *best,
                                   guint n_operations,
                                   guint64 size,
                                   gpointer user_data);

MLATTR_AVAILABLE_IN_0_3
MlattrDocument *mlattr_document_reduce (MlattrDocument *self,
                                        guint n_jobs,
                                        MlattrFaultFunc shows_fault,
                                        gpointer fault_data,
                                        MlattrReducedFunc progress,
                                        gpointer progress_data,
                                        GCancellable *cancellable,
                                        GError **error);

G_END_DECLS
