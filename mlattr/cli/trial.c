/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "trial.h"

#include "cli.h"

#include <ftw.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#define MAX_OPEN_FOLDERS 16

typedef struct
{
  GSubprocess *process;
  pid_t group;
  gboolean has_ended;
  gboolean has_timed_out;
} Run;

static int
remove_entry (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  remove (path);
  return 0;
}

static gboolean
write_candidate (MlattrDocument *candidate,
                 const char *path,
                 GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GOutputStream) stream =
      (GOutputStream *) g_file_create (file, G_FILE_CREATE_PRIVATE, cancellable, error);

  return (stream != NULL
          && mlattr_document_write (candidate, stream, cancellable, NULL, NULL, error)
          && g_output_stream_close (stream, cancellable, error))
         || prefix_filename (path, error);
}

static char **
dup_arguments (char **command, const char *path)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  guint n_replaced = 0;

  for (; *command != NULL; command++)
    {
      g_autoptr (GString) argument = g_string_new (*command);

      n_replaced += g_string_replace (argument, "{}", path, 0);
      g_strv_builder_add (builder, argument->str);
    }
  if (n_replaced == 0)
    g_strv_builder_add (builder, path);
  return g_strv_builder_end (builder);
}

/* The command gets a session of its own. It can then be killed together with its children, and
 * Ctrl-C does not reach it, which would look like a crash. */
static void
prepare_child (gpointer data)
{
  setsid ();
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  signal (SIGXFSZ, SIG_DFL);
}

static void
on_ended (GObject *process, GAsyncResult *result, gpointer run)
{
  ((Run *) run)->has_ended = TRUE;
}

static void
kill_group (Run *run)
{
  if (run->group > 0)
    kill (-run->group, SIGKILL);
}

static gboolean
on_timeout (gpointer run)
{
  ((Run *) run)->has_timed_out = TRUE;
  kill_group (run);
  return G_SOURCE_REMOVE;
}

static void
on_cancelled (GCancellable *cancellable, gpointer run)
{
  kill_group (run);
}

static void
wait_for_end (Run *run, double timeout, GCancellable *cancellable)
{
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GMainContextPusher) pusher = g_main_context_pusher_new (context);
  g_autoptr (GSource) timer = g_timeout_source_new ((guint) MIN (timeout * 1000, G_MAXUINT));
  const char *identifier = g_subprocess_get_identifier (run->process);

  /* A process that has ended already has no identifier. */
  run->group = identifier != NULL ? (pid_t) g_ascii_strtoll (identifier, NULL, 10) : 0;
  g_source_set_callback (timer, on_timeout, run, NULL);
  if (timeout > 0)
    g_source_attach (timer, context);

  gulong handler = g_cancellable_connect (cancellable, G_CALLBACK (on_cancelled), run, NULL);
  g_subprocess_wait_async (run->process, NULL, on_ended, run);
  while (!run->has_ended)
    g_main_context_iteration (context, TRUE);
  g_cancellable_disconnect (cancellable, handler);
  kill_group (run);
}

/* The output goes to a file, since a pipe would stay open for as long as any child lives. */
static gboolean
run_in_folder (const Trial *self,
               MlattrDocument *candidate,
               const char *folder,
               TrialResult *result,
               GError **error)
{
  g_autofree char *path = g_build_filename (folder, self->filename, NULL);
  g_autofree char *log = g_build_filename (folder, "printed", NULL);
  g_auto (GStrv) arguments = dup_arguments (self->command, path);
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDERR_MERGE);

  if (!write_candidate (candidate, path, self->cancellable, error))
    return FALSE;

  g_subprocess_launcher_set_stdout_file_path (launcher, log);
  g_subprocess_launcher_set_child_setup (launcher, prepare_child, NULL, NULL);

  gint64 start = g_get_monotonic_time ();
  g_autoptr (GSubprocess) process =
      g_subprocess_launcher_spawnv (launcher, (const char *const *) arguments, error);
  Run run = { .process = process };
  if (process == NULL)
    return FALSE;

  wait_for_end (&run, self->timeout, self->cancellable);
  result->seconds = (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC;
  result->has_timed_out = run.has_timed_out;
  result->status = g_subprocess_get_status (process);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error)
         && (result->output = mlattr_map_file (log, error)) != NULL;
}

gboolean
trial_run (const Trial *self, MlattrDocument *candidate, TrialResult *result, GError **error)
{
  g_autofree char *folder = g_dir_make_tmp ("mlattr-XXXXXX", error);

  if (folder == NULL)
    return FALSE;

  gboolean has_run = run_in_folder (self, candidate, folder, result, error);
  nftw (folder, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
  return has_run;
}

void
trial_result_clear (TrialResult *self)
{
  g_clear_pointer (&self->output, g_bytes_unref);
}
