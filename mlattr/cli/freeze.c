/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

static char *output, **sources, *map_path, *function;
static gboolean ignores_extra;

static const GOptionEntry options[] = {
  LIST_OPTION ("from",
               sources,
               "Freeze each argument that this file has a tensor for; may be repeated",
               "WEIGHTS"),
  TEXT_OPTION ("map", 0, map_path, "Which tensor each argument takes", "NAMES.json"),
  FLAG_OPTION ("ignore-extra", ignores_extra, "Pass over tensors that no argument takes"),
  TEXT_OPTION ("function", 0, function, "The function, if it is not main or the only one", "NAME"),
  OUTPUT_OPTION (output),
  G_OPTION_ENTRY_NULL
};

static gboolean
import_files (MlattrFreezer *freezer, GError **error)
{
  g_autoptr (MlattrNameMap) map = NULL;

  if (map_path != NULL && (map = open_name_map (map_path, error)) == NULL)
    return FALSE;

  for (char **path = sources; path != NULL && *path != NULL; path++)
    {
      g_autoptr (MlattrWeights) weights = open_weights (*path, error);

      if (weights == NULL)
        return FALSE;
      if (!mlattr_freezer_import_weights (freezer, weights, map, ignores_extra, error))
        return prefix_filename (*path, error);
    }
  return TRUE;
}

static gboolean
assign (MlattrFreezer *freezer, const char *assignment, GError **error)
{
  const char *path = strchr (assignment, '=') + 1;
  g_autofree char *name = g_strndup (assignment, path - 1 - assignment);
  g_autoptr (MlattrShapedType) type = mlattr_freezer_dup_value_type (freezer, name, error);
  g_autoptr (GBytes) bytes = type != NULL ? read_input (path, error) : NULL;

  if (bytes == NULL)
    return FALSE;

  g_autoptr (MlattrView) view =
      mlattr_view_new_from_npy_for (bytes, mlattr_shaped_type_get_element_type (type), error);
  return (view != NULL && mlattr_freezer_set_value (freezer, name, view, error))
         || prefix_filename (path, error);
}

static gboolean
run (char **arguments, GError **error)
{
  if (sources == NULL && arguments[1] == NULL)
    return usage_error (error, "expected --from WEIGHTS or ARGUMENT=ARRAY.npy");
  if (sources == NULL && map_path != NULL)
    return usage_error (error, "--map is for --from WEIGHTS");
  for (char **assignment = arguments + 1; *assignment != NULL; assignment++)
    if (strchr (*assignment, '=') == NULL)
      return usage_error (error, "expected ARGUMENT=ARRAY.npy, found '%s'", *assignment);
  if (!require_output (output, error))
    return FALSE;

  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  if (document == NULL)
    return FALSE;

  g_autoptr (MlattrFreezer) freezer = mlattr_freezer_new (document, function, error);
  if (freezer == NULL)
    return prefix_filename (arguments[0], error);
  if (!import_files (freezer, error))
    return FALSE;
  for (char **assignment = arguments + 1; *assignment != NULL; assignment++)
    if (!assign (freezer, *assignment, error))
      return FALSE;

  g_autoptr (MlattrOperation) frozen = mlattr_freezer_freeze_root (freezer, error);
  if (frozen == NULL)
    return prefix_filename (arguments[0], error);
  if (!save_root (frozen, document, arguments[0], output, error))
    return FALSE;

  g_auto (GStrv) notes = mlattr_freezer_list_notes (freezer);
  for (char **note = notes; *note != NULL; note++)
    report ("%s", *note);
  return TRUE;
}

const Command freeze_command = {
  .name = "freeze",
  .arguments = "FILE [--from WEIGHTS] [ARGUMENT=ARRAY.npy...] -o OUT",
  .summary = "Turn arguments into constants",
  .example = "bare.mlirbc --from weights.safetensors -o model.mlirbc",
  .options = options,
  .min_arguments = 1,
  .max_arguments = G_MAXINT,
  .run = run,
};
