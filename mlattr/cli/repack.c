/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

/* A blob costs a key and some padding, so smaller data is not worth moving. */
#define DEFAULT_MIN_SIZE 1024

static char *output, *min_size_text, *storage_name, *scope, *archive;
static gboolean is_forced;

static const GOptionEntry options[] = {
  OUTPUT_OPTION (output),
  TEXT_OPTION ("storage", 0, storage_name, "Where the data is to go", "inline|resource|parameter"),
  ARCHIVE_OPTION (archive),
  FORCE_OPTION (is_forced),
  TEXT_OPTION ("scope", 0, scope, "The scope of new parameters; the default is model", "NAME"),
  TEXT_OPTION ("min-size",
               0,
               min_size_text,
               "Leave constants below this size; the default is 0 for inline, and otherwise 1K",
               "N"),
  G_OPTION_ENTRY_NULL
};

static gboolean
choose_storage (MlattrStorage *storage, GError **error)
{
  if (g_strcmp0 (storage_name, "inline") == 0)
    *storage = MLATTR_STORAGE_INLINE;
  else if (g_strcmp0 (storage_name, "resource") == 0)
    *storage = MLATTR_STORAGE_RESOURCE;
  else if (g_strcmp0 (storage_name, "parameter") == 0)
    *storage = MLATTR_STORAGE_PARAMETER;
  else
    return usage_error (error, "expected --storage inline, resource or parameter");

  if (*storage == MLATTR_STORAGE_PARAMETER)
    return archive != NULL || usage_error (error, "expected --archive OUT.irpa");
  if (archive != NULL || scope != NULL)
    return usage_error (error, "--archive and --scope are for --storage parameter");
  return TRUE;
}

static gboolean
run (char **arguments, GError **error)
{
  MlattrStorage storage;

  if (!choose_storage (&storage, error))
    return FALSE;

  guint64 min_size = storage == MLATTR_STORAGE_INLINE ? 0 : DEFAULT_MIN_SIZE;
  if (!require_output (output, error) || !parse_size (min_size_text, &min_size, error))
    return FALSE;

  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  if (document == NULL)
    return FALSE;

  g_autoptr (MlattrBatch) batch = mlattr_batch_new (document);
  if (scope != NULL && !mlattr_batch_set_scope (batch, scope, error))
    return FALSE;
  if (!mlattr_batch_repack_weights (batch, storage, min_size, NULL, error))
    return FALSE;

  /* Without this, a small model would fail only for having no parameters. */
  guint n_moved, n_weights, n_others;
  mlattr_batch_count (batch, &n_moved, &n_weights, &n_others);
  if (storage == MLATTR_STORAGE_PARAMETER && n_moved == 0 && min_size > 0)
    report ("found no weight to move of %" G_GUINT64_FORMAT " bytes or more: see --min-size",
            min_size);
  return save_batch (document, batch, "moved", output, archive, is_forced, error);
}

const Command repack_command = {
  .name = "repack",
  .arguments = "FILE -o OUT --storage inline|resource|parameter",
  .summary = "Move weights between dense, dense_resource and an IREE archive",
  .example = "model.mlir -o packed.mlir --storage resource",
  .options = options,
  .min_arguments = 1,
  .max_arguments = 1,
  .run = run,
};
