/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

static char *output;

static const GOptionEntry options[] = { OUTPUT_OPTION (output), G_OPTION_ENTRY_NULL };

static gboolean
save_map (MlattrNameMap *map, GError **error)
{
  g_autoptr (GOutputStream) stream = open_output (output, FALSE, error);

  return stream != NULL && mlattr_name_map_write (map, stream, NULL, error)
         && commit_output (stream, error);
}

static guint
count_weights (MlattrDocument *document)
{
  guint count = 0;

  for (guint i = 0; i < mlattr_document_get_n_constants (document); i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);

      count += mlattr_constant_is_weight (constant);
    }
  return count;
}

static gboolean
run (char **arguments, GError **error)
{
  if (!require_output (output, error))
    return FALSE;

  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  if (document == NULL)
    return FALSE;

  g_autoptr (MlattrWeights) weights = open_weights (arguments[1], error);
  if (weights == NULL)
    return FALSE;

  g_autoptr (MlattrNameMap) map =
      mlattr_document_match (document, weights, NULL, show_progress, "matching", error);
  if (map == NULL || !save_map (map, error))
    return FALSE;

  g_auto (GStrv) omissions = mlattr_name_map_list_omissions (map);
  guint n_matched = mlattr_name_map_get_n_names (map);
  guint n_sought = n_matched + g_strv_length (omissions), n_weights = count_weights (document);
  for (char **omission = omissions; *omission != NULL; omission++)
    report ("left out %s", *omission);
  if (n_sought == n_weights)
    report ("matched %u of %u weights", n_matched, n_sought);
  else
    report ("matched %u of %u constants: the weights, and %u of one float", n_matched, n_sought,
            n_sought - n_weights);
  return TRUE;
}

const Command match_command = {
  .name = "match",
  .arguments = "FILE WEIGHTS -o NAMES.json",
  .summary = "Find a model's weights in a checkpoint, by their values",
  .example = "model.mlirbc model.safetensors -o names.json",
  .options = options,
  .min_arguments = 2,
  .max_arguments = 2,
  .run = run,
};
