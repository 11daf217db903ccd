/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/mlattr-view-quantize-private.h>

#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/numeric/mlattr-quantizer-private.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-quantized-type-private.h>

/**
 * SECTION:mlattr-view-quantize
 * @title: Quantizing views
 * @short_description: Between stored integers and real values
 *
 * The real values and the scales are `f32` here, or `f64` where the expressed type is wider than
 * that. They are not rounded to a narrower expressed type; mlattr_view_convert() can do that.
 *
 * A view must have the shape of the whole tensor, since that decides which scale an element has.
 */

/* Fails unless elements of @element_type can hold the stored numbers of @type. */
static gboolean
check_stored_type (MlattrQuantizedType *type, MlattrType *element_type, GError **error)
{
  MlattrQuantizedStorage storage = mlattr_quantized_type_get_parts (type).storage;
  guint least = storage.width;
  MlattrEncoding encoding;

  if (storage.is_float)
    return mlattr_equal (element_type, mlattr_quantized_type_get_storage_type (type))
           || mlattr_refuse (element_type, "is not the float type that is stored", error);
  if (mlattr_type_get_integer_encoding (element_type, &encoding) && encoding.width >= least
      && encoding.width <= MLATTR_MAX_STORED_WIDTH)
    return TRUE;

  g_autofree char *text = mlattr_describe (element_type);
  return mlattr_fail (error, INVALID, "expected stored integers of %u to %d bits, not %s", least,
                      MLATTR_MAX_STORED_WIDTH, text);
}

MlattrType *
mlattr_quantized_type_peek_real_type (MlattrQuantizedType *type)
{
  if (mlattr_float_type_get_width (mlattr_quantized_type_get_expressed_type (type)) > 32)
    return mlattr_type_peek_f64 ();
  return mlattr_type_peek_f32 ();
}

/* Gives each dimension a block size. One that the type does not name is a single block. */
static gboolean
cut_into_blocks (MlattrView *view,
                 const MlattrQuantization *parts,
                 gint64 *block_sizes,
                 GError **error)
{
  gboolean is_per_block = parts->granularity == MLATTR_GRANULARITY_BLOCK;

  if (is_per_block && parts->rank != view->rank)
    return mlattr_fail (error, INVALID, "the scales have %zu dimensions, but the tensor has %zu",
                        parts->rank, view->rank);

  for (gsize i = 0; i < view->rank; i++)
    block_sizes[i] = MAX (view->shape[i], 1);
  for (gsize i = 0; i < parts->n_axes; i++)
    {
      if ((gsize) parts->axes[i] >= view->rank)
        return mlattr_fail (error, INVALID,
                            "the scales run along axis %" G_GINT64_FORMAT
                            ", but the tensor has %zu dimensions",
                            parts->axes[i], view->rank);
      block_sizes[parts->axes[i]] = parts->block_sizes[i];
    }

  for (gsize i = 0; i < parts->rank && view->n_elements > 0; i++)
    {
      gsize axis = is_per_block ? i : (gsize) parts->axes[0];
      gint64 n_blocks = (view->shape[axis] - 1) / block_sizes[axis] + 1;

      if (n_blocks != parts->scale_shape[i])
        return mlattr_fail (error, INVALID,
                            "axis %zu needs %" G_GINT64_FORMAT
                            " scales, but the type has %" G_GINT64_FORMAT,
                            axis, n_blocks, parts->scale_shape[i]);
    }
  return TRUE;
}

/* This is one conversion of a view, in either direction. */
typedef struct
{
  MlattrQuantizer *quantizer;
  MlattrView *source; /* without the repeats that the result has too */
  MlattrRuns runs;
  gint64 repeat_like[MLATTR_MAX_RANK];
  GBytes *result;
  guint8 *target;
  gsize target_size; /* of an element */
} Conversion;

