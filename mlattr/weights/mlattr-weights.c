/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-weights-private.h>

#include <mlattr/base/mlattr-path-private.h>
#include <mlattr/base/mlattr-permissions-private.h>
#include <mlattr/ir/mlattr-builder.h>
#include <mlattr/ir/mlattr-handle-private.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>
#include <mlattr/values/mlattr-view-data.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-types-private.h>
#include <mlattr/weights/mlattr-tensor-bytes-private.h>

/**
 * SECTION:mlattr-weights
 * @title: MlattrWeights
 * @short_description: The named tensors of a checkpoint or a parameter archive
 *
 * #MlattrWeights holds the tensors of a safetensors file, of all shards that an index names, or of
 * an IREE parameter archive (`.irpa`). Opening reads only their names and types, and a view shares
 * the file's bytes. mlattr_document_import_weights() puts them into a model.
 *
 * A type that safetensors lacks is widened where that is exact, and is otherwise stored as `U8`
 * with one more dimension. The metadata `mlattr.type.NAME` then gives the MLIR element type.
 * `mlattr.fingerprint` tells which model the weights were taken from.
 *
 * An archive need not give types. Such a tensor is one row of unsigned integers here, and takes the
 * type of the constant that it goes into.
 *
 * |[<!-- language="C" -->
 * g_autoptr (MlattrWeights) weights =
 *     mlattr_weights_new_from_mapped_file ("model.safetensors", error);
 * if (weights == NULL)
 *   return FALSE;
 *
 * g_autoptr (MlattrView) bias = mlattr_weights_get_view (weights, "fc2.bias", error);
 * if (bias == NULL)
 *   return FALSE;
 *
 * g_print ("%" G_GINT64_FORMAT " elements\n", mlattr_view_get_n_elements (bias));
 * // prints 10 elements
 * ]|
 */

struct _MlattrWeightsClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrWeights, mlattr_weights, G_TYPE_OBJECT)

static void
mlattr_weights_finalize (GObject *object)
{
  MlattrWeights *self = MLATTR_WEIGHTS (object);

  g_hash_table_unref (self->by_name);
  g_ptr_array_unref (self->tensors);
  g_hash_table_unref (self->metadata);
  G_OBJECT_CLASS (mlattr_weights_parent_class)->finalize (object);
}

static void
mlattr_weights_class_init (MlattrWeightsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_weights_finalize;
}

