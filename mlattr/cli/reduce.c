/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"
#include "trial.h"

#include <glib-unix.h>
#include <sys/wait.h>

/* Without --timeout, a run may take this many times as long as the first for each job that shares
 * the machine, and some seconds more. */
#define TIMEOUT_FACTOR 5
#define TIMEOUT_MARGIN 10

/* A message repeats this many bytes from the start and from the end of the command's output. */
#define MAX_SHOWN_OUTPUT 2000

static char *output, *error_text, *timeout_text, *jobs_text;

static const GOptionEntry options[] = {
  TEXT_OPTION ("output", 'o', output, "Where to keep the smallest program so far", "OUT"),
  TEXT_OPTION ("error",
               0,
               error_text,
               "The fault is a failure that prints this, not exit status 0",
               "TEXT"),
  TEXT_OPTION ("timeout",
               0,
               timeout_text,
               "End a longer run; by default the first sets the limit",
               "SECONDS"),
  TEXT_OPTION ("jobs", 'j', jobs_text, "Run this many candidates side by side", "N"),
  G_OPTION_ENTRY_NULL
};

typedef struct
{
  guint n_operations;
  guint64 size;
} Size;

typedef struct
{
  Trial trial;
  guint64 n_jobs;
  Size before;
  Size after; /* all zeros until the input has shown the fault */

  GMutex lock;
  guint n_runs;
  guint n_timeouts;
  GError *error; /* the first error in a callback */
} Reduction;

/* Signals */

static GCancellable *cancellable;
static gint caught_signal;

static gboolean
on_signal (gpointer number)
{
  g_atomic_int_set (&caught_signal, GPOINTER_TO_INT (number));
  g_cancellable_cancel (cancellable);
  return G_SOURCE_CONTINUE;
}

static gpointer
watch_signals (gpointer data)
{
  while (!g_cancellable_is_cancelled (cancellable))
    g_main_context_iteration (NULL, TRUE);
  return NULL;
}

static GThread *
start_watching_signals (void)
{
  g_unix_signal_add (SIGINT, on_signal, GINT_TO_POINTER (SIGINT));
  g_unix_signal_add (SIGTERM, on_signal, GINT_TO_POINTER (SIGTERM));
  if (signal (SIGHUP, SIG_IGN) != SIG_IGN) /* as it is under nohup */
    g_unix_signal_add (SIGHUP, on_signal, GINT_TO_POINTER (SIGHUP));
  return g_thread_new ("signals", watch_signals, NULL);
}

static void
stop_watching_signals (GThread *thread)
{
  g_cancellable_cancel (cancellable);
  g_main_context_wakeup (NULL);
  g_thread_join (thread);
}

/* Candidates */

static void
give_up (Reduction *self, GError *error)
{
  if (self->error == NULL)
    self->error = g_error_copy (error);
  g_cancellable_cancel (cancellable);
}

static gboolean
is_fault (const TrialResult *result)
{
  gsize size;
  const char *text = g_bytes_get_data (result->output, &size);

  if (result->has_timed_out)
    return FALSE;
  if (error_text == NULL)
    return result->status == 0;
  return result->status != 0
         && (*error_text == '\0'
             || (size > 0 && memmem (text, size, error_text, strlen (error_text)) != NULL));
}

static void
report_lines (const char *text, gsize size)
{
  g_autofree char *copy = g_strndup (text, size);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (copy), "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    report ("| %s", *line);
}

static void
report_first_run (const TrialResult *result)
{
  gsize size;
  const char *text = g_bytes_get_data (result->output, &size);
  const char *printed = size > 0 ? "printed:" : "printed nothing";

  if (result->has_timed_out)
    report ("the command passed its --timeout, and %s", printed);
  else if (WIFSIGNALED (result->status))
    report ("the command ended with signal %d, and %s", WTERMSIG (result->status), printed);
  else
    report ("the command exited with status %d, and %s", WEXITSTATUS (result->status), printed);

  if (size > (gsize) 2 * MAX_SHOWN_OUTPUT)
    {
      report_lines (text, MAX_SHOWN_OUTPUT);
      report ("| ...");
      report_lines (text + size - MAX_SHOWN_OUTPUT, MAX_SHOWN_OUTPUT);
    }
  else if (size > 0)
    report_lines (text, size);
}

static guint
start_run (Reduction *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autofree char *status = g_strdup_printf ("run %u...", ++self->n_runs);

  show_status (status);
  return self->n_runs;
}

/* The first run tests the input, and no other run is going on at that time. */
static gboolean
shows_fault (MlattrDocument *candidate, gpointer data)
{
  Reduction *self = data;
  g_auto (TrialResult) result = { 0 };
  g_autoptr (GError) error = NULL;
  gboolean is_first = start_run (self) == 1;
  gboolean has_run = trial_run (&self->trial, candidate, &result, &error);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (!has_run)
    {
      give_up (self, error);
      return FALSE;
    }

  gboolean has_fault = is_fault (&result);
  self->n_timeouts += result.has_timed_out;
  if (is_first && !has_fault)
    report_first_run (&result);
  if (is_first && self->trial.timeout == 0)
    self->trial.timeout = TIMEOUT_FACTOR * result.seconds * (double) self->n_jobs + TIMEOUT_MARGIN;
  return has_fault;
}

/* Results */

static char *
describe_size (Size size)
{
  g_autofree char *bytes = format_size (size.size);

  return g_strdup_printf ("%u operation%s, %s", size.n_operations,
                          size.n_operations == 1 ? "" : "s", bytes);
}

