/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-progress.h>

/* This function runs in a worker thread, and reports through @progress and @progress_data. */
typedef gpointer (*MlattrJobFunc) (gpointer data,
                                   GCancellable *cancellable,
                                   MlattrProgressFunc progress,
                                   gpointer progress_data,
                                   GError **error);

typedef struct
{
  MlattrJobFunc run; /* returns a new reference to an object, or NULL */
  gpointer data;
  GDestroyNotify free_data;

  MlattrProgressFunc progress;
  gpointer progress_data;
  GDestroyNotify progress_destroy;
} MlattrJob;

/* Runs a copy of @job, and returns its result through @task, which it takes. The caller's functions
 * are only ever called in the task's main context, as language bindings need. */
void mlattr_job_start (const MlattrJob *job, GTask *task);
