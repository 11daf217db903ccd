/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/revision/mlattr-edit-private.h>

#include <mlattr/bytecode/mlattr-jax-export-private.h>
#include <mlattr/source/mlattr-keys-private.h>
#include <mlattr/source/mlattr-names-private.h>
#include <mlattr/source/mlattr-parameters-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-resource-data-private.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/weights/mlattr-tensor-bytes-private.h>

static void
edit_clear (gpointer data)
{
  MlattrEdit *self = data;

  g_clear_object (&self->own_key);
  g_clear_object (&self->scope);
  g_clear_object (&self->value);
  g_clear_object (&self->view);
}

MlattrEdit *
mlattr_edit_ref (MlattrEdit *self)
{
  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

void
mlattr_edit_unref (MlattrEdit *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, edit_clear);
}

/* The alignment and size of the file's own blob take precedence over those in the request, which
 * may describe a blob that was stripped. */
static void
complete_resource (MlattrEdit *self, MlattrSource *source)
{
  const MlattrConstantRecord *record = mlattr_source_get_record (source, self->index);
  g_autofree char *name = mlattr_source_dup_name (source, self->index);
  guint alignment = 0;

  self->own_key = mlattr_invent_key (source, name);
  if (record->has_key)
    g_object_unref (source->klass->dup_key (source, self->index, &alignment));
  if (record->storage == MLATTR_STORAGE_RESOURCE)
    self->old_blob_size = record->size;

  if (alignment != 0)
    self->alignment = alignment;
  if (self->alignment == 0)
    self->alignment = mlattr_choose_resource_alignment (record->type);
}

static gboolean
complete_parameter (MlattrEdit *self, MlattrSource *source, MlattrStringAttr *scope, GError **error)
{
  MlattrShapedType *type = mlattr_source_get_record (source, self->index)->type;
  const MlattrParameter *old = mlattr_source_get_parameter (source, self->index);

  if (scope == NULL && old == NULL)
    return source->klass->check (source, self->index, error);

  self->storage = MLATTR_STORAGE_PARAMETER;
  self->scope = g_object_ref (scope != NULL ? scope : old->reference.scope);
  self->own_key = mlattr_source_invent_parameter_key (
      source, self->index, mlattr_string_attr_get_value (self->scope, NULL));
  return mlattr_tensor_bytes_check_for_iree (type, error)
         && mlattr_tensor_bytes_measure (type, &self->size, error);
}

MlattrEdit *
mlattr_edit_new (MlattrSource *source, const MlattrEdit *request, GError **error)
{
  if (source->jax_export != NULL && !mlattr_jax_export_check_editable (source->jax_export, error))
    return NULL;

  /* Old data need not be readable, but its type must be. */
  if (mlattr_source_get_record (source, request->index)->type == NULL)
    {
      source->klass->check (source, request->index, error);
      return NULL;
    }

  g_autoptr (MlattrEdit) self = g_atomic_rc_box_new (MlattrEdit);
  *self = *request;
  self->own_key = NULL;
  self->scope = NULL;
  if (self->value != NULL)
    g_object_ref (self->value);
  if (self->view != NULL)
    g_object_ref (self->view);
  if (mlattr_storage_has_key (self->storage))
    complete_resource (self, source);

  g_autoptr (MlattrElementsAttr) value = mlattr_edit_get_value (self, source, NULL, error);
  if (value == NULL)
    return NULL;

  self->storage = mlattr_measure_value (value, &self->size);
  if (request->storage == MLATTR_STORAGE_PARAMETER
      && !complete_parameter (self, source, request->scope, error))
    return NULL;
  if (!source->klass->check_edit (source, self, error))
    return NULL;

  /* The edit keeps the converted attribute, so that the caller's can be freed. A view is instead
   * converted again when needed, so that a whole file of mapped weights need not fit in memory. */
  if (self->value != NULL)
    g_set_object (&self->value, value);
  return g_steal_pointer (&self);
}

