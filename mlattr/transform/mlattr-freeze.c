/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-freeze.h>

#include <mlattr/base/mlattr-permissions-private.h>
#include <mlattr/document/mlattr-document-io.h>
#include <mlattr/edit/mlattr-batch-private.h>
#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/text/mlattr-text.h>
#include <mlattr/transform/mlattr-arguments-private.h>
#include <mlattr/transform/mlattr-facts-private.h>
#include <mlattr/transform/mlattr-selector-private.h>
#include <mlattr/transform/mlattr-signatures-private.h>
#include <mlattr/transform/mlattr-symbols-private.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/types/mlattr-tensor-types.h>
#include <mlattr/values/types/mlattr-types-private.h>
#include <mlattr/weights/mlattr-name-map-private.h>
#include <mlattr/weights/mlattr-weights-private.h>

/**
 * SECTION:mlattr-freeze
 * @title: MlattrFreezer
 * @short_description: Turn arguments into constants
 *
 * A freezer does what `mlattr freeze` does: it gathers values for the arguments of one function, and
 * then makes a document that has them as constants. It is for one thread at a time.
 *
 * An argument goes by its position, as `arg0`, and by the name in its location. JAX's `p['a']['b']`
 * also goes by `p.a.b` and by `a.b`. Values are converted as by mlattr_document_replace_from_view(),
 * and a later one takes the place of an earlier one.
 */

/* A constant of a builtin tensor type uses the operation of the first row whose dialect is in the
 * program. */
static const struct
{
  char prefix[11];
  char operation[19];
} constant_operations[] = {
  { "vhlo.", "vhlo.constant_v1" },
  { "stablehlo.", "stablehlo.constant" },
  { "mhlo.", "mhlo.constant" },
};

#define TORCH_CONSTANT "torch.vtensor.literal"
#define ANY_OTHER_CONSTANT "arith.constant"

typedef struct
{
  guint id;
  MlattrAttribute *value; /* NULL while it stays an argument */
  char *name;             /* the name under which the value was given */
  guint n_imports;        /* the freezer's count when the value was given */
} Argument;

struct _MlattrFreezer
{
  GObject parent_instance;

  MlattrProgram *program; /* NULL in an instance that a script made without a constructor */
  guint function;
  const char *tensor_constant;
  GArray *arguments;
  GHashTable *index; /* of their names */
  guint n_imports;
  GPtrArray *notes;
};

struct _MlattrFreezerClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrFreezer, mlattr_freezer, G_TYPE_OBJECT)

static void
argument_clear (gpointer data)
{
  Argument *self = data;

  g_clear_object (&self->value);
  g_free (self->name);
}

static void
mlattr_freezer_finalize (GObject *object)
{
  MlattrFreezer *self = MLATTR_FREEZER (object);

  g_clear_object (&self->program);
  g_array_unref (self->arguments);
  g_hash_table_unref (self->index);
  g_ptr_array_unref (self->notes);
  G_OBJECT_CLASS (mlattr_freezer_parent_class)->finalize (object);
}

static void
mlattr_freezer_class_init (MlattrFreezerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_freezer_finalize;
}

static void
mlattr_freezer_init (MlattrFreezer *self)
{
  self->arguments = g_array_new (FALSE, FALSE, sizeof (Argument));
  g_array_set_clear_func (self->arguments, argument_clear);
  self->index = g_hash_table_new (NULL, NULL);
  self->notes = g_ptr_array_new_null_terminated (1, g_free, TRUE);
}

/* The function */

static const char *
choose_tensor_constant (const MlattrProgram *program)
{
  for (gsize i = 0; i < G_N_ELEMENTS (constant_operations); i++)
    for (guint name = 0; name < program->names->len; name++)
      if (g_str_has_prefix (g_array_index (program->names, MlattrNameData, name).text,
                            constant_operations[i].prefix))
        return constant_operations[i].operation;
  return ANY_OTHER_CONSTANT;
}

