/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-dtypes-private.h>

#include <mlattr/numeric/mlattr-float-format-private.h>
#include <mlattr/text/mlattr-text.h>
#include <mlattr/values/types/mlattr-types-private.h>

typedef struct
{
  const char *type;
  const char *dtypes[3];

  /* Many readers of safetensors refuse a whole file for a recent type, so it is never chosen. */
  gboolean is_recent;
} DtypeRow;

/* The types of each kind go from narrow to wide, so the first that fits is the narrowest. */
static const DtypeRow rows[] = {
  { "i1", { "BOOL", "b1", "bool" } },
  { "ui8", { "U8", "u1", "uint8" } },
  { "i8", { "I8", "i1", "int8" } },
  { "ui16", { "U16", "u2", "uint16" } },
  { "i16", { "I16", "i2", "int16" } },
  { "ui32", { "U32", "u4", "uint32" } },
  { "i32", { "I32", "i4", "int32" } },
  { "ui64", { "U64", "u8", "uint64" } },
  { "i64", { "I64", "i8", "int64" } },
  { "f4E2M1FN", { "F4" }, TRUE },
  { "f8E4M3FN", { "F8_E4M3", NULL, "float8_e4m3fn" } },
  { "f8E5M2", { "F8_E5M2", NULL, "float8_e5m2" } },
  { "f8E8M0FNU", { "F8_E8M0" }, TRUE },
  { "f8E4M3FNUZ", { "F8_E4M3FNUZ", NULL, "float8_e4m3fnuz" }, TRUE },
  { "f8E5M2FNUZ", { "F8_E5M2FNUZ", NULL, "float8_e5m2fnuz" }, TRUE },
  { "bf16", { "BF16", NULL, "bfloat16" } },
  { "f16", { "F16", "f2", "float16" } },
  { "f32", { "F32", "f4", "float32" } },
  { "f64", { "F64", "f8", "float64" } },
  { "complex<f32>", { "C64", "c8", "complex64" } },
  { "complex<f64>", { NULL, "c16", "complex128" } },
};

static MlattrType *
get_type (gsize index)
{
  static gpointer types[G_N_ELEMENTS (rows)];

  if (g_once_init_enter (&types[index]))
    g_once_init_leave (&types[index], mlattr_type_parse (rows[index].type, NULL));
  return types[index];
}

MlattrType *
mlattr_dtypes_find (MlattrDtypes dtypes, const char *dtype)
{
  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    if (rows[i].dtypes[dtypes] != NULL && g_str_equal (rows[i].dtypes[dtypes], dtype))
      return get_type (i);
  return NULL;
}

/* Narrow floats widen to f32 alone, which holds them all and which every reader knows. */
static gboolean
holds (const MlattrEncoding *stored, const MlattrEncoding *value, gboolean is_bool)
{
  if (stored->kind != value->kind || stored->is_complex != value->is_complex)
    return FALSE;
  if (value->kind != MLATTR_NUMBER_FLOAT)
    return stored->width >= value->width && (stored->width > 1 || is_bool);
  return stored->format == value->format
         || (stored->format == MLATTR_FLOAT_FORMAT_F32 && value->width < 32);
}

MlattrType *
mlattr_dtypes_choose (MlattrDtypes dtypes, MlattrType *type, const char **dtype)
{
  MlattrEncoding value, stored;

  mlattr_type_get_encoding (type, &value, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      mlattr_type_get_encoding (get_type (i), &stored, NULL);
      if (!rows[i].is_recent && (*dtype = rows[i].dtypes[dtypes]) != NULL
          && holds (&stored, &value, mlattr_type_is_signless_integer (type, 1)))
        return get_type (i);
    }
  return NULL;
}

const char *
mlattr_dtypes_name_exactly (MlattrDtypes dtypes, MlattrType *type)
{
  MlattrEncoding value, stored;

  mlattr_type_get_encoding (type, &value, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      mlattr_type_get_encoding (get_type (i), &stored, NULL);
      if (mlattr_encoding_has_same_parts (&stored, &value) && stored.is_complex == value.is_complex)
        return rows[i].dtypes[dtypes];
    }
  return NULL;
}

MlattrType *
mlattr_dtypes_parse_type (const char *text, GError **error)
{
  g_autoptr (MlattrType) type = mlattr_type_parse (text, error);

  return type != NULL && mlattr_type_get_encoding (type, &(MlattrEncoding){ 0 }, error)
             ? g_steal_pointer (&type)
             : NULL;
}
