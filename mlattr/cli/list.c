/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

#include <jansson.h>
#include <math.h>

#define MAX_SHOWN_USERS 3

static gboolean weights_only, with_users, with_statistics, as_json;
static char *min_size_text, *sort_key;

static const GOptionEntry options[] = {
  FLAG_OPTION ("weights", weights_only, "Leave out constants that are no weights"),
  FLAG_OPTION ("users",
               with_users,
               "Add each constant's owner, and the operations that it reaches"),
  FLAG_OPTION ("stats", with_statistics, "Read the data, and add its statistics and a hash"),
  TEXT_OPTION ("min-size",
               0,
               min_size_text,
               "Leave out constants below this size, such as 64K",
               "N"),
  TEXT_OPTION ("sort", 0, sort_key, "Sort by size, largest first, or by name", "size|name"),
  FLAG_OPTION ("json", as_json, "Print an array of JSON objects"),
  G_OPTION_ENTRY_NULL
};

typedef struct
{
  MlattrConstant *constant;
  const char *type;         /* NULL if it cannot be read */
  const char *quantization; /* for JSON */
  MlattrStatistics *statistics;
  char *hash;
  GError *error;
} Row;

static void
row_clear (Row *row)
{
  g_clear_object (&row->statistics);
  g_free (row->hash);
  g_clear_error (&row->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Row, row_clear)

static int
compare_constants (gconstpointer a, gconstpointer b)
{
  MlattrConstant *x = *(MlattrConstant *const *) a, *y = *(MlattrConstant *const *) b;

  if (g_str_equal (sort_key, "name"))
    return strcmp (mlattr_constant_get_name (x), mlattr_constant_get_name (y));
  return (mlattr_constant_get_size (x) < mlattr_constant_get_size (y))
         - (mlattr_constant_get_size (x) > mlattr_constant_get_size (y));
}

/* A constant that cannot be read is always listed, since it might pass any filter. */
static gboolean
is_wanted (MlattrConstant *constant, guint64 min_size)
{
  if (!mlattr_constant_check (constant, NULL))
    return TRUE;
  return mlattr_constant_get_size (constant) >= min_size
         && (!weights_only || mlattr_constant_is_weight (constant));
}

static GPtrArray *
choose_constants (MlattrDocument *document, char **patterns, guint64 min_size, GError **error)
{
  g_autoptr (GPtrArray) matches =
      mlattr_document_select (document, (const char *const *) patterns, error);

  if (matches == NULL)
    return NULL;

  GPtrArray *constants = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < matches->len; i++)
    if (is_wanted (matches->pdata[i], min_size))
      g_ptr_array_add (constants, g_object_ref (matches->pdata[i]));
  if (sort_key != NULL)
    g_ptr_array_sort (constants, compare_constants);
  return constants;
}

/* Models repeat a few types, so @types keeps the text of each. */
static const char *
format_type (gpointer type, GHashTable *types)
{
  char *text = g_hash_table_lookup (types, type);

  if (text == NULL && type != NULL)
    {
      g_autofree char *whole = as_json ? mlattr_type_to_string (MLATTR_TYPE (type)) : NULL;

      text = whole != NULL ? mlattr_escape_text (whole)
                           : mlattr_immutable_describe (MLATTR_IMMUTABLE (type));
      g_hash_table_insert (types, type, text);
    }
  return text;
}

static char *
compute_hash (MlattrConstant *constant)
{
  g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, NULL);

  return value != NULL ? mlattr_elements_attr_compute_checksum (value, NULL, NULL) : NULL;
}

static Row
make_row (MlattrConstant *constant, GHashTable *types)
{
  Row row = { constant, format_type (mlattr_constant_get_value_type (constant), types) };

  if (as_json)
    row.quantization = format_type (mlattr_constant_get_quant_type (constant), types);
  if (!mlattr_constant_check (constant, &row.error) || !with_statistics)
    return row;

  row.hash = compute_hash (constant);
  if (mlattr_constant_check_exportable (constant, NULL))
    row.statistics = mlattr_constant_get_statistics (constant, 0, NULL, &row.error);
  return row;
}

static const struct
{
  const char *heading;
  const char *key;
  double (*get) (MlattrStatistics *statistics);
} measures[] = {
  { "MIN", "min", mlattr_statistics_get_minimum },
  { "MAX", "max", mlattr_statistics_get_maximum },
  { "MEAN", "mean", mlattr_statistics_get_mean },
  { "STD", "std", mlattr_statistics_get_standard_deviation },
};

static const struct
{
  const char *heading;
  const char *key;
  guint64 (*get) (MlattrStatistics *statistics);
  gboolean is_alarming;
} counts[] = {
  { "ZEROS", "zeros", mlattr_statistics_get_n_zeros },
  { "NAN", "nans", mlattr_statistics_get_n_nans, TRUE },
  { "INF", "infinities", mlattr_statistics_get_n_infinities, TRUE },
};

