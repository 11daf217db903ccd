/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/types/mlattr-quantized-type-private.h>

#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/numeric/mlattr-real-private.h>

#include <float.h>

/* This file checks the parameters of a quantized type, and lays them out in its fields. */

enum
{
  STORAGE_TYPE,
  EXPRESSED_TYPE,
};

/* The axes, block sizes, shape and zero points follow these numbers. The bytes are the scales. */
enum
{
  GRANULARITY,
  IS_SIGNLESS,
  STORAGE_MIN,
  STORAGE_MAX,
  N_AXES,
  RANK,
  N_FIXED_NUMBERS,
};

gboolean
mlattr_quantized_storage_init (MlattrQuantizedStorage *self,
                               guint64 width,
                               gboolean is_signed,
                               GError **error)
{
  if (width < 1 || width > MLATTR_MAX_QUANTIZED_WIDTH)
    return mlattr_fail (error, INVALID,
                        "a quantized type stores 1 to %d bits, not %" G_GUINT64_FORMAT,
                        MLATTR_MAX_QUANTIZED_WIDTH, width);

  gint64 n_values = (gint64) 1 << width, min = is_signed ? -n_values / 2 : 0;

  *self = (MlattrQuantizedStorage){
    .width = width,
    .is_signed = is_signed,
    .is_signless = TRUE,
    .min = min,
    .max = min + n_values - 1,
  };
  return TRUE;
}

gboolean
mlattr_quantized_storage_init_float (MlattrQuantizedStorage *self,
                                     MlattrFloatFormat format,
                                     GError **error)
{
  if (format != MLATTR_FLOAT_FORMAT_F8E4M3FN && format != MLATTR_FLOAT_FORMAT_F8E5M2
      && format != MLATTR_FLOAT_FORMAT_F4E2M1FN)
    return mlattr_fail (error, INVALID,
                        "a quantized type stores integers, f8E4M3FN, f8E5M2 or f4E2M1FN, not %s",
                        mlattr_float_format_get_name (format));

  MlattrReal top = mlattr_real_get_largest (format);
  double largest;
  mlattr_real_to_double (&top, &largest);

  *self = (MlattrQuantizedStorage){
    .width = mlattr_float_format_get_width (format),
    .is_signed = TRUE,
    .is_float = TRUE,
    .format = format,
    .min = -largest,
    .max = largest,
  };
  return TRUE;
}

gboolean
mlattr_quantized_storage_init_from_type (MlattrQuantizedStorage *self,
                                         MlattrType *type,
                                         gboolean is_signed,
                                         GError **error)
{
  if (MLATTR_IS_FLOAT_TYPE (type))
    return mlattr_quantized_storage_init_float (
        self, mlattr_float_type_get_format (MLATTR_FLOAT_TYPE (type)), error);
  if (!MLATTR_IS_INTEGER_TYPE (type))
    return mlattr_refuse (type, "is not an integer or float type", error);

  MlattrIntegerType *integer = MLATTR_INTEGER_TYPE (type);
  if (!mlattr_quantized_storage_init (self, mlattr_integer_type_get_width (integer), is_signed,
                                      error))
    return FALSE;

  self->is_signless = mlattr_integer_type_get_signedness (integer)
                      != (is_signed ? MLATTR_SIGNEDNESS_SIGNED : MLATTR_SIGNEDNESS_UNSIGNED);
  return TRUE;
}

MlattrType *
mlattr_quantized_storage_dup_type (const MlattrQuantizedStorage *self)
{
  MlattrSignedness signedness =
      self->is_signed ? MLATTR_SIGNEDNESS_SIGNED : MLATTR_SIGNEDNESS_UNSIGNED;

  if (self->is_float)
    return MLATTR_TYPE (mlattr_float_type_new (self->format));
  return MLATTR_TYPE (mlattr_integer_type_new (
      self->width, self->is_signless ? MLATTR_SIGNEDNESS_SIGNLESS : signedness, NULL));
}

static MlattrQuantizedStorage
with_whole_range (const MlattrQuantizedStorage *self)
{
  MlattrQuantizedStorage whole = *self;

  if (self->is_float)
    mlattr_quantized_storage_init_float (&whole, self->format, NULL);
  else
    mlattr_quantized_storage_init (&whole, self->width, self->is_signed, NULL);
  return whole;
}

