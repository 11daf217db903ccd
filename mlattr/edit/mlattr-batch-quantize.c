/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/edit/mlattr-batch-private.h>

#include <mlattr/revision/mlattr-quantized-values-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * mlattr_batch_set_quantize:
 * @self: a #MlattrBatch
 * @quantize: whether quantized constants take real values
 *
 * Makes the edits that follow give quantized constants floats, which are quantized as by
 * mlattr_view_quantize(). The scales stay as they are. Without this, such a constant takes its stored
 * integers. Either way the other kind of number is refused, since 3 and 3.0 mean different things.
 *
 * Since: 0.2
 */
void
mlattr_batch_set_quantize (MlattrBatch *self, gboolean quantize)
{
  g_return_if_fail (MLATTR_IS_BATCH (self));

  self->takes_real_values = quantize;
}

/**
 * mlattr_batch_count_quantized:
 * @self: a #MlattrBatch
 * @n_values: (out): how many values the calls so far have quantized
 * @n_clamped: (out): how many of them lay outside the range of their type
 *
 * Counts what mlattr_batch_set_quantize() has led to.
 *
 * Since: 0.2
 */
void
mlattr_batch_count_quantized (MlattrBatch *self, guint64 *n_values, guint64 *n_clamped)
{
  g_return_if_fail (MLATTR_IS_BATCH (self));
  g_return_if_fail (n_values != NULL && n_clamped != NULL);

  *n_values = self->n_quantized;
  *n_clamped = self->n_clamped;
}

static gboolean
is_float (MlattrType *element_type)
{
  MlattrEncoding encoding;

  return mlattr_type_get_encoding (element_type, &encoding, NULL)
         && encoding.kind == MLATTR_NUMBER_FLOAT;
}

/* Floats are real values, unless they have the very type that the constant stores. */
static gboolean
are_real_values (MlattrBatch *self, guint index, MlattrType *element_type)
{
  MlattrShapedType *type = mlattr_source_get_record (self->source, index)->type;

  return is_float (element_type) && type != NULL
         && !mlattr_equal (
             mlattr_type_get_stored_type (element_type),
             mlattr_type_get_stored_type (mlattr_shaped_type_get_element_type (type)));
}

static gboolean
is_stored_as_given (MlattrBatch *self, guint index, MlattrType *element_type)
{
  if (!self->takes_real_values && !are_real_values (self, index, element_type))
    return TRUE;
  return mlattr_source_get_quant_type (self->source, index) == NULL;
}

static MlattrView *
quantize_view (MlattrBatch *self, guint index, MlattrView *view, GError **error)
{
  guint64 n_clamped;
  MlattrType *given = mlattr_view_get_element_type (view);
  MlattrShapedType *type = mlattr_source_get_record (self->source, index)->type;
  gboolean stores_floats = is_float (mlattr_shaped_type_get_element_type (type));

  if (!self->takes_real_values)
    return mlattr_fail_null (
        error, INVALID,
        "it is quantized, and takes %s: use --quantize if these floats are its "
        "real values",
        stores_floats ? "only the float type that it stores" : "integers");
  if (!are_real_values (self, index, given))
    return mlattr_fail_null (error, INVALID,
                             "real values are %sfloats: leave out --quantize if these numbers are "
                             "the ones to store",
                             stores_floats ? "wider " : "");

  MlattrView *stored = mlattr_source_quantize (self->source, index, view, &n_clamped, error);
  if (stored == NULL)
    return NULL;

  self->n_quantized += mlattr_view_get_n_elements (view);
  self->n_clamped += n_clamped;
  return stored;
}

MlattrView *
mlattr_batch_dup_stored_view (MlattrBatch *self, guint index, MlattrView *view, GError **error)
{
  if (is_stored_as_given (self, index, mlattr_view_get_element_type (view)))
    return g_object_ref (view);

  MlattrView *stored = quantize_view (self, index, view, error);
  if (stored == NULL)
    mlattr_source_prefix_error (self->source, index, error);
  return stored;
}

static gboolean
add_view (MlattrBatch *self, guint index, MlattrView *view, GError **error)
{
  g_autoptr (MlattrView) stored = mlattr_batch_dup_stored_view (self, index, view, error);

  if (stored == NULL)
    return FALSE;
  return mlattr_batch_add_replacement (self, (MlattrEdit){ .index = index, .view = stored }, error);
}

gboolean
mlattr_batch_add_given_data (MlattrBatch *self, MlattrEdit request, GError **error)
{
  if (request.view != NULL)
    return add_view (self, request.index, request.view, error);

  MlattrShapedType *type = mlattr_elements_attr_get_shaped_type (request.value);
  if (is_stored_as_given (self, request.index, mlattr_shaped_type_get_element_type (type)))
    return mlattr_batch_add_replacement (self, request, error);

  g_autoptr (MlattrView) view = mlattr_elements_attr_get_view (request.value, error);
  if (view == NULL)
    return mlattr_source_prefix_error (self->source, request.index, error);
  return add_view (self, request.index, view, error);
}