static gboolean
choose_function (MlattrFreezer *self, const char *name, GError **error)
{
  const MlattrProgram *program = self->program;
  g_autoptr (GHashTable) symbol_users = mlattr_index_symbol_users (program);
  g_autoptr (GArray) candidates =
      mlattr_select_operations (program, NULL, name != NULL ? name : "main", NULL);
  gboolean is_named = candidates != NULL;
  guint count = 0;

  if (!is_named && (candidates = mlattr_select_operations (program, NULL, name, error)) == NULL)
    return FALSE;

  for (guint i = 0; i < candidates->len; i++)
    {
      guint id = g_array_index (candidates, guint, i);

      if (mlattr_program_is_defined_function (program, id)
          && (is_named
              || (mlattr_program_is_public_function (program, id)
                  && mlattr_find_callers (symbol_users, program, id) == NULL)))
        {
          self->function = id;
          count++;
        }
    }

  if (count != 1)
    return mlattr_fail (error, INVALID, "%u functions could be meant%s", count,
                        is_named ? "" : ": choose one with --function");
  return mlattr_check_no_callers (symbol_users, program, self->function, error);
}

/**
 * mlattr_freezer_new:
 * @document: a #MlattrDocument
 * @function: (nullable): the function's name; without it `main`, or else the one public function that
 *   nothing calls
 * @error: return location for a #GError
 *
 * Starts without values, on the document as it is now.
 *
 * Returns: (transfer full): the freezer, or %NULL if there is no such function or it has callers
 *
 * Since: 0.3
 */
MlattrFreezer *
mlattr_freezer_new (MlattrDocument *document, const char *function, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (document), NULL);

  g_autoptr (MlattrFreezer) self = g_object_new (MLATTR_TYPE_FREEZER, NULL);
  self->program = mlattr_document_copy_program (document, error);
  if (self->program == NULL || !choose_function (self, function, error))
    return NULL;

  guint body = mlattr_program_get_body (self->program, self->function);
  MLATTR_FOR_EACH_ARGUMENT (argument, self->program, body)
    g_array_append_val (self->arguments, ((Argument){ .id = argument }));
  g_hash_table_unref (self->index);
  self->index = mlattr_index_arguments (self->program, body);
  self->tensor_constant = choose_tensor_constant (self->program);
  return g_steal_pointer (&self);
}

/* Types */

static Argument *
get_argument (MlattrFreezer *self, guint position)
{
  return &g_array_index (self->arguments, Argument, position);
}

static gboolean
prefix_error_with_argument (MlattrFreezer *self, guint position, GError **error)
{
  g_autofree char *name =
      mlattr_dup_argument_name (self->program, get_argument (self, position)->id);
  g_autofree char *quoted = name != NULL ? mlattr_quote (name, -1) : NULL;

  g_prefix_error (error, "arg%u%s%s: ", position, name != NULL ? " " : "", quoted ?: "");
  return FALSE;
}

/* Returns `tensor<2x3xsi32>` for `!torch.vtensor<[2,3],si32>`, and NULL for any other type. */
static MlattrType *
parse_torch_tensor (MlattrOpaqueType *type)
{
  static const char opening[] = "vtensor<[";
  gsize size;
  const char *data = g_bytes_get_data (mlattr_opaque_type_get_body (type), &size);
  g_autofree char *body = g_strndup (size > 0 ? data : "", size);
  const char *end = strchr (body, ']'), *comma = end != NULL ? strchr (end, ',') : NULL;

  if (!g_str_equal (mlattr_opaque_type_get_dialect (type), "torch")
      || !g_str_has_prefix (body, opening) || comma == NULL)
    return NULL;

  g_autofree char *sizes = g_strndup (body + strlen (opening), end - body - strlen (opening));
  g_autofree char *text = g_strconcat ("tensor<", g_strdelimit (g_strstrip (sizes), ",", 'x'),
                                       *sizes != '\0' ? "x" : "", comma + 1, NULL);
  return mlattr_type_parse (text, NULL);
}

static const char *
choose_constant (MlattrFreezer *self, MlattrType *type)
{
  if (MLATTR_IS_OPAQUE_TYPE (type))
    return TORCH_CONSTANT;
  return MLATTR_IS_RANKED_TENSOR_TYPE (type) ? self->tensor_constant : ANY_OTHER_CONSTANT;
}

/* Returns the type of the elements attribute that holds a constant of @type, or NULL. A scalar is
 * held as a tensor of rank 0. */
static MlattrShapedType *
dup_literal_type (MlattrType *type)
{
  if (MLATTR_IS_OPAQUE_TYPE (type))
    return (MlattrShapedType *) parse_torch_tensor (MLATTR_OPAQUE_TYPE (type));
  if (MLATTR_IS_RANKED_TENSOR_TYPE (type) || MLATTR_IS_VECTOR_TYPE (type))
    return g_object_ref (MLATTR_SHAPED_TYPE (type));
  if (mlattr_type_is_number (type) && !MLATTR_IS_COMPLEX_TYPE (type))
    return mlattr_tensor_of (NULL, 0, type, NULL);
  return NULL;
}

