/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-builder.h>

#include <mlattr/ir/mlattr-entries-private.h>
#include <mlattr/ir/mlattr-handle-private.h>
#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/ir/mlattr-schema-private.h>
#include <mlattr/values/attributes/mlattr-attributes-private.h>
#include <mlattr/values/attributes/mlattr-layout-attrs.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/mlattr-layout.h>
#include <mlattr/values/mlattr-subview.h>
#include <mlattr/values/types/mlattr-tensor-types.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-builder
 * @title: MlattrBuilder
 * @short_description: Make a module that MLIR's verifier accepts
 *
 * A builder holds a module, and appends operations to it or to the function that is open. It
 * refuses what MLIR's verifier would. Any other operation can be made with mlattr_operation_new()
 * and appended to mlattr_builder_get_block().
 *
 * Save the result with mlattr_operation_save().
 *
 * |[<!-- language="C" -->
 * g_autoptr (MlattrBuilder) builder = mlattr_builder_new (NULL, NULL);
 * g_autoptr (MlattrType) type = mlattr_type_parse ("memref<2xi8>", NULL);
 * g_autoptr (MlattrAttribute) value =
 *     mlattr_attribute_parse ("dense<[1, 2]> : tensor<2xi8>", NULL);
 *
 * if (mlattr_builder_add_global (builder, "pair", MLATTR_MEMREF_TYPE (type),
 *                                MLATTR_ELEMENTS_ATTR (value), TRUE, error) == NULL)
 *   return FALSE;
 *
 * g_autoptr (GFile) file = g_file_new_for_path ("pair.mlirbc");
 * if (!mlattr_operation_save (mlattr_builder_get_module (builder), file,
 *                             MLATTR_FILE_FORMAT_BYTECODE, NULL, error))
 *   return FALSE;
 * ]|
 */

struct _MlattrBuilder
{
  GObject parent_instance;

  MlattrOperation *module;
  MlattrBlock *body;
  MlattrBlock *block; /* the body, or the entry of the open function */
  MlattrLocation *location;

  GHashTable *symbols;           /* name → operation */
  MlattrOperation *last_indexed; /* the last operation of the body that `symbols` has seen */
  guint n_indexed_edits;         /* of the body, at that time */
};

struct _MlattrBuilderClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrBuilder, mlattr_builder, G_TYPE_OBJECT)

static void
mlattr_builder_finalize (GObject *object)
{
  MlattrBuilder *self = MLATTR_BUILDER (object);

  g_hash_table_unref (self->symbols);
  g_clear_object (&self->location);
  g_clear_object (&self->module);
  G_OBJECT_CLASS (mlattr_builder_parent_class)->finalize (object);
}

static void
mlattr_builder_class_init (MlattrBuilderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_builder_finalize;
}

static MlattrBlock *
add_body (MlattrOperation *operation)
{
  return mlattr_region_add_block (mlattr_operation_add_region (operation, NULL), NULL);
}

static void
mlattr_builder_init (MlattrBuilder *self)
{
  self->module = mlattr_operation_new ("builtin.module", NULL, 0, NULL, 0, NULL, NULL, NULL);
  self->block = self->body = add_body (self->module);
  self->symbols = g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, NULL);
}

static gboolean
is_named (MlattrOperation *operation, const char *name)
{
  return g_str_equal (mlattr_operation_get_name (operation), name);
}

static void
index_new_symbols (MlattrBuilder *self)
{
  MlattrHandle *body = mlattr_handle_resolve (self->body);
  MlattrProgram *program = body->program;
  guint next = mlattr_program_get_block (program, body->id)->first_operation;

  if (self->last_indexed != NULL)
    next = mlattr_program_get_operation (program, mlattr_handle_resolve (self->last_indexed)->id)
               ->next;
  for (; next != MLATTR_NO_INDEX; next = mlattr_program_get_operation (program, next)->next)
    {
      gpointer symbol = mlattr_program_find_attribute (program, next, "sym_name");

      self->last_indexed = mlattr_program_get_handle (program, MLATTR_PART_OPERATION, next);
      self->n_indexed_edits++;
      if (symbol != NULL)
        g_hash_table_insert (self->symbols, g_object_ref (symbol), self->last_indexed);
    }
}

