/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

static char *output, *min_size_text, *fill, *seed_text, **keep, *archive;
static gboolean to_zeros, is_anonymous, allows_leftovers, is_forced;

static const GOptionEntry options[] = {
  OUTPUT_OPTION (output),
  TEXT_OPTION ("fill",
               0,
               fill,
               "Give every weight data, for compilers that need it",
               "zeros|random"),
  TEXT_OPTION ("seed", 0, seed_text, "Pick other random values", "N"),
  FLAG_OPTION ("zeros", to_zeros, "The same as --fill zeros"),
  ARCHIVE_OPTION (archive),
  FORCE_OPTION (is_forced),
  LIST_OPTION ("keep", keep, "Leave the constants that match; may be repeated", "GLOB"),
  TEXT_OPTION ("min-size", 0, min_size_text, "Leave weights below this size, such as 1K", "N"),
  FLAG_OPTION ("anonymous", is_anonymous, "Also drop names, paths and comments, and round floats"),
  FLAG_OPTION ("allow-leftovers",
               allows_leftovers,
               "Go on even if something that may be data remains"),
  G_OPTION_ENTRY_NULL
};

static gboolean
parse_flags (MlattrStripFlags *flags, guint64 *seed, GError **error)
{
  gboolean is_random = g_strcmp0 (fill, "random") == 0;

  if (fill != NULL && !is_random && !g_str_equal (fill, "zeros"))
    return usage_error (error, "--fill takes zeros or random");
  if (is_random && to_zeros)
    return usage_error (error, "--zeros does not go with --fill random");
  if (seed_text != NULL && !is_random)
    return usage_error (error, "--seed needs --fill random");
  if (seed_text != NULL && !g_ascii_string_to_unsigned (seed_text, 10, 0, G_MAXUINT64, seed, NULL))
    return usage_error (error, "--seed takes a whole number");
  if (archive != NULL && fill == NULL && !to_zeros)
    return usage_error (error, "--archive needs --fill");

  if (is_random)
    *flags |= MLATTR_STRIP_RANDOM;
  else if (fill != NULL || to_zeros)
    *flags |= MLATTR_STRIP_ZEROS;
  if (is_anonymous)
    *flags |= MLATTR_STRIP_ANONYMOUS;
  if (archive != NULL)
    *flags |= MLATTR_STRIP_KEEP_PARAMETERS;
  if (allows_leftovers)
    *flags |= MLATTR_STRIP_ALLOW_LEFTOVERS;
  return TRUE;
}

static gboolean
run (char **arguments, GError **error)
{
  MlattrStripFlags flags = MLATTR_STRIP_DEFAULT;
  guint64 min_size = 0, seed = 0;

  if (!require_output (output, error) || !parse_size (min_size_text, &min_size, error)
      || !parse_flags (&flags, &seed, error))
    return FALSE;

  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  if (document == NULL)
    return FALSE;

  g_autoptr (MlattrBatch) batch = mlattr_batch_new (document);
  if (!mlattr_batch_strip_weights (batch, flags, min_size, seed, (const char *const *) keep, NULL,
                                   error))
    return prefix_filename (arguments[0], error);
  return save_batch (document, batch, "stripped", output, archive, is_forced, error);
}

const Command strip_command = {
  .name = "strip",
  .arguments = "FILE -o OUT",
  .summary = "Drop the weights, and keep a model that compiles",
  .example = "model.mlir -o reproducer.mlir --fill random --anonymous",
  .options = options,
  .min_arguments = 1,
  .max_arguments = 1,
  .run = run,
};
