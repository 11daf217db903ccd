/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/dialects/mlattr-codec-private.h>

#include <mlattr/bytecode/dialects/mlattr-quant-private.h>
#include <mlattr/bytecode/dialects/mlattr-vhlo-private.h>
#include <mlattr/values/attributes/mlattr-number-attrs.h>

/* VHLO has its own copy of most builtin types and attributes, with the same fields under other
 * codes. They are read as the builtin ones, except for printing. The rest is opaque text. */

static const struct
{
  guint8 code;
  guint8 width;
  MlattrSignedness signedness;
} integer_types[] = {
  { 0, 1 },
  { 31, 2 },
  { 10, 4 },
  { 11, 8 },
  { 12, 16 },
  { 13, 32 },
  { 14, 64 },
  { 32, 2, MLATTR_SIGNEDNESS_UNSIGNED },
  { 15, 4, MLATTR_SIGNEDNESS_UNSIGNED },
  { 16, 8, MLATTR_SIGNEDNESS_UNSIGNED },
  { 17, 16, MLATTR_SIGNEDNESS_UNSIGNED },
  { 18, 32, MLATTR_SIGNEDNESS_UNSIGNED },
  { 19, 64, MLATTR_SIGNEDNESS_UNSIGNED },
};

static const struct
{
  gboolean is_type;
  guint8 vhlo;
  guint8 builtin;
} pairs[] = {
  { FALSE, MLATTR_VHLO_DENSE, MLATTR_CODE_DENSE },
  { FALSE, 14, MLATTR_CODE_STRING },
  { FALSE, 1, MLATTR_CODE_ARRAY },
  { FALSE, 6, MLATTR_CODE_DICTIONARY },
  { FALSE, 8, MLATTR_CODE_FLOAT },
  { FALSE, 9, MLATTR_CODE_INTEGER },
  { FALSE, 17, MLATTR_CODE_TYPE },
  { TRUE, 1, MLATTR_CODE_COMPLEX_TYPE },
  { TRUE, 8, MLATTR_CODE_FUNCTION_TYPE },
  { TRUE, 9, MLATTR_CODE_INDEX_TYPE },
  { TRUE, 20, MLATTR_CODE_TENSOR_TYPE },
  { TRUE, 21, MLATTR_CODE_TENSOR_TYPE_WITH_ENCODING },
  { TRUE, 23, MLATTR_CODE_TUPLE_TYPE },
  { TRUE, 25, MLATTR_CODE_UNRANKED_TENSOR_TYPE },
  { TRUE, 33, MLATTR_CODE_NONE_TYPE },
};

guint64
mlattr_translate_vhlo_code (guint64 code, gboolean is_type)
{
  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    if (pairs[i].vhlo == code && pairs[i].is_type == is_type)
      return pairs[i].builtin;
  return MLATTR_NO_CODE;
}

guint64
mlattr_find_vhlo_code (guint64 code, gboolean is_type)
{
  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    if (pairs[i].builtin == code && pairs[i].is_type == is_type)
      return pairs[i].vhlo;
  return MLATTR_NO_CODE;
}

guint64
mlattr_find_vhlo_number_type (gpointer type)
{
  if (MLATTR_IS_FLOAT_TYPE (type))
    return mlattr_get_float_codes (mlattr_float_type_get_format (type)).vhlo ?: MLATTR_NO_CODE;

  for (gsize i = 0; i < G_N_ELEMENTS (integer_types); i++)
    if (integer_types[i].width == mlattr_integer_type_get_width (type)
        && integer_types[i].signedness == mlattr_integer_type_get_signedness (type))
      return integer_types[i].code;
  return MLATTR_NO_CODE;
}

MlattrType *
mlattr_make_vhlo_number_type (guint64 code)
{
  for (gsize i = 0; i < G_N_ELEMENTS (integer_types); i++)
    if (integer_types[i].code == code)
      return MLATTR_TYPE (
          mlattr_integer_type_new (integer_types[i].width, integer_types[i].signedness, NULL));
  for (MlattrFloatFormat format = 0; format < MLATTR_N_FLOAT_FORMATS; format++)
    if (mlattr_get_float_codes (format).vhlo == code)
      return MLATTR_TYPE (mlattr_float_type_new (format));
  return NULL;
}

static gpointer
decode_type (MlattrDecoder *self, MlattrCursor *cursor, guint64 code)
{
  if (self->plain != NULL)
    return mlattr_decode_vhlo_type_as_text (self, cursor, code);

  guint64 builtin_code = mlattr_translate_vhlo_code (code, TRUE);
  if (builtin_code != MLATTR_NO_CODE)
    return mlattr_decode_builtin_type (self, cursor, builtin_code);

  MlattrType *number = mlattr_make_vhlo_number_type (code);
  if (number == NULL)
    number = mlattr_decode_vhlo_quantized_type (self, cursor, code);
  return number != NULL ? number : mlattr_decode_vhlo_type_as_text (self, cursor, code);
}

static gpointer
decode_attribute (MlattrDecoder *self, MlattrCursor *cursor, guint64 code)
{
  if (self->plain != NULL)
    return mlattr_decode_vhlo_attribute_as_text (self, cursor, code);
  if (code == MLATTR_VHLO_BOOL)
    return mlattr_bool_attr_new (mlattr_cursor_read (cursor) != 0);

  guint64 builtin_code = mlattr_translate_vhlo_code (code, FALSE);
  if (builtin_code != MLATTR_NO_CODE)
    return mlattr_decode_builtin_attribute (self, cursor, builtin_code);
  return mlattr_decode_vhlo_attribute_as_text (self, cursor, code);
}

const MlattrCodec mlattr_vhlo_codec = {
  .dialect = "vhlo",
  .decode_type = decode_type,
  .decode_attribute = decode_attribute,
  .list_references = mlattr_list_vhlo_references,
  .is_frozen = TRUE,
};