gboolean
mlattr_quantized_storage_check (const MlattrQuantizedStorage *self, GError **error)
{
  MlattrQuantizedStorage whole = with_whole_range (self);

  if (self->min < whole.min || self->min >= self->max || self->max > whole.max)
    return mlattr_fail (error, INVALID,
                        "%" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                        " is not a range within %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                        self->min, self->max, whole.min, whole.max);
  return TRUE;
}

gboolean
mlattr_quantized_storage_is_narrowed (const MlattrQuantizedStorage *self)
{
  MlattrQuantizedStorage whole = with_whole_range (self);

  return self->min != whole.min || self->max != whole.max;
}

gint64
mlattr_quantized_storage_wrap (const MlattrQuantizedStorage *self, gint64 value, gboolean is_signed)
{
  gint64 n_values = (gint64) 1 << self->width, low_bits = value & (n_values - 1);

  if (is_signed && low_bits >= n_values / 2)
    return low_bits - n_values;
  return low_bits;
}

static gboolean
check_axes (const MlattrQuantization *self, GError **error)
{
  if (!mlattr_check_rank (self->n_axes, error))
    return FALSE;

  for (gsize i = 0; i < self->n_axes; i++)
    {
      if (self->axes[i] < 0 || self->axes[i] > G_MAXINT32)
        return mlattr_fail (error, INVALID, "%" G_GINT64_FORMAT " is not an axis", self->axes[i]);
      if (self->block_sizes[i] < 1)
        return mlattr_fail (error, INVALID, "%" G_GINT64_FORMAT " is not a block size",
                            self->block_sizes[i]);

      for (gsize j = 0; j < i; j++)
        if (self->axes[j] == self->axes[i])
          return mlattr_fail (error, INVALID, "axis %" G_GINT64_FORMAT " has two block sizes",
                              self->axes[i]);
    }
  return TRUE;
}

static gboolean
check_scale_shape (const MlattrQuantization *self, GError **error)
{
  g_autoptr (MlattrShapedType) type =
      mlattr_tensor_of (self->scale_shape, self->rank, self->expressed_type, error);
  gint64 count = type != NULL ? mlattr_shaped_type_get_n_elements (type, error) : -1;

  if (count < 0)
    return FALSE;
  if (self->n_scales == 0)
    return mlattr_fail (error, INVALID, "a quantized type needs a scale");
  if (self->granularity == MLATTR_GRANULARITY_BLOCK && self->rank == 0)
    return mlattr_fail (error, INVALID, "the scales of blocks need a shape");
  if ((guint64) count != self->n_scales)
    return mlattr_fail (error, INVALID, "got %zu scales for %" G_GINT64_FORMAT " blocks",
                        self->n_scales, count);
  return TRUE;
}

static gboolean
check_scales (const MlattrQuantization *self, const MlattrEncoding *expressed, GError **error)
{
  MlattrReal top = mlattr_real_get_largest (expressed->format);
  guint8 least_bits[16] = { !mlattr_float_infos[expressed->format].lacks_zero };
  double least, largest;

  mlattr_approximate (expressed, least_bits, &least, 1);
  mlattr_real_to_double (&top, &largest);
  least = MAX (least, DBL_TRUE_MIN);
  largest = MIN (largest, DBL_MAX);

  for (gsize i = 0; i < self->n_scales; i++)
    if (!(self->scales[i] >= least && self->scales[i] <= largest))
      return mlattr_fail (error, INVALID, "the scale %g is not a positive number that %s holds",
                          self->scales[i], mlattr_float_format_get_name (expressed->format));
  return TRUE;
}

/* MLIR keeps the scales of blocks in the expressed type, and their zero points in the storage type.
 * It spells the zero points as signed even if the storage type is unsigned. */
static gboolean
fit_block_parameters (const MlattrQuantization *self,
                      const MlattrEncoding *expressed,
                      double *scales,
                      gint64 *zero_points,
                      GError **error)
{
  const MlattrEncoding f64 = mlattr_encoding_for_float (MLATTR_FLOAT_FORMAT_F64);
  const MlattrQuantizedStorage *storage = &self->storage;
  g_autofree guint8 *rounded = g_malloc_n (self->n_scales, mlattr_encoding_get_size (expressed));

  if (storage->is_float)
    return mlattr_fail (error, INVALID, "only integers can be quantized by block");
  if (!mlattr_convert (&f64, (guint8 *) scales, expressed, rounded, self->n_scales, NULL, error))
    return FALSE;
  mlattr_approximate (expressed, rounded, scales, self->n_scales);

  for (gsize i = 0; i < self->n_scales; i++)
    {
      gint64 given = zero_points[i];

      zero_points[i] = mlattr_quantized_storage_wrap (storage, given, storage->is_signed);
      if (given != zero_points[i] && given != mlattr_quantized_storage_wrap (storage, given, TRUE))
        return mlattr_fail (error, INVALID,
                            "the zero point %" G_GINT64_FORMAT " does not fit the storage type",
                            given);
    }
  return TRUE;
}

/* A view of the stored numbers must know their sign, and would take `i1` for a boolean. */
static MlattrType *
make_stored_type (const MlattrQuantizedStorage *storage)
{
  MlattrQuantizedStorage stored = *storage;

  stored.is_signless = storage->is_signed && storage->width > 1;
  return mlattr_quantized_storage_dup_type (&stored);
}

static MlattrQuantizedType *
make_type (const MlattrQuantization *self, const MlattrEncoding *expressed, GError **error)
{
  const gint64 fixed[N_FIXED_NUMBERS] = {
    [GRANULARITY] = self->granularity, [IS_SIGNLESS] = self->storage.is_signless,
    [STORAGE_MIN] = self->storage.min, [STORAGE_MAX] = self->storage.max,
    [N_AXES] = self->n_axes,           [RANK] = self->rank,
  };
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gint64));

  g_array_append_vals (numbers, fixed, N_FIXED_NUMBERS);
  g_array_append_vals (numbers, self->axes, self->n_axes);
  g_array_append_vals (numbers, self->block_sizes, self->n_axes);
  g_array_append_vals (numbers, self->scale_shape, self->rank);
  g_array_append_vals (numbers, self->zero_points, self->n_scales);

  gint64 *zero_points = &g_array_index (numbers, gint64, numbers->len - self->n_scales);
  double *scales = g_memdup2 (self->scales, self->n_scales * sizeof (double));
  g_autoptr (GBytes) bytes = g_bytes_new_take (scales, self->n_scales * sizeof (double));

  if (self->granularity == MLATTR_GRANULARITY_BLOCK
      && !fit_block_parameters (self, expressed, scales, zero_points, error))
    return NULL;

  g_autoptr (MlattrType) storage_type = make_stored_type (&self->storage);
  MlattrFields fields = {
    MLATTR_PARTS (storage_type, self->expressed_type),
    .numbers = (gint64 *) numbers->data,
    .n_numbers = numbers->len,
    .bytes = bytes,
  };
  return mlattr_immutable_new (MLATTR_TYPE_QUANTIZED_TYPE, &fields, error);
}

