/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-role-table-private.h>

#include <mlattr/ir/mlattr-program-attributes-private.h>

#include <string.h>

/* No name in the table is as long as this. */
#define KEY_SIZE 64

/* Gives the name under which the table has an operation. @key is room for it. */
static const char *
get_key (const MlattrProgram *self, guint operation, char *key)
{
  const char *name = mlattr_program_get_operator (self, operation);

  if (g_str_has_prefix (name, "torch.aten."))
    {
      int length = strlen ("torch.aten.") + strcspn (name + strlen ("torch.aten."), ".");

      g_snprintf (key, KEY_SIZE, "%.*s", length, name);
      return key;
    }
  if (!g_str_has_prefix (name, "vhlo.") && !g_str_has_prefix (name, "mhlo."))
    return name;

  const char *rest = strchr (name, '.'), *version = *name == 'v' ? g_strrstr (rest, "_v") : NULL;
  g_snprintf (key, KEY_SIZE, "stablehlo%.*s", version != NULL ? (int) (version - rest) : KEY_SIZE,
              rest);
  return key;
}

static GHashTable *
index_operand_rows (void)
{
  GHashTable *rows = g_hash_table_new (g_str_hash, g_str_equal);

  for (const MlattrOperandRow *row = mlattr_operand_rows; row->dialect != NULL; row++)
    {
      g_auto (GStrv) names = g_strsplit (row->operations, " ", -1);

      for (char **name = names; *name != NULL; name++)
        g_hash_table_insert (rows, g_strconcat (row->dialect, ".", *name, NULL),
                             (gpointer) row->roles);
    }
  return rows;
}

const char *
mlattr_program_get_roles (const MlattrProgram *self, guint operation)
{
  static GHashTable *rows;
  char key[KEY_SIZE];

  if (g_once_init_enter (&rows))
    g_once_init_leave (&rows, index_operand_rows ());
  return g_hash_table_lookup (rows, get_key (self, operation, key)) ?: "";
}

MlattrRole
mlattr_roles_get (const char *roles, guint index, guint n_operands)
{
  gsize n_roles = strcspn (roles, "*");

  if (n_operands > n_roles && roles[n_roles] != '*')
    return MLATTR_ROLE_UNKNOWN;
  return roles[MIN (index, n_roles - 1)];
}

MlattrRole
mlattr_program_get_operand_role (const MlattrProgram *self, guint operation, guint index)
{
  return mlattr_roles_get (mlattr_program_get_roles (self, operation), index,
                           mlattr_program_get_operation (self, operation)->n_operands);
}

gboolean
mlattr_program_passes_value_on (const MlattrProgram *self, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (self, operation);

  return data->n_operands > 0 && data->n_results > 0
         && mlattr_program_get_operand_role (self, operation, 0) == MLATTR_ROLE_PASSED;
}

/* A list that is NULL has every word. */
static gboolean
has_word (const char *list, const char *word)
{
  if (list == NULL)
    return TRUE;

  gsize length = strlen (word);
  for (const char *p = list; length > 0 && (p = strstr (p, word)) != NULL; p += length)
    if ((p == list || p[-1] == ' ') && (p[length] == ' ' || p[length] == '\0'))
      return TRUE;
  return FALSE;
}

MlattrRole
mlattr_program_get_attribute_role (const MlattrProgram *self,
                                   guint operation,
                                   const char *attribute)
{
  char room[KEY_SIZE];
  const char *key = get_key (self, operation, room);

  attribute = attribute != NULL ? attribute : "value";
  for (const MlattrAttributeRow *row = mlattr_attribute_rows; row->role != 0; row++)
    if (has_word (row->operations, key) && has_word (row->attributes, attribute)
        && (row->condition == NULL
            || mlattr_program_find_attribute (self, operation, row->condition) != NULL))
      return row->role;
  return MLATTR_ROLE_UNKNOWN;
}
