/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

static char *output, *function, **starts, **ends;
static gboolean wants_each, allows_leftovers;

static const GOptionEntry options[] = {
  OUTPUT_OPTION (output),
  LIST_OPTION ("from", starts, "Start from its results; may be repeated", "SELECTOR"),
  LIST_OPTION ("to",
               ends,
               "Keep what it needs, and return its results; may be repeated",
               "SELECTOR"),
  TEXT_OPTION ("function", 0, function, "Select in this function; alone, keep all of it", "NAME"),
  FLAG_OPTION ("each", wants_each, "Write a file for each distinct operation, into the folder OUT"),
  FLAG_OPTION ("allow-leftovers",
               allows_leftovers,
               "Go on even if a dropped tensor or name must stay in the file"),
  G_OPTION_ENTRY_NULL
};

static MlattrCutFlags
get_flags (void)
{
  return allows_leftovers ? MLATTR_CUT_ALLOW_LEFTOVERS : MLATTR_CUT_DEFAULT;
}

static gboolean
cut_each (MlattrDocument *document, char **arguments, GError **error)
{
  g_autoptr (GFile) folder = mlattr_file_new_for_path (output, error);
  g_auto (GStrv) refusals = NULL;

  if (folder == NULL)
    return FALSE;

  g_auto (GStrv) names =
      mlattr_document_cut_each (document, (const char *const *) arguments + 1, function,
                                get_flags (), folder, &refusals, NULL, error);
  if (names == NULL)
    return (*error)->domain == MLATTR_DATA_ERROR && prefix_filename (arguments[0], error);

  for (char **refusal = refusals; *refusal != NULL; refusal++)
    report ("%s", *refusal);
  report ("wrote %u of %u distinct operations", g_strv_length (names),
          g_strv_length (names) + g_strv_length (refusals));
  return *refusals == NULL;
}

static gboolean
run (char **arguments, GError **error)
{
  if (!require_output (output, error))
    return FALSE;
  if (wants_each && (starts != NULL || ends != NULL))
    return usage_error (error, "--each does not go with --from or --to");
  if (wants_each && g_str_equal (output, "-"))
    return usage_error (error, "--each writes to a folder, not to -");
  if (!wants_each && arguments[1] == NULL && starts == NULL && ends == NULL && function == NULL)
    return usage_error (error, "expected a SELECTOR, --from, --to, --function or --each");

  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  if (document == NULL)
    return FALSE;
  if (wants_each)
    return cut_each (document, arguments, error);

  g_autoptr (MlattrOperation) root = mlattr_document_cut_root (
      document, (const char *const *) arguments + 1, (const char *const *) starts,
      (const char *const *) ends, function, get_flags (), error);
  if (root == NULL)
    return prefix_filename (arguments[0], error);
  return save_root (root, document, arguments[0], output, error);
}

const Command cut_command = {
  .name = "cut",
  .arguments = "FILE [SELECTOR...] -o OUT",
  .summary = "Make a model of some operations, with only what they need",
  .example = "model.mlir --from '*layer_0/tanh' --to '*layer_1/tanh' -o layer.mlir",
  .options = options,
  .min_arguments = 1,
  .max_arguments = G_MAXINT,
  .run = run,
};