/* The root is saved, and not the document, because only a root can be written as the bare artifact
 * of a jax.export file. */
static gboolean
save_best (MlattrDocument *best, GError **error)
{
  g_autoptr (MlattrOperation) root = mlattr_document_get_root (best, error);
  g_autoptr (GOutputStream) stream = root != NULL ? open_output (output, TRUE, error) : NULL;

  return stream != NULL
         && mlattr_operation_write (root, stream, mlattr_document_get_format (best), NULL, error)
         && commit_output (stream, error);
}

static void
on_smaller (MlattrDocument *best, guint n_operations, guint64 size, gpointer data)
{
  Reduction *self = data;
  g_autoptr (GError) error = NULL;

  if (!save_best (best, &error))
    {
      give_up (self, error);
      return;
    }

  self->after = (Size){ n_operations, size };
  if (self->before.n_operations == 0)
    self->before = self->after;

  g_autofree char *text = describe_size (self->after);
  report ("run %u: %s", self->n_runs, text);
}

static void
report_outcome (const Reduction *self)
{
  g_autofree char *before = describe_size (self->before), *after = describe_size (self->after);

  if (self->n_timeouts > 0)
    report ("%u run%s passed the timeout of %.3g s", self->n_timeouts,
            self->n_timeouts == 1 ? "" : "s", self->trial.timeout);
  report ("%s %s to %s in %u run%s", caught_signal != 0 ? "interrupted; reduced" : "reduced",
          before, after, self->n_runs, self->n_runs == 1 ? "" : "s");
}

/* The command line */

static gboolean
parse_options (double *timeout, guint64 *n_jobs, GError **error)
{
  char *end;

  if (timeout_text != NULL)
    {
      *timeout = g_ascii_strtod (timeout_text, &end);
      if (!(*timeout > 0) || *end != '\0')
        return usage_error (error, "--timeout takes a number of seconds above 0");
    }
  return jobs_text == NULL
         || g_ascii_string_to_unsigned (jobs_text, 10, 1, MLATTR_MAX_JOBS, n_jobs, NULL)
         || usage_error (error, "--jobs takes a number from 1 to %d", MLATTR_MAX_JOBS);
}

/* A problem with the output is reported now, rather than after a long first run. */
static gboolean
check_output (MlattrDocument *document, GError **error)
{
  g_autoptr (GError) misnamed = NULL;
  MlattrFileFormat format;

  if (g_str_equal (output, "-") || g_str_has_prefix (output, "/dev/fd/")
      || g_str_equal (output, "/dev/stdout")
      || (g_file_test (output, G_FILE_TEST_EXISTS)
          && !g_file_test (output, G_FILE_TEST_IS_REGULAR)))
    return usage_error (error, "OUT is written many times, so it must be a regular file");
  if (!mlattr_file_format_from_name (output, &format))
    {
      if (!mlattr_document_check_filename (document, output, &misnamed))
        return usage_error (error, "%s", misnamed->message);
    }
  else if (format != mlattr_document_get_format (document))
    return usage_error (
        error, "cannot write to '%s': that suffix is for another format, and reduce keeps FILE's",
        output);

  g_autoptr (GOutputStream) stream = open_output (output, TRUE, error);
  return stream != NULL;
}

static gboolean
explain_failure (const Reduction *self, const char *path, GError *failure, GError **error)
{
  g_propagate_error (error, g_error_copy (self->error != NULL ? self->error : failure));
  if (self->error != NULL)
    return FALSE;

  if (self->n_runs == 1 && error_text == NULL)
    report ("without --error TEXT, the fault is exit status 0");
  else if (self->n_runs == 1)
    report ("the fault is a failure that prints '%s'", error_text);
  return prefix_filename (path, error);
}

static gboolean
run (char **arguments, GError **error)
{
  Reduction self = { .trial.command = arguments + 1, .n_jobs = 1 };
  g_autoptr (GError) failure = NULL;

  if (!require_output (output, error) || !parse_options (&self.trial.timeout, &self.n_jobs, error))
    return FALSE;

  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  if (document == NULL || !check_output (document, error))
    return FALSE;

  gboolean is_text = mlattr_document_get_format (document) == MLATTR_FILE_FORMAT_TEXT;
  self.trial.filename = is_text ? "candidate.mlir" : "candidate.mlirbc";
  self.trial.cancellable = cancellable = g_cancellable_new ();

  GThread *watcher = start_watching_signals ();
  g_autoptr (MlattrDocument) best = mlattr_document_reduce (
      document, self.n_jobs, shows_fault, &self, on_smaller, &self, cancellable, &failure);
  g_autoptr (GError) callback_error = self.error;
  stop_watching_signals (watcher);

  if (self.before.n_operations > 0)
    report_outcome (&self);
  if (caught_signal != 0)
    {
      /* A shell stops its script only if the command dies of the signal. */
      hide_progress ();
      signal (caught_signal, SIG_DFL);
      raise (caught_signal);
    }
  return best != NULL || explain_failure (&self, arguments[0], failure, error);
}

const Command reduce_command = {
  .name = "reduce",
  .arguments = "FILE -o OUT -- COMMAND...",
  .summary = "Find a small program on which a command still shows a fault",
  .example = "model.mlirbc --error 'failed to legalize' -o small.mlirbc -- iree-compile {} -o "
             "/dev/null",
  .options = options,
  .min_arguments = 2,
  .max_arguments = G_MAXINT,
  .run = run,
};
