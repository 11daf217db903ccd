/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-tree-private.h>

#include <mlattr/values/attributes/mlattr-attributes-private.h>

/**
 * SECTION:mlattr-operation
 * @title: MlattrOperation
 * @short_description: A node in a program
 *
 * An operation of any dialect has a name, a location, attributes, operands, results, successors and
 * regions. A region is a list of blocks, and a block is a list of operations.
 *
 * A tree is built from the top down, by one thread, and only grows. The tree of
 * mlattr_document_get_root() is frozen. A reference to any operation, region, block or value keeps
 * its whole tree alive. Only while several threads use a tree must one of them hold its root.
 *
 * |[<!-- language="C" -->
 * g_autoptr (MlattrOperation) module = mlattr_operation_parse ("func.func private @f()", error);
 * if (module == NULL)
 *   return FALSE;
 *
 * g_autoptr (GPtrArray) all = mlattr_operation_walk (module);
 * for (guint i = 0; i < all->len; i++)
 *   g_print ("%s\n", mlattr_operation_get_name (all->pdata[i]));
 * // prints builtin.module
 * // prints func.func
 * ]|
 */

struct _MlattrOperationClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrOperation, mlattr_operation, G_TYPE_OBJECT)

static void
mlattr_operation_finalize (GObject *object)
{
  MlattrOperation *self = MLATTR_OPERATION (object);

  for (guint i = 0; i < mlattr_list_length (self->results); i++)
    MLATTR_SSA_VALUE (self->results->pdata[i])->operation = NULL;
  for (guint i = 0; i < mlattr_list_length (self->regions); i++)
    MLATTR_REGION (self->regions->pdata[i])->operation = NULL;

  g_clear_object (&self->name);
  g_clear_object (&self->location);
  g_clear_object (&self->attributes);
  g_clear_object (&self->properties);
  g_clear_object (&self->layouts);
  g_clear_pointer (&self->operands, g_ptr_array_unref);
  mlattr_list_abandon (&self->results);
  g_clear_pointer (&self->successors, g_ptr_array_unref);
  mlattr_list_abandon (&self->regions);
  G_OBJECT_CLASS (mlattr_operation_parent_class)->finalize (object);
}

static void
mlattr_operation_class_init (MlattrOperationClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = mlattr_node_dispose;
  G_OBJECT_CLASS (klass)->finalize = mlattr_operation_finalize;
}

static void
mlattr_operation_init (MlattrOperation *self)
{
  static gpointer unnamed;

  if (g_once_init_enter (&unnamed))
    g_once_init_leave (&unnamed, mlattr_string_attr_new ("mlattr.unnamed"));

  self->node.kind = MLATTR_NODE_OPERATION;
  self->name = g_object_ref (unnamed);
  self->location = g_object_ref (mlattr_location_peek_unknown ());
}

gboolean
mlattr_check_operation_name (MlattrStringAttr *name, GError **error)
{
  return mlattr_check_plain_strings (&name, 1, FALSE, error)
         && mlattr_string_attr_get_value (name, error) != NULL;
}

MlattrOperation *
mlattr_operation_new_empty (MlattrStringAttr *name, GError **error)
{
  if (!mlattr_check_operation_name (name, error))
    return NULL;

  MlattrOperation *self = g_object_new (MLATTR_TYPE_OPERATION, NULL);
  g_set_object (&self->name, name);
  return self;
}

void
mlattr_operation_add_result (MlattrOperation *self, MlattrSsaValue *value, MlattrType *type)
{
  g_set_object (&value->type, type);
  value->operation = self;
  mlattr_list_add_child (&self->results, value);
}

gboolean
mlattr_operation_blame (MlattrOperation *self, GError **error)
{
  g_autofree char *name = mlattr_quote (mlattr_operation_get_name (self), -1);

  g_prefix_error (error, "operation %s: ", name);
  return FALSE;
}

