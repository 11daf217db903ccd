/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-info.h>

#include <mlattr/document/mlattr-constant-context.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/text/mlattr-parser-private.h>
#include <mlattr/values/mlattr-opaque.h>

/**
 * SECTION:mlattr-info
 * @title: MlattrInfo
 * @short_description: What a model is
 *
 * A summary of a document that reads no weights, and needs no dialect. Text in custom syntax gives
 * the operations that it spells, and so not those that its syntax implies. Names are escaped.
 */

typedef struct
{
  guint n_weights;
  guint64 n_elements;
  guint64 n_bytes;
} WeightTotals;

typedef struct
{
  char *name;
  MlattrType *type; /* NULL if it cannot be read */
} Signature;

static void
signature_clear (Signature *self)
{
  g_free (self->name);
  g_clear_object (&self->type);
}

struct _MlattrInfo
{
  GObject parent_instance;

  MlattrFileFormat format;
  int version;
  char *producer;
  GArray *functions;      /* Signature */
  GHashTable *operations; /* a name → its count */
  GHashTable *dialects;   /* the same */
  GHashTable *operators;  /* the same */
  GHashTable *reached;    /* an operator → how many weights reach it */
  GHashTable *by_type;    /* an element type → its WeightTotals */
  GPtrArray *element_types;
  WeightTotals total;
};

struct _MlattrInfoClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrInfo, mlattr_info, G_TYPE_OBJECT)

static void
mlattr_info_finalize (GObject *object)
{
  MlattrInfo *self = MLATTR_INFO (object);

  g_free (self->producer);
  g_array_unref (self->functions);
  g_hash_table_unref (self->operations);
  g_hash_table_unref (self->dialects);
  g_hash_table_unref (self->operators);
  g_hash_table_unref (self->reached);
  g_hash_table_unref (self->by_type);
  g_ptr_array_unref (self->element_types);
  G_OBJECT_CLASS (mlattr_info_parent_class)->finalize (object);
}

static void
mlattr_info_class_init (MlattrInfoClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_info_finalize;
}

static void
mlattr_info_init (MlattrInfo *self)
{
  self->version = -1;
  self->functions = g_array_new (FALSE, FALSE, sizeof (Signature));
  g_array_set_clear_func (self->functions, (GDestroyNotify) signature_clear);
  self->operations = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->dialects = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->operators = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->reached = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->by_type = g_hash_table_new_full (mlattr_hash, mlattr_equal, NULL, g_free);
  self->element_types = g_ptr_array_new_with_free_func (g_object_unref);
}

static void
read_header (MlattrInfo *self, const MlattrContainer *container)
{
  MlattrRange rest = { container->header.start + strlen (MLATTR_BYTECODE_MAGIC),
                       container->header.end };
  GString *producer = g_string_new (NULL);
  guint64 version;

  mlattr_range_take_varint (&rest, &version);
  mlattr_append_escaped (producer, (const char *) rest.start,
                         strnlen ((const char *) rest.start, mlattr_range_get_size (rest)));
  self->producer = g_string_free (producer, FALSE);
  self->version = version;
}

/* Takes @name. */
static void
add_count (GHashTable *counts, char *name, guint count)
{
  count += GPOINTER_TO_UINT (g_hash_table_lookup (counts, name));
  g_hash_table_insert (counts, name, GUINT_TO_POINTER (count));
}

/* VHLO's text has `#vhlo.type_v1<…>` around a type of its own. */
static MlattrType *
dup_function_type (MlattrProgram *program, guint function)
{
  static const char opening[] = "type_v1<";
  gpointer type = mlattr_program_get_function_type (program, function);
  gpointer attribute = mlattr_program_find_attribute (program, function, "function_type");
  gsize size = 0;

  if (type != NULL)
    return g_object_ref (type);

  const char *body = MLATTR_IS_OPAQUE_ATTR (attribute)
                         ? g_bytes_get_data (mlattr_opaque_attr_get_body (attribute), &size)
                         : NULL;
  if (size < sizeof opening || memcmp (body, opening, strlen (opening)) != 0)
    return NULL;
  return mlattr_parse_whole (body + strlen (opening), size - sizeof opening, mlattr_parse_type,
                             NULL);
}