/* A Jansson object for each row would take most of the time, so Jansson spells only floats and the
 * strings that need escapes. */

/* Takes ownership of @value. NULL is written as `null`. */
static void
append_value (GString *line, json_t *value)
{
  g_autofree char *text = value != NULL ? json_dumps (value, JSON_ENCODE_ANY) : NULL;

  g_string_append (line, text != NULL ? text : "null");
  json_decref (value);
}

static GString *
append_key (GString *line, const char *key)
{
  if (line->str[line->len - 1] != '{')
    g_string_append_c (line, ',');
  g_string_append_c (line, '"');
  return g_string_append (g_string_append (line, key), "\":");
}

static void
append_string (GString *line, const char *key, const char *text)
{
  const char *end = text;

  append_key (line, key);
  while (end != NULL && g_ascii_isprint (*end) && *end != '"' && *end != '\\')
    end++;
  if (end == NULL || *end != '\0')
    {
      append_value (line, json_string (text));
      return;
    }
  g_string_append_c (line, '"');
  g_string_append_len (line, text, end - text);
  g_string_append_c (line, '"');
}

static void
append_integer (GString *line, const char *key, gint64 number)
{
  char text[24];

  g_snprintf (text, sizeof text, "%" G_GINT64_FORMAT, number);
  g_string_append (append_key (line, key), text);
}

