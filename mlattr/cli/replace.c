/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

static char *output, **sources;

static const GOptionEntry options[] = {
  { "from", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &sources,
    "Replace each constant that this safetensors file names; may be repeated", "WEIGHTS" },
  OUTPUT_OPTION (output),
  G_OPTION_ENTRY_NULL
};

static gboolean
import_file (MlattrDocument *document, const char *path, GError **error)
{
  g_autoptr (GBytes) bytes = read_input (path, error);

  if (bytes == NULL)
    return FALSE;

  g_autoptr (MlattrWeights) weights = mlattr_weights_new_from_safetensors (bytes, error);
  return (weights != NULL && mlattr_document_import_weights (document, weights, NULL, error))
         || blame_file (path, error);
}

/* Names and paths may both hold `=`, so the first split that gives a known name wins. */
static char *
split_assignment (MlattrDocument *document, const char *assignment)
{
  for (const char *sign = assignment; (sign = strchr (sign, '=')) != NULL; sign++)
    {
      g_autofree char *name = g_strndup (assignment, sign - assignment);

      if (mlattr_document_contains (document, name))
        return g_steal_pointer (&name);
    }
  return g_strndup (assignment, strcspn (assignment, "="));
}

static gboolean
assign (MlattrDocument *document, const char *assignment, GError **error)
{
  g_autofree char *name = split_assignment (document, assignment);
  const char *path = assignment + strlen (name) + 1;
  g_autoptr (GBytes) bytes = read_input (path, error);

  if (bytes == NULL)
    return FALSE;

  g_autoptr (MlattrView) view = mlattr_view_new_from_npy (bytes, error);
  return view != NULL ? mlattr_document_replace_from_view (document, name, view, error)
                      : blame_file (path, error);
}

static gboolean
run (char **arguments, GError **error)
{
  if (sources == NULL && arguments[1] == NULL)
    return usage_error (error, "expected --from WEIGHTS or NAME=ARRAY.npy");
  for (char **assignment = arguments + 1; *assignment != NULL; assignment++)
    if (strchr (*assignment, '=') == NULL)
      return usage_error (error, "expected NAME=ARRAY.npy, found '%s'", *assignment);

  g_autoptr (MlattrDocument) document =
      require_output (output, error) ? open_document (arguments[0], error) : NULL;
  gboolean ok = document != NULL;

  for (char **source = sources; ok && source != NULL && *source != NULL; source++)
    ok = import_file (document, *source, error);
  for (char **assignment = arguments + 1; ok && *assignment != NULL; assignment++)
    ok = assign (document, *assignment, error);
  return ok && save_document (document, output, error);
}

const Command replace_command = { "replace",
                                  "FILE [--from WEIGHTS] [NAME=ARRAY.npy...] -o OUT",
                                  "Give constants new values, all or none",
                                  "model.mlirbc --from tuned.safetensors -o tuned.mlirbc",
                                  options,
                                  1,
                                  G_MAXINT,
                                  run };