static void
mlattr_weights_init (MlattrWeights *self)
{
  self->tensors = g_ptr_array_new_with_free_func ((GDestroyNotify) mlattr_weight_unref);
  self->by_name = g_hash_table_new (g_str_hash, g_str_equal);
  self->metadata = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

gboolean
mlattr_weights_add (MlattrWeights *self, MlattrWeight *weight, GError **error)
{
  if (g_hash_table_contains (self->by_name, weight->name))
    {
      g_autofree char *quoted = mlattr_quote (weight->name, -1);
      return mlattr_fail (error, INVALID, "two files have a tensor %s", quoted);
    }

  g_ptr_array_add (self->tensors, mlattr_weight_ref (weight));
  g_hash_table_insert (self->by_name, weight->name, weight);
  return TRUE;
}

static void
add_metadata (gpointer key, gpointer value, gpointer weights)
{
  MlattrWeights *self = weights;
  const char *known = g_hash_table_lookup (self->metadata, key);

  if (known != NULL && !g_str_equal (known, value))
    value = "";
  g_hash_table_insert (self->metadata, g_strdup (key), g_strdup (value));
}

void
mlattr_weights_read_metadata (MlattrWeights *self, json_t *object)
{
  const char *key;
  json_t *value;

  json_object_foreach (object, key, value)
    if (json_is_string (value))
      add_metadata ((gpointer) key, (gpointer) json_string_value (value), self);
}

void
mlattr_weights_inherit (MlattrWeights *self, MlattrWeights *other)
{
  g_hash_table_foreach (other->metadata, add_metadata, self);
  mlattr_object_inherit_read_permissions (self, other);
  mlattr_object_inherit_input_files (self, other);
}

/**
 * mlattr_weights_new_merged:
 * @parts: (array length=n_parts) (nullable): the weights of several files
 * @n_parts: the length of @parts
 * @error: return location for a #GError
 *
 * Joins weights without a copy. A key of the metadata on which they disagree gets the empty string.
 *
 * Returns: (transfer full): all their tensors, or %NULL if two have the same name
 *
 * Since: 0.2
 */
MlattrWeights *
mlattr_weights_new_merged (MlattrWeights **parts, gsize n_parts, GError **error)
{
  g_autoptr (MlattrWeights) self = g_object_new (MLATTR_TYPE_WEIGHTS, NULL);

  if (!mlattr_check_instances (parts, n_parts, MLATTR_TYPE_WEIGHTS, error))
    return NULL;

  for (gsize i = 0; i < n_parts; i++)
    {
      for (guint j = 0; j < parts[i]->tensors->len; j++)
        if (!mlattr_weights_add (self, parts[i]->tensors->pdata[j], error))
          return NULL;
      mlattr_weights_inherit (self, parts[i]);
    }
  return g_steal_pointer (&self);
}

static gboolean
add_view (MlattrWeights *self, const char *name, MlattrView *view, GError **error)
{
  g_autoptr (MlattrWeight) weight = mlattr_weight_new (name, strlen (name));
  g_auto (MlattrSink) sink = { 0 };

  weight->type = mlattr_view_choose_type (view, NULL, error);
  if (weight->type == NULL)
    return FALSE;

  mlattr_tensor_bytes_write (view, mlattr_view_get_element_type (view), &sink);
  weight->data = mlattr_sink_steal_bytes (&sink, error);
  if (weight->data == NULL)
    return FALSE;

  weight->length = g_bytes_get_size (weight->data);
  weight->stored_type = g_object_ref (weight->type);
  weight->is_typed = TRUE;
  mlattr_object_inherit_read_permissions (self, view);
  return mlattr_weights_add (self, weight, error);
}

/**
 * mlattr_weights_new_from_views:
 * @names: (array zero-terminated=1): a name for each view
 * @views: (array length=n_views) (nullable): the tensors
 * @n_views: the length of @views
 * @error: return location for a #GError
 *
 * Makes weights from copies of tensors that are in memory.
 *
 * Returns: (transfer full): the weights
 *
 * Since: 0.2
 */
MlattrWeights *
mlattr_weights_new_from_views (const char *const *names,
                               MlattrView **views,
                               gsize n_views,
                               GError **error)
{
  g_return_val_if_fail (names != NULL, NULL);

  if (!mlattr_check_instances (views, n_views, MLATTR_TYPE_VIEW, error))
    return NULL;
  if (g_strv_length ((char **) names) != n_views)
    return mlattr_fail_null (error, INVALID, "expected a name for each of %zu views", n_views);

  g_autoptr (MlattrWeights) self = g_object_new (MLATTR_TYPE_WEIGHTS, NULL);
  for (gsize i = 0; i < n_views; i++)
    if (!add_view (self, names[i], views[i], error))
      return NULL;
  return g_steal_pointer (&self);
}

/**
 * mlattr_weights_get_n_tensors:
 * @self: a #MlattrWeights
 *
 * Counts the tensors.
 *
 * Returns: their number
 *
 * Since: 0.2
 */
guint
mlattr_weights_get_n_tensors (MlattrWeights *self)
{
  g_return_val_if_fail (MLATTR_IS_WEIGHTS (self), 0);

  return self->tensors->len;
}

/**
 * mlattr_weights_contains:
 * @self: a #MlattrWeights
 * @name: a name
 *
 * Looks for a tensor, in constant time.
 *
 * Returns: whether one has that name
 *
 * Since: 0.2
 */
gboolean
mlattr_weights_contains (MlattrWeights *self, const char *name)
{
  g_return_val_if_fail (MLATTR_IS_WEIGHTS (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);

  return g_hash_table_contains (self->by_name, name);
}

/**
 * mlattr_weights_get_metadata:
 * @self: a #MlattrWeights
 * @key: a key, such as `format`
 *
 * Gets one of the strings that a file holds beside its tensors.
 *
 * Returns: (nullable): the string, or %NULL if there is none
 *
 * Since: 0.2
 */
const char *
mlattr_weights_get_metadata (MlattrWeights *self, const char *key)
{
  g_return_val_if_fail (MLATTR_IS_WEIGHTS (self), NULL);
  g_return_val_if_fail (key != NULL, NULL);

  return g_hash_table_lookup (self->metadata, key);
}

const char *
mlattr_weights_get_name (MlattrWeights *self, guint index)
{
  return ((MlattrWeight *) self->tensors->pdata[index])->name;
}

MlattrWeight *
mlattr_weights_lookup (MlattrWeights *self, const char *name, GError **error)
{
  MlattrWeight *weight = g_hash_table_lookup (self->by_name, name);

  if (weight != NULL)
    return weight;

  g_autofree char *quoted = mlattr_quote (name, -1);
  return mlattr_fail_null (error, NOT_FOUND, "there is no tensor %s", quoted);
}

/**
 * mlattr_weights_list_names:
 * @self: a #MlattrWeights
 *
 * Lists the tensors, in the order of their data.
 *
 * Returns: (transfer full) (array zero-terminated=1): their names
 */
char **
mlattr_weights_list_names (MlattrWeights *self)
{
  g_return_val_if_fail (MLATTR_IS_WEIGHTS (self), NULL);

  char **names = g_new0 (char *, self->tensors->len + 1);

  for (guint i = 0; i < self->tensors->len; i++)
    names[i] = g_strdup (mlattr_weights_get_name (self, i));
  return names;
}

/**
 * mlattr_weights_get_view:
 * @self: a #MlattrWeights
 * @name: the name of a tensor
 * @error: return location for a #GError
 *
 * Gets a tensor, with the MLIR element type that it was written from. Only one that is widened or
 * packed is copied. A type that mlattr lacks is an error for that tensor alone.
 *
 * Returns: (transfer full): its data
 */
MlattrView *
mlattr_weights_get_view (MlattrWeights *self, const char *name, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_WEIGHTS (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  MlattrWeight *weight = mlattr_weights_lookup (self, name, error);

  if (weight == NULL)
    return NULL;

  MlattrView *view = mlattr_weight_get_view (weight, error);
  if (view == NULL)
    mlattr_prefix_tensor_name (name, error);
  else
    mlattr_object_inherit_read_permissions (view, self);
  return view;
}

MlattrView *
mlattr_weights_get_view_for (MlattrWeights *self,
                             const char *name,
                             MlattrShapedType *type,
                             GError **error)
{
  MlattrWeight *weight = mlattr_weights_lookup (self, name, error);

  if (weight == NULL)
    return NULL;
  return mlattr_weight_get_view_for (weight, type, error);
}

static gboolean
add_global (MlattrBuilder *builder, MlattrWeight *weight, GError **error)
{
  g_autoptr (MlattrView) view = mlattr_weight_get_view (weight, error);

  if (view == NULL)
    return FALSE;

  g_autoptr (MlattrMemRefType) type = mlattr_memref_type_new (
      view->shape, view->rank, mlattr_view_get_element_type (view), NULL, NULL, error);
  if (type == NULL)
    return FALSE;

  g_autoptr (MlattrDenseElementsAttr) value =
      mlattr_dense_elements_attr_new_from_view (view, weight->type, error);
  if (value == NULL)
    return FALSE;
  return mlattr_builder_add_global (builder, weight->name, type, MLATTR_ELEMENTS_ATTR (value), TRUE,
                                    error)
         != NULL;
}

/**
 * mlattr_weights_to_module:
 * @self: a #MlattrWeights
 * @error: return location for a #GError
 *
 * Makes a module with a constant `memref.global` for each tensor, under its name.
 *
 * Returns: (transfer full): the module
 */
MlattrOperation *
mlattr_weights_to_module (MlattrWeights *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_WEIGHTS (self), NULL);

  g_autoptr (MlattrBuilder) builder = mlattr_builder_new (NULL, NULL);

  for (guint i = 0; i < self->tensors->len; i++)
    if (!add_global (builder, self->tensors->pdata[i], error))
      {
        mlattr_prefix_tensor_name (mlattr_weights_get_name (self, i), error);
        return NULL;
      }
  mlattr_object_inherit_read_permissions (
      mlattr_handle_resolve (mlattr_builder_get_module (builder))->program, self);
  return g_object_ref (mlattr_builder_get_module (builder));
}
