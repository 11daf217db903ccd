/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static const Command *const commands[] = {
  &info_command,    &list_command,    &show_command,   &ops_command,     &cut_command,
  &extract_command, &replace_command, &match_command,  &strip_command,   &repack_command,
  &reduce_command,  &diff_command,    &layout_command, &convert_command, &expose_command,
  &lift_command,    &freeze_command,
};

static volatile sig_atomic_t error_status = STATUS_FAILED;

static void
print_overview (FILE *stream)
{
  fputs ("Usage: mlattr COMMAND [ARGUMENT...]\n\nReads and changes the tensor constants of an MLIR "
         "file, text or bytecode, of any dialect.\n\n",
         stream);
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stream, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
  fputs ("\n'mlattr COMMAND --help' gives options and an example. A file may be - for a standard "
         "stream.\n",
         stream);
}

static gboolean
run_command (const Command *command, int argc, char **argv, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (command->arguments);
  g_autofree char *name = g_strconcat ("mlattr ", command->name, NULL);
  g_autofree char *example = g_strconcat ("Example:\n  ", name, " ", command->example, "\n", NULL);

  g_auto (GStrv) layouts = NULL, parameters = NULL;
  gboolean wants_help = FALSE;
  const GOptionEntry common_options[] = {
    LIST_OPTION ("parameters", parameters, "The data of a model's IREE parameters; may be repeated",
                 "[SCOPE=]WEIGHTS"),
    LIST_OPTION ("layouts", layouts, "Operations of your own dialect, from mlattr-make-layouts",
                 "FILE"),
    { "help", 'h', 0, G_OPTION_ARG_NONE, &wants_help, "Show this help" },
    G_OPTION_ENTRY_NULL
  };

  g_set_prgname (name);
  g_option_context_set_help_enabled (context, FALSE);
  g_option_context_set_summary (context, command->summary);
  g_option_context_set_description (context, example);
  g_option_context_add_main_entries (context, command->options, NULL);
  g_option_context_add_main_entries (context, common_options, NULL);
  if (!g_option_context_parse (context, &argc, &argv, error))
    return FALSE;

  /* GLib would print the help in the locale's encoding, but all other output is UTF-8. */
  if (wants_help)
    {
      g_autofree char *help = g_option_context_get_help (context, TRUE, NULL);

      fputs (help, stdout);
      return TRUE;
    }

  /* GLib leaves in the `--` that ends the options, if an argument after it starts with a dash. */
  g_autoptr (GPtrArray) arguments = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  for (int i = 1, n_separators = 0; i < argc; i++)
    if (!g_str_equal (argv[i], "--") || n_separators++ > 0)
      g_ptr_array_add (arguments, argv[i]);

  if ((int) arguments->len < command->min_arguments
      || (int) arguments->len > command->max_arguments)
    return usage_error (error, "expected %s", command->arguments);
  return load_layouts (layouts, error) && load_parameters (parameters, error)
         && command->run ((char **) arguments->pdata, error);
}

static gboolean
asks_for_help (const char *argument)
{
  return g_strv_contains ((const char *[]){ "--help", "-h", "help", NULL }, argument);
}

static Status
dispatch (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc < 2)
    {
      print_overview (stderr);
      return STATUS_USAGE;
    }
  if (asks_for_help (argv[1]))
    {
      if (argc == 2 || asks_for_help (argv[2]))
        {
          print_overview (stdout);
          return STATUS_OK;
        }
      argv[1] = argv[2];
      argv[2] = "--help";
    }
  if (g_str_equal (argv[1], "--version"))
    {
      puts ("mlattr " PACKAGE_VERSION);
      return STATUS_OK;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      if (!g_str_equal (argv[1], commands[i]->name))
        continue;
      if (commands[i]->answers_by_status)
        error_status = STATUS_USAGE;
      if (run_command (commands[i], argc - 1, argv + 1, &error))
        return STATUS_OK;

      if (error == NULL)
        return STATUS_FAILED;
      if (error->domain == G_OPTION_ERROR)
        {
          report ("%s; see 'mlattr %s --help'", error->message, argv[1]);
          return STATUS_USAGE;
        }

      report ("%s", error->message);
      return error_status;
    }

  report ("there is no command '%s'; see 'mlattr --help'", argv[1]);
  return STATUS_USAGE;
}

/* Input files are mapped, so reading one that has shrunk raises SIGBUS. */
static void
on_bus_error (int number)
{
  static const char message[] = "mlattr: the file changed while being read\n";
  G_GNUC_UNUSED gssize ignored = write (STDERR_FILENO, message, sizeof message - 1);

  _exit (error_status);
}

int
main (int argc, char **argv)
{
  signal (SIGBUS, on_bus_error);
  signal (SIGPIPE, SIG_DFL);
  signal (SIGXFSZ, SIG_IGN); /* so that passing a limit on file size is an ordinary failure */

  /* Arguments are paths, and loading GIO's modules would take longer than most commands. */
  g_setenv ("GIO_USE_VFS", "local", TRUE);

  Status status = dispatch (argc, argv);

  hide_progress ();
  if (fflush (stdout) == 0 && !ferror (stdout))
    return status;

  report ("cannot write to standard output: %s", g_strerror (errno));
  return error_status;
}