static void
conversion_clear (Conversion *self)
{
  g_clear_pointer (&self->quantizer, mlattr_quantizer_free);
  mlattr_runs_clear (&self->runs);
  g_clear_object (&self->source);
  g_clear_pointer (&self->result, g_bytes_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Conversion, conversion_clear)

/* A dimension that repeats one element under one scale is converted once, so a splat stays
 * small. */
static MlattrView *
drop_shared_repeats (MlattrView *view, const gint64 *block_sizes, gint64 *repeat_like)
{
  gint64 offsets[MLATTR_MAX_RANK] = { 0 }, sizes[MLATTR_MAX_RANK], steps[MLATTR_MAX_RANK];

  for (gsize i = 0; i < view->rank; i++)
    {
      gboolean is_repeated =
          view->n_elements > 0 && view->strides[i] == 0 && block_sizes[i] >= view->shape[i];

      repeat_like[i] = !is_repeated;
      sizes[i] = is_repeated ? 1 : view->shape[i];
      steps[i] = 1;
    }
  return mlattr_view_subview (view, offsets, view->rank, sizes, view->rank, steps, view->rank,
                              NULL);
}

static gboolean
conversion_init (Conversion *self,
                 MlattrView *view,
                 MlattrQuantizedType *type,
                 MlattrType *stored_type,
                 MlattrType *result_type,
                 GError **error)
{
  MlattrQuantization parts = mlattr_quantized_type_get_parts (type);
  gint64 block_sizes[MLATTR_MAX_RANK];
  MlattrEncoding stored;

  if (!check_stored_type (type, stored_type, error)
      || !cut_into_blocks (view, &parts, block_sizes, error))
    return FALSE;

  self->source = drop_shared_repeats (view, block_sizes, self->repeat_like);
  self->target_size = mlattr_type_get_element_size (result_type);
  self->result =
      mlattr_bytes_allocate (self->source->n_elements, self->target_size, &self->target, error);
  if (self->result == NULL)
    return FALSE;

  mlattr_runs_init (&self->runs, self->source,
                    self->source->is_contiguous ? G_MAXSIZE
                                                : MLATTR_SINK_CHUNK / view->element_size);
  if (view->n_elements == 0)
    return TRUE;

  /* Files keep the integers of `u8` in `i8` tensors, so the quantized type decides the sign. */
  mlattr_type_get_encoding (stored_type, &stored, NULL);
  if (!parts.storage.is_float)
    stored.kind = parts.storage.is_signed ? MLATTR_NUMBER_SIGNED : MLATTR_NUMBER_UNSIGNED;

  self->quantizer = mlattr_quantizer_new (&(MlattrQuantizerSetup){
      .stored = stored,
      .min = parts.storage.min,
      .max = parts.storage.max,
      .is_double = mlattr_quantized_type_peek_real_type (type) == mlattr_type_peek_f64 (),
      .shape = self->source->shape,
      .block_sizes = block_sizes,
      .rank = view->rank,
      .scales = parts.scales,
      .zero_points = parts.zero_points,
      .n_scales = parts.n_scales,
  });
  return TRUE;
}

static guint8 *
get_run_target (Conversion *self)
{
  return self->target + self->runs.first * self->target_size;
}

/**
 * mlattr_view_dequantize:
 * @self: the stored integers, at least as wide as the storage type
 * @type: what they stand for; it alone decides whether their bits are signed
 * @error: return location for a #GError
 *
 * Computes the real values, `(stored - zero_point) * scale`.
 *
 * Returns: (transfer full): a view of `f32` or `f64`, or %NULL if the elements or the shape do not
 *   suit @type
 *
 * Since: 0.2
 */
MlattrView *
mlattr_view_dequantize (MlattrView *self, MlattrQuantizedType *type, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);
  g_return_val_if_fail (MLATTR_IS_QUANTIZED_TYPE (type), NULL);

  MlattrType *real_type = mlattr_quantized_type_peek_real_type (type);
  g_auto (Conversion) job = { 0 };

  if (!conversion_init (&job, self, type, mlattr_view_get_element_type (self), real_type, error))
    return NULL;

  while (mlattr_runs_next (&job.runs))
    mlattr_quantizer_dequantize (job.quantizer, job.runs.first, job.runs.count, job.runs.data,
                                 get_run_target (&job));
  return mlattr_view_wrap_result (self, job.result, real_type, job.repeat_like, error);
}

MlattrView *
mlattr_view_quantize_into (MlattrView *self,
                           MlattrQuantizedType *type,
                           MlattrType *element_type,
                           guint64 *n_clamped,
                           GError **error)
{
  g_auto (Conversion) job = { 0 };
  guint64 count = 0;

  if (n_clamped != NULL)
    *n_clamped = 0;
  if (self->encoding.kind != MLATTR_NUMBER_FLOAT || self->encoding.is_complex)
    {
      mlattr_refuse (mlattr_view_get_element_type (self),
                     "is not a float type, which real values have", error);
      return NULL;
    }
  if (!conversion_init (&job, self, type, element_type, element_type, error))
    return NULL;

  while (mlattr_runs_next (&job.runs))
    if (!mlattr_quantizer_quantize (job.quantizer, job.runs.first, job.runs.count, &self->encoding,
                                    job.runs.data, get_run_target (&job), &count))
      return mlattr_fail_null (error, INEXACT, "cannot quantize a NaN");

  if (n_clamped != NULL && count > 0)
    *n_clamped = count * (self->n_elements / job.source->n_elements);
  return mlattr_view_wrap_result (self, job.result, element_type, job.repeat_like, error);
}

/**
 * mlattr_view_quantize:
 * @self: real values, of any float type
 * @type: the scales and zero points to use
 * @n_clamped: (out) (optional): how many values lay outside the range of @type
 * @error: return location for a #GError
 *
 * Computes the stored integers: `value / scale`, rounded to the nearest even integer, plus the zero
 * point, and clamped to the range of @type. Stored floats are rounded last.
 *
 * Returns: (transfer full): a view of the storage type, or %NULL if a value is NaN, or the elements
 *   or the shape do not suit @type
 *
 * Since: 0.2
 */
MlattrView *
mlattr_view_quantize (MlattrView *self,
                      MlattrQuantizedType *type,
                      guint64 *n_clamped,
                      GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);
  g_return_val_if_fail (MLATTR_IS_QUANTIZED_TYPE (type), NULL);

  return mlattr_view_quantize_into (self, type, mlattr_type_get_stored_type (MLATTR_TYPE (type)),
                                    n_clamped, error);
}
