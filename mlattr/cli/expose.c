/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

static char *output, *function;

static const GOptionEntry options[] = {
  TEXT_OPTION ("function", 0, function, "Look only in this function", "NAME"),
  OUTPUT_OPTION (output), G_OPTION_ENTRY_NULL
};

static gboolean
run (char **arguments, GError **error)
{
  if (!require_output (output, error))
    return FALSE;

  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  if (document == NULL)
    return FALSE;

  g_auto (GStrv) notes = NULL;
  g_autoptr (MlattrOperation) exposed = mlattr_document_expose_root (
      document, (const char *const *) arguments + 1, function, &notes, error);
  if (exposed == NULL)
    return prefix_filename (arguments[0], error);
  if (!save_root (exposed, document, arguments[0], output, error))
    return FALSE;

  for (char **note = notes; *note != NULL; note++)
    report ("%s", *note);
  return TRUE;
}

const Command expose_command = {
  .name = "expose",
  .arguments = "FILE SELECTOR... -o OUT",
  .summary = "Make a function also return values from inside it",
  .example = "model.mlirbc '*/tanh' -o probed.mlirbc",
  .options = options,
  .min_arguments = 2,
  .max_arguments = G_MAXINT,
  .run = run,
};