/**
 * mlattr_operation_new:
 * @name: the full name, such as `arith.addf`
 * @operands: (array length=n_operands) (nullable): the values that it uses
 * @n_operands: the length of @operands
 * @result_types: (array length=n_results) (nullable): the type of each result
 * @n_results: the length of @result_types
 * @attributes: (nullable): its attributes, inherent ones too
 * @location: (nullable): where it came from
 * @error: return location for a #GError
 *
 * Creates an operation, to add to a block with mlattr_block_append(). mlattr does not know the
 * rules of dialects, so it does not check that this one is valid.
 *
 * Returns: (transfer full): the operation, or %NULL if @name is empty
 */
MlattrOperation *
mlattr_operation_new (const char *name,
                      MlattrSsaValue **operands,
                      gsize n_operands,
                      MlattrType **result_types,
                      gsize n_results,
                      MlattrDictionaryAttr *attributes,
                      MlattrLocation *location,
                      GError **error)
{
  g_return_val_if_fail (name != NULL, NULL);

  if (!mlattr_check_instances (operands, n_operands, MLATTR_TYPE_SSA_VALUE, error)
      || !mlattr_check_instances (result_types, n_results, MLATTR_TYPE_TYPE, error))
    return NULL;

  g_autoptr (MlattrStringAttr) name_attr = mlattr_string_attr_new (name);
  MlattrOperation *self = mlattr_operation_new_empty (name_attr, error);
  if (self == NULL)
    return NULL;

  g_set_object (&self->attributes, attributes);
  if (location != NULL)
    g_set_object (&self->location, location);
  for (gsize i = 0; i < n_operands; i++)
    mlattr_list_add (&self->operands, operands[i]);
  for (gsize i = 0; i < n_results; i++)
    {
      g_autoptr (MlattrSsaValue) result = g_object_new (MLATTR_TYPE_SSA_VALUE, NULL);
      mlattr_operation_add_result (self, result, result_types[i]);
    }
  return self;
}

/**
 * mlattr_operation_set_properties:
 * @self: a #MlattrOperation
 * @properties: (nullable): usually a dictionary of the inherent attributes
 * @error: return location for a #GError
 *
 * Sets what the generic form shows in `<…>`.
 *
 * Returns: whether they were set; %FALSE if the operation is frozen
 */
gboolean
mlattr_operation_set_properties (MlattrOperation *self, MlattrAttribute *properties, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);

  if (!mlattr_check_not_frozen (self->is_frozen, error))
    return FALSE;

  g_set_object (&self->properties, properties);
  return TRUE;
}

/**
 * mlattr_operation_add_successor:
 * @self: a #MlattrOperation
 * @successor: a block of the region that the operation is in
 * @error: return location for a #GError
 *
 * Adds a block that control may pass to. Append the operation to its own block first.
 *
 * Returns: whether it was added
 */
gboolean
mlattr_operation_add_successor (MlattrOperation *self, MlattrBlock *successor, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);
  g_return_val_if_fail (MLATTR_IS_BLOCK (successor), FALSE);

  if (!mlattr_check_not_frozen (self->is_frozen, error))
    return FALSE;
  if (self->block == NULL || self->block->region == NULL
      || self->block->region != successor->region)
    return mlattr_fail (error, INVALID,
                        "a successor must be a block of the region that the operation is in");

  if (self->successors == NULL)
    self->successors = g_ptr_array_new ();
  g_ptr_array_add (self->successors, successor);
  return TRUE;
}

/**
 * mlattr_operation_add_region:
 * @self: a #MlattrOperation
 * @error: return location for a #GError
 *
 * Adds an empty region.
 *
 * Returns: (transfer none): the region, or %NULL if the operation is frozen
 */
MlattrRegion *
mlattr_operation_add_region (MlattrOperation *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  if (!mlattr_check_not_frozen (self->is_frozen, error))
    return NULL;

  g_autoptr (MlattrRegion) region = g_object_new (MLATTR_TYPE_REGION, NULL);
  region->operation = self;
  mlattr_list_add_child (&self->regions, region);
  return region;
}

