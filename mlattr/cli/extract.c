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
  FLAG_OPTION ("force", is_forced, "Overwrite this model's weights even if some would be lost"),
  G_OPTION_ENTRY_NULL
};

/* One that is asked for by its name must be written. Others are left out if they cannot be. */
static gboolean
check_named (MlattrDocument *document, char **patterns, GError **error)
{
  for (; *patterns != NULL; patterns++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_lookup (document, *patterns, NULL);

      if (constant != NULL && !mlattr_constant_check_exportable (constant, error))
        return FALSE;
    }
  return TRUE;
}

static GPtrArray *
choose_names (MlattrDocument *document, char **patterns, GError **error)
{
  g_autoptr (GPtrArray) constants =
      mlattr_document_select (document, (const char *const *) patterns, error);

  if (constants == NULL || !check_named (document, patterns, error))
    return NULL;

  GPtrArray *names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  for (guint i = 0; i < constants->len; i++)
    {
      g_autoptr (GError) obstacle = NULL;

      if (weights_only && !mlattr_constant_is_weight (constants->pdata[i]))
        continue;
      if (mlattr_constant_check_exportable (constants->pdata[i], &obstacle))
        g_ptr_array_add (names, g_strdup (mlattr_constant_get_name (constants->pdata[i])));
      else
        report ("left out %s", obstacle->message);
    }
  return names;
}

static MlattrView *
read_view (MlattrConstant *constant, GError **error)
{
  if (dequantizes && mlattr_constant_get_quantization (constant) != NULL)
    return mlattr_constant_dequantize (constant, error);

  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, error);
  return value != NULL ? mlattr_elements_attr_get_view (value, error) : NULL;
}

static gboolean
write_npy (MlattrDocument *document, GPtrArray *names, GOutputStream *stream, GError **error)
{
  if (names->len != 1)
    return usage_error (error,
                        "a .npy file holds one constant, not %u: name one, or write safetensors",
                        names->len);

  g_autoptr (MlattrConstant) constant = mlattr_document_lookup (document, names->pdata[0], NULL);
  g_autoptr (MlattrView) view = read_view (constant, error);

  if (MLATTR_IS_SAVE_STREAM (stream))
    mlattr_save_stream_add_source (MLATTR_SAVE_STREAM (stream), G_OBJECT (document));
  return view != NULL && mlattr_view_write_npy (view, stream, NULL, error);
}

static gboolean
write_constants (MlattrDocument *document, GPtrArray *names, const char *kind, GError **error)
{
  const char *const *list = (const char *const *) names->pdata;

  if (!is_forced && !g_str_equal (output, "-")
      && !mlattr_document_check_overwrite (document, list, output, error))
    return FALSE;

  g_autoptr (GOutputStream) stream = open_output (output, TRUE, error);
  if (stream == NULL)
    return FALSE;

  gboolean is_written;
  if (g_str_equal (kind, "npy"))
    is_written = write_npy (document, names, stream, error);
  else if (g_str_equal (kind, "irpa"))
    is_written = mlattr_document_export_irpa (document, list, dequantizes, stream, NULL,
                                              show_progress, "writing", error);
  else if (dequantizes)
    is_written = mlattr_document_export_dequantized (document, list, stream, NULL, show_progress,
                                                     "writing", error);
  else
    is_written = mlattr_document_export_safetensors (document, list, stream, NULL, show_progress,
                                                     "writing", error);
  return is_written && commit_output (stream, error);
}

static void
report_quantized (MlattrDocument *document, GPtrArray *names)
{
  guint count = 0;

  for (guint i = 0; i < names->len; i++)
    {
      g_autoptr (MlattrConstant) constant =
          mlattr_document_lookup (document, names->pdata[i], NULL);

      count += mlattr_constant_get_quantization (constant) != NULL;
    }
  if (count > 0 || dequantizes)
    report ("wrote the %s of %u quantized constant%s",
            dequantizes ? "real values" : "stored integers", count, count == 1 ? "" : "s");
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

  const char *kind = choose_format ();
  if (!g_strv_contains ((const char *[]){ "safetensors", "irpa", "npy", NULL }, kind))
    return usage_error (
        error, "expected OUT to end in .safetensors, .irpa or .npy, or --to to name one of them");

  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  if (document == NULL)
    return FALSE;

  g_autoptr (GPtrArray) names = choose_names (document, arguments + 1, error);
  if (names == NULL || !write_constants (document, names, kind, error))
    return FALSE;

  report_quantized (document, names);
  report ("extracted %u of %u constants", names->len, mlattr_document_get_n_constants (document));
  return TRUE;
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
