/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-constant-private.h>

#include <mlattr/document/mlattr-constant-context.h>
#include <mlattr/mlattr-enums.h>
#include <mlattr/revision/mlattr-edit-private.h>
#include <mlattr/source/mlattr-names-private.h>

/**
 * SECTION:mlattr-constant
 * @title: MlattrConstant
 * @short_description: A tensor in a document
 *
 * A constant tells its name, type, storage and size without reading its data, and decodes the data
 * each time it is asked to. It follows the document's edits, and stays valid when the document is
 * gone. A value that it has given never changes.
 *
 * |[<!-- language="C" -->
 * g_autoptr (MlattrDocument) model = mlattr_document_new_from_mapped_file ("model.mlirbc", error);
 * if (model == NULL)
 *   return FALSE;
 *
 * g_autoptr (MlattrConstant) weight = mlattr_document_lookup (model, "fc1.weight", error);
 * if (weight == NULL)
 *   return FALSE;
 *
 * g_print ("%s\n", mlattr_constant_get_owner (weight)); // prints memref.global
 * ]|
 */

#define NO_DOCUMENT "the constant belongs to no document"

struct _MlattrConstantClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrConstant, mlattr_constant, G_TYPE_OBJECT)

typedef enum
{
  PROP_NAME = 1,
  PROP_VALUE_TYPE,
  PROP_STORAGE,
  PROP_SIZE,
  PROP_OWNER,
  PROP_FUNCTION,
  PROP_IS_WEIGHT,
  PROP_IS_EDITED,
} Property;

static GParamSpec *properties[PROP_IS_EDITED + 1];
static guint notify_signal;

static void
mlattr_constant_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  MlattrConstant *self = MLATTR_CONSTANT (object);

  switch ((Property) id)
    {
    case PROP_NAME:
      g_value_set_string (value, mlattr_constant_get_name (self));
      break;
    case PROP_VALUE_TYPE:
      g_value_set_object (value, mlattr_constant_get_value_type (self));
      break;
    case PROP_STORAGE:
      g_value_set_enum (value, mlattr_constant_get_storage (self));
      break;
    case PROP_SIZE:
      g_value_set_uint64 (value, mlattr_constant_get_size (self));
      break;
    case PROP_OWNER:
      g_value_set_string (value, mlattr_constant_get_owner (self));
      break;
    case PROP_FUNCTION:
      g_value_set_string (value, mlattr_constant_get_function (self));
      break;
    case PROP_IS_WEIGHT:
      g_value_set_boolean (value, mlattr_constant_is_weight (self));
      break;
    case PROP_IS_EDITED:
      g_value_set_boolean (value, mlattr_constant_is_edited (self));
      break;
    }
}

static void
mlattr_constant_finalize (GObject *object)
{
  MlattrConstant *self = MLATTR_CONSTANT (object);

  g_clear_pointer (&self->journal, mlattr_journal_unref);
  g_free (self->name);
  G_OBJECT_CLASS (mlattr_constant_parent_class)->finalize (object);
}

static void
mlattr_constant_class_init (MlattrConstantClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = mlattr_constant_get_property;
  object_class->finalize = mlattr_constant_finalize;
  notify_signal = g_signal_lookup ("notify", G_TYPE_OBJECT);

  /**
   * MlattrConstant:name:
   *
   * The name, which is unique in the document.
   *
   * Since: 0.2
   */
  properties[PROP_NAME] = g_param_spec_string ("name", NULL, NULL, "", flags);

  /**
   * MlattrConstant:value-type:
   *
   * The type, unless it cannot be read.
   *
   * Since: 0.2
   */
  properties[PROP_VALUE_TYPE] =
      g_param_spec_object ("value-type", NULL, NULL, MLATTR_TYPE_SHAPED_TYPE, flags);

  /**
   * MlattrConstant:storage:
   *
   * How the file holds the constant.
   *
   * Since: 0.2
   */
  properties[PROP_STORAGE] =
      g_param_spec_enum ("storage", NULL, NULL, MLATTR_TYPE_STORAGE, MLATTR_STORAGE_NO_DATA, flags);

  /**
   * MlattrConstant:size:
   *
   * The bytes of data that are stored.
   *
   * Since: 0.2
   */
  properties[PROP_SIZE] = g_param_spec_uint64 ("size", NULL, NULL, 0, G_MAXUINT64, 0, flags);

  /**
   * MlattrConstant:owner:
   *
   * The name of the operation that holds the constant, if that is known.
   *
   * Since: 0.2
   */
  properties[PROP_OWNER] = g_param_spec_string ("owner", NULL, NULL, NULL, flags);

  /**
   * MlattrConstant:function:
   *
   * The nearest symbol around the owner, if there is one.
   *
   * Since: 0.2
   */
  properties[PROP_FUNCTION] = g_param_spec_string ("function", NULL, NULL, NULL, flags);

  /**
   * MlattrConstant:is-weight:
   *
   * Whether training may have produced the constant.
   *
   * Since: 0.2
   */
  properties[PROP_IS_WEIGHT] = g_param_spec_boolean ("is-weight", NULL, NULL, FALSE, flags);

  /**
   * MlattrConstant:is-edited:
   *
   * Whether the constant was edited since the file was opened.
   *
   * Since: 0.2
   */
  properties[PROP_IS_EDITED] = g_param_spec_boolean ("is-edited", NULL, NULL, FALSE, flags);

  g_object_class_install_properties (object_class, G_N_ELEMENTS (properties), properties);
}

