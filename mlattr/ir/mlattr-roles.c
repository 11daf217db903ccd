/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-role-table-private.h>

#include <mlattr/ir/mlattr-program-attributes-private.h>

#include <string.h>

/* No name in the table is as long as this. */
#define KEY_SIZE 64

/* Gives the name under which the table has an operation. The result may point into @key, which must
 * have KEY_SIZE bytes. */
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

/* These find the row of a name, since searching the tables for each operation would be slow. */
typedef struct
{
  GHashTable *operand_roles; /* an operation → its letters */
  GHashTable *by_operation;  /* an operation → its MlattrAttributeRow */
  GHashTable *by_attribute;  /* an attribute → its MlattrAttributeRow */
} Index;

/* Maps each of @names, with @prefix before it, to @value. */
static void
add_names (GHashTable *table, const char *prefix, const char *names, gconstpointer value)
{
  g_auto (GStrv) words = g_strsplit (names, " ", -1);

  for (char **word = words; *word != NULL; word++)
    g_hash_table_insert (table, g_strconcat (prefix, *word, NULL), (gpointer) value);
}

static Index *
index_new (void)
{
  Index *self = g_new (Index, 1);

  self->operand_roles = g_hash_table_new (g_str_hash, g_str_equal);
  self->by_operation = g_hash_table_new (g_str_hash, g_str_equal);
  self->by_attribute = g_hash_table_new (g_str_hash, g_str_equal);

  for (const MlattrOperandRow *row = mlattr_operand_rows; row->dialect != NULL; row++)
    {
      g_autofree char *prefix = g_strconcat (row->dialect, ".", NULL);

      add_names (self->operand_roles, prefix, row->operations, row->roles);
    }
  for (const MlattrAttributeRow *row = mlattr_attribute_rows; row->role != 0; row++)
    if (row->operations != NULL)
      add_names (self->by_operation, "", row->operations, row);
    else
      add_names (self->by_attribute, "", row->attributes, row);
  return self;
}

static const Index *
get_index (void)
{
  static Index *shared;

  if (g_once_init_enter (&shared))
    g_once_init_leave (&shared, index_new ());
  return shared;
}

const char *
mlattr_program_get_roles (const MlattrProgram *self, guint operation)
{
  char key[KEY_SIZE];

  return g_hash_table_lookup (get_index ()->operand_roles, get_key (self, operation, key)) ?: "";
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

MlattrRole
mlattr_program_get_attribute_role (const MlattrProgram *self,
                                   guint operation,
                                   const char *attribute)
{
  char key[KEY_SIZE];
  const MlattrAttributeRow *row =
      g_hash_table_lookup (get_index ()->by_attribute, attribute != NULL ? attribute : "value");
  const MlattrAttributeRow *operation_row =
      g_hash_table_lookup (get_index ()->by_operation, get_key (self, operation, key));

  if (operation_row != NULL && (row == NULL || operation_row < row)
      && (operation_row->condition == NULL
          || mlattr_program_find_attribute (self, operation, operation_row->condition) != NULL))
    row = operation_row;
  return row != NULL ? row->role : MLATTR_ROLE_UNKNOWN;
}