MlattrQuantizedType *
mlattr_quantized_type_new_full (const MlattrQuantization *parts, GError **error)
{
  MlattrQuantization self = *parts;
  const gint64 one = 1, n_scales = self.n_scales;
  MlattrEncoding expressed;

  if (self.granularity == MLATTR_GRANULARITY_AXIS)
    {
      self.block_sizes = &one;
      self.scale_shape = &n_scales;
      self.n_axes = self.rank = 1;
    }

  if (!MLATTR_IS_FLOAT_TYPE (self.expressed_type))
    {
      mlattr_refuse (self.expressed_type, "is not a float type", error);
      return NULL;
    }
  if (self.n_scales > G_MAXINT)
    return mlattr_fail_null (error, LIMIT, "the scales pass the limit of %d", G_MAXINT);

  mlattr_type_get_encoding (self.expressed_type, &expressed, NULL);
  if (!mlattr_quantized_storage_check (&self.storage, error) || !check_axes (&self, error)
      || !check_scale_shape (&self, error) || !check_scales (&self, &expressed, error))
    return NULL;
  return make_type (&self, &expressed, error);
}

MlattrQuantization
mlattr_quantized_type_get_parts (MlattrQuantizedType *self)
{
  const MlattrFields *fields = mlattr_fields (self);
  const gint64 *numbers = fields->numbers, *lists = numbers + N_FIXED_NUMBERS;
  gsize n_axes = numbers[N_AXES], rank = numbers[RANK];
  MlattrEncoding stored;

  mlattr_type_get_encoding (fields->parts[STORAGE_TYPE], &stored, NULL);
  return (MlattrQuantization){
    .granularity = numbers[GRANULARITY],
    .storage.width = stored.width,
    .storage.is_signed = stored.kind != MLATTR_NUMBER_UNSIGNED,
    .storage.is_signless = numbers[IS_SIGNLESS],
    .storage.is_float = stored.kind == MLATTR_NUMBER_FLOAT,
    .storage.format = stored.format,
    .storage.min = numbers[STORAGE_MIN],
    .storage.max = numbers[STORAGE_MAX],
    .expressed_type = fields->parts[EXPRESSED_TYPE],
    .axes = lists,
    .block_sizes = lists + n_axes,
    .n_axes = n_axes,
    .scale_shape = lists + 2 * n_axes,
    .rank = rank,
    .scales = g_bytes_get_data (fields->bytes, NULL),
    .zero_points = lists + 2 * n_axes + rank,
    .n_scales = g_bytes_get_size (fields->bytes) / sizeof (double),
  };
}

MlattrType *
mlattr_type_get_stored_type (MlattrType *type)
{
  if (mlattr_kind (type) == MLATTR_KIND_QUANTIZED_TYPE)
    return mlattr_part (type, STORAGE_TYPE);
  if (mlattr_kind (type) == MLATTR_KIND_MXI8_TYPE)
    return mlattr_type_peek_i8 ();
  return type;
}
