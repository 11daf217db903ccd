/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/dialects/mlattr-quant-private.h>

#include <mlattr/numeric/mlattr-unaligned-private.h>
#include <mlattr/text/mlattr-quantized-text-private.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/mlattr-view-private.h>

enum
{
  CODE_ANY = 1,
  CODE_ANY_EXPRESSED,
  CODE_CALIBRATED,
  CODE_PER_TENSOR,
  CODE_PER_AXIS,
  CODE_PER_BLOCK,

  /* VHLO's two types have the same fields as the dialect's own. */
  VHLO_CODE_PER_TENSOR = 24,
  VHLO_CODE_PER_AXIS = 30,
};

#define FLAG_SIGNED 1

/* A splat of scales is expanded, so this keeps a few bytes from asking for any amount of memory. */
#define MAX_SPLAT_SCALES (1 << 16)

static double
read_double (MlattrCursor *cursor)
{
  return mlattr_double_from_bits (mlattr_cursor_read_signed (cursor));
}

/* Reads a count and that many signed numbers. In a list of doubles, the numbers are their bits. */
static GArray *
read_numbers (MlattrCursor *cursor)
{
  guint count = mlattr_cursor_read_count (cursor);
  GArray *numbers = g_array_sized_new (FALSE, FALSE, sizeof (gint64), count);

  for (guint i = 0; i < count && mlattr_cursor_is_ok (cursor); i++)
    g_array_append_val (numbers, (gint64){ mlattr_cursor_read_signed (cursor) });
  return numbers;
}

static gboolean
read_storage (MlattrDecoder *decoder, MlattrCursor *cursor, MlattrQuantizedStorage *storage)
{
  guint64 flags = mlattr_cursor_read (cursor);
  gpointer type = mlattr_decoder_read (decoder, cursor, MLATTR_TYPE_TYPE);

  return flags <= FLAG_SIGNED && type != NULL
         && mlattr_quantized_storage_init_from_type (storage, type, flags == FLAG_SIGNED, NULL)
         && storage->is_signed == (flags == FLAG_SIGNED);
}

static void
read_range (MlattrCursor *cursor, MlattrQuantizedStorage *storage)
{
  storage->min = mlattr_cursor_read_signed (cursor);
  storage->max = mlattr_cursor_read_signed (cursor);
}

static gpointer
decode_per_tensor (MlattrCursor *cursor, MlattrQuantization parts)
{
  double scale = read_double (cursor);
  gint64 zero_point = mlattr_cursor_read_signed (cursor);

  read_range (cursor, &parts.storage);
  parts.granularity = MLATTR_GRANULARITY_TENSOR;
  parts.scales = &scale;
  parts.zero_points = &zero_point;
  parts.n_scales = 1;
  return mlattr_quantized_type_new_full (&parts, NULL);
}

static gpointer
decode_per_axis (MlattrCursor *cursor, MlattrQuantization parts)
{
  gint64 axis = mlattr_cursor_read (cursor);

  read_range (cursor, &parts.storage);

  g_autoptr (GArray) scales = read_numbers (cursor);
  g_autoptr (GArray) zero_points = read_numbers (cursor);
  if (scales->len != zero_points->len)
    return NULL;

  parts.granularity = MLATTR_GRANULARITY_AXIS;
  parts.axes = &axis;
  parts.scales = (double *) scales->data;
  parts.zero_points = (gint64 *) zero_points->data;
  parts.n_scales = scales->len;
  return mlattr_quantized_type_new_full (&parts, NULL);
}

static MlattrView *
read_tensor (MlattrDecoder *decoder, MlattrCursor *cursor)
{
  gpointer dense = mlattr_decoder_read (decoder, cursor, MLATTR_TYPE_DENSE_ELEMENTS_ATTR);

  return dense != NULL ? mlattr_elements_attr_get_view (dense, NULL) : NULL;
}

static MlattrView *
expand (MlattrView *view, MlattrType *element_type)
{
  g_autoptr (MlattrView) converted = mlattr_view_convert (view, element_type, NULL);

  return converted != NULL ? mlattr_view_copy (converted, NULL) : NULL;
}

