/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-native-properties-private.h>

#include <mlattr/ir/mlattr-entries-private.h>
#include <mlattr/values/attributes/mlattr-container-attrs.h>
#include <mlattr/values/attributes/mlattr-number-attrs.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/types/mlattr-scalar-types.h>

/* Operations share blobs, so without a limit a small file could take long to check. */
#define MAX_ELEMENTS 4096

/* The index into this array is the value of the flags. */
static const char overflow_bodies[][20] = { "overflow<none>", "overflow<nsw>", "overflow<nuw>",
                                            "overflow<nsw, nuw>" };

static gboolean
take_byte (MlattrRange *rest, guint64 *value)
{
  if (rest->start == rest->end)
    return FALSE;

  *value = *rest->start++;
  return TRUE;
}

/* Reads segment sizes. The blob has either all of them in order, or the nonzero ones, each with its
 * position in the low bits. */
static gboolean
take_segments (MlattrRange *rest, guint n_segments, gint32 *segments)
{
  guint64 header, position_bits = 0, value;

  memset (segments, 0, n_segments * sizeof *segments);
  if (!mlattr_range_take_varint (rest, &header))
    return FALSE;

  gboolean is_sparse = header & 1;
  guint64 count = header >> 1;
  if (count > n_segments)
    return FALSE;
  if (is_sparse && count > 0
      && (!mlattr_range_take_varint (rest, &position_bits) || position_bits > 8))
    return FALSE;

  for (guint i = 0; i < count; i++)
    {
      if (!mlattr_range_take_varint (rest, &value))
        return FALSE;

      guint position = is_sparse ? value & ((1 << position_bits) - 1) : i;
      if (position >= n_segments || value >> position_bits > G_MAXINT32)
        return FALSE;
      segments[position] = value >> position_bits;
    }
  return TRUE;
}

static guint64
get_mask (guint width)
{
  return G_MAXUINT64 >> (64 - width);
}

/* MLIR extends the sign of an integer, but not of an enum. */
static gboolean
fits_width (guint64 value, guint width)
{
  return value <= get_mask (width) || ~value <= get_mask (width - 1);
}

static gboolean
take_scalar (const MlattrContainer *container,
             const MlattrField *field,
             MlattrRange *rest,
             guint64 *value)
{
  if (field->kind == MLATTR_FIELD_BOOL || field->kind == MLATTR_FIELD_UNIT)
    return take_byte (rest, value) && *value <= 1;
  if (!mlattr_range_take_varint (rest, value))
    return FALSE;

  if (field->kind == MLATTR_FIELD_STRING)
    return *value < container->strings->len;
  if (field->kind == MLATTR_FIELD_OVERFLOW)
    return *value < G_N_ELEMENTS (overflow_bodies);
  return fits_width (*value, field->width);
}

static gboolean
take_count (const MlattrField *field, MlattrRange *rest, guint64 *count)
{
  *count = 1;
  if (field->storage == MLATTR_PROPERTY_SCALAR)
    return TRUE;
  if (field->storage == MLATTR_PROPERTY_OPTIONAL)
    return take_byte (rest, count) && *count <= 1;
  return mlattr_range_take_varint (rest, count) && *count <= MAX_ELEMENTS;
}

static gboolean
skip_segments (const MlattrField *field, guint n_operands, guint n_results, MlattrRange *rest)
{
  gint32 segments[MLATTR_MAX_SEGMENTS];
  guint64 sum = 0;

  if (!take_segments (rest, field->n_segments, segments))
    return FALSE;

  for (guint i = 0; i < field->n_segments; i++)
    sum += segments[i];
  return sum == (g_str_equal (field->name, MLATTR_SEGMENT_SIZES) ? n_operands : n_results);
}

gboolean
mlattr_skip_native (const MlattrContainer *container,
                    const MlattrField *field,
                    guint n_operands,
                    guint n_results,
                    MlattrRange *rest)
{
  guint64 count, value;

  if (field->storage == MLATTR_PROPERTY_SEGMENTS)
    return skip_segments (field, n_operands, n_results, rest);
  if (!take_count (field, rest, &count))
    return FALSE;

  for (; count > 0; count--)
    if (!take_scalar (container, field, rest, &value))
      return FALSE;
  return TRUE;
}

