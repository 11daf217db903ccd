/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

static char *output, *format;
static gboolean weights_only, dequantizes, is_forced;

static const GOptionEntry options[] = {
  OUTPUT_OPTION (output),
  TEXT_OPTION ("to",
               0,
               format,
               "The format, if the name of OUT does not give it",
               "safetensors|irpa|npy"),
  FLAG_OPTION ("weights", weights_only, "Leave out constants that are no weights"),
  FLAG_OPTION ("dequantize", dequantizes, "Write the real values of quantized constants"),
  FORCE_OPTION (is_forced),
  G_OPTION_ENTRY_NULL
};

static void
report_quantized (MlattrDocument *document, char **names)
{
  guint count = 0;

  for (; *names != NULL; names++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_lookup (document, *names, NULL);

      count += mlattr_constant_get_quant_type (constant) != NULL;
    }
  if (count > 0 || dequantizes)
    report ("wrote the %s of %u quantized constant%s",
            dequantizes ? "real values" : "stored integers", count, count == 1 ? "" : "s");
}

static void
report_outcome (MlattrDocument *document, MlattrExtraction *extraction)
{
  g_auto (GStrv) names = mlattr_extraction_list_names (extraction);
  g_auto (GStrv) skipped = mlattr_extraction_list_skipped (extraction);
  g_auto (GStrv) damaged = mlattr_extraction_list_damaged (extraction);

  for (char **note = skipped; *note != NULL; note++)
    report ("left out %s", *note);
  for (char **note = damaged; *note != NULL; note++)
    report ("left out %s", *note);
  report_quantized (document, names);
  report ("extracted %u of %u constants", g_strv_length (names),
          mlattr_document_get_n_constants (document));
}

static gboolean
check_count (MlattrExtraction *extraction, MlattrExtractFormat kind, GError **error)
{
  g_auto (GStrv) names = mlattr_extraction_list_names (extraction);
  guint count = g_strv_length (names);

  if (kind != MLATTR_EXTRACT_FORMAT_NPY || count == 1)
    return TRUE;
  return usage_error (
      error, "a .npy file holds one constant, not %u: name one, or write safetensors", count);
}

static gboolean
extract (MlattrDocument *document, char **patterns, MlattrExtractFormat kind, GError **error)
{
  MlattrExtractFlags flags = MLATTR_EXTRACT_DEFAULT;

  if (weights_only)
    flags |= MLATTR_EXTRACT_WEIGHTS_ONLY;
  if (dequantizes)
    flags |= MLATTR_EXTRACT_DEQUANTIZE;

  g_autoptr (MlattrExtraction) extraction = mlattr_extraction_new (
      document, *patterns != NULL ? (const char *const *) patterns : NULL, flags, error);
  if (extraction == NULL || !check_count (extraction, kind, error))
    return FALSE;
  mlattr_extraction_set_force (extraction, is_forced);

  g_autoptr (GOutputStream) stream = open_output (output, TRUE, error);
  if (stream == NULL
      || !mlattr_extraction_write (extraction, kind, stream, NULL, show_progress, "writing", error)
      || !commit_output (stream, error))
    return FALSE;

  report_outcome (document, extraction);
  return TRUE;
}

static const char *
choose_format (void)
{
  const char *dot = strrchr (output, '.');

  if (format != NULL)
    return format;
  if (g_str_equal (output, "-"))
    return "safetensors";
  return dot != NULL ? dot + 1 : "";
}

static gboolean
run (char **arguments, GError **error)
{
  if (!require_output (output, error))
    return FALSE;

  g_autoptr (GEnumClass) formats = g_type_class_ref (MLATTR_TYPE_EXTRACT_FORMAT);
  const GEnumValue *kind = g_enum_get_value_by_nick (formats, choose_format ());
  if (kind == NULL)
    return usage_error (
        error, "expected OUT to end in .safetensors, .irpa or .npy, or --to to name one of them");

  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  return document != NULL && extract (document, arguments + 1, kind->value, error);
}

const Command extract_command = {
  .name = "extract",
  .arguments = "FILE [NAME or GLOB...] -o OUT",
  .summary = "Write constants as safetensors, .irpa or .npy",
  .example = "model.mlirbc 'fc1.*' -o fc1.safetensors",
  .options = options,
  .min_arguments = 1,
  .max_arguments = G_MAXINT,
  .run = run,
};