static void
list_functions (MlattrInfo *self, MlattrProgram *program)
{
  for (guint i = 0; i < program->file->n_operations; i++)
    {
      const char *symbol = mlattr_program_get_operation (program, i)->symbol;

      if (symbol != NULL && mlattr_program_has_trait (program, i, MLATTR_TRAIT_FUNCTION))
        g_array_append_val (self->functions,
                            ((Signature){ g_strdup (symbol), dup_function_type (program, i) }));
    }
}

/* Adds @by_address to @counts. Names are first counted by their address, which is quicker, so those
 * with the same text are summed here. */
static void
add_counts (GHashTable *counts, GHashTable *by_address)
{
  gpointer name, count;
  GHashTableIter iter;

  for (g_hash_table_iter_init (&iter, by_address); g_hash_table_iter_next (&iter, &name, &count);)
    add_count (counts, g_strdup (name), GPOINTER_TO_UINT (count));
}

static void
count_operations (MlattrInfo *self, MlattrProgram *program)
{
  g_autofree guint *counts = g_new0 (guint, program->names->len);
  g_autofree guint *n_operators = g_new0 (guint, program->names->len);
  g_autoptr (GHashTable) other_operators = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < program->file->n_operations; i++)
    {
      guint name = mlattr_program_get_operation (program, i)->name;
      const char *operator_name = mlattr_program_get_operator (program, i);

      counts[name]++;
      if (operator_name == mlattr_program_get_name (program, i))
        n_operators[name]++;
      else
        add_count (other_operators, (char *) operator_name, 1);
    }

  add_counts (self->operators, other_operators);
  for (guint i = 0; i < program->names->len; i++)
    {
      const char *name = g_array_index (program->names, MlattrNameData, i).text;

      if (n_operators[i] > 0)
        add_count (self->operators, g_strdup (name), n_operators[i]);
      if (counts[i] == 0)
        continue;
      add_count (self->operations, g_strdup (name), counts[i]);
      add_count (self->dialects, g_strndup (name, strcspn (name, ".")), counts[i]);
    }
}

/* A sparse constant or one without data may claim any number of elements. */
static void
add_weight (WeightTotals *totals, MlattrConstant *weight)
{
  gint64 count = mlattr_shaped_type_get_n_elements (mlattr_constant_get_value_type (weight), NULL);

  totals->n_weights++;
  totals->n_elements = MIN (totals->n_elements + MAX (count, 0), (guint64) G_MAXINT64);
  totals->n_bytes += mlattr_constant_get_size (weight);
}

static WeightTotals *
find_totals (MlattrInfo *self, MlattrType *element_type, GHashTable *by_address)
{
  WeightTotals *totals = g_hash_table_lookup (by_address, element_type);

  if (totals == NULL)
    totals = g_hash_table_lookup (self->by_type, element_type);
  if (totals == NULL)
    {
      totals = g_new0 (WeightTotals, 1);
      g_hash_table_insert (self->by_type, element_type, totals);
      g_ptr_array_add (self->element_types, g_object_ref (element_type));
    }
  g_hash_table_insert (by_address, element_type, totals);
  return totals;
}

static int
compare_totals (gconstpointer a, gconstpointer b, gpointer by_type)
{
  const WeightTotals *x = g_hash_table_lookup (by_type, *(gpointer *) a);
  const WeightTotals *y = g_hash_table_lookup (by_type, *(gpointer *) b);

  return (x->n_elements < y->n_elements) - (x->n_elements > y->n_elements);
}

/* Counts the operators that @record reaches, for @n_weights weights that all have the same
 * users. */