static MlattrType *
make_integer_type (const MlattrField *field)
{
  return MLATTR_TYPE (mlattr_integer_type_new (field->width, MLATTR_SIGNEDNESS_SIGNLESS, NULL));
}

static gpointer
decode_scalar (const MlattrContainer *container, const MlattrField *field, MlattrRange *rest)
{
  guint64 value = 0;

  take_scalar (container, field, rest, &value);
  if (field->kind == MLATTR_FIELD_UNIT && value)
    return mlattr_unit_attr_new ();
  if (field->kind == MLATTR_FIELD_UNIT || field->kind == MLATTR_FIELD_BOOL)
    return mlattr_bool_attr_new (value);
  if (field->kind == MLATTR_FIELD_STRING)
    return mlattr_container_dup_string (container, value);

  if (field->kind == MLATTR_FIELD_OVERFLOW)
    {
      g_autoptr (GBytes) body =
          g_bytes_new_static (overflow_bodies[value], strlen (overflow_bodies[value]));

      return mlattr_opaque_attr_new ("llvm", body, NULL, NULL);
    }

  g_autoptr (MlattrType) type = make_integer_type (field);
  return mlattr_integer_attr_new (type, value, NULL);
}

static gpointer
decode_dense_array (const MlattrField *field, guint count, MlattrRange rest)
{
  g_autoptr (MlattrType) type = make_integer_type (field);
  GByteArray *elements = g_byte_array_new ();
  guint64 value;

  for (guint i = 0; i < count && mlattr_range_take_varint (&rest, &value); i++)
    g_byte_array_append (elements, (const guint8 *) &value, field->width / 8);

  g_autoptr (GBytes) data = g_byte_array_free_to_bytes (elements);
  return mlattr_dense_array_attr_new (type, data, NULL);
}

MlattrAttribute *
mlattr_decode_native (const MlattrContainer *container, const MlattrField *field, MlattrRange bytes)
{
  if (field->storage == MLATTR_PROPERTY_SEGMENTS)
    {
      gint32 segments[MLATTR_MAX_SEGMENTS];

      take_segments (&bytes, field->n_segments, segments);
      return MLATTR_ATTRIBUTE (mlattr_make_segments (segments, field->n_segments));
    }
  if (field->storage == MLATTR_PROPERTY_SCALAR)
    return decode_scalar (container, field, &bytes);

  guint64 count;
  take_count (field, &bytes, &count);
  if (field->storage == MLATTR_PROPERTY_DENSE_ARRAY)
    return decode_dense_array (field, count, bytes);

  g_autoptr (GPtrArray) elements = g_ptr_array_new_full (count, g_object_unref);
  for (guint i = 0; i < count; i++)
    g_ptr_array_add (elements, decode_scalar (container, field, &bytes));
  return MLATTR_ATTRIBUTE (
      mlattr_array_attr_new ((MlattrAttribute **) elements->pdata, count, NULL));
}

/* Encodes `#llvm.overflow<…>`, with its flags in any order and spacing, as MLIR accepts them. */
static gboolean
encode_overflow (MlattrAttribute *value, MlattrSink *sink)
{
  if (!MLATTR_IS_OPAQUE_ATTR (value)
      || g_strcmp0 (mlattr_opaque_attr_get_dialect (MLATTR_OPAQUE_ATTR (value)), "llvm") != 0)
    return FALSE;

  gsize size;
  const char *data =
      g_bytes_get_data (mlattr_opaque_attr_get_body (MLATTR_OPAQUE_ATTR (value)), &size);
  g_autofree char *body = g_strndup (data, size);
  if (body == NULL || !g_str_has_prefix (body, "overflow<") || !g_str_has_suffix (body, ">"))
    return FALSE;

  body[strlen (body) - 1] = '\0';
  g_auto (GStrv) words = g_strsplit (body + strlen ("overflow<"), ",", -1);
  guint flags = 0;
  for (char **word = words; *word != NULL; word++)
    {
      g_strstrip (*word);
      if (g_str_equal (*word, "nsw"))
        flags |= 1;
      else if (g_str_equal (*word, "nuw"))
        flags |= 2;
      else if (!g_str_equal (*word, "none"))
        return FALSE;
    }

  mlattr_write_varint (sink, flags);
  return TRUE;
}

