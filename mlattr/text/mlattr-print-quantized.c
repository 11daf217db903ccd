/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-quantized-text-private.h>

#include <mlattr/numeric/mlattr-decimal-private.h>
#include <mlattr/numeric/mlattr-exact-private.h>
#include <mlattr/numeric/mlattr-float-format-private.h>

static void
print_pair (MlattrPrinter *self, gint64 first, gint64 second)
{
  mlattr_sink_write_signed (self->sink, first);
  mlattr_print_text (self, ":");
  mlattr_sink_write_signed (self->sink, second);
}

void
mlattr_print_quantized_storage (MlattrPrinter *self, const MlattrQuantizedStorage *storage)
{
  if (storage->is_float)
    mlattr_print_text (self, mlattr_float_format_get_name (storage->format));
  else
    {
      if (storage->is_signless)
        mlattr_print_text (self, storage->is_signed ? "i" : "u");
      else
        mlattr_print_text (self, storage->is_signed ? "si" : "ui");
      mlattr_sink_write_unsigned (self->sink, storage->width);
    }
  if (!mlattr_quantized_storage_is_narrowed (storage))
    return;

  mlattr_print_text (self, "<");
  print_pair (self, storage->min, storage->max);
  mlattr_print_text (self, ">");
}

void
mlattr_print_double_as (MlattrPrinter *self, double value, MlattrFloatFormat format)
{
  const MlattrEncoding from = mlattr_encoding_for_float (MLATTR_FLOAT_FORMAT_F64);
  const MlattrEncoding to = mlattr_encoding_for_float (format);
  char text[MLATTR_FLOAT_TEXT_SIZE];
  guint8 bits[16];

  mlattr_convert_part (&from, (guint8 *) &value, &to, bits, NULL);
  mlattr_sink_write (self->sink, text, mlattr_float_print (format, bits, text));
}

static void
print_scale (MlattrPrinter *self, const MlattrQuantization *parts, gsize index)
{
  MlattrFloatFormat format = MLATTR_FLOAT_FORMAT_F64;
  gint64 zero_point = parts->zero_points[index];

  if (parts->granularity == MLATTR_GRANULARITY_BLOCK)
    {
      format = mlattr_float_type_get_format (MLATTR_FLOAT_TYPE (parts->expressed_type));
      zero_point = mlattr_quantized_storage_wrap (&parts->storage, zero_point, TRUE);
    }

  mlattr_print_double_as (self, parts->scales[index], format);
  if (zero_point != 0)
    {
      mlattr_print_text (self, ":");
      mlattr_sink_write_signed (self->sink, zero_point);
    }
}

/* Prints a level of braces for each dimension from @depth on. @index counts the printed scales. */
static void
print_scales (MlattrPrinter *self, const MlattrQuantization *parts, gsize depth, gsize *index)
{
  const char *separator = parts->granularity == MLATTR_GRANULARITY_AXIS ? "," : ", ";

  if (depth == parts->rank)
    {
      print_scale (self, parts, (*index)++);
      return;
    }

  mlattr_print_text (self, "{");
  for (gint64 i = 0; i < parts->scale_shape[depth] && !mlattr_printer_is_done (self); i++)
    {
      if (i > 0)
        mlattr_print_text (self, separator);
      print_scales (self, parts, depth + 1, index);
    }
  mlattr_print_text (self, "}");
}

static void
print_block_sizes (MlattrPrinter *self, const MlattrQuantization *parts)
{
  mlattr_print_text (self, ":{");
  for (gsize i = 0; i < parts->n_axes; i++)
    {
      if (i > 0)
        mlattr_print_text (self, ", ");
      print_pair (self, parts->axes[i], parts->block_sizes[i]);
    }
  mlattr_print_text (self, "}");
}

void
mlattr_print_quantized_type (MlattrPrinter *self, MlattrQuantizedType *type)
{
  MlattrQuantization parts = mlattr_quantized_type_get_parts (type);
  gsize index = 0;

  mlattr_print_text (self, "!quant.uniform<");
  mlattr_print_quantized_storage (self, &parts.storage);
  mlattr_print_text (self, ":");
  mlattr_print (self, parts.expressed_type);

  if (parts.granularity == MLATTR_GRANULARITY_BLOCK)
    print_block_sizes (self, &parts);
  else if (parts.granularity == MLATTR_GRANULARITY_AXIS)
    {
      mlattr_print_text (self, ":");
      mlattr_sink_write_signed (self->sink, parts.axes[0]);
    }

  mlattr_print_text (self, ", ");
  print_scales (self, &parts, 0, &index);
  mlattr_print_text (self, ">");
}