/* Callers edit the body too. The index catches up with what they append, and starts again after any
 * other edit. */
static MlattrOperation *
find_symbol (MlattrBuilder *self, const char *name)
{
  g_autoptr (MlattrStringAttr) key = mlattr_string_attr_new (name);

  index_new_symbols (self);
  if (self->n_indexed_edits != mlattr_block_get_n_edits (self->body))
    {
      g_hash_table_remove_all (self->symbols);
      self->last_indexed = NULL;
      index_new_symbols (self);
      self->n_indexed_edits = mlattr_block_get_n_edits (self->body);
    }
  return g_hash_table_lookup (self->symbols, key);
}

static gboolean
apply_entries (MlattrEntries *entries, MlattrOperation *operation, GError **error)
{
  MlattrHandle *handle = mlattr_handle_resolve (operation);
  g_autoptr (MlattrDictionaryAttr) properties = NULL, attributes = NULL;

  if (!mlattr_entries_split (entries, mlattr_operation_get_name (operation), &properties,
                             &attributes, error))
    return FALSE;

  mlattr_program_set_attributes (handle->program, handle->id, MLATTR_ATTRIBUTE (properties),
                                 attributes);
  return TRUE;
}

static gboolean
add_symbol (MlattrBuilder *self, MlattrEntries *entries, const char *name, GError **error)
{
  MlattrStringAttr *symbol = mlattr_string_attr_new (name);

  mlattr_entries_take (entries, "sym_name", symbol);
  return mlattr_check_plain_strings (&symbol, 1, FALSE, error)
         && (find_symbol (self, name) == NULL
             || mlattr_refuse (symbol, "is a symbol of the module already", error));
}

static gboolean
check_operands (MlattrBuilder *self, MlattrSsaValue **operands, gsize n_operands, GError **error)
{
  if (!mlattr_check_instances (operands, n_operands, MLATTR_TYPE_SSA_VALUE, error))
    return FALSE;

  for (gsize i = 0; i < n_operands; i++)
    {
      if (mlattr_ssa_value_read_type (operands[i], error) == NULL)
        return FALSE;
      if (mlattr_ssa_value_get_block (operands[i]) != self->block)
        return mlattr_fail (error, INVALID,
                            "an operand was made outside the %s that is being built",
                            self->block == self->body ? "module body" : "function");
    }
  return TRUE;
}

static gboolean
check_indices (MlattrBuilder *self,
               MlattrSsaValue **operands,
               gsize n_operands,
               gsize n_expected,
               GError **error)
{
  if (n_operands != n_expected)
    return mlattr_fail (error, INVALID, "expected %zu dynamic values, found %zu", n_expected,
                        n_operands);
  if (!check_operands (self, operands, n_operands, error))
    return FALSE;

  for (gsize i = 0; i < n_operands; i++)
    if (!MLATTR_IS_INDEX_TYPE (mlattr_ssa_value_get_value_type (operands[i])))
      return mlattr_refuse (mlattr_ssa_value_get_value_type (operands[i]),
                            "is the type of a dynamic value, which must be an index", error);
  return TRUE;
}

/* Creates an operation at the end of @block, which owns it. @result_type may be NULL. */
static MlattrOperation *
append (MlattrBuilder *self,
        MlattrBlock *block,
        const char *name,
        MlattrSsaValue **operands,
        gsize n_operands,
        MlattrType *result_type,
        MlattrEntries *entries,
        GError **error)
{
  g_autoptr (MlattrOperation) operation = mlattr_operation_new (
      name, operands, n_operands, &result_type, result_type != NULL, NULL, self->location, error);

  if (operation == NULL || (entries != NULL && !apply_entries (entries, operation, error)))
    return NULL;

  return mlattr_block_append (block, operation, error) ? operation : NULL;
}