static MlattrStringAttr *
dup_likely_key (const MlattrEdit *self, MlattrSource *source)
{
  const MlattrConstantRecord *record = mlattr_source_get_record (source, self->index);

  if (record->has_key && record->first_blob_user == self->index && record->next_blob_user == 0)
    return source->klass->dup_key (source, self->index, &(guint){ 0 });
  return g_object_ref (self->own_key);
}

static MlattrElementsAttr *
make_blank (MlattrShapedType *type, GError **error)
{
  if (mlattr_type_is_number (mlattr_shaped_type_get_element_type (type)))
    return (MlattrElementsAttr *) mlattr_dense_elements_attr_new_zeros (type, error);

  g_autoptr (MlattrStringAttr) empty = mlattr_string_attr_new ("");
  return (MlattrElementsAttr *) mlattr_dense_string_elements_attr_new (type, &empty, 1, error);
}

static MlattrElementsAttr *
make_random (const MlattrRandomFill *fill, MlattrShapedType *type, GError **error)
{
  g_autoptr (MlattrView) view = mlattr_random_fill_generate (fill, type, error);

  if (view == NULL)
    return NULL;
  return (MlattrElementsAttr *) mlattr_dense_elements_attr_new_from_view (view, type, error);
}

gboolean
mlattr_needs_resource (MlattrShapedType *type)
{
  return type != NULL && MLATTR_IS_QUANTIZED_TYPE (mlattr_shaped_type_get_element_type (type));
}

guint64
mlattr_source_get_fill_stream (MlattrSource *source, guint index)
{
  return mlattr_source_get_record (source,
                                   mlattr_source_get_record (source, index)->first_blob_user)
      ->item;
}

/* Returns the data of an edit that has no view, before it is converted. */
static MlattrElementsAttr *
dup_input (const MlattrEdit *self, MlattrSource *source, GError **error)
{
  switch (self->kind)
    {
    case MLATTR_EDIT_MOVE:
      return source->klass->decode (source, self->index, error);
    case MLATTR_EDIT_REPLACE:
      return g_object_ref (self->value);
    case MLATTR_EDIT_STRIP:
      return make_blank (mlattr_source_get_record (source, self->index)->type, error);
    case MLATTR_EDIT_FILL:
      return make_random (&self->fill, mlattr_source_get_record (source, self->index)->type, error);
    }
  g_assert_not_reached ();
}

static MlattrView *
view_zeros (MlattrShapedType *type, GError **error)
{
  gsize size = mlattr_type_get_element_size (mlattr_shaped_type_get_element_type (type));
  g_autoptr (GBytes) zero = g_bytes_new_take (g_malloc0 (size), size);

  return mlattr_view_wrap_splat (zero, type, error);
}

static MlattrView *
dup_view (const MlattrEdit *self, MlattrSource *source, GError **error)
{
  if (self->view != NULL)
    return g_object_ref (self->view);

  /* These views are made directly, because no dense attribute can have quantized elements. */
  MlattrShapedType *type = mlattr_source_get_record (source, self->index)->type;
  if (self->kind == MLATTR_EDIT_FILL)
    return mlattr_random_fill_generate (&self->fill, type, error);
  if (self->kind == MLATTR_EDIT_STRIP)
    return view_zeros (type, error);

  g_autoptr (MlattrElementsAttr) input = dup_input (self, source, error);
  return input != NULL ? mlattr_elements_attr_get_view (input, error) : NULL;
}

static MlattrElementsAttr *
make_resource (const MlattrEdit *self, MlattrSource *source, MlattrStringAttr *key, GError **error)
{
  MlattrShapedType *type = mlattr_source_get_record (source, self->index)->type;

  if (self->storage == MLATTR_STORAGE_NO_DATA)
    return (MlattrElementsAttr *) mlattr_dense_resource_elements_attr_new (type, key, NULL, 0,
                                                                           error);

  g_autoptr (MlattrView) view = dup_view (self, source, error);
  if (view == NULL)
    return NULL;

  g_autoptr (GBytes) data = mlattr_resource_data_from_view (type, view, self->old_blob_size, error);
  if (data == NULL)
    return NULL;
  return (MlattrElementsAttr *) mlattr_dense_resource_elements_attr_new (type, key, data,
                                                                         self->alignment, error);
}

