/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/mlattr.h>

/* A trial runs the user's command on a candidate, in a private folder that lasts for that one
 * run. */
typedef struct
{
  char **command;
  const char *filename; /* what the candidate is called */
  double timeout;       /* in seconds; 0 for none */
  GCancellable *cancellable;
} Trial;

typedef struct
{
  int status; /* as from waitpid() */
  gboolean has_timed_out;
  double seconds;
  GBytes *output; /* both streams together */
} TrialResult;

void trial_result_clear (TrialResult *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrialResult, trial_result_clear)

/* Fails if the command cannot be run, or is cancelled. Several threads may call this at once. */
gboolean
trial_run (const Trial *self, MlattrDocument *candidate, TrialResult *result, GError **error);