static MlattrSsaValue *
get_result (MlattrOperation *operation)
{
  return operation != NULL ? mlattr_operation_get_results (operation, &(gsize){ 0 })[0] : NULL;
}

static gsize
count_dynamic (const gint64 *extents, gsize count)
{
  gsize n_dynamic = 0;

  for (gsize i = 0; i < count; i++)
    n_dynamic += extents[i] == MLATTR_DYNAMIC;
  return n_dynamic;
}

/**
 * mlattr_builder_new:
 * @module_name: (nullable): the symbol name of the module
 * @error: return location for a #GError
 *
 * Creates a builder with an empty module.
 *
 * Returns: (transfer full): the builder
 */
MlattrBuilder *
mlattr_builder_new (const char *module_name, GError **error)
{
  g_autoptr (MlattrBuilder) self = g_object_new (MLATTR_TYPE_BUILDER, NULL);
  g_auto (MlattrEntries) entries = mlattr_entries_new ();

  return module_name == NULL
                 || (add_symbol (self, &entries, module_name, error)
                     && apply_entries (&entries, self->module, error))
             ? g_steal_pointer (&self)
             : NULL;
}

/**
 * mlattr_builder_get_module:
 * @self: a #MlattrBuilder
 *
 * Gets the module. It is complete whenever no function is open.
 *
 * Returns: (transfer none): the `builtin.module`
 */
MlattrOperation *
mlattr_builder_get_module (MlattrBuilder *self)
{
  g_return_val_if_fail (MLATTR_IS_BUILDER (self), NULL);

  return self->module;
}

/**
 * mlattr_builder_get_block:
 * @self: a #MlattrBuilder
 *
 * Gets the block that operations are being appended to.
 *
 * Returns: (transfer none): the body of the open function, or else of the module
 */
MlattrBlock *
mlattr_builder_get_block (MlattrBuilder *self)
{
  g_return_val_if_fail (MLATTR_IS_BUILDER (self), NULL);

  return self->block;
}

/**
 * mlattr_builder_set_location:
 * @self: a #MlattrBuilder
 * @location: (nullable): a location, or %NULL for an unknown one
 *
 * Sets the location of the operations that are added from now on.
 */
void
mlattr_builder_set_location (MlattrBuilder *self, MlattrLocation *location)
{
  g_return_if_fail (MLATTR_IS_BUILDER (self));

  g_set_object (&self->location, location);
}

/**
 * mlattr_builder_begin_function:
 * @self: a #MlattrBuilder
 * @name: a symbol name that is new to the module
 * @type: the function's type
 * @error: return location for a #GError
 *
 * Opens a `func.func`. Operations go into it until mlattr_builder_end_function().
 *
 * Returns: (transfer none): its body, whose arguments are the function's
 */
MlattrBlock *
mlattr_builder_begin_function (MlattrBuilder *self,
                               const char *name,
                               MlattrFunctionType *type,
                               GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BUILDER (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);
  g_return_val_if_fail (MLATTR_IS_FUNCTION_TYPE (type), NULL);

  g_auto (MlattrEntries) entries = mlattr_entries_new ();
  MlattrTypeAttr *type_attr;
  gsize n_inputs;
  MlattrType **inputs = mlattr_function_type_get_inputs (type, &n_inputs);

  if (self->block != self->body)
    return mlattr_fail_null (error, INVALID, "another function is still open");
  if (!add_symbol (self, &entries, name, error)
      || (type_attr = mlattr_type_attr_new (MLATTR_TYPE (type), error)) == NULL)
    return NULL;

  mlattr_entries_take (&entries, "function_type", type_attr);

  MlattrOperation *function =
      append (self, self->body, "func.func", NULL, 0, NULL, &entries, error);
  if (function == NULL)
    return NULL;

  self->block = add_body (function);
  for (gsize i = 0; i < n_inputs; i++)
    mlattr_block_add_argument (self->block, inputs[i], self->location, NULL);
  return self->block;
}