static void
mlattr_constant_init (MlattrConstant *self)
{
}

MlattrConstant *
mlattr_constant_new (MlattrJournal *journal, guint index)
{
  MlattrConstant *self = g_object_new (MLATTR_TYPE_CONSTANT, NULL);

  self->journal = mlattr_journal_ref (journal);
  self->index = index;
  return self;
}

/* Constants are reused because making and freeing a GObject takes a third of the time of a
 * listing. */
gboolean
mlattr_constant_reuse (MlattrConstant *self, guint index)
{
  /* Weak references and the wrappers of bindings are stored as qdata too. */
  if (g_atomic_pointer_get (&G_OBJECT (self)->qdata) != NULL)
    return FALSE;
  if (g_signal_handler_find (self, G_SIGNAL_MATCH_ID, notify_signal, 0, NULL, NULL, NULL) != 0)
    return FALSE;

  g_clear_pointer (&self->name, g_free);
  self->index = index;
  return TRUE;
}

void
mlattr_constant_notify_edit (MlattrConstant *self)
{
  static const Property changing[] = { PROP_STORAGE, PROP_SIZE, PROP_IS_WEIGHT, PROP_IS_EDITED };

  for (gsize i = 0; i < G_N_ELEMENTS (changing); i++)
    g_object_notify_by_pspec (G_OBJECT (self), properties[changing[i]]);
}

static MlattrSource *
get_source (MlattrConstant *self)
{
  return self->journal != NULL ? self->journal->source : NULL;
}

static const MlattrConstantRecord *
get_record (MlattrConstant *self)
{
  static const MlattrConstantRecord none = { .storage = MLATTR_STORAGE_NO_DATA };

  return self->journal != NULL ? mlattr_source_get_record (get_source (self), self->index) : &none;
}

static MlattrEdit *
dup_edit (MlattrConstant *self)
{
  return self->journal != NULL ? mlattr_journal_dup_edit (self->journal, self->index) : NULL;
}

/**
 * mlattr_constant_get_name:
 * @self: a #MlattrConstant
 *
 * Gets the name, which is unique in the document and survives edits and saving. It is the symbol's
 * name, or else the resource key, or else a name that the author chose: an alias, an SSA name or a
 * name location. A repeated name gets `#2`, `#3` and so on. Without any, it is made from the
 * constant's place: `const_7` in text, and `op12.value` or `entry7` in bytecode.
 *
 * A name is UTF-8 without control characters. Any other byte is spelled as in MLIR, such as `\1B`.
 *
 * Returns: the name
 */
const char *
mlattr_constant_get_name (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), NULL);

  if (self->journal == NULL)
    return "";

  if (g_atomic_pointer_get (&self->name) == NULL)
    mlattr_set_text_once (&self->name, mlattr_source_dup_name (get_source (self), self->index));
  return g_atomic_pointer_get (&self->name);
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

  return get_record (self)->type;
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

  g_autoptr (MlattrEdit) edit = dup_edit (self);
  return edit != NULL ? edit->storage : get_record (self)->storage;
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

  g_autoptr (MlattrEdit) edit = dup_edit (self);
  return edit != NULL ? edit->size : get_record (self)->size;
}

/**
 * mlattr_constant_is_edited:
 * @self: a #MlattrConstant
 *
 * Tells whether the constant was replaced, stripped or moved since the file was opened.
 *
 * Returns: whether it was
 *
 * Since: 0.2
 */
gboolean
mlattr_constant_is_edited (MlattrConstant *self)
{
  g_return_val_if_fail (MLATTR_IS_CONSTANT (self), FALSE);

  g_autoptr (MlattrEdit) edit = dup_edit (self);
  return edit != NULL;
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

  return get_record (self)->offset;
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

  MlattrSource *source = get_source (self);
  if (source == NULL || source->klass->get_line == NULL)
    return 0;
  return source->klass->get_line (source, self->index);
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

  MlattrSource *source = get_source (self);
  return source != NULL ? source->klass->slice_stored (source, self->index) : g_bytes_new (NULL, 0);
}

static gboolean
check_stored (MlattrSource *source, guint index, GError **error)
{
  return source->klass->check (source, index, error)
         || mlattr_source_prefix_error (source, index, error);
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

  MlattrSource *source = get_source (self);
  if (source == NULL)
    return mlattr_fail (error, NO_DATA, NO_DOCUMENT);
  return mlattr_constant_is_edited (self) || check_stored (source, self->index, error);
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

  if (self->journal == NULL)
    return mlattr_fail_null (error, NO_DATA, NO_DOCUMENT);
  return mlattr_read_constant (self->journal, self->index, error);
}

MlattrElementsAttr *
mlattr_read_constant (MlattrJournal *journal, guint index, GError **error)
{
  g_autoptr (MlattrEdit) edit = mlattr_journal_dup_edit (journal, index);

  if (edit == NULL && !check_stored (journal->source, index, error))
    return NULL;

  MlattrElementsAttr *value = mlattr_source_get_value (journal->source, index, edit, error);
  if (value != NULL)
    mlattr_object_narrow_read_permissions (value, mlattr_journal_get_read_permissions (journal));
  return value;
}
