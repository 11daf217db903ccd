/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-document-private.h>

#include <mlattr/base/mlattr-foreign-private.h>
#include <mlattr/base/mlattr-origin-private.h>
#include <mlattr/base/mlattr-path-private.h>
#include <mlattr/bytecode/mlattr-codes-private.h>
#include <mlattr/bytecode/mlattr-jax-export-private.h>
#include <mlattr/document/mlattr-constant-private.h>
#include <mlattr/formats/mlattr-weights-source-private.h>
#include <mlattr/ir/mlattr-handle-private.h>
#include <mlattr/mlattr-enums.h>
#include <mlattr/source/mlattr-parameters-private.h>
#include <mlattr/weights/mlattr-readers-private.h>

/**
 * SECTION:mlattr-document
 * @title: MlattrDocument
 * @short_description: An MLIR file as a list of tensor constants
 *
 * A document is a file of any dialect, text or bytecode, seen as a #GListModel of #MlattrConstant.
 * Opening one finds the constants and decodes none. One that is damaged is still listed, and fails
 * when it is asked for.
 *
 * A constant stays the same object when it is edited, so a selection in a list keeps it.
 * #GListModel::items-changed is emitted for it all the same, for sorters and filters.
 *
 * Many threads may read a document while one edits it. Signals are emitted in the thread that edits.
 *
 * To open a file, call mlattr_document_new_from_file(), mlattr_document_new_from_mapped_file() or
 * mlattr_document_load_async(). mlattr_document_get_value() reads a constant,
 * mlattr_document_replace() changes one, and a #MlattrBatch changes many at once. Then
 * mlattr_document_save() or mlattr_document_save_async() writes the file, with every other byte kept.
 *
 * |[<!-- language="C" -->
 * g_autoptr (GFile) file = g_file_new_for_path ("model.mlirbc");
 * g_autoptr (MlattrDocument) model = mlattr_document_new_from_file (file, NULL, error);
 * if (model == NULL)
 *   return FALSE;
 *
 * g_autoptr (MlattrAttribute) ones = mlattr_attribute_parse ("dense<1.0> : tensor<10xf32>", NULL);
 * if (!mlattr_document_replace (model, "fc2.bias", MLATTR_ELEMENTS_ATTR (ones), error)
 *     || !mlattr_document_save (model, file, NULL, error))
 *   return FALSE;
 * ]|
 */

struct _MlattrDocumentClass
{
  GObjectClass parent_class;
};

typedef enum
{
  PROP_N_ITEMS = 1,
  PROP_ITEM_TYPE,
  PROP_FORMAT,
  PROP_MODIFIED,
  PROP_CAN_UNDO,
  PROP_CAN_REDO,
} Property;

static GParamSpec *properties[PROP_CAN_REDO + 1];

static void list_model_init (GListModelInterface *iface);

G_DEFINE_TYPE_WITH_CODE (MlattrDocument,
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
  g_clear_pointer (&self->journal, mlattr_journal_unref);
  self->journal = mlattr_journal_new (source);
  self->source = source;
  mlattr_source_unref (source);
}

void
mlattr_document_narrow_read_permissions (MlattrDocument *self,
                                         MlattrReadPermissions read_permissions)
{
  mlattr_object_narrow_read_permissions (self, read_permissions);
  mlattr_journal_narrow_read_permissions (self->journal, read_permissions);
}

static void
mlattr_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  MlattrDocument *self = MLATTR_DOCUMENT (object);

  switch ((Property) id)
    {
    case PROP_N_ITEMS:
      g_value_set_uint (value, mlattr_document_get_n_constants (self));
      break;
    case PROP_ITEM_TYPE:
      g_value_set_gtype (value, MLATTR_TYPE_CONSTANT);
      break;
    case PROP_FORMAT:
      g_value_set_enum (value, mlattr_document_get_format (self));
      break;
    case PROP_MODIFIED:
      g_value_set_boolean (value, mlattr_document_get_modified (self));
      break;
    case PROP_CAN_UNDO:
      g_value_set_boolean (value, self->undo_list.length > 0);
      break;
    case PROP_CAN_REDO:
      g_value_set_boolean (value, self->redo_list.length > 0);
      break;
    }
}

