/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-table-private.h>

#include <mlattr/ir/mlattr-traits-private.h>

#include <gio/gio.h>
#include <stdlib.h>
#include <string.h>

/* Each dialect is compressed separately, so that only those that a file uses are inflated. A
 * dialect inflates to three strings for each operation, sorted by the first: its name after the
 * dot, its default dialect, and a line for each layout. */
typedef struct
{
  char name[24];
  guint32 offset; /* in `packed` */
  guint32 packed_size;
  guint32 size;
  guint16 n_operations;
  guint16 has_natives;
} Dialect;

#include <mlattr/ir/mlattr-table.inc>

typedef struct
{
  const char *name;
  const char *default_dialect;
  const char *layouts;
  GPtrArray *schemas; /* made on first need */
} Operation;

typedef struct
{
  const char *text;
  gsize length;
} Key;

static int
compare_with_name (const Key *key, const char *name)
{
  gsize length = strlen (name);
  int order = memcmp (key->text, name, MIN (key->length, length));

  return order != 0 ? order : (key->length > length) - (key->length < length);
}

static int
compare_with_dialect (const void *key, const void *dialect)
{
  return compare_with_name (key, ((const Dialect *) dialect)->name);
}

static int
compare_with_operation (const void *key, const void *operation)
{
  return compare_with_name (key, ((const Operation *) operation)->name);
}

static const Dialect *
find_dialect_of (const char *name, gsize length)
{
  const char *dot = length > 0 ? memchr (name, '.', length) : NULL;

  if (dot == NULL)
    return NULL;
  return bsearch (&(Key){ name, dot - name }, dialects, G_N_ELEMENTS (dialects), sizeof (Dialect),
                  compare_with_dialect);
}

static const char *
take_string (const char **next)
{
  const char *string = *next;

  *next += strlen (string) + 1;
  return string;
}

static Operation *
unpack (const Dialect *dialect)
{
  g_autoptr (GZlibDecompressor) inflater = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
  Operation *operations = g_new0 (Operation, dialect->n_operations);
  char *text = g_malloc (dialect->size);
  const char *next = text;

  if (g_converter_convert (G_CONVERTER (inflater), packed + dialect->offset, dialect->packed_size,
                           text, dialect->size, G_CONVERTER_INPUT_AT_END, &(gsize){ 0 },
                           &(gsize){ 0 }, NULL)
      != G_CONVERTER_FINISHED)
    g_error ("the built-in table of %s is damaged", dialect->name);

  for (guint i = 0; i < dialect->n_operations; i++)
    {
      operations[i].name = take_string (&next);
      operations[i].default_dialect = take_string (&next);
      operations[i].layouts = take_string (&next);
    }
  return operations;
}

static Operation *
find (const char *name, gsize length)
{
  static Operation *unpacked[G_N_ELEMENTS (dialects)];
  const Dialect *dialect = find_dialect_of (name, length);

  if (dialect == NULL)
    return NULL;

  Operation **operations = &unpacked[dialect - dialects];
  if (g_once_init_enter (operations))
    g_once_init_leave (operations, unpack (dialect));

  gsize skipped = strlen (dialect->name) + 1;
  return bsearch (&(Key){ name + skipped, length - skipped }, *operations, dialect->n_operations,
                  sizeof (Operation), compare_with_operation);
}

static GPtrArray *
parse_layouts (const char *lines)
{
  GPtrArray *schemas = g_ptr_array_new ();

  for (const char *end; (end = strchr (lines, '\n')) != NULL; lines = end + 1)
    {
      g_autofree char *line = g_strndup (lines, end - lines);
      g_auto (GStrv) words = g_strsplit (line, " ", -1);
      GError *error = NULL;

      g_ptr_array_add (schemas, mlattr_schema_parse ((const char *const *) words, &error));
      g_assert_no_error (error);
    }
  return schemas;
}

const GPtrArray *
mlattr_table_get_schemas (const char *name, gsize length)
{
  Operation *operation = find (name, length);

  if (operation == NULL)
    return NULL;

  if (g_once_init_enter (&operation->schemas))
    g_once_init_leave (&operation->schemas, parse_layouts (operation->layouts));
  return operation->schemas;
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
  const Dialect *dialect = find_dialect_of (name, strlen (name));

  if (dialect == NULL)
    return MLATTR_DIALECT_UNKNOWN;
  return dialect->has_natives ? MLATTR_DIALECT_NATIVE : MLATTR_DIALECT_PLAIN;
}

const char *
mlattr_get_default_dialect (const char *name, gsize length)
{
  const Operation *operation = find (name, length);

  if (operation == NULL || *operation->default_dialect == '\0')
    return NULL;
  return operation->default_dialect;
}

gboolean
mlattr_is_known_operation (const char *name, gsize length)
{
  return find (name, length) != NULL;
}