static void
count_reached (GHashTable *by_address, MlattrSource *source, guint record, guint n_weights)
{
  MlattrProgram *program = mlattr_source_get_program (source);
  g_autoptr (GArray) operations = mlattr_source_find_reached (source, record);
  g_autoptr (GHashTable) seen =
      operations->len > 1 ? g_hash_table_new (g_str_hash, g_str_equal) : NULL;

  for (guint i = 0; i < operations->len; i++)
    {
      const char *name =
          mlattr_program_get_operator (program, g_array_index (operations, guint, i));

      if (seen == NULL || g_hash_table_add (seen, (gpointer) name))
        add_count (by_address, (char *) name, n_weights);
    }
}

static void
count_weights (MlattrInfo *self, MlattrDocument *document)
{
  MlattrSource *source = document->source;
  g_autofree guint *n_weights = g_new0 (guint, source->records->len);
  g_autoptr (GHashTable) by_address = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) reached = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < mlattr_document_get_n_constants (document); i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);
      MlattrShapedType *type = mlattr_constant_get_value_type (constant);

      if (type == NULL || !mlattr_constant_is_weight (constant))
        continue;

      MlattrType *stored = mlattr_type_get_stored_type (mlattr_shaped_type_get_element_type (type));
      add_weight (find_totals (self, stored, by_address), constant);
      add_weight (&self->total, constant);
      n_weights[mlattr_source_get_first_in_same_operations (source, i)]++;
    }
  for (guint i = 0; i < source->records->len; i++)
    if (n_weights[i] > 0)
      count_reached (reached, source, i, n_weights[i]);
  add_counts (self->reached, reached);
  g_ptr_array_sort_with_data (self->element_types, compare_totals, self->by_type);
}

/**
 * mlattr_document_get_info:
 * @self: a #MlattrDocument
 *
 * Sums up the document as it now stands. This goes through all its operations.
 *
 * Returns: (transfer full): the summary
 *
 * Since: 0.2
 */
MlattrInfo *
mlattr_document_get_info (MlattrDocument *self)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  MlattrInfo *info = g_object_new (MLATTR_TYPE_INFO, NULL);

  info->format = mlattr_document_get_format (self);
  if (mlattr_source_is_bytecode (self->source))
    read_header (info, &((MlattrBytecodeSource *) self->source)->container);
  count_operations (info, mlattr_source_get_program (self->source));
  list_functions (info, mlattr_source_get_program (self->source));
  count_weights (info, self);
  return info;
}

/**
 * mlattr_info_get_format:
 * @self: a #MlattrInfo
 *
 * Gets the format of the file.
 *
 * Returns: the format
 *
 * Since: 0.2
 */
MlattrFileFormat
mlattr_info_get_format (MlattrInfo *self)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), MLATTR_FILE_FORMAT_TEXT);

  return self->format;
}

/**
 * mlattr_info_get_version:
 * @self: a #MlattrInfo
 *
 * Gets the version of the bytecode format.
 *
 * Returns: the version, or -1 if the file is no bytecode
 *
 * Since: 0.2
 */
int
mlattr_info_get_version (MlattrInfo *self)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), -1);

  return self->version;
}

/**
 * mlattr_info_get_producer:
 * @self: a #MlattrInfo
 *
 * Gets what wrote the bytecode, such as `MLIR22.1.8`. A StableHLO artifact names the release that
 * it is for instead, such as `StableHLO_v1.9.3`.
 *
 * Returns: (nullable): the producer, or %NULL if the file is no bytecode
 *
 * Since: 0.2
 */
const char *
mlattr_info_get_producer (MlattrInfo *self)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), NULL);

  return self->producer;
}

/**
 * mlattr_info_get_n_functions:
 * @self: a #MlattrInfo
 *
 * Counts the functions, of any dialect and at any depth. They are in the order of the file.
 *
 * Returns: the number
 *
 * Since: 0.2
 */
guint
mlattr_info_get_n_functions (MlattrInfo *self)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), 0);

  return self->functions->len;
}