static void
mlattr_document_finalize (GObject *object)
{
  MlattrDocument *self = MLATTR_DOCUMENT (object);

  g_clear_object (&self->root);
  g_clear_pointer (&self->constants, g_ptr_array_unref);
  g_queue_clear_full (&self->undo_list, (GDestroyNotify) mlattr_commit_free);
  g_queue_clear_full (&self->redo_list, (GDestroyNotify) mlattr_commit_free);
  mlattr_journal_unref (self->journal);
  g_clear_object (&self->layouts);
  g_mutex_clear (&self->lock);
  G_OBJECT_CLASS (mlattr_document_parent_class)->finalize (object);
}

static void
mlattr_document_class_init (MlattrDocumentClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = mlattr_document_get_property;
  object_class->finalize = mlattr_document_finalize;

  /**
   * MlattrDocument:n-items:
   *
   * The number of constants.
   *
   * Since: 0.2
   */
  properties[PROP_N_ITEMS] = g_param_spec_uint ("n-items", NULL, NULL, 0, G_MAXUINT, 0, flags);

  /**
   * MlattrDocument:item-type:
   *
   * The type of the items, which is #MlattrConstant.
   *
   * Since: 0.2
   */
  properties[PROP_ITEM_TYPE] =
      g_param_spec_gtype ("item-type", NULL, NULL, MLATTR_TYPE_CONSTANT, flags);

  /**
   * MlattrDocument:format:
   *
   * Whether the file is text or bytecode.
   *
   * Since: 0.2
   */
  properties[PROP_FORMAT] = g_param_spec_enum ("format", NULL, NULL, MLATTR_TYPE_FILE_FORMAT,
                                               MLATTR_FILE_FORMAT_TEXT, flags);

  /**
   * MlattrDocument:modified:
   *
   * Whether there are edits that no save has written.
   *
   * Since: 0.2
   */
  properties[PROP_MODIFIED] = g_param_spec_boolean ("modified", NULL, NULL, FALSE, flags);

  /**
   * MlattrDocument:can-undo:
   *
   * Whether mlattr_document_undo() would do anything.
   *
   * Since: 0.2
   */
  properties[PROP_CAN_UNDO] = g_param_spec_boolean ("can-undo", NULL, NULL, FALSE, flags);

  /**
   * MlattrDocument:can-redo:
   *
   * Whether mlattr_document_redo() would do anything.
   *
   * Since: 0.2
   */
  properties[PROP_CAN_REDO] = g_param_spec_boolean ("can-redo", NULL, NULL, FALSE, flags);

  g_object_class_install_properties (object_class, G_N_ELEMENTS (properties), properties);
}

/* A document that a script makes without a constructor is an empty text. */
static void
mlattr_document_init (MlattrDocument *self)
{
  g_autoptr (GBytes) empty = g_bytes_new_static ("", 0);

  g_mutex_init (&self->lock);
  set_source (self, mlattr_text_source_new (empty, NULL, NULL));
}

static MlattrSource *
open_jax_export (GBytes *file, MlattrLayouts *layouts, GError **error)
{
  gsize offset;
  g_autoptr (GBytes) module = mlattr_jax_export_get_module (file, &offset, error);

  if (module == NULL)
    return NULL;

  MlattrSource *source = mlattr_bytecode_source_new (module, layouts, error);
  if (source == NULL)
    {
      g_prefix_error (error, "JAX's module at byte %zu: ", offset);
      return NULL;
    }

  source->jax_export = g_bytes_ref (file);
  for (guint i = 0; i < source->records->len; i++)
    g_array_index (source->records, MlattrConstantRecord, i).offset += offset;
  return source;
}

static MlattrSource *
open_weights (GBytes *bytes, GError **error)
{
  g_autoptr (MlattrWeights) weights = mlattr_weights_new_from_bytes (bytes, error);

  return weights != NULL ? mlattr_weights_source_new (weights) : NULL;
}