/**
 * mlattr_operation_get_name:
 * @self: a #MlattrOperation
 *
 * Gets the full name, such as `arith.constant`.
 *
 * Returns: the name
 */
const char *
mlattr_operation_get_name (MlattrOperation *self)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return (const char *) mlattr_string_attr_get_data (self->name, &(gsize){ 0 });
}

/**
 * mlattr_operation_get_location:
 * @self: a #MlattrOperation
 *
 * Gets the location.
 *
 * Returns: (transfer none): the location, which may be `unknown`
 */
MlattrLocation *
mlattr_operation_get_location (MlattrOperation *self)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return self->location;
}

MlattrDictionaryAttr *
mlattr_merge_attributes (MlattrAttribute *any_properties,
                         MlattrDictionaryAttr *attributes,
                         GError **error)
{
  MlattrDictionaryAttr *properties =
      MLATTR_IS_DICTIONARY_ATTR (any_properties) ? MLATTR_DICTIONARY_ATTR (any_properties) : NULL;
  gsize n, m;

  if (properties == NULL && attributes == NULL)
    return mlattr_dictionary_attr_new (NULL, 0, NULL, 0, error);
  if (properties == NULL || attributes == NULL)
    return g_object_ref (properties != NULL ? properties : attributes);

  MlattrStringAttr **first_names = mlattr_dictionary_attr_get_names (properties, &n),
                   **second_names = mlattr_dictionary_attr_get_names (attributes, &m);
  MlattrAttribute **first_values = mlattr_dictionary_attr_get_values (properties, &n),
                  **second_values = mlattr_dictionary_attr_get_values (attributes, &m);
  g_autofree gpointer *names = mlattr_join_parts (first_names, n, second_names, m);
  g_autofree gpointer *values = mlattr_join_parts (first_values, n, second_values, m);
  return mlattr_dictionary_attr_new ((MlattrStringAttr **) names, n + m,
                                     (MlattrAttribute **) values, n + m, error);
}

MlattrAttribute *
mlattr_find_attribute (MlattrAttribute *properties,
                       MlattrDictionaryAttr *attributes,
                       const char *name)
{
  MlattrAttribute *found =
      attributes != NULL ? mlattr_dictionary_attr_lookup (attributes, name) : NULL;

  if (found == NULL && MLATTR_IS_DICTIONARY_ATTR (properties))
    found = mlattr_dictionary_attr_lookup (MLATTR_DICTIONARY_ATTR (properties), name);
  return found;
}

/**
 * mlattr_operation_get_attributes:
 * @self: a #MlattrOperation
 * @error: return location for a #GError
 *
 * Gets all attributes: the properties, if they are a dictionary, and the others.
 *
 * Returns: (transfer full): the attributes; or %NULL if a name is among both, or if the operation
 *   comes from bytecode and mlattr has no layout for its properties
 */
MlattrDictionaryAttr *
mlattr_operation_get_attributes (MlattrOperation *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  if (self->has_unread_properties)
    {
      (void) mlattr_fail (error, UNSUPPORTED, "its attributes cannot all be read: %s",
                          self->obstacle);
      mlattr_operation_blame (self, error);
      return NULL;
    }
  return mlattr_merge_attributes (self->properties, self->attributes, error);
}

/**
 * mlattr_operation_get_attribute:
 * @self: a #MlattrOperation
 * @name: its name
 *
 * Finds an attribute, among the properties too.
 *
 * Returns: (transfer none) (nullable): the attribute, if there is one that can be read
 */
MlattrAttribute *
mlattr_operation_get_attribute (MlattrOperation *self, const char *name)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  return mlattr_find_attribute (self->properties, self->attributes, name);
}

/**
 * mlattr_operation_get_properties:
 * @self: a #MlattrOperation
 *
 * Gets what the generic form shows in `<…>`. Properties in bytecode whose layout mlattr does not
 * know are an encoded #MlattrOpaqueAttr.
 *
 * Returns: (transfer none) (nullable): the properties, if there are any
 */
