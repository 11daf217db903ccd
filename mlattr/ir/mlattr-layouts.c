/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-layouts-private.h>

#include <mlattr/base/mlattr-error-private.h>
#include <mlattr/base/mlattr-file.h>

#include <string.h>

/**
 * SECTION:mlattr-layouts
 * @title: MlattrLayouts
 * @short_description: Teach mlattr the operations of your own dialect
 *
 * From version 5 on, bytecode stores the properties of an operation without their names. mlattr has
 * the layouts of MLIR's own dialects and of those that models come in. For another dialect, run
 * `mlattr-make-layouts` on its `.td` files, load the result here, and give it to
 * mlattr_document_new_with_layouts().
 *
 * A #MlattrLayouts never changes, so documents and threads can share one.
 */

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define MAX_LINE_LENGTH 65536

struct _MlattrLayouts
{
  GObject parent_instance;

  GHashTable *operations; /* name → its schemas, those of the table first */
  GHashTable *dialects;
};

struct _MlattrLayoutsClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrLayouts, mlattr_layouts, G_TYPE_OBJECT)

static void
mlattr_layouts_finalize (GObject *object)
{
  MlattrLayouts *self = MLATTR_LAYOUTS (object);

  g_hash_table_unref (self->operations);
  g_hash_table_unref (self->dialects);

  G_OBJECT_CLASS (mlattr_layouts_parent_class)->finalize (object);
}

static void
mlattr_layouts_class_init (MlattrLayoutsClass *class)
{
  G_OBJECT_CLASS (class)->finalize = mlattr_layouts_finalize;
}

