/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-decoder-private.h>

#include <mlattr/base/mlattr-checked-private.h>
#include <mlattr/values/types/mlattr-list-types.h>
#include <mlattr/values/types/mlattr-tensor-types.h>
#include <mlattr/values/types/mlattr-types-private.h>

MlattrFloatCodes
mlattr_get_float_codes (MlattrFloatFormat format)
{
  static const MlattrFloatCodes codes[MLATTR_N_FLOAT_FORMATS] = {
    [MLATTR_FLOAT_FORMAT_BF16] = { 3, 2 },
    [MLATTR_FLOAT_FORMAT_F16] = { 4, 3 },
    [MLATTR_FLOAT_FORMAT_F32] = { 5, 4 },
    [MLATTR_FLOAT_FORMAT_F64] = { 6, 5 },
    [MLATTR_FLOAT_FORMAT_F80] = { 7, 0 },
    [MLATTR_FLOAT_FORMAT_F128] = { 8, 0 },
    [MLATTR_FLOAT_FORMAT_TF32] = { 21, 34 },
    [MLATTR_FLOAT_FORMAT_F8E5M2] = { 22, 7 },
    [MLATTR_FLOAT_FORMAT_F8E4M3] = { 23, 35 },
    [MLATTR_FLOAT_FORMAT_F8E4M3FN] = { 24, 6 },
    [MLATTR_FLOAT_FORMAT_F8E5M2FNUZ] = { 25, 28 },
    [MLATTR_FLOAT_FORMAT_F8E4M3FNUZ] = { 26, 27 },
    [MLATTR_FLOAT_FORMAT_F8E4M3B11FNUZ] = { 27, 29 },
    [MLATTR_FLOAT_FORMAT_F8E3M4] = { 28, 36 },
    [MLATTR_FLOAT_FORMAT_F4E2M1FN] = { 29, 37 },
    [MLATTR_FLOAT_FORMAT_F6E2M3FN] = { 30, 38 },
    [MLATTR_FLOAT_FORMAT_F6E3M2FN] = { 31, 39 },
    [MLATTR_FLOAT_FORMAT_F8E8M0FNU] = { 32, 40 },
    [MLATTR_FLOAT_FORMAT_F8E5M3FNU] = { 0, MLATTR_VHLO_F8E5M3FNU_TYPE },
  };

  return codes[format];
}

typedef struct
{
  gint64 sizes[MLATTR_MAX_RANK];
  gsize rank;
} Shape;

static gsize
read_rank (MlattrCursor *cursor)
{
  guint rank = mlattr_cursor_read_count (cursor);

  return mlattr_cursor_is_ok (cursor)
                 && mlattr_cursor_check (cursor, mlattr_check_rank (rank, cursor->error))
             ? rank
             : 0;
}

/* Reads a shape and the element type after it. */
static MlattrType *
read_shaped (MlattrDecoder *self, MlattrCursor *cursor, Shape *shape)
{
  shape->rank = read_rank (cursor);
  for (gsize i = 0; i < shape->rank; i++)
    {
      gint64 size = mlattr_cursor_read_signed (cursor);

      if (!mlattr_cursor_is_ok (cursor)
          || !mlattr_cursor_check (cursor,
                                   mlattr_extent_from_file (size, &shape->sizes[i], cursor->error)))
        return NULL;
    }
  return mlattr_decoder_read (self, cursor, MLATTR_TYPE_TYPE);
}

static gpointer
decode_integer (MlattrCursor *cursor)
{
  guint64 packed = mlattr_cursor_read (cursor);

  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  return mlattr_cursor_check_value (
      cursor, mlattr_integer_type_new (MIN (packed >> 2, G_MAXUINT), packed & 3, cursor->error));
}

static gpointer
decode_function (MlattrDecoder *self, MlattrCursor *cursor)
{
  g_autoptr (GPtrArray) inputs = mlattr_decoder_read_list (self, cursor, MLATTR_TYPE_TYPE);
  g_autoptr (GPtrArray) results = mlattr_decoder_read_list (self, cursor, MLATTR_TYPE_TYPE);

  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  return mlattr_cursor_check_value (
      cursor,
      mlattr_function_type_new ((MlattrType **) inputs->pdata, inputs->len,
                                (MlattrType **) results->pdata, results->len, cursor->error));
}

static gpointer
decode_tuple (MlattrDecoder *self, MlattrCursor *cursor)
{
  g_autoptr (GPtrArray) types = mlattr_decoder_read_list (self, cursor, MLATTR_TYPE_TYPE);

  if (!mlattr_cursor_is_ok (cursor))
    return NULL;
  return mlattr_cursor_check_value (
      cursor, mlattr_tuple_type_new ((MlattrType **) types->pdata, types->len, cursor->error));
}

static gpointer
decode_tensor (MlattrDecoder *self, MlattrCursor *cursor, MlattrAttribute *encoding)
{
  Shape shape;
  MlattrType *element = read_shaped (self, cursor, &shape);

  if (element == NULL)
    return NULL;
  return mlattr_cursor_check_value (
      cursor,
      mlattr_ranked_tensor_type_new (shape.sizes, shape.rank, element, encoding, cursor->error));
}