static gpointer
decode_per_block (MlattrDecoder *decoder, MlattrCursor *cursor, MlattrQuantization parts)
{
  read_range (cursor, &parts.storage);

  g_autoptr (GArray) axes = read_numbers (cursor);
  g_autoptr (GArray) block_sizes = read_numbers (cursor);
  g_autoptr (MlattrView) given_scales = read_tensor (decoder, cursor);
  g_autoptr (MlattrView) given_zeros = read_tensor (decoder, cursor);

  if (axes->len != block_sizes->len || given_scales == NULL || given_zeros == NULL)
    return NULL;
  if (!mlattr_shape_equal (given_scales->shape, given_scales->rank, given_zeros->shape,
                           given_zeros->rank))
    return NULL;
  if (!given_scales->is_contiguous && given_scales->n_elements > MAX_SPLAT_SCALES)
    return NULL;

  g_autoptr (MlattrView) scales = expand (given_scales, mlattr_type_peek_f64 ());
  g_autoptr (MlattrView) zero_points = expand (given_zeros, mlattr_type_peek_i64 ());
  if (scales == NULL || zero_points == NULL)
    return NULL;

  parts.granularity = MLATTR_GRANULARITY_BLOCK;
  parts.axes = (gint64 *) axes->data;
  parts.block_sizes = (gint64 *) block_sizes->data;
  parts.n_axes = axes->len;
  parts.scale_shape = scales->shape;
  parts.rank = scales->rank;
  parts.scales = (const double *) scales->origin;
  parts.zero_points = (const gint64 *) zero_points->origin;
  parts.n_scales = scales->n_elements;
  return mlattr_quantized_type_new_full (&parts, NULL);
}

static gpointer
decode_uniform (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code)
{
  MlattrQuantization parts = { 0 };

  if (!read_storage (decoder, cursor, &parts.storage))
    return NULL;

  parts.expressed_type = mlattr_decoder_read (decoder, cursor, MLATTR_TYPE_TYPE);
  if (!MLATTR_IS_FLOAT_TYPE (parts.expressed_type))
    return NULL;

  if (code == CODE_PER_TENSOR)
    return decode_per_tensor (cursor, parts);
  if (code == CODE_PER_AXIS)
    return decode_per_axis (cursor, parts);
  return decode_per_block (decoder, cursor, parts);
}

static gboolean
print_any (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code, MlattrPrinter *printer)
{
  MlattrQuantizedStorage storage;
  gpointer expressed_type = NULL;

  if (!read_storage (decoder, cursor, &storage))
    return FALSE;
  if (code == CODE_ANY_EXPRESSED)
    expressed_type = mlattr_decoder_read (decoder, cursor, MLATTR_TYPE_FLOAT_TYPE);
  read_range (cursor, &storage);
  if (!mlattr_quantized_storage_check (&storage, NULL))
    return FALSE;

  mlattr_print_text (printer, "any<");
  mlattr_print_quantized_storage (printer, &storage);
  if (expressed_type != NULL)
    {
      mlattr_print_text (printer, ":");
      mlattr_print (printer, expressed_type);
    }
  mlattr_print_text (printer, ">");
  return TRUE;
}

static gboolean
print_calibrated (MlattrDecoder *decoder, MlattrCursor *cursor, MlattrPrinter *printer)
{
  gpointer expressed_type = mlattr_decoder_read (decoder, cursor, MLATTR_TYPE_FLOAT_TYPE);

  if (expressed_type == NULL)
    return FALSE;

  mlattr_print_text (printer, "calibrated<");
  mlattr_print (printer, expressed_type);
  mlattr_print_text (printer, "<");
  mlattr_print_double_as (printer, read_double (cursor), MLATTR_FLOAT_FORMAT_F64);
  mlattr_print_text (printer, ":");
  mlattr_print_double_as (printer, read_double (cursor), MLATTR_FLOAT_FORMAT_F64);
  mlattr_print_text (printer, ">>");
  return TRUE;
}

