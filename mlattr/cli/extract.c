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

static gboolean
check_constant (MlattrConstant *constant, gboolean reads_data, GError **error)
{
  if (!mlattr_constant_check_exportable (constant, error))
    return FALSE;

  g_autoptr (MlattrElementsAttr) value =
      reads_data ? mlattr_constant_get_value (constant, error) : NULL;
  return !reads_data || value != NULL;
}

/* One that is asked for by its name must be written. Others are left out if they cannot be. */
static gboolean
check_named (MlattrDocument *document, char **patterns, gboolean reads_data, GError **error)
{
  for (; *patterns != NULL; patterns++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_lookup (document, *patterns, NULL);

      if (constant != NULL && !check_constant (constant, reads_data, error))
        return FALSE;
    }
  return TRUE;
}

/* Adds to @notes why each constant that is left out is. */
static GPtrArray *
choose_names (MlattrDocument *document,
              char **patterns,
              gboolean reads_data,
              GPtrArray *notes,
              GError **error)
{
  g_autoptr (GPtrArray) constants =
      mlattr_document_select (document, (const char *const *) patterns, error);

  if (constants == NULL || !check_named (document, patterns, reads_data, error))
    return NULL;

  GPtrArray *names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  for (guint i = 0; i < constants->len; i++)
    {
      g_autoptr (GError) obstacle = NULL;

      if (weights_only && !mlattr_constant_is_weight (constants->pdata[i]))
        continue;
      if (check_constant (constants->pdata[i], reads_data, &obstacle))
        g_ptr_array_add (names, g_strdup (mlattr_constant_get_name (constants->pdata[i])));
      else
        g_ptr_array_add (notes, g_strdup (obstacle->message));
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

static gboolean
extract (MlattrDocument *document,
         char **patterns,
         const char *kind,
         gboolean reads_data,
         GError **error)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) names = choose_names (document, patterns, reads_data, notes, error);

  if (names == NULL || !write_constants (document, names, kind, error))
    return FALSE;

  for (guint i = 0; i < notes->len; i++)
    report ("left out %s", (char *) notes->pdata[i]);
  report_quantized (document, names);
  report ("extracted %u of %u constants", names->len, mlattr_document_get_n_constants (document));
  return TRUE;
}

/* Nothing of a regular file is seen before it is whole. */
static gboolean
can_start_over (void)
{
  if (g_str_equal (output, "-") || g_str_has_prefix (output, "/dev/")
      || g_str_has_prefix (output, "/proc/"))
    return FALSE;
  return g_file_test (output, G_FILE_TEST_IS_REGULAR) || !g_file_test (output, G_FILE_TEST_EXISTS);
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

  /* A wrong digit shows only when it is decoded. That is rare, so the data is read twice only after a
   * first try has met one. */
  g_autoptr (GError) failure = NULL;
  if (can_start_over () && extract (document, arguments + 1, kind, FALSE, &failure))
    return TRUE;
  if (failure != NULL && failure->domain != MLATTR_DATA_ERROR)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  return extract (document, arguments + 1, kind, TRUE, error);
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