static gboolean
check_results (MlattrOperation *function, MlattrSsaValue **results, gsize n_results, GError **error)
{
  MlattrAttribute *declared = mlattr_operation_get_attribute (function, "function_type");
  gsize n_types;

  if (!MLATTR_IS_TYPE_ATTR (declared) || !MLATTR_IS_FUNCTION_TYPE (mlattr_part (declared, 0)))
    return mlattr_fail (error, INVALID, "the function has lost its type");

  MlattrType **types = mlattr_function_type_get_results (mlattr_part (declared, 0), &n_types);
  gboolean do_match = n_types == n_results;

  for (gsize i = 0; do_match && i < n_results; i++)
    do_match = mlattr_equal (types[i], mlattr_ssa_value_get_value_type (results[i]));
  return do_match
         || mlattr_refuse (
             declared, "is the function's type, and the values to return do not match its results",
             error);
}

/**
 * mlattr_builder_end_function:
 * @self: a #MlattrBuilder
 * @results: (array length=n_results) (nullable): the values to return, of the function's result
 *   types
 * @n_results: the length of @results
 * @error: return location for a #GError
 *
 * Appends a `return`, and closes the open function.
 *
 * Returns: whether it could
 */
gboolean
mlattr_builder_end_function (MlattrBuilder *self,
                             MlattrSsaValue **results,
                             gsize n_results,
                             GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BUILDER (self), FALSE);

  if (self->block == self->body)
    return mlattr_fail (error, INVALID, "no function is open");
  if (!check_operands (self, results, n_results, error)
      || !check_results (mlattr_region_get_operation (mlattr_block_get_region (self->block)),
                         results, n_results, error)
      || append (self, self->block, "func.return", results, n_results, NULL, NULL, error) == NULL)
    return FALSE;

  self->block = self->body;
  return TRUE;
}

static gboolean
check_constant (MlattrAttribute *value, GError **error)
{
  gpointer type = mlattr_attribute_get_value_type (value);

  if (!MLATTR_IS_INTEGER_ATTR (value) && !MLATTR_IS_FLOAT_ATTR (value)
      && !MLATTR_IS_ELEMENTS_ATTR (value))
    return mlattr_refuse (value, "is not an integer, a float or an elements attribute", error);
  if (MLATTR_IS_VECTOR_TYPE (type) && mlattr_vector_type_is_scalable (type)
      && !mlattr_elements_attr_is_splat (MLATTR_ELEMENTS_ATTR (value)))
    return mlattr_refuse (type, "is scalable, so a constant of it must be a splat", error);
  if (MLATTR_IS_SHAPED_TYPE (type))
    type = mlattr_shaped_type_get_element_type (type);
  return !MLATTR_IS_INTEGER_TYPE (type)
         || mlattr_integer_type_get_signedness (type) == MLATTR_SIGNEDNESS_SIGNLESS
         || mlattr_refuse (type, "has a sign, and arith.constant takes signless integers", error);
}

/**
 * mlattr_builder_add_constant:
 * @self: a #MlattrBuilder
 * @value: a signless integer, a float, or an elements attribute
 * @error: return location for a #GError
 *
 * Appends an `arith.constant`.
 *
 * Returns: (transfer none): its result
 */
MlattrSsaValue *
mlattr_builder_add_constant (MlattrBuilder *self, MlattrAttribute *value, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BUILDER (self), NULL);
  g_return_val_if_fail (MLATTR_IS_ATTRIBUTE (value), NULL);

  g_auto (MlattrEntries) entries = mlattr_entries_new ();

  if (!check_constant (value, error))
    return NULL;

  mlattr_entries_take (&entries, "value", g_object_ref (value));
  return get_result (append (self, self->block, "arith.constant", NULL, 0,
                             mlattr_attribute_get_value_type (value), &entries, error));
}

