/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

static char *output, **sources, *map_path, *archive;
static gboolean by_name, ignores_extra, requires_all, is_for_all_users, quantizes, is_forced;

static const GOptionEntry options[] = {
  LIST_OPTION ("from",
               sources,
               "Replace each constant that this file has a tensor for; may be repeated",
               "WEIGHTS"),
  TEXT_OPTION ("map",
               0,
               map_path,
               "Which tensor each constant takes, as match writes it",
               "NAMES.json"),
  FLAG_OPTION ("by-name", by_name, "Trust the names of weights that came from another model"),
  FLAG_OPTION ("ignore-extra",
               ignores_extra,
               "Pass over tensors that the model has no constant for"),
  FLAG_OPTION ("require-all", requires_all, "Fail unless every weight gets values"),
  FLAG_OPTION ("all-users",
               is_for_all_users,
               "Let an edit reach all operations of an unknown dialect that share it"),
  FLAG_OPTION ("quantize", quantizes, "Take real values for quantized constants"),
  ARCHIVE_OPTION (archive),
  FORCE_OPTION (is_forced),
  OUTPUT_OPTION (output),
  G_OPTION_ENTRY_NULL
};

static gboolean
import_file (MlattrBatch *batch, const char *path, GError **error)
{
  g_autoptr (MlattrWeights) weights = open_weights (path, error);
  MlattrImportFlags flags = MLATTR_IMPORT_DEFAULT;

  if (weights == NULL)
    return FALSE;
  if (by_name)
    flags |= MLATTR_IMPORT_BY_NAME;
  if (ignores_extra)
    flags |= MLATTR_IMPORT_IGNORE_EXTRA;

  if (!mlattr_batch_import_weights (batch, weights, flags, NULL, error))
    return prefix_filename (path, error);
  return TRUE;
}

static gboolean
use_map (MlattrBatch *batch, GError **error)
{
  g_autoptr (MlattrNameMap) map = open_name_map (map_path, error);

  mlattr_batch_set_name_map (batch, map);
  return map != NULL;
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
assign (MlattrDocument *document, MlattrBatch *batch, const char *assignment, GError **error)
{
  g_autofree char *name = split_assignment (document, assignment);
  const char *path = assignment + strlen (name) + 1;
  g_autoptr (GBytes) bytes = read_input (path, error);

  if (bytes == NULL)
    return FALSE;

  g_autoptr (MlattrConstant) constant = mlattr_document_lookup (document, name, error);
  if (constant == NULL)
    return FALSE;

  MlattrShapedType *type = mlattr_constant_get_value_type (constant);
  g_autoptr (MlattrView) view = mlattr_view_new_from_npy_for (
      bytes, type != NULL ? mlattr_shaped_type_get_element_type (type) : NULL, error);
  if (view == NULL)
    return prefix_filename (path, error);
  return mlattr_batch_replace_from_view (batch, name, view, error);
}

static void
report_clamped (MlattrBatch *batch)
{
  guint64 n_values, n_clamped;

  mlattr_batch_count_quantized (batch, &n_values, &n_clamped);
  report ("quantized %" G_GUINT64_FORMAT " values, and clamped %" G_GUINT64_FORMAT " of them",
          n_values, n_clamped);
}

static gboolean
run (char **arguments, GError **error)
{
  if (sources == NULL && arguments[1] == NULL)
    return usage_error (error, "expected --from WEIGHTS or NAME=ARRAY.npy");
  if (sources == NULL && map_path != NULL)
    return usage_error (error, "--map is for --from WEIGHTS");
  for (char **assignment = arguments + 1; *assignment != NULL; assignment++)
    if (strchr (*assignment, '=') == NULL)
      return usage_error (error, "expected NAME=ARRAY.npy, found '%s'", *assignment);
  if (!require_output (output, error))
    return FALSE;

  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  if (document == NULL)
    return FALSE;

  g_autoptr (MlattrBatch) batch = mlattr_batch_new (document);
  mlattr_batch_set_all_users (batch, is_for_all_users);
  if (map_path != NULL && !use_map (batch, error))
    return FALSE;
  mlattr_batch_set_quantize (batch, quantizes);
  for (char **source = sources; source != NULL && *source != NULL; source++)
    if (!import_file (batch, *source, error))
      return FALSE;
  for (char **assignment = arguments + 1; *assignment != NULL; assignment++)
    if (!assign (document, batch, *assignment, error))
      return FALSE;

  if (requires_all && !mlattr_batch_require_all_weights (batch, error))
    return FALSE;

  /* The weights are counted only for --from, since only a checkpoint can leave some out
   * unnoticed. */
  if (!save_batch (document, batch, sources != NULL ? "replaced" : NULL, output, archive, is_forced,
                   error))
    return FALSE;

  if (sources == NULL)
    report ("replaced %u constant%s", g_strv_length (arguments + 1), arguments[2] ? "s" : "");
  if (quantizes)
    report_clamped (batch);
  return TRUE;
}

const Command replace_command = {
  .name = "replace",
  .arguments = "FILE [--from WEIGHTS] [NAME=ARRAY.npy...] -o OUT",
  .summary = "Give constants new values, all or none",
  .example = "model.mlirbc --from tuned.safetensors -o tuned.mlirbc",
  .options = options,
  .min_arguments = 1,
  .max_arguments = G_MAXINT,
  .run = run,
};
