/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-table-private.h>

#include <mlattr/ir/mlattr-traits-private.h>

#include <string.h>

/* Words are numbers into `word_offsets`. Word 0 is empty. */
typedef struct
{
  guint16 name;
  guint16 default_dialect;
  guint16 start; /* in `layout_words`, where word 0 ends each layout */
  guint8 n_layouts;
  guint8 dialect_has_natives;
} Operation;

#include <mlattr/ir/mlattr-table.inc>

static const char *
get_word (guint number)
{
  return pool + word_offsets[number];
}

static gsize
get_word_length (guint number)
{
  return word_offsets[number + 1] - word_offsets[number] - 1;
}

/* The first operation that does not sort before @text, if its name starts with that. */
static const Operation *
find_by_prefix (const char *text, gsize length)
{
  gsize low = 0, high = G_N_ELEMENTS (operations);
  const Operation *found = NULL;

  while (low < high)
    {
      gsize middle = (low + high) / 2, other_length = get_word_length (operations[middle].name);
      int order = memcmp (get_word (operations[middle].name), text, MIN (length, other_length));

      if (order < 0 || (order == 0 && other_length < length))
        low = middle + 1;
      else
        {
          high = middle;
          found = order == 0 ? &operations[middle] : NULL;
        }
    }
  return found;
}

static const Operation *
find (const char *name, gsize length)
{
  const Operation *operation = find_by_prefix (name, length);

  return operation != NULL && get_word_length (operation->name) == length ? operation : NULL;
}

static GPtrArray *
unpack (const Operation *operation)
{
  GPtrArray *schemas = g_ptr_array_sized_new (operation->n_layouts);
  const guint16 *next = &layout_words[operation->start];

  for (guint i = 0; i < operation->n_layouts; i++, next++)
    {
      g_autoptr (GPtrArray) words = g_ptr_array_new ();
      GError *error = NULL;

      for (; *next != 0; next++)
        g_ptr_array_add (words, (gpointer) get_word (*next));
      g_ptr_array_add (words, NULL);

      g_ptr_array_add (schemas, mlattr_schema_parse ((const char **) words->pdata, &error));
      g_assert_no_error (error);
    }
  return schemas;
}

const GPtrArray *
mlattr_table_get_schemas (const char *name, gsize length)
{
  static GPtrArray *unpacked[G_N_ELEMENTS (operations)];
  const Operation *operation = find (name, length);

  if (operation == NULL)
    return NULL;

  GPtrArray **schemas = &unpacked[operation - operations];
  if (g_once_init_enter (schemas))
    g_once_init_leave (schemas, unpack (operation));
  return *schemas;
}

gboolean
mlattr_table_has_property (const char *name, const char *property)
{
  const GPtrArray *schemas = mlattr_table_get_schemas (name, strlen (name));

  for (guint i = 0; schemas != NULL && i < schemas->len; i++)
    if (mlattr_schema_is_used_in (schemas->pdata[i], MLATTR_OWN_RELEASE, MLATTR_OWN_RELEASE))
      return mlattr_schema_get_field (schemas->pdata[i], property) != NULL;
  return FALSE;
}

MlattrDialectKind
mlattr_table_classify_dialect_of (const char *name)
{
  const char *dot = strchr (name, '.');
  const Operation *first = dot != NULL ? find_by_prefix (name, dot + 1 - name) : NULL;

  if (first == NULL)
    return MLATTR_DIALECT_UNKNOWN;
  return first->dialect_has_natives ? MLATTR_DIALECT_NATIVE : MLATTR_DIALECT_PLAIN;
}

const char *
mlattr_get_default_dialect (const char *name, gsize length)
{
  const Operation *operation = find (name, length);

  if (operation == NULL || operation->default_dialect == 0)
    return NULL;
  return get_word (operation->default_dialect);
}

gboolean
mlattr_is_known_operation (const char *name, gsize length)
{
  return find (name, length) != NULL;
}
