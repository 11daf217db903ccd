/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-document-private.h>

#include <mlattr/bytecode/mlattr-codes-private.h>
#include <mlattr/ir/mlattr-tree-private.h>

/**
 * SECTION:mlattr-document
 * @title: MlattrDocument
 * @short_description: An MLIR file as a list of tensor constants
 *
 * A document is a file of any dialect, text or bytecode, seen as a #GListModel of #MlattrConstant.
 * Opening one finds the constants and decodes none. One that is damaged is still listed, and fails
 * when it is asked for.
 *
 * Many threads may read a document while one edits it. #GListModel::items-changed is emitted in the
 * thread that edits.
 */

struct _MlattrDocumentClass
{
  GObjectClass parent_class;
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (MlattrDocument,
                               mlattr_document,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static GType
get_item_type (GListModel *model)
{
  return MLATTR_TYPE_CONSTANT;
}

static guint
get_n_items (GListModel *model)
{
  return mlattr_document_get_n_constants (MLATTR_DOCUMENT (model));
}

static gpointer
get_item (GListModel *model, guint position)
{
  return mlattr_document_get_constant (MLATTR_DOCUMENT (model), position, NULL);
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

/* Takes @source. */
static void
set_source (MlattrDocument *self, MlattrSource *source)
{
  mlattr_names_clear (&self->names);
  g_clear_pointer (&self->source, mlattr_source_unref);
  self->source = source;
  if (source != NULL)
    mlattr_names_init (&self->names, source);
}

static void
mlattr_document_finalize (GObject *object)
{
  MlattrDocument *self = MLATTR_DOCUMENT (object);

  g_clear_object (&self->root);
  g_clear_pointer (&self->constants, g_ptr_array_unref);
  g_clear_pointer (&self->edits, g_ptr_array_unref);
  g_hash_table_unref (self->new_keys);
  set_source (self, NULL);
  g_mutex_clear (&self->lock);
  G_OBJECT_CLASS (mlattr_document_parent_class)->finalize (object);
}

static void
mlattr_document_class_init (MlattrDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_document_finalize;
}

/* A document that a script makes without a constructor is an empty text. */
static void
mlattr_document_init (MlattrDocument *self)
{
  g_autoptr (GBytes) empty = g_bytes_new_static ("", 0);

  g_mutex_init (&self->lock);
  self->new_keys = g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, NULL);
  set_source (self, mlattr_text_source_new (empty, NULL, NULL));
}

static MlattrSource *
open_source (GBytes *bytes, GCancellable *cancellable, GError **error)
{
  gsize size = g_bytes_get_size (bytes);

  if (size == 0)
    return mlattr_fail_null (error, DAMAGED, "the file is empty");

  /* The start of the magic number alone is a cut file rather than text. */
  if (size >= 3 && memcmp (g_bytes_get_data (bytes, NULL), MLATTR_BYTECODE_MAGIC, 3) == 0)
    return mlattr_bytecode_source_new (bytes, error);
  return mlattr_sniff_other_formats (bytes, error)
             ? mlattr_text_source_new (bytes, cancellable, error)
             : NULL;
}

MlattrDocument *
mlattr_document_new_cancellable (GBytes *bytes, GCancellable *cancellable, GError **error)
{
  MlattrSource *source = open_source (bytes, cancellable, error);
  if (source == NULL)
    return NULL;

  MlattrDocument *self = g_object_new (MLATTR_TYPE_DOCUMENT, NULL);
  set_source (self, source);
  return self;
}

/**
 * mlattr_document_new_from_bytes:
 * @bytes: the file, which is not copied
 * @error: return location for a #GError
 *
 * Opens a file that is in memory. Its first bytes tell text from bytecode.
 *
 * Returns: (transfer full): the document, or %NULL if the file is damaged or is not MLIR
 */
MlattrDocument *
mlattr_document_new_from_bytes (GBytes *bytes, GError **error)
{
  g_return_val_if_fail (bytes != NULL, NULL);

  return mlattr_document_new_cancellable (bytes, NULL, error);
}

/**
 * mlattr_document_get_format:
 * @self: a #MlattrDocument
 *
 * Tells text from bytecode. A document is saved in the format that it has.
 *
 * Returns: the format
 */
MlattrFileFormat
mlattr_document_get_format (MlattrDocument *self)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), 0);

  return self->source->klass->format;
}

