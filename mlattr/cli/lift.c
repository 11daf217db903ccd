/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

static char *output, *weights_path;
static gboolean is_forced;

static const GOptionEntry options[] = {
  TEXT_OPTION ("weights-to",
               0,
               weights_path,
               "Where to write their data, as safetensors or .irpa",
               "WEIGHTS"),
  FORCE_OPTION (is_forced),
  TEXT_OPTION ("output", 'o', output, "Where to write the model", "OUT"),
  G_OPTION_ENTRY_NULL,
};

static gboolean
write_weights (MlattrDocument *document, char **names, GOutputStream *stream, GError **error)
{
  MlattrExtractFormat format = g_str_has_suffix (weights_path, ".irpa")
                                   ? MLATTR_EXTRACT_FORMAT_IRPA
                                   : MLATTR_EXTRACT_FORMAT_SAFETENSORS;
  g_autoptr (MlattrExtraction) extraction =
      mlattr_extraction_new (document, (const char *const *) names, MLATTR_EXTRACT_DEFAULT, error);

  if (extraction == NULL)
    return FALSE;
  mlattr_extraction_set_force (extraction, is_forced);
  return mlattr_extraction_write (extraction, format, stream, NULL, show_progress, "writing",
                                  error);
}

/* OUT may be FILE, so the weights must be on the disk before it is replaced. */
static gboolean
save_both (MlattrDocument *document,
           const char *path,
           MlattrOperation *lifted,
           char **names,
           GError **error)
{
  g_autoptr (GOutputStream) model = open_output (output, TRUE, error);
  g_autoptr (GOutputStream) weights =
      model != NULL ? open_output (weights_path, TRUE, error) : NULL;

  return weights != NULL && write_weights (document, names, weights, error)
         && write_root (lifted, path, model, output, error)
         && mlattr_save_stream_commit_after (MLATTR_SAVE_STREAM (model),
                                             MLATTR_SAVE_STREAM (weights), NULL, error);
}

static guint
count_other_weights (MlattrDocument *document, char **names)
{
  g_autoptr (MlattrInfo) info = mlattr_document_get_info (document);
  guint count = mlattr_info_count_weights (info, NULL);

  for (; *names != NULL; names++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_lookup (document, *names, NULL);

      count -= mlattr_constant_is_weight (constant);
    }
  return count;
}

static gboolean
run (char **arguments, GError **error)
{
  if (!require_output (output, error))
    return FALSE;
  if (weights_path == NULL)
    return usage_error (error, "expected --weights-to WEIGHTS");
  if (g_str_equal (output, "-") || g_str_equal (weights_path, "-"))
    return usage_error (error, "a model and its weights are written to files, not to -");

  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  if (document == NULL)
    return FALSE;

  g_auto (GStrv) names = NULL;
  g_autoptr (MlattrOperation) lifted =
      mlattr_document_lift_root (document, (const char *const *) arguments + 1, &names, error);
  if (lifted == NULL)
    return prefix_filename (arguments[0], error);
  if (!save_both (document, arguments[0], lifted, names, error))
    return FALSE;

  report ("constants that became arguments: %u; weights that stay in the model: %u",
          g_strv_length (names), count_other_weights (document, names));
  return TRUE;
}

const Command lift_command = {
  .name = "lift",
  .arguments = "FILE [NAME or GLOB...] --weights-to WEIGHTS -o OUT",
  .summary = "Turn weights into arguments",
  .example = "model.mlirbc --weights-to weights.safetensors -o bare.mlirbc",
  .options = options,
  .min_arguments = 1,
  .max_arguments = G_MAXINT,
  .run = run,
};