static MlattrSource *
open_source (GBytes *bytes, MlattrLayouts *layouts, GCancellable *cancellable, GError **error)
{
  gsize size = g_bytes_get_size (bytes);

  if (size == 0)
    return mlattr_fail_null (error, DAMAGED, "the file is empty");

  /* A file with only the start of the magic number is truncated bytecode rather than text. */
  if (size >= 3 && memcmp (g_bytes_get_data (bytes, NULL), MLATTR_BYTECODE_MAGIC, 3) == 0)
    return mlattr_bytecode_source_new (bytes, layouts, error);
  if (mlattr_is_safetensors (bytes) || mlattr_is_irpa (bytes))
    return open_weights (bytes, error);
  if (mlattr_is_jax_export (bytes))
    return open_jax_export (bytes, layouts, error);

  const char *format = mlattr_name_foreign_format (bytes);
  if (format != NULL)
    return mlattr_fail_null (error, UNSUPPORTED, "not MLIR: this is %s", format);
  return mlattr_text_source_new (bytes, cancellable, error);
}

/**
 * mlattr_document_new_with_layouts:
 * @bytes: the file, which is not copied
 * @layouts: (nullable): the layouts of dialects that mlattr does not know by itself
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Does mlattr_document_new_from_bytes(), and uses @layouts to read the document's operations and to
 * write them as bytecode. mlattr_read_file() and mlattr_map_file() give the bytes of a file.
 *
 * Returns: (transfer full): the document, or %NULL if the file is damaged or is not MLIR
 *
 * Since: 0.2
 */
MlattrDocument *
mlattr_document_new_with_layouts (GBytes *bytes,
                                  MlattrLayouts *layouts,
                                  GCancellable *cancellable,
                                  GError **error)
{
  g_return_val_if_fail (bytes != NULL, NULL);
  g_return_val_if_fail (layouts == NULL || MLATTR_IS_LAYOUTS (layouts), NULL);

  MlattrSource *source = open_source (bytes, layouts, cancellable, error);
  if (source == NULL)
    return NULL;

  MlattrDocument *self = g_object_new (MLATTR_TYPE_DOCUMENT, NULL);
  set_source (self, source);
  g_set_object (&self->layouts, layouts);
  mlattr_document_narrow_read_permissions (self, mlattr_bytes_get_read_permissions (bytes));
  mlattr_object_add_input_file (self, mlattr_bytes_get_path (bytes));
  return self;
}

/**
 * mlattr_document_new_from_bytes:
 * @bytes: the file, which is not copied
 * @error: return location for a #GError
 *
 * Opens a file that is in memory. Its first bytes tell what it is: text, bytecode, what
 * `jax.export` serializes, or weights as for mlattr_document_new_from_weights().
 *
 * Returns: (transfer full): the document, or %NULL if the file is damaged or is not MLIR
 */
MlattrDocument *
mlattr_document_new_from_bytes (GBytes *bytes, GError **error)
{
  return mlattr_document_new_with_layouts (bytes, NULL, NULL, error);
}

/**
 * mlattr_document_new_from_weights:
 * @weights: named tensors
 *
 * Shows weights as a document of %MLATTR_FILE_FORMAT_WEIGHTS, with a constant for each tensor. It can
 * be read, compared and exported, but neither edited nor saved.
 *
 * Returns: (transfer full): the document
 *
 * Since: 0.2
 */
MlattrDocument *
mlattr_document_new_from_weights (MlattrWeights *weights)
{
  g_return_val_if_fail (MLATTR_IS_WEIGHTS (weights), NULL);

  MlattrDocument *self = g_object_new (MLATTR_TYPE_DOCUMENT, NULL);
  set_source (self, mlattr_weights_source_new (weights));
  mlattr_document_narrow_read_permissions (self, mlattr_object_get_read_permissions (weights));
  mlattr_object_inherit_input_files (self, weights);
  return self;
}

static MlattrDocument *
open_again (MlattrDocument *self, GError **error)
{
  MlattrSource *source = self->source;
  MlattrWeights *weights = mlattr_source_get_weights (source);

  if (weights != NULL)
    return mlattr_document_new_from_weights (weights);
  return mlattr_document_new_with_layouts (
      source->jax_export != NULL ? source->jax_export : source->bytes, self->layouts, NULL, error);
}

/**
 * mlattr_document_copy:
 * @self: a #MlattrDocument
 * @error: return location for a #GError
 *
 * Makes a document that is edited apart from @self, and starts with its edits, parameters and
 * layouts, but nothing to undo. The two share their data, and a mapped file too.
 *
 * Returns: (transfer full): the copy, or %NULL
 *
 * Since: 0.2
 */
