/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-print-operation-private.h>

#include <mlattr/values/attributes/mlattr-layout-attrs.h>

/* Locations, maps and sets get aliases as in MLIR. So does any large value that is used again and
 * again, which keeps the text in proportion to the bytecode that it came from. */

#define LARGE_SIZE 1024

/* An alias makes the users of a tensor one constant, so a few twins are written out. */
#define MAX_TWINS 8

typedef struct
{
  MlattrOperationPrinter *printer;
  GHashTable *uses;  /* value → how often */
  GPtrArray *values; /* each after its parts */
} Census;

/* Whether the printer would ask for an alias of the part. */
static gboolean
is_printed_whole (gpointer value, gsize index)
{
  gpointer part = mlattr_part (value, index);

  if (part == NULL || MLATTR_IS_AFFINE_EXPR (part))
    return FALSE;
  if (MLATTR_IS_ELEMENTS_ATTR (value))
    return MLATTR_IS_TYPE (part);
  return !MLATTR_IS_STRING_ATTR (part) || MLATTR_IS_ARRAY_ATTR (value);
}

static void
count (gpointer value, gpointer data)
{
  Census *self = data;
  guint n_before = GPOINTER_TO_UINT (g_hash_table_lookup (self->uses, value));

  g_hash_table_insert (self->uses, value, GUINT_TO_POINTER (MIN (n_before, MAX_TWINS) + 1));
  if (n_before > 0)
    return;

  for (gsize i = 0; i < mlattr_fields (value)->n_parts; i++)
    if (is_printed_whole (value, i))
      count (mlattr_part (value, i), self);
  g_ptr_array_add (self->values, value);
}

static void
count_held (gpointer value, gpointer data)
{
  Census *self = data;
  gsize n_entries;

  if (!MLATTR_IS_DICTIONARY_ATTR (value))
    {
      self->printer->has_locations |= MLATTR_IS_LOCATION (value) && !MLATTR_IS_UNKNOWN_LOC (value);
      count (value, self);
      return;
    }

  /* An operation's own dictionary cannot be an alias. */
  MlattrAttribute **entries = mlattr_dictionary_attr_get_values (value, &n_entries);
  for (gsize i = 0; i < n_entries; i++)
    count (entries[i], self);
}

typedef enum
{
  ALIAS_LOCATION,
  ALIAS_MAP,
  ALIAS_SET,
  ALIAS_TYPE,
  ALIAS_ATTRIBUTE,
  ALIAS_NONE,
} AliasKind;

static AliasKind
choose_alias (gpointer value, guint n_uses)
{
  if (MLATTR_IS_LOCATION (value))
    return MLATTR_IS_UNKNOWN_LOC (value) ? ALIAS_NONE : ALIAS_LOCATION;
  if (MLATTR_IS_AFFINE_MAP_ATTR (value))
    return ALIAS_MAP;
  if (MLATTR_IS_INTEGER_SET_ATTR (value))
    return ALIAS_SET;
  if (MLATTR_IMMUTABLE (value)->expanded_size < LARGE_SIZE
      || MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (value)
      || n_uses <= (MLATTR_IS_ELEMENTS_ATTR (value) ? MAX_TWINS : 1))
    return ALIAS_NONE;
  return MLATTR_IS_TYPE (value) ? ALIAS_TYPE : ALIAS_ATTRIBUTE;
}

static gboolean
substitute (MlattrPrinter *printer, gpointer value)
{
  const char *name = g_hash_table_lookup (((MlattrOperationPrinter *) printer)->aliases, value);

  if (name != NULL)
    mlattr_print_text (printer, name);
  return name != NULL;
}

void
mlattr_print_aliases (MlattrOperationPrinter *self, MlattrOperation *root)
{
  static const char *const stems[] = { "#loc", "#map", "#set", "!type", "#attr" };
  g_autoptr (GHashTable) uses = g_hash_table_new (mlattr_hash, mlattr_equal);
  g_autoptr (GPtrArray) values = g_ptr_array_new ();
  guint counts[ALIAS_NONE] = { 0 };

  mlattr_operation_foreach_value (root, count_held, &(Census){ self, uses, values });
  self->printer.substitute = substitute;

  for (guint i = 0; i < values->len; i++)
    {
      gpointer value = values->pdata[i];
      AliasKind kind = choose_alias (value, GPOINTER_TO_UINT (g_hash_table_lookup (uses, value)));
      char name[32];

      if (kind == ALIAS_NONE)
        continue;

      g_snprintf (name, sizeof name, "%s%.0u", stems[kind], counts[kind]++);
      mlattr_print_text (&self->printer, name);
      mlattr_print_text (&self->printer, " = ");
      mlattr_print_definition (&self->printer, value);
      mlattr_print_text (&self->printer, "\n");
      g_hash_table_insert (self->aliases, value, g_string_chunk_insert (self->text, name));
    }
}
