/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

static char *output, *format_name, *version_text, *elide_text;
static gboolean is_generic;

static const GOptionEntry options[] = {
  OUTPUT_OPTION (output),
  TEXT_OPTION ("to",
               0,
               format_name,
               "The form, if OUT ends in neither .mlir nor .mlirbc",
               "text|bytecode"),
  TEXT_OPTION ("bytecode-version",
               0,
               version_text,
               "From 0, which MLIR 16 needs, to 6, the default",
               "N"),
  FLAG_OPTION ("generic", is_generic, "Write every operation in the generic form"),
  TEXT_OPTION ("elide",
               0,
               elide_text,
               "For reading: leave out tensors of more than N elements",
               "N"),
  G_OPTION_ENTRY_NULL
};

typedef struct
{
  MlattrFileFormat format;
  guint64 version;
  gint64 elide;
} Target;

static gboolean
choose_format (MlattrFileFormat *format, GError **error)
{
  if (g_strcmp0 (format_name, "text") == 0)
    *format = MLATTR_FILE_FORMAT_TEXT;
  else if (g_strcmp0 (format_name, "bytecode") == 0)
    *format = MLATTR_FILE_FORMAT_BYTECODE;
  else if (format_name != NULL || !mlattr_file_format_from_name (output, format))
    return usage_error (error,
                        "expected OUT to end in .mlir or .mlirbc, or --to text or --to bytecode");
  return TRUE;
}

static gboolean
choose_target (Target *target, GError **error)
{
  *target = (Target){ .version = MLATTR_BYTECODE_VERSION, .elide = MLATTR_ELIDE_NOTHING };
  if (!require_output (output, error) || !choose_format (&target->format, error))
    return FALSE;

  if (target->format == MLATTR_FILE_FORMAT_TEXT && version_text != NULL)
    return usage_error (error, "--bytecode-version is for bytecode");
  if (target->format == MLATTR_FILE_FORMAT_BYTECODE && (is_generic || elide_text != NULL))
    return usage_error (error, "--generic and --elide are for text");

  if (version_text != NULL
      && !g_ascii_string_to_unsigned (version_text, 10, 0, MLATTR_BYTECODE_VERSION,
                                      &target->version, NULL))
    return usage_error (error, "--bytecode-version takes a number from 0 to %d",
                        MLATTR_BYTECODE_VERSION);
  if (elide_text != NULL
      && !g_ascii_string_to_signed (elide_text, 10, 0, G_MAXINT64, &target->elide, NULL))
    return usage_error (error, "--elide takes a number of elements");
  return TRUE;
}

static gboolean
convert (MlattrDocument *document, const Target *target, GOutputStream *stream, GError **error)
{
  if (target->elide != MLATTR_ELIDE_NOTHING
      && mlattr_document_get_format (document) == MLATTR_FILE_FORMAT_WEIGHTS)
    return usage_error (error, "--elide is for a model: use 'mlattr list' to look at weights");
  if (target->format == MLATTR_FILE_FORMAT_TEXT)
    return mlattr_document_print (document, stream, is_generic, target->elide, NULL, error);

  g_autoptr (MlattrOperation) module = mlattr_document_get_root (document, error);
  return module != NULL
         && mlattr_operation_write_bytecode (module, stream, target->version, NULL, error);
}

static gboolean
run (char **arguments, GError **error)
{
  Target target;

  if (!choose_target (&target, error))
    return FALSE;

  /* On a standard stream, a person may be typing the input or reading the output. */
  if (!g_str_equal (arguments[0], "-") && !g_str_equal (output, "-"))
    show_activity ("converting");

  /* The document is never freed, because freeing a large one takes half as long as converting
   * it. */
  static MlattrDocument *volatile document;
  document = open_document (arguments[0], error);
  if (document == NULL)
    return FALSE;

  g_autoptr (GOutputStream) stream =
      open_output (output, target.format == MLATTR_FILE_FORMAT_BYTECODE, error);
  if (stream == NULL)
    return FALSE;

  g_autoptr (GError) failure = NULL;
  if (convert (document, &target, stream, &failure))
    return commit_output (stream, error);
  if (g_error_matches (failure, MLATTR_DATA_ERROR, MLATTR_DATA_ERROR_WOULD_LOSE))
    return usage_error (error, "%s", failure->message);

  if (failure->domain == MLATTR_DATA_ERROR)
    prefix_filename (arguments[0], &failure);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

const Command convert_command = {
  .name = "convert",
  .arguments = "FILE -o OUT",
  .summary = "Convert between text and bytecode, or make a module from weights",
  .example = "model.mlir -o model.mlirbc",
  .options = options,
  .min_arguments = 1,
  .max_arguments = 1,
  .run = run,
};
