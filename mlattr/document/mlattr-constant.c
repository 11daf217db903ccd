/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-constant.h>

#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/values/mlattr-immutable-private.h>

/**
 * SECTION:mlattr-constant
 * @title: MlattrConstant
 * @short_description: A tensor in a document
 *
 * A constant tells its name, type, storage and size without reading its data, and decodes the data
 * each time it is asked to. It never changes: after an edit the document has a new one in its
 * place. It stays valid when the document is gone.
 */

struct _MlattrConstant
{
  GObject parent_instance;

  MlattrSource *source; /* NULL if a script made the constant without a document */
  guint index;
  char *name;
  MlattrEdit *edit;
};

struct _MlattrConstantClass
{
  GObjectClass parent_class;
};

G_DEFINE_FINAL_TYPE (MlattrConstant, mlattr_constant, G_TYPE_OBJECT)

static void
mlattr_constant_finalize (GObject *object)
{
  MlattrConstant *self = MLATTR_CONSTANT (object);

  g_clear_pointer (&self->source, mlattr_source_unref);
  mlattr_edit_unref (self->edit);
  g_free (self->name);
  G_OBJECT_CLASS (mlattr_constant_parent_class)->finalize (object);
}

static void
mlattr_constant_class_init (MlattrConstantClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_constant_finalize;
}

static void
mlattr_constant_init (MlattrConstant *self)
{
}

MlattrConstant *
mlattr_constant_new (MlattrSource *source, guint index, char *name, MlattrEdit *edit)
{
  MlattrConstant *self = g_object_new (MLATTR_TYPE_CONSTANT, NULL);

  self->source = g_atomic_rc_box_acquire (source);
  self->index = index;
  self->name = name;
  self->edit = edit;
  return self;
}

static const MlattrSite *
get_site (MlattrConstant *self)
{
  static const MlattrSite none = { .storage = MLATTR_STORAGE_NO_DATA };

  return self->source != NULL ? mlattr_source_get_site (self->source, self->index) : &none;
}

/**
 * mlattr_storage_to_string:
 * @storage: a storage
 *
 * Gets the word for a storage: `inline`, `splat`, `sparse`, `resource` or `no data`.
 *
 * Returns: the word
 */
const char *
mlattr_storage_to_string (MlattrStorage storage)
{
  static const char *const words[] = { "inline", "splat", "sparse", "resource", "no data" };

  g_return_val_if_fail (storage < G_N_ELEMENTS (words), NULL);

  return words[storage];
}

/**
 * mlattr_constant_get_name:
 * @self: a #MlattrConstant
 *
 * Gets the name, which is unique in the document and survives edits and saving. It is the symbol's
 * name, or else the resource key, or else a name that the author chose: an alias, an SSA name or a
 * name location. Without any it is `const_` and a number. A repeated name gets `#2`, `#3` and so
 * on.
 *
 * A name is UTF-8 without control characters. Any other byte is spelled as in MLIR, such as `\1B`.
 *
 * Returns: the name
 */
const char *
mlattr_constant_get_name (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  return self->name != NULL ? self->name : "";
}

/**
 * mlattr_constant_has_generated_name:
 * @self: a #MlattrConstant
 *
 * Tells whether the name only counts constants, and so means nothing in another model.
 *
 * Returns: whether it does
 */
gboolean
mlattr_constant_has_generated_name (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), FALSE);

  return mlattr_is_generated_name (mlattr_constant_get_name (self));
}

/**
 * mlattr_constant_get_value_type:
 * @self: a #MlattrConstant
 *
 * Gets the type.
 *
 * Returns: (transfer none) (nullable): the type, unless it cannot be read; mlattr_constant_check()
 *   then says why
 */
MlattrShapedType *
mlattr_constant_get_value_type (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  return get_site (self)->type;
}

/**
 * mlattr_constant_get_storage:
 * @self: a #MlattrConstant
 *
 * Tells how the file holds the constant, or will once its edits are saved.
 *
 * Returns: the storage
 */
MlattrStorage
mlattr_constant_get_storage (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), 0);

  return self->edit != NULL ? self->edit->storage : get_site (self)->storage;
}

/**
 * mlattr_constant_get_size:
 * @self: a #MlattrConstant
 *
 * Gets the size of the data that is stored, as it is in memory: a splat counts one element. For
 * strings and sparse constants in text this is an estimate.
 *
 * Returns: the size in bytes
 */
guint64
mlattr_constant_get_size (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), 0);

  return self->edit != NULL ? self->edit->size : get_site (self)->size;
}

/**
 * mlattr_constant_get_offset:
 * @self: a #MlattrConstant
 *
 * Gets the position in the file as it was opened.
 *
 * Returns: the offset in bytes
 */
guint64
mlattr_constant_get_offset (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), 0);

  return get_site (self)->offset;
}

/**
 * mlattr_constant_get_line:
 * @self: a #MlattrConstant
 *
 * Gets the line in the file as it was opened.
 *
 * Returns: the line, from 1; 0 in bytecode
 */
guint64
mlattr_constant_get_line (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), 0);

  return self->source != NULL && self->source->klass->get_line != NULL
             ? self->source->klass->get_line (self->source, self->index)
             : 0;
}

/**
 * mlattr_constant_get_stored_bytes:
 * @self: a #MlattrConstant
 *
 * Gets the constant as the file had it when it was opened, whether or not it can be decoded: its
 * resource's blob, or else its literal or its bytecode entry.
 *
 * Returns: (transfer full): part of the file
 */
GBytes *
mlattr_constant_get_stored_bytes (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  return self->source != NULL ? self->source->klass->slice_stored (self->source, self->index)
                              : g_bytes_new (NULL, 0);
}

/**
 * mlattr_constant_check:
 * @self: a #MlattrConstant
 * @error: return location for a #GError
 *
 * Checks the constant's type and the length of its data, without reading the data.
 *
 * Returns: whether nothing is known to be wrong
 */
gboolean
mlattr_constant_check (MlattrConstant *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), FALSE);

  if (self->source == NULL)
    return mlattr_fail (error, NO_DATA, "the constant belongs to no document");
  return self->source->klass->check (self->source, self->index, error)
         || mlattr_blame_constant (self->name, error);
}

/**
 * mlattr_constant_get_value:
 * @self: a #MlattrConstant
 * @error: return location for a #GError
 *
 * Decodes the constant. Numbers in bytecode are not copied, except that `i1` is unpacked. The value
 * is not kept, so hold on to it if you need it again.
 *
 * Returns: (transfer full): the value, or %NULL if it is damaged. A resource without data has a
 *   value, but no view.
 */
MlattrElementsAttr *
mlattr_constant_get_value (MlattrConstant *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  if (!mlattr_constant_check (self, error))
    return NULL;

  MlattrElementsAttr *value = self->edit != NULL
                                  ? mlattr_edit_get_value (self->edit, self->source, error)
                                  : self->source->klass->decode (self->source, self->index, error);
  if (value == NULL)
    mlattr_blame_constant (self->name, error);
  return value;
}
