/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

#include <jansson.h>
#include <math.h>

/* After a large change to a program, more lines would only bury the constants. */
#define MAX_PROGRAM_LINES 50

static gboolean as_json, is_constants_only;
static char *rtol_text, *atol_text;

static const GOptionEntry options[] = {
  TEXT_OPTION ("rtol", 0, rtol_text, "Let weights and floats be off by this share of B's", "X"),
  TEXT_OPTION ("atol", 0, atol_text, "Let them be off by this much more", "X"),
  FLAG_OPTION ("constants-only", is_constants_only, "Leave the program out"),
  FLAG_OPTION ("json", as_json, "Print a JSON object"), G_OPTION_ENTRY_NULL
};

static gboolean
parse_tolerance (const char *text, double *tolerance, GError **error)
{
  char *end = NULL;

  *tolerance = text != NULL ? g_ascii_strtod (text, &end) : 0;
  if (text != NULL && (end == text || *end != '\0' || !isfinite (*tolerance) || *tolerance < 0))
    return usage_error (error, "a tolerance is a number of 0 or more, such as 1e-5");
  return TRUE;
}

static gboolean
is_about_program (MlattrChange *change)
{
  return mlattr_change_get_before (change) == NULL && mlattr_change_get_after (change) == NULL;
}

static void
print_lines (MlattrComparison *comparison)
{
  guint n_program_lines = 0;

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (comparison)); i++)
    {
      g_autoptr (MlattrChange) change = g_list_model_get_item (G_LIST_MODEL (comparison), i);
      MlattrChangeKind kind = mlattr_change_get_kind (change);
      const char *detail = mlattr_change_get_detail (change);

      if (is_about_program (change) && kind != MLATTR_CHANGE_KIND_UNKNOWN
          && ++n_program_lines > MAX_PROGRAM_LINES)
        continue;
      printf ("%-8s%s%s%s\n", mlattr_change_kind_to_string (kind),
              mlattr_change_get_subject (change), *detail != '\0' ? ": " : "", detail);
    }

  if (n_program_lines > MAX_PROGRAM_LINES)
    printf ("and %u more in the program, which --json lists\n",
            n_program_lines - MAX_PROGRAM_LINES);
  puts (mlattr_comparison_get_summary (comparison));
}

static const char *
get_name (MlattrConstant *constant)
{
  return constant != NULL ? mlattr_constant_get_name (constant) : NULL;
}

static json_t *
finite_or_null (double number)
{
  return isfinite (number) ? json_real (number) : json_null ();
}

static json_t *
change_to_json (MlattrChange *change)
{
  json_t *object = json_pack (
      "{ss ss ss ss? ss?}", "kind", mlattr_change_kind_to_string (mlattr_change_get_kind (change)),
      "subject", mlattr_change_get_subject (change), "detail", mlattr_change_get_detail (change),
      "before", get_name (mlattr_change_get_before (change)), "after",
      get_name (mlattr_change_get_after (change)));

  if (mlattr_change_get_n_different (change) == 0)
    return object;

  json_object_set_new (object, "different", json_integer (mlattr_change_get_n_different (change)));
  json_object_set_new (object, "largest_error",
                       finite_or_null (mlattr_change_get_largest_error (change)));
  json_object_set_new (object, "relative_error",
                       finite_or_null (mlattr_change_get_relative_error (change)));
  return object;
}

static void
print_json (MlattrComparison *comparison)
{
  json_t *changes = json_array ();

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (comparison)); i++)
    {
      g_autoptr (MlattrChange) change = g_list_model_get_item (G_LIST_MODEL (comparison), i);

      json_array_append_new (changes, change_to_json (change));
    }

  json_auto_t *object =
      json_pack ("{ss sb ss sI sI so}", "verdict",
                 mlattr_verdict_to_string (mlattr_comparison_get_verdict (comparison)), "complete",
                 mlattr_comparison_is_complete (comparison), "summary",
                 mlattr_comparison_get_summary (comparison), "constants",
                 (json_int_t) mlattr_comparison_get_n_constants (comparison), "operations",
                 (json_int_t) mlattr_comparison_get_n_operations (comparison), "changes", changes);
  json_dumpf (object, stdout, JSON_INDENT (2));
  putchar ('\n');
}

static gboolean
run (char **arguments, GError **error)
{
  double rtol, atol;

  if (!parse_tolerance (rtol_text, &rtol, error) || !parse_tolerance (atol_text, &atol, error))
    return FALSE;
  if (g_str_equal (arguments[0], "-") && g_str_equal (arguments[1], "-"))
    return usage_error (error, "only one file can be standard input");

  g_autoptr (MlattrDocument) a = open_document (arguments[0], error);
  g_autoptr (MlattrDocument) b = a != NULL ? open_document (arguments[1], error) : NULL;
  if (b == NULL)
    return FALSE;

  g_autoptr (MlattrComparison) comparison = mlattr_comparison_new (
      a, b, rtol, atol, is_constants_only, NULL, show_progress, "comparing", error);
  if (comparison == NULL)
    return FALSE;

  hide_progress ();
  if (as_json)
    print_json (comparison);
  else
    print_lines (comparison);

  if (mlattr_comparison_get_verdict (comparison) == MLATTR_VERDICT_UNKNOWN)
    g_set_error_literal (error, MLATTR_DATA_ERROR, MLATTR_DATA_ERROR_UNSUPPORTED,
                         "cannot tell whether the models are the same");
  return mlattr_comparison_get_verdict (comparison) == MLATTR_VERDICT_SAME;
}

const Command diff_command = {
  .name = "diff",
  .arguments = "A B",
  .summary = "Compare two models: their constants, and the program around them",
  .example = "before.mlirbc after.mlirbc --rtol 1e-5",
  .options = options,
  .min_arguments = 2,
  .max_arguments = 2,
  .run = run,
  .answers_by_status = TRUE,
};
