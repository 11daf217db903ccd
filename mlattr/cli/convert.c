/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

static char *output, *format_name, *version_text;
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
  G_OPTION_ENTRY_NULL
};

static gboolean
choose_format (MlattrFileFormat *format, guint64 *version, GError **error)
{
  if (format_name != NULL)
    *format =
        g_str_equal (format_name, "text") ? MLATTR_FILE_FORMAT_TEXT : MLATTR_FILE_FORMAT_BYTECODE;
  if (format_name != NULL
          ? *format != MLATTR_FILE_FORMAT_TEXT && !g_str_equal (format_name, "bytecode")
          : !guess_format (output, format))
    return usage_error (error,
                        "expected OUT to end in .mlir or .mlirbc, or --to text or --to bytecode");
  if (*format == MLATTR_FILE_FORMAT_TEXT ? version_text != NULL : is_generic)
    return usage_error (error, "--generic is for text, and --bytecode-version for bytecode");
  return version_text == NULL
         || g_ascii_string_to_unsigned (version_text, 10, 0, MLATTR_BYTECODE_VERSION, version, NULL)
         || usage_error (error, "--bytecode-version takes a number from 0 to %d",
                         MLATTR_BYTECODE_VERSION);
}

static MlattrOperation *
read_module (GBytes *bytes, GError **error)
{
  if (mlattr_is_safetensors (bytes))
    {
      g_autoptr (MlattrWeights) weights = mlattr_weights_new_from_safetensors (bytes, error);
      return weights != NULL ? mlattr_weights_to_module (weights, error) : NULL;
    }

  g_autoptr (MlattrDocument) document = mlattr_document_new_from_bytes (bytes, error);
  return document != NULL ? mlattr_document_get_root (document, error) : NULL;
}

static gboolean
run (char **arguments, GError **error)
{
  MlattrFileFormat format;
  guint64 version = MLATTR_BYTECODE_VERSION;
  g_autoptr (GBytes) bytes =
      require_output (output, error) && choose_format (&format, &version, error)
          ? read_input (arguments[0], error)
          : NULL;

  if (bytes == NULL)
    return FALSE;

  g_autoptr (MlattrOperation) module = read_module (bytes, error);
  if (module == NULL)
    return blame_file (arguments[0], error);

  g_autoptr (GOutputStream) stream =
      open_output (output, format == MLATTR_FILE_FORMAT_BYTECODE, error);
  return stream != NULL
         && (format == MLATTR_FILE_FORMAT_TEXT
                 ? mlattr_operation_print (module, stream, is_generic, NULL, error)
                 : mlattr_operation_write_bytecode (module, stream, version, NULL, error))
         && commit_output (stream, error);
}

const Command convert_command = {
  "convert",
  "FILE -o OUT",
  "Convert between text and bytecode, or make a module from safetensors",
  "model.mlir -o model.mlirbc",
  options,
  1,
  1,
  run
};
