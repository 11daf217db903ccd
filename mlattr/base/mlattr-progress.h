/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-macros.h>

G_BEGIN_DECLS

/**
 * SECTION:mlattr-progress
 * @title: Progress
 * @short_description: How far a long call has come
 *
 * Loading, saving and exporting take a function to report to.
 */

/**
 * MlattrProgressFunc:
 * @done: the bytes handled so far
 * @total: an estimate of all the bytes, never below @done
 * @user_data: (closure): the data given with the function
 *
 * Reports how far a long call has come.
 */
typedef void (*MlattrProgressFunc) (guint64 done, guint64 total, gpointer user_data);

G_END_DECLS