static gboolean
has_sign (MlattrType *type)
{
  return MLATTR_IS_INTEGER_TYPE (type)
         && mlattr_integer_type_get_signedness (MLATTR_INTEGER_TYPE (type))
                != MLATTR_SIGNEDNESS_SIGNLESS;
}

static MlattrShapedType *
dup_value_type (MlattrFreezer *self, guint position, GError **error)
{
  MlattrType *type =
      mlattr_program_read_type (self->program, get_argument (self, position)->id, error);

  if (type == NULL)
    return NULL;

  g_autoptr (MlattrShapedType) shaped = dup_literal_type (type);
  MlattrType *element = shaped != NULL ? mlattr_shaped_type_get_element_type (shaped) : NULL;
  if (shaped != NULL && mlattr_shaped_type_has_static_shape (shaped)
      && mlattr_type_is_number (element)
      && !(has_sign (element) && g_str_equal (choose_constant (self, type), ANY_OTHER_CONSTANT)))
    return g_steal_pointer (&shaped);

  g_autofree char *text = mlattr_describe (type);
  (void) mlattr_fail (error, UNSUPPORTED, "mlattr knows no operation for a constant of the type %s",
                      text);
  prefix_error_with_argument (self, position, error);
  return NULL;
}

/**
 * mlattr_freezer_dup_value_type:
 * @self: a #MlattrFreezer
 * @name: a name of an argument
 * @error: return location for a #GError
 *
 * Gets the shape that a value for the argument must have, and the element type that it will get.
 *
 * Returns: (transfer full): the type, or %NULL if no such argument can become a constant
 *
 * Since: 0.3
 */
