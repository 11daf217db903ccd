/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/numeric/mlattr-float-format-private.h>

#include <string.h>

const MlattrFloatInfo mlattr_float_infos[MLATTR_N_FLOAT_FORMATS] = {
  [MLATTR_FLOAT_FORMAT_F16] = { "f16", 16, 5, 10, 15, MLATTR_SPECIALS_IEEE },
  [MLATTR_FLOAT_FORMAT_F32] = { "f32", 32, 8, 23, 127, MLATTR_SPECIALS_IEEE },
  [MLATTR_FLOAT_FORMAT_F64] = { "f64", 64, 11, 52, 1023, MLATTR_SPECIALS_IEEE },
  [MLATTR_FLOAT_FORMAT_F80] = { "f80", 80, 15, 63, 16383, MLATTR_SPECIALS_IEEE,
                                .stores_leading_bit = TRUE },
  [MLATTR_FLOAT_FORMAT_F128] = { "f128", 128, 15, 112, 16383, MLATTR_SPECIALS_IEEE },
  [MLATTR_FLOAT_FORMAT_BF16] = { "bf16", 16, 8, 7, 127, MLATTR_SPECIALS_IEEE },
  [MLATTR_FLOAT_FORMAT_TF32] = { "tf32", 19, 8, 10, 127, MLATTR_SPECIALS_IEEE },
  [MLATTR_FLOAT_FORMAT_F8E5M2] = { "f8E5M2", 8, 5, 2, 15, MLATTR_SPECIALS_IEEE },
  [MLATTR_FLOAT_FORMAT_F8E4M3] = { "f8E4M3", 8, 4, 3, 7, MLATTR_SPECIALS_IEEE },
  [MLATTR_FLOAT_FORMAT_F8E3M4] = { "f8E3M4", 8, 3, 4, 3, MLATTR_SPECIALS_IEEE },
  [MLATTR_FLOAT_FORMAT_F8E4M3FN] = { "f8E4M3FN", 8, 4, 3, 7, MLATTR_SPECIALS_ALL_ONES },
  [MLATTR_FLOAT_FORMAT_F8E5M2FNUZ] = { "f8E5M2FNUZ", 8, 5, 2, 16, MLATTR_SPECIALS_NEGATIVE_ZERO },
  [MLATTR_FLOAT_FORMAT_F8E4M3FNUZ] = { "f8E4M3FNUZ", 8, 4, 3, 8, MLATTR_SPECIALS_NEGATIVE_ZERO },
  [MLATTR_FLOAT_FORMAT_F8E4M3B11FNUZ] = { "f8E4M3B11FNUZ", 8, 4, 3, 11,
                                          MLATTR_SPECIALS_NEGATIVE_ZERO },
  [MLATTR_FLOAT_FORMAT_F8E8M0FNU] = { "f8E8M0FNU", 8, 8, 0, 127, MLATTR_SPECIALS_ALL_ONES,
                                      .is_unsigned = TRUE, .lacks_zero = TRUE },
  [MLATTR_FLOAT_FORMAT_F6E2M3FN] = { "f6E2M3FN", 6, 2, 3, 1, MLATTR_SPECIALS_NONE },
  [MLATTR_FLOAT_FORMAT_F6E3M2FN] = { "f6E3M2FN", 6, 3, 2, 3, MLATTR_SPECIALS_NONE },
  [MLATTR_FLOAT_FORMAT_F4E2M1FN] = { "f4E2M1FN", 4, 2, 1, 1, MLATTR_SPECIALS_NONE },
  [MLATTR_FLOAT_FORMAT_F8E5M3FNU] = { "f8E5M3FNU", 8, 5, 3, 15, MLATTR_SPECIALS_ALL_ONES,
                                      .is_unsigned = TRUE },
};

const char *
mlattr_float_format_get_name (MlattrFloatFormat format)
{
  return mlattr_float_infos[format].name;
}

guint
mlattr_float_format_get_width (MlattrFloatFormat format)
{
  return mlattr_float_infos[format].width;
}

gboolean
mlattr_float_format_from_name (const char *name, gsize length, MlattrFloatFormat *format)
{
  for (guint i = 0; i < MLATTR_N_FLOAT_FORMATS; i++)
    {
      const char *candidate = mlattr_float_infos[i].name;

      if (strlen (candidate) == length && memcmp (candidate, name, length) == 0)
        {
          *format = i;
          return TRUE;
        }
    }
  return FALSE;
}