static void
mlattr_layouts_init (MlattrLayouts *self)
{
  self->operations =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  self->dialects = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static char *
dup_dialect (const char *name)
{
  return g_strndup (name, strcspn (name, "."));
}

static GPtrArray *
add_operation (MlattrLayouts *self, const char *name)
{
  GPtrArray *schemas = g_hash_table_lookup (self->operations, name);

  if (schemas != NULL)
    return schemas;

  const GPtrArray *known = mlattr_table_get_schemas (name, strlen (name));
  schemas = g_ptr_array_new_with_free_func (mlattr_schema_unref);
  for (guint i = 0; known != NULL && i < known->len; i++)
    g_ptr_array_add (schemas, g_atomic_rc_box_acquire (known->pdata[i]));

  g_hash_table_insert (self->operations, g_strdup (name), schemas);
  g_hash_table_add (self->dialects, dup_dialect (name));
  return schemas;
}

static gboolean
add_schema (MlattrLayouts *self, const char *name, const char *const *words, GError **error)
{
  const char *dot = strchr (name, '.');

  if (dot == NULL || dot == name || dot[1] == '\0')
    {
      g_autofree char *quoted = mlattr_quote (name, -1);

      return mlattr_fail (error, SYNTAX,
                          "expected the name of an operation with its dialect, not %s; "
                          "mlattr-make-layouts turns .td files into layouts",
                          quoted);
    }

  g_autoptr (MlattrSchema) schema = mlattr_schema_parse (words, error);
  if (schema == NULL)
    return FALSE;

  GPtrArray *schemas = add_operation (self, name);
  if (schemas->len == MLATTR_MAX_SCHEMAS)
    return mlattr_fail (error, LIMIT, "the operation passes the limit of %d layouts",
                        MLATTR_MAX_SCHEMAS);

  schema->is_given = TRUE;
  g_ptr_array_add (schemas, g_steal_pointer (&schema));
  return TRUE;
}

static gboolean
add_line (MlattrLayouts *self, const char *start, gsize length, GError **error)
{
  if (memchr (start, '\0', length) != NULL)
    return mlattr_fail (error, SYNTAX, "expected text in UTF-8, but found a NUL byte");
  if (length > MAX_LINE_LENGTH)
    return mlattr_fail (error, LIMIT, "the line passes the limit of %d bytes", MAX_LINE_LENGTH);

  g_autofree char *line = g_strndup (start, length);
  line[strcspn (line, "#")] = '\0';

  g_auto (GStrv) pieces = g_strsplit_set (line, " \t\r", -1);
  g_autoptr (GPtrArray) words = g_ptr_array_new ();
  for (char **piece = pieces; *piece != NULL; piece++)
    if (**piece != '\0')
      g_ptr_array_add (words, *piece);
  if (words->len == 0)
    return TRUE;

  g_ptr_array_add (words, NULL);
  return add_schema (self, words->pdata[0], (const char **) words->pdata + 1, error);
}

static gboolean
add_text (MlattrLayouts *self, GBytes *bytes, GError **error)
{
  gsize size, offset = 0;
  const char *text = g_bytes_get_data (bytes, &size);

  if (size >= strlen (BYTE_ORDER_MARK) && !memcmp (text, BYTE_ORDER_MARK, strlen (BYTE_ORDER_MARK)))
    offset = strlen (BYTE_ORDER_MARK);

  for (gsize line = 1; offset < size; line++)
    {
      const char *end = memchr (text + offset, '\n', size - offset);
      gsize length = (end != NULL ? (gsize) (end - text) : size) - offset;

      if (!add_line (self, text + offset, length, error))
        {
          g_prefix_error (error, "line %zu: ", line);
          return FALSE;
        }
      offset += length + 1;
    }
  return TRUE;
}

/**
 * mlattr_layouts_new_from_bytes:
 * @bytes: text with a line for each layout, such as `toy.constant value`
 * @error: return location for a #GError
 *
 * Reads layouts in the format that `mlattr-make-layouts` writes. An error names its line.
 *
 * Returns: (transfer full): the layouts
 *
 * Since: 0.2
 */
MlattrLayouts *
mlattr_layouts_new_from_bytes (GBytes *bytes, GError **error)
{
  g_return_val_if_fail (bytes != NULL, NULL);

  g_autoptr (MlattrLayouts) self = g_object_new (MLATTR_TYPE_LAYOUTS, NULL);

  return add_text (self, bytes, error) ? g_steal_pointer (&self) : NULL;
}

/**
 * mlattr_layouts_new_from_files:
 * @files: (array length=n_files): files that `mlattr-make-layouts` wrote
 * @n_files: the number of files
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Reads the layouts of several files together. An error names its file and line.
 *
 * Returns: (transfer full): the layouts
 *
 * Since: 0.2
 */
MlattrLayouts *
mlattr_layouts_new_from_files (GFile **files,
                               gsize n_files,
                               GCancellable *cancellable,
                               GError **error)
{
  g_return_val_if_fail (files != NULL || n_files == 0, NULL);

  if (!mlattr_check_instances (files, n_files, G_TYPE_FILE, error))
    return NULL;

  g_autoptr (MlattrLayouts) self = g_object_new (MLATTR_TYPE_LAYOUTS, NULL);
  for (gsize i = 0; i < n_files; i++)
    {
      g_autoptr (GBytes) bytes = mlattr_read_file (files[i], cancellable, error);
      g_autofree char *name = g_file_get_parse_name (files[i]);

      if (bytes == NULL)
        return NULL;
      if (!add_text (self, bytes, error))
        {
          g_prefix_error (error, "%s: ", name);
          return NULL;
        }
    }
  return g_steal_pointer (&self);
}

const GPtrArray *
mlattr_layouts_get_schemas (MlattrLayouts *self, const char *name)
{
  const GPtrArray *schemas = self != NULL ? g_hash_table_lookup (self->operations, name) : NULL;

  return schemas != NULL ? schemas : mlattr_table_get_schemas (name, strlen (name));
}

MlattrDialectKind
mlattr_layouts_classify_dialect_of (MlattrLayouts *self, const char *name)
{
  g_autofree char *dialect = dup_dialect (name);

  if (self != NULL && g_hash_table_contains (self->dialects, dialect))
    return MLATTR_DIALECT_NATIVE;
  return mlattr_table_classify_dialect_of (name);
}