static gboolean
encode_integer (const MlattrField *field, MlattrAttribute *value, MlattrSink *sink)
{
  if (!MLATTR_IS_INTEGER_ATTR (value))
    return FALSE;

  g_autoptr (GError) too_wide = NULL;
  guint64 number = mlattr_integer_attr_get_value (MLATTR_INTEGER_ATTR (value), &too_wide);
  if (too_wide != NULL || !fits_width (number, field->width))
    return FALSE;

  mlattr_write_varint (sink, number & get_mask (field->width));
  return TRUE;
}

static gboolean
encode_scalar (MlattrEncoder *encoder,
               const MlattrField *field,
               MlattrAttribute *value,
               MlattrSink *sink)
{
  if (field->kind == MLATTR_FIELD_INTEGER)
    return encode_integer (field, value, sink);
  if (field->kind == MLATTR_FIELD_OVERFLOW)
    return encode_overflow (value, sink);

  if (field->kind == MLATTR_FIELD_STRING && MLATTR_IS_STRING_ATTR (value))
    mlattr_write_varint (sink, mlattr_encoder_add_string (encoder, MLATTR_STRING_ATTR (value)));
  else if (field->kind == MLATTR_FIELD_UNIT && MLATTR_IS_UNIT_ATTR (value))
    mlattr_sink_write_byte (sink, 1);
  else if (field->kind != MLATTR_FIELD_STRING && MLATTR_IS_BOOL_ATTR (value))
    mlattr_sink_write_byte (sink, mlattr_bool_attr_is_true (MLATTR_BOOL_ATTR (value)));
  else
    return FALSE;
  return TRUE;
}

/* Segment sizes are never written in the sparse form, which is optional. */
static gboolean
encode_dense_array (const MlattrField *field, MlattrAttribute *value, MlattrSink *sink)
{
  g_autoptr (MlattrType) type = make_integer_type (field);

  if (!MLATTR_IS_DENSE_ARRAY_ATTR (value)
      || !mlattr_equal (mlattr_dense_array_attr_get_element_type (MLATTR_DENSE_ARRAY_ATTR (value)),
                        type))
    return FALSE;

  gsize size, element_size = field->width / 8;
  const guint8 *data = g_bytes_get_data (
      mlattr_dense_array_attr_get_raw_data (MLATTR_DENSE_ARRAY_ATTR (value)), &size);
  gsize count = size / element_size;

  if (field->storage == MLATTR_PROPERTY_SEGMENTS && count != field->n_segments)
    return FALSE;
  mlattr_write_varint (sink, field->storage == MLATTR_PROPERTY_SEGMENTS ? 2 * count : count);

  for (gsize i = 0; i < count; i++)
    {
      guint64 number = 0;

      memcpy (&number, data + i * element_size, element_size);
      mlattr_write_varint (sink, number);
    }
  return TRUE;
}

gboolean
mlattr_encode_native (MlattrEncoder *encoder,
                      const MlattrField *field,
                      MlattrAttribute *value,
                      MlattrSink *sink)
{
  if (field->storage == MLATTR_PROPERTY_SCALAR)
    return encode_scalar (encoder, field, value, sink);
  if (field->storage == MLATTR_PROPERTY_SEGMENTS || field->storage == MLATTR_PROPERTY_DENSE_ARRAY)
    return encode_dense_array (field, value, sink);
  if (!MLATTR_IS_ARRAY_ATTR (value))
    return FALSE;

  gsize count;
  MlattrAttribute **elements = mlattr_array_attr_get_elements (MLATTR_ARRAY_ATTR (value), &count);
  if (field->storage == MLATTR_PROPERTY_ARRAY)
    mlattr_write_varint (sink, count);
  else if (count <= 1)
    mlattr_sink_write_byte (sink, count);
  else
    return FALSE;

  for (gsize i = 0; i < count; i++)
    if (!encode_scalar (encoder, field, elements[i], sink))
      return FALSE;
  return TRUE;
}