/**
 * mlattr_document_get_n_constants:
 * @self: a #MlattrDocument
 *
 * Counts the constants. Edits never change the count.
 *
 * Returns: the count
 */
guint
mlattr_document_get_n_constants (MlattrDocument *self)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), 0);

  return self->source->sites->len;
}

static gpointer *
get_slot (MlattrDocument *self, GPtrArray **list, GDestroyNotify destroy, guint index)
{
  if (*list == NULL)
    {
      *list = g_ptr_array_new_with_free_func (destroy);
      g_ptr_array_set_size (*list, self->source->sites->len);
    }
  return &(*list)->pdata[index];
}

static gpointer
acquire (gconstpointer edit, gpointer unused)
{
  return edit != NULL ? g_atomic_rc_box_acquire ((gpointer) edit) : NULL;
}

static MlattrEdit *
dup_edit_locked (MlattrDocument *self, guint index)
{
  return self->edits != NULL ? acquire (self->edits->pdata[index], NULL) : NULL;
}

MlattrEdit *
mlattr_document_dup_edit (MlattrDocument *self, guint index)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);

  return dup_edit_locked (self, index);
}

GPtrArray *
mlattr_document_copy_edits (MlattrDocument *self)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);

  return self->edits != NULL ? g_ptr_array_copy (self->edits, acquire, NULL) : NULL;
}

void
mlattr_document_apply (MlattrDocument *self, GPtrArray *edits)
{
  /* What is replaced is freed outside the lock, since that may run a script's code. */
  g_autoptr (GPtrArray) old_edits =
      g_ptr_array_new_with_free_func ((GDestroyNotify) mlattr_edit_unref);
  g_autoptr (GPtrArray) old_objects = g_ptr_array_new_with_free_func (mlattr_unref_if_set);

  if (edits->len == 0)
    return;

  g_mutex_lock (&self->lock);
  for (guint i = 0; i < edits->len; i++)
    {
      MlattrEdit *edit = edits->pdata[i];
      gpointer *slot =
          get_slot (self, &self->edits, (GDestroyNotify) mlattr_edit_unref, edit->index);

      g_ptr_array_add (old_edits, *slot);
      *slot = acquire (edit, NULL);
      if (self->constants != NULL)
        g_ptr_array_add (old_objects, g_steal_pointer (&self->constants->pdata[edit->index]));
    }
  g_ptr_array_add (old_objects, g_steal_pointer (&self->root));
  self->n_changes++;
  g_mutex_unlock (&self->lock);

  for (guint i = 0; i < edits->len; i++)
    g_list_model_items_changed (G_LIST_MODEL (self), ((MlattrEdit *) edits->pdata[i])->index, 1, 1);
}

/* A constant must stay the same object only while somebody holds it. Dropping the last one made, if
 * nobody does, lets a pass over a long list run in the same few bytes. */
static GObject *
steal_unwanted_locked (MlattrDocument *self)
{
  gpointer *slot = &self->constants->pdata[self->newest_constant];

  return *slot != NULL && g_atomic_int_get (&G_OBJECT (*slot)->ref_count) == 1
             ? g_steal_pointer (slot)
             : NULL;
}

/**
 * mlattr_document_get_constant:
 * @self: a #MlattrDocument
 * @index: a position, from 0
 * @error: return location for a #GError
 *
 * Gets a constant by its position. Text lists them in the order of the file; bytecode in that of
 * their operations, and then those that no operation is known to own.
 *
 * Returns: (transfer full): the constant, or %NULL if @index is out of range
 */
