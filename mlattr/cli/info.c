/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

#include <jansson.h>

/* A model from JAX has a private function for each `jit` within it. */
#define MAX_FUNCTIONS 20

static gboolean as_json;

static const GOptionEntry options[] = { FLAG_OPTION ("json", as_json, "Print a JSON object"),
                                        G_OPTION_ENTRY_NULL };

static const char *
name_format (MlattrInfo *info)
{
  g_autoptr (GEnumClass) formats = g_type_class_ref (MLATTR_TYPE_FILE_FORMAT);

  return g_enum_get_value (formats, mlattr_info_get_format (info))->value_nick;
}

/* Returns NULL if @type is NULL. */
static char *
format_type (MlattrType *type)
{
  if (type == NULL)
    return NULL;
  if (!as_json)
    return mlattr_immutable_describe (MLATTR_IMMUTABLE (type));

  g_autofree char *whole = mlattr_type_to_string (type);
  return mlattr_escape_text (whole);
}

static json_t *
weights_to_json (MlattrInfo *info, MlattrType *element_type)
{
  return json_pack ("{sI sI sI}", "weights",
                    (json_int_t) mlattr_info_count_weights (info, element_type), "elements",
                    (json_int_t) mlattr_info_count_elements (info, element_type), "size",
                    (json_int_t) mlattr_info_count_bytes (info, element_type));
}

static json_t *
element_types_to_json (MlattrInfo *info)
{
  json_t *object = json_object ();
  gsize n_types;
  MlattrType **types = mlattr_info_get_element_types (info, &n_types);

  for (gsize i = 0; i < n_types; i++)
    {
      g_autofree char *name = format_type (types[i]);

      json_object_set_new (object, name, weights_to_json (info, types[i]));
    }
  return object;
}

static json_t *
functions_to_json (MlattrInfo *info)
{
  json_t *array = json_array ();

  for (guint i = 0; i < mlattr_info_get_n_functions (info); i++)
    {
      g_autofree char *type = format_type (mlattr_info_get_function_type (info, i));

      json_array_append_new (
          array,
          json_pack ("{ss ss?}", "name", mlattr_info_get_function_name (info, i), "type", type));
    }
  return array;
}

/* Takes ownership of @names. */
static json_t *
counts_to_json (MlattrInfo *info, char **names, guint (*count) (MlattrInfo *, const char *))
{
  json_t *object = json_object ();

  for (char **name = names; *name != NULL; name++)
    json_object_set_new (object, *name, json_integer (count (info, *name)));
  g_strfreev (names);
  return object;
}

static void
print_json (MlattrInfo *info)
{
  int version = mlattr_info_get_version (info);
  json_auto_t *object = json_pack ("{ss so ss?}", "format", name_format (info), "version",
                                   version >= 0 ? json_integer (version) : json_null (), "producer",
                                   mlattr_info_get_producer (info));

  json_object_set_new (object, "functions", functions_to_json (info));
  json_object_set_new (
      object, "dialects",
      counts_to_json (info, mlattr_info_list_dialects (info), mlattr_info_count_dialect));
  json_object_set_new (
      object, "operations",
      counts_to_json (info, mlattr_info_list_operations (info), mlattr_info_count_operations));
  json_object_set_new (
      object, "operators",
      counts_to_json (info, mlattr_info_list_operators (info), mlattr_info_count_operator));
  json_object_set_new (
      object, "reaches",
      counts_to_json (info, mlattr_info_list_reaches (info), mlattr_info_count_reaches));
  json_object_update_new (object, weights_to_json (info, NULL));
  json_object_set_new (object, "element_types", element_types_to_json (info));
  json_dumpf (object, stdout, JSON_INDENT (2));
  putchar ('\n');
}

static void
print_format (MlattrInfo *info)
{
  printf ("format: %s", name_format (info));
  if (mlattr_info_get_version (info) >= 0)
    printf (", version %d, from %s", mlattr_info_get_version (info),
            mlattr_info_get_producer (info));
  putchar ('\n');
}

static void
print_functions (MlattrInfo *info)
{
  guint count = mlattr_info_get_n_functions (info);

  if (count > 0)
    puts ("\nFUNCTIONS");
  for (guint i = 0; i < MIN (count, MAX_FUNCTIONS); i++)
    {
      g_autofree char *type = format_type (mlattr_info_get_function_type (info, i));

      printf ("@%s %s\n", mlattr_info_get_function_name (info, i), type != NULL ? type : "?");
    }
  if (count > MAX_FUNCTIONS)
    printf ("and %u more, which --json lists\n", count - MAX_FUNCTIONS);
}