MlattrShapedType *
mlattr_freezer_dup_value_type (MlattrFreezer *self, const char *name, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_FREEZER (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  guint position;
  return mlattr_find_argument (self->index, name, &position, error)
             ? dup_value_type (self, position, error)
             : NULL;
}

/* Values */

static gboolean
store (MlattrFreezer *self,
       guint position,
       const char *name,
       MlattrView *view,
       MlattrShapedType *type,
       GError **error)
{
  Argument *argument = get_argument (self, position);
  g_autoptr (MlattrAttribute) value =
      (MlattrAttribute *) mlattr_dense_elements_attr_new_from_view (view, type, error);

  if (value == NULL)
    return prefix_error_with_argument (self, position, error);
  if (argument->n_imports == self->n_imports && !mlattr_equal (argument->value, value))
    return mlattr_fail (error, INVALID, "two tensors with different values belong to it")
           || prefix_error_with_argument (self, position, error);

  argument_clear (argument);
  *argument =
      (Argument){ argument->id, g_steal_pointer (&value), g_strdup (name), self->n_imports };
  return TRUE;
}

/**
 * mlattr_freezer_set_value:
 * @self: a #MlattrFreezer
 * @name: a name of an argument
 * @view: elements of the argument's shape
 * @error: return location for a #GError
 *
 * Gives an argument its value.
 *
 * Returns: whether it can take it
 *
 * Since: 0.3
 */
gboolean
mlattr_freezer_set_value (MlattrFreezer *self, const char *name, MlattrView *view, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_FREEZER (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);
  g_return_val_if_fail (MLATTR_IS_VIEW (view), FALSE);

  guint position;
  if (!mlattr_find_argument (self->index, name, &position, error))
    return FALSE;

  g_autoptr (MlattrShapedType) type = dup_value_type (self, position, error);
  self->n_imports++;
  mlattr_object_inherit_read_permissions (self, view);
  return type != NULL && store (self, position, name, view, type, error);
}

/* @mapping may be NULL. */
static gboolean
import_tensor (MlattrFreezer *self,
               guint position,
               MlattrWeights *weights,
               const char *key,
               const MlattrMapping *mapping,
               GError **error)
{
  g_autoptr (MlattrShapedType) type = dup_value_type (self, position, error);

  if (type == NULL)
    return FALSE;

  g_autoptr (MlattrView) given = mlattr_weights_get_view_for (weights, key, type, error);
  g_autoptr (MlattrView) view = NULL;
  if (given != NULL)
    view = mapping != NULL ? mlattr_view_arrange (given, &mapping->permutation, type, error)
                           : g_object_ref (given);
  if (view == NULL)
    return prefix_error_with_argument (self, position, error);
  return store (self, position, mapping != NULL ? mapping->name : key, view, type, error);
}

/* Imports the tensors that @map names. Adds their keys to @keys, and marks their arguments in
 * @is_mapped. */
static gboolean
import_mapped (MlattrFreezer *self,
               MlattrWeights *weights,
               MlattrNameMap *map,
               GHashTable *keys,
               guint8 *is_mapped,
               GError **error)
{
  for (guint i = 0, position; i < mlattr_name_map_get_n_names (map); i++)
    {
      const MlattrMapping *mapping = mlattr_name_map_get (map, i);

      if (mapping->key == NULL || !mlattr_weights_contains (weights, mapping->key))
        continue;
      if (!mlattr_find_argument (self->index, mapping->name, &position, error)
          || !import_tensor (self, position, weights, mapping->key, mapping, error))
        return FALSE;
      g_hash_table_add (keys, mapping->key);
      is_mapped[position] = TRUE;
    }
  return TRUE;
}

static gboolean
report_extra_tensors (MlattrFreezer *self, GPtrArray *extra, gboolean ignore_extra, GError **error)
{
  g_autofree char *names = mlattr_abridge_names (extra);

  if (extra->len > 0 && !ignore_extra)
    return mlattr_fail (error, NOT_FOUND,
                        "no argument takes %s (--ignore-extra passes over such tensors)", names);
  if (extra->len > 0)
    g_ptr_array_add (self->notes,
                     g_strdup_printf ("passed over %u tensor%s that no argument takes: %s",
                                      extra->len, extra->len == 1 ? "" : "s", names));
  return TRUE;
}

/**
 * mlattr_freezer_import_weights:
 * @self: a #MlattrFreezer
 * @weights: the values
 * @map: (nullable): which tensor each argument takes; those that it does not mention go by their names
 * @ignore_extra: whether to pass over tensors that no argument takes
 * @error: return location for a #GError
 *
 * Gives a value to each argument that @weights has a tensor for. After a failure some may have theirs.
 *
 * Returns: whether all can take them; %FALSE also if no tensor belongs to an argument
 *
 * Since: 0.3
 */
gboolean
mlattr_freezer_import_weights (MlattrFreezer *self,
                               MlattrWeights *weights,
                               MlattrNameMap *map,
                               gboolean ignore_extra,
                               GError **error)
{
  g_return_val_if_fail (MLATTR_IS_FREEZER (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_WEIGHTS (weights), FALSE);
  g_return_val_if_fail (map == NULL || MLATTR_IS_NAME_MAP (map), FALSE);

  g_autoptr (GHashTable) mapped_keys = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree guint8 *is_mapped = g_malloc0 (self->arguments->len);
  g_autoptr (GPtrArray) extra = g_ptr_array_new_with_free_func (g_free);

  self->n_imports++;
  mlattr_object_inherit_read_permissions (self, weights);
  if (map != NULL && !import_mapped (self, weights, map, mapped_keys, is_mapped, error))
    return FALSE;

  for (guint i = 0, position; i < mlattr_weights_get_n_tensors (weights); i++)
    {
      const char *key = mlattr_weights_get_name (weights, i);
      g_autoptr (GError) failure = NULL;

      if (g_hash_table_contains (mapped_keys, key))
        continue;
      if (!mlattr_find_argument (self->index, key, &position, &failure)
          && failure->code != MLATTR_DATA_ERROR_NOT_FOUND)
        return mlattr_pass_error (g_steal_pointer (&failure), error);

      if (failure != NULL || is_mapped[position])
        g_ptr_array_add (extra, mlattr_quote (key, -1));
      else if (!import_tensor (self, position, weights, key, NULL, error))
        return FALSE;
    }

  if (extra->len == mlattr_weights_get_n_tensors (weights))
    return mlattr_fail (error, NOT_FOUND,
                        "no tensor belongs to an argument: a key is 'arg0', or the name that "
                        "'mlattr ops' shows; or see --map");
  return report_extra_tensors (self, extra, ignore_extra, error);
}

static guint
count_values (MlattrFreezer *self)
{
  guint count = 0;

  for (guint i = 0; i < self->arguments->len; i++)
    count += get_argument (self, i)->value != NULL;
  return count;
}

/**
 * mlattr_freezer_list_notes:
 * @self: a #MlattrFreezer
 *
 * Says what the calls so far have passed over, and last how many arguments have values.
 *
 * Returns: (array zero-terminated=1) (transfer full): sentences for a person
 *
 * Since: 0.3
 */
char **
mlattr_freezer_list_notes (MlattrFreezer *self)
{
  g_return_val_if_fail (MLATTR_IS_FREEZER (self), NULL);

  g_autoptr (GStrvBuilder) notes = g_strv_builder_new ();
  g_autofree char *count =
      g_strdup_printf ("froze %u of %u arguments", count_values (self), self->arguments->len);
  g_strv_builder_addv (notes, (const char **) self->notes->pdata);
  g_strv_builder_add (notes, count);
  return g_strv_builder_end (notes);
}

/* Editing */

/* The location names the constant after its tensor, so that the next checkpoint finds it too. */
static gboolean
add_constant (MlattrFreezer *self,
              MlattrProgram *program,
              const Argument *argument,
              guint next,
              GError **error)
{
  MlattrType *type = mlattr_program_read_type (program, argument->id, NULL);
  g_autoptr (MlattrAttribute) value =
      mlattr_type_is_number (type)
          ? mlattr_elements_attr_get_element (MLATTR_ELEMENTS_ATTR (argument->value), 0, error)
          : g_object_ref (argument->value);
  g_autoptr (MlattrStringAttr) key = mlattr_string_attr_new ("value");
  g_autoptr (MlattrStringAttr) name = mlattr_string_attr_new (argument->name);
  g_autoptr (MlattrDictionaryAttr) attributes =
      value != NULL ? mlattr_dictionary_attr_new (&key, 1, &value, 1, error) : NULL;
  g_autoptr (MlattrNameLoc) location =
      attributes != NULL ? mlattr_name_loc_new (name, NULL, error) : NULL;

  if (location == NULL)
    return FALSE;

  guint id = mlattr_program_create_operation (program, choose_constant (self, type), NULL, 0, &type,
                                              1, attributes, MLATTR_LOCATION (location));
  return mlattr_program_move (program, id, mlattr_program_get_body (program, self->function), next,
                              error)
         && mlattr_program_replace_uses (program, argument->id,
                                         mlattr_program_get_operation (program, id)->first_result,
                                         MLATTR_NO_INDEX, error);
}

/**
 * mlattr_freezer_freeze_root:
 * @self: a #MlattrFreezer
 * @error: return location for a #GError
 *
 * Like mlattr_freezer_freeze(), but copies no data. mlattr_operation_save() streams the result.
 *
 * Returns: (transfer full): an edited clone of the root
 *
 * Since: 0.3
 */
MlattrOperation *
mlattr_freezer_freeze_root (MlattrFreezer *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_FREEZER (self), NULL);

  if (count_values (self) == 0)
    return mlattr_fail_null (error, INVALID, "no argument has a value");

  g_autoptr (MlattrProgram) program = mlattr_program_copy (self->program);
  g_autofree guint8 *is_frozen = g_malloc0 (self->arguments->len);
  guint body = mlattr_program_get_body (program, self->function);
  guint first = mlattr_program_get_block (program, body)->first_operation;

  for (guint i = 0; i < self->arguments->len; i++)
    {
      is_frozen[i] = get_argument (self, i)->value != NULL;
      if (is_frozen[i] && !add_constant (self, program, get_argument (self, i), first, error))
        return NULL;
    }

  mlattr_object_inherit_read_permissions (program, self);
  if (!mlattr_program_drop_signature_attributes (program, self->function, error)
      || !mlattr_program_change_arguments (program, body, is_frozen, NULL, 0, error))
    return NULL;
  return mlattr_program_dup_root (program);
}

/**
 * mlattr_freezer_freeze:
 * @self: a #MlattrFreezer
 * @error: return location for a #GError
 *
 * Makes constants of the arguments that have values. The others keep their order.
 *
 * Returns: (transfer full): a new document in the same format, or %NULL if no argument has a value
 *
 * Since: 0.3
 */
MlattrDocument *
mlattr_freezer_freeze (MlattrFreezer *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_FREEZER (self), NULL);

  g_autoptr (MlattrOperation) root = mlattr_freezer_freeze_root (self, error);
  return root != NULL ? mlattr_document_new_from_operation (root, error) : NULL;
}
