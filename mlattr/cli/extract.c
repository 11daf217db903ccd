/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

static char *output, *format;

static const GOptionEntry options[] = { OUTPUT_OPTION (output),
                                        TEXT_OPTION (
                                            "to",
                                            0,
                                            format,
                                            "The format, if the name of OUT does not give it",
                                            "safetensors|npy"),
                                        G_OPTION_ENTRY_NULL };

/* A name that is a constant's means that one, even if it looks like a pattern. */
static gboolean
mark_matches (MlattrDocument *document, const char *pattern, GHashTable *matches, GError **error)
{
  gboolean is_found = FALSE;

  if (strpbrk (pattern, "*?") == NULL || mlattr_document_contains (document, pattern))
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_lookup (document, pattern, error);

      if (constant == NULL || !mlattr_constant_check_exportable (constant, error))
        return FALSE;
      g_hash_table_add (matches, g_steal_pointer (&constant));
      return TRUE;
    }

  for (guint i = 0; i < mlattr_document_get_n_constants (document); i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);

      if (!g_pattern_match_simple (pattern, mlattr_constant_get_name (constant)))
        continue;
      g_hash_table_add (matches, g_steal_pointer (&constant));
      is_found = TRUE;
    }
  if (!is_found)
    g_set_error (error, MLATTR_DATA_ERROR, MLATTR_DATA_ERROR_NOT_FOUND, "no constant matches '%s'",
                 pattern);
  return is_found;
}

static GPtrArray *
choose_names (MlattrDocument *document,
              char **patterns,

              GError **error)
{
  g_autoptr (GHashTable) matches = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);

  for (char **pattern = patterns; *pattern != NULL; pattern++)
    if (!mark_matches (document, *pattern, matches, error))
      return NULL;

  GPtrArray *names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  for (guint i = 0; i < mlattr_document_get_n_constants (document); i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);
      g_autoptr (GError) obstacle = NULL;

      if (*patterns != NULL && !g_hash_table_contains (matches, constant))
        continue;
      if (mlattr_constant_check_exportable (constant, &obstacle))
        g_ptr_array_add (names, g_strdup (mlattr_constant_get_name (constant)));
      else
        report ("left out %s", obstacle->message);
    }
  return names;
}

static gboolean
write_npy (MlattrDocument *document, GPtrArray *names, GOutputStream *stream, GError **error)
{
  if (names->len != 1)
    return usage_error (error,
                        "a .npy file holds one constant, not %u: name one, or write safetensors",
                        names->len);

  g_autoptr (MlattrConstant) constant = mlattr_document_lookup (document, names->pdata[0], NULL);
  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, error);
  g_autoptr (MlattrView) view = value != NULL ? mlattr_elements_attr_get_view (value, error) : NULL;

  return view != NULL && mlattr_view_write_npy (view, stream, NULL, error);
}

static gboolean
run (char **arguments, GError **error)
{

  if (!require_output (output, error))
    return FALSE;

  const char *dot = strrchr (output, '.');
  const char *kind = format != NULL              ? format
                     : g_str_equal (output, "-") ? "safetensors"
                     : dot != NULL               ? dot + 1
                                                 : "";
  gboolean is_npy = g_str_equal (kind, "npy");

  if (!is_npy && !g_str_equal (kind, "safetensors"))
    return usage_error (error,
                        "expected OUT to end in .safetensors or .npy, or --to to name one of them");

  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  g_autoptr (GPtrArray) names =
      document != NULL ? choose_names (document, arguments + 1, error) : NULL;
  g_autoptr (GOutputStream) stream = names != NULL ? open_output (output, TRUE, error) : NULL;

  return stream != NULL
         && (is_npy ? write_npy (document, names, stream, error)
                    : mlattr_document_export_safetensors (
                        document, (const char *const *) names->pdata, stream, NULL, show_progress,
                        "writing", error))
         && commit_output (stream, error);
}

const Command extract_command = { "extract",
                                  "FILE [NAME or GLOB...] -o OUT",
                                  "Write constants as safetensors or .npy",
                                  "model.mlirbc 'fc1.*' -o fc1.safetensors",
                                  options,
                                  1,
                                  G_MAXINT,
                                  run };