static void
add_count (Table *table, guint64 count)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "%" G_GUINT64_FORMAT, count);
  for (gssize at = (gssize) text->len - 3; at > 0; at -= 3)
    g_string_insert_c (text, at, ',');
  table_add (table, text->str);
}

static void
add_weights (Table *table, MlattrInfo *info, MlattrType *element_type)
{
  g_autofree char *name = format_type (element_type);
  g_autofree char *size = format_size (mlattr_info_count_bytes (info, element_type));

  table_add (table, name != NULL ? name : "total");
  add_count (table, mlattr_info_count_weights (info, element_type));
  add_count (table, mlattr_info_count_elements (info, element_type));
  table_add (table, size);
}

static void
print_weights (MlattrInfo *info)
{
  g_autoptr (Table) table = table_new ("lrrr");
  gsize n_types;
  MlattrType **types = mlattr_info_get_element_types (info, &n_types);

  puts (n_types > 0 ? "" : "\nno weights");
  if (n_types == 0)
    return;

  table_add (table, "WEIGHTS");
  table_add (table, "TENSORS");
  table_add (table, "ELEMENTS");
  table_add (table, "SIZE");
  for (gsize i = 0; i < n_types; i++)
    add_weights (table, info, types[i]);
  if (n_types > 1)
    add_weights (table, info, NULL);
  table_print (table);
}

static void
print_reaches (MlattrInfo *info)
{
  g_auto (GStrv) names = mlattr_info_list_reaches (info);
  g_autoptr (Table) table = table_new ("lr");

  if (*names == NULL)
    return;

  putchar ('\n');
  table_add (table, "WEIGHTS REACH");
  table_add (table, "TENSORS");
  for (char **name = names; *name != NULL; name++)
    {
      table_add (table, *name);
      add_count (table, mlattr_info_count_reaches (info, *name));
    }
  table_print (table);
}

/* A group has the operators that share a prefix. For `torch.operator`, that prefix is not the
 * dialect. */
typedef struct
{
  char *prefix;
  guint count;
  GPtrArray *names;
} Group;

static void
group_free (Group *group)
{
  g_free (group->prefix);
  g_ptr_array_unref (group->names);
  g_free (group);
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  const Group *x = a, *y = b;

  if (x->count != y->count)
    return x->count > y->count ? -1 : 1;
  return strcmp (x->prefix, y->prefix);
}

static void
add_to_group (GHashTable *groups, char *name, guint count)
{
  g_autofree char *prefix = g_strndup (name, strcspn (name, "."));
  Group *group = g_hash_table_lookup (groups, prefix);

  if (group == NULL)
    {
      group = g_new (Group, 1);
      *group = (Group){ g_steal_pointer (&prefix), 0, g_ptr_array_new () };
      g_hash_table_insert (groups, group->prefix, group);
    }
  group->count += count;
  g_ptr_array_add (group->names, name);
}

static void
add_group (Table *table, MlattrInfo *info, const Group *group)
{
  table_add (table, group->prefix);
  add_count (table, group->count);
  for (guint i = 0; i < group->names->len; i++)
    {
      const char *name = group->names->pdata[i], *dot = strchr (name, '.');
      g_autofree char *indented = g_strconcat ("  ", dot != NULL ? dot + 1 : name, NULL);

      table_add (table, indented);
      add_count (table, mlattr_info_count_operator (info, name));
    }
}

static void
print_operations (MlattrInfo *info)
{
  g_auto (GStrv) names = mlattr_info_list_operators (info);
  g_autoptr (GHashTable) groups =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) group_free);
  g_autoptr (Table) table = table_new ("lr");

  if (*names == NULL)
    return;

  for (char **name = names; *name != NULL; name++)
    add_to_group (groups, *name, mlattr_info_count_operator (info, *name));

  g_autoptr (GList) sorted = g_list_sort (g_hash_table_get_values (groups), compare_groups);
  putchar ('\n');
  table_add (table, "OPERATIONS");
  table_add (table, "COUNT");
  for (GList *item = sorted; item != NULL; item = item->next)
    add_group (table, info, item->data);
  table_print (table);
}

static gboolean
run (char **arguments, GError **error)
{
  g_autoptr (MlattrDocument) document = open_document (arguments[0], error);
  if (document == NULL)
    return FALSE;

  g_autoptr (MlattrInfo) info = mlattr_document_get_info (document);
  if (as_json)
    {
      print_json (info);
      return TRUE;
    }

  print_format (info);
  print_functions (info);
  print_weights (info);
  print_reaches (info);
  print_operations (info);
  return TRUE;
}

const Command info_command = {
  .name = "info",
  .arguments = "FILE",
  .summary = "Say what a model is: its format, functions, weights and operations",
  .example = "model.mlirbc",
  .options = options,
  .min_arguments = 1,
  .max_arguments = 1,
  .run = run,
};