/* The types without scales become what their text would be read as. */
static gpointer
decode_as_opaque (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code)
{
  g_auto (MlattrSink) sink = { 0 };
  g_auto (MlattrPrinter) printer = { .sink = &sink };
  gboolean is_printed = code == CODE_CALIBRATED ? print_calibrated (decoder, cursor, &printer)
                                                : print_any (decoder, cursor, code, &printer);
  g_autoptr (GBytes) body = is_printed ? mlattr_sink_steal_bytes (&sink, NULL) : NULL;

  return body != NULL ? mlattr_opaque_type_new ("quant", body, NULL) : NULL;
}

static gpointer
decode_type (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code)
{
  if (code >= CODE_ANY && code <= CODE_CALIBRATED)
    return decode_as_opaque (decoder, cursor, code);
  if (code >= CODE_PER_TENSOR && code <= CODE_PER_BLOCK)
    return decode_uniform (decoder, cursor, code);
  return NULL;
}

const MlattrCodec mlattr_quant_codec = {
  .dialect = "quant",
  .decode_type = decode_type,
};

gpointer
mlattr_decode_vhlo_quantized_type (MlattrDecoder *decoder, MlattrCursor *cursor, guint64 code)
{
  MlattrCursor ahead = *cursor;

  if (code != VHLO_CODE_PER_TENSOR && code != VHLO_CODE_PER_AXIS)
    return NULL;

  gpointer type = decode_uniform (decoder, &ahead,
                                  code == VHLO_CODE_PER_AXIS ? CODE_PER_AXIS : CODE_PER_TENSOR);
  if (type != NULL)
    *cursor = ahead;
  return type;
}

static void
write_numbers (MlattrSink *sink, gconstpointer numbers, gsize count)
{
  mlattr_write_varint (sink, count);
  for (gsize i = 0; i < count; i++)
    mlattr_write_signed_varint (sink, ((const MlattrAnyUint64 *) numbers)[i]);
}

static void
write_range (MlattrSink *sink, const MlattrQuantizedStorage *storage)
{
  mlattr_write_signed_varint (sink, storage->min);
  mlattr_write_signed_varint (sink, storage->max);
}

/* Refers to a dense attribute of @element_type, made from 64-bit @numbers of @number_type. */
static void
write_tensor (MlattrEncoder *encoder,
              MlattrSink *sink,
              const MlattrQuantization *parts,
              gconstpointer numbers,
              MlattrType *number_type,
              MlattrType *element_type)
{
  g_autoptr (GBytes) bytes = g_bytes_new (numbers, parts->n_scales * sizeof (gint64));
  g_autoptr (MlattrView) view =
      mlattr_view_wrap (bytes, number_type, parts->scale_shape, parts->rank, NULL, NULL);
  g_autoptr (MlattrShapedType) type =
      mlattr_tensor_of (parts->scale_shape, parts->rank, element_type, NULL);
  GError *error = NULL;
  g_autoptr (MlattrDenseElementsAttr) dense =
      mlattr_dense_elements_attr_new_from_view (view, type, &error);

  if (dense == NULL)
    mlattr_sink_take_error (encoder->errors, error);
  else
    mlattr_write_varint (sink, mlattr_encoder_add (encoder, dense));
}

static void
write_blocks (MlattrEncoder *encoder,
              MlattrSink *sink,
              const MlattrQuantization *parts,
              MlattrType *storage_type)
{
  g_autofree gint64 *zero_points = g_new (gint64, parts->n_scales);

  /* A signless integer reads as signed, but for i1. */
  gboolean is_signed =
      parts->storage.is_signless ? parts->storage.width > 1 : parts->storage.is_signed;
  for (gsize i = 0; i < parts->n_scales; i++)
    zero_points[i] =
        mlattr_quantized_storage_wrap (&parts->storage, parts->zero_points[i], is_signed);

  write_range (sink, &parts->storage);
  write_numbers (sink, parts->axes, parts->n_axes);
  write_numbers (sink, parts->block_sizes, parts->n_axes);
  write_tensor (encoder, sink, parts, parts->scales, mlattr_type_peek_f64 (),
                parts->expressed_type);
  write_tensor (encoder, sink, parts, zero_points, mlattr_type_peek_i64 (), storage_type);
}

