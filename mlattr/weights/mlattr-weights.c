/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-weights-private.h>

#include <mlattr/ir/mlattr-builder.h>
#include <mlattr/values/attributes/mlattr-dense-attrs.h>
#include <mlattr/values/mlattr-view-data.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-weights
 * @title: MlattrWeights
 * @short_description: Move weights between a model and a safetensors file
 *
 * #MlattrWeights is a safetensors file, read without a copy. mlattr_document_export_safetensors()
 * writes one, and mlattr_document_import_weights() puts one back.
 *
 * A type that safetensors lacks is widened where that is exact, and is otherwise stored as `U8`
 * with one more dimension. The metadata `mlattr.type.NAME` then gives the MLIR element type.
 * `mlattr.fingerprint` is a hash of the model's names and types.
 */

struct _MlattrWeightsClass
{
  GObjectClass parent_class;
};

G_DEFINE_FINAL_TYPE (MlattrWeights, mlattr_weights, G_TYPE_OBJECT)

static void
weight_free (gpointer data)
{
  MlattrWeight *weight = data;

  g_clear_object (&weight->view);
  g_clear_object (&weight->element_type);
  g_free (weight->name);
  g_free (weight);
}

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
  self->tensors = g_ptr_array_new_with_free_func (weight_free);
  self->by_name = g_hash_table_new (g_str_hash, g_str_equal);
  self->metadata = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

/**
 * mlattr_weights_new_from_safetensors:
 * @bytes: the contents of a safetensors file
 * @error: return location for a #GError
 *
 * Reads the header, and checks that its tensors cover the data exactly.
 *
 * Returns: (transfer full): the weights, which share @bytes
 */
MlattrWeights *
mlattr_weights_new_from_safetensors (GBytes *bytes, GError **error)
{
  g_return_val_if_fail (bytes != NULL, NULL);

  g_autoptr (MlattrWeights) self = g_object_new (MLATTR_TYPE_WEIGHTS, NULL);

  return mlattr_weights_read_safetensors (self, bytes, error) ? g_steal_pointer (&self) : NULL;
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
    names[i] = g_strdup (((MlattrWeight *) self->tensors->pdata[i])->name);
  return names;
}

/**
 * mlattr_weights_get_view:
 * @self: a #MlattrWeights
 * @name: the name of a tensor
 * @error: return location for a #GError
 *
 * Gets a tensor, with the MLIR element type that it was written from. Only one that was widened is
 * copied.
 *
 * Returns: (transfer full): its data
 */
MlattrView *
mlattr_weights_get_view (MlattrWeights *self, const char *name, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_WEIGHTS (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  MlattrWeight *weight = g_hash_table_lookup (self->by_name, name);

  if (weight != NULL)
    return mlattr_view_convert (weight->view, weight->element_type, error);

  g_autofree char *quoted = mlattr_quote (name, -1);
  return mlattr_fail_null (error, NOT_FOUND, "there is no tensor %s", quoted);
}

guint
mlattr_weights_get_n_tensors (MlattrWeights *self)
{
  return self->tensors->len;
}

const char *
mlattr_weights_get_name (MlattrWeights *self, guint index)
{
  return ((MlattrWeight *) self->tensors->pdata[index])->name;
}

gboolean
mlattr_weights_contains (MlattrWeights *self, const char *name)
{
  return g_hash_table_contains (self->by_name, name);
}

const char *
mlattr_weights_get_metadata (MlattrWeights *self, const char *key)
{
  return g_hash_table_lookup (self->metadata, key);
}

MlattrView *
mlattr_weights_get_view_for (MlattrWeights *self,
                             const char *name,
                             MlattrShapedType *type,
                             GError **error)
{
  MlattrWeight *weight = g_hash_table_lookup (self->by_name, name);

  return weight != NULL ? g_object_ref (weight->view) : mlattr_weights_get_view (self, name, error);
}

static gboolean
add_global (MlattrBuilder *builder, MlattrWeight *weight, GError **error)
{
  gsize rank;
  const gint64 *shape = mlattr_view_get_shape (weight->view, &rank);
  g_autoptr (MlattrMemRefType) type =
      mlattr_memref_type_new (shape, rank, weight->element_type, NULL, NULL, error);
  g_autoptr (MlattrShapedType) tensor =
      type != NULL ? mlattr_tensor_of (shape, rank, weight->element_type, error) : NULL;
  g_autoptr (MlattrDenseElementsAttr) value =
      tensor != NULL ? mlattr_dense_elements_attr_new_from_view (weight->view, tensor, error)
                     : NULL;

  return (value != NULL
          && mlattr_builder_add_global (builder, weight->name, type, MLATTR_ELEMENTS_ATTR (value),
                                        TRUE, error)
                 != NULL)
         || mlattr_blame_constant (weight->name, error);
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
      return NULL;
  return g_object_ref (mlattr_builder_get_module (builder));
}