static MlattrElementsAttr *
make_inline (const MlattrEdit *self, MlattrSource *source, GError **error)
{
  MlattrShapedType *type = mlattr_source_get_record (source, self->index)->type;

  if (self->view != NULL)
    return (MlattrElementsAttr *) mlattr_dense_elements_attr_new_from_view (self->view, type,
                                                                            error);

  g_autoptr (MlattrElementsAttr) input = dup_input (self, source, error);
  if (input == NULL)
    return NULL;

  /* A value of the right type is used as it is, so a sparse one stays sparse and strings need no
   * view. */
  if (!MLATTR_IS_DENSE_RESOURCE_ELEMENTS_ATTR (input)
      && mlattr_equal (type, mlattr_elements_attr_get_shaped_type (input)))
    return g_steal_pointer (&input);

  g_autoptr (MlattrView) view = mlattr_elements_attr_get_view (input, error);
  if (view == NULL)
    return NULL;
  return (MlattrElementsAttr *) mlattr_dense_elements_attr_new_from_view (view, type, error);
}

MlattrElementsAttr *
mlattr_edit_get_value (const MlattrEdit *self,
                       MlattrSource *source,
                       MlattrStringAttr *key,
                       GError **error)
{
  if (!mlattr_storage_has_key (self->storage))
    return make_inline (self, source, error);

  g_autoptr (MlattrStringAttr) chosen =
      key != NULL ? g_object_ref (key) : dup_likely_key (self, source);
  return make_resource (self, source, chosen, error);
}

MlattrElementsAttr *
mlattr_source_get_value (MlattrSource *source, guint index, const MlattrEdit *edit, GError **error)
{
  MlattrElementsAttr *value = edit != NULL ? mlattr_edit_get_value (edit, source, NULL, error)
                                           : source->klass->decode (source, index, error);

  if (value == NULL)
    mlattr_source_prefix_error (source, index, error);
  return value;
}

MlattrView *
mlattr_source_get_view (MlattrSource *source, guint index, const MlattrEdit *edit, GError **error)
{
  g_autoptr (MlattrElementsAttr) value = mlattr_source_get_value (source, index, edit, error);

  if (value == NULL)
    return NULL;

  MlattrView *view = mlattr_elements_attr_get_view (value, error);
  if (view == NULL)
    mlattr_source_prefix_error (source, index, error);
  return view;
}

MlattrDenseElementsAttr *
mlattr_view_dup_stored_elements (MlattrView *view, MlattrShapedType *type)
{
  MlattrType *stored = mlattr_type_get_stored_type (mlattr_shaped_type_get_element_type (type));
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);
  g_autoptr (MlattrShapedType) tensor = mlattr_tensor_of (shape, rank, stored, NULL);

  return tensor != NULL ? mlattr_dense_elements_attr_new_from_view (view, tensor, NULL) : NULL;
}

gboolean
mlattr_views_store_alike (MlattrView *a, MlattrView *b, MlattrShapedType *type)
{
  g_autoptr (MlattrDenseElementsAttr) x = mlattr_view_dup_stored_elements (a, type);
  g_autoptr (MlattrDenseElementsAttr) y = mlattr_view_dup_stored_elements (b, type);

  return x != NULL && y != NULL && mlattr_equal (x, y);
}

gboolean
mlattr_edit_has_same_data (const MlattrEdit *a, const MlattrEdit *b, MlattrSource *source)
{
  if (a->storage != b->storage || a->size != b->size)
    return FALSE;
  if (a == b || a->storage == MLATTR_STORAGE_NO_DATA)
    return TRUE;

  g_autoptr (MlattrElementsAttr) x = mlattr_edit_get_value (a, source, NULL, NULL);
  g_autoptr (MlattrElementsAttr) y = mlattr_edit_get_value (b, source, NULL, NULL);
  if (x == NULL || y == NULL)
    return FALSE;

  if (a->storage == MLATTR_STORAGE_RESOURCE)
    return g_bytes_equal (mlattr_fields (x)->bytes, mlattr_fields (y)->bytes);
  return mlattr_equal (x, y);
}