static gpointer
decode_memref (MlattrDecoder *self, MlattrCursor *cursor, MlattrAttribute *space)
{
  Shape shape;
  MlattrType *element = read_shaped (self, cursor, &shape);
  MlattrAttribute *layout = mlattr_decoder_read (self, cursor, MLATTR_TYPE_ATTRIBUTE);

  if (layout == NULL)
    return NULL;
  return mlattr_cursor_check_value (
      cursor,
      mlattr_memref_type_new (shape.sizes, shape.rank, element, layout, space, cursor->error));
}

/* MLIR 16 counts trailing scalable dimensions, where later releases have a flag for each. The
 * byte after the count tells them apart: as the varint of a rank it would mean 0 or be too long. */
static gpointer
decode_vector (MlattrDecoder *self, MlattrCursor *cursor, gboolean is_scalable)
{
  gboolean scalable[MLATTR_MAX_RANK];
  gsize count = is_scalable ? read_rank (cursor) : 0;
  gboolean has_flags = count > 0 && *cursor->p <= 1;
  Shape shape;

  for (gsize i = 0; has_flags && i < count; i++)
    scalable[i] = mlattr_cursor_read_byte (cursor) != 0;

  MlattrType *element = read_shaped (self, cursor, &shape);
  if (element == NULL)
    return NULL;

  for (gsize i = 0; !has_flags && i < shape.rank; i++)
    scalable[i] = i + count >= shape.rank;
  return mlattr_cursor_check_value (
      cursor, mlattr_vector_type_new (shape.sizes, shape.rank, element, scalable,
                                      has_flags ? count : shape.rank, cursor->error));
}

/* Decodes a type that consists of an element type, and perhaps a memory space. */
static gpointer
decode_wrapper (MlattrDecoder *self, MlattrCursor *cursor, guint64 code, MlattrAttribute *space)
{
  MlattrType *element = mlattr_decoder_read (self, cursor, MLATTR_TYPE_TYPE);

  if (element == NULL)
    return NULL;
  if (code == MLATTR_CODE_COMPLEX_TYPE)
    return mlattr_cursor_check_value (cursor, mlattr_complex_type_new (element, cursor->error));
  if (code == MLATTR_CODE_UNRANKED_TENSOR_TYPE)
    return mlattr_cursor_check_value (cursor,
                                      mlattr_unranked_tensor_type_new (element, cursor->error));
  return mlattr_cursor_check_value (
      cursor, mlattr_unranked_memref_type_new (element, space, cursor->error));
}

gpointer
mlattr_decode_builtin_type (MlattrDecoder *self, MlattrCursor *cursor, guint64 code)
{
  MlattrAttribute *detail = mlattr_type_code_has_attribute (code)
                                ? mlattr_decoder_read (self, cursor, MLATTR_TYPE_ATTRIBUTE)
                                : NULL;

  switch (code)
    {
    case MLATTR_CODE_INTEGER_TYPE:
      return decode_integer (cursor);
    case MLATTR_CODE_INDEX_TYPE:
      return mlattr_index_type_new ();
    case MLATTR_CODE_NONE_TYPE:
      return mlattr_none_type_new ();
    case MLATTR_CODE_TOKEN_TYPE:
      return mlattr_token_type_new ();
    case MLATTR_CODE_MXI8_TYPE:
      return mlattr_mxi8_type_new ();
    case MLATTR_CODE_FUNCTION_TYPE:
      return decode_function (self, cursor);
    case MLATTR_CODE_TUPLE_TYPE:
      return decode_tuple (self, cursor);
    case MLATTR_CODE_TENSOR_TYPE:
    case MLATTR_CODE_TENSOR_TYPE_WITH_ENCODING:
      return decode_tensor (self, cursor, detail);
    case MLATTR_CODE_MEMREF_TYPE:
    case MLATTR_CODE_MEMREF_TYPE_WITH_SPACE:
      return decode_memref (self, cursor, detail);
    case MLATTR_CODE_VECTOR_TYPE:
    case MLATTR_CODE_SCALABLE_VECTOR_TYPE:
      return decode_vector (self, cursor, code == MLATTR_CODE_SCALABLE_VECTOR_TYPE);
    case MLATTR_CODE_COMPLEX_TYPE:
    case MLATTR_CODE_UNRANKED_TENSOR_TYPE:
    case MLATTR_CODE_UNRANKED_MEMREF_TYPE:
    case MLATTR_CODE_UNRANKED_MEMREF_TYPE_WITH_SPACE:
      return decode_wrapper (self, cursor, code, detail);
    default:
      break;
    }

  for (MlattrFloatFormat format = 0; format < MLATTR_N_FLOAT_FORMATS; format++)
    if (mlattr_get_float_codes (format).builtin == code)
      return mlattr_float_type_new (format);
  return NULL;
}