MlattrDocument *
mlattr_document_copy (MlattrDocument *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  /* Binding parameters changes a source, so the copy needs its own. */
  g_autoptr (MlattrDocument) copy = open_again (self, error);
  if (copy == NULL || !mlattr_source_bind_like (copy->source, self->source, error))
    return NULL;

  mlattr_journal_copy_edits (copy->journal, self->journal);
  mlattr_document_narrow_read_permissions (copy,
                                           mlattr_journal_get_read_permissions (self->journal));
  if (!mlattr_document_get_modified (self))
    mlattr_document_mark_saved (copy, mlattr_journal_get_state (copy->journal));
  return g_steal_pointer (&copy);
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

  return self->source->records->len;
}

/**
 * mlattr_document_get_modified:
 * @self: a #MlattrDocument
 *
 * Tells whether the document differs from what was opened, or from what mlattr_document_save() or
 * mlattr_document_save_async() last wrote.
 *
 * Returns: whether it has edits that are not saved
 *
 * Since: 0.2
 */
gboolean
mlattr_document_get_modified (MlattrDocument *self)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), FALSE);

  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  return mlattr_journal_get_state (self->journal) != self->saved_state;
}

void
mlattr_document_mark_saved (MlattrDocument *self, guint64 state)
{
  gboolean was_modified = mlattr_document_get_modified (self);

  g_mutex_lock (&self->lock);
  self->saved_state = state;
  g_mutex_unlock (&self->lock);
  if (mlattr_document_get_modified (self) != was_modified)
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_MODIFIED]);
}

static MlattrConstant *
dup_known_constant (MlattrDocument *self, guint index)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);

  if (self->constants == NULL || self->constants->pdata[index] == NULL)
    return NULL;
  return g_object_ref (self->constants->pdata[index]);
}

void
mlattr_document_emit_changed (MlattrDocument *self, GArray *indices)
{
  for (guint i = 0; i < indices->len; i++)
    {
      guint index = g_array_index (indices, guint, i);
      g_autoptr (MlattrConstant) constant = dup_known_constant (self, index);

      if (constant != NULL)
        mlattr_constant_notify_edit (constant);
      g_list_model_items_changed (G_LIST_MODEL (self), index, 1, 1);
    }
}

void
mlattr_document_trim_history (MlattrDocument *self)
{
  while (self->undo_list.length > self->max_undo_levels)
    mlattr_commit_free (g_queue_pop_tail (&self->undo_list));
  while (self->redo_list.length > self->max_undo_levels)
    mlattr_commit_free (g_queue_pop_tail (&self->redo_list));
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_CAN_UNDO]);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_CAN_REDO]);
}

void
mlattr_document_apply (MlattrDocument *self, MlattrCommit *commit, GQueue *history)
{
  g_autoptr (GArray) indices = g_array_ref (commit->indices);
  gboolean was_modified = mlattr_document_get_modified (self);

  if (commit->is_new)
    g_queue_clear_full (&self->redo_list, (GDestroyNotify) mlattr_commit_free);
  mlattr_journal_exchange (self->journal, commit);

  g_mutex_lock (&self->lock);
  g_autoptr (MlattrOperation) stale G_GNUC_UNUSED = g_steal_pointer (&self->root);
  g_mutex_unlock (&self->lock);

  if (self->max_undo_levels > 0)
    {
      g_queue_push_head (history, commit);
      mlattr_document_trim_history (self);
    }
  else
    mlattr_commit_free (commit);
  mlattr_document_emit_changed (self, indices);
  if (mlattr_document_get_modified (self) != was_modified)
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_MODIFIED]);
}

/* A constant has to stay the same object only while a caller holds it. This takes the newest one
 * back if no caller does, so a pass over a long list needs constant memory. */