static gboolean
check_global (MlattrMemRefType *type, MlattrElementsAttr *initial_value, GError **error)
{
  if (!mlattr_shaped_type_has_static_shape (MLATTR_SHAPED_TYPE (type)))
    return mlattr_refuse (type, "has a dynamic size, which a global cannot have", error);
  if (initial_value == NULL)
    return TRUE;

  g_autoptr (MlattrShapedType) expected = mlattr_tensor_like (MLATTR_SHAPED_TYPE (type), error);
  MlattrShapedType *found = mlattr_elements_attr_get_shaped_type (initial_value);

  if (expected == NULL || mlattr_equal (expected, found))
    return expected != NULL;

  g_autofree char *expected_text = mlattr_describe (expected),
                  *found_text = mlattr_describe (found);
  return mlattr_fail (error, INVALID, "expected an initial value of type %s, found %s",
                      expected_text, found_text);
}

/**
 * mlattr_builder_add_global:
 * @self: a #MlattrBuilder
 * @name: a symbol name that is new to the module
 * @type: a type with a static shape
 * @initial_value: (nullable): a tensor of that shape and element type, or %NULL to leave the global
 *   uninitialized
 * @is_constant: whether the program may not write to it
 * @error: return location for a #GError
 *
 * Appends a `memref.global` to the module, also while a function is open.
 *
 * Returns: (transfer none): the operation
 */
MlattrOperation *
mlattr_builder_add_global (MlattrBuilder *self,
                           const char *name,
                           MlattrMemRefType *type,
                           MlattrElementsAttr *initial_value,
                           gboolean is_constant,
                           GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BUILDER (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);
  g_return_val_if_fail (MLATTR_IS_MEMREF_TYPE (type), NULL);

  g_auto (MlattrEntries) entries = mlattr_entries_new ();
  MlattrTypeAttr *type_attr;

  if (!add_symbol (self, &entries, name, error) || !check_global (type, initial_value, error)
      || (type_attr = mlattr_type_attr_new (MLATTR_TYPE (type), error)) == NULL)
    return NULL;

  mlattr_entries_take (&entries, "type", type_attr);
  mlattr_entries_take (&entries, "constant", is_constant ? mlattr_unit_attr_new () : NULL);
  mlattr_entries_take (&entries, "initial_value",
                       initial_value != NULL ? (gpointer) g_object_ref (initial_value)
                                             : mlattr_unit_attr_new ());
  return append (self, self->body, "memref.global", NULL, 0, NULL, &entries, error);
}

/**
 * mlattr_builder_add_get_global:
 * @self: a #MlattrBuilder
 * @name: the name of a `memref.global` in the module
 * @error: return location for a #GError
 *
 * Appends a `memref.get_global`.
 *
 * Returns: (transfer none): its result
 */
MlattrSsaValue *
mlattr_builder_add_get_global (MlattrBuilder *self, const char *name, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BUILDER (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  MlattrOperation *global = find_symbol (self, name);
  MlattrAttribute *type = global != NULL && is_named (global, "memref.global")
                              ? mlattr_operation_get_attribute (global, "type")
                              : NULL;
  g_autoptr (MlattrStringAttr) symbol = mlattr_string_attr_new (name);
  g_auto (MlattrEntries) entries = mlattr_entries_new ();

  if (!MLATTR_IS_TYPE_ATTR (type))
    {
      g_autofree char *quoted = mlattr_quote (name, -1);
      return mlattr_fail_null (error, NOT_FOUND, "the module has no global %s", quoted);
    }

  mlattr_entries_take (&entries, "name", mlattr_symbol_ref_attr_new (&symbol, 1, NULL));
  return get_result (append (self, self->block, "memref.get_global", NULL, 0,
                             mlattr_type_attr_get_value (MLATTR_TYPE_ATTR (type)), &entries,
                             error));
}

/**
 * mlattr_builder_add_alloc:
 * @self: a #MlattrBuilder
 * @type: the type to allocate
 * @operands: (array length=n_operands) (nullable): an `index` for each dynamic size, and then one
 *   for each symbol of the layout
 * @n_operands: the length of @operands
 * @error: return location for a #GError
 *
 * Appends a `memref.alloc`.
 *
 * Returns: (transfer none): its result
 */
MlattrSsaValue *
mlattr_builder_add_alloc (MlattrBuilder *self,
                          MlattrMemRefType *type,
                          MlattrSsaValue **operands,
                          gsize n_operands,
                          GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BUILDER (self), NULL);
  g_return_val_if_fail (MLATTR_IS_MEMREF_TYPE (type), NULL);

  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (MLATTR_SHAPED_TYPE (type), &rank);
  g_autoptr (MlattrAffineMapAttr) map = mlattr_memref_type_get_layout (type) != NULL
                                            ? mlattr_memref_type_get_affine_map (type, error)
                                            : mlattr_affine_map_attr_new_identity (rank, error);
  g_auto (MlattrEntries) entries = mlattr_entries_new ();

  if (map == NULL)
    return NULL;

  gint32 segments[] = { count_dynamic (shape, rank), mlattr_affine_map_attr_get_n_symbols (map) };
  if (!check_indices (self, operands, n_operands, segments[0] + segments[1], error))
    return NULL;

  mlattr_entries_take (&entries, MLATTR_SEGMENT_SIZES,
                       mlattr_make_segments (segments, G_N_ELEMENTS (segments)));
  return get_result (append (self, self->block, "memref.alloc", operands, n_operands,
                             MLATTR_TYPE (type), &entries, error));
}