/**
 * mlattr_info_get_function_name:
 * @self: a #MlattrInfo
 * @index: which function
 *
 * Gets the name of a function, without its `@`.
 *
 * Returns: (nullable): the name, or %NULL if there is no such function
 *
 * Since: 0.2
 */
const char *
mlattr_info_get_function_name (MlattrInfo *self, guint index)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), NULL);

  if (index >= self->functions->len)
    return NULL;
  return g_array_index (self->functions, Signature, index).name;
}

/**
 * mlattr_info_get_function_type:
 * @self: a #MlattrInfo
 * @index: which function
 *
 * Gets the signature of a function. It is a #MlattrFunctionType unless its dialect has its own.
 *
 * Returns: (transfer none) (nullable): the type, or %NULL if it cannot be read or there is no such
 *   function
 *
 * Since: 0.2
 */
MlattrType *
mlattr_info_get_function_type (MlattrInfo *self, guint index)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), NULL);

  if (index >= self->functions->len)
    return NULL;
  return g_array_index (self->functions, Signature, index).type;
}

static int
compare_counts (gconstpointer a, gconstpointer b, gpointer counts)
{
  const char *x = *(const char *const *) a, *y = *(const char *const *) b;
  guint n_x = GPOINTER_TO_UINT (g_hash_table_lookup (counts, x));
  guint n_y = GPOINTER_TO_UINT (g_hash_table_lookup (counts, y));

  if (n_x != n_y)
    return n_x > n_y ? -1 : 1;
  return strcmp (x, y);
}

static char **
list_by_count (GHashTable *counts)
{
  guint length;
  g_autofree gpointer *names = g_hash_table_get_keys_as_array (counts, &length);

  g_qsort_with_data (names, length, sizeof *names, compare_counts, counts);
  return g_strdupv ((char **) names);
}

/**
 * mlattr_info_list_dialects:
 * @self: a #MlattrInfo
 *
 * Lists the dialects of the operations, the most used first.
 *
 * Returns: (transfer full): their names
 *
 * Since: 0.2
 */
char **
mlattr_info_list_dialects (MlattrInfo *self)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), NULL);

  return list_by_count (self->dialects);
}

/**
 * mlattr_info_list_operations:
 * @self: a #MlattrInfo
 *
 * Lists the kinds of operation, the most used first.
 *
 * Returns: (transfer full): their full names
 *
 * Since: 0.2
 */
char **
mlattr_info_list_operations (MlattrInfo *self)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), NULL);

  return list_by_count (self->operations);
}

/**
 * mlattr_info_count_dialect:
 * @self: a #MlattrInfo
 * @dialect: the name of a dialect
 *
 * Counts the operations of a dialect.
 *
 * Returns: the number
 *
 * Since: 0.2
 */
guint
mlattr_info_count_dialect (MlattrInfo *self, const char *dialect)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), 0);
  g_return_val_if_fail (dialect != NULL, 0);

  return GPOINTER_TO_UINT (g_hash_table_lookup (self->dialects, dialect));
}

/**
 * mlattr_info_count_operations:
 * @self: a #MlattrInfo
 * @name: the full name of an operation
 *
 * Counts the operations of that name.
 *
 * Returns: the number
 *
 * Since: 0.2
 */
guint
mlattr_info_count_operations (MlattrInfo *self, const char *name)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), 0);
  g_return_val_if_fail (name != NULL, 0);

  return GPOINTER_TO_UINT (g_hash_table_lookup (self->operations, name));
}

/**
 * mlattr_info_list_operators:
 * @self: a #MlattrInfo
 *
 * Lists the operations as mlattr_operation_get_operator() names them, the most used first.
 *
 * Returns: (transfer full): their names
 *
 * Since: 0.3
 */
char **
mlattr_info_list_operators (MlattrInfo *self)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), NULL);

  return list_by_count (self->operators);
}

