/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

/* A blob costs a key and some padding, which less data than this is not worth. */
#define DEFAULT_MIN_SIZE 1024

static char *output, *min_size_text, *storage_name;

static const GOptionEntry options[] = {
  OUTPUT_OPTION (output),
  TEXT_OPTION ("storage", 0, storage_name, "Where the data is to go", "inline|resource"),
  TEXT_OPTION ("min-size",
               0,
               min_size_text,
               "Leave constants below this size; the default is 1K for resources, and 0 for inline",
               "N"),
  G_OPTION_ENTRY_NULL
};

static gboolean
run (char **arguments, GError **error)
{
  gboolean to_inline = g_strcmp0 (storage_name, "inline") == 0;
  guint64 min_size = to_inline ? 0 : DEFAULT_MIN_SIZE;

  if (!to_inline && g_strcmp0 (storage_name, "resource") != 0)
    return usage_error (error, "expected --storage inline or --storage resource");
  if (!require_output (output, error) || !parse_size (min_size_text, &min_size, error))
    return FALSE;

  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  if (document == NULL)
    return FALSE;

  g_autoptr (MlattrBatch) batch = mlattr_batch_new (document);
  MlattrStorage storage = to_inline ? MLATTR_STORAGE_INLINE : MLATTR_STORAGE_RESOURCE;
  return mlattr_batch_repack_weights (batch, storage, min_size, NULL, error)
         && save_batch (document, batch, "moved", output, error);
}

const Command repack_command = {
  .name = "repack",
  .arguments = "FILE -o OUT --storage inline|resource",
  .summary = "Move weights between dense and dense_resource",
  .example = "model.mlir -o packed.mlir --storage resource",
  .options = options,
  .min_arguments = 1,
  .max_arguments = 1,
  .run = run,
};
