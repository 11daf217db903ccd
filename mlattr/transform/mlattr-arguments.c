/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-arguments-private.h>

#include <mlattr/base/mlattr-limits.h>

/* If several arguments have the same name, the one with the highest of these values gets it. */
typedef enum
{
  NAMED_BY_TAIL,
  NAMED_BY_PATH,
  NAMED_EXACTLY,
} Naming;

typedef struct
{
  Naming naming;
  guint position;
  guint other_position; /* another argument that is named in the same way, or MLATTR_NO_INDEX */
} NamedArgument;

char *
mlattr_dup_argument_name (const MlattrProgram *program, guint argument)
{
  MlattrLocation *location = mlattr_program_read_location (
      program, mlattr_program_get_value (program, argument)->location);
  gsize length = 0;
  const guint8 *name = MLATTR_IS_NAME_LOC (location) ? mlattr_string_attr_get_data (
                           mlattr_name_loc_get_name (MLATTR_NAME_LOC (location)), &length)
                                                     : NULL;

  if (length == 0 || length > MLATTR_MAX_KEY_LENGTH)
    return NULL;

  GString *text = g_string_new (NULL);
  mlattr_append_escaped (text, (const char *) name, length);
  return g_string_free (text, FALSE);
}

/* Returns `p.a.0` for `p['a'][0]`. Sets @root_length to that of the `p`. */
static char *
dup_path (const char *name, gsize *root_length)
{
  GString *path = g_string_new (NULL);
  char quote = '\0';

  *root_length = strcspn (name, "[.");
  for (const char *p = name; *p != '\0'; p++)
    {
      if (quote != '\0' && (*p != quote || p[1] != ']'))
        g_string_append_c (path, *p);
      else if (*p == '\'' || *p == '"')
        quote = quote == '\0' ? *p : '\0';
      else if (*p != ']')
        g_string_append_c (path, *p == '[' ? '.' : *p);
    }
  return g_string_free (path, FALSE);
}

static void
add_name (GHashTable *index, const char *name, Naming naming, guint position)
{
  NamedArgument *existing = g_hash_table_lookup (index, name);
  NamedArgument argument = { naming, position, MLATTR_NO_INDEX };

  if (existing == NULL)
    g_hash_table_insert (index, g_strdup (name), g_memdup2 (&argument, sizeof argument));
  else if (existing->naming < naming)
    *existing = argument;
  else if (existing->naming == naming && existing->position != position)
    existing->other_position = position;
}

GHashTable *
mlattr_index_arguments (const MlattrProgram *program, guint block)
{
  GHashTable *index = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  guint position = 0;

  MLATTR_FOR_EACH_ARGUMENT (argument, program, block)
    {
      g_autofree char *numbered = g_strdup_printf ("arg%u", position);
      g_autofree char *name = mlattr_dup_argument_name (program, argument);

      add_name (index, numbered, NAMED_EXACTLY, position);
      if (name != NULL)
        {
          gsize root_length;
          g_autofree char *path = dup_path (name, &root_length);

          add_name (index, name, NAMED_EXACTLY, position);
          add_name (index, path, NAMED_BY_PATH, position);
          if (root_length < strlen (path))
            add_name (index, path + root_length + 1, NAMED_BY_TAIL, position);
        }
      position++;
    }
  return index;
}

gboolean
mlattr_find_argument (GHashTable *index, const char *name, guint *position, GError **error)
{
  g_autofree char *escaped = mlattr_escape_text (name), *quoted = mlattr_quote (name, -1);
  const NamedArgument *argument = g_hash_table_lookup (index, escaped);

  if (argument == NULL)
    return mlattr_fail (error, NOT_FOUND, "no argument is named %s", quoted);

  *position = argument->position;
  return argument->other_position == MLATTR_NO_INDEX
         || mlattr_fail (error, INVALID, "%s may mean arg%u or arg%u: say which with --map", quoted,
                         argument->position, argument->other_position);
}