/* These are the offsets, sizes and strides of a subview, after constants are folded. */
typedef struct
{
  gsize lengths[3];
  gint64 extents[3][MLATTR_MAX_RANK];
  gint32 segments[4];
  MlattrSsaValue *operands[1 + 3 * MLATTR_MAX_RANK];
  gsize n_operands;
} Slice;

static MlattrIntegerAttr *
find_constant (MlattrSsaValue *value)
{
  MlattrOperation *operation = mlattr_ssa_value_get_operation (value);
  MlattrAttribute *constant = operation != NULL && is_named (operation, "arith.constant")
                                  ? mlattr_operation_get_attribute (operation, "value")
                                  : NULL;

  return MLATTR_IS_INTEGER_ATTR (constant) ? MLATTR_INTEGER_ATTR (constant) : NULL;
}

static gboolean
fold_value (MlattrBuilder *self,
            Slice *slice,
            int list,
            gint64 *extent,
            MlattrSsaValue *value,
            GError **error)
{
  MlattrIntegerAttr *constant = find_constant (value);
  GError *failure = NULL;

  if (constant == NULL)
    {
      slice->operands[slice->n_operands++] = value;
      slice->segments[1 + list]++;
      return check_indices (self, &value, 1, 1, error);
    }

  *extent = mlattr_integer_attr_get_value (constant, &failure);
  return mlattr_pass_error (failure, error)
         && ((*extent != MLATTR_DYNAMIC && *extent != G_MININT64)
             || mlattr_refuse (constant, "is the number that stands for '?'", error));
}

static gboolean
fold_slice (MlattrBuilder *self,
            Slice *slice,
            const gint64 *const lists[3],
            MlattrSsaValue **dynamic,
            gsize n_dynamic,
            GError **error)
{
  gsize n_expected = 0;

  for (int list = 0; list < 3; list++)
    {
      if (!mlattr_check_rank (slice->lengths[list], error))
        return FALSE;
      n_expected += count_dynamic (lists[list], slice->lengths[list]);
    }
  if (n_dynamic != n_expected)
    return check_indices (self, dynamic, n_dynamic, n_expected, error);
  if (!mlattr_check_instances (dynamic, n_dynamic, MLATTR_TYPE_SSA_VALUE, error))
    return FALSE;

  for (int list = 0; list < 3; list++)
    for (gsize i = 0; i < slice->lengths[list]; i++)
      if ((slice->extents[list][i] = lists[list][i]) == MLATTR_DYNAMIC
          && !fold_value (self, slice, list, &slice->extents[list][i], *dynamic++, error))
        return FALSE;
  return TRUE;
}