/**
 * mlattr_info_count_operator:
 * @self: a #MlattrInfo
 * @name: an operator, such as `onnx.MatMul`
 *
 * Counts the operations that have an operator.
 *
 * Returns: the number
 *
 * Since: 0.3
 */
guint
mlattr_info_count_operator (MlattrInfo *self, const char *name)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), 0);
  g_return_val_if_fail (name != NULL, 0);

  return GPOINTER_TO_UINT (g_hash_table_lookup (self->operators, name));
}

/**
 * mlattr_info_list_reaches:
 * @self: a #MlattrInfo
 *
 * Lists the operators that weights reach, the most reached first. See
 * mlattr_constant_get_reaches().
 *
 * Returns: (transfer full): their names
 *
 * Since: 0.3
 */
char **
mlattr_info_list_reaches (MlattrInfo *self)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), NULL);

  return list_by_count (self->reached);
}

/**
 * mlattr_info_count_reaches:
 * @self: a #MlattrInfo
 * @name: an operator, such as `onnx.MatMul`
 *
 * Counts the weights that reach an operator.
 *
 * Returns: the number
 *
 * Since: 0.3
 */
guint
mlattr_info_count_reaches (MlattrInfo *self, const char *name)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), 0);
  g_return_val_if_fail (name != NULL, 0);

  return GPOINTER_TO_UINT (g_hash_table_lookup (self->reached, name));
}

/**
 * mlattr_info_get_element_types:
 * @self: a #MlattrInfo
 * @n_types: (out): how many there are
 *
 * Gets the element types of the weights, that with the most elements first. A quantized type counts
 * as the integers that it is stored in.
 *
 * Returns: (array length=n_types) (transfer none): the types
 *
 * Since: 0.2
 */
MlattrType **
mlattr_info_get_element_types (MlattrInfo *self, gsize *n_types)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), NULL);

  *n_types = self->element_types->len;
  return (MlattrType **) self->element_types->pdata;
}

static const WeightTotals *
get_totals (MlattrInfo *self, MlattrType *element_type)
{
  static const WeightTotals nothing;

  if (element_type == NULL)
    return &self->total;
  return g_hash_table_lookup (self->by_type, element_type) ?: &nothing;
}

/**
 * mlattr_info_count_weights:
 * @self: a #MlattrInfo
 * @element_type: (nullable): a type, or %NULL for all
 *
 * Counts the constants that are weights.
 *
 * Returns: the number
 *
 * Since: 0.2
 */
guint
mlattr_info_count_weights (MlattrInfo *self, MlattrType *element_type)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), 0);
  g_return_val_if_fail (element_type == NULL || MLATTR_IS_TYPE (element_type), 0);

  return get_totals (self, element_type)->n_weights;
}

/**
 * mlattr_info_count_elements:
 * @self: a #MlattrInfo
 * @element_type: (nullable): a type, or %NULL for all
 *
 * Counts the elements of the weights, whether or not the file has their data.
 *
 * Returns: the number, or %G_MAXINT64 if it is more
 *
 * Since: 0.2
 */
guint64
mlattr_info_count_elements (MlattrInfo *self, MlattrType *element_type)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), 0);
  g_return_val_if_fail (element_type == NULL || MLATTR_IS_TYPE (element_type), 0);

  return get_totals (self, element_type)->n_elements;
}

/**
 * mlattr_info_count_bytes:
 * @self: a #MlattrInfo
 * @element_type: (nullable): a type, or %NULL for all
 *
 * Adds up mlattr_constant_get_size() for the weights.
 *
 * Returns: the sum
 *
 * Since: 0.2
 */
guint64
mlattr_info_count_bytes (MlattrInfo *self, MlattrType *element_type)
{
  g_return_val_if_fail (MLATTR_IS_INFO (self), 0);
  g_return_val_if_fail (element_type == NULL || MLATTR_IS_TYPE (element_type), 0);

  return get_totals (self, element_type)->n_bytes;
}