static GObject *
steal_unused_locked (MlattrDocument *self)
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

  if (!mlattr_check_index (index, self->source->records->len, "constants", error))
    return NULL;

  g_autoptr (GObject) unused G_GNUC_UNUSED = NULL; /* freed after the lock is released */
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  if (self->constants == NULL)
    {
      self->constants = g_ptr_array_new_with_free_func (mlattr_unref_if_set);
      g_ptr_array_set_size (self->constants, self->source->records->len);
    }

  gpointer *slot = &self->constants->pdata[index];
  if (*slot == NULL)
    {
      unused = steal_unused_locked (self);
      if (unused != NULL && self->newest_thread == g_thread_self ()
          && mlattr_constant_reuse (MLATTR_CONSTANT (unused), index))
        *slot = g_steal_pointer (&unused);
      else
        *slot = mlattr_constant_new (self->journal, index);
      self->newest_constant = index;
      self->newest_thread = g_thread_self ();
    }
  else if (self->newest_thread != g_thread_self ())
    self->newest_thread = NULL;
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

  return mlattr_source_require_name (self->source, name, &index, error)
             ? mlattr_document_get_constant (self, index, error)
             : NULL;
}

/**
 * mlattr_document_get_value:
 * @self: a #MlattrDocument
 * @name: the name of a constant
 * @error: return location for a #GError
 *
 * Does mlattr_document_lookup() and mlattr_constant_get_value(), without making the constant.
 *
 * Returns: (transfer full): the value, or %NULL if there is no such constant or it is damaged
 *
 * Since: 0.2
 */
MlattrElementsAttr *
mlattr_document_get_value (MlattrDocument *self, const char *name, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);
  g_return_val_if_fail (name != NULL, NULL);

  guint index;

  if (!mlattr_source_require_name (self->source, name, &index, error))
    return NULL;
  return mlattr_read_constant (self->journal, index, error);
}

/**
 * mlattr_document_list_names:
 * @self: a #MlattrDocument
 *
 * Lists the names of the constants, in their order.
 *
 * Returns: (transfer full): the names
 *
 * Since: 0.2
 */
char **
mlattr_document_list_names (MlattrDocument *self)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  char **names = g_new0 (char *, (gsize) self->source->records->len + 1);

  for (guint i = 0; i < self->source->records->len; i++)
    names[i] = mlattr_source_dup_name (self->source, i);
  return names;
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

  return mlattr_source_find_name (self->source, name) != MLATTR_NO_INDEX;
}

static MlattrOperation *
read_root (MlattrDocument *self, guint64 *state, GError **error)
{
  if (mlattr_source_get_weights (self->source) != NULL)
    return mlattr_weights_to_module (mlattr_source_get_weights (self->source), error);

  g_autoptr (MlattrProgram) program =
      mlattr_revision_into_program (mlattr_journal_dup_revision (self->journal, state), error);
  if (program == NULL)
    return NULL;
  return g_object_ref (mlattr_program_get_handle (program, MLATTR_PART_OPERATION, program->root));
}

/**
 * mlattr_document_get_root:
 * @self: a #MlattrDocument
 * @error: return location for a #GError
 *
 * Gets the operations of the document, as a frozen snapshot with the edits made so far. That works for
 * any dialect and syntax; see mlattr_operation_is_opaque(). To edit them, use mlattr_operation_clone().
 *
 * Attributes and types are decoded when they are asked for. Numbers in bytecode are not copied, after
 * an edit either.
 *
 * Returns: (transfer full): the operation at the top, usually a module, or %NULL
 */
MlattrOperation *
mlattr_document_get_root (MlattrDocument *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_DOCUMENT (self), NULL);

  guint64 state = mlattr_journal_get_state (self->journal);
  g_mutex_lock (&self->lock);
  MlattrOperation *root = NULL;
  if (self->root != NULL && self->root_state == state)
    root = g_object_ref (self->root);
  g_mutex_unlock (&self->lock);
  if (root != NULL)
    return root;

  root = read_root (self, &state, error);
  if (root == NULL)
    return NULL;

  MlattrProgram *program = mlattr_handle_resolve (root)->program;
  program->is_frozen = TRUE;
  g_set_object (&program->layouts, self->layouts);
  mlattr_object_inherit_read_permissions (program, self);
  g_mutex_lock (&self->lock);
  if (self->root == NULL)
    {
      self->root = g_object_ref (root);
      self->root_state = state;
    }
  g_mutex_unlock (&self->lock);
  return root;
}
