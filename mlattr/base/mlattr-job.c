/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-job-private.h>

#define REPORT_INTERVAL_MS 50

typedef struct
{
  MlattrJob job;
  GTask *task;
  GSource *timer;

  /* The worker thread writes these. */
  gsize done;
  gsize total;
} Run;

static void
record (guint64 done, guint64 total, gpointer data)
{
  Run *self = data;

  g_atomic_pointer_set (&self->total, total);
  g_atomic_pointer_set (&self->done, done);
}

static gboolean
report (gpointer data)
{
  Run *self = data;
  gsize done = g_atomic_pointer_get (&self->done), total = g_atomic_pointer_get (&self->total);

  if (self->job.progress != NULL && total > 0)
    self->job.progress (done, total, self->job.progress_data);
  return G_SOURCE_CONTINUE;
}

static void
work (GTask *inner, gpointer source, gpointer data, GCancellable *cancellable)
{
  Run *self = data;
  GError *error = NULL;
  gpointer result = self->job.run (self->job.data, cancellable, record, self, &error);

  if (result != NULL)
    g_task_return_pointer (inner, result, g_object_unref);
  else
    g_task_return_error (inner, error);
}

static void
finish (GObject *source, GAsyncResult *inner, gpointer data)
{
  g_autofree Run *self = data;
  g_autoptr (GTask) task = self->task;
  GError *error = NULL;
  gpointer result = g_task_propagate_pointer (G_TASK (inner), &error);

  g_source_destroy (self->timer);
  g_source_unref (self->timer);
  if (result != NULL)
    {
      self->total = self->done;
      report (self);
    }
  if (self->job.progress_destroy != NULL)
    self->job.progress_destroy (self->job.progress_data);
  self->job.free_data (self->job.data);

  if (result != NULL)
    g_task_return_pointer (task, result, g_object_unref);
  else
    g_task_return_error (task, error);
}

void
mlattr_job_start (const MlattrJob *job, GTask *task)
{
  Run *self =
      g_memdup2 (&(Run){ *job, task, g_timeout_source_new (REPORT_INTERVAL_MS) }, sizeof (Run));
  g_autoptr (GTask) inner = g_task_new (NULL, g_task_get_cancellable (task), finish, self);

  g_task_set_source_tag (inner, mlattr_job_start);

  /* A save that got through must not be reported as cancelled. */
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_check_cancellable (inner, FALSE);

  g_source_set_callback (self->timer, report, self, NULL);
  g_source_attach (self->timer, g_task_get_context (task));
  g_task_set_task_data (inner, self, NULL);
  g_task_run_in_thread (inner, work);
}