void
mlattr_encode_quantized_type (MlattrEncoder *encoder, MlattrSink *sink, MlattrQuantizedType *type)
{
  static const guint codes[] = {
    [MLATTR_GRANULARITY_TENSOR] = CODE_PER_TENSOR,
    [MLATTR_GRANULARITY_AXIS] = CODE_PER_AXIS,
    [MLATTR_GRANULARITY_BLOCK] = CODE_PER_BLOCK,
  };
  MlattrQuantization parts = mlattr_quantized_type_get_parts (type);
  g_autoptr (MlattrType) storage_type = mlattr_quantized_storage_dup_type (&parts.storage);

  mlattr_write_varint (sink, codes[parts.granularity]);
  mlattr_write_varint (sink, parts.storage.is_signed ? FLAG_SIGNED : 0);
  mlattr_write_varint (sink, mlattr_encoder_add (encoder, storage_type));
  mlattr_write_varint (sink, mlattr_encoder_add (encoder, parts.expressed_type));

  switch (parts.granularity)
    {
    case MLATTR_GRANULARITY_TENSOR:
      mlattr_write_signed_varint (sink, mlattr_double_to_bits (parts.scales[0]));
      mlattr_write_signed_varint (sink, parts.zero_points[0]);
      write_range (sink, &parts.storage);
      break;
    case MLATTR_GRANULARITY_AXIS:
      mlattr_write_varint (sink, parts.axes[0]);
      write_range (sink, &parts.storage);
      write_numbers (sink, parts.scales, parts.n_scales);
      write_numbers (sink, parts.zero_points, parts.n_scales);
      break;
    case MLATTR_GRANULARITY_BLOCK:
      write_blocks (encoder, sink, &parts, storage_type);
      break;
    }
}

/* All the fields of a type that is quantized by block are varints, and the last two are the tensors
 * of its scales and zero points. */
static void
mark_scale_tensors (const MlattrContainer *container, MlattrRange fields, guint8 *flags)
{
  guint64 code, number, scales = G_MAXUINT64, zero_points = G_MAXUINT64;

  if (!mlattr_range_take_varint (&fields, &code) || code != CODE_PER_BLOCK)
    return;

  while (mlattr_range_take_varint (&fields, &number))
    {
      scales = zero_points;
      zero_points = number;
    }
  if (scales < container->attributes->len && zero_points < container->attributes->len)
    flags[scales] = flags[zero_points] = TRUE;
}

guint8 *
mlattr_find_scale_tensors (const MlattrContainer *container)
{
  guint8 *flags = g_malloc0 (container->attributes->len);

  for (guint i = 0; i < container->types->len; i++)
    {
      const MlattrEntry *type = &g_array_index (container->types, MlattrEntry, i);

      if (type->format == MLATTR_ENTRY_FORMAT_FOREIGN
          && mlattr_codec_find (container, type->dialect) == &mlattr_quant_codec)
        mark_scale_tensors (container, type->data, flags);
    }
  return flags;
}

gsize
mlattr_find_scale_numbers (const MlattrContainer *container, guint type, const guint8 **start)
{
  const MlattrEntry *entry = &g_array_index (container->types, MlattrEntry, type);
  gboolean is_vhlo = entry->format == MLATTR_ENTRY_FORMAT_VHLO;
  MlattrRange fields = entry->data;
  guint64 code, number = 0;

  if (entry->format == MLATTR_ENTRY_FORMAT_TEXT || !mlattr_range_take_varint (&fields, &code)
      || (!is_vhlo && mlattr_codec_find (container, entry->dialect) != &mlattr_quant_codec))
    return 0;

  gboolean is_per_tensor = code == (is_vhlo ? VHLO_CODE_PER_TENSOR : CODE_PER_TENSOR);
  gboolean is_per_axis = code == (is_vhlo ? VHLO_CODE_PER_AXIS : CODE_PER_AXIS);
  if (!is_per_tensor && !is_per_axis && (is_vhlo || code != CODE_CALIBRATED))
    return 0;

  /* The flags and two types come first, and then an axis, a range and a count. */
  for (guint n_before = is_per_axis ? 7 : is_per_tensor ? 3 : 1; n_before > 0; n_before--)
    mlattr_range_take_varint (&fields, &number);
  *start = fields.start;
  return MIN (is_per_axis ? number : is_per_tensor ? 1 : 2, mlattr_range_get_size (fields));
}
