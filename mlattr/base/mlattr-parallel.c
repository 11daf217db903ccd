/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-parallel-private.h>

#include <stdatomic.h>

/* The work is bound by memory, which more threads than this do not speed up. */
#define MAX_THREADS 8

typedef struct
{
  gsize next;
  gsize count;
  gsize grain;
  MlattrRangeFunc func;
  gpointer user_data;
} Job;

static gpointer
take_ranges (gpointer data)
{
  Job *job = data;
  gsize first;

  while ((first = g_atomic_pointer_add (&job->next, job->grain)) < job->count)
    job->func (first, MIN (job->grain, job->count - first), job->user_data);
  return NULL;
}

/* Threads are started for each call: a pool would not survive Python's fork(). */
void
mlattr_parallel_for (gsize count, gsize grain, MlattrRangeFunc func, gpointer user_data)
{
  Job job = { 0, count, grain, func, user_data };
  GThread *threads[MAX_THREADS];
  gsize wanted = MIN (count / grain, MAX_THREADS);
  gsize started = 0;

  if (wanted > 1)
    wanted = MIN (wanted, g_get_num_processors ());
  while (started + 1 < wanted
         && (threads[started] = g_thread_try_new ("mlattr", take_ranges, &job, NULL)))
    started++;

  take_ranges (&job);
  while (started > 0)
    g_thread_join (threads[--started]);
}

typedef struct
{
  MlattrFallibleRangeFunc func;
  gpointer user_data;
  _Atomic gsize first_failure;
} FallibleJob;

static void
try_range (gsize first, gsize count, gpointer user_data)
{
  FallibleJob *self = user_data;
  gsize known = self->first_failure;

  if (known < first)
    return;

  gsize done = self->func (first, count, self->user_data);

  while (done < count && first + done < known)
    if (atomic_compare_exchange_weak (&self->first_failure, &known, first + done))
      break;
}

gsize
mlattr_parallel_try (gsize count, gsize grain, MlattrFallibleRangeFunc func, gpointer user_data)
{
  FallibleJob self = { func, user_data, count };

  mlattr_parallel_for (count, grain, try_range, &self);
  return self.first_failure;
}