static void
append_statistics (GString *line, MlattrStatistics *statistics)
{
  for (gsize i = 0; i < G_N_ELEMENTS (measures); i++)
    {
      double value = measures[i].get (statistics);

      append_value (append_key (line, measures[i].key),
                    isfinite (value) ? json_real (value) : NULL);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    append_integer (line, counts[i].key, counts[i].get (statistics));
}

/* Takes ownership of @users. */
static void
append_users (GString *line, const char *key, GPtrArray *users)
{
  g_string_append (append_key (line, key), "[");
  for (guint i = 0; i < users->len; i++)
    {
      MlattrUser *user = users->pdata[i];

      g_string_append (line, i > 0 ? ",{" : "{");
      append_string (line, "operation", user->operation);
      append_string (line, "operator", user->operator_name);
      append_string (line, "location", user->location);
      g_string_append_c (line, '}');
    }
  g_string_append_c (line, ']');
  g_ptr_array_unref (users);
}

static void
append_context (GString *line, MlattrConstant *constant)
{
  append_string (line, "owner", mlattr_constant_get_owner (constant));
  append_string (line, "attribute", mlattr_constant_get_attribute (constant));
  append_string (line, "function", mlattr_constant_get_function (constant));
  g_string_append (append_key (line, "weight"),
                   mlattr_constant_is_weight (constant) ? "true" : "false");
  append_string (line, "operator", mlattr_constant_get_operator (constant));
  append_users (line, "users", mlattr_constant_get_users (constant));
  append_users (line, "reaches", mlattr_constant_get_reaches (constant));
}

static void
append_parameter (GString *line, MlattrConstant *constant)
{
  g_autofree char *scope = mlattr_constant_dup_scope (constant);
  g_autofree char *key = mlattr_constant_dup_key (constant);

  if (key == NULL)
    return;
  append_string (line, "scope", scope);
  append_string (line, "key", key);
}

static void
print_json (const Row *row, gboolean is_first)
{
  MlattrConstant *constant = row->constant;
  g_autoptr (GString) line = g_string_sized_new (1000);

  g_string_append (line, is_first ? "[\n{" : ",\n{");
  append_string (line, "name", mlattr_constant_get_name (constant));
  append_string (line, "type", row->type);
  append_string (line, "storage",
                 mlattr_storage_to_string (mlattr_constant_get_storage (constant)));
  append_integer (line, "size", mlattr_constant_get_size (constant));
  append_integer (line, "offset", mlattr_constant_get_offset (constant));
  if (mlattr_constant_get_line (constant) != 0)
    append_integer (line, "line", mlattr_constant_get_line (constant));
  append_string (line, "quantization", row->quantization);
  append_parameter (line, constant);
  append_context (line, constant);
  if (row->statistics != NULL)
    append_statistics (line, row->statistics);
  if (row->hash != NULL)
    append_string (line, "hash", row->hash);
  if (row->error != NULL)
    append_string (line, "error", row->error->message);
  g_string_append_c (line, '}');

  hide_progress ();
  fputs (line->str, stdout);
}

static Table *
begin_table (void)
{
  g_autofree char *alignments =
      g_strconcat ("lllr", with_statistics ? "rrrrrrrl" : "", with_users ? "ll" : "", NULL);
  Table *table = table_new (alignments);

  table_add (table, "NAME");
  table_add (table, "TYPE");
  table_add (table, "STORAGE");
  table_add (table, "SIZE");
  for (gsize i = 0; with_statistics && i < G_N_ELEMENTS (measures); i++)
    table_add (table, measures[i].heading);
  for (gsize i = 0; with_statistics && i < G_N_ELEMENTS (counts); i++)
    table_add (table, counts[i].heading);
  if (with_statistics)
    table_add (table, "HASH");
  if (with_users)
    {
      table_add (table, "OWNER");
      table_add (table, "USERS");
    }
  return table;
}

static void
add_statistics (Table *table, MlattrStatistics *statistics)
{
  char text[32] = "";

  for (gsize i = 0; i < G_N_ELEMENTS (measures); i++)
    {
      if (statistics != NULL)
        g_snprintf (text, sizeof text, "%.4g", measures[i].get (statistics));
      table_add (table, text);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    {
      guint64 count = statistics != NULL ? counts[i].get (statistics) : 0;
      gboolean is_highlighted = counts[i].is_alarming && count > 0;

      if (statistics != NULL)
        g_snprintf (text, sizeof text, "%s%" G_GUINT64_FORMAT, is_highlighted ? "! " : "", count);
      (is_highlighted ? table_add_highlighted : table_add) (table, text);
    }
}

static void
add_context (Table *table, MlattrConstant *constant)
{
  const char *owner = mlattr_constant_get_operator (constant);
  const char *attribute = mlattr_constant_get_attribute (constant);
  guint n_users;
  g_autoptr (GPtrArray) users =
      mlattr_constant_get_first_reaches (constant, MAX_SHOWN_USERS, &n_users);
  g_autoptr (GString) text = g_string_new (owner != NULL ? owner : "?");

  if (attribute != NULL && !g_str_equal (attribute, "value")
      && !g_str_has_suffix (attribute, ".value"))
    g_string_append_printf (text, " {%s}", attribute);
  table_add (table, text->str);

  g_string_truncate (text, 0);
  for (guint i = 0; i < users->len; i++)
    {
      MlattrUser *user = users->pdata[i];

      g_string_append_printf (text, "%s%s", i > 0 ? ", " : "", user->operator_name);
      if (user->location != NULL)
        g_string_append_printf (text, " at %s", user->location);
    }
  if (n_users > users->len)
    g_string_append_printf (text, " and %u more", n_users - users->len);
  table_add (table, text->str);
}

static void
add_row (Table *table, const Row *row)
{
  g_autofree char *size = format_size (mlattr_constant_get_size (row->constant));

  table_add (table, mlattr_constant_get_name (row->constant));
  table_add (table, row->type != NULL ? row->type : "?");
  if (row->error != NULL)
    table_add_highlighted (table, "unreadable");
  else
    table_add (table, mlattr_storage_to_string (mlattr_constant_get_storage (row->constant)));
  table_add (table, size);
  if (with_statistics)
    {
      add_statistics (table, row->statistics);
      table_add (table, row->hash != NULL ? row->hash : "");
    }
  if (with_users)
    add_context (table, row->constant);
}

static gboolean
print_constants (GPtrArray *constants, const char *path)
{
  g_autoptr (GHashTable) types = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (Table) table = begin_table ();
  gboolean are_all_readable = TRUE;
  guint64 total = 0;
  guint n_dequantized = 0;

  for (guint i = 0; i < constants->len; i++)
    {
      g_auto (Row) row = make_row (constants->pdata[i], types);

      if (as_json)
        print_json (&row, i == 0);
      else
        add_row (table, &row);
      if (row.error != NULL)
        report ("%s: %s", path, row.error->message);
      else
        total += mlattr_constant_get_size (row.constant);
      are_all_readable &= row.error == NULL;
      if (row.statistics != NULL && mlattr_constant_get_quant_type (row.constant) != NULL)
        n_dequantized++;
      if (with_statistics)
        show_progress (i + 1, constants->len, "reading");
    }

  g_autofree char *total_text = format_size (total);
  if (as_json)
    puts (constants->len > 0 ? "\n]" : "[]");
  else
    {
      table_print (table);
      printf ("total: %u constant%s, %s\n", constants->len, constants->len == 1 ? "" : "s",
              total_text);
      if (n_dequantized > 0)
        printf ("the statistics of %u quantized constant%s are of real values\n", n_dequantized,
                n_dequantized == 1 ? "" : "s");
    }
  return are_all_readable;
}

static gboolean
run (char **arguments, GError **error)
{
  guint64 min_size = 0;

  if (sort_key != NULL && !g_str_equal (sort_key, "size") && !g_str_equal (sort_key, "name"))
    return usage_error (error, "--sort takes size or name");

  if (!parse_size (min_size_text, &min_size, error))
    return FALSE;

  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  if (document == NULL)
    return FALSE;

  g_autoptr (GPtrArray) constants = choose_constants (document, arguments + 1, min_size, error);
  return constants != NULL && print_constants (constants, arguments[0]);
}

const Command list_command = {
  .name = "list",
  .arguments = "FILE [NAME or GLOB...]",
  .summary = "List the constants of a model",
  .example = "model.mlirbc '*layer_1*' --weights --users",
  .options = options,
  .min_arguments = 1,
  .max_arguments = G_MAXINT,
  .run = run,
};