static MlattrMemRefType *
choose_result_type (MlattrMemRefType *source,
                    const Slice *slice,
                    MlattrMemRefType *declared,
                    GError **error)
{
  const gint64 *offsets = slice->extents[0], *sizes = slice->extents[1],
               *strides = slice->extents[2];
  const gsize *n = slice->lengths;
  g_autoptr (MlattrMemRefType) inferred =
      mlattr_memref_type_subview (source, offsets, n[0], sizes, n[1], strides, n[2], error);
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (MLATTR_SHAPED_TYPE (source), &rank);

  if (inferred == NULL
      || !mlattr_memref_type_verify_subview (source, offsets, n[0], sizes, n[1], strides, n[2],
                                             declared != NULL ? declared : inferred, error))
    return NULL;

  /* Types and views allow an empty slice at the end, as numpy does, but MLIR's verifier does not. */
  for (gsize i = 0; i < rank; i++)
    if (shape[i] != MLATTR_DYNAMIC && offsets[i] >= shape[i])
      return mlattr_fail_null (error, OUT_OF_RANGE,
                               "MLIR refuses the offset %" G_GINT64_FORMAT
                               " in dimension %zu of size %" G_GINT64_FORMAT
                               ", even for an empty slice",
                               offsets[i], i, shape[i]);
  return g_object_ref (declared != NULL ? declared : inferred);
}

/**
 * mlattr_builder_add_subview:
 * @self: a #MlattrBuilder
 * @source: a ranked memref
 * @offsets: (array length=n_offsets): where the slice starts in each dimension
 * @n_offsets: the length of @offsets
 * @sizes: (array length=n_sizes): how many elements it takes
 * @n_sizes: the length of @sizes
 * @strides: (array length=n_strides): its steps
 * @n_strides: the length of @strides
 * @dynamic: (array length=n_dynamic) (nullable): a value for each %MLATTR_DYNAMIC in those three
 *   lists, in their order
 * @n_dynamic: the length of @dynamic
 * @result_type: (nullable): the type to verify, which may drop unit dimensions; or %NULL to infer
 *   it
 * @error: return location for a #GError
 *
 * Appends a `memref.subview`. A dynamic value that comes from an integer `arith.constant` is folded
 * to its number; any other must be an `index`.
 *
 * Returns: (transfer none): its result
 */
MlattrSsaValue *
mlattr_builder_add_subview (MlattrBuilder *self,
                            MlattrSsaValue *source,
                            const gint64 *offsets,
                            gsize n_offsets,
                            const gint64 *sizes,
                            gsize n_sizes,
                            const gint64 *strides,
                            gsize n_strides,
                            MlattrSsaValue **dynamic,
                            gsize n_dynamic,
                            MlattrMemRefType *result_type,
                            GError **error)
{
  g_return_val_if_fail (MLATTR_IS_BUILDER (self), NULL);
  g_return_val_if_fail (MLATTR_IS_SSA_VALUE (source), NULL);

  Slice slice = {
    { n_offsets, n_sizes, n_strides }, .segments = { 1 }, .operands = { source }, .n_operands = 1
  };
  g_auto (MlattrEntries) entries = mlattr_entries_new ();

  if (!check_operands (self, &source, 1, error)
      || (!MLATTR_IS_MEMREF_TYPE (mlattr_ssa_value_get_value_type (source))
          && !mlattr_refuse (mlattr_ssa_value_get_value_type (source), "is not a ranked memref",
                             error))
      || !fold_slice (self, &slice, (const gint64 *[]){ offsets, sizes, strides }, dynamic,
                      n_dynamic, error))
    return NULL;

  g_autoptr (MlattrMemRefType) type = choose_result_type (
      MLATTR_MEMREF_TYPE (mlattr_ssa_value_get_value_type (source)), &slice, result_type, error);
  if (type == NULL)
    return NULL;

  for (int list = 0; list < 3; list++)
    mlattr_entries_take (&entries, mlattr_subview_list_names[list],
                         mlattr_make_extents (slice.extents[list], slice.lengths[list]));
  mlattr_entries_take (&entries, MLATTR_SEGMENT_SIZES,
                       mlattr_make_segments (slice.segments, G_N_ELEMENTS (slice.segments)));
  return get_result (append (self, self->block, "memref.subview", slice.operands, slice.n_operands,
                             MLATTR_TYPE (type), &entries, error));
}