MlattrConstant *
mlattr_document_get_constant (MlattrDocument *self, guint64 index, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  if (!mlattr_check_index (index, self->source->sites->len, "constants", error))
    return NULL;

  g_autoptr (GObject) unwanted G_GNUC_UNUSED = NULL; /* freed after the lock is let go */
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  gpointer *slot = get_slot (self, &self->constants, mlattr_unref_if_set, index);

  if (*slot == NULL)
    {
      unwanted = steal_unwanted_locked (self);
      *slot = mlattr_constant_new (self->source, index, mlattr_names_dup (&self->names, index),
                                   dup_edit_locked (self, index));
      self->newest_constant = index;
    }
  return g_object_ref (*slot);
}

/**
 * mlattr_document_lookup:
 * @self: a #MlattrDocument
 * @name: the name
 * @error: return location for a #GError
 *
 * Finds a constant by its name.
 *
 * Returns: (transfer full): the constant, or %NULL and an error that suggests the nearest name
 */
MlattrConstant *
mlattr_document_lookup (MlattrDocument *self, const char *name, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  guint index;

  return mlattr_names_require (&self->names, name, &index, error)
             ? mlattr_document_get_constant (self, index, error)
             : NULL;
}

/**
 * mlattr_document_contains:
 * @self: a #MlattrDocument
 * @name: the name
 *
 * Tells whether a constant has this name.
 *
 * Returns: whether one has
 */
gboolean
mlattr_document_contains (MlattrDocument *self, const char *name)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);
  g_return_val_if_fail (name != NULL, FALSE);

  return mlattr_names_find (&self->names, name, &(guint){ 0 });
}

void
mlattr_source_write (MlattrSource *source, GPtrArray *edits, MlattrSink *sink)
{
  sink->expected_size = g_bytes_get_size (source->bytes);
  if (edits != NULL)
    source->klass->write (source, (MlattrEdit **) edits->pdata, sink);
  else
    mlattr_sink_write (sink, g_bytes_get_data (source->bytes, NULL), sink->expected_size);
}

static MlattrOperation *
read_root (MlattrDocument *self, GError **error)
{
  g_autoptr (GPtrArray) edits = mlattr_document_copy_edits (self);
  g_auto (MlattrSink) sink = { 0 };

  if (edits == NULL)
    return self->source->klass->read_root (self->source, error);

  mlattr_source_write (self->source, edits, &sink);

  g_autoptr (GBytes) bytes = mlattr_sink_steal_bytes (&sink, error);
  g_autoptr (MlattrSource) edited = bytes != NULL ? open_source (bytes, NULL, error) : NULL;
  return edited != NULL ? edited->klass->read_root (edited, error) : NULL;
}

/**
 * mlattr_document_get_root:
 * @self: a #MlattrDocument
 * @error: return location for a #GError
 *
 * Gets the operations of the document, as a frozen snapshot with the edits made so far. Bytecode of
 * any dialect can be read; see mlattr_operation_is_opaque(). Text must be in the forms that
 * mlattr_operation_parse() reads.
 *
 * This decodes every constant, and after an edit it first makes a copy of the file in memory.
 *
 * Returns: (transfer full): the operation at the top, usually a module, or %NULL
 */
MlattrOperation *
mlattr_document_get_root (MlattrDocument *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  g_mutex_lock (&self->lock);
  MlattrOperation *root = self->root != NULL ? g_object_ref (self->root) : NULL;
  guint64 n_changes = self->n_changes;
  g_mutex_unlock (&self->lock);

  if (root != NULL || (root = read_root (self, error)) == NULL)
    return root;

  mlattr_operation_freeze (root);
  g_mutex_lock (&self->lock);
  if (self->root == NULL && self->n_changes == n_changes)
    self->root = g_object_ref (root);
  g_mutex_unlock (&self->lock);
  return root;
}