MlattrAttribute *
mlattr_operation_get_properties (MlattrOperation *self)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return self->properties;
}

static gboolean
is_encoded (gpointer value)
{
  return value != NULL && mlattr_fields (value)->is_encoded;
}

/**
 * mlattr_operation_is_opaque:
 * @self: a #MlattrOperation
 *
 * Tells whether part of the operation itself could not be read for certain: its properties, or an
 * attribute or type in a dialect's own encoding. The rest is readable, but it cannot be written to
 * another file.
 *
 * Returns: whether it is opaque
 */
gboolean
mlattr_operation_is_opaque (MlattrOperation *self)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), FALSE);

  gboolean is_opaque = self->obstacle != NULL || is_encoded (self->properties)
                       || is_encoded (self->attributes) || is_encoded (self->location);

  for (guint i = 0; i < mlattr_list_length (self->results); i++)
    is_opaque |= is_encoded (MLATTR_SSA_VALUE (self->results->pdata[i])->type);
  return is_opaque;
}

/**
 * mlattr_operation_get_operands:
 * @self: a #MlattrOperation
 * @n_operands: (out): the length of the result
 *
 * Gets the values that the operation uses.
 *
 * Returns: (array length=n_operands) (transfer none): the operands
 */
MlattrSsaValue **
mlattr_operation_get_operands (MlattrOperation *self, gsize *n_operands)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return mlattr_list_get_all (self->operands, n_operands);
}

/**
 * mlattr_operation_get_results:
 * @self: a #MlattrOperation
 * @n_results: (out): the length of the result
 *
 * Gets the values that the operation defines.
 *
 * Returns: (array length=n_results) (transfer none): the results
 */
MlattrSsaValue **
mlattr_operation_get_results (MlattrOperation *self, gsize *n_results)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return mlattr_list_get_all (self->results, n_results);
}

/**
 * mlattr_operation_get_successors:
 * @self: a #MlattrOperation
 * @n_successors: (out): the length of the result
 *
 * Gets the blocks that control may pass to.
 *
 * Returns: (array length=n_successors) (transfer none): the successors
 */
MlattrBlock **
mlattr_operation_get_successors (MlattrOperation *self, gsize *n_successors)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return mlattr_list_get_all (self->successors, n_successors);
}

/**
 * mlattr_operation_get_regions:
 * @self: a #MlattrOperation
 * @n_regions: (out): the length of the result
 *
 * Gets the regions.
 *
 * Returns: (array length=n_regions) (transfer none): the regions
 */
MlattrRegion **
mlattr_operation_get_regions (MlattrOperation *self, gsize *n_regions)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return mlattr_list_get_all (self->regions, n_regions);
}

/**
 * mlattr_operation_get_block:
 * @self: a #MlattrOperation
 *
 * Gets the block that the operation is in.
 *
 * Returns: (transfer none) (nullable): the block, if there is one
 */
MlattrBlock *
mlattr_operation_get_block (MlattrOperation *self)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  return self->block;
}

/**
 * mlattr_operation_walk:
 * @self: a #MlattrOperation
 *
 * Lists this operation and all inside it, in the order of their text.
 *
 * Returns: (element-type MlattrOperation) (transfer container): the operations
 */
GPtrArray *
mlattr_operation_walk (MlattrOperation *self)
{
  g_return_val_if_fail (MLATTR_IS_OPERATION (self), NULL);

  GPtrArray *operations = g_ptr_array_new_with_free_func (g_object_unref);
  g_auto (MlattrTreeIter) iter;

  mlattr_tree_iter_init (&iter, self);
  for (MlattrVisit visit; (visit = mlattr_tree_iter_next (&iter)) != MLATTR_VISIT_DONE;)
    if (visit == MLATTR_VISIT_OPERATION)
      g_ptr_array_add (operations, g_object_ref (iter.operation));
  return operations;
}
