/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

#include <jansson.h>

static char *function;
static gboolean as_json;

static const GOptionEntry options[] = {
  TEXT_OPTION ("function", 0, function, "Look only in this function", "NAME"),
  FLAG_OPTION ("json", as_json, "Print every operation, as an array of JSON objects"),
  G_OPTION_ENTRY_NULL
};

static json_t *
make_array (MlattrListingLine *line, guint count, char *(*dup) (MlattrListingLine *, guint))
{
  json_t *array = json_array ();

  for (guint i = 0; i < count; i++)
    {
      g_autofree char *text = dup (line, i);

      json_array_append_new (array, text != NULL ? json_string (text) : json_null ());
    }
  return array;
}

static json_t *
make_id (int id)
{
  return id >= 0 ? json_sprintf ("op%d", id) : json_null ();
}

static char *
dup_json (MlattrListingLine *line)
{
  json_auto_t *object = json_pack (
      "{so ss ss ss? so so so ss?}", "id", make_id (mlattr_listing_line_get_id (line)), "name",
      mlattr_listing_line_get_name (line), "operator", mlattr_listing_line_get_operator (line),
      "function", mlattr_listing_line_get_function (line), "parent",
      make_id (mlattr_listing_line_get_parent_id (line)), "operands",
      make_array (line, mlattr_listing_line_get_n_operands (line), mlattr_listing_line_dup_operand),
      "results",
      make_array (line, mlattr_listing_line_get_n_results (line),
                  mlattr_listing_line_dup_result_type),
      "location", mlattr_listing_line_get_location (line));

  return json_dumps (object, JSON_COMPACT);
}

static gboolean
run (char **arguments, GError **error)
{
  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  if (document == NULL)
    return FALSE;

  g_autoptr (MlattrListing) listing = mlattr_document_list_operations (
      document, (const char *const *) arguments + 1, function,
      as_json ? MLATTR_LISTING_ALL : MLATTR_LISTING_DEFAULT, error);
  if (listing == NULL)
    return FALSE;

  guint n_lines = mlattr_listing_get_n_lines (listing);
  fputs (as_json ? "[\n" : "", stdout);
  for (guint i = 0; i < n_lines; i++)
    {
      g_autoptr (MlattrListingLine) line = mlattr_listing_get_line (listing, i, NULL);
      g_autofree char *text = as_json ? dup_json (line) : mlattr_listing_line_to_string (line);

      fputs (text, stdout);
      fputs (as_json && i + 1 < n_lines ? ",\n" : "\n", stdout);
    }
  fputs (as_json ? "]\n" : "", stdout);
  return TRUE;
}

const Command ops_command = {
  .name = "ops",
  .arguments = "FILE [SELECTOR...]",
  .summary = "Show the program, one short line for each operation",
  .example = "model.mlirbc '*layer_1*'",
  .options = options,
  .min_arguments = 1,
  .max_arguments = G_MAXINT,
  .run = run,
};
